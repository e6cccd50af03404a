//! Definitions, and the references between them.

use std::ops::Range;
use std::sync::Arc;

use borsh::{BorshDeserialize, BorshSerialize};

use super::{Conversion, Receiver, Visibility};
use crate::{FileId, LinkRule};

/// A symbol of one [`Symbols`](crate::Symbols) table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize)]
pub struct SymbolId(u32);

impl SymbolId {
    /// The id of the symbol at `index` in [`Symbols::all`](crate::Symbols::all).
    pub const fn new(index: usize) -> Self {
        Self(index as u32)
    }

    /// The position in [`Symbols::all`](crate::Symbols::all).
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a symbol is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize)]
#[non_exhaustive]
pub enum SymbolKind {
    /// A whole file. It owns the top-level code, and is what an import of the module refers to.
    File,
    /// A module or namespace inside a file.
    Module,
    /// A class, struct, enum, record or object.
    Class,
    /// An interface, trait or protocol.
    Interface,
    /// Another name for a type.
    TypeAlias,
    /// A function that belongs to no type.
    Function,
    /// A function of a type.
    Method,
    /// What runs when a type is instantiated.
    Constructor,
    /// A field, property or enum variant.
    Field,
    /// A variable or constant that belongs to no type.
    Variable,
    /// A macro.
    Macro,
}

impl SymbolKind {
    /// The lower-case name used in JSON.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::File => "file",
            Self::Module => "module",
            Self::Class => "class",
            Self::Interface => "interface",
            Self::TypeAlias => "type",
            Self::Function => "function",
            Self::Method => "method",
            Self::Constructor => "constructor",
            Self::Field => "field",
            Self::Variable => "variable",
            Self::Macro => "macro",
        }
    }
}

/// A definition. Local variables and imported names are not symbols.
///
/// Offsets are bytes of the file's text as UTF-8, with no byte order mark.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
#[non_exhaustive]
#[expect(clippy::struct_excessive_bools, reason = "independent properties")]
pub struct Symbol {
    /// Unqualified. Empty for a file.
    pub name: Box<str>,
    /// What it is.
    pub kind: SymbolKind,
    /// The file that defines it.
    pub file: FileId,
    /// The type that a member belongs to, even from another file, else the enclosing symbol. A file has none.
    pub parent: Option<SymbolId>,
    /// The line of its name.
    pub line: u32,
    /// Its first line, decorators included.
    pub first_line: u32,
    /// Its last line.
    pub last_line: u32,
    /// The whole definition, decorators included. Empty for a field that an assignment in a method introduces.
    pub span: Range<u32>,
    /// The offset at which the signature ends and the body or value starts.
    #[doc(hidden)]
    pub body_start: u32,
    /// Of a function, without the receiver, or of the constructor that is generated for a type or variant. `None`
    /// if calls cannot be checked against them.
    #[doc(hidden)]
    pub parameters: Option<Box<[Parameter]>>,
    /// Members with the same number have the same name, and a [`Target::Member`] of that number may mean any of them.
    pub member_name: Option<u32>,
    /// Whether code outside its type or module may use it.
    pub public: bool,
    /// Who may use it, as far as the language enforces that.
    #[doc(hidden)]
    pub visibility: Visibility,
    /// Whether it is a member that an implementation must supply, or a field that a construction must give.
    #[doc(hidden)]
    pub required: bool,
    /// Whether it is a type that cannot be instantiated.
    #[doc(hidden)]
    pub is_abstract: bool,
    /// Whether it is a variant or member of an enum.
    #[doc(hidden)]
    pub variant: bool,
    /// The last word in the name of each direct supertype that is outside the tree.
    #[doc(hidden)]
    pub foreign_bases: Vec<Box<str>>,
    /// Those in its own text.
    #[doc(hidden)]
    pub conversions: Vec<Conversion>,
    /// Whether it is a member of the type itself, not of its instances.
    pub is_static: bool,
    /// Whether it is an `async` or `suspend` function.
    pub is_async: bool,
    /// Whether it has no body here: an abstract method, a prototype, an overload's signature.
    pub declaration: bool,
    /// Whether a decorator or macro may change how it is called, or register it somewhere.
    #[doc(hidden)]
    pub decorated: bool,
    /// Whether it is a test, or lies in a block that only tests compile.
    pub test: bool,
    /// Whether the language or a library may call it with no reference to its name: an operator, a special
    /// method, an implementation of a foreign interface, an automatic fixture, Go's `init`.
    #[doc(hidden)]
    pub implicit: bool,
    /// Whether it is a test fixture, which tests ask for by the name of a parameter.
    #[doc(hidden)]
    pub fixture: bool,
    /// Whether it is a type with an ancestor outside the tree, whose members are unknown.
    #[doc(hidden)]
    pub foreign_base: bool,
    /// Whether links show all that a framework does with it: the members that it calls back, if it is a type, and
    /// else what runs it. Its foreign bases and decorators then say nothing more.
    #[doc(hidden)]
    pub described: bool,
}

impl Symbol {
    /// Whether it has no text, and only passes each use on to a large set: overloads, a module's exports, or what a
    /// framework runs at boot.
    pub const fn is_stand_in(&self) -> bool {
        self.last_line == 0 && !matches!(self.kind, SymbolKind::File)
    }

    /// A public symbol on `line`, with nothing else known.
    #[doc(hidden)]
    pub fn new(name: impl Into<Box<str>>, kind: SymbolKind, file: FileId, line: u32) -> Self {
        Self {
            name: name.into(),
            kind,
            file,
            parent: None,
            line,
            first_line: line,
            last_line: line,
            span: 0..0,
            body_start: 0,
            parameters: None,
            member_name: None,
            public: true,
            visibility: Visibility::Public,
            required: false,
            is_abstract: false,
            variant: false,
            foreign_bases: Vec::new(),
            conversions: Vec::new(),
            is_static: false,
            is_async: false,
            declaration: false,
            decorated: false,
            test: false,
            implicit: false,
            fixture: false,
            foreign_base: false,
            described: false,
        }
    }
}

/// How a call fills a parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, BorshSerialize, BorshDeserialize)]
#[non_exhaustive]
pub enum ParameterKind {
    /// By position only.
    Positional,
    /// By position or by name.
    Either,
    /// By name only.
    Keyword,
    /// It takes any further positional arguments.
    Rest,
    /// It takes any further named arguments.
    KeywordRest,
}

/// A parameter of a function.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
#[non_exhaustive]
pub struct Parameter {
    /// Empty for a pattern.
    pub name: Box<str>,
    /// How a call fills it.
    pub kind: ParameterKind,
    /// Whether a call may leave it out.
    pub optional: bool,
}

impl Parameter {
    /// A parameter called `name`.
    pub fn new(name: impl Into<Box<str>>, kind: ParameterKind, optional: bool) -> Self {
        Self { name: name.into(), kind, optional }
    }
}

/// What a call passes, apart from its receiver.
#[derive(Clone, Debug, Default, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
#[non_exhaustive]
#[expect(clippy::struct_excessive_bools, reason = "independent properties")]
pub struct Arguments {
    /// How many by position.
    pub positional: u32,
    /// Those by name.
    pub keywords: Box<[Box<str>]>,
    /// Whether it may pass more, or others: it spreads a collection.
    pub open: bool,
    /// Whether they are the fields of a struct or object literal, which runs no constructor.
    pub literal: bool,
    /// Whether that literal stands for only a part of its type, as one of a `Partial<T>` does.
    #[doc(hidden)]
    pub partial: bool,
    /// The position of one that the target refuses for its type. Those by name count after the others.
    #[doc(hidden)]
    pub mistyped: Option<u16>,
    /// Whether a less specific overload would take them, were the target out of reach. Only said if it is not public.
    #[doc(hidden)]
    pub have_runner_up: bool,
}

impl Arguments {
    /// The arguments of one call.
    pub fn new(positional: u32, keywords: Box<[Box<str>]>, open: bool) -> Self {
        Self { positional, keywords, open, ..Self::default() }
    }
}

/// How a symbol is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize)]
#[non_exhaustive]
pub enum ReferenceKind {
    /// Named in an import.
    Import,
    /// Imported for other files to use.
    ReExport,
    /// Called or instantiated.
    Call,
    /// Read, written or passed along.
    Value,
    /// Used as a type.
    Type,
    /// Applied as a decorator, annotation or attribute.
    Decorator,
    /// Extended or implemented.
    Inheritance,
    /// The source overrides or implements the target, so a use of the target may run the source.
    Override,
    /// Replaced by a mock.
    Mock,
    /// Named by a string.
    String,
    /// Reached by an HTTP request.
    Http,
    /// Joined by a framework, under the reference's [`rule`](Reference::rule).
    Framework,
}

/// How sure a reference is. The order is from most to least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize)]
#[non_exhaustive]
pub enum Confidence {
    /// By the language's rules for names.
    Exact,
    /// Through the type of a value.
    Inferred,
    /// By a member's name alone.
    Name,
}

impl Confidence {
    /// The lower-case name used in JSON.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Exact => "exact",
            Self::Inferred => "inferred",
            Self::Name => "name",
        }
    }
}

/// What a reference leads to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize)]
#[non_exhaustive]
pub enum Target {
    /// This definition.
    Symbol(SymbolId),
    /// A member of a receiver whose type is unknown: any symbol with this [`Symbol::member_name`].
    Member(u32),
}

/// One use of a symbol, followed through aliases and re-exports to its definition.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
#[non_exhaustive]
pub struct Reference {
    /// The innermost symbol around the use.
    pub from: SymbolId,
    /// What it uses.
    pub to: Target,
    /// The line of the name.
    pub line: u32,
    /// The offset of the name.
    pub offset: u32,
    /// How it is used.
    pub kind: ReferenceKind,
    /// How sure that is.
    pub confidence: Confidence,
    /// What it is asked of, if it is a member.
    #[doc(hidden)]
    pub receiver: Receiver,
    /// The receiver's own type, if that is one type of the tree.
    #[doc(hidden)]
    pub receiver_type: Option<SymbolId>,
    /// Whether the source names only the module around the target, and passes that on with all its exports.
    #[doc(hidden)]
    pub through_module: bool,
    /// Of a call.
    #[doc(hidden)]
    pub arguments: Option<Arc<Arguments>>,
    /// The framework's rule that made it. An ordinary reference has one if it only hands its target to a framework.
    pub rule: Option<&'static LinkRule>,
}

impl Reference {
    /// A use of `to` by `from` on `line`.
    #[doc(hidden)]
    pub fn new(from: SymbolId, to: Target, line: u32, kind: ReferenceKind, confidence: Confidence) -> Self {
        Self {
            from,
            to,
            line,
            offset: 0,
            kind,
            confidence,
            receiver: Receiver::None,
            receiver_type: None,
            through_module: false,
            arguments: None,
            rule: None,
        }
    }
}

/// A name that nothing in sight defines: not the enclosing scopes, or not the module or type it is asked of.
#[derive(Clone, Debug, PartialEq, Eq, BorshSerialize, BorshDeserialize)]
#[non_exhaustive]
pub struct Dangling {
    /// The innermost symbol around the use.
    pub from: SymbolId,
    /// The name.
    pub name: Box<str>,
    /// Its line.
    pub line: u32,
    /// Its offset.
    pub offset: u32,
    /// What it is asked of, if it is a member.
    pub receiver: Receiver,
    /// The receiver's own type, if that is one type of the tree.
    pub receiver_type: Option<SymbolId>,
    /// Whether a supertype from outside the tree may supply it.
    pub open: bool,
}

impl Dangling {
    /// A use of `name` by `from` on `line`.
    pub fn new(from: SymbolId, name: impl Into<Box<str>>, line: u32) -> Self {
        Self { from, name: name.into(), line, offset: 0, receiver: Receiver::None, receiver_type: None, open: false }
    }
}
