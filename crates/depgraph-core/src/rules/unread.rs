//! The files that were not read, and that may hide a violation. A check cannot pass while there is one.

use super::Constraint;
use super::scope::Scope;
use crate::pattern::{is_within, self_and_ancestors};
use crate::{Diagnostic, Location, SkipReason, Skipped};

/// Test suites keep broken and huge files here on purpose.
const TEST_FOLDERS: [&str; 8] = ["test", "tests", "__tests__", "spec", "e2e", "testdata", "fixtures", "__fixtures__"];

/// What was skipped and could bear on the rule.
pub(super) fn blind_spots<'a>(scope: &Scope<'a>) -> Vec<&'a Skipped> {
    let is_missing = |skip: &&Skipped| skip.reason.is_warning() || skip.reason == SkipReason::Limit;
    scope.graph.skipped().iter().filter(is_missing).filter(|skip| bears_on_rule(scope, skip)).collect()
}

pub(super) fn diagnostic(scope: &Scope, skip: &Skipped) -> Diagnostic {
    let message = format!("{} may hide a violation: {}", skip.path, skip.detail);
    Diagnostic::new(&scope.rule.name, scope.rule.severity, Location::new(&skip.path, 0, ""), message)
        .with_help("mend the file; or, if it cannot matter, put it in `exclude` or in the rule's `except`")
}

fn bears_on_rule(scope: &Scope, skip: &Skipped) -> bool {
    let path = skip.path.as_str();
    if scope.rule.except.iter().any(|selector| scope.would_select(selector, path)) || is_among_tests(scope, path) {
        return false;
    }
    match skip.reason {
        // A faulty ignore file only lets more be read. Any other manifest may be extended from anywhere.
        SkipReason::BadManifest => !path.ends_with("ignore"),
        // These may be folders.
        SkipReason::Unreadable | SkipReason::OutsideRoot => true,
        _ => ends_of_violations(&scope.rule.constraint)
            .is_none_or(|selectors| selectors.into_iter().any(|selector| scope.would_select(selector, path))),
    }
}

/// The selectors of all files that can take part in a violation. `None` if any file can.
fn ends_of_violations(constraint: &Constraint) -> Option<Vec<&String>> {
    match constraint {
        Constraint::Layers { order, indirect: false } => Some(order.iter().flatten().collect()),
        Constraint::Forbidden { from, to, indirect: false, .. } => Some(from.iter().chain(to).collect()),
        Constraint::Independent { members, indirect: false } => Some(members.iter().collect()),
        _ => None,
    }
}

/// Whether `path` is a test, or lies in a folder of tests, and the rule does not count those.
fn is_among_tests(scope: &Scope, path: &str) -> bool {
    let graph = scope.graph;
    if let Some(file) = graph.find(path) {
        return !scope.counts(file);
    }
    let is_named_for_tests = |folder: &&str| folder.rsplit('/').next().is_some_and(|name| TEST_FOLDERS.contains(&name));
    let holds_counted = |folder| graph.file_ids().any(|file| scope.counts(file) && is_within(scope.path(file), folder));
    !scope.rule.filter.counts_tests()
        && self_and_ancestors(path).skip(1).filter(is_named_for_tests).any(|folder| !holds_counted(folder))
}
