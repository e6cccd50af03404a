//! Same-length rewrites of valid Rust that the grammar does not know.

use super::tokens::{self, Class, Token, text_at};
use crate::facts::Span;

/// The most tokens that are searched for the end of a struct's head.
const MAX_HEAD: usize = 128;
/// An error this many bytes after an attribute may be its doing.
const NEAR: u32 = 64;

/// Whether a top-level item starts on `line`, and not on an attribute before it.
pub(super) fn starts_item(before: &[u8], line: &[u8]) -> bool {
    let starts = [
        "#[",
        "pub",
        "fn ",
        "impl",
        "struct ",
        "enum ",
        "trait ",
        "type ",
        "const ",
        "static ",
        "mod ",
        "use ",
        "async ",
        "unsafe ",
        "macro_rules!",
    ];
    starts.iter().any(|start| line.starts_with(start.as_bytes())) && !before.trim_ascii_end().ends_with(b"]")
}

pub(super) fn repair(copy: &mut [u8], errors: &[Span]) {
    let Ok(source) = String::from_utf8(copy.to_vec()) else { return };
    let tokens = tokens::lex(&source, 0);
    let mut fill = |first: &Token<'_>, last: &Token<'_>, byte: u8| {
        copy[first.span.start as usize..last.span.end as usize].fill(byte);
    };
    let mut index = 0;
    while let Some(token) = tokens.get(index) {
        let (before, next) = (text_at(&tokens, index.wrapping_sub(1)), text_at(&tokens, index + 1));
        match (token.text, next) {
            // The arguments of a macro are read from the real text.
            ("!", "(" | "[" | "{") if index > 0 && is_macro_name(&tokens[index - 1]) => {
                index += blank_inside(&tokens, index + 1, &mut fill);
            }
            ("macro_rules", "!") => index += 2 + blank_inside(&tokens, index + 3, &mut fill),
            ("safe", "fn" | "static")
            | ("unsafe", "static" | "extern")
            | ("auto", "trait")
            | ("default", "type" | "const") => {
                fill(token, token, b' ');
            }
            // Attributes may stand in more places than the grammar knows, such as patterns and tuples.
            ("#", "[") => {
                let last = &tokens[index + tokens[index + 1].width];
                let error = errors.get(errors.partition_point(|error| error.end < token.span.start));
                if error.is_some_and(|error| error.start <= last.span.end.saturating_add(NEAR)) {
                    fill(token, last, b' ');
                }
                index += tokens[index + 1].width;
            }
            ("struct", _) => {
                let rest = &tokens[index..];
                let head: Vec<_> = tokens::outermost(rest)
                    .take(MAX_HEAD)
                    .take_while(|&at| !matches!(rest[at].text, ";" | "{"))
                    .collect();
                let end = head.last().map_or(0, |&last| last + rest[last].width);
                // A unit struct with a `where` clause.
                if let Some(&clause) = head.iter().find(|&&at| rest[at].text == "where")
                    && text_at(rest, end) == ";"
                    && rest[clause - 1].text != ")"
                {
                    fill(&rest[clause], &rest[end - 1], b' ');
                }
            }
            ("(", ")") if matches!(before, "where" | ",") && text_at(&tokens, index + 2) == ":" => {
                fill(token, &tokens[index + 1], b'x');
            }
            (lifetime, "+") if before == "dyn" && lifetime.starts_with('\'') => fill(token, &tokens[index + 1], b' '),
            ("box", _) | ("const", "trait" | "impl") => fill(token, token, b' '),
            ("~", "const") => fill(token, &tokens[index + 1], b' '),
            ("const", _) if before == "impl" => fill(token, token, b' '),
            // Words that are keywords only in some places or editions. Names are read from the real text.
            ("raw", _) if before == "&" && !matches!(next, "const" | "mut") => fill(token, token, b'x'),
            ("try" | "str" | "gen" | "default" | "union", "!")
            | ("try" | "gen" | "async" | "dyn", "(" | "." | "=" | ":" | "," | ")" | ";")
                if (token.text, next) != ("dyn", "(") =>
            {
                fill(token, token, b'x');
            }
            _ => {}
        }
        index += 1;
    }
}

fn is_macro_name(token: &Token<'_>) -> bool {
    token.class == Class::Word && !super::standard::is_keyword(token.text)
}

/// Blanks what the bracket at `open` holds, and returns how many tokens it spans.
fn blank_inside(tokens: &[Token<'_>], open: usize, fill: &mut impl FnMut(&Token<'_>, &Token<'_>, u8)) -> usize {
    let inside = tokens::inside(tokens, open);
    if let (Some(first), Some(last)) = (inside.first(), inside.last()) {
        fill(first, last, b' ');
    }
    inside.len()
}
