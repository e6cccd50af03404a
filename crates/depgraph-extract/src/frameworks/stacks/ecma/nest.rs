//! Nest. It has a class only once a module or a test names it, and then calls any of its members.

use crate::frameworks::description::Framework;
use crate::frameworks::http::RouteRule::Annotated;
use crate::frameworks::http::{CAPITALISED_VERBS, Route, join_paths, normalised};
use crate::frameworks::links::Links;
use crate::frameworks::program::{Argument, Call, HOLE, Program, Site, Strings};
use crate::frameworks::stacks::injection::marked_classes;

pub(super) static FRAMEWORK: Framework = Framework {
    packages: &["@nestjs/"],
    routes: &[Annotated { routes: CAPITALISED_VERBS, class: &["Controller"], global_prefix: Some("setGlobalPrefix") }],
    serve: add_versions,
    link: |links| _ = marked_classes(links, &["@nestjs/"]),
    ..Framework::of("ecma")
};

fn application_call<'p>(links: &Links<'p>, name: &str) -> Option<Call<'p>> {
    let program = links.program;
    let files =
        links.files().filter(|&file| !program.graph.file(file).test && program.mentions(file, |own| own == name));
    files.flat_map(|file| program.calls(file)).find(|call| call.name == name)
}

/// With versions in the URI, which is the default kind, one stands between the global prefix and the controller's path.
fn add_versions(links: &mut Links<'_>) {
    let program = links.program;
    let Some(enabled) = application_call(links, "enableVersioning") else { return };
    let option = |name| program.argument(enabled, Argument::Named(name));
    if option("type").is_some_and(|kind| program.word(kind) != Some("URI")) {
        return;
    }
    let letter = match option("prefix") {
        Some(prefix) if program.word(prefix) == Some("false") => String::new(),
        prefix => prefix.map_or_else(|| "v".to_owned(), |prefix| Strings::new(program).text(prefix)),
    };
    let global = application_call(links, "setGlobalPrefix").and_then(|call| program.argument(call, Argument::At(0)));
    let global =
        global.and_then(|prefix| Strings::new(program).known(prefix)).map(|it| normalised(&it)).unwrap_or_default();
    for route in std::mem::take(&mut links.routes) {
        let stated = version_of(program, &route).and_then(|own| own.or(option("defaultVersion")));
        let Some((versions, rest)) = stated.zip(route.path.strip_prefix(&global)) else {
            links.routes.push(route);
            continue;
        };
        for version in Strings::new(program).texts(versions) {
            // `VERSION_NEUTRAL` is the library's, and so has no text.
            let segment = if version.contains(HOLE) { String::new() } else { format!("{letter}{version}") };
            let path = normalised(&join_paths(&join_paths(&global, &segment), rest));
            links.routes.push(Route { path, ..route.clone() });
        }
    }
}

/// The version that a handler or its controller states, if it is a controller's.
#[expect(clippy::option_option, reason = "a controller need not state one")]
fn version_of(program: &Program<'_>, route: &Route) -> Option<Option<Site>> {
    let handler = route.handler?;
    let symbol = program.symbols.get(handler);
    let on = |owner, name| {
        program.decorations(symbol.file).find(|call| call.name == name && program.owner(call.site) == owner)
    };
    let controller = on(symbol.parent?, "Controller").filter(|_| program.ecosystem(symbol.file) == "ecma")?;
    let own = on(handler, "Version").and_then(|version| program.argument(version, Argument::At(0)));
    Some(own.or(program.argument(controller, Argument::Named("version"))))
}
