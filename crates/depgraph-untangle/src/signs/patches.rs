//! The top-level names that code replaces from outside their file, as `settings.limit = 3` does.
//!
//! After a move there are two bindings of such a name, and the assignment would change only one of them.

use std::cell::RefCell;
use std::rc::Rc;

use depgraph_core::{FileId, ReferenceKind, SymbolKind, Target};
use depgraph_extract::editing::{Clue, ImportForm, Owner, Patch};
use rustc_hash::FxHashMap;

use crate::text::{self, Span, is_word};
use crate::tree::Tree;

/// One place that may give a name another value.
#[derive(Clone)]
pub(crate) struct Replacement {
    pub file: FileId,
    pub at: u32,
    pub means: Means,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Means {
    /// A test's mock of a string such as `"shop.cart.total"`. The span is the module's part of it.
    MockByPath(Span),
    /// A test's mock that is given the module and the name.
    MockOnModule,
    /// A test's mock whose module or name is computed.
    ComputedMock,
    Assignment,
    /// The module is handed around as an object, so that any of its names may be assigned.
    Escape,
}

impl Replacement {
    pub(crate) fn is_mock(&self) -> bool {
        !matches!(self.means, Means::Assignment | Means::Escape)
    }
}

/// The uses of one module as a value that are worth a closer look, each as a file and an offset.
#[derive(Default)]
struct ModuleUses {
    by_member: FxHashMap<String, Vec<(FileId, u32)>>,
    as_a_whole: Vec<(FileId, u32)>,
}

pub(crate) struct Patches {
    /// The files with a clue of patching, by each word that ends one of their strings.
    by_quoted_word: FxHashMap<String, Vec<FileId>>,
    /// Those that may also get a module by a computed name.
    with_computed_modules: Vec<FileId>,
    uses: RefCell<FxHashMap<FileId, Rc<ModuleUses>>>,
}

impl Patches {
    pub(crate) fn new(tree: &Tree) -> Self {
        let mut by_quoted_word: FxHashMap<String, Vec<FileId>> = FxHashMap::default();
        for &file in tree.with_clue(Clue::Patch) {
            let code = tree.text(file);
            for quote in memchr::memchr2_iter(b'"', b'\'', code.as_bytes()) {
                let word = text::last_word(&code[..quote]);
                match by_quoted_word.get_mut(word) {
                    Some(files) if files.last() == Some(&file) => {}
                    Some(files) => files.push(file),
                    None => _ = by_quoted_word.insert(word.to_owned(), vec![file]),
                }
            }
        }
        Self {
            by_quoted_word,
            with_computed_modules: tree.with_clue(Clue::ComputedModule).to_vec(),
            uses: RefCell::default(),
        }
    }

    /// All that may replace the top-level `name` of `module`.
    pub(crate) fn of(&self, tree: &Tree, module: FileId, name: &str) -> Vec<Replacement> {
        let uses = self.uses.borrow_mut().entry(module).or_insert_with(|| Rc::new(uses_of(tree, module))).clone();
        let fits = |patch: &&Patch| patch.member.as_ref().is_none_or(|member| member == name);
        let mut found = Vec::new();
        let by_member = uses.by_member.get(name).into_iter().flatten().map(|&place| (place, false));
        for ((file, at), is_whole) in by_member.chain(uses.as_a_whole.iter().map(|&place| (place, true))) {
            let signs = tree.signs(file);
            let patches = signs.patches.iter().filter(|patch| patch.owner == Owner::Name(at));
            found.extend(patches.filter(fits).map(|patch| replacement(tree, file, patch)));
            // Markup can assign what its script imports.
            let is_unseen =
                if is_whole { signs.looked_at.binary_search(&at).is_err() } else { tree.profile(file).is_component };
            if is_unseen && has_writable_names(tree, module) {
                found.push(Replacement { file, at, means: if is_whole { Means::Escape } else { Means::Assignment } });
            }
        }

        // `patch.multiple` has the module in a string, and the name as a keyword.
        let quoting = [name, text::module_name(tree.path(module))].map(|word| self.by_quoted_word.get(word));
        let mut files: Vec<_> =
            quoting.into_iter().flatten().flatten().chain(&self.with_computed_modules).copied().collect();
        files.sort_unstable();
        files.dedup();
        files.retain(|&file| tree.profile(file).runs_with(tree.profile(module)) && tree.mentions(file, name));
        for file in files {
            let patches = tree.signs(file).patches.iter().filter(|patch| patch.member.as_deref() == Some(name));
            found.extend(
                patches.filter(|patch| may_mean(tree, file, patch, module)).map(|it| replacement(tree, file, it)),
            );
        }
        found
    }
}

fn replacement(tree: &Tree, file: FileId, patch: &Patch) -> Replacement {
    let means = match &patch.owner {
        _ if !patch.is_mock || !tree.is_test(file) => Means::Assignment,
        _ if patch.member.is_none() => Means::ComputedMock,
        Owner::Dotted(module) => Means::MockByPath(module.clone()),
        Owner::Name(at) if tree.targets_at(file, *at).next().is_some() => Means::MockOnModule,
        _ => Means::ComputedMock,
    };
    Replacement { file, at: patch.at, means }
}

/// Whether a patch that has no reference to `module` may be on it all the same.
fn may_mean(tree: &Tree, file: FileId, patch: &Patch, module: FileId) -> bool {
    match &patch.owner {
        Owner::AnyModule => has_writable_names(tree, module),
        Owner::Name(at) => {
            let is_known = tree.targets_at(file, *at).any(|id| tree.symbol(id).kind != SymbolKind::Variable);
            tree.signs(file).finds_modules && !is_known && has_writable_names(tree, module)
        }
        Owner::Dotted(span) => {
            let written = tree.slice(file, span);
            // The path may go on through a name that some module has imported.
            let by_last_word = || text::last_word(written) == text::module_name(tree.path(module));
            tree.resolver.find(file, written).map_or_else(by_last_word, |path| path == tree.path(module))
        }
    }
}

fn uses_of(tree: &Tree, module: FileId) -> ModuleUses {
    let mut uses = ModuleUses::default();
    let references = tree.file_symbol(module).into_iter().flat_map(|id| tree.symbols.references_to(Target::Symbol(id)));
    for reference in references.filter(|one| matches!(one.kind, ReferenceKind::Value | ReferenceKind::Import)) {
        let (file, at) = (tree.symbol(reference.from).file, reference.offset);
        let code = tree.text(file);
        let is_call = text::after(code, at).starts_with("require(");
        if !text::after(code, at).starts_with(is_word) || (reference.kind == ReferenceKind::Import && !is_call) {
            continue;
        }
        let mut rest = text::after(code, at).trim_start_matches(is_word);
        if is_call {
            rest = rest.split_once(')').map_or("", |(_, rest)| rest);
        }
        let member = rest.trim_start().trim_start_matches(['?', '!']).strip_prefix('.').map(str::trim_start);
        match member.map(|member| (text::word_at(member, 0), member.trim_start_matches(is_word))) {
            Some(("__dict__" | "__setattr__", _)) => uses.as_a_whole.push((file, at)),
            Some((name, rest)) if may_be_target(text::before(code, at), rest) => {
                uses.by_member.entry(name.to_owned()).or_default().push((file, at));
            }
            None if reference.kind == ReferenceKind::Value && text::word_at(code, at) != "import" => {
                uses.as_a_whole.push((file, at));
            }
            _ => {}
        }
    }
    uses
}

/// Spares the parse of a file that only calls a member, looks into it, takes its value or derives a class from it.
fn may_be_target(before: &str, after: &str) -> bool {
    !after.starts_with(['(', '.', '[']) && !before.ends_with('=') && !after.starts_with("):")
}

/// The names of an ES module cannot be assigned from outside.
fn has_writable_names(tree: &Tree, file: FileId) -> bool {
    tree.profile(file).modules.are_writable || tree.module(file).is_ok_and(|it| it.form() == ImportForm::Require)
}
