//! The tokens by which two versions of a file are compared.

use std::ops::{Deref, Range};

use super::context::Context;

/// What a diff needs of one file beyond the graph: its tokens in order, and what else the same parse shows.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tokens {
    list: Vec<Token>,
    /// What decides whether a line of the file can fail.
    #[doc(hidden)]
    pub context: Context,
}

impl Tokens {
    /// Those of one file.
    #[doc(hidden)]
    pub fn new(list: Vec<Token>, context: Context) -> Self {
        Self { list, context }
    }
}

impl Deref for Tokens {
    type Target = [Token];

    fn deref(&self) -> &[Token] {
        &self.list
    }
}

/// A piece of source that can mean something: no prose in a comment, and no matter of layout. It is opaque:
/// `depgraph-extract` makes tokens, and `depgraph-impact` compares them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Token {
    /// Where it is, in the same offsets as [`Symbol::span`](crate::Symbol::span).
    #[doc(hidden)]
    pub span: Range<u32>,
    /// Equal for two tokens that mean the same. Where indentation has meaning, it counts.
    #[doc(hidden)]
    pub fingerprint: u64,
    /// A hash of its place in the syntax tree. With `depth`, it tells apart the same words that parse differently.
    #[doc(hidden)]
    pub syntax: u64,
    /// How many nodes of the syntax tree are around it.
    #[doc(hidden)]
    pub depth: u32,
    /// What it is for: one of the constants of this type.
    #[doc(hidden)]
    pub role: u8,
    /// The name that an import binds. With none, it is there for what it does, or may bind anything.
    #[doc(hidden)]
    pub binds: Option<Box<str>>,
    /// Whether other files get an import too.
    #[doc(hidden)]
    pub exported: bool,
}

#[doc(hidden)]
impl Token {
    /// Ordinary code.
    pub const CODE: u8 = 0;
    /// One thing that a statement imports. The span is the statement's, and the fingerprint says where it is from.
    pub const IMPORT: u8 = 1;
    /// The same for all the names of a namespace, which hide none that the file declares or imports by name.
    pub const NAMESPACE_IMPORT: u8 = 2;
    /// Part of the header of a Rust `impl`. What it means is in the `syntax` of the members.
    pub const HEADER: u8 = 3;
    /// A line of a comment that a compiler, a runner or a library reads, and that may bear on all the code around it.
    pub const DIRECTIVE: u8 = 4;
    /// A line of a comment that is read too, and bears only on the definition after it.
    pub const ANNOTATION: u8 = 5;
    /// Documentation that the program can read.
    pub const DOCSTRING: u8 = 6;
    /// Documentation that a runner can execute. It repeats an annotation or a docstring.
    pub const DOCTEST: u8 = 7;
    /// Says that the text has a syntax error, so that nothing in it can be shown to be mere layout.
    pub const UNPARSED: u8 = 8;

    /// A token at `span`, outside any syntax tree.
    pub fn new(span: Range<u32>, fingerprint: u64, role: u8) -> Self {
        Self { span, fingerprint, syntax: 0, depth: 0, role, binds: None, exported: false }
    }
}
