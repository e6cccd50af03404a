//! `depgraph explain`.

use std::io::Write;

use depgraph_engine::{Explanation, Report, Result};

use crate::commands::Outcome;
use crate::session::Session;

/// Explain a rule, with an example and a remedy
#[derive(Debug, Default, clap::Args)]
#[command(after_help = "Examples:
  depgraph explain
  depgraph explain no-cycles")]
pub struct Args {
    /// A kind of rule, or the name of a rule in depgraph.toml [default: list the kinds]
    pub rule: Option<String>,
}

pub fn run(args: &Args, session: &Session, out: &mut dyn Write) -> Result<Outcome> {
    let options = session.output(Explanation::EXTRA_FORMATS)?;
    session.host().explain(args.rule.as_deref())?.write(&options, out)?;
    Ok(Outcome::Success)
}
