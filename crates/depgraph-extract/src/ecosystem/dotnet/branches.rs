//! Makes every branch of an `#if` count. The grammar reads only the first, and leaves the rest as one token.
//!
//! Branches that hold whole statements or members are read one after the other, by blanking the lines between them.
//! The others, such as two headers for one body, stay a token, and the type names are picked out of it.

use std::borrow::Cow;
use std::ops::Range;

use crate::ecosystem::managed::{Code, QUALIFIER, blank_literals, words};
use crate::facts::{ExprId, ExprKind, Spaces, Span};

/// An `#if` whose `#endif` is still to come.
struct Conditional {
    /// Its `#elif` and `#else` lines.
    dividers: Vec<Range<usize>>,
    /// How many brackets were open at the `#if`.
    depth: isize,
    is_whole: bool,
}

fn directive(line: &[u8]) -> Option<&[u8]> {
    let rest = line.trim_ascii_start().strip_prefix(b"#")?.trim_ascii_start();
    Some(&rest[..rest.iter().take_while(|byte| byte.is_ascii_lowercase()).count()])
}

pub(super) fn merge(source: &[u8]) -> Cow<'_, [u8]> {
    if !memchr::memchr_iter(b'#', source).any(|at| matches!(directive(&source[at..]), Some(b"else" | b"elif"))) {
        return Cow::Borrowed(source);
    }
    let (mut text, mut open) = (source.to_vec(), Vec::<Conditional>::new());
    let (mut start, mut depth, mut last) = (0, 0, b';');
    for line in blank_literals(source).split_inclusive(|&byte| byte == b'\n') {
        let range = start..start + line.trim_ascii_end().len();
        start += line.len();
        match directive(line) {
            Some(b"if") => open.push(Conditional { dividers: Vec::new(), depth, is_whole: true }),
            Some(word @ (b"else" | b"elif" | b"endif")) => {
                let Some(conditional) = open.last_mut() else { continue };
                conditional.is_whole &= depth == conditional.depth && b";{}]".contains(&last);
                if word != b"endif" {
                    conditional.dividers.push(range);
                    depth = conditional.depth;
                } else if let Some(Conditional { dividers, is_whole: true, .. }) = open.pop() {
                    dividers.into_iter().for_each(|divider| text[divider].fill(b' '));
                }
            }
            Some(_) => {}
            None => {
                depth += line
                    .iter()
                    .map(|byte| isize::from(b"({[".contains(byte)) - isize::from(b")}]".contains(byte)))
                    .sum::<isize>();
                last = line.trim_ascii_end().last().copied().unwrap_or(last);
            }
        }
    }
    Cow::Owned(text)
}

/// Puts the dividers back, for when the branches do not parse in a row.
pub(super) fn unmerge(text: &mut [u8], source: &[u8]) {
    for (line, original) in text.split_mut(|&byte| byte == b'\n').zip(source.split(|&byte| byte == b'\n')) {
        if matches!(directive(original), Some(b"else" | b"elif")) {
            line.copy_from_slice(original);
        }
    }
}

/// Uses the dotted names that start with a capital, in the branches at `span`.
pub(super) fn recover_names(code: &mut Code<'_>, span: Span) {
    let mut text = blank_literals(code.text(span).as_bytes());
    text.split_mut(|&byte| byte == b'\n').filter(|line| directive(line).is_some()).for_each(|line| line.fill(b' '));
    let mut previous: Option<(ExprId, usize)> = None;
    for word in words(&text) {
        let is_member = text[..word.start].ends_with(b".");
        let of = previous.take().filter(|&(_, end)| is_member && end + 1 == word.start).map(|(of, _)| of);
        if !text[word.start].is_ascii_uppercase() {
            continue;
        }
        let name = Span::new(span.start as usize + word.start, span.start as usize + word.end);
        let key = match arity(&text[word.end..]) {
            Some(arity) => code.builder.intern(format!("{}`{arity}", name.of(code.source))),
            None => code.word(name),
        };
        let spaces = QUALIFIER | Spaces::FUNCTION;
        let kind = if is_member {
            ExprKind::Member(of.unwrap_or(ExprId::OPAQUE), key, spaces)
        } else {
            ExprKind::Name(key, code.scope(), spaces)
        };
        previous = Some((code.push(kind, name.start), word.end));
    }
}

/// The number of type arguments with which `text` starts.
fn arity(text: &[u8]) -> Option<usize> {
    const LONGEST_LIST: usize = 256;
    let (mut depth, mut count) = (0, 1);
    for &byte in text.strip_prefix(b"<")?.iter().take(LONGEST_LIST) {
        match byte {
            b'>' if depth == 0 => return Some(count),
            b'<' | b'(' | b'[' => depth += 1,
            b'>' | b')' | b']' => depth -= 1,
            b',' if depth == 0 => count += 1,
            _ => {}
        }
    }
    None
}
