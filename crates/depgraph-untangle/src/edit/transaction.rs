//! Checked changes to files, ready to be shown or written.

use std::path::Path;

use super::{diff, write};
use crate::Error;

/// A file before and after.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// Relative to the root, with `/`.
    pub path: String,
    /// As it was read. `None` for a new file.
    pub before: Option<Vec<u8>>,
    /// In the same encoding.
    pub after: Vec<u8>,
    /// For a file that moves whole, its old path, which is where `before` was read.
    pub renamed_from: Option<String>,
}

impl Change {
    pub(super) fn is_at_new_path(&self) -> bool {
        self.before.is_none() || self.renamed_from.is_some()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Transaction {
    /// One for each file, sorted by path.
    pub(super) changes: Vec<Change>,
    /// The way to `changes`, one write at a time, with a program that runs after each.
    pub(super) steps: Vec<Change>,
}

impl Transaction {
    /// Adds one that was checked on the tree as this one leaves it.
    pub(crate) fn append(&mut self, later: Self) {
        self.steps.extend(later.steps);
        for change in later.changes {
            match self.changes.binary_search_by(|earlier| earlier.path.cmp(&change.path)) {
                Ok(index) => self.changes[index].after = change.after,
                Err(index) => self.changes.insert(index, change),
            }
        }
    }

    pub(crate) fn changes(&self) -> &[Change] {
        &self.changes
    }

    pub(crate) fn diff(&self) -> Vec<u8> {
        let needs_git = self
            .changes
            .iter()
            .any(|change| change.renamed_from.is_some() || (change.before.is_none() && change.after.is_empty()));
        let one = |change| [if needs_git { diff::git_header(change) } else { Vec::new() }, diff::unified(change).bytes];
        self.changes.iter().flat_map(one).flatten().collect()
    }

    /// The files whose diff has a masked credential.
    pub(crate) fn masked_in_diff(&self) -> Vec<&str> {
        let masked = self.changes.iter().filter(|change| diff::unified(change).is_masked);
        masked.map(|change| change.path.as_str()).collect()
    }

    pub(crate) fn write(&self, root: &Path) -> Result<(), Error> {
        write::all_or_nothing(root, &self.changes, &self.steps)
    }
}
