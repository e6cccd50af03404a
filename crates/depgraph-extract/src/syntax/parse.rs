//! Parsing within a budget, and parsing again around what a grammar does not know.

use std::cell::RefCell;
use std::ops::ControlFlow;

use tree_sitter::{Language, ParseOptions, ParseState, Parser, Tree};

use crate::facts::Span;

/// The parser reports progress every hundred operations, and ordinary code takes under two a byte. Counting
/// operations, not seconds, keeps the result the same on any machine.
const BYTES_PER_REPORT: usize = 5;
const BASE_REPORTS: usize = 20_000;

/// The parse took far more steps than the size of the text accounts for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct OverBudget;

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

pub(crate) fn parse(language: &Language, text: &[u8]) -> Result<Tree, OverBudget> {
    let text = &*super::scanners::defuse(language, text);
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

/// Parses `text`. If that has errors, `repair` may overwrite a copy of it, knowing their spans, and the tree with
/// fewer bytes in error wins. A repair keeps the length, so offsets hold for the real text.
pub(crate) fn parse_repaired(
    language: &Language,
    text: &[u8],
    repair: impl FnOnce(&mut [u8], &[Span]),
) -> Result<Tree, OverBudget> {
    let tree = parse(language, text)?;
    if !tree.root_node().has_error() {
        return Ok(tree);
    }
    let errors = error_spans(&tree);
    let mut copy = text.to_vec();
    blank_conflict_markers(&mut copy);
    repair(&mut copy, &errors);
    if copy == text {
        return Ok(tree);
    }
    let damage = |errors: &[Span]| errors.iter().map(|span| u64::from(span.end - span.start) + 1).sum::<u64>();
    Ok(parse(language, &copy).ok().filter(|second| damage(&error_spans(second)) < damage(&errors)).unwrap_or(tree))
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
