//! The outline of a script, or of those in a component.

mod signs;
mod statements;
mod uses;

use std::ops::Range;

use crate::outline::nodes::{Reading, children, has_token, span};
use crate::outline::script::Script;
use crate::outline::{Clue, Outliner};
use crate::syntax::SyntaxNode;

pub(in crate::ecosystem) const OUTLINER: Outliner = Outliner {
    statements: statements::read,
    signs: signs::note,
    clues: |clue| match clue {
        Clue::ComputedModule => &["require.cache", "require(`"],
        Clue::Mock => &["mock", "Mock"],
        Clue::Patch | Clue::ModuleRead | Clue::AnnotationRead => &[],
    },
    mock_makers: &["jest.fn", "vi.fn", "mock", "createMock", "mockDeep", "createStubInstance"],
    ..Outliner::DEFAULT
};

const SCRIPT: Script = Script {
    members: &["member_expression", "nested_type_identifier", "nested_identifier"],
    item: "subscript_expression",
    calls: &["call_expression", "new_expression"],
    arguments: &["arguments"],
    wrappers: &["parenthesized_expression", "non_null_expression", "as_expression", "satisfies_expression"],
    actions: &["with_statement", "throw_statement", "await_expression"],
    stores,
    set_up_by,
    is_marked_pure,
    enter: uses::enter,
    pure: "Array BigInt Error Map Number RegExp Set String Symbol Uint8Array WeakMap WeakSet for freeze join split",
    mutators: "add clear delete pop push set shift sort splice unshift",
    own_objects: &["module", "exports"],
};

const FUNCTIONS: [&str; 5] = [
    "function_declaration",
    "function_expression",
    "arrow_function",
    "generator_function_declaration",
    "generator_function",
];

fn stores(node: SyntaxNode<'_>) -> Vec<SyntaxNode<'_>> {
    let field = |name| node.child_by_field_name(name).into_iter().collect();
    match node.kind() {
        "assignment_expression" | "augmented_assignment_expression" => field("left"),
        "for_in_statement" if node.child_by_field_name("kind").is_none() => field("left"),
        "update_expression" => field("argument"),
        "unary_expression" if has_token(node, "delete") => field("argument"),
        _ => Vec::new(),
    }
}

fn set_up_by<'t>(reading: &Reading<'t>, call: SyntaxNode<'t>) -> Option<SyntaxNode<'t>> {
    let (object, _) = SCRIPT.member(SCRIPT.callee(call)?)?;
    arguments(call).first().copied().filter(|_| reading.of(object) == "Object")
}

/// As bundlers read `/* @__PURE__ */`.
fn is_marked_pure(reading: &Reading, call: SyntaxNode) -> bool {
    reading.slice(&(0..span(call).start)).trim_end().trim_end_matches(['*', '/', ' ']).ends_with("__PURE__")
}

fn arguments(call: SyntaxNode<'_>) -> Vec<SyntaxNode<'_>> {
    call.child_by_field_name("arguments").filter(|list| list.kind() == "arguments").map(children).unwrap_or_default()
}

/// The inside of a string that has nothing computed in it.
fn string_content(node: SyntaxNode) -> Option<Range<u32>> {
    let is_plain =
        node.kind() == "string" || (node.kind() == "template_string" && !has_token(node, "template_substitution"));
    is_plain.then(|| span(node).start + 1..span(node).end - 1)
}
