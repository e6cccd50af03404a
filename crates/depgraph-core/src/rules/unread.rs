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
    let constraint = &scope.rule.constraint;
    let is_named = || named_files(constraint).into_iter().any(|selector| scope.would_select(selector, path));
    match skip.reason {
        // A faulty ignore file only lets more be read. Any other manifest may be extended from anywhere.
        SkipReason::BadManifest => !path.ends_with("ignore"),
        // It may be a folder.
        SkipReason::Unreadable => true,
        // What lies outside the root is no part of the project, unless the rule says so.
        SkipReason::OutsideRoot => is_named(),
        _ => is_named() || !concerns_only_named_files(constraint),
    }
}

/// The selectors of the files that must obey a constraint, or that it protects.
fn named_files(constraint: &Constraint) -> Vec<&String> {
    match constraint {
        Constraint::Layers { order, .. } => order.iter().flatten().collect(),
        Constraint::Forbidden { from, to, .. } => from.iter().chain(to).collect(),
        Constraint::Independent { members, .. } | Constraint::EntryPoints { members, .. } => members.iter().collect(),
        Constraint::Allowed { from, .. } => from.iter().collect(),
        _ => Vec::new(),
    }
}

fn concerns_only_named_files(constraint: &Constraint) -> bool {
    matches!(
        constraint,
        Constraint::Layers { indirect: false, .. }
            | Constraint::Forbidden { indirect: false, .. }
            | Constraint::Independent { indirect: false, .. }
    )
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
