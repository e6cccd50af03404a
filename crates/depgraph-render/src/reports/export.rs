//! The files that `export` writes, and its report.

use std::io::{self, Write};

use depgraph_core::{Architecture, Graph, Level};
use schemars::JsonSchema;
use serde::Serialize;

use super::cycles::WireTangle;
use crate::json::{self, Statement};
use crate::{Diagram, Document, Format, Options, Text, count, printable};

const LEVELS: [Level; 2] = [Level::Domain, Level::Module];
/// As many domains as Mermaid still draws with its default limits.
const MAX_DOMAINS: usize = 150;

#[derive(Serialize, JsonSchema)]
struct ModuleGraph<'a> {
    /// When it was written, in RFC 3339.
    generated: &'a str,
    nodes: Vec<Node<'a>>,
    edges: Vec<Edge<'a>>,
    cycles: Vec<WireTangle<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Node<'a> {
    /// Unique within its `type`.
    id: &'a str,
    /// `domain` or `module`.
    r#type: &'static str,
    files: usize,
    ca: u32,
    ce: u32,
    instability: f64,
    /// Whether it is a layer or a group of loose files, which do not count in the Ca and Ce of others.
    layer: bool,
}

#[derive(Serialize, JsonSchema)]
struct Edge<'a> {
    from: &'a str,
    to: &'a str,
    weight: u32,
    /// `domain` or `module`.
    r#type: &'static str,
    /// The strongest kind among its statements.
    kind: &'static str,
    details: Vec<Statement<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct ExportReport<'a> {
    /// The files written.
    files: &'a [String],
}

pub(super) fn module_graph_schema() -> String {
    json::schema::<ModuleGraph>()
}

pub(super) fn schema() -> String {
    json::schema::<ExportReport>()
}

/// The text of `domain-graph.mmd`.
pub fn domain_graph(architecture: &Architecture) -> String {
    Diagram::of(architecture.projection(Level::Domain)).trimmed(MAX_DOMAINS).mermaid()
}

/// Writes `module-graph.json`: the domains and modules, their edges and their cycles. `generated` is the time.
pub fn module_graph(architecture: &Architecture, generated: &str, out: &mut dyn Write) -> io::Result<()> {
    let cycles = WireTangle::all(architecture, &LEVELS);
    let mut document = ModuleGraph { generated, nodes: Vec::new(), edges: Vec::new(), cycles };
    for level in LEVELS {
        let (view, r#type) = (architecture.projection(level), level.as_str());
        document.nodes.extend(view.node_ids().map(|id| {
            let (node, coupling) = (view.node(id), view.coupling(id));
            let (ca, ce, instability) = (coupling.ca, coupling.ce, coupling.instability());
            Node { id: node.name, r#type, files: node.files.len(), ca, ce, instability, layer: !node.graded }
        }));
        document.edges.extend(view.links().iter().map(|link| {
            let (from, to) = (view.name(link.from), view.name(link.to));
            Edge {
                from,
                to,
                weight: link.weight,
                r#type,
                kind: link.kind.as_str(),
                details: Statement::behind(view, link),
            }
        }));
    }
    json::write_json(&document, architecture.graph(), out)
}

/// Writes which `files` were exported from `graph`, as text, Markdown, JSON or a list.
pub fn exported(graph: &Graph, files: &[String], options: &Options, out: &mut dyn Write) -> io::Result<()> {
    match options.format {
        Format::Json => json::write_json(&ExportReport { files }, graph, out),
        Format::List => files.iter().try_for_each(|file| writeln!(out, "{}", printable(file))),
        _ => {
            let mut document = Document::new(format!("Wrote {}", count(files.len(), "file")));
            for file in files {
                document.item(0, Text::new().code(file));
            }
            document.not_understood(graph, &[], options).write(options, out)
        }
    }
}
