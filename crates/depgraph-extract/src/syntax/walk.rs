//! One iterative pass over a tree, so no nesting overflows a stack.
//!
//! A language sees each node twice. `enter` knows the ancestors and the earlier siblings, and opens scopes. `leave`
//! also knows the children, each with the value that its own `leave` returned, and builds expressions from them.

use tree_sitter::{Language, Tree};

use super::Part;
use super::flat::{self, FlatNode};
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

/// A language with its numeric kind and field ids mapped to a [`vocabulary!`].
pub(crate) struct Grammar<K, F> {
    pub language: Language,
    /// `None` for tokens that are not visited.
    kinds: Vec<Option<K>>,
    is_string: Vec<bool>,
    fields: Vec<F>,
    other: K,
}

impl<K: Copy, F: Copy> Grammar<K, F> {
    /// Takes the `NAMES` of two vocabularies. Names that this grammar lacks are ignored, so dialects can share one.
    pub(crate) fn new(language: impl Into<Language>, kinds: (K, &[(&str, K)]), fields: (F, &[(&str, F)])) -> Self {
        let language: Language = language.into();
        let kind_of = |id: u16| {
            let (name, named) = (language.node_kind_for_id(id)?, language.node_kind_is_named(id));
            let fits = |listed: &str| if named { listed == name } else { listed.strip_prefix('\'') == Some(name) };
            kinds.1.iter().find(|(listed, _)| fits(listed)).map(|&(_, kind)| kind).or(named.then_some(kinds.0))
        };
        let field_of = |id: u16| {
            let name = language.field_name_for_id(id);
            fields.1.iter().find(|(listed, _)| Some(*listed) == name).map_or(fields.0, |&(_, field)| field)
        };
        let is_string = |id: u16| {
            language.node_kind_is_named(id)
                && STRINGS.split(' ').any(|kind| Some(kind) == language.node_kind_for_id(id))
        };
        Self {
            is_string: (0..language.node_kind_count() as u16).map(is_string).collect(),
            kinds: (0..language.node_kind_count() as u16).map(kind_of).collect(),
            fields: (0..=language.field_count() as u16).map(field_of).collect(),
            other: kinds.0,
            language,
        }
    }

    /// The kind of a node that was reached by hand. Errors and unlisted tokens are `Other`.
    pub(crate) fn kind(&self, node: tree_sitter::Node<'_>) -> K {
        self.kinds.get(usize::from(node.kind_id())).copied().flatten().unwrap_or(self.other)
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
    /// For the rare look ahead. Its `parent` is slow, so use [`Visit::ancestor`].
    pub raw: tree_sitter::Node<'tree>,
}

impl<'tree, K, F> Node<'tree, K, F> {
    /// Its value, or the opaque one.
    pub(crate) fn expr(&self) -> ExprId {
        self.value.unwrap_or(ExprId::OPAQUE)
    }

    /// The child in `field`, which the walk has not reached yet, and its span. The tree may be of a part of the file.
    pub(crate) fn ahead(&self, field: &str) -> Option<(tree_sitter::Node<'tree>, Span)> {
        let child = self.raw.child_by_field_name(field).filter(|child| !child.is_missing())?;
        let offset = self.span.start as usize - self.raw.start_byte();
        Some((child, Span::new(offset + child.start_byte(), offset + child.end_byte())))
    }

    pub(crate) fn span_ahead(&self, field: &str) -> Option<Span> {
        self.ahead(field).map(|(_, span)| span)
    }
}

/// The span of a node that was reached by hand, in a tree of the whole file.
pub(crate) fn span(node: tree_sitter::Node<'_>) -> Span {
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
pub(crate) fn walk<'t, L: Lower<'t>>(grammar: &Grammar<L::Kind, L::Field>, part: &Part, lower: &mut L) {
    let _ = part.nodes.set(walk_tree(grammar, &part.tree, part.offset(), lower));
}

/// The same for a tree of the text from `offset` on. It gives the nodes that it passed.
pub(crate) fn walk_tree<'t, L: Lower<'t>>(
    grammar: &Grammar<L::Kind, L::Field>,
    tree: &Tree,
    offset: usize,
    lower: &mut L,
) -> Vec<FlatNode> {
    let has_errors = tree.root_node().has_error();
    let mut cursor = tree.walk();
    let (mut path, mut left) = (Vec::new(), Vec::new());
    // The depths of the comments on the path.
    let mut extras = Vec::new();
    let mut passed = Vec::with_capacity(tree.root_node().descendant_count());
    loop {
        let raw = cursor.node();
        let missing = has_errors && raw.is_missing();
        if missing || (has_errors && raw.is_error()) {
            lower.builder().unparsed((offset + raw.start_byte()) as u32);
        }
        // An error's id is beyond the table.
        let kind = grammar.kinds.get(usize::from(raw.kind_id())).copied().unwrap_or(Some(grammar.other));
        let found = kind.filter(|_| !missing).map(|kind| (kind, FlatNode::new(raw, &cursor, path.len())));
        let mut entered = false;
        if let Some((kind, flat)) = found.filter(|&(kind, flat)| kind != grammar.other || !flat.is_extra) {
            passed.push(flat);
            extras.extend(flat.is_extra.then_some(path.len()));
            let field = grammar.fields[usize::from(flat.field_id)];
            let span = Span::new(offset + flat.start as usize, offset + flat.end as usize);
            // A string that is a statement by itself is documentation.
            let is_statement =
                || path.last().is_some_and(|(parent, _): &(Node<_, _>, _)| parent.raw.kind() == "expression_statement");
            if grammar.is_string.get(usize::from(flat.kind_id)) == Some(&true) && !is_statement() {
                lower.builder().string(span);
            }
            path.push((Node { kind, field, span, value: None, raw }, left.len()));
            match lower.enter(&Visit { path: &path, left: &left }) {
                Step::Into if raw.child_count() > 0 && cursor.goto_first_child() => continue,
                Step::Into => {}
                Step::Over => flat::add_descendants(&mut cursor, path.len() - 1, &mut passed),
            }
            entered = true;
        }
        loop {
            if entered {
                let value = lower.leave(&Visit { path: &path, left: &left });
                let Some((node, first_child)) = path.pop() else { return passed };
                left.truncate(first_child);
                if extras.pop_if(|depth| *depth == path.len()).is_none() {
                    left.push(Node { value, ..node });
                }
            }
            if cursor.goto_next_sibling() {
                break;
            }
            if !cursor.goto_parent() {
                return passed;
            }
            entered = true;
        }
    }
}
