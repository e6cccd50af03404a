//! Spring. A context may scan every component and serve every mapping, so a test that starts one may run them all.

use depgraph_core::{LinkRule, SymbolId};

use crate::frameworks::description::Framework;
use crate::frameworks::description::Rule::BootedBy;
use crate::frameworks::http::RouteRule::Annotated;
use crate::frameworks::http::{ANY, join_paths, normalised};
use crate::frameworks::keys::is_any_path;
use crate::frameworks::links::Links;
use crate::frameworks::program::{Argument, Call, Program, Strings, method_in};
use crate::frameworks::stacks::injection::{Resources, boot_with, importers, marked_classes};

const COMPONENT: LinkRule = LinkRule::exposes("spring component");
const LOADED: LinkRule = LinkRule::runs("spring resource");
const STARTED: LinkRule = LinkRule::runs("spring context");
const CLIENT: LinkRule = LinkRule::runs("declarative client");

/// A context also acts on the annotations of these.
const PACKAGES: &[&str] = &[
    "org.springframework",
    "jakarta.",
    "javax.persistence",
    "javax.inject",
    "org.aspectj",
    "org.hibernate",
    "io.swagger",
];
const SETTINGS: &[&str] = &[
    "resources/application*.properties",
    "resources/application*.y*ml",
    "resources/messages*.properties",
    "resources/*/messages*.properties",
    "resources/db/*.sql",
    "resources/schema*.sql",
    "resources/data*.sql",
    "META-INF/spring.factories",
    "META-INF/spring/*.imports",
];

pub(super) static FRAMEWORK: Framework = Framework {
    packages: &["org.springframework"],
    routes: &[Annotated {
        routes: &["GetMapping", "PostMapping", "PutMapping", "PatchMapping", "DeleteMapping", "RequestMapping"],
        controllers: &["RestController", "Controller"],
        prefix: "RequestMapping",
    }],
    rules: &[BootedBy(
        &[
            "org.springframework.*.SpringApplication.run",
            "org.springframework.*.SpringApplication",
            "org.springframework.*.SpringApplicationBuilder",
            "org.springframework.*.runApplication",
            "org.springframework.*ApplicationContext",
        ],
        &STARTED,
    )],
    link,
    ..Framework::of("jvm")
};

fn link(links: &mut Links<'_>) {
    let (program, components) = (links.program, marked_classes(links, PACKAGES));
    let Some(&first) = components.first() else { return };
    let boot = links.boot(program.symbols.get(first).file);
    for class in components {
        links.link(boot, class, &COMPONENT);
        links.found(program.symbols.get(class).file);
    }
    let resources = Resources::new(links);
    for path in program.paths.iter().filter(|path| program.graph.find(path).is_none()) {
        let read = match path {
            _ if is_any_path(path, SETTINGS) => resources.settings(links, path),
            _ if is_any_path(path, &["resources/templates/*"]) => resources.template(links, path),
            _ => None,
        };
        if let Some(resource) = read {
            links.link(boot, resource, &LOADED);
        }
    }
    // There are many ways to start a context, and each needs an import.
    for (file, line) in importers(program, &["org.springframework"]) {
        if program.graph.file(file).test {
            boot_with(links, file, line, &STARTED);
        }
    }
    links.files().for_each(|file| program.decorations(file).for_each(|call| link_client(links, call)));
}

fn path_of(program: &Program<'_>, mapping: Call<'_>) -> String {
    let written = program
        .argument(mapping, Argument::Named("path"))
        .or(program.argument(mapping, Argument::NamedOrAt("value", 0)));
    written.and_then(|site| Strings::new(program).texts(site).into_iter().next()).unwrap_or_default()
}

/// A mapping in a `@FeignClient` or an `@HttpExchange` interface is a request.
fn link_client(links: &mut Links<'_>, mapping: Call<'_>) {
    let program = links.program;
    let Some(verb) = mapping.name.strip_suffix("Mapping").or(mapping.name.strip_suffix("Exchange")) else { return };
    let Some(client) = program.class_around(mapping.site).filter(|&class| class != program.owner(mapping.site)) else {
        return;
    };
    let prefix = match (program.decoration(client, "FeignClient"), program.decoration(client, "HttpExchange")) {
        (Some(feign), _) => {
            program.argument(feign, Argument::Named("path")).map(|site| Strings::new(program).text(site))
        }
        (None, Some(exchange)) => Some(path_of(program, exchange)),
        _ if mapping.name.ends_with("Exchange") => None,
        _ => return,
    };
    let wanted = normalised(&join_paths(&prefix.unwrap_or_default(), &path_of(program, mapping)));
    let fits = |served: &str| {
        let is_same = |(one, other): (&str, &str)| one == other || (one.contains('{') && other.contains('{'));
        served.split('/').count() == wanted.split('/').count() && served.split('/').zip(wanted.split('/')).all(is_same)
    };
    let has_method = |method| method == ANY || method_in(verb).is_none_or(|own| own == method);
    let routes = links.routes.iter().filter(|route| has_method(route.method) && fits(&route.path));
    for handler in routes.flat_map(|route| route.targets(program)).collect::<Vec<SymbolId>>() {
        links.link(links.at(mapping.site), handler, &CLIENT);
    }
}
