//! What a search takes for granted about how the project is loaded: whether samples count, which tests see no code,
//! and in which languages something finds files by itself.

use depgraph_core::path::{file_name, module_path, stem};
use depgraph_core::uses::{Arrow, Effect, FileUses, computed_loads};
use depgraph_core::{File, FileId, Graph, Language, Origin, Sign, is_sample};
use rustc_hash::FxHashSet;

use crate::Seeds;

/// Words in the names of packages that run tests, check values or make test data, and start no application.
const TEST_LIBRARIES: &str = "pytest hypothesis mock freezegun faker jest vitest mocha chai sinon ava tape tap uvu expect \
                              junit testng assertj hamcrest mockito kotest mockk truth xunit nunit moq fluentassertions \
                              testtools phpunit mockery rspec minitest testify cmp";

pub(super) struct Premises<'a> {
    graph: &'a Graph,
    files: &'a FileUses,
    /// A folder that is named as a sample may be part of the application, so it counts for a change that lies in one.
    samples_count: bool,
    /// For each file, whether it is or imports product code.
    sees_product: Vec<bool>,
    /// The files that use a library that is not for testing.
    uses_library: FxHashSet<FileId>,
}

impl<'a> Premises<'a> {
    pub(super) fn new(graph: &'a Graph, files: &'a FileUses, seeds: &Seeds) -> Self {
        let samples_count = seeds.paths.iter().any(|path| is_sample(path));
        let (sees_product, uses_library) = (seeing_product(graph), using_libraries(graph, seeds));
        Self { graph, files, samples_count, sees_product, uses_library }
    }

    /// Whether a run goes along the arrow.
    pub(super) fn follows(&self, arrow: &Arrow) -> bool {
        arrow.effect == Effect::Runs || (arrow.effect == Effect::RunsSample && self.samples_count)
    }

    /// Whether the file only shows the project off.
    pub(super) fn is_sample(&self, path: &str) -> bool {
        !self.samples_count && is_sample(path)
    }

    /// Whether it could be loaded, and nothing is known to import or start it.
    pub(super) fn is_orphan(&self, file: FileId) -> bool {
        self.files.is_orphan(file) && !self.is_sample(&self.graph.file(file).path)
    }

    /// Whether a file that is named as a framework's is indeed loaded by one, and not by the project.
    pub(super) fn is_framework_file(&self, path: &str) -> bool {
        let file = self.graph.find(path).filter(|_| !self.is_sample(path));
        file.is_some_and(|file| !self.files.is_imported_by_product(file))
    }

    /// Whether a test imports none of the project, so that it must test it through the library that it does import.
    pub(super) fn is_blind(&self, test: FileId) -> bool {
        let uses_library = |file| self.uses_library.contains(&file);
        !self.sees_product[test.index()]
            && (uses_library(test) || self.graph.edges_from(test).iter().any(|edge| uses_library(edge.to)))
    }

    pub(super) fn blind_tests(&self) -> impl Iterator<Item = FileId> {
        self.files.suite().iter().copied().filter(|&id| self.files.is_test_case(id) && self.is_blind(id))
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
        let files = found.chain(pages.filter_map(|page| graph.find(&page.path))).chain(self.blind_tests());
        files.map(|file| graph.file(file).family()).collect()
    }

    /// The languages in which product code loads code by a computed name.
    pub(super) fn by_computed_name(&self) -> FxHashSet<Language> {
        let loaders = computed_loads(self.graph).map(|(file, _)| self.graph.file(file));
        loaders.filter(|file| !file.test && !is_sample(&file.path)).map(File::family).collect()
    }
}

fn seeing_product(graph: &Graph) -> Vec<bool> {
    let mut sees_product = vec![false; graph.files().len()];
    let mut pending: Vec<FileId> = graph.file_ids().filter(|&id| !graph.file(id).test).collect();
    while let Some(file) = pending.pop() {
        if !std::mem::replace(&mut sees_product[file.index()], true) {
            pending.extend(graph.edges_to(file).map(|edge| edge.from));
        }
    }
    sees_product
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
