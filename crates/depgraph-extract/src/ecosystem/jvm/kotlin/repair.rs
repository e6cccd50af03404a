//! Rewrites what the grammar lacks of Kotlin. Names and lines are read from the real text.

use std::borrow::Cow;
use std::ops::Range;

use memchr::memmem;

use crate::ecosystem::managed::{blank_literals, words};
use crate::facts::Span;

/// How far after an error its cause may stand.
const NEAR: u32 = 80;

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

/// The grammar may read `internal sealed interface A {}` or `@A(b) class C` as an expression, with no error. This
/// leaves each top-level type one modifier at most and no annotation, and gives where the annotations were.
pub(super) fn strip_type_headers(text: &mut [u8]) -> Vec<Span> {
    let (code, mut stripped) = (blank_literals(text), Vec::new());
    let (mut end, mut annotations) = (0, None);
    for line in code.split_inclusive(|&byte| byte == b'\n') {
        let start = end;
        end += line.len();
        let keyword = words(line)
            .take(8)
            .find(|word| matches!(&line[word.clone()], b"class" | b"interface") && !line[..word.start].ends_with(b":"));
        match (line[0], keyword) {
            (b'@' | b'a'..=b'z', Some(keyword)) => {
                let header = annotations.take().unwrap_or(start)..start + keyword.start;
                text[header.clone()].fill(b' ');
                let modifiers = words(&line[..keyword.start])
                    .filter(|word| matches!(&line[word.clone()], b"private" | b"expect" | b"enum"));
                if let Some(kept) = modifiers.last() {
                    text[start + kept.start..start + kept.end].copy_from_slice(&line[kept]);
                }
                stripped.push(Span::new(header.start, header.end));
            }
            (b'@', None) => _ = annotations.get_or_insert(start),
            (b'a'..=b'z' | b'\n', None) => annotations = None,
            _ => {}
        }
    }
    stripped
}

pub(super) fn repair(text: &mut [u8], errors: &[Span]) {
    let code = blank_literals(text);
    let last_import = memmem::rfind(&code, b"\nimport ").unwrap_or(0);
    // A block comment can hide the modifiers that follow it.
    for (line, code) in text.split_mut(|&byte| byte == b'\n').zip(code.split(|&byte| byte == b'\n')) {
        if code.trim_ascii().is_empty() && matches!(line.trim_ascii_start(), [b'/', b'*', ..] | [b'*', ..]) {
            line.fill(b' ');
        }
    }
    let mut done = 0;
    for word in words(&code) {
        if word.start < done {
            continue;
        }
        let before = code[..word.start].trim_ascii_end();
        let starts_line = before.is_empty() || code[before.len()..word.start].contains(&b'\n');
        match &code[word.clone()] {
            // `context(logger: Logger) fun …` becomes an annotation, with the types as its arguments.
            b"context" if starts_line && code.get(word.end) == Some(&b'(') => {
                done = bracketed(&code, word.end, *b"()").end;
                text[word.start] = b'@';
                for byte in &mut text[word.end..done] {
                    *byte = match *byte {
                        b':' | b'<' => b',',
                        b'>' | b'?' => b' ',
                        b'*' => b'0',
                        other => other,
                    };
                }
            }
            // The method of a flow.
            b"catch" if code.get(word.end) == Some(&b'<') => text[word.start] = b'_',
            // A local function, which would continue the line before it.
            b"suspend"
                if starts_line
                    && errors
                        .iter()
                        .take(64)
                        .any(|error| (error.start..error.end + NEAR).contains(&(word.start as u32))) =>
            {
                text[word].fill(b' ');
            }
            // `String?::plus`
            _ if code[word.end..].starts_with(b"?::") => text[word.end] = b' ',
            // Gradle lets these blocks come before the imports.
            b"plugins" | b"buildscript" if starts_line && word.end < last_import => {
                done = bracketed(&code, word.end, *b"{}").end;
                text[word.start..done].fill(b' ');
            }
            // `class A : @Marked B()`
            _ if code[..word.start].ends_with(b": @") && code.get(word.end) == Some(&b' ') => {
                text[word.start - 1..word.end].fill(b' ');
            }
            _ => {}
        }
    }
}

/// From `start` to the bracket that closes the first one after it.
fn bracketed(code: &[u8], start: usize, [open, close]: [u8; 2]) -> Range<usize> {
    let mut depth = 0;
    let length = code[start..].iter().position(|&byte| {
        depth += i32::from(byte == open) - i32::from(byte == close);
        depth <= 0 && byte == close
    });
    start..length.map_or(code.len(), |length| start + length + 1)
}
