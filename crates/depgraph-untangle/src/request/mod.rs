//! A move that the user asks for: of definitions to another file, or of a file or folder to another path.

mod definitions;
mod files;
mod mentions;
mod mocks;
mod old_names;

use std::path::Path;

use depgraph_core::{FileId, path};
use depgraph_extract::{Extractor, Project, Sources};

use crate::edit::{Change, Checked, Checker, Failure, SourceChange, Transaction};
use crate::parse::Parses;
use crate::text;
use crate::tree::{Tree, with_tree};
use crate::{Error, ErrorKind, Options};

/// What is to move. Paths are relative to the root, with `/`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Movable {
    /// Top-level definitions, each as the path of its file and its name.
    Definitions(Vec<(String, String)>),
    /// A file or a folder.
    Path(String),
}

/// One thing that a [`Move`] puts elsewhere.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Moved {
    /// The path of its file.
    pub file: String,
    /// Its name. `None` for the file itself.
    pub name: Option<String>,
    /// The path of its file afterwards.
    pub to: String,
    /// Whether it goes only because what was asked for needs it.
    pub is_taken_along: bool,
    /// Why it can still be imported from its old file, if it can.
    pub kept_because: Option<String>,
}

/// A move that has been checked, and can be shown or written.
#[derive(Debug)]
pub struct Move {
    moved: Vec<Moved>,
    transaction: Transaction,
    project: Project,
    sources: Sources,
}

impl Move {
    /// What goes where. Empty if only imports change.
    pub fn moved(&self) -> &[Moved] {
        &self.moved
    }

    /// Sorted by path.
    pub fn changes(&self) -> &[Change] {
        self.transaction.changes()
    }

    /// The project as the move leaves it.
    pub fn project(&self) -> &Project {
        &self.project
    }

    /// Its files as the move leaves them.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// All the changes as a unified diff, for `git apply` in the root. Credentials are masked.
    pub fn diff(&self) -> Vec<u8> {
        self.transaction.diff()
    }

    /// The files whose part of the [`diff`](Self::diff) has a masked credential, and so would be refused as a patch.
    pub fn masked_in_diff(&self) -> Vec<&str> {
        self.transaction.masked_in_diff()
    }

    /// Writes all the changes under `root`, or none: not if a file has changed since it was read, or a write fails.
    pub fn apply(&self, root: &Path) -> Result<(), Error> {
        self.transaction.write(root)
    }
}

/// Plans the move of `what` to the path `to`, and checks it. `project` must be what a [prepared](crate::prepare)
/// `extractor` gives for `sources`. A move that cannot be shown to be safe is an error that names the line in its way.
pub fn plan_move(
    project: &Project,
    extractor: &Extractor,
    sources: &Sources,
    what: &Movable,
    to: &str,
) -> Result<Move, Error> {
    let planned = with_tree(project, sources, &Options::default(), &Parses::default(), |tree| {
        if to.split('/').any(|part| matches!(part, "" | "." | "..") || part.contains('\\')) {
            return Err(Failure::from(format!("`{to}` is no path inside the root")));
        }
        let mut checker = Checker::new(tree, extractor);
        match what {
            Movable::Definitions(wanted) => definitions::plan(tree, &mut checker, wanted, to),
            Movable::Path(from) => files::plan(tree, &mut checker, from, to),
        }
    });
    match planned {
        Ok((moved, Checked { transaction, project, sources })) => Ok(Move { moved, transaction, project, sources }),
        Err(Failure::Refused(problem)) => Err(Error::new(ErrorKind::Refused, problem.reason)),
        Err(Failure::Error(error)) => Err(error),
    }
}

/// Adds an empty `__init__.py` to each folder that `path` newly makes inside a Python package.
fn make_packages(tree: &Tree, model: FileId, path: &str, change: &mut SourceChange) {
    let Some(package_file) = tree.profile(model).modules.package_file else { return };
    let exists = |folder: &&str| tree.project.paths().iter().any(|path| text::under(path, folder).is_some());
    let folders: Vec<_> = text::with_outer_folders(path::folder(path)).collect();
    let (new, old) = folders.split_at(folders.iter().position(exists).unwrap_or(folders.len()));
    if old.first().is_some_and(|folder| tree.graph.find(&text::join(folder, package_file)).is_some()) {
        for marker in new.iter().map(|folder| text::join(folder, package_file)) {
            if !change.touches(&marker) {
                change.create(&marker, tree.path(model), String::new());
            }
        }
    }
}
