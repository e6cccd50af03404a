//! The graph along which running one thing leads to running another.
//!
//! It is rapid type analysis as a graph. A member runs only if its name is *used* and its type is *alive*, so the edge
//! from the first carries the second as a guard. That is what lets a match by name alone stay narrow: `x.save()`
//! reaches only the `save` of classes that the same test creates.

use depgraph_core::traits::{Annotations, ImportEffect};
use depgraph_core::{EdgeKind, FileId, Graph, Reference, ReferenceKind, Symbol, SymbolId, SymbolKind, Symbols, Target};
use rustc_hash::{FxHashMap, FxHashSet};

use super::callbacks::{Callbacks, runs_on_load};
use super::nodes::{Node, Nodes};
use crate::seeds::{Item, is_type, symbols_of};
use crate::{Seeds, fixtures};

#[derive(Clone, Copy)]
pub(super) struct Arrow {
    pub(super) from: Node,
    pub(super) to: Node,
    /// What must run as well. It is `from` if nothing need.
    pub(super) guard: Node,
    /// The line in `from` that is the cause, or 0.
    pub(super) line: u32,
    /// Whether it only repeats another arrow from the side of the guard, and so explains nothing.
    pub(super) mirror: bool,
}

pub(super) struct Flow<'a> {
    pub(super) graph: &'a Graph,
    pub(super) symbols: &'a Symbols,
    seeds: FxHashSet<Item>,
    callbacks: Callbacks<'a>,
    pub(super) nodes: Nodes<'a>,
    pub(super) arrows: Vec<Arrow>,
}

impl<'a> Flow<'a> {
    pub(super) fn new(graph: &'a Graph, seeds: &Seeds, tests: &[FileId]) -> Self {
        let symbols = symbols_of(graph);
        let mut flow = Self {
            graph,
            symbols,
            seeds: seeds.items().collect(),
            callbacks: Callbacks::new(graph),
            nodes: Nodes::new(graph),
            arrows: Vec::new(),
        };
        flow.arrows.reserve(2 * symbols.references().len() + 4 * symbols.all().len());
        for &test in tests {
            flow.add_test(test);
        }
        for reference in symbols.references() {
            flow.add_reference(reference);
        }
        for (index, symbol) in symbols.all().iter().enumerate().filter(|(_, symbol)| symbol.kind != SymbolKind::File) {
            flow.add_symbol(SymbolId::new(index), symbol);
        }
        flow.add_fixtures();
        for (test, conftest) in fixtures::conftests(graph) {
            flow.add(flow.nodes.test(test), Nodes::loaded(conftest), 0);
        }
        flow.add_imports();
        flow.add_whole_packages();
        flow
    }

    pub(super) fn add(&mut self, from: Node, to: Node, line: u32) {
        if from != to {
            self.arrows.push(Arrow { from, to, guard: from, line, mirror: false });
        }
    }

    /// The code that holds a line.
    pub(super) fn around(&self, file: FileId, line: u32) -> Node {
        self.symbols.at(file, line).map_or(Nodes::loaded(file), |id| self.nodes.symbol(id))
    }

    /// The node for handing a whole file to code that is not followed.
    pub(super) fn whole(&self, file: FileId) -> Node {
        self.symbols.in_file(file).next().map_or(Nodes::loaded(file), |id| self.nodes.exposed(id))
    }

    fn add_test(&mut self, file: FileId) {
        let (root, whole) = (self.nodes.test(file), self.graph.file(file).test);
        for id in self.symbols.in_file(file).filter(|&id| whole || self.symbols.get(id).test) {
            self.add(root, self.nodes.symbol(id), 0);
        }
        self.add(root, Nodes::loaded(file), 0);
    }

    fn add_fixtures(&mut self) {
        let (nodes, symbols) = (self.nodes, self.symbols);
        let mut asked_for = FxHashSet::default();
        for (asker, fixture) in fixtures::requests(self.graph) {
            self.add(nodes.symbol(asker), nodes.symbol(fixture), symbols.get(asker).line);
            asked_for.insert(fixture.index());
        }
        // One that nobody asks for may go by another name.
        for (index, fixture) in
            symbols.all().iter().enumerate().filter(|(index, symbol)| symbol.fixture && !asked_for.contains(index))
        {
            self.add(Nodes::loaded(fixture.file), nodes.symbol(SymbolId::new(index)), fixture.line);
        }
    }

    fn add_imports(&mut self) {
        for edge in self.graph.edges() {
            let follow = match edge.kind {
                EdgeKind::Load | EdgeKind::Lazy => true,
                EdgeKind::Contains => false,
                _ => self.graph.symbols().is_none() || self.seeds.contains(&Item::File(edge.to)),
            };
            if follow && edge.kind == EdgeKind::Lazy {
                for line in edge.evidence.iter().map(|evidence| evidence.line) {
                    self.add(self.around(edge.from, line), Nodes::loaded(edge.to), line);
                }
            } else if follow {
                self.add(Nodes::loaded(edge.from), Nodes::loaded(edge.to), edge.evidence[0].line);
            }
        }
        for file in self.graph.file_ids() {
            if let Some(initializer) = self.graph.file(file).initializer {
                self.add(Nodes::loaded(file), Nodes::loaded(initializer), 0);
            }
        }
        if self.graph.symbols().is_none() {
            for (source, header) in crate::headers::implementations(self.graph) {
                self.add(Nodes::loaded(header), Nodes::loaded(source), 0);
            }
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
            let hub = Nodes::loaded(*first.entry((file.module(), file.test)).or_insert(id));
            self.add(hub, Nodes::loaded(id), 0);
            self.add(Nodes::loaded(id), hub, 0);
        }
        for id in members.filter(|&id| graph.file(id).test) {
            if let Some(&package) = first.get(&(graph.file(id).module(), false)) {
                self.add(Nodes::loaded(id), Nodes::loaded(package), 0);
            }
        }
    }

    fn add_symbol(&mut self, id: SymbolId, symbol: &Symbol) {
        let (nodes, symbols) = (self.nodes, self.symbols);
        let (running, used) = (nodes.symbol(id), nodes.used(id));
        if let Some(name) = symbol.member_name.and_then(|name| nodes.name(name)) {
            self.add(name, used, 0);
        }
        let scope = |parent: &SymbolId| matches!(symbols.get(*parent).kind, SymbolKind::File | SymbolKind::Module);
        let Some(parent) = symbol.parent.filter(|parent| !scope(parent)) else {
            self.add(used, running, 0);
            if self.callbacks.is_called_unseen(id) {
                self.add(Nodes::loaded(symbol.file), running, symbol.line);
            }
            return;
        };
        let owner = nodes.symbol(parent);
        let dispatched = is_type(symbols.get(parent).kind) && symbol.kind == SymbolKind::Method;
        if dispatched
            && symbols.get(parent).kind == SymbolKind::Interface
            && self.graph.file(symbol.file).traits.members.has_implementation_blocks
        {
            // Only the header of an `impl` says that a type has a trait's provided methods.
            self.add(used, running, 0);
        } else if dispatched && !self.callbacks.is_called_unseen(id) {
            self.arrows.push(Arrow { from: used, to: running, guard: owner, line: 0, mirror: false });
            self.arrows.push(Arrow { from: owner, to: running, guard: used, line: 0, mirror: true });
        } else {
            self.add(owner, running, 0);
            // That already covers a test's own uses, but an unseen caller may use a member of what a test created.
            self.arrows.push(Arrow { from: used, to: running, guard: owner, line: 0, mirror: false });
        }
        self.add(running, owner, 0);
    }

    fn add_reference(&mut self, reference: &Reference) {
        let (nodes, symbols) = (self.nodes, self.symbols);
        let source = symbols.get(reference.from);
        let file = self.graph.file(source.file);
        let from =
            if runs_on_load(self.graph, reference) { Nodes::loaded(source.file) } else { nodes.symbol(reference.from) };
        let id = match reference.to {
            Target::Symbol(id) => id,
            Target::Member(name) => {
                if let Some(name) = nodes.name(name) {
                    self.add(from, name, reference.line);
                }
                return;
            }
            _ => return,
        };
        let target = symbols.get(id);
        let is_seed = || self.seeds.contains(&Item::Symbol(id)) || self.seeds.contains(&Item::File(target.file));
        let follow = match reference.kind {
            ReferenceKind::Override => {
                let follow = target.declaration || is_seed();
                self.add(nodes.used(id), nodes.used(reference.from), 0);
                follow
            }
            // A test file runs the tests that it imports.
            ReferenceKind::Import | ReferenceKind::ReExport => {
                file.test && (is_seed() || self.graph.file(target.file).test)
            }
            // The header of an `impl` runs nothing.
            ReferenceKind::Type | ReferenceKind::Inheritance
                if file.traits.members.has_implementation_blocks
                    && matches!(source.kind, SymbolKind::File | SymbolKind::Module) =>
            {
                is_seed()
            }
            // Where types are erased, naming one creates nothing, unless a library reads the annotation.
            ReferenceKind::Type if file.traits.members.annotations != Annotations::Compiled => {
                let is_stored = file.traits.members.annotations == Annotations::Stored;
                let read = source.decorated || (is_stored && source.kind == SymbolKind::Field);
                read || matches!(target.kind, SymbolKind::Interface | SymbolKind::TypeAlias) || is_seed()
            }
            _ => true,
        };
        if !follow {
            return;
        }
        self.add(from, nodes.symbol(id), reference.line);
        if reference.kind != ReferenceKind::Override && (target.member_name.is_some() || target.declaration) {
            self.add(from, nodes.used(id), reference.line);
        }
        // `@app.route(..)` hands the function to `app`, so whoever uses `app` may run it.
        let decorates = source.decorated && reference.line < source.line && reference.kind == ReferenceKind::Value;
        if decorates && !file.test && matches!(target.kind, SymbolKind::Variable | SymbolKind::Function) {
            self.add(nodes.symbol(id), from, 0);
        }
    }
}
