//! `depgraph export`.

use std::io::Write;
use std::path::PathBuf;

use depgraph_engine::{Export, Report, Result};

use super::Outcome;
use crate::session::Session;

/// Write the architecture files
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  depgraph export
  depgraph export --out docs/architecture")]
pub struct Args {
    /// The folder to write to [default: .claude/architecture/dependencies under the root]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

pub fn run(args: &Args, session: &Session, out: &mut dyn Write) -> Result<Outcome> {
    let options = session.output(Export::EXTRA_FORMATS)?;
    session.snapshot()?.export(args.out.as_deref())?.write(&options, out)?;
    Ok(Outcome::Success)
}
