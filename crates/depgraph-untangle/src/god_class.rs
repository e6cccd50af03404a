//! Classes that do too much, and how they would come apart.
//!
//! Methods belong together if one calls the other or both use one field. Members that most methods use are left
//! out of that, since they would tie everything into one group. If that gives no split, names decide.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::{Confidence, Diagnostic, ReferenceKind, Severity, Symbol, SymbolId, SymbolKind, Target};
use petgraph::unionfind::UnionFind;

use crate::chain::head;
use crate::finding::{Finding, Remedy, Subject};
use crate::limits::SHOWN_GROUPS;
use crate::text::{self, has_word, is_listed, listed};
use crate::tree::{Tree, reach};

const RULE: &str = "god-class";
/// A member that more than one in this many methods use says nothing of which belong together.
const COMMON: usize = 3;
/// Parts of names that tell no topic.
pub(crate) const FILLERS: &str = "a add all and as by create for from get has impl in index is make mod new of on \
    remove set the to util utils with";

pub(crate) fn find<'a>(tree: &Tree<'a>) -> Vec<Finding<'a>> {
    let mut classes: Vec<Vec<SymbolId>> = Vec::new();
    // The position in `classes` of each partial class, by its module and name.
    let mut partial = BTreeMap::new();
    for id in (0..tree.symbols.all().len()).map(SymbolId::new) {
        let class = tree.symbol(id);
        if class.kind != SymbolKind::Class || !tree.is_reported(class) {
            continue;
        }
        let partial_keyword = tree.profile(class.file).classes.partial_keyword;
        if !partial_keyword.is_some_and(|word| has_word(head(tree, class), word)) {
            classes.push(vec![id]);
        } else if !tree.is_generated(class.file) {
            let whole = (tree.module_key(class.file), tree.symbols.qualified_name(id));
            let position = *partial.entry(whole).or_insert_with(|| {
                classes.push(Vec::new());
                classes.len() - 1
            });
            classes[position].push(id);
        }
    }
    classes.iter().filter_map(|parts| finding(tree, parts)).collect()
}

/// The names of the methods that any code may call. Those that are read like fields are not among them.
fn public_methods<'a>(tree: &Tree<'a>, id: SymbolId) -> Vec<&'a str> {
    let class = tree.symbol(id);
    let mut methods: Vec<_> = tree.symbols.children(id).map(|id| tree.symbol(id)).collect();
    methods.retain(|member| member.kind == SymbolKind::Method && member.public && !member.implicit && !member.test);
    (tree.profile(class.file).classes.keep_callable)(tree, class, &mut methods);
    methods.into_iter().map(|method| &*method.name).collect()
}

/// What a method's signature has before its name.
pub(crate) fn modifiers<'t>(tree: &'t Tree, method: &Symbol) -> &'t str {
    let signature = head(tree, method);
    signature.rsplit_once(&format!("{}(", method.name)).map_or(signature, |(before, _)| before)
}

/// Leaves out protected methods and accessors.
pub(crate) fn keep_by_modifiers(tree: &Tree, _class: &Symbol, methods: &mut Vec<&Symbol>) {
    methods
        .retain(|method| !modifiers(tree, method).split_whitespace().any(|word| is_listed("protected get set", word)));
}

/// A class has several `parts` if it is partial. The finding stands at the one with the most members.
fn finding<'a>(tree: &Tree<'a>, parts: &[SymbolId]) -> Option<Finding<'a>> {
    let id = *parts.iter().min_by_key(|&&part| Reverse(tree.symbols.children(part).len()))?;
    let (class, options) = (tree.symbol(id), tree.options);
    let members = || parts.iter().flat_map(|&part| tree.symbols.children(part)).map(|id| tree.symbol(id));
    let methods = || members().filter(|one| one.kind == SymbolKind::Method);
    // Most classes are too small for their text to be worth reading.
    let may_be_large = methods().count() > options.class_methods;
    let public = parts.iter().filter(|_| may_be_large).flat_map(|&part| public_methods(tree, part));
    let public = public.collect::<BTreeSet<_>>().len();
    // Go and Rust put methods outside the type's own lines.
    let bodies = || parts.iter().map(|&part| tree.symbol(part));
    let is_inside = |one: &Symbol| bodies().any(|body| body.file == one.file && body.span.contains(&one.span.start));
    let outside = methods().filter(|one| !one.test && !is_inside(one));
    let lines: u32 = outside.chain(bodies()).map(|one| one.last_line - one.first_line + 1).sum();
    let modules = if lines > options.class_lines { modules_used(tree, parts) } else { 0 };
    let size = match (public > options.class_methods, modules > options.class_modules) {
        (true, true) => format!("has {public} public methods, and {lines} lines that use {modules} other modules"),
        (true, false) => format!("has {public} public methods"),
        (false, true) => format!("has {lines} lines that use {modules} other modules"),
        (false, false) => return None,
    };
    if tree.is_suppressed(class.file, RULE, class.first_line, class.line) || tree.is_generated(class.file) {
        return None;
    }
    let why = format!("`{}` {size}. A class that does this much changes for many unrelated reasons.", class.name);
    let diagnostic = Diagnostic::new(RULE, Severity::Warning, tree.location(class.file, class.line), why);
    Some(Finding { diagnostic, subject: Subject::GodClass(id) })
}

/// What the symbol, and those inside it, surely refer to.
pub(crate) fn used_by(tree: &Tree, id: SymbolId) -> Vec<SymbolId> {
    let inside = reach(&[id], |parent| tree.symbols.children(parent).collect());
    let references = inside.into_iter().flat_map(|id| tree.symbols.references_from(id));
    let sure = references.filter(|one| one.confidence != Confidence::Name && one.kind != ReferenceKind::Override);
    sure.filter_map(|one| if let Target::Symbol(to) = one.to { Some(to) } else { None }).collect()
}

fn modules_used(tree: &Tree, parts: &[SymbolId]) -> usize {
    let module = |id: SymbolId| tree.module_key(tree.symbol(id).file);
    let mut modules: BTreeSet<_> = parts.iter().flat_map(|&part| used_by(tree, part)).map(module).collect();
    modules.remove(module(parts[0]));
    modules.len()
}

pub(crate) fn remedy(tree: &Tree, class: SymbolId) -> Remedy {
    let is_method = |id: &SymbolId| tree.symbol(*id).kind == SymbolKind::Method && !tree.symbol(*id).implicit;
    let mut methods: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for method in tree.symbols.children(class).filter(is_method) {
        let own = used_by(tree, method).into_iter().map(|id| tree.symbol(id)).filter(|one| one.parent == Some(class));
        let method = tree.symbol(method);
        let used = methods.entry(&method.name).or_default();
        used.extend(own.map(|member| &*member.name));
        if let Some(sigil) = tree.profile(method.file).classes.field_sigil {
            let code = tree.slice(method.file, &method.span);
            for (at, _) in code.match_indices(sigil) {
                let name = text::word_at(code, at as u32 + 1);
                used.insert(&code[at..=at + name.len()]);
            }
        }
    }
    let mut groups = by_cohesion(&methods);
    if groups.len() < 2 {
        groups = Some(by_name(&methods)).filter(|groups| groups.len() > 1).unwrap_or_default();
    }
    groups.sort_by_key(|(_, names)| Reverse(names.len()));
    let described = groups.iter().take(SHOWN_GROUPS).map(|(bond, names)| format!("{} ({bond})", listed(names)));
    let advice = match described.collect::<Vec<_>>().join("; ") {
        none if none.is_empty() => {
            "Its methods form no separate groups. Make private those that only the class calls, \
            and turn those that use no field into functions."
                .to_owned()
        }
        some if groups.len() > SHOWN_GROUPS => {
            format!(
                "Give each of the {SHOWN_GROUPS} largest of {} groups of methods a class of its own: {some}.",
                groups.len()
            )
        }
        some => format!("Give each of these groups of methods a class of its own: {some}."),
    };
    Remedy {
        advice,
        repair: Err("splitting a class changes its interface, which is for a person to decide".to_owned()),
    }
}

/// What holds each group together, and its methods.
type Groups<'n> = Vec<(String, Vec<&'n str>)>;

fn by_cohesion<'n>(methods: &BTreeMap<&'n str, BTreeSet<&'n str>>) -> Groups<'n> {
    let names: Vec<&str> = methods.keys().copied().collect();
    let mut users: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (index, used) in methods.values().enumerate() {
        for member in used {
            users.entry(member).or_default().push(index);
        }
    }
    // In a class of two or three even parts, every field is common.
    let most = users.values().map(Vec::len).max().unwrap_or(0);
    let limits = [most, most.saturating_sub(1).min(names.len() / 2), names.len() / COMMON];
    for limit in limits {
        let mut telling = users.clone();
        telling.retain(|_, users| users.len() <= limit);
        let groups = connected_methods(&names, &telling);
        if groups.len() > 1 {
            return groups;
        }
    }
    Groups::new()
}

/// The groups of two or more that shared members tie the sorted `methods` into. `users` has each member's users, as
/// positions in `methods`.
fn connected_methods<'n>(methods: &[&'n str], users: &BTreeMap<&str, Vec<usize>>) -> Groups<'n> {
    let (mut sets, mut fields) = (UnionFind::new(methods.len()), Vec::new());
    for (member, users) in users {
        for &user in users {
            sets.union(users[0], user);
        }
        match methods.binary_search(member) {
            Ok(called) => _ = sets.union(users[0], called),
            Err(_) => fields.push((*member, users[0])),
        }
    }
    let mut by_set: BTreeMap<usize, Vec<&str>> = BTreeMap::new();
    for (index, &name) in methods.iter().enumerate() {
        by_set.entry(sets.find(index)).or_default().push(name);
    }
    let mut groups = Groups::new();
    for (set, names) in by_set.into_iter().filter(|(_, names)| names.len() > 1) {
        let shared: Vec<_> =
            fields.iter().filter(|&&(_, user)| sets.find(user) == set).map(|&(field, _)| field).collect();
        let bond =
            if shared.is_empty() { "which call each other".to_owned() } else { format!("with {}", listed(shared)) };
        groups.push((bond, names));
    }
    groups
}

fn by_name<'n>(methods: &BTreeMap<&'n str, BTreeSet<&'n str>>) -> Groups<'n> {
    let topics = |name| text::parts(name).into_iter().map(str::to_lowercase).filter(|part| !is_listed(FILLERS, part));
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    methods.keys().flat_map(|name| topics(name)).for_each(|topic| *counts.entry(topic).or_default() += 1);
    let mut groups: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for &name in methods.keys() {
        if let Some(topic) = topics(name).filter(|it| counts[it] < methods.len()).max_by_key(|it| counts[it]) {
            groups.entry(topic).or_default().push(name);
        }
    }
    let groups = groups.into_iter().filter(|(_, names)| names.len() > 1);
    groups.map(|(topic, names)| (format!("all about \"{topic}\""), names)).collect()
}
