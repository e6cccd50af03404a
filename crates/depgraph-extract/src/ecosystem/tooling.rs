//! What an ecosystem says of its tools: how a test file is run, and what its lock files and manifests pin.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};

use depgraph_core::{FileId, Graph, Symbol, SymbolKind};
use rustc_hash::FxHashMap;

use crate::{Sources, path};

pub(crate) struct Tooling {
    /// What runs a test file. Empty if its runner is unknown.
    pub runs: fn(&Tree<'_>, FileId) -> Vec<Run>,
    pub pin_files: &'static [PinFile],
    /// Whether the package that a lock calls by the first name gives what is imported by the second.
    pub provides: fn(&str, &str) -> bool,
    /// Whether a package acts on files that do not import it, even if some do: a runner, a compiler, a plugin.
    pub acts_unimported: fn(&Tree<'_>, &str) -> bool,
}

impl Tooling {
    pub(crate) const NONE: Self = Self {
        runs: |_, _| Vec::new(),
        pin_files: &[],
        provides: |package, imported| package == imported,
        acts_unimported: |_, _| false,
    };
}

/// One way to start a runner, and what to give it for one test file.
pub(crate) struct Run {
    pub launch: Launch,
    /// Empty if the launch runs the file as it is.
    pub selectors: Vec<String>,
}

/// The part of a command that several test files can share.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Launch {
    pub runner: &'static str,
    pub directory: String,
    pub argv: Vec<String>,
    pub passing: Passing,
}

/// How a runner takes its selectors.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Passing {
    /// Each is an argument.
    Arguments,
    /// Each follows this flag.
    AfterFlag(&'static str),
    /// All are one argument.
    Joined { prefix: &'static str, separator: &'static str },
    /// It takes only one.
    OneAtATime,
}

impl Run {
    pub(crate) fn new(runner: &'static str, directory: &str, argv: &[&str]) -> Self {
        let argv = argv.iter().map(|&word| word.to_owned()).collect();
        let launch = Launch { runner, directory: directory.to_owned(), argv, passing: Passing::Arguments };
        Self { launch, selectors: Vec::new() }
    }

    pub(crate) fn selecting(mut self, passing: Passing, selectors: Vec<String>) -> Self {
        self.launch.passing = passing;
        self.selectors = selectors;
        self
    }

    /// Selects the file or folder at `path`, which starts at the root.
    pub(crate) fn of_path(self, passing: Passing, path: &str) -> Self {
        let argument = path_argument(&self.launch.directory, path);
        self.selecting(passing, vec![argument])
    }
}

/// `path` as seen from `directory`, in a form that no program takes for an option or a file of arguments.
pub(crate) fn path_argument(directory: &str, path: &str) -> String {
    match path::within(directory, path).unwrap_or(path) {
        "" => ".".to_owned(),
        plain if plain.starts_with(|first: char| first.is_alphanumeric() || first == '_') => plain.to_owned(),
        other => format!("./{other}"),
    }
}

/// A kind of file that pins third-party packages.
pub(crate) struct PinFile {
    /// Whether a file of this name is one.
    pub is_named: fn(&str) -> bool,
    pub kind: PinKind,
    pub parse: fn(&str) -> Result<Pins, String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PinKind {
    /// It says which package needs which.
    Lock,
    /// It only lists packages.
    List,
}

/// What a lock file or a manifest says, with packages known by name alone.
#[derive(Default)]
pub(crate) struct Pins {
    /// All that is said of each package. It has changed if this has.
    pub entries: BTreeMap<String, BTreeSet<String>>,
    /// The packages that need each one.
    pub needed_by: BTreeMap<String, BTreeSet<String>>,
    /// Those that the project itself asks for.
    pub direct: BTreeSet<String>,
    /// Those that every run loads, whoever imports them.
    pub always_loaded: BTreeSet<String>,
    /// Names that stand for no third-party code of their own, such as the project's packages.
    pub own: BTreeSet<String>,
    /// Whatever else the file says, which no import can trace.
    pub settings: Vec<String>,
}

impl Pins {
    pub(crate) fn pin(&mut self, package: &str, entry: String) {
        self.entries.entry(package.to_owned()).or_default().insert(entry);
    }

    pub(crate) fn pin_direct(&mut self, package: &str, entry: String) {
        self.direct.insert(package.to_owned());
        self.pin(package, entry);
    }

    pub(crate) fn link(&mut self, user: &str, needed: &str) {
        self.needed_by.entry(needed.to_owned()).or_default().insert(user.to_owned());
    }
}

/// The keys and values of a JSON object, or nothing for any other value.
pub(crate) fn members(value: &serde_json::Value) -> impl Iterator<Item = (&str, &serde_json::Value)> {
    value.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

/// The items of a JSON array, or nothing for any other value.
pub(crate) fn items(value: &serde_json::Value) -> &[serde_json::Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Parses a JSON object.
pub(crate) fn json_object(text: &str) -> Result<serde_json::Value, String> {
    serde_json::from_str(text).map(serde_json::Value::Object).map_err(|error| error.to_string())
}

/// Parses TOML into JSON's values, which are easier to walk.
#[cfg(any(feature = "python", feature = "rust"))]
pub(crate) fn toml_object(text: &str) -> Result<serde_json::Value, String> {
    serde_json::to_value(crate::workspace::toml_table(text)?).map_err(|error| error.to_string())
}

/// Removes the value at a JSON pointer, and gives it.
pub(crate) fn take(value: &mut serde_json::Value, pointer: &str) -> serde_json::Value {
    let (parent, key) = pointer.rsplit_once('/').unwrap_or_default();
    let table = value.pointer_mut(parent).and_then(serde_json::Value::as_object_mut);
    table.and_then(|table| table.shift_remove(key)).unwrap_or_default()
}

/// An analysed tree, whose manifests are each read once.
pub(crate) struct Tree<'a> {
    pub graph: &'a Graph,
    /// Sorted.
    pub paths: &'a [String],
    sources: &'a Sources,
    texts: Mutex<FxHashMap<String, Arc<str>>>,
}

impl<'a> Tree<'a> {
    pub(crate) fn new(graph: &'a Graph, paths: &'a [String], sources: &'a Sources) -> Self {
        Self { graph, paths, sources, texts: Mutex::default() }
    }

    pub(crate) fn path(&self, file: FileId) -> &'a str {
        &self.graph.file(file).path
    }

    pub(crate) fn has(&self, folder: &str, name: &str) -> bool {
        self.paths.binary_search(&path::join(folder, name)).is_ok()
    }

    /// What follows `prefix` in each path of `folder` that starts with it.
    pub(crate) fn starting(&self, folder: &str, prefix: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let start = if folder.is_empty() { prefix.to_owned() } else { format!("{folder}/{prefix}") };
        let paths = &self.paths[self.paths.partition_point(|path| *path < start)..];
        paths.iter().map_while(move |path| path.strip_prefix(&start))
    }

    /// The innermost folder around `file` that has a file with one of these names.
    pub(crate) fn nearest<'p>(&self, file: &'p str, names: &[&str]) -> Option<&'p str> {
        path::ancestors(path::parent(file)).find(|folder| names.iter().any(|name| self.has(folder, name)))
    }

    /// Empty if there is no such file.
    pub(crate) fn text(&self, folder: &str, name: &str) -> Arc<str> {
        let (path, texts) = (path::join(folder, name), || self.texts.lock().unwrap_or_else(PoisonError::into_inner));
        let known = texts().get(&path).cloned();
        known.unwrap_or_else(|| {
            let text: Arc<str> = self.sources.read_text(&path).unwrap_or_default().into();
            texts().insert(path, Arc::clone(&text));
            text
        })
    }

    pub(crate) fn source(&self, file: FileId) -> String {
        self.sources.read_text(self.path(file)).unwrap_or_default()
    }

    /// What `file` imports from outside the tree.
    pub(crate) fn imports(&self, file: FileId) -> &'a [depgraph_core::External] {
        let all = self.graph.external();
        let from = &all[all.partition_point(|import| import.file < file)..];
        &from[..from.partition_point(|import| import.file == file)]
    }

    /// The definitions of `file` that lie in no class or function.
    pub(crate) fn top_level(&self, file: FileId) -> Vec<&'a Symbol> {
        let Some(symbols) = self.graph.symbols() else { return Vec::new() };
        let is_outermost = |symbol: &&Symbol| {
            symbol.parent.is_some_and(|id| matches!(symbols.get(id).kind, SymbolKind::File | SymbolKind::Module))
        };
        symbols.in_file(file).map(|id| symbols.get(id)).filter(is_outermost).collect()
    }
}
