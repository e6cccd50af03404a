//! Why one definition or file depends on another: the cheapest way forward through the graph of uses.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use depgraph_core::uses::{Arrow, Cause, Effect, Node, NodeId, UseGraph, symbols_of};
use depgraph_core::{EdgeKind, FileId, Graph, ReferenceKind, Target};

use crate::mentions::quote;
use crate::seeds::Item;
use crate::trail::Trail;
use crate::{Seeds, Step};

/// Which uses a chain may be made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Following {
    /// Every kind.
    All,
    /// Those that run code, and none that only names it.
    Runs,
    /// Those that run code, starting from the loading of the first end's file.
    Loading,
    /// Those that are sure, if one of them is a link that a framework makes or the configuration declares.
    Links {
        /// Whether HTTP requests count.
        http: bool,
    },
}

/// A chain of definitions, each of which uses the next.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct UseChain {
    /// From the first end to the second, or empty if there is no chain.
    pub steps: Vec<Step>,
    /// The source at the line of each step. Each is empty until [`UseChain::read_text`] has run.
    pub lines: Vec<String>,
}

impl UseChain {
    /// Fills in the source of each step. `read` gives the text of a file.
    pub fn read_text(&mut self, read: impl Fn(&str) -> Option<String> + Sync) {
        let places = self.steps.iter().zip(&mut self.lines);
        quote(places.map(|(step, text)| (step.file.as_str(), step.line.unwrap_or(0), text)), &read);
    }
}

/// The chain with the fewest matches by name, and then the fewest steps. Where one end holds the other, the question is
/// about the rest of it.
pub fn find_chain(graph: &Graph, from: &Seeds, to: &Seeds, following: Following) -> UseChain {
    let (uses, symbols) = (UseGraph::new(graph), symbols_of(graph));
    let nodes = |end: &Seeds| -> BTreeSet<NodeId> {
        end.items().flat_map(|item| item.with_contents(symbols)).map(|item| uses.id(item.node())).collect()
    };
    let (mut starts, mut goals) = (nodes(from), nodes(to));
    if following == Following::Loading {
        starts = from.files(graph).into_iter().map(|file| uses.id(Node::Loaded(file))).collect();
    }
    if starts != goals && goals.is_subset(&starts) {
        starts = &starts - &goals;
    } else if starts != goals && following != Following::Loading {
        goals = &goals - &starts;
    }
    let search = Search { graph, uses: &uses, following, goals };
    let arrows = search.cheapest_way(&starts);
    let has_link = || arrows.iter().filter_map(|arrow| arrow.reference(symbols)).any(|one| one.rule.is_some());
    let Some(last) = arrows.last().filter(|_| !matches!(following, Following::Links { .. }) || has_link()) else {
        return UseChain::default();
    };
    let mut trail = Trail::new(graph, &uses);
    for arrow in &arrows {
        trail.follow(arrow);
    }
    let steps = trail.end_at(last.to);
    UseChain { lines: vec![String::new(); steps.len()], steps }
}

/// The definitions of the file `to` that the file `from` uses, in the order of their first use.
pub fn crossing_definitions(graph: &Graph, from: FileId, to: FileId) -> Vec<String> {
    let symbols = symbols_of(graph);
    let mut used: Vec<(u32, String)> = Vec::new();
    for id in symbols.in_file(to).skip(1) {
        let references = symbols.references_to(Target::Symbol(id));
        let first = references.filter(|one| symbols.get(one.from).file == from).map(|one| one.line).min();
        used.extend(first.map(|line| (line, symbols.qualified_name(id))));
    }
    used.sort();
    let mut seen = BTreeSet::new();
    used.into_iter().map(|(_, name)| name).filter(|name| seen.insert(name.clone())).collect()
}

/// What a way costs. The fields are in the order of their weight.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    guesses: u32,
    steps: u32,
    /// Steps that run nothing, or that no line shows. A call says more than the import above it.
    weak_steps: u32,
}

struct Search<'a> {
    graph: &'a Graph,
    uses: &'a UseGraph,
    following: Following,
    goals: BTreeSet<NodeId>,
}

impl<'a> Search<'a> {
    /// Dijkstra's algorithm. The way has at least one arrow, so a definition depends on itself only through a cycle.
    fn cheapest_way(&self, starts: &BTreeSet<NodeId>) -> Vec<&'a Arrow> {
        let mut reached_by: Vec<Option<&Arrow>> = vec![None; self.uses.node_count()];
        let mut offered: Vec<&Arrow> = Vec::new();
        let mut queue = BinaryHeap::new();
        let mut settled: Vec<(NodeId, Cost)> = starts.iter().map(|&start| (start, Cost::default())).collect();
        loop {
            for (node, cost) in settled.drain(..) {
                for arrow in self.uses.arrows_from(node).filter(|arrow| self.follows(arrow)) {
                    queue.push(Reverse((self.add_cost(cost, arrow), offered.len())));
                    offered.push(arrow);
                }
            }
            let Some(Reverse((cost, position))) = queue.pop() else { return Vec::new() };
            let arrow = offered[position];
            if self.goals.contains(&arrow.to) {
                let mut way: Vec<_> =
                    std::iter::successors(Some(arrow), |later| reached_by[later.from.index()]).collect();
                way.reverse();
                return way;
            }
            if !starts.contains(&arrow.to) && reached_by[arrow.to.index()].is_none() {
                reached_by[arrow.to.index()] = Some(arrow);
                settled.push((arrow.to, cost));
            }
        }
    }

    /// A guard is taken to hold, since whoever calls the first end may pass it any object.
    fn follows(&self, arrow: &Arrow) -> bool {
        let kind = arrow.reference(symbols_of(self.graph)).map(|reference| reference.kind);
        match (arrow.cause, self.following) {
            // The references behind these say more.
            (Cause::Import { kind: EdgeKind::Framework | EdgeKind::Http, .. }, _) => false,
            // A method depends on its type, but not on all that the type does.
            (Cause::Owner, _) if matches!(self.uses.node(arrow.to), Node::Running(_)) => self.goals.contains(&arrow.to),
            (_, Following::All) => true,
            (_, Following::Runs | Following::Loading) => matches!(arrow.effect, Effect::Runs | Effect::RunsSample),
            (_, Following::Links { http }) => {
                !self.uses.node(arrow.to).is_name() && (http || kind != Some(ReferenceKind::Http))
            }
        }
    }

    fn add_cost(&self, cost: Cost, arrow: &Arrow) -> Cost {
        let to = self.uses.node(arrow.to);
        let is_weak = arrow.effect != Effect::Runs || matches!(arrow.cause, Cause::Enclosing | Cause::Owner);
        Cost {
            guesses: cost.guesses + u32::from(to.is_name()),
            steps: cost.steps + u32::from(Item::at(to).is_some()),
            weak_steps: cost.weak_steps + u32::from(is_weak),
        }
    }
}
