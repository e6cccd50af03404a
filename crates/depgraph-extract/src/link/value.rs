//! What an expression stands for: a definition, a type, or a value of some type.

use std::sync::Arc;

use depgraph_core::FileId;
use smallvec::SmallVec;

use crate::facts::{DefId, Name, ScopeId, Spaces, TypeParameterId};

/// A union of more than this many things says too little to be worth its cost. Its members match by name.
const MAX_ALTERNATIVES: usize = 64;
/// A type with more parts than this, counted as a tree, is unknown. Types can double in size with every step.
const MAX_SIZE: u32 = 1024;

/// Something that a name can mean, or that has members. A file as a module is its [`DefId::FILE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Entity {
    Definition(FileId, DefId),
    /// One that is no definition's body.
    Scope(FileId, ScopeId),
    Namespace(u32),
}

pub(super) type Entities = SmallVec<[Entity; 2]>;

/// A type parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Variable {
    Declared(FileId, TypeParameterId),
    /// A capital letter in the table of signatures.
    Standard(u8),
    /// `Self` in the table of signatures.
    Receiver,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Shape {
    /// It could be anything.
    #[default]
    Unknown,
    /// It waits for a later round.
    Pending,
    /// A name that was not found. Its label and parts are as for `Foreign`.
    Missing,
    /// It has no members, and adds nothing to a union.
    Null,
    /// A module, type or function from outside the tree. The parts of a type are its arguments.
    Foreign,
    /// A value whose type is from outside the tree. Its parts are the arguments of that type.
    ForeignValue,
    /// The entities themselves. The parts of a type are its arguments. Those of a function, if it has any, are its
    /// receiver and then its type arguments.
    Static,
    /// An instance of one of the entities. Its parts are their type arguments.
    Instance,
    /// The type of its one part, where that is no `Static` or `Foreign`.
    Type,
    Tuple,
    /// Its parts are the parameters and then the result.
    Function,
    /// One of its parts, which are no unions.
    Union,
    /// A value of a type parameter.
    Parameter(Variable),
    /// A value of the type of a member of its one part.
    Projection(FileId, Name, Spaces),
}

/// What more is known of something from outside the tree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Label {
    #[default]
    None,
    /// It is not of the standard library, so the table of signatures does not describe it.
    ThirdParty,
    /// Nothing that can be got out of it is the project's.
    Plain,
    /// A library's name, or what a library gave. The latter may also be of the type of one of its parts.
    Undescribed,
    /// No library is known to supply it, so a build may generate it from the project's own code.
    Generated,
    /// A string, by a hash of its text.
    Literal(u32),
    /// Of the project's functions, that they were found as extensions of a receiver, which is their first part.
    Extension,
    /// A type in the table of signatures.
    Type(u16),
    /// A function or method in that table. The parts of a method are its owner and its receiver.
    Function(u16),
}

#[derive(Debug, PartialEq, Eq)]
struct Parts {
    size: u32,
    depth: u32,
    is_open: bool,
    is_pending: bool,
    values: Box<[Value]>,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Value {
    pub shape: Shape,
    pub label: Label,
    /// Whether a variable or a call stands between this and the names in the source.
    pub inferred: bool,
    /// Whether it is `this` or its class, and so becomes the receiver's type in a method's result.
    pub is_self: bool,
    /// Whether only some members of its type are asked for, as by `Partial<T>`.
    pub is_part: bool,
    pub entities: Entities,
    parts: Option<Arc<Parts>>,
}

/// Values are cloned all the time, and `SmallVec`'s own clone goes item by item.
impl Clone for Value {
    fn clone(&self) -> Self {
        Self { entities: Entities::from_slice(&self.entities), parts: self.parts.clone(), ..*self }
    }
}

impl From<Shape> for Value {
    fn from(shape: Shape) -> Self {
        Self { shape, ..Self::default() }
    }
}

impl Value {
    pub(super) fn of(entities: Entities) -> Self {
        Self { entities, ..Self::from(Shape::Static) }.or_missing()
    }

    fn or_missing(self) -> Self {
        if self.entities.is_empty() { Shape::Missing.into() } else { self }
    }

    pub(super) fn instance_of(entity: Entity) -> Self {
        Self { entities: smallvec::smallvec![entity], inferred: true, ..Shape::Instance.into() }
    }

    pub(super) fn parameter(file: FileId, id: TypeParameterId) -> Self {
        Shape::Parameter(Variable::Declared(file, id)).into()
    }

    pub(super) fn labelled(shape: Shape, label: Label) -> Self {
        Self { label, ..shape.into() }
    }

    pub(super) fn plain() -> Self {
        Self::labelled(Shape::ForeignValue, Label::Plain)
    }

    pub(super) fn inferred(self) -> Self {
        self.with_inferred(true)
    }

    pub(super) fn with_inferred(self, inferred: bool) -> Self {
        Self { inferred, ..self }
    }

    /// The same, as a part of its type if `is_part`.
    pub(super) fn into_part_if(self, is_part: bool) -> Self {
        match self.shape {
            _ if !is_part => self,
            Shape::Union | Shape::Type => {
                self.clone().with_parts(self.parts().iter().map(|one| one.clone().into_part_if(true)))
            }
            Shape::Static | Shape::Instance | Shape::Parameter(_) | Shape::Projection(..) => Self { is_part, ..self },
            _ => self,
        }
    }

    pub(super) fn with_shape(self, shape: Shape) -> Self {
        Self { shape, ..self }
    }

    /// Keeps the type arguments, for one entity of several.
    pub(super) fn with_entity(&self, entity: Entity) -> Self {
        Self { entities: smallvec::smallvec![entity], ..self.clone() }
    }

    pub(super) fn with_parts(self, parts: impl IntoIterator<Item = Self>) -> Self {
        let values: Box<[Self]> = parts.into_iter().map(Self::inferred).collect();
        let size = values.iter().map(|part| part.parts.as_ref().map_or(1, |parts| parts.size)).sum::<u32>() + 1;
        if values.is_empty() {
            return Self { parts: None, ..self };
        }
        if size > MAX_SIZE {
            return Self::default();
        }
        let depth = values.iter().map(Self::depth).max().unwrap_or(0) as u32 + 1;
        let (is_open, is_pending) = (values.iter().any(Self::is_open), values.iter().any(Self::is_pending));
        Self { parts: Some(Arc::new(Parts { size, depth, is_open, is_pending, values })), ..self }
    }

    pub(super) fn parts(&self) -> &[Self] {
        self.parts.as_ref().map_or(&[], |parts| &parts.values)
    }

    /// The part at `position`, or an unknown value.
    pub(super) fn part(&self, position: usize) -> Self {
        self.parts().get(position).cloned().unwrap_or_default()
    }

    pub(super) fn depth(&self) -> usize {
        self.parts.as_ref().map_or(0, |parts| parts.depth as usize)
    }

    /// Whether it mentions a type parameter or `this`, so that a substitution can change it.
    pub(super) fn is_open(&self) -> bool {
        self.is_self
            || matches!(self.shape, Shape::Parameter(_))
            || self.parts.as_ref().is_some_and(|parts| parts.is_open)
    }

    /// Whether it, or any part of it, waits for a later round.
    pub(super) fn is_pending(&self) -> bool {
        self.shape == Shape::Pending || self.parts.as_ref().is_some_and(|parts| parts.is_pending)
    }

    /// Whether it, or any part of it, is a definition of the tree or an instance of one.
    pub(super) fn leads_into_tree(&self) -> bool {
        !self.entities.is_empty() || self.parts().iter().any(Self::leads_into_tree)
    }

    /// The value of something that is built on this one, where nothing more is known.
    pub(super) fn unknown_after(&self) -> Self {
        if self.is_pending() { Shape::Pending } else { Shape::Unknown }.into()
    }

    /// The type that this is a value of.
    pub(super) fn type_of(self) -> Self {
        match self.shape {
            Shape::Unknown | Shape::Pending | Shape::Null => self,
            Shape::Instance => self.with_shape(Shape::Static),
            Shape::ForeignValue => self.with_shape(Shape::Foreign),
            Shape::Union => Self::union_of(self.parts().iter().cloned().map(Self::type_of)),
            _ => Self::from(Shape::Type).with_parts([self]),
        }
    }

    /// The parts of a union, or else the value itself.
    pub(super) fn alternatives(&self) -> &[Self] {
        if self.shape == Shape::Union { self.parts() } else { std::slice::from_ref(self) }
    }

    /// The alternatives, with one for each entity.
    pub(super) fn split(&self) -> impl Iterator<Item = Self> {
        self.alternatives().iter().flat_map(|alternative| {
            let whole = alternative.entities.is_empty().then(|| alternative.clone());
            whole.into_iter().chain(alternative.entities.iter().map(|&entity| alternative.with_entity(entity)))
        })
    }

    /// The entities of the alternatives that have this shape.
    pub(super) fn entities_as(&self, shape: Shape) -> impl Iterator<Item = Entity> {
        let alternatives = self.alternatives().iter().filter(move |alternative| alternative.shape == shape);
        alternatives.flat_map(|alternative| alternative.entities.iter().copied())
    }

    /// Unknown if there are none.
    pub(super) fn union_of(values: impl IntoIterator<Item = Self>) -> Self {
        let mut values = values.into_iter();
        let Some(first) = values.next() else { return Self::default() };
        let Some(second) = values.next() else { return first };
        let mut alternatives: Vec<Self> = Vec::new();
        for value in [first, second].into_iter().chain(values) {
            if value.shape == Shape::Pending {
                return value;
            }
            for alternative in value.alternatives().iter().filter(|one| one.shape != Shape::Null) {
                add_alternative(&mut alternatives, alternative);
            }
            if alternatives.len() > MAX_ALTERNATIVES {
                let is_text = |one: &Self| matches!(one.label, Label::Literal(_) | Label::Plain);
                alternatives = vec![if alternatives.iter().all(is_text) { Self::plain() } else { Self::default() }];
            }
        }
        // A literal beside a project's value is mostly a stand-in for it, and no member is asked of it.
        if alternatives.iter().any(|one| !one.entities.is_empty()) {
            alternatives.retain(|one| (one.shape, one.label) != (Shape::ForeignValue, Label::None) || one.depth() > 0);
        }
        match alternatives.len() {
            0 => Shape::Null.into(),
            1 => alternatives.swap_remove(0),
            _ => Self::from(Shape::Union).with_parts(alternatives).inferred(),
        }
    }

    pub(super) fn union(self, other: &Self) -> Self {
        if self == *other { self } else { Self::union_of([self, other.clone()]) }
    }
}

/// Those that differ only in their entities become one.
fn add_alternative(alternatives: &mut Vec<Value>, new: &Value) {
    let is_alike = |old: &&mut Value| {
        (old.shape, old.label, old.is_self) == (new.shape, new.label, new.is_self) && old.parts == new.parts
    };
    let Some(old) = alternatives.iter_mut().find(is_alike) else { return alternatives.push(new.clone()) };
    old.inferred |= new.inferred;
    old.is_part |= new.is_part;
    if old.entities == new.entities {
        return;
    }
    let added: Entities = new.entities.iter().copied().filter(|one| !old.entities.contains(one)).collect();
    old.entities.extend(added);
    if old.entities.len() > MAX_ALTERNATIVES && old.shape != Shape::Static {
        *old = Value::default();
    }
}
