//! The rule that every import leads somewhere.

use super::finding::Finding;
use super::scope::Scope;
use crate::{UnresolvedReason, mask_secrets};

pub(super) fn find(scope: &Scope) -> Vec<Finding> {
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
