//! Writes every change or none.
//!
//! New contents, and copies of the old, first go into temporary files beside their targets. Only when all are there
//! and every target is still as it was read are they renamed into place. Undoing is a rename too, so it needs no space.
//! The program runs after each rename, and undoing goes back the same way.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use depgraph_core::path;
use tempfile::{Builder, TempPath};

use super::Change;
use super::leftovers::{self, DRAFT, PREFIX, RECEIPT};
use crate::{Error, ErrorKind};

struct Staged<'c> {
    change: &'c Change,
    target: PathBuf,
    new: TempPath,
    old: Option<TempPath>,
    receipt: Option<TempPath>,
}

/// A file that has a copy under its new path by then. It becomes a draft, which can be put back.
struct Removal<'c> {
    path: &'c str,
    target: PathBuf,
    draft: TempPath,
}

/// `steps` are the writes that add up to `changes`.
pub(super) fn all_or_nothing(root: &Path, changes: &[Change], steps: &[Change]) -> Result<(), Error> {
    let root = fs::canonicalize(root).map_err(|cause| cannot_write(&root.to_string_lossy(), &cause, &[]))?;
    let _lock = leftovers::lock(&root);
    let check = || changes.iter().try_for_each(|change| check_unchanged(&root, change));
    check()?;
    check_size_limit(&root, steps)?;
    let mut folders = NewFolders::default();
    let mut staged = Vec::new();
    for step in steps {
        let exists = changes.iter().any(|change| change.path == step.path && !change.is_at_new_path());
        let prepared = folders.make(&root, &step.path).and_then(|()| stage(&root, step, exists));
        staged.push(prepared.map_err(|cause| cannot_write(&step.path, &cause, &[]))?);
    }
    let mut removals = Vec::new();
    for old in changes.iter().filter_map(|change| change.renamed_from.as_deref()) {
        removals.push(stage_removal(&root, old).map_err(|cause| cannot_write(old, &cause, &[]))?);
    }
    check()?;
    commit(staged, removals)?;
    // Only a folder that is empty can be removed.
    for old in changes.iter().filter_map(|change| change.renamed_from.as_deref()) {
        let mut around = Path::new(old).ancestors().skip(1).filter(|folder| *folder != Path::new(""));
        around.all(|folder| fs::remove_dir(root.join(folder)).is_ok());
    }
    Ok(())
}

/// The folders that have been made for new files. Those that are still empty in the end go again.
#[derive(Default)]
struct NewFolders(Vec<PathBuf>);

impl NewFolders {
    fn make(&mut self, root: &Path, file: &str) -> io::Result<()> {
        let path = root.join(file);
        let missing: Vec<_> =
            path.ancestors().skip(1).take_while(|folder| folder.symlink_metadata().is_err()).collect();
        for folder in missing.into_iter().rev() {
            inside(root, &fs::canonicalize(folder.parent().unwrap_or(root))?.join("_"))?;
            fs::create_dir(folder)?;
            self.0.push(folder.to_owned());
        }
        Ok(())
    }
}

impl Drop for NewFolders {
    fn drop(&mut self) {
        for folder in self.0.iter().rev() {
            _ = fs::remove_dir(folder);
        }
    }
}

/// The folder of `target`, which has no links in it.
fn inside<'p>(root: &Path, target: &'p Path) -> io::Result<&'p Path> {
    target.parent().filter(|folder| folder.starts_with(root)).ok_or(io::Error::other("it lies outside the root"))
}

fn cannot_write(path: &str, cause: &io::Error, left: &[String]) -> Error {
    let state =
        if left.is_empty() { "no file was changed".to_owned() } else { format!("not restored: {}", left.join(", ")) };
    Error::new(ErrorKind::Write, format!("cannot write `{path}`: {cause}; {state}"))
}

fn check_unchanged(root: &Path, change: &Change) -> Result<(), Error> {
    let path = root.join(&change.path);
    let old = change.renamed_from.as_ref().unwrap_or(&change.path);
    let is_as_read =
        |before: &Vec<u8>| root.join(old).is_file() && fs::read(root.join(old)).is_ok_and(|now| now == *before);
    let changed = if change.is_at_new_path() && path.symlink_metadata().is_ok() {
        &change.path
    } else if change.before.as_ref().is_none_or(is_as_read) {
        return Ok(());
    } else {
        old
    };
    Err(Error::new(ErrorKind::Changed, format!("`{changed}` has changed since it was read; no file was changed")))
}

/// A limit on the size of files may end the process that exceeds it. A file with no name leaves nothing behind then.
fn check_size_limit(root: &Path, changes: &[Change]) -> Result<(), Error> {
    let size = |change: &Change| change.after.len().max(change.before.as_ref().map_or(0, Vec::len));
    let Some(largest) = changes.iter().max_by_key(|change| size(change)) else { return Ok(()) };
    // If no file can be made there, staging says why.
    let Some(Ok(probe)) = root.join(&largest.path).parent().map(tempfile::tempfile_in) else { return Ok(()) };
    probe.set_len(size(largest) as u64).map_err(|cause| cannot_write(&largest.path, &cause, &[]))
}

/// `exists`: whether the target is there before the first step.
fn stage<'c>(root: &Path, change: &'c Change, exists: bool) -> io::Result<Staged<'c>> {
    let path = root.join(&change.path);
    // A link stays a link, and what it leads to is changed.
    let target = match (exists, path.parent().zip(path.file_name())) {
        (false, Some((folder, name))) => fs::canonicalize(folder)?.join(name),
        _ => fs::canonicalize(&path)?,
    };
    let folder = inside(root, &target)?;
    // A file that moves keeps its permissions.
    let model = change.renamed_from.as_ref().map(|old| root.join(old)).or(exists.then(|| target.clone()));
    let metadata = model.map(fs::metadata).transpose()?;
    if metadata.as_ref().is_some_and(|metadata| metadata.permissions().readonly()) {
        return Err(io::Error::other("it is read-only"));
    }
    let temporary = |name: &Builder, bytes: &[u8]| -> io::Result<TempPath> {
        let mut file = name.make_in(folder, |path| fs::File::create_new(path))?;
        if let Some(metadata) = &metadata {
            // Only a privileged user can give a file away, and only such a user needs to.
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                _ = fchown(file.as_file(), Some(metadata.uid()), Some(metadata.gid()));
            }
            file.as_file().set_permissions(metadata.permissions())?;
        }
        file.as_file_mut().write_all(bytes)?;
        file.as_file().sync_all()?;
        Ok(file.into_temp_path())
    };
    let draft = |bytes: &[u8]| temporary(Builder::new().prefix(PREFIX).suffix(DRAFT), bytes);
    let (new, old) =
        (draft(&change.after)?, change.before.as_deref().filter(|_| !change.is_at_new_path()).map(draft).transpose()?);
    let name = format!("{PREFIX}{}{RECEIPT}", path::file_name(&change.path));
    let receipt = change.before.is_none().then(|| temporary(Builder::new().prefix(&name).rand_bytes(0), &change.after));
    Ok(Staged { change, target, new, old, receipt: receipt.transpose()? })
}

fn stage_removal<'c>(root: &Path, path: &'c str) -> io::Result<Removal<'c>> {
    let target = fs::canonicalize(root.join(path))?;
    let draft = Builder::new().prefix(PREFIX).suffix(DRAFT).tempfile_in(inside(root, &target)?)?.into_temp_path();
    Ok(Removal { path, target, draft })
}

fn commit(staged: Vec<Staged>, removals: Vec<Removal>) -> Result<(), Error> {
    let (mut done, mut receipts) = (Vec::new(), Vec::new());
    let fail = |done: Vec<(PathBuf, _)>, path: &str, cause: &io::Error| {
        let left: Vec<_> = done.into_iter().rev().filter_map(|(target, old)| undo(&target, old).err()).collect();
        Err(cannot_write(path, cause, &left))
    };
    for Staged { change, target, new, old, receipt } in staged {
        receipts.extend(receipt);
        if let Err(failure) = new.persist(&target) {
            return fail(done, &change.path, &failure.error);
        }
        done.push((target, old));
    }
    for Removal { path, target, draft } in removals {
        if let Err(cause) = fs::rename(&target, &draft) {
            return fail(done, path, &cause);
        }
        done.push((target, Some(draft)));
    }
    Ok(())
}

/// On failure, says where the old contents are kept.
fn undo(target: &Path, old: Option<TempPath>) -> Result<(), String> {
    let Some(old) = old else { return fs::remove_file(target).map_err(|_| format!("`{}` is new", target.display())) };
    old.persist(target).map_err(|failure| {
        let copy = failure.path.keep().unwrap_or_default();
        format!("`{}` (its old text is in `{}`)", target.display(), copy.display())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_rename_undoes_those_before_it() {
        let folder = tempfile::tempdir().unwrap();
        let root = fs::canonicalize(folder.path()).unwrap();
        fs::write(root.join("a"), "old").unwrap();
        let change = |path: &str, before: Option<&str>| Change {
            path: path.into(),
            before: before.map(Vec::from),
            after: "new".into(),
            renamed_from: None,
        };
        let changes = [change("a", Some("old")), change("b", None), change("c", None)];
        let staged = changes.iter().map(|change| stage(&root, change, change.before.is_some()).unwrap()).collect();
        fs::create_dir(root.join("c")).unwrap();

        let error = commit(staged, Vec::new()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Write);
        assert!(
            error.to_string().starts_with("cannot write `c`") && error.to_string().ends_with("no file was changed")
        );
        assert_eq!(fs::read_to_string(root.join("a")).unwrap(), "old");
        assert_eq!(fs::read_dir(&root).unwrap().count(), 2);
    }
}
