//! Names that a file declares.

use bitflags::bitflags;
use serde::{Deserialize, Serialize};

use super::{DefId, ExprId, List, Name, ScopeId, Span};

bitflags! {
    /// The namespaces of a language. A use finds a definition if they have a space in common.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
    pub(crate) struct Spaces: u8 {
        const TYPE = 1;
        const VALUE = 1 << 1;
        const MACRO = 1 << 2;
        /// For languages in which a method and a field may share a name.
        const FUNCTION = 1 << 3;
    }
}

bitflags! {
    /// Those with a namesake in [`depgraph_core::Symbol`] mean the same.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub(crate) struct Flags: u32 {
        /// The opposite of `public`. It has no bearing on lookup.
        const PRIVATE = 1;
        /// A glob does not pass it on, unless the resolver's `sees_private` says so.
        const NO_GLOB = 1 << 1;
        /// It does not join its scope's namespace: an import, a private Kotlin function.
        const UNSHARED = 1 << 2;
        /// A function that is read like a field, and so has the value of its result.
        const GETTER = 1 << 3;
        const STATIC = 1 << 4;
        const DECORATED = 1 << 5;
        /// Whatever lies inside the definition is test code too.
        const TEST = 1 << 6;
        const ASYNC = 1 << 7;
        const DECLARATION = 1 << 8;
        const IMPLICIT = 1 << 9;
        const FIXTURE = 1 << 10;
        /// A class that states its superclass, which one that is merely reopened need not.
        const DERIVED = 1 << 11;
        /// Of a file.
        const ENTRY = 1 << 12;
        /// Of a file.
        const BARREL = 1 << 13;
        /// Of a type.
        const ABSTRACT = 1 << 14;
        const REQUIRED = 1 << 15;
        const VARIANT = 1 << 16;
        /// The three that give a [`depgraph_core::Visibility`] other than `Public`, where the language enforces it.
        const VISIBLE_TO_OWNER = 1 << 17;
        const VISIBLE_TO_SUBTYPES = 1 << 18;
        const VISIBLE_TO_MODULE = 1 << 19;
        /// Naming it gives a file edge although it is a member: an enum variant, which can be imported.
        const EDGE = 1 << 20;
        /// Its parameters give types, but a call that does not fit them is no error.
        const UNCHECKED_CALLS = 1 << 21;
        /// Of a type whose name, as a value, is its one instance: a unit struct.
        const SINGLETON = 1 << 22;
    }
}

/// [`depgraph_core::SymbolKind`], and aliases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum DefKind {
    File,
    /// Its members are those of `body`. As a qualifier, it gives no file edge.
    Module,
    Class,
    Interface,
    /// A symbol of its own, with the members of the type in `value`.
    TypeAlias,
    Function,
    Method,
    /// Found under one of the ecosystem's `constructors` keys when a class is called.
    Constructor,
    Field,
    Variable,
    Macro,
    /// No symbol, only another name for whatever the path in `value` leads to.
    Alias,
}

impl DefKind {
    /// Members give symbol references, but no file edges.
    pub(crate) const fn is_member(self) -> bool {
        matches!(self, Self::Method | Self::Constructor | Self::Field)
    }

    pub(crate) const fn is_callable(self) -> bool {
        matches!(self, Self::Function | Self::Method | Self::Constructor)
    }

    pub(crate) const fn is_type(self) -> bool {
        matches!(self, Self::Class | Self::Interface | Self::TypeAlias)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Definition {
    pub kind: DefKind,
    /// As people write it.
    pub name: Name,
    /// As it is looked up: folded to lower case in PHP, with its arity in C#.
    pub key: Name,
    pub spaces: Spaces,
    pub flags: Flags,
    pub scope: ScopeId,
    /// Where its name stands.
    pub at: u32,
    /// All of it, decorators included. A use belongs to the innermost definition whose span holds it.
    pub span: Span,
    /// Where the signature ends.
    pub body_start: u32,
    /// A bare name before this offset does not see it.
    pub visible_from: u32,
    /// The scope of its members, or of its locals.
    pub body: Option<ScopeId>,
    /// The declared type of a variable or field, or of a function's result.
    pub ty: Option<ExprId>,
    /// The value of a variable, field or alias, or what a function returns. `ty` takes precedence.
    /// Of a class, the type that it is declared as: Go's `type Lines []Line`, a delegate's function type.
    pub value: Option<ExprId>,
    /// The type parameters of a type or function, in the order in which arguments are given for them.
    pub generics: List,
    /// A range of [`FileFacts::parameters`](super::FileFacts::parameters). Of a type or variant, those of the
    /// constructor that the language generates.
    pub parameters: Option<(u32, u32)>,
}

/// A function with no text of its own, and one place where its code is written: a macro, or the arguments of its call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Generated {
    pub definition: DefId,
    pub source: DefId,
    /// Where the macro is called.
    pub at: u32,
    pub line: u32,
}

/// [`depgraph_core::ParameterKind`] as the facts store it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Passing {
    Positional,
    Either,
    Keyword,
    Rest,
    KeywordRest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Parameter {
    pub name: Name,
    pub passing: Passing,
    pub optional: bool,
    /// Its declared type. Of one that takes the rest, that of each argument.
    pub ty: Option<ExprId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct TypeParameter {
    /// Several are joined by `Either`.
    pub bound: Option<ExprId>,
    pub default: Option<ExprId>,
}
