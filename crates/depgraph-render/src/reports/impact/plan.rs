//! The suggested order of work: what is certain first, then the safety net, then what needs judgement.

use depgraph_impact::{Change, ChangeKind, Coverage, Impact};

use crate::count;

/// What to do, and the files or definitions to do it to.
pub(super) struct Task<'a> {
    pub(super) action: String,
    pub(super) subjects: Vec<&'a str>,
}

/// Changed code that no test reaches.
pub(super) fn untested_changes(impact: &Impact) -> impl Iterator<Item = &Change> {
    impact.changes.iter().filter(|change| change.tested == Some(false))
}

/// Direct dependents to which no test refers, and which none runs.
pub(super) fn untested_dependents(impact: &Impact) -> impl Iterator<Item = &str> {
    let untested = impact
        .dependents
        .iter()
        .filter(|one| one.scored && !one.exercised && one.depth == 1 && one.coverage == Coverage::Untested);
    untested.map(|dependent| dependent.file.as_str())
}

pub(super) fn tasks(impact: &Impact) -> Vec<Task<'_>> {
    let mut broken: Vec<&str> = impact.breaks.iter().map(|one| one.file.as_str()).collect();
    broken.dedup();
    let reshaped = impact.changes.iter().filter(|change| change.kind <= ChangeKind::Signature && !change.in_test);
    let mut callers: Vec<&str> = reshaped.flat_map(|change| &change.untouched).map(String::as_str).collect();
    callers.sort_unstable();
    callers.dedup();
    callers.retain(|file| broken.binary_search(file).is_err());
    let direct =
        impact.dependents.iter().filter(|one| one.depth == 1 && callers.binary_search(&one.file.as_str()).is_err());
    let direct: Vec<&str> =
        direct.map(|one| one.file.as_str()).filter(|file| broken.binary_search(file).is_err()).collect();
    let changed = untested_changes(impact).map(|change| change.symbol.as_deref().unwrap_or(&change.file));
    let mut mentioned: Vec<&str> = impact.mentions.iter().map(|mention| mention.file.as_str()).collect();
    mentioned.dedup();
    let tasks = [
        (format!("Fix {} in", count(impact.breaks.len(), "broken line")), broken),
        ("Check the users of changed signatures in".to_owned(), callers),
        ("Add a test for".to_owned(), changed.chain(untested_dependents(impact)).collect()),
        ("Review".to_owned(), direct),
        ("Check what is said in".to_owned(), mentioned),
        ("See if a change is missing in".to_owned(), impact.co_changes.iter().map(|one| one.file.as_str()).collect()),
        ("Run".to_owned(), impact.tests.iter().filter(|test| test.runnable).map(|test| test.file.as_str()).collect()),
    ];
    tasks.into_iter().filter(|task| !task.1.is_empty()).map(|(action, subjects)| Task { action, subjects }).collect()
}
