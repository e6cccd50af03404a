//! A line of the working tree that fails, or probably does.

use depgraph_core::{FileId, SymbolId};

pub(super) struct Fault {
    pub(super) file: FileId,
    pub(super) line: u32,
    pub(super) cause: Cause,
    /// One sentence, with code between backticks.
    pub(super) reason: String,
    pub(super) definition: Option<Changed>,
    /// Otherwise it is a suspect.
    pub(super) is_certain: bool,
}

/// What is wrong, as far as that decides which guards apply.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Cause {
    /// The file with this stem is missing.
    File(String),
    /// This name is missing, or out of reach.
    Name(String),
    /// The call does not fit.
    Arguments,
    /// A type or a value does not fit.
    Type,
    /// Nothing provides the route or other key.
    Key,
}

/// The definition whose change is to blame.
#[derive(Clone, Copy)]
pub(super) enum Changed {
    /// As it was, since it is gone.
    Old(SymbolId),
    New(SymbolId),
}

impl Fault {
    pub(super) fn new(file: FileId, line: u32, cause: Cause, reason: String) -> Self {
        Self { file, line, cause, reason, definition: None, is_certain: true }
    }

    pub(super) fn due_to(self, definition: Changed) -> Self {
        Self { definition: Some(definition), ..self }
    }

    pub(super) fn certain_if(self, is_certain: bool) -> Self {
        Self { is_certain: self.is_certain && is_certain, ..self }
    }

    pub(super) fn suspected(self) -> Self {
        self.certain_if(false)
    }
}

impl Cause {
    /// What the code would call the missing thing.
    pub(super) fn name(&self) -> Option<&str> {
        match self {
            Self::File(name) | Self::Name(name) => Some(name.as_str()).filter(|name| !name.is_empty()),
            Self::Arguments | Self::Type | Self::Key => None,
        }
    }
}
