//! How well a file is tested, going by which tests refer to it.

use depgraph_core::uses::{holds_tests, symbols_of};
use depgraph_core::{FileId, Graph, Target};
use rustc_hash::FxHashSet;

use crate::Coverage;
use crate::conventions::{NamedTests, imports};

pub(super) struct Coverages<'a> {
    graph: &'a Graph,
    pub(super) named: NamedTests<'a>,
    /// Without symbols, what a test takes from a barrel is unknown, so all of it counts.
    behind_barrels: FxHashSet<FileId>,
}

impl<'a> Coverages<'a> {
    pub(super) fn new(graph: &'a Graph) -> Self {
        let mut behind_barrels = FxHashSet::default();
        if graph.symbols().is_none() {
            let tested =
                |&id: &FileId| graph.file(id).barrel && graph.edges_to(id).any(|edge| graph.file(edge.from).test);
            let mut barrels: Vec<_> = graph.file_ids().filter(tested).collect();
            while let Some(barrel) = barrels.pop() {
                let new = graph.edges_from(barrel).iter().map(|edge| edge.to).filter(|&id| behind_barrels.insert(id));
                barrels.extend(new.filter(|&id| graph.file(id).barrel));
            }
        }
        Self { graph, named: NamedTests::new(graph), behind_barrels }
    }

    pub(super) fn of(&self, file: FileId) -> Coverage {
        let (graph, symbols) = (self.graph, symbols_of(self.graph));
        if holds_tests(graph, file) {
            return Coverage::Tested;
        }
        let importers = graph.edges_to(file).map(|edge| edge.from).filter(|&id| graph.file(id).test);
        let references = symbols.in_file(file).flat_map(|id| symbols.references_to(Target::Symbol(id)));
        let users = references.map(|reference| symbols.get(reference.from));
        let users = users.filter(|user| user.test || graph.file(user.file).test).map(|user| user.file);
        let mut tests = importers.chain(users);
        let refers = |&test: &FileId| imports(graph, test, file) || tests.clone().any(|user| user == test);
        if self.named.of(file).iter().any(refers) {
            Coverage::Tested
        } else if tests.next().is_some() || self.behind_barrels.contains(&file) {
            Coverage::Partial
        } else {
            Coverage::Untested
        }
    }
}
