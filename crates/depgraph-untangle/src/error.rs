//! What stops a plan from being made or applied.

/// Why a plan was not made or not applied. The message names the cause, and says what was written.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The kinds of [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The edited tree could not be analysed.
    Analysis,
    /// A file is no longer as it was read.
    Changed,
    /// A file could not be written.
    Write,
    /// A move that was asked for cannot be made, or cannot be shown to be safe.
    Refused,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}
