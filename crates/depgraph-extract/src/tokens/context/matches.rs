//! Matches that list variants and have no default, so that a new variant does not fit them.

use depgraph_core::context::SignKind;

use super::place::{Place, named_children};
use super::{Notes, words};
use crate::syntax::SyntaxNode;

pub(super) fn read(place: &Place, notes: &mut Notes) {
    let node = place.node();
    let patterns = match place.kind() {
        // Rust's has a `value`, and PHP's a `condition`.
        "match_expression" if node.child_by_field_name("value").is_some() => rust_patterns(node),
        "match_expression" => php_patterns(node),
        "when_expression" => kotlin_patterns(node),
        // Java's grammar gives a statement the same kind, and a statement need not be exhaustive.
        "switch_expression" if is_value(place) => java_patterns(node),
        _ => None,
    };
    let Some(patterns) = patterns else { return };
    let named = patterns.into_iter().map(|pattern| variant(place.text_of(pattern), place.range_of(pattern).start));
    let Some(named) = named.collect::<Option<Vec<_>>>() else { return };
    if let Some(&(_, first_variant)) = named.first() {
        let variants = named.into_iter().map(|(name, _)| name.into()).collect();
        notes.sign(place.range().start, SignKind::ClosedMatch { first_variant, variants });
    }
}

fn is_value(place: &Place) -> bool {
    let parents = ["argument_list", "assignment_expression", "return_statement", "variable_declarator"];
    parents.contains(&place.parent_kind())
}

/// The `B` of `A::B(c)`, and its offset. A binding, a wildcard, a literal and a tuple name none.
fn variant(pattern: &str, start: usize) -> Option<(&str, u32)> {
    let path = pattern.split(['(', '{']).next()?.trim_end();
    let is_path = path.chars().all(|letter| letter.is_alphanumeric() || "_:.&\\".contains(letter));
    let name = words(path).next_back().filter(|name| is_path && name.starts_with(char::is_uppercase))?;
    Some((name, (start + path.len() - name.len()) as u32))
}

fn children_of_kind<'t>(node: SyntaxNode<'t>, kind: &str) -> Vec<SyntaxNode<'t>> {
    named_children(node).into_iter().filter(|child| child.kind() == kind).collect()
}

fn rust_patterns(node: SyntaxNode<'_>) -> Option<Vec<SyntaxNode<'_>>> {
    let mut pending = Vec::new();
    for arm in named_children(node.child_by_field_name("body")?) {
        pending.push(arm.child_by_field_name("pattern")?.child(0)?);
    }
    let mut patterns = Vec::new();
    while let Some(pattern) = pending.pop() {
        if pattern.kind() == "or_pattern" {
            pending.extend(pattern.children().filter(|child| child.kind() != "|" && !child.is_extra()));
        } else {
            patterns.push(pattern);
        }
    }
    Some(patterns)
}

fn php_patterns(node: SyntaxNode<'_>) -> Option<Vec<SyntaxNode<'_>>> {
    let mut patterns = Vec::new();
    for arm in named_children(node.child_by_field_name("body")?) {
        patterns.extend(named_children(arm.child_by_field_name("conditional_expressions")?));
    }
    Some(patterns)
}

fn kotlin_patterns(node: SyntaxNode<'_>) -> Option<Vec<SyntaxNode<'_>>> {
    children_of_kind(node, "when_subject").first()?;
    let mut patterns = Vec::new();
    for entry in children_of_kind(node, "when_entry") {
        let conditions = children_of_kind(entry, "when_condition");
        // Only `else` has none.
        conditions.first()?;
        patterns.extend(conditions);
    }
    Some(patterns)
}

fn java_patterns(node: SyntaxNode<'_>) -> Option<Vec<SyntaxNode<'_>>> {
    let mut patterns = Vec::new();
    for rule in named_children(node.child_by_field_name("body")?) {
        for label in children_of_kind(rule, "switch_label") {
            let constants = named_children(label);
            // Only `default` has none.
            constants.first()?;
            patterns.extend(constants);
        }
    }
    Some(patterns)
}
