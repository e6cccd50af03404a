//! `depgraph matrix`.

use std::io::Write;

use depgraph_core::{Level, Projection};
use depgraph_render::Format;

use super::Outcome;
use crate::error::Result;
use crate::session::Session;

/// Show which domain depends on which, and how much
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  depgraph matrix
  depgraph matrix --format list    # the layer order, from the top down")]
pub struct Args {}

pub fn run(_: &Args, session: &Session, out: &mut dyn Write) -> Result<Outcome> {
    let options = session.output(&[Format::Mermaid, Format::Dot, Format::List])?;
    let analysis = session.analyse_with(&session.extractor()?)?;
    let domains = Projection::new(analysis.graph(), &analysis.domains, Level::Domain, session.filter());
    depgraph_render::matrix(&domains, &options, out)?;
    Ok(Outcome::Success)
}
