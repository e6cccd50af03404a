//! The moved names that their old file must go on offering: a package's public ones, and those that something reaches in a
//! way that cannot be rewritten.

use std::collections::BTreeMap;

use depgraph_core::{FileId, ReferenceKind, Sign, Target, path};
use depgraph_extract::editing::{Imported, Owner};

use crate::edit::Reason;
use crate::module::{Binding, Mobility, Module, Motive, bindings, inner_bindings};
use crate::text;
use crate::tree::Tree;

/// Each such name among those that the `statements` define, with the reason.
pub(super) fn kept<'m>(
    tree: &Tree,
    file: FileId,
    module: &'m Module,
    statements: &[usize],
) -> BTreeMap<&'m str, Reason> {
    let mobility = Mobility::new(tree, file, module, Motive::Request);
    let mut kept = BTreeMap::new();
    for name in module.names(statements) {
        let Some(exported) = module.exported_as(name) else { continue };
        if module.is_rebound(name) && !module.has_live_bindings() {
            continue;
        }
        let has_side_effect = module.own_definers(name).any(|index| mobility.has_side_effect(index));
        let reason = public(tree, file, module, name)
            .or_else(|| {
                tree.graph.edges_to(file).find_map(|edge| reached_from(tree, edge.from, file, module, exported))
            })
            .or_else(|| through_package(tree, file, exported))
            .or_else(|| {
                has_side_effect.then(|| "defining it has side effects, which its old file must still have".to_owned())
            });
        kept.extend(reason.map(|reason| (name, reason)));
    }
    kept
}

fn public(tree: &Tree, file: FileId, module: &Module, name: &str) -> Option<Reason> {
    let (path, exports_all) = (tree.path(file), module.profile.modules.export_every_name);
    let is_private = (module.profile.modules.is_private)(module, name);
    let stands_for_folder = text::module_name(path) != path::file_name(path).split('.').next().unwrap_or_default();
    if exports_all && module.lists(name) {
        return Some("it is in `__all__`".to_owned());
    }
    if !is_private && (tree.graph.file(file).entry || stands_for_folder) {
        return Some(format!("`{path}` is the face of a package or a program"));
    }
    if let Some((user, dotted, _)) = tree.dotted_names(file, name).into_iter().find(|(_, dotted, _)| !dotted.is_mock) {
        return Some(format!("a string names it ({})", tree.place(user, dotted.span.start)));
    }
    let mut symbols: Vec<_> = tree.top_level(file, name).collect();
    if symbols.iter().any(|&id| tree.graph.file(file).test && (tree.symbol(id).test || tree.symbol(id).fixture)) {
        return Some("a test runner looks for it there".to_owned());
    }
    symbols.extend(tree.file_symbol(file).filter(|_| !is_private));
    let mut callers = tree
        .graph
        .unseen()
        .callers
        .iter()
        .filter(|it| matches!(it.target, Target::Symbol(id) if symbols.contains(&id)));
    let is_by_place = |sign: Sign, path: &str, line: u32| {
        // A mere word in some file does not say where the definition is to be found.
        let names_file = || {
            let source = tree.sources.read_text(path).unwrap_or_default();
            source
                .lines()
                .nth(line.saturating_sub(1) as usize)
                .is_some_and(|it| text::has_word(it, text::module_name(tree.path(file))))
        };
        sign == Sign::Convention || (matches!(sign, Sign::Named | Sign::Scripted) && names_file())
    };
    let caller = callers.find(|caller| is_by_place(caller.sign, &caller.path, caller.line))?;
    Some(format!("something may find it by its file ({}:{})", caller.path, caller.line))
}

/// Why the import of `origin` in `importer` may reach `name` in a way that is not rewritten.
fn reached_from(tree: &Tree, importer: FileId, origin: FileId, exporter: &Module, name: &str) -> Option<Reason> {
    let may_name_it = name == "default" || tree.mentions(importer, name);
    let because = |what: &str, at: u32| Some(format!("{what} ({})", tree.place(importer, at)));
    let Some(module) = tree.module(importer).ok().filter(|_| !may_name_it || tree.check_editable(importer).is_ok())
    else {
        return because("a file that cannot be edited may use it", 0).filter(|_| may_name_it);
    };
    let mut explained: Vec<_> = tree.signs(importer).module_mocks.iter().map(|mock| mock.span.clone()).collect();
    for binding in bindings(tree, importer, module).iter().filter(|binding| binding.target == Some(origin)) {
        let at = binding.item.span.start;
        if binding.item.imported == Imported::Glob {
            let is_hidden =
                (exporter.profile.modules.is_private)(exporter, name) || !exporter.definers("__all__").is_empty();
            let is_passed_on =
                !binding.import.binds() || tree.is_package_file(importer) || tree.graph.edges_to(importer).len() > 0;
            if !is_hidden && name != "default" && (is_passed_on || may_name_it) {
                return because("a `*` takes it", at);
            }
        } else if binding.is_module && is_used_as_a_whole(tree, importer, module, binding) {
            return because("the module is used as a whole", at);
        }
    }
    explained.extend(module.imports().map(|(index, _)| module.statements[index].span.clone()));
    let by_name = inner_bindings(tree, importer, module).into_iter().filter(|(_, items)| {
        items.iter().all(|it| it.target != Some(origin) || (!it.is_module && it.item.imported != Imported::Glob))
    });
    explained.extend(by_name.map(|(span, _)| span.clone()));
    let mut requests = tree.requests(importer).iter().filter(|request| request.file == Some(origin) && may_name_it);
    because(
        "an import that is not rewritten may take it",
        requests.find(|it| !explained.iter().any(|span| span.contains(&it.at)))?.at,
    )
}

/// Whether the file does more with the module than name its members, in code or to a mock.
fn is_used_as_a_whole(tree: &Tree, file: FileId, module: &Module, binding: &Binding) -> bool {
    let (local, patches) = (&binding.item.local, &tree.signs(file).patches);
    let is_mocked =
        |at: u32| patches.iter().any(|patch| patch.is_mock && patch.member.is_some() && patch.owner == Owner::Name(at));
    let mut whole = module.uses_of(local).filter(|(_, used)| used.members.len() == local.matches('.').count());
    !binding.import.binds()
        || module.profile.is_component
        || module.is_rebound(local)
        || whole.any(|(_, used)| !is_mocked(used.members.last().map_or(used.at, |(at, _)| *at)))
}

/// `package.module.name`, where no import binds the module itself.
fn through_package(tree: &Tree, origin: FileId, name: &str) -> Option<Reason> {
    let references = tree.symbols.references_to(Target::Symbol(tree.file_symbol(origin)?));
    let mut uses = references.filter(|one| one.kind == ReferenceKind::Value || one.kind == ReferenceKind::Type);
    let found = uses.find(|reference| {
        let (user, at) = (tree.symbol(reference.from).file, reference.offset);
        let rest = text::after(tree.text(user), at).trim_start_matches(text::is_word);
        let is_bound = |module: &Module| {
            let bound = bindings(tree, user, module).into_iter().filter(|it| it.target == Some(origin) && it.is_module);
            let mut taken = bound.flat_map(|binding| binding.taken(module).0);
            taken.any(|it| it.qualified.is_some_and(|(_, used)| used.at <= at && at < it.span.start))
        };
        rest.strip_prefix('.').is_some_and(|rest| text::word_at(rest, 0) == name)
            && !tree.module(user).is_ok_and(is_bound)
    })?;
    Some(format!("it is reached through its package ({})", tree.place(tree.symbol(found.from).file, found.offset)))
}
