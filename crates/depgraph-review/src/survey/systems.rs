//! The outside systems that the project uses, each with the best sign of it.

use super::declarations::{Declarations, Mention};
use super::{Deployment, Kind, Technology, technology};

/// How a system is known, from what most surely shows that it is in use.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign<'a> {
    /// The settings in this file choose it.
    Configured(&'a str),
    /// A container runs it.
    Deployed,
    /// So many files import its client.
    Imported(usize),
    /// This manifest lists its driver.
    Listed(&'a str),
    /// This library reaches a database, and nothing says which.
    Behind(&'static str),
}

pub struct System<'a> {
    pub name: &'static str,
    pub kind: Kind,
    pub sign: Sign<'a>,
}

/// Databases first. Of one kind, those that are certain to be in use, and then the most imported.
pub(super) fn find<'a>(used: &[Technology], declared: &Declarations<'a>, deployment: &Deployment) -> Vec<System<'a>> {
    let known = |mentions: &[Mention<'a>], sign: fn(&'a str) -> Sign<'a>| -> Vec<System<'a>> {
        let system = |(word, path): &Mention<'a>| {
            technology::of_driver(word).map(|(name, kind)| System { name, kind, sign: sign(path) })
        };
        mentions.iter().filter_map(system).collect()
    };
    let images = deployment.services.iter().filter_map(|service| service.image.as_deref());
    let deployed =
        images.filter_map(technology::of_image).map(|(name, kind)| System { name, kind, sign: Sign::Deployed });
    let imported = used.iter().filter(|used| Kind::OUTSIDE.contains(&used.kind));
    let imported =
        imported.map(|used| System { name: used.name, kind: used.kind, sign: Sign::Imported(used.uses.len()) });

    let mut systems: Vec<System> = Vec::new();
    let configured = known(&declared.databases, Sign::Configured).into_iter();
    for system in configured.chain(deployed).chain(imported).chain(known(&declared.packages, Sign::Listed)) {
        if systems.iter().all(|other| other.name != system.name) {
            systems.push(system);
        }
    }
    if let Some(orm) = used.iter().find(|used| used.kind == Kind::Orm)
        && systems.iter().all(|system| system.kind != Kind::Database)
    {
        systems.push(System { name: "SQL database", kind: Kind::Database, sign: Sign::Behind(orm.name) });
    }
    // A client that is imported and not required is likely to be an option.
    let required = known(&declared.packages, Sign::Listed);
    systems.sort_by_key(|system| {
        let is_certain = matches!(system.sign, Sign::Configured(_) | Sign::Deployed)
            || (matches!(system.sign, Sign::Imported(_)) && required.iter().any(|other| other.name == system.name));
        (system.kind, !is_certain)
    });
    systems
}
