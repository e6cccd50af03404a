//! `depgraph completions`.

use std::io::Write;

use clap::CommandFactory;
use clap_complete::Shell;
use depgraph_engine::Result;

use super::Outcome;
use crate::args::Cli;
use crate::session::Session;

/// Print a shell's completion script
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  depgraph completions bash > ~/.local/share/bash-completion/completions/depgraph
  depgraph completions fish | source")]
pub struct Args {
    /// The shell
    pub shell: Shell,
}

pub fn run(args: &Args, _: &Session, out: &mut dyn Write) -> Result<Outcome> {
    // The generator panics if a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "depgraph", &mut script);
    out.write_all(&script)?;
    Ok(Outcome::Success)
}
