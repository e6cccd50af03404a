//! Without symbols, the only sign that a C or C++ file has users is the header that bears its name.

use depgraph_core::{FileId, Graph};

use crate::paths::{extension, stem};

/// The headers that `source` includes and is named like.
pub(crate) fn implemented_by(graph: &Graph, source: FileId) -> impl Iterator<Item = FileId> {
    let file = graph.file(source);
    let is_source = file.traits.has_headers() && extension(&file.path).starts_with('c');
    let included = if is_source { graph.edges_from(source) } else { &[] };
    included.iter().map(|edge| edge.to).filter(|&header| stem(&graph.file(header).path) == stem(&file.path))
}

/// Each source file with each header that it implements.
pub(crate) fn implementations(graph: &Graph) -> impl Iterator<Item = (FileId, FileId)> {
    graph.file_ids().flat_map(|source| implemented_by(graph, source).map(move |header| (source, header)))
}
