//! Changes that break cycles.
//!
//! An import that points up the layer order is cured by moving one of its two files, if that file's other links allow
//! it, and otherwise by inverting it. Among files, the links of a tangle's cut are tried one by one for those that
//! alone hold many files in it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::{Edge, EdgeKind, FileId, Level, Link, Location, NodeId, Tangle};
use depgraph_render::count;

use super::{Change, Work};
use crate::finding::place;
use crate::layering::{Tie, Ties, components, harmful_tangles};
use crate::metrics::Scenario;
use crate::prose::{agree, code, names};
use crate::structure::Structure;

/// Bounds on how many changes of each kind are simulated.
const MOST_CANDIDATES: usize = 12;
const MOST_TANGLES: usize = 3;
const MOST_TRIALS: usize = 120;
/// A cut of more statements than this is a project, not a change.
const LARGEST_WHOLE_CUT: u32 = 6;

pub(super) fn between_domains(structure: &Structure) -> Vec<Change> {
    let view = structure.domains;
    let mut moves: BTreeMap<(FileId, NodeId), usize> = BTreeMap::new();
    let mut inversions: BTreeMap<NodeId, Vec<&Edge>> = BTreeMap::new();
    for link in structure.upward_links() {
        for &edge in view.edges(link).iter().filter(|edge| edge.kind != EdgeKind::Http) {
            inversions.entry(link.from).or_default().push(edge);
            if can_move(structure, edge.from, link.to) {
                *moves.entry((edge.from, link.to)).or_default() += 1;
            } else if can_move(structure, edge.to, link.from) {
                *moves.entry((edge.to, link.from)).or_default() += 1;
            }
        }
    }
    // A file that could go to several domains goes to the farthest, which cures all of its links.
    let position = |domain: NodeId| structure.layering.position[domain.index()];
    let distance = |file, domain| view.node_of(file).map(|home| position(home).abs_diff(position(domain)));
    let mut targets: BTreeMap<FileId, (NodeId, usize)> = BTreeMap::new();
    for ((file, domain), cured) in moves {
        let best = targets.entry(file).or_insert((domain, 0));
        *best = (if distance(file, domain) > distance(file, best.0) { domain } else { best.0 }, best.1 + cured);
    }
    let mut targets: Vec<_> = targets.into_iter().collect();
    // Moving a file that many use is a poor trade for one import.
    targets.retain(|&(file, (_, cured))| structure.dependents(file) <= 8 * cured);
    targets.sort_by_key(|&(_, (_, cured))| Reverse(cured));
    targets.truncate(MOST_CANDIDATES);
    let moved: BTreeSet<_> = targets.iter().map(|&(file, _)| file).collect();
    let mut inversions: Vec<_> = inversions.into_iter().collect();
    for (_, edges) in &mut inversions {
        edges.retain(|edge| !moved.contains(&edge.from) && !moved.contains(&edge.to));
    }
    inversions.retain(|(_, edges)| !edges.is_empty());
    inversions.sort_by_key(|(_, edges)| edges.len());
    let moves = targets.into_iter().filter_map(|(file, (domain, _))| relocation(structure, file, domain));
    moves
        .chain(inversions.iter().take(MOST_CANDIDATES).map(|(from, edges)| inversion(structure, *from, edges)))
        .collect()
}

/// Whether `file` would have no upward link, in or out, in `domain`.
fn can_move(structure: &Structure, file: FileId, domain: NodeId) -> bool {
    let position = |domain: NodeId| structure.layering.position[domain.index()];
    let position_of = |node| structure.domains.node_of(structure.file(node)).map(position);
    let source = structure.graph.file(file);
    let is_fixed = source.barrel || source.entry || source.path.contains("__init__.");
    let is_real = structure.domains.node(domain).graded || structure.domains.node(domain).files.len() > 5;
    !is_fixed
        && is_real
        && structure.links_from(file).iter().filter_map(|link| position_of(link.to)).all(|at| at >= position(domain))
        && structure.links_to(file).filter_map(|link| position_of(link.from)).all(|at| at <= position(domain))
}

fn relocation(structure: &Structure, file: FileId, domain: NodeId) -> Option<Change> {
    let (view, path) = (structure.domains, structure.path(file));
    let home = view.node_of(file)?;
    let depth = structure.layering.position[domain.index()];
    let (old, new) = (code(view.name(home)), code(view.name(domain)));
    let is_down = depth > structure.layering.position[home.index()];
    let how = if is_down {
        format!(
            "{new} imports this file from {old}, which stands above it. The file needs nothing higher than {new}, so it can live there or in a new package below."
        )
    } else {
        format!(
            "This file makes {old} depend on {new}, which stands above it. Nothing lower than {new} uses the file, so it can live there or in a new package above."
        )
    };
    let users = structure.links_to(file).flat_map(|link| structure.places(structure.files, link));
    let places = std::iter::once(place(path, 0, "move this file")).chain(users).collect();
    let scenario = Scenario { moved: [(file, domain)].into(), ..Scenario::default() };
    let title = format!("Move {} {} to {new}", code(path), if is_down { "down" } else { "up" });
    Some(Change { depth, ..Change::new(title, how, Work::Move, places, scenario) })
}

fn inversion(structure: &Structure, from: NodeId, edges: &[&Edge]) -> Change {
    let targets: BTreeSet<_> = edges.iter().map(|edge| structure.owner(edge.to)).collect();
    let link =
        |edge: &&Edge| structure.files.link(structure.files.node_of(edge.from)?, structure.files.node_of(edge.to)?);
    let links: Vec<_> = edges.iter().filter_map(link).collect();
    let name = code(structure.domains.name(from));
    let how = format!(
        "{name} is lower in the layer order than {}. {}",
        agree(targets.len(), "that domain", "those domains"),
        technique(&links),
    );
    let title = format!("Stop {name} from importing {}", names(targets));
    Change { depth: structure.layering.position[from.index()], ..removal(structure, title, how, &links) }
}

/// How to do without `links`.
fn technique(links: &[&Link]) -> &'static str {
    match links.iter().map(|link| link.kind).min() {
        Some(EdgeKind::Type) => "Only types are needed, so declare them, or an interface for them, on the lower side.",
        Some(EdgeKind::Lazy) => {
            "The import is already deferred to dodge the cycle. Have the caller pass in what is needed, or have the \
             higher side register it."
        }
        _ => "Move the imported definitions down if they are general, and otherwise have the caller pass them in.",
    }
}

fn removal(structure: &Structure, title: String, how: String, links: &[&Link]) -> Change {
    let places: BTreeSet<Location> = links.iter().flat_map(|link| structure.places(structure.files, link)).collect();
    let removed = links.iter().map(|link| (structure.file(link.from), structure.file(link.to))).collect();
    Change::new(title, how, Work::Invert, places.into_iter().collect(), Scenario { removed, ..Scenario::default() })
}

pub(super) fn between_files(structure: &Structure) -> Vec<Change> {
    let mut tangles: Vec<_> = structure.tangles(Level::File).filter(|tangle| tangle.when != EdgeKind::Type).collect();
    tangles.sort_by_key(|tangle| Reverse(tangle.members.len()));
    tangles.into_iter().take(MOST_TANGLES).flat_map(|tangle| loosen(structure, tangle)).collect()
}

fn loosen(structure: &Structure, tangle: &Tangle) -> Vec<Change> {
    let (view, size) = (structure.files, tangle.members.len());
    let cut = view.cut(tangle);
    let mut links: Vec<_> = cut.links.iter().filter(|link| link.kind != EdgeKind::Http).collect();
    if cut.weight() <= LARGEST_WHOLE_CUT && links.len() == cut.links.len() {
        let title = format!("Break the cycle of {} around {}", count(size, "file"), code(view.name(links[0].from)));
        let how = format!("Without these lines the files form layers. {}", technique(&links));
        return vec![removal(structure, title, how, &links)];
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
        let how = format!("This link alone holds {freed} files in a tangle of {size}. {}", technique(&[link]));
        removal(structure, title, how, &[link])
    };
    keystones.iter().take(MOST_TANGLES).map(change).collect()
}
