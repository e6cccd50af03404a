//! Long runs of line comments, which some scanners read to the end once for each of their lines.

use std::borrow::Cow;

/// So many comment lines in a row are left as they are.
const SHORT_RUN: usize = 32;

/// Makes one comment of the rest of each longer run, by turning its line breaks into spaces.
///
/// No token of code changes, even where the lines lie in a string: after a line that starts with `marker`, the next
/// one that does is either a comment or more of a string.
pub(super) fn join_long_runs(text: &mut Cow<'_, [u8]>, marker: &[u8]) {
    let mut breaks = Vec::new();
    let (mut start, mut run, mut last_comment_end) = (0, 0, 0);
    for end in memchr::memchr_iter(b'\n', text).chain([text.len()]) {
        let line = text[start..end].trim_ascii_start();
        if line.starts_with(marker) {
            run += 1;
            breaks.extend((run > SHORT_RUN).then_some(last_comment_end..start));
            last_comment_end = end - usize::from(line.ends_with(b"\r"));
        } else if !line.is_empty() {
            run = 0;
        }
        start = end + 1;
    }
    for between in breaks {
        text.to_mut()[between].fill(b' ');
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_of_any_length_leaves_few_lines_and_every_offset() {
        let source = format!("a\r\n{}b\r\n# c\r\n", " # x\r\n\r\n".repeat(1_000));
        let mut text = Cow::Borrowed(source.as_bytes());
        join_long_runs(&mut text, b"#");
        let joined = str::from_utf8(&text).unwrap();
        assert_eq!(joined.lines().filter(|line| line.contains("# x")).count(), SHORT_RUN);
        assert_eq!(joined.find("\nb\r\n# c"), source.find("\nb\r\n# c"));
    }
}
