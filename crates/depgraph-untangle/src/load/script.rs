//! One file as the steps that loading it takes.
//!
//! Two versions of the project are compared, and mixed. So a script names files by their ids in the earlier version, and
//! statements and objects by labels that a move does not change.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::rc::Rc;

use depgraph_core::{EdgeKind, Evidence, External, FileId, Origin, SymbolKind};
use depgraph_extract::editing::{Import, ImportForm, Imported, Item, StatementKind};
use rustc_hash::FxHashMap;

use super::effects::{EffectAnalysis, Effects, Need, State};
use crate::module::{Binding, Module, bindings, head};
use crate::text;
use crate::tree::{Tree, within};

/// Stands for a statement or an object both before and after an edit, wherever it has moved.
pub(super) type Label = u64;

/// Everything outside the project.
pub(super) const EXTERNAL: Label = 0;
const STYLES: Label = 1;

/// Where the code of the later version stood in the earlier one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Provenance {
    /// For each new file, the one that its code comes from.
    pub origins: BTreeMap<String, String>,
    /// For each file that has moved whole, its old path.
    pub renamed: BTreeMap<String, String>,
    /// For a path and a name that has moved there, the path that had it.
    pub moved: BTreeMap<(String, String), String>,
}

#[derive(Default)]
pub(super) struct Step {
    pub statement: usize,
    /// Whether it runs before all of the file's code, as an ES module's imports do.
    pub is_hoisted: bool,
    pub label: Label,
    /// Whether it loads something from outside, which runs only for the first file that asks.
    pub is_once: bool,
    /// These come first.
    pub loads: Vec<FileId>,
    pub needs: Vec<(Label, Need)>,
    pub reads: Vec<Label>,
    pub writes: Vec<Label>,
    /// Whether it would be missed if the file were not loaded.
    pub has_side_effect: bool,
}

impl Step {
    fn matters(&self) -> bool {
        self.has_side_effect
            || !(self.loads.is_empty() && self.needs.is_empty() && self.reads.is_empty() && self.writes.is_empty())
    }
}

pub(super) struct Script {
    /// Which of the two versions it is of, and the file's id there.
    pub version: usize,
    pub file: FileId,
    /// The Python packages around the file, which run first, and then the file.
    pub with_packages: Vec<FileId>,
    pub steps: Vec<Step>,
    /// How many statements have run when each name is first bound. It answers the needs of the other version.
    pub bound_after: FxHashMap<String, usize>,
    /// The submodules that Python code reaches as `package.module`, which some file must have imported.
    pub expects: Vec<(Label, Need)>,
}

/// The scripts of one version of the project, each made when first needed.
pub(crate) struct Scripts<'t, 'a> {
    analysis: EffectAnalysis<'t, 'a>,
    version: usize,
    provenance: Provenance,
    /// For each file, its id in the earlier version, or a higher one if it is new. And the other way round.
    common: Vec<FileId>,
    own: FxHashMap<FileId, FileId>,
    /// The number of each file's load-time tangle.
    tangles: FxHashMap<FileId, usize>,
    externals: FxHashMap<FileId, Vec<&'a External>>,
    known: FxHashMap<FileId, Rc<Script>>,
}

fn label_of(parts: impl Hash) -> Label {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(parts)
}

impl<'t, 'a> Scripts<'t, 'a> {
    pub(crate) fn before(tree: &'t Tree<'a>) -> Self {
        Self { version: 0, ..Self::after(tree, tree, Provenance::default()) }
    }

    pub(crate) fn after(tree: &'t Tree<'a>, earlier: &Tree, provenance: Provenance) -> Self {
        let tangles = tree.tangles(true).into_iter().enumerate();
        let tangles = tangles.flat_map(|(number, files)| files.into_iter().map(move |file| (file, number))).collect();
        let mut externals: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for import in tree.graph.external() {
            externals.entry(import.file).or_default().push(import);
        }
        let common_id = |file: FileId| {
            let path = provenance.renamed.get(tree.path(file)).map_or(tree.path(file), String::as_str);
            earlier.graph.find(path).unwrap_or(FileId::new(earlier.graph.files().len() + file.index()))
        };
        let common: Vec<_> = tree.graph.file_ids().map(common_id).collect();
        let own = common.iter().copied().zip(tree.graph.file_ids()).collect();
        let analysis = EffectAnalysis::new(tree);
        Self { analysis, version: 1, provenance, common, own, tangles, externals, known: FxHashMap::default() }
    }

    pub(super) fn tree(&self) -> &'t Tree<'a> {
        self.analysis.tree
    }

    /// The path in this version of the file with that common id.
    pub(super) fn path(&self, file: FileId) -> Option<&'a str> {
        Some(self.tree().path(*self.own.get(&file)?))
    }

    /// Of the file with that common id, which this version must have.
    pub(super) fn of(&mut self, common: FileId) -> Rc<Script> {
        if let Some(script) = self.known.get(&common) {
            return script.clone();
        }
        let (tree, file) = (self.tree(), self.own[&common]);
        let mut script = Script {
            version: self.version,
            file,
            with_packages: self.with_packages(file),
            steps: Vec::new(),
            bound_after: FxHashMap::default(),
            expects: Vec::new(),
        };
        match tree.module(file) {
            Ok(module) if !module.profile.is_component => self.read(file, module, &mut script),
            _ => script.steps.push(self.unread(file)),
        }
        self.known.entry(common).or_insert(Rc::new(script)).clone()
    }

    fn with_packages(&self, file: FileId) -> Vec<FileId> {
        let around = std::iter::successors(Some(file), |&inner| self.tree().graph.file(inner).initializer);
        let mut files: Vec<_> = around.take(self.common.len()).map(|it| self.common[it.index()]).collect();
        files.reverse();
        files
    }

    /// `detail` tells apart the statements that have to do with one `name`.
    fn label(&self, file: FileId, name: &str, detail: usize) -> Label {
        let (path, Provenance { origins, renamed, moved }) = (self.tree().path(file), &self.provenance);
        let moved_from = (!moved.is_empty()).then(|| moved.get(&(path.to_owned(), name.to_owned()))).flatten();
        label_of((moved_from.or(origins.get(path)).or(renamed.get(path)).map_or(path, String::as_str), name, detail))
    }

    /// The files that each line loads, in order.
    fn loads(&self, file: FileId) -> Vec<(u32, FileId)> {
        let tree = self.tree();
        let edges = tree.graph.edges_from(file).iter().filter(|edge| !tree.only_declares(edge.to));
        let is_load = |one: &&Evidence| one.runtime_kind() == EdgeKind::Load;
        let mut loads: Vec<_> =
            edges.flat_map(|edge| edge.evidence.iter().filter(is_load).map(|one| (one.line, edge.to))).collect();
        loads.sort_unstable();
        loads
    }

    /// The third-party package that each line loads.
    fn packages(&self, file: FileId) -> BTreeMap<u32, Label> {
        let imports = self.externals.get(&file).into_iter().flatten();
        let loaded = imports.filter(|it| it.origin == Origin::Package && it.evidence.runtime_kind() == EdgeKind::Load);
        loaded.map(|it| (it.evidence.line, label_of(&it.name))).collect()
    }

    /// A component is taken to have no side effects, and any other file that cannot be read to do anything.
    fn unread(&self, file: FileId) -> Step {
        let has_side_effect = self.tree().profile(file).modules.moves_definitions;
        let loads = self.loads(file).into_iter().flat_map(|(_, to)| self.with_packages(to)).collect();
        let writes = has_side_effect.then_some(EXTERNAL).into_iter().collect();
        Step { label: self.label(file, "", 0), loads, writes, has_side_effect, ..Step::default() }
    }

    fn read(&mut self, file: FileId, module: &Module, script: &mut Script) {
        let tree = self.tree();
        let (loads, packages, bindings) = (self.loads(file), self.packages(file), bindings(tree, file, module));
        let (hoists_imports, steps) = (module.has_live_bindings(), &mut script.steps);
        let mut seen: FxHashMap<&str, usize> = FxHashMap::default();
        for (index, statement) in module.statements.iter().enumerate() {
            let lines = tree.lines_of(file, &statement.span);
            let mut loaded: Vec<_> = within(&loads, &lines, |&(line, _)| line).iter().map(|&(_, to)| to).collect();
            let import = module.import(index);
            let is_hoisted = hoists_imports && import.is_some();
            let step = if let Some(import) = import {
                let own = within(&bindings, &(index..=index), |binding| binding.id.0);
                // Submodules load after their package, in the order in which they are named.
                loaded
                    .sort_by_key(|&to| own.iter().position(|binding| binding.is_module && binding.target == Some(to)));
                // The graph knows whether the compiler drops an import only where that lies on a cycle.
                if module.imports_only_types(import) {
                    loaded.retain(|&to| self.share_a_tangle(file, to));
                }
                let is_third_party = packages.range(lines.clone()).next().is_some();
                let is_for_side_effect = import.items.is_empty() || (is_third_party && is_unused(module, import));
                if is_for_side_effect && loaded.is_empty() {
                    self.outside_step(file, import)
                } else {
                    let needs =
                        own.iter().filter(|_| !hoists_imports).filter_map(|it| need_to_import(tree, module, it));
                    self.step(file, EXTERNAL, Effects::needing(needs.collect()))
                }
            } else {
                if statement.is_main_guard {
                    loaded.clear();
                }
                // Lists of exports come and go with a move, and do nothing that must be followed.
                let is_counted = statement.kind != StatementKind::Directive
                    && (statement.exports.is_empty() || !statement.defines.is_empty());
                let name = statement.defines.first().or(statement.completes.as_ref()).map_or("", String::as_str);
                let earlier = seen.entry(if is_counted { name } else { "exports " }).or_default();
                *earlier += 1;
                let label = self.label(file, if is_counted { name } else { "exports " }, *earlier);
                let effects = self.analysis.of_statement(file, module, index);
                self.step(file, label, effects)
            };
            for name in statement.defines.iter().filter(|_| !is_hoisted && !module.is_hoisted(index)) {
                script.bound_after.entry(name.clone()).or_insert(index + 1);
            }
            let loads = loaded.into_iter().flat_map(|to| self.with_packages(to)).collect();
            steps.push(Step { statement: index, is_hoisted, loads, ..step });
            // A package may read the environment or a setting when it is first loaded, whichever file asks for it.
            if !import.is_some_and(|import| module.imports_only_types(import)) {
                for (_, &label) in packages.range(lines) {
                    steps.push(Step {
                        statement: index,
                        is_hoisted,
                        label,
                        is_once: true,
                        reads: vec![EXTERNAL],
                        ..Step::default()
                    });
                }
            }
        }
        steps.retain(Step::matters);
        steps.sort_by_key(|step| !step.is_hoisted);
        script.expects = self.expected_submodules(file, module);
    }

    /// An import of a package or an asset for what loading it does.
    fn outside_step(&self, file: FileId, import: &Import) -> Step {
        let names: Vec<_> = import.items.iter().map(|item| &item.imported).collect();
        let path = (!import.specifier.is_empty()).then(|| self.tree().resolver.find(file, &import.specifier)).flatten();
        let path = path.map(|path| self.provenance.renamed.get(&path).cloned().unwrap_or(path));
        let label = label_of((path.as_ref().unwrap_or(&import.specifier), format!("{names:?}")));
        let object = if text::is_style_sheet(&import.specifier) { STYLES } else { EXTERNAL };
        Step { label, is_once: true, writes: vec![object], has_side_effect: true, ..Step::default() }
    }

    fn share_a_tangle(&self, one: FileId, other: FileId) -> bool {
        self.tangles.get(&one).is_some_and(|tangle| self.tangles.get(&other) == Some(tangle))
    }

    fn step(&self, file: FileId, label: Label, effects: Effects) -> Step {
        let tree = self.tree();
        let object = |state: &State| match *state {
            State::External => EXTERNAL,
            State::Of(id) => self.label(tree.symbol(id).file, &tree.symbol(id).name, 0),
        };
        Step {
            label,
            has_side_effect: effects.has_side_effect(tree, file),
            reads: effects.reads.iter().map(object).collect(),
            writes: effects.writes.iter().map(object).collect(),
            needs: effects.needs.into_iter().map(|need| self.labelled(label, file, need)).collect(),
            ..Step::default()
        }
    }

    /// The label tells whether the other version has the same need. An import has none of its own, and goes by its file.
    fn labelled(&self, statement: Label, file: FileId, need: Need) -> (Label, Need) {
        let user = if statement == EXTERNAL { self.label(file, "", 0) } else { statement };
        (label_of((user, &need.name)), Need { file: self.common[need.file.index()], ..need })
    }

    fn expected_submodules(&self, file: FileId, module: &Module) -> Vec<(Label, Need)> {
        let tree = self.tree();
        if module.profile.modules.package_file.is_none() {
            return Vec::new();
        }
        let uses = module.statements.iter().flat_map(|statement| &statement.uses).filter(|used| !used.in_type);
        let members = uses.flat_map(|used| &used.members).flat_map(|&(at, _)| tree.targets_at(file, at));
        let modules = members.map(|id| tree.symbol(id)).filter(|symbol| symbol.kind == SymbolKind::File);
        let need = |file| Need { file, statements: 0, name: text::module_name(tree.path(file)).to_owned() };
        modules.map(|symbol| self.labelled(EXTERNAL, file, need(symbol.file))).collect()
    }
}

/// Whether the import binds a whole module that nothing uses, and so is there for what loading it does.
fn is_unused(module: &Module, import: &Import) -> bool {
    let is_idle = |item: &Item| {
        matches!(item.imported, Imported::Module(_)) && !item.type_only && !module.uses(head(&item.local))
    };
    !module.profile.modules.drop_unused_imports
        && import.form != ImportForm::ReExport
        && import.items.iter().any(is_idle)
}

/// How far the imported file must have run for Python's `from … import` or a `require` to take what it asks for.
fn need_to_import(tree: &Tree, importer: &Module, binding: &Binding) -> Option<Need> {
    if binding.item.type_only || (binding.is_module && importer.profile.loading.binds_unfinished_modules) {
        return None;
    }
    let file = binding.target?;
    let module = tree.module(file).ok()?;
    let replaces_exports = || module.statements.iter().rposition(|statement| statement.replaces_exports);
    let (index, name) = match &binding.item.imported {
        Imported::Name(name) if module.profile.modules.export_every_name => {
            (*module.definers(name).first()?, name.as_str())
        }
        Imported::Name(name) => {
            let exporter =
                module.statements.iter().rposition(|it| it.exports.iter().any(|export| export.name == *name));
            (exporter.or_else(replaces_exports)?, name.as_str())
        }
        Imported::Module(_) => (replaces_exports()?, binding.item.local.as_str()),
        _ => (module.statements.len().checked_sub(1)?, "*"),
    };
    Some(Need { file, statements: index + 1, name: name.to_owned() })
}
