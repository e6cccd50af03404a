//! Files that import from too many modules, and how they would come apart.

mod extraction;
mod groups;
mod split;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::{
    Diagnostic, EdgeKind, Evidence, FileId, Origin, ReferenceKind, Severity, SymbolId, SymbolKind, Target, is_namesake,
    path,
};
use depgraph_extract::editing::{Import, Item};

use self::groups::{Group, is_fair_share};
use self::split::Split;
use crate::edit::Reason;
use crate::finding::{Finding, Remedy, Step, Subject};
use crate::limits::SHOWN_GROUPS;
use crate::text::{self, listed};
use crate::tree::Tree;

const RULE: &str = "fan-out";
const MUCH_THE_SAME: &str = "its definitions need much the same modules";

/// Each module that counts, with the lines that import it.
type Imported<'a> = BTreeMap<&'a str, Vec<u32>>;

pub(crate) fn find<'a>(tree: &Tree<'a>) -> Vec<Finding<'a>> {
    let files = tree.graph.file_ids().filter(|&file| tree.is_chosen(file) && !tree.only_declares(file));
    files.filter_map(|file| finding(tree, file)).collect()
}

fn finding<'a>(tree: &Tree<'a>, file: FileId) -> Option<Finding<'a>> {
    let modules = imported(tree, file);
    let (count, options) = (modules.len(), tree.options);
    let is_suppressed =
        || tree.text(file).contains("depgraph:") && tree.is_suppressed(file, RULE, 1, tree.graph.file(file).lines);
    if count <= options.fan_out_warning || is_suppressed() || tree.is_generated(file) || is_wiring(tree, file, &modules)
    {
        return None;
    }
    let severity = if count > options.fan_out_critical { Severity::Critical } else { Severity::Warning };
    let why = format!("This file imports from {count} modules, and a change to any of them can break it.");
    // No one import is at fault, so the finding stands at the definition that needs the most.
    let busiest = units(tree, file, &modules).into_iter().min_by_key(|unit| Reverse(unit.modules.len()));
    let line = busiest.map(|unit| tree.symbol(SymbolId::new(unit.members[0])).line);
    let location = tree.location(file, line.or(modules.values().flatten().min().copied())?);
    let size = (tree.graph.file(file).lines / options.large_file_lines.max(1)) as usize + 1;
    Some(Finding { size, ..Finding::new(Diagnostic::new(RULE, severity, location, why), Subject::Hub(file)) })
}

/// Whether the file names most of its modules only to wire them together, as a composition root and a route table do:
/// in its top-level code, or in one function.
fn is_wiring(tree: &Tree, file: FileId, modules: &Imported) -> bool {
    let mut users: BTreeMap<&str, BTreeSet<Option<SymbolId>>> = BTreeMap::new();
    for id in tree.symbols.in_file(file).filter(|&id| !tree.symbol(id).test) {
        let function = tree.around(id).filter(|&it| is_function(tree, it)).last();
        let uses = tree
            .symbols
            .references_from(id)
            .filter(|one| !matches!(one.kind, ReferenceKind::Import | ReferenceKind::Type));
        for reference in uses {
            let Target::Symbol(to) = reference.to else { continue };
            users.entry(tree.counts_as(file, tree.symbol(to).file)).or_default().insert(function);
        }
    }
    users.retain(|module, _| modules.contains_key(module));
    let may_wire = |id: &SymbolId| tree.symbol(*id).kind != SymbolKind::Method || tree.symbol(*id).is_static;
    let functions: BTreeSet<_> = users.values().flatten().flatten().copied().filter(may_wire).collect();
    let wired_by = |function: Option<SymbolId>| {
        users.values().filter(|all| all.iter().all(|it| it.is_none() || *it == function)).count()
    };
    let most = functions.into_iter().map(Some).chain([None]).map(wired_by).max().unwrap_or(0);
    4 * most >= 3 * users.len() && 2 * most >= modules.len()
}

fn imported<'a>(tree: &Tree<'a>, file: FileId) -> Imported<'a> {
    let (graph, mut modules) = (tree.graph, Imported::new());
    let counts = |one: &Evidence| one.runtime_kind() <= EdgeKind::Lazy && (tree.options.include_tests || !one.test);
    let external = graph.external();
    let external =
        external[external.partition_point(|one| one.file < file)..].iter().take_while(|one| one.file == file);
    let packages = external.filter(|one| one.origin == Origin::Package).map(|one| (&*one.name, &one.evidence));
    let edges = graph
        .edges_from(file)
        .iter()
        .filter(|edge| tree.module_key(edge.to) != tree.module_key(file) && !tree.only_declares(edge.to));
    let own = edges.flat_map(|edge| edge.evidence.iter().map(|one| (tree.counts_as(file, edge.to), one)));
    for (module, evidence) in own.chain(packages).filter(|(_, one)| counts(one)) {
        modules.entry(module).or_default().push(evidence.line);
    }
    if modules.len() > tree.options.fan_out_warning {
        let idle = idle_lines(tree, file);
        for own in modules.values_mut() {
            own.retain(|line| !idle.contains(line));
        }
        modules.retain(|_, own| !own.is_empty());
    }
    modules
}

/// The lines of the imports that no code of the file needs: those that it only passes on, as a barrel does, and those that
/// the compiler drops. The graph knows the latter just where they lie on a cycle.
fn idle_lines(tree: &Tree, file: FileId) -> BTreeSet<u32> {
    let references = tree.symbols.in_file(file).flat_map(|id| tree.symbols.references_from(id));
    let Some(module) = tree.module(file).ok().filter(|module| module.profile.modules.moves_definitions) else {
        return references.filter(|one| one.kind == ReferenceKind::ReExport).map(|one| one.line).collect();
    };
    let is_passed_on = |item: &Item| {
        let mut users = module.uses_of(&item.local).map(|(user, _)| &module.statements[user]);
        let is_listed = module.lists(&item.local) || tree.is_package_file(file);
        is_listed && users.all(|user| user.exports.iter().any(|export| export.entry.is_some()))
    };
    let is_idle = |import: &Import| {
        !import.binds()
            || module.imports_only_types(import)
            || (!import.items.is_empty() && import.items.iter().all(is_passed_on))
    };
    let idle = module.imports().filter(|(_, import)| is_idle(import));
    idle.flat_map(|(index, _)| tree.lines_of(file, &module.statements[index].span)).collect()
}

/// `Err` has the advice for a file that is one job, and so only a matter of style.
pub(crate) fn remedy(tree: &Tree, file: FileId) -> Result<Remedy, String> {
    let (modules, options) = (imported(tree, file), tree.options);
    let no_split = |why: &str| format!("There is no good split, since {why}.");
    if tree.graph.file(file).traits.has_headers() && path::extension(tree.path(file)).starts_with('h') {
        return Err(no_split("what includes a header may rest on all that it includes"));
    }
    if is_short_part_of_a_unit(tree, file) {
        return Err("Nothing needs to change, since it is short and compiles as one with most of them.".to_owned());
    }
    let (plan, reason) = match split::split(tree, file, &modules) {
        Ok(Split { advice, repair, parts_jobs: true }) => {
            let advice = format!("{advice} The file then imports from at most {} modules.", options.fan_out_warning);
            return Ok(Remedy { advice, step: Step::Planned, repair: Ok(repair) });
        }
        Ok(_) => {
            (Err(MUCH_THE_SAME.to_owned()), "only a split that mixes jobs would bring it under the limit".to_owned())
        }
        Err(reason) => (plan(tree, file, &modules), reason),
    };
    let advice = plan.or_else(|why| extraction::advice(tree, file, &modules).ok_or(why));
    advice.map(|advice| Remedy { advice, step: Step::Planned, repair: Err(reason) }).map_err(|why| no_split(&why))
}

fn is_function(tree: &Tree, id: SymbolId) -> bool {
    matches!(tree.symbol(id).kind, SymbolKind::Function | SymbolKind::Method | SymbolKind::Constructor)
}

/// Within a Rust crate, say, many imports tell only that the code is kept in small files.
fn is_short_part_of_a_unit(tree: &Tree, file: FileId) -> bool {
    let (own, edges) = (tree.graph.file(file), tree.graph.edges_from(file));
    let others = edges.iter().filter(|edge| tree.module_key(edge.to) != tree.module_key(file));
    let inside = others.clone().filter(|edge| tree.graph.file(edge.to).unit == own.unit);
    let inside: BTreeSet<_> = inside.map(|edge| tree.counts_as(file, edge.to)).collect();
    let all: BTreeSet<_> = others.map(|edge| tree.counts_as(file, edge.to)).collect();
    own.unit.is_some() && own.lines <= tree.options.large_file_lines && 2 * inside.len() > all.len()
}

/// The definitions that no other holds, apart from tests.
fn top_level(tree: &Tree, file: FileId) -> impl Iterator<Item = SymbolId> {
    let is_outer = |id: &SymbolId| matches!(tree.symbol(*id).kind, SymbolKind::File | SymbolKind::Module);
    tree.symbols.in_file(file).filter(move |&id| {
        !tree.symbol(id).test && !is_outer(&id) && tree.symbol(id).parent.as_ref().is_some_and(is_outer)
    })
}

/// The top-level definitions that use any of the `modules`.
fn units<'a>(tree: &Tree<'a>, file: FileId, modules: &Imported) -> Vec<Group<'a>> {
    let unit = |id: SymbolId| {
        let used = tree.used_by(id).into_iter().map(|to| tree.counts_as(file, tree.symbol(to).file));
        let modules = used.filter(|module| modules.contains_key(module)).collect();
        Group { members: vec![id.index()], names: vec![&tree.symbol(id).name], modules }
    };
    top_level(tree, file).map(unit).filter(|unit| !unit.modules.is_empty()).collect()
}

/// A split from the symbols alone, for any language. Or why there is none.
fn plan(tree: &Tree, file: FileId, modules: &Imported) -> Result<String, Reason> {
    let units = units(tree, file, modules);
    let (path, limit) = (tree.path(file), tree.options.fan_out_warning);
    if let Some(unit) = units.iter().find(|unit| unit.modules.len() > limit) {
        return Err(format!("`{}` alone uses {} of the modules", unit.names[0], unit.modules.len()));
    }
    let own_modules: BTreeMap<_, _> = units.iter().map(|unit| (unit.members[0], unit.modules.clone())).collect();
    let all = groups::cluster(units, path, limit);
    let staying = all.iter().position(|group| group.names.iter().any(|name| is_namesake(name, path))).unwrap_or(0);
    let others = |index: usize| {
        let rest = all.iter().enumerate().filter(|&(other, _)| other != index);
        rest.flat_map(|(_, group)| &group.modules).copied().collect::<BTreeSet<_>>()
    };
    let length = |group: &Group| group.members.iter().map(|&it| tree.symbol(SymbolId::new(it)).span.len()).sum();
    let whole = all.iter().map(length).sum();
    let has_no_passenger = |index: usize| {
        let (others, mut members) = (others(index), all[index].members.iter());
        members.all(|member| own_modules[member].iter().any(|module| !others.contains(module)))
    };
    // The old file and the new one would otherwise need each other.
    let needs_what_stays = |index: usize| {
        let mut used = all[index].members.iter().flat_map(|&member| tree.used_by(SymbolId::new(member)));
        used.any(|id| own_modules.contains_key(&id.index()) && !all[index].members.contains(&id.index()))
    };
    let can_go = |&index: &usize| {
        all[index].stands_apart(&others(index))
            && is_fair_share(length(&all[index]), whole)
            && has_no_passenger(index)
            && !needs_what_stays(index)
    };
    let going = (0..all.len()).filter(|&index| index != staying).filter(can_go);
    let relief: usize = going.clone().map(|index| all[index].modules.difference(&others(index)).count() - 1).sum();
    if modules.len() > limit + relief {
        return Err(MUCH_THE_SAME.to_owned());
    }
    let groups: Vec<_> = going.map(|index| &all[index]).collect();
    let (stem, extension) = (text::module_name(path), path::extension(path));
    let file_name = |topic: String| {
        if stem.contains(char::is_uppercase) {
            format!("{stem}{}.{extension}", text::capitalised(&topic))
        } else {
            format!("{stem}_{topic}.{extension}")
        }
    };
    let moves =
        describe(groups.iter().take(SHOWN_GROUPS).map(|&group| (group, file_name(group.topics(path).remove(0)))));
    Ok(match groups.len().saturating_sub(SHOWN_GROUPS) {
        0 => moves,
        rest => format!("{moves} Smaller groups that could follow: {rest}."),
    })
}

fn module_label(module: &str) -> &str {
    if module.contains('/') && !module.starts_with('@') { text::module_name(module) } else { module }
}

fn describe<'g>(groups: impl Iterator<Item = (&'g Group<'g>, String)>) -> String {
    let one = |(group, path): (&Group, String)| {
        let names: BTreeSet<_> = group.names.iter().collect();
        let modules = group.modules.iter().copied().map(module_label);
        let imports = if group.modules.is_empty() { String::new() } else { format!(" (with {})", listed(modules)) };
        format!("{}{imports} to `{path}`", listed(names))
    };
    format!("Move {}.", groups.map(one).collect::<Vec<_>>().join("; "))
}
