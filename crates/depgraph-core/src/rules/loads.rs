//! What an import really loads, which can be more than the file that it names.

use rustc_hash::FxHashMap;

use super::scope::Scope;
use crate::traits::{ImportEffect, TestFiles};
use crate::{Edge, EdgeKind, File, FileId};

pub(super) struct Loads<'s, 'a> {
    pub scope: &'s Scope<'a>,
    /// The files that are built into each package that loads whole, by its unit.
    packages: FxHashMap<u32, Vec<FileId>>,
    /// For each file, those whose imports load it.
    loaders: Vec<Vec<FileId>>,
}

impl<'s, 'a> Loads<'s, 'a> {
    pub fn new(scope: &'s Scope<'a>) -> Self {
        let graph = scope.graph;
        let mut packages: FxHashMap<u32, Vec<FileId>> = FxHashMap::default();
        for id in graph.file_ids().filter(|&id| !is_built_for_tests(graph.file(id))) {
            if let Some(package) = whole_package(graph.file(id)) {
                packages.entry(package).or_default().push(id);
            }
        }
        let mut loads = Self { scope, packages, loaders: vec![Vec::new(); graph.files().len()] };
        for edge in graph.edges() {
            for file in loads.loaded_by(edge) {
                let loaders = &mut loads.loaders[file.index()];
                if loaders.last() != Some(&edge.from) {
                    loaders.push(edge.from);
                }
            }
        }
        loads
    }

    pub fn loaders_of(&self, file: FileId) -> &[FileId] {
        &self.loaders[file.index()]
    }

    /// The target of `edge`, then what loads with it. Nothing if the rule does not count the edge.
    ///
    /// The importer's own packages are left out: they are there before it, so none of its lines loads them.
    pub fn loaded_by(&self, edge: &Edge) -> Vec<FileId> {
        let graph = self.scope.graph;
        let strongest = edge.evidence.iter().filter(|one| self.scope.accepts(one)).map(|one| one.kind).min();
        let Some(kind) = strongest else { return Vec::new() };
        let mut loaded = vec![edge.to];
        if !matches!(kind, EdgeKind::Load | EdgeKind::Lazy) {
            return loaded;
        }
        let own = self.with_initializers(edge.from);
        loaded.extend(self.with_initializers(edge.to).into_iter().skip(1).filter(|file| !own.contains(file)));
        let package = whole_package(graph.file(edge.to)).filter(|&package| graph.file(edge.from).unit != Some(package));
        if let Some(files) = package.and_then(|package| self.packages.get(&package)) {
            loaded.extend(files.iter().filter(|&&file| file != edge.to));
        }
        loaded
    }

    /// `file`, and the `__init__.py` of each package around it.
    fn with_initializers(&self, file: FileId) -> Vec<FileId> {
        let mut files = vec![file];
        let mut next = self.scope.graph.file(file).initializer;
        while let Some(initializer) = next.filter(|initializer| !files.contains(initializer)) {
            files.push(initializer);
            next = self.scope.graph.file(initializer).initializer;
        }
        files
    }
}

/// Whether a runner alone builds the file into its package.
fn is_built_for_tests(file: &File) -> bool {
    let stem = file.path.rsplit_once('.').map_or(&*file.path, |(stem, _)| stem);
    matches!(file.traits.testing.files, TestFiles::Suffix(suffix) if stem.ends_with(suffix))
}

/// The unit of a file that is loaded only with the rest of it.
fn whole_package(file: &File) -> Option<u32> {
    file.unit.filter(|_| file.traits.loading.import == ImportEffect::RunsPackage)
}
