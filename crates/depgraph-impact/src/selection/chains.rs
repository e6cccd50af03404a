//! Explains a selection. One search back from the seeds gives every node its distance; each test then walks downhill,
//! choosing where it can the arrows that hold for that test.

use std::collections::VecDeque;

use depgraph_core::Graph;

use super::flow::{Arrow, Flow};
use super::nodes::Node;
use super::spread::{Adjacency, Spread};
use crate::Step;
use crate::seeds::{Item, symbols_of};

/// A longer chain skips from here to its end.
const MOST_STEPS: usize = 24;
/// How many ways on are weighed for a chain. It changes only which one is shown.
const MOST_CHOICES: usize = 16;
const UNREACHED: u32 = u32::MAX;

pub(super) struct Chains<'a> {
    graph: &'a Graph,
    flow: &'a Flow<'a>,
    spread: &'a Spread,
    /// The distance of each node, and the seed that is so near.
    nearest: Vec<(u32, Node)>,
    downhill: Vec<Arrow>,
    by_source: Adjacency,
}

impl<'a> Chains<'a> {
    pub(super) fn new(graph: &'a Graph, flow: &'a Flow<'a>, spread: &'a Spread, goals: &[Node]) -> Self {
        let count = flow.nodes.len();
        let incoming = Adjacency::new(count, &flow.arrows, |arrow| arrow.to);
        let mut nearest = vec![(UNREACHED, 0); count];
        let mut queue = VecDeque::new();
        for &goal in goals {
            if std::mem::replace(&mut nearest[goal as usize], (0, goal)).0 != 0 {
                queue.push_back(goal);
            }
        }
        let mut downhill = Vec::new();
        while let Some(node) = queue.pop_front() {
            let (distance, goal) = nearest[node as usize];
            let open = |arrow: &&Arrow| !arrow.mirror && spread.share_a_test(arrow.from, arrow.guard);
            for arrow in incoming.of(node, &flow.arrows).filter(open) {
                let source = &mut nearest[arrow.from as usize];
                if source.0 == UNREACHED {
                    *source = (distance + 1, goal);
                    queue.push_back(arrow.from);
                }
                if source.0 == distance + 1 {
                    downhill.push(*arrow);
                }
            }
        }
        let by_source = Adjacency::new(count, &downhill, |arrow| arrow.from);
        Self { graph, flow, spread, nearest, downhill, by_source }
    }

    /// From the test at `root`, which is number `test`, to a seed. `None` if there is no way.
    pub(super) fn of(&self, test: usize, root: Node) -> Option<Vec<Step>> {
        if self.nearest[root as usize].0 == UNREACHED {
            return None;
        }
        let mut steps: Vec<Step> = Vec::new();
        let mut node = root;
        let mut by_name = false;
        loop {
            let choices = || self.by_source.of(node, &self.downhill).take(MOST_CHOICES);
            let holds = |arrow: &&Arrow| self.spread.reaches(test, arrow.guard) && self.spread.reaches(test, arrow.to);
            // A test function says more than the import above it.
            let in_function =
                |arrow: &&Arrow| node == root && matches!(self.flow.nodes.item(arrow.to), Some(Item::Symbol(_)));
            let next = choices().find(in_function).or_else(|| choices().find(holds)).or_else(|| choices().next());
            match self.flow.nodes.item(node) {
                // The next step names the test file anyway, unless it is a `conftest.py`.
                Some(item) if node == root && next.is_some_and(|arrow| self.in_same_file(item, arrow.to)) => {}
                Some(item) if next.is_some() && item.is_stand_in(symbols_of(self.graph)) => {}
                Some(item) => {
                    let line = next.map(|arrow| arrow.line).filter(|&line| line > 0);
                    steps.push(Step::new(self.graph, item, line, std::mem::take(&mut by_name)));
                }
                None => by_name |= self.flow.nodes.is_name(node),
            }
            let Some(next) = next else { return Some(steps) };
            node = if steps.len() < MOST_STEPS { next.to } else { self.nearest[node as usize].1 };
        }
    }

    fn in_same_file(&self, item: Item, node: Node) -> bool {
        let symbols = symbols_of(self.graph);
        self.flow.nodes.item(node).is_some_and(|other| other.file(symbols) == item.file(symbols))
    }
}
