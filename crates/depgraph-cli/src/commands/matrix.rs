//! `depgraph matrix`.

use std::io::Write;

use depgraph_engine::{Matrix, Report, Result};

use super::Outcome;
use crate::session::Session;

/// Show which domain depends on which, and how much
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  depgraph matrix
  depgraph matrix --format list    # the layer order, from the top down")]
pub struct Args {}

pub fn run(_: &Args, session: &Session, out: &mut dyn Write) -> Result<Outcome> {
    let options = session.output(Matrix::EXTRA_FORMATS)?;
    session.snapshot()?.matrix()?.write(&options, out)?;
    Ok(Outcome::Success)
}
