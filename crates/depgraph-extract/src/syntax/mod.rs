//! tree-sitter, behind what every language needs of it: a bounded parse with repair, and one walk.

mod parse;
mod walk;

pub(crate) use parse::{OverBudget, parse, parse_repaired};
pub(crate) use walk::{Children, Grammar, Lower, Node, Step, Visit, vocabulary, walk};
