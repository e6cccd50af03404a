//! How the working tree differs from a commit.
//!
//! The commit is compared with the index, the index with the working tree, and the two lists are merged. One
//! `cat-file` then gives the earlier contents. Each submodule is compared in the same way with the commit that was
//! recorded for it. All of the repository is compared, because what lies beside the root can bear on it.

use super::index::{Entry, Origin};
use super::process::Git;
use super::{BlindSpot, ChangedFile, Diff, Repository, line_ends, renames};
use crate::{Error, ErrorKind};

/// A larger file of the working tree is not read. It is changed if git says so, and is renamed only if git says so,
/// both of which can only widen an answer.
const LARGEST_COMPARED_FILE: u64 = 8 << 20;

/// The project's own repository, or a submodule.
struct Part<'a> {
    /// Opened at its top level.
    repository: Repository,
    /// From the top level of the project's repository, empty or ending in `/`.
    folder: String,
    /// The project's root, in the same form.
    root: &'a str,
    /// `None` stands for an empty tree.
    base: Option<String>,
}

impl Repository {
    /// Compares the merge base of `revision` and `HEAD` with the working tree, submodules included. Before the first
    /// commit, `HEAD` stands for an empty tree. A submodule whose files cannot be compared is listed by its folder.
    pub fn diff(&self, revision: &str) -> Result<Diff, Error> {
        let unborn = self.head.is_none() && revision == "HEAD";
        self.diff_since(if unborn { None } else { Some(self.merge_base(revision)?) })
    }

    /// Compares an empty tree with the working tree, which is what comes before the first commit.
    #[doc(hidden)]
    pub fn diff_since_nothing(&self) -> Result<Diff, Error> {
        self.diff_since(None)
    }

    fn diff_since(&self, base: Option<String>) -> Result<Diff, Error> {
        let top = Self { root: self.top_level(), prefix: String::new(), ..self.clone() };
        let mut diff = Diff::default();
        let mut pending = vec![Part { repository: top, folder: String::new(), root: &self.prefix, base }];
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

    fn metadata(&self, path: &str) -> Option<std::fs::Metadata> {
        self.root.join(path).symlink_metadata().ok()
    }

    fn read(&self, path: &str) -> Option<Vec<u8>> {
        self.metadata(path).filter(|metadata| metadata.is_file() && metadata.len() <= LARGEST_COMPARED_FILE)?;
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

    /// Whether `folder` comes from `git worktree add`, and so is another checkout and no part of this one.
    fn has_work_tree_at(&self, folder: &str) -> bool {
        let store = |folder: &str| {
            let folder = self.root.join(folder);
            folder.join(Git::new(&folder, "rev-parse").args(["--git-common-dir"]).line().ok()?).canonicalize().ok()
        };
        store(folder).is_some_and(|theirs| store(".") == Some(theirs))
    }
}

impl Part<'_> {
    /// Adds its own files to `diff`, and returns its submodules.
    fn compare(&self, diff: &mut Diff) -> Result<Vec<Self>, Error> {
        let repository = &self.repository;
        let mut entries = repository.changed_since(&self.base.clone().map_or_else(|| repository.empty_tree(), Ok)?)?;
        let special = repository.special_entries()?;
        let mut submodules = Vec::new();
        for (path, commit) in special.submodules {
            let origin = entries.get(&path).map(|entry| &entry.origin);
            let base = match origin {
                None => Some(commit),
                Some(Origin::Submodule { commit }) => Some(commit.clone()),
                Some(_) => None,
            };
            let is_checked_out = repository.metadata(&format!("{path}/.git")).is_some();
            let is_deleted = repository.metadata(&path).is_none() && !special.not_checked_out.contains(&path);
            if let Some(submodule) = is_checked_out.then(|| self.submodule(&path, base)).flatten() {
                submodules.push(submodule);
            } else if origin.is_some() || is_checked_out || is_deleted {
                diff.files.push(self.unread(&path, BlindSpot::Repository));
            }
            // A file or link that it replaced is still to be listed.
            if matches!(origin, Some(Origin::Submodule { .. } | Origin::Absent)) {
                entries.remove(&path);
            }
        }

        let mut files = Vec::new();
        for (path, entry) in entries {
            let is_hidden = special.not_checked_out.contains(&path) || path.contains(char::REPLACEMENT_CHARACTER);
            if is_hidden && repository.metadata(&path).is_none() {
                diff.files.push(self.unread(&path, BlindSpot::NotOnDisk));
            } else if let Some(folder) = path.strip_suffix('/') {
                // Git lists a folder only if that is an untracked repository.
                diff.files
                    .extend((!repository.has_work_tree_at(folder)).then(|| self.unread(folder, BlindSpot::Repository)));
            } else {
                files.push((path, entry));
            }
        }
        self.compare_files(&files, diff)?;
        Ok(submodules)
    }

    fn compare_files(&self, files: &[(String, Entry)], diff: &mut Diff) -> Result<(), Error> {
        let repository = &self.repository;
        let wanted = files.iter().filter_map(|(_, entry)| self.blob_in_root(entry));
        let mut blobs = repository.blobs(wanted)?.into_iter();
        let mut now_with_crlf = Vec::new();
        for (path, entry) in files {
            let mut file = self.describe(path, entry);
            if let (Some(old_path), Some(_)) = (&file.old_path, self.blob_in_root(entry)) {
                let (old, new) = (blobs.next().unwrap_or_default(), repository.read(path));
                // A change that was committed and then undone in the working tree is no change.
                if file.old_path == file.new_path && file.blind_spot.is_none() && new.as_ref() == Some(&old) {
                    continue;
                }
                if new.is_some_and(|new| line_ends::gained_crlf(&old, &new)) {
                    now_with_crlf.push((path.as_str(), old_path.clone()));
                }
                diff.old_contents.insert(old_path.clone(), old);
            }
            // A move into or out of the root is an addition or a deletion, and a change outside.
            if let Some(outside) = file.old_path.take_if(|path| is_outside(path)) {
                diff.files.push(outside_root(outside));
            }
            if let Some(outside) = file.new_path.take_if(|path| is_outside(path)) {
                let outside = outside_root(outside);
                diff.files.extend((diff.files.last() != Some(&outside)).then_some(outside));
            }
            if file.old_path.is_some() || file.new_path.is_some() {
                diff.files.push(file);
            }
        }
        // Git stores LF and may check out CRLF, which would make every definition in a changed file look changed.
        let converted = repository.with_converted_line_ends(now_with_crlf.iter().map(|(path, _)| *path))?;
        for (_, old_path) in now_with_crlf.into_iter().filter(|(path, _)| converted.contains(*path)) {
            diff.old_contents.entry(old_path).and_modify(|old| *old = line_ends::with_crlf(old));
        }
        Ok(())
    }

    /// What `path` was and is, going by the index and the file system alone.
    fn describe(&self, path: &str, entry: &Entry) -> ChangedFile {
        let now = self.repository.metadata(path).filter(|metadata| !(metadata.is_dir() || entry.is_dropped));
        let is_file = now.as_ref().is_some_and(std::fs::Metadata::is_file);
        let (old_path, blind_spot) = match &entry.origin {
            Origin::File { path: old_path, executable, .. } => {
                let mode_changed = is_file && entry.executable.is_some_and(|now| now != *executable);
                (Some(old_path.as_str()), mode_changed.then_some(BlindSpot::Mode))
            }
            Origin::Link => ((!is_file).then_some(path), Some(BlindSpot::Link)),
            Origin::Submodule { .. } => ((!is_file).then_some(path), Some(BlindSpot::Repository)),
            Origin::Absent => (None, None),
        };
        let is_link = now.as_ref().is_some_and(std::fs::Metadata::is_symlink);
        ChangedFile {
            old_path: old_path.map(|path| self.relative_to_root(path)),
            new_path: now.map(|_| self.relative_to_root(path)),
            blind_spot: if is_link { Some(BlindSpot::Link) } else { blind_spot },
        }
    }

    /// The earlier contents, if they were a file inside the root. No others are read.
    fn blob_in_root<'e>(&self, entry: &'e Entry) -> Option<&'e str> {
        let Origin::File { path, blob, .. } = &entry.origin else { return None };
        (!is_outside(&self.relative_to_root(path))).then_some(blob)
    }

    /// A path that has changed, and of which no version is read.
    fn unread(&self, path: &str, blind_spot: BlindSpot) -> ChangedFile {
        let path = Some(self.relative_to_root(path));
        ChangedFile { old_path: path.clone(), new_path: path, blind_spot: Some(blind_spot) }
    }

    fn relative_to_root(&self, path: &str) -> String {
        let from_top = [&self.folder, path].concat();
        let (mut rest, mut folders) = (from_top.as_str(), self.root.split_inclusive('/').peekable());
        while let Some(shared) = folders.next_if(|folder| rest.starts_with(folder)) {
            rest = &rest[shared.len()..];
        }
        "../".repeat(folders.count()) + rest
    }

    /// `None` if it cannot be compared with `base`.
    fn submodule(&self, path: &str, base: Option<String>) -> Option<Self> {
        let top = self.repository.root.canonicalize().ok()?.join(path);
        top.canonicalize().ok().filter(|real| *real == top)?;
        let repository = Repository::open(top).ok().filter(|repository| repository.prefix.is_empty())?;
        let has_base = base.as_ref().is_none_or(|commit| repository.commit(commit).is_some());
        has_base.then(|| Self { repository, folder: format!("{}{path}/", self.folder), root: self.root, base })
    }
}

fn is_outside(path: &str) -> bool {
    path.starts_with("../")
}

fn outside_root(path: String) -> ChangedFile {
    ChangedFile { old_path: Some(path.clone()), new_path: Some(path), blind_spot: Some(BlindSpot::OutsideRoot) }
}
