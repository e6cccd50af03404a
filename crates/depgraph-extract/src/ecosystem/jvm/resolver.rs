//! What a name means beyond its own file: the tree's packages, the modules that hold them, and libraries.

use std::collections::BTreeMap;

use depgraph_core::{File, FileId, Origin, Package, UnresolvedReason};
use rustc_hash::{FxHashMap, FxHashSet};

use super::modules::Modules;
use super::{interop, standard};
use crate::ecosystem::{Location, Miss, Mount, Place, Places, Resolver, Wanted};
use crate::facts::{DefId, DefKind, Flags, Import, ScopeId, Spaces};
use crate::path;
use crate::workspace::Workspace;

pub(super) struct Jvm<'w> {
    workspace: &'w Workspace<'w>,
    /// The Kotlin files under the names of their classes.
    facades: BTreeMap<String, Vec<FileId>>,
    modules: Modules<'w>,
    /// The modules that have each package.
    owners: FxHashMap<&'w str, Vec<usize>>,
    /// The first part of each package's name.
    roots: FxHashSet<&'w str>,
    units: FxHashMap<(usize, &'w str), u32>,
}

pub(super) fn package_of<'w>(workspace: &Workspace<'w>, file: FileId) -> &'w str {
    let facts = workspace.facts(file);
    facts.name(facts.scope(ScopeId::FILE).namespace.unwrap_or_default())
}

impl<'w> Jvm<'w> {
    pub(super) fn new(workspace: &'w Workspace<'w>, files: &'w [FileId]) -> Self {
        let modules = Modules::new(workspace, files);
        let (mut owners, mut units) = (FxHashMap::<_, Vec<usize>>::default(), FxHashMap::default());
        let mut facades = BTreeMap::<_, Vec<_>>::new();
        for &file in files {
            if let Some(name) = facade(workspace, file) {
                facades.entry(name).or_default().push(file);
            }
            let (package, Some(home)) = (package_of(workspace, file), modules.home(file)) else { continue };
            let next = units.len() as u32;
            if *units.entry((home.module, package)).or_insert(next) == next {
                owners.entry(package).or_default().push(home.module);
            }
        }
        let roots = owners.keys().filter_map(|package| package.split('.').next()).collect();
        Self { workspace, facades, modules, owners, roots, units }
    }

    fn is_script(&self, file: FileId) -> bool {
        path::extension(self.workspace.path(file)) == Some("kts")
    }
}

/// The name of the class that holds a Kotlin file's top-level functions and properties, as Java sees them.
fn facade(workspace: &Workspace<'_>, file: FileId) -> Option<String> {
    let (facts, file_path) = (workspace.facts(file), workspace.path(file));
    let stem = path::name(file_path).strip_suffix(".kt")?;
    facts.definitions.iter().find(|definition| matches!(definition.kind, DefKind::Function | DefKind::Variable))?;
    let default = || interop::accessor_name("", stem).replace(['.', '-'], "_") + "Kt";
    Some(facts.noted(interop::FACADE_NOTE).next().map_or_else(default, str::to_owned))
}

impl Resolver for Jvm<'_> {
    fn specifier(&self, wanted: &Wanted<'_>) -> Option<String> {
        let package = package_of(self.workspace, self.workspace.find(wanted.to)?);
        (!package.is_empty()).then(|| package.to_owned())
    }

    /// Every import is by name.
    fn locate(&self, _file: FileId, _import: &Import) -> Location {
        Location::Nothing
    }

    fn describe(&self, id: FileId, file: &mut File) {
        let Some(home) = self.modules.home(id) else { return };
        let package = package_of(self.workspace, id);
        file.unit = self.units.get(&(home.module, package)).copied();
        let stem = path::stem(&file.path);
        file.entry |= matches!(stem, "package-info" | "module-info");
        file.test = if home.source_set.is_empty() {
            file.test || ["Test", "Tests"].iter().any(|suffix| stem.len() > suffix.len() && stem.ends_with(suffix))
        } else {
            home.is_test() || (file.test && !home.source_set.to_ascii_lowercase().ends_with("main"))
        };
    }

    fn packages(&self) -> Vec<Package> {
        self.modules.packages(|file| !self.is_script(file))
    }

    fn mounts(&self) -> Vec<Mount> {
        let mount = |name: &String, file| Mount {
            parent: Place::Namespace(package_of(self.workspace, file).to_owned()),
            name: name.clone(),
            spaces: Spaces::TYPE,
            child: Place::File(file),
        };
        self.facades.iter().flat_map(|(name, files)| files.iter().map(move |&file| mount(name, file))).collect()
    }

    /// The default imports, for a tree that is itself the standard library.
    fn outer_scopes(&self, file: FileId) -> Places {
        let is_kotlin = path::extension(self.workspace.path(file)) != Some("java");
        let packages = standard::KOTLIN_DEFAULT_IMPORTS.iter().filter(|_| is_kotlin).chain(standard::DEFAULT_IMPORTS);
        packages.filter(|&name| self.owners.contains_key(name)).map(|&name| Place::Namespace(name.to_owned())).collect()
    }

    /// A top-level package, or the class of a Kotlin file in sight.
    fn prelude(&self, file: FileId, key: &str, spaces: Spaces) -> Places {
        if !spaces.contains(Spaces::TYPE) {
            return Places::new();
        }
        let in_sight = |&&other: &&FileId| {
            let package = package_of(self.workspace, other);
            let mut wildcards = self.workspace.facts(file).noted(interop::WILDCARD_NOTE);
            (package == package_of(self.workspace, file) || wildcards.any(|imported| imported == package))
                && self.rank(file, other).is_some()
        };
        let facades = self.facades.get(key).into_iter().flatten().filter(in_sight).map(|&other| Place::File(other));
        facades.chain(self.roots.contains(key).then(|| Place::Namespace(key.to_owned()))).collect()
    }

    fn rank(&self, from: FileId, to: FileId) -> Option<u8> {
        let (home, target) = (self.modules.home(from)?, self.modules.home(to)?);
        // A build script is compiled before the code that it builds.
        if self.workspace.path(from).ends_with(".gradle.kts") && home.source_set.is_empty() {
            let is_build_logic = |folder: &str| folder.starts_with("build") || folder.contains("plugin");
            return self.modules.folder(target.module).split('/').any(is_build_logic).then_some(0);
        }
        self.modules.rank(home, target, self.owners.get(package_of(self.workspace, to))?)
    }

    /// Where the build does not tell them apart, the nearest copy of a type is meant, and the nearest of an `expect`
    /// and its `actual`s.
    fn narrow(&self, from: FileId, definitions: &mut Vec<(FileId, DefId)>) {
        let definition = |(file, id): (FileId, DefId)| self.workspace.facts(file).definition(id);
        let is_expected = |one| definition(one).flags.contains(Flags::DECLARATION);
        let has_expected = definitions.iter().any(|&one| is_expected(one));
        let is_copy = |one: (FileId, DefId)| {
            definition(one).kind.is_type()
                || is_expected(one)
                || (has_expected && self.workspace.facts(one.0).noted(interop::ACTUAL_NOTE).next().is_some())
        };
        let closeness = |one: (FileId, DefId)| {
            (
                path::shared_depth(path::parent(self.workspace.path(from)), path::parent(self.workspace.path(one.0))),
                is_expected(one),
            )
        };
        let nearest = definitions.iter().copied().filter(|&one| is_copy(one)).map(closeness).max();
        definitions.retain(|&one| !is_copy(one) || Some(closeness(one)) == nearest);
    }

    fn classify(&self, miss: &Miss<'_>) -> Location {
        let (path, found) = (miss.path, miss.found);
        let type_at = path.iter().position(|part| part.starts_with(char::is_uppercase));
        let is_qualified = type_at.is_some_and(|at| at >= 2) && (found > 0 || standard::is_package_root(path[0]));
        // A member that is missing from a type of the tree may be inherited or generated.
        if !(miss.imported || is_qualified) || type_at.is_some_and(|at| at < found) || path.is_empty() {
            return Location::Nothing;
        }
        if found > 0 && path[found..].iter().any(|part| standard::is_generated(part)) {
            return Location::Nothing;
        }
        let package = &path[..type_at.unwrap_or(path.len()).max(1)];
        let (name, origin) = standard::library(package);
        let is_ours =
            (1..=found.min(package.len())).any(|length| self.owners.contains_key(path[..length].join(".").as_str()));
        if origin == Origin::Standard || !is_ours {
            Location::External(name, origin)
        } else {
            Location::Unresolved(UnresolvedReason::NotFound)
        }
    }
}
