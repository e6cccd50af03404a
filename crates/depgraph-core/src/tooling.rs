//! What a project's tools would do: the commands that run tests, and what a new version of a package reaches.

use crate::FileId;

/// A command that runs some tests.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TestCommand {
    /// The runner, in lower case, as in `pytest` or `cargo`.
    pub runner: &'static str,
    /// Where to run it, relative to the root, which is the empty string.
    pub directory: String,
    /// The program and its arguments, with no quoting.
    pub argv: Vec<String>,
}

impl TestCommand {
    /// A command that starts `runner` as `argv` in `directory`.
    pub fn new(runner: &'static str, directory: impl Into<String>, argv: Vec<String>) -> Self {
        Self { runner, directory: directory.into(), argv }
    }
}

/// How to run a list of test files.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TestCommands {
    /// In the order of the first file that each runs.
    pub commands: Vec<TestCommand>,
    /// The files that none of them runs, because their runner is unknown.
    pub without_runner: Vec<String>,
}

/// What new versions of some third-party packages reach.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PackageReach {
    /// The imports of those packages, and of the packages that need them.
    pub imports: Vec<PackageImport>,
    /// Why they may reach more.
    pub unknown: Vec<PackageGap>,
}

/// An import by which a package's new version reaches a file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PackageImport {
    /// The importer.
    pub file: FileId,
    /// The line of the import.
    pub line: u32,
    /// What it imports.
    pub package: String,
}

/// A reason why imports do not show all that a package reaches.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PackageGap {
    /// The lock file or manifest.
    pub path: String,
    /// A line that names the package, or 1.
    pub line: u32,
    /// In words that follow "because of".
    pub cause: String,
}
