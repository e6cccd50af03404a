//! The commands and the workspace members of an answer.

use depgraph_impact::{Seeds, SelectedTest, UnknownReach};
use depgraph_render::Pipeline;
use depgraph_render::internal::number;

use crate::analysis::Analysis;
use crate::error::{Error, ErrorKind, Result};
use crate::reader::Reader;

const SHOWN_FILES: usize = 10;

pub(super) fn of(
    reader: &Reader,
    analysis: &Analysis,
    seeds: &Seeds,
    tests: &[SelectedTest],
    unknown: &[UnknownReach],
) -> Pipeline {
    let paths = tests.iter().filter(|test| test.runnable).map(|test| test.file.as_str());
    let commands = depgraph_extract::test_commands(&analysis.project, &reader.sources(), paths);
    Pipeline::new(commands, seeds.reached_packages(analysis.graph(), tests, unknown))
}

/// Fails if a script of the commands would leave out a test.
pub(super) fn check(pipeline: &Pipeline) -> Result<()> {
    let Some((fault, names)) = pipeline.fault() else { return Ok(()) };
    let more = (names.len() > SHOWN_FILES).then(|| format!("and {} more", number(names.len() - SHOWN_FILES)));
    Err(Error::new(ErrorKind::Usage, fault)
        .with_details(names.into_iter().take(SHOWN_FILES).chain(more))
        .with_help("--format json has the commands for the other files, and --format list has every file"))
}
