//! The rules on who may depend on what.

use rustc_hash::{FxHashMap, FxHashSet};

use super::finding::Finding;
use super::loads::Loads;
use super::packages::{self, PackageNames};
use super::reach::{Goal, Search};
use super::scope::{Groups, Result, Scope};
use crate::{Edge, FileId, Origin};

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
    let loads = Loads::new(scope);
    // A file that has to obey the rule answers for its own chains, and one that is excepted need not.
    let is_between =
        |file| scope.counts(file) && (group(file).is_none() || !(scope.applies_to(file) || scope.is_excepted(file)));
    let from_group = |from: usize| {
        let sources = files().filter(|&file| group(file) == Some(from));
        let goals = files().filter(|&file| group(file).is_some_and(|to| forbids(from, to))).map(Goal::File);
        Search::new(&loads, goals, is_between).findings(sources, |_, goal| match goal {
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
        let is_to = scope.mask(to, Scope::excused)?;
        findings = direct(scope, |edge| {
            let leaves = is_from[edge.from.index()] && !is_from[edge.to.index()] && !is_to[edge.to.index()];
            leaves.then(|| describe(edge.from, scope.path(edge.to)))
        });
    }
    if let Some(packages) = packages {
        let names = PackageNames::new(scope, packages)?;
        let own =
            packages::imports(scope).filter(|import| is_from[import.file.index()] && scope.applies_to(import.file));
        let unlisted = own.filter(|import| import.origin == Origin::Package && !names.contains(&import.name));
        findings.extend(unlisted.map(|import| Finding::of_import(scope, import, describe(import.file, &import.name))));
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
    let (groups, is_public) = (scope.siblings(members)?, scope.mask(public, Scope::excused)?);
    Ok(direct(scope, |edge| {
        let owner = groups.of_file[edge.to.index()]?;
        (groups.of_file[edge.from.index()] != Some(owner) && !is_public[edge.to.index()])
            .then(|| format!("{} is private to {}", scope.path(edge.to), groups.names[owner]))
    }))
}
