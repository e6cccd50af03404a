//! What every test can run, and the selection that follows from it for some seeds.

use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::uses::{Node, NodeId, UseGraph, symbols_of};
use depgraph_core::{FileId, Graph};
use rayon::prelude::*;

use super::chains::Chains;
use super::goals::Goals;
use super::premises::Premises;
use super::spread::Spread;
use super::unseen::{Reaching, UnseenRuns};
use super::ways::{self, ByNode, WayBack};
use super::{Audience, SelectedTest, TestReason, TestSelection, audience, ranking, roots};
use crate::conventions::NamedTests;
use crate::seeds::Item;
use crate::settlement::selectors_of_suite;
use crate::{Seeds, UnknownReach};

/// What every test of a project can run, and what may run unseen beside them.
pub struct TestRuns<'a> {
    pub(super) graph: &'a Graph,
    pub(super) uses: &'a UseGraph,
    pub(super) premises: Premises<'a>,
    pub(super) spread: Spread,
    pub(super) ways_back: ByNode<WayBack>,
    unseen: UnseenRuns,
}

impl<'a> TestRuns<'a> {
    /// Of `seeds` it matters only whether they lie in a sample, and which files they delete.
    pub fn new(graph: &'a Graph, uses: &'a UseGraph, seeds: &Seeds) -> Self {
        let premises = Premises::new(graph, uses.files(), seeds);
        let tests: Vec<NodeId> = uses.files().suite().iter().map(|&file| uses.id(Node::Test(file))).collect();
        let search = || {
            let ways = ways::forward(uses, &premises);
            let spread = Spread::new(&tests, &ways);
            let unseen = UnseenRuns::new(graph, uses, &ways, &spread, roots::find(graph, uses, &premises, &spread));
            (spread, unseen)
        };
        let ((spread, unseen), ways_back) = rayon::join(search, || ways::backward(graph, uses, &premises));
        Self { graph, uses, premises, spread, ways_back, unseen }
    }

    /// Whether some test may run `item`.
    pub(crate) fn is_run(&self, item: Item) -> bool {
        Goals::running(self.graph, self.uses, [item]).all().any(|node| self.spread.is_tested(node))
    }

    /// Whether some test is affected by a change to `item`.
    pub(crate) fn is_tested(&self, item: Item) -> bool {
        Goals::changing(self.graph, self.uses, [item]).all().any(|node| self.spread.is_tested(node))
    }

    /// Whether something unseen is affected by a change to `item`.
    pub(crate) fn has_unseen_caller(&self, item: Item) -> bool {
        Goals::changing(self.graph, self.uses, [item]).all().any(|node| self.unseen.reaches(node))
    }

    /// The tests that reach the goals, each with its chain.
    fn explain(&self, goals: &Goals, reason: TestReason) -> Vec<(FileId, SelectedTest)> {
        if goals.nodes.is_empty() {
            return Vec::new();
        }
        let reaching = self.spread.tests_reaching(&goals.all().collect::<Vec<_>>());
        let chains = Chains::new(self, goals, reaching.iter().filter(|&&reaches| reaches).count());
        let suite = self.uses.files().suite().par_iter().enumerate();
        let explained = suite.filter(|&(test, _)| reaching[test]).map(|(test, &id)| {
            let (file, chain) = (self.graph.file(id).path.clone(), chains.of(test, id));
            let depth = chain.steps.windows(2).filter(|pair| pair[0].file != pair[1].file).count() as u32;
            let doubt = ranking::doubt(&file, &chain);
            (id, SelectedTest { file, depth, reason, runnable: true, chain: chain.steps, doubt })
        });
        explained.collect()
    }

    /// The tests that are seen to run a seed.
    fn running_tests(&self, seeds: &Seeds, goals: &Goals) -> Vec<(FileId, SelectedTest)> {
        let mut tests = self.explain(goals, TestReason::Reference);
        for (_, test) in tests.iter_mut().filter(|(_, test)| test.chain.len() == 1 && seeds.paths.contains(&test.file))
        {
            test.reason = TestReason::Changed;
        }
        tests
    }

    /// The tests that are seen to run a seed, or to belong with one.
    fn known_tests(&self, seeds: &Seeds, goals: &Goals) -> BTreeMap<FileId, SelectedTest> {
        let (graph, files) = (self.graph, self.uses.files());
        let mut lonely = seeds.files(graph);
        for item in seeds.items().filter(|&item| self.is_tested(item)) {
            lonely.remove(&item.file(symbols_of(graph)));
        }
        let neighbours = Goals::running(graph, self.uses, lonely.into_iter().map(Item::File));
        let mut selected = BTreeMap::from_iter(self.explain(&neighbours, TestReason::Nearby));
        let former = seeds.former_tests.iter().filter_map(|test| Some((graph.find(&test.file)?, test.clone())));
        selected.extend(former.filter(|&(file, _)| files.is_runnable(file)));
        selected.extend(self.running_tests(seeds, goals));

        let named = NamedTests::new(graph);
        let mut seen = BTreeSet::new();
        for file in seeds.files(graph) {
            for test in named.of(file).into_iter().filter(|&test| files.is_runnable(test) && seen.insert(test)) {
                match selected.get_mut(&test).filter(|known| known.reason < TestReason::Nearby) {
                    Some(known) => known.doubt = known.doubt.min(ranking::NO_CHAIN) - ranking::NAMED_FOR_SEED,
                    None => {
                        selected.insert(test, SelectedTest::named_for(graph, test, file, 1));
                    }
                }
            }
        }
        selected
    }

    /// The unseen sources that lead to the goals, and the tests that get there only with what one of them has made.
    fn unseen_ways(&self, seeds: &Seeds, goals: &Goals) -> (Vec<UnknownReach>, Vec<FileId>) {
        let nodes: Vec<NodeId> = goals.all().collect();
        let Reaching { callers, lenders, starts, by_program } =
            self.unseen.roots_of(self.uses, &self.ways_back, &nodes);
        let (is_known, may_borrow) = (self.spread.tests_reaching(&nodes), self.spread.tests_reaching(&starts));
        let suite = self.uses.files().suite().iter().enumerate();
        let borrowers: Vec<FileId> =
            suite.filter(|&(test, _)| may_borrow[test] && !is_known[test]).map(|(_, &id)| id).collect();
        let mut causes: Vec<_> = callers.iter().map(|root| root.cause(self.graph, self.uses)).collect();
        if by_program || !borrowers.is_empty() {
            let lent = lenders.iter().map(|root| root.cause(self.graph, self.uses));
            causes.extend(lent.map(|cause| UnknownReach { audience: Audience::Drivers, ..cause }));
        }
        causes.retain(|cause| !seeds.is_inert(&cause.file));
        let borrowers = if causes.is_empty() { Vec::new() } else { borrowers };
        (causes, borrowers)
    }

    /// Why the answer is incomplete, with one cause for each file, and the tests that no cause's audience need hold.
    fn causes(&self, seeds: &Seeds, goals: &Goals) -> (Vec<UnknownReach>, Vec<FileId>) {
        let mut causes = seeds.unknown.clone();
        causes.extend(roots::of_seeds(self.graph, self.uses, &self.premises, seeds));
        let (unseen, borrowers) = self.unseen_ways(seeds, goals);
        causes.extend(unseen);
        causes.extend(seeds.former_causes.iter().cloned());
        let mut merged: Vec<UnknownReach> = Vec::new();
        let mut positions = BTreeMap::new();
        for cause in causes.into_iter().filter(|cause| !seeds.is_inert(&cause.file)) {
            let position = *positions.entry((cause.file.clone(), cause.audience)).or_insert(merged.len());
            match merged.get_mut(position) {
                None => merged.push(cause),
                Some(first) => {
                    if let (Some(entry), Some(other)) = (&mut first.settlement, &cause.settlement) {
                        entry.absorb(other);
                    }
                }
            }
        }
        if !merged.is_empty() {
            let tests = selectors_of_suite(self.graph, self.uses.files().suite());
            merged.iter_mut().flat_map(|cause| &mut cause.settlement).for_each(|entry| entry.start_at(&tests));
        }
        (merged, borrowers)
    }

    /// What the seeds could reach, as far as it does not depend on the tests that exist now.
    pub(crate) fn before_widening(&self, seeds: &Seeds) -> (Vec<SelectedTest>, Vec<UnknownReach>) {
        let goals = Goals::of_seeds(self.graph, self.uses, seeds);
        let tests = self.running_tests(seeds, &goals).into_iter().map(|(_, test)| test);
        let (causes, borrowers) = self.causes(seeds, &goals);
        (tests.chain(borrowers.into_iter().map(|file| SelectedTest::unseen(self.graph, file))).collect(), causes)
    }

    /// The tests for `seeds`. `limits` are further causes of an incomplete answer, which the caller met.
    pub fn select(&self, seeds: &Seeds, limits: Vec<UnknownReach>) -> TestSelection {
        let (suite, seeds) = (self.uses.files().suite(), &*seeds.without_inert(self.graph));
        let goals = Goals::of_seeds(self.graph, self.uses, seeds);
        let (mut selected, (mut unknown, borrowers)) =
            rayon::join(|| self.known_tests(seeds, &goals), || self.causes(seeds, &goals));
        unknown.extend(limits);
        let drives = self.spread.tests_reaching(&[self.uses.id(Node::Driver)]);
        for file in audience::of(self.graph, &self.premises, suite, &drives, &unknown).into_iter().chain(borrowers) {
            selected.entry(file).or_insert_with(|| SelectedTest::unseen(self.graph, file));
        }
        let mut tests: Vec<_> = selected.into_values().collect();
        ranking::rank(&mut tests);
        TestSelection { targets: seeds.labels(), tests, suite: suite.len(), unknown }
    }
}
