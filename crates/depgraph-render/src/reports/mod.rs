//! One module for each report. Each builds a `Document` for text and Markdown, and wire types for JSON.

mod api;
mod cache;
mod context;
mod cycles;
mod deps;
mod export;
mod graph;
mod impact;
mod links;
mod matrix;
mod moved;
mod rules;
mod search;
mod tree;
mod untangle;
mod uses;
mod why;

pub use api::api;
pub use cache::cache;
pub use context::{ContextView, Source, context};
pub use cycles::cycles;
pub use deps::{deps, domain};
pub use export::{domain_graph, exported, module_graph};
pub use graph::{GraphView, graph};
pub use impact::{ImpactView, Pipeline, full_impact, impact, tests, tests_in_pipeline};
pub use matrix::matrix;
pub use moved::{MoveView, MovedItem, move_command, moved};
pub use rules::{CheckView, check, diff, explain, explained_kinds, initialized};
use rules::{annotations, sarif};
pub use search::search;
pub use tree::{TreeView, tree};
pub use untangle::{UntangleView, untangle};
pub use uses::uses;
pub use why::{has_chain, why, why_definitions};

/// A JSON document's name, and a function that gives its schema.
type Schema = (&'static str, fn() -> String);

pub(crate) const SCHEMAS: &[Schema] = &[
    ("api", api::schema),
    ("cache", cache::schema),
    ("check", rules::check_schema),
    ("diff", rules::diff_schema),
    ("explain", rules::explain_schema),
    ("init", rules::init_schema),
    ("cycles", cycles::schema),
    ("deps", deps::schema),
    ("deps-domain", deps::domain_schema),
    ("export", export::schema),
    ("graph", graph::schema),
    ("impact", impact::schema),
    ("tests", impact::tests_schema),
    ("matrix", matrix::schema),
    ("module-graph", export::module_graph_schema),
    ("context", context::schema),
    ("search", search::schema),
    ("move", moved::schema),
    ("tree", tree::schema),
    ("untangle", untangle::schema),
    ("uses", uses::schema),
    ("why", why::schema),
];
