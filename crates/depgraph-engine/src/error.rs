//! Why a question has no answer: a cause, and a remedy where there is one.

use std::{fmt, io};

use depgraph_render::internal::{count, printable};

const SHOWN_CANDIDATES: usize = 20;

/// An answer, or why there is none.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What an [`Error`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The root cannot be opened, or holds no source.
    Root,
    /// The configuration, the baseline, a glob or the environment cannot be used.
    Config,
    /// A name in the question matches nothing, or more than it may.
    Name,
    /// The question cannot be asked in this way.
    Usage,
    /// Git is missing or failed, or does not know a revision.
    Git,
    /// A file has changed since it was read.
    Stale,
    /// A file or a stream cannot be read or written.
    Io,
}

/// Why a question has no answer. It displays as the message, the details and the help, made safe for a terminal.
#[derive(Clone, Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    details: Vec<String>,
    help: Option<String>,
}

impl Error {
    /// `message` names the cause, in lower case and with no full stop.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), details: Vec::new(), help: None }
    }

    /// Adds to the details.
    #[must_use]
    pub fn with_details(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        self.details.extend(lines);
        self
    }

    /// Replaces the help.
    #[must_use]
    pub fn with_help(mut self, remedy: impl Into<String>) -> Self {
        self.help = Some(remedy.into());
        self
    }

    /// Replaces the help with a suggestion, if `wanted` looks like a typo of one of `candidates`.
    #[must_use]
    pub fn suggest<'a>(self, wanted: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match depgraph_core::closest(wanted, candidates) {
            Some(near) => self.with_help(format!("did you mean `{near}`?")),
            None => self,
        }
    }

    /// What it is about.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The cause.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Further lines, such as a quoted line of a file or a list of candidates.
    pub fn details(&self) -> &[String] {
        &self.details
    }

    /// The remedy, in the words of the command line.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&printable(&self.message))?;
        for line in &self.details {
            write!(f, "\n  {}", printable(line))?;
        }
        self.help.iter().try_for_each(|help| write!(f, "\nhelp: {}", printable(help)))
    }
}

impl std::error::Error for Error {}

/// For writes to a report's stream. Anything that has a path should name it instead.
impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        Self::new(ErrorKind::Io, format!("cannot write the report: {cause}"))
    }
}

impl From<depgraph_extract::Error> for Error {
    fn from(cause: depgraph_extract::Error) -> Self {
        let (kind, remedy) = match cause.kind() {
            depgraph_extract::ErrorKind::Pattern => {
                (ErrorKind::Config, "correct it in --exclude or depgraph.toml, and write `\\` before a literal bracket")
            }
            _ => (ErrorKind::Root, "give --root the folder that holds the project"),
        };
        Self::new(kind, cause.to_string()).with_help(remedy)
    }
}

impl From<depgraph_impact::Error> for Error {
    fn from(cause: depgraph_impact::Error) -> Self {
        use depgraph_impact::ErrorKind::{AmbiguousTarget, BadOption, UnknownTarget};
        let kind = match cause.kind() {
            UnknownTarget | AmbiguousTarget => ErrorKind::Name,
            BadOption => ErrorKind::Config,
            _ => ErrorKind::Git,
        };
        let candidates = cause.candidates();
        let rest = candidates.len().saturating_sub(SHOWN_CANDIDATES);
        let more = (rest > 0).then(|| format!("and {}", count(rest, "other")));
        Self::new(kind, cause.to_string()).with_details(candidates.iter().take(SHOWN_CANDIDATES).cloned().chain(more))
    }
}

impl From<depgraph_untangle::Error> for Error {
    fn from(cause: depgraph_untangle::Error) -> Self {
        let (kind, remedy) = match cause.kind() {
            depgraph_untangle::ErrorKind::Write => {
                (ErrorKind::Io, "check the free space, and that the file and its folder are writable")
            }
            depgraph_untangle::ErrorKind::Refused => {
                (ErrorKind::Usage, "no file was changed; mend what is in the way, or make this move by hand")
            }
            _ => (ErrorKind::Stale, "run the command again"),
        };
        Self::new(kind, cause.to_string()).with_help(remedy)
    }
}
