//! A bare weighted graph on `0..len`, which is all that the cycle algorithms need to know.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

#[derive(Clone, Copy)]
pub(super) struct Arc {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) weight: u32,
}

pub(super) struct Digraph {
    arcs: Vec<Arc>,
    first_arc: Vec<usize>,
}

impl Digraph {
    /// `arcs` must be sorted by source, then by target, with no loop and no repeat.
    pub(super) fn new(len: usize, arcs: impl Iterator<Item = (usize, usize, u32)>) -> Self {
        let arcs: Vec<_> = arcs.map(|(from, to, weight)| Arc { from, to, weight }).collect();
        let first_arc = (0..=len).map(|node| arcs.partition_point(|arc| arc.from < node)).collect();
        Self { arcs, first_arc }
    }

    pub(super) fn len(&self) -> usize {
        self.first_arc.len() - 1
    }

    pub(super) fn arcs(&self) -> &[Arc] {
        &self.arcs
    }

    pub(super) fn arcs_from(&self, node: usize) -> &[Arc] {
        &self.arcs[self.first_arc[node]..self.first_arc[node + 1]]
    }

    /// The weight of the arc between two nodes, or 0.
    pub(super) fn weight(&self, from: usize, to: usize) -> u32 {
        let arcs = self.arcs_from(from);
        arcs.binary_search_by_key(&to, |arc| arc.to).map_or(0, |position| arcs[position].weight)
    }

    /// The part of the graph between the sorted `nodes`, each numbered by its position among them.
    pub(super) fn among(&self, nodes: &[usize]) -> Self {
        let arcs = nodes.iter().enumerate().flat_map(|(from, &node)| {
            self.arcs_from(node)
                .iter()
                .filter_map(move |arc| Some((from, nodes.binary_search(&arc.to).ok()?, arc.weight)))
        });
        Self::new(nodes.len(), arcs)
    }

    /// The strongly connected components, each after all that it depends on.
    pub(super) fn components(&self) -> impl Iterator<Item = Vec<usize>> {
        let mut graph = DiGraph::<(), ()>::with_capacity(self.len(), self.arcs.len());
        for _ in 0..self.len() {
            graph.add_node(());
        }
        graph.extend_with_edges(self.arcs.iter().map(|arc| (arc.from as u32, arc.to as u32)));
        // Tarjan's algorithm would save a pass, but petgraph's recurses.
        kosaraju_scc(&graph).into_iter().map(|component| component.into_iter().map(NodeIndex::index).collect())
    }

    /// The components of more than one node, sorted inside and out.
    pub(super) fn tangles(&self) -> Vec<Vec<usize>> {
        let mut tangles: Vec<_> = self.components().filter(|component| component.len() > 1).collect();
        for tangle in &mut tangles {
            tangle.sort_unstable();
        }
        tangles.sort_unstable();
        tangles
    }

    /// The weight of the arcs that lead to a lower rank.
    pub(super) fn backward_weight(&self, rank: &[usize]) -> u64 {
        self.arcs.iter().filter(|arc| rank[arc.from] > rank[arc.to]).map(|arc| u64::from(arc.weight)).sum()
    }

    /// No cut of a tangle is lighter: it takes one arc of each mutual pair, and at least one arc.
    pub(super) fn cut_lower_bound(&self) -> u64 {
        let pairs = self.arcs.iter().filter(|arc| arc.from < arc.to);
        let mutual: u64 = pairs.map(|arc| u64::from(arc.weight.min(self.weight(arc.to, arc.from)))).sum();
        mutual.max(self.arcs.iter().map(|arc| u64::from(arc.weight)).min().unwrap_or(0))
    }
}
