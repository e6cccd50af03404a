//! The fitness metrics, of the code as it is or as a scenario would leave it.
//!
//! Propagation cost is the density of the transitive closure. Reach is passed up the graph of strongly connected
//! components as bit sets. A large project gets an even sample of files as targets, which keeps the work linear.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::{FileId, NodeId};

use crate::layering::{Layering, Ties, components, harmful_tangles};
use crate::prose::share;
use crate::structure::Structure;

pub const MOST_TARGETS: usize = 4096;

/// Changes to try out.
#[derive(Clone, Debug, Default)]
pub struct Scenario {
    pub removed: BTreeSet<(FileId, FileId)>,
    /// With their weights.
    pub added: BTreeMap<(FileId, FileId), u32>,
    /// Files, with the domain that each moves to.
    pub moved: BTreeMap<FileId, NodeId>,
    /// Files, with one whose unit of compilation each joins.
    pub joined: BTreeMap<FileId, FileId>,
    /// Files, with how many lines go from each to its [offshoot](Structure::offshoot).
    pub split: BTreeMap<FileId, usize>,
}

impl Scenario {
    pub fn add(&mut self, other: &Self) {
        self.removed.extend(&other.removed);
        self.added.extend(&other.added);
        self.moved.extend(&other.moved);
        self.joined.extend(&other.joined);
        self.split.extend(&other.split);
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, schemars::JsonSchema)]
pub struct Metrics {
    /// The share of the other files that a change to one file can reach, on average.
    pub propagation_cost: f64,
    /// The share of lines in files that lie on a harmful cycle.
    pub tangled_share: f64,
    pub tangled_files: usize,
    pub tangled_domains: usize,
    /// Statements that point against the layer order of the domains.
    pub upward_imports: usize,
}

impl Structure<'_> {
    /// Stands for a new file beside `source`.
    pub fn offshoot(&self, source: FileId) -> FileId {
        FileId::new(self.graph.files().len() + source.index())
    }

    /// A file of the graph itself, or the source of an offshoot.
    fn origin(&self, file: FileId) -> FileId {
        FileId::new(file.index() % self.graph.files().len())
    }

    /// The ties between the nodes that `node_of` puts files in.
    fn ties(&self, scenario: &Scenario, node_of: impl Fn(FileId) -> Option<usize>) -> Ties {
        let kept = self.file_links().filter(|&(from, to, _)| !scenario.removed.contains(&(from, to)));
        let added = scenario.added.iter().map(|(&(from, to), &weight)| (from, to, weight));
        let in_unit = |file| scenario.joined.get(&file).copied().unwrap_or_else(|| self.origin(file));
        let mut ties = Ties::new();
        for (from, to, weight) in kept.chain(added) {
            if let Some(ends) = node_of(from).zip(node_of(to)).filter(|(source, target)| source != target) {
                ties.entry(ends).or_default().add(self.graph, in_unit(from), in_unit(to), weight);
            }
        }
        ties
    }

    pub fn domain_ties(&self, scenario: &Scenario) -> Ties {
        let domain = |file| scenario.moved.get(&file).copied().or_else(|| self.domains.node_of(self.origin(file)));
        self.ties(scenario, |file| domain(file).map(NodeId::index))
    }

    /// The order that the next review would find. It is no longer today's if fewer imports go against another.
    pub fn layering_with(&self, ties: &Ties) -> Cow<'_, Layering> {
        if *ties == self.domain_ties(&Scenario::default()) {
            Cow::Borrowed(&self.layering)
        } else {
            Cow::Owned(Layering::new(self.domains.nodes().len(), ties))
        }
    }

    pub fn measure(&self, scenario: &Scenario) -> Metrics {
        let today = self.files.nodes().len();
        let node_of = |file| match scenario.split.keys().position(|&source| self.offshoot(source) == file) {
            Some(position) => Some(today + position),
            None => self.files.node_of(file).map(NodeId::index),
        };
        let ties = self.ties(scenario, node_of);
        let component = components(today + scenario.split.len(), &ties);
        let tangles = harmful_tangles(&component, &ties);
        let left_in = |file| self.lines([file]).saturating_sub(scenario.split.get(&file).copied().unwrap_or(0));
        let sizes = self.file_ids().map(left_in).chain(scenario.split.values().copied());
        let tangled = sizes.zip(&tangles).filter_map(|(lines, tangle)| tangle.map(|_| lines)).sum();

        let domain_ties = self.domain_ties(scenario);
        let layering = self.layering_with(&domain_ties);
        let upward = domain_ties.iter().filter(|&(&(from, to), _)| layering.is_upward(from, to));
        Metrics {
            propagation_cost: propagation_cost(&component, &ties),
            tangled_share: share(tangled, self.lines(self.file_ids())),
            tangled_files: tangles.iter().flatten().count(),
            tangled_domains: layering.tangle.iter().flatten().count(),
            upward_imports: upward.map(|(_, tie)| tie.weight as usize).sum(),
        }
    }
}

fn propagation_cost(component: &[usize], ties: &Ties) -> f64 {
    let files = component.len();
    let targets = (0..files).step_by(files.div_ceil(MOST_TARGETS).max(1));
    let words = targets.len().div_ceil(64);
    let mut reach = vec![0u64; files * words];
    for (bit, file) in targets.clone().enumerate() {
        reach[component[file] * words + bit / 64] |= 1 << (bit % 64);
    }
    let arcs: BTreeSet<_> = ties.keys().map(|&(from, to)| (component[from], component[to])).collect();
    for (from, to) in arcs {
        for word in 0..words {
            reach[from * words + word] |= reach[to * words + word];
        }
    }
    let reached = component.iter().flat_map(|&number| &reach[number * words..][..words]);
    let pairs: usize = reached.map(|word| word.count_ones() as usize).sum();
    share(pairs - targets.len(), targets.len() * files.saturating_sub(1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layering::Tie;

    fn cost(files: usize, arcs: impl IntoIterator<Item = (usize, usize)>) -> f64 {
        let ties: Ties = arcs.into_iter().map(|arc| (arc, Tie::default())).collect();
        propagation_cost(&components(files, &ties), &ties)
    }

    #[test]
    fn propagation_cost_is_the_share_of_ordered_pairs_with_a_path() {
        let cases = [
            (cost(1, []), 0.0),
            (cost(3, [(2, 0), (0, 1)]), 3.0 / 6.0),
            (cost(4, [(0, 1), (1, 0), (1, 2)]), 4.0 / 12.0),
            (cost(20_000, (1..20_000).map(|file| (file - 1, file))), 0.5),
        ];
        for (found, expected) in cases {
            assert!((found - expected).abs() < 0.001, "{found} is not {expected}");
        }
    }
}
