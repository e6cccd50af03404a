//! The file graph, and its builder.

use borsh::{BorshDeserialize, BorshSerialize};

use super::entity::Entity;
use super::grouped::Grouped;
use super::traits::Traits;
use crate::{
    Edge, EdgeKind, Endpoint, Evidence, External, File, FileId, HttpCall, Package, Skipped, Symbols, Unresolved, Unseen,
};

/// Files, one edge for each pair that has a dependency, and what was not understood.
#[derive(Clone, Debug, Default, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
pub struct Graph {
    files: Vec<File>,
    by_path: Vec<FileId>,
    edges: Vec<Edge>,
    first_edge: Vec<u32>,
    incoming: Grouped,
    is_product: Vec<bool>,
    external: Vec<External>,
    unresolved: Vec<Unresolved>,
    skipped: Vec<Skipped>,
    packages: Vec<Package>,
    #[borsh(skip)]
    languages: Vec<&'static Traits>,
    /// Stored apart, so that they load in parallel.
    #[borsh(skip)]
    symbols: Option<Symbols>,
    unseen: Unseen,
    entities: Vec<Entity>,
    endpoints: Vec<Endpoint>,
    unmatched_calls: Vec<HttpCall>,
}

impl Graph {
    /// In the order in which they were added. Extraction adds the source files sorted by path, then any resources.
    pub fn files(&self) -> &[File] {
        &self.files
    }

    /// The id of every file.
    pub fn file_ids(&self) -> impl ExactSizeIterator<Item = FileId> + Clone + use<> {
        (0..self.files.len()).map(FileId::new)
    }

    /// The file with this id, which must come from this graph.
    pub fn file(&self, id: FileId) -> &File {
        &self.files[id.index()]
    }

    /// Whether only tests need this file. One that is named like a test is production code if such code imports it.
    pub fn is_test_only(&self, id: FileId) -> bool {
        !self.is_product[id.index()]
    }

    /// The file at `path`.
    pub fn find(&self, path: &str) -> Option<FileId> {
        let found = self.by_path.binary_search_by(|&id| self.file(id).path.as_str().cmp(path));
        found.ok().map(|position| self.by_path[position])
    }

    /// Sorted by source, then by target.
    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// What `file` depends on.
    pub fn edges_from(&self, file: FileId) -> &[Edge] {
        &self.edges[self.first_edge[file.index()] as usize..self.first_edge[file.index() + 1] as usize]
    }

    /// What depends on `file`.
    pub fn edges_to(&self, file: FileId) -> impl ExactSizeIterator<Item = &Edge> + Clone {
        self.incoming.get(file.index()).map(|position| &self.edges[position])
    }

    /// The edge between two files.
    pub fn edge(&self, from: FileId, to: FileId) -> Option<&Edge> {
        let edges = self.edges_from(from);
        edges.binary_search_by_key(&to, |edge| edge.to).ok().map(|position| &edges[position])
    }

    /// Imports of packages, the standard library and assets, sorted by file and line.
    pub fn external(&self) -> &[External] {
        &self.external
    }

    /// Imports that lead nowhere, sorted by file and line.
    pub fn unresolved(&self) -> &[Unresolved] {
        &self.unresolved
    }

    /// What was not read in full, sorted by path.
    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    /// Workspace members, sorted by folder.
    pub fn packages(&self) -> &[Package] {
        &self.packages
    }

    /// The traits of every language that was looked for, whether or not a file is written in it.
    #[doc(hidden)]
    pub fn languages(&self) -> &[&'static Traits] {
        &self.languages
    }

    /// The HTTP routes that the tree serves, sorted by path, if extraction was asked for them.
    pub fn endpoints(&self) -> &[Endpoint] {
        &self.endpoints
    }

    /// The HTTP calls that match no endpoint, or several.
    pub fn unmatched_calls(&self) -> &[HttpCall] {
        &self.unmatched_calls
    }

    /// Definitions and references, if extraction was asked for them.
    pub fn symbols(&self) -> Option<&Symbols> {
        self.symbols.as_ref()
    }

    /// For each file, whether it is no test, or such a file imports it, directly or not.
    fn find_product(&self) -> Vec<bool> {
        let mut is_product: Vec<bool> = self.files.iter().map(|file| !file.test).collect();
        let mut pending: Vec<FileId> = self.file_ids().filter(|id| is_product[id.index()]).collect();
        let is_import = |evidence: &Evidence| !evidence.test && evidence.kind <= EdgeKind::Type;
        while let Some(file) = pending.pop() {
            let imports = self.edges_from(file).iter().filter(|edge| edge.evidence.iter().any(is_import));
            for next in imports.map(|edge| edge.to).chain(self.file(file).initializer) {
                if let Some(is_known @ false) = is_product.get_mut(next.index()) {
                    *is_known = true;
                    pending.push(next);
                }
            }
        }
        is_product
    }

    /// The classes that an ORM stores, if extraction was asked for symbols and for HTTP.
    #[doc(hidden)]
    pub fn entities(&self) -> &[Entity] {
        &self.entities
    }

    /// The same graph with these entities.
    #[doc(hidden)]
    #[must_use]
    pub fn with_entities(self, entities: Vec<Entity>) -> Self {
        Self { entities, ..self }
    }

    /// The signs of uses that no reference shows. They are found along with symbols.
    #[doc(hidden)]
    pub fn unseen(&self) -> &Unseen {
        &self.unseen
    }

    /// The same graph with these signs.
    #[doc(hidden)]
    #[must_use]
    pub fn with_unseen(self, unseen: Unseen) -> Self {
        Self { unseen, ..self }
    }

    /// Completes a graph that was read from bytes, which hold neither traits nor symbols.
    #[doc(hidden)]
    #[must_use]
    pub fn restored(
        mut self,
        languages: Vec<&'static Traits>,
        traits_of: impl Fn(&File) -> &'static Traits,
        symbols: Option<Symbols>,
    ) -> Self {
        for file in &mut self.files {
            file.traits = traits_of(file);
        }
        Self { languages, symbols, ..self }
    }
}

/// Collects the parts of a [`Graph`], in any order.
#[derive(Debug, Default)]
pub struct GraphBuilder {
    graph: Graph,
    dependencies: Vec<(FileId, FileId, Evidence)>,
}

impl GraphBuilder {
    /// An empty builder.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file. Its id stays the same in the graph.
    pub fn add_file(&mut self, file: File) -> FileId {
        self.graph.files.push(file);
        FileId::new(self.graph.files.len() - 1)
    }

    /// A file that was added, to change it.
    #[doc(hidden)]
    pub fn file_mut(&mut self, id: FileId) -> &mut File {
        &mut self.graph.files[id.index()]
    }

    /// Adds one statement to the edge between two files of this builder. A file's dependency on itself is dropped.
    pub fn add_dependency(&mut self, from: FileId, to: FileId, evidence: Evidence) {
        if from != to {
            self.dependencies.push((from, to, evidence));
        }
    }

    /// Records an import from outside the tree.
    pub fn add_external(&mut self, external: External) {
        self.graph.external.push(external);
    }

    /// Records an import that leads nowhere.
    pub fn add_unresolved(&mut self, unresolved: Unresolved) {
        self.graph.unresolved.push(unresolved);
    }

    /// Records something that was not read in full.
    pub fn add_skipped(&mut self, skipped: Skipped) {
        self.graph.skipped.push(skipped);
    }

    /// Records a workspace member.
    pub fn add_package(&mut self, package: Package) {
        self.graph.packages.push(package);
    }

    /// Records a language that was looked for.
    #[doc(hidden)]
    pub fn add_language(&mut self, traits: &'static Traits) {
        self.graph.languages.push(traits);
    }

    /// Attaches the symbol graph.
    #[doc(hidden)]
    pub fn set_symbols(&mut self, symbols: Symbols) {
        self.graph.symbols = Some(symbols);
    }

    /// Records signs that definitions have unseen callers.
    #[doc(hidden)]
    pub fn add_unseen_callers(&mut self, callers: Vec<crate::UnseenCaller>) {
        self.graph.unseen.callers.extend(callers);
    }

    /// Detaches the symbol graph, to add to it.
    #[doc(hidden)]
    pub fn take_symbols(&mut self) -> Option<Symbols> {
        self.graph.symbols.take()
    }

    /// Attaches the HTTP endpoints, and the calls that belong to none of them. It adds no edges.
    #[doc(hidden)]
    pub fn set_http(&mut self, endpoints: Vec<Endpoint>, unmatched_calls: Vec<HttpCall>) {
        (self.graph.endpoints, self.graph.unmatched_calls) = (endpoints, unmatched_calls);
    }

    /// Merges the statements into edges, sorts and indexes.
    pub fn build(self) -> Graph {
        let Self { mut graph, mut dependencies } = self;
        dependencies.sort_by_key(|(from, to, evidence)| (*from, *to, evidence.line));
        for (from, to, evidence) in dependencies {
            match graph.edges.last_mut() {
                Some(edge) if (edge.from, edge.to) == (from, to) => {
                    edge.kind = edge.kind.min(evidence.kind);
                    edge.evidence.push(evidence);
                }
                _ => graph.edges.push(Edge { from, to, kind: evidence.kind, evidence: vec![evidence] }),
            }
        }
        let first_edge = |file| graph.edges.partition_point(|edge| edge.from.index() < file) as u32;
        graph.first_edge = (0..=graph.files.len()).map(first_edge).collect();
        graph.incoming = Grouped::new(graph.files.len(), &graph.edges.iter().map(|edge| Some(edge.to.index())));
        graph.is_product = graph.find_product();
        graph.by_path = graph.file_ids().collect();
        graph.by_path.sort_by_key(|id| &graph.files[id.index()].path);
        graph.external.sort_by_key(|external| (external.file, external.evidence.line));
        graph.unresolved.sort_by_key(|unresolved| (unresolved.file, unresolved.evidence.line));
        graph.skipped.sort();
        graph.skipped.dedup();
        graph.packages.sort();
        graph.packages.dedup_by(|later, earlier| later.folder == earlier.folder);
        graph
    }
}

/// Reopens a graph, to add to it.
impl From<Graph> for GraphBuilder {
    fn from(mut graph: Graph) -> Self {
        let statements = |Edge { from, to, evidence, .. }| evidence.into_iter().map(move |one| (from, to, one));
        let dependencies = std::mem::take(&mut graph.edges).into_iter().flat_map(statements).collect();
        Self { graph, dependencies }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Language;

    #[test]
    fn statements_merge_into_one_edge_of_the_strongest_kind() {
        let mut builder = GraphBuilder::new();
        let b = builder.add_file(File::new("b.rs", Language::Rust));
        let a = builder.add_file(File::new("a.rs", Language::Rust));
        builder.add_dependency(a, b, Evidence::new(9, "lazy", EdgeKind::Lazy));
        builder.add_dependency(a, b, Evidence::new(1, "mod b;", EdgeKind::Contains));
        builder.add_dependency(a, b, Evidence::new(2, "type", EdgeKind::Type));
        builder.add_dependency(a, a, Evidence::new(3, "self", EdgeKind::Load));
        let graph = builder.build();

        let [edge] = graph.edges() else { panic!("expected one edge") };
        assert_eq!((edge.kind, edge.weight()), (EdgeKind::Lazy, 2));
        assert_eq!(edge.evidence.iter().map(|evidence| evidence.line).collect::<Vec<_>>(), [1, 2, 9]);
        assert_eq!((graph.find("a.rs"), graph.find("c.rs")), (Some(a), None));
        assert_eq!((graph.edges_from(b).len(), graph.edges_to(b).len()), (0, 1));
        assert_eq!(GraphBuilder::from(graph.clone()).build(), graph);
    }
}
