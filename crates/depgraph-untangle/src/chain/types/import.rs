//! Makes one name of a type mean in the owner's file what it means where it was written.

use depgraph_core::{FileId, SymbolId, SymbolKind};
use depgraph_extract::editing::{Import, Imported, Item};

use super::{Callee, TypeNamer};
use crate::edit::Edit;
use crate::language::Typing;
use crate::module::{self, ImportRequest, Module};
use crate::text::is_listed;

/// What needs no import, and no glob can be the source of: the preludes of Rust and Java.
const PRELUDE: &str = "Appendable AutoCloseable Boolean Box Byte CharSequence Character Class ClassLoader \
    ClassNotFoundException Comparable Double Enum Exception Float Fn FnMut FnOnce IllegalArgumentException \
    IllegalStateException Integer InterruptedException Into IntoIterator Iterable Iterator Long Number Object Option \
    Process Result Runnable RuntimeException Send Short String StringBuilder Sync Thread Throwable Vec Void";

pub(crate) struct Name {
    /// Empty for a Go package that is the owner's own.
    pub text: String,
    pub edits: Vec<Edit>,
    pub is_builtin: bool,
}

impl Name {
    /// A name that needs no new import.
    pub(crate) fn in_scope(text: impl Into<String>) -> Self {
        Self { text: text.into(), edits: Vec::new(), is_builtin: false }
    }
}

/// Whether `word` looks like a type that must come from somewhere.
pub(crate) fn is_unknown_type(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && !is_listed(PRELUDE, word)
}

/// Imports a type from its file, in a language whose modules are files.
pub(crate) fn import_from_file(namer: &TypeNamer, id: SymbolId) -> Option<Name> {
    let (tree, symbol) = (namer.tree, namer.tree.symbol(id));
    if !namer.shares_package_with(symbol.file) {
        return None;
    }
    let exported = tree.module(symbol.file).ok()?.exported_as(&symbol.name)?;
    let specifier = tree.new_specifier(namer.file, tree.path(symbol.file))?;
    namer.add(&symbol.name, &specifier, Imported::Name(exported.to_owned()), &symbol.name)
}

/// Copies an import of `source` if its specifier means the same here, in a language whose modules are files.
pub(crate) fn copy_file_import(namer: &TypeNamer, source: FileId, import: &Import, item: &Item) -> Option<Name> {
    let is_relative = import.specifier.starts_with('.');
    let means_the_same = if is_relative { namer.is_beside(source) } else { namer.shares_package_with(source) };
    if means_the_same { namer.import_alike(import, item) } else { None }
}

impl TypeNamer<'_, '_> {
    /// `word` stands at offset `at` of the callee's file.
    pub(super) fn name(&self, callee: &Callee, word: &str, at: u32) -> Option<Name> {
        let (tree, source) = (self.tree, callee.symbol.file);
        if word == "Self" {
            let is_plain = callee.signature.generics.is_empty();
            return self.name_symbol(callee.symbol.parent.filter(|_| is_plain)?);
        }
        let module = tree.module(source).ok()?;
        let imported = module.item(word);
        let mut targets =
            tree.targets_at(source, at).chain(imported.iter().flat_map(|(_, item)| tree.targets(source, &item.span)));
        let is_type = |id: &SymbolId| !matches!(tree.symbol(*id).kind, SymbolKind::File | SymbolKind::Module);
        // Where annotations are code, any variable may hold a type.
        let types = &self.module.profile.types;
        let variable = || self.defined(source, word).filter(|_| types.are_evaluated);
        match (targets.find(is_type).or_else(variable), imported) {
            (Some(symbol), _) if source != self.file || types.are_nested => self.name_symbol(symbol),
            (Some(_), _) | (_, Some(_)) if source == self.file => Some(Name::in_scope(word)),
            (_, Some((import, item))) => (self.module.writer.copy_import)(self, source, import, item),
            _ => self.undeclared(source, module, word, at),
        }
    }

    /// `word` has no definition or import of its own in `source`: it is built in, or comes from a glob.
    fn undeclared(&self, source: FileId, module: &Module, word: &str, at: u32) -> Option<Name> {
        let builtin = Name { is_builtin: true, ..Name::in_scope(word) };
        if source == self.file {
            return Some(builtin);
        }
        let types = &self.module.profile.types;
        if let Some(name) = (types.name_from_glob)(self, module, word) {
            return Some(name);
        }
        let may_be_globbed = is_unknown_type(word) && module.items().any(|(_, item)| item.imported == Imported::Glob);
        let differs = may_be_globbed || (types.is_local_word)(self, source, word, at) || self.is_bound(word);
        (!differs).then_some(builtin)
    }

    fn name_symbol(&self, id: SymbolId) -> Option<Name> {
        let (tree, symbol) = (self.tree, self.tree.symbol(id));
        if self.module.profile.types.are_nested && !tree.is_top_level(symbol) {
            let outer = symbol.parent.filter(|&outer| tree.is_top_level(tree.symbol(outer)))?;
            let outer = self.name_symbol(outer)?;
            return Some(Name { text: format!("{}.{}", outer.text, symbol.name), ..outer });
        }
        if symbol.kind == SymbolKind::Variable || !tree.is_top_level(symbol) {
            return None;
        }
        if symbol.file == self.file {
            return Some(Name::in_scope(&*symbol.name));
        }
        let imports_it = |item: &Item| tree.targets(self.file, &item.span).any(|to| to == id);
        match self.module.items().find(|(_, item)| imports_it(item)) {
            Some((_, item)) => self.module.item(&item.local).map(|_| Name::in_scope(&*item.local)),
            None => (self.module.writer.import_type)(self, id),
        }
    }

    /// The top-level definition of `name` in `file`.
    pub(crate) fn defined(&self, file: FileId, name: &str) -> Option<SymbolId> {
        self.tree.top_level(file, name).next()
    }

    fn is_bound(&self, name: &str) -> bool {
        self.module.item(name).is_some() || self.defined(self.file, name).is_some()
    }

    pub(crate) fn is_beside(&self, other: FileId) -> bool {
        self.tree.folder(other) == self.tree.folder(self.file)
    }

    pub(crate) fn shares_package_with(&self, other: FileId) -> bool {
        self.tree.package(other) == self.tree.package(self.file)
    }

    /// Whether the file reaches the symbol by its name alone, as through a glob.
    pub(crate) fn uses_by_bare_name(&self, id: SymbolId) -> bool {
        self.tree.targets(self.file, &(0..u32::MAX)).any(|to| to == id)
            && self.module.has_bare_word(&self.tree.symbol(id).name)
    }

    /// A name of the file's own package, which an import would hide.
    pub(crate) fn unless_imported(&self, name: &str) -> Option<Name> {
        self.module.item(name).is_none().then(|| Name::in_scope(name))
    }

    /// Imports here what `item` imports in another file, under the same name.
    pub(crate) fn import_alike(&self, import: &Import, item: &Item) -> Option<Name> {
        let name = module::head(&item.local);
        if let Some((own, own_item)) = self.module.item(name) {
            let is_same = own.specifier == import.specifier && own_item.imported == item.imported;
            return is_same.then(|| Name::in_scope(name));
        }
        self.add(name, &import.specifier, item.imported.clone(), &item.local)
    }

    /// `text` needs an import that binds `local`.
    pub(crate) fn add(&self, text: &str, specifier: &str, imported: Imported, local: &str) -> Option<Name> {
        // A compiled language may have the name from a glob or the prelude.
        let may_be_implicit = self.module.profile.types.typing == Typing::Declared;
        if self.is_bound(local) || (may_be_implicit && self.module.has_bare_word(local)) {
            return None;
        }
        let wanted =
            ImportRequest { specifier: specifier.to_owned(), imported, local: local.to_owned(), type_only: true };
        Some(Name { edits: self.module.add_import(&wanted), ..Name::in_scope(text) })
    }
}
