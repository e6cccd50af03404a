//! The recommended changes. Each candidate is simulated on the graph, and ranked by its benefit for its effort.

mod cycles;
mod extraction;
mod lines;
mod moves;
mod plans;
mod revised;
mod setup;
mod splits;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use depgraph_core::traits::ImportEffect;
use depgraph_core::{File, FileId, Location};
use depgraph_render::internal::{count, printable};

use self::lines::Lines;
pub use self::setup::Setup;
use crate::chart::Figure;
use crate::checks::Context;
use crate::finding::{Finding, Verdict};
use crate::metrics::{Metrics, Scenario};
use crate::prose::{Prose, share};
use crate::structure::Structure;
use crate::survey::file_name;

const MOST_CHANGES: usize = 8;
/// Trying a move of definitions costs about as much as linking the project.
const MOST_TRIALS: usize = 6;
/// Any change costs about as much as editing this many lines: it has to be understood, reviewed and released.
const OVERHEAD: f64 = 6.0;
/// What a line costs that a command rewrites, and that only has to be read.
const REVIEW_COST: f64 = 0.1;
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
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Local => "edit",
            Self::Move => "move",
            Self::Invert => "redesign",
        }
    }

    /// Why it is safe to do at this point.
    pub const fn note(self) -> &'static str {
        match self {
            Self::Local => "Local edits, which are independent of the rest.",
            Self::Move => "Moves, in which no logic changes.",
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
    /// The path to which something moves.
    pub destination: Option<String>,
    /// A shell command that makes the change.
    pub command: Option<String>,
    /// The file that loses definitions, and their names.
    source: Option<(FileId, Vec<String>)>,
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
        let (destination, command, source, after) = (None, None, None, Metrics::default());
        Self { title, how, work, places, destination, command, source, scenario, depth: 0, benefit: 0.0, after }
    }

    fn measured(self, structure: &Structure) -> Self {
        let after = structure.measure(&self.scenario);
        Self { after, benefit: benefit(structure, &after), ..self }
    }

    fn cost(&self) -> f64 {
        OVERHEAD + self.places.len() as f64 * if self.command.is_some() { REVIEW_COST } else { self.work.cost() }
    }

    /// The links between files that it removes, or whose lines it rewrites.
    fn links(&self, structure: &Structure) -> BTreeSet<(FileId, FileId)> {
        let Scenario { removed, added, moved, .. } = &self.scenario;
        let is_moved =
            |file| moved.contains_key(&file) || self.source.as_ref().is_some_and(|(source, _)| *source == file);
        let links = structure.file_links().map(|(from, to, _)| (from, to));
        links
            .filter(|&(from, to)| is_moved(from) || is_moved(to))
            .chain(removed.iter().chain(added.keys()).copied())
            .collect()
    }

    /// How much there is to touch. A file to move and an import to add have no line.
    pub fn extent(&self) -> String {
        count(self.places.len(), if self.places.iter().all(|place| place.line > 0) { "line" } else { "place" })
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
    pub setup: Setup,
    pub steps: Vec<Step>,
    pub revised: Option<Figure>,
}

impl Advice {
    pub fn new<'a>(context: &Context, findings: impl Iterator<Item = &'a Finding>) -> Self {
        let (structure, lines) = (context.structure, Lines::new(context.structure, context.subject.read));
        let mut changes = cycles::between_domains(&lines);
        let among_files = cycles::between_files(&lines).into_iter().chain(splits::of_hubs(&lines));
        changes.extend(among_files.map(|change| change.measured(structure)));
        changes.extend(plans::of_tangles(&lines));
        changes.retain(|change| change.benefit >= LEAST_BENEFIT);
        changes.extend(findings.filter_map(|finding| remedy(finding, structure.metrics)));
        changes.sort_by(|a, b| (b.benefit / b.cost()).total_cmp(&(a.benefit / a.cost())));
        let changes = chosen(context, changes);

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
        Self { revised: revised::figure(structure, &changes, &all), changes, setup: Setup::new(context), steps }
    }
}

/// The first of `candidates` that can be made, each beside those before it.
fn chosen(context: &Context, candidates: Vec<Change>) -> Vec<Change> {
    let (mut removed, mut rewritten, mut trials) = (BTreeSet::new(), BTreeSet::new(), 0..MOST_TRIALS);
    let fits = |change: &Change| {
        // Two changes to one link would be two answers to one problem, and after a move the other's lines are stale.
        let links = change.links(context.structure);
        let is_new = match change.work {
            Work::Local => true,
            Work::Move => links.is_disjoint(&removed) && links.is_disjoint(&rewritten),
            Work::Invert => !links.is_subset(&removed) && links.is_disjoint(&rewritten),
        };
        let is_safe = |((file, names), to): (&(FileId, Vec<String>), &String)| {
            let file = context.structure.graph.file(*file);
            file.traits.loading.import != ImportEffect::RunsFile
                || (trials.next().is_some() && (context.subject.can_move)(&file.path, names, to))
        };
        let fits = is_new && change.source.as_ref().zip(change.destination.as_ref()).is_none_or(is_safe);
        if change.work == Work::Move { &mut rewritten } else { &mut removed }
            .extend(links.into_iter().filter(|_| fits));
        fits
    };
    candidates.into_iter().filter(fits).take(MOST_CHANGES).collect()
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
    file.barrel || matches!(stem(&file.path), "__init__" | "index" | "mod" | "lib")
}

/// Whether `file` makes its names as it runs, for all to use with no import, so that they stay when it moves.
fn names_ignore_place(file: &File) -> bool {
    file.traits.loading.import == ImportEffect::Names && file.traits.loading.definitions_have_effects
}

/// The name of a file without its folder and its extensions.
fn stem(path: &str) -> &str {
    file_name(path).split('.').next().unwrap_or_default()
}

/// `None` if a name has a character that would not survive being copied from the page.
fn copyable(command: String) -> Option<String> {
    (printable(&command) == command).then_some(command)
}

fn remedy(finding: &Finding, today: Metrics) -> Option<Change> {
    let (title, how) = finding.remedy?;
    let change = Change::new(title.into(), how.into(), Work::Local, finding.places.clone(), Scenario::default());
    Some(Change { benefit: if finding.verdict == Verdict::Risk { 0.5 } else { 0.05 }, after: today, ..change })
}
