//! What the unseen sources can run, and which of them lead to a change.

use std::collections::VecDeque;

use depgraph_core::uses::{Node, NodeId, UseGraph};

use super::roots::Root;
use super::spread::Spread;
use super::ways::{ByNode, Way, WayBack};

/// Unseen code runs either as a program of its own, or inside a process that a test or such a program has started.
pub(super) struct UnseenRuns {
    programs: Flow,
    in_process: Flow,
}

impl UnseenRuns {
    pub(super) fn new(uses: &UseGraph, ways: &ByNode<Way>, spread: &Spread, roots: Vec<Root>) -> Self {
        let (programs, others) = roots.into_iter().partition(Root::is_program);
        let programs = Flow::new(uses, ways, programs, vec![false; uses.node_count()]);
        // Within a process, each side may use the objects that the other has made.
        let nodes = (0..uses.node_count()).map(NodeId::new);
        let is_given = nodes.map(|node| programs.reaches(node) || spread.is_tested(node)).collect();
        Self { in_process: Flow::new(uses, ways, others, is_given), programs }
    }

    pub(super) fn reaches(&self, node: NodeId) -> bool {
        self.in_process.reaches(node) || self.programs.reaches(node)
    }

    /// The roots that can run any of `goals`, nearest first.
    pub(super) fn roots_of(&self, uses: &UseGraph, ways: &ByNode<WayBack>, goals: &[NodeId]) -> Vec<&Root> {
        let flows = [&self.in_process, &self.programs];
        let mut roots: Vec<_> = flows.into_iter().flat_map(|flow| flow.roots_of(uses, ways, goals)).collect();
        roots.sort_by_key(|&(distance, _)| distance);
        roots.into_iter().map(|(_, root)| root).collect()
    }
}

/// What some roots can run.
struct Flow {
    /// Sorted by their numbers.
    roots: Vec<Root>,
    is_reached: Vec<bool>,
    /// What happens in the same process without them. It opens guarded arrows, and starts nothing.
    is_given: Vec<bool>,
}

impl Flow {
    fn new(uses: &UseGraph, ways: &ByNode<Way>, roots: Vec<Root>, is_given: Vec<bool>) -> Self {
        let mut pending: Vec<NodeId> = roots.iter().map(|root| uses.id(Node::Unseen(root.number))).collect();
        let mut flow = Self { roots, is_reached: vec![false; uses.node_count()], is_given };
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut flow.is_reached[node.index()], true) {
                let open = ways.of(node).iter().filter(|way| flow.happens(way.guard));
                pending.extend(open.map(|way| way.to).filter(|&to| !flow.reaches(to)));
            }
        }
        flow
    }

    fn reaches(&self, node: NodeId) -> bool {
        self.is_reached[node.index()]
    }

    fn happens(&self, node: NodeId) -> bool {
        self.reaches(node) || self.is_given[node.index()]
    }

    /// The roots that can run any of `goals`, each with its distance.
    fn roots_of(&self, uses: &UseGraph, ways: &ByNode<WayBack>, goals: &[NodeId]) -> Vec<(u32, &Root)> {
        let (mut roots, mut is_seen) = (Vec::new(), vec![false; uses.node_count()]);
        let mut is_new = |node: NodeId| self.reaches(node) && !std::mem::replace(&mut is_seen[node.index()], true);
        let mut queue: VecDeque<_> = goals.iter().filter(|&&goal| is_new(goal)).map(|&goal| (0, goal)).collect();
        while let Some((distance, node)) = queue.pop_front() {
            if let Node::Unseen(number) = uses.node(node)
                && let Ok(position) = self.roots.binary_search_by_key(&number, |root| root.number)
            {
                roots.push((distance, &self.roots[position]));
            }
            for way in ways.of(node).iter().filter(|way| self.happens(way.from) && self.happens(way.guard)) {
                let starts = [way.from, way.guard].into_iter().filter(|&start| is_new(start));
                queue.extend(starts.map(|start| (distance + 1, start)));
            }
        }
        roots
    }
}
