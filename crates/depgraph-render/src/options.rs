//! How a report is to be written.

use std::io;

/// What a report is written as. Every report has the first three.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// For a terminal.
    #[default]
    Text,
    /// GitHub's flavour of Markdown.
    Markdown,
    /// The complete answer, for programs.
    Json,
    /// A Mermaid flowchart.
    Mermaid,
    /// A Graphviz graph.
    Dot,
    /// SARIF 2.1.0, for code scanning.
    Sarif,
    /// Annotations for GitHub Actions.
    Github,
    /// Bare names, one a line.
    List,
    /// Commands for a POSIX shell, one a line.
    Commands,
}

impl Format {
    /// The name on the command line.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Markdown => "md",
            Self::Json => "json",
            Self::Mermaid => "mermaid",
            Self::Dot => "dot",
            Self::Sarif => "sarif",
            Self::Github => "github",
            Self::List => "list",
            Self::Commands => "commands",
        }
    }

    /// The error of a report that does not come in this format.
    pub(crate) fn unsupported(self) -> io::Error {
        io::Error::new(io::ErrorKind::Unsupported, format!("this report has no `{}` format", self.as_str()))
    }
}

/// How a report is to be written. A format that the report lacks gives [`io::ErrorKind::Unsupported`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// What to write.
    pub format: Format,
    /// Whether text has ANSI colours.
    pub color: bool,
    /// Whether text and Markdown list everything, instead of the first few.
    pub verbose: bool,
    /// The project's root from the top of its repository, where the paths of SARIF and GitHub annotations start.
    /// Empty if the two are the same.
    pub root_in_repository: String,
}

impl Options {
    /// Short and without colour.
    pub fn new(format: Format) -> Self {
        Self { format, ..Self::default() }
    }

    /// Whether text has ANSI colours.
    #[must_use]
    pub fn color(self, color: bool) -> Self {
        Self { color, ..self }
    }

    /// Whether text and Markdown list everything.
    #[must_use]
    pub fn verbose(self, verbose: bool) -> Self {
        Self { verbose, ..self }
    }

    /// The project's root from the top of its repository, with `/`.
    #[must_use]
    pub fn root_in_repository(self, folder: impl Into<String>) -> Self {
        Self { root_in_repository: folder.into(), ..self }
    }

    /// `path`, which starts at the root, from the top of the repository.
    pub(crate) fn repository_path(&self, path: &str) -> String {
        match self.root_in_repository.trim_matches('/') {
            "" => path.to_owned(),
            root => format!("{root}/{path}"),
        }
    }

    /// How many items of a list to show: `few`, or all if verbose.
    #[doc(hidden)]
    pub fn limit(&self, few: usize) -> usize {
        if self.verbose { usize::MAX } else { few }
    }
}
