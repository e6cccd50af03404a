//! `depgraph man`.

use std::io::Write;

use clap::CommandFactory;
use depgraph_engine::{Error, ErrorKind, Result};

use super::Outcome;
use crate::args::Cli;
use crate::session::Session;

/// Print a manual page, in roff
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  depgraph man > ~/.local/share/man/man1/depgraph.1
  depgraph man impact | man -l -")]
pub struct Args {
    /// The command whose page to print [default: the program's own]
    pub command: Option<String>,
}

pub fn run(args: &Args, _: &Session, out: &mut dyn Write) -> Result<Outcome> {
    let mut program = Cli::command();
    program.build();
    let page = match &args.command {
        Some(name) => program.find_subcommand(name).ok_or_else(|| {
            let names = program.get_subcommands().map(clap::Command::get_name);
            Error::new(ErrorKind::Usage, format!("there is no command `{name}`"))
                .with_help("`depgraph --help` lists them")
                .suggest(name, names)
        })?,
        None => &program,
    };
    clap_mangen::Man::new(page.clone()).render(out)?;
    Ok(Outcome::Success)
}
