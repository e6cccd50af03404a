//! The full name of each class and module body.
//!
//! A body's name is that of the body around it, then its own. In `class A::B`, `A` is the nearest one that any file
//! defines, so the names are worked out in rounds, each knowing those of the one before.

use depgraph_core::FileId;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::facts::{FileFacts, Limit, ScopeKind};
use crate::workspace::Workspace;

/// For each scope of a file, its dotted name if it has one.
pub(super) type Names = Vec<Option<String>>;

pub(super) fn settle(workspace: &Workspace<'_>, files: &[FileId]) -> FxHashMap<FileId, Names> {
    let none = FxHashSet::default();
    let mut names: FxHashMap<FileId, Names> =
        files.par_iter().map(|&file| (file, name(workspace.facts(file), &none))).collect();
    let is_qualified =
        |file: &&FileId| workspace.facts(**file).scopes.iter().any(|scope| scope.kind == ScopeKind::Hidden);
    let qualified: Vec<FileId> = files.iter().filter(is_qualified).copied().collect();
    let mut changed = Vec::new();
    for _ in 0..Limit::Rounds.most() {
        let known = names.values().flatten().flatten().map(String::as_str).collect();
        let renamed: Vec<_> = qualified.par_iter().map(|&file| (file, name(workspace.facts(file), &known))).collect();
        changed = renamed.iter().filter(|(file, new)| names[file] != *new).map(|&(file, _)| file).collect();
        if changed.is_empty() {
            break;
        }
        names.extend(renamed);
    }
    for file in changed {
        workspace.reached(workspace.path(file), Limit::Rounds);
    }
    names
}

fn name(facts: &FileFacts, known: &FxHashSet<&str>) -> Names {
    let join = |outer: &str, inner: &str| if outer.is_empty() { inner.to_owned() } else { format!("{outer}.{inner}") };
    let mut names: Names = Vec::with_capacity(facts.scopes.len());
    for scope in &facts.scopes {
        let name = scope.namespace.map(|own| {
            let own = facts.name(own);
            if scope.kind != ScopeKind::Hidden {
                let around = scope.owner.and_then(|owner| names.get(facts.definition(owner).scope.index())?.as_deref());
                return join(around.unwrap_or_default(), own);
            } else if let Some(rooted) = own.strip_prefix('.') {
                return rooted.to_owned();
            }
            let first = own.split('.').next().unwrap_or(own);
            let mut nesting = std::iter::successors(scope.parent, |&id| facts.scope(id).parent)
                .filter(|&id| facts.scope(id).kind == ScopeKind::OpenType)
                .filter_map(|id| names[id.index()].as_deref());
            join(nesting.find(|outer| known.contains(join(outer, first).as_str())).unwrap_or_default(), own)
        });
        names.push(name);
    }
    names
}
