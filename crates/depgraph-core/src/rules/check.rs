//! Sorts what the rules find into new, known and fixed.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::baseline::Read;
use super::finding::{Finding, evaluate};
use super::scope::Scope;
use super::{Baseline, Constraint, Entry, Fingerprint, Rule, RuleError, boundaries, moves, structure};
use crate::{Diagnostic, Domains, Graph};

/// A broken rule.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Violation {
    /// Its name in a baseline.
    pub entry: Entry,
    /// Its line, with the rest of the chain as related places and the rule's reason as help.
    pub diagnostic: Diagnostic,
}

/// How a project stands against its rules and its baseline.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Check {
    /// What the baseline lacks, in the order of the rules. Of a tangle, it has the links that are best removed.
    pub new: Vec<Violation>,
    /// What the baseline has.
    pub known: Vec<Violation>,
    /// What only the baseline has.
    pub fixed: Vec<Entry>,
    /// The entries of the baseline that still hold, under today's paths.
    pub remaining: BTreeSet<Entry>,
    /// The entries of a baseline against which nothing would be new.
    pub all: BTreeSet<Entry>,
    /// Doubts about the rules themselves.
    pub warnings: Vec<String>,
}

/// Applies `rules`. `read` gives the text of a file, and is called only if a file of the baseline has gone.
pub fn check(
    graph: &Graph,
    domains: &Domains,
    rules: &[Rule],
    baseline: &Baseline,
    read: Read,
) -> Result<Check, RuleError> {
    let scopes = rules.iter().map(|rule| Scope::new(graph, domains, rule, true)).collect::<Result<Vec<_>, _>>()?;
    let findings = scopes.iter().map(evaluate).collect::<Result<Vec<_>, _>>()?;
    let moves = find_moves(graph, baseline, &findings, read);
    let mut by_rule: BTreeMap<&str, Vec<&Entry>> = BTreeMap::new();
    for entry in &baseline.entries {
        by_rule.entry(&entry.rule).or_default().push(entry);
    }
    let mut check = Check::default();
    for (scope, findings) in scopes.iter().zip(findings) {
        check.warnings.extend(boundaries::doubtful_packages(scope)?);
        let entries = by_rule.remove(scope.rule.name.as_str()).unwrap_or_default();
        let accepted = check.match_entries(scope, &entries, &findings, &moves);
        check.report(scope, findings, &accepted);
    }
    for (rule, entries) in by_rule {
        check.warnings.push(format!("the baseline names the rule `{rule}`, which no longer exists"));
        check.fixed.extend(entries.into_iter().cloned());
    }
    Ok(check)
}

fn find_moves<'a>(
    graph: &'a Graph,
    baseline: &'a Baseline,
    findings: &[Vec<Finding>],
    read: Read,
) -> BTreeMap<&'a str, &'a str> {
    let mut moves: BTreeMap<_, _> = baseline.moves.iter().map(|(old, new)| (old.as_str(), new.as_str())).collect();
    let files = baseline.files.iter().map(|(path, &fingerprint)| (path.as_str(), fingerprint));
    let gone: Vec<_> = files.filter(|(path, _)| graph.find(path).is_none() && !moves.contains_key(path)).collect();
    if !gone.is_empty() {
        let taken: FxHashSet<_> = moves.values().copied().collect();
        let involved: BTreeSet<_> = findings.iter().flatten().flat_map(|finding| &finding.files).collect();
        let paths = involved.into_iter().map(|&file| graph.file(file).path.as_str());
        let unknown = paths.filter(|&path| !baseline.files.contains_key(path) && !taken.contains(path));
        let arrived: Vec<_> = unknown.filter_map(|path| Some((path, Fingerprint::of(&read(path)?)))).collect();
        moves.extend(moves::pair(&gone, &arrived));
    }
    moves
}

/// The two ends of `entry`, after `moves`.
fn moved<'a>(scope: &Scope<'a>, entry: &'a Entry, moves: &BTreeMap<&str, &'a str>) -> (&'a str, &'a str) {
    let end = |position: usize, name: &'a str| match (&scope.rule.constraint, entry.via.get(position)) {
        (&(Constraint::NoCycles(level) | Constraint::Coupling { level, .. }), Some(witness)) => {
            let file = scope.graph.find(moves.get(witness.as_str())?)?;
            structure::node_name(scope.graph, scope.domains, level, file)
        }
        _ => moves.get(name).copied(),
    };
    (end(0, &entry.from).unwrap_or(&entry.from), end(1, &entry.to).unwrap_or(&entry.to))
}

impl Check {
    /// For each finding of one rule, the amount that the baseline accepts. Entries that match none are fixed.
    fn match_entries(
        &mut self,
        scope: &Scope,
        entries: &[&Entry],
        findings: &[Finding],
        moves: &BTreeMap<&str, &str>,
    ) -> Vec<Option<u32>> {
        let positions: FxHashMap<_, _> =
            findings.iter().enumerate().map(|(at, found)| ((&*found.entry.from, &*found.entry.to), at)).collect();
        let unread: FxHashSet<_> = scope.graph.skipped().iter().map(|skipped| skipped.path.as_str()).collect();
        let is_unread = |path: &String| unread.contains(path.as_str()) && scope.graph.find(path).is_none();
        let mut accepted = vec![None; findings.len()];
        for &entry in entries {
            let ends = [(entry.from.as_str(), entry.to.as_str()), moved(scope, entry, moves)];
            match ends.iter().find_map(|ends| positions.get(ends)) {
                Some(&at) => accepted[at] = accepted[at].max(Some(entry.amount)),
                // Nothing shows that a violation is fixed in a file that could not be read.
                None if [&entry.from, &entry.to].into_iter().chain(&entry.via).any(is_unread) => {
                    self.remaining.insert(entry.clone());
                    self.all.insert(entry.clone());
                }
                None => self.fixed.push(entry.clone()),
            }
        }
        accepted
    }

    fn report(&mut self, scope: &Scope, findings: Vec<Finding>, accepted: &[Option<u32>]) {
        let (mut new, mut known) = (Vec::new(), Vec::new());
        for (finding, &accepted) in findings.into_iter().zip(accepted) {
            let entry = &finding.entry;
            self.all.insert(entry.clone());
            self.remaining.extend(accepted.map(|amount| Entry { amount: amount.min(entry.amount), ..entry.clone() }));
            if accepted >= Some(entry.amount) {
                known.push(finding);
            } else {
                new.push(finding);
            }
        }
        keep_cuts(&mut new);
        keep_cuts(&mut known);
        if let Constraint::NoCycles(level) = scope.rule.constraint {
            structure::trace_cycles(scope, level, &mut new);
        }
        for (findings, violations) in [(new, &mut self.new), (known, &mut self.known)] {
            let start = violations.len();
            violations.extend(findings.into_iter().map(|finding| violation(scope.rule, finding)));
            violations[start..].sort_by(|a, b| a.diagnostic.location.cmp(&b.diagnostic.location));
        }
    }
}

/// Of each tangle, keeps the links in its cut, or all if none of them is in it.
fn keep_cuts(findings: &mut Vec<Finding>) {
    let with_cut: FxHashSet<_> = findings.iter().filter_map(|finding| finding.tangle).collect();
    findings
        .retain(|finding| finding.tangle.is_none_or(|(tangle, is_cut)| is_cut || !with_cut.contains(&(tangle, true))));
}

fn violation(rule: &Rule, finding: Finding) -> Violation {
    let mut diagnostic = Diagnostic::new(&rule.name, rule.severity, finding.location, finding.message);
    diagnostic.related = finding.chain;
    diagnostic.help.clone_from(&rule.reason);
    Violation { entry: finding.entry, diagnostic }
}
