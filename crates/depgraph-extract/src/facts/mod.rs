//! What one file says, in terms that no language owns.
//!
//! Facts depend only on a file's bytes, its dialect and the [`Depth`], so they are cached. They are flat tables
//! that point at each other by index: a tree of [`Scope`]s, the [`Definition`]s in them, [`Import`]s that name other
//! files, and an [`Expr`] for every use of a name. An imported name, a re-export and `const a = require("a")` are all
//! a [`DefKind::Alias`] whose value is a path expression. Local variables are gone by the time facts are finished.

mod builder;
mod definition;
mod expr;
mod flow;
mod limit;
mod lists;
mod literals;
mod locals;
mod names;
pub(crate) mod sketch;
mod types;

use depgraph_core::EdgeKind;
use serde::{Deserialize, Serialize};

pub(crate) use builder::Builder;
pub(crate) use definition::{DefKind, Definition, Flags, Generated, Parameter, Passing, Spaces, TypeParameter};
pub(crate) use expr::{ArgumentNames, Arguments, Expr, ExprKind, Operator, Role};
pub(crate) use flow::Condition;
pub(crate) use limit::Limit;
pub(crate) use lists::{List, Lists};
pub(crate) use literals::{Literal, words};
pub(crate) use locals::Local;
pub(crate) use names::{Name, Names};

macro_rules! index_types {
    ($($(#[$doc:meta])* $name:ident),*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub(crate) struct $name(pub u32);

        impl $name {
            pub(crate) const fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

index_types!(
    /// A position in [`FileFacts::scopes`].
    ScopeId,
    /// A position in [`FileFacts::definitions`].
    DefId,
    /// A position in [`FileFacts::exprs`].
    ExprId,
    /// A position in [`FileFacts::imports`].
    ImportId,
    /// A position in [`FileFacts::type_parameters`].
    TypeParameterId
);

impl ScopeId {
    pub(crate) const FILE: Self = Self(0);
}

impl DefId {
    /// The file itself, which owns the top-level code.
    pub(crate) const FILE: Self = Self(0);
}

impl ExprId {
    /// A value of which nothing is known.
    pub(crate) const OPAQUE: Self = Self(0);
}

/// How much of a file is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Depth {
    /// Only what file edges need. Ecosystems whose edges come from names are never asked for this.
    Imports,
    /// Everything.
    Symbols,
}

/// A range of bytes in the file's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub(crate) const fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub(crate) const fn contains(self, offset: u32) -> bool {
        self.start <= offset && offset < self.end
    }

    /// The text of the span, or nothing if a repair has left it off a character boundary.
    pub(crate) fn of(self, text: &str) -> &str {
        text.get(self.start as usize..self.end as usize).unwrap_or_default()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct FileFacts {
    pub names: Names,
    /// Parents come before their children.
    pub scopes: Vec<Scope>,
    pub definitions: Vec<Definition>,
    pub parameters: Vec<Parameter>,
    pub type_parameters: Vec<TypeParameter>,
    /// A type and one of its supertypes, in the order in which they are searched.
    pub bases: Vec<(DefId, ExprId)>,
    pub generated: Vec<Generated>,
    pub imports: Vec<Import>,
    pub globs: Vec<Glob>,
    /// Each refers only to earlier ones, so one forward pass evaluates them all.
    pub exprs: Vec<Expr>,
    pub lists: Lists,
    /// The distinct ways in which the file's calls pass arguments.
    pub arguments: Vec<ArgumentNames>,
    /// A value, and the type that it is given as: by an assignment, a `return` or a literal, but not by a call.
    pub conversions: Vec<(ExprId, ExprId)>,
    /// Statements that import by name (`use a::{B, C}`), sorted. Each counts once in an edge's weight.
    pub statements: Vec<Span>,
    /// Test code that need not lie in a definition, such as a `#[cfg(test)]` import. Sorted, and none overlap.
    pub test_spans: Vec<Span>,
    /// Code that runs only when the file is started as a program, and so not when it is loaded. Sorted, and none overlap.
    pub main_spans: Vec<Span>,
    /// Keys and values for the ecosystem's own resolver: a package clause, a build tag.
    pub notes: Vec<(Name, Name)>,
    /// Where it instantiates a class whose name is computed.
    pub computed_classes: Vec<u32>,
    /// The words in its strings. Empty at [`Depth::Imports`].
    pub literals: Vec<Literal>,
    /// The scope that other files see when they import this one.
    pub exports: ScopeId,
    /// [`Flags::ENTRY`], [`Flags::BARREL`] and [`Flags::TEST`], where the text alone shows them.
    pub flags: Flags,
    /// The length of each line in bytes. Empty at [`Depth::Imports`].
    pub line_lengths: Vec<u32>,
    pub line_count: u32,
    /// Empty unless frameworks or HTTP were asked for.
    pub sketch: sketch::PackedSketch,
    /// The first line of each part that did not parse.
    pub unparsed_lines: Vec<u32>,
    /// The first line with bytes that did not decode.
    pub malformed_line: Option<u32>,
    /// The limits that the file goes beyond, each once.
    pub limits: Vec<Limit>,
}

impl FileFacts {
    pub(crate) fn name(&self, name: Name) -> &str {
        self.names.get(name)
    }

    pub(crate) fn scope(&self, id: ScopeId) -> &Scope {
        &self.scopes[id.index()]
    }

    pub(crate) fn is_type_body(&self, id: ScopeId) -> bool {
        self.scope(id).kind.is_type()
    }

    pub(crate) fn definition(&self, id: DefId) -> &Definition {
        &self.definitions[id.index()]
    }

    pub(crate) fn expr(&self, id: ExprId) -> &Expr {
        &self.exprs[id.index()]
    }

    pub(crate) fn list(&self, list: List) -> &[ExprId] {
        self.lists.get(list)
    }

    pub(crate) fn parameters_of(&self, definition: &Definition) -> &[Parameter] {
        definition.parameters.map_or(&[], |(start, end)| &self.parameters[start as usize..end as usize])
    }

    /// Calls `visit` with each expression that `id` is made of.
    pub(crate) fn for_each_operand(&self, id: ExprId, mut visit: impl FnMut(ExprId)) {
        let mut kind = self.expr(id).kind.map_operands(|operand| {
            visit(operand);
            operand
        });
        if let Some(&mut list) = kind.list_mut() {
            self.list(list).iter().copied().for_each(visit);
        }
    }

    /// The `A` of `A<B>`, or any other expression itself.
    pub(crate) fn without_type_arguments(&self, id: ExprId) -> ExprId {
        if let ExprKind::Applied(generic, _) = self.expr(id).kind { generic } else { id }
    }

    /// The two sides of an [`ExprKind::Otherwise`], or any other expression twice, without type arguments.
    pub(crate) fn readings(&self, id: ExprId) -> [ExprId; 2] {
        let id = self.without_type_arguments(id);
        let sides = if let ExprKind::Otherwise(first, second) = self.expr(id).kind { [first, second] } else { [id; 2] };
        sides.map(|side| self.without_type_arguments(side))
    }

    /// Whether the code at `offset` runs only when the file is started as a program.
    pub(crate) fn is_main_at(&self, offset: u32) -> bool {
        let before = self.main_spans.partition_point(|span| span.start <= offset);
        self.main_spans[..before].last().is_some_and(|span| span.contains(offset))
    }

    /// The values noted under `key`, in order.
    pub(crate) fn noted<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a str> {
        self.notes.iter().filter(move |note| self.name(note.0) == key).map(|note| self.name(note.1))
    }
}

/// What a scope is, which decides who sees its names unqualified.
///
/// A bare name is looked up from the inside out. In each scope, the scope's own definitions come first, then
/// those of its [`Scope::namespace`], then inherited members, then globs. After the file come the resolver's
/// `outer_scopes` and its `prelude`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum ScopeKind {
    /// A file, a block, a namespace declaration, or the type parameters around a type.
    Block,
    /// The body of a function or closure.
    Function,
    /// A block at which the search stops, going straight to the prelude: a Rust module.
    Barrier,
    /// A type whose members, inherited ones too, need no `this`: Java, Kotlin, C#, C++, Ruby.
    OpenType,
    /// A type whose members are seen by its body, but not by the scopes inside it: Python.
    BodyType,
    /// A type whose members always need a receiver: TypeScript, Go, Rust, PHP.
    ClosedType,
    /// Never searched for a bare name: a table of exports, or the `A` of Ruby's `class A::B`.
    Hidden,
}

impl ScopeKind {
    pub(crate) const fn is_type(self) -> bool {
        matches!(self, Self::OpenType | Self::BodyType | Self::ClosedType)
    }

    /// Whether a bare name is looked up here. `directly` says that the name stands in this very scope.
    pub(crate) const fn is_searched(self, directly: bool) -> bool {
        match self {
            Self::ClosedType | Self::Hidden => false,
            Self::BodyType => directly,
            _ => true,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Scope {
    pub kind: ScopeKind,
    pub parent: Option<ScopeId>,
    /// The definition whose body this is.
    pub owner: Option<DefId>,
    /// The dotted, absolute name of the namespace that this scope's definitions join, `""` being the root. Scopes of
    /// any file with the same name share their members: a package, a partial class, a reopened Ruby class.
    /// Definitions marked [`Flags::UNSHARED`], and globs, stay with the scope.
    pub namespace: Option<Name>,
    /// The type that this scope adds members to: a Rust `impl`, a Go method's receiver, an extension.
    pub extends: Option<ExprId>,
    /// The trait or interface that the members of an `extends` scope implement.
    pub implements: Option<ExprId>,
    /// Of an object type that has no name, the type parameters around it, which its members may mention.
    pub generics: List,
}

/// [`EdgeKind`] as the facts store it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum ImportKind {
    Load,
    Lazy,
    Type,
    Contains,
    /// It gives no edge and no report, only a place to look names up: `crate`, a module named in a string.
    Silent,
}

impl ImportKind {
    pub(crate) const fn edge_kind(self) -> Option<EdgeKind> {
        match self {
            Self::Load => Some(EdgeKind::Load),
            Self::Lazy => Some(EdgeKind::Lazy),
            Self::Type => Some(EdgeKind::Type),
            Self::Contains => Some(EdgeKind::Contains),
            Self::Silent => None,
        }
    }
}

/// A request for another file, which the ecosystem's resolver locates.
///
/// Imports with the same `at` are one statement, and count once towards each edge.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Import {
    pub specifier: Name,
    /// The `b` of Python's `from a import b`, or whatever second word the resolver needs.
    pub detail: Option<Name>,
    /// The resolver's own tag: `require` or `import`, quotes or angles. [`Import::COMPUTED`] is reserved.
    pub form: u8,
    pub kind: ImportKind,
    pub scope: ScopeId,
    /// Where the statement starts.
    pub at: u32,
    pub line: u32,
    /// The statement, as evidence.
    pub text: Name,
    /// Whether only types use what it binds. Known at [`Depth::Symbols`].
    pub erased: bool,
}

impl Import {
    /// The form of an import whose name is known only at run time. It is reported, and never located.
    pub(crate) const COMPUTED: u8 = u8::MAX;
}

/// Makes every member of `from` visible in `scope`, and to whoever looks into `scope` from outside.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Glob {
    pub scope: ScopeId,
    /// A path expression.
    pub from: ExprId,
    pub spaces: Spaces,
    /// Whether it is hidden from other globs, as [`Flags::NO_GLOB`] hides a definition.
    pub private: bool,
}
