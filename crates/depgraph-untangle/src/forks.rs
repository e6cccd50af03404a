//! Folders that hold a copy of another project, whose structure is not this project's to change.

use depgraph_core::{FileId, path};

use crate::text::{self, is_listed};
use crate::tree::Tree;

/// The folders below the root that have a licence file.
pub(crate) struct Forks<'a>(Vec<&'a str>);

impl<'a> Forks<'a> {
    pub(crate) fn new(tree: &Tree<'a>) -> Self {
        let licences = tree.project.paths().iter().filter(|it| is_licence(path::file_name(it)));
        Self(licences.map(|it| path::folder(it)).filter(|folder| !folder.is_empty()).collect())
    }

    /// A member of the workspace has a licence file because it is published, so only a folder inside it counts.
    pub(crate) fn hold(&self, tree: &Tree, file: FileId) -> bool {
        let is_around = |folder: &&str| text::under(tree.path(file), folder).is_some();
        self.0.iter().copied().filter(is_around).any(|folder| folder.len() > tree.package(file).len())
    }
}

fn is_licence(name: &str) -> bool {
    let (stem, extension) = name.split_once('.').unwrap_or((name, "txt"));
    is_listed("txt md rst", extension) && stem.split(['-', '_']).any(|it| is_listed("LICENSE LICENCE COPYING", it))
}
