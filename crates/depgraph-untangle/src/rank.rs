//! Puts first the findings that are most worth acting on.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use depgraph_core::{FileId, Severity};

use crate::finding::{Finding, Subject};
use crate::tree::Tree;

/// Those that have a plan or are critical come first. Among each, what counts is the severity, how much depends on the code,
/// and how often that changes.
pub(crate) fn sort<'a, T>(tree: &Tree<'a>, findings: &mut [(Finding<'a>, T)]) {
    // A helper is worth its name where several sites make the same calls.
    let mut sites: BTreeMap<String, usize> = BTreeMap::new();
    for (finding, _) in findings.iter().filter(|(finding, _)| matches!(finding.subject, Subject::Chain(_))) {
        *sites.entry(calls(finding).to_owned()).or_default() += 1;
    }
    findings.sort_by_cached_key(|(finding, _)| {
        let files = match &finding.subject {
            Subject::Cycle(members) => members.clone(),
            _ => tree.graph.find(&finding.diagnostic.location.file).into_iter().collect(),
        };
        let size = match &finding.subject {
            Subject::Cycle(members) => 2 * magnitude(members.len()),
            Subject::Chain(_) => magnitude(sites[calls(finding)]) - 1,
            _ => 3,
        };
        let is_critical = finding.diagnostic.severity == Severity::Critical;
        let severity = if is_critical { 2 } else { 1 };
        let weight = severity * size * magnitude(dependents(tree, &files)) * magnitude(commits(tree, &files));
        (finding.diagnostic.severity <= Severity::Style, !finding.has_plan && !is_critical, Reverse(weight))
    });
}

/// A chain without the object that it starts from.
fn calls<'f>(finding: &'f Finding) -> &'f str {
    let text = &finding.diagnostic.location.text;
    let first_call = text.find('(').unwrap_or(0);
    &text[text[..first_call].rfind(['.', '>']).unwrap_or(0)..]
}

/// 1 for none, and one more each time the count doubles.
fn magnitude(count: usize) -> u32 {
    (count + 1).ilog2() + 1
}

/// How many other files of the product use what the `files` define.
fn dependents(tree: &Tree, files: &[FileId]) -> usize {
    let symbols = files.iter().flat_map(|&file| tree.symbols.in_file(file));
    let references = symbols.flat_map(|id| tree.symbols.references_to(depgraph_core::Target::Symbol(id)));
    let mut users: Vec<_> = references.map(|reference| tree.symbol(reference.from).file).collect();
    users.sort_unstable();
    users.dedup();
    users.retain(|user| !files.contains(user) && !tree.graph.file(*user).test);
    users.len()
}

fn commits(tree: &Tree, files: &[FileId]) -> usize {
    files.iter().filter_map(|&file| tree.options.commits.get(tree.path(file))).sum()
}
