//! How each file comes to be loaded: by a runner, by an import, or by nothing that shows.

use super::suite::is_runnable;
use crate::path::file_name;
use crate::{FileId, FileRole, Graph, UnresolvedReason, is_build_file, is_sample};

/// What the imports and the conventions of runners say of each file.
#[derive(Clone, Debug)]
pub struct FileUses {
    suite: Vec<FileId>,
    kinds: Vec<Kind>,
    is_unimported: Vec<bool>,
    is_imported_by_product: Vec<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    /// A test file that a runner takes.
    TestCase,
    /// A helper, a fixture or a mock.
    Support {
        is_loadable: bool,
    },
    Product {
        is_loadable: bool,
    },
}

impl FileUses {
    pub(super) fn new(graph: &Graph) -> Self {
        let suite: Vec<FileId> = graph.file_ids().filter(|&id| is_runnable(graph, id)).collect();
        let kind = |id| match graph.file(id).test {
            true if suite.binary_search(&id).is_ok() => Kind::TestCase,
            true => Kind::Support { is_loadable: is_loadable(graph, id) },
            false => Kind::Product { is_loadable: is_loadable(graph, id) },
        };
        let kinds = graph.file_ids().map(kind).collect();
        let mut is_imported_by_product = vec![false; graph.files().len()];
        for id in graph.file_ids().filter(|&id| !graph.file(id).test && !is_sample(&graph.file(id).path)) {
            loads(graph, id).for_each(|loaded| is_imported_by_product[loaded.index()] = true);
        }
        Self { suite, kinds, is_unimported: unimported(graph), is_imported_by_product }
    }

    /// The files that a runner takes, in order. Product code that holds its own tests is among them.
    pub fn suite(&self) -> &[FileId] {
        &self.suite
    }

    /// Whether it is in the [suite](Self::suite).
    pub fn is_runnable(&self, file: FileId) -> bool {
        self.suite.binary_search(&file).is_ok()
    }

    /// Whether it is a test file that a runner takes.
    pub fn is_test_case(&self, file: FileId) -> bool {
        self.kinds[file.index()] == Kind::TestCase
    }

    /// Whether it is a helper, a fixture or a mock.
    pub fn is_support(&self, file: FileId) -> bool {
        matches!(self.kinds[file.index()], Kind::Support { .. })
    }

    /// Whether it could be loaded, and nothing is known to import or start it.
    pub fn is_orphan(&self, file: FileId) -> bool {
        match self.kinds[file.index()] {
            Kind::TestCase => false,
            Kind::Support { is_loadable } | Kind::Product { is_loadable } => {
                is_loadable && self.is_unimported[file.index()]
            }
        }
    }

    /// Whether a computed name may load it: at most its own tests import it.
    pub(super) fn may_be_plugin(&self, file: FileId) -> bool {
        let is_loadable_product = self.kinds[file.index()] == Kind::Product { is_loadable: true };
        self.is_orphan(file) || (is_loadable_product && !self.is_imported_by_product(file))
    }

    /// Whether code that is neither a test nor a sample imports it.
    pub fn is_imported_by_product(&self, file: FileId) -> bool {
        self.is_imported_by_product[file.index()]
    }
}

/// The lines that load a module or a class by a computed name.
pub fn computed_loads(graph: &Graph) -> impl Iterator<Item = (FileId, u32)> {
    let imports = graph.unresolved().iter().filter(|import| import.reason == UnresolvedReason::Computed);
    imports.map(|import| (import.file, import.evidence.line)).chain(graph.unseen().loaders.iter().copied())
}

/// Whether it holds code that something other than a framework, a build, a runner or a shell could load.
fn is_loadable(graph: &Graph, id: FileId) -> bool {
    let file = graph.file(id);
    let is_found = file.found_by_framework || file.is_resource();
    let is_started = is_found || (file.entry && !file.test) || file.traits.testing.is_folder_fixtures(&file.path);
    let sets_up_a_tool = file_name(&file.path).starts_with('.') && FileRole::of(&file.path) == FileRole::Tooling;
    !(file.traits.loading.only_declares(&file.path) || is_started || sets_up_a_tool || is_build_file(&file.path))
}

fn loads(graph: &Graph, id: FileId) -> impl Iterator<Item = FileId> {
    graph.edges_from(id).iter().map(|edge| edge.to).chain(graph.file(id).initializer)
}

/// The files that nothing but samples imports, and those that only import each other.
fn unimported(graph: &Graph) -> Vec<bool> {
    let importers = || graph.file_ids().filter(|&id| !is_sample(&graph.file(id).path));
    let mut is_unimported = vec![true; graph.files().len()];
    for file in importers().flat_map(|id| loads(graph, id)) {
        is_unimported[file.index()] = false;
    }
    let mut is_reached = vec![false; graph.files().len()];
    let is_start = |id: FileId| is_unimported[id.index()] || graph.file(id).entry || graph.file(id).found_by_framework;
    let mut pending: Vec<FileId> = importers().filter(|&id| is_start(id)).collect();
    while let Some(file) = pending.pop() {
        if !std::mem::replace(&mut is_reached[file.index()], true) {
            pending.extend(loads(graph, file));
        }
    }
    is_unimported.iter().zip(is_reached).map(|(&is_unimported, is_reached)| is_unimported || !is_reached).collect()
}
