//! The classes that an ORM stores, and the relations between them.

use borsh::{BorshDeserialize, BorshSerialize};

use crate::SymbolId;

/// A class that is stored. What its abstract bases and mixins declare is its own.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Entity {
    /// Its definition.
    pub class: SymbolId,
    /// The names of its fields, and of the keys that its relations imply.
    pub columns: Vec<String>,
    /// Sorted.
    pub relations: Vec<Relation>,
}

/// A relation, at the end that owns it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, BorshSerialize, BorshDeserialize)]
pub struct Relation {
    /// A position in [`Graph::entities`](crate::Graph::entities).
    pub to: usize,
    /// Whether a table of pairs joins the two. Otherwise this end holds a key of the other.
    pub is_many_to_many: bool,
}
