//! The subject of `--changed`: both revisions, and what differs between them.

use depgraph_core::Graph;
use depgraph_extract::Project;
use depgraph_impact::{Revision, Seeds};

use super::subject::{Start, extractor, repository};
use crate::error::Result;
use crate::session::Session;

pub(super) const DEFAULT_BASE: &str = "HEAD~1";

pub(super) fn from_diff(session: &Session, base: &str) -> Result<Start> {
    let repository = repository(session, "--changed")?;
    let mut diff = if base == DEFAULT_BASE && repository.is_at_first_commit() {
        session
            .warn("HEAD has no parent, so every file counts as new; give `--changed HEAD` for uncommitted work alone");
        repository.diff_since_nothing()?
    } else {
        repository.diff(base)?
    };
    let extractor = extractor(session)?.symbols(true);
    let analysis = session.analyse_with(&extractor)?;
    let (sources, nothing) = (session.sources(), Graph::default());
    let old_sources = sources.revision(diff.base_overlay());
    let old_project = match session.progress("Reading the base revision", || extractor.run(&old_sources)) {
        Err(error) if error.kind() == depgraph_extract::ErrorKind::NoSource => None,
        other => Some(other?),
    };
    // Running the tests writes these, and they only repeat the source.
    diff.files.retain(|file| !file.path().split('/').any(|folder| folder == "__pycache__"));
    for file in &mut diff.files {
        let is_in_base = |path: &String| old_project.as_ref().is_some_and(|project| belongs_to(project, path));
        let is_seen = match &file.new_path {
            Some(path) => belongs_to(&analysis.project, path),
            None => file.old_path.iter().any(is_in_base),
        };
        if !is_seen {
            file.mark_excluded();
        }
    }
    let read_old = |path: &str| old_sources.read_text(path).ok();
    let read_new = |path: &str| sources.read_text(path).ok();
    let before = Revision::new(old_project.as_ref().map_or(&nothing, Project::graph), &read_old);
    let seeds =
        Seeds::from_diff(before, Revision::new(analysis.graph(), &read_new), &diff.files, depgraph_extract::tokens);
    Ok(Start { analysis, seeds, base: Some(base.to_owned()) })
}

/// False for what the user has excluded or ignored. Skipped code, such as a vendored package, still runs.
fn belongs_to(project: &Project, path: &str) -> bool {
    let is_skipped =
        |path: &str| project.graph().skipped().binary_search_by(|skip| skip.path.as_str().cmp(path)).is_ok();
    let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
    project.paths().binary_search_by(|known| known.as_str().cmp(path)).is_ok() || folders.chain([path]).any(is_skipped)
}
