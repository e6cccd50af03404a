//! The words in a file's strings that could name code or a file.

use serde::{Deserialize, Serialize};

use super::Name;
use crate::text::is_word_byte;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Literal {
    pub word: Name,
    /// Where its string starts.
    pub at: u32,
    /// Whether it stands among other words, where only a path means anything.
    pub in_prose: bool,
}

/// The runs of `text` that could be a name, a qualified name, a path or a glob, with their offsets. Interpolated
/// variables are left out.
pub(crate) fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_part = |byte: u8| is_word_byte(byte) || matches!(byte, b'.' | b'/' | b'\\' | b'-' | b'*' | b':');
    let mut start = 0;
    text.as_bytes().split(move |&byte| !is_part(byte)).filter_map(move |run| {
        let at = start;
        start += run.len() + 1;
        let word = text[at..at + run.len()].trim_start_matches([':', '-']).trim_end_matches(['.', ':', '\\']);
        let is_variable = text[..at].ends_with('$');
        (word.len() > 1 && !is_variable && word.contains(char::is_alphabetic)).then_some((at, word))
    })
}

/// The words of a string as it is written, quotes included, each with whether it stands in prose.
pub(super) fn of_string(written: &str) -> impl Iterator<Item = (&str, bool)> {
    // What comes before the quote is a prefix, as in `rb"..."`.
    let quote = written.bytes().take(4).position(|byte| matches!(byte, b'"' | b'\'' | b'`'));
    let content = &written[quote.unwrap_or(0)..];
    let has_spaces = content.contains(char::is_whitespace);
    words(content).filter_map(move |(at, word)| {
        let before = &content[..at];
        let in_prose = has_spaces && !before.ends_with("-m ");
        let is_interpolated = before.ends_with('{');
        (!is_interpolated && (!in_prose || word.contains(['.', '/']))).then_some((word, in_prose))
    })
}

#[cfg(test)]
mod tests {
    use super::of_string;

    #[test]
    fn a_string_gives_its_names_and_paths() {
        let words = |written| of_string(written).collect::<Vec<_>>();
        assert_eq!(words("'meals#serve'"), [("meals", false), ("serve", false)]);
        assert_eq!(words(r#"rf"visit_{kind}""#), [("visit_", false)]);
        assert_eq!(words(":before_save"), [("before_save", false)]);
        assert_eq!(words("'python -m tool.cli run a/b.txt'"), [("tool.cli", false), ("a/b.txt", true)]);
        assert_eq!(words("\"It is $name.\""), []);
    }
}
