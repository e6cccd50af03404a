//! The entry of the configuration that would settle a cause of an incomplete answer.

use std::collections::BTreeSet;

use depgraph_core::path::{file_name, stem};
use depgraph_core::uses::test_subject;
use depgraph_core::{FileId, Graph, PathPattern};

/// A longer list of selectors is no help to anyone.
const MOST_SELECTORS: usize = 6;

/// What the team can declare in `depgraph.toml`, if it is true, to take a cause away. The strings are selectors.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Settlement {
    /// A `[[links]]` table, which says who runs some code.
    Link {
        /// Every test, which is safe as it stands and is there to be narrowed.
        from: Vec<String>,
        /// The files that have the unseen caller.
        to: Vec<String>,
    },
    /// An entry of `inert` in `[impact]`, which says that a file affects no test.
    Inert(String),
}

impl Settlement {
    pub(crate) fn inert(path: &str) -> Self {
        Self::Inert(selector(path))
    }

    /// A link to `files`, whose start is for [`Self::start_at`] to give.
    pub(crate) fn link(graph: &Graph, files: impl IntoIterator<Item = FileId>) -> Self {
        let to: BTreeSet<String> = files.into_iter().map(|file| selector(&graph.file(file).path)).collect();
        Self::Link { from: Vec::new(), to: to.into_iter().collect() }
    }

    pub(crate) fn start_at(&mut self, selectors: &[String]) {
        if let Self::Link { from, .. } = self {
            *from = selectors.to_vec();
        }
    }

    /// Makes a link settle what another does too.
    pub(crate) fn absorb(&mut self, other: &Self) {
        if let (Self::Link { to, .. }, Self::Link { to: more, .. }) = (self, other) {
            for selector in more {
                if let Err(position) = to.binary_search(selector) {
                    to.insert(position, selector.clone());
                }
            }
        }
    }
}

fn selector(path: &str) -> String {
    PathPattern::literal(path).as_str().to_owned()
}

/// A few selectors that together match every file of `suite`, such as `**/test_*.py`.
pub(crate) fn selectors_of_suite(graph: &Graph, suite: &[FileId]) -> Vec<String> {
    let by_name = |&test: &FileId| {
        let path = graph.file(test).path.as_str();
        let (name, stem) = (file_name(path), stem(path));
        match test_subject(path).filter(|subject| !subject.is_empty() && *subject != stem) {
            Some(subject) if name.starts_with("test_") => format!("**/test_*{}", selector(&name[5 + subject.len()..])),
            Some(subject) => format!("**/*{}", selector(&name[subject.len()..])),
            None => format!("**/{}", selector(name)),
        }
    };
    let by_folder = |&test: &FileId| match graph.file(test).path.split_once('/') {
        Some((top, _)) => format!("{}/**", selector(top)),
        None => selector(&graph.file(test).path),
    };
    let choices: [BTreeSet<String>; 2] = [suite.iter().map(by_name).collect(), suite.iter().map(by_folder).collect()];
    let few = choices.into_iter().find(|selectors| (1..=MOST_SELECTORS).contains(&selectors.len()));
    few.map_or_else(|| vec!["**".to_owned()], Vec::from_iter)
}
