//! Changes that move definitions out of a file, to split a hub.
//!
//! A top-level definition is light if it needs no other file, directly or through its neighbours. Dependents that use
//! only light definitions would be free of the hub if those had a file of their own.

use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::{FileId, ReferenceKind, SymbolId, Symbols};
use depgraph_render::internal::count;

use super::extraction::{Extraction, imported, outermost};
use super::lines::{Lines, named, references_in};
use super::{Change, is_facade, stem};
use crate::prose::{agree, code, names};
use crate::structure::Structure;
use crate::survey::file_name;

const MOST_HUBS: usize = 12;
const FEWEST_FREED: usize = 4;

pub(super) fn of_hubs(lines: &Lines) -> Vec<Change> {
    let Some(symbols) = lines.structure.graph.symbols() else { return Vec::new() };
    lines.structure.hubs.iter().take(MOST_HUBS).filter_map(|&hub| split(lines, symbols, hub)).collect()
}

/// `starts`, and all that `next` leads to from them.
fn closure(starts: impl IntoIterator<Item = SymbolId>, next: &BTreeMap<SymbolId, Vec<SymbolId>>) -> BTreeSet<SymbolId> {
    let (mut pending, mut seen): (Vec<_>, _) = (starts.into_iter().collect(), BTreeSet::new());
    while let Some(id) = pending.pop() {
        if seen.insert(id) {
            pending.extend(next.get(&id).into_iter().flatten());
        }
    }
    seen
}

fn split(lines: &Lines, symbols: &Symbols, hub: FileId) -> Option<Change> {
    let structure = lines.structure;
    let (mut users, mut needs): (BTreeMap<_, Vec<_>>, BTreeMap<_, Vec<_>>) = Default::default();
    let mut needing_others: Vec<_> = symbols.in_file(hub).take(1).collect();
    for reference in references_in(symbols, hub).filter(|reference| reference.kind != ReferenceKind::Import) {
        let (user, Some(used)) = (outermost(symbols, reference.from), named(reference)) else { continue };
        if symbols.get(used).file == hub {
            users.entry(outermost(symbols, used)).or_default().push(user);
            needs.entry(user).or_default().push(outermost(symbols, used));
        } else {
            needing_others.push(user);
        }
    }
    let heavy = closure(needing_others, &users);
    let is_light = |&id: &SymbolId| symbols.get(id).file == hub && !heavy.contains(&id);
    let edges = structure.links_to(hub).flat_map(|link| structure.files.edges(link));
    let wants = edges.map(|edge| imported(structure, symbols, edge));
    let freed: Vec<_> = wants.filter(|wanted| !wanted.is_empty() && wanted.iter().all(is_light)).collect();
    if freed.len() < FEWEST_FREED {
        return None;
    }
    let definitions = closure(freed.iter().flatten().copied(), &needs);
    let moving = definitions.len();
    let extraction =
        Extraction { symbols, source: hub, definitions, barrels: Vec::new(), to: path_beside(structure, hub)? };
    let how = format!(
        "{} of its {} use only {}, which {} no other file. Move {} to a new file, {}, and import {} from there. Those \
         dependents then no longer import the rest, which needs {}.",
        freed.len(),
        count(structure.dependents(hub), "dependent"),
        names(extraction.names()),
        agree(moving, "needs", "need"),
        agree(moving, "it", "them"),
        code(&extraction.to),
        agree(moving, "it", "them"),
        count(structure.links_from(hub).len(), "file"),
    );
    let title = format!("Split {} out of {}", count(moving, "definition"), code(structure.path(hub)));
    Some(extraction.change(lines, title, how))
}

/// A free path for what is shared out of `file`.
fn path_beside(structure: &Structure, file: FileId) -> Option<String> {
    let path = structure.path(file);
    let (folder, extension) = (path.strip_suffix(file_name(path))?, path.rsplit_once('.')?.1);
    let name =
        if is_facade(structure.graph.file(file)) { "shared".to_owned() } else { format!("{}_shared", stem(path)) };
    Some(format!("{folder}{name}.{extension}")).filter(|path| structure.graph.find(path).is_none())
}
