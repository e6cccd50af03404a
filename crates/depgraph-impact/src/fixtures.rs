//! What pytest adds without an import: the `conftest.py` files above a test, and fixtures asked for by name.

use depgraph_core::{FileId, Graph, SymbolId};
use rustc_hash::FxHashMap;

use crate::conventions::is_runnable;
use crate::paths::{file_name, folder, folders};
use crate::seeds::symbols_of;

pub(crate) fn is_conftest(path: &str) -> bool {
    file_name(path) == "conftest.py"
}

/// Each test file with each `conftest.py` that is loaded for it.
pub(crate) fn conftests(graph: &Graph) -> Vec<(FileId, FileId)> {
    let all = graph.file_ids().filter(|&id| is_conftest(&graph.file(id).path));
    let by_folder: FxHashMap<_, _> = all.map(|id| (folder(&graph.file(id).path), id)).collect();
    if by_folder.is_empty() {
        return Vec::new();
    }
    let tests =
        graph.file_ids().filter(|&id| graph.file(id).traits.testing.has_folder_fixtures && is_runnable(graph, id));
    let above =
        |test| folders(&graph.file(test).path).filter_map(|folder| by_folder.get(folder)).map(move |&id| (test, id));
    tests.flat_map(above).collect()
}

/// Each test or fixture with each fixture that one of its parameters may mean.
///
/// An outer fixture counts even where an inner one hides it, because the inner one often asks for it.
pub(crate) fn requests(graph: &Graph) -> Vec<(SymbolId, SymbolId)> {
    let symbols = symbols_of(graph);
    let ids = || (0..symbols.all().len()).map(SymbolId::new);
    // A fixture is visible in its test file, below the folder of its `conftest.py`, or from a plug-in everywhere.
    let mut by_place: FxHashMap<(&str, &str), Vec<SymbolId>> = FxHashMap::default();
    for id in ids().filter(|&id| symbols.get(id).fixture) {
        let fixture = symbols.get(id);
        let path = graph.file(fixture.file).path.as_str();
        let shared = !is_runnable(graph, fixture.file) || graph.edges_to(fixture.file).len() > 0;
        let place = if is_conftest(path) {
            folder(path)
        } else if shared {
            ""
        } else {
            path
        };
        by_place.entry((place, &fixture.name)).or_default().push(id);
    }
    if by_place.is_empty() {
        return Vec::new();
    }
    let may_ask = |&id: &SymbolId| {
        let asker = symbols.get(id);
        asker.fixture || (graph.file(asker.file).test && asker.name.starts_with("test"))
    };
    let parameters = |id| symbols.get(id).parameters.iter().flatten().map(move |parameter| (id, &*parameter.name));
    // The name in `usefixtures("db")` is defined nowhere in sight.
    let strings = symbols.dangling().iter().map(|name| (name.from, &*name.name));
    let mut requests = Vec::new();
    for (id, name) in ids().filter(may_ask).flat_map(parameters).chain(strings) {
        let path = graph.file(symbols.get(id).file).path.as_str();
        let places = std::iter::once(path).chain(folders(path));
        let visible = places.filter_map(|place| by_place.get(&(place, name))).flatten();
        requests.extend(visible.filter(|&&fixture| fixture != id).map(|&fixture| (id, fixture)));
    }
    requests
}
