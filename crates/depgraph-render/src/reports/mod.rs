//! One module for each report. Each builds a `Document` for text and Markdown, and wire types for JSON.

mod graph;

pub use graph::{GraphView, graph};

/// A JSON document's name, and a function that gives its schema.
type Schema = (&'static str, fn() -> String);

#[rustfmt::skip]
pub(crate) const SCHEMAS: &[Schema] = &[
    ("graph", graph::schema),
];
