//! `depgraph cycles`.

use std::io::Write;

use depgraph_core::{Architecture, EdgeKind, Level, TangleSeverity};
use depgraph_render::Format;

use super::Outcome;
use crate::args::{self, one_of};
use crate::error::Result;
use crate::session::Session;

pub(super) const TIMES: &[EdgeKind] = &[EdgeKind::Load, EdgeKind::Lazy, EdgeKind::Type];
pub(super) const SEVERITIES: &[TangleSeverity] =
    &[TangleSeverity::Medium, TangleSeverity::High, TangleSeverity::Critical];

/// Show every tangle, and the fewest imports to cut
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  depgraph cycles
  depgraph cycles --level file --when load
  depgraph cycles --fail-on critical")]
pub struct Args {
    /// Only the tangles at this level [default: all three]
    #[arg(long, value_parser = args::level())]
    pub level: Option<Level>,
    /// Count only imports of this kind or a stronger one [default: type, which is all]
    #[arg(long, value_name = "KIND", value_parser = one_of(TIMES, EdgeKind::as_str))]
    pub when: Option<EdgeKind>,
    /// Exit with 1 if a tangle is this severe: medium is between files, high modules, critical domains
    #[arg(long, value_name = "SEVERITY", ignore_case = true, value_parser = one_of(SEVERITIES, TangleSeverity::as_str))]
    pub fail_on: Option<TangleSeverity>,
}

pub fn run(args: &Args, session: &Session, out: &mut dyn Write) -> Result<Outcome> {
    let options = session.output(&[Format::Mermaid, Format::Dot, Format::List])?;
    let analysis = session.analyse()?;
    let weaker = TIMES.iter().filter(|&&kind| args.when.is_some_and(|when| kind > when));
    let filter = weaker.fold(session.filter(), |filter, &kind| filter.kind(kind, false));
    let architecture = Architecture::new(analysis.graph(), &analysis.domains, filter);
    depgraph_render::cycles(&architecture, args.level, &options, out)?;

    let levels = args.level.map_or(vec![Level::File, Level::Module, Level::Domain], |level| vec![level]);
    let mut tangles = levels.into_iter().flat_map(|level| architecture.tangles(level));
    let fails = args.fail_on.is_some_and(|bar| tangles.any(|tangle| tangle.severity() >= bar));
    Ok(if fails { Outcome::Findings } else { Outcome::Success })
}
