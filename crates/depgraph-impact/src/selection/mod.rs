//! Which tests to run.
//!
//! [`flow`] turns the graph into arrows that mean "running this may run that", and [`exposure`] adds those that only
//! a name shows. [`spread`] finds what each test can run, and [`chains`] says why. Tests that are named for a seed's
//! file are added, and if no test reaches a seed, those that use the rest of its file.
//!
//! Then comes what cannot be seen. [`roots`] lists the code that has an unseen caller, and [`unseen`] finds which of it
//! can run a seed. Each such root makes the answer incomplete, and adds its [`audience`] to the tests.

mod audience;
mod callbacks;
mod chains;
mod exposure;
mod flow;
mod loading;
mod nodes;
mod roots;
mod spread;
mod unseen;

use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::{FileId, Graph};

pub(crate) use self::audience::Audience;
use self::chains::Chains;
use self::flow::Flow;
use self::loading::Loading;
use self::nodes::{Node, Nodes};
use self::spread::Spread;
use self::unseen::UnseenRuns;
use crate::conventions::{NamedTests, is_runnable};
use crate::seeds::{Item, symbols_of};
use crate::{Seeds, UnknownReach, readers};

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
    /// The answer is incomplete, and this test may run the change through what cannot be seen.
    Unseen,
}

impl TestReason {
    /// The lower-case name used in JSON.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Changed => "changed",
            Self::Reference => "reference",
            Self::Name => "name",
            Self::Nearby => "nearby",
            Self::Unseen => "unseen",
        }
    }
}

/// A test file to run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SelectedTest {
    /// Its path.
    pub file: String,
    /// How many hops from file to file lie between it and the change, or 0 if the way is not known.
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
            (test.reason.max(TestReason::Name), test.depth, test.reason, guesses, test.chain.len())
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
    /// Every test file that may be affected. Those that are known come first, nearest first.
    pub tests: Vec<SelectedTest>,
    /// How many test files the project has.
    pub suite: usize,
    /// Why the answer is incomplete, nearest first. It is complete only if this is empty.
    pub unknown: Vec<UnknownReach>,
}

/// What every test of a project can run.
pub(crate) struct Runs<'a> {
    graph: &'a Graph,
    seeds: &'a Seeds,
    suite: Vec<FileId>,
    flow: Flow<'a>,
    spread: Spread,
    loading: Loading<'a>,
    unseen: UnseenRuns<'a>,
}

impl<'a> Runs<'a> {
    pub(crate) fn new(graph: &'a Graph, seeds: &'a Seeds) -> Self {
        let suite: Vec<FileId> = graph.file_ids().filter(|&id| is_runnable(graph, id)).collect();
        let loading = Loading::new(graph, seeds, &suite);
        let mut flow = Flow::new(graph, seeds, &suite);
        exposure::add(&mut flow, &loading);
        let tests: Vec<Node> = suite.iter().map(|&file| flow.nodes.test(file)).collect();
        let spread = Spread::new(flow.nodes.len(), &flow.arrows, &tests);
        let unseen = UnseenRuns::new(&flow, &spread, roots::find(&flow, &spread, &loading));
        Self { graph, seeds, suite, flow, spread, loading, unseen }
    }

    /// The nodes that stand for an item: for a file, also everything in it.
    fn goals(&self, item: Item) -> impl Iterator<Item = Node> {
        let inside =
            if let Item::File(file) = item { Some(symbols_of(self.graph).in_file(file).skip(1)) } else { None };
        inside.into_iter().flatten().map(Item::Symbol).chain([item]).map(|item| self.flow.nodes.running(item))
    }

    fn seed_goals(&self) -> Vec<Node> {
        let loose = self.seeds.loose_uses.iter().map(|loose| self.flow.nodes.running(loose.from));
        let readers = readers::of_source(self.graph, &self.seeds.paths).map(|id| self.flow.nodes.symbol(id));
        let loads =
            self.seeds.items().filter_map(|item| callbacks::file_that_runs(self.graph, item)).map(Nodes::loaded);
        self.seeds.items().flat_map(|item| self.goals(item)).chain(loose).chain(readers).chain(loads).collect()
    }

    /// Whether some test may run `item`.
    pub(crate) fn is_reached(&self, item: Item) -> bool {
        self.goals(item).any(|node| self.spread.share_a_test(node, node))
    }

    /// Whether something unseen may run `item`.
    pub(crate) fn has_unseen_caller(&self, item: Item) -> bool {
        self.goals(item).any(|node| self.unseen.reaches(node))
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

    /// The tests that are seen to run a seed, or to belong with one.
    fn known_tests(&self, goals: &[Node]) -> BTreeMap<FileId, SelectedTest> {
        let (graph, seeds) = (self.graph, self.seeds);
        let mut lonely = seeds.files(graph);
        for item in seeds.items().filter(|&item| self.is_reached(item)) {
            lonely.remove(&item.file(symbols_of(graph)));
        }
        let neighbours: Vec<_> = lonely.iter().flat_map(|&file| self.goals(Item::File(file))).collect();
        let mut selected = BTreeMap::from_iter(self.explain(&neighbours, TestReason::Nearby));
        let former = seeds.former_tests.iter().filter_map(|test| Some((graph.find(&test.file)?, test.clone())));
        selected.extend(former.filter(|(file, _)| self.suite.binary_search(file).is_ok()));
        selected.extend(self.explain(goals, TestReason::Reference));

        let named = NamedTests::new(graph);
        for file in seeds.files(graph) {
            for test in named.of(file).into_iter().filter(|test| self.suite.binary_search(test).is_ok()) {
                if selected.get(&test).is_none_or(|known| known.reason == TestReason::Nearby) {
                    selected.insert(test, SelectedTest::named_for(graph, test, file, 1));
                }
            }
        }
        selected
    }

    /// Why the answer is incomplete, with one cause for each file.
    fn causes(&self, goals: &[Node]) -> Vec<UnknownReach> {
        let mut causes = self.seeds.unknown.clone();
        causes.extend(roots::of_seeds(self.graph, self.seeds, &self.loading));
        causes.extend(self.unseen.causes(&self.flow, &self.spread, goals));
        causes.extend(self.seeds.former_causes.iter().cloned());
        let mut seen = BTreeSet::new();
        causes.retain(|cause| seen.insert((cause.file.clone(), cause.audience)));
        causes
    }

    /// What the seeds could reach, as far as it does not depend on the tests that exist now.
    pub(crate) fn before_widening(&self) -> (Vec<SelectedTest>, Vec<UnknownReach>) {
        let goals = self.seed_goals();
        let tests = self.explain(&goals, TestReason::Reference).into_iter().map(|(_, test)| test);
        (tests.collect(), self.causes(&goals))
    }

    /// The answer. `limits` are further causes, which the caller met.
    pub(crate) fn select(&self, limits: Vec<UnknownReach>) -> TestSelection {
        let goals = self.seed_goals();
        let mut selected = self.known_tests(&goals);
        let mut unknown = self.causes(&goals);
        unknown.extend(limits);
        let drives = self.spread.tests_reaching(&[self.flow.nodes.driver()]);
        for file in audience::of(self.graph, &self.loading, &self.suite, &drives, &unknown) {
            selected.entry(file).or_insert_with(|| SelectedTest {
                file: self.graph.file(file).path.clone(),
                depth: 0,
                reason: TestReason::Unseen,
                runnable: true,
                chain: Vec::new(),
            });
        }
        let mut tests: Vec<_> = selected.into_values().collect();
        SelectedTest::rank(&mut tests);
        TestSelection { targets: self.seeds.labels(), tests, suite: self.suite.len(), unknown }
    }
}

/// Selects every test file that may run any of the seeds, however far away. What cannot be seen widens the answer, so
/// a graph without symbols gives the whole suite.
pub fn select_tests(graph: &Graph, seeds: &Seeds) -> TestSelection {
    Runs::new(graph, seeds).select(Vec::new())
}
