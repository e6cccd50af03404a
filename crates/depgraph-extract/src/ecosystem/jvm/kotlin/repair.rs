//! Rewrites what the grammar lacks of recent Kotlin.

use crate::ecosystem::managed::{blank_literals, words};
use crate::facts::Span;

pub(super) fn repair(text: &mut [u8], _errors: &[Span]) {
    let code = blank_literals(text);
    for word in words(&code) {
        // `context(logger: Logger) fun …`
        let starts_line =
            || code[..word.start].iter().rev().find(|&&byte| byte != b' ').is_none_or(|&byte| byte == b'\n');
        if &code[word.clone()] == b"context" && code.get(word.end) == Some(&b'(') && starts_line() {
            let length = code[word.start..].iter().take_while(|&&byte| byte != b')' && byte != b'\n').count();
            text[word.start..code.len().min(word.start + length + 1)].fill(b' ');
        }
    }
}
