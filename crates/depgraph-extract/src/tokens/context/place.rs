//! A node of a syntax tree, with the nodes and the text around it.

use std::ops::Range;

use crate::ecosystem::Words;
use crate::syntax::{Part, SyntaxNode};
use crate::tokens::layout::is_literal;

/// The nodes, in the grammars of scripts, whose children are statements.
static BLOCKS: Words = Words::new(
    "begin block block_body body_statement case_statement class_body colon_block compound_statement declaration_list do
     else ensure module program statement_block switch_case switch_default then",
);

pub(super) struct Place<'p, 't> {
    /// The whole file.
    text: &'t str,
    /// Where the tree starts in it.
    offset: usize,
    /// From the root to the node.
    path: &'p [Step<'t>],
}

struct Step<'t> {
    node: SyntaxNode<'t>,
    /// The position in the path of the innermost statement.
    statement: usize,
    in_condition: bool,
}

/// Shows `read` every node in order. A string is one leaf.
pub(super) fn visit<'t>(text: &'t str, part: &'t Part, mut read: impl FnMut(&Place<'_, 't>)) {
    let mut cursor = part.tree.root().walk();
    let mut path: Vec<Step> = Vec::new();
    loop {
        let node = cursor.node();
        let is_condition = node.is_in_field("condition") || node.kind() == "decorator";
        path.push(match path.last() {
            Some(parent) if !BLOCKS.contains(parent.node.kind()) => {
                Step { node, statement: parent.statement, in_condition: parent.in_condition || is_condition }
            }
            _ => Step { node, statement: path.len(), in_condition: false },
        });
        read(&Place { text, offset: part.offset(), path: &path });
        if !is_literal(node) && cursor.goto_first_child() {
            continue;
        }
        path.pop();
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return;
            }
            path.pop();
        }
    }
}

impl<'t> Place<'_, 't> {
    fn step(&self) -> &Step<'t> {
        &self.path[self.path.len() - 1]
    }

    pub(super) fn node(&self) -> SyntaxNode<'t> {
        self.step().node
    }

    pub(super) fn kind(&self) -> &'t str {
        self.node().kind()
    }

    /// The nodes around it, from its parent outwards.
    pub(super) fn ancestors(&self) -> impl Iterator<Item = SyntaxNode<'t>> + Clone {
        self.path.iter().rev().skip(1).map(|step| step.node)
    }

    pub(super) fn parent_kind(&self) -> &'t str {
        self.ancestors().next().map_or("", |parent| parent.kind())
    }

    /// Where `node` is in the file.
    pub(super) fn range_of(&self, node: SyntaxNode) -> Range<usize> {
        self.offset + node.start_byte()..self.offset + node.end_byte()
    }

    pub(super) fn range(&self) -> Range<usize> {
        self.range_of(self.node())
    }

    pub(super) fn slice(&self, range: Range<usize>) -> &'t str {
        self.text.get(range).unwrap_or_default()
    }

    pub(super) fn text_of(&self, node: SyntaxNode) -> &'t str {
        self.slice(self.range_of(node))
    }

    pub(super) fn text(&self) -> &'t str {
        self.slice(self.range())
    }

    /// The text of a child of `node`, or nothing.
    pub(super) fn field(&self, node: SyntaxNode, name: &str) -> &'t str {
        node.child_by_field_name(name).map_or("", |child| self.text_of(child))
    }

    /// Its text, if it is a name or a keyword.
    pub(super) fn word(&self) -> Option<&'t str> {
        let is_leaf = self.node().is_leaf() && !is_literal(self.node()) && !self.kind().ends_with("comment");
        Some(self.text()).filter(|text| is_leaf && text.starts_with(super::is_word_character))
    }

    pub(super) fn is_string(&self) -> bool {
        is_literal(self.node())
    }

    /// All of the file up to it.
    pub(super) fn before(&self) -> &'t str {
        self.slice(0..self.range().start)
    }

    pub(super) fn after(&self) -> &'t str {
        self.slice(self.range().end..self.text.len())
    }

    /// The innermost statement, with all its branches and decorators.
    pub(super) fn statement(&self) -> SyntaxNode<'t> {
        self.path[self.step().statement].node
    }

    pub(super) fn statement_range(&self) -> Range<usize> {
        self.range_of(self.statement())
    }

    /// The statement, and those that follow it in its block.
    pub(super) fn rest_of_block(&self) -> Range<usize> {
        let block = self.path[self.step().statement.saturating_sub(1)].node;
        self.statement_range().start..self.range_of(block).end
    }

    /// Whether it helps to decide if its statement, or a branch of it, runs.
    pub(super) fn is_in_condition(&self) -> bool {
        self.step().in_condition
    }

    /// The arguments, if it is the name of what is called.
    pub(super) fn arguments(&self) -> Option<SyntaxNode<'t>> {
        let list = |call: SyntaxNode<'t>| {
            call.child_by_field_name("arguments").or_else(|| call.child_by_field_name("operand"))
        };
        let follows = |list: &SyntaxNode| {
            let (name, list) = (self.range(), self.range_of(*list));
            name.end <= list.start && self.slice(name.end..list.start).trim().is_empty()
        };
        self.ancestors().take(2).filter_map(list).find(follows)
    }
}

pub(super) fn named_children(node: SyntaxNode<'_>) -> Vec<SyntaxNode<'_>> {
    node.named_children().filter(|child| !child.is_extra()).collect()
}
