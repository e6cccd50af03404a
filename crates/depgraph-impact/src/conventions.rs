//! The tests that are named for a source file.

use depgraph_core::path::{file_name, folder, module_path, stem};
use depgraph_core::uses::test_subject;
use depgraph_core::{FileId, Graph};
use rustc_hash::{FxHashMap, FxHashSet};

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
            } else if let Some(subject) = test_subject(&file.path) {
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
