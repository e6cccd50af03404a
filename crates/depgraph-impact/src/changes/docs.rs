//! Documentation that is read or run: Python's docstrings, and doctests.

use std::sync::OnceLock;

use depgraph_core::traits::Doctests;
use depgraph_core::uses::symbols_of;
use depgraph_core::{ReferenceKind, Target};

use super::outline::{Definition, Outline};
use crate::Revision;

/// How Python code gets at the docstring of something else.
const READERS: [&str; 5] = [".__doc__", "\"__doc__\"", "'__doc__'", "getdoc", "get_docstring"];
/// PLY takes its grammar from docstrings.
const READING_PACKAGES: [&str; 2] = ["ply", "pydoc"];

/// Knows whether a program can see a docstring.
pub(super) struct DocstringReaders<'a> {
    revision: Revision<'a>,
    /// Whether some file reads the docstrings of objects. The project is searched only if one has changed.
    exist: OnceLock<bool>,
}

impl<'a> DocstringReaders<'a> {
    pub(super) fn new(revision: Revision<'a>) -> Self {
        Self { revision, exist: OnceLock::new() }
    }

    /// A library may read the docstring of whatever it is given, as a decorator, a base class or an argument.
    pub(super) fn may_read(&self, new: &Outline, definition: &Definition) -> bool {
        let symbols = symbols_of(new.graph());
        let mut owners =
            std::iter::successors(Some(definition.id), |&id| symbols.get(id).parent).take(symbols.all().len());
        let is_handed_over = |id| {
            let symbol = symbols.get(id);
            let is_passed = symbols.references_to(Target::Symbol(id)).any(|used| used.kind == ReferenceKind::Value);
            // A module is a value wherever one of its members is named through it.
            symbol.decorated || symbol.foreign_base || (is_passed && symbol.parent.is_some())
        };
        owners.any(is_handed_over) || *self.exist.get_or_init(|| self.search())
    }

    fn search(&self) -> bool {
        let Revision { graph, read } = self.revision;
        let reads = |text: String| READERS.iter().any(|reader| text.contains(reader));
        let mut documented = graph.files().iter().filter(|file| file.traits.has_docstrings);
        graph.external().iter().any(|import| READING_PACKAGES.contains(&&*import.name))
            || documented.any(|file| read(&file.path).is_none_or(reads))
    }
}

/// Whether a file reads docstrings itself, or has changed ones that a runner reads.
pub(super) fn reads_own_docstrings(old: &Outline, new: &Outline) -> bool {
    new.text.contains("__doc__") || doctests_differ(old, new)
}

pub(super) fn doctests_differ(old: &Outline, new: &Outline) -> bool {
    !old.doctests.iter().map(|(_, fingerprint)| fingerprint).eq(new.doctests.iter().map(|(_, fingerprint)| fingerprint))
}

/// The line of a file's first doctest, if the project runs them. Cargo always does.
pub(super) fn first_doctest(outline: &Outline) -> Option<u32> {
    let &(offset, _) = outline.doctests.first()?;
    let graph = outline.graph();
    let are_run = outline.file().traits.testing.doctests == Doctests::CodeBlocks
        || graph.external().iter().any(|import| &*import.name == "doctest")
        || graph.unseen().runs_docstrings;
    are_run.then(|| outline.line_at(offset))
}
