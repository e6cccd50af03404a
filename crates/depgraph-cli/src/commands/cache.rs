//! `depgraph cache`.

use std::io::Write;

use depgraph_core::Graph;
use depgraph_render::{Document, Format, Text};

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

#[derive(serde::Serialize)]
struct Report {
    folder: String,
    freed_bytes: u64,
}

pub fn run(args: &Args, session: &Session, out: &mut dyn Write) -> Result<Outcome> {
    let options = session.output(&[])?;
    let folder = depgraph_extract::default_cache_dir().ok_or_else(|| {
        Error::new("there is no cache folder, as no home folder is known").help("set DEPGRAPH_CACHE_DIR")
    })?;
    let cleared = if args.clear { depgraph_extract::clear_cache(&folder) } else { Ok(0) };
    let folder = folder.display().to_string();
    let freed_bytes = cleared.map_err(|error| Error::new(format!("cannot clear the cache in {folder}: {error}")))?;
    if session.format() == Format::Json {
        depgraph_render::write_json(&Report { folder, freed_bytes }, &Graph::default(), out)?;
    } else {
        let verdict = if args.clear {
            format!("Freed {:.1} MB in ", freed_bytes as f64 / 1e6)
        } else {
            "The cache is in ".into()
        };
        Document::new(Text::from(verdict).code(folder)).write(&options, out)?;
    }
    Ok(Outcome::Success)
}
