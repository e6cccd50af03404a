//! The layer order: with the cuts removed, each node stands one above the highest of its dependencies.

use rustc_hash::FxHashSet;

use super::digraph::Digraph;
use crate::{NodeId, Projection};

impl Projection<'_> {
    /// The nodes in layers, from the top down. Every link leads to a lower layer, but for those in the tangles' cuts.
    pub fn layers(&self) -> Vec<Vec<NodeId>> {
        let tangles = self.tangles();
        let cut: FxHashSet<_> =
            tangles.iter().flat_map(|tangle| self.cut(tangle).links).map(|link| (link.from, link.to)).collect();
        let kept = self.links().iter().filter(|link| !cut.contains(&(link.from, link.to)));
        let graph = Digraph::new(self.nodes().len(), kept.map(|link| (link.from.index(), link.to.index(), 1)));

        let mut height = vec![0; graph.len()];
        for node in graph.components().flatten() {
            height[node] = graph.arcs_from(node).iter().map(|arc| height[arc.to] + 1).max().unwrap_or(0);
        }
        let mut layers = vec![Vec::new(); height.iter().max().map_or(0, |top| top + 1)];
        for node in self.node_ids() {
            layers[height[node.index()]].push(node);
        }
        layers.reverse();
        layers
    }
}
