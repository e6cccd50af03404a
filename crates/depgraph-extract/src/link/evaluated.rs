//! What evaluating one expression gives.

use super::value::{Entities, Value};

#[derive(Clone, Default)]
pub(super) struct Evaluated {
    pub value: Value,
    /// What a name or member refers to. For a variable, `value` is what it holds.
    pub targets: Entities,
    pub outcome: Outcome,
}

impl From<Value> for Evaluated {
    fn from(value: Value) -> Self {
        Self { value, ..Self::default() }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Outcome {
    /// It is no name, or it is known to be foreign.
    #[default]
    Nothing,
    /// Found by the language's rules for names.
    Exact,
    /// Found through the type of a value.
    Inferred,
    /// Found through one type that a value may have, where it may also have an unknown one.
    Partly,
    /// A member of a receiver whose type is not known.
    UnknownReceiver,
    /// A member of a foreign type, unless the project extends that type.
    ForeignReceiver,
    /// Not found. If `open`, something foreign may supply it.
    Missing { open: bool },
}
