//! `depgraph tree`.

use std::io::Write;

use depgraph_engine::{Report, Result, TreeView};

use super::Outcome;
use crate::session::Session;

/// Show what a file needs, or what needs it
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  depgraph tree src/billing/invoice.py
  depgraph tree src/billing/invoice.py --reverse --depth 2")]
pub struct Args {
    /// The file to start from
    pub file: String,
    /// Show what needs the file
    #[arg(long)]
    pub reverse: bool,
    /// How many steps to follow [default: as many as fit a screen; all in JSON]
    #[arg(long, value_name = "N")]
    pub depth: Option<usize>,
}

pub fn run(args: &Args, session: &Session, out: &mut dyn Write) -> Result<Outcome> {
    let options = session.output(TreeView::EXTRA_FORMATS)?;
    session.snapshot()?.tree(&args.file)?.reverse(args.reverse).depth(args.depth).write(&options, out)?;
    Ok(Outcome::Success)
}
