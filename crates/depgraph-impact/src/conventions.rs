//! What the names and places of test files say: which can be run, and what each is for.

use depgraph_core::{FileId, Graph, Language};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::paths::{file_name, folder, module_path, stem};
use crate::seeds::symbols_of;

const SUFFIXES: [&str; 11] =
    [".test", ".spec", ".test-d", "_test", "_tests", "_spec", "_unittest", "Test", "Tests", "Spec", "IT"];

/// The name of what a test file is named for: `cart` for `test_cart.py`.
fn subject(path: &str) -> Option<&str> {
    let stem = stem(path);
    let marked = stem.strip_prefix("test_").or_else(|| SUFFIXES.iter().find_map(|suffix| stem.strip_suffix(suffix)));
    marked.or_else(|| path.split('/').any(|folder| folder == "__tests__").then_some(stem))
}

/// Whether a test runner takes the file, which a helper, a `conftest.py` or a test's data is not.
pub(crate) fn is_runnable(graph: &Graph, id: FileId) -> bool {
    let file = graph.file(id);
    if !file.test {
        return holds_tests(graph, id);
    }
    let stem = stem(&file.path);
    match file.language {
        Language::Python => stem.starts_with("test") || subject(&file.path).is_some(),
        Language::Go => stem.ends_with("_test"),
        Language::Rust => graph.symbols().is_none() || holds_tests(graph, id),
        _ => {
            let support = |folder: &str| {
                let folder = folder.trim_matches('_').to_lowercase();
                matches!(folder.as_str(), "fixtures" | "fixture" | "mocks" | "testdata" | "support" | "helpers")
            };
            subject(&file.path).is_some() || (graph.edges_to(id).len() == 0 && !file.path.split('/').any(support))
        }
    }
}

pub(crate) fn holds_tests(graph: &Graph, file: FileId) -> bool {
    let symbols = symbols_of(graph);
    symbols.in_file(file).any(|id| symbols.get(id).test)
}

/// Whether `from` imports `to`, itself or through barrels.
pub(crate) fn imports(graph: &Graph, from: FileId, to: FileId) -> bool {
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
        tests.retain(|&test| family(self.graph.file(test).language) == family(file.language));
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

/// One language for all that can call each other.
pub(crate) fn family(language: Language) -> Language {
    match language {
        Language::TypeScript | Language::Vue | Language::Svelte => Language::JavaScript,
        Language::Kotlin => Language::Java,
        Language::Cpp => Language::C,
        other => other,
    }
}
