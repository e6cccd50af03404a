//! The rules on who may depend on what.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Constraint;
use super::finding::Finding;
use super::reach::{self, Goal};
use super::scope::{Groups, Result, Scope};
use crate::{Edge, External, FileId, Origin, PathPattern, closest};

pub(super) fn layers(scope: &Scope, order: &[Vec<String>], indirect: bool) -> Result<Vec<Finding>> {
    let sets = order.iter().flatten().map(|selector| Ok((selector.clone(), scope.sources(selector)?)));
    let groups = scope.groups(sets.collect::<Result<_>>()?)?;
    let depth: Vec<_> = order.iter().enumerate().flat_map(|(depth, layer)| layer.iter().map(move |_| depth)).collect();
    let describe = |from: &str, to: &str| format!("{from} depends on {to}, which is a higher layer");
    Ok(between_groups(scope, &groups, indirect, |from, to| depth[from] > depth[to], describe))
}

pub(super) fn independent(scope: &Scope, members: &[String], indirect: bool) -> Result<Vec<Finding>> {
    let groups = scope.siblings(members)?;
    if groups.names.len() < 2 {
        let help = "list two or more, or a glob such as `src/features/*`";
        scope.cannot_fail(members.first().map_or("", String::as_str), "it has only one member".into(), help)?;
    }
    let describe = |from: &str, to: &str| format!("{from} depends on its sibling {to}");
    Ok(between_groups(scope, &groups, indirect, |from, to| from != to, describe))
}

fn between_groups(
    scope: &Scope,
    groups: &Groups,
    indirect: bool,
    forbids: impl Fn(usize, usize) -> bool,
    describe: impl Fn(&str, &str) -> String,
) -> Vec<Finding> {
    let group = |file: FileId| groups.of_file[file.index()];
    if !indirect {
        return direct(scope, |edge| {
            let (from, to) = (group(edge.from)?, group(edge.to)?);
            forbids(from, to).then(|| describe(&groups.names[from], &groups.names[to]))
        });
    }
    let files = || scope.graph.file_ids().filter(|&file| scope.counts(file));
    let from_group = |from: usize| {
        let sources = files().filter(|&file| group(file) == Some(from));
        let goals = files().filter(|&file| group(file).is_some_and(|to| forbids(from, to))).map(Goal::File);
        let is_between = |file| scope.counts(file) && group(file).is_none();
        reach::chains(scope, sources, goals, is_between, |_, goal| match goal {
            Goal::File(file) => describe(&groups.names[from], group(file).map_or("", |to| &groups.names[to])),
            Goal::Package(import) => describe(&groups.names[from], &import.name),
        })
    };
    (0..groups.names.len()).flat_map(from_group).collect()
}

/// A finding for each edge of which `fault` has something to say.
fn direct(scope: &Scope, fault: impl Fn(&Edge) -> Option<String>) -> Vec<Finding> {
    let edges = scope.graph.edges().iter().filter(|edge| scope.applies_to(edge.from) && scope.counts(edge.to));
    edges.filter_map(|edge| Finding::of_edge(scope, edge, fault(edge)?)).collect()
}

pub(super) fn forbidden(
    scope: &Scope,
    from: &[String],
    to: &[String],
    packages: &[String],
    indirect: bool,
) -> Result<Vec<Finding>> {
    let (is_from, is_to) = (scope.mask(from, Scope::sources)?, scope.mask(to, Scope::files)?);
    // Where one side lies within the other, it is meant as an exception from that.
    let from_is_inner = is_from.iter().zip(&is_to).all(|(&from, &to)| !from || to);
    let is_goal = |file: FileId| is_to[file.index()] && !(from_is_inner && is_from[file.index()]);
    let is_source = |file: FileId| is_from[file.index()] && !is_goal(file);
    let files = || scope.graph.file_ids();
    if let Some(selector) = to.first().filter(|_| !files().any(is_goal)) {
        let help = "to keep siblings apart, use a rule of the kind `independent`";
        scope.cannot_fail(selector, "`from` and `to` are the same files".into(), help)?;
    }
    let names = PackageNames::new(scope, packages)?;
    let banned: Vec<_> = imports(scope).filter(|import| names.contains(&import.name)).collect();
    let describe = |file, goal: Goal| match goal {
        Goal::File(goal) => format!("{} must not depend on {}", scope.path(file), scope.path(goal)),
        Goal::Package(import) => format!("{} must not depend on the package {}", scope.path(file), import.name),
    };
    let goals = files().filter(|&file| is_goal(file)).map(Goal::File);
    let goals = goals.chain(banned.iter().map(|import| Goal::Package(import)));
    // An excepted file is a sanctioned way in, so no chain leads through it.
    let excepted = scope.mask(&scope.rule.except, Scope::files)?;
    let is_between = |file: FileId| indirect && scope.counts(file) && !is_source(file) && !excepted[file.index()];
    let mut findings = reach::chains(scope, files().filter(|&file| is_source(file)), goals, is_between, describe);
    let own = banned.iter().filter(|import| is_from[import.file.index()] && scope.applies_to(import.file));
    findings.extend(own.map(|import| of_import(scope, import, describe(import.file, Goal::Package(import)))));
    Ok(findings)
}

pub(super) fn allowed(
    scope: &Scope,
    from: &[String],
    to: Option<&[String]>,
    packages: Option<&[String]>,
) -> Result<Vec<Finding>> {
    let is_from = scope.mask(from, Scope::sources)?;
    let describe = |file, target: &str| format!("{} depends on {target}, which is not allowed", scope.path(file));
    let mut findings = Vec::new();
    if let Some(to) = to {
        let is_to = scope.mask(to, Scope::files)?;
        findings = direct(scope, |edge| {
            let leaves = is_from[edge.from.index()] && !is_from[edge.to.index()] && !is_to[edge.to.index()];
            leaves.then(|| describe(edge.from, scope.path(edge.to)))
        });
    }
    if let Some(packages) = packages {
        let names = PackageNames::new(scope, packages)?;
        let own = imports(scope).filter(|import| is_from[import.file.index()] && scope.applies_to(import.file));
        let unlisted = own.filter(|import| import.origin == Origin::Package && !names.contains(&import.name));
        findings.extend(unlisted.map(|import| of_import(scope, import, describe(import.file, &import.name))));
    }
    Ok(findings)
}

pub(super) fn domain_dependencies(scope: &Scope, lists: &[(String, Vec<String>)]) -> Vec<Finding> {
    let lists: FxHashMap<_, FxHashSet<_>> = lists.iter().map(|(name, list)| (name, list.iter().collect())).collect();
    direct(scope, |edge| {
        let (from, to) = (&scope.domains.of(edge.from)?.name, &scope.domains.of(edge.to)?.name);
        (from != to && !lists.get(from)?.contains(to))
            .then(|| format!("{from} depends on {to}, which is not among its `dependencies`"))
    })
}

pub(super) fn entry_points(scope: &Scope, members: &[String], public: &[String]) -> Result<Vec<Finding>> {
    let (groups, is_public) = (scope.siblings(members)?, scope.mask(public, Scope::files)?);
    Ok(direct(scope, |edge| {
        let owner = groups.of_file[edge.to.index()]?;
        (groups.of_file[edge.from.index()] != Some(owner) && !is_public[edge.to.index()])
            .then(|| format!("{} is private to {}", scope.path(edge.to), groups.names[owner]))
    }))
}

fn imports<'a>(scope: &Scope<'a>) -> impl Iterator<Item = &'a External> {
    scope.graph.external().iter().filter(|import| import.origin != Origin::Asset && scope.accepts(&import.evidence))
}

fn of_import(scope: &Scope, import: &External, message: String) -> Finding {
    Finding::at(scope, import.file, &import.name, scope.place(import.file, &import.evidence), message)
}

/// Names and globs of packages. Each covers what lies below it, after a `/` or a `.`.
struct PackageNames(Vec<PathPattern>);

impl PackageNames {
    fn new(scope: &Scope, names: &[String]) -> Result<Self> {
        names.iter().map(|name| scope.pattern(name)).collect::<Result<_>>().map(Self)
    }

    fn contains(&self, name: &str) -> bool {
        self.0.iter().any(|pattern| pattern.matches(name) || is_below(name, pattern.as_str()))
    }
}

fn is_below(name: &str, parent: &str) -> bool {
    name.strip_prefix(parent).is_some_and(|rest| rest.starts_with(['.', '/', '\\', ':']))
}

/// A forbidden package that nothing imports is the aim, and so no error. It may be a slip if a like one is imported.
pub(super) fn doubtful_packages(scope: &Scope) -> Result<Vec<String>> {
    let Constraint::Forbidden { packages, .. } = &scope.rule.constraint else { return Ok(Vec::new()) };
    let imported: BTreeSet<_> = imports(scope).map(|import| &*import.name).collect();
    let mut doubts = Vec::new();
    for package in packages {
        let names = PackageNames::new(scope, std::slice::from_ref(package))?;
        if imported.iter().any(|name| names.contains(name)) {
            continue;
        }
        let whole = imported.iter().copied().find(|name| is_below(package, name));
        if let Some(near) = whole.or_else(|| closest(package, imported.iter().copied())) {
            let rule = &scope.rule.name;
            doubts.push(format!("rule `{rule}`: no imported package is called `{package}`; did you mean `{near}`?"));
        }
    }
    Ok(doubts)
}
