//! One module for each command. It has `Args`, whose doc comment is the command's help, and `run`, which puts
//! the question to the engine and writes the answer.

pub mod api;
pub mod cache;
pub mod completions;
mod consent;
pub mod cycles;
pub mod deps;
pub mod export;
pub mod graph;
pub mod impact;
pub mod man;
pub mod matrix;
#[cfg(feature = "mcp")]
pub mod mcp;
pub mod relocate;
pub mod review;
pub mod rules;
pub mod tree;
pub mod untangle;
pub mod uses;
pub mod why;

use std::io::Write;

use depgraph_engine::Result;

use self::impact::tests;
use self::rules::{check, diff, explain, init};
use crate::session::Session;

/// How a command that ran to its end turned out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Success,
    /// It found what the user asked it to fail on: exit code 1.
    Findings,
}

impl Outcome {
    pub fn failing_if(has_findings: bool) -> Self {
        if has_findings { Self::Findings } else { Self::Success }
    }
}

macro_rules! commands {
    ($($(#[$attribute:meta])* $variant:ident => $module:ident,)*) => {
        #[derive(Debug, clap::Subcommand)]
        pub enum Command {
            $($(#[$attribute])* $variant($module::Args),)*
        }

        impl Command {
            pub fn run(&self, session: &Session, out: &mut dyn Write) -> Result<Outcome> {
                match self {
                    $($(#[$attribute])* Self::$variant(args) => $module::run(args, session, out),)*
                }
            }
        }
    };
}

// In the order of `--help`.
commands! {
    Deps => deps,
    Cycles => cycles,
    Matrix => matrix,
    Tree => tree,
    Why => why,
    Graph => graph,
    Export => export,
    Uses => uses,
    Impact => impact,
    Tests => tests,
    Untangle => untangle,
    Move => relocate,
    Api => api,
    Review => review,
    Init => init,
    Check => check,
    Diff => diff,
    Explain => explain,
    #[cfg(feature = "mcp")]
    Mcp => mcp,
    Cache => cache,
    Completions => completions,
    Man => man,
}

impl Default for Command {
    fn default() -> Self {
        Self::Deps(deps::Args::default())
    }
}
