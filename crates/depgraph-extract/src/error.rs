//! What stops a whole run. A bad file never does: it is listed as skipped.

/// Why extraction gave no graph.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The root is missing, is not a folder or cannot be listed.
    Root,
    /// An `include` or `exclude` pattern is not a glob.
    Pattern,
    /// The root holds no source file that could be read.
    NoSource,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: String) -> Self {
        Self { kind, message }
    }

    /// The cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}
