//! The steps of the plans that `cycles` prints, where one frees files by itself.
//!
//! A step may count on an earlier one to have its users import it directly, and not through a barrel. Its card then
//! has that command too.

use std::collections::BTreeSet;

use depgraph_core::{Move, MovePlan, SymbolKind, Tangle};
use depgraph_render::internal::{count, number};

use super::Change;
use super::cycles::largest_tangles;
use super::extraction::{Extraction, outermost};
use super::lines::Lines;
use crate::prose::{agree, code, names};
use crate::survey::is_product;

/// Of one plan, so many steps are simulated.
const MOST_STEPS: usize = 8;
const MOST_IN_TITLE: usize = 2;

/// They come measured.
pub(super) fn of_tangles(lines: &Lines) -> Vec<Change> {
    let structure = lines.structure;
    let mut changes = Vec::new();
    for tangle in largest_tangles(structure) {
        let Some(plan) = structure.files.moves(tangle) else { continue };
        let steps = plan.moves.iter().filter(|step| step.is_automatic && !step.frees.is_empty()).take(MOST_STEPS);
        let cards = steps.filter_map(|step| card(lines, tangle, &plan, step)).map(|card| card.measured(structure));
        changes.extend(cards.filter(|card| card.after.tangled_files < structure.metrics.tangled_files));
    }
    changes
}

fn card(lines: &Lines, tangle: &Tangle, plan: &MovePlan, step: &Move) -> Option<Change> {
    let graph = lines.structure.graph;
    let symbols = graph.symbols()?;
    let home = if step.is_redirect() { &step.to } else { &step.file };
    let source = graph.find(home).filter(|&file| is_product(lines.structure, file))?;
    let named = |wanted: &[String]| -> BTreeSet<_> {
        let top = symbols.in_file(source).filter(|&id| outermost(symbols, id) == id);
        let top = top.filter(|&id| symbols.get(id).kind != SymbolKind::File);
        top.filter(|&id| wanted.iter().any(|name| **name == *symbols.get(id).name)).collect()
    };
    let definitions = Some(named(&step.symbols)).filter(|found| !found.is_empty())?;
    let redirects = plan
        .moves
        .iter()
        .filter(|other| if step.is_redirect() { *other == step } else { other.is_redirect() && other.to == step.file });
    let barrels = redirects.filter_map(|other| {
        let passed_on = &named(&other.symbols) & &definitions;
        Some((graph.find(&other.file)?, passed_on)).filter(|(_, passed_on)| !passed_on.is_empty())
    });
    let extraction = Extraction { symbols, source, barrels: barrels.collect(), definitions, to: step.to.clone() };

    let (moving, all) = (step.symbols.len(), names(step.symbols.iter().map(String::as_str)));
    let what = if moving > MOST_IN_TITLE { count(moving, "definition") } else { all.clone() };
    let (them, from, to) = (agree(moving, "it", "them"), code(&step.file), code(&step.to));
    let (title, edit) = if step.is_redirect() {
        (
            format!("Import {what} from {to}"),
            format!("Import {all} from {to}, and not through {from}, in each line below."),
        )
    } else {
        let new = if step.is_new_file { "a new file, " } else { "" };
        (
            format!("Move {what} out of {from}"),
            format!("Move {all} to {new}{to}. Have each line below import {them} from there."),
        )
    };
    let rest = if plan.moves.len() > 1 {
        let (moves, left) = (number(plan.moves.len()), number(plan.left));
        format!(" The whole plan of {} has {moves} moves, and leaves {left} of them.", code("depgraph cycles"))
    } else {
        String::new()
    };
    let how = format!("{edit} That loosens a tangle of {}.{rest}", count(tangle.members.len(), "file"));
    Some(extraction.change(lines, title, how))
}
