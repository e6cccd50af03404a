//! What a target uses: one step forward through the graph of uses.

use depgraph_core::uses::{Cause, symbols_of};
use depgraph_core::{Confidence, Reference, SymbolId, Target};
use rustc_hash::FxHashSet;

use super::{Onward, Search};
use crate::UseKind;
use crate::seeds::Item;

impl Search<'_> {
    pub(super) fn add_callees(&mut self, targets: &[Item]) {
        let (symbols, uses) = (symbols_of(self.graph), self.uses);
        for item in self.inside.clone() {
            let id = match item {
                Item::File(file) => symbols.in_file(file).next(),
                Item::Symbol(id) => Some(id),
            };
            for reference in id.into_iter().flat_map(|id| symbols.references_from(id)) {
                match reference.to {
                    Target::Symbol(used) => self.add_callee(reference, used, targets),
                    Target::Member(name) => self.add_member_name(reference, name),
                    _ => {}
                }
            }
            for arrow in uses.arrows_from(uses.id(item.node())).filter(|arrow| arrow.cause == Cause::Fixture) {
                if let Some(fixture) = Item::at(uses.node(arrow.to)) {
                    self.add(item, arrow.line, UseKind::Call, fixture).confidence = Confidence::Inferred;
                }
            }
        }
    }

    /// A stand-in gives way to what it stands for. The target's own parts are left out, but not its recursion.
    fn add_callee(&mut self, reference: &Reference, used: SymbolId, targets: &[Item]) {
        let symbols = symbols_of(self.graph);
        let (mut pending, mut seen) = (vec![(used, Onward::DIRECT)], FxHashSet::from_iter([used]));
        while let Some((id, onward)) = pending.pop() {
            let callee = Item::of(symbols, id);
            if self.is_stand_in(id) {
                for further in symbols.references_from(id) {
                    if let Target::Symbol(next) = further.to
                        && seen.insert(next)
                    {
                        pending.push((next, onward.through(further)));
                    }
                }
            } else if !self.inside.contains(&callee) || (id == reference.from && targets.contains(&callee)) {
                self.add_reference(reference, callee, onward);
            }
        }
    }

    /// A member of a receiver whose type is unknown. It has a place only if one definition alone has its name.
    fn add_member_name(&mut self, reference: &Reference, name: u32) {
        let symbols = symbols_of(self.graph);
        let mut members = symbols.members_named(name);
        match (members.next(), members.next()) {
            (Some(only), None) => self.add_reference(reference, Item::Symbol(only), Onward::DIRECT),
            (Some(first), Some(_)) => {
                let (from, kind) = (Item::of(symbols, reference.from), UseKind::of(reference.kind, false));
                let usage = self.add_named(from, reference.line, kind, symbols.get(first).name.to_string());
                usage.confidence = Confidence::Name;
                usage.rule = reference.rule.map(|rule| rule.name);
            }
            (None, _) => {}
        }
    }
}
