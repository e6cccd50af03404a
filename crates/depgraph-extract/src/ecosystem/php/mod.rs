//! PHP.
//!
//! A file alone decides which class a name means, so lowering turns it into a member of an absolute namespace. A bare
//! function or constant is looked up through scopes: its namespace, then the global one around it.

mod calls;
mod composer;
mod definitions;
mod docblocks;
mod expressions;
mod includes;
mod lexicon;
mod lower;
mod names;
mod pins;
mod resolver;
mod runners;
mod standard;
mod trait_use;
mod traits;
mod variables;

use depgraph_core::Language;

use super::{Dialect, Ecosystem, Rules};

pub(super) static ECOSYSTEM: Ecosystem = Ecosystem {
    dialects: &[Dialect {
        language: Language::Php,
        traits: &traits::PHP,
        lexicon: &lexicon::PHP,
        extensions: &["php", "phtml"],
        grammar: Some(|| tree_sitter_php::LANGUAGE_PHP.into()),
        extract: lower::extract,
    }],
    rules: Rules {
        edges_from_names: true,
        ignores_case: true,
        separator: "\\",
        constructors: &["__construct"],
        is_builtin: standard::is_builtin,
        signatures: include_str!("signatures.txt"),
        ..Rules::DEFAULT
    },
    tooling: &pins::TOOLING,
    resolver: |workspace, files| Box::new(resolver::Project::new(workspace, files)),
};
