//! The linker's view of a C or C++ tree.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use depgraph_core::{File, FileId, Language, Origin};

use super::is_translation_unit;
use super::lexer::{self, Class};
use super::linkage::Linkage;
use super::search::Search;
use crate::ecosystem::{Location, Places, Resolver};
use crate::facts::{Import, Spaces};
use crate::path;
use crate::workspace::Workspace;

const TEST_FOLDERS: &[&str] = &["test", "tests", "unittest", "unittests", "unit_tests", "selftests", "testsuite"];
const TEST_SUFFIXES: &[&str] = &["_test", "_tests", "-test", "_unittest", ".test", "Test", "Tests", "_kunit"];

pub(super) struct Includes<'w> {
    workspace: &'w Workspace<'w>,
    files: &'w [FileId],
    search: Search<'w>,
    /// Only symbols need it.
    linkage: OnceLock<Linkage<'w>>,
    mostly_cpp: bool,
}

impl<'w> Includes<'w> {
    pub(super) fn new(workspace: &'w Workspace<'w>, files: &'w [FileId]) -> Self {
        let units = files.iter().map(|&file| workspace.path(file)).filter(|path| is_translation_unit(path));
        let lead: isize = units.map(|unit| if path::extension(unit) == Some("c") { -1 } else { 1 }).sum();
        Self { workspace, files, search: Search::new(workspace), linkage: OnceLock::new(), mostly_cpp: lead > 0 }
    }
}

impl Resolver for Includes<'_> {
    fn locate(&self, file: FileId, import: &Import) -> Location {
        self.search.locate(file, import)
    }

    fn describe(&self, _: FileId, file: &mut File) {
        let stem = path::stem(&file.path);
        file.test |= path::is_under(&file.path, TEST_FOLDERS)
            || matches!(stem, "test" | "tests")
            || stem.starts_with("test_")
            || stem.starts_with("test-")
            || TEST_SUFFIXES.iter().any(|suffix| stem.ends_with(suffix));
        file.entry |= is_translation_unit(&file.path);
        if self.mostly_cpp && path::extension(&file.path) == Some("h") {
            file.language = Language::Cpp;
        }
    }

    /// What a translation unit puts in a namespace or a class, others know only by its declaration in a header.
    fn rank(&self, from: FileId, to: FileId) -> Option<u8> {
        (from == to || !is_translation_unit(self.workspace.path(to))).then_some(0)
    }

    /// An included file that is no source, such as a list of macro calls.
    fn pasted_words(&self, location: &Location) -> BTreeSet<String> {
        let Location::External(path, Origin::Asset) = location else { return BTreeSet::new() };
        let text = self.workspace.read(path).unwrap_or_default();
        let words = lexer::tokens(text.as_bytes()).into_iter().filter(|token| token.class == Class::Word);
        words.map(|word| word.span.of(&text).to_owned()).collect()
    }

    fn prelude(&self, file: FileId, key: &str, spaces: Spaces) -> Places {
        self.linkage.get_or_init(|| Linkage::new(self.workspace, self.files)).find(file, key, spaces)
    }
}
