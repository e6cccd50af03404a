//! Code that is as it was, and whose names now mean something else: a re-export was pointed elsewhere, or a definition
//! hides another.

use depgraph_core::{Confidence, Reference, ReferenceKind, SymbolId, Symbols, Target};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::versions::Versions;
use crate::ChangeKind;
use crate::seeds::{Item, LooseUse};

/// The uses that gained or lost a target which both versions have. Users of what was added or removed are found from it.
pub(super) fn find(versions: &Versions) -> Vec<LooseUse> {
    let Versions { graph, old, new, .. } = versions;
    let successors: Vec<Option<SymbolId>> =
        (0..old.all().len()).into_par_iter().map(|index| versions.new_symbol(SymbolId::new(index))).collect();
    let changed = versions.with_kind(ChangeKind::Body).chain(versions.with_kind(ChangeKind::Signature));
    let changed: FxHashSet<SymbolId> = changed.filter_map(|pair| pair.old).collect();

    let compare = |(index, after): (usize, &Option<SymbolId>)| {
        let before = SymbolId::new(index);
        let after = after.filter(|_| !changed.contains(&before))?;
        let earlier = || targets(old, before).filter_map(|(used, target)| Some((used, successors[target.index()]?)));
        let later = || targets(new, after).filter(|&(_, target)| !versions.is_added(target));
        if earlier().map(|(_, target)| target).eq(later().map(|(_, target)| target)) {
            return None;
        }
        let had: FxHashSet<SymbolId> = earlier().map(|(_, target)| target).collect();
        let has: FxHashSet<SymbolId> = later().map(|(_, target)| target).collect();
        // Imports that the diff edits are judged with their file.
        let counts = |used: &Reference| {
            !(versions.is_touched(new.get(after).file)
                && matches!(used.kind, ReferenceKind::Import | ReferenceKind::ReExport))
        };
        let gained =
            later().filter(|(_, target)| !had.contains(target)).map(|(used, target)| (used, target, used.line));
        let lost = earlier().filter(|(_, target)| !has.contains(target));
        let lost = lost.map(|(used, target)| (used, target, versions.new_line(before, after, used.line)));
        let describe = |(used, target, line): (&Reference, SymbolId, u32)| LooseUse {
            from: Item::of(new, after),
            line,
            kind: used.kind,
            confidence: used.confidence,
            path: graph.file(new.get(target).file).path.clone(),
            symbol: Item::of(new, target).name(new),
        };
        Some(gained.chain(lost).filter(|(used, ..)| counts(used)).map(describe).collect::<Vec<_>>())
    };
    successors.par_iter().enumerate().filter_map(compare).flatten_iter().collect()
}

fn targets(symbols: &Symbols, id: SymbolId) -> impl Iterator<Item = (&Reference, SymbolId)> {
    symbols.references_from(id).filter_map(|reference| match reference.to {
        Target::Symbol(target) if reference.confidence != Confidence::Name => Some((reference, target)),
        _ => None,
    })
}
