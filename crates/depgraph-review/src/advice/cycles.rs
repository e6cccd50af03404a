//! Changes that break cycles.
//!
//! An import that points up the layer order is cured by moving one of its ends where that is possible, and otherwise
//! by inverting it. Among files, the links of a tangle's cut are tried one by one for those that
//! alone hold many files in it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::{Edge, EdgeKind, FileId, Level, Link, NodeId, Tangle};
use depgraph_render::internal::count;

use super::lines::{Lines, in_order};
use super::{Change, LEAST_BENEFIT, Work, is_facade, moves};
use crate::layering::{Tie, Ties, components, harmful_tangles};
use crate::metrics::Scenario;
use crate::prose::{agree, code, names};
use crate::structure::Structure;

/// Bounds on how many changes of each kind are simulated.
const MOST_CANDIDATES: usize = 12;
const MOST_TANGLES: usize = 3;
const MOST_TRIALS: usize = 120;
const MOST_IN_TITLE: usize = 4;
/// A cut of more statements than this is a project, not a change.
const LARGEST_WHOLE_CUT: u32 = 6;

/// They come measured.
pub(super) fn between_domains(lines: &Lines) -> Vec<Change> {
    let (structure, view) = (lines.structure, lines.structure.domains);
    let mut inversions: BTreeMap<NodeId, Vec<&Edge>> = BTreeMap::new();
    for link in structure.upward_links() {
        inversions
            .entry(link.from)
            .or_default()
            .extend(view.edges(link).iter().filter(|edge| edge.kind != EdgeKind::Http));
    }
    let ends = inversions.values().flatten().flat_map(|edge| [edge.from, edge.to]);
    let moves = moves::around(lines, &ends.collect(), MOST_CANDIDATES).into_iter();
    let moves: Vec<_> =
        moves.map(|change| change.measured(structure)).filter(|change| change.benefit >= LEAST_BENEFIT).collect();
    let moved: BTreeSet<_> = moves.iter().flat_map(|change| change.scenario.moved.keys().copied()).collect();
    let without_moved = |(from, mut edges): (NodeId, Vec<_>)| {
        let ends = edges.iter().flat_map(|edge: &&Edge| [edge.from, edge.to]);
        let spared: BTreeSet<_> = ends.filter(|file| moved.contains(file)).collect();
        edges.retain(|edge| !moved.contains(&edge.from) && !moved.contains(&edge.to));
        (!edges.is_empty()).then_some((from, edges, spared))
    };
    let mut inversions: Vec<_> = inversions.into_iter().filter_map(without_moved).collect();
    inversions.sort_by_key(|(_, edges, _)| edges.len());
    let inversions = inversions.iter().take(MOST_CANDIDATES);
    let inversions = inversions.map(|(from, edges, spared)| inversion(lines, *from, edges, spared).measured(structure));
    moves.into_iter().chain(inversions).collect()
}

/// The upward links of the `spared` files are not among `edges`, since a move cures them.
fn inversion(lines: &Lines, from: NodeId, edges: &[&Edge], spared: &BTreeSet<FileId>) -> Change {
    let structure = lines.structure;
    let targets: BTreeSet<_> = edges.iter().map(|edge| structure.owner(edge.to)).collect();
    let link =
        |edge: &&Edge| structure.files.link(structure.files.node_of(edge.from)?, structure.files.node_of(edge.to)?);
    let links: Vec<_> = edges.iter().filter_map(link).collect();
    let name = code(structure.domains.name(from));
    let sources: BTreeSet<_> = edges.iter().map(|edge| structure.path(edge.from)).collect();
    let are_many = targets.len() > MOST_IN_TITLE;
    let aside = if spared.is_empty() {
        String::new()
    } else {
        let paths = names(spared.iter().map(|&file| structure.path(file)));
        format!(" That leaves aside the links of {paths}, which {} better moved.", agree(spared.len(), "is", "are"))
    };
    let how = format!(
        "{name} is the lower layer, and {} {} up{}.{aside} {}",
        if sources.len() > 2 { count(sources.len(), "file") } else { names(sources.iter().copied()) },
        agree(sources.len(), "reaches", "reach"),
        if are_many { format!(" to {}", names(targets.iter().copied())) } else { String::new() },
        technique(structure, &links),
    );
    let targets = if are_many { count(targets.len(), "higher domain") } else { names(targets) };
    let title = format!("Stop {name} from importing {targets}");
    Change { depth: structure.layering.position[from.index()], ..removal(lines, title, how, &links) }
}

/// How to do without `links`.
fn technique(structure: &Structure, links: &[&Link]) -> &'static str {
    let dodges = |link: &&Link| structure.graph.file(structure.file(link.from)).traits.loading.defers_for_cycles;
    match links.iter().map(|link| link.kind).min() {
        Some(EdgeKind::Type) => "Only types are needed, so declare them, or an interface for them, on the lower side.",
        Some(EdgeKind::Lazy) if links.iter().all(dodges) => {
            "The import is already deferred to dodge the cycle. Have the caller pass in what is needed, or have the \
             higher side register it."
        }
        _ => "Move the imported definitions down if they are general, and otherwise have the caller pass them in.",
    }
}

fn removal(lines: &Lines, title: String, how: String, links: &[&Link]) -> Change {
    let structure = lines.structure;
    let places = in_order(links.iter().flat_map(|link| lines.behind(link)).collect());
    let removed = links.iter().map(|link| (structure.file(link.from), structure.file(link.to))).collect();
    Change::new(title, how, Work::Invert, places, Scenario { removed, ..Scenario::default() })
}

pub(super) fn between_files(lines: &Lines) -> Vec<Change> {
    largest_tangles(lines.structure).flat_map(|tangle| loosen(lines, tangle)).collect()
}

pub(super) fn largest_tangles<'a>(structure: &Structure<'a>) -> impl Iterator<Item = &'a Tangle> + use<'a> {
    let mut tangles: Vec<_> = structure.tangles(Level::File).filter(|tangle| tangle.when != EdgeKind::Type).collect();
    tangles.sort_by_key(|tangle| Reverse(tangle.members.len()));
    tangles.into_iter().take(MOST_TANGLES)
}

/// Whether a link is not there by design, as are a request, a folder's index, and a page that loads on demand.
fn is_avoidable(structure: &Structure, link: &Link) -> bool {
    let (from, to) = (structure.graph.file(structure.file(link.from)), structure.graph.file(structure.file(link.to)));
    let is_on_demand = link.kind == EdgeKind::Lazy && !from.traits.loading.defers_for_cycles;
    let is_own_part = is_facade(from) && to.path.starts_with(from.module());
    link.kind != EdgeKind::Http && !is_on_demand && !is_own_part && (from.unit.is_none() || from.unit != to.unit)
}

fn loosen(lines: &Lines, tangle: &Tangle) -> Vec<Change> {
    let structure = lines.structure;
    let (view, size) = (structure.files, tangle.members.len());
    let cut = view.cut(tangle);
    let mut links: Vec<_> = cut.links.iter().filter(|link| is_avoidable(structure, link)).collect();
    if cut.weight() <= LARGEST_WHOLE_CUT && links.len() == cut.links.len() {
        let title = format!("Break the cycle of {} around {}", count(size, "file"), code(view.name(links[0].from)));
        let how = format!("Without these lines the files form layers. {}", technique(structure, &links));
        return vec![removal(lines, title, how, &links)];
    }
    let position = |node| tangle.members.partition_point(|&member| member < node);
    let ends = |link: &Link| (position(link.from), position(link.to));
    let mut ties = Ties::new();
    for link in view.links_within(tangle) {
        let tie: &mut Tie = ties.entry(ends(link)).or_default();
        tie.add(structure.graph, structure.file(link.from), structure.file(link.to), link.weight);
    }
    links.sort_by_key(|link| structure.dependents(structure.file(link.to)));
    let trial = |link: &'_ Link| {
        let tie = ties.remove(&ends(link))?;
        let freed = size - harmful_tangles(&components(size, &ties), &ties).iter().flatten().count();
        ties.insert(ends(link), tie);
        Some((freed, link.clone())).filter(|_| freed > 2)
    };
    let mut keystones: Vec<_> = links.into_iter().take(MOST_TRIALS).filter_map(trial).collect();
    keystones.sort_by_key(|&(freed, _)| Reverse(freed));
    let change = |(freed, link): &(usize, Link)| {
        let title = format!("Stop {} from importing {}", code(view.name(link.from)), code(view.name(link.to)));
        let how =
            format!("This link alone holds {freed} files in a tangle of {size}. {}", technique(structure, &[link]));
        removal(lines, title, how, &[link])
    };
    keystones.iter().take(MOST_TANGLES).map(change).collect()
}
