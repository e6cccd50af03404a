//! Writing the files that a command is there to write.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::error::{Error, ErrorKind, Result};

/// `relative` under the canonical `root`. A link in the tree must not lead a default output path out of it.
pub fn under_root(root: &Path, relative: &str) -> Result<PathBuf> {
    let path = root.join(relative);
    let real = path.ancestors().find_map(|ancestor| ancestor.canonicalize().ok());
    if real.is_some_and(|real| real.starts_with(root)) {
        Ok(path)
    } else {
        Err(Error::new(ErrorKind::Io, format!("`{relative}` leads out of the root through a link"))
            .with_help("remove the link, or write elsewhere"))
    }
}

/// Replaces the file at `path` whole or not at all, and makes its folders. A link there is replaced, not followed.
pub fn write(path: &Path, contents: &[u8]) -> Result<()> {
    let mut temporary = path.as_os_str().to_owned();
    temporary.push(format!(".{}.tmp", std::process::id()));
    let replace = || -> io::Result<()> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        // A run that was killed may have left it, and in a container each run has the same id.
        let _ = fs::remove_file(&temporary);
        // Some file systems say that they are full only when asked to sync.
        let written = File::create_new(&temporary).and_then(|mut file| file.write_all(contents).and(file.sync_data()));
        written.and_then(|()| fs::rename(&temporary, path)).inspect_err(|_| drop(fs::remove_file(&temporary)))
    };
    replace().map_err(|cause| {
        Error::new(ErrorKind::Io, format!("cannot write `{}`: {cause}", path.display()))
            .with_help("choose a place that can be written to")
    })
}

/// `path` as a report names it: from the root if it lies there, and with `/`.
pub fn display(root: &Path, path: &Path) -> String {
    let real = path.canonicalize().ok();
    let shown = real.as_deref().and_then(|real| real.strip_prefix(root).ok()).unwrap_or(path);
    shown.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
