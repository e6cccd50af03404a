//! What every language needs of its syntax: one kind of tree, a bounded parse with repair, and one walk.
//!
//! The trees come from tree-sitter's grammars (`sitter`), or from an ecosystem that has a parser of its own.

mod parse;
#[cfg(any(feature = "go", feature = "rust"))]
mod parts;
mod scanners;
mod sitter;
pub(crate) mod tree;
mod walk;

#[cfg(feature = "python")]
pub(crate) use parse::with_repair;
pub(crate) use parse::{OverBudget, Parsed, Part, parse_repaired};
#[cfg(any(feature = "go", feature = "rust"))]
pub(crate) use parts::parse_in_parts;
pub(crate) use sitter::{Grammar, parse};
pub(crate) use tree::{SyntaxNode, Tree};
#[cfg(feature = "rust")]
pub(crate) use walk::walk_tree;
pub(crate) use walk::{Children, Lower, Node, Step, Visit, Vocabulary, span, vocabulary, walk};
