//! The job that a long hub would best give to a file of its own, where no split brings it under the limit.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::{FileId, ReferenceKind, SymbolId, SymbolKind, Target, is_namesake};

use super::{Imported, module_label, top_level};
use crate::limits::{HUGE_HUB, LONG_HUB, MAX_HUB_STATEMENTS, MOST_USERS};
use crate::text::listed;
use crate::tree::{Tree, reach};

/// A job must be one in this many of the file's lines, unless the file is huge.
const LEAST_SHARE: u32 = 3;
/// Fewer definitions than this are a long function with its steps.
const LEAST_DEFINITIONS: usize = 5;
/// If the rest of the file needs more of its names than this, it is the file's core.
const MOST_NAMES_NEEDED: usize = 4;
/// A file with this many classes is a collection, and no one of them is its subject.
const MANY_CLASSES: usize = 20;

/// The top-level definitions of one name. The file's own code is one too, with no name.
#[derive(Default)]
struct Definition<'a> {
    lines: u32,
    uses: BTreeSet<&'a str>,
    modules: BTreeSet<&'a str>,
    must_stay: bool,
    /// Whether a list of the file's exports, such as `__all__`, names it.
    is_listed: bool,
}

/// A definition and all that it needs of its file.
struct Job<'a> {
    /// That definition comes first.
    names: Vec<&'a str>,
    lines: u32,
    /// Those that the rest of the file would import.
    needed: BTreeSet<&'a str>,
    /// The modules that nothing else in the file uses.
    modules: BTreeSet<&'a str>,
}

/// `None` unless the file is long, and a large part of it stands apart.
pub(super) fn advice<'a>(tree: &Tree<'a>, file: FileId, modules: &Imported<'a>) -> Option<String> {
    let (length, large) = (tree.graph.file(file).lines, tree.options.large_file_lines);
    if length <= LONG_HUB.saturating_mul(large) || top_level(tree, file).count() > MAX_HUB_STATEMENTS {
        return None;
    }
    let (all, is_huge) = (definitions(tree, file, modules), length > HUGE_HUB.saturating_mul(large));
    let is_worth_a_file = |job: &Job| {
        if is_huge { job.lines > large } else { LEAST_SHARE * job.lines >= length && !job.modules.is_empty() }
    };
    let jobs = all.keys().filter_map(|name| job(&all, name, length)).filter(is_worth_a_file);
    let classes = is_huge.then(|| large_classes(tree, file)).flatten();
    classes
        .or_else(|| Some(describe(&all, jobs.min_by_key(|job| Reverse(job.lines))?, length)))
        .or_else(|| is_huge.then(|| large_class_among_many(tree, file, &all)).flatten())
}

/// Whether much of the file is built on the definition.
fn is_central(all: &BTreeMap<&str, Definition>, name: &str, apart_from: &[&str]) -> bool {
    all.iter().filter(|(user, it)| !apart_from.contains(user) && it.uses.contains(name)).count() > MOST_USERS
}

/// The advice for a collection of classes, of which one would be a large file.
fn large_class_among_many(tree: &Tree, file: FileId, all: &BTreeMap<&str, Definition>) -> Option<String> {
    let classes = top_level(tree, file).map(|id| tree.symbol(id)).filter(|one| one.kind == SymbolKind::Class);
    let names: Vec<_> = classes.map(|class| &*class.name).collect();
    let free = names.iter().copied().filter(|&name| !all[name].must_stay && !is_central(all, name, &[name]));
    let name = free.max_by_key(|&name| all[name].lines)?;
    let (lines, length) = (all[name].lines, tree.graph.file(file).lines);
    (names.len() >= MANY_CLASSES && lines > tree.options.large_file_lines && 2 * lines <= length).then(|| {
        format!(
            "Give `{name}` a file of its own, put what it builds on in another, and re-export it here. That takes out \
             {lines} of the {length} lines, and the other {} classes can follow by topic.",
            names.len() - 1,
        )
    })
}

/// The advice for a file with several classes that would each be a large file.
fn large_classes(tree: &Tree, file: FileId) -> Option<String> {
    let classes = top_level(tree, file).map(|id| tree.symbol(id)).filter(|one| one.kind == SymbolKind::Class);
    let sizes = classes.map(|class| (&class.name, class.last_line - class.first_line + 1));
    let (names, lines): (Vec<_>, Vec<_>) = sizes.filter(|&(_, lines)| lines > tree.options.large_file_lines).unzip();
    (names.len() > 1).then(|| {
        format!(
            "Give each of {} a file of its own, put what they build on in another, and re-export them here. That \
             takes out {} of the {} lines.",
            listed(names),
            lines.iter().sum::<u32>(),
            tree.graph.file(file).lines,
        )
    })
}

fn describe(all: &BTreeMap<&str, Definition>, job: Job, length: u32) -> String {
    let needed: BTreeSet<_> = job.names.iter().filter(|name| all[**name].is_listed).chain(&job.needed).collect();
    let mut rest = job.names[1..].to_vec();
    rest.sort_by_key(|name| Reverse(all[name].lines));
    let relief = match listed(job.modules.into_iter().map(module_label)) {
        none if none.is_empty() => none,
        modules => format!(", and the use of {modules}"),
    };
    format!(
        "Move `{}` to a new file, with what it needs ({}). That takes out {} of the {length} lines{relief}. What stays \
         needs {} of it.",
        job.names[0],
        listed(rest),
        job.lines,
        if needed.is_empty() { "nothing".to_owned() } else { format!("only {}", listed(needed)) },
    )
}

fn definitions<'a>(tree: &Tree<'a>, file: FileId, modules: &Imported) -> BTreeMap<&'a str, Definition<'a>> {
    let outermost: BTreeSet<_> = top_level(tree, file).collect();
    let owner = |id: SymbolId| tree.around(id).find(|it| outermost.contains(it)).map(|it| &*tree.symbol(it).name);
    let mut all = BTreeMap::from([("", Definition { must_stay: true, ..Definition::default() })]);
    for id in tree.symbols.in_file(file).filter(|&id| !tree.symbol(id).test) {
        let (symbol, definition) = (tree.symbol(id), all.entry(owner(id).unwrap_or_default()).or_default());
        if outermost.contains(&id) {
            definition.lines += symbol.last_line - symbol.first_line + 1;
            definition.is_listed = tree.module(file).is_ok_and(|module| module.lists(&symbol.name));
            definition.must_stay |= symbol.implicit || is_namesake(&symbol.name, tree.path(file));
        }
        let references = tree.symbols.references_from(id);
        for reference in references.filter(|one| !matches!(one.kind, ReferenceKind::Import | ReferenceKind::Override)) {
            let Target::Symbol(to) = reference.to else { continue };
            definition.uses.extend(owner(to));
            definition
                .modules
                .extend(Some(tree.counts_as(file, tree.symbol(to).file)).filter(|it| modules.contains_key(it)));
        }
    }
    all
}

fn job<'a>(all: &BTreeMap<&'a str, Definition<'a>>, first: &'a str, length: u32) -> Option<Job<'a>> {
    let with_needs = |names: &[&'a str]| reach(names, |name| all[name].uses.iter().copied().collect());
    let lines_of = |names: &[&str]| names.iter().map(|name| all[name].lines).sum::<u32>();
    let names = with_needs(&[first]);
    let lines = lines_of(&names);
    if names.len() < LEAST_DEFINITIONS || 2 * lines > length || names.iter().any(|name| all[name].must_stay) {
        return None;
    }
    let rest = || all.iter().filter(|(name, _)| !names.contains(name)).map(|(_, definition)| definition);
    let needed: BTreeSet<_> = rest().flat_map(|it| &it.uses).copied().filter(|used| names.contains(used)).collect();
    if needed.iter().any(|name| is_central(all, name, &names)) {
        return None;
    }
    let own = names.iter().flat_map(|name| &all[name].modules).copied();
    let modules: BTreeSet<_> = own.filter(|module| rest().all(|it| !it.modules.contains(module))).collect();
    // A definition that merely rests on the file's base classes would take those with it.
    let common = with_needs(&needed.iter().copied().filter(|&name| name != first).collect::<Vec<_>>());
    (needed.len() <= MOST_NAMES_NEEDED && 4 * lines_of(&common) <= lines).then_some(Job {
        names,
        lines,
        needed,
        modules,
    })
}
