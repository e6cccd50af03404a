//! The files that may be the first to load, on the way to an edited one.

use depgraph_core::{EdgeKind, FileId};
use rustc_hash::FxHashMap;

use crate::edit::Reason;
use crate::limits::MAX_ENTRY_FILES;
use crate::tree::{Tree, reach};

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub file: FileId,
    /// Whether a program may start here, so that it must have the same side effects. From any other file, it is enough
    /// that no name is used too early.
    pub is_start: bool,
}

/// Those of packages come first.
pub(crate) fn entries(tree: &Tree, edited: &[FileId]) -> Result<Vec<Entry>, Reason> {
    let importers = |file: FileId| {
        let edges =
            tree.graph.edges_to(file).filter(|edge| edge.evidence.iter().any(|it| it.runtime_kind() == EdgeKind::Load));
        edges.map(|edge| edge.from).filter(|&from| !tree.graph.file(from).test && !tree.only_declares(from))
    };
    let mut files = reach(edited, |file| importers(file).collect());
    if files.len() > MAX_ENTRY_FILES {
        return Err(format!(
            "over {MAX_ENTRY_FILES} files load the edited ones, too many to check the order of loading"
        ));
    }
    files.sort_by_key(|&file| (!tree.is_package_file(file), tree.folder(file).len()));

    // A tangle that nothing else imports may be entered anywhere, unless one of its files is known as the way in.
    let mut is_root_in_tangle = FxHashMap::default();
    for members in tree.tangles(true) {
        let has_way_in =
            |&file: &FileId| tree.graph.file(file).entry || importers(file).any(|it| !members.contains(&it));
        let is_open = !members.iter().any(has_way_in);
        is_root_in_tangle.extend(members.iter().map(|&file| (file, is_open)));
    }
    let is_root = |file: FileId| {
        let is_unimported = || !tree.graph.file(file).test && importers(file).next().is_none();
        tree.graph.file(file).entry || is_root_in_tangle.get(&file).copied().unwrap_or_else(is_unimported)
    };
    let entry = |file| Entry { file, is_start: !tree.profile(file).loading.starts_at_roots || is_root(file) };
    Ok(files.into_iter().map(entry).collect())
}
