//! `depgraph move`.

use std::io::Write;

use depgraph_engine::{Format, MoveOptions, Relocation, Report, Result};

use super::{Outcome, consent};
use crate::session::Session;

/// Move definitions, a file or a folder, and rewrite every import (Python, TypeScript, JavaScript)
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  depgraph move shop/cart.py::total shop/cart.py::Line --to shop/pricing.py
  depgraph move src/util/date.ts --to src/time/date.ts
  depgraph move src/util --to src/lib --dry-run > move.diff")]
#[expect(clippy::doc_markdown, reason = "the comments are the help, which is plain text")]
pub struct Args {
    /// Top-level definitions as FILE::NAME, or one file or folder
    #[arg(required = true, value_name = "WHAT")]
    pub what: Vec<String>,
    /// The file for the definitions, which need not exist; or the new path, or a folder to move into
    #[arg(long, value_name = "PATH")]
    pub to: String,
    /// Print the edits as a diff, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Move without asking
    #[arg(long, short)]
    pub yes: bool,
}

pub fn run(args: &Args, session: &Session, out: &mut dyn Write) -> Result<Outcome> {
    let output = session.output(Relocation::EXTRA_FORMATS)?;
    let asks = !args.dry_run && !args.yes;
    if asks {
        consent::require_terminal("move", "edits")?;
    }
    let mut options = MoveOptions::default();
    options.tidy_up = !args.dry_run;
    let snapshot = session.snapshot()?;
    let relocation = snapshot.relocation(&args.what, &args.to, &options)?;

    if args.dry_run {
        let plan = relocation.plan();
        consent::show_diff(&relocation, (&plan.diff(), &plan.masked_in_diff(), "--yes"), session, &output, out)?;
    } else if consent::is_agreed(&relocation, asks.then_some("Make this move?"), &output, out)? {
        let applied = relocation.apply()?;
        if output.format != Format::Json {
            writeln!(out)?;
        }
        applied.write(&output, out)?;
    }
    Ok(Outcome::Success)
}
