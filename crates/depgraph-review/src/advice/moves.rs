//! Changes that move a file, or a folder, to the domain where next to none of its links would point upwards.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::traits::ImportEffect;
use depgraph_core::{FileId, Level, Link, NodeId, Role};

use super::{Change, Work, is_facade};
use crate::finding::place;
use crate::metrics::Scenario;
use crate::prose::code;
use crate::structure::Structure;

/// For each upward statement that a move cures, it may disturb this many files that use it,
const USERS_PER_CURE: usize = 8;
/// and this many links to the domain that it leaves.
const HOME_LINKS_PER_CURE: usize = 2;
/// It must cure this many for each that it leaves or makes.
const CURES_PER_FAULT: usize = 4;

/// A link between what would move and the rest.
struct Neighbour<'a> {
    file: FileId,
    link: &'a Link,
    is_needed: bool,
}

struct Move<'a> {
    path: &'a str,
    files: &'a [FileId],
    neighbours: Vec<Neighbour<'a>>,
    from: NodeId,
    to: NodeId,
    cured: usize,
}

/// The worthwhile moves of `files` or of their folders, those that cure most first.
pub(super) fn around(structure: &Structure, files: &BTreeSet<FileId>) -> Vec<Change> {
    let mut groups = BTreeMap::new();
    for &id in files {
        let file = structure.graph.file(id);
        // A file of a package that loads whole shares that package's private names.
        let is_bound = is_facade(file) || file.traits.loading.import == ImportEffect::RunsPackage;
        let view = structure.architecture.projection(if is_bound { Level::Module } else { Level::File });
        groups.extend(view.node_of(id).map(|node| (view.name(node), &view.node(node).files[..])));
    }
    let mut moves: Vec<_> = groups.into_iter().filter_map(|(path, files)| Move::best(structure, path, files)).collect();
    moves.sort_by_key(|step| Reverse(step.cured));
    // Moving both ends of a link would only swap them.
    let mut moved: BTreeSet<FileId> = BTreeSet::new();
    moves.retain(|step| {
        let mut involved = step.files.iter().chain(step.neighbours.iter().map(|neighbour| &neighbour.file));
        let is_free = involved.all(|file| !moved.contains(file));
        moved.extend(step.files.iter().filter(|_| is_free));
        is_free
    });
    moves.iter().map(|step| step.change(structure)).collect()
}

impl<'a> Move<'a> {
    /// `files` are sorted.
    fn best(structure: &Structure<'a>, path: &'a str, files: &'a [FileId]) -> Option<Self> {
        let (view, first) = (structure.domains, structure.graph.file(files[0]));
        let from = view.node_of(files[0])?;
        let is_head = |&file: &FileId| structure.graph.file(file).module().len() >= path.len();
        if first.entry || (path != first.path && view.node(from).files.iter().all(is_head)) {
            return None;
        }
        let neighbour = |node, link, is_needed| Neighbour { file: structure.file(node), link, is_needed };
        let needs =
            files.iter().flat_map(|&file| structure.links_from(file)).map(|link| neighbour(link.to, link, true));
        let users =
            files.iter().flat_map(|&file| structure.links_to(file)).map(|link| neighbour(link.from, link, false));
        let neighbours = needs.chain(users).filter(|other| files.binary_search(&other.file).is_err()).collect();
        let step = Self { path, files, neighbours, from, to: from, cured: 0 };

        let can_host = |&file: &FileId| {
            let is_loose = structure.architecture.domains().of(file).is_some_and(|domain| domain.role == Role::Loose);
            !is_loose && structure.graph.file(file).language == first.language
        };
        let others = || step.neighbours.iter().map(|neighbour| neighbour.file);
        let hosts: BTreeSet<_> = others().filter(can_host).filter_map(|file| view.node_of(file)).collect();
        let faults = |domain| step.upward_in(structure, domain).map(|link| link.weight as usize).sum::<usize>();
        let to = hosts.into_iter().min_by_key(|&domain| faults(domain))?;
        let cured = faults(from).checked_sub(faults(to))?;
        let is_worthwhile = cured > CURES_PER_FAULT * faults(to)
            && step.users().count() <= USERS_PER_CURE * cured
            && others().filter(|&file| view.node_of(file) == Some(from)).count() <= HOME_LINKS_PER_CURE * cured;
        is_worthwhile.then_some(Self { to, cured, ..step })
    }

    fn users(&self) -> impl Iterator<Item = &'a Link> {
        self.neighbours.iter().filter(|neighbour| !neighbour.is_needed).map(|neighbour| neighbour.link)
    }

    /// The links that would point upwards if the files were in `domain`.
    fn upward_in(&self, structure: &Structure, domain: NodeId) -> impl Iterator<Item = &'a Link> {
        let position = |domain: NodeId| structure.layering.position[domain.index()];
        self.neighbours.iter().filter_map(move |neighbour| {
            let (here, there) = (position(domain), position(structure.domains.node_of(neighbour.file)?));
            (if neighbour.is_needed { there < here } else { there > here }).then_some(neighbour.link)
        })
    }

    fn change(&self, structure: &Structure<'a>) -> Change {
        let (old, new) = (code(structure.domains.name(self.from)), code(structure.domains.name(self.to)));
        let [home, depth] = [self.from, self.to].map(|domain| structure.layering.position[domain.index()]);
        let (direction, why, users): (_, _, Vec<_>) = if depth > home {
            let why = format!("Lower layers reach up into {old} just for this, and only their imports have to change.");
            ("down", why, self.upward_in(structure, self.from).collect())
        } else {
            (
                "up",
                format!("This makes {old} depend on a higher layer, and lower ones hardly use it."),
                self.users().collect(),
            )
        };
        let how = format!("{why} It can live in {new}, or in a package of its own at that level.");
        let users = users.into_iter().flat_map(|link| structure.places(structure.files, link));
        let places = std::iter::once(place(self.path, 0, "move this")).chain(users).collect();
        let moved = self.files.iter().map(|&file| (file, self.to)).collect();
        let title = format!("Move {} {direction} to the level of {new}", code(self.path));
        Change { depth, ..Change::new(title, how, Work::Move, places, Scenario { moved, ..Scenario::default() }) }
    }
}
