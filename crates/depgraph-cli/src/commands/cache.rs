//! `depgraph cache`.

use std::io::Write;

use depgraph_engine::{Cache, Report, Result};

use super::Outcome;
use crate::session::Session;

/// Show where the cache is, or clear it
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  depgraph cache
  depgraph cache --clear")]
pub struct Args {
    /// Remove what is cached for every project
    #[arg(long)]
    pub clear: bool,
}

pub fn run(args: &Args, session: &Session, out: &mut dyn Write) -> Result<Outcome> {
    let options = session.output(Cache::EXTRA_FORMATS)?;
    let mut cache = Cache::locate()?;
    if args.clear {
        cache.clear()?;
    }
    cache.write(&options, out)?;
    Ok(Outcome::Success)
}
