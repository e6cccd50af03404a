//! Endpoints that a file declares by where it lies: Next.js and `SvelteKit`.

use depgraph_core::{Endpoint, FileId, Graph, SymbolId};

use super::Served;
use super::frameworks::Family;
use super::matching::normalised;
use super::program::Program;
use super::strings::method_in;
use crate::path;

struct Convention {
    /// The folder under which paths are routes, and the route of that folder.
    folder: (&'static str, &'static str),
    /// The file's stem, if it exports a function for each method. Otherwise any file serves every method.
    stem: Option<&'static str>,
}

const CONVENTIONS: &[Convention] = &[
    Convention { folder: ("/app/", ""), stem: Some("route") },
    Convention { folder: ("/pages/api/", "api"), stem: None },
    Convention { folder: ("/src/routes/", ""), stem: Some("+server") },
];

fn route(graph: &Graph, id: FileId) -> Option<(&'static Convention, String)> {
    let file = Some(graph.file(id))
        .filter(|file| !graph.is_test_only(id) && Family::of(file.language) == Some(Family::Ecma))?;
    let (stem, folder) = (path::stem(&file.path), format!("/{}/", path::parent(&file.path)));
    CONVENTIONS.iter().filter(|convention| convention.stem.is_none_or(|wanted| wanted == stem)).find_map(|convention| {
        let inside = folder.split_once(convention.folder.0)?.1.split('/');
        let last = Some(stem).filter(|&stem| convention.stem.is_none() && stem != "index");
        // Groups and slots shape the layout, not the path.
        let segments = std::iter::once(convention.folder.1)
            .chain(inside)
            .chain(last)
            .filter(|one| !one.is_empty() && !one.starts_with(['(', '@']));
        Some((convention, normalised(&segments.collect::<Vec<_>>().join("/"))))
    })
}

pub(super) fn is_route(graph: &Graph, file: FileId) -> bool {
    route(graph, file).is_some()
}

pub(super) fn find(program: &Program<'_>) -> Vec<Served> {
    let (symbols, mut served) = (program.symbols, Vec::new());
    for (file, (convention, path)) in
        program.graph.file_ids().filter_map(|file| Some((file, route(program.graph, file)?)))
    {
        let mut add = |method: &str, handler: SymbolId| {
            let mut endpoint = Endpoint::new(method, path.as_str(), file, symbols.get(handler).line);
            endpoint.handler = symbols.qualified_name(handler);
            served.push(Served { endpoint, handler: Some(handler) });
        };
        let Some(whole) = symbols.in_file(file).next() else { continue };
        if convention.stem.is_none() {
            add("ANY", whole);
            continue;
        }
        for id in symbols.children(whole).filter(|&id| method_in(&symbols.get(id).name) == Some(&symbols.get(id).name))
        {
            add(&symbols.get(id).name, id);
        }
    }
    served
}
