//! What was not understood. Every report ends with these.

use borsh::{BorshDeserialize, BorshSerialize};

use crate::{Evidence, FileId};

/// Why an import has no edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize)]
#[non_exhaustive]
pub enum UnresolvedReason {
    /// It should be in the tree, and is not.
    NotFound,
    /// Several files fit equally well.
    Ambiguous,
    /// The name is computed when the program runs.
    Computed,
    /// It names a file that was skipped.
    Skipped,
}

impl UnresolvedReason {
    /// The lower-case name used in JSON.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::NotFound => "not-found",
            Self::Ambiguous => "ambiguous",
            Self::Computed => "computed",
            Self::Skipped => "skipped",
        }
    }
}

/// An import or name that leads to no analysed file and to no known package.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
#[non_exhaustive]
pub struct Unresolved {
    /// The importing file.
    pub file: FileId,
    /// What it asks for, as written.
    pub specifier: Box<str>,
    /// Why there is no edge.
    pub reason: UnresolvedReason,
    /// The statement.
    pub evidence: Evidence,
}

impl Unresolved {
    /// An import of `specifier` by `file` that failed for `reason`.
    pub fn new(file: FileId, specifier: impl Into<Box<str>>, reason: UnresolvedReason, evidence: Evidence) -> Self {
        Self { file, specifier: specifier.into(), reason, evidence }
    }
}

/// Why a path was not read, or not read in full.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize)]
#[non_exhaustive]
pub enum SkipReason {
    /// A folder of third-party code, such as `node_modules` or a virtual environment.
    ThirdParty,
    /// A folder of build output.
    BuildOutput,
    /// A minified bundle.
    Minified,
    /// Over the size limit.
    TooLarge,
    /// Its parse went over the budget.
    TooComplex,
    /// Not text.
    Binary,
    /// It could not be read, or is not a regular file.
    Unreadable,
    /// A link that leaves the root.
    OutsideRoot,
    /// Its grammar is not in this build.
    NoGrammar,
    /// A manifest that does not parse, so imports that depend on it may not resolve.
    BadManifest,
    /// Some lines did not parse, or some bytes did not decode. The file is in the graph, with what the rest of it gave.
    PartlyParsed,
    /// It goes beyond a limit, which the detail names. The file is in the graph, and may use more than that shows.
    Limit,
}

impl SkipReason {
    /// The lower-case name used in JSON.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::ThirdParty => "third-party",
            Self::BuildOutput => "build-output",
            Self::Minified => "minified",
            Self::TooLarge => "too-large",
            Self::TooComplex => "too-complex",
            Self::Binary => "binary",
            Self::Unreadable => "unreadable",
            Self::OutsideRoot => "outside-root",
            Self::NoGrammar => "no-grammar",
            Self::BadManifest => "bad-manifest",
            Self::PartlyParsed => "partly-parsed",
            Self::Limit => "limit",
        }
    }

    /// Whether the file was read, and only a part of it was not understood.
    pub const fn is_partial(self) -> bool {
        matches!(self, Self::PartlyParsed | Self::Limit)
    }

    /// Whether the user should hear of it at once, because some of the project's own code is missing.
    pub const fn is_warning(self) -> bool {
        !self.is_partial() && !matches!(self, Self::ThirdParty | Self::BuildOutput | Self::Minified)
    }
}

/// A file or folder that was not read, or not read in full.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, BorshSerialize, BorshDeserialize)]
#[non_exhaustive]
pub struct Skipped {
    /// Relative to the root, with `/`.
    pub path: String,
    /// Why.
    pub reason: SkipReason,
    /// The cause in words, with the remedy if there is one.
    pub detail: String,
}

impl Skipped {
    /// `path` was skipped for `reason`.
    pub fn new(path: impl Into<String>, reason: SkipReason, detail: impl Into<String>) -> Self {
        Self { path: path.into(), reason, detail: detail.into() }
    }
}
