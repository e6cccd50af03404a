//! Cycles, reported as tangles: the strongly connected components of a projection.
//!
//! No cycle is enumerated. A tangle gets one shortest example, and a cut that comes from ordering its members so
//! that as little weight as possible points backwards.

mod anneal;
mod digraph;
mod exact;
mod exchange;
mod layers;
mod line;
mod moves;
mod shortest;
pub mod split;

use std::cmp::Reverse;

use self::digraph::Digraph;
pub use self::moves::{Move, MovePlan, identifier_words, is_namesake};
use crate::{EdgeKind, Level, Link, NodeId, Projection};

/// How much a tangle matters, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum TangleSeverity {
    /// Among files that the language compiles as one unit.
    Note,
    /// Between files.
    Medium,
    /// Between modules.
    High,
    /// Between domains.
    Critical,
}

impl TangleSeverity {
    /// The lower-case name used in JSON.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Medium => "medium",
            Self::High => "high",
            Self::Critical => "critical",
        }
    }
}

/// Nodes that all depend on each other, directly or not.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tangle {
    /// The level of its projection.
    pub level: Level,
    /// Sorted.
    pub members: Vec<NodeId>,
    /// `Load` if some cycle holds at load time, else `Lazy` if one holds at run time, else `Type`.
    pub when: EdgeKind,
    /// The tangles that remain with load-time links alone, largest first.
    pub load_cores: Vec<Vec<NodeId>>,
    /// A shortest cycle that holds at `when`, with no step inside a unit if there is such a cycle. Each node depends on
    /// the next, and the last on the first.
    pub example: Vec<NodeId>,
    /// Whether all of it stays within files that the language compiles as one unit.
    pub one_unit: bool,
}

impl Tangle {
    /// How much it matters.
    pub fn severity(&self) -> TangleSeverity {
        match self.level {
            _ if self.one_unit => TangleSeverity::Note,
            Level::File => TangleSeverity::Medium,
            Level::Module => TangleSeverity::High,
            Level::Domain => TangleSeverity::Critical,
        }
    }
}

/// Links whose removal leaves a tangle with no cycle.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cut {
    /// Sorted by source, then by target.
    pub links: Vec<Link>,
    /// Whether it is proven that no cut is lighter.
    pub optimal: bool,
}

impl Cut {
    /// How many statements it removes.
    pub fn weight(&self) -> u32 {
        self.links.iter().map(|link| link.weight).sum()
    }
}

/// The place of each node in the order found that has the least weight pointing backwards.
fn best_ranks(graph: &Digraph) -> Vec<usize> {
    if graph.len() <= exact::MAX_NODES { exact::best_ranks(graph) } else { anneal::good_ranks(graph) }
}

impl Projection<'_> {
    /// Every tangle: load-time ones first, the larger first among equals, and those within one unit last.
    pub fn tangles(&self) -> Vec<Tangle> {
        let whole = Digraph::new(self.nodes().len(), self.links().iter().map(|l| (l.from.index(), l.to.index(), 1)));
        let tangle = |members: Vec<usize>| self.tangle(members.into_iter().map(NodeId::new).collect());
        let mut tangles: Vec<_> = whole.tangles().into_iter().map(tangle).collect();
        tangles.sort_by_key(|tangle| (tangle.one_unit, tangle.when, Reverse(tangle.members.len())));
        tangles
    }

    /// The links between the members of a tangle of this projection.
    pub fn links_within<'s>(&'s self, tangle: &'s Tangle) -> impl Iterator<Item = &'s Link> + Clone {
        self.links_among(&tangle.members).map(|(_, _, link)| link)
    }

    /// The lightest cut found for a tangle of this projection. Up to 16 members, it is the lightest there is.
    pub fn cut(&self, tangle: &Tangle) -> Cut {
        let graph = self.subgraph(&tangle.members, |_| true);
        let is_small = tangle.members.len() <= exact::MAX_NODES;
        let rank = best_ranks(&graph);
        let backwards = self.links_among(&tangle.members).filter(|&(from, to, _)| rank[from] > rank[to]);
        let links = backwards.map(|(_, _, link)| link.clone()).collect();
        Cut { links, optimal: is_small || graph.backward_weight(&rank) == graph.cut_lower_bound() }
    }

    /// Whether every edge behind `link` joins files that the language compiles as one unit.
    pub fn is_within_unit(&self, link: &Link) -> bool {
        let unit = |file| self.graph().file(file).unit;
        self.edges(link).iter().all(|edge| unit(edge.from).is_some() && unit(edge.from) == unit(edge.to))
    }

    /// The links among sorted `members`, each with the positions of its ends in `members`.
    fn links_among<'s>(&'s self, members: &'s [NodeId]) -> impl Iterator<Item = (usize, usize, &'s Link)> + Clone {
        members.iter().enumerate().flat_map(move |(from, &node)| {
            self.links_from(node)
                .iter()
                .filter_map(move |link| Some((from, members.binary_search(&link.to).ok()?, link)))
        })
    }

    fn subgraph(&self, members: &[NodeId], keep: impl Fn(&Link) -> bool) -> Digraph {
        let kept = self.links_among(members).filter(|(_, _, link)| keep(link));
        Digraph::new(members.len(), kept.map(|(from, to, link)| (from, to, link.weight)))
    }

    fn tangle(&self, members: Vec<NodeId>) -> Tangle {
        let ids = |positions: &Vec<usize>| positions.iter().map(|&position| members[position]).collect::<Vec<_>>();
        let (mut when, mut load_cores, mut example) = (EdgeKind::Type, Vec::new(), Vec::new());
        for time in [EdgeKind::Load, EdgeKind::Lazy, EdgeKind::Type] {
            let graph = self.subgraph(&members, |link| needed_at(link.kind) <= time);
            let cores = graph.tangles();
            if !cores.is_empty() {
                let across = self.subgraph(&members, |link| needed_at(link.kind) <= time && !self.is_within_unit(link));
                let cycle = match &across.tangles()[..] {
                    [] => shortest::cycle(&graph, &cores),
                    harmful => shortest::cycle(&across, harmful),
                };
                (when, example) = (time, ids(&cycle));
                if time == EdgeKind::Load {
                    load_cores = cores.iter().map(ids).collect();
                    load_cores.sort_by_key(|core| Reverse(core.len()));
                }
                break;
            }
        }
        let one_unit = self.links_among(&members).all(|(_, _, link)| self.is_within_unit(link));
        Tangle { level: self.level(), members, when, load_cores, example, one_unit }
    }
}

/// An HTTP call or a framework's link is followed while the program runs, like a lazy import.
fn needed_at(kind: EdgeKind) -> EdgeKind {
    match kind {
        EdgeKind::Load | EdgeKind::Contains => EdgeKind::Load,
        EdgeKind::Lazy | EdgeKind::Http | EdgeKind::Framework => EdgeKind::Lazy,
        EdgeKind::Type => EdgeKind::Type,
    }
}
