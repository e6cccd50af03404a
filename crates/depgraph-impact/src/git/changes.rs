//! How the working tree differs from a commit.
//!
//! `git diff` would refresh the index, which is a write. So the commit is compared with the index, the index with the
//! working tree, and the two lists are merged. One `cat-file` then gives the earlier contents.

use std::collections::BTreeMap;

use super::{Repository, renames};
use crate::{Error, ErrorKind};

/// A file that differs between a commit and the working tree.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ChangedFile {
    /// Its path in the commit, or `None` if it is new.
    pub old_path: Option<String>,
    /// Its path now, or `None` if it is deleted.
    pub new_path: Option<String>,
    /// Its bytes in the commit. Empty if it is new.
    pub old_contents: Vec<u8>,
}

impl ChangedFile {
    /// A file that went from `old_path` and `old_contents` to `new_path`.
    pub fn new(old_path: Option<String>, new_path: Option<String>, old_contents: Vec<u8>) -> Self {
        Self { old_path, new_path, old_contents }
    }

    /// Its path now, or its last one.
    pub fn path(&self) -> &str {
        self.new_path.as_deref().or(self.old_path.as_deref()).unwrap_or_default()
    }

    /// The old and the new path, if it has moved.
    pub fn rename(&self) -> Option<(&str, &str)> {
        self.old_path.as_deref().zip(self.new_path.as_deref()).filter(|(old, new)| old != new)
    }
}

/// Everything that differs between a commit and the working tree: committed, staged, unstaged and untracked.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diff {
    /// The id of the commit. Empty if there is none yet.
    pub base: String,
    /// Sorted by path.
    pub files: Vec<ChangedFile>,
}

impl Diff {
    /// What to lay over the working tree to get the commit: each path with its earlier bytes, or `None` to hide it.
    pub fn base_overlay(&self) -> impl Iterator<Item = (String, Option<Vec<u8>>)> + use<> {
        let hidden = self.files.iter().filter_map(|file| Some((file.new_path.clone()?, None)));
        let restored = |file: &ChangedFile| Some((file.old_path.clone()?, Some(file.old_contents.clone())));
        let mut overlay: BTreeMap<_, _> = hidden.collect();
        overlay.extend(self.files.iter().filter_map(restored));
        overlay.into_iter()
    }
}

/// The path and blob that a path of the working tree had in the commit.
type Origins = BTreeMap<String, Option<(String, String)>>;

impl Repository {
    /// Compares the merge base of `revision` and `HEAD` with the working tree. Before the first commit, `HEAD` stands
    /// for an empty tree. Links and submodules are left out.
    pub fn diff(&self, revision: &str) -> Result<Diff, Error> {
        let unborn = self.head.is_none() && revision == "HEAD";
        let base = if unborn { String::new() } else { self.merge_base(revision)? };
        let mut origins = if unborn { Origins::new() } else { self.staged_since(&base)? };
        for (path, blob) in self.status()? {
            let origin = blob.filter(|_| !unborn).map(|blob| (path.clone(), blob));
            origins.entry(path).or_insert(origin);
        }
        let mut contents = self.blobs(origins.values().flatten().map(|(_, blob)| blob.as_str()))?.into_iter();
        let mut files = Vec::new();
        for (path, origin) in origins {
            let old_contents = origin.as_ref().and_then(|_| contents.next()).unwrap_or_default();
            let exists = self.root.join(&path).symlink_metadata().is_ok_and(|metadata| metadata.is_file());
            let file = ChangedFile::new(origin.map(|(old, _)| old), exists.then_some(path), old_contents);
            // A change that was committed and then undone in the working tree is no change.
            let undone = file.old_path == file.new_path && (!exists || self.holds(file.path(), &file.old_contents));
            if !undone {
                files.push(file);
            }
        }
        renames::pair(&mut files, |path| std::fs::read(self.root.join(path)).ok());
        files.sort_by(|a, b| a.path().cmp(b.path()));
        Ok(Diff { base, files })
    }

    /// The paths that differ from `HEAD`, untracked ones included.
    pub fn uncommitted(&self) -> Result<Vec<String>, Error> {
        Ok(self.status()?.into_iter().map(|(path, _)| path).collect())
    }

    fn holds(&self, path: &str, contents: &[u8]) -> bool {
        let path = self.root.join(path);
        path.metadata().is_ok_and(|metadata| metadata.len() == contents.len() as u64)
            && std::fs::read(path).is_ok_and(|bytes| bytes == contents)
    }

    fn staged_since(&self, commit: &str) -> Result<Origins, Error> {
        let options = ["--cached", "--raw", "-z", "-M", "--no-abbrev", "--relative", "--ignore-submodules=all"];
        let listing = self.git("diff-index").args(options).args(["--end-of-options", commit, "--"]).text()?;
        let mut origins = Origins::new();
        let mut fields = listing.split('\0');
        while let (Some(header), Some(old)) = (fields.next(), fields.next()) {
            let [mode, _, blob, _, status] = header.split(' ').collect::<Vec<_>>()[..] else { break };
            let new = if status.starts_with('R') { fields.next().unwrap_or(old) } else { old };
            origins.insert(new.to_owned(), mode.starts_with(":100").then(|| (old.to_owned(), blob.to_owned())));
        }
        Ok(origins)
    }

    /// Each path that differs from `HEAD`, with its blob in the index if it has one.
    fn status(&self) -> Result<Vec<(String, Option<String>)>, Error> {
        let options = ["--porcelain=v2", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=all"];
        let listing = self.git("status").without_filters(&self.root)?.args(options).args(["--", "."]).text()?;
        let entry = |line: &str| {
            let (path, blob) = match line.as_bytes().first()? {
                b'?' => (line.get(2..)?, None),
                b'1' => {
                    let [_, _, _, _, mode, _, _, blob, path] = line.splitn(9, ' ').collect::<Vec<_>>()[..] else {
                        return None;
                    };
                    (path, mode.starts_with("100").then(|| blob.to_owned()))
                }
                b'u' => (line.splitn(11, ' ').last()?, None),
                _ => return None,
            };
            Some((path.strip_prefix(&self.prefix)?.to_owned(), blob))
        };
        Ok(listing.split('\0').filter_map(entry).collect())
    }

    fn blobs<'a>(&self, ids: impl Iterator<Item = &'a str>) -> Result<Vec<Vec<u8>>, Error> {
        let request: Vec<u8> = ids.flat_map(|id| id.bytes().chain([b'\n'])).collect();
        let answer = self.git("cat-file").args(["--batch"]).input(request).bytes()?;
        let mut rest = answer.as_slice();
        let mut blobs = Vec::new();
        while let Some(end) = rest.iter().position(|&byte| byte == b'\n') {
            let header = String::from_utf8_lossy(&rest[..end]);
            let size = header.rsplit(' ').next().and_then(|size| size.parse::<usize>().ok());
            let blob = size.and_then(|size| rest[end + 1..].get(..size)).ok_or_else(|| {
                let remedy = "in a partial clone, check the base revision out once so that git fetches it";
                Error::new(ErrorKind::Git, format!("git lacks an earlier version of a file ({header}): {remedy}"))
            })?;
            blobs.push(blob.to_vec());
            rest = rest.get(end + blob.len() + 2..).unwrap_or_default();
        }
        Ok(blobs)
    }
}
