//! What `impact` and `tests` are asked about: targets, or a diff.

use depgraph_extract::{Extractor, Sources};
use depgraph_impact::git::Repository;
use depgraph_impact::{ErrorKind, Seeds};
use depgraph_render::internal::count;

use super::diff::{DEFAULT_BASE, from_diff};
use crate::analysis::Analysis;
use crate::error::{Error, Result};
use crate::root;
use crate::session::Session;

const SHOWN_CANDIDATES: usize = 20;

#[derive(Debug, Default, clap::Args)]
#[group(required = true, multiple = true)]
pub struct Subject {
    /// A file, folder, module or domain; a symbol (name, Class.method, `FILE::name`); or `FILE:LINE`
    #[arg(value_name = "TARGET")]
    pub targets: Vec<String>,
    /// The same as naming them without the flag
    #[arg(long = "target", value_name = "TARGET", num_args = 1..)]
    pub flagged: Vec<String>,
    /// Start from what differs between the merge base with BASE and the working tree [default: HEAD~1]
    #[arg(long, value_name = "BASE", num_args = 0..=1, default_missing_value = DEFAULT_BASE)]
    #[arg(conflicts_with_all = ["targets", "flagged"])]
    pub changed: Option<String>,
}

/// The project, and where in it the change starts.
pub(super) struct Start {
    pub analysis: Analysis,
    pub seeds: Seeds,
    /// The revision that was compared.
    pub base: Option<String>,
}

impl Subject {
    pub(super) fn all_targets(&self) -> impl Iterator<Item = &str> {
        self.targets.iter().chain(&self.flagged).map(String::as_str)
    }

    pub(super) fn resolve(&self, session: &Session) -> Result<Start> {
        if let Some(base) = &self.changed {
            return from_diff(session, base);
        }
        let analysis = session.analyse_with(&extractor(session)?)?;
        let mut seeds = Seeds::new();
        for target in self.all_targets() {
            add_target(&mut seeds, session, &analysis, target)?;
        }
        Ok(Start { analysis, seeds, base: None })
    }
}

/// Only symbols show the unseen callers, and a change to a handler reaches its HTTP callers.
pub(super) fn extractor(session: &Session) -> Result<Extractor> {
    Ok(session.extractor()?.symbols(true).http(true))
}

fn add_target(seeds: &mut Seeds, session: &Session, analysis: &Analysis, target: &str) -> Result<()> {
    let graph = analysis.graph();
    // A Windows drive has a colon too, so try each.
    for (path, rest) in target.match_indices(':').map(|(at, _)| target.split_at(at)).chain([(target, "")]) {
        if let Some(file) = root::readings(session.root(), path).into_iter().find(|path| graph.find(path).is_some()) {
            return Ok(seeds.add_target(graph, &format!("{file}{rest}"))?);
        }
    }
    let readings = root::readings(session.root(), target);
    let on_disk = readings.iter().find(|path| session.root().join(path).exists());
    let not_files = match analysis.files(target) {
        Ok(files) if !target.is_empty() => {
            let label = on_disk.map_or(target, |path| if path.is_empty() { "." } else { path });
            seeds.add_files(graph, label, files);
            return Ok(());
        }
        other => other.err(),
    };
    let is_skipped = |path: &str| graph.skipped().iter().any(|skipped| skipped.path == path);
    if let Some(path) = on_disk.filter(|path| analysis.project.paths().binary_search(path).is_ok() && !is_skipped(path))
    {
        seeds.add_asset(graph, path);
        return Ok(());
    }
    seeds.add_target(graph, target).map_err(|error| match not_files {
        Some(cause) if error.kind() == ErrorKind::UnknownTarget && (on_disk.is_some() || readings.is_empty()) => cause,
        _ if error.candidates().is_empty() => {
            Error::from(error).suggest(target, analysis.domains.list().iter().map(|domain| domain.name.as_str()))
        }
        _ => error.into(),
    })
}

pub(super) fn repository(session: &Session, flag: &str) -> Result<Repository> {
    Repository::open(session.root()).map_err(|cause| {
        Error::new(format!("{flag} needs git: {cause}")).help("run it inside a git work tree, or name targets instead")
    })
}

/// The text of a file, unless it is binary.
pub(super) fn searchable_text(sources: &Sources, path: &str) -> Option<String> {
    sources.read_text(path).ok().filter(|text| !text.contains('\0'))
}

impl From<depgraph_impact::Error> for Error {
    fn from(cause: depgraph_impact::Error) -> Self {
        let candidates = cause.candidates();
        let rest = candidates.len().saturating_sub(SHOWN_CANDIDATES);
        let more = (rest > 0).then(|| format!("and {}", count(rest, "other")));
        Self::new(cause.to_string()).details(candidates.iter().take(SHOWN_CANDIDATES).cloned().chain(more))
    }
}
