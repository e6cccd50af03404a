//! How the working tree differs from a commit.
//!
//! The commit is compared with the index, the index with the working tree, and the two lists are merged. One
//! `cat-file` then gives the earlier contents. Each submodule is compared in the same way with the commit that was
//! recorded for it.

use std::collections::BTreeMap;

use super::index::Origin;
use super::{Repository, renames};
use crate::{Error, ErrorKind};

/// A larger file of the working tree is not read. It is changed if git says so, and is renamed only if git says so.
const LARGEST_COMPARED_FILE: u64 = 8 << 20;

/// A file that differs between two versions of a tree.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ChangedFile {
    /// Its earlier path, or `None` if it is new.
    pub old_path: Option<String>,
    /// Its path now, or `None` if it is deleted.
    pub new_path: Option<String>,
}

impl ChangedFile {
    /// A file that went from `old_path` to `new_path`.
    pub fn new(old_path: Option<String>, new_path: Option<String>) -> Self {
        Self { old_path, new_path }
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
#[derive(Clone, Debug, Default)]
pub struct Diff {
    /// Sorted by path.
    pub files: Vec<ChangedFile>,
    /// By their paths in the commit.
    old_contents: BTreeMap<String, Vec<u8>>,
}

impl Diff {
    /// What to lay over the working tree to get the commit: each path with its earlier bytes, or `None` to hide it.
    pub fn base_overlay(&self) -> impl Iterator<Item = (String, Option<Vec<u8>>)> + use<> {
        let is_known =
            |file: &&ChangedFile| file.old_path.as_ref().is_none_or(|old| self.old_contents.contains_key(old));
        let hidden = self.files.iter().filter(is_known).filter_map(|file| Some((file.new_path.clone()?, None)));
        let restored = self.files.iter().filter_map(|file| self.old_contents.get_key_value(file.old_path.as_ref()?));
        let mut overlay: BTreeMap<_, _> = hidden.collect();
        overlay.extend(restored.map(|(path, contents)| (path.clone(), Some(contents.clone()))));
        overlay.into_iter()
    }
}

/// The project's own repository, or a submodule.
struct Part {
    repository: Repository,
    /// From the project's root, empty or ending in `/`.
    folder: String,
    /// `None` stands for an empty tree.
    base: Option<String>,
}

impl Repository {
    /// Compares the merge base of `revision` and `HEAD` with the working tree, submodules included. Before the first
    /// commit, `HEAD` stands for an empty tree. Links are left out, and so is what a sparse checkout lacks. A
    /// submodule that is not checked out, or lacks its earlier commit, is listed by its folder if that commit changed.
    pub fn diff(&self, revision: &str) -> Result<Diff, Error> {
        let unborn = self.head.is_none() && revision == "HEAD";
        let base = if unborn { None } else { Some(self.merge_base(revision)?) };
        let mut diff = Diff::default();
        let mut pending = vec![Part { repository: self.clone(), folder: String::new(), base }];
        while let Some(part) = pending.pop() {
            pending.extend(part.compare(&mut diff)?);
        }
        renames::pair(&mut diff.files, &diff.old_contents, |path| self.read(path));
        diff.files.sort_by(|a, b| a.path().cmp(b.path()));
        Ok(diff)
    }

    /// The paths that differ from `HEAD`, untracked ones included.
    pub fn uncommitted(&self) -> Result<Vec<String>, Error> {
        Ok(self.status()?.into_iter().map(|(path, _)| path).collect())
    }

    /// The size of the regular file at `path`.
    fn size(&self, path: &str) -> Option<u64> {
        self.root.join(path).symlink_metadata().ok().filter(std::fs::Metadata::is_file).map(|metadata| metadata.len())
    }

    fn read(&self, path: &str) -> Option<Vec<u8>> {
        self.size(path).filter(|&size| size <= LARGEST_COMPARED_FILE)?;
        std::fs::read(self.root.join(path)).ok()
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
                let remedy = "in a partial clone, run `git diff --stat` on the base revision once, which fetches it";
                Error::new(ErrorKind::Git, format!("git lacks an earlier version of a file ({header}): {remedy}"))
            })?;
            blobs.push(blob.to_vec());
            rest = rest.get(end + blob.len() + 2..).unwrap_or_default();
        }
        Ok(blobs)
    }
}

impl Part {
    /// Adds its own files to `diff`, and returns its submodules.
    fn compare(&self, diff: &mut Diff) -> Result<Vec<Self>, Error> {
        let repository = &self.repository;
        let mut origins = repository.staged_since(&self.base.clone().map_or_else(|| repository.empty_tree(), Ok)?)?;
        for (path, origin) in repository.status()? {
            origins.entry(path).or_insert(origin);
        }
        let special = repository.special_entries()?;
        let mut submodules = Vec::new();
        for (path, commit) in special.submodules {
            let base = match origins.get(&path) {
                None => Some(commit),
                Some(Origin::Submodule { commit }) => Some(commit.clone()),
                Some(_) => None,
            };
            if let Some(submodule) = self.submodule(&path, base)? {
                submodules.push(submodule);
            } else if origins.contains_key(&path) {
                let folder = Some([&*self.folder, &path].concat());
                diff.files.push(ChangedFile::new(folder.clone(), folder));
            }
        }
        // These cannot be found on disk, and yet are not deleted.
        let is_unseen =
            |path: &str| special.not_checked_out.contains(path) || path.contains(char::REPLACEMENT_CHARACTER);
        origins.retain(|path, _| !is_unseen(path) || repository.size(path).is_some());

        let ids =
            origins.values().filter_map(|one| if let Origin::File { blob, .. } = one { Some(&**blob) } else { None });
        let mut blobs = repository.blobs(ids)?.into_iter();
        for (path, origin) in origins {
            let new_path = repository.size(&path).map(|_| [&*self.folder, &path].concat());
            let Origin::File { path: old_path, .. } = origin else {
                diff.files.extend(new_path.map(|path| ChangedFile::new(None, Some(path))));
                continue;
            };
            let (old, new) = (blobs.next().unwrap_or_default(), repository.read(&path));
            // A change that was committed and then undone in the working tree is no change.
            if old_path != path || new.as_ref() != Some(&old) {
                let old_path = [&*self.folder, &old_path].concat();
                diff.old_contents.insert(old_path.clone(), with_line_ends_of(&new.unwrap_or_default(), old));
                diff.files.push(ChangedFile::new(Some(old_path), new_path));
            }
        }
        Ok(submodules)
    }

    /// `None` if it cannot be compared with `base`.
    fn submodule(&self, path: &str, base: Option<String>) -> Result<Option<Self>, Error> {
        let Ok(root) = self.repository.root.canonicalize().map(|around| around.join(path)) else { return Ok(None) };
        if !root.join(".git").exists() || root.canonicalize().is_ok_and(|real| real != root) {
            return Ok(None);
        }
        let (repository, folder) = (Repository::open(root)?, format!("{}{path}/", self.folder));
        let has_base = base.as_ref().is_none_or(|commit| repository.commit(commit).is_some());
        Ok(has_base.then_some(Self { repository, folder, base }))
    }
}

/// `old` with CRLF, if that is what `new` has. Git stores LF and may check out CRLF, which would make every
/// definition in a changed file look changed.
fn with_line_ends_of(new: &[u8], old: Vec<u8>) -> Vec<u8> {
    let has_crlf = new.split_inclusive(|&byte| byte == b'\n').next().is_some_and(|line| line.ends_with(b"\r\n"));
    if !has_crlf || old.iter().any(|byte| matches!(byte, b'\r' | 0)) {
        return old;
    }
    old.split(|&byte| byte == b'\n').collect::<Vec<_>>().join(&b"\r\n"[..])
}
