//! Sorts what the rules find into new, known and fixed.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::baseline::Read;
use super::finding::{Finding, evaluate};
use super::scope::Scope;
use super::{Baseline, Constraint, Entry, Fingerprint, Rule, RuleError, moves, packages, structure, unread};
use crate::pattern::self_and_ancestors;
use crate::{Diagnostic, Domains, Graph, mask_secrets};

/// How many new targets of one chain its message names.
const NAMED_TARGETS: usize = 5;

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
    /// The files that were not read in full and may hide a violation, each under the most severe rule that it bears
    /// on. Nothing counts as fixed under such a rule.
    pub unread: Vec<Diagnostic>,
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
    let mut unread: BTreeMap<&str, Diagnostic> = BTreeMap::new();
    for (scope, findings) in scopes.iter().zip(findings) {
        check.warnings.extend(packages::doubts(scope)?);
        let entries = by_rule.remove(scope.rule.name.as_str()).unwrap_or_default();
        let blind_spots = unread::blind_spots(scope);
        for skip in &blind_spots {
            if unread.get(skip.path.as_str()).is_none_or(|other| other.severity < scope.rule.severity) {
                unread.insert(&skip.path, unread::diagnostic(scope, skip));
            }
        }
        let (accepted, unmatched) = match_entries(scope, &entries, &findings, &moves);
        check.report(scope, findings, accepted);
        check.drop_fixed(graph, unmatched, !blind_spots.is_empty());
    }
    check.unread = unread.into_values().collect();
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

/// How far the baseline accepts one finding.
#[derive(Clone)]
struct Accepted {
    amount: u32,
    /// `None` for whatever it reaches.
    reaches: Option<BTreeSet<String>>,
}

/// What the `entries` of one rule accept of each finding, and the entries that match none.
fn match_entries<'e>(
    scope: &Scope,
    entries: &[&'e Entry],
    findings: &[Finding],
    moves: &BTreeMap<&str, &str>,
) -> (Vec<Option<Accepted>>, Vec<&'e Entry>) {
    let positions: FxHashMap<_, _> =
        findings.iter().enumerate().map(|(at, found)| ((&*found.entry.from, &*found.entry.to), at)).collect();
    let (mut accepted, mut unmatched) = (vec![None; findings.len()], Vec::new());
    for &entry in entries {
        let (from, to) = moved(scope, entry, moves);
        // Version 1 of the baseline has a specifier as it was written.
        let masked = mask_secrets(to);
        let names = [(entry.from.as_str(), entry.to.as_str()), (from, to), (from, &*masked)];
        let Some(&at) = names.iter().find_map(|ends| positions.get(ends)) else {
            unmatched.push(entry);
            continue;
        };
        let so_far = accepted[at].get_or_insert(Accepted { amount: 0, reaches: Some(BTreeSet::new()) });
        so_far.amount = so_far.amount.max(entry.amount);
        match (&mut so_far.reaches, &entry.reaches) {
            (Some(all), Some(targets)) => {
                let after_moves = |target: &String| moves.get(target.as_str()).copied().unwrap_or(target).to_owned();
                all.extend(targets.iter().map(after_moves));
            }
            (all, _) => *all = None,
        }
    }
    (accepted, unmatched)
}

/// Makes `finding` about the `targets` that a known first step did not reach before.
fn point_at_new_targets(scope: &Scope, finding: &mut Finding, targets: BTreeSet<String>) {
    let mut named = targets.iter().take(NAMED_TARGETS).map(String::as_str).collect::<Vec<_>>().join(", ");
    if targets.len() > NAMED_TARGETS {
        named = format!("{named} and {} more", targets.len() - NAMED_TARGETS);
    }
    let Entry { from, to, .. } = &finding.entry;
    finding.message = format!("{from} must not depend on {named}, which it now reaches through {to}");
    if let Some(first) = targets.first() {
        std::mem::take(&mut finding.trails).iter().any(|trails| trails.show(scope, first, finding));
    }
    finding.entry.reaches = Some(targets);
}

impl Check {
    /// Nothing shows that a violation is fixed in a file that was not read, or anywhere if the rule `is_blind`.
    fn drop_fixed(&mut self, graph: &Graph, unmatched: Vec<&Entry>, is_blind: bool) {
        let skipped: FxHashSet<_> = graph.skipped().iter().map(|skipped| skipped.path.as_str()).collect();
        let is_unread =
            |path: &str| graph.find(path).is_none() && self_and_ancestors(path).any(|path| skipped.contains(path));
        for entry in unmatched {
            if is_blind || entry.paths().into_iter().any(is_unread) {
                self.remaining.insert(entry.clone());
                self.all.insert(entry.clone());
            } else {
                self.fixed.push(entry.clone());
            }
        }
    }

    fn report(&mut self, scope: &Scope, findings: Vec<Finding>, accepted: Vec<Option<Accepted>>) {
        let (mut new, mut known) = (Vec::new(), Vec::new());
        let mut has_open_entries = false;
        for (mut finding, accepted) in findings.into_iter().zip(accepted) {
            self.all.insert(finding.entry.clone());
            let Some(accepted) = accepted else {
                new.push(finding);
                continue;
            };
            let mut remaining = Entry { amount: accepted.amount.min(finding.entry.amount), ..finding.entry.clone() };
            let mut new_targets = BTreeSet::new();
            match (&mut remaining.reaches, &accepted.reaches) {
                (Some(targets), Some(before)) => {
                    new_targets = &*targets - before;
                    targets.retain(|target| before.contains(target));
                }
                (Some(_), None) => has_open_entries = true,
                (None, _) => {}
            }
            self.remaining.insert(remaining);
            if !new_targets.is_empty() {
                point_at_new_targets(scope, &mut finding, new_targets);
                new.push(finding);
            } else if finding.entry.amount > accepted.amount {
                new.push(finding);
            } else {
                known.push(finding);
            }
        }
        if has_open_entries {
            self.warnings.push(format!(
                "rule `{}`: the baseline does not say what its chains reach, so it hides new targets behind them; \
                 `depgraph check --update-baseline` records that",
                scope.rule.name
            ));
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
