//! What lies around a definition, and what it inherits or overrides.

use depgraph_core::uses::{Cause, Node, UseGraph, bases, is_type};
use depgraph_core::{SymbolId, Symbols};
use rustc_hash::FxHashSet;

/// A symbol, and those around it out to its file.
pub(crate) fn enclosing(symbols: &Symbols, id: SymbolId) -> impl Iterator<Item = SymbolId> {
    std::iter::successors(Some(id), |&inner| symbols.get(inner).parent).take(symbols.all().len())
}

pub(crate) fn enclosing_type(symbols: &Symbols, id: SymbolId) -> Option<SymbolId> {
    enclosing(symbols, id).skip(1).find(|&outer| is_type(symbols.get(outer).kind))
}

/// A type, and after it what it inherits from.
pub(crate) fn ancestors(symbols: &Symbols, id: SymbolId) -> Vec<SymbolId> {
    let (mut all, mut seen) = (vec![id], FxHashSet::from_iter([id]));
    let mut next = 0;
    while let Some(&known) = all.get(next) {
        all.extend(bases(symbols, known).filter(|&base| seen.insert(base)));
        next += 1;
    }
    all
}

/// What a member overrides or implements.
pub(crate) fn overridden(uses: &UseGraph, id: SymbolId) -> impl Iterator<Item = SymbolId> {
    let overrides = uses.arrows_to(uses.id(Node::Dispatched(id))).filter(|arrow| arrow.cause == Cause::Override);
    overrides.filter_map(|arrow| match uses.node(arrow.from) {
        Node::Dispatched(base) => Some(base),
        _ => None,
    })
}
