//! The one error of this crate.

/// What went wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Nothing has the name of a target.
    UnknownTarget,
    /// Several definitions have the name of a target.
    AmbiguousTarget,
    /// An option has a value that cannot be used.
    BadOption,
    /// Git is not installed, or the folder is not in a work tree.
    NoRepository,
    /// A revision does not exist, or shares no history with `HEAD`.
    BadRevision,
    /// Git failed for another reason.
    Git,
}

/// A failure, whose message names the cause and the remedy.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
    candidates: Vec<String>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), candidates: Vec::new() }
    }

    pub(crate) fn offering(self, candidates: Vec<String>) -> Self {
        Self { candidates, ..self }
    }

    /// What an ambiguous or unknown target may have meant. Each starts with a target that would work.
    pub fn candidates(&self) -> &[String] {
        &self.candidates
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}
