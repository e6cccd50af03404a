//! Calls that name a module: `require()`, `import()`, `jest.mock()` and their kin.

use std::borrow::Cow;

use super::super::request::{Request, form};
use super::super::tokens::{Sort, Tokens, unescape};
use super::literal_path;
use crate::facts::{Import, ImportKind, Span};
use crate::text;

/// The objects through which test runners mock modules.
pub(in crate::ecosystem::ecma) const MOCKERS: [&str; 2] = ["jest", "vi"];

/// The request of the call that starts at `at`, as if it stood in top-level code. `end` is where the call ends, if
/// the tokens may stop short of that.
pub(in crate::ecosystem::ecma) fn read_call<'t>(
    tokens: &Tokens<'t>,
    at: usize,
    end: Option<u32>,
) -> Option<Request<'t>> {
    let member = |step: usize| if tokens.is(at + 2 * step - 1, b'.') { tokens.word(at + 2 * step) } else { "" };
    let (length, form, kind) = match (tokens.keyword(at), member(1), member(2)) {
        ("import", "", _) => (1, form::IMPORT, ImportKind::Lazy),
        ("import", "meta", "resolve") => (5, form::MENTION, ImportKind::Lazy),
        ("import", "meta", "glob" | "globEager") => (5, form::GLOB, ImportKind::Lazy),
        ("import", "meta", "webpackContext") => (5, Import::COMPUTED, ImportKind::Lazy),
        ("require", "context", _) => (3, Import::COMPUTED, ImportKind::Lazy),
        ("require", "", _) if !is_import_equals(tokens, at) => (1, form::REQUIRE, ImportKind::Load),
        ("require", "resolve", _) => (3, form::MENTION, ImportKind::Lazy),
        ("new", ..) if tokens.word(at + 1) == "URL" => (2, form::PATH, ImportKind::Lazy),
        (runner, "mock" | "doMock" | "requireActual" | "importActual", _) if MOCKERS.contains(&runner) => {
            (3, form::MENTION, ImportKind::Lazy)
        }
        _ => return None,
    };
    let open = if length > 2 { after_type_arguments(tokens, at + length) } else { at + length };
    if !tokens.opens(open, b'(') || matches!(tokens.word(at - 1), "function" | "new") {
        return None;
    }
    let statement = Span { start: tokens.span(at).start, end: end.unwrap_or(tokens.span(tokens.partner(open)).end) };
    let first = open + 1;
    let whole = tokens.text(first).filter(|_| tokens.is_boundary(first + 1)).map(unescape);
    let specifier = match form {
        form::PATH => whole.filter(|path| is_own_url(tokens, first + 2) && !path.contains(':')),
        Import::COMPUTED => None,
        form::GLOB => whole.or_else(|| patterns(tokens, first)),
        _ => whole
            .or_else(|| literal_path(tokens, first, &|_| None).filter(|path| path.starts_with('.')).map(Cow::Owned)),
    };
    if let Some(specifier) = specifier {
        return Some(Request::new(specifier, kind, form, statement));
    }
    let argument = Span { start: tokens.span(open).end, end: statement.end.saturating_sub(1) };
    let loads = matches!(form, form::GLOB | Import::COMPUTED) || (length == 1 && !are_parameters(tokens, open));
    loads.then(|| Request::new(text::excerpt(argument.of(tokens.source)), kind, Import::COMPUTED, statement))
}

/// Whether the word at `at` is the `require` of `import a = require("a")`.
pub(super) fn is_import_equals(tokens: &Tokens<'_>, at: usize) -> bool {
    let before = |steps: usize| tokens.word(at.saturating_sub(steps));
    tokens.word(at) == "require"
        && tokens.is(at - 1, b'=')
        && (before(3) == "import" || (before(4), before(3)) == ("import", "type"))
}

/// Whether `import("a")` at `at` is a type, if its neighbours show it.
pub(super) fn is_import_type(tokens: &Tokens<'_>, at: usize, typed: bool) -> Option<bool> {
    let after = tokens.after(at + 1);
    if !typed {
        return Some(false);
    }
    if tokens.is(after, b'.') {
        return Some(!matches!(tokens.word(after + 1), "then" | "catch" | "finally"));
    }
    match (tokens.sort(at - 1), tokens.word(at - 1)) {
        (_, "typeof") => Some(true),
        (Sort::Mark(b':' | b'=' | b'<' | b'|' | b'&'), _) | (_, "as" | "extends" | "keyof" | "satisfies") => None,
        _ => Some(false),
    }
}

/// Whether the bracket at `open` belongs to a method that merely has the name `require` or `import`.
fn are_parameters(tokens: &Tokens<'_>, open: usize) -> bool {
    let after = tokens.after(open);
    after == open + 2
        || (tokens.opens(after, b'{') && !tokens.starts_line(after))
        || tokens.sort(open + 1) == Sort::Operator
        || tokens.is(open + 2, b':')
        || (tokens.is(open + 2, b'?') && tokens.is(open + 3, b':'))
}

fn after_type_arguments(tokens: &Tokens<'_>, at: usize) -> usize {
    if !tokens.is(at, b'<') {
        return at;
    }
    // The next generic method ends the search, so that no token is looked at twice.
    let is_method = |at: usize| tokens.is(at + 1, b'<') && tokens.word(at).starts_with(char::is_lowercase);
    let is_end = |at: usize| matches!(tokens.sort(at), Sort::Edge | Sort::Close(_) | Sort::Mark(b';')) || is_method(at);
    let mut inside = std::iter::successors(Some(at + 1), |&at| Some(tokens.after(at))).take_while(|&at| !is_end(at));
    inside.find(|&end| tokens.is(end - 1, b'>') && tokens.opens(end, b'(')).unwrap_or(at)
}

fn is_own_url(tokens: &Tokens<'_>, at: usize) -> bool {
    [0, 2, 4].map(|step| tokens.word(at + step)) == ["import", "meta", "url"]
}

/// The strings of the array at `open`, one a line.
fn patterns<'t>(tokens: &Tokens<'t>, open: usize) -> Option<Cow<'t, str>> {
    let strings: Vec<&str> = (open + 1..tokens.partner(open)).step_by(2).map_while(|at| tokens.text(at)).collect();
    (tokens.opens(open, b'[') && !strings.is_empty()).then(|| Cow::Owned(strings.join("\n")))
}
