//! `depgraph tests`.

use std::io::Write;

use depgraph_engine::{Format, Report, Result, Tests};

use super::Subject;
use crate::commands::Outcome;
use crate::session::Session;

/// List the test files to run for a change, nearest first
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  depgraph tests src/billing/invoice.py:42
  depgraph tests --changed main --format list | xargs -r pytest
  depgraph tests --changed main --format commands")]
pub struct Args {
    #[command(flatten)]
    pub subject: Subject,
}

pub fn run(args: &Args, session: &Session, out: &mut dyn Write) -> Result<Outcome> {
    let options = session.output(Tests::EXTRA_FORMATS)?;
    let tests = session.snapshot()?.tests(&args.subject.to_engine())?;
    if options.format == Format::Commands {
        tests.check_commands()?;
    }
    // A bare list has no room to say so.
    if let Some(unknown) =
        tests.selection().unknown.first().filter(|_| matches!(options.format, Format::List | Format::Commands))
    {
        session.note(&format!(
            "listing every test that may be affected, because of {}:{}: {}",
            unknown.file, unknown.line, unknown.cause
        ));
    }
    tests.write(&options, out)?;
    Ok(Outcome::Success)
}
