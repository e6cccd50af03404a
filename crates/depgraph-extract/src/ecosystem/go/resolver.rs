//! Groups files into packages, and finds the package that an import path means.

use std::borrow::Cow;

use depgraph_core::{File, FileId, Origin, Package, UnresolvedReason};
use rustc_hash::FxHashMap;

use super::constraint::Constraint;
use super::imports::{form, is_major_version, note, presumed_names};
use super::lower::PACKAGE;
use super::manifest::{Modules, Provider};
use super::standard;
use crate::ecosystem::{Location, Place, Places, Resolver, Wanted};
use crate::facts::{Import, ScopeId, Spaces};
use crate::path;
use crate::workspace::Workspace;

/// The files of one folder that have the same package clause.
struct GoPackage<'w> {
    name: &'w str,
    namespace: String,
    /// Those that an importer compiles: no tests, and none that every build ignores.
    files: Vec<FileId>,
    /// Whether it exists for the tests of other packages.
    supports_tests: bool,
}

struct GoFile<'w> {
    folder: &'w str,
    package: usize,
    test: bool,
    ignored: bool,
    constraint: Constraint<'w>,
}

pub(super) struct GoResolver<'w> {
    workspace: &'w Workspace<'w>,
    modules: Modules<'w>,
    files: FxHashMap<FileId, GoFile<'w>>,
    packages: Vec<GoPackage<'w>>,
    /// The package that an import of each folder means.
    importable: FxHashMap<&'w str, usize>,
    /// The imported packages whose names their paths do not give away.
    surprises: FxHashMap<FileId, Vec<usize>>,
}

impl<'w> GoResolver<'w> {
    pub(super) fn new(workspace: &'w Workspace<'w>, ids: &[FileId]) -> Self {
        let mut packages: Vec<GoPackage<'w>> = Vec::new();
        let mut by_clause = FxHashMap::default();
        let mut files = FxHashMap::default();
        for &id in ids {
            let (path, facts) = (workspace.path(id), workspace.facts(id));
            let (folder, name) = (path::parent(path), facts.noted(note::PACKAGE).next().unwrap_or_default());
            let package = *by_clause.entry((folder, name)).or_insert_with(|| {
                packages.push(GoPackage {
                    name,
                    namespace: format!("{name}#{}", packages.len()),
                    files: Vec::new(),
                    supports_tests: false,
                });
                packages.len() - 1
            });
            let constraint = Constraint::of(path, facts);
            let (test, ignored) = (path.ends_with("_test.go"), constraint.is_ignored());
            if !test && !ignored {
                packages[package].files.push(id);
            }
            files.insert(id, GoFile { folder, package, test, ignored, constraint });
        }
        let mut importable = FxHashMap::default();
        for file in ids.iter().map(|id| &files[id]) {
            // Other clauses in a folder belong to external tests, generators and documentation.
            let merit = |package: usize| {
                let GoPackage { name, files, .. } = &packages[package];
                (!files.is_empty(), !name.ends_with("_test"), *name != "main", files.len())
            };
            let best = importable.entry(file.folder).or_insert(file.package);
            if merit(file.package) > merit(*best) {
                *best = file.package;
            }
        }
        let modules = Modules::read(workspace);
        let mut resolver = Self { workspace, modules, files, packages, importable, surprises: FxHashMap::default() };
        resolver.surprises = ids.iter().map(|&id| (id, resolver.surprises_in(id))).collect();
        resolver.find_test_support(ids);
        resolver
    }

    /// Marks the packages that are named like `testutil` or `httptest`, and that tests import and nothing else does.
    fn find_test_support(&mut self, ids: &[FileId]) {
        let is_named = |package: &GoPackage<'_>| package.name.starts_with("test") || package.name.ends_with("test");
        let mut only_tests: FxHashMap<usize, bool> = FxHashMap::default();
        for &id in ids {
            let (file, facts) = (&self.files[&id], self.workspace.facts(id));
            let paths = facts.imports.iter().filter(|one| one.form != form::EMBED).map(|one| facts.name(one.specifier));
            for package in paths.filter(|path| path.contains("test")).filter_map(|path| self.find(id, path).ok()) {
                // A package's own tests say nothing of what it is for.
                if self.packages[package].files.first().is_some_and(|first| self.files[first].folder != file.folder) {
                    *only_tests.entry(package).or_insert(true) &= file.test || is_named(&self.packages[file.package]);
                }
            }
        }
        for (index, package) in self.packages.iter_mut().enumerate() {
            package.supports_tests = is_named(package) && only_tests.get(&index) == Some(&true);
        }
    }

    fn surprises_in(&self, file: FileId) -> Vec<usize> {
        let facts = self.workspace.facts(file);
        let paths =
            facts.imports.iter().filter(|import| import.form == form::PLAIN).map(|one| facts.name(one.specifier));
        paths.filter_map(|path| self.find(file, path).ok().filter(|&package| self.is_surprise(package, path))).collect()
    }

    fn is_surprise(&self, package: usize, import: &str) -> bool {
        !presumed_names(import).contains(&Some(self.packages[package].name))
    }

    fn place(&self, package: usize) -> Place {
        Place::Namespace(self.packages[package].namespace.clone())
    }

    /// The package of the tree that `import` means in `file`, or else what to report.
    fn find(&self, file: FileId, import: &str) -> Result<usize, Location> {
        let folder = self.files[&file].folder;
        let at = |folder: &str| self.importable.get(folder).copied();
        if import.starts_with("./") || import.starts_with("../") || import == "." || import == ".." {
            let target = path::resolve(folder, import).ok_or(Location::Unresolved(UnresolvedReason::NotFound))?;
            return at(&target).ok_or_else(|| self.missing(&target));
        }
        let root = self.modules.root_of(folder);
        let providers = root.map(|root| self.modules.providers(root, import)).unwrap_or_default();
        let in_module = providers.iter().find_map(|provider| match provider {
            Provider::Folder(folder) => at(folder),
            Provider::Module(_) => None,
        });
        let is_standard = standard::is_standard(import);
        // Before modules, packages were found under a `src` folder, or in any `vendor` folder on the way up. Test
        // data often keeps that layout.
        let searched = path::ancestors(folder).filter(|_| !is_standard);
        let mut elsewhere = searched.flat_map(|around| {
            let is_gopath = path::name(around) == "src" && (root.is_none() || path::is_under(around, &["testdata"]));
            let vendor = root.is_none_or(|root| root == around).then(|| path::join(around, "vendor"));
            vendor.into_iter().chain(is_gopath.then(|| around.to_owned())).map(|base| path::join(&base, import))
        });
        in_module.or_else(|| elsewhere.find_map(|folder| at(&folder))).ok_or_else(|| match providers.first() {
            _ if is_standard => Location::External(import.to_owned(), Origin::Standard),
            Some(Provider::Module(module)) => Location::External((*module).to_owned(), Origin::Package),
            Some(Provider::Folder(folder)) => self.missing(folder),
            None if import.split('/').next().is_some_and(|host| host.contains('.')) => {
                Location::External(presumed_module(import).to_owned(), Origin::Package)
            }
            None => Location::Unresolved(UnresolvedReason::NotFound),
        })
    }

    fn missing(&self, folder: &str) -> Location {
        let skipped = self.workspace.is_left_out(folder);
        Location::Unresolved(if skipped { UnresolvedReason::Skipped } else { UnresolvedReason::NotFound })
    }
}

/// The module of an import that no `go.mod` lists.
fn presumed_module(import: &str) -> &str {
    let mut elements = import.split('/');
    let has_owners = matches!(elements.next(), Some("github.com" | "gitlab.com" | "bitbucket.org" | "golang.org"));
    let count = 2 + usize::from(has_owners);
    let count = count + usize::from(import.split('/').nth(count).is_some_and(is_major_version));
    import.match_indices('/').nth(count - 1).map_or(import, |(end, _)| &import[..end])
}

impl Resolver for GoResolver<'_> {
    fn find(&self, file: FileId, specifier: &str) -> Option<String> {
        let package = GoResolver::find(self, file, specifier).ok()?;
        Some(self.workspace.path(*self.packages[package].files.first()?).to_owned())
    }

    /// A package under `internal` is only for the packages beside that folder.
    fn specifier(&self, wanted: &Wanted<'_>) -> Option<String> {
        let folder = path::parent(wanted.to);
        let internal = path::ancestors(folder).find(|around| path::name(around) == "internal");
        let is_open = internal.is_none_or(|internal| path::within(path::parent(internal), wanted.from).is_some());
        self.modules.import_path(folder).filter(|_| is_open)
    }

    fn locate(&self, file: FileId, import: &Import) -> Location {
        let specifier = self.workspace.facts(file).name(import.specifier);
        if import.form == form::EMBED {
            let asset = path::resolve(self.files[&file].folder, specifier).filter(|path| self.workspace.has_file(path));
            return asset.map_or(Location::Nothing, |path| Location::External(path, Origin::Asset));
        }
        match self.find(file, specifier) {
            Ok(package) if import.form == form::BLANK => {
                let files = self.packages[package].files.iter().copied().filter(|&to| self.rank(file, to).is_some());
                Location::Found { files: files.collect(), places: Places::new(), inferred: false }
            }
            Ok(package) if import.form == form::PLAIN && self.is_surprise(package, specifier) => Location::places([]),
            Ok(package) => Location::places([self.place(package)]),
            Err(location) => location,
        }
    }

    fn describe(&self, id: FileId, file: &mut File) {
        let go = &self.files[&id];
        file.test |= go.test || self.packages[go.package].supports_tests || path::is_under(&file.path, &["testdata"]);
        file.unit = Some(go.package as u32);
    }

    fn packages(&self) -> Vec<Package> {
        self.modules.members.clone()
    }

    fn namespace(&self, file: FileId, scope: ScopeId) -> Option<Cow<'_, str>> {
        (scope == ScopeId::FILE).then(|| self.packages[self.files[&file].package].namespace.as_str().into())
    }

    fn prelude(&self, file: FileId, key: &str, spaces: Spaces) -> Places {
        let imported = self.surprises.get(&file).filter(|_| spaces.contains(PACKAGE)).into_iter().flatten();
        imported.filter(|&&package| self.packages[package].name == key).map(|&package| self.place(package)).collect()
    }

    fn rank(&self, from: FileId, to: FileId) -> Option<u8> {
        if from == to {
            return Some(0);
        }
        let (from, to) = (self.files.get(&from)?, self.files.get(&to)?);
        let beside = || from.folder == to.folder;
        let visible = (!to.test || (from.test && beside()))
            && (!to.ignored || (from.ignored && beside()))
            && from.constraint.is_compatible(&to.constraint);
        // Generators in one folder are separate programs, unless one needs what only another has.
        visible.then_some(u8::from(to.ignored))
    }
}
