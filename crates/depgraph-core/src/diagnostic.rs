//! One type for warnings, rule violations and lints, so that each output format is written once.

/// How much a [`Diagnostic`] matters, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// Worth knowing, and nothing to do.
    Note,
    /// A matter of taste.
    Style,
    /// Likely to be a problem.
    Warning,
    /// A broken rule.
    Error,
    /// The worst grade of a lint.
    Critical,
}

impl Severity {
    /// The lower-case name used in JSON.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Style => "style",
            Self::Warning => "warning",
            Self::Error => "error",
            Self::Critical => "critical",
        }
    }
}

/// A place in the tree, with the text there.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Location {
    /// Relative to the root, with `/`.
    pub file: String,
    /// From 1, or 0 for the file as a whole.
    pub line: u32,
    /// The source there, or nothing.
    pub text: String,
}

impl Location {
    /// `text` stands at `line` of `file`.
    pub fn new(file: impl Into<String>, line: u32, text: impl Into<String>) -> Self {
        Self { file: file.into(), line, text: text.into() }
    }
}

/// Something to tell the user about a place in the tree.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The name of the rule or lint, such as `fan-out`.
    pub rule: String,
    /// How much it matters.
    pub severity: Severity,
    /// Where it is.
    pub location: Location,
    /// What is wrong, and why that matters.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// Other places that belong to it, such as the further steps of an indirect dependency.
    pub related: Vec<Location>,
}

impl Diagnostic {
    /// A diagnostic with no help and no related places.
    pub fn new(rule: impl Into<String>, severity: Severity, location: Location, message: impl Into<String>) -> Self {
        Self { rule: rule.into(), severity, location, message: message.into(), help: None, related: Vec::new() }
    }

    /// Adds the remedy.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }
}
