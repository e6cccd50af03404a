//! Plain data: what extraction produces and every analysis reads.

pub mod context;
mod contract;
mod edge;
mod entity;
mod file;
mod gaps;
mod graph;
mod grouped;
mod http;
mod language;
mod link;
mod symbol;
mod symbols;
mod token;
pub mod traits;
mod unseen;

pub use contract::{Conversion, Expected, Receiver, Visibility};
pub use edge::{Edge, EdgeKind, Evidence, External, Origin};
pub use entity::{Entity, Relation};
pub use file::{File, FileId, Package};
pub use gaps::{SkipReason, Skipped, Unresolved, UnresolvedReason};
pub use graph::{Graph, GraphBuilder};
pub(crate) use grouped::Grouped;
pub use http::{Endpoint, HttpCall};
pub use language::Language;
pub use link::{LinkEffect, LinkRule};
pub use symbol::{
    Arguments, Confidence, Dangling, Parameter, ParameterKind, Reference, ReferenceKind, Symbol, SymbolId, SymbolKind,
    Target,
};
pub use symbols::Symbols;
pub use token::{Token, Tokens};
pub use unseen::{Meaning, Mention, PathLiteral, Sign, UnmetRequest, Unseen, UnseenCaller};
