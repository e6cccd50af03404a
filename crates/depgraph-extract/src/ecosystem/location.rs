//! Where names and imports lead.

use depgraph_core::{FileId, Origin, UnresolvedReason};
use smallvec::SmallVec;

use crate::facts::{DefId, ScopeId};

/// Somewhere that a name can lead.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    /// A file as a module, whose members are those of its `exports` scope.
    File(FileId),
    Scope(FileId, ScopeId),
    Definition(FileId, DefId),
    /// By its absolute dotted name.
    Namespace(String),
}

pub(crate) type Places = SmallVec<[Place; 1]>;

/// Where an import leads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Location {
    Found {
        /// The files that get an edge.
        files: SmallVec<[FileId; 2]>,
        /// What `ExprKind::Import` stands for.
        places: Places,
        /// Whether this is a unique path match that no rule of the build confirms.
        inferred: bool,
    },
    /// The name is the package's, not that of a module inside it.
    External(String, Origin),
    Unresolved(UnresolvedReason),
    /// Nothing worth a report.
    Nothing,
}

impl Location {
    /// An edge to `file`, which is also the module that the import stands for.
    pub(crate) fn file(file: FileId) -> Self {
        Self::Found {
            files: smallvec::smallvec![file],
            places: smallvec::smallvec![Place::File(file)],
            inferred: false,
        }
    }

    /// An edge to `file`, with nothing known of the names that the import gives.
    pub(crate) fn edge_only(file: FileId) -> Self {
        Self::Found { files: smallvec::smallvec![file], places: Places::new(), inferred: false }
    }

    /// No edge, only somewhere to look names up.
    pub(crate) fn places(places: impl IntoIterator<Item = Place>) -> Self {
        Self::Found { files: SmallVec::new(), places: places.into_iter().collect(), inferred: false }
    }
}
