//! Imports in comments: triple-slash paths, and the types in documentation tags.

use std::sync::LazyLock;

use memchr::memchr;
use memchr::memmem::Finder;

use super::super::Syntax;
use super::super::request::{Request, form};
use super::super::tokens::Tokens;
use crate::facts::{ImportKind, Span};

static IMPORT: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new("import"));

pub(super) fn read<'t>(tokens: &Tokens<'t>, syntax: Syntax) -> Vec<Request<'t>> {
    let mut requests = Vec::new();
    for &span in &tokens.comments {
        let comment = span.of(tokens.source);
        if let Some(directive) = comment.strip_prefix("///") {
            let path = reference_path(directive).filter(|_| span.start < tokens.span(1).start);
            requests.extend(path.map(|path| Request::new(path, ImportKind::Type, form::PATH, span)));
        } else if !syntax.is_typed() && IMPORT.find(comment.as_bytes()).is_some() {
            read_tags(comment, span.start as usize, &mut requests);
        }
    }
    requests
}

/// The string that `text` starts with, after any space, and what follows it.
fn quoted(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_start();
    let quote = text.chars().next().filter(|quote| matches!(quote, '"' | '\''))?;
    text[1..].split_once(quote)
}

fn reference_path(directive: &str) -> Option<&str> {
    let attributes = directive.trim_start().strip_prefix("<reference")?.trim_start();
    Some(quoted(attributes.strip_prefix("path")?.trim_start().strip_prefix('=')?)?.0)
}

/// Reads `@import … from "a"`, and `import("a")` in the braces that follow any other tag but `@example`.
fn read_tags<'t>(comment: &'t str, offset: usize, requests: &mut Vec<Request<'t>>) {
    let mut found = |specifier: &'t str, start: usize, end: usize| {
        requests.push(Request::new(specifier, ImportKind::Type, form::IMPORT, Span::new(offset + start, offset + end)));
    };
    let mut at = 0;
    while let Some(start) = memchr(b'@', &comment.as_bytes()[at..]).map(|length| at + length) {
        let rest = comment[start + 1..].trim_start_matches(|letter: char| letter.is_ascii_alphabetic());
        at = comment.len() - rest.len();
        match &comment[start + 1..at] {
            "import" => {
                let clause = &rest[..rest.find(['"', '\'', '@']).unwrap_or(rest.len())];
                let named = quoted(&rest[clause.len()..]).filter(|_| clause.trim_end().ends_with("from"));
                if let Some((specifier, after)) = named {
                    at = comment.len() - after.len();
                    found(specifier, start, at);
                }
            }
            "example" => {}
            _ => {
                let end = at + braces_length(rest);
                for import in IMPORT.find_iter(&comment.as_bytes()[at..end]).map(|length| at + length) {
                    if let Some((specifier, after)) = comment[import..end].strip_prefix("import(").and_then(quoted) {
                        // The tag is better evidence, but a start may stand for only one request.
                        let alone = !comment[at..import].ends_with(|letter| letter != '{') && import - at <= 2;
                        let call_end = end - after.len() + usize::from(after.starts_with(')'));
                        if alone { found(specifier, start, end) } else { found(specifier, import, call_end) }
                    }
                }
                at = end;
            }
        }
    }
}

/// The length of `text` up to the end of the braces that it starts with, or 0.
fn braces_length(text: &str) -> usize {
    if !text.trim_start_matches([' ', '\t', '\r', '\n', '*']).starts_with('{') {
        return 0;
    }
    let mut depth = 0usize;
    let closes = |byte: u8| {
        depth = depth + usize::from(byte == b'{') - usize::from(byte == b'}');
        byte == b'}' && depth == 0
    };
    text.bytes().position(closes).map_or(text.len(), |last| last + 1)
}
