//! The arrows that a run follows, packed by node. A search of the whole graph mostly waits for memory, so each finds
//! all that it needs of a node in one place.

use depgraph_core::Graph;
use depgraph_core::uses::{Arrow, NodeId, UseGraph};

use super::costs;
use super::premises::Premises;

/// A way on from a node: once that and `guard` are reached, so is `to`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Way {
    pub(super) guard: NodeId,
    pub(super) to: NodeId,
}

/// An arrow, seen from its end.
#[derive(Clone, Copy)]
pub(super) struct WayBack {
    pub(super) from: NodeId,
    /// It is `from` if the arrow has none.
    pub(super) guard: NodeId,
    /// Its position in [`UseGraph::arrows`].
    pub(super) arrow: u32,
    pub(super) cost: u8,
}

/// A list for each node.
pub(super) struct ByNode<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> ByNode<T> {
    /// `keys` has the node of each of `items`, and is cheaper to go through. Each list keeps their order.
    fn new(nodes: usize, keys: impl Iterator<Item = NodeId>, items: impl Iterator<Item = (NodeId, T)>) -> Self {
        let mut starts = vec![0_u32; nodes + 2];
        keys.for_each(|node| starts[node.index() + 2] += 1);
        for node in 2..starts.len() {
            starts[node] += starts[node - 1];
        }
        // Until its list is full, the start of the next node is the place for a node's next item.
        let mut items = items.peekable();
        let mut packed = items.peek().map_or_else(Vec::new, |&(_, any)| vec![any; starts[nodes + 1] as usize]);
        items.for_each(|(node, item)| {
            let place = &mut starts[node.index() + 1];
            packed[*place as usize] = item;
            *place += 1;
        });
        Self { starts, items: packed }
    }

    pub(super) fn from_items(nodes: usize, items: &(impl Iterator<Item = (NodeId, T)> + Clone)) -> Self {
        Self::new(nodes, items.clone().map(|(node, _)| node), items.clone())
    }

    pub(super) fn of(&self, node: NodeId) -> &[T] {
        &self.items[self.starts[node.index()] as usize..self.starts[node.index() + 1] as usize]
    }

    pub(super) fn node_count(&self) -> usize {
        self.starts.len() - 2
    }
}

/// A guarded arrow is among the ways of both its start and its guard, since either may be reached last.
pub(super) fn forward(uses: &UseGraph, premises: &Premises) -> ByNode<Way> {
    let ways = uses.arrows().iter().filter(|arrow| premises.follows(arrow)).flat_map(|arrow| {
        let &Arrow { from, guard, to, .. } = arrow;
        let waiting = arrow.is_guarded().then_some((guard, Way { guard: from, to }));
        std::iter::once((from, Way { guard, to })).chain(waiting)
    });
    ByNode::from_items(uses.node_count(), &ways)
}

pub(super) fn backward(graph: &Graph, uses: &UseGraph, premises: &Premises) -> ByNode<WayBack> {
    let followed = uses.arrows().iter().zip(0..).filter(|(arrow, _)| premises.follows(arrow));
    let ways = followed.clone().map(|(arrow, position)| {
        let cost = u8::try_from(costs::of(graph, uses, arrow)).unwrap_or(u8::MAX);
        (arrow.to, WayBack { from: arrow.from, guard: arrow.guard, arrow: position, cost })
    });
    ByNode::new(uses.node_count(), followed.map(|(arrow, _)| arrow.to), ways)
}
