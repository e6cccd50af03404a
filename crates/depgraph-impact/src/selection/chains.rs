//! Explains a selection. One search back from the seeds gives every node its distance; each test then walks downhill,
//! choosing where it can the arrows that hold for that test.

use std::collections::VecDeque;

use depgraph_core::uses::{Arrow, NodeId, symbols_of};

use super::goals::Goals;
use super::runs::TestRuns;
use crate::Step;
use crate::seeds::Item;
use crate::trail::Trail;

/// A longer chain skips from here to its end.
const MOST_STEPS: usize = 24;
/// How many ways on are weighed for a chain. It changes only which one is shown.
const MOST_CHOICES: usize = 16;

/// How far a node is from the nearest goal.
#[derive(Clone, Copy)]
struct Nearest {
    distance: u32,
    goal: NodeId,
}

pub(super) struct Chains<'a> {
    runs: &'a TestRuns<'a>,
    nearest: Vec<Option<Nearest>>,
    /// The arrows that lead one step nearer, sorted by their start.
    downhill: Vec<Arrow>,
}

impl<'a> Chains<'a> {
    pub(super) fn new(runs: &'a TestRuns<'a>, goals: &Goals) -> Self {
        let mut chains = Self { runs, nearest: vec![None; runs.uses.node_count()], downhill: Vec::new() };
        let mut queue = VecDeque::new();
        for &goal in &goals.nodes {
            if chains.nearest[goal.index()].replace(Nearest { distance: 0, goal }).is_none() {
                queue.push_back(goal);
            }
        }
        for arrow in &goals.last_steps {
            chains.step_back(arrow, &mut queue);
        }
        while let Some(node) = queue.pop_front() {
            let is_open =
                |arrow: &&Arrow| runs.premises.follows(arrow) && runs.spread.share_a_test(arrow.from, arrow.guard);
            for arrow in runs.uses.arrows_to(node).filter(is_open) {
                chains.step_back(arrow, &mut queue);
            }
        }
        chains.downhill.sort_by_key(|arrow| arrow.from);
        chains
    }

    fn step_back(&mut self, arrow: &Arrow, queue: &mut VecDeque<NodeId>) {
        let Some(Nearest { distance, goal }) = self.nearest[arrow.to.index()] else { return };
        let source = self.nearest[arrow.from.index()].get_or_insert_with(|| {
            queue.push_back(arrow.from);
            Nearest { distance: distance + 1, goal }
        });
        if source.distance == distance + 1 {
            self.downhill.push(*arrow);
        }
    }

    /// From the test at `root`, which is number `test`, to a seed.
    pub(super) fn of(&self, test: usize, root: NodeId) -> Vec<Step> {
        let mut trail = Trail::new(self.runs.graph, self.runs.uses);
        let mut node = root;
        while let Some(arrow) = self.way_on(test, node, node == root) {
            // The next step names the test file anyway, unless it is a file of fixtures.
            if !(node == root && self.stays_in_file(arrow)) {
                trail.follow(arrow);
            }
            let end = self.nearest[node.index()].filter(|_| trail.len() >= MOST_STEPS);
            node = end.map_or(arrow.to, |nearest| nearest.goal);
        }
        trail.end_at(node)
    }

    fn way_on(&self, test: usize, node: NodeId, is_root: bool) -> Option<&Arrow> {
        let TestRuns { uses, spread, .. } = self.runs;
        let start = self.downhill.partition_point(|arrow| arrow.from < node);
        let choices = || self.downhill[start..].iter().take_while(|arrow| arrow.from == node).take(MOST_CHOICES);
        let holds = |arrow: &&Arrow| spread.reaches(test, arrow.guard) && spread.reaches(test, arrow.to);
        // A test function says more than the import above it.
        let in_function = |arrow: &&Arrow| is_root && matches!(Item::at(uses.node(arrow.to)), Some(Item::Symbol(_)));
        choices().find(in_function).or_else(|| choices().find(holds)).or_else(|| choices().next())
    }

    fn stays_in_file(&self, arrow: &Arrow) -> bool {
        let file = |node| Item::at(self.runs.uses.node(node)).map(|item| item.file(symbols_of(self.runs.graph)));
        file(arrow.from) == file(arrow.to)
    }
}
