//! `depgraph why`.

use std::io::Write;

use depgraph_core::EdgeKind;
use depgraph_engine::{Chain, Report, Result};

use super::Outcome;
use super::cycles::TIMES;
use crate::args::one_of;
use crate::session::Session;

/// Show the shortest chain of dependencies, with its lines
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  depgraph why src/cart/total.py src/db/pool.py
  depgraph why billing auth
  depgraph why Cart.total src/db/pool.py::connect
  depgraph why src/cli.py src/reports --when load")]
pub struct Args {
    /// The definition, file, folder or domain that depends
    pub from: String,
    /// The definition, file, folder or domain that it depends on
    pub to: String,
    /// Follow only dependencies of this kind or a stronger one [default: type, which is all]
    #[arg(long, value_name = "KIND", value_parser = one_of(TIMES, EdgeKind::as_str))]
    pub when: Option<EdgeKind>,
}

pub fn run(args: &Args, session: &Session, out: &mut dyn Write) -> Result<Outcome> {
    let options = session.output(Chain::EXTRA_FORMATS)?;
    session.snapshot()?.why_when(&args.from, &args.to, args.when)?.write(&options, out)?;
    Ok(Outcome::Success)
}
