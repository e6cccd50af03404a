//! Which tests to run: a search forward through the graph of uses, from every test at once.
//!
//! [`spread`] finds what each test can run, [`chains`] says why, and [`ranking`] orders them. Tests that are named for a seed's file are added,
//! and if no test reaches a seed, those that use the rest of its file.
//!
//! Then comes what cannot be seen. [`roots`] lists the unseen sources that count under the [`premises`], and [`unseen`]
//! finds which of them can run a seed. Each of those makes the answer incomplete, and adds its [`audience`] to the tests.

mod audience;
mod chains;
mod costs;
mod goals;
mod premises;
mod ranking;
mod roots;
mod runs;
mod spread;
mod unseen;
mod ways;

use depgraph_core::uses::{UseGraph, symbols_of};
use depgraph_core::{FileId, Graph};

pub(crate) use self::audience::Audience;
pub(crate) use self::ranking::rank;
pub(crate) use self::roots::cause_of_sign;
pub use self::runs::TestRuns;
use crate::seeds::Item;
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
    /// The rule of a framework, or the declared link, by which the step before leads to it.
    pub rule: Option<&'static str>,
}

impl Step {
    pub(crate) fn new(graph: &Graph, item: Item, line: Option<u32>, by_name: bool) -> Self {
        let symbols = symbols_of(graph);
        let defined = if let Item::Symbol(id) = item { Some(symbols.get(id).line) } else { None };
        let file = graph.file(item.file(symbols)).path.clone();
        Self { file, symbol: item.name(symbols), line: line.or(defined), by_name, rule: None }
    }

    pub(crate) fn by_rule(self, rule: Option<&'static str>) -> Self {
        Self { rule, ..self }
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
    /// Whether a test runner takes it, which a helper or a file of fixtures is not.
    pub runnable: bool,
    /// From the test to the change.
    pub chain: Vec<Step>,
    /// How unlikely it is to run the change, beside the others of its selection.
    pub(crate) doubt: i64,
}

impl SelectedTest {
    pub(crate) fn named_for(graph: &Graph, test: FileId, subject: FileId, depth: u32) -> Self {
        let chain = [test, subject].map(|file| Step::new(graph, Item::File(file), None, file == subject)).into();
        let (file, doubt) = (graph.file(test).path.clone(), ranking::NO_CHAIN - ranking::NAMED_FOR_SEED);
        Self { file, depth, reason: TestReason::Name, runnable: true, chain, doubt }
    }

    fn unseen(graph: &Graph, test: FileId) -> Self {
        let file = graph.file(test).path.clone();
        Self { file, depth: 0, reason: TestReason::Unseen, runnable: true, chain: Vec::new(), doubt: 0 }
    }
}

/// The tests that a change calls for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TestSelection {
    /// The targets, or none for a diff.
    pub targets: Vec<String>,
    /// Every test file that may be affected. Those that are known come first, likeliest first.
    pub tests: Vec<SelectedTest>,
    /// How many test files the project has.
    pub suite: usize,
    /// Why the answer is incomplete, nearest first. It is complete only if this is empty.
    pub unknown: Vec<UnknownReach>,
}

/// Selects every test file that may run any of the seeds, however far away. What cannot be seen widens the answer, so
/// a graph without symbols gives the whole suite.
pub fn select_tests(graph: &Graph, seeds: &Seeds) -> TestSelection {
    TestRuns::new(graph, &UseGraph::new(graph), seeds).select(seeds, Vec::new())
}
