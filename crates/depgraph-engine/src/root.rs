//! The project's root folder, and paths relative to it.

use std::path::{Component, Path, PathBuf};

use crate::config;
use crate::error::{Error, ErrorKind, Result};

/// Both folders are canonical.
#[derive(Clone, Debug)]
pub struct Root {
    path: PathBuf,
    /// Where the user stands.
    working_dir: PathBuf,
}

impl Root {
    pub fn open(folder: &Path) -> Result<Self> {
        let refused =
            |cause| Error::new(ErrorKind::Root, cause).with_help("give --root the folder that holds the project");
        let path =
            folder.canonicalize().map_err(|cause| refused(format!("cannot open `{}`: {cause}", folder.display())))?;
        if !path.is_dir() {
            return Err(refused(format!("`{}` is not a folder", folder.display())));
        }
        Ok(Self::at(path))
    }

    /// The nearest folder from `start` upwards with a configuration, else the git top level, else `start`.
    pub fn discover(start: &Path) -> Result<Self> {
        let start = Self::open(start)?;
        let found = start.nearest_with(config::FILE_NAME).or_else(|| start.nearest_with(".git"));
        Ok(Self::at(found.unwrap_or(&start.path).to_owned()))
    }

    fn at(path: PathBuf) -> Self {
        Self { working_dir: path.clone(), path }
    }

    /// No path can be read from a `folder` that has gone, so that changes nothing.
    pub fn with_working_dir(self, folder: &Path) -> Self {
        Self { working_dir: folder.canonicalize().unwrap_or(self.working_dir), ..self }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn working_dir(&self) -> &Path {
        &self.working_dir
    }

    /// The root from the top of the git repository around it, with `/`. Empty if there is none.
    pub fn in_repository(&self) -> String {
        self.nearest_with(".git").and_then(|top| inside(top, &self.path)).unwrap_or_default()
    }

    /// What a path argument may mean, relative to the root and with `/`: read from the working folder, then from the
    /// root. The root itself is the empty string. The path need not exist, and readings outside the root are dropped.
    pub fn readings(&self, argument: &str) -> Vec<String> {
        let bases = [&self.working_dir, &self.path];
        let mut readings: Vec<_> = bases.into_iter().filter_map(|base| self.relative(&base.join(argument))).collect();
        readings.dedup();
        readings
    }

    fn relative(&self, path: &Path) -> Option<String> {
        inside(&self.path, &normalize(path)).or_else(|| inside(&self.path, &path.canonicalize().ok()?))
    }

    fn nearest_with(&self, name: &str) -> Option<&Path> {
        self.path.ancestors().find(|folder| folder.join(name).exists())
    }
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
