//! The arrows by which one file loads another.

use rustc_hash::FxHashMap;

use super::Builder;
use crate::path::{extension, stem};
use crate::traits::ImportEffect;
use crate::uses::{Cause, Effect, Node};
use crate::{Edge, EdgeKind, FileId};

impl Builder<'_> {
    pub(super) fn add_loading(&mut self) {
        let graph = self.graph;
        for edge in graph.edges() {
            self.add_imports(edge);
        }
        for file in graph.file_ids() {
            if let Some(initializer) = graph.file(file).initializer {
                self.add(Node::Loaded(file), Node::Loaded(initializer), Cause::Initializer, 0);
            }
            if graph.symbols().is_none() {
                self.add_headers_of(file);
            }
        }
        self.add_whole_packages();
    }

    fn add_imports(&mut self, edge: &Edge) {
        for evidence in &edge.evidence {
            let effect = match evidence.kind {
                EdgeKind::Load | EdgeKind::Lazy => Effect::Runs,
                // The references behind a link say what it runs.
                EdgeKind::Contains | EdgeKind::Framework => Effect::Names,
                // Only symbols can show that nothing runs.
                _ if self.graph.symbols().is_none() => Effect::Runs,
                _ => Effect::NeedsShape,
            };
            let is_lazy = edge.kind == EdgeKind::Lazy && evidence.kind == EdgeKind::Lazy;
            let from = if is_lazy { self.around(edge.from, evidence.line) } else { Node::Loaded(edge.from) };
            let cause = Cause::Import { kind: evidence.kind, inferred: evidence.inferred };
            self.add_with(effect, from, Node::Loaded(edge.to), cause, evidence.line);
        }
    }

    /// Without symbols, the only sign that a C or C++ file has users is the header that bears its name.
    fn add_headers_of(&mut self, source: FileId) {
        let (graph, file) = (self.graph, self.graph.file(source));
        if !(file.traits.has_headers() && extension(&file.path).starts_with('c')) {
            return;
        }
        for edge in graph.edges_from(source).iter().filter(|edge| stem(&graph.file(edge.to).path) == stem(&file.path)) {
            self.add(Node::Loaded(edge.to), Node::Loaded(source), Cause::Header, 0);
        }
    }

    /// Where a package loads whole, its files all lead to the first, and the first to all. Tests do the same among
    /// themselves, and lead to the rest.
    fn add_whole_packages(&mut self) {
        let mut first: FxHashMap<(&str, bool), FileId> = FxHashMap::default();
        let graph = self.graph;
        let members = graph.file_ids().filter(|&id| graph.file(id).traits.loading.import == ImportEffect::RunsPackage);
        for id in members.clone() {
            let file = graph.file(id);
            let hub = Node::Loaded(*first.entry((file.module(), file.test)).or_insert(id));
            self.add(hub, Node::Loaded(id), Cause::Package, 0);
            self.add(Node::Loaded(id), hub, Cause::Package, 0);
        }
        for id in members.filter(|&id| graph.file(id).test) {
            if let Some(&package) = first.get(&(graph.file(id).module(), false)) {
                self.add(Node::Loaded(id), Node::Loaded(package), Cause::Package, 0);
            }
        }
    }
}
