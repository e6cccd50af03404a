//! Cargo's manifests: each package's targets, and the crates that its code can name.

use std::collections::BTreeMap;

use depgraph_core::{FileId, Package};
use rustc_hash::FxHashMap;
use semver::{Version, VersionReq};
use toml::{Table, Value};

use crate::discover::glob::Selection;
use crate::path;
use crate::workspace::{Workspace, toml_table};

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
    /// Whether its folder is in the tree, but was skipped.
    pub is_left_out: bool,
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
    /// Each `.cargo/config.toml`, by the folder that it applies to.
    configurations: FxHashMap<&'w str, Table>,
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

fn is_off(table: &Table, switch: &str) -> bool {
    get(table, &["package", switch]).and_then(Value::as_bool) == Some(false)
}

fn entries(value: Option<&Value>) -> impl Iterator<Item = (&String, &Value)> {
    value.and_then(Value::as_table).into_iter().flatten()
}

fn parse(text: &str) -> Result<Table, String> {
    let table = toml_table(text)?;
    let is_usable = table.is_empty() || table.contains_key("workspace") || get(&table, &["package", "name"]).is_some();
    if is_usable { Ok(table) } else { Err("it has no `[workspace]`, and no `[package]` with a name".to_owned()) }
}

/// Whether the workspace at `root` shuts out the package in `folder`. A member that is listed by name is never shut out.
fn excludes(root: &str, manifest: &Table, folder: &str) -> bool {
    let has = |key| {
        let mut listed =
            list(manifest, &["workspace", key]).iter().filter_map(|one| path::resolve(root, one.as_str()?));
        listed.any(|around| path::within(&around, folder).is_some())
    };
    has("exclude") && !has("members")
}

/// Whether a key of `[patch]` names the source of `dependency`.
fn is_source_of(key: &str, dependency: &Value) -> bool {
    let bare = |url: &'_ str| url.trim_end_matches('/').trim_end_matches(".git").to_ascii_lowercase();
    match ["git", "registry"].iter().find_map(|name| dependency.get(name)?.as_str()) {
        Some(source) => bare(source) == bare(key),
        None => key == "crates-io" || key.contains("crates.io"),
    }
}

impl<'w> Cargo<'w> {
    pub(super) fn read(workspace: &'w Workspace<'w>, files: &[FileId]) -> Self {
        let read = |file| Some((path::parent(file), workspace.manifest(file, parse)?));
        let mut by_folder: FxHashMap<&str, Vec<FileId>> = FxHashMap::default();
        for &file in files {
            let folder = path::parent(workspace.path(file));
            by_folder.entry(folder).or_default().push(file);
            if path::name(workspace.path(file)) == "main.rs" && !folder.is_empty() {
                by_folder.entry(path::parent(folder)).or_default().push(file);
            }
        }
        let configurations = workspace
            .named("config.toml")
            .filter(|file| path::name(path::parent(file)) == ".cargo")
            .filter_map(|file| Some((path::parent(path::parent(file)), workspace.manifest(file, toml_table)?)))
            .collect();
        let tables = workspace.named("Cargo.toml").filter_map(read).collect();
        let manifests = Manifests { workspace, tables, configurations, by_folder };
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
        let is_root = |&(at, table): &(&&str, &Table)| table.contains_key("workspace") && !excludes(at, table, folder);
        around.find(is_root).map_or((folder, own), |(&at, table)| (at, table))
    }

    /// A key of `[package]`, which may be inherited from the workspace.
    fn setting(&self, folder: &str, key: &str) -> Option<&str> {
        let (&folder, table) = self.tables.get_key_value(folder)?;
        get(table, &["package", key])?.as_str().or_else(|| text(self.root_of(folder).1, &["workspace", "package", key]))
    }

    fn file(&self, folder: &str, relative: &str) -> Option<FileId> {
        self.workspace
            .find(&path::resolve(folder, relative)?)
            .filter(|&file| path::extension(self.workspace.path(file)) == Some("rs"))
    }

    /// The name and root of the library of the package in `folder`.
    fn library(&self, folder: &str) -> Option<(String, FileId)> {
        let table = self.tables.get(folder).filter(|table| table.contains_key("lib") || !is_off(table, "autolib"))?;
        let name = text(table, &["lib", "name"]).or_else(|| text(table, &["package", "name"]))?;
        Some((name.replace('-', "_"), self.file(folder, text(table, &["lib", "path"]).unwrap_or("src/lib.rs"))?))
    }

    fn package(&self, folder: &'w str) -> Option<CargoPackage<'w>> {
        let table = &self.tables[folder];
        let name = text(table, &["package", "name"])?.to_owned();
        let edition = self.setting(folder, "edition").unwrap_or_else(|| {
            // One that is inherited from outside the root is not the oldest, which could not inherit.
            if get(table, &["package", "edition"]).is_some() { "" } else { "2015" }
        });
        let mut dependencies: FxHashMap<_, _> = self.dependencies(folder).collect();
        if let Some((library, root)) = self.library(folder) {
            dependencies.entry(library).or_insert(Dependency {
                package: name.clone(),
                root: Some(root),
                is_left_out: false,
            });
        }
        let is_2015 = edition == "2015";
        Some(CargoPackage { folder, name, is_2015, targets: self.targets(folder, is_2015), dependencies })
    }

    fn targets(&self, folder: &str, is_2015: bool) -> Vec<(TargetKind, FileId)> {
        let table = &self.tables[folder];
        let mut targets: Vec<_> =
            self.library(folder).map(|(_, root)| (TargetKind::Library, root)).into_iter().collect();
        let build = text(table, &["package", "build"]).unwrap_or("build.rs");
        let script = self.file(folder, build).filter(|_| !is_off(table, "build"));
        targets.extend(script.map(|root| (TargetKind::Program, root)));
        // With discovery off it is still the usual path of a listed binary.
        let main = self.file(folder, "src/main.rs").filter(|_| table.contains_key("bin") || !is_off(table, "autobins"));
        targets.extend(main.map(|root| (TargetKind::Binary, root)));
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
            let by_default = !is_2015 || list(table, &[section]).is_empty();
            if get(table, &["package", switch]).and_then(Value::as_bool).unwrap_or(by_default) {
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
            let at = match value.get("path").and_then(Value::as_str) {
                Some(relative) => path::resolve(base, relative),
                None => self.substitute(root_folder, package, value),
            };
            let is_left_out = at.as_ref().is_some_and(|at| self.workspace.is_left_out(at));
            let library = at.and_then(|at| self.library(&at));
            let name = library
                .as_ref()
                .filter(|_| renamed.is_none())
                .map_or_else(|| key.replace('-', "_"), |(name, _)| name.clone());
            (name, Dependency { package: package.to_owned(), root: library.map(|(_, root)| root), is_left_out })
        })
    }

    /// The folder that a `[patch]` or `[replace]` of the workspace at `root` puts in place of a download.
    fn substitute(&self, root: &str, package: &str, dependency: &Value) -> Option<String> {
        let manifest = &self.tables[root];
        let configurations = path::ancestors(root).filter_map(|at| Some((at, self.configurations.get(at)?)));
        let patches = configurations.chain([(root, manifest)]).flat_map(|(base, table)| {
            let sources = entries(table.get("patch")).filter(|(source, _)| is_source_of(source, dependency));
            let all = sources.flat_map(|(_, patches)| entries(Some(patches)));
            all.filter(|(key, patch)| patch.get("package").and_then(Value::as_str).unwrap_or(key) == package)
                .map(move |(_, patch)| (base, patch))
        });
        let replacements = entries(manifest.get("replace"))
            .filter(|(id, _)| id.rsplit_once([':', '@']).is_some_and(|(name, _)| name == package))
            .map(|(_, replacement)| (root, replacement));
        let wanted = dependency.get("version").unwrap_or(dependency).as_str();
        let fits = |folder: &String| {
            let offered = self.setting(folder, "version").and_then(|version| Version::parse(version).ok());
            offered.is_none_or(|offered| {
                wanted.and_then(|wanted| VersionReq::parse(wanted).ok()).is_none_or(|wanted| wanted.matches(&offered))
            })
        };
        patches.chain(replacements).filter_map(|(base, to)| path::resolve(base, to.get("path")?.as_str()?)).find(fits)
    }

    /// The packages that a workspace lists, and those that its members depend on. A workspace of one has no parts to
    /// tell apart.
    fn members(&self, packages: &[CargoPackage<'w>]) -> Vec<Package> {
        let mut by_root: BTreeMap<&str, BTreeMap<&str, &CargoPackage<'w>>> = BTreeMap::new();
        for package in packages {
            by_root.entry(self.root_of(package.folder).0).or_default().insert(package.folder, package);
        }
        let libraries = packages.iter().filter_map(|package| Some((self.library(package.folder)?.1, package.folder)));
        let libraries: FxHashMap<FileId, &str> = libraries.collect();
        let mut members = Vec::new();
        for (root, mut candidates) in by_root {
            let folders: Vec<&str> = candidates.keys().copied().collect();
            let listed = list(&self.tables[root], &["workspace", "members"]).iter().filter_map(Value::as_str);
            let mut pending = Selection::new(root, listed.chain(["."])).among(&folders);
            let mut found = Vec::new();
            while let Some(folder) = pending.pop() {
                let Some(package) = candidates.remove(folder) else { continue };
                pending.extend(package.dependencies.values().filter_map(|dependency| libraries.get(&dependency.root?)));
                found.push(Package::new(&package.name, folder));
            }
            if found.len() > 1 {
                members.append(&mut found);
            }
        }
        members.sort();
        members
    }
}
