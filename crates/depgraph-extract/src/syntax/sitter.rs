//! A tree from a tree-sitter grammar, within a budget.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use tree_sitter::{Language, ParseOptions, ParseState, Parser};

use super::OverBudget;
use super::tree::{Marks, Names, Tree, TreeBuilder};
use super::walk::{Listed, Vocabulary};
use crate::facts::Span;

/// The parser reports progress every hundred operations, and ordinary code takes under two a byte. Counting
/// operations, not seconds, keeps the result the same on any machine.
const BYTES_PER_REPORT: usize = 5;
const BASE_REPORTS: usize = 20_000;

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

/// A tree-sitter grammar, and the words in which an ecosystem speaks of its nodes.
pub(crate) struct Grammar<K, F> {
    pub language: Language,
    pub vocabulary: Vocabulary<K, F>,
}

impl<K: Copy, F: Copy> Grammar<K, F> {
    pub(crate) fn new(language: impl Into<Language>, kinds: Listed<K>, fields: Listed<F>) -> Self {
        let language = language.into();
        Self { vocabulary: Vocabulary::new(names_of(&language), kinds, fields), language }
    }

    pub(crate) fn kind(&self, node: super::SyntaxNode<'_>) -> K {
        self.vocabulary.kind(node)
    }
}

/// The kind of an error comes last.
fn names_of(language: &Language) -> &'static Names {
    static KNOWN: Mutex<Vec<(&Language, &Names)>> = Mutex::new(Vec::new());
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, names)) = known.iter().find(|(other, _)| *other == language) {
        return names;
    }
    let language: &'static Language = Box::leak(Box::new(language.clone()));
    let kind = |id: u16| (language.node_kind_for_id(id).unwrap_or_default(), language.node_kind_is_named(id));
    let field = |id: u16| language.field_name_for_id(id).unwrap_or_default();
    let names = Box::leak(Box::new(Names {
        kinds: (0..language.node_kind_count() as u16).map(kind).chain([("ERROR", true)]).collect(),
        fields: (0..=language.field_count() as u16).map(field).collect(),
    }));
    known.push((language, names));
    names
}

pub(crate) fn parse(language: &Language, text: &[u8]) -> Result<Tree, OverBudget> {
    parse_defused(language, &super::scanners::defuse(language, text))
}

pub(super) fn parse_defused(language: &Language, text: &[u8]) -> Result<Tree, OverBudget> {
    let tree = PARSER.with_borrow_mut(|parser| {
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
    })?;
    Ok(copy(names_of(language), &tree))
}

fn copy(names: &'static Names, tree: &tree_sitter::Tree) -> Tree {
    let (root, error_kind) = (tree.root_node(), names.kinds.len() as u16 - 1);
    let mut out = TreeBuilder::new(names, root.descendant_count());
    let (mut cursor, has_errors) = (tree.walk(), root.has_error());
    let (mut ends, mut errors) = (Vec::new(), Vec::<Span>::new());
    loop {
        let node = cursor.node();
        let span = Span::new(node.start_byte(), node.end_byte());
        let mut marks = if node.is_extra() { Marks::EXTRA } else { Marks::empty() };
        if has_errors && (node.has_error() || node.is_error()) {
            marks |= Marks::HAS_ERROR;
            marks.set(Marks::ERROR, node.is_error());
            marks.set(Marks::MISSING, node.is_missing());
            let is_outermost = errors.last().is_none_or(|last| last.end <= span.start);
            errors.extend((is_outermost && marks.intersects(Marks::ERROR | Marks::MISSING)).then_some(span));
        }
        let field = cursor.field_id().map_or(0, std::num::NonZero::get);
        out.open(node.kind_id().min(error_kind), field, marks, span.start);
        if node.child_count() > 0 && cursor.goto_first_child() {
            ends.push(span.end);
            continue;
        }
        out.close(span.end);
        while !cursor.goto_next_sibling() {
            let Some(end) = ends.pop() else { return out.finish(errors) };
            cursor.goto_parent();
            out.close(end);
        }
    }
}
