//! Objects that can stand where a class is declared, because Python and JavaScript ask only for the method's name.
//! Such an object has the chain's first method, and would lack its helper.

use depgraph_core::{FileId, ReferenceKind, SymbolId, SymbolKind, Target};
use rustc_hash::FxHashMap;

use super::Site;
use crate::text::{self, is_word, words};
use crate::tree::Tree;

#[derive(Default)]
pub(super) struct LookAlikes {
    /// For a method, a file where something outside its class has a member of that name.
    known: FxHashMap<SymbolId, Option<FileId>>,
}

impl LookAlikes {
    /// A file with an object that `site` may get in place of the owner of the method `first`.
    pub(super) fn for_site(&mut self, tree: &Tree, site: &Site, first: SymbolId) -> Option<FileId> {
        let method = tree.symbol(first);
        if !tree.profile(method.file).classes.are_duck_typed || is_constructed_here(tree, site) {
            return None;
        }
        let family = tree.with_descendants(method.parent?);
        let find = || declared(tree, first, &family).or_else(|| on_plain_object(tree, first, &family));
        *self.known.entry(first).or_insert_with(find)
    }
}

fn runs_with(tree: &Tree, one: FileId, other: FileId) -> bool {
    tree.profile(one).runs_with(tree.profile(other)) && !tree.only_declares(other)
}

/// Where a class outside `family`, or a module that is passed around, has a namesake of the method.
fn declared(tree: &Tree, first: SymbolId, family: &[SymbolId]) -> Option<FileId> {
    let method = tree.symbol(first);
    let is_passed = |module| {
        tree.symbols.references_to(Target::Symbol(module)).any(|one| {
            let rest = text::after(tree.text(tree.symbol(one.from).file), one.offset).trim_start_matches(is_word);
            one.kind == ReferenceKind::Value && !rest.starts_with('.')
        })
    };
    let mut namesakes = tree.symbols.all().iter().filter(|one| one.name == method.name);
    let found = namesakes.find(|one| {
        let Some(parent) = one.parent.filter(|_| runs_with(tree, method.file, one.file)) else { return false };
        match tree.symbol(parent).kind {
            SymbolKind::File => is_passed(parent),
            SymbolKind::Class => !family.contains(&parent) && !one.declaration,
            _ => false,
        }
    });
    found.map(|one| one.file)
}

/// Where an object with no class of its own gets a namesake of the method: a literal, or an assigned attribute.
fn on_plain_object(tree: &Tree, first: SymbolId, family: &[SymbolId]) -> Option<FileId> {
    let method = tree.symbol(first);
    let name = &*method.name;
    let has_it = |&file: &FileId| {
        let is_own = |at: u32| {
            let mut members = family.iter().flat_map(|&ty| tree.symbols.children(ty)).map(|id| tree.symbol(id));
            members.any(|one| one.file == file && &*one.name == name && one.line == tree.line_at(file, at))
        };
        tree.mentions(file, name) && tree.signs(file).members.iter().any(|it| it.name == name && !is_own(it.at))
    };
    tree.graph.file_ids().filter(|&file| runs_with(tree, method.file, file)).find(has_it)
}

/// Whether the receiver is made at the site, or is a variable that only ever holds one object that is made nearby.
fn is_constructed_here(tree: &Tree, site: &Site) -> bool {
    let (code, link) = (tree.text(site.file), &site.links[0]);
    let Some(start) = link.call.as_ref().map(|call| call.start) else { return false };
    let receiver = text::slice(code, &(start..link.at)).trim_end().trim_end_matches(['.', '?', '!']).trim_end();
    if !receiver.chars().all(is_word) {
        let end = start + receiver.len() as u32;
        return end_of_construction(tree, site.file, start) == Some(end);
    }
    let around = tree.symbol(site.from);
    let span = if around.kind == SymbolKind::File { 0..code.len() as u32 } else { around.span.clone() };
    let uses = words(text::slice(code, &span)).filter(|&(_, word)| word == receiver);
    let mut rests = uses.map(|(at, word)| text::after(code, span.start + at + word.len() as u32).trim_start());
    let value = rests.next().and_then(|rest| rest.strip_prefix("= "));
    let end = value.and_then(|value| end_of_construction(tree, site.file, (code.len() - value.len()) as u32));
    end.is_some_and(|end| text::after(code, end).starts_with([';', '\r', '\n']))
        && rests.all(|rest| rest.starts_with('.') || rest.starts_with("?."))
}

/// The end of the `Order(…)` or `new Order(…)` that starts at `at`.
fn end_of_construction(tree: &Tree, file: FileId, at: u32) -> Option<u32> {
    let code = tree.text(file);
    let call = text::after(code, at).trim_start_matches("new ");
    let name_at = (code.len() - call.len()) as u32;
    let is_class = tree.targets_at(file, name_at).any(|id| tree.symbol(id).kind == SymbolKind::Class);
    is_class.then(|| tree.outline(file)?.end_of_call(name_at))?
}
