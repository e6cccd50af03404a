//! What the imports say about how a project is loaded: the files that nothing imports, and the tests that see no code.

use depgraph_core::{File, FileId, Graph, Language, Origin, Sign, UnresolvedReason, is_build_file, is_sample};
use rustc_hash::FxHashSet;

use crate::Seeds;
use crate::fixtures::is_conftest;
use crate::paths::{extension, file_name, module_path, stem};

/// Words in the names of packages that run tests, check values or make test data, and start no application.
const TEST_LIBRARIES: &str = "pytest hypothesis mock freezegun faker jest vitest mocha chai sinon ava tape tap uvu expect \
                              junit testng assertj hamcrest mockito kotest mockk truth xunit nunit moq fluentassertions \
                              testtools phpunit mockery rspec minitest testify cmp";

pub(super) struct Loading<'a> {
    graph: &'a Graph,
    is_runnable: Vec<bool>,
    samples_changed: bool,
    is_unimported: Vec<bool>,
    is_imported_by_product: Vec<bool>,
    /// For each file, whether it is or imports product code.
    sees_product: Vec<bool>,
    /// The files that use a library that is not for testing.
    uses_library: FxHashSet<FileId>,
}

impl<'a> Loading<'a> {
    pub(super) fn new(graph: &'a Graph, seeds: &Seeds, suite: &[FileId]) -> Self {
        let mut is_runnable = vec![false; graph.files().len()];
        for test in suite {
            is_runnable[test.index()] = true;
        }
        let (is_unimported, sees_product) = (unimported(graph), seeing_product(graph));
        let mut is_imported_by_product = vec![false; graph.files().len()];
        for id in graph.file_ids().filter(|&id| !graph.file(id).test && !is_sample(&graph.file(id).path)) {
            loads(graph, id).for_each(|loaded| is_imported_by_product[loaded.index()] = true);
        }
        Self {
            graph,
            samples_changed: seeds.paths.iter().any(|path| is_sample(path)),
            is_runnable,
            is_unimported,
            is_imported_by_product,
            sees_product,
            uses_library: using_libraries(graph, seeds),
        }
    }

    /// Whether it is a test file that a runner takes.
    pub(super) fn is_test_case(&self, file: FileId) -> bool {
        self.graph.file(file).test && self.is_runnable[file.index()]
    }

    /// Whether it is a helper, a fixture or a mock.
    pub(super) fn is_support(&self, file: FileId) -> bool {
        self.graph.file(file).test && !self.is_runnable[file.index()]
    }

    /// Whether it could be loaded, and nothing is known to import or start it.
    pub(super) fn is_orphan(&self, id: FileId) -> bool {
        self.is_unimported[id.index()] && self.is_loadable(id)
    }

    /// Whether a computed name may load it: at most its own tests import it.
    pub(super) fn may_be_plugin(&self, id: FileId) -> bool {
        let is_only_tested = || !self.graph.file(id).test && !self.is_imported_by_product(id);
        self.is_loadable(id) && (self.is_unimported[id.index()] || is_only_tested())
    }

    pub(super) fn is_imported_by_product(&self, id: FileId) -> bool {
        self.is_imported_by_product[id.index()]
    }

    /// Whether a file that is named as a framework's is indeed loaded by one, and not by the project.
    pub(super) fn is_framework_file(&self, path: &str) -> bool {
        let file = self.graph.find(path).filter(|_| !self.is_sample(path));
        file.is_some_and(|file| !self.is_imported_by_product(file))
    }

    /// Whether the file only shows the project off. A folder that is named so may be part of the application, so it
    /// counts in full for a change that lies in one.
    pub(super) fn is_sample(&self, path: &str) -> bool {
        !self.samples_changed && is_sample(path)
    }

    fn is_loadable(&self, id: FileId) -> bool {
        let file = self.graph.file(id);
        let only_declares = extension(&file.path) == "pyi" || extension(stem(&file.path)) == "d";
        let is_started = (file.entry && !file.test) || self.is_test_case(id) || is_conftest(&file.path);
        !(only_declares || is_started || self.is_sample(&file.path) || is_build_file(&file.path))
    }

    /// Whether a test imports none of the project, so that it must test it through the library that it does import.
    pub(super) fn is_blind(&self, test: FileId) -> bool {
        let uses_library = |file| self.uses_library.contains(&file);
        !self.sees_product[test.index()]
            && (uses_library(test) || self.graph.edges_from(test).iter().any(|edge| uses_library(edge.to)))
    }

    /// The languages in which something finds files by itself: it has been handed code from a file that nothing
    /// imports, or a test gets at the project without importing any of it.
    pub(super) fn by_convention(&self) -> FxHashSet<Language> {
        let graph = self.graph;
        let handed = graph.unseen().callers.iter().filter(|caller| caller.sign.is_handover() && caller.giver.is_none());
        let found = handed
            .filter_map(|caller| graph.find(&caller.path))
            .filter(|&file| self.is_orphan(file) && !graph.file(file).test);
        let pages = graph.unseen().callers.iter().filter(|caller| caller.sign == Sign::Convention);
        // A tool's own settings, such as `jest.config.js`, say nothing about the rest.
        let pages = pages.filter(|page| !stem(&page.path).contains('.') && self.is_framework_file(&page.path));
        let blind = graph.file_ids().filter(|&id| self.is_test_case(id) && self.is_blind(id));
        let files = found.chain(pages.filter_map(|page| graph.find(&page.path))).chain(blind);
        files.map(|file| graph.file(file).family()).collect()
    }

    /// The languages in which product code loads code by a computed name.
    pub(super) fn by_computed_name(&self) -> FxHashSet<Language> {
        let loaders = loaders(self.graph).map(|(file, _)| self.graph.file(file));
        loaders.filter(|file| !file.test && !is_sample(&file.path)).map(File::family).collect()
    }
}

/// The lines that load a module or a class by a computed name.
pub(super) fn loaders(graph: &Graph) -> impl Iterator<Item = (FileId, u32)> {
    let imports = graph.unresolved().iter().filter(|import| import.reason == UnresolvedReason::Computed);
    imports.map(|import| (import.file, import.evidence.line)).chain(graph.unseen().loaders.iter().copied())
}

fn loads(graph: &Graph, id: FileId) -> impl Iterator<Item = FileId> {
    graph.edges_from(id).iter().map(|edge| edge.to).chain(graph.file(id).initializer)
}

/// The files that nothing but samples imports, and those that only import each other.
fn unimported(graph: &Graph) -> Vec<bool> {
    let loads = |id| loads(graph, id);
    let counts = |&id: &FileId| !is_sample(&graph.file(id).path);
    let mut is_unimported = vec![true; graph.files().len()];
    for file in graph.file_ids().filter(counts).flat_map(loads) {
        is_unimported[file.index()] = false;
    }
    let starts = graph.file_ids().filter(|&id| is_unimported[id.index()] || graph.file(id).entry);
    let is_reached = closure(graph, starts.filter(counts), loads);
    is_unimported.iter().zip(is_reached).map(|(&is_unimported, is_reached)| is_unimported || !is_reached).collect()
}

fn seeing_product(graph: &Graph) -> Vec<bool> {
    let product = graph.file_ids().filter(|&id| !graph.file(id).test);
    closure(graph, product, |id| graph.edges_to(id).map(|edge| edge.from))
}

fn closure<Next: Iterator<Item = FileId>>(
    graph: &Graph,
    starts: impl Iterator<Item = FileId>,
    next: impl Fn(FileId) -> Next,
) -> Vec<bool> {
    let mut is_reached = vec![false; graph.files().len()];
    let mut pending: Vec<FileId> = starts.collect();
    while let Some(file) = pending.pop() {
        if !std::mem::replace(&mut is_reached[file.index()], true) {
            pending.extend(next(file));
        }
    }
    is_reached
}

fn using_libraries(graph: &Graph, seeds: &Seeds) -> FxHashSet<FileId> {
    // The import of a module that the change deleted now looks like that of a library.
    let deleted = seeds.paths.iter().filter(|path| graph.find(path).is_none());
    let deleted: FxHashSet<&str> = deleted.map(|path| file_name(module_path(path))).collect();
    let is_for_testing = |name: &str| {
        let mut words = name.split(|letter: char| !letter.is_alphanumeric());
        words.any(|word| TEST_LIBRARIES.split(' ').any(|known| known.eq_ignore_ascii_case(word)))
    };
    let packages = graph.external().iter().filter(|one| one.origin == Origin::Package && graph.file(one.file).test);
    packages
        .filter(|package| !is_for_testing(&package.name) && !deleted.contains(&*package.name))
        .map(|package| package.file)
        .collect()
}
