//! Code that is ready for a line to fail: it catches the error, or is a test that expects it.

use std::ops::Range;

use depgraph_core::context::{Failure, GuardKind};
use depgraph_core::traits::{Failures, Handlers};

use super::place::{Place, named_children};
use super::{Notes, has_any, is_listed, words};
use crate::ecosystem::Words;
use crate::syntax::SyntaxNode;

static HANDLERS: Words = Words::new("catch_clause except_clause except_group_clause rescue");
static FUNCTIONS: Words = Words::new(
    "function_declaration function_definition function_expression generator_function_declaration method
     method_declaration method_definition singleton_method",
);
/// Calls that say which error the code inside them raises.
static EXPECTING: Words = Words::new(
    "assertRaises assertRaisesRegex assertRaisesMessage assert_raise assert_raises raise_error raise_exception raises
     suppress",
);
/// The ends of the names that expect any error, or keep a test from running or from failing the run.
const EXCUSES: [&str; 15] = [
    ".toThrow",
    ".toThrowError",
    ".toThrowErrorMatchingInlineSnapshot",
    ".throws",
    ".throw",
    ".rejects",
    ".failing",
    ".fails",
    "mark.xfail",
    "expectedFailure",
    "mark.skip",
    "unittest.skip",
    "it.skip",
    "test.skip",
    "describe.skip",
];
/// Those that speak for the rest of a test.
const ANNOUNCEMENTS: [&str; 2] = ["pytest.xfail", "pytest.skip"];
/// A handler of these holds the imports that are tried only if another has failed.
const IMPORT_ERRORS: &str = "ImportError ModuleNotFoundError LoadError";

pub(super) fn read(rules: &Failures, place: &Place, notes: &mut Notes) {
    let node = place.node();
    match place.kind() {
        _ if place.word().is_some() => read_expectation(rules, place, notes),
        "try_statement" | "begin" | "body_statement" => read_try(rules, place, notes),
        "rescue_modifier" => catch(rules, "", place.range(), notes),
        "if_statement" | "elif_clause" => {
            let body = node.child_by_field_name("consequence").map_or(0, |body| place.range_of(body).start);
            let header = place.slice(place.range().start..body);
            if rules.environment_tests.iter().any(|sign| header.contains(sign)) {
                notes.guard(place.range().start..place.statement_range().end, GuardKind::Excused);
            }
        }
        // PHP only warns.
        "include_expression" | "include_once_expression" => {
            notes.guard(place.range(), GuardKind::Expects(Failure::File));
        }
        kind if FUNCTIONS.contains(kind) => notes.guard(place.range(), GuardKind::Function),
        _ => {}
    }
}

fn read_try(rules: &Failures, place: &Place, notes: &mut Notes) {
    let children = named_children(place.node());
    let Some(first) = children.iter().position(|child| HANDLERS.contains(child.kind())) else { return };
    let Some(&last_tried) = children[..first].last() else { return };
    let tried = place.range().start..place.range_of(last_tried).end;
    for &handler in children.iter().filter(|child| HANDLERS.contains(child.kind())) {
        let block = || named_children(handler).pop().filter(|last| last.kind() == "block");
        let body = handler.child_by_field_name("body").or_else(block);
        let range = place.range_of(handler);
        let header = place.slice(range.start..body.map_or(range.end, |body| place.range_of(body).start));
        let header = header.split('#').next().unwrap_or_default();
        if !body.is_some_and(|body| raises_again(place, body)) {
            catch(rules, header, tried.clone(), notes);
        }
        if has_any(header, IMPORT_ERRORS) {
            notes.guard(range.clone(), GuardKind::Expects(Failure::File));
            notes.guard(range, GuardKind::Expects(Failure::Import));
        }
    }
}

fn raises_again(place: &Place, body: SyntaxNode) -> bool {
    named_children(body).into_iter().any(|statement| {
        let first_word = words(place.text_of(statement)).next();
        matches!(first_word, Some("raise" | "throw")) && !statement.kind().ends_with("_modifier")
    })
}

/// Notes what a handler with this `header` catches in `tried`.
fn catch(rules: &Failures, header: &str, tried: Range<usize>, notes: &mut Notes) {
    let names_a_class = words(header).any(|word| word.starts_with(char::is_uppercase));
    for failure in Failure::ALL {
        let errors = rules.errors.of(failure);
        let is_caught = match rules.handlers {
            Handlers::Any => true,
            Handlers::ListedOrAny if !names_a_class => true,
            Handlers::ListedOr(default) if !names_a_class => is_listed(errors, default),
            _ => has_any(header, errors),
        };
        if is_caught {
            notes.guard(tried.clone(), GuardKind::Catches(failure));
        }
    }
}

fn read_expectation(rules: &Failures, place: &Place, notes: &mut Notes) {
    let (word, before) = (place.text(), place.before());
    let path = place.slice(0..place.range().end);
    if ["not_to", "to_not", ".not."].iter().any(|negation| before.trim_end().ends_with(negation)) {
        return;
    }
    let mut expect = |range: Range<usize>| {
        let listed = place.arguments().map(|list| place.text_of(list));
        for failure in Failure::ALL {
            let is_any = listed.is_none() && rules.expects_any_error == Some(word);
            if is_any || listed.is_some_and(|listed| has_any(listed, rules.errors.of(failure))) {
                notes.guard(range.clone(), GuardKind::Expects(failure));
            }
        }
    };
    let starts_statement = || place.range().start == place.statement_range().start;
    if EXPECTING.contains(word) {
        expect(place.statement_range());
    } else if word == "expectException" {
        expect(place.rest_of_block());
    } else if EXCUSES.iter().any(|end| path.ends_with(end)) || (word == "skip" && before.ends_with('@')) {
        notes.guard(place.statement_range(), GuardKind::Excused);
    } else if ANNOUNCEMENTS.iter().any(|end| path.ends_with(end)) || (rules.skips.contains(&word) && starts_statement())
    {
        notes.guard(place.rest_of_block(), GuardKind::Excused);
    } else if word == "catch" && before.ends_with('.') {
        // A promise of a module.
        notes.guard(place.statement_range(), GuardKind::Expects(Failure::File));
    }
}
