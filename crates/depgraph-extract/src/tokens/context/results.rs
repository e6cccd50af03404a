//! How many results a Go function gives, and how many each call expects.

use depgraph_core::context::SignKind;

use super::Notes;
use super::place::{Place, named_children};
use crate::syntax::SyntaxNode;

pub(super) fn read(place: &Place, notes: &mut Notes) {
    let node = place.node();
    let (name, kind) = match place.kind() {
        "function_declaration" | "method_declaration" | "method_elem" => {
            (node.child_by_field_name("name"), Some(SignKind::Returns(given(node))))
        }
        "call_expression" => {
            let callee = node.child_by_field_name("function");
            (callee.and_then(|it| it.child_by_field_name("field")).or(callee), expected(place).map(SignKind::Receives))
        }
        _ => return,
    };
    if let Some((name, kind)) = name.zip(kind) {
        notes.sign(place.range_of(name).start, kind);
    }
}

fn given(function: SyntaxNode) -> usize {
    match function.child_by_field_name("result") {
        Some(list) if list.kind() == "parameter_list" => {
            let names = |group: SyntaxNode| group.children_by_field_name("name").count().max(1);
            named_children(list).into_iter().map(names).sum()
        }
        result => usize::from(result.is_some()),
    }
}

/// `None` where the results are dropped, or are handed on however many they are.
fn expected(call: &Place) -> Option<usize> {
    let mut around = call.ancestors();
    let (parent, statement) = (around.next()?, around.next()?);
    match parent.kind() {
        "argument_list" | "expression_list" if named_children(parent).len() > 1 => Some(1),
        "expression_list" => match statement.kind() {
            "assignment_statement" | "short_var_declaration" => {
                Some(named_children(statement.child_by_field_name("left")?).len())
            }
            "var_spec" => Some(statement.children_by_field_name("name").filter(|name| name.is_named()).count()),
            _ => None,
        },
        "binary_expression"
        | "if_statement"
        | "index_expression"
        | "literal_element"
        | "selector_expression"
        | "unary_expression" => Some(1),
        _ => None,
    }
}
