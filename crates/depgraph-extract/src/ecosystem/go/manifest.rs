//! `go.mod` and `go.work`, and the folder or module that an import path means under them.

use depgraph_core::Package;
use rustc_hash::FxHashMap;

use crate::path;
use crate::workspace::Workspace;

/// Either file, since they share a syntax. Folders are relative to the root.
#[derive(Default)]
struct Manifest {
    module: String,
    requires: Vec<String>,
    /// The modules that are replaced by a folder of the tree.
    replaces: Vec<(String, String)>,
    uses: Vec<String>,
    /// Whether it has a line that is not comment or version. A bare `go.mod` only keeps a folder out of a module.
    has_content: bool,
}

impl Manifest {
    fn parse(folder: &str, text: &str) -> Self {
        let mut manifest = Self::default();
        let mut block = None;
        for line in text.lines() {
            let line = line.split("//").next().unwrap_or(line).replace('(', " ( ");
            let mut words = words(&line);
            manifest.has_content |= words.first().is_some_and(|verb| verb != "go" && verb != "toolchain");
            if let Some(verb) = &block {
                words.insert(0, String::clone(verb));
            }
            match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
                [.., ")"] => block = None,
                [verb, "("] => block = Some(verb.to_owned()),
                ["module", name] => name.clone_into(&mut manifest.module),
                ["require", name, ..] => manifest.requires.push(name.to_owned()),
                ["use", relative] => manifest.uses.extend(path::resolve(folder, relative)),
                ["replace", name, .., "=>", relative] if relative.starts_with('.') => {
                    manifest.replaces.extend(path::resolve(folder, relative).map(|to| (name.to_owned(), to)));
                }
                _ => {}
            }
        }
        manifest
    }
}

/// Splits at white space outside quotes.
fn words(line: &str) -> Vec<String> {
    let parts = line.split(['"', '`']).enumerate();
    let words =
        parts.flat_map(|(index, part)| if index % 2 == 1 { vec![part] } else { part.split_whitespace().collect() });
    words.map(str::to_owned).collect()
}

/// Where a module's code is.
#[derive(Clone)]
enum Source {
    Folder(String),
    Download,
}

/// What an import path means.
pub(super) enum Provider<'p> {
    /// A folder of the tree, which need not exist.
    Folder(String),
    /// A module that a build downloads.
    Module(&'p str),
}

pub(super) struct Modules<'w> {
    /// By the folder of each `go.mod`, the modules that a build there knows.
    builds: FxHashMap<&'w str, FxHashMap<String, Source>>,
    pub members: Vec<Package>,
}

impl<'w> Modules<'w> {
    pub(super) fn read(workspace: &Workspace<'w>) -> Self {
        let read = |folder: &str, name| Some(Manifest::parse(folder, &workspace.read(&path::join(folder, name))?));
        let mut modules = FxHashMap::default();
        // A `go.work` is often ignored by git, so it is read even if it was not discovered.
        let mut works: FxHashMap<&str, Option<Manifest>> = FxHashMap::default();
        for file in workspace.named("go.mod") {
            let folder = path::parent(file);
            let Some(manifest) = read(folder, "go.mod") else { continue };
            if manifest.module.is_empty() && manifest.has_content {
                workspace.bad_manifest(file, "it has no `module` line");
            }
            modules.insert(folder, manifest);
            for around in path::ancestors(folder) {
                works.entry(around).or_insert_with(|| read(around, "go.work"));
            }
        }
        let mut members = Vec::new();
        let mut builds = FxHashMap::default();
        for (&folder, manifest) in &modules {
            let work = path::ancestors(folder).find_map(|around| works.get(around)?.as_ref());
            let work = work.filter(|work| work.uses.iter().any(|used| used == folder));
            let used = work.iter().flat_map(|work| &work.uses).filter_map(|used| modules.get_key_value(used.as_str()));
            let main: Vec<_> = used.chain([(&folder, manifest)]).collect();
            // Later entries override earlier ones.
            let mut known: FxHashMap<_, _> =
                manifest.requires.iter().map(|name| (name.clone(), Source::Download)).collect();
            let replaces = main.iter().map(|&(_, manifest)| manifest).chain(work).flat_map(|one| &one.replaces);
            known.extend(replaces.map(|(name, to)| (name.clone(), Source::Folder(to.clone()))));
            known
                .extend(main.iter().map(|(at, manifest)| (manifest.module.clone(), Source::Folder((**at).to_owned()))));
            builds.insert(folder, known);
            if work.is_some() {
                members.push(Package::new(&manifest.module, folder));
            }
        }
        members.sort();
        Self { builds, members }
    }

    /// The folder of the `go.mod` that governs `folder`.
    pub(super) fn root_of(&self, folder: &str) -> Option<&'w str> {
        path::ancestors(folder).find_map(|around| self.builds.get_key_value(around)).map(|(&root, _)| root)
    }

    /// The modules whose path starts `import`, longest first, as a build of the module at `root` sees them.
    pub(super) fn providers<'p>(&self, root: &str, import: &'p str) -> Vec<Provider<'p>> {
        let Some(known) = self.builds.get(root) else { return Vec::new() };
        let provider = |module: &'p str| {
            // The packages of the standard library's own module have no prefix.
            let source = known.get(if module.is_empty() { "std" } else { module })?;
            let Source::Folder(at) = source else { return Some(Provider::Module(module)) };
            let folder = path::resolve(at, path::within(module, import)?)?;
            // A folder with a `go.mod` of its own is no part of the module around it.
            match self.root_of(&folder) {
                Some(nested) if nested.len() > at.len() => {
                    let inside = path::within(nested, &folder)?;
                    Some(Provider::Module(import.strip_suffix(inside)?.trim_end_matches('/')))
                }
                _ => Some(Provider::Folder(folder)),
            }
        };
        path::ancestors(import).take(64).filter_map(provider).collect()
    }
}
