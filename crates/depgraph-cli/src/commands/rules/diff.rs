//! `depgraph diff`.

use std::io::Write;

use depgraph_core::Architecture;
use depgraph_core::rules::Difference;
use depgraph_render::Format;

use super::revision::Revision;
use crate::commands::Outcome;
use crate::error::Result;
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
    let options = session.output(&[Format::Mermaid, Format::Dot])?;
    let revision = Revision::open(session, &args.base)?;
    let extractor = session.extractor()?.erased_imports(true);
    let analysis = session.analyse_with(&extractor)?;
    let old_graph = revision.graph(session, &extractor)?;
    let (config, moves) = (session.config()?, revision.moves());
    // Today's domains, so that only the code is compared, unless they may have followed a move.
    let old_config = revision.config().filter(|old| !moves.is_empty() && !old.declared_domains.is_empty());
    let old_domains = old_config.as_ref().unwrap_or(config).domains_of(&old_graph);

    let before = Architecture::new(&old_graph, &old_domains, session.filter());
    let after = Architecture::new(analysis.graph(), &analysis.domains, session.filter());
    depgraph_render::diff(&Difference::new(&before, &after, &moves), &args.base, &options, out)?;
    Ok(Outcome::Success)
}
