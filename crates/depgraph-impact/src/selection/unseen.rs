//! What the unseen callers can run, and which of them lead to a change.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::flow::{Arrow, Flow};
use super::nodes::Node;
use super::roots::Root;
use super::spread::{Adjacency, Spread};
use crate::UnknownReach;

pub(super) struct UnseenRuns<'a> {
    roots: Vec<Root<'a>>,
    is_reached: Vec<bool>,
}

impl<'a> UnseenRuns<'a> {
    pub(super) fn new(flow: &Flow, spread: &Spread, roots: Vec<Root<'a>>) -> Self {
        let mut pending: Vec<Node> = roots.iter().map(|root| root.node).collect();
        let mut runs = Self { roots, is_reached: vec![false; flow.nodes.len()] };
        let outgoing = Adjacency::new(flow.nodes.len(), &flow.arrows, |arrow| arrow.from);
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut runs.is_reached[node as usize], true) {
                let open = outgoing.of(node, &flow.arrows).filter(|arrow| runs.is_open(arrow, spread));
                pending.extend(open.map(|arrow| arrow.to).filter(|&to| !runs.reaches(to)));
            }
        }
        runs
    }

    pub(super) fn reaches(&self, node: Node) -> bool {
        self.is_reached[node as usize]
    }

    /// Unseen code runs in the same process as any test, so each may use the objects that the other has made.
    fn is_open(&self, arrow: &Arrow, spread: &Spread) -> bool {
        self.reaches(arrow.guard) || spread.share_a_test(arrow.guard, arrow.guard)
    }

    /// The roots that can run any of `goals`, nearest first.
    pub(super) fn causes(&self, flow: &Flow, spread: &Spread, goals: &[Node]) -> Vec<UnknownReach> {
        let mut queue: VecDeque<Node> = goals.iter().copied().filter(|&goal| self.reaches(goal)).collect();
        if queue.is_empty() {
            return Vec::new();
        }
        let mut roots_at: FxHashMap<Node, Vec<&Root>> = FxHashMap::default();
        for root in &self.roots {
            roots_at.entry(root.node).or_default().push(root);
        }
        let incoming = Adjacency::new(flow.nodes.len(), &flow.arrows, |arrow| arrow.to);
        let (mut causes, mut is_seen) = (Vec::new(), vec![false; flow.nodes.len()]);
        while let Some(node) = queue.pop_front() {
            if !std::mem::replace(&mut is_seen[node as usize], true) {
                causes.extend(roots_at.get(&node).into_iter().flatten().map(|root| root.cause(flow.graph)));
                let taken = |arrow: &&Arrow| self.reaches(arrow.from) && self.is_open(arrow, spread);
                queue.extend(incoming.of(node, &flow.arrows).filter(taken).map(|arrow| arrow.from));
            }
        }
        causes
    }
}
