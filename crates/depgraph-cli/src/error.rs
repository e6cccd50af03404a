//! What ends a run with exit code 2: a cause, and a remedy where there is one.

use std::fmt;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use depgraph_extract::ErrorKind;
use depgraph_render::internal::printable;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug)]
pub struct Error {
    message: String,
    details: Vec<String>,
    help: Option<String>,
}

impl Error {
    /// `message` names the cause, in lower case and with no full stop.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), details: Vec::new(), help: None }
    }

    /// Adds indented lines, such as a quoted line of a file or a list of candidates.
    pub fn details(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        self.details.extend(lines);
        self
    }

    pub fn help(mut self, remedy: impl Into<String>) -> Self {
        self.help = Some(remedy.into());
        self
    }

    /// Replaces the remedy with a suggestion, if `wanted` looks like a typo of one of `candidates`.
    pub fn suggest<'a>(self, wanted: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match depgraph_core::closest(wanted, candidates) {
            Some(near) => self.help(format!("did you mean `{near}`?")),
            None => self,
        }
    }

    pub fn print(&self) {
        print_labelled("error", AnsiColor::Red, self);
    }
}

/// Writes to stderr. If that is closed, there is nobody left to tell.
pub fn print_labelled(label: &str, color: AnsiColor, message: &dyn fmt::Display) {
    let style = Style::new().bold().fg_color(Some(color.into()));
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {message}");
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

/// For writes to the report's stream. Anything that has a path should name it instead.
impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        Self::new(format!("cannot write the report: {cause}"))
    }
}

impl From<depgraph_extract::Error> for Error {
    fn from(cause: depgraph_extract::Error) -> Self {
        Self::new(cause.to_string()).help(match cause.kind() {
            ErrorKind::Pattern => "correct it in --exclude or depgraph.toml, and write `\\` before a literal bracket",
            _ => "give --root the folder that holds the project",
        })
    }
}
