//! Writes every change or none.
//!
//! New contents, and copies of the old, first go into temporary files beside their targets. Only when all are there
//! and every target is still as it was read are they renamed into place. Undoing is a rename too, so it needs no space.
//! The program runs after each rename, and undoing goes back the same way.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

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

/// `steps` are the writes that add up to `changes`.
pub(super) fn all_or_nothing(root: &Path, changes: &[Change], steps: &[Change]) -> Result<(), Error> {
    let root = fs::canonicalize(root).map_err(|cause| cannot_write(&root.to_string_lossy(), &cause, &[]))?;
    let _lock = leftovers::lock(&root);
    let check = || changes.iter().try_for_each(|change| check_unchanged(&root, change));
    check()?;
    check_size_limit(&root, steps)?;
    let mut staged = Vec::new();
    for step in steps {
        let exists = changes.iter().any(|change| change.path == step.path && change.before.is_some());
        staged.push(stage(&root, step, exists).map_err(|cause| cannot_write(&step.path, &cause, &[]))?);
    }
    check()?;
    commit(staged)
}

fn cannot_write(path: &str, cause: &io::Error, left: &[String]) -> Error {
    let state =
        if left.is_empty() { "no file was changed".to_owned() } else { format!("not restored: {}", left.join(", ")) };
    Error::new(ErrorKind::Write, format!("cannot write `{path}`: {cause}; {state}"))
}

fn check_unchanged(root: &Path, change: &Change) -> Result<(), Error> {
    let path = root.join(&change.path);
    let is_same = match &change.before {
        Some(before) => path.is_file() && fs::read(&path).is_ok_and(|now| now == *before),
        None => path.symlink_metadata().is_err(),
    };
    let message = || format!("`{}` has changed since it was read; no file was changed", change.path);
    is_same.then_some(()).ok_or_else(|| Error::new(ErrorKind::Changed, message()))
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
    let folder = target
        .parent()
        .filter(|folder| folder.starts_with(root))
        .ok_or(io::Error::other("it lies outside the root"))?;
    let metadata = exists.then(|| fs::metadata(&target)).transpose()?;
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
    let (new, old) = (draft(&change.after)?, change.before.as_deref().map(draft).transpose()?);
    let name = format!("{PREFIX}{}{RECEIPT}", crate::text::file_name(&change.path));
    let receipt = old.is_none().then(|| temporary(Builder::new().prefix(&name).rand_bytes(0), &change.after));
    Ok(Staged { change, target, new, old, receipt: receipt.transpose()? })
}

fn commit(staged: Vec<Staged>) -> Result<(), Error> {
    let (mut done, mut receipts) = (Vec::new(), Vec::new());
    for Staged { change, target, new, old, receipt } in staged {
        receipts.extend(receipt);
        if let Err(failure) = new.persist(&target) {
            let undone = done.into_iter().rev().map(|(target, old): (PathBuf, _)| undo(&target, old));
            let left: Vec<_> = undone.filter_map(Result::err).collect();
            return Err(cannot_write(&change.path, &failure.error, &left));
        }
        done.push((target, old));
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
        };
        let changes = [change("a", Some("old")), change("b", None), change("c", None)];
        let staged = changes.iter().map(|change| stage(&root, change, change.before.is_some()).unwrap()).collect();
        fs::create_dir(root.join("c")).unwrap();

        let error = commit(staged).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Write);
        assert!(
            error.to_string().starts_with("cannot write `c`") && error.to_string().ends_with("no file was changed")
        );
        assert_eq!(fs::read_to_string(root.join("a")).unwrap(), "old");
        assert_eq!(fs::read_dir(&root).unwrap().count(), 2);
    }
}
