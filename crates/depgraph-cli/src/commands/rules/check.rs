//! `depgraph check`.

use std::io::Write;

use depgraph_core::Severity;
use depgraph_engine::{Format, Known, Report, Result, RuleCheck};

use crate::args::one_of;
use crate::commands::Outcome;
use crate::session::Session;

const SEVERITIES: &[Severity] = &[Severity::Note, Severity::Warning, Severity::Error];

/// Check the rules of depgraph.toml, and exit with 1 on a new violation
#[derive(Debug, Default, clap::Args)]
#[command(after_help = "Examples:
  depgraph check
  depgraph check --update-baseline
  depgraph check --since origin/main --format github")]
pub struct Args {
    /// Write depgraph-baseline.toml: all violations the first time, and later only those that remain
    #[arg(long, conflicts_with_all = ["since", "no_baseline"])]
    pub update_baseline: bool,
    /// Let the update add new violations too
    #[arg(long, requires = "update_baseline")]
    pub accept_new: bool,
    /// Take as known what was there at the merge base with REF, instead of the baseline file
    #[arg(long, value_name = "REF")]
    pub since: Option<String>,
    /// Report every violation, known or not
    #[arg(long, conflicts_with = "since")]
    pub no_baseline: bool,
    /// Exit with 1 if a new violation is this severe [default: error]
    #[arg(long, value_name = "SEVERITY", ignore_case = true, value_parser = one_of(SEVERITIES, Severity::as_str))]
    pub fail_on: Option<Severity>,
}

pub fn run(args: &Args, session: &Session, out: &mut dyn Write) -> Result<Outcome> {
    let options = session.output(RuleCheck::EXTRA_FORMATS)?;
    let snapshot = session.snapshot()?;
    let mut check = match &args.since {
        Some(revision) => snapshot.check(Known::Since(revision))?,
        None if args.update_baseline => snapshot.update_baseline(args.accept_new)?,
        None if args.no_baseline => snapshot.check(Known::Nothing)?,
        None => snapshot.check(Known::Baseline)?,
    };
    if let Some(severity) = args.fail_on {
        check = check.fail_on(severity);
    }
    check.write(&options, out)?;
    if options.format == Format::Sarif {
        session.note(&check.verdict());
    }
    Ok(Outcome::failing_if(!check.passes()))
}
