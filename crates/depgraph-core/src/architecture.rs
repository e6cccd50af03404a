//! The three views of a project with their tangles, and the health that follows from them.

use crate::{Domains, EdgeFilter, EdgeKind, Grade, Graph, Level, Projection, Tangle};

/// The state of a project in one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Health {
    /// No cycle between domains, no load-time cycle below them, and no domain graded Tangled.
    Good,
    /// Neither good nor poor.
    Fair,
    /// Domains depend on each other at load time.
    Poor,
}

impl Health {
    /// The lower-case name used in JSON.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Good => "good",
            Self::Fair => "fair",
            Self::Poor => "poor",
        }
    }
}

/// A project at file, module and domain level.
#[derive(Clone, Debug)]
pub struct Architecture<'a> {
    domains: &'a Domains,
    views: [(Projection<'a>, Vec<Tangle>); 3],
}

impl<'a> Architecture<'a> {
    /// Projects `graph` at every level and finds the tangles of each.
    pub fn new(graph: &'a Graph, domains: &'a Domains, filter: EdgeFilter) -> Self {
        let views = [Level::File, Level::Module, Level::Domain].map(|level| {
            let projection = Projection::new(graph, domains, level, filter);
            let tangles = projection.tangles();
            (projection, tangles)
        });
        Self { domains, views }
    }

    /// The graph behind it.
    pub fn graph(&self) -> &'a Graph {
        self.projection(Level::File).graph()
    }

    /// The domains behind it.
    pub fn domains(&self) -> &'a Domains {
        self.domains
    }

    /// The view at `level`.
    pub fn projection(&self, level: Level) -> &Projection<'a> {
        &self.views[level as usize].0
    }

    /// The tangles at `level`, as [`Projection::tangles`] orders them.
    pub fn tangles(&self, level: Level) -> &[Tangle] {
        &self.views[level as usize].1
    }

    /// The state of the project in one word.
    pub fn health(&self) -> Health {
        let harmful = |level| self.tangles(level).iter().filter(|tangle| !tangle.one_unit);
        let at_load = |level| harmful(level).any(|tangle| tangle.when == EdgeKind::Load);
        let domains = self.projection(Level::Domain);
        let is_tangled = |node| domains.node(node).graded && domains.coupling(node).grade() == Grade::Tangled;
        if at_load(Level::Domain) {
            Health::Poor
        } else if harmful(Level::Domain).next().is_some()
            || at_load(Level::Module)
            || at_load(Level::File)
            || domains.node_ids().any(is_tangled)
        {
            Health::Fair
        } else {
            Health::Good
        }
    }
}
