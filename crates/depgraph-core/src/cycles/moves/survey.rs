//! A tangle's definitions and their uses, from the symbols of its files.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::is_namesake;
use crate::cycles::split::{Definition, DefinitionGraph, Import, Use};
use crate::traits::{Annotations, ImportEffect};
use crate::{
    Confidence, EdgeKind, FileId, Projection, Reference, ReferenceKind, Symbol, SymbolId, SymbolKind, Symbols, Tangle,
    Target,
};

pub(super) struct Survey<'s, 'a> {
    pub view: &'s Projection<'a>,
    symbols: &'a Symbols,
    /// Sorted as the tangle's members are.
    pub files: Vec<FileId>,
    positions: FxHashMap<FileId, usize>,
    pub graph: DefinitionGraph,
    /// Of each definition.
    pub names: Vec<&'a str>,
    /// Overloads, and a type with its namesake value, are one definition.
    by_name: FxHashMap<(FileId, &'a str), usize>,
    /// Each import through a barrel, with what it leads to.
    pub passed_on: BTreeSet<(usize, SymbolId)>,
}

/// What is known of one file's imports while its references are read.
#[derive(Default)]
struct Importer {
    /// Each statement's line with the files that it names, and whether it counts. Sorted.
    statements: Vec<(u32, FileId, bool)>,
    /// For what is imported by name, the import. `None` if that does not count or leaves the tangle.
    bound: FxHashMap<SymbolId, Option<usize>>,
    /// The import that stands for all uses of a file, in a language that needs none.
    implied: FxHashMap<usize, usize>,
    /// The statements whose names are known.
    explained: BTreeSet<(u32, FileId)>,
    /// The statement of each import.
    statement_of: FxHashMap<usize, (u32, FileId)>,
}

impl<'s, 'a> Survey<'s, 'a> {
    pub(super) fn new(view: &'s Projection<'a>, symbols: &'a Symbols, tangle: &Tangle) -> Self {
        let files: Vec<_> = tangle.members.iter().map(|&node| view.node(node).files[0]).collect();
        let mut survey = Self {
            view,
            symbols,
            positions: files.iter().copied().zip(0..).collect(),
            graph: DefinitionGraph::new(files.iter().map(|&file| view.graph().file(file).unit).collect()),
            names: vec![""; files.len()],
            by_name: FxHashMap::default(),
            passed_on: BTreeSet::new(),
            files,
        };
        for position in 0..survey.files.len() {
            survey.add_definitions(position);
        }
        for position in 0..survey.files.len() {
            survey.add_uses(position);
        }
        survey
    }

    pub(super) fn symbol(&self, id: SymbolId) -> &'a Symbol {
        self.symbols.get(id)
    }

    /// Whether product code in any file but those at the positions `within` refers to one of the `definitions`.
    pub(super) fn is_used_outside(&self, definitions: &[usize], within: [usize; 2]) -> bool {
        let within = within.map(|position| self.files[position]);
        let is_meant = |&id: &SymbolId| self.definition_of(id).is_some_and(|one| definitions.contains(&one));
        let symbols = self.symbols.in_file(within[0]).filter(is_meant);
        let references = symbols.flat_map(|id| self.symbols.references_to(Target::Symbol(id)));
        let mut users = references.map(|reference| self.symbol(reference.from).file);
        users.any(|file| !within.contains(&file) && !self.view.graph().file(file).test)
    }

    /// The top-level definition whose text holds the symbol. A file or a namespace has none.
    fn outermost(&self, id: SymbolId) -> Option<&'a Symbol> {
        let is_container = |symbol: &Symbol| matches!(symbol.kind, SymbolKind::File | SymbolKind::Module);
        let mut symbol = Some(self.symbol(id)).filter(|symbol| !is_container(symbol) && !symbol.is_stand_in())?;
        while let Some(parent) = symbol.parent.map(|parent| self.symbol(parent)) {
            if is_container(parent) || parent.file != symbol.file {
                break;
            }
            symbol = parent;
        }
        Some(symbol)
    }

    /// `None` outside the tangle.
    fn definition_of(&self, id: SymbolId) -> Option<usize> {
        let file = self.symbol(id).file;
        let named = self.outermost(id).and_then(|symbol| self.by_name.get(&(file, &*symbol.name)));
        named.or_else(|| self.positions.get(&file)).copied()
    }

    fn add_definitions(&mut self, position: usize) {
        let file = self.files[position];
        let path = &self.view.graph().file(file).path;
        for id in self.symbols.in_file(file) {
            let symbol = self.symbol(id);
            let Some(outer) = self.outermost(id) else { continue };
            let is_outermost = std::ptr::eq(outer, symbol);
            let next = self.graph.definitions.len();
            let definition = *self.by_name.entry((file, &outer.name)).or_insert(next);
            if definition == next {
                let is_special = outer.name.starts_with("__") && outer.name.ends_with("__");
                let is_movable =
                    !is_special && !is_namesake(&outer.name, path) && !matches!(&*outer.name, "" | "default");
                self.graph.definitions.push(Definition { file: position, lines: 0, is_movable });
                self.names.push(&outer.name);
            }
            if is_outermost && self.is_set_up_in_place(id) {
                self.graph.definitions[definition].is_movable = false;
            }
            // Some languages write a method outside its type.
            let is_apart = symbol.kind == SymbolKind::Method && !outer.span.contains(&symbol.span.start);
            if is_outermost || is_apart {
                self.graph.definitions[definition].lines += symbol.last_line.saturating_sub(symbol.first_line) + 1;
            }
        }
    }

    /// Whether it is a variable that its file's top-level code or decorators may act on, as on a router. That code would
    /// stay behind, where nothing may load it.
    fn is_set_up_in_place(&self, id: SymbolId) -> bool {
        let variable = self.symbol(id);
        if variable.kind != SymbolKind::Variable {
            return false;
        }
        let is_own_use = |one: &&Reference| {
            self.symbol(one.from).file == variable.file
                && !matches!(one.kind, ReferenceKind::Import | ReferenceKind::ReExport | ReferenceKind::Type)
        };
        let runs_at_load = |one: &&Reference| {
            let user = self.symbol(one.from);
            user.kind == SymbolKind::File || (user.decorated && one.line < user.line)
        };
        let uses = self.symbols.references_to(Target::Symbol(id)).filter(is_own_use);
        let (early, later): (Vec<_>, Vec<_>) = uses.partition(runs_at_load);
        match early[..] {
            [] => false,
            [only] => later.is_empty() || !self.only_fills_in(only),
            _ => true,
        }
    }

    /// Whether the use is on a top-level line that names and calls nothing else, as `Theme.displayName = "Theme"` is.
    /// Such a line goes with its variable.
    fn only_fills_in(&self, reference: &Reference) -> bool {
        let mut on_its_line = self.symbols.references_from(reference.from).filter(|one| one.line == reference.line);
        self.symbol(reference.from).kind == SymbolKind::File
            && on_its_line.all(|one| one.kind != ReferenceKind::Call && (one.to == reference.to || !is_written(one)))
    }

    fn add_uses(&mut self, position: usize) {
        let (file, filter) = (self.files[position], self.view.filter());
        let graph = self.view.graph();
        let mut importer = Importer::default();
        for edge in graph.edges_from(file) {
            let imports = edge.evidence.iter().filter(|one| one.kind <= EdgeKind::Type);
            importer.statements.extend(imports.map(|one| (one.line, edge.to, filter.accepts(one))));
        }
        importer.statements.sort_unstable();

        let traits = graph.file(file).traits;
        let needs_imports = traits.loading.import == ImportEffect::RunsFile;
        let ignores_types = traits.members.annotations == Annotations::Erased && !filter.counts(EdgeKind::Type);
        let mut references: Vec<_> =
            self.symbols.in_file(file).flat_map(|id| self.symbols.references_from(id)).collect();
        references.retain(|one| is_written(one) && (filter.counts_tests() || !self.symbol(one.from).test));
        references.sort_by_key(|one| one.offset);
        let (imports, uses): (Vec<_>, Vec<_>) =
            references.into_iter().partition(|one| matches!(one.kind, ReferenceKind::Import | ReferenceKind::ReExport));

        let first_use = self.graph.uses.len();
        let bound: Vec<_> = imports.iter().filter_map(|one| self.bind(&mut importer, one, needs_imports)).collect();
        let mut is_used = BTreeSet::new();
        for (index, reference) in uses.iter().enumerate() {
            let Some((id, import)) = self.route(&mut importer, file, &uses, index) else { continue };
            is_used.extend(import);
            if !(ignores_types && reference.kind == ReferenceKind::Type) {
                self.add_use(self.definition_of(reference.from).unwrap_or(position), import, id);
            }
        }
        // A script's statement that takes names also refers to their file, of which it needs no more than those.
        let symbols = self.symbols;
        let is_file = |id: SymbolId| symbols.get(id).kind == SymbolKind::File;
        let takes_names: BTreeSet<_> =
            bound.iter().filter(|one| !is_file(one.1)).map(|one| importer.statement_of[&one.0]).collect();
        // What is imported and not used is passed on.
        for (import, id, is_passed_on) in bound {
            if is_file(id) && takes_names.contains(&importer.statement_of[&import]) {
                continue;
            }
            let is_type = matches!(self.symbol(id).kind, SymbolKind::Interface | SymbolKind::TypeAlias);
            if (is_passed_on || !is_used.contains(&import)) && !(ignores_types && is_type) {
                self.add_use(position, Some(import), id);
            }
        }

        let reached: BTreeSet<_> =
            self.graph.uses[first_use..].iter().filter_map(|one| Some(self.graph.imports[one.import?].via)).collect();
        for &(line, to, counts) in &importer.statements {
            let Some(&via) = self.positions.get(&to).filter(|&&via| counts && via != position) else { continue };
            if !reached.contains(&via) || (needs_imports && !importer.explained.contains(&(line, to))) {
                self.graph.pin(position, via);
            }
        }
    }

    fn add_use(&mut self, user: usize, import: Option<usize>, id: SymbolId) {
        let one = Use { user, import, target: self.definition_of(id) };
        if let Some(import) = import.filter(|_| self.graph.is_indirect(&one)) {
            let (via, graph) = (self.files[self.graph.imports[import].via], self.view.graph());
            let package = |file: FileId| {
                let holds =
                    |folder: &str| folder.is_empty() || graph.file(file).path.starts_with(&format!("{folder}/"));
                graph.packages().iter().rposition(|package| holds(&package.folder))
            };
            // Another package is used through its interface.
            let importer = self.files[self.graph.definitions[user].file];
            let home = self.symbol(id).file;
            self.graph.imports[import].can_bypass &=
                self.outermost(id).is_some() && package(home) == package(importer) && package(via) == package(home);
            self.passed_on.insert((import, id));
        }
        self.graph.uses.push(one);
    }

    /// Notes the import that `reference` stands in. Gives that, what it names, and whether it is a re-export.
    fn bind(
        &mut self,
        importer: &mut Importer,
        reference: &Reference,
        needs_imports: bool,
    ) -> Option<(usize, SymbolId, bool)> {
        let Target::Symbol(id) = reference.to else { return None };
        // `export default own` passes nothing on from the import above it.
        let is_own_export =
            reference.kind == ReferenceKind::ReExport && self.symbol(id).file == self.symbol(reference.from).file;
        if !needs_imports || is_own_export {
            return None;
        }
        let above = &importer.statements[..importer.statements.partition_point(|one| one.0 <= reference.line)];
        let line = above.last()?.0;
        let mut candidates = above.iter().rev().take_while(|one| one.0 == line);
        let home = self.symbol(id).file;
        // A statement that also loads submodules takes its other names from their package.
        let is_package = |file: FileId| self.view.graph().file(file).barrel;
        let by_home = candidates.clone().find(|one| one.1 == home);
        let &(_, via, counts) =
            by_home.or_else(|| candidates.clone().find(|one| is_package(one.1))).or(candidates.next())?;
        let is_reexport = reference.kind == ReferenceKind::ReExport;
        // A glob passes on whatever its file has.
        if self.symbol(id).kind != SymbolKind::File || !is_reexport {
            importer.explained.insert((line, via));
        }
        let import = self.positions.get(&via).filter(|_| counts).map(|&via| {
            self.graph.imports.push(Import { via, can_bypass: true, drop_cost: None });
            self.graph.imports.len() - 1
        });
        importer.statement_of.extend(import.map(|import| (import, (line, via))));
        let bound = importer.bound.entry(id).or_default();
        *bound = bound.or(import);
        Some((import?, id, is_reexport))
    }

    /// What the use at `index` needs, and through which import. `None` if it gives no dependency in the tangle.
    fn route(
        &mut self,
        importer: &mut Importer,
        file: FileId,
        uses: &[&Reference],
        index: usize,
    ) -> Option<(SymbolId, Option<usize>)> {
        let symbol_at = |index: usize| if let Target::Symbol(id) = uses.get(index)?.to { Some(id) } else { None };
        let id = symbol_at(index)?;
        let symbol = self.symbol(id);
        if matches!(symbol.kind, SymbolKind::Method | SymbolKind::Constructor | SymbolKind::Field) {
            return None;
        }
        let is_module = |id: SymbolId| self.symbol(id).kind == SymbolKind::File;
        // In `module.name`, the second reference says what is needed.
        let qualifies = |index: usize| {
            symbol_at(index).is_some_and(is_module)
                && uses
                    .get(index + 1)
                    .is_some_and(|next| next.line == uses[index].line && next.from == uses[index].from)
                && symbol_at(index + 1).is_some_and(|next| !importer.bound.contains_key(&next) || is_module(next))
        };
        if qualifies(index) {
            return None;
        }
        if let Some(&import) = importer.bound.get(&id) {
            return Some((id, Some(import?)));
        }
        if let Some(module) = index.checked_sub(1).filter(|&before| qualifies(before)).and_then(symbol_at)
            && let Some(&import) = importer.bound.get(&module)
        {
            return Some((id, Some(import?)));
        }
        if symbol.file == file {
            return Some((id, None));
        }
        let via = *self.positions.get(&symbol.file)?;
        importer.statements.iter().find(|&&(_, to, counts)| counts && to == symbol.file)?;
        let import = *importer.implied.entry(via).or_insert_with(|| {
            self.graph.imports.push(Import { via, can_bypass: false, drop_cost: None });
            self.graph.imports.len() - 1
        });
        Some((id, Some(import)))
    }
}

/// Whether the reference is a name in code, which needs its definition to be in reach.
fn is_written(reference: &Reference) -> bool {
    use ReferenceKind::{Call, Decorator, Import, Inheritance, ReExport, Type, Value};
    reference.confidence == Confidence::Exact
        && matches!(reference.kind, Import | ReExport | Call | Value | Type | Decorator | Inheritance)
}
