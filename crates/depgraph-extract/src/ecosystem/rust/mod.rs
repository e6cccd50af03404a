//! Rust. Cargo's targets and `mod` declarations give each file its place in a crate, and an edge leads to the file
//! that defines each item named, after following `use`.

mod attributes;
mod calls;
mod expressions;
mod formats;
mod generated;
mod imports;
mod items;
mod lexicon;
mod lower;
mod macro_rules;
mod macros;
mod manifest;
mod modules;
pub(super) mod outline;
mod patterns;
mod pins;
mod repair;
mod resolver;
mod runners;
mod scan;
mod standard;
mod textual;
mod tokens;
mod traits;
mod types;
mod variables;

use depgraph_core::Language;

use super::{Dialect, Ecosystem, Rules};
use crate::facts::Spaces;

pub(super) static ECOSYSTEM: Ecosystem = Ecosystem {
    dialects: &[Dialect {
        language: Language::Rust,
        traits: &traits::RUST,
        lexicon: &lexicon::RUST,
        extensions: &["rs"],
        grammar: Some(|| tree_sitter_rust::LANGUAGE.into()),
        extract: |source, _| lower::extract(source),
    }],
    rules: Rules {
        edges_from_names: true,
        explicit_receiver: true,
        uses_decide_results: true,
        overloads_by_type: true,
        macros_add_members: true,
        module_spaces: Spaces::TYPE,
        separator: "::",
        is_builtin: standard::is_in_prelude,
        signatures: include_str!("signatures.txt"),
        ..Rules::DEFAULT
    },
    tooling: &pins::TOOLING,
    resolver: |workspace, files| Box::new(resolver::RustResolver::new(workspace, files)),
};
