//! Just enough of a tokeniser to repair text that a grammar rejects.

use std::ops::Range;

use memchr::memmem;

use crate::text::is_word_byte;

/// A copy of `text` with spaces for its comments and for what stands between quotes.
pub(crate) fn blank_literals(text: &[u8]) -> Vec<u8> {
    let mut code = text.to_vec();
    let mut at = 0;
    while at < text.len() {
        let rest = &text[at..];
        let until =
            |end: &[u8], skip: usize| memmem::find(&rest[skip..], end).map_or(rest.len(), |n| n + skip + end.len());
        let (length, quotes) = match rest {
            [b'/', b'/', ..] => (until(b"\n", 2), 0),
            [b'/', b'*', ..] => (until(b"*/", 2), 0),
            [b'@', b'"', ..] | [b'@', b'$', b'"', ..] => (verbatim_length(rest), 1),
            [b'"', b'"', b'"', ..] => (until(b"\"\"\"", 3), 1),
            [quote @ (b'"' | b'\''), ..] => (quoted_length(rest, *quote), 1),
            _ => (1, 1),
        };
        if length > 2 * quotes {
            code[at + quotes..at + length - quotes]
                .iter_mut()
                .filter(|byte| **byte != b'\n')
                .for_each(|byte| *byte = b' ');
        }
        at += length;
    }
    code
}

/// Of a C# string in which only a doubled quote is special.
fn verbatim_length(text: &[u8]) -> usize {
    let mut closing = memchr::memchr_iter(b'"', text).skip(1).step_by(2);
    closing.find(|&at| text.get(at + 1) != Some(&b'"')).map_or(text.len(), |at| at + 1)
}

fn quoted_length(text: &[u8], quote: u8) -> usize {
    let mut at = 1;
    while at < text.len() && text[at] != quote && text[at] != b'\n' {
        at += if text[at] == b'\\' { 2 } else { 1 };
    }
    text.len().min(at + 1)
}

/// Where the names and keywords of `code` are.
pub(crate) fn words(code: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + code[at..].iter().position(|&byte| is_word_byte(byte))?;
        at = start + code[start..].iter().take_while(|&&byte| is_word_byte(byte)).count();
        Some(start..at)
    })
}
