//! Makes a plan in rounds. Each round takes the repairs that do not touch the same text, tries them on an overlay,
//! and goes on from there if nothing got worse. A repair that fails is declined, with what it would have broken.
//! The rounds end when nothing is left to repair, which is why a second run changes nothing.

mod diff;
mod encoding;
mod verify;
mod write;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use depgraph_core::Diagnostic;
use depgraph_extract::{Extractor, Project, Sources};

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

    /// All the changes as a unified diff, for `git apply` or `patch -p1` in the root.
    pub fn diff(&self) -> Vec<u8> {
        self.changes.iter().flat_map(diff::unified).collect()
    }

    /// Writes all the changes under `root`, or none: not if a file has changed since it was read, or a write fails.
    pub fn apply(&self, root: &Path) -> Result<(), Error> {
        write::all_or_nothing(root, &self.changes)
    }
}

/// Plans the repair of all that can be shown to be safe. `project` must be what `extractor` gives for `sources`.
pub fn plan(project: &Project, extractor: &Extractor, sources: &Sources, options: &Options) -> Result<Plan, Error> {
    let (mut project, mut sources) = (Cow::Borrowed(project), sources.clone());
    let (mut plan, mut refused) = (Plan::default(), BTreeMap::new());
    let mut changes: BTreeMap<String, Change> = BTreeMap::new();
    let (modules, mut progress) = (Modules::default(), 0);
    for _ in 0..MOST_ROUNDS {
        let tree = Tree::new(&project, &sources, options).sharing(&modules);
        let has_old_refusals = !refused.is_empty();
        let mut round = Round::new(&tree, extractor, &modules, &mut refused);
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
        let changes = match self.changes(&chosen) {
            Ok(changes) => changes,
            Err(problem) => return Ok(Err(problem)),
        };
        let sources =
            self.tree.sources.overlay(changes.iter().map(|change| (change.path.clone(), Some(change.after.clone()))));
        let project = self
            .extractor
            .run(&sources)
            .map_err(|cause| Error::new(ErrorKind::Analysis, format!("cannot check the edits: {cause}")))?;
        let mut options = self.tree.options.clone();
        options
            .files
            .iter_mut()
            .for_each(|paths| paths.extend(changes.iter().filter(|it| it.before.is_none()).map(|it| it.path.clone())));
        let checked = self.baseline.check(&Tree::new(&project, &sources, &options).sharing(self.modules), &chosen);
        let repaired = |one: &&Candidate| Repaired { finding: one.finding.diagnostic.clone() };
        Ok(checked.map(|()| Outcome { repaired: chosen.iter().map(repaired).collect(), changes, project, sources }))
    }

    fn changes(&self, chosen: &[&Candidate]) -> Result<Vec<Change>, Problem> {
        let tree = self.tree;
        let mut edits: BTreeMap<&String, Vec<Edit>> = BTreeMap::new();
        for (path, own) in chosen.iter().flat_map(|one| &one.repair.edits) {
            edits.entry(path).or_default().extend(own.iter().cloned());
        }
        let old_text = |path: &str| tree.graph.find(path).map_or("", |file| tree.text(file));
        let edited = edits.into_iter().map(|(path, edits)| (path, edit::apply(old_text(path), edits)));
        let rewritten = chosen.iter().flat_map(|one| &one.repair.rewrites).map(|(path, text)| (path, text.clone()));
        let change = |(path, text): (&String, String)| {
            let origin = chosen.iter().find_map(|one| one.repair.origins.get(path));
            let model = origin.unwrap_or(path);
            let bytes = tree.sources.read(model).unwrap_or_default();
            let after = encoding::encode_like(&bytes, old_text(model), &text).ok_or_else(|| Problem {
                reason: format!("`{model}` could not be written back byte for byte in its encoding"),
                paths: vec![path.clone()],
            })?;
            Ok(Change { path: path.clone(), before: origin.is_none().then_some(bytes), after })
        };
        edited.chain(rewritten).map(change).collect()
    }
}

/// Why a hub needs consent to be split, if it does.
fn too_large(tree: &Tree, finding: &Finding) -> Option<Reason> {
    let Subject::Hub(file) = finding.subject else { return None };
    let (file, limit) = (tree.graph.file(file), tree.options.large_file_lines);
    (file.lines > limit && !tree.options.split_anyway.contains(&file.path))
        .then(|| format!("the file has {} lines, and one of over {limit} is split only on request", file.lines))
}
