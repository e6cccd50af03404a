//! Where things stand in a file: the line and the innermost definition at an offset.

use crate::facts::{DefId, DefKind, FileFacts, Flags};
use crate::text::LineTable;

pub(super) struct Outline {
    pub lines: LineTable,
    /// From each offset on, the text belongs to this definition.
    owners: Vec<(u32, DefId)>,
    /// For each definition, whether it or one around it is test code.
    tests: Vec<bool>,
}

impl Outline {
    pub(super) fn new(facts: &FileFacts) -> Self {
        let span = |id: DefId| facts.definition(id).span;
        let mut order: Vec<DefId> = (1..facts.definitions.len() as u32).map(DefId).collect();
        order.retain(|&id| facts.definition(id).kind != DefKind::Alias);
        order.sort_by_key(|&id| (span(id).start, std::cmp::Reverse(span(id).end)));

        let mut tests = vec![false; facts.definitions.len()];
        let mut owners = vec![(0, DefId::FILE)];
        let mut open: Vec<DefId> = Vec::new();
        for next in order.into_iter().map(Some).chain([None]) {
            let start = next.map_or(u32::MAX, |id| span(id).start);
            while let Some(closed) = open.pop_if(|id| span(*id).end <= start) {
                let from = span(closed).end.max(owners.last().map_or(0, |&(offset, _)| offset));
                owners.push((from, open.last().copied().unwrap_or(DefId::FILE)));
            }
            if let Some(id) = next {
                let inherited = open.last().is_some_and(|outer| tests[outer.index()]);
                tests[id.index()] = inherited || facts.definition(id).flags.contains(Flags::TEST);
                owners.push((start, id));
                open.push(id);
            }
        }
        Self { lines: LineTable::new(&facts.line_lengths), owners, tests }
    }

    pub(super) fn owner(&self, offset: u32) -> DefId {
        self.owners[self.owners.partition_point(|&(start, _)| start <= offset) - 1].1
    }

    pub(super) fn is_test_at(&self, facts: &FileFacts, offset: u32) -> bool {
        let before = facts.test_spans.partition_point(|span| span.start <= offset);
        self.is_test(self.owner(offset)) || facts.test_spans[..before].last().is_some_and(|span| span.contains(offset))
    }

    pub(super) fn is_test(&self, definition: DefId) -> bool {
        self.tests[definition.index()]
    }
}
