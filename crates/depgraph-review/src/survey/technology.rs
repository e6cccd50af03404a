//! Frameworks, stores and services, recognised by the imports of their packages. The table is a data file.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::{External, FileId, Origin};

use super::is_product;
use crate::structure::Structure;

const TABLE: &str = include_str!("../../assets/technologies.txt");

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// It serves HTTP.
    Framework,
    Library,
    Orm,
    Database,
    /// A cache, an index or object storage.
    Store,
    Broker,
    Service,
    /// A framework's own way to send mail, which is an adapter already.
    Mailer,
    /// A language model.
    Model,
    Logs,
    Metrics,
    Traces,
    Retry,
}

impl Kind {
    /// What runs outside the project's own code.
    pub const OUTSIDE: &[Self] = &[Self::Database, Self::Store, Self::Broker, Self::Service, Self::Mailer, Self::Model];
    pub const STORES: &[Self] = &[Self::Database, Self::Store];

    pub const fn noun(self) -> &'static str {
        match self {
            Self::Database => "database",
            Self::Orm => "database access",
            Self::Store => "data store",
            Self::Broker => "messaging",
            Self::Model => "language model",
            _ => "outside service",
        }
    }
}

pub struct Technology<'a> {
    pub name: &'static str,
    pub kind: Kind,
    /// The first import in each file that uses it.
    pub uses: Vec<&'a External>,
}

impl Technology<'_> {
    pub fn files(&self) -> impl Iterator<Item = FileId> {
        self.uses.iter().map(|import| import.file)
    }

    /// The folders that use it.
    pub fn modules<'s>(&self, structure: &Structure<'s>) -> BTreeSet<&'s str> {
        self.files().map(|file| structure.graph.file(file).module()).collect()
    }
}

/// Each package of the table, with its kind and name.
fn rows() -> impl Iterator<Item = (&'static str, Kind, &'static str)> {
    let row = |line: &'static str| {
        let [kind, name, packages] = line.split(" | ").collect::<Vec<_>>()[..] else { return None };
        let kind: Kind = serde_json::from_value(kind.into()).ok()?;
        Some(packages.split(' ').map(move |package| (package, kind, name)))
    };
    TABLE.lines().filter_map(row).flatten()
}

/// Whether `inner` is the package `outer`, or lies in it.
fn is_within(inner: &str, outer: &str) -> bool {
    let same = |(a, b): (u8, u8)| a == b || (b"-_".contains(&a) && b"-_".contains(&b));
    // In a path such as Go's, a dot is part of a host's name.
    let separators: &[u8] = if inner.contains('/') { b"/" } else { b".\\:" };
    inner.len() >= outer.len()
        && inner.bytes().zip(outer.bytes()).all(same)
        && inner.as_bytes().get(outer.len()).is_none_or(|next| separators.contains(next))
}

/// The name and kind of the store or broker that a package is the driver of.
pub(super) fn of_driver(driver: &str) -> Option<(&'static str, Kind)> {
    let runs_apart = |kind| matches!(kind, Kind::Database | Kind::Store | Kind::Broker);
    rows()
        .find(|&(package, kind, _)| is_within(driver, package) && runs_apart(kind))
        .map(|(_, kind, name)| (name, kind))
}

/// The same for the one that a container image runs.
pub(super) fn of_image(image: &str) -> Option<(&'static str, Kind)> {
    of_driver(super::file_name(image).split([':', '@']).next()?)
}

pub(super) fn find<'a>(structure: &Structure<'a>) -> Vec<Technology<'a>> {
    let mut table: Vec<_> = rows().collect();
    table.sort_by_key(|(package, ..)| Reverse(package.len()));
    let mut related: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    let mut uses: BTreeMap<_, Vec<&External>> = BTreeMap::new();
    for import in structure.graph.external() {
        if import.origin == Origin::Asset || import.evidence.test || !is_product(structure, import.file) {
            continue;
        }
        let rows = related.entry(&import.name).or_insert_with(|| {
            table.iter().filter(|row| is_within(&import.name, row.0) || is_within(row.0, &import.name)).collect()
        });
        // The graph keeps only the package, so a part of one has to be found in the statement.
        let is_used = |package| {
            is_within(&import.name, package) || import.evidence.text.replace(" import ", ".").contains(package)
        };
        if let Some(&&(_, kind, name)) = rows.iter().find(|row| is_used(row.0)) {
            let imports = uses.entry((name, kind)).or_default();
            if imports.last().is_none_or(|last| last.file != import.file) {
                imports.push(import);
            }
        }
    }
    let mut found: Vec<_> = uses.into_iter().map(|((name, kind), uses)| Technology { name, kind, uses }).collect();
    found.sort_by_key(|technology| Reverse(technology.uses.len()));
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_of_the_table_is_read() {
        let names: BTreeSet<_> = rows().map(|(_, kind, name)| (kind, name)).collect();
        assert_eq!(names.len(), TABLE.lines().filter(|line| !line.starts_with('#')).count());
    }

    #[test]
    fn a_package_matches_whole_names_only() {
        assert!(is_within("github.com/jackc/pgx/v5", "github.com/jackc/pgx") && is_within("actix-web", "actix_web"));
        assert!(!is_within("github.com/acme/units", "github") && is_within("azure.identity", "azure"));
        assert!(!is_within("redis-mock", "redis") && !is_within("re", "redis"));
        assert_eq!(
            [of_image("bitnami/postgresql:16"), of_image("docker")],
            [Some(("PostgreSQL", Kind::Database)), None]
        );
    }
}
