//! HTTP endpoints and their callers.

use std::collections::BTreeSet;
use std::io::{self, Write};

use depgraph_core::{Domains, Endpoint, FileId, Graph, HttpCall};
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Document, Format, Options, Table, Text, count, json, number};

const SHOWN_ENDPOINTS: usize = 25;
const SHOWN_CALLS: usize = 5;
const SHOWN_DOMAINS: usize = 3;

#[derive(Serialize, JsonSchema)]
struct ApiGraph<'a> {
    generated: &'a str,
    endpoints: Vec<Route<'a>>,
    /// Calls that match no endpoint, or several.
    unmatched_calls: Vec<Call<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Route<'a> {
    /// `ANY` if the route does not say.
    method: &'a str,
    /// `{name}` stands for one segment and `{*name}` for the rest.
    path: &'a str,
    domain: &'a str,
    /// The domains that call it.
    callers: BTreeSet<&'a str>,
    handler: Handler<'a>,
    calls: Vec<Call<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Handler<'a> {
    file: &'a str,
    line: u32,
    /// Empty if it has none.
    name: &'a str,
}

#[derive(Serialize, JsonSchema)]
struct Call<'a> {
    file: &'a str,
    line: u32,
    text: &'a str,
    method: &'a str,
    /// `{}` stands for a computed part.
    path: &'a str,
    /// How many endpoints fit it equally well.
    matches: u32,
}

pub(super) fn schema() -> String {
    json::schema::<ApiGraph>()
}

/// Writes the HTTP graph as text, Markdown or JSON. `generated` is the time that the JSON states.
pub fn api(
    graph: &Graph,
    domains: &Domains,
    generated: &str,
    options: &Options,
    out: &mut dyn Write,
) -> io::Result<()> {
    let domain = |file: FileId| domains.of(file).map_or(graph.file(file).module(), |domain| &domain.name);
    let call = |call| wire_call(graph, call);
    let endpoints: Vec<Route> = (graph.endpoints().iter())
        .map(|Endpoint { method, path, file, line, handler, callers, .. }| Route {
            method,
            path,
            domain: domain(*file),
            callers: callers.iter().map(|call| domain(call.file)).collect(),
            handler: Handler { file: &graph.file(*file).path, line: *line, name: handler },
            calls: callers.iter().map(call).collect(),
        })
        .collect();
    let report = ApiGraph { generated, endpoints, unmatched_calls: graph.unmatched_calls().iter().map(call).collect() };
    match options.format {
        Format::Json => json::write_json(&report, graph, out),
        _ => document(graph, &report, options).write(options, out),
    }
}

fn wire_call<'a>(graph: &'a Graph, call: &'a HttpCall) -> Call<'a> {
    let HttpCall { file, line, text, method, path, matches, .. } = call;
    Call { file: &graph.file(*file).path, line: *line, text, method, path, matches: *matches }
}

fn document(graph: &Graph, report: &ApiGraph, options: &Options) -> Document {
    let mut routes: Vec<&Route> = report.endpoints.iter().collect();
    let called = routes.iter().filter(|route| !route.calls.is_empty()).count();
    let mut document = Document::new(match routes.len() {
        0 => "No HTTP endpoints of a framework that depgraph knows".to_owned(),
        all => format!("{}, {} of them called from this tree", count(all, "endpoint"), number(called)),
    });
    let limit = options.limit(SHOWN_ENDPOINTS);
    if routes.len() > limit {
        routes.sort_by_key(|route| std::cmp::Reverse(route.calls.len()));
    }
    if let Some(first) = routes.first() {
        let mut table = Table::new(["Method", "Path", "Handler", "Calls", "From"]).numeric([3]);
        for route in routes.iter().take(limit) {
            table.row([
                Text::from(route.method),
                Text::new().code(route.path),
                Text::new().code(format!("{}:{}", route.handler.file, route.handler.line)),
                Text::from(number(route.calls.len())),
                Text::new().names(route.callers.iter().copied(), ", ", SHOWN_DOMAINS),
            ]);
        }
        document.table(table).more(0, routes.len(), limit);
        list_unmatched(&mut document, report, options);
        let target = crate::shell_word(&format!("{}:{}", first.handler.file, first.handler.line)).into_owned();
        document.next(format!("depgraph impact {target}"), "shows what a change to a handler reaches.");
    } else {
        list_unmatched(&mut document, report, options);
    }
    document.not_understood(graph, &["routes and URLs that are built at run time are not seen".to_owned()], options);
    document
}

fn list_unmatched(document: &mut Document, report: &ApiGraph, options: &Options) {
    type Test = fn(&Call) -> bool;
    let groups: [(&str, Test); 3] = [
        ("Calls that match several endpoints", |call| call.matches > 1),
        ("Calls that match no endpoint", |call| call.matches == 0 && call.path.starts_with('/')),
        ("Calls to other hosts", |call| call.matches == 0 && !call.path.starts_with('/')),
    ];
    for (title, belongs) in groups {
        let calls: Vec<&Call> = report.unmatched_calls.iter().filter(|call| belongs(call)).collect();
        if !calls.is_empty() {
            let limit = options.limit(SHOWN_CALLS);
            document.heading(format!("{title} ({})", number(calls.len())));
            for call in calls.iter().take(limit) {
                document.item(0, Text::new().evidence(call.file, call.line, &format!("{} {}", call.method, call.path)));
            }
            document.more(0, calls.len(), limit);
        }
    }
}
