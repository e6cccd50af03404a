//! The one graph of what uses what. It does not depend on the question: `impact`, `tests`, `uses`, `why` and
//! `no-orphans` are searches over it.
//!
//! A [`Node`] is something that can happen while a program runs, and an [`Arrow`] says that one may lead to another, and
//! why. It is rapid type analysis as a graph: a method runs only if its name is used and its type exists, so the arrow
//! from the first carries the second as a guard. That keeps a match by name alone narrow, since `x.save()` reaches only
//! the `save` of classes that the same run creates. What depgraph cannot follow has a node too, an [`UnseenSource`].
//!
//! All is held in flat arrays of plain values, which point into the [`Graph`] by position.

mod arrow;
mod build;
mod files;
mod node;
mod suite;
mod unseen;

use std::sync::LazyLock;

pub use self::arrow::{Arrow, Cause, Effect};
pub use self::build::runs_on_load;
pub use self::files::{FileUses, computed_loads};
use self::node::Numbering;
pub use self::node::{Node, NodeId};
pub use self::suite::{holds_tests, test_subject};
pub use self::unseen::UnseenSource;
use crate::model::Grouped;
use crate::{Graph, ReferenceKind, SymbolId, SymbolKind, Symbols, Target};

/// What running one part of a [`Graph`] may run.
#[derive(Clone, Debug)]
pub struct UseGraph {
    numbering: Numbering,
    arrows: Vec<Arrow>,
    outgoing: Grouped,
    incoming: Grouped,
    files: FileUses,
    unseen: Vec<UnseenSource>,
}

impl UseGraph {
    /// Without symbols, it has only files and their imports.
    pub fn new(graph: &Graph) -> Self {
        let files = FileUses::new(graph);
        let unseen = unseen::find(graph, &files);
        let numbering = Numbering::new(graph, unseen.len());
        let arrows = build::arrows(graph, &files, &unseen, numbering);
        let group_by = |end: fn(&Arrow) -> Option<NodeId>| {
            Grouped::new(numbering.len(), &arrows.iter().map(|arrow| end(arrow).map(NodeId::index)))
        };
        let outgoing = group_by(|arrow| Some(arrow.from));
        let incoming = group_by(|arrow| Some(arrow.to));
        Self { numbering, arrows, outgoing, incoming, files, unseen }
    }

    /// How many nodes there are.
    pub fn node_count(&self) -> usize {
        self.numbering.len()
    }

    /// The number of a node, by which tables are indexed.
    pub fn id(&self, node: Node) -> NodeId {
        self.numbering.id(node)
    }

    /// What a number stands for.
    pub fn node(&self, id: NodeId) -> Node {
        self.numbering.node(id)
    }

    /// The arrows that leave a node.
    pub fn arrows_from(&self, id: NodeId) -> impl ExactSizeIterator<Item = &Arrow> + Clone {
        self.outgoing.get(id.index()).map(|position| &self.arrows[position])
    }

    /// The arrows that lead to a node. References come first, in the order of the source.
    pub fn arrows_to(&self, id: NodeId) -> impl Iterator<Item = &Arrow> + Clone {
        self.incoming.get(id.index()).map(|position| &self.arrows[position])
    }

    /// Every arrow. Those from one node mostly stand together.
    pub fn arrows(&self) -> &[Arrow] {
        &self.arrows
    }

    /// Which files a runner takes, and which nothing imports.
    pub fn files(&self) -> &FileUses {
        &self.files
    }

    /// What each [`Node::Unseen`] stands for, by its number.
    pub fn unseen(&self) -> &[UnseenSource] {
        &self.unseen
    }
}

/// The symbols of a graph, or an empty table.
pub fn symbols_of(graph: &Graph) -> &Symbols {
    static NONE: LazyLock<Symbols> = LazyLock::new(Symbols::default);
    graph.symbols().unwrap_or_else(|| &NONE)
}

/// The types of the tree that a type extends or implements directly.
pub fn bases(symbols: &Symbols, id: SymbolId) -> impl Iterator<Item = SymbolId> {
    symbols.references_from(id).filter_map(|reference| match (reference.kind, reference.to) {
        (ReferenceKind::Inheritance, Target::Symbol(base)) => Some(base),
        _ => None,
    })
}

/// Whether product code in another file constructs the type.
pub fn is_created_by_product(graph: &Graph, ty: SymbolId) -> bool {
    let symbols = symbols_of(graph);
    symbols.references_to(Target::Symbol(ty)).filter(|used| used.kind == ReferenceKind::Call).any(|used| {
        let user = symbols.get(used.from);
        user.file != symbols.get(ty).file && !(user.test || graph.file(user.file).test)
    })
}

/// Whether a symbol of this kind is a type.
pub fn is_type(kind: SymbolKind) -> bool {
    matches!(kind, SymbolKind::Class | SymbolKind::Interface | SymbolKind::TypeAlias)
}

/// Whether what is defined directly in a symbol of this kind belongs to no type or function.
fn is_namespace(kind: SymbolKind) -> bool {
    matches!(kind, SymbolKind::File | SymbolKind::Module)
}
