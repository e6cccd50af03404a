//! Searches back from the seeds through the graph of uses, level by level. [`users`](super::users) says which arrows
//! make a dependent.
//!
//! Depth counts hops from file to file. Inside a file, the steps up to the first public definition are free, because a
//! helper and the function that it serves are one thing to their users. Going on from there costs a hop.

use depgraph_core::uses::{Arrow, Node, UseGraph, symbols_of};
use depgraph_core::{Confidence, FileId, Graph, LinkRule, Reference, ReferenceKind, SymbolId, Symbols};
use rustc_hash::{FxHashMap, FxHashSet};

use super::nearby::Nearby;
use crate::seeds::{Group, Item, LooseUse};
use crate::{Options, UnknownReach};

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
    pub(super) rule: Option<&'static LinkRule>,
    /// Whether the line names only the file of what is used.
    pub(super) names_file: bool,
}

impl Hit {
    pub(super) fn new(symbols: &Symbols, reference: &Reference, to: Item) -> Self {
        let Reference { line, kind, confidence, rule, through_module: names_file, .. } = *reference;
        Self { from: Item::of(symbols, reference.from), to: Used::Item(to), line, kind, confidence, rule, names_file }
    }

    /// A use that no reference stands behind.
    pub(super) fn implied(from: Item, to: Item, line: u32, kind: ReferenceKind, confidence: Confidence) -> Self {
        Self { from, to: Used::Item(to), line, kind, confidence, rule: None, names_file: false }
    }
}

/// How a file is reached.
#[derive(Debug)]
pub(super) struct Reached {
    pub(super) depth: u32,
    /// Those at that depth. Beyond the depth that was asked for there are none.
    pub(super) hits: Vec<Hit>,
}

/// How an item is reached.
#[derive(Clone, Copy, Default)]
pub(super) struct Visit {
    pub(super) depth: u32,
    /// `None` for a seed.
    pub(super) cause: Option<Hit>,
    /// Whether its name or shape may have changed, which matters even to code that never runs it.
    pub(super) reshaped: bool,
    /// Whether it is public and was reached from inside its file, so that the next step there costs a hop.
    pub(super) surfaced: bool,
    /// The type for whose instances alone it is affected: it is a member of an ancestor of that type.
    pub(super) receiver: Option<SymbolId>,
}

/// What the searches of one report share.
pub(super) struct Context<'a> {
    pub(super) graph: &'a Graph,
    pub(super) symbols: &'a Symbols,
    pub(super) uses: &'a UseGraph,
    options: &'a Options,
    pub(super) nearby: Nearby<'a>,
    /// The budgets that ran out.
    pub(super) limits: Vec<UnknownReach>,
}

impl<'a> Context<'a> {
    pub(super) fn new(graph: &'a Graph, uses: &'a UseGraph, options: &'a Options) -> Self {
        Self { graph, symbols: symbols_of(graph), uses, options, nearby: Nearby::new(graph), limits: Vec::new() }
    }

    pub(super) fn arrows_to(&self, node: Node) -> impl Iterator<Item = &'a Arrow> + Clone + use<'a> {
        self.uses.arrows_to(self.uses.id(node))
    }

    /// The references behind the arrows that lead to `node`.
    pub(super) fn references_to(&self, node: Node) -> impl Iterator<Item = &'a Reference> + Clone + use<'a> {
        let symbols = self.symbols;
        self.arrows_to(node).filter_map(move |arrow| arrow.reference(symbols))
    }

    /// The code at the start of an arrow.
    pub(super) fn user(&self, arrow: &Arrow) -> Option<Item> {
        Item::at(self.uses.node(arrow.from))
    }

    /// Records that the search for the users of `id` was cut short, unless one has been before.
    pub(super) fn reached_limit(&mut self, id: SymbolId, limit: &str) {
        if self.limits.is_empty() {
            let symbol = self.symbols.get(id);
            let cause = format!("the search for users of `{}` by name reached its limit of {limit}", symbol.name);
            let cause = UnknownReach::new(&self.graph.file(symbol.file).path, symbol.line, cause);
            self.limits.push(UnknownReach { settlement: None, ..cause });
        }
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
    /// Searches from `groups` and from the users of what is gone, and stops after `limit` hops.
    pub(super) fn search(context: &mut Context, groups: &[Group], loose_uses: &[LooseUse], limit: u32) -> Self {
        let mut search = Search {
            context,
            reach: Self::default(),
            level: Vec::new(),
            next_level: Vec::new(),
            depth: 0,
            packages_done: FxHashSet::default(),
            names_spent: 0,
        };
        for group in groups {
            for &item in &group.items {
                search.visit(item, Visit { reshaped: !group.same_shape.contains(&item), ..Visit::default() });
            }
        }
        for (position, loose) in loose_uses.iter().enumerate() {
            let LooseUse { from, line, kind, confidence, .. } = *loose;
            let hit = Hit { from, to: Used::Loose(position), line, kind, confidence, rule: None, names_file: false };
            let Context { graph, symbols, .. } = *search.context;
            let crosses = graph.file(from.file(symbols)).path != loose.path;
            search.list(hit, u32::from(crosses), crosses);
            if hit.carries_on(symbols) {
                search.visit(from, Visit { depth: u32::from(crosses), cause: Some(hit), ..Visit::default() });
            }
        }
        search.run(limit);
        search.reach
    }

    /// The use through which `item` was reached.
    pub(super) fn cause(&self, item: Item) -> Option<Hit> {
        self.visits.get(&item)?.cause
    }
}

pub(super) struct Search<'a, 'b> {
    pub(super) context: &'b mut Context<'a>,
    reach: Reach,
    level: Vec<Item>,
    next_level: Vec<Item>,
    pub(super) depth: u32,
    pub(super) packages_done: FxHashSet<FileId>,
    pub(super) names_spent: usize,
}

impl Search<'_, '_> {
    fn run(&mut self, limit: u32) {
        while self.depth < limit && !(self.level.is_empty() && self.next_level.is_empty()) {
            let mut position = 0;
            while let Some(&item) = self.level.get(position) {
                position += 1;
                let visit = self.reach.visits[&item];
                if visit.depth == self.depth && self.in_scope(item) {
                    self.expand(item, visit);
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

    /// Queues `item`, unless it has been reached as closely before.
    pub(super) fn visit(&mut self, item: Item, visit: Visit) {
        match self.reach.visits.get_mut(&item) {
            Some(known) if known.depth <= visit.depth => {
                let confidence = |visit: &Visit| visit.cause.map(|hit| hit.confidence);
                let waiting = known.depth > self.depth;
                if known.receiver.is_some() && known.receiver != visit.receiver && known.depth == visit.depth {
                    known.receiver = None;
                    self.level.extend((!waiting).then_some(item));
                } else if waiting && confidence(&visit) < confidence(known) {
                    known.cause = visit.cause;
                }
            }
            _ => {
                self.reach.visits.insert(item, visit);
                if visit.depth == self.depth { &mut self.level } else { &mut self.next_level }.push(item);
            }
        }
    }

    /// Lists the user's file, and goes on from the user if `onward` says in what state.
    pub(super) fn found(&mut self, hit: Hit, used: Visit, onward: Option<Visit>) {
        let symbols = self.context.symbols;
        if matches!(hit.from, Item::Symbol(id) if symbols.get(id).is_stand_in()) {
            // What a framework's hub only registers is not run by those who reach the hub.
            if hit.rule.is_none() || onward.is_some() {
                self.visit(hit.from, Visit { depth: self.depth, cause: Some(hit), ..used });
            }
            return;
        }
        let hit = self.past_hubs(hit);
        let crosses = !matches!(hit.to, Used::Item(item) if item.file(symbols) == hit.from.file(symbols));
        let depth = self.depth + u32::from(crosses || used.surfaced);
        self.list(hit, depth, crosses);
        if let Some(onward) = onward {
            let surfaced = !crosses && matches!(hit.from, Item::Symbol(id) if is_exposed(symbols, id));
            self.visit(hit.from, Visit { depth, cause: Some(hit), surfaced, ..onward });
        }
    }

    /// A framework's hub has no place of its own, so a use of it is a use of what it leads to.
    fn past_hubs(&self, mut hit: Hit) -> Hit {
        while let Used::Item(item) = hit.to
            && item.is_stand_in(self.context.symbols)
            && let Some(link) = self.reach.cause(item).filter(|link| link.rule.is_some())
        {
            hit = Hit { to: link.to, rule: link.rule, confidence: hit.confidence.max(link.confidence), ..hit };
        }
        hit
    }

    fn list(&mut self, hit: Hit, depth: u32, crosses: bool) {
        let Context { graph, symbols, options, .. } = *self.context;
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
    }
}

/// Whether other files can use it, which they cannot if it is private or lies inside a function.
fn is_exposed(symbols: &Symbols, id: SymbolId) -> bool {
    let symbol = symbols.get(id);
    symbol.public
        && !symbol.test
        && symbol.parent.is_none_or(|parent| !super::users::owns_locals(symbols.get(parent).kind))
}
