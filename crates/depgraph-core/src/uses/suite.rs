//! What the names and places of test files say: which can be run, and what each is for.

use super::symbols_of;
use crate::path::{extension, folder, stem};
use crate::traits::TestFiles;
use crate::{EdgeKind, FileId, Graph, ReferenceKind, Symbol, SymbolKind};

const SUFFIXES: [&str; 11] =
    [".test", ".spec", ".test-d", "_test", "_tests", "_spec", "_unittest", "Test", "Tests", "Spec", "IT"];

const SUPPORT_FOLDERS: [&str; 10] = [
    "fixtures",
    "fixture",
    "mocks",
    "testdata",
    "support",
    "helpers",
    "factories",
    "stubs",
    "dummy",
    "shared_examples",
];

/// The name of what a test file is named for: `cart` for `test_cart.py`.
pub fn test_subject(path: &str) -> Option<&str> {
    let stem = stem(path);
    let marked = stem.strip_prefix("test_").or_else(|| SUFFIXES.iter().find_map(|suffix| stem.strip_suffix(suffix)));
    marked.or_else(|| path.split('/').any(|folder| folder == "__tests__").then_some(stem))
}

/// Whether a test runner takes the file, which a helper, a file of fixtures or a test's data is not.
pub(super) fn is_runnable(graph: &Graph, id: FileId) -> bool {
    let file = graph.file(id);
    let examples = &graph.unseen().examples;
    if examples.binary_search_by_key(&id, |example| symbols_of(graph).get(example.from).file).is_ok() {
        return true;
    }
    if !file.test || file.is_resource() {
        return holds_tests(graph, id);
    }
    let (stem, is_named_as_test) = (stem(&file.path), test_subject(&file.path).is_some());
    let (symbols, has_symbols) = (symbols_of(graph), graph.symbols().is_some());
    let inherits = || {
        let mut references = symbols.in_file(id).flat_map(|id| symbols.references_from(id));
        references.any(|reference| reference.kind == ReferenceKind::Inheritance)
    };
    let is_callable = |symbol: &Symbol| matches!(symbol.kind, SymbolKind::Function | SymbolKind::Method);
    let has_test_methods =
        || symbols.in_file(id).map(|id| symbols.get(id)).any(|one| is_callable(one) && one.name.starts_with("test"));
    // `main` is implicit, and so is a test that a macro defines.
    let starts =
        |one: &Symbol| one.kind == SymbolKind::Function && (one.implicit || one.decorated || &*one.name == "main");
    let is_program = || file.traits.has_headers() && symbols.in_file(id).any(|id| starts(symbols.get(id)));
    let is_plain_helper =
        || has_symbols && !(is_program() || holds_tests(graph, id) || has_test_methods() || inherits());
    match file.traits.testing.files {
        TestFiles::Prefix(prefix) => {
            // A runner's settings may take other names, so a file of tests that nothing imports counts too.
            let stands_alone = !is_imported(graph, id) && !is_within(&file.path, &SUPPORT_FOLDERS);
            is_named_as_test
                || (stem.starts_with(prefix) && (stem == "tests" || !is_plain_helper()))
                || (stands_alone && has_test_methods() && !file.traits.testing.is_folder_fixtures(&file.path))
        }
        TestFiles::Suffix(suffix) => stem.ends_with(suffix),
        TestFiles::Declaring => !has_symbols || holds_tests(graph, id),
        _ if (is_set_up(stem) && !has_test_methods()) || extension(stem) == "d" => false,
        // Helpers lie in `__tests__` too.
        _ if test_subject(&file.path) == Some(stem) && is_imported(graph, id) => false,
        _ if is_named_as_test && !file.path.split('/').any(|folder| matches!(folder, "__mocks__" | "__fixtures__")) => {
            true
        }
        TestFiles::Conventional { by_annotation: true, .. } if holds_tests(graph, id) => true,
        TestFiles::Conventional { needs_test_class: true, .. } if is_plain_helper() => false,
        TestFiles::Conventional { .. } => {
            !is_imported(graph, id) && !is_within(&file.path, &SUPPORT_FOLDERS) && !is_set_up_file(graph, id)
        }
    }
}

fn is_imported(graph: &Graph, id: FileId) -> bool {
    graph.edges_to(id).any(|edge| edge.kind != EdgeKind::Framework)
}

/// Whether a runner's settings load it as a whole, and it declares no test.
fn is_set_up_file(graph: &Graph, id: FileId) -> bool {
    graph.unseen().set_up_files.binary_search(&id).is_ok()
}

/// Whether a file's name says that it prepares the tests, as `setupTests` and `spec_helper` do.
fn is_set_up(stem: &str) -> bool {
    let words: String = stem.chars().filter(char::is_ascii_alphabetic).collect::<String>().to_lowercase();
    let rest = ["tests", "test", "spec", "jest", "vitest", "rails", "global"]
        .iter()
        .fold(words, |rest, word| rest.replace(word, ""));
    // `setup.test.js` tests a module called `setup`.
    let tests_a_namesake = SUFFIXES.iter().any(|suffix| stem.ends_with(suffix)) && stem != "setupTests";
    !tests_a_namesake && matches!(rest.as_str(), "setup" | "teardown" | "bootstrap" | "helper")
}

fn is_within(path: &str, names: &[&str]) -> bool {
    folder(path)
        .split('/')
        .any(|folder| names.iter().any(|name| name.trim_matches('_').eq_ignore_ascii_case(folder.trim_matches('_'))))
}

/// Whether the file declares a test.
pub fn holds_tests(graph: &Graph, file: FileId) -> bool {
    let symbols = symbols_of(graph);
    symbols.in_file(file).any(|id| symbols.get(id).test)
}
