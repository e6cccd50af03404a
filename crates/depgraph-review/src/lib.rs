//! The architecture review of depgraph: one offline HTML page with diagrams, findings and recommended changes.
//!
//! This crate does no I/O. The texts of other files and the history of each file come in as closures:
//!
//! ```
//! use depgraph_core::{Domains, EdgeKind, Evidence, File, GraphBuilder, Language};
//! use depgraph_review::{Principles, Review, Subject};
//!
//! let mut builder = GraphBuilder::new();
//! let cart = builder.add_file(File::new("cart/total.py", Language::Python));
//! let price = builder.add_file(File::new("price/list.py", Language::Python));
//! builder.add_dependency(cart, price, Evidence::new(1, "import price.list", EdgeKind::Load));
//! let graph = builder.build();
//!
//! let domains = Domains::discover(&graph);
//! let paths = ["README.md".to_owned()];
//! let read = |_: &str| Some("Sells things to people who want them.".to_owned());
//! let subject = Subject::new("shop", "2026-01-01", &graph, &domains).files(&paths, &read);
//! let mut page = Vec::new();
//! Review::new(&subject, &Principles::built_in()).write_html(&mut page)?;
//! assert!(String::from_utf8_lossy(&page).contains("Sells things"));
//! # Ok::<(), std::io::Error>(())
//! ```

mod advice;
mod chart;
mod checks;
mod finding;
mod layering;
mod markdown;
mod metrics;
mod page;
mod principles;
mod prose;
mod review;
mod structure;
mod subject;
mod summary;
mod survey;
mod wire;

pub use principles::Principles;
pub use review::Review;
pub use subject::{Activity, OptionalDiagram, Subject};
#[doc(hidden)]
pub use wire::json_schema;
