//! How one file's load-time imports of another could go. For each name, the first of these that is safe:
//! import it as a type, import it from the file that defines it, or move it to a third file.

use depgraph_core::{Edge, EdgeKind, FileId, Symbol, SymbolKind};
use depgraph_extract::untangle::{ImportForm, Imported, NameUse};

use super::runs_first;
use crate::edit::Reason;
use crate::language::Typing;
use crate::load;
use crate::module::{Binding, Module, bindings, check_movable, head, is_inspected, is_reexported};
use crate::text::{self, Span};
use crate::tree::Tree;

/// What each of the three repairs costs for one name. A move also costs its lines.
const TYPE_ONLY_COST: u32 = 1;
const REDIRECT_COST: u32 = 2;
const MOVE_COST: u32 = 100;
/// What it costs to stop importing a Python file with side effects, which is safe only if its package loads it.
const SIDE_EFFECT_COST: u32 = 100_000;

pub(super) struct Cut<'t> {
    pub from: FileId,
    pub to: FileId,
    pub steps: Vec<(Binding<'t>, Step<'t>)>,
    /// The members of the tangle that `from` then loads in place of `to`.
    pub instead: Vec<FileId>,
    pub cost: u32,
}

pub(super) enum Step<'t> {
    TypeOnly,
    /// One name, or each use of a member of a module.
    Redirect(Vec<Redirect<'t>>),
}

pub(super) struct Redirect<'t> {
    /// The text of `module.member`, where the import binds the module.
    pub written: Option<Span>,
    /// The name that its new file exports.
    pub name: &'t str,
    /// The file that defines it, or `None` if it is to move.
    pub home: Option<FileId>,
    pub is_type: bool,
    /// Whether the name is that of `home` itself, a submodule of a Python package.
    pub is_module: bool,
}

pub(super) fn of<'t>(tree: &'t Tree, edge: &Edge, members: &[FileId]) -> Result<Cut<'t>, Reason> {
    let (from, to) = (edge.from, edge.to);
    for file in [from, to] {
        if !tree.profile(file).modules.moves_definitions {
            return Err(tree.no_repair_for(file));
        }
        tree.check_editable(file)?;
    }
    let (module, target) = (tree.module(from)?, tree.module(to)?);
    let lines: Vec<_> =
        edge.evidence.iter().filter(|it| it.runtime_kind() == EdgeKind::Load).map(|it| it.line).collect();
    let mut bound = bindings(tree, from, module);
    bound.retain(|binding| binding.target == Some(to) && lines.contains(&binding.line));
    let is_plain = |it: &Binding| it.import.form != ImportForm::ReExport && it.item.imported != Imported::Glob;
    if !bound.iter().all(is_plain) {
        return Err(format!("`{}` passes `{}` on", module.path, target.path));
    }
    if !lines.iter().all(|&line| bound.iter().any(|binding| binding.line == line)) {
        return Err(format!("`{}` imports `{}` for its side effects, or under a condition", module.path, target.path));
    }
    let mut cut = Cut { from, to, steps: Vec::new(), instead: Vec::new(), cost: 0 };
    for binding in bound {
        let local = &binding.item.local;
        if !binding.item.type_only && !module.uses(local) {
            return Err(format!("`{}` imports `{local}` only for its side effects or to pass it on", module.path));
        }
        let step = if is_only_a_type(tree, from, module, &binding) {
            Step::TypeOnly
        } else {
            Step::Redirect(redirects(tree, &cut, &binding)?)
        };
        cut.steps.push((binding, step));
    }
    cut.weigh(tree, target, members)?;
    match load::check_no_side_effects(tree, to, target) {
        Err(reason) if target.profile.modules.package_file.is_none() => return Err(reason),
        Err(_) if !runs_first(tree, to, from) => cut.cost += SIDE_EFFECT_COST,
        _ => {}
    }
    Ok(cut)
}

fn is_only_a_type(tree: &Tree, file: FileId, module: &Module, binding: &Binding) -> bool {
    let local = &binding.item.local;
    let is_unread = |(statement, used): (usize, &NameUse)| {
        let can_wait = match &used.annotation {
            Some(annotation) => module.postpones_annotations() || module.quoted(module.slice(annotation)).is_some(),
            None => !module.may_emit_types(statement),
        };
        used.in_type && can_wait && !is_inspected(tree, file, module, statement)
    };
    binding.item.type_only
        || (module.profile.types.typing != Typing::Untyped
            && binding.import.form == ImportForm::Import
            && module.uses_of(head(local)).all(is_unread)
            && module.definers(head(local)).len() == 1
            && !is_reexported(tree, file, module, local))
}

fn redirects<'t>(tree: &'t Tree, cut: &Cut, binding: &Binding<'t>) -> Result<Vec<Redirect<'t>>, Reason> {
    let (module, local) = (tree.module(cut.from)?, &binding.item.local);
    if module.is_rebound(head(local)) {
        return Err(format!("`{}` binds `{local}` more than once", module.path));
    }
    if let (Imported::Name(name), false) = (&binding.item.imported, binding.is_module) {
        return Ok(vec![redirect(tree, cut, name, &binding.item.span)?]);
    }
    let as_a_whole = || format!("`{}` uses the module `{local}` as a whole", module.path);
    let is_shared =
        module.uses_of(local).count() < module.uses_of(head(local)).count() && module.definers(head(local)).len() == 1;
    if is_shared || is_reexported(tree, cut.from, module, local) {
        return Err(as_a_whole());
    }
    let member = |(_, used): (usize, &NameUse)| {
        let at = used.at + local.len() as u32 + 1;
        let name = text::word_at(&module.text, at);
        let end = at + name.len() as u32;
        if used.mutated || name.is_empty() || !text::before(&module.text, at).ends_with('.') {
            return Err(as_a_whole());
        }
        Ok(Redirect { written: Some(used.at..end), ..redirect(tree, cut, name, &(at..end))? })
    };
    module.uses_of(local).map(member).collect()
}

/// Where `name`, which stands at `span` of the importer, could come from instead.
fn redirect<'t>(tree: &'t Tree, cut: &Cut, name: &'t str, span: &Span) -> Result<Redirect<'t>, Reason> {
    let target = tree.module(cut.to)?;
    if let Some(own) =
        target.own_name(name).filter(|own| target.definers(own).iter().any(|&it| target.import(it).is_none()))
    {
        return Ok(Redirect { written: None, name: own, home: None, is_type: target.is_type(own), is_module: false });
    }
    let lost =
        || format!("`{name}` of `{}` does not lead to one definition that could be imported directly", target.path);
    let is_submodule = |one: &&Symbol| {
        let path = tree.path(one.file).trim_end_matches("/__init__.py");
        one.kind == SymbolKind::File
            && one.file != cut.from
            && target.path.strip_suffix("/__init__.py") == Some(text::folder(path))
            && text::stem(path) == name
    };
    if let Some(submodule) = tree.targets(cut.from, span).map(|id| tree.symbol(id)).find(is_submodule) {
        return Ok(Redirect { written: None, name, home: Some(submodule.file), is_type: false, is_module: true });
    }
    // A call of a class also refers to its constructor.
    let mut symbols = tree.targets(cut.from, span).map(|id| tree.symbol(id)).filter(|symbol| tree.is_top_level(symbol));
    let symbol = symbols.next().ok_or_else(lost)?;
    if symbol.file == cut.to || symbols.any(|other| other.file != symbol.file) {
        return Err(lost());
    }
    let home = tree.module(symbol.file)?;
    if symbol.file == cut.from || tree.package(symbol.file) != tree.package(cut.from) || home.is_rebound(&symbol.name) {
        return Err(lost());
    }
    if tree.mocks().mocks_file(cut.to) || tree.mocks().replaces(text::stem(&target.path), name) {
        return Err(format!("tests mock `{name}` in `{}`", target.path));
    }
    if tree.is_patched(cut.to, name) || tree.is_patched(symbol.file, &symbol.name) {
        return Err(format!("other code may assign `{name}` in `{}` or in `{}`", target.path, home.path));
    }
    tree.check_all_read(cut.to, name)?;
    let name = home.exported_as(&symbol.name).ok_or_else(lost)?;
    Ok(Redirect { written: None, name, home: Some(symbol.file), is_type: home.is_type(&symbol.name), is_module: false })
}

impl Cut<'_> {
    pub(super) fn redirects(&self) -> impl Iterator<Item = &Redirect<'_>> {
        self.steps.iter().flat_map(|(_, step)| if let Step::Redirect(all) = step { &all[..] } else { &[] })
    }

    /// The names that must move out of `to`.
    pub(super) fn moved_names(&self) -> impl Iterator<Item = &str> {
        self.redirects().filter(|redirect| redirect.home.is_none()).map(|redirect| redirect.name)
    }

    /// Whether it makes a new file that would still import from the tangle.
    pub(super) fn stays_tangled(&self) -> bool {
        !self.instead.is_empty() && self.moved_names().next().is_some()
    }

    /// Checks that what must move can, and fills in `cost` and `instead`.
    fn weigh(&mut self, tree: &Tree, target: &Module, members: &[FileId]) -> Result<(), Reason> {
        let moved = target.closure_of_names(self.moved_names());
        let is_copied = |name: &&str| target.definers(name).iter().any(|&statement| target.is_copied(statement));
        if let Some(name) = self.moved_names().find(is_copied) {
            return Err(format!("`{name}` in `{}` is not a plain top-level definition", target.path));
        }
        moved.iter().try_for_each(|&index| check_movable(tree, self.to, target, index))?;
        let mut instead: Vec<_> = self.redirects().filter(|one| !one.is_type).filter_map(|one| one.home).collect();
        let mut cost = TYPE_ONLY_COST * self.steps.len() as u32 + REDIRECT_COST * instead.len() as u32;
        if !moved.is_empty() {
            let lines: usize = moved.iter().map(|&index| target.source(index).lines().count()).sum();
            cost += MOVE_COST + lines as u32;
            let bindings = bindings(tree, self.to, target);
            for (id, in_type) in target.items_used_by(&moved) {
                let Some(binding) = bindings.iter().find(|binding| binding.id == id) else { continue };
                let Some(needed) = binding.target.filter(|file| members.contains(file)) else { continue };
                // Even a type keeps the new file in a tangle.
                cost += MOVE_COST;
                if binding.item.type_only || (in_type && !target.profile.types.are_evaluated) {
                    continue;
                }
                if needed == self.from {
                    let mut users = target.uses_of(head(&binding.item.local)).map(|(statement, _)| statement);
                    let user = users.find(|statement| moved.contains(statement)).unwrap_or(moved[0]);
                    let name = &target.statements[user].defines[0];
                    return Err(format!("`{name}` in `{}` itself needs `{}`", target.path, tree.path(self.from)));
                }
                instead.push(needed);
            }
        }
        instead.retain(|file| members.contains(file));
        (self.instead, self.cost) = (instead, cost);
        Ok(())
    }
}
