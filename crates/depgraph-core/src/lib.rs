//! The model of a code base that depgraph analyses: files, the dependencies between them, and symbols.
//!
//! This crate does no I/O and knows no grammar. `depgraph-extract` fills the model from source code, or you can
//! build a [`Graph`] of your own:
//!
//! ```
//! use depgraph_core::{EdgeKind, Evidence, File, GraphBuilder, Language};
//!
//! let mut builder = GraphBuilder::new();
//! let cart = builder.add_file(File::new("shop/cart.py", Language::Python));
//! let price = builder.add_file(File::new("shop/price.py", Language::Python));
//! builder.add_dependency(cart, price, Evidence::new(1, "import shop.price", EdgeKind::Load));
//! let graph = builder.build();
//! assert_eq!(graph.edges_to(price).count(), 1);
//! ```
//!
//! A [`Projection`] of the graph gives cycles, cuts and coupling, and [`rules`] checks an architecture. Items that
//! these pages hide only join depgraph's own crates, and are no part of the API.

mod architecture;
mod chains;
mod coupling;
mod cycles;
mod diagnostic;
mod domains;
mod excerpt;
mod file_roles;
mod links;
mod model;
#[doc(hidden)]
pub mod path;
mod pattern;
mod product;
mod projection;
pub mod rules;
mod secrets;
mod suggest;
mod tooling;
#[doc(hidden)]
pub mod uses;

pub use architecture::{Architecture, Health};
pub use coupling::{Coupling, Grade};
pub use cycles::{Cut, Move, MovePlan, Tangle, TangleSeverity};
#[doc(hidden)]
pub use cycles::{identifier_words, is_namesake, split};
pub use diagnostic::{Diagnostic, Location, Severity};
pub use domains::{Domain, DomainRule, Domains, Role};
#[doc(hidden)]
pub use excerpt::{EXCERPT_LENGTH, excerpt};
#[doc(hidden)]
pub use file_roles::{FileRole, is_build_file};
#[doc(hidden)]
pub use links::DeclaredLink;
#[doc(hidden)]
pub use model::{
    Arguments, Conversion, Dangling, Expected, Meaning, Mention, Parameter, ParameterKind, PathLiteral, Receiver, Sign,
    UnmetRequest, Unseen, UnseenCaller, Visibility,
};
pub use model::{
    Confidence, Edge, EdgeKind, Endpoint, Evidence, External, File, FileId, Graph, GraphBuilder, HttpCall, Language,
    LinkEffect, LinkRule, Origin, Package, Reference, ReferenceKind, SkipReason, Skipped, Symbol, SymbolId, SymbolKind,
    Symbols, Target, Token, Tokens, Unresolved, UnresolvedReason,
};
#[doc(hidden)]
pub use model::{Entity, Relation};
#[doc(hidden)]
pub use model::{context, traits};
pub use pattern::{PathPattern, PatternError};
#[doc(hidden)]
pub use product::{is_auxiliary, is_sample, is_side_code, is_specimen, is_test_data};
pub use projection::{EdgeFilter, Level, Link, Node, NodeId, Projection};
#[doc(hidden)]
pub use secrets::mask_secrets;
#[doc(hidden)]
pub use suggest::closest;
#[doc(hidden)]
pub use tooling::{PackageGap, PackageImport, PackageReach};
pub use tooling::{TestCommand, TestCommands};
