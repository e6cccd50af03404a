//! Cargo's manifests: each package's targets, and the crates that its code can name.

use std::collections::BTreeMap;

use depgraph_core::{FileId, Package};
use globset::GlobBuilder;
use rustc_hash::{FxHashMap, FxHashSet};
use toml::{Table, Value};

use crate::path;
use crate::workspace::Workspace;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum TargetKind {
    Library,
    Binary,
    /// An example or a build script.
    Program,
    Test,
}

pub(super) struct Dependency {
    /// The package's name.
    pub package: String,
    /// The root of its library, if that is in the tree.
    pub root: Option<FileId>,
}

pub(super) struct CargoPackage<'w> {
    pub folder: &'w str,
    pub name: String,
    pub is_2015: bool,
    pub targets: Vec<(TargetKind, FileId)>,
    /// By the name that code uses. The package's own library is among them.
    pub dependencies: FxHashMap<String, Dependency>,
}

pub(super) struct Cargo<'w> {
    pub packages: Vec<CargoPackage<'w>>,
    pub members: Vec<Package>,
}

struct Manifests<'w> {
    workspace: &'w Workspace<'w>,
    /// By folder.
    tables: BTreeMap<&'w str, Table>,
    /// The source files by their folders' parents too, where Cargo looks for `NAME/main.rs`.
    by_folder: FxHashMap<&'w str, Vec<FileId>>,
}

fn get<'v>(table: &'v Table, keys: &[&str]) -> Option<&'v Value> {
    let (first, rest) = keys.split_first()?;
    rest.iter().try_fold(table.get(*first)?, |value, key| value.get(key))
}

fn text<'v>(table: &'v Table, keys: &[&str]) -> Option<&'v str> {
    get(table, keys)?.as_str()
}

fn list<'v>(table: &'v Table, keys: &[&str]) -> &'v [Value] {
    get(table, keys).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

fn entries(value: Option<&Value>) -> impl Iterator<Item = (&String, &Value)> {
    value.and_then(Value::as_table).into_iter().flatten()
}

impl<'w> Cargo<'w> {
    pub(super) fn read(workspace: &'w Workspace<'w>, files: &[FileId]) -> Self {
        let read = |file| Some((path::parent(file), workspace.manifest(file, str::parse::<Table>)?));
        let mut by_folder: FxHashMap<&str, Vec<FileId>> = FxHashMap::default();
        for &file in files {
            let folder = path::parent(workspace.path(file));
            by_folder.entry(folder).or_default().push(file);
            if path::name(workspace.path(file)) == "main.rs" && !folder.is_empty() {
                by_folder.entry(path::parent(folder)).or_default().push(file);
            }
        }
        let manifests =
            Manifests { workspace, tables: workspace.named("Cargo.toml").filter_map(read).collect(), by_folder };
        let packages: Vec<_> = manifests.tables.keys().filter_map(|folder| manifests.package(folder)).collect();
        Self { members: manifests.members(&packages), packages }
    }
}

impl<'w> Manifests<'w> {
    /// The folder and manifest of the workspace that the package in `folder` belongs to, or else its own.
    fn root_of(&self, folder: &'w str) -> (&'w str, &Table) {
        let own = &self.tables[folder];
        let named = text(own, &["package", "workspace"]).and_then(|relative| path::resolve(folder, relative));
        let mut around =
            path::ancestors(named.as_deref().unwrap_or(folder)).filter_map(|at| self.tables.get_key_value(at));
        around.find(|(_, table)| table.contains_key("workspace")).map_or((folder, own), |(&at, table)| (at, table))
    }

    fn file(&self, folder: &str, relative: &str) -> Option<FileId> {
        self.workspace
            .find(&path::resolve(folder, relative)?)
            .filter(|&file| path::extension(self.workspace.path(file)) == Some("rs"))
    }

    /// The name and root of the library of the package in `folder`.
    fn library(&self, folder: &str) -> Option<(String, FileId)> {
        let table = self.tables.get(folder)?;
        let name = text(table, &["lib", "name"]).or_else(|| text(table, &["package", "name"]))?;
        Some((name.replace('-', "_"), self.file(folder, text(table, &["lib", "path"]).unwrap_or("src/lib.rs"))?))
    }

    fn package(&self, folder: &'w str) -> Option<CargoPackage<'w>> {
        let table = &self.tables[folder];
        let name = text(table, &["package", "name"])?.to_owned();
        let edition = match get(table, &["package", "edition"]) {
            Some(Value::Table(_)) => {
                text(self.root_of(folder).1, &["workspace", "package", "edition"]).unwrap_or_default()
            }
            written => written.and_then(Value::as_str).unwrap_or("2015"),
        };
        let mut dependencies: FxHashMap<_, _> = self.dependencies(folder).collect();
        if let Some((library, root)) = self.library(folder) {
            dependencies.entry(library).or_insert(Dependency { package: name.clone(), root: Some(root) });
        }
        Some(CargoPackage { folder, name, is_2015: edition == "2015", targets: self.targets(folder), dependencies })
    }

    fn targets(&self, folder: &str) -> Vec<(TargetKind, FileId)> {
        let table = &self.tables[folder];
        let mut targets: Vec<_> =
            self.library(folder).map(|(_, root)| (TargetKind::Library, root)).into_iter().collect();
        let build = text(table, &["package", "build"]).unwrap_or("build.rs");
        targets.extend(
            [(TargetKind::Binary, "src/main.rs"), (TargetKind::Program, build)]
                .iter()
                .filter_map(|&(kind, file)| Some((kind, self.file(folder, file)?))),
        );
        for (kind, section, home, switch) in [
            (TargetKind::Binary, "bin", "src/bin", "autobins"),
            (TargetKind::Program, "example", "examples", "autoexamples"),
            (TargetKind::Test, "test", "tests", "autotests"),
            (TargetKind::Test, "bench", "benches", "autobenches"),
        ] {
            for target in list(table, &[section]) {
                let key = |key| target.get(key).and_then(Value::as_str);
                let name = key("name").unwrap_or_default();
                let usual =
                    || [".rs", "/main.rs"].iter().find_map(|end| self.file(folder, &format!("{home}/{name}{end}")));
                targets.extend(key("path").map_or_else(usual, |file| self.file(folder, file)).map(|root| (kind, root)));
            }
            if get(table, &["package", switch]).and_then(Value::as_bool) != Some(false) {
                let found = self.by_folder.get(path::join(folder, home).as_str());
                targets.extend(found.into_iter().flatten().map(|&root| (kind, root)));
            }
        }
        targets
    }

    fn dependencies(&self, folder: &'w str) -> impl Iterator<Item = (String, Dependency)> {
        let (table, (root_folder, root)) = (&self.tables[folder], self.root_of(folder));
        let platforms = entries(table.get("target")).filter_map(|(_, platform)| platform.as_table());
        let sections =
            ["build-dependencies", "build_dependencies", "dev-dependencies", "dev_dependencies", "dependencies"];
        let declared = platforms
            .chain([table])
            .flat_map(move |table| sections.map(|section| entries(table.get(section))))
            .flatten();
        declared.map(move |(key, value)| {
            let inherited = value.get("workspace").and_then(|_| get(root, &["workspace", "dependencies", key]));
            let (base, value) = inherited.map_or((folder, value), |value| (root_folder, value));
            let renamed = value.get("package").and_then(Value::as_str);
            let package = renamed.unwrap_or(key);
            let path_in = |base, value: &Value| path::resolve(base, value.get("path")?.as_str()?);
            let patched =
                || entries(root.get("patch")).find_map(|(_, source)| path_in(root_folder, source.get(package)?));
            let library = path_in(base, value).or_else(patched).and_then(|at| self.library(&at));
            let name = library
                .as_ref()
                .filter(|_| renamed.is_none())
                .map_or_else(|| key.replace('-', "_"), |(name, _)| name.clone());
            (name, Dependency { package: package.to_owned(), root: library.map(|(_, root)| root) })
        })
    }

    /// The packages that a workspace lists or holds as path dependencies. A workspace of one has no parts to tell apart.
    fn members(&self, packages: &[CargoPackage<'w>]) -> Vec<Package> {
        let depended_on: FxHashSet<FileId> = packages
            .iter()
            .flat_map(|package| package.dependencies.values().filter(|other| other.package != package.name))
            .filter_map(|dependency| dependency.root)
            .collect();
        let mut by_root: BTreeMap<&str, Vec<&CargoPackage<'w>>> = BTreeMap::new();
        for package in packages {
            by_root.entry(self.root_of(package.folder).0).or_default().push(package);
        }
        let mut members = Vec::new();
        for (root, mut packages) in by_root {
            let folders = |key| {
                list(&self.tables[root], &["workspace", key])
                    .iter()
                    .filter_map(|one| path::resolve(root, one.as_str()?))
            };
            let mut listed = globset::GlobSetBuilder::new();
            for glob in
                folders("members").filter_map(|glob| GlobBuilder::new(&glob).literal_separator(true).build().ok())
            {
                listed.add(glob);
            }
            let (listed, excluded) = (listed.build().unwrap_or_default(), folders("exclude").collect::<Vec<_>>());
            packages.retain(|package| {
                let is_used = package.targets.first().is_some_and(|(_, root)| depended_on.contains(root));
                let is_excluded = excluded.iter().any(|folder| path::within(folder, package.folder).is_some());
                package.folder == root || (!is_excluded && (is_used || listed.is_match(package.folder)))
            });
            if packages.len() > 1 {
                members.extend(packages.iter().map(|package| Package::new(&package.name, package.folder)));
            }
        }
        members.sort();
        members
    }
}
