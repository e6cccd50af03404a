//! What can happen while a program runs, and the numbers by which tables are indexed.

use super::symbols_of;
use crate::{FileId, Graph, SymbolId, SymbolKind, Symbols};

/// Something that can happen while a program runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Node {
    /// The file's top-level code runs.
    Loaded(FileId),
    /// A runner takes the file.
    Test(FileId),
    /// The definition runs. For a type, it has instances.
    Running(SymbolId),
    /// The member is called through dispatch, and runs if its type has instances. For a class of tests, they are run.
    Dispatched(SymbolId),
    /// Code that is not followed holds the definition, and may run anything in it.
    Exposed(SymbolId),
    /// Some member with this [name](crate::Symbol::member_name) is used.
    MemberName(u32),
    /// A string with this [meaning](crate::Unseen::meanings) is evaluated.
    Word(u32),
    /// Code in the family of languages with this number is loaded by a computed name.
    Loader(u32),
    /// Members or modules are found by reflection.
    Reflection,
    /// A process is started, or a browser driven.
    Driver,
    /// The [unseen source](super::UseGraph::unseen) with this number acts.
    Unseen(u32),
}

impl Node {
    /// The definition runs. A file's own symbol stands for its top-level code.
    pub fn running(symbols: &Symbols, id: SymbolId) -> Self {
        let symbol = symbols.get(id);
        if symbol.kind == SymbolKind::File { Self::Loaded(symbol.file) } else { Self::Running(id) }
    }

    /// Whether going through it is a match by name alone.
    pub fn is_name(self) -> bool {
        matches!(self, Self::MemberName(_) | Self::Word(_) | Self::Loader(_) | Self::Reflection)
    }
}

/// The number of a [`Node`] in one [`UseGraph`](super::UseGraph).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);

impl NodeId {
    /// The id with this number.
    pub const fn new(index: usize) -> Self {
        Self(index as u32)
    }

    /// Less than [`UseGraph::node_count`](super::UseGraph::node_count).
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// The first number of each kind of node. Loaded files start at 0.
#[derive(Clone, Copy, Debug)]
pub(super) struct Numbering {
    tests: u32,
    running: u32,
    dispatched: u32,
    exposed: u32,
    member_names: u32,
    words: u32,
    loaders: u32,
    reflection: u32,
    driver: u32,
    unseen: u32,
    end: u32,
}

impl Numbering {
    pub(super) fn new(graph: &Graph, unseen_count: usize) -> Self {
        let symbols = symbols_of(graph).all();
        let name_count = symbols.iter().filter_map(|symbol| symbol.member_name).max().map_or(0, |last| last + 1);
        let family_count = graph.files().iter().map(|file| file.family() as u32 + 1).max().unwrap_or(0);
        let (file_count, symbol_count) = (graph.files().len() as u32, symbols.len() as u32);
        let tests = file_count;
        let running = tests + file_count;
        let dispatched = running + symbol_count;
        let exposed = dispatched + symbol_count;
        let member_names = exposed + symbol_count;
        let words = member_names + name_count;
        let loaders = words + graph.unseen().meanings.len() as u32;
        let reflection = loaders + family_count;
        let driver = reflection + 1;
        let unseen = driver + 1;
        let end = unseen + unseen_count as u32;
        Self { tests, running, dispatched, exposed, member_names, words, loaders, reflection, driver, unseen, end }
    }

    pub(super) fn len(self) -> usize {
        self.end as usize
    }

    /// The node for a member's name, if any member has that name.
    pub(super) fn member_name(self, name: u32) -> Option<Node> {
        (name < self.words - self.member_names).then_some(Node::MemberName(name))
    }

    pub(super) fn id(self, node: Node) -> NodeId {
        NodeId(match node {
            Node::Loaded(file) => file.index() as u32,
            Node::Test(file) => self.tests + file.index() as u32,
            Node::Running(id) => self.running + id.index() as u32,
            Node::Dispatched(id) => self.dispatched + id.index() as u32,
            Node::Exposed(id) => self.exposed + id.index() as u32,
            Node::MemberName(name) => self.member_names + name,
            Node::Word(meaning) => self.words + meaning,
            Node::Loader(family) => self.loaders + family,
            Node::Reflection => self.reflection,
            Node::Driver => self.driver,
            Node::Unseen(source) => self.unseen + source,
        })
    }

    pub(super) fn node(self, NodeId(id): NodeId) -> Node {
        let file = |start: u32| FileId::new((id - start) as usize);
        let symbol = |start: u32| SymbolId::new((id - start) as usize);
        match id {
            _ if id < self.tests => Node::Loaded(file(0)),
            _ if id < self.running => Node::Test(file(self.tests)),
            _ if id < self.dispatched => Node::Running(symbol(self.running)),
            _ if id < self.exposed => Node::Dispatched(symbol(self.dispatched)),
            _ if id < self.member_names => Node::Exposed(symbol(self.exposed)),
            _ if id < self.words => Node::MemberName(id - self.member_names),
            _ if id < self.loaders => Node::Word(id - self.words),
            _ if id < self.reflection => Node::Loader(id - self.loaders),
            _ if id < self.driver => Node::Reflection,
            _ if id < self.unseen => Node::Driver,
            _ => Node::Unseen(id - self.unseen),
        }
    }
}
