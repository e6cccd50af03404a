//! Files that import from too many modules, and how they would come apart.

mod groups;
mod split;

use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::{Diagnostic, EdgeKind, Evidence, FileId, Origin, Severity, SymbolId, SymbolKind};

use self::groups::Group;
use crate::finding::{Finding, Remedy, Subject};
use crate::god_class::used_by;
use crate::limits::SHOWN_GROUPS;
use crate::module::Module;
use crate::text::{self, listed};
use crate::tree::Tree;

const RULE: &str = "fan-out";

/// Each module that counts, with the lines that import it.
type Imported<'a> = BTreeMap<&'a str, Vec<u32>>;

pub(crate) fn find<'a>(tree: &Tree<'a>) -> Vec<Finding<'a>> {
    let files = tree
        .graph
        .file_ids()
        .filter(|&file| tree.is_chosen(file) && !tree.graph.file(file).barrel && !tree.only_declares(file));
    files.filter_map(|file| finding(tree, file)).collect()
}

fn finding<'a>(tree: &Tree<'a>, file: FileId) -> Option<Finding<'a>> {
    let modules = imported(tree, file);
    let (count, options) = (modules.len(), tree.options);
    let is_suppressed =
        || tree.text(file).contains("depgraph:") && tree.is_suppressed(file, RULE, 1, tree.graph.file(file).lines);
    if count <= options.fan_out_warning || is_suppressed() || tree.is_generated(file) || is_package_barrel(tree, file) {
        return None;
    }
    let severity = if count > options.fan_out_critical { Severity::Critical } else { Severity::Warning };
    let why = format!("This file imports from {count} modules, and a change to any of them can break it.");
    let location = tree.location(file, *modules.values().flatten().min()?);
    Some(Finding { diagnostic: Diagnostic::new(RULE, severity, location, why), subject: Subject::Hub(file) })
}

/// Whether the file is an `__init__.py` that passes all its imports on, and has no code that uses one.
/// The graph does not mark one that imports only with `*`.
fn is_package_barrel(tree: &Tree, file: FileId) -> bool {
    let only_lists = |module: &Module| {
        let uses = module.items().flat_map(|(_, item)| module.uses_of(&item.local));
        uses.map(|(by, _)| module.source(by)).all(|source| source.starts_with("__all__"))
    };
    tree.is_package_file(file) && tree.module(file).is_ok_and(only_lists)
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
    let own = edges.flat_map(|edge| edge.evidence.iter().map(|one| (tree.module_key(edge.to), one)));
    for (module, evidence) in own.chain(packages).filter(|(_, one)| counts(one)) {
        modules.entry(module).or_default().push(evidence.line);
    }
    // The graph knows which imports only types use just where they lie on a cycle.
    if modules.len() > tree.options.fan_out_warning
        && tree.profile(file).modules.drop_unused_imports
        && let Ok(module) = tree.module(file)
    {
        let types = module.imports().filter(|(_, import)| module.imports_only_types(import));
        let lines: BTreeSet<_> =
            types.map(|(index, _)| tree.line_at(file, module.statements[index].span.start)).collect();
        for own in modules.values_mut() {
            own.retain(|line| !lines.contains(line));
        }
        modules.retain(|_, own| !own.is_empty());
    }
    modules
}

pub(crate) fn remedy(tree: &Tree, file: FileId) -> Remedy {
    let modules = imported(tree, file);
    match split::split(tree, file, &modules) {
        Ok((advice, repair)) => Remedy { advice, repair: Ok(repair) },
        Err(reason) => Remedy { advice: advice(tree, file, &modules), repair: Err(reason) },
    }
}

/// A plan from the symbols alone, for any language: of the top-level definitions, or of the methods of a lone class.
fn advice(tree: &Tree, file: FileId, modules: &Imported) -> String {
    let is_outer = |id: &SymbolId| matches!(tree.symbol(*id).kind, SymbolKind::File | SymbolKind::Module);
    let units = |is_unit: &dyn Fn(SymbolId) -> bool| {
        let group = |id: SymbolId| {
            let used = used_by(tree, id).into_iter().map(|to| tree.module_key(tree.symbol(to).file));
            let modules = used.filter(|module| modules.contains_key(module)).collect();
            Group { members: vec![id.index()], names: vec![&tree.symbol(id).name], modules }
        };
        let units = tree.symbols.in_file(file).filter(|&id| !tree.symbol(id).test && is_unit(id)).map(group);
        units.filter(|unit| !unit.modules.is_empty()).collect::<Vec<_>>()
    };
    let (path, limit) = (tree.path(file), tree.options.fan_out_warning);
    let mut all = units(&|id| !is_outer(&id) && tree.symbol(id).parent.as_ref().is_some_and(is_outer));
    if all.len() < 2 || all.iter().any(|unit| unit.modules.len() > limit) {
        all = units(&|id| matches!(tree.symbol(id).kind, SymbolKind::Method | SymbolKind::Function));
    }
    let heaviest = all.iter().max_by_key(|unit| unit.modules.len()).map(|unit| (unit.names[0], unit.modules.len()));
    let groups = groups::cluster(all, path, limit);
    if groups.len() < 2 {
        let subject = heaviest.map_or("The file's own code".to_owned(), |(name, _)| format!("`{name}`"));
        return format!(
            "{subject} ties these modules together. Give each of its steps a function, in a file with the imports for that step."
        );
    }
    let (stem, extension) = (text::stem(path), text::extension(path));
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
    match groups.len().saturating_sub(1 + SHOWN_GROUPS) {
        0 => moves,
        rest => format!("{moves} Smaller groups that could follow: {rest}."),
    }
}

fn describe<'g>(groups: impl Iterator<Item = (&'g Group<'g>, String)>) -> String {
    let one = |(group, path): (&Group, String)| {
        let names: BTreeSet<_> = group.names.iter().collect();
        let modules = group.modules.iter().map(|module| if module.contains('/') { text::stem(module) } else { module });
        let imports = if group.modules.is_empty() { String::new() } else { format!(" (with {})", listed(modules)) };
        format!("{}{imports} to `{path}`", listed(names))
    };
    format!("Move {}.", groups.map(one).collect::<Vec<_>>().join("; "))
}
