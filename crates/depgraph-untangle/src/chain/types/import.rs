//! Makes one name of a type mean in the owner's file what it means where it was written.

use depgraph_core::{FileId, Language, SymbolId, SymbolKind};
use depgraph_extract::untangle::{Import, Imported, Item};

use super::{Callee, Namer};
use crate::edit::Edit;
use crate::module::{self, Module, Wanted};
use crate::text::{self, is_listed};

/// What needs no import, and no glob can be the source of: the preludes of Rust and Java.
const PRELUDE: &str = "Appendable AutoCloseable Boolean Box Byte CharSequence Character Class ClassLoader \
    ClassNotFoundException Comparable Double Enum Exception Float Fn FnMut FnOnce IllegalArgumentException \
    IllegalStateException Integer InterruptedException Into IntoIterator Iterable Iterator Long Number Object Option \
    Process Result Runnable RuntimeException Send Short String StringBuilder Sync Thread Throwable Vec Void";

/// The types that Java's commonest globs supply.
const GLOBBED: [(&str, &str); 2] = [
    (
        "java.util",
        "ArrayList BitSet Collection Comparator Date Deque HashMap HashSet Iterator LinkedList List Locale Map \
        Optional Properties Queue Set SortedMap SortedSet TreeMap TreeSet UUID",
    ),
    ("java.io", "File FileNotFoundException IOException InputStream OutputStream PrintStream Reader Writer"),
];

pub(super) struct Name {
    /// Empty for a Go package that is the owner's own.
    pub text: String,
    pub edits: Vec<Edit>,
    pub is_builtin: bool,
}

impl Name {
    fn new(text: impl Into<String>, edits: Vec<Edit>) -> Self {
        Self { text: text.into(), edits, is_builtin: false }
    }
}

fn has_glob(module: &Module, package: &str) -> bool {
    module.items().any(|(import, item)| item.imported == Imported::Glob && import.specifier == package)
}

impl Namer<'_, '_> {
    /// `word` stands at offset `at` of the callee's file.
    pub(super) fn name(&self, callee: &Callee, word: &str, at: u32) -> Option<Name> {
        let (tree, source) = (self.tree, callee.symbol.file);
        if word == "Self" {
            let is_plain = callee.signature.generics.is_empty();
            return self.name_symbol(callee.symbol.parent.filter(|_| is_plain)?);
        }
        let module = tree.module(source).ok()?;
        let imported = module.item(word);
        let mut targets = tree
            .targets(source, &(at..at + 1))
            .chain(imported.iter().flat_map(|(_, item)| tree.targets(source, &item.span)));
        let is_type = |id: &SymbolId| !matches!(tree.symbol(*id).kind, SymbolKind::File | SymbolKind::Module);
        let defined = || self.defined(source, word).filter(|_| self.language == Language::Python);
        match (targets.find(is_type).or_else(defined), imported) {
            (Some(symbol), _) if source != self.file || self.language == Language::Java => self.name_symbol(symbol),
            (Some(_), _) | (_, Some(_)) if source == self.file => Some(Name::new(word, Vec::new())),
            (_, Some((import, item))) => self.copy(source, import, item),
            _ => self.undeclared(source, module, word, at),
        }
    }

    /// `word` has no definition or import of its own in `source`: it is built in, or comes from a glob.
    fn undeclared(&self, source: FileId, module: &Module, word: &str, at: u32) -> Option<Name> {
        let builtin = || Name { is_builtin: true, ..Name::new(word, Vec::new()) };
        if source == self.file {
            return Some(builtin());
        }
        let is_globbed = |(package, types): &&(&str, &str)| has_glob(module, package) && is_listed(types, word);
        if let Some((package, _)) = GLOBBED.iter().find(is_globbed).filter(|_| self.language == Language::Java) {
            return Some(self.java_type(package, word));
        }
        let is_unknown = word.starts_with(char::is_uppercase) && !is_listed(PRELUDE, word);
        let is_path = text::after(self.tree.text(source), at + word.len() as u32).starts_with("::");
        let differs = match self.language {
            _ if is_unknown && module.items().any(|(_, item)| item.imported == Imported::Glob) => true,
            // It is generated into the package of `source`.
            Language::Java => is_unknown && self.folder(source) != self.folder(self.file),
            Language::Rust => is_path && !self.has_crate(source, word),
            _ => false,
        };
        (!differs && !self.is_bound(word)).then(builtin)
    }

    /// Whether a Rust path that starts with `root` in `source` leads to the same place here.
    fn has_crate(&self, source: FileId, root: &str) -> bool {
        let is_same_crate = self.tree.package(source) == self.tree.package(self.file);
        let is_module = self.defined(source, root).is_some() || self.tree.text(source).contains(&format!("mod {root}"));
        is_listed("std core", root) || (is_same_crate && !is_module && !is_listed("self super", root))
    }

    /// Imported if its name is free, and else written in full.
    fn java_type(&self, package: &str, name: &str) -> Name {
        match self.module.item(name) {
            Some((import, _)) if import.specifier == package => Some(Name::new(name, Vec::new())),
            None if has_glob(self.module, package) && self.module.has_bare_word(name) => {
                Some(Name::new(name, Vec::new()))
            }
            _ => self.add(name, package, Imported::Name(name.to_owned()), name),
        }
        .unwrap_or_else(|| Name::new(format!("{package}.{name}"), Vec::new()))
    }

    fn defined(&self, file: FileId, name: &str) -> Option<SymbolId> {
        let symbols = self.tree.symbols;
        symbols.children(symbols.in_file(file).next()?).find(|&id| &*symbols.get(id).name == name)
    }

    fn is_bound(&self, name: &str) -> bool {
        self.module.item(name).is_some() || self.defined(self.file, name).is_some()
    }

    /// Imports here what `item` imports in `source`.
    fn copy(&self, source: FileId, import: &Import, item: &Item) -> Option<Name> {
        let head = item.local.split('.').next().unwrap_or_default();
        if self.language == Language::Go && self.go_path(self.file).as_ref() == Some(&import.specifier) {
            return Some(Name::new("", Vec::new()));
        }
        let is_reachable = match self.language {
            Language::Java => return Some(self.java_type(&import.specifier, head)),
            Language::Go => self.may_import(&import.specifier),
            Language::Rust => self.has_crate(source, text::word_at(&import.specifier, 0)),
            _ if import.specifier.starts_with('.') => self.folder(source) == self.folder(self.file),
            _ => self.tree.package(source) == self.tree.package(self.file),
        };
        is_reachable.then_some(())?;
        if let Some((own, own_item)) = self.module.item(head) {
            let is_same = own.specifier == import.specifier && own_item.imported == item.imported;
            return is_same.then(|| Name::new(head, Vec::new()));
        }
        self.add(head, &import.specifier, item.imported.clone(), &item.local)
    }

    fn folder(&self, file: FileId) -> &str {
        text::folder(self.tree.path(file))
    }

    /// Go keeps a package under `internal` for the packages beside that folder.
    fn may_import(&self, path: &str) -> bool {
        let keeper = format!("{path}/").rfind("/internal/").map(|at| &path[..at]);
        keeper
            .is_none_or(|keeper| self.go_path(self.file).is_some_and(|own| text::under(&(own + "/"), keeper).is_some()))
    }

    /// `text` needs an import that binds `local`.
    fn add(&self, text: &str, specifier: &str, imported: Imported, local: &str) -> Option<Name> {
        let wanted = Wanted { specifier: specifier.to_owned(), imported, local: local.to_owned(), type_only: true };
        // Rust and Java may have the name from a glob or the prelude.
        let is_taken = self.is_bound(local) || (super::needs_types(self.language) && self.module.has_bare_word(local));
        (!is_taken).then(|| Name::new(text, self.module.add_import(&wanted)))
    }

    fn name_symbol(&self, id: SymbolId) -> Option<Name> {
        let (tree, symbol) = (self.tree, self.tree.symbol(id));
        let is_top_level =
            |id| tree.symbol(id).parent.is_some_and(|parent| tree.symbol(parent).kind == SymbolKind::File);
        if self.language == Language::Java && !is_top_level(id) {
            let outer = symbol.parent.filter(|&outer| is_top_level(outer))?;
            return self
                .name_symbol(outer)
                .map(|outer| Name { text: format!("{}.{}", outer.text, symbol.name), ..outer });
        }
        if symbol.kind == SymbolKind::Variable || !is_top_level(id) {
            return None;
        }
        if symbol.file == self.file {
            return Some(Name::new(&*symbol.name, Vec::new()));
        }
        if let Some((_, item)) =
            self.module.items().find(|(_, item)| tree.targets(self.file, &item.span).any(|to| to == id))
        {
            return self.module.item(&item.local).map(|_| Name::new(&*item.local, Vec::new()));
        }
        let (name, is_near) = (&*symbol.name, self.folder(symbol.file) == self.folder(self.file));
        let named = Imported::Name(name.to_owned());
        match self.language {
            Language::Go | Language::Java if is_near => {
                self.module.item(name).is_none().then(|| Name::new(name, Vec::new()))
            }
            Language::Go => {
                let path = self.go_path(symbol.file).filter(|path| symbol.public && self.may_import(path))?;
                let package = self.package_clause(symbol.file)?;
                match self.module.items().find(|(import, _)| import.specifier == path) {
                    Some((_, item)) => Some(Name::new(format!("{}.{name}", item.local), Vec::new())),
                    None => self.add(&format!("{package}.{name}"), &path, Imported::Module(path.clone()), package),
                }
            }
            _ if tree.package(symbol.file) != tree.package(self.file) && self.language != Language::Java => None,
            Language::Java | Language::Rust
                if tree.targets(self.file, &(0..u32::MAX)).any(|to| to == id) && self.module.has_bare_word(name) =>
            {
                Some(Name::new(name, Vec::new()))
            }
            Language::Java => Some(self.java_type(self.package_clause(symbol.file).filter(|_| symbol.public)?, name)),
            Language::Rust => self.add(name, &self.rust_path(symbol.file).filter(|_| symbol.public)?, named, name),
            _ => {
                let exported = tree.module(symbol.file).ok()?.exported_as(name)?;
                let specifier = module::specifier(tree, self.file, tree.path(symbol.file))?;
                self.add(name, &specifier, Imported::Name(exported.to_owned()), name)
            }
        }
    }

    fn package_clause(&self, file: FileId) -> Option<&str> {
        let clause = self.tree.text(file).lines().find_map(|line| line.strip_prefix("package "))?;
        clause.trim_start().split([';', ' ', '\t']).next()
    }

    /// The import path of the Go package that holds `file`.
    fn go_path(&self, file: FileId) -> Option<String> {
        let own = self.folder(file);
        let mut folders =
            std::iter::successors(Some(own), |&folder| (!folder.is_empty()).then(|| text::folder(folder)));
        folders.find_map(|folder| {
            let manifest = self.tree.sources.read_text(format!("{folder}/go.mod").trim_start_matches('/')).ok()?;
            let module = manifest.lines().find_map(|line| line.strip_prefix("module "))?.split_whitespace().next()?;
            let inside = own[folder.len()..].trim_start_matches('/');
            Some(format!("{}/{inside}", module.trim_matches('"')).trim_end_matches('/').to_owned())
        })
    }

    /// The path of the Rust module in `file`, if the owner's file may name it.
    fn rust_path(&self, mut file: FileId) -> Option<String> {
        let tree = self.tree;
        let parent = |file| {
            let declares = |edge: &&depgraph_core::Edge| {
                edge.evidence.iter().any(|one| one.kind == depgraph_core::EdgeKind::Contains)
            };
            tree.graph.edges_to(file).find(declares).map(|edge| edge.from)
        };
        let around = crate::tree::reach(&[self.file], |file| parent(file).into_iter().collect());
        let mut names = Vec::new();
        while let Some(outer) = parent(file).filter(|_| names.len() < tree.graph.files().len()) {
            let name = text::stem(tree.path(file));
            let declaration = tree.text(outer).lines().find(|line| line.contains(&format!("mod {name};")))?;
            let is_open = ["pub ", "pub(crate) "].iter().any(|word| declaration.starts_with(word));
            (is_open || (around.contains(&outer) && !declaration.starts_with(' '))).then_some(())?;
            names.push(name);
            file = outer;
        }
        names.push("crate");
        names.reverse();
        around.contains(&file).then(|| names.join("::"))
    }
}
