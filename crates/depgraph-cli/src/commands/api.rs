//! `depgraph api`.

use std::io::Write;

use super::Outcome;
use crate::error::Result;
use crate::session::{self, Session};

/// List HTTP endpoints and their callers
#[derive(Debug, Default, clap::Args)]
#[command(after_help = "Examples:
  depgraph api
  depgraph api --format json")]
pub struct Args {}

pub fn run(_: &Args, session: &Session, out: &mut dyn Write) -> Result<Outcome> {
    let options = session.output(&[])?;
    let analysis = session.analyse_with(&session.extractor()?.http(true))?;
    depgraph_render::api(analysis.graph(), &analysis.domains, &session::generated()?, &options, out)?;
    Ok(Outcome::Success)
}
