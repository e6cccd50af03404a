//! Rewrites what the grammar lacks of Kotlin. Names and lines are read from the real text.

use std::borrow::Cow;
use std::ops::Range;

use memchr::memmem;

use crate::ecosystem::managed::{blank_literals, words};
use crate::facts::Span;

/// The grammar needs a line break after a type's last member. Without one it may read `object A { val b = 1 }` as an
/// infix call and report no error, so this is done before the first parse.
pub(super) fn break_one_line_bodies(source: &[u8]) -> Cow<'_, [u8]> {
    let closes_inline = |line: &[u8]| {
        memchr::memrchr(b'}', line)
            .is_some_and(|at| line[..at].trim_ascii_end().last().is_some_and(|&last| last != b'{'))
    };
    let has_type = |line: &[u8]| {
        ["class ", "object", "interface "].iter().any(|word| memmem::find(line, word.as_bytes()).is_some())
    };
    let is_affected = |line: &[u8]| closes_inline(line) && has_type(line);
    if !source.split(|&byte| byte == b'\n').any(is_affected) {
        return Cow::Borrowed(source);
    }
    let (code, mut text) = (blank_literals(source), source.to_vec());
    for (code, line) in code.split(|&byte| byte == b'\n').zip(text.split_mut(|&byte| byte == b'\n')) {
        if !is_affected(code) {
            continue;
        }
        for brace in memchr::memchr_iter(b'}', code).filter(|&at| at > 0 && line[at - 1] == b' ').collect::<Vec<_>>() {
            line[brace - 1] = b'\n';
        }
        // With no space to spare, a class at least keeps its name and members through the error.
        if let Some(keyword) = memmem::find(code, b"object ").filter(|&at| is_cramped_object(code, at)) {
            line[keyword..keyword + 6].copy_from_slice(b"class ");
        }
    }
    Cow::Owned(text)
}

fn is_cramped_object(line: &[u8], keyword: usize) -> bool {
    let is_named = line.get(keyword + 7).is_some_and(u8::is_ascii_uppercase);
    is_named && line[..keyword].trim_ascii().is_empty() && !matches!(line.trim_ascii_end(), [.., b' ' | b'{', b'}'])
}

pub(super) fn repair(text: &mut [u8], _errors: &[Span]) {
    let code = blank_literals(text);
    let last_import = memmem::rfind(&code, b"\nimport ").unwrap_or(0);
    let mut done = 0;
    for word in words(&code) {
        if word.start < done {
            continue;
        }
        let before = code[..word.start].trim_ascii_end();
        let starts_line = before.is_empty() || code[before.len()..word.start].contains(&b'\n');
        match &code[word.clone()] {
            // `context(logger: Logger) fun …` becomes a call on a line of its own.
            b"context" if starts_line && code.get(word.end) == Some(&b'(') => {
                let list = bracketed(&code, word.end, b"()");
                text[list.clone()].iter_mut().filter(|byte| **byte == b':').for_each(|colon| *colon = b',');
                text.get_mut(list.end).filter(|byte| **byte == b' ').into_iter().for_each(|space| *space = b'\n');
                done = list.end;
            }
            // Gradle lets these blocks come before the imports.
            b"plugins" | b"buildscript" if starts_line && word.end < last_import => {
                done = bracketed(&code, word.end, b"{}").end;
                text[word.start..done].fill(b' ');
            }
            // `class A : @Marked B()`
            _ if code[..word.start].ends_with(b": @") && code.get(word.end) == Some(&b' ') => {
                text[word.start - 1..word.end].fill(b' ')
            }
            _ => {}
        }
    }
}

/// From `start` to the bracket that closes the first one after it.
fn bracketed(code: &[u8], start: usize, [open, close]: &[u8; 2]) -> Range<usize> {
    let mut depth = 0;
    let length = code[start..].iter().position(|byte| {
        depth += i32::from(byte == open) - i32::from(byte == close);
        depth <= 0 && byte == close
    });
    start..length.map_or(code.len(), |length| start + length + 1)
}
