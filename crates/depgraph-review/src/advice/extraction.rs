//! Moving top-level definitions to another file: the links that come and go, the lines, and the command.

use std::collections::BTreeSet;

use depgraph_core::traits::ImportEffect;
use depgraph_core::{Edge, FileId, ReferenceKind, SymbolId, SymbolKind, Symbols};

use super::lines::{Lines, in_order, named, references_in};
use super::{Change, Work, is_facade, move_command, stem};
use crate::finding::place;
use crate::metrics::Scenario;
use crate::structure::Structure;

pub struct Extraction<'a> {
    pub symbols: &'a Symbols,
    pub source: FileId,
    pub definitions: BTreeSet<SymbolId>,
    /// The path of a file that need not exist.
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

impl Extraction<'_> {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.definitions.iter().map(|&id| &*self.symbols.get(id).name)
    }

    pub fn change(&self, lines: &Lines, title: String, how: String) -> Change {
        let (structure, symbols) = (lines.structure, self.symbols);
        let path = structure.path(self.source);
        let users = structure.graph.edges_to(self.source);
        let users = users.filter(|edge| !imported(structure, symbols, edge).is_disjoint(&self.definitions));
        let spelled = lines.spelling(self.definitions.iter().copied(), &format!("{}.", stem(path)));
        let uses = in_order(users.flat_map(|edge| lines.naming(edge)).chain(spelled).collect());
        let definitions = self.definitions.iter().map(|&id| place(path, symbols.get(id).line, &symbols.get(id).name));
        let mut change =
            Change::new(title, how, Work::Move, definitions.chain(uses).collect(), self.scenario(structure));
        if structure.graph.file(self.source).traits.loading.import == ImportEffect::RunsFile {
            let names: BTreeSet<_> = self.names().map(|name| format!("{path}::{name}")).collect();
            change.command = move_command(names.iter().map(String::as_str), &self.to);
        }
        Change { destination: Some(self.to.clone()), ..change }
    }

    fn scenario(&self, structure: &Structure) -> Scenario {
        let (symbols, source) = (self.symbols, self.source);
        let mut scenario = Scenario::default();
        let to = structure.graph.find(&self.to).unwrap_or_else(|| {
            let size = |&id: &SymbolId| (symbols.get(id).last_line - symbols.get(id).first_line) as usize + 1;
            scenario.split.insert(source, self.definitions.iter().map(size).sum());
            structure.offshoot(source)
        });
        for edge in structure.links_to(source).flat_map(|link| structure.files.edges(link)) {
            let wanted = imported(structure, symbols, edge);
            if !wanted.is_disjoint(&self.definitions) {
                scenario.added.insert((edge.from, to), edge.weight());
                scenario.removed.extend(wanted.is_subset(&self.definitions).then_some((edge.from, source)));
            }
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
