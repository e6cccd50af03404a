//! `depgraph cycles`.

use std::io::Write;

use depgraph_core::{EdgeKind, Level, TangleSeverity};
use depgraph_engine::{Cycles, Report, Result};

use super::Outcome;
use crate::args::{self, one_of};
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
    let options = session.output(Cycles::EXTRA_FORMATS)?;
    let snapshot = session.snapshot()?;
    let cycles = snapshot.cycles(args.level, args.when)?;
    cycles.write(&options, out)?;
    Ok(Outcome::failing_if(args.fail_on.is_some_and(|bar| cycles.tangles().any(|tangle| tangle.severity() >= bar))))
}
