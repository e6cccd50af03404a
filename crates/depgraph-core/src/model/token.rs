//! The tokens by which two versions of a file are compared.

use std::ops::Range;

/// A piece of source that means something: no comment, and no matter of layout. It is opaque: `depgraph-extract` makes
/// tokens, and `depgraph-impact` compares them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Token {
    /// Where it is, in the same offsets as [`Symbol::span`](crate::Symbol::span).
    #[doc(hidden)]
    pub span: Range<u32>,
    /// Equal for two tokens that mean the same. Where indentation has meaning, it counts.
    #[doc(hidden)]
    pub fingerprint: u64,
    /// The number of the statement around it, if that only wires names together and runs nothing: an import, a
    /// package clause, the header of a Rust `impl`.
    #[doc(hidden)]
    pub wiring: Option<u32>,
}

impl Token {
    /// A token at `span` that is part of no import.
    #[doc(hidden)]
    pub fn new(span: Range<u32>, fingerprint: u64) -> Self {
        Self { span, fingerprint, wiring: None }
    }
}
