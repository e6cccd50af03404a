//! Where the tokens of a changed file are now, for the definitions whose own code is as it was.

use std::ops::Range;

use depgraph_core::SymbolId;
use rustc_hash::FxHashMap;

use super::compare::Pair;
use super::outline::{Definition, Outline};

/// A place in the working tree.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Position {
    pub(super) offset: u32,
    pub(super) line: u32,
}

/// Each token's span at the base revision, in order, and where it starts now.
#[derive(Default)]
pub(super) struct Positions(Vec<(Range<u32>, Position)>);

impl Positions {
    pub(super) fn new(old: &Outline, new: &Outline, pairs: &[Pair]) -> Self {
        let (before, after) = (by_id(old), by_id(new));
        let line_ends: Vec<usize> = new.text.match_indices('\n').map(|(at, _)| at).collect();
        let position =
            |offset: u32| Position { offset, line: line_ends.partition_point(|&end| end < offset as usize) as u32 + 1 };
        let mut tokens = Vec::new();
        for (was, is) in pairs.iter().filter_map(|pair| before.get(&pair.old?).zip(after.get(&pair.new?))) {
            if (&was.signature, &was.body) == (&is.signature, &is.body) {
                tokens.extend(was.code.iter().zip(&is.code).map(|(was, is)| (was.clone(), position(is.start))));
            }
        }
        tokens.sort_by_key(|(span, _)| span.start);
        Self(tokens)
    }

    /// Inside a string of several lines, the line is that of its start.
    pub(super) fn now(&self, old_offset: u32) -> Option<Position> {
        let (span, start) = self.0[..self.0.partition_point(|(span, _)| span.start <= old_offset)].last()?;
        span.contains(&old_offset).then(|| Position { offset: start.offset + (old_offset - span.start), ..*start })
    }
}

fn by_id<'o>(outline: &'o Outline) -> FxHashMap<SymbolId, &'o Definition> {
    outline.definitions.iter().map(|definition| (definition.id, definition)).collect()
}
