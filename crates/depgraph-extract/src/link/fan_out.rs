//! Uses that lead to a whole set of definitions: all the overloads of a name, or all the exports of a module.
//!
//! Such a use refers to each of them, unless both the set and its uses are many. Then the uses refer to a stand-in,
//! a private symbol with no text, and that refers to each definition once. Whatever follows references reaches the
//! same code either way.

use std::collections::BTreeMap;

use depgraph_core::{Confidence, FileId, Reference, ReferenceKind, Symbol, SymbolId, SymbolKind, Target};

use super::Linker;
use super::numbering::Numbering;
use super::value::Entity;

/// A set that has no more members than this, or no more uses, gets no stand-in.
const FEW: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Set {
    /// Those that this definition stands for.
    Overloads(Entity),
    Exports(FileId),
}

impl Linker<'_> {
    /// Adds the references of `uses`, each of which comes as one to the first overload, or to the module itself.
    pub(super) fn fan_out(
        &self,
        numbering: &Numbering,
        uses: Vec<(Set, Reference)>,
        symbols: &mut Vec<Symbol>,
        references: &mut Vec<Reference>,
    ) {
        let mut by_set: BTreeMap<Set, Vec<Reference>> = BTreeMap::new();
        for (set, reference) in uses {
            by_set.entry(set).or_default().push(reference);
        }
        for (set, uses) in by_set {
            let mut targets: Vec<SymbolId> =
                self.members(set).into_iter().filter_map(|one| numbering.id(one)).collect();
            if targets.len() > FEW && uses.len() > FEW {
                let id = SymbolId::new(symbols.len());
                let symbol = stand_in(set, &targets, symbols, numbering);
                let is_callable =
                    matches!(symbol.kind, SymbolKind::Function | SymbolKind::Method | SymbolKind::Constructor);
                let kind = if is_callable { ReferenceKind::Call } else { ReferenceKind::Value };
                let refer =
                    |&to: &SymbolId| Reference::new(id, Target::Symbol(to), symbol.line, kind, Confidence::Inferred);
                references.extend(targets.iter().map(refer));
                symbols.push(symbol);
                targets = vec![id];
            }
            for used in uses {
                for &target in targets.iter().filter(|&&to| to != used.from || used.kind != ReferenceKind::Override) {
                    let mut reference = used.clone();
                    reference.to = Target::Symbol(target);
                    references.push(reference);
                }
            }
        }
    }

    fn members(&self, set: Set) -> Vec<Entity> {
        let found = match set {
            Set::Overloads(first) => vec![first],
            Set::Exports(module) => self.exports_of(module),
        };
        let mut members = Vec::with_capacity(found.len());
        for entity in found {
            match self.overloads.of(entity) {
                Some(all) => members.extend(all.iter().map(|&(file, id)| Entity::Definition(file, id))),
                None => members.push(entity),
            }
        }
        members.sort_unstable();
        members.dedup();
        members
    }
}

/// That of overloads is called like them, and that of a module's exports `*`.
fn stand_in(set: Set, members: &[SymbolId], symbols: &[Symbol], numbering: &Numbering) -> Symbol {
    let mut symbol = match set {
        Set::Overloads(_) => {
            let first = &symbols[members[0].index()];
            let mut symbol = Symbol::new(first.name.clone(), first.kind, first.file, first.line);
            (symbol.parent, symbol.is_static) = (first.parent, first.is_static);
            // A use of a declaration may run whatever overrides it.
            symbol.declaration = true;
            symbol.test = members.iter().all(|member| symbols[member.index()].test);
            symbol
        }
        Set::Exports(module) => {
            let mut symbol = Symbol::new("*", SymbolKind::Variable, module, 1);
            symbol.parent = Some(numbering.ids[module.index()][0]);
            symbol
        }
    };
    // No line is its own.
    (symbol.first_line, symbol.last_line, symbol.public) = (0, 0, false);
    symbol
}
