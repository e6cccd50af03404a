//! One tree of a file with its text, and small questions about its nodes.

use std::ops::Range;

use crate::facts::{FileFacts, Span};
use crate::syntax::SyntaxNode;

pub(crate) struct Reading<'t> {
    pub text: &'t str,
    /// Its offsets are the file's.
    pub root: SyntaxNode<'t>,
    pub facts: &'t FileFacts,
    pub repairs: &'t [Span],
    pub is_builtin: fn(&str) -> bool,
}

impl<'t> Reading<'t> {
    pub(crate) fn of(&self, node: SyntaxNode) -> &'t str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    pub(crate) fn slice(&self, span: &Range<u32>) -> &'t str {
        self.text.get(span.start as usize..span.end as usize).unwrap_or_default()
    }

    pub(crate) fn field(&self, node: SyntaxNode, name: &str) -> Option<&'t str> {
        node.child_by_field_name(name).map(|child| self.of(child))
    }

    /// The stretches of `span` where the grammar saw other bytes than the file has, and may have missed code.
    pub(crate) fn repairs_in(&self, span: &Range<u32>) -> impl Iterator<Item = &'t Span> {
        let rest = &self.repairs[self.repairs.partition_point(|repair| repair.end <= span.start)..];
        rest[..rest.partition_point(|repair| repair.start < span.end)].iter()
    }

    pub(crate) fn is_repaired(&self, span: &Range<u32>) -> bool {
        self.repairs_in(span).next().is_some()
    }

    /// The words in `span`, each with its offset.
    pub(crate) fn words(&self, span: &Range<u32>) -> impl Iterator<Item = (u32, &'t str)> + use<'t> {
        let text = self.text;
        let words = self.slice(span).split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$');
        let words = words.filter(|word| !word.is_empty());
        words.map(move |word| ((word.as_ptr().addr() - text.as_ptr().addr()) as u32, word))
    }

    /// What a decorator calls, without its `@`, its arguments and a comment after it.
    pub(crate) fn decorator_name(&self, decorator: SyntaxNode) -> &'t str {
        let expression = children(decorator).first().map_or("", |&expression| self.of(expression));
        expression.split('(').next().unwrap_or_default().trim()
    }

    /// The names of the decorators directly on `node`.
    pub(crate) fn decorators(&self, node: SyntaxNode) -> Vec<String> {
        let decorators = children(node).into_iter().filter(|child| child.kind() == "decorator");
        decorators.map(|decorator| self.decorator_name(decorator).to_owned()).collect()
    }
}

pub(crate) fn span(node: SyntaxNode) -> Range<u32> {
    node.start_byte() as u32..node.end_byte() as u32
}

/// The named children that are no comments.
pub(crate) fn children(node: SyntaxNode<'_>) -> Vec<SyntaxNode<'_>> {
    node.named_children().filter(|child| !child.is_comment()).collect()
}

pub(crate) fn token<'t>(node: SyntaxNode<'t>, kind: &str) -> Option<SyntaxNode<'t>> {
    node.children().find(|child| child.kind() == kind)
}

pub(crate) fn has_token(node: SyntaxNode, kind: &str) -> bool {
    token(node, kind).is_some()
}

/// Whether the last part of a dotted name is in a list that spaces separate.
pub(crate) fn is_listed(list: &str, name: &str) -> bool {
    let last = name.rsplit('.').next().unwrap_or_default();
    list.split_ascii_whitespace().any(|word| word == last)
}

/// Visits `root` and the named nodes under it in order. Each comes with the state that `visit` gave for its parent, and
/// with the nodes around it up to `root`, the outermost first. `None` skips the children.
pub(crate) fn descend<'t, S>(
    root: SyntaxNode<'t>,
    state: S,
    mut visit: impl FnMut(SyntaxNode<'t>, &S, &[SyntaxNode<'t>]) -> Option<S>,
) {
    walk(root, state, |node, outer, around| if node.is_named() { visit(node, outer, around) } else { None });
}

/// The same, with keywords and punctuation.
pub(crate) fn walk<'t, S>(
    root: SyntaxNode<'t>,
    state: S,
    mut visit: impl FnMut(SyntaxNode<'t>, &S, &[SyntaxNode<'t>]) -> Option<S>,
) {
    let (mut cursor, mut around, mut states) = (root.walk(), Vec::new(), vec![state]);
    loop {
        let node = cursor.node();
        let inner = if node.is_comment() { None } else { visit(node, &states[around.len()], &around) };
        if let Some(inner) = inner.filter(|_| cursor.goto_first_child()) {
            around.push(node);
            states.push(inner);
            continue;
        }
        while around.is_empty() || !cursor.goto_next_sibling() {
            if around.pop().is_none() {
                return;
            }
            states.pop();
            cursor.goto_parent();
        }
    }
}
