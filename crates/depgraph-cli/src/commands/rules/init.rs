//! `depgraph init`.

use std::io::Write;

use depgraph_engine::{InitialConfig, Report, Result};

use crate::commands::Outcome;
use crate::session::Session;

/// Write a depgraph.toml with the domains, their layer order, and rules that keep it
#[derive(Debug, Default, clap::Args)]
#[command(after_help = "Examples:
  depgraph init
  depgraph init --print
  depgraph init --schema > depgraph.schema.json")]
pub struct Args {
    /// Print the file instead of writing it
    #[arg(long)]
    pub print: bool,
    /// Print the JSON Schema of depgraph.toml, for editors
    #[arg(long, conflicts_with = "print")]
    pub schema: bool,
}

pub fn run(args: &Args, session: &Session, out: &mut dyn Write) -> Result<Outcome> {
    let options = session.output(InitialConfig::EXTRA_FORMATS)?;
    if args.schema {
        out.write_all(depgraph_engine::config_schema().as_bytes())?;
    } else if args.print {
        session.snapshot()?.initial_config()?.write(&options, out)?;
    } else {
        session.host().init()?.write(&options, out)?;
    }
    Ok(Outcome::Success)
}
