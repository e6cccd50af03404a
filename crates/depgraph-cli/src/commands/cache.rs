//! `depgraph cache`.

use std::io::Write;

use super::Outcome;
use crate::error::{Error, Result};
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
    let options = session.output(&[])?;
    let folder = depgraph_extract::default_cache_dir().ok_or_else(|| {
        Error::new("there is no cache folder, as no home folder is known").help("set DEPGRAPH_CACHE_DIR")
    })?;
    let cleared = args.clear.then(|| depgraph_extract::clear_cache(&folder)).transpose();
    let folder = folder.display().to_string();
    let freed = cleared.map_err(|error| Error::new(format!("cannot clear the cache in {folder}: {error}")))?;
    depgraph_render::internal::cache(&folder, freed, &options, out)?;
    Ok(Outcome::Success)
}
