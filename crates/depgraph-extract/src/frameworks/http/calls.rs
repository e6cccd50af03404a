//! Requests that code makes. A function that takes its path as a parameter makes one at each of its calls.

use depgraph_core::{HttpCall, SymbolId, mask_secrets};
use rustc_hash::{FxHashMap, FxHashSet};

use super::rules::{BASE_OPTIONS, REQUESTS, hints_at_request, is_client_word};
use crate::facts::sketch::Form;
use crate::frameworks::program::{Argument, Call, HOLE, Program, Site, Strings, method_in};

/// Where the parts of a request stand.
struct Shape {
    base: Option<Site>,
    url: Site,
    method: Result<&'static str, Site>,
    /// The function of the project to which the whole request is handed.
    carrier: Option<Site>,
}

/// Each with the symbol that makes it, sorted by file and line.
pub(super) fn find(program: &Program<'_>, declarations: &FxHashSet<Site>) -> Vec<(HttpCall, SymbolId)> {
    let (mut found, mut carriers) = (Vec::new(), FxHashMap::default());
    for file in program.graph.file_ids() {
        let ecosystem = program.ecosystem(file);
        if !program.mentions(file, |word| hints_at_request(ecosystem, word)) {
            continue;
        }
        for call in program.calls(file).filter(|call| !declarations.contains(&call.site)) {
            let Some(shape) = shape(program, call, ecosystem) else { continue };
            let mut strings = Strings::new(program);
            let direct = request(program, &mut strings, &shape, call.site);
            let before = found.len();
            if let Some(wrapper) = strings.open_function {
                for outer in program.uses_of(wrapper).filter(|outer| program.function(outer.callee) == Some(wrapper)) {
                    strings.passed = Some((wrapper, outer));
                    found.extend(request(program, &mut strings, &shape, outer.site));
                }
            }
            // Calls that only fill in a value add nothing to the request as it is written.
            let same = |other: &(HttpCall, _)| direct.as_ref().is_some_and(|direct| direct.0.path == other.0.path);
            if found[before..].iter().all(same) {
                found.truncate(before);
                found.extend(direct);
            }
            let is_bridged =
                shape.carrier.is_some_and(|start| !*carriers.entry(start).or_insert_with(|| uses_http(program, start)));
            for (call, _) in &mut found[before..] {
                call.is_bridged = is_bridged;
            }
        }
    }
    found.sort_by(|(a, _), (b, _)| (a.file, a.line, &a.path, &a.method).cmp(&(b.file, b.line, &b.path, &b.method)));
    found.dedup_by(|(a, _), (b, _)| (a.file, a.line, &a.path, &a.method) == (b.file, b.line, &b.path, &b.method));
    found
}

fn shape(program: &Program<'_>, call: Call<'_>, ecosystem: &str) -> Option<Shape> {
    if let Some(method) = method_in(call.name) {
        let url = program.argument(call, Argument::NamedOrAt("url", 0))?;
        let (is_client, base) = client(program, call.receiver?);
        return is_client.then_some(Shape { base, url, method: Ok(method), carrier: None });
    }
    if let Some(row) = REQUESTS.iter().find(|row| row.ecosystem == ecosystem && row.callees.contains(&call.name)) {
        let method = row.method.and_then(|which| program.argument(call, which)).map_or(Ok("GET"), Err);
        let base = call.receiver.and_then(|receiver| client(program, receiver).1);
        return Some(Shape { base, url: program.argument(call, row.url)?, method, carrier: None });
    }
    // Generated clients pass `{ url, method }` to a function of the project's own.
    let options = program
        .argument(call, Argument::At(0))
        .filter(|&first| ecosystem == "ecma" && matches!(program.form(first), Form::List(_)))?;
    let (url, method) = program.entry(options, "url").zip(program.entry(options, "method"))?;
    Some(Shape {
        base: client(program, call.callee).1,
        url,
        method: Err(method),
        carrier: program.function(call.callee),
    })
}

/// Whether the function at `start` calls an HTTP client, itself or through other functions of the project.
fn uses_http(program: &Program<'_>, start: Site) -> bool {
    let (mut pending, mut seen) = (vec![start], FxHashSet::from_iter([start]));
    while let Some(function) = pending.pop() {
        let (ecosystem, body) = (program.ecosystem(function.file), program.span(function));
        for call in program.calls(function.file).filter(|call| body.contains(program.span(call.site).start)) {
            if let Some(callee) = program.function(call.callee) {
                pending.extend(seen.insert(callee).then_some(callee));
                continue;
            }
            let sender = if method_in(call.name).is_some() { call.receiver } else { Some(call.callee) };
            if call.name == "XMLHttpRequest"
                || REQUESTS.iter().any(|row| row.ecosystem == ecosystem && row.callees.contains(&call.name))
                || (!call.items.is_empty() && sender.is_some_and(|sender| client(program, sender).0))
            {
                return true;
            }
        }
    }
    false
}

/// Whether the value is a client, by its name or its origin, and the base URL that it was made with.
fn client(program: &Program<'_>, start: Site) -> (bool, Option<Site>) {
    let (mut is_client, mut next) = (false, Some(start));
    let mut seen = FxHashSet::default();
    while let Some(site) = next.filter(|&site| seen.insert(site)) {
        next = match program.form(site) {
            form @ (Form::Name(name) | Form::Member(_, name)) => {
                is_client |= is_client_word(name);
                let qualifier = if let Form::Member(of, _) = form { Some(site.with(of)) } else { None };
                program.value_of(site).or(qualifier.filter(|_| site != start))
            }
            Form::Call(callee, _) => {
                let call = program.call(site);
                if let Some(base) =
                    BASE_OPTIONS.iter().find_map(|option| program.argument(call?, Argument::Named(option)))
                {
                    return (true, Some(base));
                }
                Some(site.with(callee))
            }
            _ => None,
        };
    }
    (is_client, None)
}

fn request(
    program: &Program<'_>,
    strings: &mut Strings<'_, '_>,
    shape: &Shape,
    site: Site,
) -> Option<(HttpCall, SymbolId)> {
    let mut url = strings.text(shape.url);
    let open_function = strings.open_function;
    if let Some(base) = shape.base.filter(|_| !url.contains("://") && url.contains(|c| c != HOLE)) {
        url = format!("{}/{}", strings.text(base).trim_end_matches('/'), url.trim_start_matches('/'));
    }
    let passed_method = strings.passed.and_then(|(_, call)| program.argument(call, Argument::Named("method")));
    let method = match (passed_method, shape.method) {
        (Some(site), _) | (None, Err(site)) => strings.method(site).unwrap_or("ANY"),
        (None, Ok(method)) => method,
    };
    strings.open_function = open_function;
    if url.contains('@') {
        url = mask_secrets(&url).into_owned();
    }
    // A computed start is the address of the server.
    let path = url.split(['?', '#']).next()?.trim_start_matches(HOLE);
    let is_url = (path.starts_with('/') || path.starts_with("http://") || path.starts_with("https://"))
        && !path.contains(char::is_whitespace);
    (is_url && (path == "/" || path.contains(char::is_alphanumeric))).then(|| {
        let text = crate::text::excerpt(program.span(site).of(program.source(site.file)));
        let mut call = HttpCall::new(method, path.replace(HOLE, "{}"), site.file, program.line(site), text);
        call.has_computed_start = url.starts_with(HOLE);
        (call, program.owner(site))
    })
}
