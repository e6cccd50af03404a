//! The pipeline: discover, load facts, link.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use depgraph_core::{FileId, Graph, SkipReason, Skipped};
use rayon::prelude::*;

use crate::cache::Store;
use crate::cache::linked::{Graphs, Slot, hash_of};
use crate::discover::{Filter, Listing, discover};
use crate::editing::{self, Extracted, Imports};
use crate::facts::Depth;
use crate::frameworks::Explained;
use crate::frameworks::program::Program;
use crate::load::{Loader, Memory, Pass, Request};
use crate::sources::inputs::InputLog;
use crate::workspace::{SourceFile, Workspace};
use crate::{Error, ErrorKind, Sources, ecosystem, frameworks, link, unseen};

const DEFAULT_MAX_FILE_SIZE: u64 = 8 << 20;
/// Offsets are 32 bits, and decoding can triple a file.
const LARGEST_FILE_SIZE: u64 = 1 << 30;

/// Builds a [`Graph`] from [`Sources`].
#[derive(Clone, Debug)]
#[must_use]
#[expect(clippy::struct_excessive_bools, reason = "each is an option of its own")]
pub struct Extractor {
    symbols: bool,
    chains: bool,
    erased_imports: bool,
    http: bool,
    frameworks: bool,
    exclude: Vec<String>,
    include: Vec<String>,
    max_file_size: u64,
    cache_dir: Option<PathBuf>,
    memory: Option<Arc<(Memory, Graphs)>>,
}

/// The result of an extraction.
#[derive(Clone, Debug)]
pub struct Project {
    graph: Arc<Graph>,
    chains: Vec<link::Chain>,
    paths: Vec<String>,
    /// How many files had to be parsed. `None` if nothing had to be linked either.
    parsed: Option<usize>,
    /// Kept only for a tool that edits.
    extracted: Option<Arc<Extracted>>,
}

impl Default for Extractor {
    fn default() -> Self {
        Self::new()
    }
}

impl Extractor {
    /// Extracts the file graph alone, and keeps no cache.
    pub fn new() -> Self {
        Self {
            symbols: false,
            chains: false,
            erased_imports: false,
            http: false,
            frameworks: false,
            exclude: Vec::new(),
            include: Vec::new(),
            max_file_size: DEFAULT_MAX_FILE_SIZE,
            cache_dir: None,
            memory: None,
        }
    }

    /// Also extracts definitions and references, which takes a full parse of every file. File edges stay the same.
    pub fn symbols(self, symbols: bool) -> Self {
        Self { symbols, ..self }
    }

    /// With [`symbols`](Self::symbols), also extracts [`Project::chains`], and keeps what [`Project::with_imports`] needs.
    #[doc(hidden)]
    pub fn chains(self, chains: bool) -> Self {
        Self { chains, ..self }
    }

    /// Marks the TypeScript imports that the compiler erases, where they lie on a cycle between files or folders.
    /// That takes a full parse of those files. Also marks the imports of `.d.ts` and `.pyi` files, which never run.
    pub fn erased_imports(self, erased_imports: bool) -> Self {
        Self { erased_imports, ..self }
    }

    /// Also finds HTTP endpoints and the calls to them, and adds an `http` edge for each match. That takes a full
    /// parse of every file.
    pub fn http(self, http: bool) -> Self {
        Self { http, ..self }
    }

    /// Also follows what frameworks do, with `framework` references and edges, and makes a file of each template or
    /// other resource that they read. It includes [`symbols`](Self::symbols) and [`http`](Self::http).
    pub fn frameworks(self, frameworks: bool) -> Self {
        Self { frameworks, ..self }
    }

    /// Leaves out what matches a pattern in the syntax of `.gitignore`. This wins over [`include`](Self::include).
    pub fn exclude(mut self, pattern: impl Into<String>) -> Self {
        self.exclude.push(pattern.into());
        self
    }

    /// Reads what matches a pattern in the syntax of `.gitignore`, even if it would be ignored or skipped.
    pub fn include(mut self, pattern: impl Into<String>) -> Self {
        self.include.push(pattern.into());
        self
    }

    /// Skips source files over this many bytes. The default is 8 MiB, and the most is 1 GiB.
    pub fn max_file_size(self, bytes: u64) -> Self {
        Self { max_file_size: bytes.min(LARGEST_FILE_SIZE), ..self }
    }

    /// Caches each file's facts, and the graph, in this folder, such as [`default_cache_dir`](crate::default_cache_dir).
    pub fn cache_dir(self, folder: impl Into<PathBuf>) -> Self {
        Self { cache_dir: Some(folder.into()), ..self }
    }

    /// Keeps each file's facts and the graph in memory, shared with this extractor's clones, for later runs on the same tree.
    pub fn keep_in_memory(self) -> Self {
        Self { memory: Some(Arc::default()), ..self }
    }

    /// Analyses the tree. A file that cannot be read is listed in [`Graph::skipped`], and is no error.
    pub fn run(&self, sources: &Sources) -> Result<Project, Error> {
        let filter = Filter::new(&self.exclude, &self.include)?;
        let listing = discover(sources, &filter)?;
        let store = self.cache_dir.as_deref().zip(sources.root()).map(|(folder, root)| Store::open(folder, root));
        let Some(slot) = self.slot(sources, &listing, store.as_ref()) else {
            return self.extract(sources, &filter, listing, store.as_ref());
        };
        if let Some(graph) = slot.get(sources) {
            return Ok(Project { graph, chains: Vec::new(), paths: listing.paths, parsed: None, extracted: None });
        }
        let log = InputLog::default();
        let project = self.extract(&sources.logged(&log), &filter, listing, store.as_ref())?;
        slot.put(log.take(), &project.graph);
        Ok(project)
    }

    /// Where the graph is kept between runs. A tool that edits needs more than the graph, and so has none.
    fn slot<'a>(&'a self, sources: &Sources, listing: &Listing, store: Option<&'a Store>) -> Option<Slot<'a>> {
        let memory = self.memory.as_deref().map(|(_, graphs)| graphs);
        if self.chains || (store.is_none() && memory.is_none()) {
            return None;
        }
        // An overlay has a place of its own, since a diff needs both the working tree and its base.
        let kind = [self.symbols, self.erased_imports, self.http, self.frameworks, sources.is_overlay()];
        let name = format!("graph-{}", kind.map(|is_set| if is_set { "1" } else { "0" }).concat());
        let key = hash_of((sources.root(), &self.exclude, &self.include, self.max_file_size, listing.fingerprint()));
        Some(Slot { name, key, store, memory })
    }

    fn extract(
        &self,
        sources: &Sources,
        filter: &Filter,
        mut listing: Listing,
        store: Option<&Store>,
    ) -> Result<Project, Error> {
        let loader = Loader {
            sources,
            filter,
            max_file_size: self.max_file_size,
            store,
            memory: self.memory.as_deref().map(|(facts, _)| facts),
            parsed: AtomicUsize::new(0),
        };
        let files = self.load(&loader, &mut listing);
        if files.is_empty() {
            return Err(no_source(sources, &listing));
        }
        let full_facts = |ids: &[FileId]| {
            if self.symbols || self.needs_sketches() {
                return ids.iter().map(|id| Some(Arc::clone(&files[id.index()].facts))).collect();
            }
            loader.load_again(&files, ids, Pass::Facts(Depth::Symbols), &listing.paths)
        };
        let options = link::Options {
            symbols: self.symbols || self.needs_sketches(),
            chains: self.chains,
            erasure: self.erased_imports.then_some(&full_facts),
        };
        let (mut builder, chains) = link::link(&Workspace::new(sources, &listing, &files), &options);
        listing.skipped.drain(..).for_each(|skipped| builder.add_skipped(skipped));
        let mut graph = builder.build();
        let mut explained = Explained::default();
        if let Some(symbols) = graph.symbols().filter(|_| self.needs_sketches()) {
            let program = Program::new(sources, &listing.paths, &files, &graph, symbols);
            let findings = frameworks::find(&program, self.frameworks);
            let entities = if self.symbols { crate::entities::find(&program) } else { Vec::new() };
            (graph, explained) = findings.add_to(graph.with_entities(entities), self.symbols || self.frameworks);
        }
        let unseen = unseen::find(sources, &listing.paths, &files, &graph, &explained);
        let graph = Arc::new(graph.with_unseen(unseen));
        let extracted = self
            .chains
            .then(|| Arc::new(Extracted { sources: sources.clone(), listing: listing.clone(), files: files.clone() }));
        if self.symbols || self.frameworks {
            // The facts make room for the graph of uses, which is about as large.
            files.into_par_iter().for_each(drop);
        } else {
            // Freeing them takes as long as some commands do.
            rayon::spawn(move || drop(files));
        }
        Ok(Project { graph, chains, paths: listing.paths, parsed: Some(loader.parsed.into_inner()), extracted })
    }

    fn needs_sketches(&self) -> bool {
        self.http || self.frameworks
    }

    fn load(&self, loader: &Loader<'_>, listing: &mut Listing) -> Vec<SourceFile> {
        let (mut requests, mut skipped) = (Vec::new(), Vec::new());
        for path in &listing.paths {
            if let Some(reader) = ecosystem::reader(path) {
                let depth = if self.symbols || reader.rules.edges_from_names { Depth::Symbols } else { Depth::Imports };
                let pass = if self.needs_sketches() { Pass::Sketched } else { Pass::Facts(depth) };
                requests.push(Request { path, reader, pass });
            } else if let Some(feature) = ecosystem::feature(path) {
                skipped.push(Skipped::new(
                    path,
                    SkipReason::NoGrammar,
                    format!("built without the `{feature}` feature"),
                ));
            }
        }
        let mut files = Vec::with_capacity(requests.len());
        for (request, facts) in requests.iter().zip(loader.load(&requests, &listing.paths)) {
            match facts {
                Ok(facts) => files.push(SourceFile { path: request.path.to_owned(), reader: request.reader, facts }),
                Err(why) => skipped.push(why),
            }
        }
        for Skipped { path, reason, detail, .. } in skipped {
            listing.skip(path, reason, detail);
        }
        files
    }
}

fn no_source(sources: &Sources, listing: &Listing) -> Error {
    let place = sources.root().map_or("the given files".into(), |root| root.to_string_lossy());
    let cause = match listing.skipped.iter().min() {
        Some(first) => format!("{} was skipped ({})", first.path, first.detail),
        None if !listing.left_out.is_empty() => "nothing that is not ignored or excluded is source code".to_owned(),
        None => "no file is in a language that depgraph reads".to_owned(),
    };
    Error::new(ErrorKind::NoSource, format!("no source files in {place}: {cause}"))
}

impl Project {
    /// The dependency graph.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The dependency graph, by value.
    pub fn into_graph(self) -> Graph {
        Arc::unwrap_or_clone(self.graph)
    }

    /// The same project, with these links in its graph.
    #[doc(hidden)]
    #[must_use]
    pub fn with_links(self, links: &[depgraph_core::DeclaredLink]) -> Self {
        Self { graph: Arc::new(Arc::unwrap_or_clone(self.graph).with_links(links)), ..self }
    }

    /// The chains of calls, file by file, if extraction was asked for them.
    #[doc(hidden)]
    pub fn chains(&self) -> &[link::Chain] {
        &self.chains
    }

    /// Lends the resolvers to `work`. They resolve nothing unless extraction was asked for chains.
    #[doc(hidden)]
    pub fn with_imports<T>(&self, work: impl FnOnce(&dyn Imports) -> T) -> T {
        editing::with_imports(self.extracted.as_deref(), work)
    }

    /// Every file that is not ignored or in a skipped folder, source code or not, sorted.
    pub fn paths(&self) -> &[String] {
        &self.paths
    }

    /// How many files had to be parsed, because no cache had their facts.
    #[doc(hidden)]
    pub fn parsed(&self) -> usize {
        self.parsed.unwrap_or(0)
    }

    /// Whether the graph is that of an earlier run, because nothing that it was made from has changed.
    #[doc(hidden)]
    pub fn is_reused(&self) -> bool {
        self.parsed.is_none()
    }
}
