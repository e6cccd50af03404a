//! Finds the file behind a specifier, as the compiler and the bundlers would after an install and a build.
//!
//! A bare specifier is tried against Deno's import map, the owning tsconfig's `paths`, the bundlers' aliases, `baseUrl`,
//! the package's `imports`, and the packages of the tree, in that order. Whatever is left is third-party.
//!
//! This works on the listing and not through `oxc_resolver`, which gives one answer under one set of conditions, and
//! finds packages only through `node_modules`. Here the answer is the source behind any condition, with its twin,
//! and a skipped file must stop the search. That would take a pretended install and several resolutions an import.

mod aliases;
mod deno;
mod extends;
mod files;
mod json;
mod maps;
mod nuxt;
mod packages;
mod roles;
mod specifier;
mod tsconfig;

use std::sync::OnceLock;

use depgraph_core::{File, FileId, Origin, Package, UnresolvedReason};
use percent_encoding::percent_decode_str;
use rustc_hash::FxHashSet;

use self::aliases::Aliases;
use self::deno::{Deno, Mapped};
use self::files::Lookup;
use self::nuxt::Nuxt;
use self::packages::Packages;
use self::tsconfig::{Projects, Resolution};
use super::request::form;
use super::{lower, standard};
use crate::discover::glob::Selection;
use crate::ecosystem::{AutoImport, Location, Place, Places, Resolver, Wanted};
use crate::facts::{Import, ImportKind, Spaces};
use crate::path;
use crate::workspace::Workspace;

const NOT_FOUND: Location = Location::Unresolved(UnresolvedReason::NotFound);

/// What the manifests say of one file.
#[derive(Clone, Copy, Default)]
struct Setting {
    project: Option<usize>,
    /// Whether the compiler turns its `import` statements into calls of `require`.
    is_commonjs: bool,
}

pub(super) struct Modules<'w> {
    workspace: &'w Workspace<'w>,
    files: &'w [FileId],
    packages: Packages<'w>,
    projects: Projects,
    aliases: Aliases<'w>,
    deno: Deno<'w>,
    nuxt: Nuxt<'w>,
    /// Of each of `files`.
    settings: Vec<OnceLock<Setting>>,
    entries: FxHashSet<FileId>,
    has_declarations: bool,
    /// Whether React Native is in use.
    has_platforms: bool,
}

impl<'w> Modules<'w> {
    pub(super) fn new(workspace: &'w Workspace<'w>, files: &'w [FileId]) -> Self {
        let packages = Packages::new(workspace);
        let aliases = Aliases::new(workspace, files, &packages);
        let mut modules = Self {
            workspace,
            files,
            projects: Projects::new(workspace, &packages),
            nuxt: Nuxt::new(workspace, files, &packages, &aliases),
            aliases,
            deno: Deno::new(workspace),
            settings: vec![OnceLock::new(); files.len()],
            entries: FxHashSet::default(),
            has_declarations: files.iter().any(|&file| workspace.path(file).contains(".d.")),
            has_platforms: packages
                .by_folder
                .values()
                .any(|package| package.name() == Some("react-native") || package.dependency("react-native").is_some()),
            packages,
        };
        modules.entries = modules.declared_entries();
        modules
    }

    fn setting(&self, file: FileId) -> Setting {
        let work_out = || {
            let path = self.workspace.path(file);
            let project = self.projects.owner(path);
            let is_commonjs = match path::extension(path) {
                Some("ts" | "tsx") => {
                    project.is_some_and(|index| self.projects.get(index).resolution == Resolution::Node)
                        && self
                            .packages
                            .around(path::parent(path))
                            .next()
                            .is_none_or(|own| own.json["type"] != "module")
                }
                other => other == Some("cts"),
            };
            Setting { project, is_commonjs }
        };
        self.files.binary_search(&file).map(|index| *self.settings[index].get_or_init(work_out)).unwrap_or_default()
    }

    fn by_import_map(&self, importer: &str, specifier: &str, lookup: Lookup<'_>) -> Option<Location> {
        match self.deno.resolve(importer, specifier)? {
            Mapped::Remote(target) => Some(external(&target)),
            // A map may send every relative path to itself, and the usual rules know more ways to find those.
            Mapped::Path(path) if specifier.starts_with('.') => self.as_module(&path, lookup),
            Mapped::Path(path) => Some(self.as_module(&path, lookup).unwrap_or(NOT_FOUND)),
        }
    }

    fn specifier(&self, folder: &str, written: &str, lookup: Lookup<'_>) -> Location {
        // webpack's loaders come before the path, and a query after it.
        let specifier = written.rsplit('!').next().unwrap_or(written);
        let specifier = specifier.split('?').next().unwrap_or(specifier);
        if matches!(specifier.split(['/', '\\']).next(), Some("." | "..")) {
            self.relative(folder, specifier, lookup)
        } else if let Some(inside) = specifier.strip_prefix('/') {
            let mapped = lookup.project.and_then(|project| project.mapped(specifier)).unwrap_or_default().0;
            self.aliased(folder, specifier, &mapped, lookup)
                .or_else(|| self.served(folder, inside, lookup))
                .unwrap_or(NOT_FOUND)
        } else {
            self.bare(folder, specifier, lookup)
        }
    }

    /// The `path` that `specifier` leads to, which is a folder if the specifier is written as one.
    fn as_written(&self, path: &str, specifier: &str, lookup: Lookup<'_>) -> Option<Location> {
        let names_folder = matches!(path::name(specifier), "" | "." | "..");
        if names_folder { self.as_folder(path, lookup) } else { self.as_module(path, lookup) }
    }

    fn relative(&self, folder: &str, specifier: &str, lookup: Lookup<'_>) -> Location {
        let Some(path) = path::resolve(folder, specifier) else { return NOT_FOUND };
        let find = |path: &str| self.as_written(path, specifier, lookup);
        let merged = || {
            let roots = &lookup.project?.root_dirs;
            let inside = roots.iter().filter_map(|root| path::within(root, &path)).min_by_key(|inside| inside.len())?;
            roots.iter().find_map(|root| find(&path::join(root, inside)))
        };
        if let Some((_, installed)) = path.rsplit_once("node_modules/") {
            return find(&path)
                .filter(|found| matches!(found, Location::Found { .. }))
                .unwrap_or_else(|| external(installed));
        }
        // SvelteKit and React Router write the types of each route.
        let generated = path::name(&path) == "$types" || path::is_under(&path, &["+types"]);
        let as_url = || {
            let address = path.rsplit_once('#').map_or(path.as_str(), |(address, _)| address);
            find(&percent_decode_str(address).decode_utf8().ok().filter(|decoded| *decoded != path)?)
        };
        find(&path).or_else(merged).or_else(as_url).unwrap_or(if generated { Location::Nothing } else { NOT_FOUND })
    }

    /// A path from the root of the site, which is the package's folder or its `public` folder.
    fn served(&self, folder: &str, inside: &str, lookup: Lookup<'_>) -> Option<Location> {
        let root = self.packages.around(folder).next().map_or("", |package| package.folder);
        let bases = [root.to_owned(), path::join(root, "public")];
        bases.iter().find_map(|base| self.as_module(&path::resolve(base, inside)?, lookup))
    }

    /// The first that exists of the paths that `paths` has `mapped` it to, and of those that a bundler would try.
    fn aliased(&self, folder: &str, specifier: &str, mapped: &[String], lookup: Lookup<'_>) -> Option<Location> {
        let find = |path: &str| self.as_written(path, specifier, lookup).filter(|_| !is_installed(path));
        let by_bundler = || self.aliases.expand(folder, specifier).find_map(|path| find(&path));
        mapped.iter().find_map(|path| find(path)).or_else(by_bundler)
    }

    fn bare(&self, folder: &str, specifier: &str, lookup: Lookup<'_>) -> Location {
        let is_builtin = standard::is_node_module(specifier);
        if specifier.starts_with("node:") || (is_builtin && lookup.is_node()) {
            return external(specifier);
        }
        let fitting = lookup.project.and_then(|project| project.mapped(specifier));
        // Once a key of `paths` fits, the compiler does not go back to `baseUrl`.
        let base_url = lookup.project.and_then(|project| project.base_url.as_ref()).filter(|_| fitting.is_none());
        let based = || {
            self.as_written(&path::resolve(base_url?, specifier).filter(|path| !is_installed(path))?, specifier, lookup)
        };
        let (mapped, specific) = fitting.unwrap_or_default();
        if let Some(found) = self.aliased(folder, specifier, &mapped, lookup).or_else(based) {
            return found;
        }
        if specifier.starts_with('#') {
            return self.subpath_import(folder, specifier, lookup);
        }
        let name = packages::split_specifier(specifier).0;
        let is_alias = specific && !is_builtin && !mapped.iter().any(|path| is_installed(path));
        match self.in_package(folder, specifier, lookup).filter(|_| !is_builtin) {
            Some(location) => location,
            None if is_alias && self.packages.declared(folder, name).is_none() => NOT_FOUND,
            None => external(specifier),
        }
    }

    /// Where `specifier` leads, if its package is one of the tree's.
    fn in_package(&self, folder: &str, specifier: &str, lookup: Lookup<'_>) -> Option<Location> {
        let (name, inside) = packages::split_specifier(specifier);
        let package = self.packages.linked(folder, name)?;
        let (exports, subpath) = (&package.json["exports"], format!(".{inside}"));
        let targets = maps::exported(exports, &subpath, &|condition| lookup.holds(condition));
        let unmapped = || match inside {
            "" | "/" => self.as_folder(package.folder, lookup),
            _ if exports.is_null() || lookup.follows(Resolution::Legacy) => self.inside(package, &subpath, lookup),
            _ => None,
        };
        Some(self.choose(package, &targets, lookup).or_else(unmapped).unwrap_or(NOT_FOUND))
    }

    fn subpath_import(&self, folder: &str, specifier: &str, lookup: Lookup<'_>) -> Location {
        let Some(package) = self.packages.around(folder).next() else { return NOT_FOUND };
        let map = package.json["imports"].as_object();
        let targets = map.map(|map| maps::mapped(map, specifier, &|condition| lookup.holds(condition)));
        let targets = targets.unwrap_or_default();
        match targets.iter().find(|target| target.active).filter(|target| !target.path.starts_with('.')) {
            Some(bare) => self.in_package(folder, &bare.path, lookup).unwrap_or_else(|| external(&bare.path)),
            None if targets.is_empty() && self.packages.declared(folder, "nuxt").is_some() => external("nuxt"),
            None => self.choose(package, &targets, lookup).unwrap_or(NOT_FOUND),
        }
    }

    fn glob(&self, folder: &str, patterns: &str) -> Location {
        let root = self.packages.around(folder).next().map_or("", |package| package.folder);
        let from_root = |line: &str| {
            let (sign, pattern) = line.split_at(usize::from(line.starts_with('!')));
            let path = match pattern.strip_prefix('/') {
                Some(inside) => path::resolve(root, inside),
                None if pattern.starts_with(['.', '*']) => path::resolve(folder, pattern),
                None => self.aliases.expand(folder, pattern).next(),
            };
            Some([sign, &path?].concat())
        };
        // Behind an unknown alias, a pattern may match anything.
        if patterns.lines().any(|line| !line.starts_with('!') && from_root(line).is_none()) {
            return Location::Unresolved(UnresolvedReason::Computed);
        }
        let patterns: Vec<String> = patterns.lines().filter_map(from_root).collect();
        let selected = Selection::new("", patterns.iter().map(String::as_str)).among(self.workspace.paths());
        let found = selected.into_iter().filter_map(|path| self.workspace.find(path));
        let files = found.filter(|file| self.files.binary_search(file).is_ok()).collect::<smallvec::SmallVec<_>>();
        Location::Found { places: files.iter().map(|&file| Place::File(file)).collect(), files, inferred: false }
    }
}

fn is_installed(path: &str) -> bool {
    path.contains("node_modules/")
}

fn is_javascript(file: &str) -> bool {
    matches!(path::extension(file), Some("js" | "jsx" | "mjs" | "cjs"))
}

/// A specifier that names nothing in the tree.
fn external(specifier: &str) -> Location {
    let package = |name: &str| Location::External(name.to_owned(), Origin::Package);
    let name = packages::split_specifier(specifier).0;
    match specifier.split_once(':') {
        Some(("node", module)) => Location::External(packages::split_specifier(module).0.to_owned(), Origin::Standard),
        Some(("bun" | "cloudflare", _)) => Location::External(name.to_owned(), Origin::Standard),
        Some(("data" | "blob", _)) => Location::Nothing,
        Some(("http" | "https", address)) => {
            let authority = address.trim_start_matches('/').split(['/', '?', '#']).next().unwrap_or(address);
            // What stands before the host is a credential.
            package(authority.rsplit('@').next().unwrap_or(authority))
        }
        Some(("npm" | "jsr", rest)) => {
            let name = packages::split_specifier(rest.trim_start_matches('/')).0;
            package(name.rfind('@').filter(|&version| version > 0).map_or(name, |version| &name[..version]))
        }
        _ if standard::is_node_module(specifier) => Location::External(name.to_owned(), Origin::Standard),
        _ if matches!(name, "$app" | "$env" | "$service-worker") => package("@sveltejs/kit"),
        _ if matches!(name, "" | "~" | "~~" | "@") || name.starts_with('$') || name.starts_with("@/") => NOT_FOUND,
        _ => package(name),
    }
}

impl Resolver for Modules<'_> {
    fn find(&self, file: FileId, specifier: &str) -> Option<String> {
        self.path_of_specifier(file, specifier)
    }

    fn specifier(&self, wanted: &Wanted<'_>) -> Option<String> {
        self.spell(wanted)
    }

    fn locate(&self, file: FileId, import: &Import) -> Location {
        let importer = self.workspace.path(file);
        let (folder, specifier) = (path::parent(importer), self.workspace.facts(file).name(import.specifier));
        let setting = self.setting(file);
        let lookup = Lookup {
            project: setting.project.map(|index| self.projects.get(index)),
            types: !is_javascript(importer) || import.kind == ImportKind::Type,
            require: import.form == form::REQUIRE || (setting.is_commonjs && import.kind != ImportKind::Lazy),
        };
        let mut location = match import.form {
            form::GLOB => return self.glob(folder, specifier),
            form::PATH => path::resolve(folder, specifier)
                .and_then(|path| self.exactly(&path).or_else(|| self.as_file(&path, lookup)))
                .unwrap_or(if import.kind == ImportKind::Type { NOT_FOUND } else { Location::Nothing }),
            _ => self
                .by_import_map(importer, specifier, lookup)
                .unwrap_or_else(|| self.specifier(folder, specifier, lookup)),
        };
        match &mut location {
            Location::Unresolved(UnresolvedReason::NotFound) if import.form == form::MENTION => {
                location = Location::Nothing;
            }
            Location::Found { files, places, .. } if import.form == form::REQUIRE => {
                *places = files.iter().flat_map(|&file| lower::required(file, self.workspace.facts(file))).collect();
            }
            _ => {}
        }
        location
    }

    fn auto_imports(&self, file: FileId) -> Vec<AutoImport> {
        self.nuxt.imports(file)
    }

    fn prelude(&self, file: FileId, key: &str, _spaces: Spaces) -> Places {
        self.nuxt.definitions(file, key)
    }

    fn is_loaded_by_convention(&self, file: FileId) -> bool {
        let path = self.workspace.path(file);
        (self.is_conventional_entry(path) || self.is_auto_imported(path)) && !roles::is_for_other_tools(path)
    }

    fn describe(&self, id: FileId, file: &mut File) {
        file.test |= roles::is_test(&file.path);
        file.entry |= self.entries.contains(&id) || self.is_conventional_entry(&file.path);
    }

    fn packages(&self) -> Vec<Package> {
        let member =
            |&folder: &&str| Package::new(self.packages.by_folder[folder].name().unwrap_or(path::name(folder)), folder);
        self.packages.members.keys().map(member).collect()
    }

    /// `a.d.ts`, `a.d.mts`, and `a.d.css.ts` for another kind of file.
    fn is_declaration_file(&self, file: FileId) -> bool {
        let name = path::name(self.workspace.path(file));
        let marks: Vec<&str> = name.split('.').skip(1).collect();
        matches!(marks[..], [.., "d", "ts" | "mts" | "cts"] | [.., "d", _, "ts"])
    }

    fn erases_imports(&self, file: FileId) -> bool {
        !is_javascript(self.workspace.path(file))
            && self.setting(file).project.is_none_or(|index| !self.projects.get(index).keeps_imports)
    }
}
