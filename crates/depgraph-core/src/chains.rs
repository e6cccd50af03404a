//! Shortest chains of dependencies, by breadth-first search.

use std::collections::VecDeque;

use crate::{Link, NodeId, Projection};

impl Projection<'_> {
    /// A chain of at least one link, and as few as possible, from any of `from` to any of `to`.
    pub fn shortest_chain(&self, from: &[NodeId], to: &[NodeId]) -> Option<Vec<&Link>> {
        let mut is_goal = vec![false; self.nodes().len()];
        let mut is_seen = is_goal.clone();
        let mut reached_by: Vec<Option<&Link>> = vec![None; self.nodes().len()];
        for node in to {
            is_goal[node.index()] = true;
        }
        for node in from {
            is_seen[node.index()] = true;
        }
        let mut queue: VecDeque<_> = from.iter().copied().collect();
        while let Some(node) = queue.pop_front() {
            for link in self.links_from(node) {
                if is_goal[link.to.index()] {
                    let mut chain: Vec<_> =
                        std::iter::successors(Some(link), |link| reached_by[link.from.index()]).collect();
                    chain.reverse();
                    return Some(chain);
                }
                if !std::mem::replace(&mut is_seen[link.to.index()], true) {
                    reached_by[link.to.index()] = Some(link);
                    queue.push_back(link.to);
                }
            }
        }
        None
    }
}
