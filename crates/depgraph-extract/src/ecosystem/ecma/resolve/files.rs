//! From a path to the file that it means: extensions, folders, twins, and the source behind build output.

use depgraph_core::{FileId, Origin, UnresolvedReason};

use super::Modules;
use super::maps::{self, Target};
use super::packages::Manifest;
use super::tsconfig::{Project, Resolution};
use crate::ecosystem::{Location, Place};
use crate::path;

/// Each extension of output with those of its sources and of its declarations.
const FAMILIES: [(&str, &[&str], &str); 4] = [
    (".js", &[".ts", ".tsx"], ".d.ts"),
    (".jsx", &[".tsx", ".ts"], ".d.ts"),
    (".mjs", &[".mts"], ".d.mts"),
    (".cjs", &[".cts"], ".d.cts"),
];
const COMPILER_ORDER: [&str; 5] = [".ts", ".tsx", ".d.ts", ".js", ".jsx"];
const NODE_ORDER: [&str; 6] = [".js", ".json", ".ts", ".tsx", ".jsx", ".d.ts"];
/// What bundlers also try.
const LAST_RESORTS: [&str; 6] = [".mjs", ".mts", ".cjs", ".json", ".vue", ".svelte"];
const SOURCE_EXTENSIONS: [&str; 11] =
    [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".vue", ".svelte", ".astro"];
/// React Native picks one of these for each build.
const PLATFORMS: [&str; 4] = [".native", ".ios", ".android", ".web"];
const OUTPUT_FOLDERS: [&str; 12] =
    ["dist", "lib", "build", "out", "esm", "cjs", "es", "mjs", "types", "dts", "commonjs", "src"];

/// Who is asking.
#[derive(Clone, Copy)]
pub(super) struct Lookup<'a> {
    pub project: Option<&'a Project>,
    /// Whether the importer reads declarations.
    pub types: bool,
    pub require: bool,
}

impl Lookup<'_> {
    /// Whether Node itself finds the file, and so takes JavaScript before TypeScript.
    pub(super) fn is_node(self) -> bool {
        self.require && !self.types
    }

    pub(super) fn follows(self, resolution: Resolution) -> bool {
        !self.is_node() && self.project.is_some_and(|project| project.resolution == resolution)
    }

    pub(super) fn holds(self, condition: &str) -> bool {
        match condition {
            "default" => true,
            "node" if !self.follows(Resolution::Bundler) => true,
            "types" => self.types,
            "import" => !self.require,
            "require" => self.require,
            _ if condition.strip_prefix("types@").is_some_and(maps::is_current) => self.types,
            _ => self.project.is_some_and(|project| project.conditions.iter().any(|custom| custom == condition)),
        }
    }
}

/// The path without its declaration extension, and the extension of its twin.
fn split_declaration(path: &str) -> Option<(&str, &'static str)> {
    FAMILIES.iter().find_map(|&(output, _, declaration)| Some((path.strip_suffix(declaration)?, output)))
}

fn first_file(location: &Location) -> Option<FileId> {
    if let Location::Found { files, .. } = location { files.first().copied() } else { None }
}

pub(super) fn add_file(location: &mut Location, file: FileId) {
    if let Location::Found { files, places, .. } = location
        && !files.contains(&file)
    {
        files.push(file);
        places.push(Place::File(file));
    }
}

impl<'w> Modules<'w> {
    fn path_of(&self, location: &Location) -> &'w str {
        first_file(location).map_or("", |file| self.workspace.path(file))
    }

    /// The file at exactly `path`, with its twin if it is JavaScript or a declaration.
    pub(super) fn exactly(&self, path: &str) -> Option<Location> {
        let Some(mut location) = self.workspace.locate(path) else {
            let is_asset =
                !SOURCE_EXTENSIONS.iter().any(|source| path.ends_with(source)) && self.workspace.has_file(path);
            return is_asset.then(|| Location::External(path.to_owned(), Origin::Asset));
        };
        if first_file(&location).is_some_and(|file| self.files.binary_search(&file).is_err()) {
            return Some(Location::External(path.to_owned(), Origin::Asset));
        }
        let declared = || FAMILIES.iter().find_map(|&(output, _, twin)| Some((path.strip_suffix(output)?, twin)));
        let twin = split_declaration(path).or_else(declared).filter(|_| self.has_declarations);
        if let Some(twin) = twin.and_then(|(stem, extension)| self.workspace.find(&[stem, extension].concat())) {
            add_file(&mut location, twin);
        }
        Some(location)
    }

    fn with_any(&self, stem: &str, extensions: &[&str]) -> Option<Location> {
        let mut path = String::with_capacity(stem.len() + 8);
        extensions.iter().find_map(|extension| {
            path.clear();
            path.extend([stem, extension]);
            self.exactly(&path)
        })
    }

    /// The same, under each of `moduleSuffixes` first.
    fn with_suffix(&self, stem: &str, extensions: &[&str], lookup: Lookup<'_>) -> Option<Location> {
        let mut suffixes = lookup.project.into_iter().flat_map(|project| &project.suffixes);
        let suffixed = suffixes.find_map(|suffix| self.with_any(&[stem, suffix].concat(), extensions));
        suffixed.or_else(|| self.with_any(stem, extensions))
    }

    fn with_extension(&self, stem: &str, lookup: Lookup<'_>) -> Option<Location> {
        let order: &[&str] = if lookup.is_node() { &NODE_ORDER } else { &COMPILER_ORDER };
        let mut found = self.with_suffix(stem, order, lookup);
        for platform in PLATFORMS.iter().filter(|_| self.has_platforms) {
            let variant = self.with_any(&[stem, platform].concat(), order);
            match (&mut found, variant.as_ref().and_then(first_file)) {
                (Some(location), Some(file)) => add_file(location, file),
                (None, _) => found = variant,
                _ => {}
            }
        }
        found
    }

    pub(super) fn as_file(&self, path: &str, lookup: Lookup<'_>) -> Option<Location> {
        let family = FAMILIES.iter().find_map(|family| Some((path.strip_suffix(family.0)?, family)));
        let written = match family {
            Some((stem, &(output, sources, declaration))) => {
                let running = lookup.is_node().then(|| self.exactly(path)).flatten();
                running
                    .filter(|location| first_file(location).is_some())
                    .or_else(|| self.with_suffix(stem, sources, lookup))
                    .or_else(|| self.with_suffix(stem, &[output, declaration], lookup))
                    .or_else(|| self.with_any(stem, &[".jsx"]).filter(|_| output == ".js"))
            }
            None if path::name(path).contains('.') => self.exactly(path).or_else(|| {
                // Declarations keep the `.ts` that their source wrote.
                let stem = |sources: &[&str]| sources.iter().find_map(|source| path.strip_suffix(source));
                FAMILIES.iter().find_map(|&(output, sources, declaration)| {
                    self.with_any(stem(sources)?, sources)
                        .or_else(|| self.with_any(stem(sources)?, &[declaration, output]))
                })
            }),
            None => None,
        };
        match written {
            Some(Location::External(..)) if lookup.is_node() => written,
            // `a.css` means `a.d.css.ts` or `a.css.ts` if there is one.
            None | Some(Location::External(..)) => {
                self.declaration_of_asset(path, lookup).or_else(|| self.with_extension(path, lookup)).or(written)
            }
            found => found,
        }
    }

    fn declaration_of_asset(&self, path: &str, lookup: Lookup<'_>) -> Option<Location> {
        let extension = path::extension(path).filter(|_| lookup.types && self.has_declarations)?;
        self.workspace.locate(&[path.strip_suffix(extension)?, "d.", extension, ".ts"].concat())
    }

    fn as_index(&self, folder: &str, lookup: Lookup<'_>) -> Option<Location> {
        let index = path::join(folder, "index");
        self.with_extension(&index, lookup).or_else(|| self.with_any(&index, &LAST_RESORTS))
    }

    /// The file, else the folder, that `path` names. No manifest is followed.
    fn as_plain(&self, path: &str, lookup: Lookup<'_>) -> Option<Location> {
        self.as_file(path, lookup).or_else(|| self.as_index(path, lookup))
    }

    pub(super) fn as_folder(&self, folder: &str, lookup: Lookup<'_>) -> Option<Location> {
        let main = self.packages.by_folder.get(folder).and_then(|package| self.main(package, lookup));
        main.or_else(|| self.as_index(folder, lookup))
    }

    pub(super) fn as_module(&self, path: &str, lookup: Lookup<'_>) -> Option<Location> {
        self.as_file(path, lookup)
            .or_else(|| self.as_folder(path, lookup))
            .or_else(|| self.with_any(path, &LAST_RESORTS))
            .or_else(|| self.exactly(path))
            .or_else(|| self.compiled_from(path))
    }

    fn main(&self, package: &Manifest<'_>, lookup: Lookup<'_>) -> Option<Location> {
        let fields = [
            ("types", lookup.types),
            ("typings", lookup.types),
            ("main", true),
            ("source", false),
            ("module", false),
            ("svelte", false),
            ("browser", false),
        ];
        let target = |(field, active): (&str, bool)| {
            Some(Target { path: package.json[field].as_str()?.to_owned(), active, source: field == "source" })
        };
        let mut targets: Vec<Target> = fields.into_iter().filter_map(target).collect();
        if package.json["main"].is_null() {
            targets.push(Target::plain("index"));
        }
        if let Some(first) = targets.iter().find(|target| target.active && lookup.types) {
            targets.splice(..0, package.redirected(&first.path).collect::<Vec<_>>());
        }
        self.choose(package, &targets, lookup)
    }

    /// A path inside a package that `exports` does not map.
    pub(super) fn inside(&self, package: &Manifest<'_>, subpath: &str, lookup: Lookup<'_>) -> Option<Location> {
        let redirected = package.redirected(subpath).filter(|_| lookup.types);
        let targets: Vec<Target> = redirected.chain([Target::plain(subpath)]).collect();
        self.choose(package, &targets, lookup)
            .or_else(|| self.as_module(&path::resolve(package.folder, subpath)?, lookup))
    }

    /// The first target whose conditions hold, unless that is output and another target is its source.
    pub(super) fn choose(&self, package: &Manifest<'_>, targets: &[Target], lookup: Lookup<'_>) -> Option<Location> {
        let locate = |target| Some((target, self.target(package, target, lookup)?));
        let mut found: Vec<(&Target, Location)> = targets.iter().filter_map(locate).collect();
        let rank = |(target, location): &(&Target, Location)| {
            let (path, inferred) = (self.path_of(location), matches!(location, Location::Found { inferred: true, .. }));
            let is_written = !path.is_empty()
                && split_declaration(path).is_none()
                && !FAMILIES.iter().any(|family| path.ends_with(family.0));
            (path.is_empty(), !(is_written || target.source), inferred, !target.active)
        };
        found.sort_by_key(rank);
        let mut found = found.into_iter().map(|(_, location)| location);
        let mut best = found.next()?;
        if let Location::Found { files, .. } = &best
            && files.iter().all(|&file| split_declaration(self.workspace.path(file)).is_some())
            && let Some(running) = found.find(|other| split_declaration(self.path_of(other)).is_none())
            && let Some(file) = first_file(&running)
        {
            add_file(&mut best, file);
        }
        Some(best)
    }

    /// A path that a manifest names, or its source if it is output.
    pub(super) fn target(&self, package: &Manifest<'_>, target: &Target, lookup: Lookup<'_>) -> Option<Location> {
        let path = path::resolve(package.folder, &target.path)?;
        self.compiled_from(&path).or_else(|| match self.as_plain(&path, lookup) {
            absent @ (None | Some(Location::Unresolved(UnresolvedReason::Skipped))) => {
                self.bundled_from(package.folder, &path).or(absent)
            }
            found => found,
        })
    }

    /// The source file that has the same path as `output` but for its extension.
    fn source_like(&self, output: &str) -> Option<Location> {
        let script = || FAMILIES.iter().find_map(|family| Some((output.strip_suffix(family.0)?, family.0)));
        let (stem, extension) = split_declaration(output).or_else(script).unwrap_or((output, ""));
        let own = FAMILIES.iter().find(|family| family.0 == extension).map_or(&[""][..], |family| family.1);
        self.with_any(stem, own)
            .or_else(|| self.with_any(stem, &SOURCE_EXTENSIONS))
            .or_else(|| self.with_any(&path::join(stem, "index"), &SOURCE_EXTENSIONS).filter(|_| extension.is_empty()))
            .filter(|location| first_file(location).is_some())
    }

    /// The source from which a tsconfig says that `output` is written.
    pub(super) fn compiled_from(&self, output: &str) -> Option<Location> {
        self.projects.sources_of(output).find_map(|source| self.source_like(&source))
    }

    /// `src/a.ts` for `dist/a.js`, which is the custom of bundlers. No file that is read confirms it.
    fn bundled_from(&self, package: &str, output: &str) -> Option<Location> {
        let mut inside = path::within(package, output)?;
        while let Some((_, rest)) = inside.split_once('/').filter(|(folder, _)| OUTPUT_FOLDERS.contains(folder)) {
            inside = rest;
            if let Some(Location::Found { files, places, .. }) =
                self.source_like(&path::join(package, &path::join("src", rest)))
            {
                return Some(Location::Found { files, places, inferred: true });
            }
        }
        None
    }
}
