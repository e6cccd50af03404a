//! One iterative pass over a tree, so no nesting overflows a stack.
//!
//! A language sees each node twice. `enter` knows the ancestors and the earlier siblings, and opens scopes. `leave`
//! also knows the children, each with the value that its own `leave` returned, and builds expressions from them.

use super::Part;
use super::tree::{Names, SyntaxNode, Tree};
use crate::facts::{Builder, ExprId, Span};

/// Declares the node kinds or the fields that a language cares about. The rest are `Other`.
///
/// A kind that starts with `'` is an anonymous token, such as `"'async"`. Unlisted tokens are not visited.
macro_rules! vocabulary {
    ($name:ident { $($variant:ident = $($text:literal)|+),* $(,)? }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum $name { Other, $($variant),* }

        impl $name {
            pub(crate) const NAMES: ($name, &[(&str, $name)]) = (Self::Other, &[$($(($text, Self::$variant)),+),*]);
        }
    };
}
pub(crate) use vocabulary;

/// The node kinds of strings and symbols, in all the grammars.
const STRINGS: &str = "string string_literal raw_string_literal interpreted_string_literal verbatim_string_literal \
                       interpolated_string_expression template_string encapsed_string heredoc_body nowdoc_body \
                       simple_symbol delimited_symbol bare_symbol bare_string subshell shell_command_expression";

/// The `NAMES` of a [`vocabulary!`]: what stands for the rest, and what stands for each name.
pub(crate) type Listed<T> = (T, &'static [(&'static str, T)]);

/// A grammar's numbers for kinds and fields, each mapped to a [`vocabulary!`].
pub(crate) struct Vocabulary<K, F> {
    /// `None` for tokens that are not visited.
    kinds: Vec<Option<K>>,
    is_string: Vec<bool>,
    fields: Vec<F>,
    other: K,
}

impl<K: Copy, F: Copy> Vocabulary<K, F> {
    /// Names that the grammar lacks are ignored, so dialects can share a list.
    pub(crate) fn new(names: &Names, kinds: Listed<K>, fields: Listed<F>) -> Self {
        let kind_of = |&(name, named): &(&str, bool)| {
            let fits = |listed: &str| if named { listed == name } else { listed.strip_prefix('\'') == Some(name) };
            kinds.1.iter().find(|(listed, _)| fits(listed)).map(|&(_, kind)| kind).or(named.then_some(kinds.0))
        };
        let field_of =
            |name: &&str| fields.1.iter().find(|(listed, _)| listed == name).map_or(fields.0, |&(_, field)| field);
        let is_string = |&(name, named): &(&str, bool)| named && STRINGS.split(' ').any(|kind| kind == name);
        Self {
            is_string: names.kinds.iter().map(is_string).collect(),
            kinds: names.kinds.iter().map(kind_of).collect(),
            fields: names.fields.iter().map(field_of).collect(),
            other: kinds.0,
        }
    }

    /// The kind of a node that was reached by hand. Errors and unlisted tokens are `Other`.
    pub(crate) fn kind(&self, node: SyntaxNode<'_>) -> K {
        self.kinds.get(node.kind_id()).copied().flatten().unwrap_or(self.other)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Node<'tree, K, F> {
    pub kind: K,
    /// Its field in its parent.
    pub field: F,
    pub span: Span,
    /// What `leave` returned for it, once it has been left.
    pub value: Option<ExprId>,
    /// For the rare look ahead.
    pub raw: SyntaxNode<'tree>,
}

impl<'tree, K, F> Node<'tree, K, F> {
    /// Its value, or the opaque one.
    pub(crate) fn expr(&self) -> ExprId {
        self.value.unwrap_or(ExprId::OPAQUE)
    }

    /// The child in `field`, which the walk has not reached yet, and its span. The tree may be of a part of the file.
    pub(crate) fn ahead(&self, field: &str) -> Option<(SyntaxNode<'tree>, Span)> {
        let child = self.raw.child_by_field_name(field).filter(|child| !child.is_missing())?;
        let offset = self.span.start as usize - self.raw.start_byte();
        Some((child, Span::new(offset + child.start_byte(), offset + child.end_byte())))
    }

    pub(crate) fn span_ahead(&self, field: &str) -> Option<Span> {
        self.ahead(field).map(|(_, span)| span)
    }
}

/// The span of a node that was reached by hand, in a tree of the whole file.
pub(crate) fn span(node: SyntaxNode<'_>) -> Span {
    Span::new(node.start_byte(), node.end_byte())
}

/// Lookups among siblings.
pub(crate) trait Children<'tree, K, F> {
    fn field(&self, field: F) -> Option<&Node<'tree, K, F>>;
    fn kind(&self, kind: K) -> Option<&Node<'tree, K, F>>;

    /// The value of the child in `field`.
    fn value(&self, field: F) -> Option<ExprId> {
        self.field(field)?.value
    }
}

impl<'tree, K: PartialEq, F: PartialEq> Children<'tree, K, F> for [Node<'tree, K, F>] {
    fn field(&self, field: F) -> Option<&Node<'tree, K, F>> {
        self.iter().find(|node| node.field == field)
    }

    fn kind(&self, kind: K) -> Option<&Node<'tree, K, F>> {
        self.iter().find(|node| node.kind == kind)
    }
}

/// A node that is being visited, and its surroundings. It dereferences to the node.
pub(crate) struct Visit<'w, 'tree, K, F> {
    /// From the root to the node, each with the position in `left` of its first child.
    path: &'w [(Node<'tree, K, F>, usize)],
    /// The children, so far, of every node on the path.
    left: &'w [Node<'tree, K, F>],
}

impl<'tree, K, F> std::ops::Deref for Visit<'_, 'tree, K, F> {
    type Target = Node<'tree, K, F>;

    fn deref(&self) -> &Self::Target {
        &self.path[self.path.len() - 1].0
    }
}

impl<'w, 'tree, K: Copy + PartialEq, F> Visit<'w, 'tree, K, F> {
    /// The parent at 1, its parent at 2.
    pub(crate) fn ancestor(&self, up: usize) -> Option<&'w Node<'tree, K, F>> {
        self.path.len().checked_sub(up + 1).map(|index| &self.path[index].0)
    }

    pub(crate) fn parent_kind(&self) -> Option<K> {
        self.ancestor(1).map(|parent| parent.kind)
    }

    /// The node's children. Empty in `enter`.
    pub(crate) fn children(&self) -> &'w [Node<'tree, K, F>] {
        &self.left[self.path[self.path.len() - 1].1..]
    }

    /// The siblings that come before the node at 0, or before its parent at 1.
    pub(crate) fn earlier(&self, up: usize) -> &'w [Node<'tree, K, F>] {
        let Some(parent) = self.path.len().checked_sub(up + 2) else { return &[] };
        &self.left[self.path[parent].1..self.path[parent + 1].1]
    }
}

/// Whether to visit a node's children. `leave` is called either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    Into,
    Over,
}

/// Turns one language's syntax into facts.
pub(crate) trait Lower<'t> {
    type Kind: Copy + PartialEq;
    type Field: Copy + PartialEq;

    fn builder(&mut self) -> &mut Builder<'t>;
    fn enter(&mut self, node: &Visit<'_, '_, Self::Kind, Self::Field>) -> Step;
    fn leave(&mut self, node: &Visit<'_, '_, Self::Kind, Self::Field>) -> Option<ExprId>;
}

/// Visits the named nodes and the listed tokens, inside errors too, and records what did not parse. Comments are
/// visited only if their kind is listed, and are never among a node's children.
pub(crate) fn walk<'t, L: Lower<'t>>(vocabulary: &Vocabulary<L::Kind, L::Field>, part: &Part, lower: &mut L) {
    walk_tree(vocabulary, &part.tree, part.offset(), lower);
}

/// The same for a tree of the text from `offset` on.
pub(crate) fn walk_tree<'t, L: Lower<'t>>(
    vocabulary: &Vocabulary<L::Kind, L::Field>,
    tree: &Tree,
    offset: usize,
    lower: &mut L,
) {
    let (mut path, mut left) = (Vec::<(Node<_, _>, usize)>::new(), Vec::new());
    let mut next = 0;
    loop {
        while let Some(&(node, first_child)) = path.last().filter(|(open, _)| open.raw.descendants().end <= next) {
            let value = lower.leave(&Visit { path: &path, left: &left });
            path.pop();
            left.truncate(first_child);
            if !node.raw.is_comment() {
                left.push(Node { value, ..node });
            }
        }
        let Some(raw) = tree.node(next) else { return };
        next = raw.descendants().end;
        let span = Span::new(offset + raw.start_byte(), offset + raw.end_byte());
        if raw.is_missing() || raw.is_error() {
            lower.builder().unparsed(span.start);
        }
        let is_visited = |&kind: &L::Kind| !raw.is_missing() && (kind != vocabulary.other || !raw.is_comment());
        let Some(kind) = vocabulary.kinds[raw.kind_id()].filter(is_visited) else { continue };
        // A string that is a statement by itself is documentation.
        let is_statement = || raw.parent().is_some_and(|parent| parent.kind() == "expression_statement");
        if vocabulary.is_string[raw.kind_id()] && !is_statement() {
            lower.builder().string(span);
        }
        path.push((Node { kind, field: vocabulary.fields[raw.field_id()], span, value: None, raw }, left.len()));
        if lower.enter(&Visit { path: &path, left: &left }) == Step::Into {
            next = raw.descendants().start;
        }
    }
}
