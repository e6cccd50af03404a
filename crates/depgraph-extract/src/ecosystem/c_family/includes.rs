//! Finds includes with no parse.
//!
//! Each `#` that reads as an include is a candidate. Comments and literals are followed only as far as the last
//! candidate, so most of a file is touched by one `memchr` alone.

use memchr::memchr_iter;

use super::lexer;
use crate::facts::{Builder, Import, ImportKind, Span};

pub(super) const QUOTED: u8 = 0;
pub(super) const ANGLED: u8 = 1;

pub(super) fn skim(source: &str, builder: &mut Builder<'_>) {
    let text = source.as_bytes();
    let mut lexed = 0;
    for hash in memchr_iter(b'#', text) {
        // Most directives are ruled out by one byte.
        if !matches!(text.get(hash + 1), Some(b'i' | b' ' | b'\t' | b'/' | b'\\')) || hash < lexed {
            continue;
        }
        if !starts_line(text, hash) || text[hash..].starts_with(b"#if") {
            continue;
        }
        lexed = if may_include(text, hash) { lexer::advance(text, lexed, hash) } else { continue };
        if lexed > hash {
            continue;
        }
        let word = skip_blanks(text, hash + 1);
        lexed = word + text[word..].iter().take_while(|&&byte| lexer::is_word_byte(byte)).count();
        let searches_on = match &text[word..lexed] {
            b"include" | b"import" => false,
            b"include_next" => true,
            _ => continue,
        };
        let open = skip_blanks(text, lexed);
        let Some((name, form, end)) = operand(text, open) else {
            lexed = lexer::line_end(text, open);
            continue;
        };
        let form = if searches_on && form == QUOTED { ANGLED } else { form };
        let specifier = builder.word(name);
        builder.import(specifier, ImportKind::Load, form, Span::new(hash, end));
        lexed = end;
    }
}

/// Whether the directive at `hash` is worth following the comments up to it.
fn may_include(text: &[u8], hash: usize) -> bool {
    let rest = &text[hash + 1..];
    let rest = &rest[rest.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()..];
    matches!(rest, [b'i', b'n' | b'm', ..] | [b'/' | b'\\', ..])
}

/// The header's name, its form, and where it ends.
fn operand(text: &[u8], open: usize) -> Option<(Span, u8, usize)> {
    let (closer, form) = match *text.get(open)? {
        b'"' => (b'"', QUOTED),
        b'<' => (b'>', ANGLED),
        byte if lexer::is_word_byte(byte) => {
            let end = open + text[open..].iter().take_while(|&&byte| lexer::is_word_byte(byte)).count();
            return Some((Span::new(open, end), Import::COMPUTED, end));
        }
        _ => return None,
    };
    let close = open + 1 + memchr::memchr2(closer, b'\n', &text[open + 1..])?;
    (text[close] == closer && close > open + 1).then_some((Span::new(open + 1, close), form, close + 1))
}

fn starts_line(text: &[u8], hash: usize) -> bool {
    let indent = text[..hash].iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t' | 0x0b | 0x0c)).count();
    match text[..hash - indent] {
        [] | [.., b'*', b'/'] => true,
        [.., b'\n'] => !lexer::is_continued(text, hash - indent - 1),
        _ => false,
    }
}

/// Passes spaces, comments and continuations within a directive.
fn skip_blanks(text: &[u8], mut at: usize) -> usize {
    loop {
        at = match text[at..] {
            [b' ' | b'\t', ..] => at + 1,
            [b'\\', b'\n', ..] => at + 2,
            [b'\\', b'\r', b'\n', ..] => at + 3,
            [b'/', b'*', ..] => lexer::skip(text, at),
            _ => return at,
        };
    }
}
