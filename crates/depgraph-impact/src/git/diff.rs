//! The files that differ between a commit and the working tree, as a value.

use std::collections::BTreeMap;

/// A file that differs between two versions of a tree.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ChangedFile {
    /// Its earlier path, or `None` if it is new.
    pub old_path: Option<String>,
    /// Its path now, or `None` if it is deleted.
    pub new_path: Option<String>,
    pub(crate) blind_spot: Option<BlindSpot>,
}

/// Why comparing two texts does not tell what a change does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BlindSpot {
    /// It was a symbolic link, or is one now.
    Link,
    /// It is a submodule or a nested repository whose files cannot be compared.
    Repository,
    /// It has become executable, or no longer is.
    Mode,
    /// A sparse checkout lacks it, or its name is not UTF-8.
    NotOnDisk,
    /// It lies outside the root, so its path starts with `../`.
    OutsideRoot,
    /// The user leaves it out of the analysis.
    Excluded,
}

impl ChangedFile {
    /// A file that went from `old_path` to `new_path`.
    pub fn new(old_path: Option<String>, new_path: Option<String>) -> Self {
        Self { old_path, new_path, blind_spot: None }
    }

    /// Says that the user leaves it out of the analysis, so that no graph shows what it reaches.
    #[doc(hidden)]
    pub fn mark_excluded(&mut self) {
        self.blind_spot.get_or_insert(BlindSpot::Excluded);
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
    /// Sorted by path. Those elsewhere in the repository start with `../`.
    pub files: Vec<ChangedFile>,
    /// By their paths in the commit.
    pub(super) old_contents: BTreeMap<String, Vec<u8>>,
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
