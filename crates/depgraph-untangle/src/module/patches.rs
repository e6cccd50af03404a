//! The top-level names that code replaces from outside their file, as `settings.limit = 3` does.
//!
//! After a move there are two bindings of such a name, and the assignment would change only one of them.

use std::cell::OnceCell;

use depgraph_core::{FileId, ReferenceKind, SymbolKind, Target};
use depgraph_extract::untangle::{ImportForm, Syntax};
use rustc_hash::FxHashSet;

use crate::text::{self, is_listed, is_word, last_word, words};
use crate::tree::Tree;

/// Ways to get a module that no import shows.
const DYNAMIC_IMPORTS: [&str; 5] = ["sys.modules", "import_module(", "__import__(", "require.cache", "require(`"];
/// Functions that only look at the module that they are given.
const READERS: &str = "dir getattr hasattr include keys print";
/// Functions that replace what their string arguments name.
const SETTERS: [&str; 5] = ["setattr(", "delattr(", "patch(", "patch.object(", "patch.multiple("];

#[derive(Default)]
pub(crate) struct Patches {
    names: FxHashSet<(FileId, String)>,
    /// Names that a dotted string leads to, each with the last part of its module's name.
    by_stem: FxHashSet<(String, String)>,
    /// Names that are assigned on something that may be any module.
    anywhere: FxHashSet<String>,
    /// Modules that are handed around as objects, so that any of their names may be assigned.
    escaped: FxHashSet<FileId>,
}

impl Patches {
    pub(crate) fn new(tree: &Tree) -> Self {
        let mut patches = Self::default();
        for file in tree.graph.file_ids().filter(|&file| tree.profile(file).classes.are_duck_typed) {
            patches.note_uses_of_modules(tree, file);
            patches.note_dynamic_modules(tree, file);
        }
        patches
    }

    pub(crate) fn replaces(&self, file: FileId, stem: &str, name: &str) -> bool {
        self.escaped.contains(&file)
            || self.by_stem.contains(&(stem.to_owned(), name.to_owned()))
            || self.anywhere.contains(name)
            || self.names.contains(&(file, name.to_owned()))
    }

    fn note_uses_of_modules(&mut self, tree: &Tree, file: FileId) {
        let code = tree.text(file);
        let references = tree.symbols.in_file(file).flat_map(|id| tree.symbols.references_from(id));
        let assigned = OnceCell::new();
        for reference in references.filter(|one| one.kind == ReferenceKind::Value) {
            let Target::Symbol(id) = reference.to else { continue };
            let (module, at) = (tree.symbol(id).file, reference.offset);
            if tree.symbol(id).kind != SymbolKind::File || !text::after(code, at).starts_with(is_word) {
                continue;
            }
            let rest = text::after(code, at).trim_start_matches(is_word).trim_start();
            if let Some(member) = rest.trim_start_matches(['?', '!']).strip_prefix('.').map(str::trim_start) {
                let member_at = (code.len() - member.len()) as u32;
                let name = text::word_at(code, member_at);
                if matches!(name, "__dict__" | "__setattr__") {
                    self.escaped.insert(module);
                } else if may_be_assigned(member) {
                    let assigned = assigned.get_or_init(|| assigned_members(tree, file)).as_ref();
                    if assigned.is_none_or(|all| all.binary_search(&member_at).is_ok()) {
                        self.names.insert((module, name.to_owned()));
                    }
                }
            } else if let Some(name) = rest.strip_prefix([',', '[']).and_then(quoted_name) {
                if !is_only_read(text::before(code, at)) {
                    self.names.insert((module, name.to_owned()));
                }
            } else if !is_only_read(text::before(code, at)) && has_writable_names(tree, module) {
                self.escaped.insert(module);
            }
        }
    }

    /// What is assigned on modules that are found by a string.
    fn note_dynamic_modules(&mut self, tree: &Tree, file: FileId) {
        let code = tree.text(file);
        let imports_by_name = DYNAMIC_IMPORTS.iter().any(|sign| code.contains(sign));
        for (at, setter) in SETTERS.iter().flat_map(|setter| code.match_indices(setter)) {
            let arguments = text::up_to_closing_bracket(&code[at + setter.len()..]);
            let (first, name) = arguments.split_once(',').unwrap_or((arguments, ""));
            // `patch("shop.cart.total")`.
            let path = first.trim().strip_prefix(['"', '\'']).map(|path| path.trim_end_matches(['"', '\'']));
            if let Some((module, name)) = path.and_then(|path| path.rsplit_once('.')) {
                self.by_stem.insert((last_word(module).to_owned(), name.to_owned()));
            } else if imports_by_name && !is_own_object(first.trim()) {
                self.anywhere.extend(quoted_name(name).map(str::to_owned));
            }
        }
        if !imports_by_name && !code.contains("require(") {
            return;
        }
        for at in assigned_members(tree, file).unwrap_or_default() {
            let owner = text::before(code, at).trim_end_matches('.');
            let is_required = owner.ends_with(')')
                && text::after(owner, text::line_start(owner, owner.len() as u32)).contains("require(");
            let owner_at = (owner.len() - last_word(owner).len()) as u32;
            let is_known = || {
                let mut owners = tree.targets_at(file, owner_at);
                owners.any(|id| matches!(tree.symbol(id).kind, SymbolKind::File | SymbolKind::Class))
            };
            if is_required || (imports_by_name && !is_own_object(last_word(owner)) && !is_known()) {
                self.anywhere.insert(text::word_at(code, at).to_owned());
            }
        }
    }
}

/// `None` for a component, where any use may be an assignment.
fn assigned_members(tree: &Tree, file: FileId) -> Option<Vec<u32>> {
    tree.syntax(file).ok().map(Syntax::assigned_members)
}

/// Spares the parse of a file that only calls and looks into a module's members.
fn may_be_assigned(member: &str) -> bool {
    !member.trim_start_matches(is_word).starts_with(['(', '.', '['])
}

fn is_own_object(word: &str) -> bool {
    is_listed("self cls this module exports", word)
}

/// The name in the string that `text` starts with, if the string is the whole of an argument.
fn quoted_name(text: &str) -> Option<&str> {
    let inside = text.trim_start().strip_prefix(['"', '\''])?;
    let (_, name) = words(inside).next()?;
    let rest = inside.strip_prefix(name)?.strip_prefix(['"', '\''])?.trim_start();
    (rest.is_empty() || rest.starts_with([',', ')', ']'])).then_some(name)
}

/// Whether the dotted name that `before` leads up to is the first argument of a function that changes nothing.
fn is_only_read(before: &str) -> bool {
    let call = before.trim_end_matches(|c| is_word(c) || c == '.').trim_end().strip_suffix('(');
    call.is_some_and(|callee| is_listed(READERS, last_word(callee)))
}

/// The names of an ES module cannot be assigned from outside.
fn has_writable_names(tree: &Tree, file: FileId) -> bool {
    tree.profile(file).modules.are_writable || tree.module(file).is_ok_and(|it| it.form() == ImportForm::Require)
}
