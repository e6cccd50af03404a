//! Makes a plan in rounds. Each round takes the repairs that do not touch the same text, tries them on an overlay,
//! and goes on from there if nothing got worse. A repair that fails is declined, with what it would have broken.
//! The rounds end when nothing is left to repair, which is why a second run changes nothing.

mod round;

use std::borrow::Cow;
use std::path::Path;

use depgraph_core::Diagnostic;
use depgraph_extract::{Extractor, Project, Sources};

use self::round::{Refusals, Round};
use crate::edit::{Change, Transaction};
use crate::limits::MAX_ROUNDS;
use crate::parse::Parses;
use crate::tree::with_tree;
use crate::{Error, Options};

/// Checked edits, and what could not be repaired.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plan {
    repaired: Vec<Repaired>,
    declined: Vec<Declined>,
    transaction: Transaction,
}

/// A finding that the plan removes. A tangle may only shrink, and what is left of it is then [`Declined`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Repaired {
    /// Its help says what is done.
    pub finding: Diagnostic,
}

/// A finding with something to mend that the plan leaves alone.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Declined {
    /// Its help says what a person could do.
    pub finding: Diagnostic,
    /// Why no edit is made.
    pub reason: String,
    /// Whether all that is missing is the file's path in [`Options::split_anyway`].
    pub needs_consent: bool,
}

impl Plan {
    /// In the order in which they are made.
    pub fn repaired(&self) -> &[Repaired] {
        &self.repaired
    }

    /// The worst first.
    pub fn declined(&self) -> &[Declined] {
        &self.declined
    }

    /// Sorted by path.
    pub fn changes(&self) -> &[Change] {
        self.transaction.changes()
    }

    /// All the changes as a unified diff, for `git apply` or `patch -p1` in the root. Credentials are masked.
    pub fn diff(&self) -> Vec<u8> {
        self.transaction.diff()
    }

    /// The files whose part of the [`diff`](Self::diff) has a masked credential, and so would be refused as a patch.
    pub fn masked_in_diff(&self) -> Vec<&str> {
        self.transaction.masked_in_diff()
    }

    /// Writes all the changes under `root`, or none: not if a file has changed since it was read, or a write fails.
    /// If the process is killed, the program still runs, and [`tidy_up`](crate::tidy_up) removes what was left.
    pub fn apply(&self, root: &Path) -> Result<(), Error> {
        self.transaction.write(root)
    }
}

/// Plans the repair of all that can be shown to be safe. `project` must be what `extractor` gives for `sources`.
pub fn plan(project: &Project, extractor: &Extractor, sources: &Sources, options: &Options) -> Result<Plan, Error> {
    let (mut project, mut sources) = (Cow::Borrowed(project), sources.clone());
    let (mut plan, mut refusals, parses) = (Plan::default(), Refusals::new(), Parses::default());
    let mut repaired_at_last_retry = 0;
    for number in 0..=MAX_ROUNDS {
        let has_old_refusals = !refusals.is_empty();
        let outcome = with_tree(&project, &sources, options, &parses, |tree| {
            let mut round = Round::new(tree, extractor, &mut refusals);
            let outcome = if number < MAX_ROUNDS { round.run() } else { Ok(None) };
            plan.declined =
                round.give_up(&format!("one run makes at most {MAX_ROUNDS} rounds of repairs; run it again for more"));
            outcome
        })?;
        if let Some((repaired, checked)) = outcome {
            plan.repaired.extend(repaired);
            plan.transaction.append(checked.transaction);
            (project, sources) = (Cow::Owned(checked.project), checked.sources);
        } else if has_old_refusals && plan.repaired.len() > repaired_at_last_retry {
            // What was refused may pass now that other repairs are in.
            repaired_at_last_retry = plan.repaired.len();
            refusals.clear();
        } else {
            break;
        }
    }
    plan.declined.sort_by_key(|declined| std::cmp::Reverse(declined.finding.severity));
    Ok(plan)
}
