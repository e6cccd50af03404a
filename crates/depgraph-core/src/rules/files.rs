//! The rules on single files: orphans and imports that lead nowhere.

use rustc_hash::FxHashSet;

use super::finding::Finding;
use super::scope::Scope;
use crate::{Edge, EdgeKind, FileId, Location, UnresolvedReason, mask_secrets};

pub(super) fn orphans(scope: &Scope) -> Vec<Finding> {
    let graph = scope.graph;
    let initializers: FxHashSet<_> = graph.files().iter().filter_map(|file| file.initializer).collect();
    // A test is a user too. So is `mod x;`, since a Rust file of `impl` blocks has no other edge to it.
    let is_use = |edge: &Edge| {
        edge.evidence
            .iter()
            .any(|evidence| evidence.kind == EdgeKind::Contains || scope.rule.filter.counts(evidence.kind))
    };
    let is_orphan = |&id: &FileId| {
        let file = graph.file(id);
        // A file that builds on its own package may only add methods, and a call of a method makes no edge.
        let may_add_methods = file.traits.members.span_files
            && graph.edges_from(id).iter().any(|edge| graph.file(edge.to).module() == file.module());
        !(file.entry || file.test || may_add_methods || initializers.contains(&id) || graph.edges_to(id).any(is_use))
    };
    let finding = |file| {
        let path = scope.path(file);
        Finding::at(scope, file, "", Location::new(path, 0, ""), format!("nothing uses {path}"))
    };
    graph.file_ids().filter(|&file| scope.applies_to(file)).filter(is_orphan).map(finding).collect()
}

pub(super) fn unresolved(scope: &Scope) -> Vec<Finding> {
    let gaps = scope.graph.unresolved().iter().filter(|gap| scope.applies_to(gap.file) && scope.accepts(&gap.evidence));
    gaps.filter_map(|gap| {
        let fault = match gap.reason {
            UnresolvedReason::NotFound => "leads to no file",
            UnresolvedReason::Ambiguous => "fits several files",
            UnresolvedReason::Computed | UnresolvedReason::Skipped => return None,
        };
        let specifier = mask_secrets(&gap.specifier);
        let message = format!("the import of {specifier} {fault}");
        Some(Finding::at(scope, gap.file, &specifier, scope.place(gap.file, &gap.evidence), message))
    })
    .collect()
}
