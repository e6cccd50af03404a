//! `depgraph impact` and `depgraph tests`.

mod subject;
pub mod tests;

use std::io::Write;

use clap::ValueEnum;
use depgraph_engine::{BlastRadius, ImpactOptions, Report, Result, Verdict};

pub use self::subject::Subject;
use super::Outcome;
use crate::args::{node_limit, one_of};
use crate::session::Session;

const VERDICTS: &[Verdict] = &[Verdict::Safe, Verdict::Caution, Verdict::Risky, Verdict::Dangerous];

/// Show what a change reaches, what it breaks and how risky it is
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  depgraph impact src/billing/invoice.py
  depgraph impact Invoice.total src/billing/tax.py::rate
  depgraph impact --changed main --format md --fail-on risky")]
pub struct Args {
    #[command(flatten)]
    pub subject: Subject,
    /// Which files to follow past the first hop
    #[arg(long, default_value = "global")]
    pub scope: Scope,
    /// How many hops from file to file to report
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    pub depth: u32,
    /// Leave tests out
    #[arg(long)]
    pub no_tests: bool,
    /// Show the last whole depth within this many files, or 0 for no limit. JSON has all
    #[arg(long, value_name = "N", default_value_t = 100)]
    pub max_nodes: usize,
    /// Also write the Markdown report to .depgraph/reports
    #[arg(long)]
    pub save: bool,
    /// Exit with 1 at this verdict or a worse one
    #[arg(long, value_name = "VERDICT", ignore_case = true, value_parser = one_of(VERDICTS, Verdict::as_str))]
    pub fail_on: Option<Verdict>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Scope {
    /// All of them
    Global,
    /// Those that differ from HEAD
    Working,
    /// Those changed since the merge base with main or master
    Branch,
}

pub fn run(args: &Args, session: &Session, out: &mut dyn Write) -> Result<Outcome> {
    let output = session.output(BlastRadius::EXTRA_FORMATS)?;
    let mut options = ImpactOptions::default();
    options.depth = args.depth;
    options.tests = !args.no_tests;
    options.scope = match args.scope {
        Scope::Global => depgraph_engine::Scope::Global,
        Scope::Working => depgraph_engine::Scope::Working,
        Scope::Branch => depgraph_engine::Scope::Branch,
    };
    let radius = session.snapshot()?.impact(&args.subject.to_engine(), &options)?.max_nodes(node_limit(args.max_nodes));
    let saved = args.save.then(|| radius.save()).transpose()?;
    radius.write(&output, out)?;
    if let Some(path) = saved {
        session.note(&format!("saved {path}"));
    }
    Ok(Outcome::failing_if(args.fail_on.is_some_and(|bar| radius.impact().verdict >= bar)))
}
