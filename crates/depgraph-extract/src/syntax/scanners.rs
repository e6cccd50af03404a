//! Hides from a grammar what would make it abort the process, or exhaust its memory.
//!
//! A scanner saves its open strings in 1 KiB, and two of them do not survive running out. What lies that
//! deep is overwritten with an error, so the file is reported as partly parsed and the rest of it is read.

use std::borrow::Cow;
use std::ops::Range;

use memchr::memmem;
use tree_sitter::Language;

use crate::text::is_word_byte;

/// More open strings than a compiler takes, and fewer than any scanner does.
const MAX_DEPTH: usize = 250;

/// `text`, as it is safe to parse.
pub(super) fn defuse<'t>(language: &Language, text: &'t [u8]) -> Cow<'t, [u8]> {
    let hazards: Vec<Range<usize>> = match language {
        #[cfg(feature = "jvm")]
        kotlin if *kotlin == tree_sitter_kotlin_sg::LANGUAGE.into() => {
            [deep_templates(text), long_annotation_runs(text)].concat()
        }
        #[cfg(feature = "ruby")]
        ruby if *ruby == tree_sitter_ruby::LANGUAGE.into() => long_heredoc_names(text),
        _ => Vec::new(),
    };
    let mut text = Cow::Borrowed(text);
    for hazard in hazards {
        if let [first, rest @ ..] = &mut text.to_mut()[hazard] {
            // No grammar has a place for this byte.
            *first = 1;
            rest.fill(b' ');
        }
    }
    text
}

/// What Kotlin's `"${…}"` holds, where it lies in too many others.
fn deep_templates(text: &[u8]) -> Vec<Range<usize>> {
    let mut hazards = Vec::new();
    if memmem::find_iter(text, "${").nth(MAX_DEPTH).is_none() {
        return hazards;
    }
    // The end of each open string, and `}` for each brace inside one.
    let mut open: Vec<&[u8]> = Vec::new();
    let (mut at, mut start) = (0, 0);
    while let rest @ [_, ..] = text.get(at..).unwrap_or_default() {
        let (closer, depth) = (open.last().copied().unwrap_or_default(), open.len());
        let in_string = closer.starts_with(b"\"");
        let through = |end: &str| memmem::find(rest, end.as_bytes()).map_or(rest.len(), |length| length + end.len());
        let (length, opened): (_, Option<&[u8]>) = match (rest, in_string) {
            _ if depth > 0 && rest.starts_with(closer) => (open.pop().map_or(1, <[u8]>::len), None),
            ([b'$', b'{', ..], true) => (2, Some(b"}")),
            ([b'\\', ..], true) if closer.len() == 1 => (2, None),
            ([b'{', ..], false) if depth > 0 => (1, Some(b"}")),
            ([b'"', b'"', b'"', ..], false) => (3, Some(b"\"\"\"")),
            ([b'"', ..], false) => (1, Some(b"\"")),
            ([b'/', b'/', ..], false) => (through("\n"), None),
            ([b'/', b'*', ..], false) => (through("*/"), None),
            ([b'\'', _, b'\'', ..], false) => (3, None),
            ([b'\'', b'\\', _, b'\'', ..], false) => (4, None),
            _ => (1, None),
        };
        open.extend(opened);
        match (depth > MAX_DEPTH, open.len() > MAX_DEPTH) {
            (false, true) => start = at,
            (true, false) => hazards.push(start..at + length),
            _ => {}
        }
        at += length;
    }
    hazards.extend((open.len() > MAX_DEPTH).then_some(start..text.len()));
    hazards
}

/// Kotlin's annotations, from where too many stand in a row. The parser's memory grows with the square of their number.
fn long_annotation_runs(text: &[u8]) -> Vec<Range<usize>> {
    let (mut hazards, mut previous, mut run) = (Vec::<Range<usize>>::new(), 0, 0);
    for at in memchr::memchr_iter(b'@', text) {
        let start = std::mem::replace(&mut previous, at);
        let between = text[start..at].trim_ascii_end();
        let name = between.iter().take_while(|&&byte| is_word_byte(byte) || b"@.:".contains(&byte)).count();
        run = if matches!(between[name..], [] | [b'(', .., b')']) { run + 1 } else { 0 };
        match hazards.last_mut().filter(|hazard| hazard.end == start && run > 0) {
            Some(hazard) => hazard.end = at,
            None => hazards.extend((run > MAX_DEPTH).then_some(start..at)),
        }
    }
    hazards
}

/// The `<<` of Ruby's heredocs, from where the names of those on one line grow too long together.
fn long_heredoc_names(text: &[u8]) -> Vec<Range<usize>> {
    /// The scanner saves the length of a name in one byte, beside three others.
    const MAX_BYTES: usize = 255;
    const OVERHEAD: usize = 4;
    let (mut hazards, mut previous, mut used) = (Vec::new(), 0, 0);
    for at in memchr::memchr_iter(b'<', text).filter(|&at| text[at..].starts_with(b"<<")) {
        if text[std::mem::replace(&mut previous, at)..at].contains(&b'\n') {
            used = 0;
        }
        let rest = &text[at + 2..];
        let name = &rest[usize::from(matches!(rest, [b'~' | b'-', ..]))..];
        let length = match name {
            [quote @ (b'"' | b'\'' | b'`'), inside @ ..] => {
                inside.iter().take(MAX_BYTES).take_while(|&byte| byte != quote).count()
            }
            [first, ..] if is_word_byte(*first) => name.iter().take_while(|&&byte| is_word_byte(byte)).count(),
            _ => continue,
        };
        used += length + OVERHEAD;
        hazards.extend((used > MAX_BYTES).then_some(at..at + 2));
    }
    hazards
}
