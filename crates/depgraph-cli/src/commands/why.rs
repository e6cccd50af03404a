//! `depgraph why`.

use std::io::Write;

use depgraph_engine::{Chain, Report, Result};

use super::Outcome;
use crate::session::Session;

/// Show the shortest chain of dependencies, with its lines
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  depgraph why src/cart/total.py src/db/pool.py
  depgraph why billing auth")]
pub struct Args {
    /// The file, folder or domain that depends
    pub from: String,
    /// The file, folder or domain that it depends on
    pub to: String,
}

pub fn run(args: &Args, session: &Session, out: &mut dyn Write) -> Result<Outcome> {
    let options = session.output(Chain::EXTRA_FORMATS)?;
    session.snapshot()?.why(&args.from, &args.to)?.write(&options, out)?;
    Ok(Outcome::Success)
}
