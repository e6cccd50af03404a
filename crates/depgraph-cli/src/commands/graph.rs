//! `depgraph graph`.

use std::io::Write;

use depgraph_core::Level;
use depgraph_engine::{GraphView, Report, Result};

use super::Outcome;
use crate::args;
use crate::session::Session;

/// Write the dependency graph itself
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  depgraph graph --format json > graph.json
  depgraph graph --level domain --format mermaid
  depgraph graph --focus src/billing --format dot | dot -Tsvg > billing.svg")]
pub struct Args {
    /// What a node stands for
    #[arg(long, default_value = "file", value_parser = args::level())]
    pub level: Level,
    /// Keep only this file, folder or domain and its direct neighbours; may be repeated
    #[arg(long, value_name = "PATH")]
    pub focus: Vec<String>,
    /// Collapse a diagram that has more nodes than this, or 0 for no limit [default: 50]
    #[arg(long, value_name = "N")]
    pub max_nodes: Option<usize>,
}

pub fn run(args: &Args, session: &Session, out: &mut dyn Write) -> Result<Outcome> {
    let options = session.output(GraphView::EXTRA_FORMATS)?;
    let snapshot = session.snapshot()?;
    let focus = args.focus.iter().map(|path| snapshot.files(path)).collect::<Result<Vec<_>>>()?.concat();

    let mut graph = snapshot.graph(args.level)?;
    if !focus.is_empty() {
        graph = graph.focus(&focus);
    }
    if let Some(max_nodes) = args.max_nodes {
        graph = graph.max_nodes(args::node_limit(max_nodes));
    }
    graph.write(&options, out)?;
    Ok(Outcome::Success)
}
