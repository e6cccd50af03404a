//! Makes every branch of an `#if` count. The grammar would read only the first, so it is shown no directives.
//!
//! Branches that hold whole statements or members are read one after the other. Of the others, such as two headers
//! for one body, the first is parsed and the rest are hidden, and the type names are picked out of what was hidden.

use std::borrow::Cow;

use crate::ecosystem::managed::{Code, QUALIFIER, blank_literals, words};
use crate::facts::{ExprId, ExprKind, Spaces, Span};

/// An `#if` whose `#endif` is still to come.
struct Conditional {
    /// Where its first `#elif` or `#else` starts.
    others: Option<usize>,
    /// How many brackets were open at the `#if`.
    depth: isize,
    is_whole: bool,
}

/// The text to parse.
pub(super) struct Prepared<'t> {
    pub text: Cow<'t, [u8]>,
    /// The branches that were blanked, in order.
    pub hidden: Vec<Span>,
    /// Whether any branches were left in a row.
    pub merged: bool,
}

fn directive(line: &[u8]) -> Option<&[u8]> {
    let rest = line.trim_ascii_start().strip_prefix(b"#")?.trim_ascii_start();
    Some(&rest[..rest.iter().take_while(|byte| byte.is_ascii_lowercase()).count()])
}

/// Unless `merge` is set, only first branches are left.
pub(super) fn prepare(source: &[u8], merge: bool) -> Prepared<'_> {
    let mut prepared = Prepared { text: Cow::Borrowed(source), hidden: Vec::new(), merged: false };
    if memchr::memchr(b'#', source).is_none() {
        return prepared;
    }
    let (text, mut open) = (prepared.text.to_mut(), Vec::<Conditional>::new());
    let (mut end, mut depth, mut last) = (0, 0, b';');
    for line in blank_literals(source).split_inclusive(|&byte| byte == b'\n') {
        let start = end;
        end += line.len();
        let Some(word) = directive(line) else {
            depth += line
                .iter()
                .map(|byte| isize::from(b"({[".contains(byte)) - isize::from(b")}]".contains(byte)))
                .sum::<isize>();
            last = line.trim_ascii_end().last().copied().unwrap_or(last);
            continue;
        };
        text[start..end].fill(b' ');
        if word == b"if" {
            open.push(Conditional { others: None, depth, is_whole: merge });
        }
        let Some(conditional) = open.last_mut().filter(|_| matches!(word, b"else" | b"elif" | b"endif")) else {
            continue;
        };
        conditional.is_whole &= depth == conditional.depth && b";{}]".contains(&last);
        if word != b"endif" {
            conditional.others.get_or_insert(start);
            depth = conditional.depth;
        } else if let Some(Conditional { others: Some(others), is_whole, .. }) = open.pop() {
            prepared.merged |= is_whole;
            if !is_whole {
                prepared.hidden.truncate(prepared.hidden.partition_point(|inner| (inner.start as usize) < others));
                prepared.hidden.push(Span::new(others, start));
            }
        }
    }
    prepared.hidden.iter().for_each(|span| text[span.start as usize..span.end as usize].fill(b' '));
    prepared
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
