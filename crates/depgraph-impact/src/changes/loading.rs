//! Whether loading a file may do something else, now that its imports have changed.

use std::collections::BTreeSet;

use depgraph_core::{EdgeKind, FileId, Graph, Language, Origin, ReferenceKind, SymbolKind};
use rustc_hash::FxHashSet;

use super::outline::{Definition, Outline, Tokens};
use crate::conventions::family;
use crate::seeds::symbols_of;

/// Packages of Go's standard library that register something for the whole program when they are imported.
const REGISTERING_GO_PACKAGES: [&str; 5] = ["crypto", "expvar", "image", "net/http/pprof", "time/tzdata"];

/// `added_names` are those that the file did not import before.
pub(super) fn differs(old: &Outline, new: &Outline, added_names: &FxHashSet<&str>, tokens: Tokens) -> bool {
    if fails(old, new, added_names) {
        return true;
    }
    let language = family(new.file().language);
    if !matches!(language, Language::Python | Language::JavaScript | Language::Go | Language::C) {
        // In the others, an import only gives a shorter name.
        return false;
    }
    if packages(old.graph(), old.id) != packages(new.graph(), new.id) {
        return true;
    }
    let (before, after) = (loaded_paths(old), loaded_paths(new));
    if language == Language::C {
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
    // PHP looks a name up only when the code that uses it runs.
    let lacks_name =
        new.file().language != Language::Php && dangling.iter().any(|name| added_names.contains(&*name.name));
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
    let registers = |name: &str| {
        graph.file(file).language == Language::Go && REGISTERING_GO_PACKAGES.iter().any(|start| name.starts_with(start))
    };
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

/// The files that loading `file` loads directly: its imports, and its Python package. Go loads a package whole.
fn loaded_by(graph: &Graph, file: FileId) -> Vec<FileId> {
    let imported = graph.edges_from(file).iter().filter(|edge| edge.kind == EdgeKind::Load).map(|edge| edge.to);
    if graph.file(file).language != Language::Go {
        return imported.chain(graph.file(file).initializer).collect();
    }
    let mut folders: FxHashSet<&str> = imported.map(|target| graph.file(target).module()).collect();
    folders.remove(graph.file(file).module());
    if folders.is_empty() {
        return Vec::new();
    }
    let is_member = |&id: &FileId| {
        let file = graph.file(id);
        file.language == Language::Go && !file.test && folders.contains(file.module())
    };
    graph.file_ids().filter(is_member).collect()
}

/// Whether loading `paths` from `importer` only defines things. What is `kept` is loaded in either version.
fn are_inert(importer: &Outline, paths: &BTreeSet<&str>, kept: &BTreeSet<&str>, tokens: Tokens) -> bool {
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
    let language = outline.file().language;
    let calls = || outline.token_texts(definition).any(|text| matches!(text, "(" | "new"));
    let inherits = || symbols.references_from(definition.id).any(|used| used.kind == ReferenceKind::Inheritance);
    symbol.decorated
        || match symbol.kind {
            SymbolKind::File | SymbolKind::Module => language != Language::Go && !definition.body.is_empty(),
            SymbolKind::Function => language == Language::Go && symbol.implicit,
            // A base class or a metaclass may register it.
            SymbolKind::Class => language != Language::Go && (symbol.foreign_base || inherits() || calls()),
            SymbolKind::Variable => calls(),
            SymbolKind::Field => (symbol.is_static || language == Language::Python) && calls(),
            _ => false,
        }
}
