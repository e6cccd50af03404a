//! The heirs and members of the types of one revision, and the modules around its files.

use depgraph_core::{EdgeKind, FileId, Graph, ReferenceKind, SymbolId, Symbols, Target};
use rustc_hash::FxHashSet;

use crate::hierarchy::ancestors;

pub(super) fn is_type(symbols: &Symbols, id: SymbolId) -> bool {
    depgraph_core::uses::is_type(symbols.get(id).kind)
}

/// The type that `member` belongs to.
pub(super) fn owner(symbols: &Symbols, member: SymbolId) -> Option<SymbolId> {
    symbols.get(member).parent.filter(|&parent| is_type(symbols, parent))
}

/// What the linker found `member` to override.
pub(super) fn overridden(symbols: &Symbols, member: SymbolId) -> impl Iterator<Item = SymbolId> {
    symbols.references_from(member).filter_map(|reference| match (reference.kind, reference.to) {
        (ReferenceKind::Override, Target::Symbol(base)) => Some(base),
        _ => None,
    })
}

/// `ty` and all that extend or implement it, nearest first.
pub(super) fn heirs(symbols: &Symbols, ty: SymbolId) -> Vec<SymbolId> {
    let (mut found, mut seen, mut done) = (vec![ty], FxHashSet::from_iter([ty]), 0);
    while let Some(&base) = found.get(done) {
        let inheriting = symbols.references_to(Target::Symbol(base)).filter(|it| it.kind == ReferenceKind::Inheritance);
        found.extend(inheriting.map(|it| it.from).filter(|&heir| is_type(symbols, heir) && seen.insert(heir)));
        done += 1;
    }
    found
}

/// The members that `ty` declares. Those of an object type that is written inside one of them lie in `ty` too, but
/// have no text of their own.
pub(super) fn own_members(symbols: &Symbols, ty: SymbolId) -> impl Iterator<Item = SymbolId> {
    symbols.children(ty).filter(|&id| !(symbols.get(id).declaration && symbols.get(id).span.is_empty()))
}

/// The members that `ty` declares or inherits, nearest first.
pub(super) fn members(symbols: &Symbols, ty: SymbolId) -> impl Iterator<Item = SymbolId> {
    ancestors(symbols, ty).into_iter().flat_map(|ancestor| own_members(symbols, ancestor))
}

/// The last names of its ancestors outside the tree.
pub(super) fn foreign_bases(symbols: &Symbols, ty: SymbolId) -> Vec<&str> {
    let family = ancestors(symbols, ty).into_iter();
    family.flat_map(|ancestor| &symbols.get(ancestor).foreign_bases).map(|name| &**name).collect()
}

/// `file`, and then the file that declares each as a module, with the line that does so.
pub(super) fn modules_around(graph: &Graph, file: FileId) -> impl Iterator<Item = (FileId, u32)> {
    let declaration = |&(file, _): &(FileId, u32)| {
        let mut lines = graph.edges_to(file).flat_map(|edge| edge.evidence.iter().map(|it| (edge.from, it)));
        lines.find(|(_, it)| it.kind == EdgeKind::Contains).map(|(parent, it)| (parent, it.line))
    };
    std::iter::successors(Some((file, 0)), declaration).take(graph.files().len())
}
