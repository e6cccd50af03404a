//! What the names and places of test files say: which can be run, and what each is for.

use depgraph_core::traits::TestFiles;
use depgraph_core::{FileId, Graph, ReferenceKind, Symbol, SymbolKind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::fixtures::is_conftest;
use crate::paths::{extension, file_name, folder, module_path, stem};
use crate::seeds::symbols_of;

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
fn subject(path: &str) -> Option<&str> {
    let stem = stem(path);
    let marked = stem.strip_prefix("test_").or_else(|| SUFFIXES.iter().find_map(|suffix| stem.strip_suffix(suffix)));
    marked.or_else(|| path.split('/').any(|folder| folder == "__tests__").then_some(stem))
}

/// Whether a test runner takes the file, which a helper, a `conftest.py` or a test's data is not.
pub(crate) fn is_runnable(graph: &Graph, id: FileId) -> bool {
    let file = graph.file(id);
    let examples = &graph.unseen().examples;
    if examples.binary_search_by_key(&id, |example| symbols_of(graph).get(example.from).file).is_ok() {
        return true;
    }
    if !file.test {
        return holds_tests(graph, id);
    }
    let (stem, is_named_as_test) = (stem(&file.path), subject(&file.path).is_some());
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
            let stands_alone = graph.edges_to(id).len() == 0 && !is_within(&file.path, &SUPPORT_FOLDERS);
            is_named_as_test
                || (stem.starts_with(prefix) && (stem == "tests" || !is_plain_helper()))
                || (stands_alone && has_test_methods() && !is_conftest(&file.path))
        }
        TestFiles::Suffix(suffix) => stem.ends_with(suffix),
        TestFiles::Declaring => !has_symbols || holds_tests(graph, id),
        _ if (is_set_up(stem) && !has_test_methods()) || extension(stem) == "d" => false,
        // Helpers lie in `__tests__` too.
        _ if subject(&file.path) == Some(stem) && graph.edges_to(id).len() > 0 => false,
        _ if is_named_as_test && !file.path.split('/').any(|folder| matches!(folder, "__mocks__" | "__fixtures__")) => {
            true
        }
        TestFiles::Conventional { by_annotation: true, .. } if holds_tests(graph, id) => true,
        TestFiles::Conventional { needs_test_class: true, .. } if is_plain_helper() => false,
        TestFiles::Conventional { .. } => {
            graph.edges_to(id).len() == 0 && !is_within(&file.path, &SUPPORT_FOLDERS) && !is_set_up_file(graph, id)
        }
    }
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

pub(crate) fn holds_tests(graph: &Graph, file: FileId) -> bool {
    let symbols = symbols_of(graph);
    symbols.in_file(file).any(|id| symbols.get(id).test)
}

/// Whether `from` imports `to`, itself or through barrels.
pub(crate) fn imports(graph: &Graph, from: FileId, to: FileId) -> bool {
    // Past this a test is taken not to import the file, which can only lower the file's coverage.
    const MOST_BARRELS: usize = 64;
    let mut seen = FxHashSet::default();
    let mut pending = vec![to];
    while let Some(file) = pending.pop() {
        if graph.edge(from, file).is_some() {
            return true;
        }
        let importers = graph.edges_to(file).map(|edge| edge.from).take(16 * MOST_BARRELS);
        pending.extend(importers.filter(|&id| graph.file(id).barrel && seen.len() < MOST_BARRELS && seen.insert(id)));
    }
    false
}

/// Finds the tests that are named for a source file.
pub(crate) struct NamedTests<'a> {
    graph: &'a Graph,
    by_subject: FxHashMap<&'a str, Vec<FileId>>,
    by_place: FxHashMap<(&'a str, String), Vec<FileId>>,
    namesakes: FxHashMap<&'a str, usize>,
}

impl<'a> NamedTests<'a> {
    pub(crate) fn new(graph: &'a Graph) -> Self {
        let mut index = Self {
            graph,
            by_subject: FxHashMap::default(),
            by_place: FxHashMap::default(),
            namesakes: FxHashMap::default(),
        };
        for id in graph.file_ids() {
            let file = graph.file(id);
            if !file.test {
                *index.namesakes.entry(name(&file.path)).or_default() += 1;
            } else if let Some(subject) = subject(&file.path) {
                index.by_subject.entry(subject).or_default().push(id);
                index.by_place.entry((subject, place(&file.path))).or_default().push(id);
            }
        }
        index
    }

    /// Where several files share the name, a test must also import this one or lie in the matching folder.
    pub(crate) fn of(&self, id: FileId) -> Vec<FileId> {
        const FEW: usize = 32;
        let file = self.graph.file(id);
        if file.test {
            return Vec::new();
        }
        let mut tests = Vec::new();
        let names = [name(&file.path), stem(&file.path)];
        for name in &names[..if names[0] == names[1] { 1 } else { 2 }] {
            let all = self.by_subject.get(name).map_or(&[][..], Vec::as_slice);
            let unique = self.namesakes.get(name) == Some(&1);
            if unique || all.len() <= FEW {
                tests.extend(all.iter().filter(|&&test| unique || imports(self.graph, test, id)));
            } else {
                let importers = self.graph.edges_to(id).map(|edge| edge.from);
                tests.extend(importers.filter(|test| all.binary_search(test).is_ok()));
            }
            tests.extend(self.by_place.get(&(*name, place(&file.path))).into_iter().flatten());
        }
        tests.retain(|&test| self.graph.file(test).family() == file.family());
        tests.sort_unstable();
        tests.dedup();
        tests
    }
}

fn name(path: &str) -> &str {
    file_name(module_path(path))
}

/// The folder, without the components that only say "source" or "test".
fn place(path: &str) -> String {
    let generic =
        |part: &&str| matches!(*part, "src" | "lib" | "app" | "main" | "test" | "tests" | "spec" | "__tests__");
    folder(path).split('/').filter(|part| !generic(part)).collect::<Vec<_>>().join("/")
}
