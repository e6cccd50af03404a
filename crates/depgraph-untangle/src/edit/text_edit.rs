//! A change to one span of a text.

use crate::text::{Span, after, slice};

const WHOLE: Span = 0..u32::MAX;

/// Edits sort into the order in which they apply, and equal ones apply once.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Edit {
    pub start: u32,
    pub end: u32,
    /// Orders insertions at one offset.
    pub rank: u8,
    /// What stands before and after `text`. Insertions at one offset with the same frame become one list in it.
    pub frame: Option<(String, String)>,
    pub text: String,
}

impl Edit {
    pub(crate) fn replace(span: &Span, text: impl Into<String>) -> Self {
        Self { start: span.start, end: span.end, rank: 0, frame: None, text: text.into() }
    }

    /// Takes the place of a whole text, and keeps its own line endings.
    pub(super) fn replace_all(text: impl Into<String>) -> Self {
        Self::replace(&WHOLE, text)
    }

    pub(crate) fn insert(at: u32, rank: u8, text: impl Into<String>) -> Self {
        Self { start: at, end: at, rank, frame: None, text: text.into() }
    }

    /// Makes `item`, which the text holds, part of a list that other insertions may join.
    pub(crate) fn joinable(self, item: &str) -> Self {
        let found = self
            .text
            .rmatch_indices(item)
            .find(|(at, _)| self.text[..*at].ends_with(['{', ' ']) && !self.text[..*at].contains(['"', '\'']));
        let Some((at, _)) = found else { return self };
        let frame = Some((self.text[..at].to_owned(), self.text[at + item.len()..].to_owned()));
        Self { frame, text: item.to_owned(), ..self }
    }

    fn is_whole(&self) -> bool {
        (self.start..self.end) == WHOLE
    }

    /// Whether the two cannot both be applied.
    pub(super) fn clashes_with(&self, other: &Self) -> bool {
        let overlaps = self.start < other.end && other.start < self.end;
        self.is_whole() || other.is_whole() || (overlaps && self != other)
    }
}

/// `text` with the line endings of `model`.
pub(crate) fn with_endings_of(model: &str, text: &str) -> String {
    let is_crlf = model.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
    if is_crlf { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text.to_owned() }
}

/// Text that two edits both remove goes once.
pub(crate) fn apply(text: &str, mut edits: Vec<Edit>) -> String {
    edits.sort();
    edits.dedup();
    let (mut result, mut done) = (String::with_capacity(text.len()), 0);
    let is_one_list =
        |one: &Edit, other: &Edit| one.frame.is_some() && (one.start, &one.frame) == (other.start, &other.frame);
    for list in edits.chunk_by(is_one_list) {
        let Edit { start, end, frame, .. } = &list[0];
        let (opening, closing) = frame.clone().unwrap_or_default();
        let items: Vec<_> = list.iter().map(|edit| edit.text.as_str()).collect();
        let new = format!("{opening}{}{closing}", items.join(", "));
        if list[0].is_whole() {
            return new;
        }
        result.push_str(slice(text, &(done..*start)));
        let lacks_newline = *start as usize == text.len() && !result.is_empty() && !result.ends_with('\n');
        if lacks_newline && new.ends_with('\n') {
            result.push_str(&with_endings_of(text, "\n"));
        }
        result.push_str(&with_endings_of(text, &new));
        done = done.max(*end);
    }
    result + after(text, done)
}
