//! The recommended changes. Each candidate is simulated on the graph, and ranked by its benefit for its effort.

mod cycles;
mod moves;
mod revised;
mod splits;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use depgraph_core::{File, Location};

use crate::chart::Figure;
use crate::finding::{Finding, Verdict};
use crate::metrics::{Metrics, Scenario};
use crate::prose::{Prose, share};
use crate::structure::Structure;
use crate::survey::file_name;

const MOST_CHANGES: usize = 8;
/// Any change costs about as much as editing this many lines: it has to be understood, reviewed and released.
const OVERHEAD: f64 = 6.0;
/// A smaller benefit is not worth anyone's attention.
const LEAST_BENEFIT: f64 = 0.03;

/// What kind of work a change is, from the safest to do first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Work {
    /// An edit that a finding asks for, which leaves the dependencies as they are.
    Local,
    /// Code moves, and stays as it is.
    Move,
    /// Code is redesigned.
    Invert,
}

impl Work {
    /// Why it is safe to do at this point.
    pub const fn note(self) -> &'static str {
        match self {
            Self::Local => "Local edits, which are independent of the rest.",
            Self::Move => {
                "Moves, in which no logic changes. Where code moves down, leave a re-export until its users have followed."
            }
            Self::Invert => {
                "Redesigns, where behaviour is at stake: cover these lines with tests, then change one import a commit."
            }
        }
    }

    /// What one line of it costs.
    const fn cost(self) -> f64 {
        match self {
            Self::Local => 1.0,
            Self::Move => 0.5,
            Self::Invert => 3.0,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Change {
    pub title: Prose,
    pub how: Prose,
    pub work: Work,
    /// The lines to touch.
    pub places: Vec<Location>,
    scenario: Scenario,
    /// How low in the layer order it lies. Lower changes are made first.
    depth: usize,
    benefit: f64,
    /// The metrics with this change alone.
    pub after: Metrics,
}

impl Change {
    fn new(title: String, how: String, work: Work, places: Vec<Location>, scenario: Scenario) -> Self {
        let (title, how) = (title.into(), how.into());
        Self { title, how, work, places, scenario, depth: 0, benefit: 0.0, after: Metrics::default() }
    }

    fn cost(&self) -> f64 {
        OVERHEAD + self.work.cost() * self.places.len() as f64
    }

    pub fn effort(&self) -> &'static str {
        match self.cost() {
            ..=15.0 => "small",
            ..=60.0 => "medium",
            _ => "large",
        }
    }
}

/// One step of the migration.
#[derive(Clone, Debug)]
pub struct Step {
    /// Of its change, from 1.
    pub number: usize,
    pub title: Prose,
    /// How to go about it, if it is the first of its kind of work.
    pub note: Option<&'static str>,
    /// With this step and all before it.
    pub after: Metrics,
}

#[derive(Clone, Debug)]
pub struct Advice {
    /// The best first.
    pub changes: Vec<Change>,
    pub steps: Vec<Step>,
    pub revised: Option<Figure>,
}

impl Advice {
    pub fn new<'a>(structure: &Structure, findings: impl Iterator<Item = &'a Finding>) -> Self {
        let mut changes = cycles::between_domains(structure);
        changes.extend(cycles::between_files(structure).into_iter().chain(splits::of_hubs(structure)));
        for change in &mut changes {
            change.after = structure.measure(&change.scenario);
            change.benefit = benefit(structure, &change.after);
        }
        changes.retain(|change| change.benefit >= LEAST_BENEFIT);
        changes.extend(findings.filter_map(|finding| remedy(finding, structure.metrics)));
        changes.sort_by(|a, b| (b.benefit / b.cost()).total_cmp(&(a.benefit / a.cost())));
        // Two changes to one line would be two answers to one problem.
        let mut touched = BTreeSet::new();
        changes.retain(|change| {
            let is_new = !change.places.iter().all(|place| touched.contains(place));
            touched.extend(change.places.iter().cloned());
            is_new
        });
        changes.truncate(MOST_CHANGES);

        let mut order: Vec<_> = (0..changes.len()).collect();
        order.sort_by_key(|&at| (changes[at].work, Reverse(changes[at].depth)));
        let mut all = Scenario::default();
        let mut phase = None;
        let step = |at: usize| {
            let Change { scenario, work, title, .. } = &changes[at];
            all.add(scenario);
            let note = (phase.replace(*work) != Some(*work)).then(|| work.note());
            Step { number: at + 1, title: title.clone(), note, after: structure.measure(&all) }
        };
        let steps = order.into_iter().map(step).collect();
        Self { revised: revised::figure(structure, &changes, &all), changes, steps }
    }
}

/// About 1 for a change that removes a whole problem, or halves how far change travels in a coupled project.
fn benefit(structure: &Structure, after: &Metrics) -> f64 {
    let before = &structure.metrics;
    let fall = |before: usize, after: usize| share(before, before) - share(after, before);
    4.0 * (before.propagation_cost - after.propagation_cost)
        + 2.0 * (before.tangled_share - after.tangled_share)
        + 0.2 * fall(before.tangled_files, after.tangled_files)
        + fall(before.tangled_domains, after.tangled_domains)
        + fall(before.upward_imports, after.upward_imports)
}

/// Whether `file` stands for its whole folder, so that it can neither move alone nor stop importing its contents.
fn is_facade(file: &File) -> bool {
    file.barrel || matches!(file_name(&file.path).split('.').next(), Some("__init__" | "index" | "mod" | "lib"))
}

fn remedy(finding: &Finding, today: Metrics) -> Option<Change> {
    let (title, how) = finding.remedy?;
    let change = Change::new(title.into(), how.into(), Work::Local, finding.places.clone(), Scenario::default());
    Some(Change { benefit: if finding.verdict == Verdict::Risk { 0.5 } else { 0.05 }, after: today, ..change })
}
