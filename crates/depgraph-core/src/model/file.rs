//! Source files and the packages that hold them.

use borsh::{BorshDeserialize, BorshSerialize};

use super::language::Language;
use super::traits::Traits;

/// A file of one [`Graph`](crate::Graph).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize)]
pub struct FileId(u32);

impl FileId {
    /// The id of the file at `index` in [`Graph::files`](crate::Graph::files).
    pub const fn new(index: usize) -> Self {
        Self(index as u32)
    }

    /// The position in [`Graph::files`](crate::Graph::files).
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A source file.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
#[non_exhaustive]
#[expect(clippy::struct_excessive_bools, reason = "independent properties")]
pub struct File {
    /// Relative to the root, with `/`.
    pub path: String,
    /// What it is written in.
    pub language: Language,
    /// What its language is like.
    #[doc(hidden)]
    #[borsh(skip)]
    pub traits: &'static Traits,
    /// How many lines it has.
    pub lines: u32,
    /// Whether it is a test, or supports tests, by its language's conventions.
    pub test: bool,
    /// Whether a manifest, a tool or a convention starts it, so that nothing need import it.
    pub entry: bool,
    /// Whether a framework finds it by its name or place, and its links say when. Nothing need import it.
    pub found_by_framework: bool,
    /// Whether declared links say who runs it, so that it has no unseen caller.
    pub has_declared_users: bool,
    /// Whether its job is to re-export other files.
    pub barrel: bool,
    /// Files with the same number compile as one unit (a Go or Java package, a Rust module and its children),
    /// so a cycle among them is harmless.
    pub unit: Option<u32>,
    /// The file that runs first whenever this one is loaded, with no edge to show it: the `__init__.py` of the
    /// enclosing Python package.
    pub initializer: Option<FileId>,
}

impl File {
    /// A file that is no test, entry point or barrel.
    pub fn new(path: impl Into<String>, language: Language) -> Self {
        let path = path.into();
        Self {
            path,
            language,
            traits: &Traits::NEUTRAL,
            lines: 0,
            test: false,
            entry: false,
            found_by_framework: false,
            has_declared_users: false,
            barrel: false,
            unit: None,
            initializer: None,
        }
    }

    /// One language for all that can call each other.
    #[doc(hidden)]
    pub fn family(&self) -> Language {
        self.traits.family.unwrap_or(self.language)
    }

    /// Whether it is no source code, but a template or other file that a link leads to or from.
    pub fn is_resource(&self) -> bool {
        self.language == Language::Resource
    }

    /// The folder that holds the file, or `.` at the root.
    pub fn module(&self) -> &str {
        self.path.rsplit_once('/').map_or(".", |(folder, _)| folder)
    }
}

/// A workspace member: a package that a Cargo, npm, Go, uv, Maven, Gradle or .NET workspace is made of.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, BorshSerialize, BorshDeserialize)]
#[non_exhaustive]
pub struct Package {
    /// Relative to the root, which is the empty string.
    pub folder: String,
    /// The name in its manifest.
    pub name: String,
}

impl Package {
    /// A package called `name` in `folder`.
    pub fn new(name: impl Into<String>, folder: impl Into<String>) -> Self {
        Self { folder: folder.into(), name: name.into() }
    }
}
