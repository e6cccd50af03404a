//! What tests mock. A mock is tied to a name in a place, and misses a definition that has moved.

use depgraph_core::{FileId, ReferenceKind, Target};
use depgraph_extract::editing::{Clue, ModuleMock};

use crate::tree::Tree;

/// Whether a test makes a mock of the type, or with the method, of this name.
pub(crate) fn has_mock_of(tree: &Tree, name: &str) -> bool {
    let tests = tree.with_clue(Clue::Mock).iter().copied().filter(|&file| tree.is_test(file));
    tests.filter(|&file| tree.mentions(file, name)).any(|file| tree.signs(file).mocked.iter().any(|word| word == name))
}

/// The calls that replace `module` as a whole, each with its file.
pub(crate) fn module_mocks<'t>(tree: &'t Tree, module: FileId) -> Vec<(FileId, &'t ModuleMock)> {
    let references = tree.file_symbol(module).into_iter().flat_map(|id| tree.symbols.references_to(Target::Symbol(id)));
    let mut mocks = Vec::new();
    for reference in references.filter(|one| one.kind == ReferenceKind::Mock) {
        let test = tree.symbol(reference.from).file;
        let around = tree.signs(test).module_mocks.iter().filter(|mock| mock.span.start == reference.offset);
        mocks.extend(around.map(|mock| (test, mock)));
    }
    mocks
}

/// Whether the module's importers get something else for `name` under the mock.
pub(crate) fn replaces(mock: &ModuleMock, name: &str) -> bool {
    !mock.is_partial || mock.names.as_ref().is_none_or(|names| names.iter().any(|replaced| replaced == name))
}
