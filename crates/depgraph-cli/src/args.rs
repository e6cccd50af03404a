//! The command line: the flags that every command takes, and the argument types that several share.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, ValueEnum};
use depgraph_core::Level;
use depgraph_engine::Format;

use crate::commands::Command;

const TASKS: &str = "\
To see how the code hangs together   depgraph
To break a cycle                     depgraph cycles
To know why A needs B                depgraph why A B
To see what a change reaches         depgraph impact --changed
To choose the tests to run           depgraph tests --changed
To find and repair tangled code      depgraph untangle
To move code and mend its imports    depgraph move FILE::NAME --to FILE
To guard the architecture in CI      depgraph init, then depgraph check
To present the architecture          depgraph review";

/// How your code hangs together, from source alone. With no command, it runs `deps`.
#[derive(Debug, Parser)]
#[command(name = "depgraph", bin_name = "depgraph", version, max_term_width = 100, before_help = TASKS)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub global: Global,
}

#[derive(Clone, Debug, Default, Args)]
#[command(next_help_heading = "Global options")]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag of its own")]
pub struct Global {
    /// The project's folder [default: the nearest with depgraph.toml, else the git top level, else this one]
    #[arg(long, global = true, value_name = "DIR")]
    pub root: Option<PathBuf>,
    /// What to write. Every command has text, md and json
    #[arg(long, global = true, default_value = "text", value_parser = one_of(FORMATS, Format::as_str))]
    pub format: Format,
    /// Leave out the paths that match; may be repeated
    #[arg(long, global = true, value_name = "GLOB")]
    pub exclude: Vec<String>,
    /// Count test files in cycles and metrics
    #[arg(long, global = true)]
    pub include_tests: bool,
    /// Count calls to HTTP endpoints as dependencies
    #[arg(long, global = true)]
    pub http: bool,
    /// Neither read nor write the cache
    #[arg(long, global = true)]
    pub no_cache: bool,
    /// How many threads to use [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(..=1024))]
    pub threads: Option<u16>,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    #[arg(num_args = 0..=1, default_missing_value = "always")]
    pub color: Color,
    /// Print no warnings and no progress
    #[arg(long, short, global = true)]
    pub quiet: bool,
    /// List everything, including what was not understood
    #[arg(long, short, global = true)]
    pub verbose: bool,
}

const FORMATS: &[Format] = &[
    Format::Text,
    Format::Markdown,
    Format::Json,
    Format::Mermaid,
    Format::Dot,
    Format::Sarif,
    Format::Github,
    Format::List,
    Format::Commands,
];

pub const LEVELS: &[Level] = &[Level::File, Level::Module, Level::Domain];

#[derive(Clone, Copy, Debug, Default, ValueEnum)]
pub enum Color {
    #[default]
    Auto,
    Always,
    Never,
}

impl From<Color> for anstream::ColorChoice {
    fn from(color: Color) -> Self {
        match color {
            Color::Auto => Self::Auto,
            Color::Always => Self::Always,
            Color::Never => Self::Never,
        }
    }
}

/// Parses one of a library's values by its name, so that the libraries need not know clap.
pub fn one_of<T>(values: &'static [T], name: fn(T) -> &'static str) -> impl TypedValueParser<Value = T>
where
    T: Copy + Send + Sync + 'static,
{
    // Only an argument that is marked `ignore_case` gets this far with capitals.
    let find = move |given: String| values.iter().copied().find(|&value| name(value).eq_ignore_ascii_case(&given));
    PossibleValuesParser::new(values.iter().map(|&value| name(value)))
        .try_map(move |given| find(given).ok_or("unknown value"))
}

/// The value of `--max-nodes`, where 0 lifts the limit.
pub fn node_limit(given: usize) -> usize {
    if given == 0 { usize::MAX } else { given }
}

pub fn level() -> impl TypedValueParser<Value = Level> {
    one_of(LEVELS, Level::as_str)
}
