//! Where includes lead, which of several namesakes is meant, and what a name is that the tree does not declare.

use depgraph_core::{File, FileId, Origin, Package, UnresolvedReason};
use rustc_hash::{FxHashMap, FxHashSet};

use super::composer::Composer;
use super::includes::{DEFINE, FOLDER};
use super::standard;
use crate::ecosystem::{Location, Miss, Resolver};
use crate::facts::Import;
use crate::path;
use crate::workspace::Workspace;

/// How many constants a path may be passed along. Beyond that, or beyond [`MAX_PATH`], it is reported as computed.
const DEFINE_ROUNDS: usize = 4;
/// It bears only on what a name that the tree lacks is reported as.
const MAX_NAMESPACE_DEPTH: usize = 64;
const MAX_PATH: usize = 4096;
/// Starts a path that is relative to the root.
const ROOTED: char = '\u{1}';

pub(super) struct Project<'w> {
    workspace: &'w Workspace<'w>,
    composer: Composer,
    /// The declared namespaces, in lower case, and those around them.
    namespaces: FxHashMap<&'w str, IsDeclared>,
    /// The constants on whose value all definitions agree.
    constants: FxHashMap<&'w str, Option<String>>,
    homes: FxHashMap<FileId, Home<'w>>,
}

/// Where a file stands.
#[derive(Clone, Copy)]
struct Home<'w> {
    /// The folder of its package.
    package: &'w str,
    is_test: bool,
    is_autoloaded: bool,
}

type IsDeclared = bool;

pub(super) fn is_in_tests(path: &str) -> bool {
    path::is_under(path, &["test", "tests", "Test", "Tests", "spec"])
}

fn is_test(path: &str) -> bool {
    let is_helper_library = path::is_under(path, &["src"]) && !path::is_under(path, &["test", "tests", "Tests"]);
    (is_in_tests(path) || path.ends_with("Test.php")) && !is_helper_library
}

/// `namespace` itself, then each one around it.
fn outward(namespace: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(namespace), |namespace| namespace.rsplit_once('\\').map(|(outer, _)| outer))
        .take(MAX_NAMESPACE_DEPTH)
}

impl<'w> Project<'w> {
    pub(super) fn new(workspace: &'w Workspace<'w>, files: &'w [FileId]) -> Self {
        let composer = Composer::read(workspace);
        let roots: FxHashSet<&str> = workspace.named("composer.json").map(path::parent).collect();
        let (mut namespaces, mut homes) = (FxHashMap::default(), FxHashMap::default());
        for &file in files {
            let (facts, path) = (workspace.facts(file), workspace.path(file));
            for namespace in facts.scopes.iter().filter_map(|scope| scope.namespace).map(|name| facts.name(name)) {
                for outer in outward(namespace) {
                    *namespaces.entry(outer).or_default() |= outer.len() == namespace.len();
                }
            }
            let package = path::ancestors(path::parent(path)).find(|folder| roots.contains(folder)).unwrap_or_default();
            homes.insert(file, Home { package, is_test: is_test(path), is_autoloaded: composer.autoloads(path) });
        }
        let mut project = Self { workspace, composer, namespaces, constants: FxHashMap::default(), homes };
        for _ in 0..DEFINE_ROUNDS {
            project.constants = project.evaluate_constants(files);
        }
        project
    }

    fn evaluate_constants(&self, files: &[FileId]) -> FxHashMap<&'w str, Option<String>> {
        let mut constants = FxHashMap::default();
        for &file in files {
            for (name, template) in self.workspace.facts(file).noted(DEFINE).filter_map(|note| note.split_once('=')) {
                let Some(value) = self.fill(file, template) else { continue };
                let known = constants.entry(name).or_insert_with(|| Some(value.clone()));
                known.take_if(|known| *known != value);
            }
        }
        constants
    }

    /// Replaces the constants in a path.
    fn fill(&self, file: FileId, template: &str) -> Option<String> {
        let mut parts = template.split('{');
        let mut filled = parts.next()?.to_owned();
        for part in parts {
            let (name, rest) = part.split_once('}').filter(|_| filled.len() < MAX_PATH)?;
            if name == FOLDER {
                filled.extend([ROOTED, '/']);
                filled.push_str(path::parent(self.workspace.path(file)));
            } else {
                filled.push_str(self.constants.get(name)?.as_ref()?);
            }
            filled.push_str(rest);
        }
        let Some(rooted) = filled.strip_prefix(ROOTED) else { return Some(filled) };
        let slash = if rooted.ends_with('/') && template.ends_with('/') { "/" } else { "" };
        let normal = path::resolve("", rooted.trim_start_matches('/'));
        Some(format!("{ROOTED}/{}{slash}", normal.as_deref().unwrap_or(rooted)))
    }

    fn at(&self, folder: &str, relative: &str) -> Option<Location> {
        let path = path::resolve(folder, relative)?;
        let is_installed = path::is_under(&path, &["vendor"]) && self.workspace.find(&path).is_none();
        if is_installed {
            return None;
        }
        self.workspace
            .locate(&path)
            .or_else(|| self.workspace.has_file(&path).then_some(Location::External(path, Origin::Asset)))
    }
}

impl Resolver for Project<'_> {
    fn locate(&self, file: FileId, import: &Import) -> Location {
        let Some(written) = self.fill(file, self.workspace.facts(file).name(import.specifier)) else {
            return Location::Unresolved(UnresolvedReason::Computed);
        };
        let found = if let Some(rooted) = written.strip_prefix(ROOTED) {
            self.at("", rooted.trim_start_matches('/'))
        } else {
            // The working folder comes last: it is not known, and is usually that of the package.
            let beside = path::parent(self.workspace.path(file));
            let folders =
                self.composer.include_path.iter().map(String::as_str).chain([beside, self.homes[&file].package]);
            folders.into_iter().find_map(|folder| self.at(folder, &written))
        };
        found.unwrap_or_else(|| {
            match written.rsplit_once("vendor/").map(|(_, rest)| rest.split('/').collect::<Vec<_>>()) {
                Some(parts) if parts.len() > 2 => Location::External(parts[..2].join("/"), Origin::Package),
                Some(_) => Location::External("composer".to_owned(), Origin::Package),
                None => Location::Unresolved(UnresolvedReason::NotFound),
            }
        })
    }

    fn is_loaded_by_convention(&self, file: FileId) -> bool {
        path::is_under(self.workspace.path(file), &["routes", "config", "migrations"])
    }

    fn describe(&self, id: FileId, file: &mut File) {
        file.test |= self.homes[&id].is_test;
        file.entry |= path::name(&file.path) == "index.php"
            || path::is_under(&file.path, &["bin", "public", "routes", "config", "migrations"])
            || self.composer.entries.binary_search(&file.path).is_ok();
    }

    fn packages(&self) -> Vec<Package> {
        if self.composer.packages.len() > 1 { self.composer.packages.clone() } else { Vec::new() }
    }

    fn rank(&self, from: FileId, to: FileId) -> Option<u8> {
        let (own, other) = (self.homes[&from], self.homes[&to]);
        let is_beside = path::parent(self.workspace.path(from)) == path::parent(self.workspace.path(to));
        let distances =
            [other.is_test && !own.is_test, own.package != other.package, !is_beside, from != to, !other.is_autoloaded];
        Some(distances.into_iter().fold(0, |rank, is_far| 2 * rank + u8::from(is_far)))
    }

    fn classify(&self, miss: &Miss<'_>) -> Location {
        let (written, name) = match *miss.path {
            [first, ..] if miss.found == 0 && standard::is_class(first) => {
                return Location::External("php".to_owned(), Origin::Standard);
            }
            [namespace, name, ..] if miss.found < 2 => (namespace, name),
            _ => return Location::Nothing,
        };
        let namespace = written.to_ascii_lowercase();
        let is_declared = self.namespaces.get(namespace.as_str()) == Some(&true);
        let full = format!("{namespace}\\{}", name.to_ascii_lowercase());
        // What resolved may be a class, with a member that it lacks.
        let is_class = miss.found == 1 && !(is_declared && miss.starts_with_namespace);
        if is_class || (miss.imported && self.namespaces.contains_key(full.as_str())) {
            return Location::Nothing;
        }
        let shares_vendor = outward(&namespace).last().is_some_and(|first| self.namespaces.contains_key(first));
        match outward(&full).find_map(|outer| self.composer.owners.get(outer)) {
            Some(Some(package)) => Location::External(package.clone(), Origin::Package),
            _ if is_declared => Location::Unresolved(UnresolvedReason::NotFound),
            Some(None) if self.composer.has_lock => Location::Unresolved(UnresolvedReason::NotFound),
            _ if standard::is_namespace(written) => Location::External("php".to_owned(), Origin::Standard),
            _ => Location::External(vendor(written, shares_vendor), Origin::Package),
        }
    }
}

/// The part of a foreign namespace that names its package: the first, or more where that is shared.
fn vendor(namespace: &str, is_shared: bool) -> String {
    let parts: Vec<&str> = namespace.split('\\').take(3).collect();
    let length = match parts[..] {
        ["Symfony", _, ..] => 3,
        ["Psr" | "Doctrine" | "League" | "Illuminate" | "Laminas", ..] => 2,
        _ => 1 + usize::from(is_shared),
    };
    parts[..length.min(parts.len())].join("\\")
}
