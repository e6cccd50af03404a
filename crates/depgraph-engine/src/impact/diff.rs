//! Where a change starts, from both revisions and what differs between them.

use depgraph_core::Graph;
use depgraph_extract::{Extractor, Project, changed_packages};
use depgraph_impact::Seeds;
use depgraph_impact::git::{ChangedFile, Diff};

use super::subject::{Subject, repository};
use crate::analysis::Analysis;
use crate::error::Result;
use crate::reader::Reader;
use crate::revision::Revision;

pub(super) fn from_diff(reader: &Reader, extractor: &Extractor, base: &str) -> Result<(Analysis, Seeds)> {
    let revision = Revision::base_of(reader, diff_since(reader, base)?);
    let analysis = reader.analyse_uses(extractor)?;
    let old_project = revision.linked_project(reader, extractor)?;

    let mut files = revision.diff.files;
    // Running the tests writes these, and they only repeat the source.
    files.retain(|file| !file.path().split('/').any(|folder| folder == "__pycache__"));
    for file in &mut files {
        if !is_seen(file, old_project.as_ref(), &analysis.project) {
            file.mark_excluded();
        }
    }

    let (sources, nothing) = (reader.sources(), Graph::default());
    let read_old = |path: &str| revision.sources.read_text(path).ok();
    let read_new = |path: &str| sources.read_text(path).ok();
    let before = depgraph_impact::Revision::new(old_project.as_ref().map_or(&nothing, Project::graph), &read_old);
    let after = depgraph_impact::Revision::new(analysis.graph(), &read_new);
    let mut seeds = Seeds::from_diff(before, after, &files, depgraph_extract::tokens);
    seeds.trace_packages(&files, |path| changed_packages(&analysis.project, &revision.sources, &sources, path));
    seeds.set_inert(reader.inert(&analysis, &files.iter().map(ChangedFile::path).collect::<Vec<_>>())?);
    Ok((analysis, seeds))
}

fn diff_since(reader: &Reader, base: &str) -> Result<Diff> {
    let repository = repository(reader, "--changed")?;
    if base == Subject::LAST_COMMIT && repository.is_at_first_commit() {
        reader
            .warn("HEAD has no parent, so every file counts as new; give `--changed HEAD` for uncommitted work alone");
        return Ok(repository.diff_since_nothing()?);
    }
    Ok(repository.diff(base)?)
}

/// Whether `file` is part of the project, or was until it was deleted.
fn is_seen(file: &ChangedFile, old: Option<&Project>, new: &Project) -> bool {
    match (&file.new_path, &file.old_path, old) {
        (Some(path), ..) => belongs_to(new, path),
        (None, Some(path), Some(old)) => belongs_to(old, path),
        _ => false,
    }
}

/// False for what the user has excluded or ignored. Skipped code, such as a vendored package, still runs.
fn belongs_to(project: &Project, path: &str) -> bool {
    let is_skipped =
        |path: &str| project.graph().skipped().binary_search_by(|skip| skip.path.as_str().cmp(path)).is_ok();
    let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
    project.paths().binary_search_by(|known| known.as_str().cmp(path)).is_ok() || folders.chain([path]).any(is_skipped)
}
