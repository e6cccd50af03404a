//! A tangle as the definitions and imports that a repair could change.

use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::split::{Definition, DefinitionGraph, Import, Use};
use depgraph_core::{EdgeKind, FileId};
use depgraph_extract::editing::Imported;

use crate::edit::Reason;
use crate::limits::{FILES_FOR_LOCAL_IMPORTS, MAX_LOCAL_IMPORTS};
use crate::load::EarlyFunctions;
use crate::module::{self, Binding, Mobility, Module, Motive, bindings, head, is_inspected, is_reexported};
use crate::relocate::{Source, source_of};
use crate::tree::Tree;

/// What an import for types only costs, in lines of moved code.
const TYPE_ONLY_COST: u32 = 1;
/// An import inside a function only hides a cycle, so a move of this many lines is still better, and more for each function.
const LOCAL_IMPORT_COST: (u32, u32) = (120, 30);

pub(super) struct Member<'t> {
    pub file: FileId,
    pub module: Result<&'t Module, Reason>,
    /// For each statement, its definition in the graph, and what keeps it from moving.
    definition_of: Vec<usize>,
    pub faults: Vec<Option<Reason>>,
}

/// An import of the graph that could change.
pub(super) struct Changeable<'t> {
    /// A position among the members.
    pub importer: usize,
    pub binding: Binding<'t>,
    /// The names that it takes through a barrel, and those that the imported file defines.
    pub passed_on: Vec<(&'t str, Source<'t>)>,
    pub own: Vec<&'t str>,
    /// Why it must go on naming its file, if it must.
    pub obstacle: Option<Reason>,
}

pub(super) struct Survey<'t, 'a> {
    pub tree: &'t Tree<'a>,
    pub graph: DefinitionGraph,
    pub members: Vec<Member<'t>>,
    /// For each definition that may move, its statement.
    pub statements: BTreeMap<usize, usize>,
    pub imports: BTreeMap<usize, Changeable<'t>>,
    /// Known only if imports may go into functions.
    early_functions: Option<EarlyFunctions>,
}

impl<'t, 'a> Survey<'t, 'a> {
    /// Nothing changes in or around the files whose paths are `frozen`.
    pub(super) fn new(tree: &'t Tree<'a>, files: &[FileId], frozen: &BTreeSet<String>) -> Self {
        let has_local_imports =
            files.len() >= FILES_FOR_LOCAL_IMPORTS && tree.graph.file(files[0]).traits.loading.defers_for_cycles;
        let mut survey = Self {
            tree,
            graph: DefinitionGraph::new(vec![None; files.len()]),
            members: Vec::new(),
            statements: BTreeMap::new(),
            imports: BTreeMap::new(),
            early_functions: has_local_imports.then(|| EarlyFunctions::new(tree, files)),
        };
        for &file in files {
            let module = if frozen.contains(tree.path(file)) {
                Err(format!("`{}` must load as it does", tree.path(file)))
            } else if tree.profile(file).modules.moves_definitions {
                tree.check_editable(file).and_then(|()| tree.module(file))
            } else {
                Err(tree.no_repair_for(file))
            };
            survey.add_member(file, module);
        }
        for position in 0..files.len() {
            survey.add_imports(position);
        }
        survey
    }

    pub(super) fn position(&self, file: FileId) -> Option<usize> {
        self.members.iter().position(|member| member.file == file)
    }

    fn add_member(&mut self, file: FileId, module: Result<&'t Module, Reason>) {
        let position = self.members.len();
        let (mut definition_of, mut faults) = (Vec::new(), Vec::new());
        if let Ok(module) = module {
            let mobility = Mobility::new(self.tree, file, module, Motive::Repair);
            let has_room = module::new_path(self.tree, file, &["shared".to_owned()], &[]).map(drop);
            for (index, statement) in module.statements.iter().enumerate() {
                let is_code = module.import(index).is_none();
                let fault = is_code.then(|| mobility.check(index).and_then(|()| has_room.clone()).err()).flatten();
                if is_code && (!statement.defines.is_empty() || statement.completes.is_some()) {
                    let lines = module.source(index).lines().count() as u32;
                    let is_movable = fault.is_none() && !module.is_copied(index);
                    self.statements.insert(self.graph.definitions.len(), index);
                    definition_of.push(self.graph.definitions.len());
                    self.graph.definitions.push(Definition { file: position, lines, is_movable });
                } else {
                    definition_of.push(position);
                }
                faults.push(fault);
            }
            for (index, statement) in module.statements.iter().enumerate() {
                let used = statement.uses.iter().flat_map(|used| module.own_definers(&used.name));
                // What is copied need not move, if it can be copied.
                let needed =
                    used.chain(module.companions(index)).filter(|&it| !module.is_copied(it) || faults[it].is_some());
                let uses =
                    needed.map(|it| Use { user: definition_of[index], import: None, target: Some(definition_of[it]) });
                self.graph.uses.extend(uses);
            }
        }
        self.members.push(Member { file, module, definition_of, faults });
    }

    fn add_imports(&mut self, position: usize) {
        let (tree, file) = (self.tree, self.members[position].file);
        let mut loads = BTreeSet::new();
        for (edge, via) in tree.graph.edges_from(file).iter().filter_map(|edge| Some((edge, self.position(edge.to)?))) {
            let at_load = edge.evidence.iter().filter(|evidence| evidence.runtime_kind() == EdgeKind::Load);
            loads.extend(at_load.map(|evidence| (evidence.line, via)));
        }
        let mut unexplained = loads.clone();
        if let Ok(module) = self.members[position].module {
            for binding in bindings(tree, file, module) {
                let Some(via) = binding.target.and_then(|target| self.position(target)) else { continue };
                if !loads.contains(&(binding.line, via)) {
                    continue;
                }
                unexplained.remove(&(binding.line, via));
                let is_fixed = binding.item.imported == Imported::Glob || module.statements[binding.id.0].is_repaired;
                if is_fixed || self.members[via].module.is_err() {
                    self.graph.pin(position, via);
                } else {
                    self.add_import(position, via, module, binding);
                }
            }
        }
        for (_, via) in unexplained {
            self.graph.pin(position, via);
        }
    }

    fn add_import(&mut self, position: usize, via: usize, module: &'t Module, binding: Binding<'t>) {
        let (tree, file, local) = (self.tree, self.members[position].file, &binding.item.local);
        let (import, definition_of) = (self.graph.imports.len(), &self.members[position].definition_of);
        let is_passed_on = !binding.import.binds() || is_reexported(tree, file, module, local);
        let mut users: Vec<_> =
            module.uses_of(local).filter(|_| binding.import.binds()).map(|(user, _)| definition_of[user]).collect();
        if is_passed_on || users.is_empty() {
            users.push(position);
        }
        let (taken, is_all) = binding.taken(module);
        let (mut uses, mut passed_on, mut own, mut obstacle) = (Vec::new(), Vec::new(), Vec::new(), None);
        if module.is_rebound(head(local)) {
            obstacle = Some(format!("`{}` binds `{local}` more than once", module.path));
        } else if !is_all || taken.is_empty() || (binding.is_module && is_passed_on) {
            obstacle = Some(format!("`{}` uses the module `{local}` as a whole, or passes it on", module.path));
        }
        for taken in &taken {
            let is_assigned = taken
                .qualified
                .is_some_and(|(_, used)| used.mutated && used.members.len() == local.matches('.').count() + 1);
            let target = match source_of(tree, file, self.members[via].file, taken) {
                Ok(_) if is_assigned => Err(format!("`{}` assigns `{}`", module.path, taken.name)),
                Ok(Source::Own(name)) => {
                    own.push(name);
                    Ok(self.definition(self.members[via].file, name))
                }
                Ok(source) => {
                    let target = match source {
                        Source::Definition { home, name } => self.definition(home, name),
                        Source::Submodule(submodule) => self.position(submodule),
                        _ => None,
                    };
                    passed_on.push((taken.name, source));
                    Ok(target)
                }
                Err(reason) => Err(reason),
            };
            let target = target.unwrap_or_else(|reason| {
                obstacle.get_or_insert(reason);
                None
            });
            match taken.qualified {
                Some((user, _)) => uses.push((definition_of[user], target)),
                None => uses.extend(users.iter().map(|&user| (user, target))),
            }
        }
        if obstacle.is_some() {
            uses = users.iter().map(|&user| (user, Some(via))).collect();
        }
        let drop_cost =
            (!is_passed_on || binding.item.type_only).then(|| self.cost_to_postpone(file, module, &binding)).flatten();
        self.graph.imports.push(Import { via, can_bypass: obstacle.is_none(), drop_cost });
        self.graph.uses.extend(uses.into_iter().map(|(user, target)| Use { user, import: Some(import), target }));
        self.imports.insert(import, Changeable { importer: position, binding, passed_on, own, obstacle });
    }

    /// `None` if the file is not in the tangle.
    fn definition(&self, file: FileId, name: &str) -> Option<usize> {
        let position = self.position(file)?;
        let member = &self.members[position];
        let statement = member.module.as_ref().ok().and_then(|module| module.own_definers(name).next());
        Some(statement.map_or(position, |statement| member.definition_of[statement]))
    }

    fn cost_to_postpone(&self, file: FileId, module: &Module, binding: &Binding) -> Option<u32> {
        let functions = module.late_users(binding.import, binding.item).filter(|_| binding.import.binds())?;
        let mut uses = module.uses_of(head(&binding.item.local));
        if !binding.item.type_only
            && uses.clone().any(|(user, used)| used.in_type && is_inspected(self.tree, file, module, user))
        {
            return None;
        }
        if functions.is_empty() {
            return Some(TYPE_ONLY_COST);
        }
        let early = self.early_functions.as_ref().filter(|_| functions.len() <= MAX_LOCAL_IMPORTS)?;
        let runs_at_load = uses.any(|(_, used)| !used.in_type && early.hold(self.tree, file, used.at));
        (!runs_at_load).then_some(LOCAL_IMPORT_COST.0 + LOCAL_IMPORT_COST.1 * functions.len() as u32)
    }
}
