//! The result of [`blast_radius`](crate::blast_radius).

use depgraph_core::{Confidence, ReferenceKind};

use crate::{Age, Break, Change, CoChange, SelectedTest, Step, UnknownReach};

/// How risky a change is, from least to most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// Little depends on it, and that is tested.
    #[default]
    Safe,
    /// Some dependents deserve a look.
    Caution,
    /// Something breaks, or a fault could go unnoticed.
    Risky,
    /// Much of what depends on it is untested and old.
    Dangerous,
}

impl Verdict {
    /// The lower-case name used in JSON.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Safe => "safe",
            Self::Caution => "caution",
            Self::Risky => "risky",
            Self::Dangerous => "dangerous",
        }
    }
}

/// The band of a dependent's score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Risk {
    Low,
    Medium,
    High,
    Critical,
}

impl Risk {
    /// The lower-case name used in JSON.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
            Self::Critical => "critical",
        }
    }
}

/// Which tests refer to a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Coverage {
    /// A test that is named for it, or its own.
    Tested,
    /// Some other test.
    Partial,
    /// None.
    Untested,
}

impl Coverage {
    /// The lower-case name used in JSON.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Tested => "tested",
            Self::Partial => "partial",
            Self::Untested => "untested",
        }
    }
}

/// How a file refers to something that the change reaches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum UseKind {
    /// It calls it, reads it or passes it along.
    Call,
    /// It extends, implements or overrides it.
    Inheritance,
    /// It sends it an HTTP request.
    Http,
    /// A framework joins them, or a declared link does.
    Framework,
    /// It uses it as a type.
    Type,
    /// A test uses it.
    Test,
    /// A test replaces it.
    Mock,
    /// A string names it.
    String,
    /// It passes the name on.
    ReExport,
    /// It imports it.
    Import,
    /// A manifest, a script or a settings file names it.
    Config,
    /// The documentation names it.
    Docs,
}

impl UseKind {
    pub(crate) fn of(kind: ReferenceKind, in_test: bool) -> Self {
        match kind {
            ReferenceKind::Mock => Self::Mock,
            ReferenceKind::String => Self::String,
            ReferenceKind::Http => Self::Http,
            ReferenceKind::Framework => Self::Framework,
            _ if in_test => Self::Test,
            ReferenceKind::Import => Self::Import,
            ReferenceKind::ReExport => Self::ReExport,
            ReferenceKind::Type => Self::Type,
            ReferenceKind::Inheritance | ReferenceKind::Override => Self::Inheritance,
            _ => Self::Call,
        }
    }

    /// The lower-case name used in JSON.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Call => "call",
            Self::Inheritance => "inheritance",
            Self::Http => "http",
            Self::Framework => "framework",
            Self::Type => "type",
            Self::Test => "test",
            Self::Mock => "mock",
            Self::String => "string",
            Self::ReExport => "re-export",
            Self::Import => "import",
            Self::Config => "config",
            Self::Docs => "docs",
        }
    }
}

/// A line that refers to something that the change reaches.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Use {
    /// The path of the file that has the line.
    pub file: String,
    /// From 1, or 0 where a convention and no line is the cause.
    pub line: u32,
    /// The source there. For a reference it is empty until [`Impact::read_text`] has run.
    pub text: String,
    /// How it refers.
    pub kind: UseKind,
    /// How sure that is.
    pub confidence: Confidence,
    /// The definition around the line.
    pub symbol: Option<String>,
    /// The definition or path that it refers to.
    pub target: String,
    /// The rule of a framework, or the declared link, that made the reference.
    pub rule: Option<&'static str>,
}

/// A source file that the change reaches.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Dependent {
    /// Its path.
    pub file: String,
    /// Hops from file to file. A direct dependent has 1.
    pub depth: u32,
    /// From this file to the change.
    pub chain: Vec<Step>,
    /// Depth × staleness × coverage.
    pub score: f64,
    /// False for an example, a benchmark, a template, or a file that only re-exports a seed. Those score 0, and do not count
    /// towards the verdict.
    pub scored: bool,
    /// The band of the score.
    pub risk: Risk,
    /// Which tests refer to it.
    pub coverage: Coverage,
    /// Whether tests run the code by which it depends, even if none refers to the file.
    pub exercised: bool,
    /// Its history.
    pub age: Age,
    /// Whether its path is marked as sensitive.
    pub sensitive: bool,
    /// The lines by which it depends, in order.
    pub references: Vec<Use>,
    /// With several targets, those that reach it.
    pub targets: Vec<String>,
}

/// A file that holds a target, or a source file that has changed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SeedFile {
    /// Its path.
    pub file: String,
    /// Its history.
    pub age: Age,
    /// Whether its path is marked as sensitive.
    pub sensitive: bool,
    /// `None` for a test, and for a file that is gone or is not source code.
    pub coverage: Option<Coverage>,
}

/// The search of the tree's text for a target to which nothing refers.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ZeroCheck {
    /// The words that were looked for.
    pub names: Vec<String>,
    /// How many files were searched.
    pub files: usize,
    /// What no reference explains. The zero result is verified if this is empty.
    pub matches: Vec<Use>,
}

/// What a change reaches and breaks, and how risky it is.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// How risky it is.
    pub verdict: Verdict,
    /// Why, in words that follow "because".
    pub reason: String,
    /// Whether it starts from a diff, not from targets.
    pub is_diff: bool,
    /// The targets, in the order given.
    pub targets: Vec<String>,
    /// Sorted by path.
    pub seed_files: Vec<SeedFile>,
    /// What else the diff touched, sorted.
    pub other_files: Vec<String>,
    /// What the diff did to each definition, by file and line.
    pub changes: Vec<Change>,
    /// The lines that are certain to fail, by file and line.
    pub breaks: Vec<Break>,
    /// The lines that probably fail but cannot be shown to, by file and line.
    pub suspects: Vec<Break>,
    /// Highest score first. No seed file is among them.
    pub dependents: Vec<Dependent>,
    /// Every test that may be affected, and their helpers within the depth. Those that are known come first, nearest
    /// first. Seed files and dependents may be among them.
    pub tests: Vec<SelectedTest>,
    /// The lines by which those tests refer directly to the change.
    pub test_references: Vec<Use>,
    /// Uses inside the seed files themselves.
    pub local_references: Vec<Use>,
    /// The depth that was asked for.
    pub depth: u32,
    /// How many source files lie deeper.
    pub files_beyond: usize,
    /// How many of the tests lie deeper.
    pub tests_beyond: usize,
    /// Files that usually change with the seed files, but are not among them. The strongest come first.
    pub co_changes: Vec<CoChange>,
    /// Why the answer is incomplete, nearest first. It is complete only if this is empty.
    pub unknown: Vec<UnknownReach>,
    /// What is missing from the history.
    pub history_gap: Option<String>,
    /// Lines outside the code that name a seed. [`Impact::read_text`] finds them, and they are not followed.
    pub mentions: Vec<Use>,
    /// Made by [`Impact::read_text`] if nothing refers to the targets.
    pub zero_check: Option<ZeroCheck>,
    /// Whether the search found any use at all, even one that is not listed.
    pub(crate) referenced: bool,
}
