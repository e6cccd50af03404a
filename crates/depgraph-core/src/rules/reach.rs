//! Chains from some files, through others, to what they may not use.
//!
//! A finding is the edge by which a restricted file starts a chain, so it keeps its name when the middle changes. It
//! lists all that the edge reaches, so that a known chain hides no new one.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::finding::Finding;
use super::loads::Loads;
use super::scope::Scope;
use crate::{Edge, External, FileId, Location};

/// A chain that is longer shows its start and its last step, and says so.
const MOST_SHOWN_STEPS: usize = 40;

/// What is off limits.
#[derive(Clone, Copy)]
pub(super) enum Goal<'a> {
    File(FileId),
    Package(&'a External),
}

/// The shortest chains from one first step to all the goals behind it.
pub(super) struct Trails {
    /// For each file on them, the two ends of the edge that loads it. `None` if the first step does.
    loaded_by: FxHashMap<FileId, Option<(FileId, FileId)>>,
    /// The nearest first.
    ends: Vec<End>,
}

struct End {
    /// The path of a file, or the name of a package.
    name: String,
    file: FileId,
    /// The line of `file` that imports the package.
    import: Option<Location>,
}

impl Trails {
    /// Gives `finding` the chain to the goal called `name`. False if that is not among these.
    pub fn show(&self, scope: &Scope, name: &str, finding: &mut Finding) -> bool {
        let Some(end) = self.ends.iter().find(|end| end.name == name) else { return false };
        let backwards = std::iter::successors(self.loaded_by[&end.file], |(from, _)| self.loaded_by[from]);
        let mut steps: Vec<_> = backwards.collect();
        steps.reverse();
        if steps.len() > MOST_SHOWN_STEPS {
            let hidden = steps.drain(MOST_SHOWN_STEPS - 1..steps.len() - 1).count();
            finding.message = format!("{} (before its last step, {hidden} are not shown)", finding.message);
        }
        let edges = steps.into_iter().filter_map(|(from, to)| scope.graph.edge(from, to));
        finding.chain = edges.filter_map(|edge| scope.statement(edge)).chain(end.import.clone()).collect();
        true
    }
}

/// One set of goals, and the files that lead to them.
pub(super) struct Search<'l, 'a> {
    loads: &'l Loads<'l, 'a>,
    goals: FxHashMap<FileId, Vec<Goal<'a>>>,
    /// The files with goals, and those between from which a chain leads to one.
    leads_to_goal: FxHashSet<FileId>,
}

impl<'l, 'a> Search<'l, 'a> {
    /// Chains pass only through the files that `is_between` accepts, and end at the first file that is a goal.
    pub fn new(
        loads: &'l Loads<'l, 'a>,
        all_goals: impl Iterator<Item = Goal<'a>>,
        is_between: impl Fn(FileId) -> bool,
    ) -> Self {
        let mut goals: FxHashMap<FileId, Vec<Goal>> = FxHashMap::default();
        for goal in all_goals {
            match goal {
                Goal::File(file) => goals.entry(file).or_default().push(goal),
                Goal::Package(import) if is_between(import.file) => goals.entry(import.file).or_default().push(goal),
                Goal::Package(_) => {}
            }
        }
        let mut pending: Vec<_> = goals.keys().copied().collect();
        let mut leads_to_goal: FxHashSet<_> = pending.iter().copied().collect();
        while let Some(file) = pending.pop() {
            let loaders = loads.loaders_of(file).iter().copied();
            pending.extend(loaders.filter(|&loader| is_between(loader) && leads_to_goal.insert(loader)));
        }
        Self { loads, goals, leads_to_goal }
    }

    /// The edges by which `sources` reach a goal. `describe` words a finding from its source and its nearest goal.
    pub fn findings(
        &self,
        sources: impl Iterator<Item = FileId>,
        describe: impl Fn(FileId, Goal) -> String,
    ) -> Vec<Finding> {
        let scope = self.loads.scope;
        let mut searched: FxHashMap<Vec<FileId>, Rc<Trails>> = FxHashMap::default();
        let mut findings = Vec::new();
        for edge in sources.filter(|&file| scope.applies_to(file)).flat_map(|file| scope.graph.edges_from(file)) {
            if self.is_goal(edge.to) {
                let direct = Finding::of_edge(scope, edge, describe(edge.from, Goal::File(edge.to)));
                findings.extend(direct.map(|finding| finding.reaching([])));
                continue;
            }
            let starts: Vec<_> = self.onward(edge).collect();
            if starts.is_empty() {
                continue;
            }
            let trails = searched.entry(starts).or_insert_with_key(|starts| Rc::new(self.trails_from(starts)));
            let Some(nearest) = trails.ends.first() else { continue };
            let message = format!("{}, indirectly", describe(edge.from, self.goals[&nearest.file][0]));
            let Some(finding) = Finding::of_edge(scope, edge, message) else { continue };
            let mut finding = finding.reaching(trails.ends.iter().map(|end| end.name.clone()));
            trails.show(scope, &nearest.name, &mut finding);
            finding.files.extend(trails.ends.iter().map(|end| end.file));
            finding.trails.push(Rc::clone(trails));
            findings.push(finding);
        }
        findings
    }

    fn is_goal(&self, file: FileId) -> bool {
        self.goals.get(&file).is_some_and(|goals| goals.iter().any(|goal| matches!(goal, Goal::File(_))))
    }

    fn onward(&self, edge: &Edge) -> impl Iterator<Item = FileId> {
        self.loads.loaded_by(edge).into_iter().filter(|file| self.leads_to_goal.contains(file))
    }

    fn trails_from(&self, starts: &[FileId]) -> Trails {
        let scope = self.loads.scope;
        let mut trails = Trails { loaded_by: starts.iter().map(|&file| (file, None)).collect(), ends: Vec::new() };
        let mut queue: VecDeque<_> = starts.iter().copied().collect();
        let mut packages = FxHashSet::default();
        while let Some(file) = queue.pop_front() {
            for goal in self.goals.get(&file).into_iter().flatten() {
                match goal {
                    Goal::File(_) => trails.ends.push(End { name: scope.path(file).to_owned(), file, import: None }),
                    Goal::Package(import) if packages.insert(&import.name) => {
                        let line = scope.place(file, &import.evidence);
                        trails.ends.push(End { name: import.name.to_string(), file, import: Some(line) });
                    }
                    Goal::Package(_) => {}
                }
            }
            if self.is_goal(file) {
                continue;
            }
            for edge in scope.graph.edges_from(file) {
                for next in self.onward(edge) {
                    trails.loaded_by.entry(next).or_insert_with(|| {
                        queue.push_back(next);
                        Some((edge.from, edge.to))
                    });
                }
            }
        }
        trails
    }
}
