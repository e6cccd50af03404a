//! What extends, implements or overrides a target, directly or not.

use depgraph_core::uses::{Node, is_type, symbols_of};
use depgraph_core::{ReferenceKind, SymbolId};
use rustc_hash::FxHashSet;

use super::{Onward, Search};
use crate::seeds::Item;

impl Search<'_> {
    pub(super) fn add_implementations(&mut self, targets: &[Item]) {
        let (symbols, uses) = (symbols_of(self.graph), self.uses);
        let definitions = targets.iter().flat_map(|target| target.with_contents(symbols));
        let mut pending: Vec<SymbolId> =
            definitions.filter_map(|item| if let Item::Symbol(id) = item { Some(id) } else { None }).collect();
        let mut seen: FxHashSet<SymbolId> = pending.iter().copied().collect();
        while let Some(base) = pending.pop() {
            for reference in uses.arrows_to(uses.id(Node::Running(base))).filter_map(|arrow| arrow.reference(symbols)) {
                // The header of an `impl` belongs to its file, of which nothing is an heir.
                let passes_on = match reference.kind {
                    ReferenceKind::Override => true,
                    ReferenceKind::Inheritance => is_type(symbols.get(reference.from).kind),
                    _ => continue,
                };
                if !self.is_stand_in(reference.from) {
                    self.add_reference(reference, Item::Symbol(base), Onward::DIRECT);
                }
                if passes_on && seen.insert(reference.from) {
                    pending.push(reference.from);
                }
            }
        }
    }
}
