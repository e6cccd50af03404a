//! An order under search: each node has a position on the number line, so that moving one disturbs no other.

use super::digraph::Digraph;

/// An arc as one of its ends sees it.
#[derive(Clone, Copy)]
pub(super) struct Neighbour {
    node: u32,
    arc: u32,
    pub(super) weight: u32,
    pub(super) outgoing: bool,
}

impl Neighbour {
    pub(super) fn node(self) -> usize {
        self.node as usize
    }

    /// The same number at both ends, below [`Line::arcs`].
    pub(super) fn arc(self) -> usize {
        self.arc as usize
    }
}

pub(super) struct Line {
    pub(super) neighbours: Vec<Vec<Neighbour>>,
    pub(super) position: Vec<f64>,
    pub(super) arcs: usize,
}

impl Line {
    pub(super) fn new(graph: &Digraph) -> Self {
        let mut neighbours = vec![Vec::new(); graph.len()];
        for (number, arc) in (0..).zip(graph.arcs()) {
            // Of a mutual pair, only the difference depends on the order.
            let weight = arc.weight.saturating_sub(graph.weight(arc.to, arc.from));
            if weight > 0 {
                neighbours[arc.from].push(Neighbour { node: arc.to as u32, arc: number, weight, outgoing: true });
                neighbours[arc.to].push(Neighbour { node: arc.from as u32, arc: number, weight, outgoing: false });
            }
        }
        Self { neighbours, position: vec![0.0; graph.len()], arcs: graph.arcs().len() }
    }

    pub(super) fn place(&mut self, rank: &[usize]) {
        self.position = rank.iter().map(|&rank| rank as f64).collect();
    }

    pub(super) fn ranks(&self) -> Vec<usize> {
        let mut order: Vec<_> = self.position.iter().copied().zip(0..).collect();
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut rank = vec![0; order.len()];
        for (place, (_, node)) in order.into_iter().enumerate() {
            rank[node] = place;
        }
        rank
    }

    /// Evens out the positions, which keeps the gaps from shrinking to nothing.
    pub(super) fn spread(&mut self) {
        self.place(&self.ranks());
    }
}
