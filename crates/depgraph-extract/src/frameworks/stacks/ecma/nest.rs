//! Nest. It has a class only once a module or a test names it, and then calls any of its members.

use depgraph_core::{LinkRule, ReferenceKind, SymbolId, Target};
use rustc_hash::FxHashSet;

use crate::frameworks::description::Framework;
use crate::frameworks::http::RouteRule::Annotated;
use crate::frameworks::http::{ANY, Route, join_paths, normalised};
use crate::frameworks::links::{Links, Origin};
use crate::frameworks::program::{Argument, Call, HOLE, Program, Site, Strings};
use crate::frameworks::stacks::injection::marked_classes;
use crate::path;

const VALIDATED: LinkRule = LinkRule::runs("nest pipe");

/// Its pipes apply these to the classes of a handler's parameters.
const VALIDATORS: &[&str] = &["class-validator", "class-transformer"];

pub(super) static FRAMEWORK: Framework = Framework {
    packages: &["@nestjs/"],
    routes: &[Annotated {
        routes: &["Get", "Post", "Put", "Patch", "Delete", "Head", "Options", "All", "Sse"],
        controllers: &["Controller"],
        prefix: "Controller",
    }],
    serve,
    link,
    ..Framework::of("ecma")
};

fn link(links: &mut Links<'_>) {
    let symbols = links.program.symbols;
    marked_classes(links, &["@nestjs/"]);
    // A pipe makes an instance of what code names only as a type.
    for class in marked_classes(links, VALIDATORS) {
        for named in symbols.references_to(Target::Symbol(class)).filter(|one| one.kind == ReferenceKind::Type) {
            links.link(Origin { symbol: named.from, line: named.line }, class, &VALIDATED);
        }
    }
}

/// The product's calls of one name.
fn calls_named<'p>(links: &Links<'p>, name: &str) -> Vec<Call<'p>> {
    let program = links.program;
    let files =
        links.files().filter(|&file| !program.graph.file(file).test && program.mentions(file, |own| own == name));
    files.flat_map(|file| program.calls(file)).filter(|call| call.name == name).collect()
}

/// A path is the global prefix, the version, the module's path, and then what the controller says.
fn serve(links: &mut Links<'_>) {
    let program = links.program;
    let (prefixes, versionings) = (calls_named(links, "setGlobalPrefix"), calls_named(links, "enableVersioning"));
    let mounted = mounted_controllers(links);
    for mut route in std::mem::take(&mut links.routes) {
        let class = program.class_around(route.site).filter(|_| program.ecosystem(route.site.file) == "ecma");
        let marked = class.and_then(|class| Some((class, program.decoration(class, "Controller")?)));
        let Some(((class, controller), handler)) = marked.zip(route.handler) else {
            links.routes.push(route);
            continue;
        };
        if program.decoration(handler, "Sse").is_some() {
            route.method = "GET";
        }
        if let Some((_, module)) = mounted.iter().find(|&&(own, _)| own == class) {
            route.path = normalised(&join_paths(module, route.path.trim_start_matches('/')));
        }
        let global = nearest(program, &prefixes, &route).and_then(|call| global_prefix(program, call, &route));
        let own = program.decoration(handler, "Version").and_then(|call| program.argument(call, Argument::At(0)));
        let stated = own.or(program.argument(controller, Argument::Named("version")));
        let versions = nearest(program, &versionings, &route).and_then(|call| versions(program, call, stated));
        for version in versions.unwrap_or_else(|| vec![String::new()]) {
            let start = join_paths(global.as_deref().unwrap_or_default(), &version);
            let path = normalised(&join_paths(&start, route.path.trim_start_matches('/')));
            links.routes.push(Route { path, ..route.clone() });
        }
    }
}

/// A tree may hold several applications.
fn nearest<'p>(program: &Program<'_>, calls: &[Call<'p>], route: &Route) -> Option<Call<'p>> {
    let home = program.path(route.site.file);
    calls.iter().copied().max_by_key(|call| path::shared_depth(program.path(call.site.file), home))
}

/// What `setGlobalPrefix` gives a route, unless it excludes that.
fn global_prefix(program: &Program<'_>, call: Call<'_>, route: &Route) -> Option<String> {
    let mut strings = Strings::new(program);
    let excluded = program.argument(call, Argument::Named("exclude"));
    let is_excluded = excluded.into_iter().flat_map(|list| program.items(list)).any(|item| {
        let method = program.entry(item, "method").and_then(|method| strings.method(method)).unwrap_or(ANY);
        let written = strings.text(program.entry(item, "path").unwrap_or(item));
        (method == ANY || method == route.method) && !written.contains(HOLE) && covers(&written, &route.path)
    });
    strings.known(program.argument(call, Argument::At(0))?).filter(|_| !is_excluded)
}

/// Whether an excluded pattern, such as `health`, `jobs/:id` or `admin{/*rest}`, takes in a route's path.
fn covers(pattern: &str, path: &str) -> bool {
    let pattern = normalised(&pattern.replace("{/*", "/{*"));
    let mut served = path.split('/');
    for segment in pattern.split('/') {
        match served.next() {
            _ if segment.starts_with("{*") => return true,
            Some(own) if own == segment || segment.starts_with('{') => {}
            _ => return false,
        }
    }
    served.next().is_none()
}

/// The segment of each version, if `enableVersioning` puts them in the URI, as it does by default.
fn versions(program: &Program<'_>, call: Call<'_>, stated: Option<Site>) -> Option<Vec<String>> {
    let option = |name| program.argument(call, Argument::Named(name));
    if option("type").is_some_and(|kind| program.word(kind) != Some("URI")) {
        return None;
    }
    let letter = match option("prefix") {
        Some(prefix) if program.word(prefix) == Some("false") => String::new(),
        prefix => prefix.map_or_else(|| "v".to_owned(), |prefix| Strings::new(program).text(prefix)),
    };
    // `VERSION_NEUTRAL` is the library's, and so has no text.
    let segment = |version: String| if version.contains(HOLE) { String::new() } else { format!("{letter}{version}") };
    Some(Strings::new(program).texts(stated.or(option("defaultVersion"))?).into_iter().map(segment).collect())
}

/// The controllers of the modules that `RouterModule.register` puts under a path, each with that path.
fn mounted_controllers(links: &Links<'_>) -> Vec<(SymbolId, String)> {
    let program = links.program;
    let is_router = |call: &Call<'_>| call.receiver.and_then(|on| program.word(on)) == Some("RouterModule");
    let files = links.files().filter(|&file| program.mentions(file, |name| name == "RouterModule"));
    let calls = files.flat_map(|file| program.calls(file)).filter(|call| call.name == "register" && is_router(call));
    let tables = calls.filter_map(|call| program.argument(call, Argument::At(0)));
    let mut pending: Vec<(Site, String)> = tables.map(|table| (table, String::new())).collect();
    let (mut mounted, mut seen) = (Vec::new(), FxHashSet::default());
    while let Some((table, above)) = pending.pop() {
        for entry in program.items(table).into_iter().filter(|&entry| seen.insert(entry)) {
            let own = program.entry(entry, "path").map(|path| Strings::new(program).text(path));
            let path = join_paths(&above, &own.unwrap_or_default());
            let module = program.symbol(program.entry(entry, "module").unwrap_or(entry));
            let declared = module.and_then(|module| program.decoration(module, "Module"));
            let listed = declared.and_then(|call| program.argument(call, Argument::Named("controllers")));
            let controllers = listed.into_iter().flat_map(|list| program.each(list));
            mounted.extend(controllers.filter_map(|class| Some((program.symbol(class)?, path.clone()))));
            pending.extend(program.entry(entry, "children").map(|children| (children, path)));
        }
    }
    mounted
}
