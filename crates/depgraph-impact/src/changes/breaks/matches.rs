//! Matches that covered every variant of an enum, which has another now.

use std::collections::BTreeSet;

use depgraph_core::context::SignKind;
use depgraph_core::traits::Checking;
use depgraph_core::{SymbolId, Symbols, Target};

use super::fault::{Cause, Changed, Fault};
use super::guards::is_left_out;
use super::hierarchy::owner;
use super::judge::Judge;
use crate::ChangeKind;
use crate::changes::Versions;

pub(super) fn incomplete(judge: &Judge) -> Vec<Fault> {
    let new = judge.versions.new;
    let added = judge.versions.with_kind(ChangeKind::Added).filter_map(|pair| pair.new);
    let variants = added.filter(|&id| new.get(id).variant && !is_left_out(judge, new.get(id).file, new.get(id).line));
    variants.flat_map(|variant| without(judge, variant).unwrap_or_default()).collect()
}

fn variants(symbols: &Symbols, ty: SymbolId) -> impl Iterator<Item = SymbolId> + Clone {
    symbols.children(ty).filter(|&id| symbols.get(id).variant)
}

fn without(judge: &Judge, added: SymbolId) -> Option<Vec<Fault>> {
    let Versions { old, new, .. } = judge.versions;
    let ty = owner(new, added)?;
    let before: BTreeSet<&str> = variants(old, judge.versions.old_symbol(ty)?).map(|id| &*old.get(id).name).collect();
    let now: BTreeSet<&str> = variants(new, ty).map(|id| &*new.get(id).name).collect();
    let uses = variants(new, ty).chain([ty]).flat_map(|id| new.references_to(Target::Symbol(id)));
    let uses: BTreeSet<_> = uses.map(|used| (new.get(used.from).file, used.offset)).collect();
    let files: BTreeSet<_> = uses.iter().map(|&(file, _)| file).chain([new.get(ty).file]).collect();
    judge.read_ahead(files.iter().copied());

    let reason = format!("this match does not cover `{}`", new.qualified_name(added));
    let mut faults = Vec::new();
    for file in files {
        for sign in &judge.context(file).signs {
            let SignKind::ClosedMatch { first_variant, variants } = &sign.kind else { continue };
            let listed: BTreeSet<&str> = variants.iter().map(|name| &**name).collect();
            let covered_all = before.intersection(&now).all(|name| listed.contains(name));
            let is_of_it = listed.iter().all(|name| before.contains(name) || now.contains(name));
            if covered_all && is_of_it && !listed.contains(&*new.get(added).name) {
                // Another enum may have the same variants, and a script fails only when it meets the new one.
                let is_resolved = uses.contains(&(file, *first_variant));
                let is_compiled = judge.traits(file).failures.checking != Checking::RunTime;
                if is_resolved || !has_twin(judge, ty, &listed) {
                    let fault = Fault::new(file, sign.line, Cause::Type, reason.clone()).due_to(Changed::New(added));
                    faults.push(fault.certain_if(is_resolved && is_compiled));
                }
            }
        }
    }
    Some(faults)
}

/// Whether another enum of the tree has all these variants.
fn has_twin(judge: &Judge, ty: SymbolId, listed: &BTreeSet<&str>) -> bool {
    let new = judge.versions.new;
    let others = listed.first().into_iter().flat_map(|name| judge.namesakes(name)).filter_map(|&id| owner(new, id));
    others
        .filter(|&other| other != ty)
        .any(|other| listed.iter().all(|name| variants(new, other).any(|id| *new.get(id).name == **name)))
}
