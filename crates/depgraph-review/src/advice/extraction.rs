//! Moving top-level definitions to another file: the links that come and go, the lines, and the command.

use std::collections::BTreeSet;

use depgraph_core::traits::ImportEffect;
use depgraph_core::{Edge, EdgeKind, FileId, Location, ReferenceKind, SymbolId, SymbolKind, Symbols};
use depgraph_render::internal::move_command;

use super::lines::{Lines, in_order, named, references_in};
use super::{Change, Work, copyable, is_facade, stem};
use crate::finding::place;
use crate::metrics::Scenario;
use crate::structure::Structure;

pub struct Extraction<'a> {
    pub symbols: &'a Symbols,
    pub source: FileId,
    pub definitions: BTreeSet<SymbolId>,
    /// Files that pass some of them on, and through which those are no longer to be imported.
    pub barrels: Vec<(FileId, BTreeSet<SymbolId>)>,
    /// The path of a file that need not exist. If it is the source, only the barrels are passed by.
    pub to: String,
}

/// The top-level definition that holds a symbol.
pub fn outermost(symbols: &Symbols, id: SymbolId) -> SymbolId {
    let chain = std::iter::successors(Some(id), |&id| symbols.get(id).parent).take(symbols.all().len());
    chain.take_while(|&id| symbols.get(id).kind != SymbolKind::File).last().unwrap_or(id)
}

/// The definitions that a file gets through `edge`: the target's own, and those that it passes on.
pub fn imported(structure: &Structure, symbols: &Symbols, edge: &Edge) -> BTreeSet<SymbolId> {
    let statements = structure.graph.edges_from(edge.from).iter().flat_map(|edge| &edge.evidence);
    let starts: BTreeSet<_> = statements.map(|evidence| evidence.line).collect();
    // A statement may take several lines.
    let is_in_edge = |line| {
        starts.range(..=line).next_back().is_some_and(|&start| edge.evidence.iter().any(|one| one.line == start))
    };
    let mut found = BTreeSet::new();
    for reference in references_in(symbols, edge.from) {
        let Some(id) = named(reference).filter(|&id| symbols.get(id).kind != SymbolKind::File) else { continue };
        let is_import = matches!(reference.kind, ReferenceKind::Import | ReferenceKind::ReExport);
        if (symbols.get(id).file == edge.to && outermost(symbols, id) == id)
            || (is_import && is_in_edge(reference.line))
        {
            found.insert(id);
        }
    }
    found
}

/// `start`, and all that its imports lead to.
fn imported_from(structure: &Structure, start: FileId) -> BTreeSet<FileId> {
    let (mut pending, mut seen) = (vec![start], BTreeSet::from([start]));
    while let Some(file) = pending.pop() {
        let imports = structure.graph.edges_from(file).iter().filter(|edge| edge.kind <= EdgeKind::Type);
        pending.extend(imports.map(|edge| edge.to).filter(|&next| seen.insert(next)));
    }
    seen
}

impl Extraction<'_> {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.definitions.iter().map(|&id| &*self.symbols.get(id).name)
    }

    fn stays(&self, structure: &Structure) -> bool {
        structure.path(self.source) == self.to
    }

    /// Each file that is no longer to be asked for some definitions, with those.
    fn givers(&self, structure: &Structure) -> impl Iterator<Item = (FileId, &BTreeSet<SymbolId>)> {
        let source = (!self.stays(structure)).then_some((self.source, &self.definitions));
        self.barrels.iter().map(|(barrel, passed_on)| (*barrel, passed_on)).chain(source)
    }

    /// The imports that change, each with the definitions that it no longer gives.
    fn rerouted<'s>(&self, structure: &Structure<'s>) -> Vec<(&'s Edge, &BTreeSet<SymbolId>)> {
        let mut found = Vec::new();
        for (giver, given) in self.givers(structure) {
            // A package's face stays the way in for all but the files that it leads back to.
            let is_face = giver != self.source && is_facade(structure.graph.file(giver));
            let below = is_face.then(|| imported_from(structure, giver));
            let changes = |edge: &&Edge| {
                below.as_ref().is_none_or(|below| below.contains(&edge.from))
                    && !imported(structure, self.symbols, edge).is_disjoint(given)
            };
            found.extend(structure.graph.edges_to(giver).filter(changes).map(|edge| (edge, given)));
        }
        found
    }

    pub fn change(&self, lines: &Lines, title: String, how: String) -> Change {
        let (structure, symbols) = (lines.structure, self.symbols);
        let (path, moves) = (structure.path(self.source), !self.stays(structure));
        let users = self.rerouted(structure).into_iter().map(|(edge, _)| edge);
        let moving = || self.definitions.iter().copied().filter(|_| moves);
        let spelled = lines.spelling(moving(), &format!("{}.", stem(path)));
        let uses = in_order(users.flat_map(|edge| lines.naming(edge)).chain(spelled).collect());
        let definitions = moving().map(|id| place(path, symbols.get(id).line, &symbols.get(id).name));
        let needs_imports = moves && structure.graph.file(self.source).traits.loading.import == ImportEffect::RunsFile;
        let how = if needs_imports { how + " The code that moves takes along the imports that it needs." } else { how };
        let back = self.import_back(structure).filter(|_| needs_imports);
        let places = definitions.chain(back).chain(uses).collect();
        let change = Change::new(title, how, Work::Move, places, self.scenario(structure));
        let (command, destination) = (self.command(structure), Some(self.to.clone()));
        let names: BTreeSet<_> = self.names().map(str::to_owned).collect();
        Change { command, destination, source: moves.then(|| (self.source, Vec::from_iter(names))), ..change }
    }

    /// The new import of the source, for what the rest of it still uses or offers.
    fn import_back(&self, structure: &Structure) -> Option<Location> {
        let (symbols, source) = (self.symbols, structure.graph.file(self.source));
        let staying = references_in(symbols, self.source)
            .filter(|used| !self.definitions.contains(&outermost(symbols, used.from)));
        let used: BTreeSet<_> = staying.filter_map(named).collect();
        let needed = self.definitions.iter().filter(|&id| is_facade(source) || used.contains(id));
        let needed = Vec::from_iter(needed.map(|&id| &*symbols.get(id).name).collect::<BTreeSet<_>>()).join(", ");
        (!needed.is_empty()).then(|| place(&source.path, 0, format!("add an import of {needed} from {}", self.to)))
    }

    fn command(&self, structure: &Structure) -> Option<String> {
        let step = |(giver, given): (FileId, &BTreeSet<SymbolId>)| {
            let names: BTreeSet<_> = given.iter().map(|&id| &*self.symbols.get(id).name).collect();
            let to = if giver == self.source { &self.to } else { structure.path(self.source) };
            move_command(structure.path(giver), &Vec::from_iter(names), to)
        };
        // `depgraph move` passes a barrel by only in the imports that run as a file loads.
        let is_rewritten = |(edge, _): &(&Edge, _)| {
            edge.to == self.source || edge.evidence.iter().all(|one| one.kind == EdgeKind::Load)
        };
        let is_automatic = structure.graph.file(self.source).traits.loading.import == ImportEffect::RunsFile
            && self.rerouted(structure).iter().all(is_rewritten);
        copyable(self.givers(structure).map(step).collect::<Vec<_>>().join(" && ")).filter(|_| is_automatic)
    }

    fn scenario(&self, structure: &Structure) -> Scenario {
        let (symbols, source) = (self.symbols, self.source);
        let mut scenario = Scenario::default();
        let to = structure.graph.find(&self.to).unwrap_or_else(|| {
            let size = |&id: &SymbolId| (symbols.get(id).last_line - symbols.get(id).first_line) as usize + 1;
            scenario.split.insert(source, self.definitions.iter().map(size).sum());
            structure.offshoot(source)
        });
        for (edge, given) in self.rerouted(structure) {
            let ends = structure.files.node_of(edge.from).zip(structure.files.node_of(edge.to));
            if let Some(link) = ends.and_then(|(from, giver)| structure.files.link(from, giver)) {
                scenario.added.insert((edge.from, to), link.weight);
                scenario
                    .removed
                    .extend(imported(structure, symbols, edge).is_subset(given).then_some((edge.from, edge.to)));
            }
        }
        if to == source {
            return scenario;
        }

        // What the code that moves names, and the code that stays.
        let (mut moving, mut staying) = (BTreeSet::new(), BTreeSet::new());
        for reference in references_in(symbols, source).filter(|reference| reference.kind != ReferenceKind::Import) {
            let moves = self.definitions.contains(&outermost(symbols, reference.from));
            if moves { &mut moving } else { &mut staying }.extend(named(reference));
        }
        for edge in structure.links_from(source).iter().flat_map(|link| structure.files.edges(link)) {
            let mut given = imported(structure, symbols, edge);
            given.extend(symbols.in_file(edge.to).next());
            if !given.is_disjoint(&moving) {
                scenario.added.insert((to, edge.to), 1);
                scenario.removed.extend(given.is_disjoint(&staying).then_some((source, edge.to)));
            }
        }
        let stays =
            |&id: &SymbolId| symbols.get(id).file == source && !self.definitions.contains(&outermost(symbols, id));
        if moving.iter().any(stays) {
            scenario.added.insert((to, source), 1);
        }
        // A package goes on offering its names.
        if !staying.is_disjoint(&self.definitions) || is_facade(structure.graph.file(source)) {
            scenario.added.insert((source, to), 1);
        }
        scenario
    }
}
