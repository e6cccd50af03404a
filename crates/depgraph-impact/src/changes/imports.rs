//! What a change to a file's imports affects.
//!
//! It is narrowed to the definitions that use the names concerned only where those account for all of it: a name that
//! came has a use, one that went has none left, and loading the file does what it did. Otherwise the whole file changed.

use depgraph_core::path::{folder, module_path, stem};
use depgraph_core::traits::ImportScope;
use depgraph_core::uses::symbols_of;
use depgraph_core::{FileId, Target, Token};
use rustc_hash::FxHashSet;

use super::loading;
use super::outline::{Definition, Outline, Tokenise, words};

#[derive(Default)]
pub(super) struct ImportChanges {
    pub(super) differ: bool,
    pub(super) affects_whole_file: bool,
    /// The line of a changed import that applies to the whole project, as C#'s `global using` does.
    pub(super) project_wide: Option<u32>,
    /// Files that may have taken a name of another package from this one. No reference shows that.
    pub(super) heirs: Vec<FileId>,
    /// The names that mean something else now, or nothing.
    rebound: FxHashSet<Box<str>>,
}

impl ImportChanges {
    pub(super) fn new(old: &Outline, new: &Outline, tokens: Tokenise) -> Self {
        let (dropped, added) = (only_in(old, new), only_in(new, old));
        let changed = || dropped.iter().chain(&added).copied();
        if changed().next().is_none() {
            return Self::default();
        }
        let scope = new.file().traits.loading.import_scope;
        let (used_before, used_now) = (used_names(old), used_names(new));
        let added_names = names(added.iter().copied());
        let code_changed = used_before != used_now;
        let accounts_for_added = |import: &&Token| match import.binds.as_deref() {
            Some(name) => used_now.contains(name) && !(import.exported && used_before.contains(name)),
            None => import.role == Token::NAMESPACE_IMPORT && code_changed && !import.exported,
        };
        let accounts_for_dropped = |import: &&Token| {
            let name = import.binds.as_deref().filter(|_| !import.exported);
            name.is_some_and(|name| {
                used_before.contains(name) && (added_names.contains(name) || !used_now.contains(name))
            })
        };
        // An export uses a name too, and it belongs to the file.
        let rebound = names(changed().filter(|import| !import.exported));
        let is_exported =
            |import: &Token| import.exported && words(statement(new, import)).any(|word| rebound.contains(word));
        let mut exports = new.imports.chunk_by(|one, next| one.span == next.span).map(|imports| &imports[0]);

        let affects_whole_file = !(added.iter().all(accounts_for_added) && dropped.iter().all(accounts_for_dropped))
            || exports.any(is_exported)
            || (scope == ImportScope::Importers && passes_on(old, &names(dropped.iter().copied())))
            || loading::differs(old, new, &added_names, tokens);
        let is_global = |import: &Token| scope == ImportScope::Project && import.exported;
        Self {
            differ: true,
            affects_whole_file,
            project_wide: changed().find(|import| is_global(import)).map(|import| new.line_at(import.span.start)),
            heirs: if scope == ImportScope::InnerModules { heirs(old, new, &dropped) } else { Vec::new() },
            rebound: rebound.into_iter().map(Box::from).collect(),
        }
    }

    /// Whether `definition` uses a name whose import has changed.
    pub(super) fn affects(&self, outline: &Outline, definition: &Definition) -> bool {
        !self.rebound.is_empty() && outline.words(definition).any(|word| self.rebound.contains(word))
    }
}

fn only_in<'a>(one: &'a Outline, other: &Outline) -> Vec<&'a Token> {
    let known: FxHashSet<u64> = other.imports.iter().map(|import| import.fingerprint).collect();
    one.imports.iter().filter(|import| !known.contains(&import.fingerprint)).collect()
}

fn names<'a>(imports: impl Iterator<Item = &'a Token>) -> FxHashSet<&'a str> {
    imports.filter_map(|import| import.binds.as_deref()).collect()
}

fn used_names<'a>(outline: &'a Outline) -> FxHashSet<&'a str> {
    outline.definitions.iter().flat_map(|definition| outline.words(definition)).collect()
}

fn statement<'a>(outline: &'a Outline, import: &Token) -> &'a str {
    outline.text.get(import.span.start as usize..import.span.end as usize).unwrap_or_default()
}

/// Whether the text of `file`, in the revision of `outline`, has one of `names`.
fn mentions(outline: &Outline, file: FileId, names: &FxHashSet<&str>) -> bool {
    let text = (outline.revision.read)(&outline.graph().file(file).path);
    text.is_none_or(|text| words(&text).any(|word| names.contains(word)))
}

/// Where every import is a re-export as well, whether an importer may have taken one of `names` that way.
fn passes_on(old: &Outline, names: &FxHashSet<&str>) -> bool {
    !names.is_empty()
        && old.graph().edges_to(old.id).any(|edge| {
            edge.evidence.iter().any(|evidence| evidence.text.contains('*')) || mentions(old, edge.from, names)
        })
}

/// The files that may have used a dropped import: the modules inside this one, or any if it was public.
fn heirs(old: &Outline, new: &Outline, dropped: &[&Token]) -> Vec<FileId> {
    let symbols = symbols_of(old.graph());
    let references = symbols.in_file(old.id).flat_map(|id| symbols.references_from(id));
    let own_names: FxHashSet<&str> = references
        .filter_map(|reference| if let Target::Symbol(id) = reference.to { Some(&*symbols.get(id).name) } else { None })
        .collect();
    let foreign = |exported| &names(dropped.iter().copied().filter(|import| import.exported == exported)) - &own_names;
    let (public, private) = (foreign(true), foreign(false));
    if public.is_empty() && private.is_empty() {
        return Vec::new();
    }
    let (graph, path) = (new.graph(), &new.file().path);
    let module = if matches!(stem(path), "lib" | "main") { folder(path) } else { module_path(path) };
    let is_heir = |&file: &FileId| {
        let is_inside = graph.file(file).path.starts_with(module) && graph.edge(file, new.id).is_some();
        (is_inside && !private.is_empty() && mentions(new, file, &private))
            || (!public.is_empty() && mentions(new, file, &public))
    };
    graph
        .file_ids()
        .filter(|&file| file != new.id && graph.file(file).family() == new.file().family())
        .filter(is_heir)
        .collect()
}
