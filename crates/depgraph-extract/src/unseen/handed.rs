//! Passes a library's hold on a definition on to those that are built on it, and drops what no library can keep.

use depgraph_core::traits::Annotations;
use depgraph_core::{ReferenceKind, Sign, SymbolId, SymbolKind, Target, UnseenCaller};
use rustc_hash::{FxHashMap, FxHashSet};

use super::index::Index;
use super::{Tree, vocabulary};
use crate::path;

pub(super) fn complete(tree: Tree<'_>, index: &Index<'_>, mut callers: Vec<UnseenCaller>) -> Vec<UnseenCaller> {
    callers.retain(|caller| can_be_kept(tree, caller));
    // A callee that did not resolve, but has the name of a function of the tree, is that function.
    let is_own = |name: &str| index.definitions(name).next().is_some();
    callers.retain(|caller| caller.sign != Sign::Registration || !is_own(&caller.word));
    add_heirs(tree, &mut callers);
    add_bindings(tree, &mut callers);
    callers
}

fn can_be_kept(tree: Tree<'_>, caller: &UnseenCaller) -> bool {
    let Target::Symbol(id) = caller.target else { return true };
    let symbol = tree.symbols.get(id);
    let traits = tree.graph.file(symbol.file).traits;
    if traits.loading.by_name {
        let is_erased = traits.members.annotations == Annotations::Erased
            && matches!(symbol.kind, SymbolKind::Interface | SymbolKind::TypeAlias);
        return !is_erased;
    }
    // Without reflection, a library calls only what running code gave it, or what a macro exported.
    let is_unused = tree.symbols.references_to(caller.target).len() == 0;
    caller.sign == Sign::Decorator && symbol.kind == SymbolKind::Function && is_unused
}

/// A subclass of what a library holds is the library's too, and so is what carries an annotation that it holds.
fn add_heirs(tree: Tree<'_>, callers: &mut Vec<UnseenCaller>) {
    let is_inherited = |caller: &&UnseenCaller| matches!(caller.sign, Sign::Base | Sign::Decorator);
    let mut pending: Vec<UnseenCaller> = callers.iter().filter(is_inherited).cloned().collect();
    let mut seen: FxHashSet<_> = pending.iter().map(|caller| (caller.target, caller.sign)).collect();
    while let Some(held) = pending.pop() {
        for reference in tree.symbols.references_to(held.target) {
            let sign = match reference.kind {
                ReferenceKind::Inheritance if held.sign == Sign::Base => Sign::Base,
                ReferenceKind::Decorator if is_type(tree, held.target) => Sign::Decorator,
                _ => continue,
            };
            let (target, heir) = (Target::Symbol(reference.from), tree.symbols.get(reference.from));
            if heir.kind != SymbolKind::File && seen.insert((target, sign)) {
                let path = tree.graph.file(heir.file).path.clone();
                let caller = UnseenCaller {
                    target,
                    sign,
                    giver: held.giver,
                    path,
                    line: reference.line,
                    word: held.word.clone(),
                };
                pending.push(caller.clone());
                callers.push(caller);
            }
        }
    }
}

fn is_type(tree: Tree<'_>, target: Target) -> bool {
    let is_type = |id: SymbolId| matches!(tree.symbols.get(id).kind, SymbolKind::Class | SymbolKind::Interface);
    matches!(target, Target::Symbol(id) if is_type(id))
}

/// Native code that another language calls: an extension module, or C in a Go package.
fn add_bindings(tree: Tree<'_>, callers: &mut Vec<UnseenCaller>) {
    let graph = tree.graph;
    let mut add = |file, line, word: &str| {
        let (target, path) = (Target::Symbol(tree.file_symbol(file)), graph.file(file).path.clone());
        callers.push(UnseenCaller { target, sign: Sign::Binding, giver: None, path, line, word: word.into() });
    };
    for import in graph.external().iter().filter(|import| !graph.file(import.file).traits.loading.by_name) {
        let words = import.evidence.text.split(['<', '>', '"', '/']);
        if let Some(word) = words.chain([&*import.name]).find(|word| vocabulary::is_binding(word)) {
            add(import.file, import.evidence.line, word);
        }
    }
    let bridged = graph.files().iter().filter_map(|file| Some((path::parent(&file.path), file.traits.native_bridge?)));
    let bridges: FxHashMap<&str, &str> = bridged.collect();
    for id in graph.file_ids().filter(|&id| graph.file(id).traits.has_headers()) {
        if let Some(bridge) = bridges.get(path::parent(&graph.file(id).path)) {
            add(id, 1, bridge);
        }
    }
}
