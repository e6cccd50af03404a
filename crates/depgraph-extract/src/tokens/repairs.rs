//! The text that a repair hid from the grammar. No tree says what in it is layout, so every byte of it counts.

use std::ops::Range;

use depgraph_core::Token;

use super::{hash, imports, token};
use crate::ecosystem::lexicon::Lexicon;
use crate::facts::{FileFacts, Span};
use crate::text::is_word_byte;

/// One token for each word or mark at `repair`, or those of the import that stands there.
pub(super) fn tokens(lexicon: &Lexicon, text: &str, facts: &FileFacts, repair: Span) -> Vec<Token> {
    let range = text.floor_char_boundary(repair.start as usize)..text.ceil_char_boundary(repair.end as usize);
    let written = &text[range.clone()];
    if lexicon.imports.are_directives && facts.imports.iter().any(|import| import.at == repair.start) {
        let words: Vec<_> = written.split_whitespace().collect();
        return imports::tokens(lexicon, &range, &words, 0);
    }
    let mut tokens = Vec::new();
    let mut done = text[..range.start].trim_end_matches([' ', '\t']).len();
    for piece in pieces(text, range) {
        let with_space_before = text[done..piece.end].replace("\r\n", "\n");
        done = piece.end;
        tokens.push(token(piece, hash(&with_space_before, 0), Token::CODE));
    }
    tokens
}

/// The words in `range`, and each other character that is no white space.
fn pieces(text: &str, range: Range<usize>) -> Vec<Range<usize>> {
    let is_word = |at: usize| is_word_byte(text.as_bytes()[at]);
    let mut pieces: Vec<Range<usize>> = Vec::new();
    for (at, character) in text[range.clone()].char_indices().filter(|(_, character)| !character.is_whitespace()) {
        let piece = range.start + at..range.start + at + character.len_utf8();
        match pieces.last_mut() {
            Some(last) if last.end == piece.start && is_word(last.start) && is_word(piece.start) => {
                last.end = piece.end;
            }
            _ => pieces.push(piece),
        }
    }
    pieces
}

/// Whether all that `gap` has, apart from white space, lies in `repairs`. The gap starts at `start` in the file.
pub(super) fn cover(repairs: &[Span], start: usize, gap: &str) -> bool {
    let is_repaired = |at: u32| {
        let next = repairs.partition_point(|repair| repair.end <= at);
        repairs.get(next).is_some_and(|repair| repair.contains(at))
    };
    gap.char_indices().all(|(at, character)| character.is_whitespace() || is_repaired((start + at) as u32))
}
