//! What a word that is not code may mean: a file by its path, a definition by its name, a member.

use depgraph_core::path::{ends_with, module_path, stands_for_folder};
use depgraph_core::traits::{Checking, ImportEffect};
use depgraph_core::{File, FileId, Language, ReferenceKind, SymbolId, SymbolKind, Target, is_sample};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Tree;
use crate::facts::{Expr, ExprKind, FileFacts};
use crate::path;

/// Folders that hold all the code, so that naming one singles nothing out.
const SOURCE_FOLDERS: [&str; 6] = ["src", "lib", "app", "main", "java", "kotlin"];

pub(super) struct Index<'a> {
    tree: Tree<'a>,
    /// By the last component of their module's path.
    files: FxHashMap<&'a str, Vec<FileId>>,
    /// Files that no product code imports, by their name and by its ends.
    unimported: FxHashMap<&'a str, Vec<FileId>>,
    /// Product files that nothing imports or starts, by the name of each folder around them.
    orphans: FxHashMap<&'a str, Vec<FileId>>,
    /// Types, and whatever else is not inside a type or function.
    definitions: FxHashMap<&'a str, Vec<SymbolId>>,
    /// One member for each member name, by that name and by its ends.
    members: FxHashMap<&'a str, Vec<SymbolId>>,
    /// The names of types and modules.
    containers: FxHashSet<&'a str>,
    /// The files that can find their own names by a string.
    introspective: FxHashSet<FileId>,
}

/// A name, and the ends of it that a computed name may have fixed: `visit_` and `_call` for `visit_call`.
fn name_and_ends(name: &str) -> impl Iterator<Item = &str> {
    let inner = name.match_indices('_').map(|(at, _)| at).filter(move |&at| at > 1 && at + 2 < name.len());
    let ends = inner.flat_map(move |at| [&name[..=at], &name[at..]]);
    // Ruby's `valid?` is written as the word `valid`.
    std::iter::once(name.trim_end_matches(['?', '!', '='])).chain(ends)
}

/// Whether it has `eval(name)` or `globals()[name]`.
fn finds_own_names(facts: &FileFacts) -> bool {
    let is_call_of = |kind: ExprKind, wanted: &str| {
        let ExprKind::Call { callee, .. } = kind else { return false };
        matches!(facts.expr(callee).kind, ExprKind::Name(name, ..) if facts.name(name) == wanted)
    };
    let finds = |expr: &Expr| match expr.kind {
        ExprKind::Member(of, name, _) | ExprKind::Keyword(of, name) => {
            matches!(facts.name(name), "get" | "__getitem__") && is_call_of(facts.expr(of).kind, "globals")
        }
        kind => is_call_of(kind, "eval"),
    };
    facts.names.iter().any(|name| matches!(name, "globals" | "eval")) && facts.exprs.iter().any(finds)
}

/// Whether prose or data would not hold this name by chance.
pub(super) fn is_distinctive(name: &str) -> bool {
    name.trim_matches('_').chars().skip(1).any(|letter| letter == '_' || letter.is_uppercase())
}

/// A path as a program writes it, without what makes it relative or absolute.
pub(super) fn bare_path(mut word: &str) -> &str {
    while let Some(rest) = ["./", "../", "/"].iter().find_map(|start| word.strip_prefix(start)) {
        word = rest;
    }
    word.trim_end_matches('/')
}

impl<'a> Index<'a> {
    pub(super) fn new(tree: Tree<'a>) -> Self {
        let (files, unimported, orphans, definitions, members, containers) = Default::default();
        let evaluates = |&id: &FileId| {
            let is_module = tree.graph.file(id).traits.loading.import == ImportEffect::RunsFile;
            is_module && tree.files.get(id.index()).is_some_and(|file| finds_own_names(&file.facts))
        };
        let introspective = tree.graph.file_ids().filter(evaluates).collect();
        let mut index = Self { tree, files, unimported, orphans, definitions, members, containers, introspective };
        for id in tree.graph.file_ids() {
            let file = tree.graph.file(id);
            if !(file.traits.loading.by_name || file.entry) {
                continue;
            }
            let name = path::name(module_path(&file.path));
            index.files.entry(name).or_default().push(id);
            if file.traits.loading.only_declares(&file.path) {
                continue;
            }
            let imports_it = |from: FileId| file.test || !tree.graph.file(from).test;
            if !tree.graph.edges_to(id).any(|edge| imports_it(edge.from)) {
                name_and_ends(name).for_each(|key| index.unimported.entry(key).or_default().push(id));
            }
            let is_plain = !(file.test || file.entry || stands_for_folder(&file.path));
            if is_plain && tree.graph.edges_to(id).len() == 0 {
                let folders = path::parent(&file.path).split('/').filter(|folder| !SOURCE_FOLDERS.contains(folder));
                folders.for_each(|folder| index.orphans.entry(folder).or_default().push(id));
            }
        }
        for (position, symbol) in tree.symbols.all().iter().enumerate() {
            let (id, Some(parent)) = (SymbolId::new(position), symbol.parent) else { continue };
            if symbol.member_name.is_some_and(|name| tree.symbols.members_named(name).next() == Some(id)) {
                name_and_ends(&symbol.name).for_each(|key| index.members.entry(key).or_default().push(id));
            }
            if matches!(symbol.kind, SymbolKind::Module | SymbolKind::Class | SymbolKind::Interface) {
                index.containers.extend(symbol.name.split("::"));
            }
            let is_outermost = matches!(tree.symbols.get(parent).kind, SymbolKind::File | SymbolKind::Module);
            // In a module, a field that has no type with a name is still reached only as a member.
            let is_member = symbol.kind == SymbolKind::Field
                && tree.graph.file(symbol.file).traits.loading.import == ImportEffect::RunsFile;
            if (is_outermost && symbol.kind != SymbolKind::Module && !is_member) || symbol.kind == SymbolKind::Class {
                index.definitions.entry(&symbol.name).or_default().push(id);
            }
        }
        index
    }

    /// The language of the code that a target stands for.
    pub(super) fn home(&self, target: Target) -> Option<&'a File> {
        let symbols = self.tree.symbols;
        let id = match target {
            Target::Symbol(id) => id,
            Target::Member(name) => symbols.members_named(name).next()?,
            _ => return None,
        };
        Some(self.tree.graph.file(symbols.get(id).file))
    }

    /// The file of a definition. A member's name has none.
    pub(super) fn file_of(&self, target: Target) -> Option<&'a File> {
        let Target::Symbol(id) = target else { return None };
        Some(self.tree.graph.file(self.tree.symbols.get(id).file))
    }

    pub(super) fn whole(&self, file: FileId) -> Target {
        Target::Symbol(self.tree.file_symbol(file))
    }

    /// Whether some type or module has this name.
    pub(super) fn is_container(&self, name: &str) -> bool {
        self.containers.contains(name)
    }

    /// The members with this name, or with this start or end of a name.
    pub(super) fn members(&self, word: &str) -> impl Iterator<Item = Target> {
        let members = self.members.get(word).into_iter().flatten();
        members.filter_map(|&id| self.tree.symbols.get(id).member_name).map(Target::Member)
    }

    /// The definitions outside any type that have this name.
    pub(super) fn definitions(&self, name: &str) -> impl Iterator<Item = Target> {
        self.definitions.get(name).into_iter().flatten().map(|&id| Target::Symbol(id))
    }

    /// The product's modules with this name in a family of languages.
    pub(super) fn modules(&self, name: &str, family: Language) -> impl Iterator<Item = FileId> {
        self.files.get(name).into_iter().flatten().copied().filter(move |&id| {
            let file = self.tree.graph.file(id);
            file.family() == family
                && !(file.test || is_sample(&file.path) || file.traits.loading.only_declares(&file.path))
        })
    }

    /// The files with this name that no product code imports.
    pub(super) fn unimported(&self, word: &str) -> impl Iterator<Item = Target> {
        self.unimported.get(word).into_iter().flatten().map(|&file| self.whole(file))
    }

    /// The files that nothing imports in a folder whose path ends with `word`, which is then likely to be scanned.
    pub(super) fn orphans_in(&self, word: &str) -> impl Iterator<Item = Target> {
        let tail = bare_path(word);
        let is_inside = move |file: &&FileId| {
            let file = self.tree.graph.file(**file);
            // Compiled classes are scanned by the whole path of their package, never by one word of it.
            let is_compiled = matches!(file.traits.failures.checking, Checking::Compiler(_))
                && file.traits.loading.finds_only_named_types();
            (tail.contains('/') || !is_compiled)
                && path::ancestors(path::parent(&file.path)).any(|around| ends_with(around, tail))
        };
        self.orphans.get(path::name(tail)).into_iter().flatten().filter(is_inside).map(|&file| self.whole(file))
    }

    /// Whether a file that defines or imports it finds its own names by a string.
    pub(super) fn is_looked_up(&self, target: Target) -> bool {
        let symbols = self.tree.symbols;
        let Target::Symbol(id) = target else { return false };
        let imports = symbols.references_to(target).filter(|used| used.kind == ReferenceKind::Import);
        let mut holders = imports.map(|used| used.from).chain([id]);
        !self.introspective.is_empty() && holders.any(|holder| self.introspective.contains(&symbols.get(holder).file))
    }

    pub(super) fn is_unreferenced(&self, target: Target) -> bool {
        self.tree.symbols.references_to(target).len() == 0
    }

    /// The source file that `word` names from `folder`, with or without its extension.
    pub(super) fn beside(&self, folder: &str, word: &str) -> Vec<Target> {
        let files = || self.at_path(path::name(word), |_| true);
        if !word.contains(['.', '/']) || files().next().is_none() {
            return Vec::new();
        }
        let Some(wanted) = path::resolve(folder, word.trim_start_matches('/')) else { return Vec::new() };
        self.at_path(&wanted, |known| known == wanted).map(|file| self.whole(file)).collect()
    }

    /// The source files whose paths end with `word`. A word with no folder needs the extension.
    pub(super) fn by_path(&self, word: &str) -> Vec<Target> {
        let tail = bare_path(word);
        let has_folder = word.contains('/');
        if !has_folder && (!word.contains('.') || stands_for_folder(word)) {
            return Vec::new();
        }
        // `/users` is more likely a URL than a module, unless nothing else would load that module.
        if !tail.contains(['.', '/']) {
            let is_folder = |&target: &Target| self.file_of(target).is_some_and(|file| stands_for_folder(&file.path));
            return self.unimported(tail).filter(|target| !word.ends_with('/') || is_folder(target)).collect();
        }
        self.at_path(tail, |known| ends_with(known, tail)).map(|file| self.whole(file)).collect()
    }

    /// The files named like the end of `wanted` whose path, or whose module's, `fits`.
    fn at_path(&self, wanted: &str, fits: impl Fn(&str) -> bool) -> impl Iterator<Item = FileId> {
        let (as_module, as_file) = (path::name(wanted), path::name(module_path(wanted)));
        let names = [Some(as_module), (as_file != as_module).then_some(as_file)];
        let files = names.into_iter().flatten().filter_map(|name| self.files.get(name)).flatten().copied();
        files.filter(move |&file| {
            let known = self.tree.graph.file(file).path.as_str();
            fits(known) || fits(module_path(known))
        })
    }

    /// What `a.b.C`, `a.b:c`, `A\B\C` or `A::B` may mean: a module, a definition in one, or a type and its member.
    pub(super) fn by_qualified_name(&self, word: &str) -> Vec<Target> {
        if !word.contains(['.', ':', '\\']) || word.contains('/') {
            return Vec::new();
        }
        let parts: Vec<&str> = word.split(['.', ':', '\\']).filter(|part| !part.is_empty()).collect();
        let is_type_name = |part: &&&str| part.starts_with(char::is_uppercase);
        let mut found = self.in_module(&parts, word.starts_with('.'));
        // `Gem::Version` is not the project's `Version`.
        let is_foreign = word.split_once("::").is_some_and(|(first, _)| {
            first.starts_with(char::is_uppercase) && !first.contains(['.', '\\']) && !self.containers.contains(first)
        });
        if found.is_empty() && !is_foreign {
            found.extend(parts.iter().rev().filter(is_type_name).take(2).flat_map(|name| self.definitions(name)));
        }
        found
    }

    /// The module that the longest start of `parts` names, or the definition in it that the next part does.
    fn in_module(&self, parts: &[&str], is_relative: bool) -> Vec<Target> {
        for length in (1..=parts.len()).rev().filter(|&length| self.files.contains_key(parts[length - 1])) {
            let module = parts[..length].join("/");
            let files: Vec<FileId> = self.at_path(&module, |known| ends_with(known, &module)).collect();
            let found: Vec<Target> = match parts.get(length) {
                Some(name) => {
                    let named = self.definitions.get(name).into_iter().flatten();
                    let inside = named.filter(|&&id| files.contains(&self.tree.symbols.get(id).file));
                    inside.map(|&id| Target::Symbol(id)).collect()
                }
                None if length > 1 => files.into_iter().map(|file| self.whole(file)).collect(),
                // `.git` names a module only where packages have relative names.
                None if is_relative => {
                    let is_in_package =
                        |&file: &FileId| self.tree.graph.file(file).traits.loading.package_files.is_some();
                    files.into_iter().filter(is_in_package).map(|file| self.whole(file)).collect()
                }
                None => Vec::new(),
            };
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }
}
