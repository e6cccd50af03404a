//! Parsing within a budget, and parsing again around what a grammar does not know.

use std::cell::{OnceCell, RefCell};
use std::ops::ControlFlow;

use tree_sitter::{Language, ParseOptions, ParseState, Parser, Tree};

use super::flat::{self, FlatNode};
use crate::facts::{FileFacts, Span};

/// The parser reports progress every hundred operations, and ordinary code takes under two a byte. Counting
/// operations, not seconds, keeps the result the same on any machine.
const BYTES_PER_REPORT: usize = 5;
const BASE_REPORTS: usize = 20_000;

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
    /// The walk that lowers the tree fills this on its way.
    pub(super) nodes: OnceCell<Vec<FlatNode>>,
}

impl Part {
    /// What to add to an offset in the tree to get the offset in the file.
    pub(crate) fn offset(&self) -> usize {
        self.span.start as usize
    }

    pub(crate) fn has_errors(&self) -> bool {
        self.tree.root_node().has_error()
    }

    /// At least the named nodes, each before its children.
    pub(crate) fn nodes(&self) -> &[FlatNode] {
        self.nodes.get_or_init(|| {
            let mut cursor = self.tree.walk();
            let mut nodes = vec![FlatNode::new(cursor.node(), &cursor, 0)];
            flat::add_descendants(&mut cursor, 0, &mut nodes);
            nodes
        })
    }
}

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

pub(crate) fn parse(language: &Language, text: &[u8]) -> Result<Tree, OverBudget> {
    parse_defused(language, &super::scanners::defuse(language, text))
}

fn parse_defused(language: &Language, text: &[u8]) -> Result<Tree, OverBudget> {
    PARSER.with_borrow_mut(|parser| {
        if parser.language().is_none_or(|current| *current != *language) {
            parser.set_language(language).expect("the grammars are built against this version of tree-sitter");
        }
        let mut reports_left = BASE_REPORTS + text.len() / BYTES_PER_REPORT;
        let mut spend = |_: &ParseState| {
            reports_left = reports_left.saturating_sub(1);
            if reports_left == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let options = ParseOptions::new().progress_callback(&mut spend);
        let tree = parser.parse_with_options(&mut |at, _| text.get(at..).unwrap_or_default(), None, Some(options));
        tree.ok_or_else(|| {
            parser.reset();
            OverBudget
        })
    })
}

/// Parses `readable`, which is `source` from `start` on, with any rewrites that the grammar always needs. If that has
/// errors, `repair` may overwrite a copy of it, knowing their spans, and the tree with fewer bytes in error wins.
/// Rewrites keep the length, so offsets hold for the real text.
pub(crate) fn parse_repaired(
    language: &Language,
    source: &str,
    start: usize,
    readable: &[u8],
    repair: impl FnOnce(&mut [u8], &[Span]),
) -> Result<Part, OverBudget> {
    let parse_part = |text: &[u8]| {
        let text = super::scanners::defuse(language, text);
        let span = Span::new(start, source.len().min(start + text.len()));
        let (tree, repairs) = (parse_defused(language, &text)?, differences(source, span, &text));
        Ok(Part { tree, span, repairs, nodes: OnceCell::new() })
    };
    let first = parse_part(readable)?;
    if !first.has_errors() {
        return Ok(first);
    }
    let errors = error_spans(&first.tree);
    let mut copy = readable.to_vec();
    blank_conflict_markers(&mut copy);
    repair(&mut copy, &errors);
    if copy == readable {
        return Ok(first);
    }
    let damage = |errors: &[Span]| errors.iter().map(|span| u64::from(span.end - span.start) + 1).sum::<u64>();
    Ok(parse_part(&copy).ok().filter(|second| damage(&error_spans(&second.tree)) < damage(&errors)).unwrap_or(first))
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

/// The outermost nodes that are errors or are missing.
fn error_spans(tree: &Tree) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut cursor = tree.walk();
    loop {
        let node = cursor.node();
        if node.is_error() || node.is_missing() {
            spans.push(super::span(node));
        } else if node.has_error() && cursor.goto_first_child() {
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return spans;
            }
        }
    }
}

/// Both sides of an unfinished merge then read as code.
fn blank_conflict_markers(text: &mut [u8]) {
    for line in text.split_mut(|&byte| byte == b'\n') {
        if [b"<<<<<<<", b"|||||||", b"=======", b">>>>>>>"].iter().any(|marker| line.starts_with(*marker)) {
            line.fill(b' ');
        }
    }
}
