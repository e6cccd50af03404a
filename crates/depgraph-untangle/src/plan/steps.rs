//! The order of a round's writes. Several files cannot be replaced at once, so the program must run after each.
//!
//! What nothing uses yet comes first: new files, then helpers. The calls of helpers follow. Files whose imports change
//! come last, in an order that is checked one write at a time.

use super::{Candidate, Change, Problem, edited};
use crate::Error;
use crate::tree::Tree;

/// `changes` as a sequence of writes. `check` says whether the project loads as before after some of them.
pub(super) fn in_safe_order(
    tree: &Tree,
    chosen: &[&Candidate],
    changes: &[Change],
    mut check: impl FnMut(&[Change]) -> Result<Result<(), Problem>, Error>,
) -> Result<Result<Vec<Change>, Problem>, Error> {
    let is_rewritten = |change: &&Change| chosen.iter().any(|one| one.repair.rewrites.contains_key(&change.path));
    let mut steps: Vec<_> = changes.iter().filter(|change| change.before.is_none()).cloned().collect();
    let helpers = match edited(tree, chosen.iter().flat_map(|one| &one.repair.additions)) {
        Ok(helpers) => helpers,
        Err(problem) => return Ok(Err(problem)),
    };
    steps.extend(helpers.iter().cloned());
    for change in changes.iter().filter(|change| !is_rewritten(change)) {
        let with_helpers = helpers.iter().find(|step| step.path == change.path);
        let before = with_helpers.map_or_else(|| change.before.clone(), |step| Some(step.after.clone()));
        if before.as_ref() != Some(&change.after) {
            steps.push(Change { before, ..change.clone() });
        }
    }

    let mut waiting: Vec<_> = changes.iter().filter(|change| change.before.is_some()).filter(is_rewritten).collect();
    // The state after the last write has been checked already.
    'next_write: while waiting.len() > 1 {
        let mut obstacle = "two files would each have a copy of one definition".to_owned();
        for (index, &change) in waiting.iter().enumerate() {
            if must_wait(change, &waiting, chosen) {
                continue;
            }
            steps.push(change.clone());
            match check(&steps)? {
                Ok(()) => {
                    waiting.remove(index);
                    continue 'next_write;
                }
                Err(problem) => obstacle = problem.reason,
            }
            steps.pop();
        }
        let reason = format!("if the run were stopped between its writes, {obstacle}");
        return Ok(Err(Problem { reason, paths: waiting.iter().map(|change| change.path.clone()).collect() }));
    }
    steps.extend(waiting.into_iter().cloned());
    Ok(Ok(steps))
}

/// Whether the change would use the new copy of a definition, while a file that is `waiting` still has the old one.
fn must_wait(change: &Change, waiting: &[&Change], chosen: &[&Candidate]) -> bool {
    let mut pairs = chosen.iter().flat_map(|one| &one.repair.waits_for);
    pairs.any(|(user, origin)| *user == change.path && waiting.iter().any(|other| other.path == *origin))
}
