//! Gathers test files into as few commands as their runners and a command line allow.

use depgraph_core::{TestCommand, TestCommands};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::tooling_of;
use crate::ecosystem::tooling::{Launch, Passing, Run, Tree};
use crate::{Project, Sources};

/// How many bytes of selectors one command takes. Windows allows a line of 8,191, and is the strictest.
const MAX_SELECTOR_BYTES: usize = 7000;
/// A space and two quotes.
const BYTES_AROUND_A_WORD: usize = 3;

/// The commands that run the test files at `paths`. `project` must have symbols.
pub fn test_commands<'p>(
    project: &Project,
    sources: &Sources,
    paths: impl IntoIterator<Item = &'p str>,
) -> TestCommands {
    let tree = Tree::new(project.graph(), project.paths(), sources);
    let mut answer = TestCommands::default();
    let mut groups: Vec<(Launch, Vec<String>)> = Vec::new();
    let mut positions: FxHashMap<Launch, usize> = FxHashMap::default();
    let paths = Vec::from_iter(paths);
    let runs: Vec<Vec<Run>> = paths.par_iter().map(|path| runs_of(&tree, path)).collect();
    for (path, runs) in paths.into_iter().zip(runs) {
        if runs.is_empty() {
            answer.without_runner.push(path.to_owned());
        }
        for Run { launch, selectors } in runs {
            let position = *positions.entry(launch).or_insert_with_key(|launch| {
                groups.push((launch.clone(), Vec::new()));
                groups.len() - 1
            });
            groups[position].1.extend(selectors);
        }
    }
    for (launch, mut selectors) in groups {
        let mut seen = FxHashSet::default();
        selectors.retain(|selector| seen.insert(selector.clone()));
        answer.commands.extend(batches(launch.passing, &selectors).into_iter().map(|batch| command(&launch, batch)));
    }
    answer
}

fn runs_of(tree: &Tree<'_>, path: &str) -> Vec<Run> {
    match (tree.graph.find(path), tooling_of(path)) {
        (Some(file), Some(tooling)) => (tooling.runs)(tree, file),
        _ => Vec::new(),
    }
}

/// At least one, which is empty if the launch needs no selector.
fn batches(passing: Passing, selectors: &[String]) -> Vec<&[String]> {
    let flag_bytes = if let Passing::AfterFlag(flag) = passing { flag.len() + 1 } else { 0 };
    let (mut batches, mut start, mut bytes) = (Vec::new(), 0, 0);
    for (index, selector) in selectors.iter().enumerate() {
        let size = selector.len() + flag_bytes + BYTES_AROUND_A_WORD;
        if index > start && (passing == Passing::OneAtATime || bytes + size > MAX_SELECTOR_BYTES) {
            batches.push(&selectors[start..index]);
            (start, bytes) = (index, 0);
        }
        bytes += size;
    }
    batches.push(&selectors[start..]);
    batches
}

fn command(launch: &Launch, selectors: &[String]) -> TestCommand {
    let mut argv = launch.argv.clone();
    match launch.passing {
        Passing::Arguments | Passing::OneAtATime => argv.extend_from_slice(selectors),
        Passing::AfterFlag(flag) => argv.extend(selectors.iter().flat_map(|one| [flag.to_owned(), one.clone()])),
        Passing::Joined { prefix, separator } => argv.push(format!("{prefix}{}", selectors.join(separator))),
    }
    TestCommand::new(launch.runner, &launch.directory, argv)
}
