//! What the changed code reached at the base revision.
//!
//! A change can remove the very sign of its reach: a deleted fixture, a handler that has lost its decorator, a helper
//! that a template still calls by its old name.

use depgraph_core::Graph;
use depgraph_core::uses::UseGraph;

use crate::Seeds;
use crate::seeds::{Group, Item};
use crate::selection::TestRuns;

impl Seeds {
    /// Adds the tests and the unseen callers that `items` and the files that are not source code had in `base`.
    pub(crate) fn add_former_reach(&mut self, base: &Graph, items: Vec<Item>) {
        let mut former = Self { groups: vec![Group { items, ..Group::default() }], ..Self::default() };
        former.paths = former.files(base).into_iter().map(|file| base.file(file).path.clone()).collect();
        former.add_outside_graph(base, &self.other_paths.iter().map(String::as_str).collect());
        if former.paths.is_empty() && former.loose_uses.is_empty() {
            return;
        }
        let (tests, causes) = TestRuns::new(base, &UseGraph::new(base), &former).before_widening(&former);
        self.former_tests = tests;
        self.former_causes = causes;
    }
}
