//! `depgraph diff`.

use std::io::Write;

use depgraph_engine::{ArchitectureDiff, Report, Result};

use crate::commands::Outcome;
use crate::session::Session;

/// Show the dependencies, cycles and grades that appeared or went since a revision
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  depgraph diff HEAD
  depgraph diff origin/main --format md")]
pub struct Args {
    /// A branch, tag or commit. Its merge base with HEAD is compared with the working tree
    pub base: String,
}

pub fn run(args: &Args, session: &Session, out: &mut dyn Write) -> Result<Outcome> {
    let options = session.output(ArchitectureDiff::EXTRA_FORMATS)?;
    session.snapshot()?.diff(&args.base)?.write(&options, out)?;
    Ok(Outcome::Success)
}
