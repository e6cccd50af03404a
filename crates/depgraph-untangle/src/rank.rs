//! Puts first the findings that are most worth acting on.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use depgraph_core::{FileId, Severity};

use crate::finding::{Finding, Step, Subject};
use crate::tree::Tree;

/// The step decides. Among findings with the same kind of step, what counts is the severity, the size, how much depends on
/// the code, and how often that changes.
pub(crate) fn sort<'a, T>(tree: &Tree<'a>, findings: &mut [(Finding<'a>, T)]) {
    let class = |finding: &Finding| (finding.diagnostic.severity <= Severity::Style, finding.step);
    findings.sort_by_cached_key(|(finding, _)| (class(finding), Reverse(weight(tree, finding))));
    // One helper serves all the sites of a chain, and one split a class and the file around it.
    let mut seen = BTreeSet::new();
    for (finding, _) in findings.iter_mut().filter(|(finding, _)| finding.step == Step::Planned) {
        let topic = match &finding.subject {
            Subject::Chain(site) => site.names(tree).join("."),
            Subject::Hub(_) | Subject::GodClass => finding.diagnostic.location.file.clone(),
            _ => continue,
        };
        if !seen.insert(topic) {
            finding.step = Step::Repeated;
        }
    }
    findings.sort_by_key(|(finding, _)| class(finding));
}

fn weight(tree: &Tree, finding: &Finding) -> u32 {
    let files = match &finding.subject {
        Subject::Cycle(members) => members.clone(),
        _ => tree.graph.find(&finding.diagnostic.location.file).into_iter().collect(),
    };
    let severity = if finding.diagnostic.severity == Severity::Critical { 3 } else { 2 };
    let reach = magnitude(dependents(tree, &files)) + magnitude(commits(tree, &files));
    severity * magnitude(finding.size).pow(2) * reach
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
