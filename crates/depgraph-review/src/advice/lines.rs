//! The lines that a change touches. They come from the graph, and the files' texts are only quoted.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::traits::ImportEffect;
use depgraph_core::{
    Confidence, Edge, EdgeKind, FileId, Link, Location, Reference, ReferenceKind, SymbolId, SymbolKind, Symbols,
    Target, excerpt,
};

use super::names_ignore_place;
use crate::finding::place;
use crate::structure::Structure;

pub struct Lines<'a> {
    pub structure: &'a Structure<'a>,
    read: &'a dyn Fn(&str) -> Option<String>,
    texts: RefCell<BTreeMap<FileId, Vec<String>>>,
}

/// The definition that a reference names by the language's rules.
pub fn named(reference: &Reference) -> Option<SymbolId> {
    match reference.to {
        Target::Symbol(id)
            if reference.confidence == Confidence::Exact && reference.kind != ReferenceKind::Framework =>
        {
            Some(id)
        }
        _ => None,
    }
}

pub fn references_in(symbols: &Symbols, file: FileId) -> impl Iterator<Item = &Reference> {
    symbols.in_file(file).flat_map(|id| symbols.references_from(id))
}

/// Whether `used` is the `Shop` of `Shop::Cart`, where the file of `Cart` opens `Shop` too. It then needs no other file.
fn is_shared_namespace(symbols: &Symbols, used: &Reference) -> bool {
    let Some(outer) = named(used) else { return false };
    let next = used.offset as usize + symbols.get(outer).name.len() + "::".len();
    let mut inner = symbols.references_from(used.from).filter(|other| other.offset as usize == next).filter_map(named);
    let is_opening = |id| symbols.get(id).name == symbols.get(outer).name;
    inner.any(|inner| {
        symbols.get(inner).kind != SymbolKind::Method && symbols.in_file(symbols.get(inner).file).any(is_opening)
    })
}

impl<'a> Lines<'a> {
    pub fn new(structure: &'a Structure<'a>, read: &'a dyn Fn(&str) -> Option<String>) -> Self {
        Self { structure, read, texts: RefCell::default() }
    }

    pub fn quote(&self, file: FileId, line: u32) -> Location {
        let path = self.structure.path(file);
        let mut texts = self.texts.borrow_mut();
        let read = || (self.read)(path).unwrap_or_default().lines().map(str::to_owned).collect();
        let text = texts.entry(file).or_insert_with(read).get((line as usize).saturating_sub(1));
        place(path, line, text.map(|text| excerpt(text)).unwrap_or_default())
    }

    /// All that has to go for a link between files to go. Where names need no import, that is each use, not the first.
    pub fn behind(&self, link: &Link) -> Vec<Location> {
        let structure = self.structure;
        let (from, to) = (structure.file(link.from), structure.file(link.to));
        let mut places = structure.places(structure.files, link);
        let needs_imports = structure.graph.file(from).traits.loading.import != ImportEffect::Names;
        let Some(symbols) = structure.graph.symbols().filter(|_| !needs_imports) else { return places };
        // A class that several files open is one name, whichever of them a reference leads to.
        let is_class = |&id: &SymbolId| symbols.get(id).kind == SymbolKind::Class;
        let mut classes: BTreeSet<_> =
            symbols.in_file(to).filter(is_class).map(|id| symbols.qualified_name(id)).collect();
        // A class that the file only reopens, such as `String`, makes no part of the link.
        if names_ignore_place(structure.graph.file(to)) {
            let firsts = references_in(symbols, from).filter(|used| places.iter().any(|first| first.line == used.line));
            let linking: BTreeSet<_> = firsts.filter_map(named).map(|id| symbols.qualified_name(id)).collect();
            classes.retain(|class| linking.contains(class));
        }
        let is_behind = |id: SymbolId| match symbols.get(id).kind {
            SymbolKind::Method | SymbolKind::Constructor => false,
            SymbolKind::Class => classes.contains(&symbols.qualified_name(id)),
            _ => symbols.get(id).file == to,
        };
        let is_code = |used: &&Reference| {
            !matches!(used.kind, ReferenceKind::String | ReferenceKind::Mock) && !symbols.get(used.from).test
        };
        let uses = references_in(symbols, from).filter(is_code).filter(|used| named(used).is_some_and(is_behind));
        let uses = uses.filter(|used| !is_shared_namespace(symbols, used));
        places.extend(uses.map(|used| self.quote(from, used.line)));
        in_order(places)
    }

    /// The statements of `edge` that say where its target is.
    pub fn naming(&self, edge: &Edge) -> Vec<Location> {
        let structure = self.structure;
        let is_named_apart = names_ignore_place(structure.graph.file(edge.to));
        let loads_file = |line| {
            let Some(symbols) = structure.graph.symbols() else { return true };
            let is_file = |id| symbols.get(id).kind == SymbolKind::File && symbols.get(id).file == edge.to;
            references_in(symbols, edge.from).any(|used| used.line == line && named(used).is_some_and(is_file))
        };
        let statements = edge.evidence.iter().filter(|one| !matches!(one.kind, EdgeKind::Http | EdgeKind::Framework));
        let statements = statements.filter(|one| !is_named_apart || loads_file(one.line));
        statements.map(|one| structure.place(edge.from, one)).collect()
    }

    /// The imports of the package in `folder`, which has `files`. The graph has only the uses of its names.
    pub fn importing(&self, folder: &str, files: &[FileId]) -> Vec<Location> {
        let graph = self.structure.graph;
        let users: BTreeSet<_> = files.iter().flat_map(|&file| graph.edges_to(file)).map(|edge| edge.from).collect();
        let mut imports = Vec::new();
        for user in users {
            let text = (self.read)(self.structure.path(user)).unwrap_or_default();
            imports.extend(package_imports(&text).map(|(line, path)| (user, line, path.to_owned())));
        }
        // The path of a package ends like its folder, as far back as the folder of its module.
        let likeness = |path: &&String| path.rsplit('/').zip(folder.rsplit('/')).take_while(|(a, b)| a == b).count();
        let wanted = imports.iter().map(|(_, _, path)| path).filter(|path| likeness(path) > 0).max_by_key(likeness);
        imports
            .iter()
            .filter(|(_, _, path)| Some(path) == wanted)
            .map(|&(user, line, _)| self.quote(user, line))
            .collect()
    }

    /// The lines that spell out `module` on their way to one of `targets`: mock targets, settings, qualified names.
    pub fn spelling(&self, targets: impl Iterator<Item = SymbolId>, module: &str) -> Vec<Location> {
        let Some(symbols) = self.structure.graph.symbols() else { return Vec::new() };
        let may_spell = |used: &&Reference| {
            let is_of_file = named(used).is_some_and(|id| symbols.get(id).kind == SymbolKind::File);
            is_of_file || matches!(used.kind, ReferenceKind::String | ReferenceKind::Mock | ReferenceKind::Framework)
        };
        let uses = targets.flat_map(|id| symbols.references_to(Target::Symbol(id))).filter(may_spell);
        let uses = uses.filter(|used| !matches!(used.kind, ReferenceKind::Import | ReferenceKind::ReExport));
        let places = uses.map(|used| self.quote(symbols.get(used.from).file, used.line));
        places.filter(|place| place.text.replace('/', ".").contains(module)).collect()
    }
}

/// The line and path of each import of a Go file. They all come before its first definition.
fn package_imports(text: &str) -> impl Iterator<Item = (u32, &str)> {
    let is_definition = |line: &str| ["func ", "type ", "var ", "const "].iter().any(|start| line.starts_with(start));
    let head = (1..).zip(text.lines()).take_while(move |(_, line)| !is_definition(line));
    head.filter_map(|(number, line)| Some((number, line.split("//").next()?.split(['"', '`']).nth(1)?)))
}

/// By file and line, each once. Of two texts for a line, the first stays.
pub fn in_order(mut places: Vec<Location>) -> Vec<Location> {
    places.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
    places.dedup_by(|a, b| (&a.file, a.line) == (&b.file, b.line));
    places
}
