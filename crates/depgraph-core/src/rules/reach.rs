//! Dependencies from some files on what they may not use, direct or through other files.
//!
//! One breadth-first search runs backwards from all that is off limits. A finding is the edge by which a restricted
//! file steps onto a file that the search reached, so it keeps its name when the rest of the chain changes.

use std::collections::VecDeque;

use super::finding::Finding;
use super::scope::Scope;
use crate::{Edge, External, FileId};

/// A chain that is longer shows its start and its last step.
const MOST_STEPS: usize = 40;

/// What is off limits.
#[derive(Clone, Copy)]
pub(super) enum Goal<'a> {
    File(FileId),
    Package(&'a External),
}

#[derive(Clone, Copy)]
struct Route<'a> {
    goal: Goal<'a>,
    first: Option<&'a Edge>,
    last: Option<&'a Edge>,
}

/// The edges by which `sources` reach one of `goals`, passing only through the files that `is_between` accepts.
/// `describe` words a finding from its source and its goal.
pub(super) fn chains<'a>(
    scope: &Scope<'a>,
    sources: impl Iterator<Item = FileId>,
    goals: impl Iterator<Item = Goal<'a>>,
    is_between: impl Fn(FileId) -> bool,
    describe: impl Fn(FileId, Goal) -> String,
) -> Vec<Finding> {
    let mut routes: Vec<Option<Route>> = vec![None; scope.graph.files().len()];
    let mut queue = VecDeque::new();
    for goal in goals {
        let file = match goal {
            Goal::File(file) => file,
            Goal::Package(import) if is_between(import.file) => import.file,
            Goal::Package(_) => continue,
        };
        let route = Route { goal, first: None, last: None };
        if routes[file.index()].is_none() {
            routes[file.index()] = Some(route);
            queue.push_back((file, route));
        }
    }
    while let Some((file, onward)) = queue.pop_front() {
        for edge in scope.graph.edges_to(file) {
            let counts = edge.evidence.iter().any(|evidence| scope.accepts(evidence));
            if counts && routes[edge.from.index()].is_none() && is_between(edge.from) {
                let route = Route { goal: onward.goal, first: Some(edge), last: onward.last.or(Some(edge)) };
                routes[edge.from.index()] = Some(route);
                queue.push_back((edge.from, route));
            }
        }
    }

    let finding = |edge: &Edge| {
        let route = routes[edge.to.index()]?;
        let mut finding = Finding::of_edge(scope, edge, describe(edge.from, route.goal))?;
        let mut steps = std::iter::successors(route.first, |step| routes[step.to.index()]?.first);
        finding.chain.extend(steps.by_ref().take(MOST_STEPS).filter_map(|step| scope.statement(step)));
        finding.chain.extend(steps.next().and(route.last).and_then(|step| scope.statement(step)));
        if let Goal::Package(import) = route.goal {
            finding.chain.push(scope.place(import.file, &import.evidence));
        }
        if !finding.chain.is_empty() {
            finding.message.push_str(", indirectly");
        }
        Some(finding)
    };
    let edges = sources.filter(|&file| scope.applies_to(file)).flat_map(|file| scope.graph.edges_from(file));
    edges.filter_map(finding).collect()
}
