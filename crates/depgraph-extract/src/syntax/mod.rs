//! tree-sitter, behind what every language needs of it: a bounded parse with repair, and one walk.

#[cfg(feature = "python")]
mod comments;
mod flat;
mod parse;
#[cfg(any(feature = "go", feature = "rust"))]
mod parts;
mod scanners;
mod walk;

pub(crate) use parse::{OverBudget, Parsed, Part, parse, parse_repaired};
#[cfg(any(feature = "go", feature = "rust"))]
pub(crate) use parts::parse_in_parts;
#[cfg(feature = "rust")]
pub(crate) use walk::walk_tree;
pub(crate) use walk::{Children, Grammar, Lower, Node, Step, Visit, span, vocabulary, walk};
