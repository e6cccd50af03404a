//! Files that import from too many modules, and how they would come apart.

mod groups;
mod split;

use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::{
    Diagnostic, EdgeKind, Evidence, FileId, Origin, ReferenceKind, Severity, SymbolId, SymbolKind, Target, path,
};
use depgraph_extract::editing::{Import, Item};

use self::groups::Group;
use crate::edit::Reason;
use crate::finding::{Finding, Remedy, Subject};
use crate::limits::SHOWN_GROUPS;
use crate::text::{self, listed};
use crate::tree::Tree;

const RULE: &str = "fan-out";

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
    let location = tree.location(file, *modules.values().flatten().min()?);
    Some(Finding::new(Diagnostic::new(RULE, severity, location, why), Subject::Hub(file)))
}

/// Whether the file names most of its modules only to wire them together, as a composition root and a route table do:
/// in its top-level code, or in one function.
fn is_wiring(tree: &Tree, file: FileId, modules: &Imported) -> bool {
    let mut users: BTreeMap<&str, BTreeSet<Option<SymbolId>>> = BTreeMap::new();
    for id in tree.symbols.in_file(file).filter(|&id| !tree.symbol(id).test) {
        let is_function = |id: &SymbolId| {
            matches!(tree.symbol(*id).kind, SymbolKind::Function | SymbolKind::Method | SymbolKind::Constructor)
        };
        let function = std::iter::successors(Some(id), |&it| tree.symbol(it).parent).filter(is_function).last();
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

pub(crate) fn remedy(tree: &Tree, file: FileId) -> Remedy {
    let modules = imported(tree, file);
    let reason = match split::split(tree, file, &modules) {
        Ok((advice, repair)) => return Remedy { advice, is_plan: true, repair: Ok(repair) },
        Err(reason) => reason,
    };
    let plan = plan(tree, file, &modules);
    Remedy {
        is_plan: plan.is_ok(),
        advice: plan.unwrap_or_else(|why| format!("There is no good split, since {why}.")),
        repair: Err(reason),
    }
}

/// A split of the top-level definitions from the symbols alone, for any language. Or why there is none.
fn plan(tree: &Tree, file: FileId, modules: &Imported) -> Result<String, Reason> {
    let is_outer = |id: &SymbolId| matches!(tree.symbol(*id).kind, SymbolKind::File | SymbolKind::Module);
    let is_unit = |&id: &SymbolId| {
        !tree.symbol(id).test && !is_outer(&id) && tree.symbol(id).parent.as_ref().is_some_and(is_outer)
    };
    let unit = |id: SymbolId| {
        let used = tree.used_by(id).into_iter().map(|to| tree.counts_as(file, tree.symbol(to).file));
        let modules = used.filter(|module| modules.contains_key(module)).collect();
        Group { members: vec![id.index()], names: vec![&tree.symbol(id).name], modules }
    };
    let units: Vec<_> =
        tree.symbols.in_file(file).filter(is_unit).map(unit).filter(|unit| !unit.modules.is_empty()).collect();
    let (path, limit) = (tree.path(file), tree.options.fan_out_warning);
    if let Some(unit) = units.iter().find(|unit| unit.modules.len() > limit) {
        return Err(format!("`{}` alone uses {} of the modules", unit.names[0], unit.modules.len()));
    }
    let mut groups = groups::cluster(units, path, limit);
    // A group is worth a file if that takes more imports out of this one than the one that it adds.
    let staying = groups.first().map(|largest| largest.modules.clone()).unwrap_or_default();
    groups.retain(|group| group.modules == staying || group.modules.difference(&staying).count() > 2);
    let left: BTreeSet<_> = groups.iter().skip(1).flat_map(|group| group.modules.difference(&staying)).collect();
    if groups.len() < 2 || modules.len() + groups.len() - 1 - left.len() > limit {
        return Err("its definitions need much the same modules".to_owned());
    }
    let (stem, extension) = (text::module_name(path), path::extension(path));
    let file_name = |topic: String| {
        if stem.contains(char::is_uppercase) {
            format!("{stem}{}.{extension}", text::capitalised(&topic))
        } else {
            format!("{stem}_{topic}.{extension}")
        }
    };
    // The largest group stays.
    let others = groups.iter().skip(1).take(SHOWN_GROUPS);
    let moves = describe(others.map(|group| (group, file_name(group.topics(path).remove(0)))));
    Ok(match groups.len().saturating_sub(1 + SHOWN_GROUPS) {
        0 => moves,
        rest => format!("{moves} Smaller groups that could follow: {rest}."),
    })
}

fn describe<'g>(groups: impl Iterator<Item = (&'g Group<'g>, String)>) -> String {
    let one = |(group, path): (&Group, String)| {
        let names: BTreeSet<_> = group.names.iter().collect();
        let modules =
            group.modules.iter().map(|module| if module.contains('/') { text::module_name(module) } else { module });
        let imports = if group.modules.is_empty() { String::new() } else { format!(" (with {})", listed(modules)) };
        format!("{}{imports} to `{path}`", listed(names))
    };
    format!("Move {}.", groups.map(one).collect::<Vec<_>>().join("; "))
}
