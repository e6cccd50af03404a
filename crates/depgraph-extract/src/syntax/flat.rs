//! A tree as a list, so that a second reader need not move a cursor through it, which costs more than the reading.

use tree_sitter::TreeCursor;

/// A node of a tree. Its children follow it, and are one deeper.
#[derive(Clone, Copy)]
pub(crate) struct FlatNode {
    pub kind_id: u16,
    /// Its field in its parent, or 0.
    pub field_id: u16,
    pub depth: u32,
    pub start: u32,
    pub end: u32,
    /// Whether it may stand anywhere, as a comment does.
    pub is_extra: bool,
}

impl FlatNode {
    pub(super) fn new(node: tree_sitter::Node<'_>, cursor: &TreeCursor<'_>, depth: usize) -> Self {
        Self {
            kind_id: node.kind_id(),
            field_id: cursor.field_id().map_or(0, std::num::NonZero::get),
            depth: depth as u32,
            start: node.start_byte() as u32,
            end: node.end_byte() as u32,
            is_extra: node.is_extra() && !node.is_error(),
        }
    }
}

/// Adds the named nodes below the cursor's, which is at `depth`, and puts the cursor back.
pub(super) fn add_descendants(cursor: &mut TreeCursor<'_>, depth: usize, nodes: &mut Vec<FlatNode>) {
    if cursor.node().named_child_count() == 0 || !cursor.goto_first_child() {
        return;
    }
    let mut below = 1;
    loop {
        let node = cursor.node();
        if node.is_named() {
            nodes.push(FlatNode::new(node, cursor, depth + below));
            if cursor.goto_first_child() {
                below += 1;
                continue;
            }
        }
        while !cursor.goto_next_sibling() {
            cursor.goto_parent();
            below -= 1;
            if below == 0 {
                return;
            }
        }
    }
}
