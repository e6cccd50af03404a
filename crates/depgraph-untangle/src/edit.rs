//! Changes to text, and the repair that is made of them.

use std::collections::BTreeMap;

use crate::text::{Span, after, slice};

/// Why a repair cannot be shown to be safe, as a clause in lower case.
pub(crate) type Reason = String;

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

    pub(crate) fn clashes_with(&self, other: &Self) -> bool {
        self != other && self.start < other.end && other.start < self.end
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
        let (opening, closing) = list[0].frame.clone().unwrap_or_default();
        let items: Vec<_> = list.iter().map(|edit| edit.text.as_str()).collect();
        let edit = Edit { text: format!("{opening}{}{closing}", items.join(", ")), ..list[0].clone() };
        result.push_str(slice(text, &(done..edit.start)));
        let lacks_newline = edit.start as usize == text.len() && !result.is_empty() && !result.ends_with('\n');
        if lacks_newline && edit.text.ends_with('\n') {
            result.push_str(&with_endings_of(text, "\n"));
        }
        result.push_str(&with_endings_of(text, &edit.text));
        done = done.max(edit.end);
    }
    result + after(text, done)
}

/// All that one finding takes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Repair {
    /// By path. They combine with other repairs' edits to the same file.
    pub edits: BTreeMap<String, Vec<Edit>>,
    /// Those of `edits` that only add a helper, which must be written before any call of it.
    pub additions: BTreeMap<String, Vec<Edit>>,
    /// Whole new texts by path, which no other repair may touch in the same round.
    pub rewrites: BTreeMap<String, String>,
    /// For each new file, the one that its code comes from.
    pub origins: BTreeMap<String, String>,
    /// Pairs of rewritten files, where the first takes from a new file what the second defines until it is written.
    pub waits_for: Vec<(String, String)>,
}

impl Repair {
    pub(crate) fn paths(&self) -> impl Iterator<Item = &str> {
        self.edits.keys().chain(self.rewrites.keys()).map(String::as_str)
    }
}
