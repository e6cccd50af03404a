//! Writes the reports of depgraph as text, Markdown, JSON, Mermaid and DOT.
//!
//! Each report is one function, which takes what an analysis found, [`Options`] and a writer:
//!
//! ```
//! use depgraph_core::{Domains, EdgeFilter, EdgeKind, Evidence, File, GraphBuilder, Language, Level};
//! use depgraph_render::{Format, GraphView, Options};
//!
//! let mut builder = GraphBuilder::new();
//! let cart = builder.add_file(File::new("cart/total.py", Language::Python));
//! let price = builder.add_file(File::new("price/list.py", Language::Python));
//! builder.add_dependency(cart, price, Evidence::new(1, "import price.list", EdgeKind::Load));
//! let graph = builder.build();
//!
//! let domains = Domains::discover(&graph);
//! let view = GraphView::new(&graph, &domains, Level::Domain, EdgeFilter::default());
//! let mut out = Vec::new();
//! depgraph_render::graph(&view, &Options::new(Format::Mermaid), &mut out)?;
//! assert!(out.starts_with(b"graph LR"));
//! # Ok::<(), std::io::Error>(())
//! ```

mod diagram;
mod document;
mod escape;
mod gaps;
mod json;
mod options;
mod pages;
mod reports;
mod words;

pub use options::{Format, Options};
pub use reports::{
    CheckView, GraphView, ImpactView, Pipeline, TreeView, UntangleView, api, check, cycles, deps, diff, domain, graph,
    impact, matrix, tests, tree, untangle, uses, why, why_definitions,
};

use self::diagram::{Diagram, NodeState};
use self::document::{Document, Table, Text, Tone};
use self::escape::printable;
use self::words::{count, number, shell_word};

/// What depgraph's other crates share with this one. It is no part of the API, and changes without notice.
#[doc(hidden)]
pub mod internal {
    pub use crate::document::{Document, Text, Tone};
    pub use crate::escape::{mermaid as mermaid_label, printable};
    pub use crate::json::{json_schemas, schema as json_schema, write_json};
    pub use crate::pages::{Page, first_page, page, page_schema};
    pub use crate::reports::{
        ContextView, MoveView, MovedItem, Source, cache, context, domain_graph, explain, explained_kinds, exported,
        full_impact, has_chain, initialized, module_graph, move_command, moved, search, tests_in_pipeline,
    };
    pub use crate::words::{count, number, shell_word};
}
