//! The routes of ASP.NET Core: minimal APIs, hubs, Razor Pages, and controllers with attributes or by convention.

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
    for file in links.files() {
        serve_page(links, file);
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
    let Some(kind) = call.name.strip_prefix("Map") else { return };
    let given = |position| program.argument(call, Argument::At(position));
    let (methods, handler) = match (kind, given(1)) {
        ("Hub", _) => (vec![ANY], type_argument(program, call)),
        ("HealthChecks", _) => (vec![ANY], None),
        ("Methods", Some(list)) => {
            let method = |item| Strings::new(program).method(item).unwrap_or(ANY);
            (program.each(list).into_iter().map(method).collect(), given(2))
        }
        (_, Some(handler)) => (Vec::from_iter(method_in(kind)), Some(handler)),
        _ => return,
    };
    let Some(path) = text(program, call, Argument::NamedOrAt("pattern", 0)).filter(|_| !methods.is_empty()) else {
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
    let named = handler.filter(|&it| !matches!(program.form(it), Form::Function(_))).and_then(|it| program.symbol(it));
    for method in methods {
        add(links, method, &path, call.site, named);
    }
}

fn type_argument(program: &Program<'_>, call: Call<'_>) -> Option<Site> {
    let Form::Call(callee, _) = program.form(call.site) else { return None };
    let Form::Generic(_, types) = program.form(call.site.with(callee)) else { return None };
    Some(call.site.with(types.first()?.value))
}

/// A page with a model is served at its path below `Pages`, by methods such as `OnGet` and `OnPostDeleteAsync`.
fn serve_page(links: &mut Links<'_>, file: FileId) {
    let (program, own) = (links.program, format!("/{}", links.program.path(file)));
    let Some((above, below)) = own.strip_suffix(".cshtml.cs").and_then(|it| it.split_once("/Pages/")) else { return };
    let view = program.sources.read_text(program.path(file).trim_end_matches(".cs")).unwrap_or_default();
    let Some(directive) = view.lines().find_map(|line| line.trim_start().strip_prefix("@page")) else { return };
    let Some((model, _)) = program.definitions(file).find(|(_, it)| it.kind == SymbolKind::Class) else { return };
    let page = join_paths(above.rsplit_once("/Areas/").map_or("", |(_, area)| area), below);
    let folder = (crate::path::name(&page) == "Index").then(|| crate::path::parent(&page).to_owned());
    let places: Vec<String> = folder.into_iter().chain([page]).collect();
    let mut handlers: Vec<(&str, SymbolId)> = Vec::new();
    for member in program.lineage(model).classes.iter().flat_map(|&ancestor| program.symbols.children(ancestor)) {
        let name = program.symbols.get(member).name.strip_prefix("On").unwrap_or_default();
        handlers.extend((3..=7).find_map(|length| method_in(name.get(..length)?)).map(|method| (method, member)));
    }
    if handlers.iter().all(|&(method, _)| method != "GET") {
        handlers.push(("GET", model));
    }
    for path in paths(&places, &Vec::from_iter(directive.split('"').nth(1).map(str::to_owned)), &[]) {
        for &(method, handler) in &handlers {
            add(links, method, &path, Site { file, id: 0 }, Some(handler));
        }
    }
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
    let path = without_constraints(path);
    let paths =
        std::iter::successors(Some(path.as_str()), |path| path.ends_with("?}").then(|| crate::path::parent(path)));
    links.routes.extend(paths.map(|path| Route::new(method, path.trim_end_matches('/'), site, handler)));
}

/// `{name:minlength(1)}` becomes `{name}`, and `{page:int=1}` becomes `{page?}`.
fn without_constraints(path: &str) -> String {
    let plain = |segment: &str| {
        let inner = segment.strip_prefix('{')?.strip_suffix('}')?;
        let name = &inner[..inner.find([':', '='])?];
        let is_optional = inner.ends_with('?') || inner.rsplit(')').next()?.contains('=');
        (!name.contains('}')).then(|| format!("{{{name}{}}}", if is_optional { "?" } else { "" }))
    };
    path.split('/').map(|segment| plain(segment).unwrap_or_else(|| segment.to_owned())).collect::<Vec<_>>().join("/")
}
