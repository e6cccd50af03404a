//! Searches back from the seeds, along references where the graph has them and along imports where it has not.
//!
//! Depth counts hops from file to file, so a step inside a file is free, and so is the step from an override to what
//! it overrides. Each level is drained before the next starts.

use depgraph_core::{
    Confidence, EdgeKind, FileId, Graph, Language, Reference, ReferenceKind, SymbolId, SymbolKind, Symbols, Target,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::nearby::Nearby;
use crate::conventions::family;
use crate::seeds::{Item, LooseUse, is_type, symbols_of};
use crate::{Options, fixtures, headers};

/// What is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Used {
    Item(Item),
    /// The position of a [`LooseUse`].
    Loose(usize),
}

/// One use of something that the change reaches.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hit {
    pub(super) from: Item,
    pub(super) to: Used,
    pub(super) line: u32,
    pub(super) kind: ReferenceKind,
    pub(super) confidence: Confidence,
}

impl Hit {
    pub(super) fn new(symbols: &Symbols, reference: &Reference, to: Item) -> Self {
        let Reference { line, kind, confidence, .. } = *reference;
        Self { from: Item::of(symbols, reference.from), to: Used::Item(to), line, kind, confidence }
    }
}

/// How a file is reached.
#[derive(Debug)]
pub(super) struct Reached {
    pub(super) depth: u32,
    /// Those at that depth. Beyond the depth that was asked for there are none.
    pub(super) hits: Vec<Hit>,
}

#[derive(Clone, Copy)]
struct Visit {
    depth: u32,
    /// `None` for a seed.
    cause: Option<Hit>,
    /// Whether it stands for a seed: it is one, or a seed overrides it.
    seed: bool,
}

/// What the searches of one report share.
pub(super) struct Context<'a> {
    graph: &'a Graph,
    symbols: &'a Symbols,
    options: &'a Options,
    nearby: Nearby<'a>,
    /// Users that no reference shows: who asks for a fixture, and the tests below a `conftest.py`.
    unseen_users: FxHashMap<Item, Vec<Item>>,
    /// The files directly inside each Python package.
    package_members: FxHashMap<FileId, Vec<FileId>>,
}

impl<'a> Context<'a> {
    pub(super) fn new(graph: &'a Graph, options: &'a Options) -> Self {
        let mut unseen_users: FxHashMap<Item, Vec<Item>> = FxHashMap::default();
        for (asker, fixture) in fixtures::requests(graph) {
            unseen_users.entry(Item::Symbol(fixture)).or_default().push(Item::Symbol(asker));
        }
        for (test, conftest) in fixtures::conftests(graph) {
            unseen_users.entry(Item::File(conftest)).or_default().push(Item::File(test));
        }
        let mut package_members: FxHashMap<FileId, Vec<FileId>> = FxHashMap::default();
        for (file, initializer) in graph.file_ids().filter_map(|id| Some((id, graph.file(id).initializer?))) {
            package_members.entry(initializer).or_default().push(file);
        }
        Self { graph, symbols: symbols_of(graph), options, nearby: Nearby::new(graph), unseen_users, package_members }
    }
}

/// The result of one search.
#[derive(Default)]
pub(super) struct Reach {
    /// Keyed by file, and by whether it is the file's test code that is reached.
    pub(super) files: FxHashMap<(FileId, bool), Reached>,
    visits: FxHashMap<Item, Visit>,
}

impl Reach {
    /// Searches from `items` and from the users of what is gone, and stops after `limit` hops.
    pub(super) fn search(context: &mut Context, items: &[Item], loose_uses: &[LooseUse], limit: u32) -> Self {
        let mut search = Search {
            context,
            reach: Self::default(),
            level: Vec::new(),
            next_level: Vec::new(),
            depth: 0,
            packages_done: FxHashSet::default(),
            names_spent: 0,
        };
        for &item in items {
            search.visit(item, Visit { depth: 0, cause: None, seed: true });
        }
        for (position, loose) in loose_uses.iter().enumerate() {
            let hit = Hit {
                from: loose.from,
                to: Used::Loose(position),
                line: loose.line,
                kind: loose.kind,
                confidence: loose.confidence,
            };
            let same_file = search.context.graph.file(loose.from.file(search.context.symbols)).path == loose.path;
            search.found(hit, !same_file, carries_on(&hit));
        }
        search.run(limit);
        search.reach
    }

    /// The use through which `item` was reached.
    pub(super) fn cause(&self, item: Item) -> Option<Hit> {
        self.visits.get(&item)?.cause
    }
}

/// Whether the users of the user are affected too. Importing a name, overriding or mocking it passes nothing on.
fn carries_on(hit: &Hit) -> bool {
    match hit.from {
        Item::File(_) => hit.kind == ReferenceKind::Call,
        Item::Symbol(_) => !matches!(
            hit.kind,
            ReferenceKind::Import | ReferenceKind::ReExport | ReferenceKind::Override | ReferenceKind::Mock
        ),
    }
}

/// How many references by name one search may look at, beyond those of its seeds. It keeps the work linear.
const NAME_BUDGET: usize = 2_000_000;

struct Search<'a, 'b> {
    context: &'b mut Context<'a>,
    reach: Reach,
    level: Vec<Item>,
    next_level: Vec<Item>,
    depth: u32,
    packages_done: FxHashSet<FileId>,
    names_spent: usize,
}

impl Search<'_, '_> {
    fn run(&mut self, limit: u32) {
        while self.depth < limit && !(self.level.is_empty() && self.next_level.is_empty()) {
            let mut position = 0;
            while let Some(&item) = self.level.get(position) {
                position += 1;
                let visit = self.reach.visits[&item];
                if visit.depth == self.depth && self.in_scope(item) {
                    match item {
                        Item::File(file) => self.expand_file(file),
                        Item::Symbol(id) => self.expand_symbol(id, visit),
                    }
                    self.expand_unseen(item);
                }
            }
            self.level = std::mem::take(&mut self.next_level);
            self.depth += 1;
        }
    }

    fn in_scope(&self, item: Item) -> bool {
        let path = &self.context.graph.file(item.file(self.context.symbols)).path;
        self.depth == 0 || self.context.options.scope.as_ref().is_none_or(|scope| scope.contains(path))
    }

    fn visit(&mut self, item: Item, visit: Visit) {
        match self.reach.visits.get_mut(&item) {
            Some(known) if known.depth <= visit.depth => {
                let confidence = |visit: &Visit| visit.cause.map(|hit| hit.confidence);
                if known.depth == visit.depth && visit.depth > self.depth && confidence(&visit) < confidence(known) {
                    *known = visit;
                }
            }
            _ => {
                self.reach.visits.insert(item, visit);
                if visit.depth == self.depth { &mut self.level } else { &mut self.next_level }.push(item);
            }
        }
    }

    /// Lists the user's file if the use `crosses` into it, and goes on from the user if asked to.
    fn found(&mut self, hit: Hit, crosses: bool, carry_on: bool) {
        let Context { graph, symbols, options, .. } = *self.context;
        let depth = self.depth + u32::from(crosses);
        let file = hit.from.file(symbols);
        let in_test = graph.file(file).test || matches!(hit.from, Item::Symbol(id) if symbols.get(id).test);
        if crosses || in_test {
            let reached = self.reach.files.entry((file, in_test)).or_insert(Reached { depth, hits: Vec::new() });
            if depth < reached.depth {
                *reached = Reached { depth, hits: Vec::new() };
            }
            if depth == reached.depth && depth <= options.depth {
                reached.hits.push(hit);
            }
        }
        if carry_on {
            self.visit(hit.from, Visit { depth, cause: Some(hit), seed: false });
        }
    }

    fn expand_unseen(&mut self, item: Item) {
        let symbols = self.context.symbols;
        for from in self.context.unseen_users.get(&item).cloned().unwrap_or_default() {
            let line = if let Item::Symbol(id) = from { symbols.get(id).line } else { 0 };
            let hit =
                Hit { from, to: Used::Item(item), line, kind: ReferenceKind::Call, confidence: Confidence::Inferred };
            self.found(hit, from.file(symbols) != item.file(symbols), true);
        }
    }

    fn expand_file(&mut self, file: FileId) {
        let Context { graph, symbols, .. } = *self.context;
        self.add_importers(file, file, Confidence::Exact);
        // Importing anything in a Python package runs its `__init__.py`.
        let mut packages = vec![file];
        while let Some(package) = packages.pop() {
            if self.context.package_members.contains_key(&package) && self.packages_done.insert(package) {
                for member in self.context.package_members[&package].clone() {
                    self.add_importers(member, file, Confidence::Inferred);
                    packages.push(member);
                }
            }
        }
        if graph.symbols().is_none() {
            for header in headers::implemented_by(graph, file) {
                self.add_importers(header, file, Confidence::Inferred);
            }
        }
        // A method call needs no import, so it has no edge. Where imports name files, one leads here anyway.
        if matches!(family(graph.file(file).language), Language::Python | Language::JavaScript) {
            return;
        }
        for id in symbols.in_file(file).skip(1) {
            for target in std::iter::once(id).chain(overridden(symbols, id)) {
                for reference in symbols.references_to(Target::Symbol(target)) {
                    let user = symbols.get(reference.from).file;
                    if user != file && graph.edge(user, file).is_none() && reference.kind != ReferenceKind::Override {
                        self.found(
                            Hit { from: Item::File(user), ..Hit::new(symbols, reference, Item::File(file)) },
                            true,
                            true,
                        );
                    }
                }
            }
        }
    }

    fn add_importers(&mut self, imported: FileId, cause: FileId, confidence: Confidence) {
        let graph = self.context.graph;
        for edge in graph.edges_to(imported).filter(|edge| edge.from != cause) {
            for evidence in edge.evidence.iter().filter(|evidence| evidence.kind != EdgeKind::Contains) {
                let kind = match evidence.kind {
                    EdgeKind::Http => ReferenceKind::Http,
                    EdgeKind::Type => ReferenceKind::Type,
                    _ if graph.file(edge.from).barrel => ReferenceKind::ReExport,
                    _ => ReferenceKind::Import,
                };
                let confidence = if evidence.inferred { Confidence::Inferred } else { confidence };
                let to = Used::Item(Item::File(cause));
                self.found(Hit { from: Item::File(edge.from), to, line: evidence.line, kind, confidence }, true, true);
            }
        }
    }

    fn expand_symbol(&mut self, id: SymbolId, visit: Visit) {
        let Context { graph, symbols, .. } = *self.context;
        let (symbol, item) = (symbols.get(id), Item::Symbol(id));
        let dispatch = visit.cause.is_some_and(|hit| hit.kind == ReferenceKind::Override);
        for reference in symbols.references_to(Target::Symbol(id)) {
            let hit = Hit::new(symbols, reference, item);
            let passes_on = carries_on(&hit);
            let merely_names =
                matches!(hit.kind, ReferenceKind::Import | ReferenceKind::ReExport | ReferenceKind::Override);
            if !merely_names || (visit.seed && !dispatch) {
                self.found(hit, symbols.get(reference.from).file != symbol.file, passes_on);
            }
        }
        if let Some(name) = symbol.member_name.filter(|_| !dispatch) {
            self.expand_name(id, name, visit);
        }
        let step = |from, line, kind| Hit { from, to: Used::Item(item), line, kind, confidence: Confidence::Exact };
        for base in overridden(symbols, id) {
            let hit = step(Item::Symbol(base), symbols.get(base).line, ReferenceKind::Override);
            self.visit(hit.from, Visit { cause: Some(hit), ..visit });
            // A prototype has to follow its definition.
            if visit.seed
                && symbols.get(base).file != symbol.file
                && family(graph.file(symbol.file).language) == Language::C
            {
                self.found(hit, true, false);
            }
        }
        let Some(parent) = symbol.parent.filter(|_| !dispatch) else { return };
        let owner = match symbols.get(parent).kind {
            SymbolKind::File | SymbolKind::Module => symbol.implicit.then_some(Item::File(symbol.file)),
            // Whoever uses the type may run a special method. A constructor has references of its own.
            kind if is_type(kind) => {
                (symbol.implicit && symbol.kind != SymbolKind::Constructor).then_some(Item::Symbol(parent))
            }
            _ => Some(Item::Symbol(parent)),
        };
        if let Some(owner) = owner {
            self.visit(owner, Visit { cause: Some(step(owner, 0, ReferenceKind::Value)), seed: false, ..visit });
        }
    }

    fn expand_name(&mut self, id: SymbolId, name: u32, visit: Visit) {
        let symbols = self.context.symbols;
        let references = symbols.references_to(Target::Member(name));
        let shared = symbols.members_named(name).len() > 1;
        // A guess that rests on a guess is worth nothing, and further out a shared name is mostly noise.
        let guessed = visit.cause.is_some_and(|hit| hit.confidence == Confidence::Name);
        if (shared && (guessed || self.depth > 0)) || self.names_spent > NAME_BUDGET {
            return;
        }
        self.names_spent += references.len();
        let owner = symbols.get(id).file;
        let type_file = symbols.get(id).parent.map_or(owner, |parent| symbols.get(parent).file);
        for reference in references {
            let user = symbols.get(reference.from).file;
            let nearby = &mut self.context.nearby;
            if nearby.may_mean(user, owner, shared) || (type_file != owner && nearby.may_mean(user, type_file, shared))
            {
                let hit = Hit::new(symbols, reference, Item::Symbol(id));
                self.found(hit, user != owner, carries_on(&hit));
            }
        }
    }
}

/// What a symbol overrides or implements.
fn overridden(symbols: &Symbols, id: SymbolId) -> impl Iterator<Item = SymbolId> {
    symbols.references_from(id).filter_map(|reference| match (reference.kind, reference.to) {
        (ReferenceKind::Override, Target::Symbol(base)) => Some(base),
        _ => None,
    })
}
