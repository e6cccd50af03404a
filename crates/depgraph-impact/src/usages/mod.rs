//! Find references: the lines that use a target, those by which it uses others, and what implements it.

mod callees;
mod implementations;
mod users;

use std::collections::BTreeSet;

use depgraph_core::uses::{UseGraph, symbols_of};
use depgraph_core::{Confidence, Graph, Reference, SymbolId};

use crate::mentions::quote;
use crate::seeds::Item;
use crate::{Seeds, Step, UnknownReach, UseKind};

/// Which lines to find.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Relation {
    /// Those that use the target.
    #[default]
    Uses,
    /// Those of the target that use something else.
    Callees,
    /// Those that extend, implement or override the target, directly or not.
    Implementations,
}

impl Relation {
    /// The lower-case name used in JSON.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Uses => "uses",
            Self::Callees => "callees",
            Self::Implementations => "implementations",
        }
    }
}

/// A line at which one definition uses another.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Usage {
    /// The path of the file that has the line.
    pub file: String,
    /// From 1, or 0 where a convention and no line is the cause.
    pub line: u32,
    /// The source there. It is empty until [`Usages::read_text`] has run.
    pub text: String,
    /// The definition around the line, or `None` for the file's top level.
    pub from: Option<String>,
    /// The definition or path that it uses.
    pub target: String,
    /// The file and line that define that. A member of an unknown type has none.
    pub defined_at: Option<(String, u32)>,
    /// How it uses it.
    pub kind: UseKind,
    /// How sure that is.
    pub confidence: Confidence,
    /// The rule of a framework, or the declared link, that joins them.
    pub rule: Option<&'static str>,
    /// Whether the line is test code.
    pub in_test: bool,
}

/// The lines that stand in one [`Relation`] to a target.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Usages {
    /// The target, in a form that names it alone.
    pub target: String,
    /// Where it is defined, once for each overload. Empty if it is whole files.
    pub definitions: Vec<Step>,
    /// What was asked for.
    pub relation: Relation,
    /// By file and line, with the matches by name after all the others.
    pub uses: Vec<Usage>,
    /// The signs that something which is not followed uses the target too.
    pub unknown: Vec<UnknownReach>,
}

impl Usages {
    /// Fills in the text of each line. `read` gives the text of a file.
    pub fn read_text(&mut self, read: impl Fn(&str) -> Option<String> + Sync) {
        quote(self.uses.iter_mut().map(|one| (one.file.as_str(), one.line, &mut one.text)), &read);
    }
}

/// Finds the lines that stand in `relation` to the targets in `seeds`. It reads nothing: see [`Usages::read_text`].
pub fn find_usages(graph: &Graph, seeds: &Seeds, relation: Relation) -> Usages {
    let use_graph = UseGraph::new(graph);
    let outermost: Vec<Item> = seeds.outermost(graph).collect();
    let inside = seeds.items().flat_map(|item| item.with_contents(symbols_of(graph))).collect();
    let mut search = Search { graph, uses: &use_graph, inside, found: Vec::new(), unknown: Vec::new() };
    match relation {
        Relation::Uses => search.add_users(&outermost, seeds),
        Relation::Callees => search.add_callees(&outermost),
        Relation::Implementations => search.add_implementations(&outermost),
    }
    let definitions = outermost.iter().filter(|item| matches!(item, Item::Symbol(_)));
    Usages {
        target: seeds.labels().join(", "),
        definitions: definitions.map(|&item| Step::new(graph, item, None, false)).collect(),
        relation,
        uses: in_order(search.found),
        unknown: search.unknown,
    }
}

struct Search<'a> {
    graph: &'a Graph,
    uses: &'a UseGraph,
    /// The targets, with all that is defined in them.
    inside: BTreeSet<Item>,
    found: Vec<Usage>,
    unknown: Vec<UnknownReach>,
}

impl Search<'_> {
    /// An exact use of `target`, whose other properties the caller may still set.
    fn add(&mut self, from: Item, line: u32, kind: UseKind, target: Item) -> &mut Usage {
        let Step { file, symbol, line: defined, .. } = Step::new(self.graph, target, None, false);
        let usage = self.add_named(from, line, kind, symbol.unwrap_or_else(|| file.clone()));
        usage.defined_at = Some((file, defined.unwrap_or(1)));
        usage
    }

    fn add_named(&mut self, from: Item, line: u32, kind: UseKind, target: String) -> &mut Usage {
        let symbols = symbols_of(self.graph);
        let file = self.graph.file(from.file(symbols));
        let position = self.found.len();
        self.found.push(Usage {
            file: file.path.clone(),
            line,
            text: String::new(),
            from: from.name(symbols),
            target,
            defined_at: None,
            kind,
            confidence: Confidence::Exact,
            rule: None,
            in_test: file.test || matches!(from, Item::Symbol(id) if symbols.get(id).test),
        });
        &mut self.found[position]
    }

    /// The line of `reference` as a use of `target`, to which it leads in the way that `onward` says.
    fn add_reference(&mut self, reference: &Reference, target: Item, onward: Onward) {
        let from = Item::of(symbols_of(self.graph), reference.from);
        let usage = self.add(from, reference.line, UseKind::of(reference.kind, false), target);
        usage.confidence = reference.confidence.max(onward.confidence);
        usage.rule = onward.rule.or(reference.rule.map(|rule| rule.name));
    }

    fn is_stand_in(&self, id: SymbolId) -> bool {
        symbols_of(self.graph).get(id).is_stand_in()
    }
}

/// How what a line names leads on to the target: through dispatch, an overload set, or a framework's hub.
#[derive(Clone, Copy)]
struct Onward {
    confidence: Confidence,
    rule: Option<&'static str>,
}

impl Onward {
    const DIRECT: Self = Self { confidence: Confidence::Exact, rule: None };
    const DISPATCH: Self = Self { confidence: Confidence::Inferred, rule: None };

    fn through(self, reference: &Reference) -> Self {
        let rule = self.rule.or(reference.rule.map(|rule| rule.name));
        Self { confidence: self.confidence.max(reference.confidence), rule }
    }
}

/// One for each line and target, the surest.
fn in_order(mut uses: Vec<Usage>) -> Vec<Usage> {
    uses.sort_by(|a, b| {
        let key = |one: &Usage| (one.confidence, one.rule.is_none(), one.kind);
        (&a.file, a.line, &a.target, key(a)).cmp(&(&b.file, b.line, &b.target, key(b)))
    });
    uses.dedup_by(|later, first| (&later.file, later.line, &later.target) == (&first.file, first.line, &first.target));
    uses.sort_by_key(|one| one.confidence == Confidence::Name);
    uses
}
