//! What tests mock or patch. A mock is tied to a name in a place, and misses a definition that has moved.

use depgraph_core::{FileId, ReferenceKind, SymbolKind, Target};
use rustc_hash::FxHashSet;

use crate::language::Mocks;
use crate::text::{self, Span, words};
use crate::tree::Tree;

const PATCHING: [&str; 5] = ["patch", "setattr", "delattr", "spyOn", "stub("];
const MOCKING: [&str; 7] = ["mock(", "Mock(", "@Mock", "autospec", "return_value", "jest.fn", "vi.fn"];
/// Stands for a module whose name the test computes.
const ANY: &str = "";

#[derive(Default)]
pub(crate) struct TestMocks {
    /// Words that follow each other where something is patched, as `cart` and `total` in `patch("shop.cart.total")`.
    patched: FxHashSet<(String, String)>,
    /// The words where a mock object is made or told what to answer.
    mocked: FxHashSet<String>,
    mocked_files: FxHashSet<FileId>,
}

impl TestMocks {
    pub(crate) fn new(tree: &Tree) -> Self {
        let mut found = Self::default();
        let can_mock = |file| tree.profile(file).classes.mocks != Mocks::None;
        for file in tree.graph.file_ids().filter(|&file| tree.graph.file(file).test && can_mock(file)) {
            let (text, mut start) = (tree.text(file), 0);
            for line in text.split_inclusive('\n') {
                let is_open = line.trim_end().ends_with(['(', ',']) || line.trim() == "@Mock";
                let end = start + line.len() as u32;
                let around = start..if is_open { text::next_line(text, end) } else { end };
                if PATCHING.iter().any(|sign| line.contains(sign)) {
                    found.note_patches(tree, file, &around);
                } else if let Some((left, _)) = line.split_once(" = ").filter(|(left, _)| left.contains('.')) {
                    found.note_patches(tree, file, &(start..start + left.len() as u32));
                }
                if MOCKING.iter().any(|sign| line.contains(sign)) {
                    found.mocked.extend(words(text::slice(text, &around)).map(|(_, word)| word.to_owned()));
                }
                start = end;
            }
        }
        let mocks = tree.symbols.references().iter().filter(|one| one.kind == ReferenceKind::Mock);
        let targets =
            mocks.filter_map(|one| if let Target::Symbol(to) = one.to { Some(tree.symbol(to)) } else { None });
        let files = targets.filter(|to| to.kind == SymbolKind::File && tree.profile(to.file).modules.are_mocked_whole);
        found.mocked_files.extend(files.map(|to| to.file));
        found
    }

    fn note_patches(&mut self, tree: &Tree, file: FileId, span: &Span) {
        let source = tree.slice(file, span);
        for ((at, owner), (name_at, name)) in words(source).zip(words(source).skip(1)) {
            let at = span.start + at;
            let aliased = tree.targets_at(file, at).map(|id| tree.symbol(id)).filter(|it| it.kind == SymbolKind::File);
            let is_computed = ["}.", "\".", "'.", "%s."].iter().any(|it| text::before(source, name_at).ends_with(it));
            let stems =
                aliased.map(|it| text::stem(tree.path(it.file))).chain([owner]).chain(is_computed.then_some(ANY));
            self.patched.extend(stems.map(|stem| (stem.to_owned(), name.to_owned())));
        }
    }

    /// Whether a test patches `name` in the module called `stem`.
    pub(crate) fn replaces(&self, stem: &str, name: &str) -> bool {
        [stem, ANY].iter().any(|&stem| self.patched.contains(&(stem.to_owned(), name.to_owned())))
    }

    /// Whether a test makes a mock of the type, or with the method, of this name.
    pub(crate) fn has_mock_of(&self, name: &str) -> bool {
        self.mocked.contains(name)
    }

    pub(crate) fn mocks_file(&self, file: FileId) -> bool {
        self.mocked_files.contains(&file)
    }
}
