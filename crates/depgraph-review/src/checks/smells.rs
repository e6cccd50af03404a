//! Checks for parts that are too central, too large, or leaning the wrong way.

use std::cmp::Reverse;

use depgraph_core::{FileId, Link, Location};
use depgraph_render::internal::{count, number};

use super::Context;
use crate::finding::Verdict::Concern;
use crate::finding::{Outcome, place};
use crate::prose::{agree, code, list, names, percent, share};
use crate::structure::{HUB_DEGREE, Structure};

/// A god file has this many lines, and this many dependencies.
const GOD_FILE: (u32, usize) = (1500, 12);
/// How much less stable a dependency has to be to count.
const INSTABILITY_GAP: f64 = 0.25;
const FEWEST_DEPENDENTS: u32 = 3;

/// A file with how many use it and how many it uses.
pub(super) fn degrees(structure: &Structure, file: FileId) -> Location {
    let (users, needs) = (count(structure.dependents(file), "file"), structure.links_from(file).len());
    place(structure.path(file), 0, format!("used by {users}, needs {}", number(needs)))
}

pub fn hubs(context: &Context) -> Outcome {
    let (structure, hubs) = (context.structure, &context.structure.hubs);
    let Some(&worst) = hubs.first() else { return Ok(Vec::new()) };
    let barrels = structure.file_ids().filter(|&file| structure.is_busy(file) && structure.only_re_exports(file));
    let barrels = names(barrels.map(|file| structure.path(file)));
    let aside = if barrels.is_empty() { barrels } else { format!(" Left out, as mere re-exports: {barrels}.") };
    let detail = format!(
        "A hub has at least {} dependents and {} dependencies, and passes every change in what it needs to all that \
         use it. The busiest, {}, ties {} to {}.{aside}",
        HUB_DEGREE.0,
        HUB_DEGREE.1,
        code(structure.path(worst)),
        count(structure.dependents(worst), "dependent"),
        count(structure.links_from(worst).len(), "dependency"),
    );
    let places = hubs.iter().map(|&file| degrees(structure, file));
    Ok(vec![Concern.finding(count(hubs.len(), "hub file"), detail).at(places)])
}

pub fn god_files(context: &Context) -> Outcome {
    let structure = context.structure;
    let size = |file| (structure.graph.file(file).lines, structure.links_from(file).len());
    let is_god = |&file: &FileId| size(file).0 >= GOD_FILE.0 && size(file).1 >= GOD_FILE.1;
    let mut gods: Vec<_> = structure.file_ids().filter(is_god).filter(|&f| !structure.only_re_exports(f)).collect();
    gods.sort_by_key(|&file| Reverse(size(file).0 as usize * size(file).1));
    let detail = format!(
        "{} at least {} lines and needs {} or more other files, which is more than one job. That is {} of the code.",
        agree(gods.len(), "It has", "Each has"),
        number(GOD_FILE.0 as usize),
        GOD_FILE.1,
        percent(share(structure.lines(gods.iter().copied()), structure.lines(structure.file_ids()))),
    );
    let note = |&file: &FileId| {
        place(structure.path(file), 0, format!("{}, needs {}", count(size(file).0 as usize, "line"), size(file).1))
    };
    let finding = Concern.finding(count(gods.len(), "god file"), detail).at(gods.iter().map(note));
    Ok((!gods.is_empty()).then_some(finding).into_iter().collect())
}

pub fn unstable_dependencies(context: &Context) -> Outcome {
    context.needs_domains()?;
    let (structure, view) = (context.structure, context.structure.domains);
    let instability = |node| view.coupling(node).instability();
    let leans = |link: &&Link| {
        let is_relied_on = view.coupling(link.from).ca >= FEWEST_DEPENDENTS;
        let are_graded = view.node(link.from).graded && view.node(link.to).graded;
        is_relied_on && are_graded && instability(link.to) - instability(link.from) >= INSTABILITY_GAP
    };
    let mut links: Vec<_> = view.links().iter().filter(leans).collect();
    links.sort_by_key(|link| Reverse(view.coupling(link.from).ca));
    let end = |node| format!("{} ({:.2})", code(view.name(node)), instability(node));
    let detail = format!(
        "By instability, from 0 to 1: {}. What many rely on should not need what has many reasons to change.",
        list(links.iter().map(|link| format!("{} needs {}", end(link.from), end(link.to)))),
    );
    let title = format!("{} on a less stable domain", count(links.len(), "dependency"));
    let finding = Concern.finding(title, detail).at(structure.samples(view, links.iter().copied()));
    Ok((!links.is_empty()).then_some(finding).into_iter().collect())
}
