//! The modules and source sets of a build, and which files each can see.
//!
//! A module is a folder with a build file, or else one with a `src` folder. Dependencies decide between modules that
//! reuse a package name. Where only one has the package, it is seen regardless: a build can add a dependency in more
//! ways than its text shows.

use depgraph_core::{FileId, Package};
use rustc_hash::FxHashMap;

use super::build::{self, Build};
use super::resolver::package_of;
use crate::ecosystem::managed::Reach;
use crate::path;
use crate::workspace::Workspace;

struct Module<'w> {
    folder: &'w str,
    build: Option<Build>,
    /// Whether it may depend on any module, as far as can be told.
    open: bool,
}

/// Where a file stands in the build.
#[derive(Clone, Copy)]
pub(super) struct Home<'w> {
    pub module: usize,
    /// The `main` of `src/main/java`. In any other layout, `test` or nothing.
    pub source_set: &'w str,
}

impl Home<'_> {
    pub(super) fn is_test(self) -> bool {
        let set = self.source_set;
        set.starts_with("test") || set.contains("Test") || set.ends_with("-test") || set == "it"
    }

    /// Whether it is there for other source sets to build on.
    fn is_shared(self) -> bool {
        !self.is_test() || self.source_set == "testFixtures"
    }
}

pub(super) struct Modules<'w> {
    all: Vec<Module<'w>>,
    homes: FxHashMap<FileId, Home<'w>>,
    reach: Reach,
}

impl<'w> Modules<'w> {
    pub(super) fn new(workspace: &'w Workspace<'w>, files: &[FileId]) -> Self {
        let mut modules = read_builds(workspace);
        let mut by_folder: FxHashMap<&str, usize> =
            modules.iter().enumerate().map(|(id, one)| (one.folder, id)).collect();
        let mut homes = FxHashMap::default();
        for &file in files {
            let file_path = workspace.path(file);
            let built = path::ancestors(path::parent(file_path))
                .find(|folder| by_folder.get(folder).is_some_and(|&id| modules[id].build.is_some()));
            let (folder, source_set) = layout(file_path, package_of(workspace, file), built.unwrap_or_default());
            let module = *by_folder.entry(folder).or_insert_with(|| {
                modules.push(Module { folder, build: None, open: true });
                modules.len() - 1
            });
            homes.insert(file, Home { module, source_set });
        }
        let reach = link(&mut modules, &by_folder);
        Self { all: modules, homes, reach }
    }

    pub(super) fn home(&self, file: FileId) -> Option<Home<'w>> {
        self.homes.get(&file).copied()
    }

    pub(super) fn folder(&self, module: usize) -> &'w str {
        self.all[module].folder
    }

    /// Those that have a build file and source of their own.
    pub(super) fn packages(&self, has_source: impl Fn(FileId) -> bool) -> Vec<Package> {
        let mut used: Vec<usize> =
            self.homes.iter().filter(|(file, _)| has_source(**file)).map(|(_, home)| home.module).collect();
        used.sort_unstable();
        used.dedup();
        let package = |module: &Module<'_>| {
            let name = module.build.as_ref()?.name.as_deref().filter(|name| !name.contains('$'));
            let name = name.unwrap_or(if module.folder.is_empty() { "root" } else { path::name(module.folder) });
            Some(Package::new(name, module.folder))
        };
        used.into_iter().filter_map(|id| package(&self.all[id])).collect()
    }

    /// `owners` are the modules that have the package of `to`.
    pub(super) fn rank(&self, from: Home<'_>, to: Home<'_>, owners: &[usize]) -> Option<u8> {
        if from.module == to.module {
            return source_set_rank(from, to);
        }
        let declared = self.reach.leads(from.module, to.module);
        if !to.is_shared() && !from.is_test() && !declared {
            return None;
        }
        let variant = source_set_rank(from, to).map_or(4, |rank| if to.is_test() { 5 } else { rank });
        if declared {
            return Some(10 + variant);
        }
        let has_own = || owners.iter().any(|&owner| self.reach.leads(from.module, owner));
        (self.all[from.module].open || !has_own()).then_some(20 + variant)
    }
}

/// A source set sees itself, then the one that it tests, then those that all variants or platforms share.
fn source_set_rank(from: Home<'_>, to: Home<'_>) -> Option<u8> {
    let platform = |set: &'_ str| set.strip_suffix("Main").or(set.strip_suffix("Test")).map(str::len);
    let same_platform = platform(from.source_set)
        .zip(platform(to.source_set))
        .is_some_and(|(one, other)| from.source_set[..one] == to.source_set[..other]);
    if from.source_set == to.source_set {
        Some(0)
    } else if !to.is_shared() && !from.is_test() && !from.source_set.is_empty() {
        None
    } else if same_platform {
        Some(1)
    } else if matches!(to.source_set, "main" | "commonMain" | "commonTest") {
        Some(2)
    } else if from.source_set == "commonMain" {
        None
    } else {
        Some(3)
    }
}

/// The module's folder and the source set, for a file below the folder `built` of the nearest build file.
fn layout<'p>(file: &'p str, package: &str, built: &'p str) -> (&'p str, &'p str) {
    let mut folders: Vec<&str> =
        path::ancestors(path::parent(file)).take_while(|folder| folder.len() > built.len()).collect();
    folders.reverse();
    for run in folders.windows(3) {
        let is_language =
            |name: &str| ["java", "kotlin", "groovy", "scala"].iter().any(|language| name.starts_with(language));
        if path::name(run[0]) == "src" && is_language(path::name(run[2])) {
            return (path::parent(run[0]), path::name(run[1]));
        }
    }
    // A package may be called `test`, so its own folders do not count.
    let own =
        folders.iter().rev().zip(package.rsplit('.')).take_while(|(folder, part)| path::name(folder) == *part).count();
    let is_whole_package = own == package.split('.').count();
    let outside = &folders[..folders.len() - if is_whole_package { own } else { 0 }];
    let is_test =
        outside.iter().any(|folder| matches!(path::name(folder), "test" | "tests" | "javatests" | "androidTest"));
    (built, if is_test { "test" } else { "" })
}

fn read_builds<'w>(workspace: &'w Workspace<'w>) -> Vec<Module<'w>> {
    let mut builds: std::collections::BTreeMap<&str, Build> = std::collections::BTreeMap::new();
    for file in workspace.paths() {
        let (folder, name) = (path::parent(file), path::name(file));
        let script = name.strip_suffix(".gradle").or(name.strip_suffix(".gradle.kts"));
        let read = if name == "pom.xml" {
            workspace.manifest(file, build::maven)
        } else if script.is_some_and(|stem| stem == "build" || stem == path::name(folder)) {
            workspace.read(file).map(|text| build::gradle(&text))
        } else {
            continue;
        };
        let read = read.unwrap_or(Build { computed: true, ..Build::default() });
        let build = builds.entry(folder).or_default();
        build.name = build.name.take().or(read.name);
        build.artifacts.extend(read.artifacts);
        build.projects.extend(read.projects);
        build.computed |= read.computed;
    }
    builds.into_iter().map(|(folder, build)| Module { folder, open: build.computed, build: Some(build) }).collect()
}

/// Finds the modules that each build file names. A module also takes on what the nearest one around it names.
fn link(modules: &mut [Module<'_>], by_folder: &FxHashMap<&str, usize>) -> Reach {
    let (mut artifacts, mut projects) =
        (FxHashMap::<String, Vec<usize>>::default(), FxHashMap::<String, Vec<usize>>::default());
    for (id, module) in modules.iter().enumerate() {
        let name = module.build.as_ref().and_then(|build| build.name.as_deref()).unwrap_or(path::name(module.folder));
        artifacts.entry(name.to_owned()).or_default().push(id);
        // A Gradle path starts at the settings file, which may be in any folder around the module.
        for root in path::ancestors(module.folder) {
            let inside = path::within(root, module.folder).unwrap_or_default();
            if !inside.is_empty() || root.is_empty() {
                projects.entry(build::project_key(inside)).or_default().push(id);
            }
        }
    }
    let mut direct = vec![Vec::new(); modules.len()];
    for id in 0..modules.len() {
        let folder = modules[id].folder;
        let nearest = |candidates: &Vec<usize>| {
            let closeness = |&other: &usize| {
                (path::shared_depth(folder, modules[other].folder), std::cmp::Reverse(modules[other].folder.len()))
            };
            candidates.iter().copied().filter(|&other| other != id).max_by_key(closeness)
        };
        let mut unknown = false;
        if let Some(build) = &modules[id].build {
            direct[id].extend(build.artifacts.iter().filter_map(|name| nearest(artifacts.get(name)?)));
            direct[id].extend(build.projects.iter().filter_map(|key| nearest(projects.get(key)?)));
            unknown = build.projects.iter().any(|key| !projects.contains_key(key));
        }
        direct[id].extend(path::ancestors(folder).skip(1).find_map(|around| by_folder.get(around)));
        modules[id].open |= unknown;
    }
    Reach::new(direct)
}
