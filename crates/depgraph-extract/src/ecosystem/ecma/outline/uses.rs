//! Where a use stands: in a function that runs later, or in code that runs as its file loads.

use super::statements::require;
use super::{FUNCTIONS, SCRIPT};
use crate::outline::nodes::{children, has_token, span};
use crate::outline::uses::{Place, Walk};
use crate::outline::{NameUse, Statement, UseKind};
use crate::syntax::SyntaxNode;

pub(super) fn enter<'t>(
    walk: &mut Walk<'_, 't>,
    node: SyntaxNode<'t>,
    around: &[SyntaxNode<'t>],
    place: &mut Place,
    statement: &mut Statement,
) -> bool {
    let deferred = || Place { deferred: true, ..Place::default() };
    let at = span(node).start;
    match node.kind() {
        "public_field_definition" | "field_definition" if !has_token(node, "static") => {
            walk.place_field(node, "value", deferred());
        }
        "method_definition" => {
            walk.place_field(node, "parameters", deferred());
            walk.place_field(node, "body", deferred());
        }
        kind if FUNCTIONS.contains(&kind) => place.deferred |= !is_called_at_once(node, around),
        // The classic JSX transform calls it.
        "jsx_opening_element" | "jsx_self_closing_element" => {
            statement.uses.push(NameUse { kind: UseKind::Implied, ..walk.name_use("React", at, place) });
        }
        // A closing tag must go on matching its opening one.
        "identifier" if !walk.is_free(node) && is_qualifier_in_closing_tag(node, around) => {
            statement.uses.push(walk.path_use(node, around, place));
        }
        "meta_property" => {
            let member = around.last().and_then(|&parent| SCRIPT.member(parent)).map(|(_, name)| walk.reading.of(name));
            // A bundler gives every file the same settings.
            if member != Some("env") {
                statement.uses.push(walk.name_use(walk.reading.of(node), at, place));
            }
        }
        "lexical_declaration" | "variable_declaration" => {
            statement.inner_imports.extend(require(walk.reading, node).map(|import| (span(node), import)));
        }
        "this" => statement.has_this = true,
        "decorator" => statement.has_decorator = true,
        _ => {}
    }
    true
}

fn is_called_at_once(function: SyntaxNode, around: &[SyntaxNode]) -> bool {
    let call = around.iter().rfind(|outer| outer.kind() != "parenthesized_expression");
    call.and_then(|&call| SCRIPT.callee(call)).is_some_and(|callee| SCRIPT.unwrapped(callee) == function)
}

fn is_qualifier_in_closing_tag(name: SyntaxNode, around: &[SyntaxNode]) -> bool {
    let tag = around.iter().rfind(|outer| !SCRIPT.members.contains(&outer.kind()));
    tag.is_some_and(|&tag| {
        tag.kind() == "jsx_closing_element"
            && children(tag).first().is_some_and(|&path| path != name && SCRIPT.root(path) == name)
    })
}
