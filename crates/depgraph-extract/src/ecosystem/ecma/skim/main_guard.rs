//! Finds the code under `if (require.main === module)`, which does not run when the file is required.

use super::super::tokens::{Sort, Tokens};
use crate::facts::Span;

const CONDITIONS: [[&str; 5]; 2] = [["require", ".", "main", "==", "module"], ["module", "==", "require", ".", "main"]];

/// The guarded statements, in order, without those inside another.
pub(in crate::ecosystem::ecma) fn main_spans(tokens: &Tokens<'_>) -> Vec<Span> {
    let mut spans = Vec::new();
    if memchr::memmem::find(tokens.source.as_bytes(), b"require.main").is_none() {
        return spans;
    }
    let mut at = 1;
    while tokens.sort(at) != Sort::Edge {
        if tokens.keyword(at) == "if" && tokens.opens(at + 1, b'(') && is_guard(tokens, at + 1) {
            let start = tokens.after(at + 1);
            at = statement_end(tokens, start);
            spans.push(Span { start: tokens.span(start).start, end: tokens.span(at - 1).end });
        } else {
            at += 1;
        }
    }
    spans
}

fn is_guard(tokens: &Tokens<'_>, open: usize) -> bool {
    let inside = open + 1..tokens.partner(open);
    let written = |at: usize| match tokens.span(at).of(tokens.source) {
        "===" => "==",
        other => other,
    };
    CONDITIONS.iter().any(|&condition| inside.clone().map(written).eq(condition))
}

/// The position after the block or the simple statement at `start`.
fn statement_end(tokens: &Tokens<'_>, start: usize) -> usize {
    let mut end = tokens.after(start);
    while !tokens.opens(start, b'{') && !tokens.is_boundary(end) {
        end = tokens.after(end);
    }
    end
}
