//! What the unseen sources can run, and which of them lead to a change.

use std::collections::VecDeque;

use depgraph_core::uses::{Arrow, Node, NodeId, UseGraph};

use super::premises::Premises;
use super::roots::Root;
use super::spread::Spread;

pub(super) struct UnseenRuns {
    /// Sorted by their numbers.
    roots: Vec<Root>,
    is_reached: Vec<bool>,
}

impl UnseenRuns {
    pub(super) fn new(uses: &UseGraph, premises: &Premises, spread: &Spread, roots: Vec<Root>) -> Self {
        let mut pending: Vec<NodeId> = roots.iter().map(|root| uses.id(Node::Unseen(root.number))).collect();
        let mut runs = Self { roots, is_reached: vec![false; uses.node_count()] };
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut runs.is_reached[node.index()], true) {
                let arrows = uses.arrows_from(node).chain(uses.arrows_guarded_by(node));
                let open = arrows.filter(|arrow| premises.follows(arrow) && runs.is_open(arrow, spread));
                pending.extend(open.map(|arrow| arrow.to).filter(|&to| !runs.reaches(to)));
            }
        }
        runs
    }

    pub(super) fn reaches(&self, node: NodeId) -> bool {
        self.is_reached[node.index()]
    }

    /// Unseen code runs in the same process as any test, so each may use the objects that the other has made.
    fn is_open(&self, arrow: &Arrow, spread: &Spread) -> bool {
        [arrow.from, arrow.guard].into_iter().all(|node| self.reaches(node) || spread.is_tested(node))
    }

    /// The roots that can run any of `goals`, nearest first.
    pub(super) fn roots_of(
        &self,
        uses: &UseGraph,
        premises: &Premises,
        spread: &Spread,
        goals: impl Iterator<Item = NodeId>,
    ) -> Vec<&Root> {
        let mut queue: VecDeque<NodeId> = goals.collect();
        let (mut roots, mut is_seen) = (Vec::new(), vec![false; uses.node_count()]);
        while let Some(node) = queue.pop_front() {
            if !self.reaches(node) || std::mem::replace(&mut is_seen[node.index()], true) {
                continue;
            }
            if let Node::Unseen(number) = uses.node(node) {
                roots.extend(self.roots.binary_search_by_key(&number, |root| root.number).map(|at| &self.roots[at]));
            }
            for arrow in uses.arrows_to(node).filter(|arrow| premises.follows(arrow) && self.is_open(arrow, spread)) {
                queue.push_back(arrow.from);
                queue.extend(arrow.is_guarded().then_some(arrow.guard));
            }
        }
        roots
    }
}
