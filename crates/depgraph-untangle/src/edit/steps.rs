//! The order of a change's writes. Several files cannot be replaced at once, so the program must run after each.
//!
//! What nothing uses yet comes first: new files, then new definitions. Their uses follow. Files whose imports change
//! come last, in an order that is checked one write at a time.

use super::source_change::{Stage, Turns};
use super::{Change, Problem, SourceChange};

/// `changes`, which `source_change` gives, as a sequence of writes. `definitions` are the files with only their new
/// definitions. `check` says whether the project loads as before after some of the writes.
pub(super) fn in_safe_order(
    source_change: &SourceChange,
    changes: &[Change],
    definitions: &[Change],
    mut check: impl FnMut(&[Change]) -> Result<(), Problem>,
) -> Result<Vec<Change>, Problem> {
    let (new_files, old_files): (Vec<_>, Vec<_>) = changes.iter().partition(|change| change.before.is_none());
    let (mut waiting, uses): (Vec<_>, Vec<_>) =
        old_files.into_iter().partition(|change| source_change.files[&change.path].has(Stage::Load));

    let mut steps: Vec<_> = new_files.into_iter().chain(definitions).cloned().collect();
    for change in uses {
        let with_definitions = definitions.iter().find(|step| step.path == change.path);
        let before = with_definitions.map_or_else(|| change.before.clone(), |step| Some(step.after.clone()));
        if before.as_ref() != Some(&change.after) {
            steps.push(Change { before, ..change.clone() });
        }
    }

    // The state after the last write has been checked already.
    'next_write: while waiting.len() > 1 {
        let mut obstacle = "two files would each have a copy of one definition".to_owned();
        let mut culprit = None;
        for (index, &change) in waiting.iter().enumerate() {
            if must_wait(change, &waiting, source_change) {
                continue;
            }
            steps.push(change.clone());
            match check(&steps) {
                Ok(()) => {
                    waiting.remove(index);
                    continue 'next_write;
                }
                Err(problem) => (obstacle, culprit) = (problem.reason, problem.culprit),
            }
            steps.pop();
        }
        let reason = format!("if the run were stopped between its writes, {obstacle}");
        return Err(Problem { reason, paths: waiting.iter().map(|change| change.path.clone()).collect(), culprit });
    }
    steps.extend(waiting.into_iter().cloned());
    Ok(steps)
}

/// `changes` in the order that a request gives: new files, its first one, the `bridges`, the others, and its last ones.
pub(super) fn in_turn(turns: &Turns, changes: &[Change], bridges: &[Change]) -> Vec<Change> {
    let turn = |change: &Change| match &change.path {
        _ if change.is_at_new_path() => 0,
        path if *path == turns.first => 1,
        path if turns.last.contains_key(path) => 4,
        _ => 3,
    };
    let mut steps = Vec::new();
    for change in changes {
        match bridges.iter().find(|bridge| bridge.path == change.path) {
            Some(bridge) if bridge.after == change.after => steps.push((2, change.clone())),
            Some(bridge) => steps
                .extend([(2, bridge.clone()), (4, Change { before: Some(bridge.after.clone()), ..change.clone() })]),
            None => steps.push((turn(change), change.clone())),
        }
    }
    steps.sort_by_key(|&(turn, _)| turn);
    steps.into_iter().map(|(_, step)| step).collect()
}

/// Whether the change would use the new copy of a definition, while a file that is `waiting` still has the old one.
fn must_wait(change: &Change, waiting: &[&Change], source_change: &SourceChange) -> bool {
    let is_waiting = |path: &String| waiting.iter().any(|other| other.path == *path);
    source_change.waits_for.iter().any(|(user, origin)| *user == change.path && is_waiting(origin))
}
