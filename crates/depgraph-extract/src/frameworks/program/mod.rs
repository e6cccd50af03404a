//! The sketches of a tree, joined by the symbol graph. Descriptions ask it everything that they know of the code.
//!
//! This file has terms and calls. `values` follows names to what they hold, `paths` says which library's name a term
//! or a base class is, and `strings` works out texts.

mod paths;
mod strings;
mod values;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use depgraph_core::{
    Confidence, FileId, Graph, ReferenceKind, SkipReason, Skipped, Symbol, SymbolId, SymbolKind, Symbols, Target,
};
use rustc_hash::FxHashMap;

pub(crate) use self::paths::fits_any;
pub(crate) use self::strings::{HOLE, Strings, method_in};
use crate::facts::sketch::{Form, Item, Sketch, TermId};
use crate::facts::{FileFacts, Span};
use crate::text::LineTable;
use crate::workspace::SourceFile;
use crate::{Sources, ecosystem};

/// A term of some file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Site {
    pub file: FileId,
    pub id: TermId,
}

impl Site {
    /// Another term of the same file.
    pub(crate) fn with(self, id: TermId) -> Self {
        Self { id, ..self }
    }
}

/// A call, taken apart.
#[derive(Clone, Copy)]
pub(crate) struct Call<'p> {
    pub site: Site,
    /// Without its type arguments.
    pub callee: Site,
    /// The last word of the callee.
    pub name: &'p str,
    pub receiver: Option<Site>,
    pub items: &'p [Item],
}

/// Which argument of a call. A named one is also looked for among the keys of an object that is passed.
#[derive(Clone, Copy)]
pub(crate) enum Argument {
    At(usize),
    Named(&'static str),
    /// Only an object at that position is looked into, since another may be a body with a key of the same name.
    NamedOrAt(&'static str, usize),
    Last,
}

struct Index {
    lines: LineTable,
    /// By the offset of the name.
    references: FxHashMap<u32, SymbolId>,
    /// From each offset on, the text belongs to this symbol.
    owners: Vec<(u32, SymbolId)>,
    /// By the offset of the callee's name, or of an argument's.
    calls: FxHashMap<u32, TermId>,
    /// By where they start.
    functions: Vec<(u32, TermId)>,
    /// The term that each is a part of.
    parents: Vec<TermId>,
}

#[derive(Default)]
struct LazyFile {
    sketch: OnceLock<Sketch>,
    index: OnceLock<Index>,
    text: OnceLock<String>,
    imports: OnceLock<FxHashMap<String, paths::Imported>>,
}

pub(crate) struct Program<'p> {
    pub graph: &'p Graph,
    pub symbols: &'p Symbols,
    pub sources: &'p Sources,
    /// Every file of the tree, source code or not, sorted.
    pub paths: &'p [String],
    pub files: &'p [SourceFile],
    /// For each file.
    ecosystems: Vec<&'static str>,
    lazy: Vec<LazyFile>,
    lineages: Mutex<FxHashMap<SymbolId, Arc<paths::Lineage>>>,
    /// The first limit that each file went beyond.
    limits: Mutex<BTreeMap<FileId, String>>,
}

impl<'p> Program<'p> {
    /// `graph` was linked from `files`, and has `symbols`.
    pub(crate) fn new(
        sources: &'p Sources,
        paths: &'p [String],
        files: &'p [SourceFile],
        graph: &'p Graph,
        symbols: &'p Symbols,
    ) -> Self {
        let lazy = files.iter().map(|_| LazyFile::default()).collect();
        let ecosystems = files.iter().map(|file| ecosystem::feature(&file.path).unwrap_or_default()).collect();
        let (lineages, limits) = Default::default();
        Self { graph, symbols, sources, paths, files, ecosystems, lazy, lineages, limits }
    }

    /// Records that a limit cut the reading of `site` short.
    pub(crate) fn reach_limit(&self, site: Site, what: &str) {
        let mut limits = self.limits.lock().unwrap_or_else(PoisonError::into_inner);
        limits.entry(site.file).or_insert_with(|| format!("line {}: {what}", self.line(site)));
    }

    /// The files whose links may be incomplete.
    pub(crate) fn limits(&self) -> Vec<Skipped> {
        let limits = self.limits.lock().unwrap_or_else(PoisonError::into_inner);
        limits.iter().map(|(&file, detail)| Skipped::new(self.path(file), SkipReason::Limit, detail)).collect()
    }

    pub(crate) fn path(&self, file: FileId) -> &'p str {
        &self.graph.file(file).path
    }

    /// The name of the file's ecosystem, which is that of its Cargo feature.
    pub(crate) fn ecosystem(&self, file: FileId) -> &'static str {
        self.ecosystems.get(file.index()).copied().unwrap_or_default()
    }

    /// The source files of an ecosystem.
    pub(crate) fn files(&self, ecosystem: &str) -> impl Iterator<Item = FileId> {
        self.graph.file_ids().filter(move |&file| self.ecosystem(file) == ecosystem)
    }

    pub(crate) fn facts(&self, file: FileId) -> &'p FileFacts {
        &self.files[file.index()].facts
    }

    /// Whether a name in the file, or a word in one of its strings, is `wanted`. It is cheap, and unpacks no sketch.
    pub(crate) fn mentions(&self, file: FileId, wanted: impl FnMut(&str) -> bool) -> bool {
        self.facts(file).names.iter().any(wanted)
    }

    pub(crate) fn sketch(&self, file: FileId) -> &Sketch {
        self.lazy[file.index()].sketch.get_or_init(|| self.facts(file).sketch.unpack())
    }

    /// The file's text, to quote from.
    pub(crate) fn source(&self, file: FileId) -> &str {
        self.lazy[file.index()].text.get_or_init(|| self.sources.read_text(self.path(file)).unwrap_or_default())
    }

    pub(crate) fn form(&self, site: Site) -> Form<'_> {
        self.sketch(site.file).form(site.id)
    }

    pub(crate) fn span(&self, site: Site) -> Span {
        self.sketch(site.file).span(site.id)
    }

    /// The word of a name, a member or a literal.
    pub(crate) fn word(&self, site: Site) -> Option<&str> {
        let (Form::Name(word) | Form::Member(_, word) | Form::Text(word)) = self.form(site) else { return None };
        Some(word)
    }

    /// The line of a term. That of a method call is the line of the method's name.
    pub(crate) fn line(&self, site: Site) -> u32 {
        let named = self.call(site).map(|call| call.callee).filter(|callee| callee.id != 0);
        self.line_at(site.file, self.span(named.unwrap_or(site)).start)
    }

    pub(crate) fn line_at(&self, file: FileId, offset: u32) -> u32 {
        self.index(file).lines.line_at(offset)
    }

    /// The call, list, string or member that a term is a part of.
    pub(crate) fn parent(&self, site: Site) -> Option<Site> {
        let parent = self.index(site.file).parents.get(site.id as usize).filter(|&&parent| parent != 0);
        parent.map(|&parent| site.with(parent))
    }

    /// Every term of a file, each after its parts.
    pub(crate) fn terms(&self, file: FileId) -> impl Iterator<Item = Site> + use<> {
        (1..self.sketch(file).terms.len() as TermId).map(move |id| Site { file, id })
    }

    /// Every call of a file, decorations too, each after the calls inside it.
    pub(crate) fn calls(&self, file: FileId) -> impl Iterator<Item = Call<'_>> {
        self.terms(file).filter_map(|site| self.call(site))
    }

    /// The decorators, annotations and attributes of a file. The [`owner`](Self::owner) of each is what it is on.
    pub(crate) fn decorations(&self, file: FileId) -> impl Iterator<Item = Call<'_>> {
        self.sketch(file).decorations.iter().filter_map(move |&id| self.call(Site { file, id }))
    }

    /// The decorator, annotation or attribute called `name` on a definition.
    pub(crate) fn decoration(&self, on: SymbolId, name: &str) -> Option<Call<'_>> {
        self.decorations(self.symbols.get(on).file).find(|call| call.name == name && self.owner(call.site) == on)
    }

    pub(crate) fn call(&self, site: Site) -> Option<Call<'_>> {
        let Form::Call(callee, items) = self.form(site) else { return None };
        let callee = self.without_type_arguments(site.with(callee));
        let (name, receiver) = match self.form(callee) {
            Form::Name(name) => (name.rsplit('\\').next().unwrap_or(name), None),
            Form::Member(of, name) => (name, Some(site.with(of))),
            _ => ("", None),
        };
        Some(Call { site, callee, name, receiver, items })
    }

    /// What a member is asked of.
    pub(crate) fn qualifier(&self, site: Site) -> Option<Site> {
        if let Form::Member(of @ 1.., _) = self.form(site) { Some(site.with(of)) } else { None }
    }

    fn without_type_arguments(&self, site: Site) -> Site {
        if let Form::Generic(of, _) = self.form(site) { site.with(of) } else { site }
    }

    pub(crate) fn argument(&self, call: Call<'_>, which: Argument) -> Option<Site> {
        let mut positional = call.items.iter().filter(|item| item.key == 0).map(|item| call.site.with(item.value));
        match which {
            Argument::At(position) => positional.nth(position),
            Argument::Last => positional.next_back(),
            Argument::NamedOrAt(key, position) => {
                let placed = || positional.nth(position).map(|given| self.entry(given, key).unwrap_or(given));
                self.keyed(call.site, call.items, key).or_else(placed)
            }
            Argument::Named(key) => self
                .keyed(call.site, call.items, key)
                .or_else(|| positional.find_map(|options| self.entry(options, key))),
        }
    }

    fn keyed(&self, holder: Site, items: &[Item], key: &str) -> Option<Site> {
        let item = items.iter().find(|item| item.key != 0 && self.word(holder.with(item.key)) == Some(key));
        item.map(|item| holder.with(item.value))
    }

    /// The symbol that stands for a whole file.
    pub(crate) fn file_symbol(&self, file: FileId) -> SymbolId {
        self.symbols.in_file(file).next().expect("a file is its own first symbol")
    }

    /// The definitions in a file.
    pub(crate) fn definitions(&self, file: FileId) -> impl Iterator<Item = (SymbolId, &'p Symbol)> + use<'p> {
        let symbols = self.symbols;
        symbols.in_file(file).skip(1).map(move |id| (id, symbols.get(id)))
    }

    /// The definition called `name` directly inside a file or a type.
    pub(crate) fn child(&self, parent: SymbolId, name: &str) -> Option<SymbolId> {
        self.symbols.children(parent).filter(|&child| &*self.symbols.get(child).name == name).last()
    }

    /// The innermost definition around a term, or else its file.
    pub(crate) fn owner(&self, site: Site) -> SymbolId {
        self.owner_at(site.file, self.span(site).start)
    }

    pub(crate) fn owner_at(&self, file: FileId, offset: u32) -> SymbolId {
        let owners = &self.index(file).owners;
        owners[owners.partition_point(|&(start, _)| start <= offset) - 1].1
    }

    /// The innermost type around a term.
    pub(crate) fn class_around(&self, site: Site) -> Option<SymbolId> {
        let mut around = std::iter::successors(Some(self.owner(site)), |&id| self.symbols.get(id).parent);
        around.find(|&id| is_type(self.symbols.get(id)))
    }

    /// Whether a term lies in code that only tests need.
    pub(crate) fn is_test(&self, site: Site) -> bool {
        self.graph.is_test_only(site.file) || self.symbols.get(self.owner(site)).test
    }

    fn index(&self, file: FileId) -> &Index {
        self.lazy[file.index()].index.get_or_init(|| {
            let sketch = self.sketch(file);
            let (mut calls, mut functions) = (FxHashMap::default(), Vec::new());
            let mut parents = vec![0; sketch.terms.len()];
            for id in 0..sketch.terms.len() as TermId {
                let (operand, items) = match sketch.form(id) {
                    Form::Call(of, items) | Form::Generic(of, items) => (of, items),
                    Form::List(items) | Form::Joined(items) | Form::Either(items) => (0, items),
                    Form::Member(of, _) => (of, &[][..]),
                    Form::Function(_) => {
                        functions.push((sketch.span(id).start, id));
                        continue;
                    }
                    _ => continue,
                };
                for part in items.iter().map(|item| item.value).chain([operand]).filter(|&part| part != 0) {
                    parents[part as usize] = id;
                    let named = self.without_type_arguments(Site { file, id: part }).id;
                    if matches!(
                        (sketch.form(id), sketch.form(named)),
                        (Form::Call(..), Form::Name(_) | Form::Member(..))
                    ) {
                        calls.insert(sketch.span(named).start, id);
                    }
                }
            }
            functions.sort_unstable();
            let lines = LineTable::new(&self.facts(file).line_lengths);
            Index { lines, references: self.targets(file), owners: self.owners(file), calls, functions, parents }
        })
    }

    fn targets(&self, file: FileId) -> FxHashMap<u32, SymbolId> {
        let mut targets = FxHashMap::default();
        for reference in self.symbols.in_file(file).flat_map(|id| self.symbols.references_from(id)) {
            if let Target::Symbol(to) = reference.to
                && reference.confidence != Confidence::Name
                && reference.kind != ReferenceKind::Override
            {
                targets.entry(reference.offset).or_insert(to);
            }
        }
        targets
    }

    fn owners(&self, file: FileId) -> Vec<(u32, SymbolId)> {
        let whole = self.file_symbol(file);
        let mut inner: Vec<_> = self.definitions(file).filter(|(_, symbol)| !symbol.span.is_empty()).collect();
        inner.sort_by_key(|(_, symbol)| (symbol.span.start, std::cmp::Reverse(symbol.span.end)));
        let (mut owners, mut open) = (vec![(0, whole)], Vec::<(SymbolId, &Symbol)>::new());
        for next in inner.into_iter().map(Some).chain([None]) {
            let start = next.map_or(u32::MAX, |(_, symbol)| symbol.span.start);
            while let Some((_, closed)) = open.pop_if(|(_, symbol)| symbol.span.end <= start) {
                let from = closed.span.end.max(owners.last().map_or(0, |&(offset, _)| offset));
                owners.push((from, open.last().map_or(whole, |&(id, _)| id)));
            }
            owners.extend(next.map(|(id, _)| (start, id)));
            open.extend(next);
        }
        owners
    }
}

pub(crate) fn is_callable(symbol: &Symbol) -> bool {
    matches!(symbol.kind, SymbolKind::Function | SymbolKind::Method | SymbolKind::Constructor)
}

pub(crate) fn is_type(symbol: &Symbol) -> bool {
    matches!(symbol.kind, SymbolKind::Class | SymbolKind::Interface)
}
