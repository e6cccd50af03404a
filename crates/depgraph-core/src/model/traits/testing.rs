//! What a test runner takes.

use crate::path::file_name;

/// How tests are found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Testing {
    /// Which test files a runner takes. The others are helpers.
    pub files: TestFiles,
    /// The name of the file of fixtures that the runner loads from each folder above a test.
    pub folder_fixtures: Option<&'static str>,
    /// How the names of the functions start that the runner calls as its hooks.
    pub hook_prefix: Option<&'static str>,
    /// The examples in documentation that are run.
    pub doctests: Doctests,
}

impl Testing {
    /// Only names and places tell tests from helpers.
    pub const NEUTRAL: Self = Self {
        files: TestFiles::Conventional { by_annotation: false, needs_test_class: false },
        folder_fixtures: None,
        hook_prefix: None,
        doctests: Doctests::None,
    };

    /// Whether the file at `path` holds fixtures for all the tests below its folder.
    pub fn is_folder_fixtures(&self, path: &str) -> bool {
        self.folder_fixtures.is_some_and(|name| name == file_name(path))
    }
}

/// Which test files a runner takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TestFiles {
    /// Those named as tests, and those whose name has this start if they are no plain helpers.
    Prefix(&'static str),
    /// Exactly those whose name, without its extension, ends so.
    Suffix(&'static str),
    /// Exactly those that declare a test.
    Declaring,
    /// It depends on settings: those named as tests, and those that nothing imports.
    Conventional {
        /// Whether a file that declares a test is taken, whatever its name.
        by_annotation: bool,
        /// Whether a file with no test, test method or base class is a helper.
        needs_test_class: bool,
    },
}

/// The examples in documentation that are run as tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doctests {
    /// There are none.
    None,
    /// Fenced blocks in documentation comments, which are always run.
    CodeBlocks,
    /// Interactive sessions in docstrings, which are run if the project asks for it.
    Prompts,
}
