//! TypeScript, JavaScript, and the components of Vue, Svelte and Astro.

mod component;
mod extract;
mod flow;
mod lexer;
mod lexicon;
mod lower;
pub(super) mod outline;
mod pins;
mod repair;
mod request;
mod resolve;
mod runners;
mod skim;
mod standard;
mod tokens;
mod traits;

use depgraph_core::Language;

use self::component::Framework;
use super::{Dialect, Ecosystem, Rules};
use crate::facts::Span;

/// Which grammar reads a script.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Syntax {
    /// With JSX, and perhaps Flow.
    JavaScript,
    TypeScript,
    Tsx,
}

impl Syntax {
    fn is_typed(self) -> bool {
        self != Self::JavaScript
    }

    fn has_jsx(self) -> bool {
        self != Self::TypeScript
    }
}

/// A whole file, or one block of a component.
#[derive(Clone, Copy)]
struct Script {
    span: Span,
    syntax: Syntax,
}

pub(super) static ECOSYSTEM: Ecosystem = Ecosystem {
    dialects: &[
        Dialect {
            language: Language::TypeScript,
            traits: &traits::TYPESCRIPT,
            lexicon: &lexicon::TYPESCRIPT,
            extensions: &["ts", "mts", "cts"],
            grammar: Some(|| tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into()),
            extract: |source, depth| extract::module(source, depth, Syntax::TypeScript),
        },
        Dialect {
            language: Language::TypeScript,
            traits: &traits::TYPESCRIPT,
            lexicon: &lexicon::TYPESCRIPT,
            extensions: &["tsx"],
            grammar: Some(|| tree_sitter_typescript::LANGUAGE_TSX.into()),
            extract: |source, depth| extract::module(source, depth, Syntax::Tsx),
        },
        Dialect {
            language: Language::JavaScript,
            traits: &traits::JAVASCRIPT,
            lexicon: &lexicon::JAVASCRIPT,
            extensions: &["js", "jsx", "mjs", "cjs"],
            grammar: Some(|| tree_sitter_javascript::LANGUAGE.into()),
            extract: |source, depth| extract::module(source, depth, Syntax::JavaScript),
        },
        Dialect {
            language: Language::Vue,
            traits: &traits::COMPONENT,
            lexicon: &lexicon::VUE,
            extensions: &["vue"],
            grammar: Some(|| tree_sitter_typescript::LANGUAGE_TSX.into()),
            extract: |source, depth| extract::component(source, depth, Framework::Vue),
        },
        Dialect {
            language: Language::Svelte,
            traits: &traits::COMPONENT,
            lexicon: &lexicon::SVELTE,
            extensions: &["svelte"],
            grammar: Some(|| tree_sitter_typescript::LANGUAGE_TSX.into()),
            extract: |source, depth| extract::component(source, depth, Framework::Svelte),
        },
        Dialect {
            language: Language::Astro,
            traits: &traits::COMPONENT,
            lexicon: &lexicon::TYPESCRIPT,
            extensions: &["astro"],
            grammar: Some(|| tree_sitter_typescript::LANGUAGE_TSX.into()),
            extract: |source, depth| extract::component(source, depth, Framework::Astro),
        },
    ],
    rules: Rules {
        structural_interfaces: true,
        modules_escape: true,
        declares_exports: true,
        constructors: &["constructor"],
        is_builtin: standard::is_global,
        signatures: include_str!("signatures.txt"),
        ..Rules::DEFAULT
    },
    tooling: &pins::TOOLING,
    resolver: |workspace, files| Box::new(resolve::Modules::new(workspace, files)),
};
