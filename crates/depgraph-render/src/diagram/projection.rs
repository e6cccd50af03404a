//! The picture of a projection.

use std::collections::BTreeSet;

use depgraph_core::{Grade, Level, Projection};

use super::{Diagram, NodeState};

/// How many boxes a picture has unless the user asks for more.
pub(crate) const DEFAULT_MAX_NODES: usize = 50;

impl Diagram {
    /// Every node and link of `projection`, with boxes numbered like its nodes and the links of the cuts dotted.
    /// Members of a tangle are red, layers grey, tightly coupled domains amber and other domains green.
    pub fn of(projection: &Projection) -> Self {
        let mut diagram = Self::new();
        for id in projection.node_ids() {
            let state = match projection.level() {
                Level::Domain if !projection.node(id).graded => NodeState::Muted,
                Level::Domain if projection.coupling(id).grade() >= Grade::Tight => NodeState::Warn,
                Level::Domain => NodeState::Good,
                _ => NodeState::Plain,
            };
            diagram.node(projection.name(id), state);
        }
        let mut cut = BTreeSet::new();
        for tangle in projection.tangles().iter().filter(|tangle| !tangle.one_unit) {
            cut.extend(projection.cut(tangle).links.iter().map(|link| (link.from, link.to)));
            for member in &tangle.members {
                diagram.set_state(member.index(), NodeState::Bad);
            }
        }
        for link in projection.links() {
            diagram.arrow(link.from.index(), link.to.index(), link.weight, cut.contains(&(link.from, link.to)));
        }
        diagram
    }

    pub(crate) fn set_state(&mut self, node: usize, state: NodeState) {
        self.nodes[node].1 = state;
    }
}
