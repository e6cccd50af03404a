//! The rule that some files do not depend on certain files or packages.

use super::finding::Finding;
use super::loads::Loads;
use super::packages::{self, PackageNames};
use super::reach::{Goal, Search};
use super::scope::{Result, Scope};
use crate::FileId;

pub(super) fn forbidden(
    scope: &Scope,
    from: &[String],
    to: &[String],
    package_names: &[String],
    indirect: bool,
) -> Result<Vec<Finding>> {
    let files = || scope.graph.file_ids();
    let (is_from, is_to) = (scope.mask(from, Scope::sources)?, scope.mask(to, Scope::files)?);
    if let Some(selector) = to.first().filter(|_| is_from == is_to) {
        let help = "to keep siblings apart, use a rule of the kind `independent`";
        scope.cannot_fail(selector, "`from` and `to` are the same files".into(), help)?;
    }
    let mut targets = to.iter().map(|selector| scope.files(selector)).collect::<Result<Vec<_>>>()?;
    targets.extend(packages::workspace_members(scope, package_names));
    let mut is_target = vec![false; is_from.len()];
    for file in targets.iter().flatten() {
        is_target[file.index()] = true;
    }
    // Where the two sides overlap, the files that are on both may use each other.
    let is_on_both = |file: FileId| is_from[file.index()] && is_target[file.index()];
    let is_source = |file: FileId| is_from[file.index()] && scope.applies_to(file);

    let names = PackageNames::new(scope, package_names)?;
    let banned: Vec<_> = packages::imports(scope).filter(|import| names.forbids(import)).collect();
    let describe = |file, goal: Goal| match goal {
        Goal::File(goal) => format!("{} must not depend on {}", scope.path(file), scope.path(goal)),
        Goal::Package(import) => format!("{} must not depend on the package {}", scope.path(file), import.name),
    };
    let own_imports = banned.iter().filter(|import| is_source(import.file));
    let mut findings: Vec<_> = own_imports
        .map(|import| Finding::of_import(scope, import, describe(import.file, Goal::Package(import))))
        .collect();
    if !indirect {
        for edge in files().filter(|&file| is_source(file)).flat_map(|file| scope.graph.edges_from(file)) {
            if is_target[edge.to.index()] && !(is_on_both(edge.from) && is_on_both(edge.to)) {
                findings.extend(Finding::of_edge(scope, edge, describe(edge.from, Goal::File(edge.to))));
            }
        }
        return Ok(findings);
    }

    // An excepted file is a sanctioned way in, so no chain leads through it.
    let is_between = |file: FileId| scope.counts(file) && !is_source(file) && !scope.is_excepted(file);
    let loads = Loads::new(scope);
    // Each target has a search of its own, so that one that is known hides no other behind it.
    for target in &targets {
        for from_both in [false, true] {
            let sources = files().filter(|&file| is_source(file) && is_on_both(file) == from_both);
            let goals = target.iter().copied().filter(|&file| !(from_both && is_on_both(file)));
            findings.extend(Search::new(&loads, goals.map(Goal::File), is_between).findings(sources, describe));
        }
    }
    let search = Search::new(&loads, banned.iter().map(|import| Goal::Package(import)), is_between);
    findings.extend(search.findings(files().filter(|&file| is_source(file)), describe));
    Ok(findings)
}
