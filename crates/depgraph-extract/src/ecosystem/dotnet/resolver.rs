//! What a name means beyond its own file: projects, their usings, and libraries.

use std::collections::BTreeMap;

use depgraph_core::{File, FileId, Origin, Package, UnresolvedReason};
use rustc_hash::{FxHashMap, FxHashSet};

use super::declarations::FRIENDS_NOTE;
use super::projects::Projects;
use super::standard;
use super::usings::{GLOBAL_USINGS_NOTE, qualified};
use crate::ecosystem::{Location, Miss, Place, Places, Resolver};
use crate::facts::{DefId, Import, ScopeId, Spaces};
use crate::path;
use crate::workspace::Workspace;

/// What every file of a project sees.
#[derive(Default)]
struct Shared {
    usings: Places,
    aliases: FxHashMap<String, Places>,
}

pub(super) struct Dotnet<'w> {
    workspace: &'w Workspace<'w>,
    projects: Projects,
    /// For each project, and last for the files of none.
    shared: Vec<Shared>,
    /// The namespaces that hold a type, each with a number.
    namespaces: FxHashMap<&'w str, u32>,
    /// The namespace of each file's first type.
    homes: FxHashMap<FileId, u32>,
}

impl<'w> Dotnet<'w> {
    pub(super) fn new(workspace: &'w Workspace<'w>, files: &'w [FileId]) -> Self {
        let mut projects = Projects::new(workspace, files);
        let mut shared: Vec<Shared> = (0..=projects.all.len()).map(|_| Shared::default()).collect();
        let wanted: FxHashSet<&str> = projects
            .all
            .iter()
            .flat_map(|project| &project.usings)
            .filter_map(|using| using.target.rsplit('.').next())
            .collect();
        let (mut namespaces, mut homes, mut types) =
            (FxHashMap::default(), FxHashMap::default(), FxHashMap::<String, Vec<_>>::default());
        let mut friendly = Vec::new();
        for &file in files {
            let facts = workspace.facts(file);
            for (index, ty) in facts.definitions.iter().enumerate().filter(|(_, definition)| definition.kind.is_type())
            {
                let Some(namespace) = facts.scope(ty.scope).namespace.map(|name| facts.name(name)) else { continue };
                let next = namespaces.len() as u32;
                homes.entry(file).or_insert(*namespaces.entry(namespace).or_insert(next));
                if wanted.contains(facts.name(ty.key)) {
                    types
                        .entry(qualified(namespace, facts.name(ty.key)))
                        .or_default()
                        .push((file, DefId(index as u32)));
                }
            }
            if let Some(scope) = facts.noted(GLOBAL_USINGS_NOTE).find_map(|number| number.parse().ok()) {
                for &project in owners_or(&projects, file, &[projects.all.len()]) {
                    shared[project].usings.push(Place::Scope(file, ScopeId(scope)));
                }
            }
            friendly.extend(facts.noted(FRIENDS_NOTE).take(1).flat_map(|_| projects.owners(file).to_vec()));
        }
        for (id, project) in projects.all.iter().enumerate() {
            for using in &project.usings {
                let seen =
                    types.get(&using.target).into_iter().flatten().filter(|(file, _)| projects.is_seen(id, *file));
                let mut places: Places = seen.map(|&(file, ty)| Place::Definition(file, ty)).collect();
                places.push(Place::Namespace(using.target.clone()));
                match &using.alias {
                    Some(alias) => drop(shared[id].aliases.insert(alias.clone(), places)),
                    None => shared[id].usings.extend(places),
                }
            }
        }
        for id in friendly {
            projects.all[id].has_friends = true;
        }
        Self { workspace, projects, shared, namespaces, homes }
    }

    fn shared(&self, file: FileId) -> impl Iterator<Item = &Shared> {
        let owners = self.projects.owners(file);
        owners.iter().map(|&id| &self.shared[id]).chain(self.shared.last().filter(|_| owners.is_empty()))
    }

    /// The longest of the file's package references that `path` starts with.
    fn package(&self, file: FileId, path: &[&str]) -> Option<&str> {
        let name = path.join(".").to_lowercase();
        let extends = |long: &str, short: &str| {
            long.strip_prefix(short).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        let libraries = self.projects.owners(file).iter().flat_map(|&id| &self.projects.all[id].libraries);
        libraries
            .filter(|library| extends(&name, &library.to_lowercase()))
            .max_by_key(|library| library.len())
            .map(String::as_str)
    }
}

fn owners_or<'a>(projects: &'a Projects, file: FileId, none: &'a [usize]) -> &'a [usize] {
    Some(projects.owners(file)).filter(|owners| !owners.is_empty()).unwrap_or(none)
}

impl Resolver for Dotnet<'_> {
    /// Every `using` is by name.
    fn locate(&self, _file: FileId, _import: &Import) -> Location {
        Location::Nothing
    }

    fn describe(&self, id: FileId, file: &mut File) {
        let owners = self.projects.owners(id);
        let in_test_folder = path::parent(&file.path)
            .split('/')
            .any(|folder| folder.eq_ignore_ascii_case("test") || folder.to_lowercase().ends_with("tests"));
        file.test |=
            if owners.is_empty() { in_test_folder } else { owners.iter().all(|&owner| self.projects.is_test(owner)) };
        file.entry |= !self.homes.contains_key(&id);
        // The types of one namespace use each other as freely as those of a Java package.
        file.unit = self.homes.get(&id).copied();
    }

    fn packages(&self) -> Vec<Package> {
        let mut by_folder: BTreeMap<&str, &str> = BTreeMap::new();
        for project in &self.projects.all {
            let name = by_folder.entry(path::parent(&project.path)).or_insert(path::stem(&project.path));
            *name = std::cmp::min_by_key(*name, path::stem(&project.path), |name| name.len());
        }
        by_folder.into_iter().map(|(folder, name)| Package::new(name, folder)).collect()
    }

    fn outer_scopes(&self, file: FileId) -> Places {
        self.shared(file).flat_map(|shared| shared.usings.iter().cloned()).collect()
    }

    fn prelude(&self, file: FileId, key: &str, spaces: Spaces) -> Places {
        self.shared(file)
            .find_map(|shared| shared.aliases.get(key))
            .filter(|_| spaces.contains(Spaces::TYPE))
            .cloned()
            .unwrap_or_default()
    }

    fn rank(&self, from: FileId, to: FileId) -> Option<u8> {
        self.projects.rank(from, to)
    }

    /// A `using` brings in another project's internal types only if that project has friends.
    fn sees_private(&self, (from, _): (FileId, ScopeId), (to, _): (FileId, ScopeId)) -> bool {
        self.rank(from, to) != Some(1) || self.projects.owners(to).iter().any(|&id| self.projects.all[id].has_friends)
    }

    /// Of copies that no project tells apart, the nearest is meant.
    fn narrow(&self, from: FileId, definitions: &mut Vec<(FileId, DefId)>) {
        if self.projects.owners(from).is_empty() {
            let closeness = |file| {
                path::shared_depth(path::parent(self.workspace.path(from)), path::parent(self.workspace.path(file)))
            };
            let nearest = definitions.iter().map(|&(file, _)| closeness(file)).max();
            definitions.retain(|&(file, _)| Some(closeness(file)) == nearest);
        }
    }

    fn classify(&self, miss: &Miss<'_>) -> Location {
        let is_qualified = miss.path.len() > 1 && miss.path[0] == "System";
        if miss.path.is_empty() || !(miss.imported || is_qualified) {
            return Location::Nothing;
        }
        let (name, origin) = standard::library(miss.path);
        // Projects add to the namespaces of the libraries that they extend.
        let is_ours = !matches!(miss.path[0], "Microsoft")
            && (1..=miss.found).any(|length| self.namespaces.contains_key(miss.path[..length].join(".").as_str()));
        match self.package(miss.file, miss.path) {
            _ if origin == Origin::Standard => Location::External(name, origin),
            Some(package) if !is_ours || package.split('.').count() > miss.found => {
                Location::External(package.to_owned(), origin)
            }
            _ if is_ours => Location::Unresolved(UnresolvedReason::NotFound),
            _ => Location::External(name, origin),
        }
    }
}
