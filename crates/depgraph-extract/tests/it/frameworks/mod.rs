//! What the descriptions of frameworks link, and what they leave unseen.

#[cfg(all(feature = "dotnet", feature = "ecma", feature = "jvm"))]
mod containers;
#[cfg(feature = "python")]
mod django;
#[cfg(feature = "python")]
mod flask;
#[cfg(feature = "php")]
mod laravel;
#[cfg(feature = "ruby")]
mod rails;
#[cfg(all(feature = "dotnet", feature = "ecma"))]
mod razor;
#[cfg(all(feature = "ecma", feature = "php", feature = "ruby"))]
mod scripts;
#[cfg(feature = "php")]
mod symfony_console;
#[cfg(all(feature = "ecma", feature = "go"))]
mod visits;

use depgraph_core::{Graph, ReferenceKind, SymbolId, Target};
use depgraph_extract::{Extractor, Sources};

use crate::support::{Files, assert_lines};

fn graph(files: Files<'_>) -> Graph {
    Extractor::new().frameworks(true).run(&Sources::memory(files.iter().copied())).unwrap().into_graph()
}

/// A definition by its name, a file by its path, and the members of one name as `*.name`.
fn name(graph: &Graph, target: Target) -> String {
    let symbols = graph.symbols().unwrap();
    let of_symbol = |id: SymbolId| match symbols.qualified_name(id) {
        name if name.is_empty() => graph.file(symbols.get(id).file).path.clone(),
        name => name,
    };
    match target {
        Target::Symbol(id) => of_symbol(id),
        Target::Member(name) => format!("*.{}", symbols.get(symbols.members_named(name).next().unwrap()).name),
        _ => unreachable!(),
    }
}

/// Checks all the links whose rule is one of `rules`, each as `from:line -> to`.
#[track_caller]
fn check_links(files: Files<'_>, rules: &[&str], expected: &[&str]) {
    let graph = graph(files);
    let references = graph.symbols().unwrap().references().iter();
    let links =
        references.filter(|link| link.kind == ReferenceKind::Framework && rules.contains(&link.rule.unwrap().name));
    let lines = links
        .map(|link| format!("{}:{} -> {}", name(&graph, Target::Symbol(link.from)), link.line, name(&graph, link.to)));
    assert_lines(lines, expected);
}

/// Checks all the routes, each as `GET /path handler`.
#[track_caller]
fn check_routes(files: Files<'_>, expected: &[&str]) {
    let graph = graph(files);
    let routes = graph.endpoints().iter().map(|one| format!("{} {} {}", one.method, one.path, one.handler));
    assert_lines(routes.map(|route| route.trim_end().to_owned()), expected);
}

/// Checks all that still has an unseen caller.
#[track_caller]
fn check_unseen(files: Files<'_>, expected: &[&str]) {
    let graph = graph(files);
    assert_lines(graph.unseen().callers.iter().map(|caller| name(&graph, caller.target)), expected);
}
