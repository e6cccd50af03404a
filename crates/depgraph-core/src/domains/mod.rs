//! The large parts of a project, either configured or read off its folders.

mod discover;
mod folders;
mod layouts;

use std::cmp::Reverse;

use crate::{FileId, Graph, PathPattern};

/// Where the domains came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DomainRule {
    /// The caller named them.
    Configured,
    /// The folders in `domains/`.
    DomainsFolder,
    /// The members of a workspace.
    Workspace,
    /// The folders in `src/` or `app/`.
    SourceFolder,
    /// The top-level source folders.
    TopLevel,
}

impl DomainRule {
    /// The lower-case name used in JSON.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Configured => "configured",
            Self::DomainsFolder => "domains-folder",
            Self::Workspace => "workspace",
            Self::SourceFolder => "source-folder",
            Self::TopLevel => "top-level",
        }
    }
}

/// What a [`Domain`] stands for. All are drawn, and count in the matrix and in cycles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// A part of the product. Only these are graded.
    Domain,
    /// A technical layer, such as `utils` or `models`.
    Layer,
    /// The few files that lie beside the domains' folders.
    Loose,
}

impl Role {
    /// The lower-case name used in JSON.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Domain => "domain",
            Self::Layer => "layer",
            Self::Loose => "loose",
        }
    }
}

/// One large part of a project.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Domain {
    /// Unique within the project.
    pub name: String,
    /// The [`PathPattern`]s that select its files. Given to [`Domains::configured`], they select the same ones.
    pub paths: Vec<String>,
    /// What it stands for.
    pub role: Role,
}

impl Domain {
    /// Whether it has a grade and counts in Ca and Ce.
    pub(crate) fn is_graded(&self) -> bool {
        self.role == Role::Domain
    }
}

/// The domains of one [`Graph`], and which file belongs to which.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Domains {
    list: Vec<Domain>,
    of_file: Vec<Option<u32>>,
    rule: DomainRule,
    origin: String,
    layers_stand_in: bool,
}

impl Domains {
    /// Reads the domains off the folders and workspace members of `graph`.
    pub fn discover(graph: &Graph) -> Self {
        discover::discover(graph)
    }

    /// Takes the domains from `named`. A file that several match goes to the most specific pattern, then to the first.
    /// `origin` says for reports where they are written down.
    pub fn configured(graph: &Graph, named: &[(String, Vec<PathPattern>)], origin: impl Into<String>) -> Self {
        let mut patterns: Vec<_> =
            (0u32..).zip(named).flat_map(|(index, (_, paths))| paths.iter().map(move |path| (index, path))).collect();
        patterns.sort_by_key(|(_, pattern)| Reverse(pattern.specificity()));
        let owner = |path: &str| patterns.iter().find(|(_, pattern)| pattern.matches(path)).map(|&(index, _)| index);
        let domain = |(name, paths): &(String, Vec<PathPattern>)| Domain {
            name: name.clone(),
            paths: paths.iter().map(|pattern| pattern.as_str().to_owned()).collect(),
            role: Role::Domain,
        };
        Self {
            list: named.iter().map(domain).collect(),
            of_file: graph.files().iter().map(|file| owner(&file.path)).collect(),
            rule: DomainRule::Configured,
            origin: origin.into(),
            layers_stand_in: false,
        }
    }

    /// Every domain, including those that hold only tests.
    pub fn list(&self) -> &[Domain] {
        &self.list
    }

    /// The domain that holds `file`.
    pub fn of(&self, file: FileId) -> Option<&Domain> {
        self.of_file[file.index()].map(|index| &self.list[index as usize])
    }

    /// The domain called `name`, or else the only one whose folder is, or is called, `name`.
    pub fn find(&self, name: &str) -> Option<&Domain> {
        let is_folder = |path: &String| path == name || path.rsplit('/').next() == Some(name);
        self.list.iter().find(|domain| domain.name == name).or_else(|| {
            let mut by_folder = self.list.iter().filter(|domain| domain.paths.iter().any(is_folder));
            by_folder.next().filter(|_| by_folder.next().is_none())
        })
    }

    /// Which rule gave the domains.
    pub fn rule(&self) -> DomainRule {
        self.rule
    }

    /// The rule in words, such as `src/*` or `workspace members`.
    pub fn origin(&self) -> &str {
        &self.origin
    }

    /// Whether the project has only layers, which are therefore graded as domains.
    pub fn layers_stand_in(&self) -> bool {
        self.layers_stand_in
    }
}
