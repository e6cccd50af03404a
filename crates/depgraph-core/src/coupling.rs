//! Afferent and efferent coupling, and the grade that follows from them.

use crate::{NodeId, Projection};

/// How many others a node depends on, in words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Grade {
    /// Up to 2.
    Loose,
    /// 3 to 5.
    Moderate,
    /// 6 to 10.
    Tight,
    /// 11 and more.
    Tangled,
}

impl Grade {
    /// The lower-case name used in JSON.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Loose => "loose",
            Self::Moderate => "moderate",
            Self::Tight => "tight",
            Self::Tangled => "tangled",
        }
    }
}

/// How one node is tied to the others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Coupling {
    /// How many graded nodes depend on it.
    pub ca: u32,
    /// How many graded nodes it depends on.
    pub ce: u32,
}

impl Coupling {
    /// Ce / (Ca + Ce), or 0 for a lone node.
    pub fn instability(self) -> f64 {
        f64::from(self.ce) / f64::from((self.ca + self.ce).max(1))
    }

    /// The grade, which goes by Ce.
    pub fn grade(self) -> Grade {
        match self.ce {
            0..=2 => Grade::Loose,
            3..=5 => Grade::Moderate,
            6..=10 => Grade::Tight,
            _ => Grade::Tangled,
        }
    }
}

/// A hotspot has at least this many dependents and this many dependencies.
const HOTSPOT_DEGREE: u32 = 3;

impl Projection<'_> {
    /// The coupling of `node` to the graded nodes.
    pub fn coupling(&self, node: NodeId) -> Coupling {
        Coupling {
            ca: self.links_to(node).filter(|link| self.node(link.from).graded).count() as u32,
            ce: self.links_from(node).iter().filter(|link| self.node(link.to).graded).count() as u32,
        }
    }

    /// Graded nodes that pass change on, because many depend on them and they depend on many. Largest Ca × Ce first.
    pub fn hotspots(&self) -> Vec<NodeId> {
        let graded = self.node_ids().filter(|&node| self.node(node).graded);
        let mut hot: Vec<_> = graded.map(|node| (node, self.coupling(node))).collect();
        hot.retain(|(_, coupling)| coupling.ca.min(coupling.ce) >= HOTSPOT_DEGREE);
        hot.sort_by_key(|(_, coupling)| std::cmp::Reverse(u64::from(coupling.ca) * u64::from(coupling.ce)));
        hot.into_iter().map(|(node, _)| node).collect()
    }

    /// Graded nodes with no link at all, not even to a layer.
    pub fn isolated(&self) -> Vec<NodeId> {
        let is_alone = |node| self.links_from(node).is_empty() && self.links_to(node).len() == 0;
        self.node_ids().filter(|&node| self.node(node).graded && is_alone(node)).collect()
    }
}
