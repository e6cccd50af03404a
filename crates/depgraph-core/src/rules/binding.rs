//! Which rules limit what a file may depend on, or who may depend on it.

use super::scope::{Result, Scope};
use super::{Constraint, Rule};
use crate::{Domains, FileId, Graph};

/// The rules that an import in `file`, or of it, could violate.
pub fn binding<'r>(graph: &Graph, domains: &Domains, rules: &'r [Rule], file: FileId) -> Result<Vec<&'r Rule>> {
    let mut found = Vec::new();
    for rule in rules {
        if binds(&Scope::new(graph, domains, rule, false)?, file)? {
            found.push(rule);
        }
    }
    Ok(found)
}

fn binds(scope: &Scope, file: FileId) -> Result<bool> {
    let is_among = |selectors: &[String]| Ok(scope.mask(selectors, Scope::files)?[file.index()]);
    let obeys = scope.applies_to(file);
    Ok(match &scope.rule.constraint {
        Constraint::Layers { order, .. } => obeys && is_among(&order.concat())?,
        Constraint::Forbidden { from, to, .. } => (obeys && is_among(from)?) || is_among(to)?,
        Constraint::Independent { members, .. } => obeys && is_among(members)?,
        Constraint::Allowed { from, .. } => obeys && is_among(from)?,
        Constraint::DomainDependencies(listed) => {
            let own = scope.domains.of(file);
            obeys && own.is_some_and(|domain| listed.iter().any(|(name, _)| *name == domain.name))
        }
        Constraint::EntryPoints { members, .. } => obeys || is_among(members)?,
        Constraint::NoCycles(_) | Constraint::Coupling { .. } | Constraint::NoOrphans | Constraint::NoUnresolved => {
            obeys
        }
    })
}
