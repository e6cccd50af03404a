//! Code that a build may leave out, or that a type checker passes over.
//!
//! A condition is taken to hold only if it does for the tests of a default build on Linux.

use depgraph_core::context::GuardKind;
use depgraph_core::traits::{Checking, Conditions, Failures};

use super::place::Place;
use super::{Notes, words};

/// What no tree shows: the preprocessor's lines, and what a file says of itself.
pub(super) fn read_file(rules: &Failures, text: &str, notes: &mut Notes) {
    match rules.checking {
        Checking::Compiler(Conditions::Preprocessor) => read_directives(text, notes),
        Checking::Compiler(Conditions::FileConstraint) if is_constrained(text) => {
            notes.guard(0..text.len(), GuardKind::Excused);
        }
        Checking::TypeChecker { opt_in: Some(sign) } if !text.contains(sign) => {
            notes.guard(0..text.len(), GuardKind::Unchecked);
        }
        _ => {}
    }
}

pub(super) fn read(rules: &Failures, place: &Place, notes: &mut Notes) {
    match rules.checking {
        Checking::Compiler(Conditions::Attributes) if place.word() == Some("cfg") => read_cfg(place, notes),
        Checking::TypeChecker { .. } if place.kind() == "comment" => read_checker_comment(place, notes),
        Checking::RunTime if place.kind() == "comment" && silences_checker(place.text()) => {
            notes.guard(place.range(), GuardKind::Unchecked);
        }
        _ => {}
    }
}

fn silences_checker(comment: &str) -> bool {
    ["type: ignore", "ty: ignore", "pyright: ignore"].iter().any(|order| comment.contains(order))
}

fn read_checker_comment(place: &Place, notes: &mut Notes) {
    let (comment, end) = (place.text(), place.range().end);
    if comment.contains("@ts-nocheck") {
        notes.guard(0..end + place.after().len(), GuardKind::Unchecked);
    } else if comment.contains("@ts-ignore") || comment.contains("@ts-expect-error") {
        let Some((rest_of_line, below)) = place.after().split_once('\n') else { return };
        let next_code = end + rest_of_line.len() + 1 + below.len() - below.trim_start().len();
        notes.guard(next_code..next_code + 1, GuardKind::Excused);
    }
}

/// What the preprocessor decides about. An include guard decides nothing.
fn read_directives(text: &str, notes: &mut Notes) {
    let (mut directives, mut start) = (Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        directives.extend(line.trim_start().strip_prefix('#').map(|directive| (start, directive.trim_start())));
        start += line.len();
    }
    directives.retain(|(_, directive)| !directive.starts_with("pragma"));
    let has_include_guard = match directives[..] {
        [(_, test), (_, definition), ..] if test.starts_with("ifndef") || test.starts_with("if !") => {
            words(test).next_back().is_some_and(|name| words(definition).take(2).eq(["define", name]))
        }
        _ => false,
    };
    let mut open = Vec::new();
    for &(at, directive) in &directives[usize::from(has_include_guard)..] {
        match words(directive).next() {
            Some("if" | "ifdef" | "ifndef") => open.push(at),
            Some("endif") => {
                if let Some(start) = open.pop() {
                    notes.guard(start..at, GuardKind::Excused);
                }
            }
            _ => {}
        }
    }
    for start in open {
        notes.guard(start..text.len(), GuardKind::Excused);
    }
}

/// Whether a Go file has a build constraint that may not hold.
fn is_constrained(text: &str) -> bool {
    let is_set = |tag: &str| matches!(tag, "linux" | "unix" | "gc") || tag.starts_with("go1.");
    let holds = |term: &str| match term.trim().strip_prefix('!') {
        Some(tag) => !is_set(tag) && words(tag).eq([tag]),
        None => is_set(term.trim()),
    };
    let mut header = text.lines().take_while(|line| !line.starts_with("package "));
    let constraint = header.find_map(|line| line.strip_prefix("//go:build "));
    constraint.is_some_and(|it| !it.split("||").any(|alternative| alternative.split("&&").all(holds)))
}

fn read_cfg(place: &Place, notes: &mut Notes) {
    let is_inner = place.before().ends_with("#![");
    if !(is_inner || place.before().ends_with("#[")) {
        return;
    }
    let Some((predicate, _)) = place.after().strip_prefix('(').and_then(|rest| rest.split_once(")]")) else { return };
    let mut around = place.ancestors();
    let (Some(attribute), Some(parent)) = (around.nth(1), around.next()) else { return };
    let range = if is_inner {
        // From the first line, which stands for the whole module.
        let block = place.range_of(parent);
        if around.next().is_none() { 0..block.end } else { block }
    } else if attribute.kind() != "attribute_item" {
        // Among a macro's tokens, nothing says where the item ends.
        place.range().start..place.range_of(attribute).end
    } else if matches!(parent.kind(), "match_arm" | "field_initializer" | "shorthand_field_initializer") {
        place.range_of(parent)
    } else {
        let mut following = std::iter::successors(Some(attribute), |node| node.next_named_sibling());
        let item = following.find(|node| node.kind() != "attribute_item" && !node.is_extra());
        place.range_of(attribute).start..place.range_of(item.unwrap_or(parent)).end
    };
    let predicate: String = predicate.split_whitespace().collect();
    let all = predicate.strip_prefix("all(").and_then(|rest| rest.strip_suffix(')'));
    for term in all.unwrap_or(&predicate).split(',').filter(|term| !term.is_empty()) {
        let always = ["test", "not(test)", "unix", "not(windows)", "debug_assertions", "target_os=\"linux\""];
        match term.strip_prefix("feature=\"").and_then(|rest| rest.strip_suffix('"')) {
            Some(feature) => notes.guard(range.clone(), GuardKind::NeedsFeature(feature.into())),
            None if always.contains(&term) => {}
            None => notes.guard(range.clone(), GuardKind::Excused),
        }
    }
}
