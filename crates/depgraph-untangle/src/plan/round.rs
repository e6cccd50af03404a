//! One round of repairs: as many as pass their check together.

use std::collections::{BTreeMap, BTreeSet};

use depgraph_extract::Extractor;

use super::{Declined, Repaired};
use crate::edit::{Checked, Checker, Failure, Problem, Reason, SourceChange};
use crate::finding::{self, Finding, Key, Subject};
use crate::limits::MAX_REPLANS;
use crate::tree::Tree;
use crate::{Error, chain, cycle, fan_out};

/// The findings whose repair has failed its check.
pub(super) type Refusals = BTreeMap<Key, Reason>;

struct Candidate<'a> {
    finding: Finding<'a>,
    repair: SourceChange,
    /// The files of a tangle that earlier plans for it failed on, and why the first did.
    frozen: BTreeSet<String>,
    first_failure: Option<Reason>,
}

pub(super) struct Round<'r, 'a> {
    tree: &'r Tree<'a>,
    checker: Checker<'r, 'a>,
    /// How many findings have each key before the round.
    counts: BTreeMap<Key, usize>,
    candidates: Vec<Candidate<'a>>,
    declined: Vec<Declined>,
    refusals: &'r mut Refusals,
}

impl<'r, 'a> Round<'r, 'a> {
    pub(super) fn new(tree: &'r Tree<'a>, extractor: &'r Extractor, refusals: &'r mut Refusals) -> Self {
        let findings = finding::with_remedies(tree);
        let counts = count(findings.iter().map(|(finding, _)| finding));
        let (mut candidates, mut declined) = (Vec::new(), Vec::new());
        for (finding, repair) in findings {
            let Some(repair) = repair else { continue };
            let repair = match refusals.get(&finding.key()) {
                Some(reason) => Err(reason.clone()),
                None => repair,
            };
            match (repair, too_large(tree, &finding)) {
                (Ok(repair), None) => {
                    candidates.push(Candidate { finding, repair, frozen: BTreeSet::new(), first_failure: None });
                }
                (Ok(_), Some(reason)) => declined.push(Declined { needs_consent: true, ..decline(finding, reason) }),
                (Err(reason), _) => declined.push(decline(finding, reason)),
            }
        }
        Self { tree, checker: Checker::new(tree, extractor), counts, candidates, declined, refusals }
    }

    /// Declines all that is left.
    pub(super) fn give_up(mut self, reason: &str) -> Vec<Declined> {
        self.declined
            .extend(self.candidates.into_iter().map(|candidate| decline(candidate.finding, reason.to_owned())));
        self.declined
    }

    /// Halves a batch that fails until it passes, or one repair is to blame. `None` if nothing more can be repaired.
    pub(super) fn run(&mut self) -> Result<Option<(Vec<Repaired>, Checked)>, Error> {
        let mut batch: Vec<_> = (0..self.candidates.len()).collect();
        while !batch.is_empty() {
            let mut change = SourceChange::default();
            batch.retain(|&index| change.try_merge(&self.candidates[index].repair));
            let findings: Vec<_> = batch.iter().map(|&index| &self.candidates[index].finding).collect();
            let goal = |after: &Tree| check_repaired(after, &change, &findings, &self.counts);
            let problem = match self.checker.check(&change, goal) {
                Ok(checked) => {
                    let repaired = findings.iter().map(|finding| Repaired { finding: finding.diagnostic.clone() });
                    return Ok(Some((repaired.collect(), checked)));
                }
                Err(Failure::Refused(problem)) => problem,
                Err(Failure::Error(error)) => return Err(error),
            };
            batch = self.suspects(batch, &problem);
            if let [culprit] = batch[..] {
                self.candidates[culprit].first_failure.get_or_insert(problem.reason);
                if !self.plan_again(culprit, problem.culprit) {
                    let Candidate { finding, first_failure, .. } = self.candidates.remove(culprit);
                    let reason = first_failure.unwrap_or_default();
                    self.refusals.insert(finding.key(), reason.clone());
                    self.declined.push(decline(finding, reason));
                }
                batch = (0..self.candidates.len()).collect();
            } else {
                batch.truncate(batch.len() / 2);
            }
        }
        Ok(None)
    }

    /// Gives a tangle another repair, which leaves the file at `path` alone. Says whether there is one.
    fn plan_again(&mut self, index: usize, path: Option<String>) -> bool {
        let (tree, candidate) = (self.tree, &mut self.candidates[index]);
        let Subject::Cycle(members) = &candidate.finding.subject else { return false };
        let path = path.filter(|path| members.iter().any(|&file| tree.path(file) == path));
        if candidate.frozen.len() == MAX_REPLANS || !path.is_some_and(|path| candidate.frozen.insert(path)) {
            return false;
        }
        let Ok((advice, _, repair)) = cycle::repair(tree, members, &candidate.frozen) else { return false };
        (candidate.finding.diagnostic.help, candidate.repair) = (Some(advice), repair);
        true
    }

    /// Those of the batch that edit a file with the problem, or else all of them.
    fn suspects(&self, batch: Vec<usize>, problem: &Problem) -> Vec<usize> {
        let is_suspect = |index: &usize| problem.paths.iter().any(|path| self.candidates[*index].repair.touches(path));
        let suspects: Vec<_> = batch.iter().copied().filter(is_suspect).collect();
        if suspects.is_empty() { batch } else { suspects }
    }
}

fn decline(finding: Finding, reason: Reason) -> Declined {
    Declined { finding: finding.diagnostic, reason, needs_consent: false }
}

fn count<'f, 'a: 'f>(findings: impl IntoIterator<Item = &'f Finding<'a>>) -> BTreeMap<Key, usize> {
    let mut counts = BTreeMap::new();
    for finding in findings {
        *counts.entry(finding.key()).or_default() += 1;
    }
    counts
}

/// Fails if `after` still has one of the `repaired` findings, or a new file is a hub.
fn check_repaired(
    after: &Tree,
    change: &SourceChange,
    repaired: &[&Finding],
    counts_before: &BTreeMap<Key, usize>,
) -> Result<(), Problem> {
    let findings: Vec<_> = chain::find(after).into_iter().chain(fan_out::find(after)).collect();
    for finding in &findings {
        let path = &finding.diagnostic.location.file;
        if matches!(finding.subject, Subject::Hub(_)) && change.creates(path) {
            return Err(Problem::new(
                format!("the new file `{path}` would import from too many modules itself"),
                &[path],
            ));
        }
    }
    let counts_after = count(&findings);
    // A tangle need only shrink, which its repair has asked the checker to see to.
    let must_go = repaired.iter().copied().filter(|finding| !matches!(finding.subject, Subject::Cycle(_)));
    for (key, removed) in count(must_go) {
        if counts_after.get(&key).unwrap_or(&0) + removed > counts_before[&key] {
            let (_, path, _) = &key;
            return Err(Problem::new("the edit would not remove the finding", &[path]));
        }
    }
    Ok(())
}

/// Why a hub needs consent to be split, if it does.
fn too_large(tree: &Tree, finding: &Finding) -> Option<Reason> {
    let Subject::Hub(file) = finding.subject else { return None };
    let (file, limit) = (tree.graph.file(file), tree.options.large_file_lines);
    (file.lines > limit && !tree.options.split_anyway.contains(&file.path))
        .then(|| format!("the file has {} lines, and one of over {limit} is split only on request", file.lines))
}
