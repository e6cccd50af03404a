//! Bytes to text, and offsets to lines.

use std::borrow::Cow;

pub(crate) use depgraph_core::excerpt;
use depgraph_core::{EXCERPT_LENGTH, mask_secrets};
use encoding_rs::UTF_8;
use memchr::memchr_iter;

/// How far before a quoted part of a line the name of a secret is looked for. A bound keeps one huge line linear.
const SECRET_CONTEXT: usize = 1024;

/// A file's text.
pub(crate) struct Decoded {
    pub text: String,
    /// The line of the first replacement character, if some bytes did not decode.
    pub malformed_line: Option<u32>,
}

/// Decodes UTF-8, or what the byte order mark says, without the mark.
pub(crate) fn decode_checked(bytes: &[u8]) -> Decoded {
    let (text, _, is_malformed) = UTF_8.decode(bytes);
    let text = without_lone_returns(text.into_owned());
    let malformed_at = if is_malformed { text.find(char::REPLACEMENT_CHARACTER) } else { None };
    let malformed_line = malformed_at.map(|at| LineCounter::new(&text).line_at(at as u32));
    Decoded { text, malformed_line }
}

/// Like [`decode_checked`], for a caller that has nowhere to report bytes that do not decode.
#[expect(clippy::needless_pass_by_value, reason = "it is mapped over what was read")]
pub(crate) fn decode(bytes: Vec<u8>) -> String {
    decode_checked(&bytes).text
}

/// A lone CR becomes LF, which moves no offset.
fn without_lone_returns(text: String) -> String {
    let lone = |bytes: &[u8], at: usize| bytes.get(at + 1) != Some(&b'\n');
    if !memchr_iter(b'\r', text.as_bytes()).any(|at| lone(text.as_bytes(), at)) {
        return text;
    }
    text.char_indices().map(|(at, c)| if c == '\r' && lone(text.as_bytes(), at) { '\n' } else { c }).collect()
}

/// Whether a name can hold this byte, in any language. Some also allow `$`.
pub(crate) const fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

pub(crate) fn line_count(text: &str) -> u32 {
    (memchr_iter(b'\n', text.as_bytes()).count() + usize::from(!text.is_empty() && !text.ends_with('\n'))) as u32
}

/// The length of each line that a newline ends, the newline included.
pub(crate) fn line_lengths(text: &str) -> Vec<u32> {
    let mut start = 0;
    memchr_iter(b'\n', text.as_bytes()).map(|end| (end + 1 - std::mem::replace(&mut start, end + 1)) as u32).collect()
}

/// Finds the lines of offsets that mostly ascend, with no table.
pub(crate) struct LineCounter<'t> {
    bytes: &'t [u8],
    offset: usize,
    line: u32,
}

impl<'t> LineCounter<'t> {
    pub(crate) fn new(text: &'t str) -> Self {
        Self { bytes: text.as_bytes(), offset: 0, line: 1 }
    }

    pub(crate) fn line_at(&mut self, offset: u32) -> u32 {
        let offset = (offset as usize).min(self.bytes.len());
        let between = memchr_iter(b'\n', &self.bytes[self.offset.min(offset)..self.offset.max(offset)]).count() as u32;
        self.line = if offset >= self.offset { self.line + between } else { self.line - between };
        self.offset = offset;
        self.line
    }
}

/// Finds the line of any offset.
pub(crate) struct LineTable {
    starts: Vec<u32>,
}

impl LineTable {
    pub(crate) fn new(lengths: &[u32]) -> Self {
        let ends = lengths.iter().scan(0, |end, length| {
            *end += length;
            Some(*end)
        });
        Self { starts: std::iter::once(0).chain(ends).collect() }
    }

    pub(crate) fn line_at(&self, offset: u32) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32
    }

    /// The line around `offset`, as evidence. Of a very long line, the part that starts at `offset`.
    pub(crate) fn quote<'t>(&self, text: &'t str, offset: u32) -> Cow<'t, str> {
        let line = self.line_at(offset) as usize;
        let end = self.starts.get(line).map_or(text.len(), |&end| end as usize);
        let start = self.starts[line - 1] as usize;
        if end.saturating_sub(start) <= 2 * EXCERPT_LENGTH {
            return excerpt(text.get(start..end).unwrap_or_default());
        }
        let offset = offset as usize;
        let start = text.ceil_char_boundary(start.max(offset.saturating_sub(SECRET_CONTEXT)));
        let end = text.floor_char_boundary(end.min(offset + EXCERPT_LENGTH));
        let masked = mask_secrets(text.get(start..end).unwrap_or_default());
        // Masks move what follows them, so the offset is found again where the masked context ends.
        let context = mask_secrets(text.get(start..offset).unwrap_or_default());
        let shared = context.bytes().zip(masked.bytes()).take_while(|(one, other)| one == other).count();
        Cow::Owned(excerpt(&masked[masked.floor_char_boundary(shared)..]).into_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        let utf16 = |encode: fn(u16) -> [u8; 2], text: &str| text.encode_utf16().flat_map(encode).collect::<Vec<u8>>();
        let forms = [
            "import é\nb\n".as_bytes().to_vec(),
            "\u{feff}import é\nb\n".as_bytes().to_vec(),
            "import é\rb\r".as_bytes().to_vec(),
            utf16(u16::to_le_bytes, "\u{feff}import é\nb\n"),
            utf16(u16::to_be_bytes, "\u{feff}import é\nb\n"),
        ];
        for bytes in forms {
            assert_eq!(decode(bytes), "import é\nb\n");
        }
    }

    #[test]
    fn a_part_of_a_long_line_hides_a_secret_that_is_named_before_it() {
        let text = format!("{}token = 'abc'; Next.run()", "é(); ".repeat(900));
        let with_url = format!("{}get(`https://bob:${{Vault.pin}}hunter@host/x`)", "a(); ".repeat(900));
        let quote = |text: &str, word| {
            LineTable::new(&line_lengths(text)).quote(text, text.find(word).unwrap() as u32).into_owned()
        };
        assert_eq!(quote(&text, "Next"), "Next.run()");
        assert_eq!(quote(&with_url, "Vault"), "***@host/x`)");
        let text = format!("{}const token = Env.A || 'hunter';", "a(); ".repeat(900));
        assert_eq!(quote(&text, "Env"), "Env.A || '***';");
    }

    #[test]
    fn both_line_finders_agree() {
        let text = "a\r\n\nbc\nd";
        let (table, mut counter) = (LineTable::new(&line_lengths(text)), LineCounter::new(text));
        for (offset, line) in [(0, 1), (5, 3), (3, 2), (7, 4), (2, 1)] {
            assert_eq!((table.line_at(offset), counter.line_at(offset)), (line, line));
        }
        assert_eq!((line_count(text), &*table.quote(text, 5)), (4, "bc"));
    }
}
