//! Where a name that a file imports really comes from, and whether it could be imported from there.

use depgraph_core::{FileId, Symbol, SymbolKind, path};
use depgraph_extract::editing::{Import, Imported, Item};

use crate::edit::Reason;
use crate::module::{Taken, bindings};
use crate::signs::{module_mocks, replaces};
use crate::text;
use crate::tree::Tree;

pub(crate) enum Source<'t> {
    /// The imported file defines it, and calls it so.
    Own(&'t str),
    /// It passes on what `home` defines as `name`.
    Definition { home: FileId, name: &'t str },
    /// It is a Python package, and the name is that of a module in it.
    Submodule(FileId),
    /// It has the name from outside the project.
    Foreign(&'t Import, &'t Item),
}

/// Fails if `importer` must go on taking the name from `via`.
pub(crate) fn source_of<'t>(
    tree: &'t Tree,
    importer: FileId,
    via: FileId,
    taken: &Taken,
) -> Result<Source<'t>, Reason> {
    let (barrel, name) = (tree.module(via)?, taken.name);
    if let Some(own) = barrel.own_name(name).and_then(|own| barrel.own_definers(own).next().map(|index| (own, index))) {
        let defined = barrel.statements[own.1].defines.iter().find(|defined| *defined == own.0);
        return Ok(Source::Own(defined.map_or("", String::as_str)));
    }
    let lost = || {
        let place = tree.place(importer, taken.span.start);
        format!(
            "`{name}` of `{}` does not lead to one definition that could be imported directly ({place})",
            barrel.path
        )
    };
    if let Some((test, mock)) = module_mocks(tree, via).into_iter().find(|(_, mock)| replaces(mock, name)) {
        return Err(format!("tests mock `{name}` in `{}` ({})", barrel.path, tree.place(test, mock.span.start)));
    }
    check_not_replaced(tree, via, name)?;
    tree.check_all_read(via, name)?;
    if barrel.is_rebound(name) || (barrel.profile.modules.export_every_name && tree.signs(via).assigns_own_names) {
        return Err(lost());
    }

    let targets = || tree.targets(importer, &taken.span).map(|id| tree.symbol(id));
    let is_submodule = |one: &&Symbol| {
        let path = tree.path(one.file);
        let package = path::folder(if tree.is_package_file(one.file) { path::folder(path) } else { path });
        one.kind == SymbolKind::File
            && tree.is_package_file(via)
            && package == tree.folder(via)
            && text::module_name(path) == name
    };
    if let Some(submodule) = targets().find(is_submodule).filter(|submodule| submodule.file != importer) {
        return Ok(Source::Submodule(submodule.file));
    }
    // A call of a class also refers to its constructor.
    let mut symbols = targets().filter(|symbol| tree.is_top_level(symbol) && !tree.only_declares(symbol.file));
    let Some(symbol) = symbols.next() else {
        let is_foreign = |import: &Import, item: &Item| {
            let written = if let Imported::Module(module) = &item.imported { module } else { &import.specifier };
            !written.starts_with('.') && tree.resolver.find(via, written).is_none()
        };
        let mut bound = bindings(tree, via, barrel).into_iter().filter(|binding| binding.item.local == name);
        let binding = bound.next().filter(|it| barrel.definers(name).len() == 1 && is_foreign(it.import, it.item));
        let binding = binding.filter(|_| barrel.profile.modules.export_every_name).ok_or_else(lost)?;
        return Ok(Source::Foreign(binding.import, binding.item));
    };
    let home = tree.module(symbol.file)?;
    let is_elsewhere = ![via, importer].contains(&symbol.file) && symbols.all(|other| other.file == symbol.file);
    let is_snapshot = home.is_rebound(&symbol.name) && !home.has_live_bindings();
    // Another package is used through its interface.
    if !is_elsewhere || tree.package(symbol.file) != tree.package(importer) || is_snapshot {
        return Err(lost());
    }
    check_not_replaced(tree, symbol.file, &symbol.name)?;
    home.exported_as(&symbol.name).ok_or_else(lost)?;
    Ok(Source::Definition { home: symbol.file, name: &symbol.name })
}

fn check_not_replaced(tree: &Tree, file: FileId, name: &str) -> Result<(), Reason> {
    let Some(replacement) = tree.replacements(file, name).first().cloned() else { return Ok(()) };
    let who = if replacement.is_mock() { "tests mock" } else { "other code may assign" };
    Err(format!("{who} `{name}` in `{}` ({})", tree.path(file), tree.place(replacement.file, replacement.at)))
}
