//! Whether loading a file may do something else, now that its imports have changed.

use std::collections::BTreeSet;

use depgraph_core::traits::{ImportEffect, MissingName};
use depgraph_core::uses::symbols_of;
use depgraph_core::{EdgeKind, FileId, Graph, Origin, ReferenceKind, SymbolKind};
use rustc_hash::FxHashSet;

use super::outline::{Definition, Outline, Tokenise};

/// `added_names` are those that the file did not import before.
pub(super) fn differs(old: &Outline, new: &Outline, added_names: &FxHashSet<&str>, tokens: Tokenise) -> bool {
    if fails(old, new, added_names) {
        return true;
    }
    let effect = new.file().traits.loading.import;
    if effect == ImportEffect::Names {
        return false;
    }
    if packages(old.graph(), old.id) != packages(new.graph(), new.id) {
        return true;
    }
    let (before, after) = (loaded_paths(old), loaded_paths(new));
    if effect == ImportEffect::PastesHeader {
        // A header's macros can change any code after it.
        return before != after;
    }
    let kept = &before & &after;
    !(are_inert(old, &(&before - &kept), &kept, tokens) && are_inert(new, &(&after - &kept), &kept, tokens))
}

/// Whether an import leads nowhere now, and did not before.
fn fails(old: &Outline, new: &Outline, added_names: &FxHashSet<&str>) -> bool {
    let symbols = symbols_of(new.graph());
    let dangling = of_file(symbols.dangling(), new.id, |name| symbols.get(name.from).file);
    let is_looked_up = new.file().traits.failures.missing_name != MissingName::FailsWhenNeeded;
    let lacks_name = is_looked_up && dangling.iter().any(|name| added_names.contains(&*name.name));
    lacks_name || !unresolved(new.graph(), new.id).is_subset(&unresolved(old.graph(), old.id))
}

/// The entries of one file, in a list that goes file by file.
pub(super) fn of_file<T>(list: &[T], file: FileId, file_of: impl Fn(&T) -> FileId) -> &[T] {
    let rest = &list[list.partition_point(|entry| file_of(entry) < file)..];
    &rest[..rest.partition_point(|entry| file_of(entry) == file)]
}

fn unresolved(graph: &Graph, file: FileId) -> BTreeSet<&str> {
    of_file(graph.unresolved(), file, |import| import.file).iter().map(|import| &*import.specifier).collect()
}

/// What a file loads from outside the tree, apart from what is known to be there and to do nothing.
fn packages(graph: &Graph, file: FileId) -> BTreeSet<&str> {
    let registering = graph.file(file).traits.loading.registering_packages;
    let registers = |name: &str| registering.iter().any(|start| name.starts_with(start));
    let mut names = BTreeSet::new();
    for import in of_file(graph.external(), file, |import| import.file) {
        if import.evidence.kind == EdgeKind::Load && (import.origin != Origin::Standard || registers(&import.name)) {
            names.insert(&*import.name);
        }
    }
    names
}

fn loaded_paths<'a>(outline: &Outline<'a>) -> BTreeSet<&'a str> {
    let graph = outline.graph();
    loaded_by(graph, outline.id).into_iter().map(|file| graph.file(file).path.as_str()).collect()
}

/// The files that loading `file` loads directly: its imports, and its initializer. Some packages load whole.
fn loaded_by(graph: &Graph, file: FileId) -> Vec<FileId> {
    let imported = graph.edges_from(file).iter().filter(|edge| edge.kind == EdgeKind::Load).map(|edge| edge.to);
    if graph.file(file).traits.loading.import != ImportEffect::RunsPackage {
        return imported.chain(graph.file(file).initializer).collect();
    }
    let mut folders: FxHashSet<&str> = imported.map(|target| graph.file(target).module()).collect();
    folders.remove(graph.file(file).module());
    if folders.is_empty() {
        return Vec::new();
    }
    let is_member = |&id: &FileId| {
        let other = graph.file(id);
        other.family() == graph.file(file).family() && !other.test && folders.contains(other.module())
    };
    graph.file_ids().filter(is_member).collect()
}

/// Whether loading `paths` from `importer` only defines things. What is `kept` is loaded in either version.
fn are_inert(importer: &Outline, paths: &BTreeSet<&str>, kept: &BTreeSet<&str>, tokens: Tokenise) -> bool {
    let graph = importer.graph();
    let mut seen: FxHashSet<FileId> = kept.iter().filter_map(|path| graph.find(path)).collect();
    let mut pending: Vec<FileId> = paths.iter().filter_map(|path| graph.find(path)).collect();
    while let Some(file) = pending.pop() {
        if !seen.insert(file) {
            continue;
        }
        // In a cycle, one of the files is used before it has been loaded.
        if file == importer.id || !(packages(graph, file).is_empty() && unresolved(graph, file).is_empty()) {
            return false;
        }
        let outline = Outline::new(importer.revision, file, tokens);
        if !outline.is_parsed || outline.definitions.iter().any(|definition| runs_on_load(&outline, definition)) {
            return false;
        }
        pending.extend(loaded_by(graph, file));
    }
    true
}

/// Whether loading its file may do more with `definition` than define it.
pub(super) fn runs_on_load(outline: &Outline, definition: &Definition) -> bool {
    let (symbols, symbol) = (symbols_of(outline.graph()), outline.symbol(definition));
    let loading = &outline.file().traits.loading;
    let calls = || outline.token_texts(definition).any(|text| matches!(text, "(" | "new"));
    let inherits = || symbols.references_from(definition.id).any(|used| used.kind == ReferenceKind::Inheritance);
    symbol.decorated
        || match symbol.kind {
            SymbolKind::File | SymbolKind::Module => !loading.has_init_functions && !definition.body.is_empty(),
            SymbolKind::Function => loading.has_init_functions && symbol.implicit,
            // A base class or a metaclass may register it.
            SymbolKind::Class => !loading.has_init_functions && (symbol.foreign_base || inherits() || calls()),
            SymbolKind::Variable => calls(),
            SymbolKind::Field => (symbol.is_static || loading.fields_run_with_class) && calls(),
            _ => false,
        }
}
