//! What a parse gives, and parsing again around what a grammar does not know.

use tree_sitter::Language;

use super::{Tree, scanners, sitter};
use crate::facts::{FileFacts, Span};

/// The parse took far more steps than the size of the text accounts for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct OverBudget;

/// A file as it was read: its facts, and the trees that they came from.
pub(crate) struct Parsed {
    pub facts: FileFacts,
    /// In order. There are none if a skim was enough, and several for a component's scripts or around a syntax error.
    pub parts: Vec<Part>,
}

/// The tree of a file, or of a stretch of it.
pub(crate) struct Part {
    /// Its offsets count from the start of `span`.
    pub tree: Tree,
    pub span: Span,
    /// Where the grammar was shown other bytes than the file has, in order. There the tree says nothing of the file.
    pub repairs: Vec<Span>,
}

impl Part {
    /// What to add to an offset in the tree to get the offset in the file.
    pub(crate) fn offset(&self) -> usize {
        self.span.start as usize
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.tree.root().has_error()
    }

    /// The `tree` of `text`, which stands for `source` from `start` on.
    pub(crate) fn new(source: &str, start: usize, text: &[u8], tree: Tree) -> Self {
        let span = Span::new(start, source.len().min(start + text.len()));
        Self { tree, span, repairs: differences(source, span, text) }
    }
}

/// Parses `readable`, which is `source` from `start` on, with any rewrites that the grammar always needs.
pub(crate) fn parse_repaired(
    language: &Language,
    source: &str,
    start: usize,
    readable: &[u8],
    repair: impl FnOnce(&mut [u8], &[Span]),
) -> Result<Part, OverBudget> {
    with_repair(readable, repair, |text| {
        let text = scanners::defuse(language, text);
        Ok(Part::new(source, start, &text, sitter::parse_defused(language, &text)?))
    })
}

/// If `text` has errors, `repair` may overwrite a copy of it, knowing their spans, and the tree with fewer bytes in
/// error wins. Rewrites keep the length, so offsets hold for the real text.
pub(crate) fn with_repair(
    text: &[u8],
    repair: impl FnOnce(&mut [u8], &[Span]),
    parse: impl Fn(&[u8]) -> Result<Part, OverBudget>,
) -> Result<Part, OverBudget> {
    let first = parse(text)?;
    if !first.has_errors() {
        return Ok(first);
    }
    let mut copy = text.to_vec();
    blank_conflict_markers(&mut copy);
    repair(&mut copy, &first.tree.errors);
    if copy == text {
        return Ok(first);
    }
    let damage = |part: &Part| part.tree.errors.iter().map(|span| u64::from(span.end - span.start) + 1).sum::<u64>();
    Ok(parse(&copy).ok().filter(|second| damage(second) < damage(&first)).unwrap_or(first))
}

/// The runs of bytes in which `read` differs from `source` at `span`. Runs with only spaces between them are one.
fn differences(source: &str, span: Span, read: &[u8]) -> Vec<Span> {
    let start = span.start as usize;
    let written = &source.as_bytes()[start..span.end as usize];
    if read.starts_with(written) {
        return Vec::new();
    }
    let mut runs: Vec<Span> = Vec::new();
    for at in (0..written.len()).filter(|&at| written[at] != read[at]) {
        match runs.last_mut() {
            Some(last) if written[last.end as usize - start..at].iter().all(|&byte| byte == b' ') => {
                last.end = (start + at + 1) as u32;
            }
            _ => runs.push(Span::new(start + at, start + at + 1)),
        }
    }
    runs
}

/// Both sides of an unfinished merge then read as code.
fn blank_conflict_markers(text: &mut [u8]) {
    for line in text.split_mut(|&byte| byte == b'\n') {
        if [b"<<<<<<<", b"|||||||", b"=======", b">>>>>>>"].iter().any(|marker| line.starts_with(*marker)) {
            line.fill(b' ');
        }
    }
}
