//! The preprocessor's view of the text: comments, literals, words and punctuation.

use memchr::{memchr, memchr3, memmem};

use crate::facts::Span;

const MAX_RAW_DELIMITER: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Word,
    /// A number, string or character.
    Literal,
    Mark(u8),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub class: Class,
    pub span: Span,
    /// Whether it is the first of its line, continued lines being one.
    pub starts_line: bool,
}

impl Token {
    pub(super) fn is(self, mark: u8) -> bool {
        self.class == Class::Mark(mark)
    }
}

pub(super) const fn is_word_byte(byte: u8) -> bool {
    crate::text::is_word_byte(byte) || byte == b'$'
}

/// Whether a backslash joins the line that ends at `newline` to the next.
pub(super) fn is_continued(text: &[u8], newline: usize) -> bool {
    matches!(text[..newline], [.., b'\\'] | [.., b'\\', b'\r'])
}

pub(super) fn tokens(text: &[u8]) -> Vec<Token> {
    let mut tokens = Vec::with_capacity(text.len() / 8);
    let (mut at, mut starts_line) = (0, true);
    while let Some(&byte) = text.get(at) {
        let start = at;
        at += 1;
        let class = match byte {
            b'\n' if !is_continued(text, start) => {
                starts_line = true;
                continue;
            }
            ..=b' ' | b'\\' => continue,
            b'/' if matches!(text.get(at), Some(b'/' | b'*')) => {
                at = skip(text, start);
                continue;
            }
            b'"' | b'\'' => {
                at = skip(text, start);
                Class::Literal
            }
            _ if is_word_byte(byte) => {
                at += text[at..].iter().take_while(|&&byte| is_word_byte(byte)).count();
                let is_prefix = at - start <= 3 && matches!(text.get(at), Some(b'"' | b'\''));
                if byte.is_ascii_digit() || is_prefix { Class::Literal } else { Class::Word }
            }
            _ => Class::Mark(byte),
        };
        tokens.push(Token { class, span: Span::new(start, at), starts_line });
        starts_line = false;
    }
    tokens
}

/// Passes the comments and literals that start in `from..to`. The result is beyond `to` if one of them holds it.
pub(super) fn advance(text: &[u8], mut from: usize, to: usize) -> usize {
    while from < to {
        from = memchr3(b'/', b'"', b'\'', &text[from..to]).map_or(to, |found| skip(text, from + found));
    }
    from
}

/// The end of whatever the slash or quote at `at` starts.
pub(super) fn skip(text: &[u8], at: usize) -> usize {
    let word_before = || &text[at - text[..at].iter().rev().take_while(|&&byte| is_word_byte(byte)).count()..at];
    match (text[at], text.get(at + 1)) {
        (b'/', Some(b'*')) => block_comment_end(text, at + 2),
        (b'/', Some(b'/')) => line_end(text, at),
        (b'/', _) => at + 1,
        (b'\'', _) if word_before().first().is_some_and(u8::is_ascii_digit) => {
            at + text[at..].iter().take_while(|&&byte| is_word_byte(byte) || byte == b'\'').count()
        }
        (b'"', _) if matches!(word_before(), b"R" | b"LR" | b"uR" | b"UR" | b"u8R") => {
            raw_string_end(text, at).unwrap_or_else(|| quoted_end(text, at))
        }
        _ => quoted_end(text, at),
    }
}

fn block_comment_end(text: &[u8], body: usize) -> usize {
    let mut slashes = memchr::memchr_iter(b'/', &text[body..]).map(|found| body + found);
    slashes.find(|&slash| slash > body && text[slash - 1] == b'*').map_or(text.len(), |slash| slash + 1)
}

/// The newline that ends the logical line around `at`.
pub(super) fn line_end(text: &[u8], mut at: usize) -> usize {
    while let Some(found) = memchr(b'\n', &text[at..]) {
        if !is_continued(text, at + found) {
            return at + found;
        }
        at += found + 1;
    }
    text.len()
}

/// A quote that is never closed, as in `#error don't`, ends with its line.
fn quoted_end(text: &[u8], open: usize) -> usize {
    let mut at = open + 1;
    while let Some(found) = text.get(at..).and_then(|rest| memchr3(text[open], b'\\', b'\n', rest)) {
        at += found;
        match text[at..] {
            [b'\\', b'\r', b'\n', ..] => at += 3,
            [b'\\', ..] => at += 2,
            [b'\n', ..] => return at,
            _ => return at + 1,
        }
    }
    text.len()
}

fn raw_string_end(text: &[u8], quote: usize) -> Option<usize> {
    let rest = &text[quote + 1..];
    let length = rest.iter().take(MAX_RAW_DELIMITER + 1).position(|byte| b"() \\\n\"".contains(byte))?;
    (rest[length] == b'(').then(|| {
        let closer = [b")", &rest[..length], b"\""].concat();
        memmem::find(rest, &closer).map_or(text.len(), |found| quote + 1 + found + closer.len())
    })
}

/// Overwrites `span` with spaces, keeping its lines.
pub(super) fn blank(code: &mut [u8], span: Span) {
    for byte in code[span.start as usize..span.end as usize].iter_mut().filter(|byte| **byte != b'\n') {
        *byte = b' ';
    }
}
