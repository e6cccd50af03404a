//! `depgraph deps`, which is also what `depgraph` alone runs.

use std::io::Write;

use depgraph_core::{EdgeKind, Level, TangleSeverity};
use depgraph_engine::{Error, ErrorKind, Overview, Report, Result};

use super::{Outcome, cycles, matrix, tree};
use crate::args::one_of;
use crate::session::Session;

/// Show the domains, their coupling, the cycles and the health; or one domain's ins and outs
#[derive(Debug, Default, clap::Args)]
#[command(after_help = "Examples:
  depgraph deps
  depgraph deps billing
  depgraph deps --format md >> \"$GITHUB_STEP_SUMMARY\"")]
pub struct Args {
    /// A domain, by its name or its folder. With --tree, a file
    pub domain: Option<String>,
    /// The same as `depgraph cycles`
    #[arg(long, conflicts_with_all = ["domain", "matrix", "tree"])]
    pub cycles: bool,
    /// The same as `depgraph matrix`
    #[arg(long, conflicts_with_all = ["domain", "tree"])]
    pub matrix: bool,
    /// The same as `depgraph tree FILE`
    #[arg(long, requires = "domain")]
    pub tree: bool,
    #[command(flatten)]
    pub alias: AliasFlags,
}

// The flags of the commands that `deps` is an alias of. A doc comment here would replace the command's help.
#[derive(Debug, Default, clap::Args)]
pub struct AliasFlags {
    #[arg(long, hide = true, value_parser = crate::args::level())]
    level: Option<Level>,
    #[arg(long, hide = true, value_parser = one_of(cycles::TIMES, EdgeKind::as_str))]
    when: Option<EdgeKind>,
    #[arg(long, hide = true, ignore_case = true, value_parser = one_of(cycles::SEVERITIES, TangleSeverity::as_str))]
    fail_on: Option<TangleSeverity>,
    #[arg(long, hide = true)]
    reverse: bool,
    #[arg(long, hide = true)]
    depth: Option<usize>,
}

pub fn run(args: &Args, session: &Session, out: &mut dyn Write) -> Result<Outcome> {
    let AliasFlags { level, when, fail_on, reverse, depth } = args.alias;
    let is_about_cycles = level.is_some() || when.is_some() || fail_on.is_some();
    if (is_about_cycles && !args.cycles) || ((reverse || depth.is_some()) && !args.tree) {
        return Err(Error::new(
            ErrorKind::Usage,
            "--level, --when and --fail-on go with --cycles, and --reverse and --depth with --tree",
        ));
    }
    match &args.domain {
        Some(file) if args.tree => tree::run(&tree::Args { file: file.clone(), reverse, depth }, session, out),
        None if args.cycles => cycles::run(&cycles::Args { level, when, fail_on }, session, out),
        None if args.matrix => matrix::run(&matrix::Args {}, session, out),
        domain => report(domain.as_deref(), session, out),
    }
}

fn report(domain: Option<&str>, session: &Session, out: &mut dyn Write) -> Result<Outcome> {
    let options = session.output(Overview::EXTRA_FORMATS)?;
    session.snapshot()?.overview(domain)?.write(&options, out)?;
    Ok(Outcome::Success)
}
