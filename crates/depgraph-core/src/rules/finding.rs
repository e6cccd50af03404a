//! What a rule finds, before it is compared with a baseline.

use super::scope::{Result, Scope};
use super::{Constraint, Entry, boundaries, files, structure};
use crate::{Edge, FileId, Location};

pub(super) struct Finding {
    pub entry: Entry,
    pub location: Location,
    pub message: String,
    /// The further steps of an indirect dependency.
    pub chain: Vec<Location>,
    /// The files that take part, any of which may have moved here.
    pub files: Vec<FileId>,
    /// For a link on a cycle: the number of its tangle, and whether it is in the cut.
    pub tangle: Option<(usize, bool)>,
}

impl Finding {
    /// A finding about `file` and something that is no file, such as a package.
    pub fn at(scope: &Scope, file: FileId, target: &str, location: Location, message: String) -> Self {
        let entry = Entry::new(&scope.rule.name, scope.path(file), target);
        Self { entry, location, message, chain: Vec::new(), files: vec![file], tangle: None }
    }

    /// A finding about `edge`, if one of its statements counts.
    pub fn of_edge(scope: &Scope, edge: &Edge, message: String) -> Option<Self> {
        let finding = Self::at(scope, edge.from, scope.path(edge.to), scope.statement(edge)?, message);
        Some(Self { files: vec![edge.from, edge.to], ..finding })
    }
}

/// Sorted by entry, with one finding for each.
pub(super) fn evaluate(scope: &Scope) -> Result<Vec<Finding>> {
    let mut findings = match &scope.rule.constraint {
        Constraint::Layers { order, indirect } => boundaries::layers(scope, order, *indirect)?,
        Constraint::Forbidden { from, to, packages, indirect } => {
            boundaries::forbidden(scope, from, to, packages, *indirect)?
        }
        Constraint::Independent { members, indirect } => boundaries::independent(scope, members, *indirect)?,
        Constraint::Allowed { from, to, packages } => {
            boundaries::allowed(scope, from, to.as_deref(), packages.as_deref())?
        }
        Constraint::DomainDependencies(lists) => boundaries::domain_dependencies(scope, lists),
        Constraint::EntryPoints { members, public } => boundaries::entry_points(scope, members, public)?,
        Constraint::NoCycles(level) => structure::cycles(scope, *level)?,
        Constraint::Coupling { level, max_ca, max_ce } => structure::coupling(scope, *level, *max_ca, *max_ce),
        Constraint::NoOrphans => files::orphans(scope),
        Constraint::NoUnresolved => files::unresolved(scope),
    };
    findings.sort_by(|a, b| a.entry.key().cmp(&b.entry.key()));
    findings.dedup_by(|a, b| a.entry.key() == b.entry.key());
    Ok(findings)
}
