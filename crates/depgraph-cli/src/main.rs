//! The `depgraph` command: parses the arguments, runs one command, and turns the result into an exit code.

mod args;
mod commands;
mod progress;
mod session;
mod stderr;
mod stdout;

use std::io::Write;
use std::process::ExitCode;

use clap::Parser;
use depgraph_engine::{Error, ErrorKind, Result};
use depgraph_render::internal::printable;

use crate::args::Cli;
use crate::commands::Outcome;
use crate::session::Session;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    match run(arguments()) {
        Ok(Outcome::Success) => ExitCode::SUCCESS,
        Ok(Outcome::Findings) => ExitCode::from(1),
        Err(error) => {
            stderr::error(&error);
            ExitCode::from(2)
        }
    }
}

/// A usage error quotes an argument, which may be a name that the shell took from the tree.
fn arguments() -> Cli {
    Cli::try_parse().unwrap_or_else(|error| {
        let shown = std::env::args_os().map(|one| printable(&one.to_string_lossy()).into_owned());
        Cli::try_parse_from(shown).err().unwrap_or(error).exit()
    })
}

fn run(cli: Cli) -> Result<Outcome> {
    anstream::ColorChoice::from(cli.global.color).write_global();
    if let Some(threads) = cli.global.threads {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global();
        pool.map_err(|cause| {
            Error::new(ErrorKind::Usage, format!("cannot start {threads} threads: {cause}"))
                .with_help("lower --threads")
        })?;
    }
    let session = Session::new(cli.global)?;
    let mut out = stdout::open();
    let outcome = cli.command.unwrap_or_default().run(&session, &mut out);
    let flushed = out.flush();
    outcome.and_then(|outcome| Ok(flushed.map(|()| outcome)?))
}
