//! All that a run saw of the tree's files, so that a later one can tell whether it would see the same.

use std::io;
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_128;

use super::{Sources, Stamp};

/// How a path was looked at. A read has its limit in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Look {
    ReadListed(u64),
    Read(u64),
    IsFile,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Outcome {
    /// The hash of the bytes.
    Content(u128),
    /// The hash of the error's text.
    Failure(u128),
    IsFile(bool),
}

impl Outcome {
    pub(super) fn of(read: &io::Result<Vec<u8>>) -> Self {
        match read {
            Ok(bytes) => Self::Content(xxh3_128(bytes)),
            Err(error) => Self::Failure(xxh3_128(error.to_string().as_bytes())),
        }
    }
}

/// One look at a path, and what it showed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Input {
    pub path: String,
    pub look: Look,
    pub outcome: Outcome,
    /// Taken before the look.
    pub stamp: Option<Stamp>,
}

/// Whether inputs still hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Currency {
    Same,
    /// The same, and some have a new stamp, which will save reading them next time.
    Restamped,
    Changed,
}

impl Input {
    fn check(&mut self, sources: &Sources) -> Currency {
        let stamp = matches!(self.outcome, Outcome::Content(_)).then(|| sources.stamp(&self.path)).flatten();
        if stamp.is_some() && stamp == self.stamp {
            return Currency::Same;
        }
        let now = match self.look {
            Look::ReadListed(limit) => Outcome::of(&sources.read_listed(&self.path, limit)),
            Look::Read(limit) => Outcome::of(&sources.read_at_most(&self.path, limit)),
            Look::IsFile => Outcome::IsFile(sources.is_file(&self.path)),
        };
        if now != self.outcome {
            return Currency::Changed;
        }
        self.stamp = stamp;
        if stamp.is_some() { Currency::Restamped } else { Currency::Same }
    }
}

/// Looks at each input again, by its stamp where that is enough.
pub(crate) fn check(inputs: &mut [Input], sources: &Sources) -> Currency {
    let unchanged = |input: &mut Input| Some(input.check(sources)).filter(|&found| found != Currency::Changed);
    let worst = inputs.par_iter_mut().map(unchanged).try_reduce(|| Currency::Same, |one, other| Some(one.max(other)));
    worst.unwrap_or(Currency::Changed)
}

/// Collects the inputs of one run, from all its threads.
#[derive(Clone, Debug, Default)]
pub(crate) struct InputLog(Arc<Mutex<Vec<Input>>>);

impl InputLog {
    pub(super) fn add(&self, input: Input) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(input);
    }

    /// Sorted. A file that changed during the run is there twice, and so never holds.
    pub(crate) fn take(&self) -> Vec<Input> {
        let mut inputs = std::mem::take(&mut *self.0.lock().unwrap_or_else(PoisonError::into_inner));
        inputs.sort_unstable_by(|a, b| (&a.path, a.outcome, a.look).cmp(&(&b.path, b.outcome, b.look)));
        inputs.dedup_by(|later, first| (&later.path, later.outcome) == (&first.path, first.outcome));
        inputs
    }
}
