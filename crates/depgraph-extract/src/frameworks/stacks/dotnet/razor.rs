//! Razor components: what renders each, what each names, and the files that belong to it.

use std::collections::BTreeMap;

use depgraph_core::{FileId, LinkRule, SymbolId, Target};

use crate::facts::ExprKind;
use crate::frameworks::links::{Links, Origin};
use crate::frameworks::program::{Program, is_type};
use crate::frameworks::stacks::injection::{Resources, words};
use crate::path;

const RENDERED: LinkRule = LinkRule::runs("razor component");
const CODE_BEHIND: LinkRule = LinkRule::exposes("razor code-behind");

/// A test that is written in Razor is no test file of ours, so nothing would show what it renders.
const TEST_MARKS: [&str; 3] = ["[Fact", "[Theory", "[Test"];

struct Component<'p> {
    path: &'p str,
    symbol: SymbolId,
    text: String,
}

/// The components by the names of their classes.
type ByName<'p> = BTreeMap<&'p str, Vec<SymbolId>>;

/// Gives all the components, any of which a host may render.
pub(super) fn link(links: &mut Links<'_>, resources: &Resources<'_>) -> Vec<SymbolId> {
    let program = links.program;
    let paths = program.paths.iter().filter(|path| path::extension(path) == Some("razor"));
    let texts: Vec<_> = paths.filter_map(|path| Some((path, program.sources.read_text(path).ok()?))).collect();
    if texts.is_empty() || texts.iter().any(|(_, text)| TEST_MARKS.iter().any(|mark| text.contains(mark))) {
        return Vec::new();
    }
    let read =
        |(path, text)| Some(Component { path: String::as_str(path), symbol: resources.template(links, path)?, text });
    let components: Vec<Component<'_>> = texts.into_iter().filter_map(read).collect();
    let mut by_name = ByName::new();
    for component in &components {
        by_name.entry(path::stem(component.path)).or_default().push(component.symbol);
    }
    for component in &components {
        link_markup(links, component, &components, &by_name);
        link_companions(links, resources, component);
    }
    for file in links.files().filter(|&file| program.mentions(file, |name| by_name.contains_key(class_name(name)))) {
        link_code(links, file, &by_name);
    }
    components.iter().map(|component| component.symbol).collect()
}

/// A generic type's name ends with its arity.
fn class_name(name: &str) -> &str {
    name.split('`').next().unwrap_or(name)
}

/// Whether the line is the `using` of a namespace, which often has the name of a component in it.
fn names_namespace(line: &str) -> bool {
    let directive = line.trim_start_matches(['\u{feff}', ' ', '@']).trim_start_matches("global ");
    directive.strip_prefix("using ").is_some_and(|name| !name.trim().contains([' ', '(', '=']))
}

fn link_markup(links: &mut Links<'_>, component: &Component<'_>, all: &[Component<'_>], by_name: &ByName<'_>) {
    let symbol = component.symbol;
    let lines: Vec<&str> = component.text.lines().collect();
    for (word, line) in words(&component.text).filter(|&(_, line)| !names_namespace(lines[line as usize - 1])) {
        let routed = if word == "Router" { all } else { &[] };
        let pages = routed.iter().filter(|other| ["@page", "Route("].iter().any(|mark| other.text.contains(mark)));
        for rendered in by_name.get(word).into_iter().flatten().copied().chain(pages.map(|page| page.symbol)) {
            links.link(Origin { symbol, line }, rendered, &RENDERED);
        }
    }
    for folder in path::ancestors(path::parent(component.path)) {
        let imports = path::join(folder, "_Imports.razor");
        if let Ok(at) = all.binary_search_by(|other| other.path.cmp(&imports)) {
            links.link(links.origin(symbol), all[at].symbol, &RENDERED);
        }
    }
}

/// The other parts of its class, its styles and its script.
fn link_companions(links: &mut Links<'_>, resources: &Resources<'_>, component: &Component<'_>) {
    let (program, whole) = (links.program, links.origin(component.symbol));
    let (folder, name) = (path::parent(component.path), path::stem(component.path));
    for file in links.files().filter(|&file| path::parent(program.path(file)) == folder) {
        for (class, _) in program.definitions(file).filter(|(_, it)| is_type(it) && class_name(&it.name) == name) {
            links.link(whole, class, &CODE_BEHIND);
            links.link(links.origin(class), component.symbol, &RENDERED);
        }
    }
    for ending in ["css", "js", "ts"] {
        let path = format!("{}.{ending}", component.path);
        let companion = match program.graph.find(&path) {
            Some(script) => Some(program.file_symbol(script)),
            None => program.paths.binary_search(&path).ok().and_then(|_| resources.data(links, &path)),
        };
        if let Some(companion) = companion {
            links.link(whole, companion, &RENDERED);
        }
    }
}

/// A name in C# that leads to no definition may be a component's class, as in `Render<Counter>()`.
fn link_code(links: &mut Links<'_>, file: FileId, by_name: &ByName<'_>) {
    let (program, facts) = (links.program, links.program.facts(file));
    let lines = std::cell::LazyCell::new(|| program.source(file).lines().collect::<Vec<_>>());
    for expr in &facts.exprs {
        let (ExprKind::Name(name, ..) | ExprKind::Member(_, name, _)) = expr.kind else { continue };
        let Some(components) = by_name.get(class_name(facts.name(name))) else { continue };
        let from = Origin { symbol: program.owner_at(file, expr.at), line: program.line_at(file, expr.at) };
        let is_in_using = lines.get(from.line as usize - 1).copied().is_some_and(names_namespace);
        if !is_in_using && !is_resolved(program, from.symbol, expr.at) {
            for &component in components {
                links.link(from, component, &RENDERED);
            }
        }
    }
}

fn is_resolved(program: &Program<'_>, owner: SymbolId, offset: u32) -> bool {
    program.symbols.references_from(owner).any(|one| one.offset == offset && matches!(one.to, Target::Symbol(_)))
}
