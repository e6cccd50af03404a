//! The sketches of a tree, joined by the symbol graph.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;

use depgraph_core::{
    Confidence, FileId, Graph, Reference, SkipReason, Skipped, Symbol, SymbolId, SymbolKind, Symbols, Target,
};
use rustc_hash::FxHashMap;

use super::frameworks::{Argument, Family};
use super::sketch::sketch;
use crate::facts::Span;
use crate::facts::sketch::{Binding, Form, Item, Sketch, Term, TermId};
use crate::text::LineTable;
use crate::{Sources, ecosystem};

/// A term of some file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Site {
    pub file: FileId,
    pub id: TermId,
}

impl Site {
    pub(super) fn with(self, id: TermId) -> Self {
        Self { id, ..self }
    }
}

/// A call, taken apart.
#[derive(Clone, Copy)]
pub(super) struct Call<'p> {
    pub site: Site,
    pub callee: Site,
    /// The last word of the callee.
    pub name: &'p str,
    pub receiver: Option<Site>,
    pub items: &'p [Item],
}

struct Index {
    lines: LineTable,
    /// By the offset of the name.
    references: FxHashMap<u32, SymbolId>,
    /// By the offset of the callee's name.
    calls: FxHashMap<u32, TermId>,
    /// By where they start.
    functions: Vec<(u32, TermId)>,
    /// The call or list that holds each term.
    parents: Vec<TermId>,
}

pub(super) struct Program<'p> {
    pub(super) graph: &'p Graph,
    pub(super) symbols: &'p Symbols,
    sources: &'p Sources,
    /// The files that mention HTTP.
    given: Vec<Option<&'p Sketch>>,
    /// Others, once a constant or a call of theirs is wanted.
    demanded: Vec<OnceCell<Sketch>>,
    indexes: Vec<OnceCell<Index>>,
    texts: Vec<OnceCell<String>>,
    /// The first limit that each file went beyond.
    limits: RefCell<BTreeMap<FileId, String>>,
}

static OTHER: Term = Term { form: Form::Other, span: Span { start: 0, end: 0 } };

impl<'p> Program<'p> {
    /// `sketches` has an entry for each file of the graph.
    pub(super) fn new(
        graph: &'p Graph,
        symbols: &'p Symbols,
        sources: &'p Sources,
        sketches: Vec<Option<&'p Sketch>>,
    ) -> Self {
        fn cells<T>(count: usize) -> Vec<OnceCell<T>> {
            std::iter::repeat_with(OnceCell::new).take(count).collect()
        }
        let count = sketches.len();
        Self {
            graph,
            symbols,
            sources,
            given: sketches,
            demanded: cells(count),
            indexes: cells(count),
            texts: cells(count),
            limits: RefCell::default(),
        }
    }

    /// Records that a limit cut the reading of `site` short.
    pub(super) fn reach_limit(&self, site: Site, what: &str) {
        self.limits.borrow_mut().entry(site.file).or_insert_with(|| format!("line {}: {what}", self.line(site)));
    }

    /// The files whose routes or requests may be incomplete.
    pub(super) fn limits(&self) -> Vec<Skipped> {
        let mut limits = self.limits.take();
        for file in self.graph.file_ids() {
            let sketch = self.given[file.index()].or(self.demanded[file.index()].get());
            if sketch.is_some_and(|sketch| sketch.is_over_budget) {
                limits.insert(file, "the search for its routes and requests went over the budget of a parse".into());
            }
        }
        let skipped = |(file, detail)| Skipped::new(&self.graph.file(file).path, SkipReason::Limit, detail);
        limits.into_iter().map(skipped).collect()
    }

    /// The files that mention HTTP.
    pub(super) fn files(&self) -> impl Iterator<Item = (FileId, Family)> {
        let given = self.graph.file_ids().filter(|file| self.given[file.index()].is_some());
        given.filter_map(|file| Some((file, Family::of(self.graph.file(file).language)?)))
    }

    pub(super) fn sketch(&self, file: FileId) -> &Sketch {
        self.given[file.index()].unwrap_or_else(|| {
            self.demanded[file.index()].get_or_init(|| {
                let reader = ecosystem::reader(&self.graph.file(file).path);
                reader.and_then(|reader| sketch(reader.dialect, self.text(file), true)).unwrap_or_default()
            })
        })
    }

    pub(super) fn text(&self, file: FileId) -> &str {
        self.texts[file.index()].get_or_init(|| self.sources.read_text(&self.graph.file(file).path).unwrap_or_default())
    }

    pub(super) fn term(&self, site: Site) -> &Term {
        self.sketch(site.file).terms.get(site.id as usize).unwrap_or(&OTHER)
    }

    pub(super) fn form(&self, site: Site) -> &Form {
        &self.term(site).form
    }

    pub(super) fn line(&self, site: Site) -> u32 {
        self.index(site.file).lines.line_at(self.term(site).span.start)
    }

    pub(super) fn parent(&self, site: Site) -> Option<Site> {
        self.index(site.file)
            .parents
            .get(site.id as usize)
            .filter(|&&parent| parent != 0)
            .map(|&parent| site.with(parent))
    }

    pub(super) fn calls(&self, file: FileId) -> impl Iterator<Item = Call<'_>> {
        (0..self.sketch(file).terms.len() as TermId).filter_map(move |id| self.call(Site { file, id }))
    }

    pub(super) fn call(&self, site: Site) -> Option<Call<'_>> {
        let Form::Call(callee, items) = self.form(site) else { return None };
        let (name, receiver) = match self.form(site.with(*callee)) {
            Form::Name(name) => (name.as_str(), None),
            Form::Member(of, name) => (name.as_str(), Some(site.with(*of))),
            _ => ("", None),
        };
        Some(Call { site, callee: site.with(*callee), name, receiver, items })
    }

    pub(super) fn argument(&self, call: Call<'_>, which: Argument) -> Option<Site> {
        let mut positional = call.items.iter().filter(|item| item.key.is_none()).map(|item| call.site.with(item.value));
        match which {
            Argument::At(position) => positional.nth(position),
            Argument::Last => positional.next_back(),
            Argument::NamedOrAt(key, position) => {
                self.argument(call, Argument::Named(key)).or_else(|| positional.nth(position))
            }
            Argument::Named(key) => {
                keyed(call.site, call.items, key).or_else(|| positional.find_map(|options| self.entry(options, key)))
            }
        }
    }

    /// The value under `key`, if the term is an object or is a name for one.
    pub(super) fn entry(&self, object: Site, key: &str) -> Option<Site> {
        let named = matches!(self.form(object), Form::Name(_)).then(|| self.value_of(object)).flatten();
        let object = named.unwrap_or(object);
        if let Form::List(items) = self.form(object) { keyed(object, items, key) } else { None }
    }

    /// What was assigned to a name or member, here or in the file that defines it.
    pub(super) fn value_of(&self, site: Site) -> Option<Site> {
        let Term { form: form @ (Form::Name(name) | Form::Member(_, name)), span } = self.term(site) else {
            return None;
        };
        let is_member = matches!(form, Form::Member(..));
        let namesakes = |file: FileId, name: &str, before: u32| {
            let bindings = &self.sketch(file).bindings;
            let start = bindings.partition_point(|binding| binding.name.as_str() < name);
            let end = bindings.partition_point(|binding| (binding.name.as_str(), binding.at) <= (name, before));
            bindings[start..end].iter().rev()
        };
        let is_local = |binding: &&Binding| binding.reach.end != u32::MAX && binding.reach.contains(span.start);
        if let Some(local) = namesakes(site.file, name, span.start).find(is_local).filter(|_| !is_member) {
            return Some(site.with(local.value));
        }
        let defined = self.symbol(site).map(|id| self.symbols.get(id)).filter(|symbol| symbol.kind != SymbolKind::File);
        if let Some(symbol) = defined {
            let mut bindings =
                namesakes(symbol.file, &symbol.name, u32::MAX).filter(|binding| binding.reach.end == u32::MAX);
            if let Some(binding) = bindings.next_back() {
                return Some(Site { file: symbol.file, id: binding.value });
            }
        }
        if let Form::Member(of, _) = *form
            && matches!(self.form(site.with(of)), Form::Name(_))
            && let Some(entry) = self.entry(site.with(of), name)
        {
            return Some(entry);
        }
        let is_own = |binding: &&Binding| binding.is_member == is_member && binding.reach.end == u32::MAX;
        namesakes(site.file, name, u32::MAX).rfind(is_own).map(|binding| site.with(binding.value))
    }

    /// The definition that a name or member refers to, or that a string names.
    pub(super) fn symbol(&self, site: Site) -> Option<SymbolId> {
        let (Term { form, span }, references) = (self.term(site), &self.index(site.file).references);
        match form {
            Form::Name(_) | Form::Member(..) => references.get(&span.start).copied(),
            Form::Joined(_) => (span.start..span.end).rev().find_map(|offset| references.get(&offset).copied()),
            _ => None,
        }
    }

    /// The innermost definition around a term.
    pub(super) fn owner(&self, site: Site) -> Option<SymbolId> {
        self.symbols.at(site.file, self.line(site))
    }

    /// The function that a term is, or names.
    pub(super) fn function(&self, site: Site) -> Option<Site> {
        let is_function = |site: &Site| matches!(self.form(*site), Form::Function(_));
        let defined = || {
            let symbol = self.symbols.get(self.symbol(site)?);
            Some(symbol).filter(|symbol| is_callable(symbol)).and_then(|symbol| self.function_of(symbol))
        };
        Some(site).filter(is_function).or_else(defined).or_else(|| self.value_of(site).filter(is_function))
    }

    pub(super) fn function_of(&self, symbol: &Symbol) -> Option<Site> {
        let functions = &self.index(symbol.file).functions;
        let &(start, id) = functions.get(functions.partition_point(|&(start, _)| start < symbol.span.start))?;
        (start < symbol.span.end).then_some(Site { file: symbol.file, id })
    }

    pub(super) fn function_at(&self, file: FileId, start: u32) -> Option<Site> {
        let functions = &self.index(file).functions;
        functions.binary_search_by_key(&start, |&(start, _)| start).ok().map(|at| Site { file, id: functions[at].1 })
    }

    /// The terms that name a function, each with the call that it is the callee or an argument of.
    pub(super) fn uses_of(&self, function: Site) -> impl Iterator<Item = Call<'_>> {
        let owner = self.owner(function).filter(|&owner| self.function_of(self.symbols.get(owner)) == Some(function));
        let references = owner.into_iter().flat_map(|owner| self.symbols.references_to(Target::Symbol(owner)));
        references.filter(|reference| !matches!(reference.kind, depgraph_core::ReferenceKind::Import)).filter_map(
            |reference| {
                let file = self.symbols.get(reference.from).file;
                self.call(Site { file, id: *self.index(file).calls.get(&reference.offset)? })
            },
        )
    }

    fn index(&self, file: FileId) -> &Index {
        self.indexes[file.index()].get_or_init(|| {
            let sketch = self.sketch(file);
            let (mut calls, mut functions, mut parents) =
                (FxHashMap::default(), Vec::new(), vec![0; sketch.terms.len()]);
            for (id, term) in (0..).zip(&sketch.terms) {
                let (callee, items) = match &term.form {
                    Form::Call(callee, items) => (Some(*callee), &items[..]),
                    Form::List(items) => (None, &items[..]),
                    Form::Function(_) => {
                        functions.push((term.span.start, id));
                        continue;
                    }
                    _ => continue,
                };
                for part in items.iter().map(|item| item.value).chain(callee).filter(|&part| part != 0) {
                    parents[part as usize] = id;
                    if callee.is_some() && matches!(sketch.terms[part as usize].form, Form::Name(_) | Form::Member(..))
                    {
                        calls.insert(sketch.terms[part as usize].span.start, id);
                    }
                }
            }
            functions.sort_unstable();
            let target = |reference: &Reference| match reference.to {
                Target::Symbol(to) if reference.confidence != Confidence::Name => Some((reference.offset, to)),
                _ => None,
            };
            let mut references = FxHashMap::default();
            for (offset, to) in
                self.symbols.in_file(file).flat_map(|id| self.symbols.references_from(id)).filter_map(target)
            {
                references.entry(offset).or_insert(to);
            }
            Index { lines: LineTable::new(&sketch.line_lengths), references, calls, functions, parents }
        })
    }
}

pub(super) fn is_callable(symbol: &Symbol) -> bool {
    matches!(symbol.kind, SymbolKind::Function | SymbolKind::Method | SymbolKind::Constructor)
}

fn keyed(holder: Site, items: &[Item], key: &str) -> Option<Site> {
    items.iter().find(|item| item.key.as_deref() == Some(key)).map(|item| holder.with(item.value))
}
