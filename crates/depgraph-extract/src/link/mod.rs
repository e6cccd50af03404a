//! Resolves the facts of all files against each other. Nothing here knows a language.
//!
//! 1. Each ecosystem's resolver locates the imports, and the scopes become hash tables (`tables`).
//! 2. Aliases and globs are resolved, dependencies first, with an explicit stack (`aliases`).
//! 3. Supertypes and the types of definitions are settled in rounds. A round reads only the results of the one
//!    before, so threads cannot change the answer (`rounds`, `hierarchy`).
//! 4. Each file's expressions are evaluated in one forward pass (`evaluate`, by way of `lookup` and `infer`), which
//!    gives its edges (`edges`), its definitions (`symbols`) and its references (`references`). These name a
//!    definition by its file and its position there, so an edit changes nothing in the results for other files.
//! 5. The definitions are numbered, and the files' results joined (`assemble`).
//!
//! Many uses of many definitions cost their sum and not their product (`overloads`, `fan_out`).

mod additions;
mod aliases;
mod assemble;
mod chains;
mod conformance;
mod conversions;
mod declarations;
mod edges;
mod erasure;
mod escapes;
mod evaluate;
mod evaluated;
mod expansions;
mod extensions;
mod fan_out;
mod glob_index;
mod handovers;
mod hierarchy;
mod infer;
mod lookup;
mod numbering;
mod outline;
mod overloads;
mod pasted;
mod patches;
mod references;
mod rounds;
mod signatures;
mod symbols;
mod tables;
mod value;

use std::sync::{Arc, OnceLock};

use depgraph_core::{File, FileId, GraphBuilder};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use self::assemble::FileSymbols;
pub use self::chains::{Chain, ChainLink, Receiver};
use self::conformance::Interfaces;
use self::edges::FileEdges;
use self::glob_index::Definers;
use self::hierarchy::Hierarchy;
use self::numbering::{MemberNames, Numbering};
use self::outline::Outline;
use self::overloads::Overloads;
use self::signatures::Signatures;
use self::tables::{FileTable, Key, Namespaces};
use self::value::{Entity, Value};
use crate::ecosystem::{ECOSYSTEMS, Resolver, Rules};
use crate::facts::{Definition, FileFacts, Flags, Limit};
use crate::workspace::Workspace;

/// Gives the facts of these files at full depth.
pub(crate) type FullFacts<'a> = &'a (dyn Fn(&[FileId]) -> Vec<Option<Arc<FileFacts>>> + Sync);

pub(crate) struct Options<'a> {
    pub symbols: bool,
    pub chains: bool,
    pub erasure: Option<FullFacts<'a>>,
}

struct Linker<'w> {
    workspace: &'w Workspace<'w>,
    /// One for each of [`ECOSYSTEMS`] that has files.
    resolvers: &'w [Option<Box<dyn Resolver + 'w>>],
    /// The standard library of each of [`ECOSYSTEMS`], once it is needed.
    signatures: Vec<OnceLock<Signatures>>,
    with_symbols: bool,
    /// What a namespace or a scope holds.
    unknown: Value,
    tables: Vec<FileTable>,
    namespaces: Namespaces,
    hierarchy: Hierarchy,
    overloads: Overloads,
    /// The names of all methods and fields, once an extension has to be told from them.
    member_keys: OnceLock<FxHashSet<Key>>,
    /// The literals that may be no text, once an argument's type has to be told.
    other_literals: OnceLock<FxHashSet<u32>>,
    /// Known once references are wanted.
    member_names: OnceLock<MemberNames>,
    interfaces: OnceLock<Interfaces>,
    /// Known once a name has to be looked up through many globs.
    definers: OnceLock<Definers>,
}

pub(crate) fn link(workspace: &Workspace<'_>, options: &Options<'_>) -> (GraphBuilder, Vec<Chain>) {
    let mut members = vec![Vec::new(); ECOSYSTEMS.len()];
    for (index, file) in workspace.files().iter().enumerate() {
        members[file.reader.ecosystem].push(FileId::new(index));
    }
    let resolvers: Vec<_> = (ECOSYSTEMS, &members)
        .into_par_iter()
        .map(|(ecosystem, files)| (!files.is_empty()).then(|| (ecosystem.resolver)(workspace, files)))
        .collect();
    let mut linker = Linker {
        workspace,
        resolvers: &resolvers,
        signatures: ECOSYSTEMS.iter().map(|_| OnceLock::new()).collect(),
        with_symbols: options.symbols,
        unknown: Value::default(),
        tables: Vec::new(),
        namespaces: Namespaces::default(),
        hierarchy: Hierarchy::default(),
        overloads: Overloads::default(),
        member_keys: OnceLock::new(),
        other_literals: OnceLock::new(),
        member_names: OnceLock::new(),
        interfaces: OnceLock::new(),
        definers: OnceLock::new(),
    };
    linker.build_tables();
    linker.resolve_aliases();
    linker.settle_types();

    let numbering = options.symbols.then(|| Numbering::new(&linker));
    let (mut edges, (symbols, chains)): (Vec<_>, (Vec<_>, Vec<_>)) = linker
        .file_ids()
        .with_max_len(16)
        .map(|file| linker.finish_file(file, numbering.as_ref(), options.chains))
        .unzip();
    if let Some(full_facts) = options.erasure {
        erasure::mark(&linker, &mut edges, full_facts);
    }

    let mut builder = GraphBuilder::new();
    linker.add_files(&mut builder);
    for (index, edges) in edges.into_iter().enumerate() {
        edges.add_to(FileId::new(index), &mut builder);
    }
    if let Some(numbering) = &numbering {
        assemble::assemble(&linker, numbering, symbols, &mut builder);
    }
    resolvers.iter().flatten().flat_map(|resolver| resolver.packages()).for_each(|one| builder.add_package(one));
    workspace.take_gaps().into_iter().for_each(|gap| builder.add_skipped(gap));
    let tables = linker.tables;
    rayon::spawn(move || drop(tables));
    (builder, chains.into_iter().flatten().collect())
}

impl<'w> Linker<'w> {
    fn file_ids(&self) -> impl IndexedParallelIterator<Item = FileId> + use<> {
        (0..self.workspace.files().len()).into_par_iter().map(FileId::new)
    }

    fn facts(&self, file: FileId) -> &'w FileFacts {
        self.workspace.facts(file)
    }

    fn definition(&self, entity: Entity) -> Option<&'w Definition> {
        let Entity::Definition(file, id) = entity else { return None };
        Some(self.facts(file).definition(id))
    }

    fn table(&self, file: FileId) -> &FileTable {
        &self.tables[file.index()]
    }

    fn ecosystem(&self, file: FileId) -> usize {
        self.workspace.files()[file.index()].reader.ecosystem
    }

    fn rules(&self, file: FileId) -> &'static Rules {
        &ECOSYSTEMS[self.ecosystem(file)].rules
    }

    fn signatures(&self, file: FileId) -> &Signatures {
        let read = || Signatures::parse(self.rules(file).signatures).expect("a test reads every table");
        self.signatures[self.ecosystem(file)].get_or_init(read)
    }

    /// Whether anything that was asked for depends on what the file's calls give.
    fn infers(&self, file: FileId) -> bool {
        self.with_symbols || self.rules(file).types_give_edges
    }

    fn resolver(&self, file: FileId) -> &'w dyn Resolver {
        self.resolvers[self.ecosystem(file)].as_deref().expect("an ecosystem with a file has a resolver")
    }

    /// Reports that `file` may use something that was lost to `limit`.
    fn reached(&self, file: FileId, limit: Limit) {
        self.workspace.reached(self.workspace.path(file), limit);
    }

    fn finish_file(
        &self,
        file: FileId,
        numbering: Option<&Numbering>,
        with_chains: bool,
    ) -> (FileEdges, (FileSymbols, Vec<Chain>)) {
        let edges_from_names = self.rules(file).edges_from_names;
        let auto_imports = self.resolver(file).auto_imports(file);
        if !edges_from_names && numbering.is_none() {
            return (self.import_edges(file, None, &auto_imports), Default::default());
        }
        let (outline, evaluated) = (Outline::new(self.facts(file)), self.evaluate(file));
        let mut edges = self.import_edges(file, Some(&outline), &auto_imports);
        if edges_from_names {
            self.add_name_edges(file, &evaluated, &outline, &mut edges);
        }
        let Some(numbering) = numbering else { return (edges, Default::default()) };
        let chains = if with_chains { self.chains(file, &evaluated, &outline, numbering) } else { Vec::new() };
        (edges, (self.file_symbols(file, &evaluated, &outline, &auto_imports), chains))
    }

    fn add_files(&self, builder: &mut GraphBuilder) {
        let describe = |id: FileId| {
            let source = &self.workspace.files()[id.index()];
            let mut file = File::new(source.path.as_str(), source.reader.dialect.language);
            file.traits = source.reader.dialect.traits;
            file.lines = source.facts.line_count;
            [file.test, file.entry, file.barrel] =
                [Flags::TEST, Flags::ENTRY, Flags::BARREL].map(|flag| source.facts.flags.contains(flag));
            self.resolver(id).describe(id, &mut file);
            (id, file)
        };
        crate::ecosystem::all_traits().for_each(|traits| builder.add_language(traits));
        let mut units = FxHashMap::default();
        for (id, mut file) in self.file_ids().map(describe).collect::<Vec<_>>() {
            let next = units.len() as u32;
            file.unit = file.unit.map(|unit| *units.entry((self.ecosystem(id), unit)).or_insert(next));
            builder.add_file(file);
        }
    }
}
