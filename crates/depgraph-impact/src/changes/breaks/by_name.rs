//! The uses that may mean a member because they have its name, on a receiver whose type is unknown.

use depgraph_core::{FileId, Graph, Reference, SymbolId, Symbols, Target};
use rustc_hash::FxHashSet;

use super::hierarchy::owner;
use super::judge::Judge;

/// How many imports away a use may be, if unrelated members share its name.
const NEAR: usize = 2;

impl<'a> Judge<'a> {
    pub(super) fn uses_by_name(&self, member: SymbolId) -> Vec<&'a Reference> {
        uses(self.versions.graph, self.versions.new, member)
    }

    pub(super) fn former_uses_by_name(&self, member: SymbolId) -> Vec<&'a Reference> {
        uses(self.versions.base, self.versions.old, member)
    }
}

fn uses<'g>(graph: &Graph, symbols: &'g Symbols, member: SymbolId) -> Vec<&'g Reference> {
    let Some(name) = symbols.get(member).member_name else { return Vec::new() };
    let all = symbols.references_to(Target::Member(name));
    if all.len() == 0 {
        return Vec::new();
    }
    let is_shared = symbols.members_named(name).any(|other| owner(symbols, other) != owner(symbols, member));
    let in_reach = importers(graph, symbols.get(member).file, if is_shared { NEAR } else { usize::MAX });
    all.filter(|used| in_reach.contains(&symbols.get(used.from).file)).collect()
}

/// `file`, the rest of its unit, and those that lead to them within so many `hops`.
fn importers(graph: &Graph, file: FileId, hops: usize) -> FxHashSet<FileId> {
    let unit = graph.file(file).unit;
    let mut latest: Vec<FileId> =
        graph.file_ids().filter(|&id| id == file || (unit.is_some() && graph.file(id).unit == unit)).collect();
    let mut found: FxHashSet<FileId> = latest.iter().copied().collect();
    for _ in 0..hops {
        let next = latest.iter().flat_map(|&file| graph.edges_to(file)).map(|edge| edge.from);
        latest = next.filter(|&importer| found.insert(importer)).collect();
        if latest.is_empty() {
            break;
        }
    }
    found
}
