//! Whether a top-level definition would mean the same in another file.

use std::cell::OnceCell;

use depgraph_core::{FileId, Reference, ReferenceKind, SymbolId, Target};
use depgraph_extract::editing::{Declares, Effect, ImportForm, Initial, NameUse, Statement, StatementKind, UseKind};

use super::Module;
use crate::edit::Reason;
use crate::load::{self, Writes};
use crate::signs::{Means, module_mocks, replaces};
use crate::text::{self, is_listed};
use crate::tree::Tree;

/// Names whose meaning depends on the file that they stand in.
const OF_THE_FILE: &str = "__name__ __file__ __doc__ __all__ __spec__ __path__ __package__ __module__ globals eval exec \
    import.meta __filename module exports";

/// Why code is to move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Motive {
    /// Nobody asked for this very move, so nothing may be able to tell that it was made.
    Repair,
    /// The user did. Its mocks are rewritten, and it may get another `__module__` unless that is surely read.
    Request,
}

/// Judges the statements of one file.
pub(crate) struct Mobility<'t, 'a> {
    tree: &'t Tree<'a>,
    file: FileId,
    module: &'t Module,
    motive: Motive,
    /// The statements that are known to move to one file.
    together: &'t [usize],
    writes: OnceCell<Writes>,
}

impl<'t, 'a> Mobility<'t, 'a> {
    pub(crate) fn new(tree: &'t Tree<'a>, file: FileId, module: &'t Module, motive: Motive) -> Self {
        Self { tree, file, module, motive, together: &[], writes: OnceCell::new() }
    }

    /// For a move that surely takes all these statements, so that one may set another up.
    pub(crate) fn taking(self, together: &'t [usize]) -> Self {
        Self { together, ..self }
    }

    /// Whether the statement at `index` could move. Its [companions](Module::companions) must be able to as well.
    pub(crate) fn check(&self, index: usize) -> Result<(), Reason> {
        let (tree, module) = (self.tree, self.module);
        let statement = &module.statements[index];
        let subject = match statement.defines.first().or(statement.completes.as_ref()) {
            Some(name) => format!("`{name}` in `{}`", module.path),
            None => format!("top-level code in `{}`", module.path),
        };
        let fault = self.own_fault(index).or_else(|| self.outside_fault(index));
        if let Some((what, file, at)) = fault {
            return Err(format!("{subject} {what} ({})", tree.place(file, at)));
        }
        statement.defines.iter().try_for_each(|name| tree.check_all_read(self.file, name))
    }

    /// What its own file has against the move, and where.
    fn own_fault(&self, index: usize) -> Option<(String, FileId, u32)> {
        let (tree, file, module) = (self.tree, self.file, self.module);
        let statement = &module.statements[index];
        let here = |what: &str| Some((what.to_owned(), file, statement.span.start));
        let is_introspected = module.profile.modules.are_introspected;
        let is_rebound_import =
            |used: &&NameUse| module.is_rebound(&used.name) && self.imports_of(&used.name).next().is_some();
        if !is_plain_definition(statement) {
            here("is not a plain top-level definition")
        } else if statement.is_repaired {
            here("has syntax that is only partly understood")
        } else if let Some(used) = statement.uses.iter().find(is_rebound_import) {
            Some((format!("uses the mutable module state `{}`", used.name), file, used.at))
        } else if let Some(user) = self.set_up_by(index) {
            Some((
                "is set up by top-level code, which cannot move".to_owned(),
                file,
                module.statements[user].span.start,
            ))
        } else if is_introspected && load::may_register(statement) {
            here("has a decorator that may register it under the name of its module")
        } else if self.motive == Motive::Repair && self.has_side_effect(index) {
            here("runs code with side effects at import")
        } else if is_introspected && !module.is_variable(index) && self.is_discovered(index) {
            here("may be looked up by the module that defines it")
        } else if let Some(used) = self.use_of_own_file(index) {
            Some((format!("uses `{}`, which depends on the file that it stands in", used.name), file, used.at))
        } else if shares_a_line(module, statement) {
            here("shares a line with other code")
        } else if statement.defines.iter().any(|name| self.imports_of(name).next().is_some()) {
            here("is also the name of an import")
        } else if self.needs_import_after_side_effect(statement) {
            here("needs an import that comes after code with side effects")
        } else if module.form() == ImportForm::Require && statement.declares != Declares::Class && statement.has_this {
            // In `require("a").run()`, `this` is the module.
            here("may be called on the module object")
        } else if statement.kind != StatementKind::Type && tree.signs(file).assigns_own_names {
            here("is mutable module state, since other code may assign it")
        } else {
            None
        }
    }

    /// What other code has against it, by counting on finding the statement, or a name that it uses, in its present file.
    fn outside_fault(&self, index: usize) -> Option<(String, FileId, u32)> {
        let (tree, file, module) = (self.tree, self.file, self.module);
        let statement = &module.statements[index];
        if statement.kind == StatementKind::Type {
            return None;
        }
        let is_repair = self.motive == Motive::Repair;
        let mocked = "is mocked by tests, or uses a name that is, in its present place";
        let used = statement.uses.iter().map(|used| &used.name).filter(|name| !module.definers(name).is_empty());
        let mocks = if is_repair { module_mocks(tree, file) } else { Vec::new() };
        for name in statement.defines.iter().chain(used) {
            let is_variable = module.own_definers(name).any(|definer| module.is_variable(definer));
            for replacement in tree.replacements(file, name).iter() {
                let what = match replacement.means {
                    Means::Escape if !is_repair && !is_variable => continue,
                    Means::Assignment | Means::Escape if statement.defines.contains(name) => {
                        "is mutable module state, since other code may assign it".to_owned()
                    }
                    Means::Assignment | Means::Escape => format!("uses `{name}`, and other code may assign that"),
                    Means::MockByPath(_) | Means::MockOnModule if !is_repair => continue,
                    _ => mocked.to_owned(),
                };
                return Some((what, replacement.file, replacement.at));
            }
            let exported = module.exported_as(name).unwrap_or(name);
            if let Some((test, mock)) = mocks.iter().find(|(_, mock)| replaces(mock, exported)) {
                return Some((mocked.to_owned(), *test, mock.span.start));
            }
        }
        for name in &statement.defines {
            // An import by name would keep the value that it first got.
            let is_shared_state = module.is_rebound(name) && !module.has_live_bindings() && !module.is_copied(index);
            let mut outside = references(tree, file, name).filter(|one| tree.symbol(one.from).file != file);
            if let Some(reference) = outside.next().filter(|_| is_shared_state) {
                let what = "is mutable module state, which another file reads".to_owned();
                return Some((what, tree.symbol(reference.from).file, reference.offset));
            }
            let reader = |id: SymbolId| match self.motive {
                Motive::Repair => tree.reflection().possible_reader(tree, id, statement.has_class),
                Motive::Request => tree.reflection().certain_reader(id),
            };
            let mut symbols = tree.top_level(file, name).filter(|_| module.profile.modules.are_introspected);
            if let Some((reader, at)) = symbols.find_map(reader) {
                return Some((
                    format!("would get another `__module__`, which `{}` may read", tree.path(reader)),
                    reader,
                    at,
                ));
            }
        }
        None
    }

    /// Whether the code that the statement runs at import would be missed, or give something else if it ran earlier.
    pub(crate) fn has_side_effect(&self, index: usize) -> bool {
        self.module.statements[index].effect != Effect::None
            && !load::can_run_earlier(self.tree, self.file, self.module, index)
    }

    /// The import statements that bind `name`.
    fn imports_of(&self, name: &str) -> impl Iterator<Item = usize> {
        self.module.definers(name).iter().copied().filter(|&statement| self.module.import(statement).is_some())
    }

    /// Top-level code that may complete what the statement defines, which an importer of the new file alone would miss.
    fn set_up_by(&self, index: usize) -> Option<usize> {
        let (module, statement) = (self.module, &self.module.statements[index]);
        if module.is_copied(index) {
            return None;
        }
        let is_container =
            module.is_variable(index) && (statement.effect != Effect::None || statement.initial == Initial::Container);
        let sets_up = |&(user, used): &(usize, &NameUse)| {
            let user = &module.statements[user];
            let runs_code = user.effect != Effect::None;
            let takes_member = !used.members.is_empty() || used.kind == UseKind::Indexed;
            let is_argument = used.kind == UseKind::Argument && used.members.is_empty();
            let is_code = user.kind == StatementKind::Other && user.exports.is_empty() && user.completes.is_none();
            !used.deferred
                && !used.in_type
                && (used.mutated
                    || (is_code && (runs_code || takes_member))
                    || (is_container && runs_code && is_argument))
        };
        let writes = self.writes.get_or_init(|| load::writes(self.tree, self.file, module));
        statement.defines.iter().find_map(|name| {
            let by_name = module.uses_of(name).filter(sets_up).map(|(user, _)| user);
            let through_calls =
                self.tree.top_level(self.file, name).filter_map(|id| writes.get(&id)).flatten().copied();
            let goes_along = |user: usize| {
                user == index
                    || self.together.contains(&user)
                    || module.statements[user].completes.as_ref() == Some(name)
            };
            by_name.chain(through_calls).find(|&user| !goes_along(user))
        })
    }

    /// A use of a name such as `__file__`. The copy of a logger spells its `__name__` out.
    fn use_of_own_file(&self, index: usize) -> Option<&'t NameUse> {
        let module = self.module;
        let is_of_the_file = |used: &&NameUse| {
            is_listed(OF_THE_FILE, &used.name)
                && (used.name.starts_with("__") || module.definers(&used.name).is_empty())
        };
        let used = module.statements[index].uses.iter().find(is_of_the_file)?;
        let is_spelled_out = module.is_logger(index) && super::runtime_name(self.tree, self.file).is_some();
        (!is_spelled_out).then_some(used)
    }

    fn needs_import_after_side_effect(&self, statement: &Statement) -> bool {
        let module = self.module;
        let last_import = statement.uses.iter().flat_map(|used| self.imports_of(&used.name)).max().unwrap_or(0);
        (0..last_import)
            .any(|earlier| module.statements[earlier].effect == Effect::Acts && module.import(earlier).is_none())
    }

    /// Whether nothing names the definition, in a project that looks for definitions by their `__module__`.
    fn is_discovered(&self, index: usize) -> bool {
        let (tree, file, module) = (self.tree, self.file, self.module);
        let is_named = |name: &String| {
            let is_outside = |from| tree.symbol(from).file != file && !tree.is_test(tree.symbol(from).file);
            name.starts_with('_')
                || module.uses_of(name).any(|(by, _)| by != index)
                || references(tree, file, name).any(|reference| is_outside(reference.from))
        };
        !module.statements[index].defines.iter().any(is_named) && tree.reflection().compares_modules
    }
}

fn is_plain_definition(statement: &Statement) -> bool {
    let is_special = |name: &String| name.is_empty() || (name.starts_with("__") && name.ends_with("__"));
    let is_definition =
        matches!(statement.kind, StatementKind::Definition | StatementKind::Type | StatementKind::ConditionalImport);
    let name = if is_definition { statement.defines.first() } else { statement.completes.as_ref() };
    name.is_some_and(|name| !is_special(name))
}

fn shares_a_line(module: &Module, statement: &Statement) -> bool {
    let span = &statement.span;
    let rest = module.slice(&(span.end..text::next_line(&module.text, span.end))).trim();
    let ends_line = rest.is_empty() || rest.starts_with(module.profile.style.line_comment);
    text::line_start(&module.text, span.start) != span.start || !ends_line
}

/// Whether something may evaluate the annotations of a Python definition, as `get_type_hints(f)` does.
pub(crate) fn is_inspected(tree: &Tree, file: FileId, module: &Module, index: usize) -> bool {
    let is_argument = |reference: &Reference, name: &str| {
        let user = tree.symbol(reference.from).file;
        reference.kind == ReferenceKind::Value
            && text::after(tree.text(user), reference.offset + name.len() as u32).starts_with([',', ')'])
            && !tree.line(user, reference.line).contains("isinstance(")
    };
    let is_passed = |name: &String| references(tree, file, name).any(|it| is_argument(it, name));
    let statement = &module.statements[index];
    module.profile.types.are_evaluated
        && (!statement.decorators.is_empty() || statement.defines.iter().any(is_passed))
        && tree.reflection().reads_annotations
}

pub(crate) fn references<'t>(tree: &'t Tree, file: FileId, name: &'t str) -> impl Iterator<Item = &'t Reference> {
    tree.top_level(file, name).flat_map(|id| tree.symbols.references_to(Target::Symbol(id)))
}
