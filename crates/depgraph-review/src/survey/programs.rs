//! The files where a program starts, and what each reaches.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::Path;

use depgraph_core::traits::Start;
use depgraph_core::{EdgeKind, FileId, Symbol, SymbolKind};

use super::{Kind, Technology, file_name, is_product};
use crate::structure::Structure;

const MOST_PROGRAMS: usize = 40;
const STARTING_STEMS: [&str; 10] =
    ["main", "__main__", "manage", "wsgi", "asgi", "cli", "server", "app", "extension", "Program"];

/// Outside the domains, a top folder with one of these names builds the manual.
const DOCUMENTATION_TOOLS: [&str; 6] = ["pdoc", "sphinx", "mkdocs", "typedoc", "jsdoc", "docusaurus"];

/// Rack's, which hands an application to a server.
const STARTING_NAME: &str = "config.ru";

pub struct Program {
    pub file: FileId,
    /// Whether that file imports a web framework.
    pub serves: bool,
    /// The files that its imports reach, itself included.
    pub reach: BTreeSet<FileId>,
}

/// `commands` are the ends of the paths that manifests name as programs.
pub(super) fn find(
    structure: &Structure,
    technologies: &[Technology],
    commands: &[String],
    caveats: &mut Vec<String>,
) -> Vec<Program> {
    let frameworks = technologies.iter().filter(|technology| technology.kind == Kind::Framework);
    let serving: BTreeSet<_> = frameworks.flat_map(Technology::files).collect();
    let is_command = |file| {
        let is_end = |end: &String| Path::new(structure.path(file)).ends_with(end);
        structure.graph.file(file).entry && commands.iter().any(is_end)
    };
    let starts =
        structure.file_ids().filter(|&file| is_command(file) || is_start(structure, file, serving.contains(&file)));
    let mut starts: Vec<_> = starts.collect();
    starts.sort_by_key(|&file| Reverse(structure.links_from(file).len()));
    if starts.len() > MOST_PROGRAMS {
        caveats.push(format!("only {MOST_PROGRAMS} of the {} programs were followed", starts.len()));
    }
    let runs_with = |edge: &depgraph_core::Edge| {
        !matches!(edge.kind, EdgeKind::Http | EdgeKind::Framework) && !structure.graph.is_test_only(edge.to)
    };
    let program = |file| Program { file, serves: serving.contains(&file), reach: structure.reach([file], runs_with) };
    let mut programs: Vec<_> = starts.into_iter().take(MOST_PROGRAMS).map(program).collect();
    programs.sort_by_key(|program| Reverse(program.reach.len()));
    programs
}

fn is_start(structure: &Structure, id: FileId, serves: bool) -> bool {
    let file = structure.graph.file(id);
    let name = file_name(&file.path);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let is_hidden = file.path.split('/').any(|name| name.starts_with('.'));
    let builds_manual = structure.domains.node_of(id).is_none()
        && file.path.split_once('/').is_some_and(|(top, _)| DOCUMENTATION_TOOLS.contains(&top));
    if !is_product(structure, id) || is_hidden || builds_manual || name == "build.rs" {
        return false;
    }
    let is_named = STARTING_STEMS.contains(&stem);
    let defines = |is_wanted: fn(&Symbol) -> bool| {
        structure.graph.symbols().is_some_and(|symbols| symbols.in_file(id).map(|id| symbols.get(id)).any(is_wanted))
    };
    let defines_main =
        || defines(|it| it.name.eq_ignore_ascii_case("main") && (it.kind == SymbolKind::Function || it.is_static));
    let defines_application =
        || defines(|it| matches!(&*it.name, "application" | "app") && it.kind != SymbolKind::Field);
    match file.traits.loading.start {
        Start::DeclaredMain => file.entry && defines_main(),
        // A library often keeps a `main` for its self-test, behind a macro.
        Start::UnusedMain => defines_main() && (is_named || structure.dependents(id) == 0),
        Start::Main => defines_main() || stem == "Program",
        Start::Script { gateway: Some(end) } if stem.ends_with(end) => defines_application(),
        Start::File(start) => name == start,
        Start::Script { gateway } => {
            let is_served = serves || (gateway.is_some() && defines_application());
            let is_unloaded = structure.links_to(id).all(|link| link.kind != EdgeKind::Load);
            name == STARTING_NAME || (is_named && (file.entry || (is_served && is_unloaded)))
        }
    }
}
