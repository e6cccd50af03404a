//! Whether a top-level definition would mean the same in another file, and what must go with it.

use depgraph_core::{FileId, Reference, ReferenceKind, SymbolId, SymbolKind, Target};
use depgraph_extract::untangle::{Declares, Effect, ImportForm, Imported, NameUse, Statement, StatementKind};

use super::Module;
use crate::edit::Reason;
use crate::load;
use crate::text::{self, is_listed};
use crate::tree::{Tree, reach};

/// Names whose meaning depends on the file that they stand in.
const OF_THE_FILE: &str = "__name__ __file__ __doc__ __all__ __spec__ __path__ __module__ globals eval exec import.meta __filename \
    module exports";
/// A value that starts out like this is there to be filled.
const EMPTY: [&str; 8] = ["= {}", "= []", "Map()", "Set()", "set()", "dict()", "list()", ">()"];

/// A value that starts out like this may be changed by a function that is given it.
const CONTAINERS: [&str; 6] = ["= {", "= [", "dict(", "list(", "= set(", "new "];

impl Module {
    /// The statements that `statement` cannot do without, imports aside.
    fn needs(&self, statement: usize) -> Vec<usize> {
        let statement = &self.statements[statement];
        let names = statement.uses.iter().map(|used| &used.name).chain(&statement.defines);
        let mut needed: Vec<_> =
            names.flat_map(|name| self.definers(name)).copied().filter(|&it| self.import(it).is_none()).collect();
        needed.sort_unstable();
        needed.dedup();
        needed
    }

    /// `roots` with all that they need, in the file's order.
    pub(crate) fn closure(&self, roots: &[usize]) -> Vec<usize> {
        let mut all = reach(roots, |statement| self.needs(statement));
        all.sort_unstable();
        all
    }

    /// The statements that define `names`, with all that they need.
    pub(crate) fn closure_of_names<'n>(&self, names: impl Iterator<Item = &'n str>) -> Vec<usize> {
        let roots: Vec<_> = names.flat_map(|name| self.definers(name)).copied().collect();
        self.closure(&roots)
    }

    /// Whether a new file gets a copy of the statement, while this one keeps its own.
    pub(crate) fn is_copied(&self, statement: usize) -> bool {
        self.statements[statement].kind == StatementKind::ConditionalImport || self.is_logger(statement)
    }

    /// `logger = logging.getLogger(__name__)`, whose copy spells the name out and so gets the same logger.
    pub(super) fn is_logger(&self, statement: usize) -> bool {
        self.statements[statement].kind == StatementKind::Definition
            && (self.profile.modules.is_named_logger)(self.source(statement))
    }

    /// The import statements that bind `name`.
    fn imports_of(&self, name: &str) -> impl Iterator<Item = usize> {
        self.definers(name).iter().copied().filter(|&statement| self.import(statement).is_some())
    }

    /// Whether `name` may stand for different things over time.
    pub(crate) fn is_rebound(&self, name: &str) -> bool {
        let definers = self.definers(name);
        self.uses_of(name).any(|(by, used)| used.rebound && !self.is_copied(by))
            || (definers.len() > 1 && definers.iter().any(|&it| self.import(it).is_none() && self.is_variable(it)))
    }
}

/// Whether the statement at `index` alone could move. What it [needs](Module::needs) must be able to as well.
pub(crate) fn check_movable(tree: &Tree, file: FileId, module: &Module, index: usize) -> Result<(), Reason> {
    let statement = &module.statements[index];
    let name = statement.defines.first().map_or("", String::as_str);
    let fault = |what: &str| Err(format!("`{name}` in `{}` {what}", module.path));
    let is_introspected = module.profile.modules.are_introspected;
    if !is_plain_definition(statement) {
        fault("is not a plain top-level definition")
    } else if statement.defines.iter().any(|name| is_mutable_state(module, index, name)) {
        fault("is mutable module state")
    } else if let Some(used) = statement.uses.iter().find(|used| module.is_rebound(&used.name)) {
        fault(&format!("uses the mutable module state `{}`", used.name))
    } else if !module.is_copied(index) && statement.defines.iter().any(|name| is_set_up_elsewhere(module, index, name))
    {
        fault("is set up by top-level code, which cannot move")
    } else if is_introspected && load::may_register(statement) {
        fault("has a decorator that may register it under the name of its module")
    } else if statement.effect != Effect::None && !load::can_run_earlier(tree, file, module, index) {
        fault("runs code with side effects at import")
    } else if is_introspected && !module.is_variable(index) && is_discovered(tree, file, module, index) {
        fault("may be looked up by the module that defines it")
    } else if let Some(used) = use_of_own_file(tree, file, module, index) {
        fault(&format!("uses `{}`, which depends on the file that it stands in", used.name))
    } else if shares_a_line(module, statement) {
        fault("shares a line with other code")
    } else if statement.defines.iter().any(|name| module.imports_of(name).next().is_some()) {
        fault("is also the name of an import")
    } else if module.items().any(|(_, item)| item.imported == Imported::Glob) {
        fault("may need names from an `import *`")
    } else if needs_import_after_side_effect(module, statement) {
        fault("needs an import that comes after code with side effects")
    } else if may_use_module_as_this(module, index) {
        fault("may be called on the module object")
    } else if is_mocked(tree, file, statement) {
        fault("is mocked by tests, or uses a name that is, in its present place")
    } else {
        check_no_external_references(tree, file, module, index)
    }
}

fn is_plain_definition(statement: &Statement) -> bool {
    let is_special = |name: &String| name.is_empty() || (name.starts_with("__") && name.ends_with("__"));
    matches!(statement.kind, StatementKind::Definition | StatementKind::Type | StatementKind::ConditionalImport)
        && statement.defines.first().is_some_and(|name| !is_special(name))
}

/// `name` is one that the statement at `index` defines.
fn is_mutable_state(module: &Module, index: usize, name: &str) -> bool {
    let is_mutated = || !module.is_copied(index) && module.uses_of(name).any(|(_, used)| used.mutated);
    let starts_empty = || EMPTY.iter().any(|value| module.source(index).trim_end_matches(';').ends_with(value));
    module.is_rebound(name) || (module.is_variable(index) && (is_mutated() || starts_empty()))
}

/// Whether other top-level code may complete `name`, which an importer of the new file alone would miss.
fn is_set_up_elsewhere(module: &Module, index: usize, name: &str) -> bool {
    let is_made_by_code = module.statements[index].effect != Effect::None;
    let is_container = module.is_variable(index)
        && (is_made_by_code || CONTAINERS.iter().any(|sign| module.source(index).contains(sign)));
    let mut uses_at_load =
        module.uses_of(name).filter(|(user, used)| *user != index && !used.deferred && !used.in_type);
    uses_at_load.any(|(user, used)| {
        let user = &module.statements[user];
        let runs_code = user.effect != Effect::None;
        let rest = text::after(&module.text, used.at + name.len() as u32);
        let (takes_member, is_argument) = (rest.starts_with(['.', '[']), rest.starts_with([',', ')']));
        used.mutated
            || (user.kind == StatementKind::Other && (runs_code || takes_member))
            || (is_container && runs_code && is_argument)
    })
}

/// A use of a name such as `__file__`. The copy of a logger spells its `__name__` out.
fn use_of_own_file<'m>(tree: &Tree, file: FileId, module: &'m Module, index: usize) -> Option<&'m NameUse> {
    let used = module.statements[index].uses.iter().find(|used| is_listed(OF_THE_FILE, &used.name))?;
    let is_spelled_out = module.is_logger(index) && (module.profile.modules.runtime_name)(tree, file).is_some();
    (!is_spelled_out).then_some(used)
}

fn shares_a_line(module: &Module, statement: &Statement) -> bool {
    let span = &statement.span;
    let rest = module.slice(&(span.end..text::next_line(&module.text, span.end))).trim();
    let ends_line = rest.is_empty() || rest.starts_with(module.profile.style.line_comment);
    text::line_start(&module.text, span.start) != span.start || !ends_line
}

fn needs_import_after_side_effect(module: &Module, statement: &Statement) -> bool {
    let Some(last_import) = statement.uses.iter().flat_map(|used| module.imports_of(&used.name)).max() else {
        return false;
    };
    (0..last_import)
        .any(|earlier| module.statements[earlier].effect == Effect::Acts && module.import(earlier).is_none())
}

/// In `require("a").run()`, `this` is the module.
fn may_use_module_as_this(module: &Module, index: usize) -> bool {
    module.form() == ImportForm::Require
        && module.statements[index].declares != Declares::Class
        && module.source(index).contains("this.")
}

fn is_mocked(tree: &Tree, file: FileId, statement: &Statement) -> bool {
    let (mocks, stem) = (tree.mocks(), text::stem(tree.path(file)));
    let mut names = statement.uses.iter().map(|used| &used.name).chain(&statement.defines);
    mocks.mocks_file(file) || names.any(|name| mocks.replaces(stem, name))
}

/// Fails if other code counts on finding the statement, or a name that it uses, in its present file.
fn check_no_external_references(tree: &Tree, file: FileId, module: &Module, index: usize) -> Result<(), Reason> {
    let (statement, path) = (&module.statements[index], &module.path);
    let used = statement.uses.iter().map(|used| &used.name).filter(|name| !module.definers(name).is_empty());
    for name in statement.defines.iter().chain(used) {
        if statement.kind != StatementKind::Type && (tree.is_patched(file, name) || module.assigns_by_string()) {
            return Err(format!("`{name}` in `{path}` is mutable module state, since other code may assign it"));
        }
    }
    for name in &statement.defines {
        tree.check_all_read(file, name)?;
        let mut symbols = definitions(tree, file, name).filter(|_| module.profile.modules.are_introspected);
        if let Some(reader) = symbols.find_map(|id| tree.reflection().module_reader(tree, id)) {
            let reader = tree.path(reader);
            return Err(format!("`{name}` in `{path}` would get another `__module__`, which `{reader}` may read"));
        }
    }
    Ok(())
}

/// Whether nothing names the definition, in a project that looks for definitions by their `__module__`.
fn is_discovered(tree: &Tree, file: FileId, module: &Module, index: usize) -> bool {
    let is_named = |name: &String| {
        let is_outside = |from| tree.symbol(from).file != file && !tree.graph.file(tree.symbol(from).file).test;
        name.starts_with('_')
            || module.uses_of(name).any(|(by, _)| by != index)
            || references(tree, file, name).any(|reference| is_outside(reference.from))
    };
    tree.reflection().compares_modules && !module.statements[index].defines.iter().any(is_named)
}

/// Whether something may evaluate the annotations of a Python definition, as `get_type_hints(f)` does.
pub(crate) fn is_inspected(tree: &Tree, file: FileId, module: &Module, index: usize) -> bool {
    let is_argument = |reference: &Reference, name: &str| {
        let text = tree.text(tree.symbol(reference.from).file);
        !matches!(reference.kind, ReferenceKind::Import | ReferenceKind::ReExport)
            && text::after(text, reference.offset + name.len() as u32).starts_with([',', ')'])
            && !tree.line(tree.symbol(reference.from).file, reference.line).contains("isinstance(")
    };
    let is_passed =
        |name: &String| references(tree, file, name).any(|it| it.kind != ReferenceKind::Type && is_argument(it, name));
    module.profile.types.are_evaluated
        && tree.reflection().reads_annotations
        && (!module.statements[index].decorators.is_empty() || module.statements[index].defines.iter().any(is_passed))
}

fn definitions<'t>(tree: &'t Tree, file: FileId, name: &'t str) -> impl Iterator<Item = SymbolId> {
    let top_level = tree.symbols.in_file(file).take(1).flat_map(|whole| tree.symbols.children(whole));
    top_level.filter(move |&id| &*tree.symbol(id).name == name && tree.symbol(id).kind != SymbolKind::Interface)
}

fn references<'t>(tree: &'t Tree, file: FileId, name: &'t str) -> impl Iterator<Item = &'t Reference> {
    definitions(tree, file, name).flat_map(|id| tree.symbols.references_to(Target::Symbol(id)))
}
