//! What a run leaves behind if it is killed while it writes, and how the next one removes that.
//!
//! Drafts are hidden files beside their targets. Each new file also has a hidden receipt until the last write is done.
//! Nothing is rolled back or forward, since the user may have gone on working: the program runs as it is.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use depgraph_core::path;
use depgraph_extract::{Project, Sources};

use crate::text;
use crate::{Error, ErrorKind};

pub(super) const PREFIX: &str = ".depgraph-";
pub(super) const DRAFT: &str = ".draft";
/// After the prefix and the new file's name. It holds a copy of that file.
pub(super) const RECEIPT: &str = ".created";

/// Keeps other runs from writing or tidying under `root` until it is dropped, where a folder can be locked.
pub(super) fn lock(root: &Path) -> Option<fs::File> {
    fs::File::open(root).ok().filter(|folder| folder.lock().is_ok())
}

/// Removes what a killed [`Plan::apply`](crate::Plan::apply) left under `root`: its drafts, and new files that nothing
/// has come to use. `project` is the analysis of `root`. Gives the paths that it removed.
pub fn tidy_up(root: &Path, project: &Project) -> Result<Vec<String>, Error> {
    let _lock = lock(root);
    let graph = project.graph();
    let folders: BTreeSet<_> = graph.files().iter().map(|file| path::folder(&file.path)).collect();
    let (mut hidden, mut created) = (Vec::new(), BTreeSet::new());
    for folder in folders {
        let path_of = |name: &str| text::join(folder, name);
        for entry in fs::read_dir(root.join(folder)).into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            let Some(rest) = name.strip_prefix(PREFIX) else { continue };
            if !entry.file_type().is_ok_and(|kind| kind.is_file()) {
                continue;
            }
            if let Some(path) = rest.strip_suffix(RECEIPT).map(path_of) {
                let is_as_written = || fs::read(root.join(&path)).ok() == fs::read(entry.path()).ok();
                if graph.find(&path).is_some() && is_as_written() {
                    created.insert(path);
                }
            } else if !rest.ends_with(DRAFT) {
                continue;
            }
            hidden.push(path_of(&name));
        }
    }
    while let Some(used) = created.iter().find(|path| is_used(root, project, path, &created)).cloned() {
        created.remove(&used);
    }
    // Receipts go last, in case this run is killed too.
    let paths: Vec<_> = created.into_iter().chain(hidden).collect();
    for path in &paths {
        fs::remove_file(root.join(path)).map_err(|cause| {
            Error::new(ErrorKind::Write, format!("cannot remove `{path}`, which an interrupted run left: {cause}"))
        })?;
    }
    Ok(paths)
}

/// Whether any file but those that were `created` imports the one at `path`.
fn is_used(root: &Path, project: &Project, path: &str, created: &BTreeSet<String>) -> bool {
    let graph = project.graph();
    let mut importers = graph.find(path).into_iter().flat_map(|file| graph.edges_to(file));
    if importers.any(|edge| !created.contains(&graph.file(edge.from).path)) {
        return true;
    }
    // The file that gave up the code lies beside it, and may be left out of this analysis.
    let (folder, sources) = (path::folder(path), Sources::folder(root));
    let mut siblings = fs::read_dir(root.join(folder)).into_iter().flatten().flatten();
    siblings.any(|entry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        let other = text::join(folder, &name);
        Path::new(&name).extension() == Path::new(path).extension()
            && !created.contains(&other)
            && sources.read_text(&other).is_ok_and(|code| code.contains(text::module_name(path)))
    })
}
