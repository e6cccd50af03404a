//! Facts about a project beyond its dependencies: what it is built with, what it stores and how it is deployed.

mod declarations;
mod deployment;
mod dockerfile;
mod documents;
mod entities;
mod product;
mod programs;
mod schemas;
mod systems;
mod technology;
mod yaml;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use depgraph_core::{Endpoint, FileId};

use self::declarations::Declarations;
pub use self::deployment::{Deployment, Platform, Service};
pub use self::documents::Documents;
pub use self::entities::Entity;
pub use self::product::{is_aside, is_bundle, is_product};
pub use self::programs::Program;
pub use self::systems::{Sign, System};
pub use self::technology::{Kind, Technology};
use crate::structure::Structure;
use crate::{Activity, Subject};

/// In a file's name, these say that it is not how the product runs.
const DEVELOPMENT_WORDS: [&str; 10] =
    ["override", "dev", "development", "local", "test", "tests", "testing", "e2e", "playwright", "ci"];

pub struct Survey<'a> {
    pub systems: Vec<System<'a>>,
    /// The most used first.
    pub technologies: Vec<Technology<'a>>,
    /// The largest first.
    pub programs: Vec<Program>,
    /// What the limits left out.
    pub caveats: Vec<String>,
    pub entities: Vec<Entity>,
    /// Those that the product serves, and not its tests or examples.
    pub endpoints: Vec<&'a Endpoint>,
    /// The outside hosts that it calls by a literal URL, the most called first.
    pub hosts: Vec<&'a str>,
    pub deployment: Deployment,
    pub documents: Documents<'a>,
    /// Of the files that have a commit.
    pub activity: Vec<(FileId, Activity)>,
}

impl<'a> Survey<'a> {
    pub fn new(subject: &Subject<'a>, structure: &Structure<'a>) -> Self {
        let technologies = technology::find(structure);
        let activity = structure.file_ids().map(|file| (file, (subject.activity)(structure.path(file))));
        let calls = structure.graph.unmatched_calls().iter().filter(|call| is_product(structure, call.file));
        let mut caveats = Vec::new();
        let (declared, deployment) = (Declarations::find(subject), Deployment::find(subject));
        let programs = programs::find(structure, &technologies, &declared.commands, &mut caveats);
        let entities = entities::find(subject, &mut caveats);
        Self {
            systems: systems::find(&technologies, &declared, &deployment),
            programs,
            entities,
            caveats,
            endpoints: structure.graph.endpoints().iter().filter(|one| is_product(structure, one.file)).collect(),
            hosts: commonest_first(calls.filter_map(|call| outside_host(&call.path))),
            deployment,
            documents: Documents::find(subject),
            activity: activity.filter(|(_, activity)| activity.commits > 0).collect(),
            technologies,
        }
    }

    pub fn using<'s>(&'s self, kinds: &'s [Kind]) -> impl Iterator<Item = &'s Technology<'a>> + Clone {
        self.technologies.iter().filter(|technology| kinds.contains(&technology.kind))
    }
}

/// Each of `items` once.
pub fn commonest_first<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut counts: BTreeMap<T, usize> = BTreeMap::new();
    for item in items {
        *counts.entry(item).or_default() += 1;
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts.into_iter().map(|(item, _)| item).collect()
}

fn is_for_development(path: &str) -> bool {
    file_name(path).to_lowercase().split(['.', '-', '_']).any(|word| DEVELOPMENT_WORDS.contains(&word))
}

pub fn outside_host(url: &str) -> Option<&str> {
    let host = url.split_once("://")?.1.split('/').next()?.rsplit('@').next()?.split(':').next()?;
    (host.contains('.') && host.contains(char::is_alphabetic) && !host.contains('{')).then_some(host)
}

pub fn is_under(path: &str, folders: &[&str]) -> bool {
    path.rsplit('/').skip(1).any(|folder| folders.iter().any(|name| folder.eq_ignore_ascii_case(name)))
}

/// Whether `path` is a step of a schema's history, which a tool finds by its place and its number, and runs once.
pub fn is_migration(path: &str) -> bool {
    let is_history = |folder: &&str| ["migrations", "migration", "migrate", "alembic", "changelog"].contains(folder);
    let path = path.to_lowercase();
    path.split('/')
        .skip_while(|folder| !is_history(folder))
        .skip(1)
        .any(|name| name.contains(|c: char| c.is_ascii_digit()))
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn has_extension(path: &str, extensions: &[&str]) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| extensions.contains(&extension))
}
