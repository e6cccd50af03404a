//! What a definition allows and requires of the code that uses it, which is what a change can break.

use borsh::{BorshDeserialize, BorshSerialize};

use crate::SymbolId;

/// Who may use a definition, where the language enforces that. The order is from fewest to most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize)]
pub enum Visibility {
    /// Its own type, or the file or module that holds it if it belongs to no type.
    Private,
    /// Its own type and the subtypes.
    Protected,
    /// Its package, crate or assembly.
    Module,
    /// Any code. A name that only a convention hides is public here.
    #[default]
    Public,
}

/// What a member is asked of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, BorshSerialize, BorshDeserialize)]
pub enum Receiver {
    /// Nothing, or a module.
    #[default]
    None,
    /// A type itself: `T.m`, `T::m`.
    Type,
    /// A value: `x.m`, `this.m`.
    Instance,
}

/// A value of one type that is returned as, passed as or assigned to another, whether or not it conforms.
/// A type argument is one to the bound of its parameter.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Conversion {
    /// The line of the value.
    pub line: u32,
    /// Its type.
    pub value: SymbolId,
    /// What it is used as.
    pub expected: Expected,
    /// Whether the value is that type itself, and not one of its instances.
    pub of_type_itself: bool,
    /// Whether only a part of what is expected is asked for, as by a `Partial<T>`.
    pub partial: bool,
}

/// The type that a [`Conversion`] is to.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub enum Expected {
    /// One of the tree's.
    Type(SymbolId),
    /// One from outside the tree, by the last word of its name.
    Foreign(Box<str>),
}
