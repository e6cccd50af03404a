//! The routes of ASP.NET Core: minimal APIs, and controllers with attributes or by convention.

use depgraph_core::{FileId, SymbolId, SymbolKind};

use crate::facts::sketch::Form;
use crate::frameworks::http::{ANY, Route, join_paths};
use crate::frameworks::links::Links;
use crate::frameworks::program::{Argument, Call, Program, Site, Strings, is_callable, method_in};

/// How many variables and groups are followed to a prefix. A group may be assigned to itself.
const MOST_STEPS: usize = 32;

pub(super) fn serve(links: &mut Links<'_>) {
    let program = links.program;
    let mapping: Vec<FileId> =
        links.files().filter(|&file| program.mentions(file, |name| name.starts_with("Map"))).collect();
    let mut conventions = Vec::new();
    for call in mapping.into_iter().flat_map(|file| program.calls(file)) {
        match call.name {
            "MapControllerRoute" => conventions.extend(text(program, call, Argument::NamedOrAt("pattern", 1))),
            "MapDefaultControllerRoute" => conventions.push("{controller=Home}/{action=Index}/{id?}".to_owned()),
            _ => serve_minimal(links, call),
        }
    }
    for file in links.files().filter(|&file| program.mentions(file, |name| name.contains("Controller"))) {
        for (class, symbol) in program.definitions(file).filter(|(_, symbol)| symbol.kind == SymbolKind::Class) {
            let is_controller =
                symbol.name.ends_with("Controller") || attributes(program, class).any(|it| name(it) == "ApiController");
            if is_controller && !symbol.is_abstract {
                serve_controller(links, class, &conventions);
            }
        }
    }
}

fn text(program: &Program<'_>, call: Call<'_>, which: Argument) -> Option<String> {
    program.argument(call, which).map(|site| Strings::new(program).text(site))
}

fn serve_minimal(links: &mut Links<'_>, call: Call<'_>) {
    let program = links.program;
    let Some(method) = call.name.strip_prefix("Map").and_then(method_in) else { return };
    let (Some(path), Some(handler)) =
        (text(program, call, Argument::NamedOrAt("pattern", 0)), program.argument(call, Argument::At(1)))
    else {
        return;
    };
    let (mut path, mut receiver) = (path, call.receiver);
    for _ in 0..MOST_STEPS {
        let Some(site) = receiver else { break };
        receiver = match program.call(site) {
            Some(group) if group.name == "MapGroup" => {
                path = join_paths(&text(program, group, Argument::At(0)).unwrap_or_default(), &path);
                group.receiver
            }
            Some(other) => other.receiver,
            None => program.alternatives(site).first().map(|&(value, _)| value).filter(|&value| value != site),
        };
    }
    let named = program.symbol(handler).filter(|_| !matches!(program.form(handler), Form::Function(_)));
    add(links, method, &path, call.site, named);
}

fn attributes<'p>(program: &'p Program<'_>, owner: SymbolId) -> impl Iterator<Item = Call<'p>> {
    program.decorations(program.symbols.get(owner).file).filter(move |call| program.owner(call.site) == owner)
}

fn name(attribute: Call<'_>) -> &str {
    attribute.name.trim_end_matches("Attribute")
}

fn serve_controller(links: &mut Links<'_>, class: SymbolId, conventions: &[String]) {
    let (program, lineage) = (links.program, links.program.lineage(class));
    let templates = |owner| {
        attributes(program, owner).filter(|&it| name(it) == "Route").filter_map(|it| text(program, it, Argument::At(0)))
    };
    let inherited =
        lineage.classes.iter().map(|&ancestor| templates(ancestor).collect::<Vec<_>>()).find(|all| !all.is_empty());
    let prefixes = inherited.unwrap_or_default();
    let controller = program.symbols.get(class).name.trim_end_matches("Controller");
    let area =
        attributes(program, class).find(|&it| name(it) == "Area").and_then(|it| text(program, it, Argument::At(0)));
    for action in lineage.classes.iter().flat_map(|&ancestor| program.symbols.children(ancestor)) {
        let symbol = program.symbols.get(action);
        let is_action = is_callable(symbol) && symbol.kind == SymbolKind::Method && symbol.public && !symbol.is_static;
        if !is_action || attributes(program, action).any(|it| name(it) == "NonAction") {
            continue;
        }
        let verbs = attributes(program, action)
            .filter_map(|it| Some((method_in(name(it).strip_prefix("Http")?)?, text(program, it, Argument::At(0)))));
        let mut verbs: Vec<(&'static str, Option<String>)> = verbs.collect();
        if verbs.is_empty() {
            verbs.push((ANY, None));
        }
        let own: Vec<String> = templates(action).collect();
        for (method, template) in verbs {
            let suffixes = template.map_or_else(|| own.clone(), |template| vec![template]);
            for path in paths(&prefixes, &suffixes, conventions) {
                let words = [
                    ("controller", controller),
                    ("action", symbol.name.trim_end_matches("Async")),
                    ("area", area.as_deref().unwrap_or_default()),
                ];
                let path = words.iter().fold(path, |path, (token, word)| filled(&path, token, word));
                add(links, method, &path, Site { file: symbol.file, id: 0 }, Some(action));
            }
        }
    }
}

/// An action with no template of its own or of its controller has those of the conventional routes.
fn paths(prefixes: &[String], suffixes: &[String], conventions: &[String]) -> Vec<String> {
    let under_prefixes = |suffix: &String| match suffix.trim_start_matches('~').strip_prefix('/') {
        Some(absolute) => vec![absolute.to_owned()],
        None if prefixes.is_empty() => vec![suffix.clone()],
        None => prefixes.iter().map(|prefix| join_paths(prefix, suffix)).collect(),
    };
    match (prefixes, suffixes) {
        ([], []) => conventions.iter().filter(|pattern| pattern.contains("{controller")).cloned().collect(),
        (_, []) => prefixes.to_vec(),
        _ => suffixes.iter().flat_map(under_prefixes).collect(),
    }
}

/// `path` with `word` for `[token]` and for the parameter `{token=Default}`.
fn filled(path: &str, token: &str, word: &str) -> String {
    let is_parameter =
        |segment: &str| segment.strip_prefix('{').is_some_and(|it| it.split(['=', ':', '}']).next() == Some(token));
    let segments = path.split('/').map(|segment| {
        if is_parameter(segment) { word.to_owned() } else { segment.replace(&format!("[{token}]"), word) }
    });
    segments.collect::<Vec<_>>().join("/")
}

/// A path whose last parameters are optional is also served without them.
fn add(links: &mut Links<'_>, method: &'static str, path: &str, site: Site, handler: Option<SymbolId>) {
    let paths = std::iter::successors(Some(path), |path| path.ends_with("?}").then(|| crate::path::parent(path)));
    links.routes.extend(paths.map(|path| Route::new(method, path.trim_end_matches('/'), site, handler)));
}
