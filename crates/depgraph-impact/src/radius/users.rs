//! Who is affected when a file or a definition is: the arrows that the search in [`reach`](super::reach) goes back along.
//!
//! A test is selected for whatever it may run. A list of dependents is for people to read, so this leaves out the
//! arrows that would make it everything: those from a type to all its members, and from a name to far-off namesakes.

use depgraph_core::traits::ImportEffect;
use depgraph_core::uses::{Arrow, Cause, Node, is_type, symbols_of};
use depgraph_core::{
    Confidence, EdgeKind, FileId, Graph, LinkEffect, ReferenceKind, SymbolId, SymbolKind, Symbols, Target,
};

use super::reach::{Context, Hit, Search, Visit};
use crate::hierarchy::{ancestors, enclosing, enclosing_type, overridden};
use crate::seeds::Item;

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
            || self.rule.is_some_and(|rule| rule.effect == LinkEffect::Registers)
    }

    /// Whether the users of the user are affected too.
    pub(super) fn carries_on(&self, symbols: &Symbols) -> bool {
        match self.from {
            _ if self.rule.is_some() => !self.merely_names(),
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
        self.expand_links(item, visit);
        for arrow in self.context.arrows_to(item.node()).filter(|arrow| arrow.cause == Cause::Fixture) {
            if let Some(asker) = self.context.user(arrow) {
                let hit = Hit::implied(asker, item, arrow.line, ReferenceKind::Call, Confidence::Inferred);
                self.found(hit, visit, Some(Visit::default()));
            }
        }
        if visit.cause.is_none() {
            self.expand_mentions(item, visit);
        }
    }

    fn expand_file(&mut self, file: FileId, visit: Visit) {
        let Context { graph, symbols, .. } = *self.context;
        self.add_importers(file, file, visit);
        // Importing anything in a package runs its initializer, and a header stands for what implements it.
        let mut pending = vec![file];
        while let Some(needed) = pending.pop() {
            if !self.packages_done.insert(needed) {
                continue;
            }
            let arrows = self.context.arrows_to(Node::Loaded(needed));
            for arrow in arrows.filter(|arrow| matches!(arrow.cause, Cause::Initializer | Cause::Header)) {
                if let Some(Item::File(member)) = self.context.user(arrow) {
                    self.add_importers(member, file, visit);
                    pending.push(member);
                }
            }
        }
        // A method call needs no import, so it has no edge. Where imports name files, one leads here anyway.
        if !visit.reshaped || graph.file(file).traits.loading.import == ImportEffect::RunsFile {
            return;
        }
        let defined = symbols.in_file(file).skip(1);
        let targets: Vec<_> =
            defined.flat_map(|id| std::iter::once(id).chain(overridden(self.context.uses, id))).collect();
        for id in targets {
            for reference in self.context.references_to(Node::Running(id)) {
                let user = symbols.get(reference.from).file;
                let can_use = graph.file(user).test || !graph.file(file).test;
                let is_direct = reference.kind != ReferenceKind::Override && reference.rule.is_none();
                if can_use && is_direct && user != file && graph.edge(user, file).is_none() {
                    let hit = Hit { from: Item::File(user), ..Hit::new(symbols, reference, Item::File(file)) };
                    self.found(hit, visit, Some(visit));
                }
            }
        }
    }

    /// The importers of `imported`, as users of `cause`.
    fn add_importers(&mut self, imported: FileId, cause: FileId, visit: Visit) {
        let Context { graph, symbols, .. } = *self.context;
        for arrow in self.context.arrows_to(Node::Loaded(imported)) {
            let Cause::Import { kind, inferred } = arrow.cause else { continue };
            let importer = self.context.user(arrow).map(|user| user.file(symbols));
            let Some(importer) = importer.filter(|&importer| importer != cause) else { continue };
            let kind = match kind {
                EdgeKind::Contains | EdgeKind::Framework => continue,
                EdgeKind::Type if !visit.reshaped => continue,
                EdgeKind::Type => ReferenceKind::Type,
                EdgeKind::Http => ReferenceKind::Http,
                _ if graph.file(importer).barrel => ReferenceKind::ReExport,
                _ => ReferenceKind::Import,
            };
            let confidence = if inferred || imported != cause { Confidence::Inferred } else { Confidence::Exact };
            let hit = Hit::implied(Item::File(importer), Item::File(cause), arrow.line, kind, confidence);
            self.found(hit, visit, Some(visit));
        }
    }

    /// The links that lead into a file, and those that expose what lies around a definition.
    fn expand_links(&mut self, item: Item, visit: Visit) {
        let symbols = self.context.symbols;
        let nodes: Vec<Node> = match item {
            Item::File(file) => {
                symbols.in_file(file).flat_map(|id| [Node::running(symbols, id), Node::Exposed(id)]).collect()
            }
            Item::Symbol(id) => enclosing(symbols, id).map(Node::Exposed).collect(),
        };
        for node in nodes {
            for link in self.context.references_to(node).filter(|reference| reference.rule.is_some()) {
                let hit = Hit::new(symbols, link, item);
                let is_inside = matches!(item, Item::File(file) if hit.from.file(symbols) == file && !hit.from.is_stand_in(symbols));
                if !is_inside && (!hit.merely_names() || (visit.reshaped && visit.cause.is_none())) {
                    self.found(hit, visit, hit.carries_on(symbols).then(Visit::default));
                }
            }
        }
    }

    /// The strings in other files that name `item`. Those that name its file count if nothing else uses it.
    fn expand_mentions(&mut self, item: Item, visit: Visit) {
        let Context { graph, symbols, uses, .. } = *self.context;
        let file = item.file(symbols);
        let mut named = Vec::new();
        let mut file_counts = true;
        if let Item::Symbol(id) = item {
            named.push(Node::Exposed(id));
            let is_outermost =
                symbols.get(id).parent.is_some_and(|parent| symbols.get(parent).kind == SymbolKind::File);
            let is_unused = symbols.references_to(Target::Symbol(id)).len() == 0;
            file_counts = is_outermost && is_unused && graph.file(file).traits.loading.by_name;
        }
        if file_counts {
            named.extend(symbols.in_file(file).take(1).map(Node::Exposed).chain([Node::Loaded(file)]));
        }
        for node in named {
            let names_file = matches!(item, Item::Symbol(id) if node != Node::Exposed(id));
            let meanings = uses.arrows_to(uses.id(node)).filter(|arrow| arrow.cause == Cause::Meaning);
            let mentions = meanings.flat_map(|meaning| uses.arrows_to(meaning.from));
            for mention in mentions.filter(|arrow| arrow.cause == Cause::Mention) {
                if let Some(user) = self.context.user(mention).filter(|user| user.file(symbols) != file) {
                    let hit = Hit::implied(user, item, mention.line, ReferenceKind::String, Confidence::Name);
                    self.found(Hit { names_file, ..hit }, visit, None);
                }
            }
        }
    }

    fn expand_references(&mut self, id: SymbolId, visit: Visit) {
        let symbols = self.context.symbols;
        let lineage = visit.receiver.map(|receiver| ancestors(symbols, receiver)).unwrap_or_default();
        let is_seed = visit.cause.is_none();
        for reference in self.context.references_to(Node::Running(id)) {
            let hit = Hit::new(symbols, reference, Item::Symbol(id));
            if hit.merely_names() && !(visit.reshaped && (is_seed || hit.kind == ReferenceKind::Type)) {
                continue;
            }
            // An exact use from inside a type is a use of `self` or `super`, so a sibling type never means ours.
            let is_exact = hit.confidence == Confidence::Exact && hit.rule.is_none();
            let around = enclosing_type(symbols, reference.from).filter(|_| is_exact);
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
        for base in overridden(self.context.uses, id).filter(|&base| is_test(graph, base) || !is_test(graph, id)) {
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
        let runs_it = |arrow: &&Arrow| matches!(arrow.cause, Cause::Enclosing | Cause::Callback);
        let arrow = self.context.arrows_to(Node::Running(id)).find(runs_it);
        let Some(owner) = arrow.and_then(|arrow| self.context.user(arrow)) else { return };
        let owner = match owner {
            Item::Symbol(parent) if owns_locals(symbols.get(parent).kind) => owner,
            // Further out, a special method would make every user of every large class a dependent.
            _ if !symbol.implicit || self.depth > 0 => return,
            Item::Symbol(parent) => Item::Symbol(visit.receiver.unwrap_or(parent)),
            Item::File(_) if symbol.name.starts_with("__") => return,
            Item::File(_) => owner,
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
        let overrides = |other: SymbolId| overridden(self.context.uses, other).next().is_some();
        let is_kin = |other: SymbolId| symbols.get(other).parent == symbol.parent || overrides(other);
        let base = overridden(self.context.uses, id).next();
        let mut namesakes = symbols.members_named(name);
        let shared = namesakes.len() > MANY_NAMESAKES || namesakes.any(|other| Some(other) != base && !is_kin(other));
        // A shared name is worth a look only for a method that is itself a seed, and leads no further.
        if shared && (visit.cause.is_some() || symbol.kind == SymbolKind::Field) {
            return;
        }
        if self.names_spent > NAME_BUDGET {
            return self.context.reached_limit(id, &format!("{NAME_BUDGET} references"));
        }
        let references = self.context.references_to(Node::MemberName(name));
        self.names_spent += references.clone().count();
        let homes = [Some(id), symbol.parent, base].map(|id| id.map(|id| symbols.get(id).file));
        let graph = self.context.graph;
        for reference in references.filter(|reference| is_test(graph, reference.from) || !is_test(graph, id)) {
            let user = symbols.get(reference.from).file;
            // A template imports nothing, so any member is as near as any other.
            let mut homes = homes.iter().flatten();
            if reference.rule.is_some() || homes.any(|&home| self.context.nearby.may_mean(user, home, shared)) {
                let hit = Hit::new(symbols, reference, Item::Symbol(id));
                self.found(hit, visit, (!shared && hit.carries_on(symbols)).then(Visit::default));
            }
        }
    }
}

/// A step from `id` to `user` that no reference to `id` stands behind.
fn step(id: SymbolId, user: Item, line: u32, kind: ReferenceKind) -> Hit {
    Hit::implied(user, Item::Symbol(id), line, kind, Confidence::Exact)
}

fn is_test(graph: &Graph, id: SymbolId) -> bool {
    let symbol = symbols_of(graph).get(id);
    symbol.test || graph.file(symbol.file).test
}
