//! Just enough of Python's tokens to step over strings and read an import statement.

use memchr::{memchr, memchr2, memchr3};

use crate::facts::Span;
use crate::text::is_word_byte;

/// As deep as Python allows.
const MAX_FORMAT_NESTING: usize = 150;
/// A replacement field longer than this is taken for a stray brace, which keeps broken files linear.
const MAX_FIELD_LENGTH: usize = 1 << 14;

pub(super) fn line_end(bytes: &[u8], at: usize) -> usize {
    memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |found| at + found)
}

/// The offset after the string whose first quote is at `at`. One that never closes ends with its line.
pub(super) fn skip_string(bytes: &[u8], at: usize) -> usize {
    let formatted = is_formatted(bytes, at).then(|| string_end(bytes, at, Some(0))).flatten();
    formatted.or_else(|| string_end(bytes, at, None)).unwrap_or_else(|| line_end(bytes, at))
}

fn is_formatted(bytes: &[u8], quote: usize) -> bool {
    let length = bytes[..quote].iter().rev().take(3).take_while(|&&byte| is_word_byte(byte)).count();
    let prefix = &bytes[quote - length..quote];
    ["f", "t", "rf", "fr", "rt", "tr"].iter().any(|known| prefix.eq_ignore_ascii_case(known.as_bytes()))
}

/// `nesting` is set for a formatted string.
fn string_end(bytes: &[u8], start: usize, nesting: Option<usize>) -> Option<usize> {
    let quote = bytes[start];
    let closer = if bytes[start..].starts_with(&[quote; 3]) { &[quote; 3][..] } else { &[quote][..] };
    let mut at = start + closer.len();
    loop {
        let rest = bytes.get(at..)?;
        at += match (nesting, closer.len()) {
            (None, 3) => memchr2(quote, b'\\', rest),
            (None, _) => memchr3(quote, b'\\', b'\n', rest),
            _ => rest.iter().position(|byte| [quote, b'\\', b'\n', b'{'].contains(byte)),
        }?;
        at = match (bytes[at], bytes.get(at + 1), nesting) {
            (b'\\', Some(b'{'), _) => at + 1,
            (b'\\', Some(b'\r'), _) => at + 3,
            (b'\\', ..) | (b'{', Some(b'{'), _) => at + 2,
            (b'{', _, Some(nesting)) => {
                field_end(&bytes[..bytes.len().min(at + MAX_FIELD_LENGTH)], at + 1, nesting + 1)?
            }
            (b'\n', ..) if closer.len() == 1 => return None,
            _ if bytes[at..].starts_with(closer) => return Some(at + closer.len()),
            _ => at + 1,
        };
    }
}

/// The offset after the `}` of a replacement field.
fn field_end(bytes: &[u8], mut at: usize, nesting: usize) -> Option<usize> {
    let (mut depth, mut in_format) = (0usize, false);
    if nesting > MAX_FORMAT_NESTING {
        return None;
    }
    loop {
        at = match *bytes.get(at)? {
            b'}' if depth == 0 => return Some(at + 1),
            b'{' if in_format => field_end(bytes, at + 1, nesting + 1)?,
            _ if in_format => at + 1,
            b'"' | b'\'' => string_end(bytes, at, is_formatted(bytes, at).then_some(nesting))?,
            b'#' => line_end(bytes, at),
            byte => {
                depth =
                    (depth + usize::from(b"([{".contains(&byte))).saturating_sub(usize::from(b")]}".contains(&byte)));
                in_format = byte == b':' && depth == 0;
                at + 1
            }
        };
    }
}

/// Reads the tokens of one statement.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'t> {
    pub text: &'t str,
    /// The end of the last token taken.
    pub at: usize,
    /// Inside brackets, newlines and comments are only space.
    pub in_brackets: bool,
}

impl<'t> Cursor<'t> {
    pub(super) fn new(text: &'t str, at: usize) -> Self {
        Self { text, at, in_brackets: false }
    }

    pub(super) fn next_token(&self) -> usize {
        let (bytes, mut at) = (self.text.as_bytes(), self.at);
        loop {
            at = match bytes[at..] {
                [b' ' | b'\t' | b'\x0c' | b'\r', ..] => at + 1,
                [b'\\', b'\n', ..] => at + 2,
                [b'\\', b'\r', b'\n', ..] => at + 3,
                [b'\n', ..] if self.in_brackets => at + 1,
                [b'#', ..] if self.in_brackets => line_end(bytes, at),
                _ => return at,
            };
        }
    }

    pub(super) fn eat(&mut self, byte: u8) -> bool {
        let at = self.next_token();
        let found = self.text.as_bytes().get(at) == Some(&byte);
        if found {
            self.at = at + 1;
        }
        found
    }

    pub(super) fn word(&mut self) -> Option<Span> {
        let start = self.next_token();
        let length = self.text.as_bytes()[start..].iter().take_while(|&&byte| is_word_byte(byte)).count();
        (length > 0).then(|| {
            self.at = start + length;
            Span::new(start, self.at)
        })
    }

    pub(super) fn keyword(&mut self, keyword: &str) -> bool {
        let mut ahead = *self;
        let found = ahead.word().is_some_and(|word| word.of(self.text) == keyword);
        if found {
            *self = ahead;
        }
        found
    }

    /// `a.b.c`.
    pub(super) fn dotted_name(&mut self) -> Option<Span> {
        let mut name = self.word()?;
        while self.eat(b'.') {
            name.end = self.word()?.end;
        }
        Some(name)
    }

    /// The content of a string with no prefix.
    pub(super) fn plain_string(&mut self) -> Option<&'t str> {
        let start = self.next_token();
        let quote = self.text[start..].chars().next().filter(|c| matches!(c, '"' | '\''))?;
        self.at = skip_string(self.text.as_bytes(), start);
        self.text.get(start + 1..self.at)?.strip_suffix(quote)
    }
}
