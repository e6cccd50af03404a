//! The imports and manifest entries of a file that was deleted or moved.

use std::collections::BTreeSet;

use depgraph_core::context::SignKind;
use depgraph_core::path::{ends_with, module_path, stem};
use depgraph_core::{External, FileId, Origin, SymbolId, Target, UnresolvedReason};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Found;
use super::fault::{Cause, Changed, Fault};
use super::judge::Judge;
use crate::Break;
use crate::changes::Versions;
use crate::changes::loading::of_file;
use crate::changes::outline::words;

/// What became of a file of the base revision, if it is no longer at its path.
pub(super) fn fate(versions: &Versions, old: FileId) -> Option<String> {
    let path = &versions.base.file(old).path;
    match versions.new_file(old) {
        _ if versions.graph.find(path).is_some() => None,
        Some(new) => Some(format!("{path} was moved to {}", versions.graph.file(new).path)),
        None => versions.deleted.contains(path.as_str()).then(|| format!("{path} was deleted")),
    }
}

pub(super) fn lost_imports(judge: &Judge) -> Vec<Fault> {
    let versions = judge.versions;
    let Versions { base, graph, .. } = versions;
    // By the importer and its statement, the stem of the file and the reason.
    let mut lost: FxHashMap<(FileId, &str), (&str, String)> = FxHashMap::default();
    for old in versions.files.iter().filter_map(|file| file.old) {
        let Some(reason) = fate(versions, old) else { continue };
        for edge in base.edges_to(old) {
            let Some(importer) = versions.new_file(edge.from) else { continue };
            for evidence in &edge.evidence {
                lost.insert((importer, &evidence.text), (stem(&base.file(old).path), reason.clone()));
            }
        }
    }
    // A file that moves takes its relative imports along.
    for (old, new) in versions.moved() {
        for edge in base.edges_from(old) {
            let path = &base.file(edge.to).path;
            let reason = || (stem(path), format!("it no longer leads to {path}, because this file was moved"));
            for evidence in &edge.evidence {
                lost.entry((new, &evidence.text)).or_insert_with(reason);
            }
        }
    }
    if lost.is_empty() {
        return Vec::new();
    }
    let missing = graph.unresolved().iter().filter(|import| import.reason == UnresolvedReason::NotFound);
    // With its file gone, a top-level module looks like a package.
    let is_package = |import: &&External| import.origin == Origin::Package && !versions.dependencies_changed;
    let was_external: FxHashSet<&str> = base.external().iter().map(|import| &*import.name).collect();
    let packages = graph.external().iter().filter(is_package).filter(|import| !was_external.contains(&*import.name));
    let imports = missing
        .map(|import| (import.file, &import.evidence))
        .chain(packages.map(|import| (import.file, &import.evidence)));
    let faults = imports.filter_map(|(file, evidence)| {
        let (stem, reason) = lost.get(&(file, &*evidence.text))?;
        Some(Fault::new(file, evidence.line, Cause::File((*stem).to_owned()), reason.clone()))
    });
    faults.collect()
}

/// The entries of manifests that name a file or a definition that is gone.
pub(super) fn add_lost_entries(judge: &Judge, found: &mut Found) {
    let versions = judge.versions;
    let Versions { base, old, .. } = versions;
    let files = versions.files.iter().filter_map(|file| file.old);
    let lost_files: Vec<_> = files.filter_map(|file| Some((base.file(file), fate(versions, file)?))).collect();
    let removed: Vec<SymbolId> = versions.gone().collect();
    let homes: BTreeSet<FileId> = removed.iter().map(|&id| old.get(id).file).collect();
    let homes = lost_files.iter().map(|(file, _)| *file).chain(homes.into_iter().map(|file| base.file(file)));
    let manifests: BTreeSet<String> = homes.flat_map(|file| judge.manifests_around(&file.path, file.traits)).collect();

    let is_module = |path: &str, module: &str| ends_with(module_path(path), &module.replace('.', "/"));
    let is_still_there = |module: &str| versions.graph.files().iter().any(|file| is_module(&file.path, module));
    for manifest in manifests {
        for sign in &judge.context_of_path(&manifest).signs {
            let lost_file = lost_files.iter().find(|(file, _)| match &sign.kind {
                SignKind::Entry(path) => file.path == **path,
                SignKind::EntryPoint { module, .. } => is_module(&file.path, module) && !is_still_there(module),
                _ => false,
            });
            let lost_definition = removed.iter().find(|&&id| match &sign.kind {
                SignKind::EntryPoint { module, name: Some(name) } => {
                    is_module(&base.file(old.get(id).file).path, module) && old.qualified_name(id) == **name
                }
                _ => false,
            });
            let place = || judge.location(&manifest, sign.line);
            if let Some((_, reason)) = lost_file {
                found.add(Break::new(place(), reason.clone(), None), true);
            } else if let Some(&id) = lost_definition.filter(|&&id| !is_imported_now(judge, id)) {
                let (symbol, definition) = (old.get(id), judge.location_of(Changed::Old(id)));
                let reason = format!("`{}` was removed from {}", old.qualified_name(id), definition.file);
                let home = versions.new_file(symbol.file);
                let is_certain =
                    home.is_some_and(|home| !judge.may_supply(id, home) && !imports(judge, home, &symbol.name));
                found.add(Break::new(place(), reason, Some(definition)), is_certain);
            }
        }
    }
}

/// Whether the file that defined `gone` now gets a definition of that name from elsewhere in the tree.
fn is_imported_now(judge: &Judge, gone: SymbolId) -> bool {
    let Versions { old, new, .. } = judge.versions;
    let home = judge.versions.new_file(old.get(gone).file);
    let mut uses = judge.namesakes(&old.get(gone).name).iter().flat_map(|&id| new.references_to(Target::Symbol(id)));
    uses.any(|used| Some(new.get(used.from).file) == home)
}

/// Whether `file` imports `name` from outside the tree.
pub(super) fn imports_by_name(judge: &Judge, file: FileId, name: &str) -> bool {
    let mut imports = of_file(judge.versions.graph.external(), file, |import| import.file).iter();
    imports.any(|import| words(&import.evidence.text).any(|word| word == name))
}

/// Whether an import of `file` may bring in `name` from a library, or among all the names of a module.
fn imports(judge: &Judge, file: FileId, name: &str) -> bool {
    let graph = judge.versions.graph;
    let external = of_file(graph.external(), file, |import| import.file).iter().map(|import| &import.evidence);
    let mut statements = external.chain(graph.edges_from(file).iter().flat_map(|edge| &edge.evidence));
    statements.any(|statement| statement.text.ends_with('*') || words(&statement.text).any(|word| word == name))
}
