//! `go.mod` and `go.work`, and the folder or module that an import path means under them.

use std::collections::BTreeMap;
use std::sync::Arc;

use depgraph_core::Package;
use rustc_hash::FxHashMap;

use crate::path;
use crate::workspace::Workspace;

/// The directives that say nothing of where a package is.
const OTHER_DIRECTIVES: [&str; 7] = ["go", "toolchain", "godebug", "exclude", "retract", "tool", "ignore"];

/// Where a module's code is.
#[derive(Clone)]
enum Source {
    Folder(String),
    Download,
}

struct Replacement {
    module: String,
    /// `None` replaces every version.
    version: Option<String>,
    source: Source,
}

/// Either file, since they share a syntax. Folders are relative to the root.
#[derive(Default)]
struct Manifest {
    module: String,
    /// The version of each module.
    requires: FxHashMap<String, String>,
    /// Those with a version come last, because they win.
    replaces: Vec<Replacement>,
    uses: Vec<String>,
}

impl Manifest {
    /// Reports the first thing that Go would refuse, and keeps what the other lines say.
    fn read(workspace: &Workspace<'_>, folder: &str, name: &str) -> Option<Self> {
        let file = path::join(folder, name);
        let text = workspace.read(&file)?;
        let (mut manifest, mut block, mut fault) = (Self::default(), None, None);
        for (index, line) in text.lines().enumerate() {
            let words = words(line);
            match (block, &words[..]) {
                (_, []) | (None, [_, "(", ")"]) => {}
                (None, &[verb, "("]) => block = Some(verb),
                (Some(_), [")"]) => block = None,
                _ if manifest.add(folder, &[block.as_slice(), &words].concat()) => {}
                _ => _ = fault.get_or_insert_with(|| format!("line {} is not a directive: {}", index + 1, line.trim())),
            }
        }
        manifest.replaces.sort_by_key(|replacement| replacement.version.is_some());
        let is_absent = |used: &&String| {
            let file = path::join(used, "go.mod");
            !workspace.has_file(&file) && !workspace.is_left_out(&file)
        };
        // A bare `go.mod` only keeps a folder out of a module.
        let lacks_module = name == "go.mod" && manifest.module.is_empty() && !manifest.requires.is_empty();
        let fault = fault
            .or_else(|| Some(format!("its `{}` block is never closed", block?)))
            .or_else(|| Some(format!("it uses ./{}, which has no go.mod", manifest.uses.iter().find(is_absent)?)))
            .or_else(|| lacks_module.then(|| "it has no `module` line".to_owned()));
        if let Some(fault) = fault {
            workspace.bad_manifest(&file, fault);
        }
        Some(manifest)
    }

    /// False if the words are no directive.
    fn add(&mut self, folder: &str, words: &[&str]) -> bool {
        let mut replace = |module: &str, version: Option<&str>, to: &[&str]| {
            let inside = if let [relative] = to { path::resolve(folder, relative) } else { None };
            let source = inside.map_or(Source::Download, Source::Folder);
            self.replaces.push(Replacement { module: module.to_owned(), version: version.map(str::to_owned), source });
        };
        match *words {
            ["replace", module, "=>", ref to @ ..] => replace(module, None, to),
            ["replace", module, version, "=>", ref to @ ..] => replace(module, Some(version), to),
            ["module", name] => name.clone_into(&mut self.module),
            ["require", module, version] => _ = self.requires.insert(module.to_owned(), version.to_owned()),
            ["use", relative] => self.uses.extend(path::resolve(folder, relative)),
            _ => return words.first().is_some_and(|verb| OTHER_DIRECTIVES.contains(verb)),
        }
        true
    }
}

/// The words, strings and parentheses of a line, up to its comment.
pub(super) fn words(line: &str) -> Vec<&str> {
    let (mut words, mut rest) = (Vec::new(), line.trim_start());
    while let Some(first) = rest.chars().next().filter(|_| !rest.starts_with("//")) {
        let (word, after) = match first {
            '"' | '`' => rest[1..].split_once(first).unwrap_or((&rest[1..], "")),
            '(' | ')' => rest.split_at(1),
            _ => {
                let end = rest.find(|next: char| next.is_whitespace() || "()".contains(next)).unwrap_or(rest.len());
                rest.split_at(rest[..end].find("//").unwrap_or(end))
            }
        };
        words.push(word);
        rest = after.trim_start();
    }
    words
}

/// The modules that a build of the `main` modules knows, each of which comes with its folder.
fn known_modules(main: &[(&str, &Manifest)], work: Option<&Manifest>) -> FxHashMap<String, Source> {
    let manifests = || main.iter().map(|&(_, manifest)| manifest);
    // Later entries override earlier ones.
    let required = manifests().flat_map(|manifest| manifest.requires.keys());
    let mut known: FxHashMap<_, _> = required.map(|module| (module.clone(), Source::Download)).collect();
    for Replacement { module, version, source } in manifests().chain(work).flat_map(|manifest| &manifest.replaces) {
        if version.is_none() || manifests().any(|manifest| manifest.requires.get(module) == version.as_ref()) {
            known.insert(module.clone(), source.clone());
        }
    }
    known.extend(main.iter().map(|&(folder, manifest)| (manifest.module.clone(), Source::Folder(folder.to_owned()))));
    known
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
    builds: FxHashMap<&'w str, Arc<FxHashMap<String, Source>>>,
    pub members: Vec<Package>,
}

impl<'w> Modules<'w> {
    pub(super) fn read(workspace: &Workspace<'w>) -> Self {
        let mut modules = BTreeMap::new();
        // A `go.work` is often ignored by git, so it is read even if it was not discovered.
        let mut works: BTreeMap<&str, Option<Manifest>> = BTreeMap::new();
        for folder in workspace.named("go.mod").map(path::parent) {
            modules.extend(Manifest::read(workspace, folder, "go.mod").map(|manifest| (folder, manifest)));
            for around in path::ancestors(folder) {
                works.entry(around).or_insert_with(|| Manifest::read(workspace, around, "go.work"));
            }
        }
        let (mut builds, mut members) = (FxHashMap::default(), Vec::new());
        for (&home, work) in works.iter().filter_map(|(home, work)| Some((home, work.as_ref()?))) {
            let used = work.uses.iter().filter_map(|used| modules.get_key_value(used.as_str()));
            let main: Vec<_> = used.map(|(&folder, manifest)| (folder, manifest)).collect();
            let known = Arc::new(known_modules(&main, Some(work)));
            let has_work = |around: &&str| works.get(around).is_some_and(Option::is_some);
            for (folder, manifest) in main {
                if path::ancestors(folder).find(has_work) == Some(home)
                    && builds.insert(folder, known.clone()).is_none()
                {
                    members.push(Package::new(&manifest.module, folder));
                }
            }
        }
        for (&folder, manifest) in &modules {
            builds.entry(folder).or_insert_with(|| Arc::new(known_modules(&[(folder, manifest)], None)));
        }
        members.sort();
        Self { builds, members }
    }

    /// The folder of the `go.mod` that governs `folder`.
    pub(super) fn root_of(&self, folder: &str) -> Option<&'w str> {
        path::ancestors(folder).find_map(|around| self.builds.get_key_value(around)).map(|(&root, _)| root)
    }

    /// The path by which the package in `folder` is imported.
    pub(super) fn import_path(&self, folder: &str) -> Option<String> {
        let root = self.root_of(folder)?;
        let here = self.builds[root].iter().filter(|(_, source)| matches!(source, Source::Folder(at) if at == root));
        Some(path::join(here.map(|(module, _)| module).min()?, path::within(root, folder)?))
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
        // A module lies in a folder of its name, and no file system takes a longer path.
        path::ancestors(import).filter(|module| module.len() <= 4096).filter_map(provider).collect()
    }
}
