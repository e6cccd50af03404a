//! HTTP endpoints and their callers, across languages.
//!
//! A description's [`RouteRule`]s say which calls declare routes, from which `routes` composes the paths. `calls` finds
//! the requests of HTTP clients, each of which `matching` pairs with the one endpoint that fits best. `visits` links a
//! test client's request to every route that it could reach.

mod calls;
mod file_routes;
mod matching;
mod routers;
mod routes;
mod rules;
mod visits;

use depgraph_core::{
    Confidence, Endpoint, FileId, HttpCall, LinkRule, Reference, ReferenceKind, SymbolId, SymbolKind, Target,
};
use rustc_hash::FxHashSet;

pub(super) use self::file_routes::{Convention, serve_files};
pub(super) use self::matching::normalised;
pub(super) use self::routes::{ANY, declare_routes, join_paths};
pub(super) use self::rules::{CAPITALISED_VERBS, Method, RouteRule, VERBS, mount};
pub(super) use self::visits::{Visit, link_visits};
use super::links::Links;
use super::program::{Program, Site};

const REQUEST: LinkRule = LinkRule::runs("http request");

/// A method and a path that some code serves.
#[derive(Clone)]
pub(super) struct Route {
    /// In upper case, or [`ANY`].
    pub method: &'static str,
    /// As [`normalised`] gives it.
    pub path: String,
    /// The term that declares it.
    pub site: Site,
    /// The function or class that a request runs. With none, that is the code around `site`.
    pub handler: Option<SymbolId>,
    /// What else it runs: wrappers, filters, a view.
    pub helpers: Vec<SymbolId>,
    /// Whether a prefix that was not seen may come before its path, as when its router is mounted in a loop.
    pub may_have_prefix: bool,
}

impl Route {
    /// `path` is in the framework's own spelling.
    pub(super) fn new(method: &'static str, path: &str, site: Site, handler: Option<SymbolId>) -> Self {
        Self { method, path: normalised(path), site, handler, helpers: Vec::new(), may_have_prefix: false }
    }

    /// All that a request runs.
    pub(super) fn targets(&self, program: &Program<'_>) -> impl Iterator<Item = SymbolId> + use<> {
        let handler = self.handler.unwrap_or_else(|| program.owner(self.site));
        std::iter::once(handler).chain(self.helpers.clone().into_iter().filter(move |&helper| helper != handler))
    }

    fn endpoint(&self, program: &Program<'_>) -> Endpoint {
        let handler = self.handler.map(|id| program.symbols.get(id));
        let (file, line) = handler.map_or_else(|| (self.site.file, program.line(self.site)), |it| (it.file, it.line));
        let mut endpoint = Endpoint::new(self.method, self.path.as_str(), file, line);
        let named = self.handler.filter(|_| handler.is_some_and(|handler| handler.kind != SymbolKind::File));
        endpoint.handler = named.map(|id| program.symbols.qualified_name(id)).unwrap_or_default();
        endpoint
    }
}

/// The endpoints of the product, and the requests that clients make.
#[derive(Default)]
pub(super) struct Traffic {
    pub endpoints: Vec<Endpoint>,
    pub unmatched: Vec<HttpCall>,
    pub references: Vec<Reference>,
}

/// `declarations` are the calls that declare routes, which are therefore no requests.
pub(super) fn match_requests(links: &Links<'_>, declarations: &FxHashSet<Site>) -> Traffic {
    let program = links.program;
    let own = links.routes.iter().filter(|route| !program.is_test(route.site));
    let mut served: Vec<_> = own.map(|route| (route.endpoint(program), route)).collect();
    served.sort_by(|a, b| key(&a.0).cmp(&key(&b.0)));
    served.dedup_by(|a, b| key(&a.0) == key(&b.0));

    let table = matching::Table::new(served.iter().map(|(endpoint, _)| (&*endpoint.method, &*endpoint.path)));
    let mut traffic = Traffic::default();
    for (mut call, caller) in calls::find(program, declarations) {
        let mut matches = table.best(&call.method, &call.path);
        // One handler under several methods or prefixes is no ambiguity.
        matches.dedup_by_key(|&mut at| (served[at].0.file, served[at].0.line));
        call.matches = matches.len() as u32;
        for target in matches.iter().flat_map(|&at| served[at].1.targets(program)) {
            let confidence = if matches.len() == 1 { Confidence::Inferred } else { Confidence::Name };
            let mut reference =
                Reference::new(caller, Target::Symbol(target), call.line, ReferenceKind::Http, confidence);
            reference.rule = Some(&REQUEST);
            traffic.references.push(reference);
        }
        match matches[..] {
            [only] => served[only].0.callers.push(call),
            _ => traffic.unmatched.push(call),
        }
    }
    traffic.endpoints = served.into_iter().map(|(endpoint, _)| endpoint).collect();
    traffic
}

fn key(endpoint: &Endpoint) -> (&str, &str, FileId, u32) {
    (&endpoint.path, &endpoint.method, endpoint.file, endpoint.line)
}
