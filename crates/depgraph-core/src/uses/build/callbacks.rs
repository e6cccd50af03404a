//! Code that runs with no reference to its name: at load time, or because a library or reflection calls it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::traits::Initializers;
use crate::uses::symbols_of;
use crate::{Graph, Reference, ReferenceKind, SymbolId, SymbolKind, Symbols, Target};

/// Methods that standard libraries call on any object that has them.
const PROTOCOLS: [&str; 26] = [
    "call",
    "close",
    "each",
    "fileno",
    "flush",
    "handleEvent",
    "items",
    "keys",
    "next",
    "read",
    "readinto",
    "readline",
    "return",
    "seek",
    "send",
    "tell",
    "then",
    "throw",
    "toJSON",
    "toString",
    "to_a",
    "to_h",
    "to_s",
    "to_str",
    "valueOf",
    "write",
];

/// Knows which definitions may run although no reference shows it.
pub(super) struct Callbacks<'a> {
    graph: &'a Graph,
    symbols: &'a Symbols,
    /// The project's decorators that put a function somewhere, as opposed to those that only wrap it. Most of what
    /// they decorate is referred to by nothing.
    registrars: FxHashSet<SymbolId>,
}

impl<'a> Callbacks<'a> {
    pub(super) fn new(graph: &'a Graph) -> Self {
        let symbols = symbols_of(graph);
        let mut callbacks = Self { graph, symbols, registrars: FxHashSet::default() };
        let mut balance: FxHashMap<SymbolId, i32> = FxHashMap::default();
        for (index, symbol) in symbols.all().iter().enumerate() {
            if symbol.decorated && !graph.file(symbol.file).test {
                let id = SymbolId::new(index);
                let vote = if callbacks.is_unreferenced(id) { 1 } else { -1 };
                callbacks.decorators(id).for_each(|decorator| *balance.entry(decorator).or_default() += vote);
            }
        }
        callbacks.registrars.extend(balance.into_iter().filter(|&(_, votes)| votes >= 0).map(|(id, _)| id));
        callbacks
    }

    fn decorators(&self, id: SymbolId) -> impl Iterator<Item = SymbolId> + use<'a> {
        self.symbols.references_from(id).filter_map(|reference| match (reference.kind, reference.to) {
            (ReferenceKind::Decorator, Target::Symbol(decorator)) => Some(decorator),
            _ => None,
        })
    }

    fn is_unreferenced(&self, id: SymbolId) -> bool {
        let symbols = self.symbols;
        let by_name = symbols.get(id).member_name.map_or(0, |name| symbols.references_to(Target::Member(name)).len());
        by_name == 0 && symbols.references_to(Target::Symbol(id)).all(|reference| reference.from == id)
    }

    fn is_registered(&self, id: SymbolId) -> bool {
        let mut decorators = self.decorators(id).peekable();
        if decorators.peek().is_none() {
            return self.is_unreferenced(id);
        }
        decorators.any(|decorator| self.registrars.contains(&decorator))
    }

    /// Whether a method may run once its type is alive, or anything else once its file is loaded.
    pub(super) fn is_called_unseen(&self, id: SymbolId) -> bool {
        let symbols = self.symbols;
        let symbol = symbols.get(id);
        let file = self.graph.file(symbol.file);
        let may_be_registered = symbol.decorated && !(symbol.described || file.test || symbol.test || symbol.fixture);
        if symbol.implicit || (may_be_registered && self.is_registered(id)) {
            return true;
        }
        if symbol.kind != SymbolKind::Method {
            let is_hook = file.traits.testing.hook_prefix.is_some_and(|prefix| symbol.name.starts_with(prefix));
            return &*symbol.name == "_" || is_hook;
        }
        let overrides = || symbols.references_from(id).any(|reference| reference.kind == ReferenceKind::Override);
        let has_unknown_base = |parent| symbols.get(parent).foreign_base && !symbols.get(parent).described;
        let foreign = file.traits.members.satisfy_unnamed_interfaces || symbol.parent.is_some_and(has_unknown_base);
        // A runner finds the tests of a base class.
        file.test
            || (foreign && symbol.public)
            || PROTOCOLS.contains(&&*symbol.name)
            || (self.is_unreferenced(id) && !overrides() && !(symbol.described && symbol.decorated))
    }
}

/// Whether a reference in a variable's value is evaluated when the file loads, used or not.
pub fn runs_on_load(graph: &Graph, reference: &Reference) -> bool {
    let variable = symbols_of(graph).get(reference.from);
    if variable.kind != SymbolKind::Variable || reference.kind != ReferenceKind::Call {
        return false;
    }
    match graph.file(variable.file).traits.loading.initializers {
        Initializers::OnLoad => true,
        Initializers::FirstLineOnLoad => reference.line == variable.line,
        Initializers::OnUse => false,
    }
}
