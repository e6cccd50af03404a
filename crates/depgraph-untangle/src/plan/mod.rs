//! Makes a plan in rounds. Each round takes the repairs that do not touch the same text, tries them on an overlay,
//! and goes on from there if nothing got worse. A repair that fails is declined, with what it would have broken.
//! The rounds end when nothing is left to repair, which is why a second run changes nothing.

mod diff;
mod encoding;
mod leftovers;
mod steps;
mod verify;
mod write;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use depgraph_core::Diagnostic;
use depgraph_extract::{Extractor, Project, Sources};

pub use self::leftovers::tidy_up;
use self::verify::Baseline;
use crate::edit::{self, Edit, Reason, Repair};
use crate::finding::{self, Finding, Key, Subject};
use crate::tree::{Modules, Tree};
use crate::{Error, ErrorKind, Options};

/// Every round removes a finding or shrinks a tangle. Should repairs ever feed each other, this ends it.
const MOST_ROUNDS: usize = 100;

/// Checked edits, and what could not be repaired.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plan {
    repaired: Vec<Repaired>,
    declined: Vec<Declined>,
    changes: Vec<Change>,
    /// The way to `changes`, one write at a time, with a program that runs after each.
    steps: Vec<Change>,
}

/// A finding that the plan removes. A tangle may only shrink, and what is left of it is then [`Declined`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Repaired {
    /// Its help says what is done.
    pub finding: Diagnostic,
}

/// A warning or critical finding that the plan leaves alone.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Declined {
    /// Its help says what a person could do.
    pub finding: Diagnostic,
    /// Why no edit is made.
    pub reason: String,
    /// Whether all that is missing is the file's path in [`Options::split_anyway`].
    pub needs_consent: bool,
}

/// A file before and after.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// Relative to the root, with `/`.
    pub path: String,
    /// As it was read. `None` for a new file.
    pub before: Option<Vec<u8>>,
    /// In the same encoding.
    pub after: Vec<u8>,
}

impl Plan {
    /// In the order in which they are made.
    pub fn repaired(&self) -> &[Repaired] {
        &self.repaired
    }

    /// The worst first.
    pub fn declined(&self) -> &[Declined] {
        &self.declined
    }

    /// Sorted by path.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// All the changes as a unified diff, for `git apply` or `patch -p1` in the root. Credentials are masked.
    pub fn diff(&self) -> Vec<u8> {
        self.changes.iter().flat_map(|change| diff::unified(change).bytes).collect()
    }

    /// The files whose part of the [`diff`](Self::diff) has a masked credential, and so would be refused as a patch.
    pub fn masked_in_diff(&self) -> Vec<&str> {
        self.changes
            .iter()
            .filter(|change| diff::unified(change).is_masked)
            .map(|change| change.path.as_str())
            .collect()
    }

    /// Writes all the changes under `root`, or none: not if a file has changed since it was read, or a write fails.
    /// If the process is killed, the program still runs, and [`tidy_up`] removes what was left.
    pub fn apply(&self, root: &Path) -> Result<(), Error> {
        write::all_or_nothing(root, &self.changes, &self.steps)
    }
}

/// Plans the repair of all that can be shown to be safe. `project` must be what `extractor` gives for `sources`.
pub fn plan(project: &Project, extractor: &Extractor, sources: &Sources, options: &Options) -> Result<Plan, Error> {
    let (mut project, mut sources) = (Cow::Borrowed(project), sources.clone());
    let (mut plan, mut refused) = (Plan::default(), BTreeMap::new());
    let mut changes: BTreeMap<String, Change> = BTreeMap::new();
    let (modules, mut progress) = (Modules::default(), 0);
    for number in 0.. {
        let tree = Tree::new(&project, &sources, options).sharing(&modules);
        let has_old_refusals = !refused.is_empty();
        let mut round = Round::new(&tree, extractor, &modules, &mut refused);
        if number == MOST_ROUNDS {
            plan.declined = round.give_up();
            break;
        }
        let outcome = round.run()?;
        plan.declined = round.declined;
        let Some(outcome) = outcome else {
            // What was refused may pass now that other repairs are in.
            if !has_old_refusals || std::mem::replace(&mut progress, plan.repaired.len()) == plan.repaired.len() {
                break;
            }
            refused.clear();
            continue;
        };
        plan.repaired.extend(outcome.repaired);
        plan.steps.extend(outcome.steps);
        for change in outcome.changes {
            let before = changes.remove(&change.path).map_or(change.before, |earlier| earlier.before);
            changes.insert(change.path.clone(), Change { before, ..change });
        }
        (project, sources) = (Cow::Owned(outcome.project), outcome.sources);
    }
    plan.declined.sort_by_key(|declined| std::cmp::Reverse(declined.finding.severity));
    Ok(Plan { changes: changes.into_values().collect(), ..plan })
}

struct Candidate<'a> {
    finding: Finding<'a>,
    repair: Repair,
}

struct Round<'r, 'a> {
    tree: &'r Tree<'a>,
    extractor: &'r Extractor,
    modules: &'r Modules,
    baseline: Baseline<'r, 'a>,
    candidates: Vec<Candidate<'a>>,
    declined: Vec<Declined>,
    /// What failed its check in this round or an earlier one.
    refused: &'r mut BTreeMap<Key, Reason>,
}

struct Outcome {
    repaired: Vec<Repaired>,
    changes: Vec<Change>,
    steps: Vec<Change>,
    project: Project,
    sources: Sources,
}

/// What is wrong with some edits, and in which files.
struct Problem {
    reason: Reason,
    paths: Vec<String>,
}

impl<'r, 'a> Round<'r, 'a> {
    fn new(
        tree: &'r Tree<'a>,
        extractor: &'r Extractor,
        modules: &'r Modules,
        refused: &'r mut BTreeMap<Key, Reason>,
    ) -> Self {
        let findings = finding::with_remedies(tree);
        let baseline = Baseline::new(tree, verify::count(findings.iter().map(|(finding, _)| finding)));
        let mut round =
            Self { tree, extractor, modules, baseline, candidates: Vec::new(), declined: Vec::new(), refused };
        for (finding, repair) in findings {
            let Some(repair) = repair else { continue };
            let repair = round.refused.get(&finding.key()).cloned().map_or(repair, Err);
            let (reason, needs_consent) = match (repair, too_large(tree, &finding)) {
                (Ok(repair), None) => {
                    round.candidates.push(Candidate { finding, repair });
                    continue;
                }
                (Ok(_), Some(reason)) => (reason, true),
                (Err(reason), _) => (reason, false),
            };
            round.declined.push(Declined { finding: finding.diagnostic, reason, needs_consent });
        }
        round
    }

    /// Declines all that is left.
    fn give_up(mut self) -> Vec<Declined> {
        self.declined.extend(self.candidates.into_iter().map(|candidate| Declined {
            finding: candidate.finding.diagnostic,
            reason: format!("one run makes at most {MOST_ROUNDS} rounds of repairs; run it again for more"),
            needs_consent: false,
        }));
        self.declined
    }

    /// `None` if nothing more can be repaired.
    fn run(&mut self) -> Result<Option<Outcome>, Error> {
        let mut batch = self.compatible();
        while !batch.is_empty() {
            let problem = match self.attempt(&batch)? {
                Ok(outcome) => return Ok(Some(outcome)),
                Err(problem) => problem,
            };
            let touches = |&index: &usize| {
                self.candidates[index].repair.paths().any(|it| problem.paths.iter().any(|path| path == it))
            };
            let mut suspects: Vec<_> = batch.iter().copied().filter(touches).collect();
            if suspects.is_empty() {
                suspects = batch;
            }
            if let [culprit] = suspects[..] {
                let Candidate { finding, .. } = self.candidates.remove(culprit);
                self.refused.insert(finding.key(), problem.reason.clone());
                self.declined.push(Declined {
                    finding: finding.diagnostic,
                    reason: problem.reason,
                    needs_consent: false,
                });
                batch = self.compatible();
            } else {
                suspects.truncate(suspects.len() / 2);
                batch = suspects;
            }
        }
        Ok(None)
    }

    /// The candidates that touch no text that an earlier one does.
    fn compatible(&self) -> Vec<usize> {
        // `None` for a file that is rewritten whole.
        let mut claimed: BTreeMap<&str, Option<Vec<&Edit>>> = BTreeMap::new();
        let mut batch = Vec::new();
        for (index, Candidate { repair, .. }) in self.candidates.iter().enumerate() {
            let is_clear = |(path, edits): (&String, &Vec<Edit>)| match claimed.get(path.as_str()) {
                Some(Some(others)) => !edits.iter().any(|edit| others.iter().any(|other| edit.clashes_with(other))),
                claim => claim.is_none(),
            };
            if repair.edits.iter().all(is_clear)
                && repair.rewrites.keys().all(|path| !claimed.contains_key(path.as_str()))
            {
                claimed.extend(repair.rewrites.keys().map(|path| (path.as_str(), None)));
                for (path, edits) in &repair.edits {
                    claimed.entry(path).or_default().get_or_insert_default().extend(edits);
                }
                batch.push(index);
            }
        }
        batch
    }

    fn attempt(&mut self, batch: &[usize]) -> Result<Result<Outcome, Problem>, Error> {
        let chosen: Vec<_> = batch.iter().map(|&index| &self.candidates[index]).collect();
        let changes = match changes(self.tree, &chosen) {
            Ok(changes) => changes,
            Err(problem) => return Ok(Err(problem)),
        };
        let (project, sources) = analyse(self.tree, self.extractor, &changes)?;
        let mut options = self.tree.options.clone();
        options
            .files
            .iter_mut()
            .for_each(|paths| paths.extend(changes.iter().filter(|it| it.before.is_none()).map(|it| it.path.clone())));
        let checked = self.baseline.check(&Tree::new(&project, &sources, &options).sharing(self.modules), &chosen);
        if let Err(problem) = checked {
            return Ok(Err(problem));
        }
        let steps = steps::in_safe_order(self.tree, &chosen, &changes, |written| {
            let (project, sources) = analyse(self.tree, self.extractor, written)?;
            let halfway = Tree::new(&project, &sources, &options).sharing(self.modules);
            Ok(self.baseline.check_loading(&halfway, &chosen))
        })?;
        let repaired = chosen.iter().map(|one| Repaired { finding: one.finding.diagnostic.clone() }).collect();
        Ok(steps.map(|steps| Outcome { repaired, changes, steps, project, sources }))
    }
}

/// The project as it would be after `changes`.
fn analyse(tree: &Tree, extractor: &Extractor, changes: &[Change]) -> Result<(Project, Sources), Error> {
    let sources = tree.sources.overlay(changes.iter().map(|change| (change.path.clone(), Some(change.after.clone()))));
    match extractor.run(&sources) {
        Ok(project) => Ok((project, sources)),
        Err(cause) => Err(Error::new(ErrorKind::Analysis, format!("cannot check the edits: {cause}"))),
    }
}

fn changes(tree: &Tree, chosen: &[&Candidate]) -> Result<Vec<Change>, Problem> {
    let mut changes = edited(tree, chosen.iter().flat_map(|one| &one.repair.edits))?;
    for Candidate { repair, .. } in chosen {
        for (path, text) in &repair.rewrites {
            changes.push(change(tree, path, repair.origins.get(path), text)?);
        }
    }
    Ok(changes)
}

/// One change for each file that has edits.
fn edited<'e>(tree: &Tree, edits: impl Iterator<Item = (&'e String, &'e Vec<Edit>)>) -> Result<Vec<Change>, Problem> {
    let mut by_path: BTreeMap<&String, Vec<Edit>> = BTreeMap::new();
    for (path, own) in edits {
        by_path.entry(path).or_default().extend(own.iter().cloned());
    }
    by_path
        .into_iter()
        .map(|(path, edits)| change(tree, path, None, &edit::apply(text_of(tree, path), edits)))
        .collect()
}

/// A new file takes the encoding of its `origin`.
fn change(tree: &Tree, path: &str, origin: Option<&String>, text: &str) -> Result<Change, Problem> {
    let model = origin.map_or(path, String::as_str);
    let bytes = tree.sources.read(model).unwrap_or_default();
    let after = encoding::encode_like(&bytes, text_of(tree, model), text).ok_or_else(|| Problem {
        reason: format!("`{model}` has bytes that do not decode, or lone carriage returns among its line endings"),
        paths: vec![path.to_owned()],
    })?;
    Ok(Change { path: path.to_owned(), before: origin.is_none().then_some(bytes), after })
}

fn text_of<'t>(tree: &'t Tree, path: &str) -> &'t str {
    tree.graph.find(path).map_or("", |file| tree.text(file))
}

/// Why a hub needs consent to be split, if it does.
fn too_large(tree: &Tree, finding: &Finding) -> Option<Reason> {
    let Subject::Hub(file) = finding.subject else { return None };
    let (file, limit) = (tree.graph.file(file), tree.options.large_file_lines);
    (file.lines > limit && !tree.options.split_anyway.contains(&file.path))
        .then(|| format!("the file has {} lines, and one of over {limit} is split only on request", file.lines))
}
