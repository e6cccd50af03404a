//! What an expression stands for.

use depgraph_core::FileId;
use smallvec::SmallVec;

use crate::facts::{DefId, ScopeId};

/// A union of more than this many things says too little to be worth its cost. Its members match by name.
const MAX_ALTERNATIVES: usize = 64;

/// Something that a name can mean, or that has members. A file as a module is its [`DefId::FILE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Entity {
    Definition(FileId, DefId),
    /// One that is no definition's body.
    Scope(FileId, ScopeId),
    Namespace(u32),
}

pub(super) type Entities = SmallVec<[Entity; 2]>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Shape {
    /// It could be anything.
    #[default]
    Unknown,
    /// It waits for a later round. After the last, it is unknown.
    Pending,
    /// A name that was not found.
    Missing,
    /// A module, type or function from outside the tree.
    Foreign,
    /// A value whose type is from outside the tree.
    ForeignValue,
    /// The entities themselves.
    Static,
    /// An instance of one of the entities.
    Instance,
    /// A library's container of such instances.
    Holder,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Value {
    pub shape: Shape,
    /// Whether a variable or a call stands between this and the names in the source.
    pub inferred: bool,
    pub entities: Entities,
}

impl From<Shape> for Value {
    fn from(shape: Shape) -> Self {
        Self { shape, inferred: false, entities: Entities::new() }
    }
}

impl Value {
    pub(super) fn of(entities: Entities) -> Self {
        Self { shape: if entities.is_empty() { Shape::Missing } else { Shape::Static }, inferred: false, entities }
    }

    pub(super) fn inferred(self) -> Self {
        Self { inferred: true, ..self }
    }

    pub(super) fn union(mut self, other: &Self) -> Self {
        use Shape::{ForeignValue, Pending, Static, Unknown};
        match (self.shape, other.shape) {
            (one, another) if one == another && self.entities == other.entities => {
                Self { inferred: self.inferred || other.inferred, ..self }
            }
            (one, another) if one == another => {
                let new: Entities = other.entities.iter().copied().filter(|one| !self.entities.contains(one)).collect();
                self.entities.extend(new);
                self.inferred |= other.inferred;
                if self.entities.len() > MAX_ALTERNATIVES && self.shape != Static { Unknown.into() } else { self }
            }
            // A module or class with a fallback such as `None` is still that module or class.
            (Static, _) | (_, ForeignValue) => self,
            (_, Static) | (ForeignValue, _) => other.clone(),
            (Pending, _) | (_, Pending) if self.shape != Unknown && other.shape != Unknown => Pending.into(),
            _ => Unknown.into(),
        }
    }
}
