//! A file reduced to its strings, calls and assignments, in one form for every grammar.

use serde::{Deserialize, Serialize};

use super::Span;

/// A position in [`Sketch::terms`]. The first is [`Form::Other`].
pub(crate) type TermId = u32;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Sketch {
    /// Each comes after its parts.
    pub terms: Vec<Term>,
    /// Sorted by name, then by position.
    pub bindings: Vec<Binding>,
    pub decorations: Vec<Decoration>,
    pub line_lengths: Vec<u32>,
    /// Whether some of the file could not be parsed in time.
    pub is_over_budget: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Term {
    pub form: Form,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Form {
    Other,
    Text(String),
    /// A template or a concatenation.
    Joined(Vec<TermId>),
    Name(String),
    Member(TermId, String),
    /// A call, an instantiation, a macro or an annotation.
    Call(TermId, Vec<Item>),
    /// An array, a tuple or an object.
    List(Vec<Item>),
    /// With what it returns.
    Function(Vec<TermId>),
    /// Of the function that starts at this offset.
    Parameter {
        function: u32,
        position: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Item {
    pub key: Option<String>,
    pub value: TermId,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Binding {
    /// A name, or the last part of an assigned member.
    pub name: String,
    pub is_member: bool,
    pub at: u32,
    /// Where it is seen: the rest of its function, or the whole file.
    pub reach: Span,
    pub value: TermId,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Decoration {
    pub term: TermId,
    /// The class that it annotates, or that holds the function that it annotates.
    pub class: Option<u32>,
    pub is_on_class: bool,
}
