//! Rust.

mod borrow;

use depgraph_core::{EdgeKind, FileId, Symbol, SymbolId, SymbolKind};
use depgraph_extract::editing::{Import, ImportForm, Imported, Item};

use super::profile::{Calls, Classes, DEFAULT, Mocks, Profile, SortedImports, Style, Types, Writer};
use crate::chain::head;
use crate::chain::helper::{Helper, Model};
use crate::chain::types::{Name, TypeNamer, overridden};
use crate::module::{ImportRequest, Module};
use crate::text::{self, has_word, is_listed};
use crate::tree::Tree;

pub(super) static RUST: Profile = Profile {
    peer_extensions: "rs",
    style: Style { snake_case: true, ..DEFAULT.style },
    classes: Classes { has_inheritance: false, interfaces_claim_names: true, mocks: Mocks::None, ..DEFAULT.classes },
    calls: Calls {
        implicit_return: true,
        postfix_await: true,
        question_mark_returns: true,
        compile_time_mark: Some("const "),
        check_forwarding: borrow::check,
        ..DEFAULT.calls
    },
    types: Types { have_lifetimes: true, is_local_word, ..DEFAULT.types },
    writer: Some(&Writer {
        method,
        receiver_name: |_| "self",
        can_follow,
        can_use,
        import,
        sorted_imports: Some(SortedImports { keyword: "", end_of_preamble }),
        import_type,
        copy_import,
    }),
    ..DEFAULT
};

fn method(model: &Model, helper: &Helper) -> String {
    let Helper { name, calls, .. } = helper;
    let visibility = match model.signature().split_whitespace().next() {
        Some(word) if word.starts_with("pub") => format!("{word} "),
        _ => String::new(),
    };
    let receiver = model.receiver.trim_start_matches("mut ");
    let parameters = helper.parameter_list(Some(receiver), |name, ty| format!("{name}: {ty}"));
    let head = format!("{visibility}{}fn {name}({parameters}){}", helper.async_keyword(), helper.result_after(" -> "));
    let end = if helper.result.is_some() { "" } else { ";" };
    let body = format!("{}{end}", helper.chain_on("self"));
    model.with_braces(Some(&format!("/// Forwards to `{calls}`.")), &head, &body)
}

/// The file's imports do not reach into an inline module, and the helper gets no lifetimes or bounds.
fn can_follow(tree: &Tree, method: &Symbol, owner: &Symbol, receiver: &str) -> bool {
    tree.is_top_level(owner)
        && !receiver.is_empty()
        && !receiver.contains('\'')
        && !has_word(head(tree, method), "where")
}

fn can_use(tree: &Tree, id: SymbolId, beside: &Symbol, is_first: bool) -> bool {
    let member = tree.symbol(id);
    let modifiers = tree.modifiers(member);
    // A `cfg` or `unsafe` method needs the same of its caller.
    if member.implicit || modifiers.annotations.contains(&"cfg") || modifiers.has("unsafe") {
        return false;
    }
    let is_in_trait = member.parent.is_some_and(|owner| tree.symbol(owner).kind == SymbolKind::Interface);
    match overridden(tree, id).first().copied().or(is_in_trait.then_some(id)) {
        Some(declared) => {
            !is_first && tree.symbol(declared).parent.is_some_and(|owner| is_in_scope(tree, owner, beside))
        }
        None => (modifiers.has("pub") && (modifiers.has("crate") || !modifiers.has("("))) || member.file == beside.file,
    }
}

/// A trait's methods can be called only where the trait is.
fn is_in_scope(tree: &Tree, item: SymbolId, beside: &Symbol) -> bool {
    let item = tree.symbol(item);
    item.file == beside.file || tree.module(beside.file).is_ok_and(|module| module.item(&item.name).is_some())
}

fn import(_module: &Module, items: &[ImportRequest], _form: ImportForm) -> String {
    let list = ImportRequest::list(items, " as ").join(", ");
    match items[0].specifier.as_str() {
        "" => format!("use {list};"),
        path => format!("use {path}::{list};"),
    }
}

/// The end of the comments and inner attributes that open a file.
fn end_of_preamble(module: &Module) -> u32 {
    let is_preamble = |line: &&str| ["//!", "#![", "// "].iter().any(|start| line.starts_with(start));
    module.text.split_inclusive('\n').take_while(is_preamble).map(|line| line.len() as u32).sum()
}

fn import_type(namer: &TypeNamer, id: SymbolId) -> Option<Name> {
    let symbol = namer.tree.symbol(id);
    let name = &*symbol.name;
    if !namer.shares_package_with(symbol.file) {
        return None;
    }
    if namer.uses_by_bare_name(id) {
        return Some(Name::in_scope(name));
    }
    let path = namer.tree.new_specifier(namer.file, namer.tree.path(symbol.file)).filter(|_| symbol.public)?;
    namer.add(name, &path, Imported::Name(name.to_owned()), name)
}

fn copy_import(namer: &TypeNamer, source: FileId, import: &Import, item: &Item) -> Option<Name> {
    let root = text::word_at(&import.specifier, 0);
    if has_same_root(namer, source, root) { namer.import_alike(import, item) } else { None }
}

fn is_local_word(namer: &TypeNamer, source: FileId, word: &str, at: u32) -> bool {
    let starts_path = text::after(namer.tree.text(source), at + word.len() as u32).starts_with("::");
    starts_path && !has_same_root(namer, source, word)
}

/// Whether a path that starts with `root` in `source` leads to the same place in the helper's file.
fn has_same_root(namer: &TypeNamer, source: FileId, root: &str) -> bool {
    let tree = namer.tree;
    let mut children = tree
        .graph
        .edges_from(source)
        .iter()
        .filter(|edge| edge.evidence.iter().any(|it| it.kind == EdgeKind::Contains));
    let is_module =
        namer.defined(source, root).is_some() || children.any(|edge| text::module_name(tree.path(edge.to)) == root);
    is_listed("std core", root) || (namer.shares_package_with(source) && !is_module && !is_listed("self super", root))
}
