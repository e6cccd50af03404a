//! A step from one node to another, and why it is there.

use super::NodeId;
use crate::{EdgeKind, Reference, Symbols};

/// Once `from` and `guard` have both happened, `to` may.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arrow {
    /// What uses.
    pub from: NodeId,
    /// What is used.
    pub to: NodeId,
    /// What must happen as well. It is `from` if nothing need.
    pub guard: NodeId,
    /// The line in `from` that shows it, or 0.
    pub line: u32,
    /// Why it is there.
    pub cause: Cause,
    /// What it does to `to`.
    pub effect: Effect,
}

impl Arrow {
    /// Whether it needs more than its start.
    pub fn is_guarded(&self) -> bool {
        self.guard != self.from
    }

    /// The reference in the source that it stands for.
    pub fn reference<'a>(&self, symbols: &'a Symbols) -> Option<&'a Reference> {
        match self.cause {
            Cause::Reference(position) => Some(&symbols.references()[position as usize]),
            _ => None,
        }
    }
}

/// What an arrow does to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It may run it.
    Runs,
    /// It may run it, if examples and documentation count as part of the project.
    RunsSample,
    /// It runs nothing, but can fail if that very definition or file changes, as an erased type annotation can.
    NeedsShape,
    /// It only passes the name on.
    Names,
}

/// Why there is an arrow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The one at this position of [`Symbols::references`].
    Reference(u32),
    /// A statement behind an edge between files.
    Import {
        /// When it matters.
        kind: EdgeKind,
        /// Whether no rule of the build confirms its target.
        inferred: bool,
    },
    /// A file needs the initializer of its package.
    Initializer,
    /// A package is loaded whole.
    Package,
    /// A header stands for the file that implements it.
    Header,
    /// A runner runs what a test file holds.
    Runner,
    /// A runner gives a test a fixture, or loads a file of them for it.
    Fixture,
    /// A use of a name may mean any member that has it.
    Namesake,
    /// A use of a member may mean one that overrides it.
    Override,
    /// A member that is called runs.
    Dispatch,
    /// A definition runs with the type or function around it.
    Enclosing,
    /// A member needs the type or function around it.
    Owner,
    /// A definition may be called by the language or a library, once its file is loaded.
    Callback,
    /// A decorator hands a function to an object, whose users may run it.
    Registration,
    /// Whoever holds a definition may run it, and what it holds or inherits.
    Exposure,
    /// Code holds a word, in a string or a name that leads nowhere.
    Mention,
    /// A word may stand for some code.
    Meaning,
    /// Code loads other code by a computed name.
    ComputedName,
    /// Code calls members that it finds by reflection.
    Reflection,
    /// Code gives a definition to a library.
    Handover,
    /// Code starts a process, or drives a browser.
    Process,
    /// Something that is not followed may run it.
    Unseen,
}
