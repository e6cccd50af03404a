//! Changes that move a file, or a folder, to a domain where fewer of its links point upwards, and no new one does.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::traits::ImportEffect;
use depgraph_core::{EdgeKind, FileId, Level, Link, Location, NodeId, Origin, Role, SymbolKind};
use depgraph_render::internal::move_command;

use super::lines::{Lines, in_order};
use super::{Change, Work, copyable, is_facade, names_ignore_place, stem};
use crate::finding::place;
use crate::metrics::Scenario;
use crate::prose::code;
use crate::structure::Structure;
use crate::survey::{commonest_first, file_name, is_under};

/// For each upward statement that a move cures, it may disturb this many files that use it,
const USERS_PER_CURE: usize = 8;
/// and this many links to the domain that it leaves.
const HOME_LINKS_PER_CURE: usize = 2;
/// It must cure this many for each that it leaves.
const CURES_PER_FAULT: usize = 4;

/// A link between what would move and the rest.
struct Neighbour<'a> {
    file: FileId,
    link: &'a Link,
    is_needed: bool,
}

/// What would move.
struct Group<'a> {
    path: &'a str,
    /// Sorted.
    files: &'a [FileId],
    neighbours: Vec<Neighbour<'a>>,
    home: NodeId,
}

struct Move<'a> {
    group: Group<'a>,
    to: NodeId,
    /// A file of that domain, beside which it goes.
    host: FileId,
    destination: String,
    cured: usize,
}

/// The worthwhile moves of `files` or of their folders, those that cure most first.
pub(super) fn around(lines: &Lines, files: &BTreeSet<FileId>, most: usize) -> Vec<Change> {
    let structure = lines.structure;
    let mut groups = BTreeMap::new();
    for &id in files {
        let file = structure.graph.file(id);
        // A file of a package that loads whole shares that package's private names.
        let is_bound = is_facade(file) || file.traits.loading.import == ImportEffect::RunsPackage;
        let view = structure.architecture.projection(if is_bound { Level::Module } else { Level::File });
        groups.extend(view.node_of(id).map(|node| (view.name(node), &view.node(node).files[..])));
    }
    let groups = groups.into_iter().filter_map(|(path, files)| Group::new(structure, path, files));
    let mut moves: Vec<_> = groups.filter_map(|group| group.best_move(structure)).collect();
    moves.sort_by_key(|step| Reverse(step.cured));
    // Moving both ends of a link would only swap them.
    let (mut moved, mut taken): (BTreeSet<FileId>, _) = (BTreeSet::new(), BTreeSet::new());
    moves.retain(|Move { group, destination, .. }| {
        let mut involved = group.files.iter().chain(group.neighbours.iter().map(|neighbour| &neighbour.file));
        let is_free = involved.all(|file| !moved.contains(file)) && taken.insert(destination.clone());
        moved.extend(group.files.iter().filter(|_| is_free));
        is_free
    });
    moves.iter().take(most).map(|step| step.change(lines)).collect()
}

/// The folder from which a loader finds `file` by its name, and the rest of its path: `lib/` and `shop/cart.rb` for
/// `Shop::Cart`. Where names follow places, that is its own folder.
fn split_at_root<'a>(structure: &Structure<'a>, file: FileId) -> (&'a str, &'a str) {
    let path = structure.path(file);
    let plain = |name: &str| name.replace('_', "").to_lowercase();
    let mut rest = file_name(path).len();
    if let Some(symbols) = structure.graph.symbols().filter(|_| names_ignore_place(structure.graph.file(file))) {
        let namesake = symbols.in_file(file).find(|&id| plain(&symbols.get(id).name).ends_with(&plain(stem(path))));
        let name = namesake.map(|id| symbols.qualified_name(id)).unwrap_or_default();
        let namespaces = name.rsplit(['.', ':']).filter(|part| !part.is_empty()).skip(1);
        let spelled =
            path.rsplit('/').skip(1).zip(namespaces).take_while(|(folder, name)| plain(folder) == plain(name));
        rest += spelled.map(|(folder, _)| folder.len() + 1).sum::<usize>();
    }
    path.split_at(path.len() - rest)
}

impl<'a> Group<'a> {
    /// `None` if it has to stay where it is.
    fn new(structure: &Structure<'a>, path: &'a str, files: &'a [FileId]) -> Option<Self> {
        let (graph, home) = (structure.graph, structure.domains.node_of(files[0])?);
        let is_folder = path != structure.path(files[0]);
        let others = || structure.file_ids().filter(|file| files.binary_search(file).is_err());
        let has_subfolders = is_folder && others().any(|file| structure.path(file).starts_with(&format!("{path}/")));
        let is_found_by_place = files.iter().any(|&file| graph.file(file).entry || graph.file(file).found_by_framework);
        if is_found_by_place || has_subfolders || path == "." || structure.domains.node(home).files.len() == files.len()
        {
            return None;
        }
        let neighbour = |node, link, is_needed| Neighbour { file: structure.file(node), link, is_needed };
        let needs =
            files.iter().flat_map(|&file| structure.links_from(file)).map(|link| neighbour(link.to, link, true));
        let users =
            files.iter().flat_map(|&file| structure.links_to(file)).map(|link| neighbour(link.from, link, false));
        let neighbours = needs.chain(users).filter(|other| files.binary_search(&other.file).is_err()).collect();
        // What nothing imports is found in some other way, which a move may break.
        Some(Self { path, files, neighbours, home }).filter(|group| group.users().next().is_some())
    }

    fn users(&self) -> impl Iterator<Item = FileId> {
        self.neighbours.iter().filter(|neighbour| !neighbour.is_needed).map(|neighbour| neighbour.file)
    }

    /// Whether the link to `neighbour` would point upwards if the files were in `domain`.
    fn is_upward(structure: &Structure, neighbour: &Neighbour, domain: NodeId) -> bool {
        let position = |domain: NodeId| structure.layering.position[domain.index()];
        structure
            .domains
            .node_of(neighbour.file)
            .map(position)
            .is_some_and(|there| if neighbour.is_needed { there < position(domain) } else { there > position(domain) })
    }

    fn best_move(self, structure: &Structure<'a>) -> Option<Move<'a>> {
        let (view, language) = (structure.domains, structure.graph.file(self.files[0]).family());
        let can_host = |&file: &FileId| {
            let is_loose = structure.architecture.domains().of(file).is_some_and(|domain| domain.role == Role::Loose);
            !is_loose && structure.graph.file(file).family() == language
        };
        let others = || self.neighbours.iter().map(|neighbour| neighbour.file);
        let upward_in = |domain| self.neighbours.iter().filter(move |other| Self::is_upward(structure, other, domain));
        let faults = |domain| upward_in(domain).map(|other| other.link.weight as usize).sum::<usize>();
        let adds_none = |&domain: &NodeId| upward_in(domain).all(|other| Self::is_upward(structure, other, self.home));
        let domains: BTreeSet<_> = others().filter(can_host).filter_map(|file| view.node_of(file)).collect();
        let to = domains.into_iter().filter(adds_none).min_by_key(|&domain| faults(domain))?;
        let cured = faults(self.home).checked_sub(faults(to))?;
        let is_worthwhile = cured > CURES_PER_FAULT * faults(to)
            && self.users().count() <= USERS_PER_CURE * cured
            && others().filter(|&file| view.node_of(file) == Some(self.home)).count() <= HOME_LINKS_PER_CURE * cured;
        if !is_worthwhile {
            return None;
        }

        // Of the folders there that it has links with, the outermost, and then the one with the most.
        let hosts: Vec<_> = others().filter(can_host).filter(|&file| view.node_of(file) == Some(to)).collect();
        let folders = commonest_first(hosts.iter().map(|&file| split_at_root(structure, file).0));
        let folder = folders.into_iter().min_by_key(|folder| folder.matches('/').count())?;
        let host = hosts.into_iter().find(|&file| split_at_root(structure, file).0 == folder)?;
        let name =
            if self.is_file(structure) { split_at_root(structure, self.files[0]).1 } else { file_name(self.path) };
        let destination = format!("{folder}{name}");
        let is_taken = |file: &depgraph_core::File| {
            file.path.strip_prefix(folder).is_some_and(|rest| {
                rest.split('.').next() == name.split('.').next() || rest.starts_with(&format!("{}/", stem(name)))
            })
        };
        // An autoloader looks in every folder of `app`, and elsewhere only where it is told to.
        let would_be_lost = names_ignore_place(structure.graph.file(self.files[0]))
            && is_under(structure.path(self.files[0]), &["app"])
            && !is_under(&destination, &["app"]);
        let is_possible =
            !would_be_lost && !structure.graph.files().iter().any(is_taken) && !self.would_start_cycle(structure, host);
        is_possible.then_some(Move { group: self, to, host, destination, cured })
    }

    fn is_file(&self, structure: &Structure) -> bool {
        self.path == structure.path(self.files[0])
    }

    /// Whether the package of `host`, which would now run before these files, loads one of their users or needs.
    fn would_start_cycle(&self, structure: &Structure, host: FileId) -> bool {
        let file = structure.graph.file(host);
        let Some(package) = file.initializer.map(|outer| if is_facade(file) { host } else { outer }) else {
            return false;
        };
        let loaded = structure.reach([package], |edge| edge.kind == EdgeKind::Load);
        let is_inside = |user| structure.path(user).starts_with(&format!("{}/", file.module()));
        self.users().any(|user| loaded.contains(&user) && !is_inside(user))
    }
}

impl Move<'_> {
    fn change(&self, lines: &Lines) -> Change {
        let (structure, group) = (lines.structure, &self.group);
        let (old, new) = (code(structure.domains.name(group.home)), code(structure.domains.name(self.to)));
        let [home, depth] = [group.home, self.to].map(|domain| structure.layering.position[domain.index()]);
        let (direction, why) = if depth > home {
            ("down", format!("Lower layers reach up into {old} for this."))
        } else {
            ("up", format!("This makes {old} depend on a higher layer, and lower ones hardly use it."))
        };
        let loading = structure.graph.file(group.files[0]).traits.loading;
        let edits = match loading.import {
            _ if names_ignore_place(structure.graph.file(group.files[0])) => {
                "Its names stay as they are, so only what loads it by its path has to follow. If an autoloader finds \
                 it, that must look in the new place."
            }
            ImportEffect::Names => "Give it the package or namespace of that place, and have each line below follow.",
            ImportEffect::RunsPackage => {
                "Its package name and its own imports stay as they are. Change its import path in each line below."
            }
            _ => {
                "Change each line below that names its old place, and its own imports where they are relative. If \
                 other projects import it, also leave a re-export at the old path for them."
            }
        };
        let how = format!("{why} Move it to {}. {edits}", code(&self.destination));
        let places = std::iter::once(place(group.path, 0, "move this")).chain(self.lines_to_touch(lines)).collect();
        let mut scenario =
            Scenario { moved: group.files.iter().map(|&file| (file, self.to)).collect(), ..Scenario::default() };
        if group.is_file(structure) {
            scenario.joined.insert(group.files[0], self.host);
        }
        let title = format!("Move {} {direction} to the level of {new}", code(group.path));
        let command = copyable(move_command(group.path, &[""; 0], &self.destination))
            .filter(|_| loading.import == ImportEffect::RunsFile);
        let change = Change::new(title, how, Work::Move, places, scenario);
        Change { depth, command, destination: Some(self.destination.clone()), ..change }
    }

    /// All that names its place, in tests and tools too, and those of its own imports that start from there.
    fn lines_to_touch(&self, lines: &Lines) -> Vec<Location> {
        let (graph, files) = (lines.structure.graph, self.group.files);
        let import = graph.file(files[0]).traits.loading.import;
        if import == ImportEffect::RunsPackage {
            return lines.importing(self.group.path, files);
        }
        let own = files.iter().flat_map(|&file| graph.edges_from(file)).flat_map(|edge| lines.naming(edge));
        let own = own.filter(|place| import != ImportEffect::RunsFile || may_be_relative(&place.text));
        let users = files.iter().flat_map(|&file| graph.edges_to(file)).flat_map(|edge| lines.naming(edge));
        let mut places: Vec<_> = users.chain(own).collect();
        let assets =
            graph.external().iter().filter(|import| import.origin == Origin::Asset && files.contains(&import.file));
        places.extend(assets.map(|import| lines.structure.place(import.file, &import.evidence)));
        if let Some(symbols) = graph.symbols() {
            let folder = self.group.path.rsplit('/').nth(1).map(|folder| format!("{folder}.")).unwrap_or_default();
            let targets = files.iter().flat_map(|&file| symbols.in_file(file));
            let targets = targets.filter(|&id| symbols.get(id).kind != SymbolKind::Field);
            places.extend(lines.spelling(targets, &format!("{folder}{}", stem(self.group.path))));
        }
        in_order(places)
    }
}

/// Whether an import has a path that starts with a dot, or is quoted only in part.
fn may_be_relative(statement: &str) -> bool {
    ["from .", "'.", "\".", "`.", "…"].iter().any(|sign| statement.contains(sign))
}
