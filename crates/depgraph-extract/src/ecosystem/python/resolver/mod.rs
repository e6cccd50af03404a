//! Finds modules as the import system does, on a search path worked out from packaging metadata and layout.
//!
//! A file's path is, in order: the nearest folder around it that is no package, its project's source roots, the other
//! folders around it that are no packages, and last the packages of the tree's other projects. Only the first two can
//! hide the standard library. A regular package or module anywhere on the path beats a namespace package.

mod layout;
mod specifier;

use std::borrow::Cow;
use std::collections::BTreeMap;

use depgraph_core::{File, FileId, Origin, Package, UnresolvedReason};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::project::{self, Project};
use super::standard;
use crate::ecosystem::{Location, Mount, Place, Resolver, Wanted};
use crate::facts::{Import, ImportKind, Spaces};
use crate::path;
use crate::workspace::Workspace;

/// What every project has and none publishes.
const UNPUBLISHED: &[&str] =
    &["tests", "test", "testing", "docs", "doc", "examples", "scripts", "tools", "src", "setup", "conftest"];

type FolderId = usize;

/// A folder with Python files somewhere inside.
#[derive(Default)]
struct Folder<'w> {
    path: &'w str,
    parent: Option<FolderId>,
    init: Option<FileId>,
    modules: FxHashMap<&'w str, FileId>,
    /// By the name that an import uses.
    folders: FxHashMap<Cow<'w, str>, FolderId>,
    /// The folders that its `__init__.py` adds to the package's path.
    portions: Vec<FolderId>,
    /// Whether it has no `__init__.py`, and yet its files import each other as a package's do.
    acts_as_package: bool,
    /// For the files directly inside.
    search_path: Vec<FolderId>,
    /// How many of those come before the standard library.
    before_standard: usize,
    project: Option<&'w str>,
}

/// A module's file, or a package's `__init__.py` and folder, or a namespace package's folders.
#[derive(Default)]
struct Module {
    file: Option<FileId>,
    folders: SmallVec<[FolderId; 2]>,
}

impl Module {
    fn places(&self) -> impl Iterator<Item = Place> {
        let folders = self.folders.iter().filter(|_| self.file.is_none());
        self.file.map(Place::File).into_iter().chain(folders.map(|&id| Place::Namespace(format!("/{id}"))))
    }
}

pub(super) struct Modules<'w> {
    workspace: &'w Workspace<'w>,
    /// The root is the first.
    folders: Vec<Folder<'w>>,
    ids: FxHashMap<&'w str, FolderId>,
    projects: BTreeMap<&'w str, Project>,
    /// For each top-level name, the projects and roots that have it.
    published: FxHashMap<Cow<'w, str>, Vec<(&'w str, FolderId)>>,
    entries: FxHashSet<FileId>,
}

impl<'w> Modules<'w> {
    pub(super) fn new(workspace: &'w Workspace<'w>, files: &'w [FileId]) -> Self {
        let mut this = Self {
            workspace,
            folders: vec![Folder::default()],
            ids: FxHashMap::from_iter([("", 0)]),
            projects: project::projects(workspace),
            published: FxHashMap::default(),
            entries: FxHashSet::default(),
        };
        // In path order, so that a `.py` comes before its stub.
        for &file in files {
            let (id, stem) = (this.add_folder(path::parent(workspace.path(file))), path::stem(workspace.path(file)));
            let folder = &mut this.folders[id];
            if stem == "__init__" {
                folder.init.get_or_insert(file)
            } else {
                folder.modules.entry(stem).or_insert(file)
            };
        }
        let roots = this.lay_out();
        for (&folder, project) in &this.projects {
            for &root in &roots[folder] {
                let modules = this.folders[root].modules.keys().map(|&name| Cow::Borrowed(name));
                let names = modules.chain(this.folders[root].folders.keys().cloned());
                for name in names.filter(|name| !UNPUBLISHED.contains(&&**name)) {
                    this.published.entry(name).or_default().push((folder, root));
                }
            }
            for module in &project.entry_modules {
                let start = Module { file: None, folders: roots[folder].iter().copied().collect() };
                let entry = module.split('.').try_fold(start, |package, name| this.find_in(&package.folders, name));
                this.entries.extend(entry.and_then(|module| module.file));
            }
        }
        this
    }

    fn add_folder(&mut self, folder: &'w str) -> FolderId {
        let new: Vec<&str> = path::ancestors(folder).take_while(|around| !self.ids.contains_key(around)).collect();
        for around in new.into_iter().rev() {
            let (id, parent) = (self.folders.len(), self.ids[path::parent(around)]);
            self.folders.push(Folder { path: around, parent: Some(parent), ..Folder::default() });
            self.folders[parent].folders.insert(path::name(around).into(), id);
            self.ids.insert(around, id);
        }
        self.ids[folder]
    }

    fn around(&self, folder: FolderId) -> impl Iterator<Item = FolderId> + Clone {
        std::iter::successors(Some(folder), |&id| self.folders[id].parent)
    }

    fn find_in(&self, folders: &[FolderId], name: &str) -> Option<Module> {
        let mut namespace = Module::default();
        for folder in folders.iter().map(|&id| &self.folders[id]) {
            let inner = folder.folders.get(name).map(|&id| self.package(id));
            match (inner, folder.modules.get(name)) {
                (Some(package), _) if package.file.is_some() => return Some(package),
                (_, Some(&file)) => return Some(Module { file: Some(file), folders: SmallVec::new() }),
                (portion, None) => namespace.folders.extend(portion.into_iter().flat_map(|portion| portion.folders)),
            }
        }
        (!namespace.folders.is_empty()).then_some(namespace)
    }

    fn package(&self, id: FolderId) -> Module {
        let Folder { init, portions, .. } = &self.folders[id];
        Module { file: *init, folders: std::iter::once(id).chain(portions.iter().copied()).collect() }
    }

    fn top_level(&self, from: &Folder<'_>, name: &str) -> Result<Module, Location> {
        if standard::MODULES.contains(name) {
            let shadow =
                self.find_in(&from.search_path[..from.before_standard], name).filter(|module| module.file.is_some());
            return shadow
                .filter(|_| !matches!(name, "sys" | "builtins" | "time" | "__main__"))
                .ok_or_else(|| Location::External(name.into(), Origin::Standard));
        }
        let mut found = self.find_in(&from.search_path, name).unwrap_or_default();
        if found.file.is_some() {
            return Ok(found);
        }
        let others =
            self.published.get(name).into_iter().flatten().filter(|(project, _)| Some(*project) != from.project);
        let mut regular = Vec::new();
        for &(project, root) in others.filter(|(project, _)| !is_sample(project) || self.affinity(from, project).0) {
            match self.find_in(&[root], name) {
                Some(module) if module.file.is_some() => regular.push((self.affinity(from, project), module)),
                portion => found.folders.extend(portion.into_iter().flat_map(|portion| portion.folders)),
            }
        }
        regular.sort_by_key(|(affinity, _)| *affinity);
        match (regular.pop(), regular.last()) {
            (Some((best, module)), Some((next, _))) if best == *next && module.folders.len() < 2 => {
                Err(Location::Unresolved(UnresolvedReason::Ambiguous))
            }
            (Some((_, module)), _) => Ok(module),
            _ if !found.folders.is_empty() => Ok(found),
            _ if self.folders[0].init.is_some() && self.workspace.root_name() == Some(name) => Ok(self.package(0)),
            _ => self.in_example(from, name).ok_or_else(|| {
                let unanalysed = self.unanalysed(&from.search_path, name);
                unanalysed.unwrap_or_else(|| Location::External(name.into(), Origin::Package))
            }),
        }
    }

    /// An example is run from its own folder, even if that is a package. So a name that is no declared dependency is
    /// looked for in the folders of the example above the importer.
    fn in_example(&self, from: &Folder<'_>, name: &str) -> Option<Module> {
        let is_inside = |&id: &FolderId| depgraph_core::is_sample(self.folders[id].path);
        let above: Vec<FolderId> = self.around(from.parent?).take_while(is_inside).collect();
        let is_declared = |own| self.projects[own].dependencies.contains(&project::normalised(name));
        self.find_in(&above, name).filter(|_| !from.project.is_some_and(is_declared))
    }

    /// A project that is declared as a dependency beats one that is only nearer.
    fn affinity(&self, from: &Folder<'_>, project: &str) -> (bool, usize) {
        let name = self.projects[project].name.as_deref().map(project::normalised);
        let is_declared =
            from.project.zip(name).is_some_and(|(own, name)| self.projects[own].dependencies.contains(&name));
        (is_declared, path::shared_depth(from.path, project))
    }

    /// A module that exists but is not in the graph: it was skipped, or is compiled.
    fn unanalysed(&self, folders: &[FolderId], name: &str) -> Option<Location> {
        folders.iter().find_map(|&id| {
            let stem = path::join(self.folders[id].path, name);
            if [".py", "/__init__.py"].iter().any(|end| self.workspace.is_skipped(&format!("{stem}{end}"))) {
                return Some(Location::Unresolved(UnresolvedReason::Skipped));
            }
            let (paths, stem) = (self.workspace.paths(), stem + ".");
            let mut namesakes =
                paths[paths.partition_point(|path| *path < stem)..].iter().take_while(|path| path.starts_with(&stem));
            let is_compiled = |path: &&String| matches!(path::extension(path), Some("pyx" | "so" | "pyd" | "c"));
            namesakes.find(is_compiled).map(|path| Location::External(path.clone(), Origin::Asset))
        })
    }

    /// The namespace package `name` around `from`, if `found` is only its module of the same name, as in `a/a.py`.
    fn namespace_around(&self, from: FolderId, name: &str, found: &Module) -> Option<Module> {
        let file = found.file.filter(|_| found.folders.is_empty())?;
        let holds_namesake = |&id: &FolderId| {
            path::name(self.folders[id].path) == name && self.folders[id].modules.get(name) == Some(&file)
        };
        self.around(from).find(holds_namesake).map(|id| self.package(id))
    }

    fn module(&self, file: FileId, specifier: &str) -> Result<Module, Location> {
        let from = self.ids[path::parent(self.workspace.path(file))];
        let dotted = specifier.trim_start_matches('.');
        let mut names = dotted.split('.').filter(|name| !name.is_empty());
        let not_found = || Location::Unresolved(UnresolvedReason::NotFound);
        let mut module = match specifier.len() - dotted.len() {
            0 => {
                let name = names.next().unwrap_or_default();
                let found = self.top_level(&self.folders[from], name)?;
                self.namespace_around(from, name, &found).filter(|_| dotted.contains('.')).unwrap_or(found)
            }
            level => self.package(self.around(from).nth(level - 1).ok_or_else(not_found)?),
        };
        let mut is_ours = dotted != specifier;
        for name in names {
            is_ours |= module.file.is_some();
            module = match self.find_in(&module.folders, name) {
                Some(inner) => inner,
                // A plain module can put submodules into `sys.modules`, as `six` does.
                None if module.folders.is_empty() => {
                    return Err(module.file.map_or_else(not_found, Location::edge_only));
                }
                None if is_ours => return Err(self.unanalysed(&module.folders, name).unwrap_or_else(not_found)),
                None => return Err(self.unanalysed(&module.folders, name).unwrap_or_else(|| third_party(specifier))),
            };
        }
        Ok(module)
    }
}

/// Whether a project in this folder is a test, an example or the like.
fn is_sample(folder: &str) -> bool {
    folder.split('/').any(|name| UNPUBLISHED.contains(&name) && name != "src" && name != "tools")
}

/// Another distribution's part of a namespace package, or a package that only shares a folder's name.
fn third_party(specifier: &str) -> Location {
    Location::External(specifier.split('.').next().unwrap_or_default().into(), Origin::Package)
}

impl Resolver for Modules<'_> {
    fn find(&self, file: FileId, specifier: &str) -> Option<String> {
        self.path_of(file, specifier)
    }

    fn specifier(&self, wanted: &Wanted<'_>) -> Option<String> {
        self.spell(wanted)
    }

    fn locate(&self, file: FileId, import: &Import) -> Location {
        let facts = self.workspace.facts(file);
        let specifier = facts.name(import.specifier);
        let module = match self.module(file, specifier) {
            Ok(module) => module,
            Err(elsewhere) => return elsewhere,
        };
        let mut target = module.file;
        if let Some(name) = import.detail.map(|name| facts.name(name)).filter(|_| !module.folders.is_empty()) {
            match self.find_in(&module.folders, name) {
                Some(submodule) => target = submodule.file,
                None => match (self.unanalysed(&module.folders, name), target) {
                    (Some(location), _) => return location,
                    (None, None) if specifier.starts_with('.') => {
                        return Location::Unresolved(UnresolvedReason::NotFound);
                    }
                    (None, None) => return third_party(specifier),
                    (None, Some(_)) => {}
                },
            }
        }
        Location::Found { files: target.into_iter().collect(), places: module.places().collect(), inferred: false }
    }

    fn is_declaration_file(&self, file: FileId) -> bool {
        path::extension(self.workspace.path(file)) == Some("pyi")
    }

    fn describe(&self, id: FileId, file: &mut File) {
        let stem = path::stem(&file.path);
        let folder = self.ids[path::parent(&file.path)];
        // `django/test` is a library for tests. A `test` folder holds tests when it is not inside a package.
        let holds_tests = |id: FolderId| match path::name(self.folders[id].path) {
            "tests" | "__tests__" => true,
            "test" | "testing" => self.folders[id].parent.is_some_and(|parent| self.folders[parent].init.is_none()),
            _ => false,
        };
        file.test = stem.starts_with("test_")
            || stem.ends_with("_test")
            || matches!(stem, "conftest" | "tests")
            || self.around(folder).any(holds_tests);
        file.entry |= self.entries.contains(&id)
            || path::extension(&file.path) == Some("pyi")
            || matches!(stem, "__main__" | "setup" | "manage" | "wsgi" | "asgi" | "conf" | "noxfile" | "conftest");
        let is_relayed = |import: &Import| import.kind == ImportKind::Load && import.detail.is_some();
        file.barrel = stem == "__init__" && self.workspace.facts(id).imports.iter().any(is_relayed);
        file.initializer = self.around(folder).find_map(|around| self.folders[around].init.filter(|&init| init != id));
    }

    fn packages(&self) -> Vec<Package> {
        let members = self
            .projects
            .iter()
            .filter(|(folder, _)| self.ids.contains_key(*folder) && !folder.is_empty() && !is_sample(folder));
        let members: Vec<_> =
            members.filter_map(|(folder, project)| Some(Package::new(project.name.as_ref()?, *folder))).collect();
        if members.len() > 1 || self.projects.values().any(|project| project.is_workspace) {
            members
        } else {
            Vec::new()
        }
    }

    fn mounts(&self) -> Vec<Mount> {
        let mut mounts = Vec::new();
        for id in 0..self.folders.len() {
            let package = self.package(id);
            let parts = package.folders.iter().map(|&part| &self.folders[part]);
            let names: FxHashSet<&str> = parts
                .flat_map(|part| part.modules.keys().copied().chain(part.folders.keys().map(|name| &**name)))
                .collect();
            for (name, module) in
                names.into_iter().filter_map(|name| Some((name, self.find_in(&package.folders, name)?)))
            {
                let places = package.places().next().zip(module.places().next());
                mounts.extend(places.map(|(parent, child)| Mount {
                    parent,
                    name: name.into(),
                    spaces: Spaces::all(),
                    child,
                }));
            }
        }
        mounts
    }
}
