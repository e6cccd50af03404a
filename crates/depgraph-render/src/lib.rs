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
mod reports;
mod words;

pub use diagram::{Diagram, NodeState};
pub use document::{Document, Table, Text, Tone};
pub use escape::{mermaid as mermaid_label, printable};
pub use json::{json_schemas, write_json};
pub use options::{Format, Options};
pub use reports::*;
pub use words::{count, number, shell_word};
