//! Explains a selection, with the likeliest chain from each test to a seed.
//!
//! One search back from the seeds gives every node the least [cost](super::costs) that any test could have from there.
//! With that as its estimate, an A* search from each test finds the best way among the arrows that hold for that test.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use depgraph_core::FileId;
use depgraph_core::uses::{Arrow, Effect, Node, NodeId, symbols_of};
use rustc_hash::{FxHashMap, FxHashSet};

use super::costs::{self, CALL, Cost, LONG_SHOT};
use super::goals::Goals;
use super::runs::TestRuns;
use crate::Step;
use crate::seeds::Item;
use crate::trail::Trail;

/// A longer chain skips from here to its end.
const MOST_STEPS: usize = 24;
/// How many arrows the searches from all tests may look at, and how many each may in any case. One that runs out shows
/// the chain of some other test from where it got to. It changes only the order and the chain, never the selection.
const ARROW_BUDGET: usize = 2_000_000;
const LEAST_BUDGET: usize = 1_000;

/// The estimate of a node from which no test gets to a goal.
const NO_WAY: Cost = Cost::MAX;

pub(super) struct Chains<'a> {
    runs: &'a TestRuns<'a>,
    /// For each node, the cost of the best way on, for the test that has the best.
    estimates: Vec<Cost>,
    /// The first arrow of that way. A goal has none.
    onward: Vec<Option<&'a Arrow>>,
    last_steps: FxHashSet<(NodeId, NodeId)>,
    budget: usize,
}

/// The nodes that wait to be searched from, by their cost. There are few distinct costs.
type Queue = BTreeMap<Cost, Vec<NodeId>>;

pub(super) struct Chain {
    pub(super) steps: Vec<Step>,
    pub(super) cost: Cost,
    /// How many lines of the test's file start a chain that is about as good.
    pub(super) starts: usize,
}

impl<'a> Chains<'a> {
    /// For `tests` tests that reach the goals.
    pub(super) fn new(runs: &'a TestRuns<'a>, goals: &'a Goals, tests: usize) -> Self {
        let mut chains = Self {
            runs,
            estimates: vec![NO_WAY; runs.uses.node_count()],
            onward: vec![None; runs.uses.node_count()],
            last_steps: goals.last_steps.iter().map(|arrow| (arrow.from, arrow.to)).collect(),
            budget: (ARROW_BUDGET / tests.max(1)).max(LEAST_BUDGET),
        };
        let mut queue = Queue::new();
        for &goal in &goals.nodes {
            chains.improve(&mut queue, goal, 0, None);
        }
        for arrow in goals.last_steps.iter().filter(|arrow| runs.spread.is_tested(arrow.from)) {
            chains.improve(&mut queue, arrow.from, costs::of(runs.graph, runs.uses, arrow), Some(arrow));
        }
        while let Some((cost, mut nodes)) = queue.pop_first() {
            nodes.retain(|&node| chains.estimates[node.index()] == cost);
            nodes.sort_unstable();
            for way in nodes.into_iter().flat_map(|node| runs.ways_back.of(node)) {
                let cost = cost + Cost::from(way.cost);
                if cost < chains.estimates[way.from.index()] && runs.spread.share_a_test(way.from, way.guard) {
                    chains.improve(&mut queue, way.from, cost, Some(&runs.uses.arrows()[way.arrow as usize]));
                }
            }
        }
        chains
    }

    fn improve(&mut self, queue: &mut Queue, node: NodeId, cost: Cost, arrow: Option<&'a Arrow>) {
        if cost < self.estimates[node.index()] {
            (self.estimates[node.index()], self.onward[node.index()]) = (cost, arrow);
            queue.entry(cost).or_default().push(node);
        }
    }

    fn estimate(&self, node: NodeId) -> Option<Cost> {
        Some(self.estimates[node.index()]).filter(|&cost| cost != NO_WAY)
    }

    fn counts(&self, arrow: &Arrow) -> bool {
        self.runs.premises.follows(arrow)
            || (arrow.effect == Effect::NeedsShape && self.last_steps.contains(&(arrow.from, arrow.to)))
    }

    /// From `file`, which is number `test` of the suite, to a seed.
    pub(super) fn of(&self, test: usize, file: FileId) -> Chain {
        let root = self.runs.uses.id(Node::Test(file));
        let (arrows, cost) = self.best_way(test, root);
        let mut trail = Trail::new(self.runs.graph, self.runs.uses);
        for arrow in &arrows {
            // The next step names the test file anyway, unless it is a file of fixtures.
            let is_implied = arrow.from == root && self.file_at(arrow.to) == Some(file);
            if !is_implied && trail.len() < MOST_STEPS {
                trail.follow(arrow);
            }
        }
        let steps = trail.end_at(arrows.last().map_or(root, |arrow| arrow.to));
        Chain { steps, cost, starts: self.starts(test, file, cost) }
    }

    fn best_way(&self, test: usize, root: NodeId) -> (Vec<&'a Arrow>, Cost) {
        let TestRuns { graph, uses, spread, .. } = self.runs;
        let mut reached: FxHashMap<NodeId, (Cost, Option<&Arrow>)> = FxHashMap::from_iter([(root, (0, None))]);
        // Among equals, the way that has got furthest goes first, and then the one that was found first.
        let mut queue = BinaryHeap::from([(Reverse(self.estimate(root).unwrap_or(0)), 0, Reverse(0), root)]);
        let (mut end, mut spent) = (root, 0);
        while let Some((_, cost, _, node)) = queue.pop() {
            if reached[&node].0 < cost {
                continue;
            }
            end = node;
            if self.onward[node.index()].is_none() || spent > self.budget {
                break;
            }
            for arrow in uses.arrows_from(node) {
                spent += 1;
                let Some(rest) = self.estimate(arrow.to) else { continue };
                if !self.counts(arrow) || (arrow.is_guarded() && !spread.reaches(test, arrow.guard)) {
                    continue;
                }
                let cost = cost + costs::of(graph, uses, arrow);
                if reached.get(&arrow.to).is_none_or(|&(known, _)| cost < known) {
                    reached.insert(arrow.to, (cost, Some(arrow)));
                    queue.push((Reverse(cost + rest), cost, Reverse(spent), arrow.to));
                }
            }
        }
        let mut way: Vec<&Arrow> = std::iter::successors(reached[&end].1, |later| reached[&later.from].1).collect();
        way.reverse();
        let next = |node: NodeId| self.onward[node.index()];
        let borrowed = next(end).map_or(0, |_| LONG_SHOT + self.estimate(end).unwrap_or(0));
        way.extend(std::iter::successors(next(end), |earlier| next(earlier.to)));
        (way, reached[&end].0 + borrowed)
    }

    /// How many lines lead out of `file` and on to a goal at about the cost `best`.
    fn starts(&self, test: usize, file: FileId, best: Cost) -> usize {
        let TestRuns { graph, uses, spread, .. } = self.runs;
        let inside = Item::File(file).with_contents(symbols_of(graph)).map(|item| uses.id(item.node()));
        let leaving = inside.filter(|&node| self.estimate(node).is_some()).flat_map(|node| uses.arrows_from(node));
        let is_good = |arrow: &&Arrow| {
            self.estimate(arrow.to).is_some_and(|rest| rest + CALL <= best + CALL / 2)
                && arrow.effect == Effect::Runs
                && self.file_at(arrow.to) != Some(file)
                && spread.reaches(test, arrow.from)
        };
        leaving.filter(is_good).map(|arrow| arrow.line).collect::<FxHashSet<_>>().len()
    }

    fn file_at(&self, node: NodeId) -> Option<FileId> {
        Item::at(self.runs.uses.node(node)).map(|item| item.file(symbols_of(self.runs.graph)))
    }
}
