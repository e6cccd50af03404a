//! How the product's code is spread over the folders directly inside one folder.

use std::collections::BTreeMap;

/// The folder directly inside `folder` that holds `path`, which must lie below `folder`.
pub(super) fn child_of<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let start = if folder.is_empty() { 0 } else { folder.len() + 1 };
    path[start..].find('/').map(|end| &path[..start + end])
}

/// A folder and the paths below it.
pub(super) struct Folder<'a> {
    pub(super) path: &'a str,
    pub(super) files: usize,
    /// How many files lie directly in it.
    pub(super) loose: usize,
    pub(super) children: BTreeMap<&'a str, Vec<&'a str>>,
}

impl<'a> Folder<'a> {
    pub(super) fn new(path: &'a str, files: &[&'a str]) -> Self {
        let mut folder = Self { path, files: files.len(), loose: 0, children: BTreeMap::new() };
        for &file in files {
            match child_of(path, file) {
                Some(child) => folder.children.entry(child).or_default().push(file),
                None => folder.loose += 1,
            }
        }
        folder
    }

    /// The folder at `path`, directly inside this one.
    pub(super) fn child(&self, path: &str) -> Option<Self> {
        self.children.get_key_value(path).map(|(path, files)| Self::new(path, files))
    }

    pub(super) fn largest_child(&self) -> Option<Self> {
        self.children.iter().max_by_key(|(_, files)| files.len()).map(|(path, files)| Self::new(path, files))
    }
}
