//! What tests replace with mocks. A mock is tied to a name in a place, so code that moves slips out from under it.

use depgraph_core::{FileId, Language, ReferenceKind, SymbolKind, Target};
use rustc_hash::FxHashSet;

use crate::text::words;
use crate::tree::Tree;

const PATCHING: [&str; 5] = ["patch", "setattr", "delattr", "spyOn", "stub("];
const MOCKING: [&str; 7] = ["mock(", "Mock(", "@Mock", "autospec", "return_value", "jest.fn", "vi.fn"];
/// What is patched is named on the line that says so, or on the next.
const LINES: usize = 2;

#[derive(Default)]
pub(crate) struct Outsiders {
    /// Words that follow each other where something is patched, as `cart` and `total` in `patch("shop.cart.total")`.
    patched: FxHashSet<(String, String)>,
    /// The words where a mock object is made or told what to answer.
    mocked: FxHashSet<String>,
    mocked_files: FxHashSet<FileId>,
}

impl Outsiders {
    pub(crate) fn new(tree: &Tree) -> Self {
        let mut found = Self::default();
        let can_mock = |file| !matches!(tree.language(file), Language::Go | Language::Rust);
        for file in tree.graph.file_ids().filter(|&file| tree.graph.file(file).test && can_mock(file)) {
            let lines: Vec<_> = tree.text(file).lines().collect();
            for (index, line) in lines.iter().enumerate() {
                let is_open = line.trim_end().ends_with(['(', ',']) || line.trim() == "@Mock";
                let around = lines[index..].iter().take(if is_open { LINES } else { 1 });
                let names = around.flat_map(|line| words(line)).map(|(_, word)| word.to_owned());
                if PATCHING.iter().any(|sign| line.contains(sign)) {
                    found.patched.extend(names.clone().zip(names.clone().skip(1)));
                }
                if MOCKING.iter().any(|sign| line.contains(sign)) {
                    found.mocked.extend(names);
                }
            }
        }
        let mocks = tree.symbols.references().iter().filter(|one| one.kind == ReferenceKind::Mock);
        let targets =
            mocks.filter_map(|one| if let Target::Symbol(to) = one.to { Some(tree.symbol(to)) } else { None });
        let files = targets.filter(|to| to.kind == SymbolKind::File && tree.language(to.file) != Language::Python);
        found.mocked_files.extend(files.map(|to| to.file));
        found
    }

    /// Whether a test patches `name` in the module called `stem`.
    pub(crate) fn replaces(&self, stem: &str, name: &str) -> bool {
        self.patched.contains(&(stem.to_owned(), name.to_owned()))
    }

    /// Whether a test makes a mock of the type, or with the method, of this name.
    pub(crate) fn mocks(&self, name: &str) -> bool {
        self.mocked.contains(name)
    }

    pub(crate) fn mocks_file(&self, file: FileId) -> bool {
        self.mocked_files.contains(&file)
    }
}
