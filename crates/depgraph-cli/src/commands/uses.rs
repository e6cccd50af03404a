//! `depgraph uses`.

use std::io::Write;

use depgraph_engine::{Relation, Report, Result, Uses};

use super::Outcome;
use crate::session::Session;

/// List the lines that use a definition
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  depgraph uses Invoice.total
  depgraph uses src/billing/tax.py::rate --callees
  depgraph uses PaymentGateway --implementations")]
pub struct Args {
    /// A symbol (name, Class.method, `FILE::name`); `FILE:LINE`; or a file, folder, module or domain
    pub target: String,
    /// List what it uses instead
    #[arg(long, conflicts_with = "implementations")]
    pub callees: bool,
    /// List what extends, implements or overrides it instead
    #[arg(long)]
    pub implementations: bool,
}

pub fn run(args: &Args, session: &Session, out: &mut dyn Write) -> Result<Outcome> {
    let options = session.output(Uses::EXTRA_FORMATS)?;
    let relation = match (args.callees, args.implementations) {
        (true, _) => Relation::Callees,
        (_, true) => Relation::Implementations,
        _ => Relation::Uses,
    };
    session.snapshot()?.uses(&args.target, relation)?.write(&options, out)?;
    Ok(Outcome::Success)
}
