//! Changes that split a hub.
//!
//! A top-level definition is light if it needs no other file, directly or through its neighbours. Dependents that use
//! only light definitions would be free of the hub if those had a file of their own.

use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::{Confidence, FileId, Reference, SymbolId, SymbolKind, Symbols, Target};
use depgraph_render::internal::count;

use super::{Change, Work};
use crate::finding::place;
use crate::metrics::Scenario;
use crate::prose::{agree, code, names};
use crate::structure::Structure;

const MOST_HUBS: usize = 6;
const FEWEST_FREED: usize = 4;

pub(super) fn of_hubs(structure: &Structure) -> Vec<Change> {
    let Some(symbols) = structure.graph.symbols() else { return Vec::new() };
    structure.hubs().into_iter().take(MOST_HUBS).filter_map(|hub| split(structure, symbols, hub)).collect()
}

/// The top-level definition that holds a symbol.
fn outermost(symbols: &Symbols, id: SymbolId) -> SymbolId {
    let chain = std::iter::successors(Some(id), |&id| symbols.get(id).parent).take(symbols.all().len());
    chain.take_while(|&id| symbols.get(id).kind != SymbolKind::File).last().unwrap_or(id)
}

fn target(reference: &Reference) -> Option<SymbolId> {
    match reference.to {
        Target::Symbol(id) if reference.confidence != Confidence::Name => Some(id),
        _ => None,
    }
}

/// The definitions of `hub` that need another file. The file's own symbol is one of them.
fn heavy_definitions(symbols: &Symbols, hub: FileId) -> BTreeSet<SymbolId> {
    let mut users: BTreeMap<SymbolId, Vec<SymbolId>> = BTreeMap::new();
    let mut pending: Vec<_> = symbols.in_file(hub).take(1).collect();
    for id in symbols.in_file(hub) {
        for used in symbols.references_from(id).filter_map(target) {
            if symbols.get(used).file == hub {
                users.entry(outermost(symbols, used)).or_default().push(outermost(symbols, id));
            } else {
                pending.push(outermost(symbols, id));
            }
        }
    }
    let mut heavy = BTreeSet::new();
    while let Some(id) = pending.pop() {
        heavy.insert(id);
        pending.extend(users.remove(&id).unwrap_or_default());
    }
    heavy
}

fn split(structure: &Structure, symbols: &Symbols, hub: FileId) -> Option<Change> {
    let heavy = heavy_definitions(symbols, hub);
    let (mut wanted, mut places, mut removed) = (BTreeSet::new(), Vec::new(), BTreeSet::new());
    for link in structure.links_to(hub) {
        let user = structure.file(link.from);
        let used = symbols.in_file(user).flat_map(|id| symbols.references_from(id)).filter_map(target);
        let used = used.filter(|&id| symbols.get(id).file == hub && symbols.get(id).kind != SymbolKind::File);
        let used: BTreeSet<_> = used.map(|id| outermost(symbols, id)).collect();
        if !used.is_empty() && used.is_disjoint(&heavy) {
            wanted.extend(used);
            places.extend(structure.places(structure.files, link));
            removed.insert((user, hub));
        }
    }
    let path = structure.path(hub);
    let definitions = wanted.iter().map(|&id| symbols.get(id));
    let how = format!(
        "{} of its {} use only {}, which {} no other file. In a file of {} own, {} would spare those dependents the \
         {} that the rest needs.",
        removed.len(),
        count(structure.dependents(hub), "dependent"),
        names(definitions.clone().map(|symbol| &*symbol.name)),
        agree(wanted.len(), "needs", "need"),
        agree(wanted.len(), "its", "their"),
        agree(wanted.len(), "it", "they"),
        count(structure.links_from(hub).len(), "file"),
    );
    let places = definitions.map(|symbol| place(path, symbol.line, &symbol.name)).chain(places).collect();
    let title = format!("Split {} out of {}", count(wanted.len(), "definition"), code(path));
    let is_worthwhile = removed.len() >= FEWEST_FREED;
    is_worthwhile.then(|| Change::new(title, how, Work::Move, places, Scenario { removed, ..Scenario::default() }))
}
