//! Turns source code into a resolved dependency graph, with no build, no network and nothing executed.
//!
//! ```
//! # #[cfg(feature = "python")] {
//! use depgraph_extract::{Extractor, Sources};
//!
//! let sources = Sources::memory([("shop/cart.py", "from . import price"), ("shop/price.py", "VAT = 20")]);
//! let graph = Extractor::new().run(&sources)?.into_graph();
//! let edge = &graph.edges()[0];
//! assert_eq!(graph.file(edge.to).path, "shop/price.py");
//! # }
//! # Ok::<(), depgraph_extract::Error>(())
//! ```
//!
//! Each ecosystem is a Cargo feature, on by default: `c-family`, `dotnet`, `ecma`, `go`, `jvm`, `php`, `python`,
//! `ruby` and `rust`. A file whose grammar is left out is reported as skipped. Work runs on the current rayon pool.

// The shared machinery serves all the ecosystems, and no single one uses the whole of it.
#![cfg_attr(
    not(all(
        feature = "c-family",
        feature = "dotnet",
        feature = "ecma",
        feature = "go",
        feature = "jvm",
        feature = "php",
        feature = "python",
        feature = "ruby",
        feature = "rust"
    )),
    allow(dead_code, unused_imports, unused_macros)
)]

mod cache;
mod discover;
mod ecosystem;
#[doc(hidden)]
pub mod editing;
mod entities;
mod error;
mod extractor;
mod facts;
mod frameworks;
mod link;
mod load;
mod outline;
mod path;
mod sketch;
mod sources;
mod syntax;
mod text;
mod tokens;
mod tooling;
mod unseen;
mod workspace;

pub use cache::default_cache_dir;
#[doc(hidden)]
pub use cache::{clear_cache, project_cache_dir};
pub use error::{Error, ErrorKind};
pub use extractor::{Extractor, Project};
pub use sources::Sources;
pub use tokens::tokens;
pub use tooling::test_commands;
#[doc(hidden)]
pub use tooling::{changed_packages, named_package};
