//! What a review is made from.

use std::fmt;

use depgraph_core::{Domains, EdgeFilter, Graph};

/// A diagram that is drawn only if it is wanted and the evidence supports it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OptionalDiagram {
    /// The programs in the tree, and what each reaches.
    Applications,
    /// The stored entities and their relations.
    Entities,
    /// Which domain talks to which outside system.
    Integrations,
    /// The services of Compose and Kubernetes files.
    Deployment,
    /// One request, from its caller to its handler and beyond.
    Sequence,
}

impl OptionalDiagram {
    /// Every one, in the order of the page.
    pub const ALL: &[Self] =
        &[Self::Applications, Self::Entities, Self::Integrations, Self::Deployment, Self::Sequence];

    /// The name on the command line.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Applications => "applications",
            Self::Entities => "entities",
            Self::Integrations => "integrations",
            Self::Deployment => "deployment",
            Self::Sequence => "sequence",
        }
    }
}

/// How much one file has changed.
#[derive(Clone, Copy, Debug)]
pub struct Activity {
    pub(crate) commits: usize,
    pub(crate) authors: usize,
}

impl Activity {
    /// A file that `authors` people changed in `commits` commits.
    pub fn new(commits: usize, authors: usize) -> Self {
        Self { commits, authors }
    }
}

/// Whether the definitions with some names can safely go from the file at one path to that at another.
type MoveCheck<'a> = &'a dyn Fn(&str, &[String], &str) -> bool;

/// The project under review. A graph with symbols also gives programs and ways to split a hub, and with HTTP as well,
/// entities.
#[must_use]
pub struct Subject<'a> {
    pub(crate) name: &'a str,
    pub(crate) date: &'a str,
    pub(crate) graph: &'a Graph,
    pub(crate) domains: &'a Domains,
    pub(crate) filter: EdgeFilter,
    pub(crate) paths: &'a [String],
    pub(crate) read: &'a dyn Fn(&str) -> Option<String>,
    pub(crate) activity: &'a dyn Fn(&str) -> Activity,
    pub(crate) history_gap: Option<&'a str>,
    pub(crate) diagrams: &'a [OptionalDiagram],
    pub(crate) can_move: MoveCheck<'a>,
}

impl fmt::Debug for Subject<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Subject").field("name", &self.name).field("date", &self.date).finish_non_exhaustive()
    }
}

impl<'a> Subject<'a> {
    /// The project called `name` as it is on `date`, with no other files, no history and every diagram.
    pub fn new(name: &'a str, date: &'a str, graph: &'a Graph, domains: &'a Domains) -> Self {
        Self {
            name,
            date,
            graph,
            domains,
            filter: EdgeFilter::default(),
            paths: &[],
            read: &|_| None,
            activity: &|_| Activity::new(0, 0),
            history_gap: Some("none was given"),
            diagrams: OptionalDiagram::ALL,
            can_move: &|_, _, _| true,
        }
    }

    /// Which files and statements count.
    pub fn filter(self, filter: EdgeFilter) -> Self {
        Self { filter, ..self }
    }

    /// Every path of the tree, source code or not, and a way to `read` the text at one.
    pub fn files(self, paths: &'a [String], read: &'a dyn Fn(&str) -> Option<String>) -> Self {
        Self { paths, read, ..self }
    }

    /// The `activity` of the file at each path, and what is missing from it, if anything is.
    pub fn history(self, activity: &'a dyn Fn(&str) -> Activity, gap: Option<&'a str>) -> Self {
        Self { activity, history_gap: gap, ..self }
    }

    /// A way to try a move of definitions before it is recommended.
    #[doc(hidden)]
    pub fn move_check(self, can_move: MoveCheck<'a>) -> Self {
        Self { can_move, ..self }
    }

    /// The optional diagrams to draw.
    pub fn diagrams(self, diagrams: &'a [OptionalDiagram]) -> Self {
        Self { diagrams, ..self }
    }
}
