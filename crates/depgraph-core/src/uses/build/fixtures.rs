//! What a runner adds to a test without an import: the files of fixtures above it, and fixtures asked for by name.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Builder;
use crate::path::{folder, folders};
use crate::uses::{Cause, Node};
use crate::{File, FileId, SymbolId};

fn is_folder_fixtures(file: &File) -> bool {
    file.traits.testing.is_folder_fixtures(&file.path)
}

impl Builder<'_> {
    pub(super) fn add_fixtures(&mut self) {
        let symbols = self.symbols;
        let mut asked_for = FxHashSet::default();
        for (asker, fixture) in self.fixture_requests() {
            self.add(self.running(asker), Node::Running(fixture), Cause::Fixture, symbols.get(asker).line);
            asked_for.insert(fixture);
        }
        // One that nobody asks for may go by another name.
        for (id, fixture) in self.definitions().filter(|(id, symbol)| symbol.fixture && !asked_for.contains(id)) {
            self.add(Node::Loaded(fixture.file), Node::Running(id), Cause::Callback, fixture.line);
        }
    }

    /// A runner loads the file of fixtures in each folder above a test.
    pub(super) fn add_folder_fixtures(&mut self) {
        let graph = self.graph;
        let all = graph.file_ids().filter(|&id| is_folder_fixtures(graph.file(id)));
        let by_folder: FxHashMap<&str, FileId> = all.map(|id| (folder(&graph.file(id).path), id)).collect();
        for &test in self.files.suite().iter().filter(|&&id| graph.file(id).traits.testing.folder_fixtures.is_some()) {
            for &fixtures in folders(&graph.file(test).path).filter_map(|folder| by_folder.get(folder)) {
                self.add(Node::Test(test), Node::Loaded(fixtures), Cause::Fixture, 0);
            }
        }
    }

    /// Each test or fixture with each fixture that one of its parameters may mean.
    ///
    /// An outer fixture counts even where an inner one hides it, because the inner one often asks for it.
    fn fixture_requests(&self) -> Vec<(SymbolId, SymbolId)> {
        let (graph, symbols) = (self.graph, self.symbols);
        let ids = || (0..symbols.all().len()).map(SymbolId::new);
        // A fixture is visible in its test file, below its folder if it is for all there, or from a plug-in everywhere.
        let mut by_place: FxHashMap<(&str, &str), Vec<SymbolId>> = FxHashMap::default();
        for id in ids().filter(|&id| symbols.get(id).fixture) {
            let fixture = symbols.get(id);
            let path = graph.file(fixture.file).path.as_str();
            let shared = !self.files.is_runnable(fixture.file) || graph.edges_to(fixture.file).len() > 0;
            let place = if is_folder_fixtures(graph.file(fixture.file)) {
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
}
