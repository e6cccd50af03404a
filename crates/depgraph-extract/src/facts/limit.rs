//! The limits beyond which something may be lost. A file that reaches one is listed as partly understood.
//!
//! Each keeps a cost from growing with the square of the input. A bound that only widens an answer is not among them.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Limit {
    /// Deeper scopes share the innermost one, which keeps every lookup short.
    ScopeDepth,
    /// Each part of a path or namespace repeats the work of those before it.
    PathParts,
    /// Each level of macro calls parses the text again.
    MacroDepth,
    /// Each use leads to every one of the definitions. Overloads count as one.
    Targets,
    /// Each round goes over every name that is not settled yet.
    Rounds,
    /// Each crate that shares a file follows all its modules again.
    Crates,
    /// A property that repeats itself doubles with every line.
    PropertyLength,
    /// Each mixin is looked for among the others of its call.
    Mixins,
    /// A type that is defined by itself has no end, and each level of a deep one is visited again by every use.
    TypeDepth,
}

impl Limit {
    /// The most that is understood in full.
    pub(crate) const fn most(self) -> usize {
        match self {
            Self::ScopeDepth => 200,
            Self::PathParts | Self::Rounds | Self::TypeDepth => 64,
            Self::MacroDepth => 6,
            Self::Targets => 128,
            Self::Crates | Self::Mixins => 256,
            Self::PropertyLength => 1 << 16,
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let most = self.most();
        match self {
            Self::ScopeDepth => write!(out, "its scopes are nested over {most} deep"),
            Self::PathParts => write!(out, "a path or namespace has over {most} parts"),
            Self::MacroDepth => write!(out, "its items lie inside over {most} nested macro calls"),
            Self::Targets => write!(out, "a name that it uses has over {most} separate definitions or parts"),
            Self::Rounds => write!(out, "a name that it defines did not settle in {most} rounds"),
            Self::Crates => write!(out, "over {most} crates or modules declare it"),
            Self::PropertyLength => write!(out, "a property is over {most} bytes long"),
            Self::TypeDepth => write!(out, "a type that it uses is nested over {most} deep"),
            Self::Mixins => write!(out, "a list of mixins has over {most} names"),
        }
    }
}
