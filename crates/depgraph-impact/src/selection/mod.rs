//! Which tests to run.
//!
//! [`flow`] turns the graph into arrows that mean "running this may run that", [`spread`] finds what each test can
//! run, and [`chains`] says why. Tests that are named for a seed's file are added. If a seed is still reached by
//! nothing, something unseen may call it, so the tests that use the rest of its file are taken instead.

mod callbacks;
mod chains;
mod flow;
mod spread;

use std::collections::BTreeMap;

use depgraph_core::{FileId, Graph};

use self::chains::Chains;
use self::flow::{Flow, Node};
use self::spread::Spread;
use crate::conventions::{NamedTests, is_runnable};
use crate::seeds::{Item, symbols_of};
use crate::{Seeds, UnknownReach};

/// One link of a chain of dependencies.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// Its path.
    pub file: String,
    /// The definition, or `None` for the file's top level.
    pub symbol: Option<String>,
    /// Where it uses the next step, else where it is defined.
    pub line: Option<u32>,
    /// Whether the step before matches it by name alone.
    pub by_name: bool,
}

impl Step {
    pub(crate) fn new(graph: &Graph, item: Item, line: Option<u32>, by_name: bool) -> Self {
        let symbols = symbols_of(graph);
        let defined = if let Item::Symbol(id) = item { Some(symbols.get(id).line) } else { None };
        let file = graph.file(item.file(symbols)).path.clone();
        Self { file, symbol: item.name(symbols), line: line.or(defined), by_name }
    }
}

/// Why a test is to be run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum TestReason {
    /// It is itself a target, or has changed.
    Changed,
    /// A chain of references leads from it to the change.
    Reference,
    /// It is named for a file that the change affects.
    Name,
    /// No test is seen to reach the change, and this one uses the same file.
    Nearby,
}

impl TestReason {
    /// The lower-case name used in JSON.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Changed => "changed",
            Self::Reference => "reference",
            Self::Name => "name",
            Self::Nearby => "nearby",
        }
    }
}

/// A test file to run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SelectedTest {
    /// Its path.
    pub file: String,
    /// How many hops from file to file lie between it and the change.
    pub depth: u32,
    /// Why it is selected.
    pub reason: TestReason,
    /// Whether a test runner takes it, which a helper or a `conftest.py` is not.
    pub runnable: bool,
    /// From the test to the change.
    pub chain: Vec<Step>,
}

impl SelectedTest {
    pub(crate) fn named_for(graph: &Graph, test: FileId, subject: FileId, depth: u32) -> Self {
        let chain = [test, subject].map(|file| Step::new(graph, Item::File(file), None, file == subject)).into();
        Self { file: graph.file(test).path.clone(), depth, reason: TestReason::Name, runnable: true, chain }
    }

    /// Nearest first, and a sure chain before one that rests on names.
    pub(crate) fn rank(tests: &mut [Self]) {
        let key = |test: &Self| {
            let guesses = test.chain.iter().filter(|step| step.by_name).count();
            (test.reason == TestReason::Nearby, test.depth, test.reason, guesses, test.chain.len())
        };
        tests.sort_by(|a, b| key(a).cmp(&key(b)).then_with(|| a.file.cmp(&b.file)));
    }
}

/// The tests that a change calls for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TestSelection {
    /// The targets, or none for a diff.
    pub targets: Vec<String>,
    /// Nearest first.
    pub tests: Vec<SelectedTest>,
    /// How many test files the project has.
    pub suite: usize,
    /// What may affect any test at all. The selection is complete only if this is empty.
    pub unknown: Vec<UnknownReach>,
}

/// What every test of a project can run.
pub(crate) struct Runs<'a> {
    graph: &'a Graph,
    seeds: &'a Seeds,
    suite: Vec<FileId>,
    flow: Flow<'a>,
    spread: Spread,
}

impl<'a> Runs<'a> {
    pub(crate) fn new(graph: &'a Graph, seeds: &'a Seeds) -> Self {
        let suite: Vec<FileId> = graph.file_ids().filter(|&id| is_runnable(graph, id)).collect();
        let flow = Flow::new(graph, seeds, &suite);
        let roots: Vec<Node> = suite.iter().map(|&file| flow.nodes.test(file)).collect();
        let spread = Spread::new(flow.nodes.len(), &flow.arrows, &roots);
        Self { graph, seeds, suite, flow, spread }
    }

    /// The nodes that stand for an item: for a file, also everything in it.
    fn goals(&self, item: Item) -> impl Iterator<Item = Node> {
        let inside =
            if let Item::File(file) = item { Some(symbols_of(self.graph).in_file(file).skip(1)) } else { None };
        inside.into_iter().flatten().map(Item::Symbol).chain([item]).map(|item| self.flow.nodes.running(item))
    }

    fn seed_goals(&self) -> Vec<Node> {
        let loose = self.seeds.loose_uses.iter().map(|loose| self.flow.nodes.running(loose.from));
        self.seeds.items().flat_map(|item| self.goals(item)).chain(loose).collect()
    }

    /// Whether some test may run `item`.
    pub(crate) fn is_reached(&self, item: Item) -> bool {
        self.goals(item).any(|node| self.spread.share_a_test(node, node))
    }

    /// The test files that may run a seed, sorted.
    pub(crate) fn reaching_tests(&self) -> Vec<FileId> {
        let reaching = self.spread.tests_reaching(&self.seed_goals());
        self.suite.iter().zip(reaching).filter_map(|(&file, reaches)| reaches.then_some(file)).collect()
    }

    fn explain(&self, goals: &[Node], reason: TestReason) -> Vec<(FileId, SelectedTest)> {
        if goals.is_empty() {
            return Vec::new();
        }
        let chains = Chains::new(self.graph, &self.flow, &self.spread, goals);
        let reaching = self.spread.tests_reaching(goals);
        let explained = self.suite.iter().enumerate().filter(|&(test, _)| reaching[test]).filter_map(|(test, &id)| {
            let chain = chains.of(test, self.flow.nodes.test(id))?;
            let file = self.graph.file(id).path.clone();
            let depth = chain.windows(2).filter(|pair| pair[0].file != pair[1].file).count() as u32;
            let changed = chain.len() == 1 && reason == TestReason::Reference && self.seeds.paths.contains(&file);
            let reason = if changed { TestReason::Changed } else { reason };
            Some((id, SelectedTest { file, depth, reason, runnable: true, chain }))
        });
        explained.collect()
    }
}

/// Selects the test files that may run any of the seeds, however far away. It prefers an extra test to a missed one.
pub fn select_tests(graph: &Graph, seeds: &Seeds) -> TestSelection {
    let runs = Runs::new(graph, seeds);
    let mut lonely = seeds.files(graph);
    for item in seeds.items().filter(|&item| runs.is_reached(item)) {
        lonely.remove(&item.file(symbols_of(graph)));
    }
    let neighbours: Vec<_> = lonely.iter().flat_map(|&file| runs.goals(Item::File(file))).collect();
    let mut selected = BTreeMap::from_iter(runs.explain(&neighbours, TestReason::Nearby));
    selected.extend(runs.explain(&runs.seed_goals(), TestReason::Reference));

    let named = NamedTests::new(graph);
    for file in seeds.files(graph) {
        for test in named.of(file) {
            if selected.get(&test).is_none_or(|known| known.reason == TestReason::Nearby) {
                selected.insert(test, SelectedTest::named_for(graph, test, file, 1));
            }
        }
    }
    let mut tests: Vec<_> = selected.into_values().collect();
    SelectedTest::rank(&mut tests);
    TestSelection { targets: seeds.labels(), tests, suite: runs.suite.len(), unknown: seeds.unknown_reach(graph, true) }
}
