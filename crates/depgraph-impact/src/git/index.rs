//! What git's index says of the commit before it and of the working tree after it.
//!
//! `git diff` would refresh the index, which is a write. These three listings only read.

use std::collections::{BTreeMap, BTreeSet};

use super::Repository;
use crate::Error;

const ABSENT_MODE: &str = "000000";
const EXECUTABLE_MODE: &str = "100755";
const LINK_MODE: &str = "120000";
const SUBMODULE_MODE: &str = "160000";

/// What a path was in an earlier state.
pub(super) enum Origin {
    File { path: String, blob: String, executable: bool },
    Link,
    Submodule { commit: String },
    Absent,
}

impl Origin {
    fn new(mode: &str, path: &str, id: &str) -> Self {
        match mode {
            LINK_MODE => Self::Link,
            SUBMODULE_MODE => Self::Submodule { commit: id.to_owned() },
            _ => match is_executable(mode) {
                Some(executable) => Self::File { path: path.to_owned(), blob: id.to_owned(), executable },
                None => Self::Absent,
            },
        }
    }
}

/// `None` unless it is the mode of a regular file.
fn is_executable(mode: &str) -> Option<bool> {
    mode.starts_with("100").then(|| mode == EXECUTABLE_MODE)
}

/// A path that differs from an earlier state.
pub(super) struct Entry {
    pub origin: Origin,
    /// Whether it is executable now, if git says.
    pub executable: Option<bool>,
    /// Whether it has left the index and is not untracked either. Then it is deleted, even if an ignored copy stays.
    pub is_dropped: bool,
}

impl Entry {
    fn new(origin: Origin, mode_now: &str) -> Self {
        Self { origin, executable: is_executable(mode_now), is_dropped: false }
    }
}

/// The entries of the index that are not plain files of the working tree.
#[derive(Default)]
pub(super) struct Special {
    /// With the commit of each.
    pub submodules: BTreeMap<String, String>,
    /// Those that a sparse checkout leaves out.
    pub not_checked_out: BTreeSet<String>,
}

impl Repository {
    /// Each path that may differ between `commit` and the working tree.
    pub(super) fn changed_since(&self, commit: &str) -> Result<BTreeMap<String, Entry>, Error> {
        let mut entries = self.staged_since(commit)?;
        for (path, unstaged) in self.status()? {
            if let Some(staged) = entries.get_mut(&path) {
                staged.executable = unstaged.executable.or(staged.executable);
                staged.is_dropped &= unstaged.is_dropped;
            } else if !unstaged.is_dropped {
                entries.insert(path, unstaged);
            }
        }
        Ok(entries)
    }

    /// Each path whose entry in the index differs from `commit`.
    fn staged_since(&self, commit: &str) -> Result<BTreeMap<String, Entry>, Error> {
        let options = ["--cached", "--raw", "-z", "--no-abbrev", "--ignore-submodules=none"];
        let listing = self.with_renames("diff-index", &[&options[..], &["--end-of-options", commit, "--"]].concat())?;
        let mut entries = BTreeMap::new();
        let mut fields = listing.split('\0');
        while let (Some(header), Some(old)) = (fields.next(), fields.next()) {
            let [old_mode, new_mode, id, _, status] = header.split(' ').collect::<Vec<_>>()[..] else { break };
            let new = if status.starts_with('R') { fields.next().unwrap_or(old) } else { old };
            let mut origin = Origin::new(old_mode.trim_start_matches(':'), old, id);
            // Only a file is followed to its new path.
            if new != old && !matches!(origin, Origin::File { .. }) {
                entries.insert(old.to_owned(), Entry::new(origin, ABSENT_MODE));
                origin = Origin::Absent;
            }
            entries.insert(new.to_owned(), Entry { is_dropped: status == "D", ..Entry::new(origin, new_mode) });
        }
        Ok(entries)
    }

    /// Each path that differs from `HEAD`, with its entry in the index.
    pub(super) fn status(&self) -> Result<Vec<(String, Entry)>, Error> {
        // Git would enter a submodule with that repository's filters switched on.
        let options = ["--porcelain=v2", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=all"];
        let listing = self.git("status").without_filters(&self.root)?.args(options).args(["--", "."]).text()?;
        let entry = |line: &str| {
            let unindexed = || Entry::new(Origin::Absent, ABSENT_MODE);
            let (path, entry) = match line.as_bytes().first()? {
                b'?' => (line.get(2..)?, unindexed()),
                b'u' => (line.splitn(11, ' ').last()?, unindexed()),
                b'1' => match line.splitn(9, ' ').collect::<Vec<_>>()[..] {
                    [_, status, _, _, mode, mode_now, _, id, path] => {
                        let entry = Entry::new(Origin::new(mode, path, id), mode_now);
                        (path, Entry { is_dropped: status.starts_with('D'), ..entry })
                    }
                    _ => return None,
                },
                _ => return None,
            };
            Some((path.strip_prefix(&self.prefix)?.to_owned(), entry))
        };
        Ok(listing.split('\0').filter_map(entry).collect())
    }

    pub(super) fn special_entries(&self) -> Result<Special, Error> {
        let listing = self.git("ls-files").args(["-t", "--stage", "-z"]).text()?;
        let mut special = Special::default();
        for (header, path) in listing.split('\0').filter_map(|entry| entry.split_once('\t')) {
            let mut words = header.split(' ');
            if words.next() == Some("S") {
                special.not_checked_out.insert(path.into());
            }
            if let (Some(SUBMODULE_MODE), Some(commit)) = (words.next(), words.next()) {
                special.submodules.insert(path.into(), commit.into());
            }
        }
        Ok(special)
    }
}
