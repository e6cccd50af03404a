//! The board on which descriptions write what they find.

use std::collections::BTreeMap;

use depgraph_core::{
    Confidence, File, FileId, Language, LinkRule, Reference, ReferenceKind, SkipReason, Skipped, Symbol, SymbolId,
    SymbolKind, Target, UnmetRequest,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::findings::Explained;
use super::http::{Route, Visit};
use super::keys::is_any_name;
use super::program::{Call, Program, Site, is_callable};
use crate::facts::Span;
use crate::text::line_count;

/// A kind of key. Each ecosystem has its own of each, and a description may name more.
pub(super) type Space = &'static str;

/// The handlers of routes, by the route's name.
pub(super) const ROUTE_NAME: Space = "route name";
/// What a request with an unknown URL may run. Its key is empty, and every route's handler is in it.
pub(super) const ANY_ROUTE: Space = "any route";
/// What every request runs: middleware, hooks and error handlers. Its key is empty.
pub(super) const EVERY_REQUEST: Space = "every request";

/// Where a link starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Origin {
    pub symbol: SymbolId,
    pub line: u32,
}

pub(super) struct Request {
    pub ecosystem: &'static str,
    pub space: Space,
    pub key: String,
    pub from: Origin,
    pub rule: &'static LinkRule,
    /// The space of which everything is requested if nothing is provided under the key.
    pub otherwise: Option<Space>,
}

pub(super) struct Links<'p> {
    pub program: &'p Program<'p>,
    /// That of the description which is being applied.
    pub ecosystem: &'static str,
    /// Every route so far.
    pub routes: Vec<Route>,
    pub(super) visits: Vec<Visit>,
    pub(super) provided: BTreeMap<(&'static str, Space), BTreeMap<String, Vec<SymbolId>>>,
    pub(super) requests: Vec<Request>,
    pub(super) references: Vec<Reference>,
    /// Hubs and the symbols of resources, whose ids follow those of the program.
    pub(super) symbols: Vec<Symbol>,
    /// Each with its text. Their ids follow those of the source files.
    pub(super) resources: Vec<(File, String)>,
    pub(super) explained: Explained,
    pub(super) registered: Vec<(FileId, Span, &'static LinkRule)>,
    pub(super) skipped: Vec<Skipped>,
    /// The hubs that only save references, whose file has no part in the link.
    pub(super) shortcuts: FxHashSet<SymbolId>,
    resource_ids: FxHashMap<String, SymbolId>,
    boots: FxHashMap<&'static str, Origin>,
}

impl<'p> Links<'p> {
    pub(super) fn new(program: &'p Program<'p>) -> Self {
        Self {
            program,
            ecosystem: "",
            routes: Vec::new(),
            visits: Vec::new(),
            provided: BTreeMap::new(),
            requests: Vec::new(),
            references: Vec::new(),
            symbols: Vec::new(),
            resources: Vec::new(),
            explained: Explained::default(),
            registered: Vec::new(),
            skipped: Vec::new(),
            shortcuts: FxHashSet::default(),
            resource_ids: FxHashMap::default(),
            boots: FxHashMap::default(),
        }
    }

    /// The source files of the current ecosystem.
    pub(super) fn files(&self) -> impl Iterator<Item = FileId> + use<'p> {
        self.program.files(self.ecosystem)
    }

    /// Any symbol: one of the program, a hub or a resource.
    pub(super) fn symbol(&self, id: SymbolId) -> &Symbol {
        let own = self.program.symbols.all();
        own.get(id.index()).unwrap_or_else(|| &self.symbols[id.index() - own.len()])
    }

    /// The path of the file of any symbol.
    pub(super) fn path_of(&self, id: SymbolId) -> &str {
        let file = self.symbol(id).file;
        let resource = file.index().checked_sub(self.program.graph.files().len());
        resource.map_or_else(|| self.program.path(file), |position| &self.resources[position].0.path)
    }

    /// The definition around a term, and the term's line.
    pub(super) fn at(&self, site: Site) -> Origin {
        Origin { symbol: self.program.owner(site), line: self.program.line(site) }
    }

    /// A definition, and the line of its name.
    pub(super) fn origin(&self, symbol: SymbolId) -> Origin {
        Origin { symbol, line: self.symbol(symbol).line.max(1) }
    }

    pub(super) fn link(&mut self, from: Origin, to: SymbolId, rule: &'static LinkRule) {
        if from.symbol != to {
            self.refer(from, Target::Symbol(to), Confidence::Inferred, rule);
        }
    }

    /// Links to every member with the name of `member`, as a template's `pot.total` does.
    pub(super) fn link_by_name(&mut self, from: Origin, member: SymbolId, rule: &'static LinkRule) {
        if let Some(name) = self.symbol(member).member_name {
            self.refer(from, Target::Member(name), Confidence::Name, rule);
        }
    }

    fn refer(&mut self, from: Origin, to: Target, confidence: Confidence, rule: &'static LinkRule) {
        let mut reference = Reference::new(from.symbol, to, from.line, ReferenceKind::Framework, confidence);
        reference.rule = Some(rule);
        self.references.push(reference);
    }

    /// Offers `symbol` under a key, in which a [`HOLE`](super::program::HOLE) is a computed part.
    pub(super) fn provide(&mut self, space: Space, key: impl Into<String>, symbol: SymbolId) {
        self.provided.entry((self.ecosystem, space)).or_default().entry(key.into()).or_default().push(symbol);
    }

    /// Links `from` to all that is, or will be, provided under a key that fits.
    pub(super) fn request(&mut self, space: Space, key: impl Into<String>, from: Origin, rule: &'static LinkRule) {
        self.requests.push(Request { ecosystem: self.ecosystem, space, key: key.into(), from, rule, otherwise: None });
    }

    /// Says that `from` fails unless something outside the tree provides `key`.
    pub(super) fn unmet(&mut self, from: Origin, key: &str, rule: &'static LinkRule) {
        self.explained.unmet.push(UnmetRequest { from: from.symbol, line: from.line, rule, key: key.into() });
    }

    /// A node with no text, in `file`, that passes each use on to what it is linked to.
    pub(super) fn hub(&mut self, name: &str, file: FileId) -> Origin {
        let mut hub = Symbol::new(name, SymbolKind::Variable, file, 1);
        (hub.first_line, hub.last_line, hub.public) = (0, 0, false);
        hub.parent = Some(match file.index().checked_sub(self.program.graph.files().len()) {
            Some(position) => self.resource_ids[&self.resources[position].0.path],
            None => self.program.file_symbol(file),
        });
        Origin { symbol: self.add_symbol(hub), line: 1 }
    }

    /// The hub of all that the ecosystem's framework runs at boot. The first caller says in which file it lies.
    pub(super) fn boot(&mut self, home: FileId) -> Origin {
        if let Some(&boot) = self.boots.get(self.ecosystem) {
            return boot;
        }
        let boot = self.hub("boot", home);
        self.boots.insert(self.ecosystem, boot);
        self.provide("boot", "", boot.symbol);
        boot
    }

    /// The hub of boot, if a description of this ecosystem has made one.
    pub(super) fn booted(&self) -> Option<Origin> {
        self.boots.get(self.ecosystem).copied()
    }

    /// Says that running `from` boots the framework.
    pub(super) fn boots(&mut self, from: Origin, rule: &'static LinkRule) {
        self.request("boot", "", from, rule);
    }

    fn add_symbol(&mut self, symbol: Symbol) -> SymbolId {
        self.symbols.push(symbol);
        SymbolId::new(self.program.symbols.all().len() + self.symbols.len() - 1)
    }

    /// The symbol of the file at `path`, which becomes a node if it is no source code. From then on only links say who
    /// reads it, and what it names. `None` if it cannot be read.
    pub(super) fn resource(&mut self, path: &str) -> Option<SymbolId> {
        if let Some(file) = self.program.graph.find(path) {
            self.explained.texts.insert(file);
            return Some(self.program.file_symbol(file));
        }
        if let Some(&known) = self.resource_ids.get(path) {
            return Some(known);
        }
        let text = self.program.sources.read_text(path).ok()?;
        let mut file = File::new(path, Language::Resource);
        (file.lines, file.found_by_framework) = (line_count(&text), true);
        let file_id = FileId::new(self.program.graph.files().len() + self.resources.len());
        let mut symbol = Symbol::new("", SymbolKind::File, file_id, 1);
        (symbol.last_line, symbol.span) = (file.lines.max(1), 0..text.len() as u32);
        let id = self.add_symbol(symbol);
        self.resources.push((file, text));
        self.resource_ids.insert(path.to_owned(), id);
        Some(id)
    }

    /// Names a file that a description could not read, and so leaves to have unknown readers.
    pub(super) fn not_understood(&mut self, path: &str, detail: String) {
        self.skipped.push(Skipped::new(path, SkipReason::PartlyParsed, detail));
    }

    /// Says that the framework finds `file` by its name or place, and that links say when it runs it.
    pub(super) fn found(&mut self, file: FileId) {
        self.explained.files.insert(file);
    }

    /// Like [`found`](Self::found), and links also show what starts `file`, whichever manifests and scripts name it.
    pub(super) fn explain_names(&mut self, file: FileId) {
        self.found(file);
        self.explained.named.insert(file);
    }

    /// Says that links show what becomes of all that a call is given, or that a decorator is on.
    pub(super) fn explain_call(&mut self, call: Call<'_>) {
        let (file, span) = (call.site.file, self.program.span(call.site));
        let lines = self.program.line_at(file, span.start)..=self.program.line_at(file, span.end);
        self.explained.calls.entry((file, call.name.into())).or_default().push(lines);
    }

    /// Says that links show all that the framework does with a class because of its bases.
    pub(super) fn explain_bases(&mut self, class: SymbolId) {
        self.explained.classes.insert(class);
    }

    /// Says that a term only hands what it names to the framework, so that running it runs none of that.
    pub(super) fn registers(&mut self, site: Site, rule: &'static LinkRule) {
        let program = self.program;
        // The span of a member is only its name.
        let mut qualifiers = std::iter::successors(Some(site), |&site| program.qualifier(site));
        let start = qualifiers.by_ref().last().map_or(0, |first| program.span(first).start);
        self.registered.push((site.file, Span { start, end: program.span(site).end }, rule));
    }

    /// Links a class to those of its methods and inner classes, inherited ones too, that are among `members`.
    pub(super) fn call_back(&mut self, class: SymbolId, members: &str, rule: &'static LinkRule) {
        let (program, from) = (self.program, self.origin(class));
        for &ancestor in &program.lineage(class).classes {
            for member in program.symbols.children(ancestor) {
                let symbol = program.symbols.get(member);
                if (is_callable(symbol) || symbol.kind == SymbolKind::Class) && is_any_name(&symbol.name, members) {
                    self.link(from, member, rule);
                }
            }
        }
    }
}
