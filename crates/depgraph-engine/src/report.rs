//! What every answer has in common: it can be written.

use std::io::{self, Write};

use depgraph_render::{Format, Options};

/// The formats of an answer that is a graph.
pub(crate) const GRAPH_FORMATS: &[Format] = &[Format::Mermaid, Format::Dot, Format::List];
/// The formats of an answer that a CI service shows beside the code.
pub(crate) const DIAGNOSTIC_FORMATS: &[Format] = &[Format::Sarif, Format::Github];

/// An answer, which `depgraph-render` can write.
pub trait Report {
    /// Its formats beside text, Markdown and JSON, which every report has.
    const EXTRA_FORMATS: &'static [Format] = &[];

    /// Writes it. A format that it lacks gives [`io::ErrorKind::Unsupported`].
    fn write(&self, options: &Options, out: &mut dyn Write) -> io::Result<()>;
}

/// The name and the JSON Schema of each report.
pub fn report_schemas() -> Vec<(&'static str, String)> {
    let mut schemas = depgraph_render::internal::json_schemas();
    schemas.push(("review", depgraph_review::json_schema()));
    schemas
}
