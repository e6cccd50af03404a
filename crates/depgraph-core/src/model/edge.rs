//! Dependencies of a file, inside the tree and outside it.

use borsh::{BorshDeserialize, BorshSerialize};

use crate::FileId;

/// When a dependency matters. The order is from strongest to weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize)]
#[non_exhaustive]
pub enum EdgeKind {
    /// Needed when the file is loaded or compiled.
    Load,
    /// Imported inside a function, or dynamically with a literal name.
    Lazy,
    /// Type-only by syntax.
    Type,
    /// A call to an endpoint that the other file serves.
    Http,
    /// A link that a framework makes: to a template, a view, a file that it loads at boot.
    Framework,
    /// Rust's `mod x;`. It never counts towards a cycle or a metric.
    Contains,
}

impl EdgeKind {
    /// The lower-case name used in JSON.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Load => "load",
            Self::Lazy => "lazy",
            Self::Type => "type",
            Self::Http => "http",
            Self::Framework => "framework",
            Self::Contains => "contains",
        }
    }
}

/// One import statement behind an edge, or the first use of a name where the language needs no import.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
#[non_exhaustive]
pub struct Evidence {
    /// From 1.
    pub line: u32,
    /// The source there, on one line and shortened if long.
    pub text: Box<str>,
    /// The kind of this statement alone.
    pub kind: EdgeKind,
    /// Whether the statement never runs: it is in a declaration file, or TypeScript drops it because only types use
    /// it. The latter is known only where it was asked for.
    pub erased: bool,
    /// Whether the target is a unique path match that no rule of the build confirms.
    pub inferred: bool,
    /// Whether it lies in test code inside a file that is no test, such as Rust's `#[cfg(test)]` modules.
    pub test: bool,
}

impl Evidence {
    /// A statement of `kind` at `line`.
    pub fn new(line: u32, text: impl Into<Box<str>>, kind: EdgeKind) -> Self {
        Self { line, text: text.into(), kind, erased: false, inferred: false, test: false }
    }

    /// The kind as the running program sees it, where an erased import is a type.
    pub fn runtime_kind(&self) -> EdgeKind {
        if self.erased { EdgeKind::Type } else { self.kind }
    }
}

/// Everything that makes one file depend on another.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
#[non_exhaustive]
pub struct Edge {
    /// The file that depends.
    pub from: FileId,
    /// The file that it depends on.
    pub to: FileId,
    /// The strongest kind among the evidence.
    pub kind: EdgeKind,
    /// In line order, never empty.
    pub evidence: Vec<Evidence>,
}

impl Edge {
    /// How many statements or distinct names are behind the edge. `mod x;` counts only when it stands alone.
    pub fn weight(&self) -> u32 {
        let uses = self.evidence.iter().filter(|evidence| evidence.kind != EdgeKind::Contains).count();
        uses.max(1) as u32
    }
}

/// Where something that is not a source file of the tree comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize)]
#[non_exhaustive]
pub enum Origin {
    /// The language's standard library or platform.
    Standard,
    /// A third-party package.
    Package,
    /// A file of the tree that is not source code, such as a style sheet. Its name is its path.
    Asset,
}

impl Origin {
    /// The lower-case name used in JSON.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Standard => "standard",
            Self::Package => "package",
            Self::Asset => "asset",
        }
    }
}

/// An import of something that is not a source file of the tree.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
#[non_exhaustive]
pub struct External {
    /// The importing file.
    pub file: FileId,
    /// The package, not the module inside it: `react` for `react/jsx-runtime`.
    pub name: Box<str>,
    /// Where it comes from.
    pub origin: Origin,
    /// The statement.
    pub evidence: Evidence,
}

impl External {
    /// An import of `name` by `file`.
    pub fn new(file: FileId, name: impl Into<Box<str>>, origin: Origin, evidence: Evidence) -> Self {
        Self { file, name: name.into(), origin, evidence }
    }
}
