//! The members that a file assigns or deletes, however the statement is written.

use tree_sitter::Node;

use super::{Syntax, children, descend, has_token, span};

impl Syntax {
    /// The offset of `b` wherever Python or JavaScript gives `a.b` a value or deletes it, in order.
    pub fn assigned_members(&self) -> Vec<u32> {
        let mut offsets = Vec::new();
        descend(self.tree.root_node(), (), |node, ()| {
            for target in targets(node) {
                members_of_pattern(target, &mut offsets);
            }
            Some(())
        });
        offsets.sort_unstable();
        offsets
    }
}

/// The patterns that `node` stores into.
fn targets(node: Node<'_>) -> Vec<Node<'_>> {
    let field = |name| node.child_by_field_name(name).into_iter().collect();
    match node.kind() {
        "assignment"
        | "augmented_assignment"
        | "for_statement"
        | "for_in_clause"
        | "assignment_expression"
        | "augmented_assignment_expression"
        | "for_in_statement" => field("left"),
        "update_expression" => field("argument"),
        "unary_expression" if has_token(node, "delete") => field("argument"),
        "delete_statement" | "as_pattern_target" => children(node),
        _ => Vec::new(),
    }
}

fn members_of_pattern(pattern: Node, offsets: &mut Vec<u32>) {
    descend(pattern, (), |node, ()| match node.kind() {
        "attribute" | "member_expression" => {
            let member = node.child_by_field_name("attribute").or(node.child_by_field_name("property"));
            offsets.extend(member.map(|name| span(name).start));
            None
        }
        "subscript" | "subscript_expression" => None,
        _ => Some(()),
    });
}
