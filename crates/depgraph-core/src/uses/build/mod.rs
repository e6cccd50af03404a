//! Turns a graph into arrows. Each module adds those of one kind.

mod callbacks;
mod classes;
mod exposure;
mod fixtures;
mod loading;
mod members;
mod references;
mod scripts;

use rustc_hash::FxHashSet;

use self::callbacks::Callbacks;
pub use self::callbacks::runs_on_load;
use self::references::{import_lines, static_helpers};
use super::node::Numbering;
use super::{Arrow, Cause, Effect, FileUses, Node, UnseenSource, symbols_of};
use crate::traits::ImportEffect;
use crate::{FileId, Graph, Symbol, SymbolId, SymbolKind, Symbols};

pub(super) fn arrows(graph: &Graph, files: &FileUses, unseen: &[UnseenSource], numbering: Numbering) -> Vec<Arrow> {
    let symbols = symbols_of(graph);
    let arrows = Vec::with_capacity(2 * symbols.references().len() + 6 * symbols.all().len());
    let (callbacks, static_helpers, import_lines) = (Callbacks::new(graph), static_helpers(graph), import_lines(graph));
    let mut builder = Builder { graph, symbols, files, numbering, callbacks, static_helpers, import_lines, arrows };
    builder.add_references();
    builder.add_tests();
    builder.add_members();
    builder.add_fixtures();
    builder.add_loading();
    builder.add_folder_fixtures();
    builder.add_exposure();
    builder.add_unseen(unseen);
    builder.arrows
}

struct Builder<'a> {
    graph: &'a Graph,
    symbols: &'a Symbols,
    files: &'a FileUses,
    numbering: Numbering,
    callbacks: Callbacks<'a>,
    /// Where a static member of a class of tests is named, as the code around it and the offset. Sorted.
    static_helpers: Vec<(SymbolId, u32)>,
    /// The lines of the imports that only give a shorter name, each with the symbol around it.
    import_lines: FxHashSet<(SymbolId, u32)>,
    arrows: Vec<Arrow>,
}

impl<'a> Builder<'a> {
    /// Adds an arrow that runs its end.
    fn add(&mut self, from: Node, to: Node, cause: Cause, line: u32) {
        if from != to {
            self.add_with(Effect::Runs, from, to, cause, line);
        }
    }

    fn add_with(&mut self, effect: Effect, from: Node, to: Node, cause: Cause, line: u32) {
        let (from, to) = (self.numbering.id(from), self.numbering.id(to));
        self.arrows.push(Arrow { from, to, guard: from, line, cause, effect });
    }

    fn add_guarded(&mut self, guard: Node, from: Node, to: Node, cause: Cause) {
        let [from, to, guard] = [from, to, guard].map(|node| self.numbering.id(node));
        self.arrows.push(Arrow { from, to, guard, line: 0, cause, effect: Effect::Runs });
    }

    /// Adds an arrow that holds only once `module` is there, if it takes an import or a computed name to bring it.
    fn add_once_loaded(&mut self, module: Option<FileId>, from: Node, to: Node, cause: Cause) {
        let comes_by_import = |&id: &FileId| {
            let (path, loading) = (&self.graph.file(id).path, &self.graph.file(id).traits.loading);
            loading.import == ImportEffect::RunsFile
                && (self.files.is_imported_by_product(id) || loading.only_declares(path))
        };
        let Some(module) = module.filter(comes_by_import) else { return self.add(from, to, cause, 0) };
        for guard in std::iter::once(Node::Loaded(module)).chain(exposure::loader(self.graph.file(module))) {
            self.add_guarded(guard, from, to, cause);
        }
    }

    fn running(&self, id: SymbolId) -> Node {
        Node::running(self.symbols, id)
    }

    /// The code that holds a line.
    fn around(&self, file: FileId, line: u32) -> Node {
        self.symbols.at(file, line).map_or(Node::Loaded(file), |id| self.running(id))
    }

    /// The node for handing a whole file to code that is not followed.
    fn whole(&self, file: FileId) -> Node {
        self.symbols.in_file(file).next().map_or(Node::Loaded(file), Node::Exposed)
    }

    /// Every symbol but those of the files themselves.
    fn definitions(&self) -> impl Iterator<Item = (SymbolId, &'a Symbol)> + use<'a> {
        let all = self.symbols.all().iter().enumerate().map(|(index, symbol)| (SymbolId::new(index), symbol));
        all.filter(|(_, symbol)| symbol.kind != SymbolKind::File)
    }

    /// A runner runs all of a test file, and the tests in any other.
    fn add_tests(&mut self) {
        let symbols = self.symbols;
        for &file in self.files.suite() {
            let is_whole = self.graph.file(file).test;
            for id in symbols.in_file(file).skip(1).filter(|&id| is_whole || symbols.get(id).test) {
                self.add(Node::Test(file), Node::Running(id), Cause::Runner, 0);
            }
            self.add(Node::Test(file), Node::Loaded(file), Cause::Runner, 0);
        }
    }
}
