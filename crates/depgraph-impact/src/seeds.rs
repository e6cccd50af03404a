//! What the analysis starts from: the targets that were named, or the definitions that a diff changed.

mod members;
mod packages;

use std::borrow::Cow;
use std::collections::BTreeSet;

use depgraph_core::uses::Node;
pub(crate) use depgraph_core::uses::symbols_of;
use depgraph_core::{Confidence, FileId, Graph, PathPattern, ReferenceKind, SymbolId, SymbolKind, Symbols};

use crate::selection::Audience;
use crate::targets::{self, Found};
use crate::{Break, Change, Error, SelectedTest, Settlement};

/// A file as a whole, or one definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Item {
    File(FileId),
    Symbol(SymbolId),
}

impl Item {
    /// A file's own symbol stands for the file.
    pub(crate) fn of(symbols: &Symbols, id: SymbolId) -> Self {
        let symbol = symbols.get(id);
        if symbol.kind == SymbolKind::File { Self::File(symbol.file) } else { Self::Symbol(id) }
    }

    /// The code that a node stands for, if it is not a mere step on the way.
    pub(crate) fn at(node: Node) -> Option<Self> {
        match node {
            Node::Loaded(file) | Node::Test(file) => Some(Self::File(file)),
            Node::Running(id) => Some(Self::Symbol(id)),
            _ => None,
        }
    }

    /// The node for running it.
    pub(crate) fn node(self) -> Node {
        match self {
            Self::File(file) => Node::Loaded(file),
            Self::Symbol(id) => Node::Running(id),
        }
    }

    /// Itself, and for a file also everything in it.
    pub(crate) fn with_contents(self, symbols: &Symbols) -> impl Iterator<Item = Self> {
        let inside = if let Self::File(file) = self { Some(symbols.in_file(file).skip(1)) } else { None };
        inside.into_iter().flatten().map(Self::Symbol).chain([self])
    }

    pub(crate) fn file(self, symbols: &Symbols) -> FileId {
        match self {
            Self::File(file) => file,
            Self::Symbol(id) => symbols.get(id).file,
        }
    }

    /// Whether it is a function, or a file's top level.
    pub(crate) fn is_code(self, symbols: &Symbols) -> bool {
        use SymbolKind::{Constructor, Function, Method};
        match self {
            Self::File(_) => true,
            Self::Symbol(id) => matches!(symbols.get(id).kind, Function | Method | Constructor),
        }
    }

    pub(crate) fn is_stand_in(self, symbols: &Symbols) -> bool {
        matches!(self, Self::Symbol(id) if symbols.get(id).is_stand_in())
    }

    pub(crate) fn name(self, symbols: &Symbols) -> Option<String> {
        match self {
            Self::File(_) => None,
            Self::Symbol(id) => Some(symbols.qualified_name(id)),
        }
    }
}

/// One target, or all of a diff.
#[derive(Clone, Debug, Default)]
pub(crate) struct Group {
    pub(crate) label: String,
    pub(crate) items: Vec<Item>,
    /// Those whose name and signature are known to be as before.
    pub(crate) same_shape: BTreeSet<Item>,
}

/// A use of something that is not in the graph: a removed definition, a deleted file, a changed asset.
#[derive(Clone, Debug)]
pub(crate) struct LooseUse {
    pub(crate) from: Item,
    pub(crate) line: u32,
    pub(crate) kind: ReferenceKind,
    pub(crate) confidence: Confidence,
    pub(crate) path: String,
    pub(crate) symbol: Option<String>,
}

impl LooseUse {
    /// The whole importer is affected, so this counts as its top-level code running `path`.
    pub(crate) fn import(importer: FileId, line: u32, path: &str) -> Self {
        let (kind, confidence) = (ReferenceKind::Import, Confidence::Exact);
        Self { from: Item::File(importer), line, kind, confidence, path: path.to_owned(), symbol: None }
    }
}

/// A cause of an incomplete answer: something that depgraph cannot see may run the change, or read it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct UnknownReach {
    /// The file that shows it.
    pub file: String,
    /// The line that shows it, from 1.
    pub line: u32,
    /// What is there, as in "a lock file".
    pub cause: String,
    /// What the configuration can declare to take it away.
    pub settlement: Option<Settlement>,
    pub(crate) audience: Audience,
}

impl UnknownReach {
    pub(crate) fn new(file: &str, line: u32, cause: impl Into<String>) -> Self {
        Self {
            file: file.to_owned(),
            line,
            cause: cause.into(),
            settlement: Some(Settlement::inert(file)),
            audience: Audience::ByFile,
        }
    }
}

/// Where a change starts. Seeds belong to the graph that they were made for.
#[derive(Clone, Debug, Default)]
pub struct Seeds {
    pub(crate) groups: Vec<Group>,
    /// The source files that hold the seeds, deleted ones included.
    pub(crate) paths: BTreeSet<String>,
    /// What else a diff touched.
    pub(crate) other_paths: BTreeSet<String>,
    pub(crate) loose_uses: Vec<LooseUse>,
    /// `None` for targets.
    pub(crate) changes: Option<Vec<Change>>,
    pub(crate) breaks: Vec<Break>,
    pub(crate) suspects: Vec<Break>,
    pub(crate) unknown: Vec<UnknownReach>,
    /// The tests that could run the changed code at the base revision.
    pub(crate) former_tests: Vec<SelectedTest>,
    /// Why that was incomplete.
    pub(crate) former_causes: Vec<UnknownReach>,
    /// The files that affect no test.
    pub(crate) inert: Vec<PathPattern>,
}

impl Seeds {
    /// No seeds yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file, a folder, a module, `FILE:LINE`, or a symbol: `name`, `Class.method` or `FILE::name`.
    ///
    /// Paths are relative to the root. Lines and symbols need a graph with symbols. An ambiguous or unknown
    /// target gives an error with [`Error::candidates`].
    pub fn add_target(&mut self, graph: &Graph, target: &str) -> Result<(), Error> {
        match targets::resolve(graph, target)? {
            Found::Files(files) => self.add_files(graph, target, files),
            Found::Symbols(ids) => {
                let symbols = symbols_of(graph);
                let path = &graph.file(symbols.get(ids[0]).file).path;
                let label = format!("{path}::{}", symbols.qualified_name(ids[0]));
                self.add(graph, label, with_members(symbols, ids).into_iter().map(Item::Symbol).collect());
            }
        }
        Ok(())
    }

    /// Adds whole files as one target called `label`, such as those of a domain.
    pub fn add_files(&mut self, graph: &Graph, label: &str, files: impl IntoIterator<Item = FileId>) {
        self.add(graph, label.to_owned(), files.into_iter().map(Item::File).collect());
    }

    /// Adds a file that is not source code. It reaches the code that imports it, and who else reads it is unknown.
    pub fn add_asset(&mut self, graph: &Graph, path: &str) {
        self.groups.push(Group { label: path.to_owned(), ..Group::default() });
        self.paths.insert(path.to_owned());
        self.add_outside_graph(graph, &BTreeSet::from([path]));
    }

    /// Declares that the files which match `patterns` affect no test. A change to one selects none, and nothing in one
    /// makes an answer incomplete. Its dependents and what it breaks are still found.
    pub fn set_inert(&mut self, patterns: Vec<PathPattern>) {
        self.inert = patterns;
    }

    pub(crate) fn is_inert(&self, path: &str) -> bool {
        self.inert.iter().any(|pattern| pattern.matches(path))
    }

    /// The seeds that can affect a test.
    pub(crate) fn without_inert(&self, graph: &Graph) -> Cow<'_, Self> {
        if self.inert.is_empty() {
            return Cow::Borrowed(self);
        }
        let mut seeds = self.clone();
        for group in &mut seeds.groups {
            group.items.retain(|item| !self.is_inert(&graph.file(item.file(symbols_of(graph))).path));
        }
        seeds.paths.retain(|path| !self.is_inert(path));
        seeds.other_paths.retain(|path| !self.is_inert(path));
        seeds.loose_uses.retain(|loose| !self.is_inert(&loose.path));
        // A former test or cause is known only by its nearest seed, so it goes only when every seed does.
        if seeds.paths.is_empty() && seeds.other_paths.is_empty() {
            seeds.former_tests.clear();
            seeds.former_causes.clear();
        }
        Cow::Owned(seeds)
    }

    fn add(&mut self, graph: &Graph, label: String, items: Vec<Item>) {
        if self.groups.iter().all(|group| group.label != label) {
            self.paths.extend(items.iter().map(|item| graph.file(item.file(symbols_of(graph))).path.clone()));
            self.groups.push(Group { label, items, ..Group::default() });
        }
    }

    /// The targets. A diff has none.
    pub(crate) fn labels(&self) -> Vec<String> {
        self.groups.iter().filter(|_| self.changes.is_none()).map(|group| group.label.clone()).collect()
    }

    pub(crate) fn items(&self) -> impl Iterator<Item = Item> + Clone {
        self.groups.iter().flat_map(|group| group.items.iter().copied())
    }

    /// The items, without the members that a type brought along.
    pub(crate) fn outermost<'a>(&'a self, graph: &'a Graph) -> impl Iterator<Item = Item> {
        let all: BTreeSet<Item> = self.items().collect();
        let is_brought =
            move |id| symbols_of(graph).get(id).parent.is_some_and(|parent| all.contains(&Item::Symbol(parent)));
        self.items().filter(move |&item| !matches!(item, Item::Symbol(id) if is_brought(id)))
    }

    pub(crate) fn files(&self, graph: &Graph) -> BTreeSet<FileId> {
        self.items().map(|item| item.file(symbols_of(graph))).collect()
    }
}

fn with_members(symbols: &Symbols, mut ids: Vec<SymbolId>) -> Vec<SymbolId> {
    let mut seen: BTreeSet<_> = ids.iter().copied().collect();
    let mut next = 0;
    while let Some(&id) = ids.get(next) {
        ids.extend(symbols.children(id).filter(|&child| seen.insert(child)));
        next += 1;
    }
    ids
}
