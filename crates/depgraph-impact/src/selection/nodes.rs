//! The states that a test run can bring about, numbered so that tables can be indexed by them.

use depgraph_core::{File, FileId, Graph, SymbolId, Symbols};

use crate::seeds::{Item, symbols_of};

pub(super) type Node = u32;

/// Where each kind of node starts. Loaded files come first.
#[derive(Clone, Copy)]
pub(super) struct Nodes<'a> {
    symbols: &'a Symbols,
    tests: Node,
    running: Node,
    used: Node,
    exposed: Node,
    names: Node,
    meanings: Node,
    loaders: Node,
    driver: Node,
}

impl<'a> Nodes<'a> {
    pub(super) fn new(graph: &'a Graph) -> Self {
        let symbols = symbols_of(graph);
        let name_count = symbols.all().iter().filter_map(|symbol| symbol.member_name).max().map_or(0, |last| last + 1);
        let (file_count, symbol_count) = (graph.files().len() as u32, symbols.all().len() as u32);
        let tests = file_count;
        let running = tests + file_count;
        let used = running + symbol_count;
        let exposed = used + symbol_count;
        let names = exposed + symbol_count;
        let meanings = names + name_count;
        let loaders = meanings + graph.unseen().meanings.len() as u32;
        let family_count = graph.files().iter().map(|file| file.family() as u32 + 1).max().unwrap_or(0);
        let driver = loaders + family_count;
        Self { symbols, tests, running, used, exposed, names, meanings, loaders, driver }
    }

    pub(super) fn len(self) -> usize {
        self.driver as usize + 1
    }

    /// The file's top-level code runs.
    pub(super) fn loaded(file: FileId) -> Node {
        file.index() as u32
    }

    /// A runner takes the file.
    pub(super) fn test(self, file: FileId) -> Node {
        self.tests + file.index() as u32
    }

    pub(super) fn running(self, item: Item) -> Node {
        match item {
            Item::File(file) => Self::loaded(file),
            Item::Symbol(id) => self.running + id.index() as u32,
        }
    }

    pub(super) fn symbol(self, id: SymbolId) -> Node {
        self.running(Item::of(self.symbols, id))
    }

    /// The member is called through dispatch, and runs if its type is alive.
    pub(super) fn used(self, id: SymbolId) -> Node {
        self.used + id.index() as u32
    }

    /// Code that is not followed holds the definition, and may run anything in it.
    pub(super) fn exposed(self, id: SymbolId) -> Node {
        self.exposed + id.index() as u32
    }

    /// Some member with this name is used.
    pub(super) fn name(self, name: u32) -> Option<Node> {
        Some(self.names + name).filter(|&node| node < self.meanings)
    }

    /// A string with this meaning is evaluated.
    pub(super) fn meaning(self, meaning: u32) -> Node {
        self.meanings + meaning
    }

    /// Code that `file` can call is loaded by a computed name.
    pub(super) fn loader(self, file: &File) -> Option<Node> {
        file.traits.loading.by_name.then(|| self.loaders + file.family() as u32)
    }

    /// A process is started, or a browser driven.
    pub(super) fn driver(self) -> Node {
        self.driver
    }

    /// The code that a node stands for, if it is not a mere step on the way.
    pub(super) fn item(self, node: Node) -> Option<Item> {
        if node < self.running {
            return Some(Item::File(FileId::new((node % self.tests) as usize)));
        }
        (node < self.used).then(|| Item::Symbol(SymbolId::new((node - self.running) as usize)))
    }

    /// Whether going through the node is a match by name alone.
    pub(super) fn is_name(self, node: Node) -> bool {
        node >= self.names
    }
}
