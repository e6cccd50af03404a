//! Checks of how safely the code can change: its tests, and its history.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use depgraph_core::{Edge, EdgeKind, FileId, Symbols};
use depgraph_render::internal::{count, number};

use super::{Context, require};
use crate::Activity;
use crate::finding::Verdict::{Concern, Risk, Strength};
use crate::finding::{Outcome, place};
use crate::prose::{code, percent, share};
use crate::survey::{is_migration, is_product};

const GOOD_REACH: f64 = 0.75;
const FEWEST_COMMITS: usize = 10;
const FEWEST_DEPENDENTS: usize = 5;
/// The share of files, by commits, that count as changing often.
const BUSY_SHARE: usize = 10;
const FEWEST_AUTHORS: usize = 3;

pub fn test_reach(context: &Context) -> Outcome {
    let (structure, graph) = (context.structure, context.structure.graph);
    let inline = graph.symbols().into_iter().flat_map(Symbols::all).filter(|symbol| symbol.test);
    let tests = graph.file_ids().filter(|&file| graph.file(file).test);
    let testing: BTreeSet<_> = tests.chain(inline.map(|symbol| symbol.file)).collect();
    let needs_tests = |&file: &FileId| is_product(structure, file) && !is_migration(structure.path(file));
    let mut product: Vec<_> = structure.file_ids().filter(needs_tests).collect();
    product.sort_by_key(|&file| Reverse(graph.file(file).lines));
    require(!product.is_empty(), "All of the code is tests, examples or tools.")?;
    let (files, lines) = (product.len(), structure.lines(product.iter().copied()));
    let note = |&file: &FileId| place(structure.path(file), 0, count(graph.file(file).lines as usize, "line"));
    if testing.is_empty() {
        let detail =
            format!("Beside its {}, nothing is a test by the conventions of its language.", count(files, "file"));
        return Ok(vec![Risk.finding("No tests were found", detail).at(product.iter().take(3).map(note))]);
    }
    let reached =
        structure.reach(testing.iter().copied(), |edge| !matches!(edge.kind, EdgeKind::Contains | EdgeKind::Type));
    product.retain(|file| !reached.contains(file));
    let part = 1.0 - share(structure.lines(product.iter().copied()), lines);
    let verdict = if part >= GOOD_REACH { Strength } else { Concern };
    let detail = format!(
        "By imports, requests and the links of frameworks, the tests reach {} of the {} that are neither tools, \
         examples, vendored code nor migrations. This is reach, not coverage: it misses tests that start the program or load code by name.{}",
        number(files - product.len()),
        count(files, "file"),
        if product.is_empty() { "" } else { " The largest files out of reach:" },
    );
    let title = format!("Tests reach {} of the code", percent(part));
    Ok(vec![verdict.finding(title, detail).at(product.iter().take(3).map(note))])
}

pub fn tests_in_production(context: &Context) -> Outcome {
    let (structure, graph) = (context.structure, context.structure.graph);
    // Helpers for tests may import tests. What a program runs may not.
    let is_run = |file| context.survey.programs.iter().any(|program| program.reach.contains(&file));
    let leaks = |edge: &&Edge| {
        graph.file(edge.to).test && !graph.file(edge.from).test && edge.kind == EdgeKind::Load && is_run(edge.from)
    };
    let statement = |edge: &Edge| {
        let evidence = edge.evidence.iter().find(|evidence| !evidence.test && evidence.kind == EdgeKind::Load)?;
        Some(structure.place(edge.from, evidence))
    };
    let places: Vec<_> = graph.edges().iter().filter(leaks).filter_map(statement).collect();
    let detail = format!(
        "Code that a program runs has {} of files that are tests by their name or place, which then have to ship \
         with it. The figures therefore count them.",
        count(places.len(), "import"),
    );
    let finding = Concern.finding("Production code imports files that are named as tests", detail).at(places);
    Ok((!finding.places.is_empty()).then_some(finding).into_iter().collect())
}

/// The files that change most, if the history is long enough to tell.
fn busy_files(context: &Context) -> Result<Vec<(FileId, Activity)>, String> {
    let mut files = context.survey.activity.clone();
    files.sort_by_key(|(_, activity)| Reverse(activity.commits));
    files.truncate(files.len().div_ceil(BUSY_SHARE));
    files.retain(|(_, activity)| activity.commits >= FEWEST_COMMITS);
    let gap = context.subject.history_gap.unwrap_or("no file has ten commits");
    require(!files.is_empty(), &format!("There is too little history: {gap}."))?;
    Ok(files)
}

pub fn hotspots(context: &Context) -> Outcome {
    let (structure, busy) = (context.structure, busy_files(context)?);
    let is_relied_on = |&&(file, _): &&(FileId, Activity)| {
        structure.dependents(file) >= FEWEST_DEPENDENTS && !structure.graph.file(file).barrel
    };
    let mut hot: Vec<_> = busy.iter().filter(is_relied_on).collect();
    hot.sort_by_key(|&&(file, activity)| Reverse(activity.commits * structure.dependents(file)));
    let note = |&(file, activity): &(FileId, Activity)| {
        let text =
            format!("{}, used by {}", count(activity.commits, "commit"), count(structure.dependents(file), "file"));
        place(structure.path(file), 0, text)
    };
    let Some(&&(worst, _)) = hot.first() else {
        let detail = format!(
            "Of the most changed tenth ({}), none has {FEWEST_DEPENDENTS} dependents, barrels aside.",
            count(busy.len(), "file"),
        );
        return Ok(vec![Strength.finding("Change stays at the edges", detail).at(busy.iter().map(note))]);
    };
    let detail = format!(
        "A hotspot is in the most changed tenth of the files and has {FEWEST_DEPENDENTS} or more dependents, so \
         frequent edits put much at risk. Tests and a steadier interface pay off first in {}.",
        code(structure.path(worst)),
    );
    Ok(vec![Concern.finding(count(hot.len(), "hotspot"), detail).at(hot.into_iter().map(note))])
}

pub fn knowledge(context: &Context) -> Outcome {
    let busy = busy_files(context)?;
    let is_team = context.survey.activity.iter().any(|(_, activity)| activity.authors >= FEWEST_AUTHORS);
    require(is_team, "The history has too few authors to compare.")?;
    let lone: Vec<_> = busy.iter().filter(|(_, activity)| activity.authors == 1).collect();
    let note = |&(file, activity): &(FileId, Activity)| {
        let text = format!("{} by {}", count(activity.commits, "commit"), count(activity.authors, "author"));
        place(context.structure.path(file), 0, text)
    };
    let all = count(busy.len(), "most changed file");
    let finding = if lone.is_empty() {
        let detail = format!("Among the {all}, none has a single author.");
        Strength.finding("Knowledge of the busy code is shared", detail).at(busy.iter().take(3).map(note))
    } else {
        let detail = format!("That is {} of the {all}. Work there waits for that person.", lone.len());
        Concern.finding("Busy code that one person wrote", detail).at(lone.into_iter().map(note))
    };
    Ok(vec![finding])
}
