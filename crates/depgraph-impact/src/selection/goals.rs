//! The nodes at which a test meets a change.

use depgraph_core::uses::{Arrow, Effect, Node, NodeId, UseGraph, runs_on_load, symbols_of};
use depgraph_core::{Graph, SymbolKind};

use crate::seeds::Item;
use crate::{Seeds, readers};

#[derive(Default)]
pub(super) struct Goals {
    /// A test that reaches one of these is affected.
    pub(super) nodes: Vec<NodeId>,
    /// So is one that reaches the start of one of these, which needs the shape of a seed without running it.
    pub(super) last_steps: Vec<Arrow>,
}

impl Goals {
    /// For running any of `items`.
    pub(super) fn running(graph: &Graph, uses: &UseGraph, items: impl IntoIterator<Item = Item>) -> Self {
        let nodes = items.into_iter().flat_map(|item| item.with_contents(symbols_of(graph)));
        Self { nodes: nodes.map(|item| uses.id(item.node())).collect(), last_steps: Vec::new() }
    }

    /// For being affected by a change to any of `items`.
    pub(super) fn changing(graph: &Graph, uses: &UseGraph, items: impl IntoIterator<Item = Item>) -> Self {
        let nodes = Self::running(graph, uses, items).nodes;
        let arrows = nodes.iter().flat_map(|&node| uses.arrows_to(node));
        Self { last_steps: arrows.filter(|arrow| arrow.effect == Effect::NeedsShape).copied().collect(), nodes }
    }

    pub(super) fn of_seeds(graph: &Graph, uses: &UseGraph, seeds: &Seeds) -> Self {
        let symbols = symbols_of(graph);
        let mut goals = Self::changing(graph, uses, seeds.items());
        let loose = seeds.loose_uses.iter().map(|loose| loose.from.node());
        let readers = readers::of_source(graph, &seeds.paths).map(|id| Node::running(symbols, id));
        let loads = seeds.items().filter_map(|item| loading_that_evaluates(graph, item));
        goals.nodes.extend(loose.chain(readers).chain(loads).map(|node| uses.id(node)));
        goals
    }

    /// Every node that it is enough to reach.
    pub(super) fn all(&self) -> impl Iterator<Item = NodeId> {
        self.nodes.iter().copied().chain(self.last_steps.iter().map(|arrow| arrow.from))
    }
}

/// The loading of a file evaluates a variable for its effect, if its value calls the project's code.
fn loading_that_evaluates(graph: &Graph, item: Item) -> Option<Node> {
    let (symbols, Item::Symbol(id)) = (symbols_of(graph), item) else { return None };
    let is_variable = symbols.get(id).kind == SymbolKind::Variable;
    let has_effect = is_variable && symbols.references_from(id).any(|reference| runs_on_load(graph, reference));
    has_effect.then(|| Node::Loaded(symbols.get(id).file))
}
