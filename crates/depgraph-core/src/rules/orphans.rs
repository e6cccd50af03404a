//! The rule that every file is used: a search for an arrow of the graph of uses that leads into it from outside.

use super::finding::Finding;
use super::scope::Scope;
use crate::path::{file_name, folder, stem};
use crate::product::is_vendored;
use crate::traits::ImportEffect;
use crate::uses::{Arrow, Cause, Node, UnseenSource, UseGraph, symbols_of};
use crate::{EdgeKind, FileId, Location, Sign, UnseenCaller};

pub(super) fn find(scope: &Scope) -> Vec<Finding> {
    let search = Search { scope, uses: UseGraph::new(scope.graph) };
    let finding = |file| {
        let path = scope.path(file);
        Finding::at(scope, file, "", Location::new(path, 0, ""), format!("nothing uses {path}"))
    };
    scope.graph.file_ids().filter(|&file| scope.applies_to(file) && search.is_orphan(file)).map(finding).collect()
}

/// A hidden file is some tool's settings, people run what is in `bin`, and a copied library loads its own parts.
fn is_used_by_its_place(path: &str) -> bool {
    file_name(path).starts_with('.') || file_name(folder(path)) == "bin" || is_vendored(path)
}

/// Whether a setting names one of the folders around `path`, and not the file.
fn names_folder(caller: &UnseenCaller, path: &str) -> bool {
    let last = file_name(caller.word.trim_end_matches('/'));
    caller.sign == Sign::Named && last != stem(path) && folder(path).split('/').any(|name| name == last)
}

struct Search<'s, 'a> {
    scope: &'s Scope<'a>,
    uses: UseGraph,
}

impl Search<'_, '_> {
    fn is_orphan(&self, id: FileId) -> bool {
        let (graph, symbols) = (self.scope.graph, symbols_of(self.scope.graph));
        let file = graph.file(id);
        if file.entry || file.test || file.found_by_framework || file.is_resource() || is_used_by_its_place(&file.path)
        {
            return false;
        }
        // A file that builds on its own package may only add methods, which a library may be the one to call.
        let is_in_package = |other: FileId| graph.file(other).module() == file.module();
        if file.traits.members.span_files && graph.edges_from(id).iter().any(|edge| is_in_package(edge.to)) {
            return false;
        }
        let inside = symbols.in_file(id).flat_map(|symbol| [Node::running(symbols, symbol), Node::Exposed(symbol)]);
        let mut arrows = inside.chain([Node::Loaded(id)]).flat_map(|node| self.uses.arrows_to(self.uses.id(node)));
        !arrows.any(|arrow| self.is_use(arrow, id))
    }

    /// Whether naming its folder may be how it gets loaded. Where most files are imported, that is not how.
    fn may_be_scanned(&self, id: FileId) -> bool {
        let graph = self.scope.graph;
        let beside = graph.file_ids().filter(|&other| folder(&graph.file(other).path) == folder(&graph.file(id).path));
        let is_imported = |&other: &FileId| {
            graph.edges_to(other).any(|edge| !graph.file(edge.from).test && edge.kind != EdgeKind::Framework)
        };
        let (imported, others): (Vec<_>, Vec<_>) = beside.partition(is_imported);
        imported.len() <= others.len()
    }

    /// Whether an arrow into `file` shows that something else needs it. A test is a user too.
    fn is_use(&self, arrow: &Arrow, file: FileId) -> bool {
        let (graph, symbols) = (self.scope.graph, symbols_of(self.scope.graph));
        if let Some(reference) = arrow.reference(symbols) {
            let user = symbols.get(reference.from);
            // Where there is an import, the rule's `edges` decide.
            let is_alone = user.file != file && graph.edge(user.file, file).is_none();
            return is_alone || (reference.rule.is_some() && (user.file != file || user.is_stand_in()));
        }
        match (arrow.cause, self.uses.node(arrow.from)) {
            // A Rust file of `impl` blocks has no other edge to it than `mod x;`.
            (Cause::Import { kind: EdgeKind::Contains | EdgeKind::Http, .. } | Cause::Initializer, _) => true,
            (Cause::Import { kind, .. }, _) => self.scope.rule.filter.counts(kind),
            (Cause::Meaning, Node::Word(meaning)) => {
                let is_elsewhere = |mention: &Arrow| match self.uses.node(mention.from) {
                    Node::Running(user) => symbols.get(user).file != file,
                    user => user != Node::Loaded(file),
                };
                let meaning = &graph.unseen().meanings[meaning as usize];
                meaning.is_qualified
                    && self.uses.arrows_to(arrow.from).any(is_elsewhere)
                    && (!meaning.is_folder || self.may_be_scanned(file))
            }
            (Cause::Unseen, Node::Unseen(number)) => match self.uses.unseen()[number as usize] {
                // Where only an import loads a file, it hands nothing to a library by itself.
                UnseenSource::Sign(position) => {
                    let needs_import = graph.file(file).traits.loading.import == ImportEffect::RunsFile;
                    let caller = &graph.unseen().callers[position as usize];
                    !(needs_import && caller.sign.is_handover())
                        && (!names_folder(caller, &graph.file(file).path) || self.may_be_scanned(file))
                }
                _ => false,
            },
            _ => false,
        }
    }
}
