//! The load path, and which of the files that open a class is its home.

use std::borrow::Cow;

use depgraph_core::{File, FileId, Origin, Package, UnresolvedReason};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::gems::{Gems, letters};
use super::nesting::{self, Names};
use super::requires::{BESIDE_FILE, IN_PROJECT, LOAD_PATH};
use super::{patches, standard};
use crate::ecosystem::{Location, Miss, Resolver};
use crate::facts::{DefId, Flags, Import, ScopeId};
use crate::path;
use crate::workspace::Workspace;

const TEST_FOLDERS: &[&str] = &["test", "tests", "spec", "features"];

pub(super) struct Project<'w> {
    workspace: &'w Workspace<'w>,
    gems: Gems<'w>,
    names: FxHashMap<FileId, Names>,
    patches: FxHashSet<(FileId, ScopeId)>,
    /// The files that each feature may be, in any gem of the tree or any folder that code adds to the load path.
    features: FxHashMap<&'w str, SmallVec<[FileId; 1]>>,
}

/// A folder of tests inside `lib` or `app` is a part of the product.
fn is_test(path: &str) -> bool {
    let mut folders = path::parent(path).split('/');
    match folders.find(|folder| TEST_FOLDERS.contains(folder) || matches!(*folder, "lib" | "app")) {
        Some(folder) if TEST_FOLDERS.contains(&folder) => true,
        _ => path.ends_with("_spec.rb") || (path.ends_with("_test.rb") && !path::is_under(path, &["lib", "app"])),
    }
}

fn added_folders<'w>(workspace: &Workspace<'w>, file: FileId) -> impl Iterator<Item = String> + use<'w> {
    let folder = path::parent(workspace.path(file));
    workspace.facts(file).noted(LOAD_PATH).filter_map(move |added| path::resolve(folder, added))
}

impl<'w> Project<'w> {
    pub(super) fn new(workspace: &'w Workspace<'w>, files: &'w [FileId]) -> Self {
        let gems = Gems::read(workspace);
        let shipped = gems.own.iter().filter(|gem| !is_test(&path::join(gem.folder, gem.name)));
        let mut folders: Vec<String> = shipped.flat_map(|gem| gem.require_paths.clone()).collect();
        folders.extend(files.iter().flat_map(|&file| added_folders(workspace, file)));
        folders.sort_unstable();
        let mut features: FxHashMap<_, SmallVec<[FileId; 1]>> = FxHashMap::default();
        for &file in files {
            let path = workspace.path(file);
            let on_path = path::ancestors(path::parent(path))
                .filter(|&one| folders.binary_search_by(|other| other.as_str().cmp(one)).is_ok());
            for feature in on_path.filter_map(|folder| path::within(folder, path)) {
                features.entry(feature).or_default().push(file);
            }
        }
        let names = nesting::settle(workspace, files);
        Self { workspace, patches: patches::find(workspace, &gems, &names), gems, names, features }
    }

    /// The folder of the gem or application that holds `file`.
    fn home(&self, file: FileId) -> &'w str {
        let is_home = |folder: &&str| {
            !self.gems.in_folder(folder).is_empty() || self.workspace.has_file(&path::join(folder, "Gemfile"))
        };
        path::ancestors(path::parent(self.workspace.path(file))).find(is_home).unwrap_or_default()
    }

    /// Whether `file` lies among the tests of a gem or a plugin, which may itself lie inside `lib`.
    fn is_test_of_plugin(&self, file: &str) -> bool {
        let tests = path::ancestors(path::parent(file)).filter(|folder| matches!(path::name(folder), "test" | "spec"));
        tests.map(path::parent).any(|home| {
            let has = |name: &&str| self.workspace.has_file(&path::join(home, name));
            self.workspace.has_folder(&path::join(home, "lib"))
                && (!self.gems.in_folder(home).is_empty() || ["init.rb", "Rakefile"].iter().any(has))
        })
    }

    /// Whether `file` is a script that loads nothing of the tree, so that what it defines reopens nothing there.
    fn stands_alone(&self, file: FileId) -> bool {
        let facts = self.workspace.facts(file);
        let is_foreign = |import| matches!(self.locate(file, import), Location::External(..));
        facts.flags.contains(Flags::ENTRY) && facts.imports.iter().all(is_foreign)
    }

    /// What the tools that run a file put on its load path, nearest first.
    fn load_path(&self, file: FileId) -> Vec<String> {
        let mut folders: Vec<String> = added_folders(self.workspace, file).collect();
        for folder in path::ancestors(path::parent(self.workspace.path(file))) {
            let gems = self.gems.in_folder(folder);
            folders.extend(gems.iter().flat_map(|gem| gem.require_paths.iter().cloned()));
            if gems.is_empty() && !path::is_under(&path::join(folder, "lib"), &["lib"]) {
                folders.push(path::join(folder, "lib"));
            }
            if matches!(path::name(folder), "test" | "spec") && !path::is_under(folder, &["lib"]) {
                folders.push(folder.to_owned());
            }
            if self.workspace.find(&path::join(folder, "config/application.rb")).is_some() {
                let parts = ["models", "controllers", "helpers", "jobs", "mailers", "services", "lib"];
                folders.extend(parts.map(|part| path::join(folder, &format!("app/{part}"))));
            }
        }
        folders
    }

    /// A feature that no file of the tree provides.
    fn outside(&self, feature: &str, load_path: &[String]) -> Location {
        let first = feature.split('/').next().unwrap_or(feature);
        let dashed = feature.replace('/', "-");
        let mut prefixes =
            std::iter::successors(Some(dashed.as_str()), |name| name.rsplit_once('-').map(|(start, _)| start));
        let declared = prefixes.find(|&name| self.gems.dependencies.contains(name));
        let is_own = feature.contains('/')
            && load_path.iter().any(|folder| self.workspace.has_folder(&path::join(folder, first)));
        match declared {
            _ if standard::is_library(first) => Location::External(first.to_owned(), Origin::Standard),
            Some(gem) if gem != first || !is_own => Location::External(gem.to_owned(), Origin::Package),
            _ if is_own || first.is_empty() => Location::Unresolved(UnresolvedReason::NotFound),
            _ => {
                let gem = self.gems.by_constant.get(&first.replace(['_', '-'], "")).map_or(first, String::as_str);
                Location::External(gem.to_owned(), Origin::Package)
            }
        }
    }
}

impl Resolver for Project<'_> {
    fn locate(&self, file: FileId, import: &Import) -> Location {
        let written = self.workspace.facts(file).name(import.specifier);
        let has_extension = matches!(path::extension(written), Some("rb" | "rake"));
        let name: Cow<'_, str> = if has_extension { written.into() } else { format!("{written}.rb").into() };
        let in_folder = |folder: &str| self.workspace.locate(&path::resolve(folder, &name)?);
        let found = match import.form {
            BESIDE_FILE => in_folder(path::parent(self.workspace.path(file))),
            // The working folder is taken to be the project's.
            form if form == IN_PROJECT || written.starts_with('.') => in_folder(self.home(file)),
            _ => {
                let load_path = self.load_path(file);
                let found = load_path.iter().find_map(|folder| in_folder(folder));
                found.or_else(|| match self.features.get(&*name).map(SmallVec::as_slice) {
                    Some(&[only]) => Some(Location::file(only)),
                    Some(_) => Some(Location::Unresolved(UnresolvedReason::Ambiguous)),
                    None => Some(self.outside(written.trim_end_matches(".rb").trim_end_matches(".so"), &load_path)),
                })
            }
        };
        found.unwrap_or(Location::Unresolved(UnresolvedReason::NotFound))
    }

    fn is_loaded_by_convention(&self, file: FileId) -> bool {
        let file = self.workspace.path(file);
        path::is_under(file, &["config", "db", "tasks"])
            || file.ends_with("_controller.rb")
            || path::extension(file) == Some("ru")
    }

    fn describe(&self, _: FileId, file: &mut File) {
        file.test |= is_test(&file.path) || self.is_test_of_plugin(&file.path);
        file.entry |= path::extension(&file.path) != Some("rb")
            || path::is_under(&file.path, &["bin", "exe", "config", "db", "script"])
            || file.path.ends_with("_controller.rb");
    }

    fn packages(&self) -> Vec<Package> {
        let shipped = self.gems.own.iter().filter(|gem| !is_test(&path::join(gem.folder, gem.name)));
        let packages: Vec<Package> = shipped.map(|gem| Package::new(gem.name, gem.folder)).collect();
        if packages.len() > 1 { packages } else { Vec::new() }
    }

    fn namespace(&self, file: FileId, scope: ScopeId) -> Option<Cow<'_, str>> {
        self.names.get(&file)?[scope.index()].as_deref().map(Cow::Borrowed)
    }

    fn is_patch(&self, file: FileId, body: ScopeId) -> bool {
        self.patches.contains(&(file, body))
    }

    fn is_task(&self, file: FileId) -> bool {
        let file = self.workspace.path(file);
        path::extension(file) == Some("rake") || path::name(file) == "Rakefile"
    }

    /// The home of a class is the file named after it, else those that do more than wrap other classes in it.
    fn narrow(&self, from: FileId, definitions: &mut Vec<(FileId, DefId)>) {
        let definition = |(file, id): (FileId, DefId)| self.workspace.facts(file).definition(id);
        let is_named = |place: (FileId, DefId)| {
            letters(path::stem(self.workspace.path(place.0)))
                == letters(self.workspace.facts(place.0).name(definition(place).name))
        };
        if definitions.iter().all(|place| place.0 == definitions[0].0) {
            return;
        }
        if definitions.iter().any(|place| place.0 == from) && self.stands_alone(from) {
            return definitions.retain(|place| place.0 == from);
        }
        definitions.retain(|&place| is_named(place) || !definition(place).flags.contains(Flags::DECLARATION));
        let mut prefer = |test: &dyn Fn((FileId, DefId)) -> bool| {
            if definitions.len() > 1 && definitions.iter().any(|&place| test(place)) {
                definitions.retain(|&place| test(place));
            }
        };
        prefer(&|(file, _)| file == from || !is_test(self.workspace.path(file)));
        prefer(&is_named);
        let home = self.home(from);
        prefer(&|(file, _)| self.home(file) == home);
        // `lib/a.rb` is the home of `A`, and `lib/generators/a.rb` is not.
        let depth = |file| self.workspace.path(file).matches('/').count();
        if let Some(least) = definitions.iter().filter(|&&place| is_named(place)).map(|place| depth(place.0)).min() {
            definitions.retain(|place| depth(place.0) == least);
        }
    }

    /// A constant is taken for a gem's only if the project depends on a gem of that name.
    fn classify(&self, miss: &Miss<'_>) -> Location {
        let constant = miss.path.first().filter(|first| miss.found == 0 && first.starts_with(char::is_uppercase));
        let gem = constant.and_then(|constant| self.gems.by_constant.get(&constant.to_ascii_lowercase()));
        gem.map_or(Location::Nothing, |gem| Location::External(gem.clone(), Origin::Package))
    }
}
