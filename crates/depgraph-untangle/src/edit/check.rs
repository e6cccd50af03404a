//! Tries a change on an overlay, and turns it into a transaction if nothing gets worse.

use depgraph_extract::{Extractor, Project, Sources};

use super::baseline::Baseline;
use super::source_change::{FileEdits, Stage, Turns};
use super::{Change, Reason, SourceChange, Transaction, apply, encoding, steps};
use crate::tree::{Tree, with_tree};
use crate::{Error, ErrorKind};

/// Checks any number of changes to one version of the project.
pub(crate) struct Checker<'t, 'a> {
    tree: &'t Tree<'a>,
    extractor: &'t Extractor,
    baseline: Baseline<'t, 'a>,
}

/// A change that has passed, and the project as it leaves it.
pub(crate) struct Checked {
    pub transaction: Transaction,
    pub project: Project,
    pub sources: Sources,
}

pub(crate) enum Failure {
    /// The change is at fault.
    Refused(Problem),
    /// No change could be checked.
    Error(Error),
}

/// What is wrong with a change, and in which files.
pub(crate) struct Problem {
    pub reason: Reason,
    pub paths: Vec<String>,
    /// The file that would load differently, if that is what is wrong.
    pub culprit: Option<String>,
}

impl Problem {
    pub(crate) fn new(reason: impl Into<Reason>, paths: &[&str]) -> Self {
        Self { reason: reason.into(), paths: paths.iter().map(|&path| path.to_owned()).collect(), culprit: None }
    }
}

impl From<Reason> for Problem {
    fn from(reason: Reason) -> Self {
        Self::new(reason, &[])
    }
}

impl From<Reason> for Failure {
    fn from(reason: Reason) -> Self {
        Self::Refused(reason.into())
    }
}

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self::Refused(problem)
    }
}

impl<'t, 'a> Checker<'t, 'a> {
    /// `extractor` must be the one that gave `tree`.
    pub(crate) fn new(tree: &'t Tree<'a>, extractor: &'t Extractor) -> Self {
        Self { tree, extractor, baseline: Baseline::new(tree) }
    }

    /// `goal` is given the edited tree, and fails if the change has not done what it is for.
    pub(crate) fn check(
        &mut self,
        change: &SourceChange,
        goal: impl FnOnce(&Tree) -> Result<(), Problem>,
    ) -> Result<Checked, Failure> {
        let (mut changes, mut definitions) = (Vec::new(), Vec::new());
        for (path, file) in &change.files {
            changes.push(self.encode(path, file, Stage::Load)?);
            if file.has(Stage::Define) {
                definitions.push(self.encode(path, file, Stage::Define)?);
            }
        }
        // Whoever asks about a file also asks about the code that moves out of it.
        let mut options = self.tree.options.clone();
        if let Some(chosen) = &mut options.files {
            chosen.extend(change.origins().into_keys().map(str::to_owned));
        }

        let (project, sources) = self.analyse(&changes)?;
        let turns = change.turns.as_ref().map(|turns| self.in_turn(turns, &changes)).transpose()?;
        let steps = with_tree(&project, &sources, &options, &self.tree.parses, |after| {
            self.baseline.check_faults(after, change)?;
            if turns.is_none() {
                self.baseline.check_tangles(after, change)?;
            }
            goal(after)?;
            let check_halfway = self.baseline.check_loading(after, change)?;
            turns.map_or_else(|| steps::in_safe_order(change, &changes, &definitions, check_halfway), Ok)
        })?;
        Ok(Checked { transaction: Transaction { changes, steps }, project, sources })
    }

    fn in_turn(&self, turns: &Turns, changes: &[Change]) -> Result<Vec<Change>, Problem> {
        let mut bridges = Vec::new();
        for (path, text) in turns.last.iter().filter_map(|(path, bridge)| Some((path, bridge.as_ref()?))) {
            bridges.push(self.encode_text(path, path, text)?);
        }
        Ok(steps::in_turn(turns, changes, &bridges))
    }

    /// The file once its edits up to the stage `last` are made.
    fn encode(&self, path: &str, file: &FileEdits, last: Stage) -> Result<Change, Problem> {
        let (model, edits) = (file.origin.as_deref().unwrap_or(path), file.up_to(last));
        if file.is_renamed && edits.is_empty() {
            let bytes = self.tree.sources.read(model).map_err(|cause| format!("cannot read `{model}`: {cause}"))?;
            return Ok(Change {
                path: path.to_owned(),
                before: Some(bytes.clone()),
                after: bytes,
                renamed_from: file.origin.clone(),
            });
        }
        let change = self.encode_text(path, model, &apply(self.text_of(path), edits))?;
        Ok(match (&file.origin, file.is_renamed) {
            (Some(_), false) => Change { before: None, ..change },
            (renamed_from, _) => Change { renamed_from: renamed_from.clone(), ..change },
        })
    }

    /// The file at `model` with another `text`, to be written to `path`.
    fn encode_text(&self, path: &str, model: &str, text: &str) -> Result<Change, Problem> {
        let model_bytes = self.tree.sources.read(model).unwrap_or_default();
        let Some(after) = encoding::encode_like(&model_bytes, self.text_of(model), text) else {
            let reason =
                format!("`{model}` has bytes that do not decode, or lone carriage returns among its line endings");
            return Err(Problem::new(reason, &[path]));
        };
        Ok(Change { path: path.to_owned(), before: Some(model_bytes), after, renamed_from: None })
    }

    /// Empty for a new file.
    fn text_of(&self, path: &str) -> &str {
        self.tree.graph.find(path).map_or("", |file| self.tree.text(file))
    }

    /// The project as it would be after `changes`.
    fn analyse(&self, changes: &[Change]) -> Result<(Project, Sources), Failure> {
        let files = changes.iter().map(|change| (change.path.clone(), Some(change.after.clone())));
        let removed = changes.iter().filter_map(|change| Some((change.renamed_from.clone()?, None)));
        let sources = self.tree.sources.overlay(removed.chain(files));
        match self.extractor.run(&sources) {
            Ok(project) => Ok((project, sources)),
            Err(cause) => {
                Err(Failure::Error(Error::new(ErrorKind::Analysis, format!("cannot check the edits: {cause}"))))
            }
        }
    }
}
