//! Facts about a project beyond its dependencies: what it is built with, what it stores and how it is deployed.

mod deployment;
mod documents;
mod entities;
mod programs;
mod technology;

use depgraph_core::FileId;

pub use self::deployment::{Deployment, Platform, Service};
pub use self::documents::Documents;
pub use self::entities::Entity;
pub use self::programs::Program;
pub use self::technology::{Kind, Technology};
use crate::structure::Structure;
use crate::{Activity, Subject};

/// Folders whose contents show or support the product, and are not part of it.
const AUXILIARY_FOLDERS: [&str; 20] = [
    ".devcontainer",
    "__fixtures__",
    "__tests__",
    "bench",
    "benches",
    "benchmarks",
    "demo",
    "doc",
    "docs",
    "documentation",
    "e2e",
    "examples",
    "fixtures",
    "fuzz",
    "scripts",
    "test",
    "testdata",
    "tests",
    "third_party",
    "tools",
];

pub struct Survey<'a> {
    /// The most used first.
    pub technologies: Vec<Technology<'a>>,
    /// The largest first.
    pub programs: Vec<Program>,
    pub entities: Vec<Entity>,
    pub deployment: Deployment,
    pub documents: Documents<'a>,
    /// Of the files that have a commit.
    pub activity: Vec<(FileId, Activity)>,
}

impl<'a> Survey<'a> {
    pub fn new(subject: &Subject<'a>, structure: &Structure<'a>) -> Self {
        let technologies = technology::find(structure);
        let activity = structure.file_ids().map(|file| (file, (subject.activity)(structure.path(file))));
        Self {
            programs: programs::find(structure, &technologies),
            entities: entities::find(subject, structure, &technologies),
            deployment: Deployment::find(subject),
            documents: Documents::find(subject),
            activity: activity.filter(|(_, activity)| activity.commits > 0).collect(),
            technologies,
        }
    }

    pub fn using<'s>(&'s self, kinds: &'s [Kind]) -> impl Iterator<Item = &'s Technology<'a>> + Clone {
        self.technologies.iter().filter(|technology| kinds.contains(&technology.kind))
    }
}

pub fn is_under(path: &str, folders: &[&str]) -> bool {
    path.rsplit('/').skip(1).any(|folder| folders.iter().any(|name| folder.eq_ignore_ascii_case(name)))
}

pub fn is_auxiliary(path: &str) -> bool {
    is_under(path, &AUXILIARY_FOLDERS)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn has_extension(path: &str, extensions: &[&str]) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| extensions.contains(&extension))
}

/// The identifiers of `text`.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}
