//! Uses of names, and just enough of the code around them to know a receiver's type.

use serde::{Deserialize, Serialize};

use super::{DefId, ExprId, ImportId, Name, ScopeId, Spaces};

/// A *path* is `Name`, `Import`, `Scope`, `Namespace`, `Definition`, or a `Member` of a path. Aliases, globs, bases
/// and `extends` take paths. A type is a path, a `Holder` of one, or an `Either` of types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum ExprKind {
    /// Anything at all. Its members match by name.
    Opaque,
    /// A value, or a type, that the language supplies: a literal, `int`. Its members are not the project's.
    Builtin,
    /// A bare name, looked up from a scope.
    Name(Name, ScopeId, Spaces),
    /// `a.b`, `a::b`, `a->b`.
    Member(ExprId, Name, Spaces),
    /// The bare key of a literal of a type: its field, or a name of the file's scope if the type is a collection.
    Key(ExprId, Name),
    /// A call or instantiation, with its index in `FileFacts::arguments` and the offset at which it ends.
    Call { callee: ExprId, arguments: u32, end: u32 },
    /// The module that an import leads to.
    Import(ImportId),
    /// A scope of this file, as a module: Rust's `self`, and `super` in an inline module.
    Scope(ScopeId),
    /// A namespace by its absolute dotted name, `""` being the root: `\A\B`, `global::`, `::A`.
    Namespace(Name),
    /// A definition of this file, with no lookup.
    Definition(DefId),
    /// The type that the scope is the body of, or extends: `Self`, `static`, `cls`. `this` is its `Instance`.
    SelfType(ScopeId),
    /// An instance of the supertypes of that type.
    Super(ScopeId),
    /// A value of a type: a typed variable, a cast, a struct literal.
    Instance(ExprId),
    /// The value of another expression, held in a variable.
    Stored(ExprId),
    /// One or the other.
    Either(ExprId, ExprId),
    /// The first if it leads into the tree, else the second: a member, or else an extension in scope. Where both are
    /// readings of one name, only the one that counts gives a reference, and both take this one's role and arguments.
    Otherwise(ExprId, ExprId),
    /// A library's container of a type or value: a list, an option, a result, a promise.
    Holder(ExprId),
    /// What a `Holder` holds: by index, iteration, `await`, `?` or `unwrap()`.
    Held(ExprId),
}

impl ExprKind {
    /// Rewrites the expressions that this one is made of.
    pub(crate) fn map_operands(self, mut map: impl FnMut(ExprId) -> ExprId) -> Self {
        match self {
            Self::Member(of, name, spaces) => Self::Member(map(of), name, spaces),
            Self::Call { callee, arguments, end } => Self::Call { callee: map(callee), arguments, end },
            Self::Key(of, name) => Self::Key(map(of), name),
            Self::Instance(of) => Self::Instance(map(of)),
            Self::Stored(of) => Self::Stored(map(of)),
            Self::Either(one, other) => Self::Either(map(one), map(other)),
            Self::Otherwise(first, second) => Self::Otherwise(map(first), map(second)),
            Self::Holder(of) => Self::Holder(map(of)),
            Self::Held(of) => Self::Held(map(of)),
            leaf => leaf,
        }
    }
}

/// [`depgraph_core::ReferenceKind`] as the facts store it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Role {
    Value,
    Call,
    Type,
    /// The last name of an imported path. If it leads nowhere, the resolver's `classify` says why.
    Import,
    /// Like `Import`.
    ReExport,
    Decorator,
    Inheritance,
    /// The enclosing definition implements what is named, as a C function does its prototype.
    Override,
    Mock,
    String,
    /// It is evaluated, but gives no reference and no edge.
    Silent,
}

/// A `Name`, `Member` or `Import` that leads to a definition gives a reference to it, unless it is `Silent`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Expr {
    pub kind: ExprKind,
    pub role: Role,
    /// Where the name stands. For a call, where the whole expression starts.
    pub at: u32,
}

/// What a call passes, apart from its receiver.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Arguments {
    pub positional: u32,
    pub keywords: Vec<Name>,
    /// It spreads a collection, or the count is not known for another reason.
    pub open: bool,
}
