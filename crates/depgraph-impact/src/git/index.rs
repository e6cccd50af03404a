//! What git's index says of the commit before it and of the working tree after it.
//!
//! `git diff` would refresh the index, which is a write. These three listings only read.

use std::collections::{BTreeMap, BTreeSet};

use super::Repository;
use crate::Error;

const SUBMODULE_MODE: &str = "160000";

/// What a path was in an earlier state.
pub(super) enum Origin {
    File {
        path: String,
        blob: String,
    },
    Submodule {
        commit: String,
    },
    /// Nothing, or a link.
    Absent,
}

impl Origin {
    fn new(mode: &str, path: &str, id: &str) -> Self {
        match mode {
            SUBMODULE_MODE => Self::Submodule { commit: id.to_owned() },
            _ if mode.starts_with("100") => Self::File { path: path.to_owned(), blob: id.to_owned() },
            _ => Self::Absent,
        }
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
    /// Each path whose entry in the index differs from `commit`.
    pub(super) fn staged_since(&self, commit: &str) -> Result<BTreeMap<String, Origin>, Error> {
        let options = ["--cached", "--raw", "-z", "--no-abbrev", "--relative", "--ignore-submodules=none"];
        let listing = self.with_renames("diff-index", &[&options[..], &["--end-of-options", commit, "--"]].concat())?;
        let mut origins = BTreeMap::new();
        let mut fields = listing.split('\0');
        while let (Some(header), Some(old)) = (fields.next(), fields.next()) {
            let [mode, _, id, _, status] = header.split(' ').collect::<Vec<_>>()[..] else { break };
            let new = if status.starts_with('R') { fields.next().unwrap_or(old) } else { old };
            origins.insert(new.to_owned(), Origin::new(mode.trim_start_matches(':'), old, id));
        }
        Ok(origins)
    }

    /// Each path that differs from `HEAD`, with its entry in the index.
    pub(super) fn status(&self) -> Result<Vec<(String, Origin)>, Error> {
        // Git would enter a submodule with that repository's filters switched on.
        let options = ["--porcelain=v2", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=all"];
        let listing = self.git("status").without_filters(&self.root)?.args(options).args(["--", "."]).text()?;
        let entry = |line: &str| {
            let (path, mode, id) = match line.as_bytes().first()? {
                b'?' => (line.get(2..)?, "", ""),
                b'u' => (line.splitn(11, ' ').last()?, "", ""),
                b'1' => match line.splitn(9, ' ').collect::<Vec<_>>()[..] {
                    [_, _, _, _, mode, _, _, id, path] => (path, mode, id),
                    _ => return None,
                },
                _ => return None,
            };
            let path = path.strip_prefix(&self.prefix)?;
            Some((path.to_owned(), Origin::new(mode, path, id)))
        };
        Ok(listing.split('\0').filter_map(entry).collect())
    }

    pub(super) fn special_entries(&self) -> Result<Special, Error> {
        let listing = self.git("ls-files").args(["-t", "--stage", "-z"]).text()?;
        let mut special = Special::default();
        for (header, path) in listing.split('\0').filter_map(|entry| entry.split_once('\t')) {
            let mut words = header.split(' ');
            match (words.next(), words.next(), words.next()) {
                (_, Some(SUBMODULE_MODE), Some(commit)) => _ = special.submodules.insert(path.into(), commit.into()),
                (Some("S"), ..) => _ = special.not_checked_out.insert(path.into()),
                _ => {}
            }
        }
        Ok(special)
    }
}
