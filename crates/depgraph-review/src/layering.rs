//! The layer order and the tangles of any set of parts: the domains, or the contents of one folder.

use std::collections::BTreeMap;

use depgraph_core::{EdgeFilter, EdgeKind, Evidence, File, FileId, Graph, GraphBuilder, Language, NodeId, Projection};

/// Everything that makes one part depend on another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tie {
    pub weight: u32,
    /// Whether some of it leaves a unit of compilation. A cycle of ties that do not is harmless.
    pub crosses_units: bool,
}

/// By the numbers of the two parts.
pub type Ties = BTreeMap<(usize, usize), Tie>;

impl Tie {
    pub fn add(&mut self, graph: &Graph, from: FileId, to: FileId, weight: u32) {
        let unit = graph.file(from).unit;
        self.weight += weight;
        self.crosses_units |= unit.is_none() || unit != graph.file(to).unit;
    }
}

#[derive(Clone, Debug, Default)]
pub struct Layering {
    /// The parts from the top down.
    pub order: Vec<usize>,
    /// Where each part stands in `order`.
    pub position: Vec<usize>,
    /// The number of the harmful tangle that each part is in.
    pub tangle: Vec<Option<usize>>,
}

impl Layering {
    /// Stands each part in for a file, so that the order is the one that `matrix` and `cycles` would give.
    pub fn new(parts: usize, ties: &Ties) -> Self {
        let mut builder = GraphBuilder::new();
        for part in 0..parts {
            builder.add_file(File::new(format!("{part:010}"), Language::C));
        }
        for (&(from, to), tie) in ties {
            for line in 0..tie.weight {
                builder.add_dependency(FileId::new(from), FileId::new(to), Evidence::new(line, "", EdgeKind::Load));
            }
        }
        let graph = builder.build();
        let view = Projection::of_files(&graph, EdgeFilter::default());
        let order: Vec<_> = view.layers().into_iter().flatten().map(NodeId::index).collect();
        let mut position = vec![0; parts];
        for (at, &part) in order.iter().enumerate() {
            position[part] = at;
        }
        Self { order, position, tangle: harmful_tangles(&components(parts, ties), ties) }
    }

    /// Whether a tie points against the order and so closes a harmful cycle.
    pub fn is_upward(&self, from: usize, to: usize) -> bool {
        self.position[from] > self.position[to] && self.tangle[from].is_some() && self.tangle[from] == self.tangle[to]
    }
}

/// The number of each part's strongly connected component. A part's is never below those of its dependencies.
pub fn components(parts: usize, ties: &Ties) -> Vec<usize> {
    let mut graph = petgraph::graph::DiGraph::<(), (), usize>::with_capacity(parts, ties.len());
    for _ in 0..parts {
        graph.add_node(());
    }
    graph.extend_with_edges(ties.keys().copied());
    let mut component = vec![0; parts];
    for (number, members) in petgraph::algo::kosaraju_scc(&graph).into_iter().enumerate() {
        for member in members {
            component[member.index()] = number;
        }
    }
    component
}

/// Each part's component, if that has a cycle which is not within one unit.
pub fn harmful_tangles(component: &[usize], ties: &Ties) -> Vec<Option<usize>> {
    let mut harmful = vec![false; component.len()];
    for (&(from, to), tie) in ties {
        harmful[component[from]] |= tie.crosses_units && component[from] == component[to];
    }
    component.iter().map(|&number| harmful[number].then_some(number)).collect()
}
