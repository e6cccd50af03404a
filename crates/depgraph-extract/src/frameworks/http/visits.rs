//! The requests of test clients. Each reaches every route that it could match, so that no test is missed.

use depgraph_core::LinkRule;
use rustc_hash::FxHashMap;

use super::{ANY, Route};
use crate::frameworks::description::{Framework, Rule};
use crate::frameworks::keys::{ANY_KEY, may_be_equal};
use crate::frameworks::links::{ANY_ROUTE, EVERY_REQUEST, Links, Origin, ROUTE_NAME, Request, Space};
use crate::frameworks::program::{HOLE, Program, Site, Strings};
use crate::unseen;

const VISIT: LinkRule = LinkRule::runs("test client");
const UNKNOWN_VISIT: LinkRule = LinkRule::runs("request to a computed URL");
const MIDDLEWARE: LinkRule = LinkRule::runs("every request");
/// The handlers of routes, by their position among all routes.
const ROUTE: Space = "route";

pub(crate) struct Visit {
    ecosystem: &'static str,
    site: Site,
    method: Option<&'static str>,
    url: Option<Site>,
    /// Whether it reaches every route if it fits none.
    may_stray: bool,
}

impl Links<'_> {
    /// Says that the call at `site` requests `url` of the application. What is not given may be anything.
    pub(crate) fn visit(&mut self, site: Site, method: Option<&'static str>, url: Option<Site>) {
        self.visits.push(Visit { ecosystem: self.ecosystem, site, method, url, may_stray: true });
    }

    /// Like [`visit`](Self::visit), for handlers that keep their unseen callers: a URL that fits none needs no link.
    /// A text with no slash is taken for the key of something else.
    pub(crate) fn visit_known(&mut self, site: Site, method: Option<&'static str>, url: Site) {
        if Strings::new(self.program).texts(url).iter().any(|text| text.contains('/')) {
            self.visits.push(Visit { ecosystem: self.ecosystem, site, method, url: Some(url), may_stray: false });
        }
    }

    fn request_route(&mut self, space: Space, key: String, from: Origin) {
        let ecosystem = self.ecosystem;
        self.requests.push(Request { ecosystem, space, key, from, rule: &VISIT, otherwise: Some(ANY_ROUTE) });
    }
}

pub(crate) fn link_visits(links: &mut Links<'_>, frameworks: &[&'static Framework]) {
    let (program, routes) = (links.program, links.routes.clone());
    for (position, route) in routes.iter().enumerate() {
        links.ecosystem = program.ecosystem(route.site.file);
        for target in route.targets(program) {
            links.provide(ANY_ROUTE, "", target);
            links.provide(ROUTE, position.to_string(), target);
        }
    }
    let mut known: FxHashMap<(&str, Option<&str>, String), Vec<usize>> = FxHashMap::default();
    for Visit { ecosystem, site, method, url, may_stray } in std::mem::take(&mut links.visits) {
        links.ecosystem = ecosystem;
        let from = links.at(site);
        links.request(EVERY_REQUEST, "", from, &MIDDLEWARE);
        let Some(url) = url else {
            links.request(ANY_ROUTE, ANY_KEY, from, &UNKNOWN_VISIT);
            continue;
        };
        for (url, passed_at) in program.alternatives(url) {
            let from = passed_at.map_or(from, |call| links.at(call));
            if let Some(names) = route_names(program, frameworks, url) {
                for name in names {
                    links.request_route(ROUTE_NAME, name, from);
                }
                continue;
            }
            let text = Strings::exact(program).text(url);
            let fitting = known.entry((ecosystem, method, text)).or_insert_with_key(|(_, _, text)| {
                let own = || (0..routes.len()).filter(|&at| program.ecosystem(routes[at].site.file) == ecosystem);
                let ends = || text.match_indices('/').map(|(at, _)| &text[at..]).chain(["/"]);
                let reaches_end =
                    |route: &Route| route.may_have_prefix && ends().any(|end| reaches(method, end, route));
                let is_known = own().any(|at| reaches(method, text, &routes[at]));
                own()
                    .filter(|&at| is_known && (reaches(method, text, &routes[at]) || reaches_end(&routes[at])))
                    .collect()
            });
            // A route that was not found may still be one that was not understood.
            if fitting.is_empty() && may_stray {
                links.request(ANY_ROUTE, ANY_KEY, from, &UNKNOWN_VISIT);
            }
            for position in fitting {
                links.request_route(ROUTE, position.to_string(), from);
            }
        }
    }
    // A browser or a child process may ask for anything.
    let is_described = |framework: &&&Framework| !framework.rules.is_empty();
    let mut ecosystems: Vec<&str> =
        frameworks.iter().filter(is_described).map(|framework| framework.ecosystem).collect();
    ecosystems.dedup();
    for ecosystem in ecosystems {
        links.ecosystem = ecosystem;
        for (symbol, line) in unseen::drivers(program) {
            links.request(ANY_ROUTE, ANY_KEY, Origin { symbol, line }, &UNKNOWN_VISIT);
            links.request(EVERY_REQUEST, "", Origin { symbol, line }, &MIDDLEWARE);
            links.boots(Origin { symbol, line }, &UNKNOWN_VISIT);
        }
    }
}

/// The names of the route whose URL a term is, perhaps with a query after it.
fn route_names(program: &Program<'_>, frameworks: &[&'static Framework], url: Site) -> Option<Vec<String>> {
    let mut strings = Strings::exact(program);
    let text = strings.text(url);
    let call = program.call(strings.first_unknown?)?;
    let rest = text.strip_prefix(HOLE)?;
    if !(rest.is_empty() || rest.starts_with(['?', '#'])) {
        return None;
    }
    let name = frameworks.iter().flat_map(|framework| framework.rules).find_map(|rule| match *rule {
        Rule::NamesRoute { calls, name } if program.is(call.callee, calls) => program.argument(call, name),
        _ => None,
    })?;
    Some(strings.texts(name))
}

/// Whether a request may be for `route`. A computed part at either end of its path may be several segments.
fn reaches(method: Option<&str>, url: &str, route: &Route) -> bool {
    let path = url.split(['?', '#']).next().unwrap_or_default();
    let path = path.split_once("://").map_or(path, |(_, address)| address.find('/').map_or("/", |at| &address[at..]));
    if path.contains(HOLE) && !path.contains(char::is_alphanumeric) {
        return false;
    }
    // Frameworks answer `HEAD` and `OPTIONS` with the handlers of other methods.
    let has_method =
        route.method == ANY || method.is_none_or(|it| it == route.method || matches!(it, "HEAD" | "OPTIONS"));
    let wanted: Vec<&str> = path.split('/').filter(|segment| !segment.is_empty()).collect();
    let served: Vec<&str> = route.path.split('/').filter(|segment| !segment.is_empty()).collect();
    let may_skip = if path.starts_with(HOLE) || route.path.starts_with("/{}") { served.len() } else { 0 };
    let wanted = if wanted.first() == Some(&ANY_KEY) && path.starts_with(HOLE) { &wanted[1..] } else { &wanted[..] };
    has_method && (0..=may_skip).any(|skipped| segments_fit(wanted, &served[skipped..], path.ends_with(HOLE)))
}

fn segments_fit(wanted: &[&str], served: &[&str], is_open_ended: bool) -> bool {
    for (position, segment) in served.iter().enumerate() {
        match wanted.get(position) {
            _ if segment.contains("{*") => return true,
            Some(asked) if segment.contains('{') || may_be_equal(asked, segment) => {}
            // Many frameworks take `.json` after any path.
            Some(asked) if asked.split_once('.').is_some_and(|(name, _)| may_be_equal(name, segment)) => {}
            Some(_) => return false,
            None => return is_open_ended,
        }
    }
    wanted.len() == served.len() || (is_open_ended && wanted.len() == served.len() + 1)
}
