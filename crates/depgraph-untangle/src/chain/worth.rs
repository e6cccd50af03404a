//! Which chains a helper would do something for.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use depgraph_core::{Origin, Severity, Target};
use depgraph_extract::editing::Receiver;

use super::{Site, types_of, vocabulary};
use crate::finding::{Finding, Subject};
use crate::tree::Tree;

/// From this many sites, a helper saves repetition whatever else it hides.
const MANY_SITES: usize = 3;
/// A type that this many other files use is no secret of its owner's. A critical chain needs the second number.
const OPEN_TYPE_USERS: (usize, usize) = (4, 8);

/// Makes a matter of style of each chain that no helper is sure to improve, and says where one recurs.
pub(super) fn weigh<'a>(tree: &Tree<'a>, findings: Vec<Finding<'a>>) -> Vec<Finding<'a>> {
    let mut sites: BTreeMap<_, usize> = BTreeMap::new();
    for finding in &findings {
        if let Subject::Chain(site) = &finding.subject {
            *sites.entry(site.names(tree)).or_default() += 1;
        }
    }
    let has_libraries = tree.graph.external().iter().any(|one| one.origin == Origin::Package);
    let weigh = |mut finding: Finding<'a>| {
        let Subject::Chain(site) = finding.subject else { return finding };
        let count = sites[&site.names(tree)];
        let why_not = if has_libraries && is_guess(tree, &site) {
            "these objects may well be a library's"
        } else if site.links.iter().flat_map(|link| &link.members).any(|&id| tree.is_generated(tree.symbol(id).file)) {
            "generated classes take no helper"
        } else if count < MANY_SITES && is_open_way(tree, &site, finding.diagnostic.severity) {
            "a helper would have few callers, and hide a type that other files use anyway"
        } else {
            if count > 1 {
                _ = write!(finding.diagnostic.message, " The same calls are made in {count} places.");
            }
            finding.size = count;
            return finding;
        };
        finding.into_style(Some(format!("Nothing needs to change, since {why_not}.")))
    };
    findings.into_iter().map(weigh).collect()
}

fn is_guess(tree: &Tree, site: &Site) -> bool {
    let unknown = site.links.iter().filter(|link| link.members.is_empty() || link.receiver == Receiver::Unknown);
    unknown.map(|link| site.name(tree, link)).any(|name| !vocabulary::is_getter(name))
}

/// Whether the chain goes through a type that is known around the project.
fn is_open_way(tree: &Tree, site: &Site, severity: Severity) -> bool {
    let least = if severity == Severity::Critical { OPEN_TYPE_USERS.1 } else { OPEN_TYPE_USERS.0 };
    site.links[1..].iter().flat_map(|link| types_of(&link.receiver)).any(|&ty| {
        let parts = tree.symbols.children(ty).chain([ty]);
        let references = parts.flat_map(|id| tree.symbols.references_to(Target::Symbol(id)));
        let mut users: BTreeSet<_> = references.map(|one| tree.symbol(one.from).file).collect();
        users.retain(|&file| file != site.file && file != tree.symbol(ty).file && !tree.is_test(file));
        users.len() >= least
    })
}
