//! The graph as JSON. The file level is written straight from the model, since it is large and often asked for.

use std::io::{self, Write};

use depgraph_core::{Domains, Edge, FileId, Graph, Level, Projection};
use schemars::JsonSchema;
use serde::Serialize;

use super::GraphView;
use crate::json::{self, Dependency, Envelope};

#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
enum GraphReport<'a> {
    Files { level: &'static str, nodes: Vec<FileNode<'a>>, edges: Vec<FileEdge<'a>>, external: Vec<External<'a>> },
    Groups { level: &'static str, nodes: Vec<Group<'a>>, edges: Vec<Dependency<'a>>, external: Vec<External<'a>> },
}

#[derive(Serialize, JsonSchema)]
struct FileNode<'a> {
    /// The path from the root.
    id: &'a str,
    language: &'static str,
    module: &'a str,
    /// Null for a file outside every domain.
    domain: Option<&'a str>,
    test: bool,
}

#[derive(Serialize, JsonSchema)]
struct FileEdge<'a> {
    from: &'a str,
    to: &'a str,
    /// The strongest kind among its statements.
    kind: &'static str,
    weight: u32,
    evidence: Vec<Cited<'a>>,
}

/// A statement in the file that an edge starts from.
#[derive(Serialize, JsonSchema)]
struct Cited<'a> {
    line: u32,
    text: &'a str,
    /// Present where it differs from the edge's.
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<&'static str>,
    /// Present where the target is a unique path match that no rule of the build confirms.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    inferred: bool,
}

/// A module or a domain.
#[derive(Serialize, JsonSchema)]
struct Group<'a> {
    id: &'a str,
    domain: Option<&'a str>,
    files: usize,
}

/// An import of something that is not a source file of the tree.
#[derive(Serialize, JsonSchema)]
struct External<'a> {
    file: &'a str,
    line: u32,
    text: &'a str,
    name: &'a str,
    origin: &'static str,
}

pub(crate) fn schema() -> String {
    json::schema::<GraphReport>()
}

pub(super) fn write_files(view: &GraphView, out: &mut dyn Write) -> io::Result<()> {
    let (graph, filter) = (view.graph, view.filter_at(Level::File));
    let mut is_chosen = vec![view.focus.is_none(); graph.files().len()];
    for file in view.focus.unwrap_or_default() {
        is_chosen[file.index()] = true;
    }
    let mut is_shown = is_chosen.clone();
    let mut edges = Vec::with_capacity(graph.edges().len());
    for edge in graph.edges().iter().filter(|edge| is_chosen[edge.from.index()] || is_chosen[edge.to.index()]) {
        if edge.evidence.iter().any(|evidence| filter.accepts(evidence)) {
            (is_shown[edge.from.index()], is_shown[edge.to.index()]) = (true, true);
            edges.push(file_edge(graph, edge));
        }
    }
    let node = |id| {
        let file = graph.file(id);
        let domain = view.domains.of(id).map(|domain| domain.name.as_str());
        FileNode { id: &file.path, language: file.language.as_str(), module: file.module(), domain, test: file.test }
    };
    let nodes = graph.file_ids().filter(|id| is_shown[id.index()]).map(node).collect();
    let external = external(graph, |file| is_chosen[file.index()]);
    Envelope::new(GraphReport::Files { level: Level::File.as_str(), nodes, edges, external }, graph).write_compact(out)
}

fn file_edge<'a>(graph: &'a Graph, edge: &'a Edge) -> FileEdge<'a> {
    let evidence = edge.evidence.iter().map(|evidence| Cited {
        line: evidence.line,
        text: &evidence.text,
        kind: (evidence.kind != edge.kind).then(|| evidence.kind.as_str()),
        inferred: evidence.inferred,
    });
    let (from, to) = (&graph.file(edge.from).path, &graph.file(edge.to).path);
    FileEdge { from, to, kind: edge.kind.as_str(), weight: edge.weight(), evidence: evidence.collect() }
}

pub(super) fn write_groups(projection: &Projection, domains: &Domains, out: &mut dyn Write) -> io::Result<()> {
    let nodes = projection.nodes().iter().map(|node| Group {
        id: node.name,
        domain: domains.of(node.files[0]).map(|domain| domain.name.as_str()),
        files: node.files.len(),
    });
    let report = GraphReport::Groups {
        level: projection.level().as_str(),
        nodes: nodes.collect(),
        edges: projection.links().iter().map(|link| Dependency::with_evidence(projection, link)).collect(),
        external: external(projection.graph(), |file| projection.node_of(file).is_some()),
    };
    Envelope::new(report, projection.graph()).write_compact(out)
}

fn external(graph: &Graph, keep: impl Fn(FileId) -> bool) -> Vec<External<'_>> {
    let imports = graph.external().iter().filter(|import| keep(import.file)).map(|import| External {
        file: &graph.file(import.file).path,
        line: import.evidence.line,
        text: &import.evidence.text,
        name: &import.name,
        origin: import.origin.as_str(),
    });
    imports.collect()
}
