//! HTTP endpoints and their callers, across languages.
//!
//! A file that mentions a framework or a client is parsed into a `sketch`: its strings, calls and assignments, alike
//! in every language. `program` follows names between sketches through the symbol graph. The rows of `frameworks` say
//! which calls declare routes, from which `routes` composes the endpoints; `calls` finds the requests; and `matching`
//! pairs the two by method and path.

mod calls;
mod file_routes;
mod frameworks;
mod matching;
mod program;
mod routers;
mod routes;
mod sketch;
mod strings;

use depgraph_core::{
    Confidence, EdgeKind, Endpoint, Evidence, FileId, Graph, GraphBuilder, Reference, ReferenceKind, Skipped, SymbolId,
    Symbols, Target,
};

pub(crate) use sketch::sketch;

use self::frameworks::Family;
use self::program::Program;
use crate::discover::Listing;
use crate::facts::Depth;
use crate::link;
use crate::load::{Loader, Pass};
use crate::workspace::{SourceFile, Workspace};

/// An endpoint, and the symbol that a request to it runs.
struct Served {
    endpoint: Endpoint,
    handler: Option<SymbolId>,
}

/// What the HTTP analysis adds to a graph.
#[derive(Default)]
pub(crate) struct Findings {
    endpoints: Vec<Endpoint>,
    unmatched: Vec<depgraph_core::HttpCall>,
    references: Vec<Reference>,
    limits: Vec<Skipped>,
}

/// If `graph` has no symbols, the few files that need them are parsed and linked again.
pub(crate) fn find(loader: &Loader<'_>, listing: &Listing, files: &[SourceFile], graph: &Graph) -> Findings {
    let readable: Vec<FileId> = graph.file_ids().filter(|&id| Family::of(graph.file(id).language).is_some()).collect();
    let loaded = loader.load_again(files, &readable, Pass::Http, &listing.paths);
    let mut sketches = vec![None; files.len()];
    for (id, facts) in readable.iter().zip(&loaded) {
        sketches[id.index()] = facts.as_ref().and_then(|facts| facts.http.as_deref());
    }
    let wanted = files_to_deepen(graph, graph.file_ids().filter(|id| sketches[id.index()].is_some()));
    let deepened = (graph.symbols().is_none() && !wanted.is_empty()).then(|| {
        let mut files = files.to_vec();
        for (id, facts) in
            wanted.iter().zip(loader.load_again(&files, &wanted, Pass::Facts(Depth::Symbols), &listing.paths))
        {
            if let Some(facts) = facts {
                files[id.index()].facts = facts;
            }
        }
        let options = link::Options { symbols: true, chains: false, erasure: None };
        link::link(&Workspace::new(loader.sources, listing, &files), &options).0.build()
    });
    let graph = deepened.as_ref().unwrap_or(graph);
    graph.symbols().map(|symbols| analyse(&Program::new(graph, symbols, loader.sources, sketches))).unwrap_or_default()
}

/// The files whose symbols the analysis needs: the sketched ones, what they import, and what calls them.
fn files_to_deepen(graph: &Graph, sketched: impl Iterator<Item = FileId>) -> Vec<FileId> {
    let mut wanted = vec![false; graph.files().len()];
    let mut pending: Vec<FileId> =
        sketched.chain(graph.file_ids().filter(|&id| file_routes::is_route(graph, id))).collect();
    let callers: Vec<FileId> = pending.iter().flat_map(|&file| graph.edges_to(file).map(|edge| edge.from)).collect();
    for file in &pending {
        wanted[file.index()] = true;
    }
    while let Some(file) = pending.pop() {
        for edge in graph.edges_from(file) {
            if !std::mem::replace(&mut wanted[edge.to.index()], true) && graph.file(edge.to).barrel {
                pending.push(edge.to);
            }
        }
    }
    for caller in callers {
        wanted[caller.index()] = true;
    }
    graph.file_ids().filter(|file| wanted[file.index()]).collect()
}

fn analyse(program: &Program<'_>) -> Findings {
    let routes = routes::find(program);
    let mut served = routes.served;
    served.extend(file_routes::find(program));
    served.sort_by(|a, b| key(&a.endpoint).cmp(&key(&b.endpoint)));
    served.dedup_by(|a, b| key(&a.endpoint) == key(&b.endpoint));

    let table =
        matching::Table::new(served.iter().map(|one| (one.endpoint.method.as_str(), one.endpoint.path.as_str())));
    let mut findings = Findings::default();
    for (mut call, caller) in calls::find(program, &routes.declarations) {
        let mut matches = table.best(&call.method, &call.path);
        // One handler under several methods or prefixes is no ambiguity.
        matches.dedup_by_key(|&mut at| (served[at].endpoint.file, served[at].endpoint.line));
        call.matches = matches.len() as u32;
        let [only] = matches[..] else {
            findings.unmatched.push(call);
            continue;
        };
        findings.references.extend(caller.zip(served[only].handler).map(|(from, to)| {
            Reference::new(from, Target::Symbol(to), call.line, ReferenceKind::Http, Confidence::Inferred)
        }));
        served[only].endpoint.callers.push(call);
    }
    findings.endpoints = served.into_iter().map(|one| one.endpoint).collect();
    findings.limits = program.limits();
    findings
}

fn key(endpoint: &Endpoint) -> (&str, &str, FileId, u32) {
    (&endpoint.path, &endpoint.method, endpoint.file, endpoint.line)
}

impl Findings {
    /// The references are added only if the graph has symbols, which are then the ones that were analysed.
    pub(crate) fn add_to(self, graph: Graph) -> Graph {
        if self.endpoints.is_empty() && self.unmatched.is_empty() && self.limits.is_empty() {
            return graph;
        }
        let mut builder = GraphBuilder::from(graph);
        for endpoint in &self.endpoints {
            for call in &endpoint.callers {
                builder.add_dependency(
                    call.file,
                    endpoint.file,
                    Evidence::new(call.line, call.text.as_str(), EdgeKind::Http),
                );
            }
        }
        if !self.references.is_empty()
            && let Some((symbols, mut references, dangling)) = builder.take_symbols().map(Symbols::into_parts)
        {
            references.extend(self.references);
            builder.set_symbols(Symbols::new(symbols, references, dangling));
        }
        for limit in self.limits {
            builder.add_skipped(limit);
        }
        builder.set_http(self.endpoints, self.unmatched);
        builder.build()
    }
}
