//! What a rule finds, before it is compared with a baseline.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::reach::Trails;
use super::scope::{Result, Scope};
use super::{Constraint, Entry, boundaries, forbidden, orphans, structure, unresolved};
use crate::{Edge, External, FileId, Location};

pub(super) struct Finding {
    pub entry: Entry,
    pub location: Location,
    pub message: String,
    /// The further steps of an indirect dependency.
    pub chain: Vec<Location>,
    /// The chains to all that its entry `reaches`.
    pub trails: Vec<Rc<Trails>>,
    /// The files that take part, any of which may have moved here.
    pub files: Vec<FileId>,
    /// For a link on a cycle: the number of its tangle, and whether it is in the cut.
    pub tangle: Option<(usize, bool)>,
}

impl Finding {
    pub fn new(entry: Entry, location: Location, message: String, files: Vec<FileId>) -> Self {
        Self { entry, location, message, chain: Vec::new(), trails: Vec::new(), files, tangle: None }
    }

    /// A finding about `file` and something that is no file, such as a package.
    pub fn at(scope: &Scope, file: FileId, target: &str, location: Location, message: String) -> Self {
        Self::new(Entry::new(&scope.rule.name, scope.path(file), target), location, message, vec![file])
    }

    pub fn of_import(scope: &Scope, import: &External, message: String) -> Self {
        Self::at(scope, import.file, &import.name, scope.place(import.file, &import.evidence), message)
    }

    /// A finding about `edge`, if one of its statements counts.
    pub fn of_edge(scope: &Scope, edge: &Edge, message: String) -> Option<Self> {
        let finding = Self::at(scope, edge.from, scope.path(edge.to), scope.statement(edge)?, message);
        Some(Self { files: vec![edge.from, edge.to], ..finding })
    }

    pub fn reaching(mut self, targets: impl IntoIterator<Item = String>) -> Self {
        self.entry.reaches = Some(targets.into_iter().collect());
        self
    }

    /// Takes over what another finding of the same name reaches.
    fn absorb(&mut self, other: &mut Self) {
        if let Some(targets) = other.entry.reaches.take() {
            self.entry.reaches.get_or_insert_with(BTreeSet::new).extend(targets);
        }
        self.trails.append(&mut other.trails);
        self.files.append(&mut other.files);
    }
}

/// Sorted by entry, with one finding for each.
pub(super) fn evaluate(scope: &Scope) -> Result<Vec<Finding>> {
    let mut findings = match &scope.rule.constraint {
        Constraint::Layers { order, indirect } => boundaries::layers(scope, order, *indirect)?,
        Constraint::Forbidden { from, to, packages, indirect } => {
            forbidden::forbidden(scope, from, to, packages, *indirect)?
        }
        Constraint::Independent { members, indirect } => boundaries::independent(scope, members, *indirect)?,
        Constraint::Allowed { from, to, packages } => {
            boundaries::allowed(scope, from, to.as_deref(), packages.as_deref())?
        }
        Constraint::DomainDependencies(lists) => boundaries::domain_dependencies(scope, lists),
        Constraint::EntryPoints { members, public } => boundaries::entry_points(scope, members, public)?,
        Constraint::NoCycles(level) => structure::cycles(scope, *level)?,
        Constraint::Coupling { level, max_ca, max_ce } => structure::coupling(scope, *level, *max_ca, *max_ce),
        Constraint::NoOrphans => orphans::find(scope),
        Constraint::NoUnresolved => unresolved::find(scope),
    };
    findings.sort_by(|a, b| (a.entry.key(), a.chain.len()).cmp(&(b.entry.key(), b.chain.len())));
    findings.dedup_by(|later, kept| {
        let is_same = later.entry.key() == kept.entry.key();
        if is_same {
            kept.absorb(later);
        }
        is_same
    });
    Ok(findings)
}
