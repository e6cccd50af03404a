//! Answers the linker from the module tree and the manifests.

use depgraph_core::{File, FileId, Origin, Package, UnresolvedReason};
use rustc_hash::{FxHashMap, FxHashSet};

use super::imports::{form, note, super_levels};
use super::lower::FIELD;
use super::manifest::{Cargo, CargoPackage, TargetKind};
use super::modules::{Module, ModuleTree, module_around};
use super::standard;
use super::textual::Macros;
use crate::ecosystem::{Location, Miss, Mount, Place, Places, Resolver, Wanted};
use crate::facts::{DefId, DefKind, ExprKind, Import, ImportKind, ScopeId, Spaces};
use crate::path;
use crate::workspace::Workspace;

pub(super) struct RustResolver<'w> {
    workspace: &'w Workspace<'w>,
    cargo: Cargo<'w>,
    tree: ModuleTree<'w>,
    macros: Macros<'w>,
    /// The top-level definitions of each crate's root.
    in_roots: FxHashMap<(FileId, &'w str), Vec<DefId>>,
    /// By a crate's root and the name that an `extern crate` there binds, the name that it imports.
    extern_names: FxHashMap<(FileId, &'w str), &'w str>,
    /// By a crate's root, the crates whose macros it imports with `#[macro_use]`.
    macro_crates: FxHashMap<FileId, Vec<&'w str>>,
    /// The names of the standard library that a macro may have re-exported.
    standard_names: FxHashSet<&'w str>,
}

fn place((file, scope): Module) -> Place {
    if scope == ScopeId::FILE { Place::File(file) } else { Place::Scope(file, scope) }
}

/// The namespace that holds the libraries which a package can name.
fn libraries_of(package: usize) -> Place {
    Place::Namespace(format!("libraries#{package}"))
}

impl<'w> RustResolver<'w> {
    pub(super) fn new(workspace: &'w Workspace<'w>, files: &[FileId]) -> Self {
        let cargo = Cargo::read(workspace, files);
        let tree = ModuleTree::new(workspace, files, &cargo.packages);
        let mut in_roots: FxHashMap<_, Vec<DefId>> = FxHashMap::default();
        let mut extern_names = FxHashMap::default();
        let mut macro_crates = FxHashMap::default();
        for &root in files.iter().filter(|&&file| tree.node(file).is_root) {
            let facts = workspace.facts(root);
            macro_crates.insert(root, facts.noted(note::MACRO_USE_CRATE).collect());
            for (id, definition) in facts.definitions.iter().enumerate().filter(|(_, one)| one.scope == ScopeId::FILE) {
                in_roots.entry((root, facts.name(definition.key))).or_default().push(DefId(id as u32));
            }
            for import in
                facts.imports.iter().filter(|one| one.form == form::EXTERN_CRATE && one.scope == ScopeId::FILE)
            {
                extern_names
                    .insert((root, facts.name(import.detail.unwrap_or_default())), facts.name(import.specifier));
            }
        }
        let standard_names = files.iter().flat_map(|&file| workspace.facts(file).noted(note::STANDARD_NAME)).collect();
        Self {
            workspace,
            standard_names,
            macros: Macros::new(workspace, &tree),
            cargo,
            tree,
            in_roots,
            extern_names,
            macro_crates,
        }
    }

    fn package(&self, file: FileId) -> Option<&CargoPackage<'w>> {
        self.tree.node(file).package.map(|index| &self.cargo.packages[index])
    }

    fn is_2015(&self, file: FileId) -> bool {
        self.package(file).is_some_and(|package| package.is_2015)
    }

    fn roots(&self, file: FileId) -> impl Iterator<Item = FileId> {
        self.tree.node(file).roots.iter().copied()
    }

    /// The crate that a path starting with `name` means, undoing `extern crate a as name`.
    fn real_name<'n>(&'n self, file: FileId, name: &'n str) -> &'n str {
        self.roots(file).next().and_then(|root| self.extern_names.get(&(root, name))).map_or(name, |real| real)
    }

    /// The root of the library called `name`, if it is in the tree.
    fn library(&self, file: FileId, name: &str) -> Option<FileId> {
        if name == "self" { self.roots(file).next() } else { self.package(file)?.dependencies.get(name)?.root }
    }

    /// The crate called `name`, if it is known to lie outside the tree.
    fn external(&self, file: FileId, name: &str) -> Option<Location> {
        match self.package(file).and_then(|package| package.dependencies.get(name)) {
            Some(dependency) if dependency.is_left_out => Some(Location::Unresolved(UnresolvedReason::Skipped)),
            Some(dependency) => {
                dependency.root.is_none().then(|| Location::External(dependency.package.clone(), Origin::Package))
            }
            None => standard::is_standard_crate(name).then(|| Location::External(name.to_owned(), Origin::Standard)),
        }
    }

    /// What to say of an import of a crate that no manifest lists under that name.
    fn unlisted(&self, file: FileId, name: &str) -> Location {
        let Some(package) = self.package(file) else { return Location::External(name.to_owned(), Origin::Package) };
        // Only a package's own manifest gives the name of its library: `md-5` is `md5`, and `xml-rs` is `xml`.
        let fits = |key: &str| key.replace('_', "") == name.replace('_', "") || key.split('_').any(|word| word == name);
        let fitting = package.dependencies.iter().filter(|(key, dependency)| dependency.root.is_none() && fits(key));
        match fitting.map(|(_, dependency)| &dependency.package).min() {
            Some(package) => Location::External(package.clone(), Origin::Package),
            None => Location::Unresolved(UnresolvedReason::NotFound),
        }
    }

    fn ancestors(&self, file: FileId, levels: usize) -> Vec<Module> {
        (0..levels).fold(vec![(file, ScopeId::FILE)], |modules, _| {
            let mut parents: Vec<Module> = modules.into_iter().flat_map(|module| self.tree.parents(module)).collect();
            parents.sort_unstable();
            parents.dedup();
            parents
        })
    }

    fn textual_macro(&self, file: FileId, name: &str) -> Places {
        let found = self.macros.find(self.workspace, &self.tree, file, name);
        if !found.is_empty() {
            return found;
        }
        let root = self.roots(file).next().unwrap_or(file);
        let crates = self.macro_crates.get(&root).into_iter().flatten().filter_map(|name| self.library(file, name));
        crates
            .flat_map(|library| {
                let exported = self.macros.exported.get(&(library, name)).into_iter().flatten().cloned();
                exported.chain(self.in_root(library, name, Spaces::MACRO))
            })
            .collect()
    }

    fn in_root(&self, root: FileId, name: &str, spaces: Spaces) -> Places {
        let named = self.in_roots.get(&(root, name)).into_iter().flatten();
        let fitting = named.filter(|&&id| self.workspace.facts(root).definition(id).spaces.intersects(spaces));
        fitting.map(|&id| Place::Definition(root, id)).collect()
    }

    /// The names that a macro may have defined in `file`, and the file itself if a macro may have declared it.
    fn generated(&self, file: FileId, mounts: &mut Vec<Mount>) {
        let facts = self.workspace.facts(file);
        let mut seen = FxHashSet::default();
        for one in facts.definitions.iter().filter(|one| one.kind == DefKind::Alias && one.spaces.is_empty()) {
            if let Some(ExprKind::Definition(call)) = one.value.map(|call| facts.expr(call).kind)
                && seen.insert((one.scope, one.key))
            {
                let (name, child) = (facts.name(one.key).to_owned(), Place::Definition(file, call));
                mounts.push(Mount {
                    parent: place((file, one.scope)),
                    name,
                    spaces: Spaces::TYPE | Spaces::VALUE,
                    child,
                });
            }
        }
        let node = self.tree.node(file);
        if let Some(declaration) = node.declarations.first().filter(|_| node.adopted)
            && self.workspace.facts(declaration.module.0).noted(note::UNEXPANDED).next().is_some()
        {
            let path = self.workspace.path(file);
            let name = if path::name(path) == "mod.rs" { path::name(path::parent(path)) } else { path::stem(path) };
            mounts.push(Mount {
                parent: place(declaration.module),
                name: name.to_owned(),
                spaces: Spaces::TYPE,
                child: Place::File(file),
            });
        }
    }
}

impl Resolver for RustResolver<'_> {
    fn specifier(&self, wanted: &Wanted<'_>) -> Option<String> {
        self.tree.path_from(wanted.model, self.workspace.find(wanted.to)?)
    }

    fn locate(&self, file: FileId, import: &Import) -> Location {
        let specifier = self.workspace.facts(file).name(import.specifier);
        let modules: Vec<Module> = match import.form {
            form::GLOBAL if !self.is_2015(file) => {
                return Location::places(self.tree.node(file).package.map(libraries_of));
            }
            form::CRATE | form::GLOBAL => self.roots(file).map(|root| (root, ScopeId::FILE)).collect(),
            form::SUPER => self.ancestors(file, super_levels(specifier)),
            form::BINARIES => {
                let targets = self.package(file).into_iter().flat_map(|package| &package.targets);
                targets
                    .filter(|(kind, _)| *kind == TargetKind::Binary)
                    .map(|&(_, root)| (root, ScopeId::FILE))
                    .collect()
            }
            form::EXTERN_CRATE => {
                let inside = self.library(file, specifier).map(Location::file);
                return inside
                    .or_else(|| self.external(file, specifier))
                    .unwrap_or_else(|| self.unlisted(file, specifier));
            }
            form::ASSET => {
                let asset = self.tree.path_of(file, import).filter(|path| self.workspace.has_file(path));
                return asset.map_or(Location::Nothing, |path| Location::External(path, Origin::Asset));
            }
            _ => return self.tree.locate(file, import),
        };
        let files = modules.iter().map(|&(file, _)| file).filter(|_| import.kind != ImportKind::Silent).collect();
        Location::Found { files, places: modules.into_iter().map(place).collect(), inferred: false }
    }

    fn describe(&self, id: FileId, file: &mut File) {
        let node = self.tree.node(id);
        file.test |= !node.shipped;
        file.entry |= node.is_root && (!node.adopted || matches!(path::name(&file.path), "lib.rs" | "main.rs"));
        file.unit = node.roots.first().map(|root| root.index() as u32);
    }

    fn packages(&self) -> Vec<Package> {
        self.cargo.members.clone()
    }

    fn mounts(&self) -> Vec<Mount> {
        let mut mounts = Vec::new();
        for (&(root, name), places) in &self.macros.exported {
            let mount =
                |child| Mount { parent: Place::File(root), name: name.to_owned(), spaces: Spaces::MACRO, child };
            mounts.extend(places.iter().cloned().map(mount));
        }
        for (index, package) in self.cargo.packages.iter().enumerate() {
            for (name, root) in
                package.dependencies.iter().filter_map(|(name, dependency)| Some((name, dependency.root?)))
            {
                mounts.push(Mount {
                    parent: libraries_of(index),
                    name: name.clone(),
                    spaces: Spaces::TYPE,
                    child: Place::File(root),
                });
            }
        }
        for &file in &self.tree.order {
            self.generated(file, &mut mounts);
        }
        mounts
    }

    fn outer_scopes(&self, file: FileId) -> Places {
        let including = self.tree.node(file).declarations.iter().filter(|one| one.form == form::INCLUDE);
        including.map(|one| place(one.module)).collect()
    }

    /// Only the first name of a `use` is looked for in the space of fields.
    fn path_roots(&self, file: FileId, spaces: Spaces) -> Places {
        if spaces.contains(FIELD) && self.is_2015(file) {
            self.roots(file).map(Place::File).collect()
        } else {
            Places::new()
        }
    }

    fn prelude(&self, file: FileId, key: &str, spaces: Spaces) -> Places {
        let mut places = Places::new();
        if spaces.contains(Spaces::TYPE) {
            places.extend(self.library(file, self.real_name(file, key)).map(Place::File));
        }
        if places.is_empty() && spaces.contains(Spaces::MACRO) { self.textual_macro(file, key) } else { places }
    }

    fn sees_private(&self, from: (FileId, ScopeId), to: (FileId, ScopeId)) -> bool {
        let module = |(file, scope): Module| self.tree.host((file, module_around(self.workspace.facts(file), scope)));
        let (mut pending, to) = (vec![module(from)], module(to));
        let mut seen = FxHashSet::default();
        while let Some(around) = pending.pop() {
            if around == to {
                return true;
            }
            pending.extend(self.tree.parents(around).into_iter().filter(|&parent| seen.insert(parent)));
        }
        false
    }

    fn classify(&self, miss: &Miss<'_>) -> Location {
        let (path, found) = (miss.path, miss.found);
        let Some(&first) = path.first() else { return Location::Nothing };
        let is_qualifier = miss.imported || path.len() > 1;
        if found == 0
            && is_qualifier
            && let Some(external) = self.external(miss.file, self.real_name(miss.file, first))
        {
            return external;
        }
        let is_re_exported = found > 0 && path.get(found).is_some_and(|name| self.standard_names.contains(name));
        if !miss.imported || miss.foreign || is_re_exported || (found == 0 && standard::is_in_prelude(first)) {
            Location::Nothing
        } else if found > 0 || first.starts_with(char::is_uppercase) {
            Location::Unresolved(UnresolvedReason::NotFound)
        } else {
            self.unlisted(miss.file, first)
        }
    }
}
