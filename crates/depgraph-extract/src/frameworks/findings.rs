//! Writes what the descriptions found into the graph, and takes what they explain out of the unseen callers.

use std::ops::RangeInclusive;

use depgraph_core::traits::ImportEffect;
use depgraph_core::{
    EdgeKind, Evidence, File, FileId, Graph, GraphBuilder, LinkRule, Reference, ReferenceKind, Sign, Skipped, Symbol,
    SymbolId, Symbols, Target, UnmetRequest, UnseenCaller, excerpt,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::http::Traffic;
use super::links::Links;
use crate::facts::Span;

/// What needs no unseen caller, because links show it.
#[derive(Default)]
pub(crate) struct Explained {
    /// The lines of calls and decorators, by their file and the name that is called.
    pub(super) calls: FxHashMap<(FileId, Box<str>), Vec<RangeInclusive<u32>>>,
    /// Classes whose foreign bases are all described.
    pub(super) classes: FxHashSet<SymbolId>,
    /// Files that a framework finds.
    pub(super) files: FxHashSet<FileId>,
    /// Those of them that a manifest or a script may name to no further effect.
    pub(super) named: FxHashSet<FileId>,
    /// Source files that a description has read as templates.
    pub(crate) texts: FxHashSet<FileId>,
    /// The requests that nothing in the tree meets.
    pub(crate) unmet: Vec<UnmetRequest>,
    /// The lines whose strings only hand what they name to a framework.
    pub(crate) lines: FxHashSet<(FileId, u32)>,
    /// The lines whose paths are only there to keep a tool away from those files.
    pub(crate) unread_paths: FxHashSet<(FileId, u32)>,
}

impl Explained {
    pub(crate) fn covers(&self, graph: &Graph, caller: &UnseenCaller) -> bool {
        let (Some(symbols), Target::Symbol(target)) = (graph.symbols(), caller.target) else { return false };
        if matches!(caller.sign, Sign::Named | Sign::Scripted) {
            return self.named.contains(&symbols.get(target).file);
        }
        let Some(file) = graph.find(&caller.path) else { return false };
        match caller.sign {
            Sign::Base => self.classes.contains(&target),
            Sign::Convention => self.files.contains(&file),
            Sign::Decorator | Sign::Argument | Sign::Registration => {
                // In .NET, `[Route]` is written for the class `RouteAttribute`.
                let spellings = [&*caller.word, caller.word.trim_end_matches("Attribute")];
                let mut calls = spellings.into_iter().filter_map(|name| self.calls.get(&(file, name.into()))).flatten();
                calls.any(|lines| lines.contains(&caller.line))
            }
            _ => false,
        }
    }
}

/// What frameworks add to a graph.
pub(crate) struct Findings {
    traffic: Traffic,
    resources: Vec<File>,
    symbols: Vec<Symbol>,
    references: Vec<Reference>,
    edges: Vec<(FileId, FileId, Evidence)>,
    registered: FxHashMap<FileId, Vec<(Span, &'static LinkRule)>>,
    described: Vec<SymbolId>,
    explained: Explained,
    skipped: Vec<Skipped>,
}

impl Findings {
    /// Without `with_links`, only routes and requests are kept.
    pub(super) fn new(mut links: Links<'_>, traffic: Traffic, with_links: bool) -> Self {
        let program = links.program;
        if !with_links {
            links = Links::new(program);
        }
        links.references.sort_by_key(|one| (one.from, one.to, one.line, one.rule));
        links.references.dedup();
        forget_unloaded_classes(&mut links);
        let mut registered: FxHashMap<FileId, Vec<_>> = FxHashMap::default();
        for &(file, span, rule) in &links.registered {
            registered.entry(file).or_default().push((span, rule));
            let lines = program.line_at(file, span.start)..=program.line_at(file, span.end);
            links.explained.lines.extend(lines.map(|line| (file, line)));
        }
        links.skipped.extend(program.limits());
        Self {
            traffic,
            edges: edges(&links),
            described: described(program.graph, &links.explained),
            resources: links.resources.into_iter().map(|(file, _)| file).collect(),
            symbols: links.symbols,
            references: links.references,
            registered,
            explained: links.explained,
            skipped: links.skipped,
        }
    }

    /// The graph with the findings, and with its symbols if `keeps_symbols`.
    pub(crate) fn add_to(self, graph: Graph, keeps_symbols: bool) -> (Graph, Explained) {
        let mut builder = GraphBuilder::from(graph);
        for resource in self.resources {
            builder.add_file(resource);
        }
        for &file in &self.explained.files {
            builder.file_mut(file).found_by_framework = true;
        }
        for &file in &self.explained.named {
            builder.file_mut(file).entry = false;
        }
        for endpoint in &self.traffic.endpoints {
            for call in &endpoint.callers {
                builder.add_dependency(call.file, endpoint.file, Evidence::new(call.line, &*call.text, EdgeKind::Http));
            }
        }
        self.edges.into_iter().for_each(|(from, to, evidence)| builder.add_dependency(from, to, evidence));
        self.skipped.into_iter().for_each(|skipped| builder.add_skipped(skipped));
        builder.set_http(self.traffic.endpoints, self.traffic.unmatched);

        let is_same = self.references.is_empty() && self.traffic.references.is_empty() && self.symbols.is_empty();
        match builder.take_symbols().filter(|_| keeps_symbols) {
            Some(linked) if is_same && self.described.is_empty() && self.registered.is_empty() => {
                builder.set_symbols(linked);
            }
            Some(linked) => {
                let (mut symbols, mut references, dangling) = linked.into_parts();
                for id in self.described {
                    symbols[id.index()].described = true;
                }
                for reference in references.iter_mut().filter(|reference| is_handed_over(reference)) {
                    let spans = self.registered.get(&symbols[reference.from.index()].file).into_iter().flatten();
                    let mut around = spans.filter(|(span, _)| span.contains(reference.offset));
                    reference.rule = around.next().map(|&(_, rule)| rule);
                }
                symbols.extend(self.symbols);
                references.reserve_exact(self.references.len() + self.traffic.references.len());
                references.extend(self.references.into_iter().chain(self.traffic.references));
                builder.set_symbols(Symbols::new(symbols, references, dangling));
            }
            None => {}
        }
        (builder.build(), self.explained)
    }
}

/// Where a file runs only if it is imported, one that nothing leads to is loaded in some way that no description has,
/// so its classes keep their unseen callers.
fn forget_unloaded_classes(links: &mut Links<'_>) {
    let (program, graph) = (links.program, links.program.graph);
    let mut loaded = links.explained.files.clone();
    loaded.extend(links.routes.iter().flat_map(|route| route.targets(program)).map(|id| links.symbol(id).file));
    for reference in &links.references {
        if let Target::Symbol(to) = reference.to
            && links.symbol(to).file != links.symbol(reference.from).file
        {
            loaded.insert(links.symbol(to).file);
        }
    }
    loaded.extend(graph.files().iter().filter_map(|file| file.initializer));
    links.explained.classes.retain(|&class| {
        let file = program.symbols.get(class).file;
        let needs_import = graph.file(file).traits.loading.import == ImportEffect::RunsFile;
        !needs_import || graph.file(file).test || graph.edges_to(file).len() > 0 || loaded.contains(&file)
    });
}

/// What a registration calls on the spot still runs.
fn is_handed_over(reference: &Reference) -> bool {
    matches!(
        (reference.kind, reference.to),
        (ReferenceKind::Value | ReferenceKind::Type | ReferenceKind::String, Target::Symbol(_))
    )
}

/// The classes and decorated definitions of which every sign is explained.
fn described(graph: &Graph, explained: &Explained) -> Vec<SymbolId> {
    let mut described = explained.classes.clone();
    let decorated = graph.unseen().callers.iter().filter(|caller| caller.sign == Sign::Decorator);
    let (covered, open): (Vec<_>, Vec<_>) = decorated.partition(|caller| explained.covers(graph, caller));
    let symbol = |caller: &UnseenCaller| if let Target::Symbol(id) = caller.target { Some(id) } else { None };
    // A decorator says nothing of what a class's bases call.
    let has_foreign_base = |id: SymbolId| graph.symbols().is_some_and(|symbols| symbols.get(id).foreign_base);
    described.extend(covered.into_iter().filter_map(symbol).filter(|&id| !has_foreign_base(id)));
    for id in open.into_iter().filter_map(symbol) {
        described.remove(&id);
    }
    described.into_iter().collect()
}

/// One statement for each line that links to another file.
fn edges(links: &Links<'_>) -> Vec<(FileId, FileId, Evidence)> {
    let mut pairs = Vec::new();
    for reference in links.references.iter().filter(|reference| !links.shortcuts.contains(&reference.from)) {
        let (from, Target::Symbol(to)) = (links.symbol(reference.from), reference.to) else { continue };
        if from.file != links.symbol(to).file {
            // A hub has no line to quote.
            let rule = reference.rule.filter(|_| from.is_stand_in()).map(|rule| rule.name);
            pairs.push((from.file, links.symbol(to).file, reference.line, rule, from.test));
        }
    }
    pairs.sort_unstable();
    pairs.dedup_by_key(|&mut (from, to, line, ..)| (from, to, line));
    let mut edges = Vec::with_capacity(pairs.len());
    for group in pairs.chunk_by(|a, b| a.0 == b.0) {
        let (program, file) = (links.program, group[0].0);
        let text = match file.index().checked_sub(program.graph.files().len()) {
            Some(position) => links.resources[position].1.clone(),
            None => program.sources.read_text(program.path(file)).unwrap_or_default(),
        };
        let lines: Vec<&str> = text.lines().collect();
        for &(from, to, line, rule, test) in group {
            let written = rule.or_else(|| lines.get((line as usize).checked_sub(1)?).copied()).unwrap_or_default();
            let mut evidence = Evidence::new(line, excerpt(written), EdgeKind::Framework);
            evidence.test = test;
            edges.push((from, to, evidence));
        }
    }
    edges
}
