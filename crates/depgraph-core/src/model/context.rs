//! What the code around a line says about whether it can fail. `depgraph-extract` reads it along with a file's
//! [`Tokens`](crate::Tokens), only for the files that a diff asks about, and `depgraph-impact` judges breaks by it.

use std::ops::{Range, RangeInclusive};

/// What one file says beyond its definitions and references.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Context {
    /// Where it is ready for a failure, or may not be compiled.
    pub guards: Vec<Guard>,
    /// How much each use needs its name to exist, by line. Empty where every use needs it.
    pub uses: Vec<NameUse>,
    /// In order.
    pub signs: Vec<Sign>,
}

/// Lines in which a fault may not count.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Guard {
    /// From 1.
    pub lines: RangeInclusive<u32>,
    /// Why.
    pub kind: GuardKind,
}

/// Why a fault may not count.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum GuardKind {
    /// A build or a run may leave the lines out, or excuses whatever they do.
    Excused,
    /// They are compiled only with this feature of their package.
    NeedsFeature(Box<str>),
    /// The type checker passes over them, so they fail only as a script would.
    Unchecked,
    /// A handler catches this failure, unless it happens in a function that is defined here.
    Catches(Failure),
    /// They define a function, which runs when any handler around it is over.
    Function,
    /// A test expects this failure, or the code does not mind it.
    Expects(Failure),
    /// They run only if this name exists. With no name, only if some optional library has loaded.
    Probes(Option<Box<str>>),
    /// A statement that fails if it imports a missing name.
    Import,
    /// A statement that can import a missing name without failing.
    LenientImport,
}

/// A way in which a line fails at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// A file is missing.
    File,
    /// An imported name is missing.
    Import,
    /// Any other name is missing.
    Name,
    /// The arguments do not fit.
    Arguments,
}

impl Failure {
    /// Each of them.
    pub const ALL: [Self; 4] = [Self::File, Self::Import, Self::Name, Self::Arguments];
}

/// One occurrence of a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NameUse {
    /// From 1.
    pub line: u32,
    /// Unqualified.
    pub name: Box<str>,
    /// How much it needs the name to exist.
    pub need: Need,
}

/// How much a use needs its name to exist, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Need {
    /// It passes without.
    Nothing,
    /// It passes if a variable of the name exists, even an empty one.
    Variable,
    /// It fails without the definition.
    Definition,
}

/// Code that bears on what a type or a module has, or must have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sign {
    /// Of the word that shows it.
    pub offset: u32,
    /// From 1.
    pub line: u32,
    /// What it shows.
    pub kind: SignKind,
}

/// What a [`Sign`] shows. "The type" and "the member" are the ones around it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SignKind {
    /// The type may have any member.
    AnyMember,
    /// The type may have any method.
    AnyMethod,
    /// An annotation writes the type's accessors.
    Accessors,
    /// An annotation writes the type's constructors.
    Constructors,
    /// The compiler writes a copy for the type, and a method for each component.
    DataClass,
    /// The type lets others use its private members.
    Friend,
    /// The type brings back a base's methods of this name.
    Unhides(Box<str>),
    /// An interface is derived or implemented for the type of this name, or for every type.
    Implements {
        /// Its last name.
        interface: Box<str>,
        /// `None` for every type.
        ty: Option<Box<str>>,
    },
    /// A block that implements an interface for some type.
    ImplementationBlock {
        /// All of it.
        span: Range<u32>,
        /// The offset of the interface's last name.
        interface: u32,
        /// The names that it defines, unless a macro may define more.
        members: Option<Box<[Box<str>]>>,
    },
    /// The member says that it overrides another, so there must be one.
    Overrides,
    /// The member is static, and takes the receiver as its first parameter.
    Extension,
    /// The member is a catch-all that answers only to these names.
    AnswersOnly(Box<[Box<str>]>),
    /// A member of this name is given to some other object.
    Assigns(Box<str>),
    /// A call defines this name.
    Defines(Box<str>),
    /// The module makes up names.
    ComputedGlobals,
    /// Every file sees what this one defines.
    GlobalScript,
    /// The type refuses to be instantiated while it has an abstract method.
    AbstractBase,
    /// The type that is named here stands for only some of its members, or for all as optional.
    Loosened,
    /// The type that is named here is mapped to one with optional keys, perhaps at every depth.
    Remapped,
    /// The member that is named here is asked of the type's bases, as by `super`.
    AskedOfBase,
    /// The type says that it is an interface with one method to implement.
    SingleMethod,
    /// The function with this name gives so many results.
    Returns(usize),
    /// The call of this name takes so many.
    Receives(usize),
    /// A match with no default, which must cover every variant.
    ClosedMatch {
        /// The offset of the name in one of its patterns.
        first_variant: u32,
        /// The variants that it lists.
        variants: Box<[Box<str>]>,
    },
    /// A manifest needs this file, relative to the root.
    Entry(Box<str>),
    /// A manifest needs this module, by its dotted name, and perhaps a definition in it.
    EntryPoint {
        /// With dots.
        module: Box<str>,
        /// Qualified.
        name: Option<Box<str>>,
    },
    /// A manifest turns this feature on by default.
    DefaultFeature(Box<str>),
}
