//! One file as the steps that loading it takes.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::rc::Rc;

use depgraph_core::{EdgeKind, Evidence, External, FileId, Origin, SymbolKind};
use depgraph_extract::untangle::{Import, ImportForm, Imported, Item};
use rustc_hash::FxHashMap;

use super::effects::{EffectAnalysis, Effects, MemberPath, Need, State};
use crate::module::{Binding, Module, bindings, head};
use crate::text;
use crate::tree::{Tree, within};

/// Stands for a statement or an object both before and after an edit, wherever it has moved.
pub(super) type Label = u64;

/// Everything outside the project.
pub(super) const EXTERNAL: Label = 0;

#[derive(Default)]
pub(super) struct Step {
    pub statement: usize,
    /// Whether it runs before all of the file's code, as an ES module's imports do.
    pub is_hoisted: bool,
    pub label: Label,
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

#[derive(Default)]
pub(super) struct Script {
    pub steps: Vec<Step>,
    /// The submodules that Python code reaches as `package.module`, which some file must have imported.
    pub expects: Vec<(Label, Need)>,
}

/// The scripts of one version of the project, each made when first needed.
pub(crate) struct Scripts<'t, 'a> {
    analysis: EffectAnalysis<'t, 'a>,
    /// For each new file, the one that its code comes from.
    origins: BTreeMap<&'t str, &'t str>,
    /// The number of each file's load-time tangle.
    tangles: FxHashMap<FileId, usize>,
    externals: FxHashMap<FileId, Vec<&'a External>>,
    known: FxHashMap<FileId, Rc<Script>>,
}

impl<'t, 'a> Scripts<'t, 'a> {
    pub(crate) fn new(tree: &'t Tree<'a>, origins: BTreeMap<&'t str, &'t str>) -> Self {
        let tangles = tree.tangles(true).into_iter().enumerate();
        let tangles = tangles.flat_map(|(number, files)| files.into_iter().map(move |file| (file, number))).collect();
        let mut externals: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for import in tree.graph.external() {
            externals.entry(import.file).or_default().push(import);
        }
        Self { analysis: EffectAnalysis::new(tree), origins, tangles, externals, known: FxHashMap::default() }
    }

    pub(super) fn tree(&self) -> &'t Tree<'a> {
        self.analysis.tree
    }

    pub(super) fn of(&mut self, file: FileId) -> Rc<Script> {
        if let Some(script) = self.known.get(&file) {
            return script.clone();
        }
        let script = match self.tree().module(file) {
            Ok(module) => self.read(file, module),
            Err(_) => self.unread(file),
        };
        self.known.entry(file).or_insert(Rc::new(script)).clone()
    }

    /// The Python packages around the file, which run first, and then the file.
    pub(super) fn with_packages(&self, file: FileId) -> Vec<FileId> {
        let tree = self.tree();
        let mut files = vec![file];
        if let Some(package_file) = tree.profile(file).modules.package_file {
            let folders = text::with_outer_folders(tree.folder(file)).filter(|folder| !folder.is_empty());
            files.extend(folders.filter_map(|folder| tree.graph.find(&text::join(folder, package_file))));
        }
        files.reverse();
        files
    }

    fn label(&self, file: FileId, name: &str) -> Label {
        let path = self.tree().path(file);
        BuildHasherDefault::<DefaultHasher>::default().hash_one((self.origins.get(path).unwrap_or(&path), name))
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
        loaded.map(|it| (it.evidence.line, BuildHasherDefault::<DefaultHasher>::default().hash_one(&it.name))).collect()
    }

    /// A component is taken to have no side effects, and any other file that cannot be read to do anything.
    fn unread(&self, file: FileId) -> Script {
        let has_side_effect = self.tree().profile(file).modules.moves_definitions;
        let loads = self.loads(file).into_iter().flat_map(|(_, to)| self.with_packages(to)).collect();
        let writes = has_side_effect.then_some(EXTERNAL).into_iter().collect();
        let step = Step { label: self.label(file, ""), loads, writes, has_side_effect, ..Step::default() };
        Script { steps: vec![step], expects: Vec::new() }
    }

    fn read(&mut self, file: FileId, module: &Module) -> Script {
        let tree = self.tree();
        let (loads, packages, bindings) = (self.loads(file), self.packages(file), bindings(tree, file, module));
        let hoists_imports = module.profile.loading.hoists && module.form() == ImportForm::Import;
        let (mut steps, mut unnamed) = (Vec::new(), 0);
        for (index, statement) in module.statements.iter().enumerate() {
            let lines = tree.lines_of(file, &statement.span);
            let mut loaded: Vec<_> = within(&loads, &lines, |&(line, _)| line).iter().map(|&(_, to)| to).collect();
            let import = module.import(index);
            let step = if let Some(import) = import {
                let own = within(&bindings, &(index..=index), |binding| binding.id.0);
                // Submodules load after their package, in the order in which they are named.
                loaded
                    .sort_by_key(|&to| own.iter().position(|binding| binding.is_module && binding.target == Some(to)));
                // The graph knows whether the compiler drops an import only where that lies on a cycle.
                if module.imports_only_types(import) {
                    loaded.retain(|&to| self.share_a_tangle(file, to));
                }
                let mut effects = Effects::default();
                let is_third_party = packages.range(lines.clone()).next().is_some();
                let is_for_side_effect = import.items.is_empty() || (is_third_party && is_unused(module, import));
                if is_for_side_effect && loaded.is_empty() {
                    effects.writes.push(State::External);
                }
                if !hoists_imports {
                    effects.needs = own.iter().filter_map(|binding| need_to_import(tree, module, binding)).collect();
                }
                self.step(file, &import.specifier, effects)
            } else {
                if statement.is_main_guard {
                    loaded.clear();
                }
                unnamed += usize::from(statement.defines.is_empty());
                let name = statement.defines.first().cloned().unwrap_or_else(|| unnamed.to_string());
                let effects = self.analysis.of_statement(file, module, index);
                self.step(file, &name, effects)
            };
            let is_hoisted = hoists_imports && import.is_some();
            let loads = loaded.into_iter().flat_map(|to| self.with_packages(to)).collect();
            steps.push(Step { statement: index, is_hoisted, loads, ..step });
            // A package may read the environment or a setting when it is first loaded, whichever file asks for it.
            if !import.is_some_and(|import| module.imports_only_types(import)) {
                for (_, &label) in packages.range(lines) {
                    steps.push(Step { statement: index, is_hoisted, label, reads: vec![EXTERNAL], ..Step::default() });
                }
            }
        }
        steps.retain(Step::matters);
        steps.sort_by_key(|step| !step.is_hoisted);
        Script { steps, expects: self.expected_submodules(file, module) }
    }

    fn share_a_tangle(&self, one: FileId, other: FileId) -> bool {
        self.tangles.get(&one).is_some_and(|tangle| self.tangles.get(&other) == Some(tangle))
    }

    fn step(&self, file: FileId, name: &str, effects: Effects) -> Step {
        let tree = self.tree();
        let label = |state: &State| match *state {
            State::External => EXTERNAL,
            State::Of(id) => self.label(tree.symbol(id).file, &tree.symbol(id).name),
        };
        Step {
            label: self.label(file, name),
            has_side_effect: effects.has_side_effect(tree, file),
            reads: effects.reads.iter().map(label).collect(),
            writes: effects.writes.iter().map(label).collect(),
            needs: effects.needs.into_iter().map(|need| (self.label(file, &need.name), need)).collect(),
            ..Step::default()
        }
    }

    fn expected_submodules(&self, file: FileId, module: &Module) -> Vec<(Label, Need)> {
        let tree = self.tree();
        if module.profile.modules.package_file.is_none() {
            return Vec::new();
        }
        let uses = module.statements.iter().flat_map(|statement| &statement.uses);
        let members =
            uses.filter(|used| !used.in_type).flat_map(|used| MemberPath::of(module, used).words.into_iter().skip(1));
        let symbols = members.flat_map(|(at, _)| tree.targets_at(file, at)).map(|id| tree.symbol(id));
        let need = |file| Need { file, statements: 0, name: text::stem(tree.path(file)).to_owned() };
        let needs = symbols.filter(|symbol| symbol.kind == SymbolKind::File).map(|symbol| need(symbol.file));
        needs.map(|need| (self.label(file, &need.name), need)).collect()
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
    let last_that = |test: &dyn Fn(usize) -> bool| (0..module.statements.len()).rfind(|&it| test(it));
    let replaces_exports = || last_that(&|it| module.source(it).starts_with("module.exports ="));
    let (index, name) = match &binding.item.imported {
        Imported::Name(name) if module.profile.modules.export_every_name => {
            (*module.definers(name).first()?, name.as_str())
        }
        Imported::Name(name) => {
            let exporter = last_that(&|it| module.statements[it].exports.iter().any(|(outer, _)| outer == name));
            (exporter.or_else(replaces_exports)?, name.as_str())
        }
        Imported::Module(name) => (replaces_exports()?, name.as_str()),
        _ => (module.statements.len().checked_sub(1)?, text::stem(&module.path)),
    };
    Some(Need { file, statements: index + 1, name: name.to_owned() })
}
