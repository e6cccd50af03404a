//! Who is affected when a file or a definition is: the steps of the search in [`reach`](super::reach).

use depgraph_core::traits::ImportEffect;
use depgraph_core::{Confidence, EdgeKind, FileId, Graph, ReferenceKind, SymbolId, SymbolKind, Symbols, Target};
use rustc_hash::FxHashSet;

use super::reach::{Context, Hit, Search, Used, Visit};
use crate::headers;
use crate::seeds::{Item, is_type, symbols_of};

/// How many references by name one search may look at. It keeps the work linear.
const NAME_BUDGET: usize = 2_000_000;
/// A name that more members have counts as shared, whatever their kinship.
const MANY_NAMESAKES: usize = 64;

/// Whether the definitions inside one of this kind are reached only through it.
pub(super) fn owns_locals(kind: SymbolKind) -> bool {
    !(is_type(kind) || matches!(kind, SymbolKind::File | SymbolKind::Module))
}

impl Hit {
    /// Whether it can matter only that the name and the shape of what is used stay the same.
    pub(super) fn merely_names(&self) -> bool {
        use ReferenceKind::{Import, Override, ReExport, Type};
        matches!(self.kind, Import | ReExport | Override | Type)
    }

    /// Whether the users of the user are affected too.
    pub(super) fn carries_on(&self, symbols: &Symbols) -> bool {
        match self.from {
            Item::File(_) => self.kind == ReferenceKind::Call,
            Item::Symbol(_) if self.kind == ReferenceKind::Type => !self.from.is_code(symbols),
            Item::Symbol(_) => !self.merely_names() && self.kind != ReferenceKind::Mock,
        }
    }
}

impl Search<'_, '_> {
    pub(super) fn expand(&mut self, item: Item, visit: Visit) {
        match item {
            Item::File(file) => self.expand_file(file, visit),
            Item::Symbol(id) => {
                self.expand_references(id, visit);
                self.expand_overridden(id, visit);
                if visit.cause.is_none_or(|hit| hit.kind != ReferenceKind::Override) {
                    self.expand_name(id, visit);
                    self.expand_owner(id, visit);
                }
            }
        }
        let symbols = self.context.symbols;
        for from in self.context.unseen_users.get(&item).cloned().unwrap_or_default() {
            let line = if let Item::Symbol(id) = from { symbols.get(id).line } else { 0 };
            let hit =
                Hit { from, to: Used::Item(item), line, kind: ReferenceKind::Call, confidence: Confidence::Inferred };
            self.found(hit, visit, Some(Visit::default()));
        }
        if visit.cause.is_none() {
            for hit in self.context.mentions.of(item) {
                self.found(hit, visit, None);
            }
        }
    }

    fn expand_file(&mut self, file: FileId, visit: Visit) {
        let Context { graph, symbols, .. } = *self.context;
        self.add_importers(file, file, visit);
        // Importing anything in a Python package runs its `__init__.py`.
        let mut packages = vec![file];
        while let Some(package) = packages.pop() {
            if self.context.package_members.contains_key(&package) && self.packages_done.insert(package) {
                for member in self.context.package_members[&package].clone() {
                    self.add_importers(member, file, visit);
                    packages.push(member);
                }
            }
        }
        if graph.symbols().is_none() {
            headers::implemented_by(graph, file).for_each(|header| self.add_importers(header, file, visit));
        }
        // A method call needs no import, so it has no edge. Where imports name files, one leads here anyway.
        if !visit.reshaped || graph.file(file).traits.loading.import == ImportEffect::RunsFile {
            return;
        }
        let targets = symbols.in_file(file).skip(1).flat_map(|id| std::iter::once(id).chain(overridden(symbols, id)));
        for reference in targets.flat_map(|id| symbols.references_to(Target::Symbol(id))) {
            let user = symbols.get(reference.from).file;
            let can_use = graph.file(user).test || !graph.file(file).test;
            if can_use && user != file && graph.edge(user, file).is_none() && reference.kind != ReferenceKind::Override
            {
                let hit = Hit { from: Item::File(user), ..Hit::new(symbols, reference, Item::File(file)) };
                self.found(hit, visit, Some(visit));
            }
        }
    }

    /// The importers of `imported`, as users of `cause`.
    fn add_importers(&mut self, imported: FileId, cause: FileId, visit: Visit) {
        let graph = self.context.graph;
        for edge in graph.edges_to(imported).filter(|edge| edge.from != cause) {
            for evidence in &edge.evidence {
                let kind = match evidence.kind {
                    EdgeKind::Contains => continue,
                    EdgeKind::Type if !visit.reshaped => continue,
                    EdgeKind::Type => ReferenceKind::Type,
                    EdgeKind::Http => ReferenceKind::Http,
                    _ if graph.file(edge.from).barrel => ReferenceKind::ReExport,
                    _ => ReferenceKind::Import,
                };
                let confidence =
                    if evidence.inferred || imported != cause { Confidence::Inferred } else { Confidence::Exact };
                let (from, to) = (Item::File(edge.from), Used::Item(Item::File(cause)));
                self.found(Hit { from, to, line: evidence.line, kind, confidence }, visit, Some(visit));
            }
        }
    }

    fn expand_references(&mut self, id: SymbolId, visit: Visit) {
        let symbols = self.context.symbols;
        let lineage = visit.receiver.map(|receiver| ancestors(symbols, receiver)).unwrap_or_default();
        let is_seed = visit.cause.is_none();
        for reference in symbols.references_to(Target::Symbol(id)) {
            let hit = Hit::new(symbols, reference, Item::Symbol(id));
            if hit.merely_names() && !(visit.reshaped && (is_seed || hit.kind == ReferenceKind::Type)) {
                continue;
            }
            // An exact use from inside a type is a use of `self` or `super`, so a sibling type never means ours.
            let around = enclosing_type(symbols, reference.from).filter(|_| hit.confidence == Confidence::Exact);
            let mut receiver = None;
            if let Some((ours, theirs)) = visit.receiver.zip(around) {
                let related = || ancestors(symbols, theirs);
                if lineage.contains(&theirs) {
                    receiver = visit.receiver;
                } else if !related().contains(&ours)
                    && related().iter().any(|&base| Some(base) == symbols.get(id).parent)
                {
                    continue;
                }
            }
            // A type that is built from a changed type has changed too.
            let reshaped =
                visit.reshaped && hit.kind == ReferenceKind::Type && is_type(symbols.get(reference.from).kind);
            self.found(hit, visit, hit.carries_on(symbols).then_some(Visit { reshaped, receiver, ..Visit::default() }));
        }
    }

    /// A use of what `id` overrides may run `id`.
    fn expand_overridden(&mut self, id: SymbolId, visit: Visit) {
        let Context { graph, symbols, .. } = *self.context;
        let symbol = symbols.get(id);
        let receiver = visit.receiver.or(symbol.parent.filter(|&parent| is_type(symbols.get(parent).kind)));
        // Product code is built and shipped without the tests, so it does not depend on their overrides.
        for base in overridden(symbols, id).filter(|&base| is_test(graph, base) || !is_test(graph, id)) {
            let hit = step(id, Item::Symbol(base), symbols.get(base).line, ReferenceKind::Override);
            self.visit(hit.from, Visit { cause: Some(hit), receiver, reshaped: false, ..visit });
            // A prototype has to follow its definition.
            if visit.reshaped && graph.file(symbol.file).traits.has_headers() {
                self.found(hit, visit, None);
            }
        }
    }

    /// What runs `id` without naming it: the function around it, or for a special method the users of its type.
    fn expand_owner(&mut self, id: SymbolId, visit: Visit) {
        let symbols = self.context.symbols;
        let symbol = symbols.get(id);
        let Some(parent) = symbol.parent else { return };
        let owner = match symbols.get(parent).kind {
            kind if owns_locals(kind) => Item::Symbol(parent),
            // Further out, a special method would make every user of every large class a dependent.
            _ if !symbol.implicit || self.depth > 0 => return,
            kind if is_type(kind) => Item::Symbol(visit.receiver.unwrap_or(parent)),
            _ if symbol.name.starts_with("__") => return,
            _ => Item::File(symbol.file),
        };
        if symbol.kind != SymbolKind::Constructor {
            let hit = step(id, owner, 0, ReferenceKind::Value);
            self.visit(owner, Visit { cause: Some(hit), reshaped: false, ..visit });
        }
    }

    fn expand_name(&mut self, id: SymbolId, visit: Visit) {
        let symbols = self.context.symbols;
        let symbol = symbols.get(id);
        let Some(name) = symbol.member_name else { return };
        // Overloads and overrides are one member under one name.
        let is_kin =
            |other: SymbolId| symbols.get(other).parent == symbol.parent || overridden(symbols, other).next().is_some();
        let base = overridden(symbols, id).next();
        let mut namesakes = symbols.members_named(name);
        let shared = namesakes.len() > MANY_NAMESAKES || namesakes.any(|other| Some(other) != base && !is_kin(other));
        // A shared name is worth a look only for a method that is itself a seed, and leads no further.
        if shared && (visit.cause.is_some() || symbol.kind == SymbolKind::Field) {
            return;
        }
        if self.names_spent > NAME_BUDGET {
            return self.context.reached_limit(id, &format!("{NAME_BUDGET} references"));
        }
        let references = symbols.references_to(Target::Member(name));
        self.names_spent += references.len();
        let homes = [Some(id), symbol.parent, base].map(|id| id.map(|id| symbols.get(id).file));
        let graph = self.context.graph;
        for reference in references.filter(|reference| is_test(graph, reference.from) || !is_test(graph, id)) {
            let user = symbols.get(reference.from).file;
            if homes.iter().flatten().any(|&home| self.context.nearby.may_mean(user, home, shared)) {
                let hit = Hit::new(symbols, reference, Item::Symbol(id));
                self.found(hit, visit, (!shared && hit.carries_on(symbols)).then(Visit::default));
            }
        }
    }
}

/// A step from `id` to `user` that no reference to `id` stands behind.
fn step(id: SymbolId, user: Item, line: u32, kind: ReferenceKind) -> Hit {
    Hit { from: user, to: Used::Item(Item::Symbol(id)), line, kind, confidence: Confidence::Exact }
}

fn targets(symbols: &Symbols, id: SymbolId, kind: ReferenceKind) -> impl Iterator<Item = SymbolId> {
    symbols.references_from(id).filter_map(move |reference| match reference.to {
        Target::Symbol(target) if reference.kind == kind => Some(target),
        _ => None,
    })
}

/// What a symbol overrides or implements.
fn overridden(symbols: &Symbols, id: SymbolId) -> impl Iterator<Item = SymbolId> {
    targets(symbols, id, ReferenceKind::Override)
}

/// A type and what it inherits from.
fn ancestors(symbols: &Symbols, id: SymbolId) -> Vec<SymbolId> {
    let (mut all, mut seen) = (vec![id], FxHashSet::from_iter([id]));
    let mut next = 0;
    while let Some(&known) = all.get(next) {
        all.extend(targets(symbols, known, ReferenceKind::Inheritance).filter(|&base| seen.insert(base)));
        next += 1;
    }
    all
}

fn is_test(graph: &Graph, id: SymbolId) -> bool {
    let symbol = symbols_of(graph).get(id);
    symbol.test || graph.file(symbol.file).test
}

fn enclosing_type(symbols: &Symbols, id: SymbolId) -> Option<SymbolId> {
    let around = std::iter::successors(symbols.get(id).parent, |&inner| symbols.get(inner).parent);
    around.take(symbols.all().len()).find(|&outer| is_type(symbols.get(outer).kind))
}
