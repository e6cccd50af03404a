//! The lightest repair that frees the most files of a tangle, or why none frees any.

use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::split::{Allowance, Split};
use depgraph_core::{FileId, identifier_words};

use super::outcome;
use super::survey::{Changeable, Survey};
use super::verdict::{Moved, Work};
use crate::edit::{Reason, SourceChange};
use crate::limits::{MAX_LINES_FOR_A_FILE, MAX_LINES_FOR_A_USE, MAX_TANGLE_FILES, SHOWN_STEPS};
use crate::module::{self, Motive};
use crate::relocate::{Departure, Relocation, Source};
use crate::text::listed;
use crate::tree::Tree;

const ALLOWANCE: Allowance = Allowance { lines_for_a_use: MAX_LINES_FOR_A_USE, lines_for_a_file: MAX_LINES_FOR_A_FILE };

/// The repair in words, what it takes and gains, and its edits. Nothing changes in or around the files whose paths are `frozen`.
pub(crate) fn repair(
    tree: &Tree,
    members: &[FileId],
    frozen: &BTreeSet<String>,
) -> Result<(String, Work, SourceChange), Reason> {
    if !members.iter().any(|&file| tree.profile(file).modules.moves_definitions) {
        return Err("cycles are repaired only in TypeScript, JavaScript and Python".to_owned());
    }
    if members.len() > MAX_TANGLE_FILES {
        return Err(format!("a tangle of over {MAX_TANGLE_FILES} files needs more than one repair"));
    }
    let mut survey = Survey::new(tree, members, frozen);
    let split = survey.graph.split(ALLOWANCE);
    if split.left >= members.len() {
        return Err(obstacles(&survey));
    }
    let (relocation, mut steps) = relocation(&survey, &split)?;
    let mut change = relocation.change(relocation.drafts(tree)?);
    change.must_untangle(tree.path(members[0]));

    let moves = split.groups.iter().map(|group| moved(&survey, group)).collect();
    let work = Work { steps: steps.len(), moves, left: split.left };
    if steps.len() > SHOWN_STEPS + 1 {
        let rest = steps.split_off(SHOWN_STEPS).len();
        steps.push(format!("Make {rest} more changes like these, which `--fix --dry-run` shows."));
    }
    steps.push(outcome(members.len(), split.left));
    Ok((steps.join(" "), work, change))
}

fn moved(survey: &Survey, group: &[usize]) -> Moved {
    let member = &survey.members[survey.graph.definitions[group[0]].file];
    let statements: Vec<_> = group.iter().map(|definition| survey.statements[definition]).collect();
    let names = member.module.as_ref().map(|module| module.names(&statements)).unwrap_or_default();
    let lines = group.iter().map(|&definition| survey.graph.definitions[definition].lines).sum();
    Moved { file: member.file, names: names.into_iter().map(str::to_owned).collect(), lines }
}

/// What is to change, and a sentence for each step.
fn relocation(survey: &Survey, split: &Split) -> Result<(Relocation, Vec<String>), Reason> {
    let (tree, mut relocation, mut steps) = (survey.tree, Relocation::new(Motive::Repair), Vec::new());
    for group in &split.groups {
        let member = &survey.members[survey.graph.definitions[group[0]].file];
        let (module, statements) =
            (member.module.clone()?, group.iter().map(|definition| survey.statements[definition]));
        let statements: Vec<_> = statements.collect();
        let mut names = module.names(&statements);
        let last_word = names.first().and_then(|name| identifier_words(name).pop());
        let topics = ["shared".to_owned(), last_word.unwrap_or("shared").to_lowercase()];
        let taken: Vec<_> = relocation.departures.iter().map(|departure| departure.to.clone()).collect();
        let to = module::new_path(tree, member.file, &topics, &taken)?;
        names.sort_unstable();
        steps.push(format!(
            "Move {} from `{}` to a new file, `{to}`, which both sides import.",
            listed(names),
            module.path
        ));
        relocation.departures.push(Departure::keeping_old_paths(module, member.file, &statements, to));
    }
    let editable = survey.members.iter().filter(|member| member.module.is_ok() && !split.groups.is_empty());
    relocation.importers.extend(editable.map(|member| member.file));

    // For a file and a way of importing, the names.
    let mut changed: BTreeMap<(&str, String), BTreeSet<&str>> = BTreeMap::new();
    for (id, Changeable { importer, binding, passed_on, obstacle, .. }) in &survey.imports {
        let (file, module) = (survey.members[*importer].file, survey.members[*importer].module.clone()?);
        if split.dropped.contains(id) {
            relocation.postponed.insert((file, binding.id));
            let is_for_types = module.late_users(binding.import, binding.item).is_some_and(|users| users.is_empty());
            let how = if is_for_types { "for types only" } else { "in the functions that need it" };
            changed.entry((&module.path, how.to_owned())).or_default().insert(&binding.item.local);
        } else if obstacle.is_some() {
            relocation.fixed.insert((file, binding.id));
        } else if split.bypassed.contains(id) {
            for (name, source) in passed_on {
                relocation.bypassed.insert((file, binding.id, (*name).to_owned()));
                let how = match source {
                    Source::Definition { home, .. } => format!("directly from `{}`", tree.path(*home)),
                    _ => match binding.target {
                        Some(via) => format!("from where `{}` takes it", tree.path(via)),
                        None => "directly".to_owned(),
                    },
                };
                changed.entry((&module.path, how)).or_default().insert(name);
            }
        }
    }
    steps.extend(
        changed.into_iter().map(|((path, how), names)| format!("In `{path}`, import {} {how}.", listed(names))),
    );
    Ok((relocation, steps))
}

/// Why no import can go: the reasons of two files that import each other, or else the first two.
fn obstacles(survey: &Survey) -> Reason {
    let graph = &survey.graph;
    let pairs =
        graph.uses.iter().filter_map(|one| Some((graph.definitions[one.user].file, graph.imports[one.import?].via)));
    let pairs: BTreeSet<_> = pairs.collect();
    let mutual =
        pairs.iter().find(|&&(from, to)| pairs.contains(&(to, from))).map(|&(from, to)| vec![(from, to), (to, from)]);
    let shown = mutual.unwrap_or_else(|| pairs.iter().copied().collect());
    let mut reasons: Vec<_> = shown.into_iter().filter_map(|(from, to)| obstacle(survey, from, to)).take(2).collect();
    reasons.dedup();
    if reasons.is_empty() { "the definitions themselves need each other".to_owned() } else { reasons.join("; ") }
}

/// What keeps the member at `from` importing the one at `to`.
fn obstacle(survey: &Survey, from: usize, to: usize) -> Option<Reason> {
    let (importer, exporter) = (&survey.members[from], &survey.members[to]);
    let (own, module) = match (&importer.module, &exporter.module) {
        (Ok(own), Ok(module)) => (own, module),
        (Err(reason), _) | (_, Err(reason)) => return Some(reason.clone()),
    };
    let between = |from: usize, file: FileId| {
        survey.imports.values().filter(move |it| it.importer == from && it.binding.target == Some(file))
    };
    if between(from, exporter.file).next().is_none() {
        return Some(format!(
            "`{}` imports `{}` whole, for its side effects or under a condition",
            own.path, module.path
        ));
    }
    if let Some(reason) = between(from, exporter.file).find_map(|import| import.obstacle.clone()) {
        return Some(reason);
    }
    let needed =
        module.closure(&module.group(between(from, exporter.file).flat_map(|import| import.own.iter().copied())));
    if let Some(fault) = needed.iter().find_map(|&statement| exporter.faults[statement].clone()) {
        return Some(fault);
    }
    let users = between(to, importer.file).flat_map(|import| module.uses_of(&import.binding.item.local));
    let name = users
        .filter(|(user, _)| needed.contains(user))
        .find_map(|(user, _)| module.statements[user].defines.first())?;
    Some(format!("`{name}` in `{}` itself needs `{}`", module.path, own.path))
}
