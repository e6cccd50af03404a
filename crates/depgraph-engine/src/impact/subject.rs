//! What `impact` and `tests` are asked about: targets, or a diff.

use depgraph_core::PackageReach;
use depgraph_extract::Extractor;
use depgraph_impact::ErrorKind::UnknownTarget;
use depgraph_impact::Seeds;
use depgraph_impact::git::Repository;

use super::diff::from_diff;
use crate::analysis::Analysis;
use crate::error::{Error, ErrorKind, Result};
use crate::reader::Reader;

/// Where a change starts.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    /// Files, folders, modules or domains; symbols (`name`, `Class.method`, `FILE::name`); `FILE:LINE`; or `package:NAME`.
    Targets(Vec<String>),
    /// What differs between the merge base with this revision and the working tree.
    Changed(String),
}

impl Subject {
    /// The base that takes in the last commit. In a repository's first commit, it makes every file new.
    pub const LAST_COMMIT: &str = "HEAD~1";

    /// [`Subject::Targets`], of which there must be at least one.
    pub fn targets(targets: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self::Targets(targets.into_iter().map(Into::into).collect())
    }

    /// [`Subject::Changed`]. `HEAD` gives the uncommitted work.
    pub fn changed(base: impl Into<String>) -> Self {
        Self::Changed(base.into())
    }

    /// The project, and where in it the change starts.
    pub(super) fn resolve(&self, reader: &Reader) -> Result<(Analysis, Seeds)> {
        let extractor = reader.use_extractor();
        match self {
            Self::Targets(targets) => from_targets(reader, &extractor, targets),
            Self::Changed(base) => from_diff(reader, &extractor, base),
        }
    }
}

fn from_targets(reader: &Reader, extractor: &Extractor, targets: &[String]) -> Result<(Analysis, Seeds)> {
    // The answer would be "safe, and no tests", for what is most likely a list that was lost on the way.
    if targets.is_empty() {
        return Err(Error::new(ErrorKind::Usage, "no target was given").with_help("name one, or ask what has changed"));
    }
    let analysis = reader.analyse_uses(extractor)?;
    let mut seeds = Seeds::new();
    seeds.set_inert(reader.inert(&analysis, &[])?);
    for target in targets {
        add_target(&mut seeds, reader, &analysis, target)?;
    }
    Ok((analysis, seeds))
}

/// What one target names in the project.
pub(crate) fn seeds_of(reader: &Reader, analysis: &Analysis, target: &str) -> Result<Seeds> {
    let mut seeds = Seeds::new();
    add_target(&mut seeds, reader, analysis, target)?;
    Ok(seeds)
}

fn package(reader: &Reader, analysis: &Analysis, name: &str) -> Result<PackageReach> {
    depgraph_extract::named_package(&analysis.project, &reader.sources(), name).map_err(|imported| {
        let error = Error::new(ErrorKind::Name, format!("no file imports or lists a package called `{name}`"));
        match depgraph_core::closest(name, imported.iter().map(String::as_str)) {
            Some(near) => error.with_help(format!("did you mean `package:{near}`?")),
            None => error.with_help("give the name of a third-party package, as its manifest or an import has it"),
        }
    })
}

fn add_target(seeds: &mut Seeds, reader: &Reader, analysis: &Analysis, target: &str) -> Result<()> {
    if let Some(name) = target.strip_prefix("package:") {
        seeds.add_package(target, package(reader, analysis, name)?);
        return Ok(());
    }
    let (graph, root) = (analysis.graph(), &reader.host.root);
    // A Windows drive has a colon too, so try each.
    for (path, rest) in target.match_indices(':').map(|(at, _)| target.split_at(at)).chain([(target, "")]) {
        if let Some(file) = root.readings(path).into_iter().find(|path| graph.find(path).is_some()) {
            return Ok(seeds.add_target(graph, &format!("{file}{rest}"))?);
        }
    }
    let readings = root.readings(target);
    let on_disk = readings.iter().find(|path| root.path().join(path).exists());
    let not_files = match analysis.files(target) {
        Ok(files) if !target.is_empty() => {
            let label = on_disk.map_or(target, |path| if path.is_empty() { "." } else { path });
            seeds.add_files(graph, label, files);
            return Ok(());
        }
        other => other.err(),
    };
    let is_skipped = |path: &str| graph.skipped().iter().any(|skipped| skipped.path == path);
    let is_asset = |path: &&String| analysis.project.paths().binary_search(path).is_ok() && !is_skipped(path);
    if let Some(path) = on_disk.filter(is_asset) {
        seeds.add_asset(graph, path);
        return Ok(());
    }
    seeds.add_target(graph, target).map_err(|error| match not_files {
        Some(cause) if error.kind() == UnknownTarget && (on_disk.is_some() || readings.is_empty()) => cause,
        _ if error.candidates().is_empty() => {
            Error::from(error).suggest(target, analysis.domains.list().iter().map(|domain| domain.name.as_str()))
        }
        _ => error.into(),
    })
}

/// The repository that `flag` needs.
pub(super) fn repository(reader: &Reader, flag: &str) -> Result<Repository> {
    Repository::open(reader.root()).map_err(|cause| {
        Error::new(ErrorKind::Git, format!("{flag} needs git: {cause}"))
            .with_help("run it inside a git work tree, or name targets instead")
    })
}
