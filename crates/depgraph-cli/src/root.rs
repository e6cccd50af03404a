//! The project's root folder, and paths relative to it.

use std::path::{Component, Path, PathBuf};

use crate::config;
use crate::error::{Error, Result};

/// `given`, else the nearest folder with a configuration, else the git top level, else the current folder.
pub fn find(given: Option<&Path>) -> Result<PathBuf> {
    let start = given.unwrap_or(Path::new("."));
    let remedy = "give --root the folder that holds the project";
    let folder = start.canonicalize();
    let folder =
        folder.map_err(|cause| Error::new(format!("cannot open `{}`: {cause}", start.display())).help(remedy))?;
    if !folder.is_dir() {
        return Err(Error::new(format!("`{}` is not a folder", start.display())).help(remedy));
    }
    if given.is_some() {
        return Ok(folder);
    }
    let holding = |name| folder.ancestors().find(|ancestor| ancestor.join(name).exists());
    Ok(holding(config::FILE_NAME).or_else(|| holding(".git")).unwrap_or(&folder).to_owned())
}

/// The canonical `root` from the top of the git repository around it, with `/`. Empty if there is none.
pub fn in_repository(root: &Path) -> String {
    let top = root.ancestors().find(|ancestor| ancestor.join(".git").exists());
    top.and_then(|top| inside(top, root)).unwrap_or_default()
}

/// What a path argument may mean, relative to the root and with `/`: read from the current folder, then from the
/// root. The root itself is the empty string. The path need not exist, and readings outside the root are dropped.
pub fn readings(root: &Path, argument: &str) -> Vec<String> {
    let bases = Path::new(".").canonicalize().into_iter().chain([root.to_owned()]);
    let relative = |path: PathBuf| inside(root, &normalize(&path)).or_else(|| inside(root, &path.canonicalize().ok()?));
    let mut readings: Vec<_> = bases.filter_map(|base| relative(base.join(argument))).collect();
    readings.dedup();
    readings
}

fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        if component == Component::ParentDir {
            normal.pop();
        } else {
            normal.push(component);
        }
    }
    normal
}

fn inside(root: &Path, path: &Path) -> Option<String> {
    let parts: Vec<_> = path.strip_prefix(root).ok()?.iter().map(|part| part.to_string_lossy()).collect();
    Some(parts.join("/"))
}
