//! Definitions that code gets from a list of them, and so runs without naming any: the project's own registries, and
//! the lists of subclasses and members that a language keeps.

use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::{
    FileId, Meaning, Mention, Reference, ReferenceKind, SymbolId, SymbolKind, Symbols, Target, Unseen,
};
use rayon::prelude::*;

use super::Tree;
use crate::ecosystem::Words;
use crate::facts::{ExprId, ExprKind, Role};
use crate::text::LineTable;

/// What lists the subclasses of a class.
static SUBCLASS_LISTS: Words = Words::new("__subclasses__ subclasses descendants");
/// What lists the members of a type or an object.
static MEMBER_LISTS: Words = Words::new(
    "dir getmembers getOwnPropertyNames getMethods getDeclaredMethods GetMethods get_class_methods instance_methods \
     public_instance_methods public_methods",
);
/// The methods that put something in a collection.
static ADDERS: Words = Words::new("__setitem__ add append extend insert push register set setdefault unshift update");
const LONGEST_RECEIVER: usize = 8;
/// The method of a base that is given each new subclass.
const SUBCLASS_HOOK: &str = "__init_subclass__";
/// The bases of a class whose constructor is.
const METACLASSES: [&str; 2] = ["type", "ABCMeta"];

/// For the code that has a list, and the line that shows it, what may be in the list.
type Lists = BTreeMap<(SymbolId, u32), BTreeSet<SymbolId>>;

pub(super) fn add(tree: Tree<'_>, unseen: &mut Unseen) {
    let mut lists = Lists::new();
    add_registries(tree, &mut lists);
    let asked: Vec<_> =
        (0..tree.files.len()).into_par_iter().flat_map_iter(|file| asked_for(tree, FileId::new(file))).collect();
    for (place, listed) in asked {
        lists.entry(place).or_default().extend(listed);
    }
    for ((from, line), listed) in lists.into_iter().filter(|(_, listed)| !listed.is_empty()) {
        unseen.mentions.push(Mention { from, line, meaning: unseen.meanings.len() as u32 });
        // Like a bare name in a string, a list holds only what has been loaded.
        unseen.meanings.push(Meaning {
            targets: listed.into_iter().map(Target::Symbol).collect(),
            modules: Vec::new(),
            is_path: false,
            is_qualified: false,
            is_folder: false,
            is_string: true,
        });
    }
}

fn target(reference: &Reference) -> Option<SymbolId> {
    if let Target::Symbol(id) = reference.to { Some(id) } else { None }
}

/// A decorator, or a hook for subclasses, may keep what it is given in any variable that it adds to.
fn add_registries(tree: Tree<'_>, lists: &mut Lists) {
    let (symbols, mut stores) = (tree.symbols, BTreeMap::new());
    let mut keep = |keeper: SymbolId, kept: &[SymbolId]| {
        for &store in stores.entry(keeper).or_insert_with(|| added_to(tree, keeper)).iter() {
            lists.entry((store, symbols.get(store).line)).or_default().extend(kept);
        }
    };
    for decoration in symbols.references().iter().filter(|used| used.kind == ReferenceKind::Decorator) {
        let Some(decorator) = target(decoration).filter(|&id| symbols.get(id).kind == SymbolKind::Function) else {
            continue;
        };
        // With arguments it only makes the function that is applied. Without, a function inside it is a wrapper.
        match decoration.arguments {
            Some(_) => symbols.children(decorator).for_each(|applied| keep(applied, &[decoration.from])),
            None => keep(decorator, &[decoration.from]),
        }
    }
    for (hook, symbol) in symbols.all().iter().enumerate().map(|(index, symbol)| (SymbolId::new(index), symbol)) {
        let Some(class) = symbol.parent else { continue };
        let is_of_metaclass = || symbols.get(class).foreign_bases.iter().any(|base| METACLASSES.contains(&&**base));
        if &*symbol.name == SUBCLASS_HOOK {
            keep(hook, &descendants(symbols, [class]));
        } else if symbol.kind == SymbolKind::Constructor && is_of_metaclass() {
            let users = symbols.references_to(Target::Symbol(class)).map(|used| used.from);
            let made: Vec<SymbolId> = users.filter(|&id| is_class(symbols, id)).collect();
            keep(hook, &[descendants(symbols, made.iter().copied()), made].concat());
        }
    }
}

/// The variables and fields that a function adds to, directly or by way of an item, as in `all[key].append(it)`.
fn added_to(tree: Tree<'_>, function: SymbolId) -> Vec<SymbolId> {
    let (symbols, symbol) = (tree.symbols, tree.symbols.get(function));
    let Some(source) = tree.files.get(symbol.file.index()) else { return Vec::new() };
    let facts = &source.facts;
    let inner = |id: &ExprId| match facts.expr(*id).kind {
        ExprKind::Member(of, ..) | ExprKind::Keyword(of, _) | ExprKind::Call { callee: of, .. } => Some(of),
        _ => None,
    };
    let receivers =
        facts.exprs.iter().filter(|expr| symbol.span.contains(&expr.at)).filter_map(|expr| match expr.kind {
            ExprKind::Member(of, name, _) | ExprKind::Keyword(of, name) if ADDERS.contains(facts.name(name)) => {
                Some(of)
            }
            _ => None,
        });
    let parts = receivers.flat_map(|receiver| std::iter::successors(Some(receiver), inner).take(LONGEST_RECEIVER));
    let offsets: BTreeSet<u32> = parts.map(|part| facts.expr(part).at).collect();
    let is_store = |&id: &SymbolId| matches!(symbols.get(id).kind, SymbolKind::Variable | SymbolKind::Field);
    symbols
        .references_from(function)
        .filter(|used| offsets.contains(&used.offset))
        .filter_map(target)
        .filter(is_store)
        .collect()
}

fn is_class(symbols: &Symbols, id: SymbolId) -> bool {
    matches!(symbols.get(id).kind, SymbolKind::Class | SymbolKind::Interface)
}

fn descendants(symbols: &Symbols, classes: impl IntoIterator<Item = SymbolId>) -> Vec<SymbolId> {
    let (mut found, mut pending) = (BTreeSet::new(), Vec::from_iter(classes));
    while let Some(class) = pending.pop() {
        let heirs = symbols.references_to(Target::Symbol(class)).filter(|used| used.kind == ReferenceKind::Inheritance);
        pending.extend(heirs.map(|used| used.from).filter(|&heir| found.insert(heir)));
    }
    Vec::from_iter(found)
}

/// The lines that ask for subclasses or members. They may ask any class that their function names, or lies in.
fn asked_for(tree: Tree<'_>, file: FileId) -> Vec<((SymbolId, u32), Vec<SymbolId>)> {
    let (facts, symbols) = (&tree.files[file.index()].facts, tree.symbols);
    let is_list = |name: &str| SUBCLASS_LISTS.contains(name) || MEMBER_LISTS.contains(name);
    if !facts.names.iter().any(is_list) {
        return Vec::new();
    }
    let (lines, owners) = (LineTable::new(&facts.line_lengths), tree.owners(file));
    let asks = facts.exprs.iter().filter(|expr| expr.role == Role::Call).filter_map(|expr| match expr.kind {
        ExprKind::Name(name, ..) | ExprKind::Member(_, name, _) if is_list(facts.name(name)) => {
            Some((facts.name(name), lines.line_at(expr.at), expr.at))
        }
        _ => None,
    });
    let listed = |(name, line, at): (&str, u32, u32)| {
        let asker = *owners.get(line as usize)?;
        let is_the_projects = symbols.references_from(asker).any(|used| used.offset == at && target(used).is_some());
        let named = symbols.references_from(asker).filter(|used| used.kind != ReferenceKind::Import).filter_map(target);
        let classes = named.chain(symbols.get(asker).parent).filter(|&id| !is_the_projects && is_class(symbols, id));
        let listed = if SUBCLASS_LISTS.contains(name) { descendants(symbols, classes) } else { classes.collect() };
        Some(((asker, line), listed))
    };
    asks.filter_map(listed).collect()
}
