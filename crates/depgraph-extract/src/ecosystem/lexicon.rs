//! What a language's text means where its syntax tree does not say, as `tokens` needs it to compare two versions.

use std::ops::Range;

use crate::sketch::TermKinds;
use crate::syntax::SyntaxNode;

/// Which layout, comments and words of one language carry meaning.
#[expect(clippy::struct_excessive_bools, reason = "independent rules")]
pub(crate) struct Lexicon {
    /// The quotes that all mean the same, longest first.
    pub quotes: &'static [&'static str],
    /// Whether CRLF stays in a string. Most compilers read it as LF.
    pub keeps_carriage_returns: bool,
    /// Whether blocks and statements go by indentation.
    pub indents: bool,
    pub has_optional_semicolons: bool,
    /// Whether a last comma in a call gives a macro another argument.
    pub counts_empty_arguments: bool,
    /// Whether a list that ends on a new line is refused without a last comma.
    pub needs_last_comma: bool,
    /// Whether what stands outside the tags of code is printed, white space included.
    pub prints_outside_tags: bool,
    /// Whether a node calls a macro that may turn its arguments into a string, spaces and all.
    pub may_stringify: fn(SyntaxNode, &str) -> bool,
    pub comments: Comments,
    pub imports: Imports,
    /// The node kinds of calls, strings and the rest, for the descriptions of frameworks.
    pub terms: TermKinds,
}

impl Lexicon {
    pub(crate) const DEFAULT: Self = Self {
        quotes: &[],
        keeps_carriage_returns: false,
        indents: false,
        has_optional_semicolons: false,
        counts_empty_arguments: false,
        needs_last_comma: false,
        prints_outside_tags: false,
        may_stringify: |_, _| false,
        comments: Comments::DEFAULT,
        imports: Imports::DEFAULT,
        terms: &[],
    };
}

/// Which comments a compiler, a runner or a library reads.
pub(crate) struct Comments {
    /// How such a comment starts, after its marker.
    pub openings: &'static [&'static str],
    /// What it may have anywhere, in lower case and with `_` for `-`.
    pub signs: &'static [&'static str],
    pub tags: Tags,
    /// Documentation tags whose mere presence is read.
    pub marker_tags: &'static [&'static str],
    /// Documentation tags whose whole line is read.
    pub line_tags: &'static [&'static str],
    /// Whether the types in documentation tags are read.
    pub has_typed_tags: bool,
    /// Whether a blank line parts a comment from the declaration that it would govern.
    pub must_adjoin: bool,
    /// How the names of the functions start whose comments give their expected output.
    pub example_prefix: Option<&'static str>,
    /// The import that makes code of the comments before it.
    pub preamble_import: Option<&'static str>,
    /// The parts of a file whose documentation a macro receives, sorted and disjoint.
    pub macro_inputs: fn(SyntaxNode, &str) -> Vec<Range<usize>>,
}

impl Comments {
    pub(crate) const DEFAULT: Self = Self {
        openings: &[],
        signs: &[],
        tags: Tags::Nowhere,
        marker_tags: &[],
        line_tags: &[],
        has_typed_tags: false,
        must_adjoin: false,
        example_prefix: None,
        preamble_import: None,
        macro_inputs: |_, _| Vec::new(),
    };
}

/// Where in a comment an unknown `@tag` is meant for a tool.
#[derive(Clone, Copy)]
pub(crate) enum Tags {
    Nowhere,
    AtLineStart,
    InDocBlocks,
    Anywhere,
}

/// How an import is written. A path is the words that stand for one imported thing.
pub(crate) struct Imports {
    /// Whether a node is a statement that only imports or re-exports.
    pub is_statement: fn(SyntaxNode) -> bool,
    /// Whether they are lines for the preprocessor, which the grammar is not shown.
    pub are_directives: bool,
    /// Which of a statement's words are the list of what it imports.
    pub list: fn(&[&str]) -> Range<usize>,
    pub paths: Paths,
    /// Whether a path brings in names that it does not list.
    pub is_namespace: fn(&[&str]) -> bool,
    /// The word that a path binds, given also the words before the list.
    pub binds: for<'a> fn(&[&str], &[&'a str]) -> Option<&'a str>,
}

impl Imports {
    pub(crate) const DEFAULT: Self = Self {
        is_statement: |_| false,
        are_directives: false,
        list: |words| 0..words.len(),
        paths: Paths::Commas,
        is_namespace: |_| false,
        binds: |_, path| path.last().copied(),
    };
}

/// How a list falls into paths.
#[derive(Clone, Copy)]
pub(crate) enum Paths {
    One,
    /// Each ends with a string.
    Strings,
    /// Commas part them, and braces share a start.
    Commas,
}
