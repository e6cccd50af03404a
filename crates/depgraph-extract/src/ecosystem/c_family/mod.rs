//! C and C++.
//!
//! File edges come from includes alone, which a byte skim finds at either depth. For symbols, the directives and the
//! macros that no grammar can place are read from tokens and blanked, and tree-sitter parses what is left.

mod annotations;
mod calls;
mod declarators;
mod directives;
mod expressions;
mod includes;
mod lexer;
mod lexicon;
mod linkage;
mod lower;
mod operators;
pub(super) mod outline;
mod resolver;
mod search;
mod standard;
mod traits;
mod types;

use depgraph_core::Language;
use memchr::memmem;

use super::{Dialect, Ecosystem, Rules};
use crate::facts::{Builder, Depth};
use crate::syntax::{OverBudget, Parsed};

/// The key of every constructor. No identifier can be spelled so.
const CONSTRUCTOR: &str = "(constructor)";

pub(super) static ECOSYSTEM: Ecosystem = Ecosystem {
    dialects: &[
        Dialect {
            language: Language::C,
            traits: &traits::C,
            lexicon: &lexicon::C_FAMILY,
            extensions: &["c"],
            grammar: Some(|| tree_sitter_c::LANGUAGE.into()),
            extract: |text, depth| extract(text, depth, |_| false),
        },
        Dialect {
            language: Language::C,
            traits: &traits::C,
            lexicon: &lexicon::C_FAMILY,
            extensions: &["h"],
            grammar: Some(|| tree_sitter_cpp::LANGUAGE.into()),
            extract: |text, depth| extract(text, depth, looks_like_cpp),
        },
        Dialect {
            language: Language::Cpp,
            traits: &traits::CPP,
            lexicon: &lexicon::C_FAMILY,
            extensions: &["cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "h++", "inl", "ipp", "tpp"],
            grammar: Some(|| tree_sitter_cpp::LANGUAGE.into()),
            extract: |text, depth| extract(text, depth, |_| true),
        },
    ],
    rules: Rules {
        constructors: &[CONSTRUCTOR],
        is_builtin: standard::is_builtin,
        signatures: include_str!("signatures.txt"),
        overloads_by_type: true,
        implicit_conversions: true,
        templates: true,
        ..Rules::DEFAULT
    },
    tooling: &super::tooling::Tooling::NONE,
    resolver: |workspace, files| Box::new(resolver::Includes::new(workspace, files)),
};

fn extract(text: &str, depth: Depth, is_cpp: fn(&[u8]) -> bool) -> Result<Parsed, OverBudget> {
    let mut builder = Builder::new(text, depth);
    includes::skim(text, &mut builder);
    if depth == Depth::Imports {
        return Ok(Parsed { facts: builder.finish(), parts: Vec::new() });
    }
    let (builder, part) = lower::symbols(text, builder, is_cpp)?;
    Ok(Parsed { facts: builder.finish(), parts: vec![part] })
}

/// Whether a `.h` file needs the C++ grammar. C headers may use its keywords as names.
fn looks_like_cpp(code: &[u8]) -> bool {
    let signs = ["::", "\nnamespace ", "\nclass ", "template <", "template<", "public:", "\nusing ", "virtual "];
    signs.iter().any(|sign| memmem::find(code, sign.as_bytes()).is_some() || code.starts_with(sign.trim().as_bytes()))
}

/// Whether the file at `path` is compiled on its own, not included.
fn is_translation_unit(path: &str) -> bool {
    matches!(crate::path::extension(path), Some("c" | "cc" | "cpp" | "cxx" | "c++"))
}
