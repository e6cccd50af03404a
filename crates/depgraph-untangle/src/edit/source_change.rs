//! What a refactoring wants done to the project's files.

use std::collections::BTreeMap;

use super::Edit;
use crate::load::Provenance;

/// Edits to any number of files, with what decides the order in which they can be written.
#[derive(Clone, Debug, Default)]
pub(crate) struct SourceChange {
    /// By path.
    pub(super) files: BTreeMap<String, FileEdits>,
    /// Pairs of paths, where the first may be written only after the second.
    pub(super) waits_for: Vec<(String, String)>,
    /// Files whose tangle at load time must get smaller.
    pub(super) untangles: Vec<String>,
    /// For a path and a name that moves there, the path that has it now.
    moved: BTreeMap<(String, String), String>,
    /// Set if the user asked for this very change, which may then make cycles, and says the order of its writes itself.
    pub(super) turns: Option<Turns>,
}

/// Which of the old files are written before the others, and which after.
#[derive(Clone, Debug, Default)]
pub(super) struct Turns {
    pub first: String,
    /// Each with the text that it has while the others are written, unless it keeps its old one.
    pub last: BTreeMap<String, Option<String>>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct FileEdits {
    /// For a new file, the one that its code comes from. It takes that one's encoding, and may have its faults.
    pub origin: Option<String>,
    /// Whether that one goes.
    pub is_renamed: bool,
    edits: Vec<(Stage, Edit)>,
}

/// When an edit can be written, the earliest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    /// It adds something that no code uses yet.
    Define,
    /// It uses what is defined by then, and changes nothing in how files load.
    Use,
    /// It may change what runs on import, and in which order.
    Load,
}

impl SourceChange {
    /// Adds a definition that no code uses yet, with the imports that its signature needs.
    pub(crate) fn define(&mut self, path: &str, edits: Vec<Edit>) {
        self.file(path).edits.extend(edits.into_iter().map(|edit| (Stage::Define, edit)));
    }

    /// Changes code in a way that leaves the loading of files alone. It may use what is [defined](Self::define).
    pub(crate) fn edit(&mut self, path: &str, edit: Edit) {
        self.file(path).edits.push((Stage::Use, edit));
    }

    /// Gives a file a new text, whose imports may differ, in place of any edits so far.
    pub(crate) fn rewrite(&mut self, path: &str, text: String) {
        self.file(path).edits = vec![(Stage::Load, Edit::replace_all(text))];
    }

    /// Makes a new file, of code that comes from the one at `origin`.
    pub(crate) fn create(&mut self, path: &str, origin: &str, text: String) {
        self.rewrite(path, text);
        self.file(path).origin = Some(origin.to_owned());
    }

    /// Moves a whole file. It can then be [rewritten](Self::rewrite) under its new path.
    pub(crate) fn rename(&mut self, old: &str, new: &str) {
        *self.file(new) = FileEdits { origin: Some(old.to_owned()), is_renamed: true, edits: Vec::new() };
    }

    /// Says that the top-level `names` go from one file to another.
    pub(crate) fn note_moved(&mut self, names: &[String], from: &str, to: &str) {
        self.moved.extend(names.iter().map(|name| ((to.to_owned(), name.clone()), from.to_owned())));
    }

    /// Makes this a change that the user asked for, which starts with the file at `first`.
    pub(crate) fn write_in_turn(&mut self, first: &str) {
        first.clone_into(&mut self.turns.get_or_insert_default().first);
    }

    /// Has the file written after all the others. With a `bridge`, it is given that text before them.
    pub(crate) fn write_last(&mut self, path: &str, bridge: Option<&str>) {
        self.turns.get_or_insert_default().last.insert(path.to_owned(), bridge.map(str::to_owned));
    }

    pub(super) fn provenance(&self) -> Provenance {
        let paths = |is_renamed: bool| {
            let files = self.files.iter().filter(|(_, file)| file.is_renamed == is_renamed);
            files.filter_map(|(path, file)| Some((path.clone(), file.origin.clone()?))).collect()
        };
        Provenance { origins: paths(false), renamed: paths(true), moved: self.moved.clone() }
    }

    /// For a `user` that takes from a new file what `origin` defines until it is written.
    pub(crate) fn write_after(&mut self, user: &str, origin: &str) {
        self.waits_for.push((user.to_owned(), origin.to_owned()));
    }

    /// Makes the check fail unless the tangle around the file gets smaller.
    pub(crate) fn must_untangle(&mut self, path: &str) {
        self.untangles.push(path.to_owned());
    }

    fn file(&mut self, path: &str) -> &mut FileEdits {
        self.files.entry(path.to_owned()).or_default()
    }

    pub(crate) fn touches(&self, path: &str) -> bool {
        self.files.contains_key(path)
    }

    pub(crate) fn creates(&self, path: &str) -> bool {
        self.files.get(path).is_some_and(|file| file.origin.is_some())
    }

    /// For each new file, the one that its code comes from.
    pub(super) fn origins(&self) -> BTreeMap<&str, &str> {
        self.files.iter().filter_map(|(path, file)| Some((path.as_str(), file.origin.as_deref()?))).collect()
    }

    /// Takes in all of `other`, or nothing if the two touch the same text. Says whether it did.
    pub(crate) fn try_merge(&mut self, other: &Self) -> bool {
        let clashes =
            |(path, theirs): (&String, &FileEdits)| self.files.get(path).is_some_and(|own| own.clash_with(theirs));
        if other.files.iter().any(clashes) {
            return false;
        }
        for (path, theirs) in &other.files {
            let own = self.file(path);
            own.origin.clone_from(&theirs.origin);
            own.edits.extend_from_slice(&theirs.edits);
        }
        self.waits_for.extend_from_slice(&other.waits_for);
        self.untangles.extend_from_slice(&other.untangles);
        self.moved.extend(other.moved.clone());
        true
    }
}

impl FileEdits {
    /// A file that moves whole loads from elsewhere, even if its text stays.
    pub(super) fn has(&self, stage: Stage) -> bool {
        (self.is_renamed && stage == Stage::Load) || self.edits.iter().any(|(own, _)| *own == stage)
    }

    /// The edits of `last` and of the stages before it.
    pub(super) fn up_to(&self, last: Stage) -> Vec<Edit> {
        self.edits.iter().filter(|(stage, _)| *stage <= last).map(|(_, edit)| edit.clone()).collect()
    }

    fn clash_with(&self, other: &Self) -> bool {
        self.edits.iter().any(|(_, own)| other.edits.iter().any(|(_, theirs)| own.clashes_with(theirs)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::edit::apply;

    fn editing(path: &str, edit: Edit) -> SourceChange {
        let mut change = SourceChange::default();
        change.edit(path, edit);
        change
    }

    #[test]
    fn changes_merge_whole_or_not_at_all() {
        let mut all = editing("a", Edit::replace(&(0..3), "1"));
        assert!(all.try_merge(&editing("a", Edit::replace(&(0..3), "1"))));
        assert!(all.try_merge(&editing("a", Edit::replace(&(4..7), "2"))));

        let mut overlapping = editing("a", Edit::replace(&(2..5), "3"));
        overlapping.edit("b", Edit::insert(0, 0, "4"));
        assert!(!all.try_merge(&overlapping));
        assert!(!all.touches("b"));
        assert_eq!(apply("one two", all.files["a"].up_to(Stage::Load)), "1 2");
    }

    #[test]
    fn a_rewritten_file_takes_no_other_edit_and_keeps_its_own_line_endings() {
        let mut rewrite = SourceChange::default();
        rewrite.rewrite("a", "x\r\ny\n".to_owned());
        assert!(!rewrite.clone().try_merge(&rewrite));
        assert!(!rewrite.try_merge(&editing("a", Edit::insert(0, 0, "z"))));
        assert!(!editing("a", Edit::insert(0, 0, "z")).try_merge(&rewrite));
        assert_eq!(apply("old\r\n", rewrite.files["a"].up_to(Stage::Load)), "x\r\ny\n");
    }
}
