//! `depgraph why`.

use std::io::Write;

use depgraph_render::Format;

use super::Outcome;
use crate::error::Result;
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
    let options = session.output(&[Format::Mermaid, Format::Dot, Format::List])?;
    let analysis = session.analyse_with(&session.extractor()?)?;
    let (mut from, mut to) = (analysis.files(&args.from)?, analysis.files(&args.to)?);
    // Where one end holds the other, the question is about the rest of it.
    if from.len() > to.len() {
        from.retain(|file| to.binary_search(file).is_err());
    } else if to.len() > from.len() {
        to.retain(|file| from.binary_search(file).is_err());
    }
    depgraph_render::why(analysis.graph(), (&args.from, &from), (&args.to, &to), session.filter(), &options, out)?;
    Ok(Outcome::Success)
}
