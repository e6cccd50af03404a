//! `depgraph api`.

use std::io::Write;

use depgraph_engine::{Endpoints, Report, Result};

use super::Outcome;
use crate::session::Session;

/// List HTTP endpoints and their callers
#[derive(Debug, Default, clap::Args)]
#[command(after_help = "Examples:
  depgraph api
  depgraph api --format json")]
pub struct Args {}

pub fn run(_: &Args, session: &Session, out: &mut dyn Write) -> Result<Outcome> {
    let options = session.output(Endpoints::EXTRA_FORMATS)?;
    session.snapshot()?.endpoints()?.write(&options, out)?;
    Ok(Outcome::Success)
}
