//! Go. A package is a namespace that the files of one folder share, and an edge leads to the file that declares each
//! package-level name used.

mod constraint;
mod definitions;
mod expressions;
mod functions;
mod imports;
mod lexicon;
mod literals;
mod lower;
mod manifest;
pub(super) mod outline;
mod pins;
mod repair;
mod resolver;
mod runners;
mod standard;
mod traits;
mod variables;

use depgraph_core::Language;

use super::{Dialect, Ecosystem, Rules};

pub(super) static ECOSYSTEM: Ecosystem = Ecosystem {
    dialects: &[Dialect {
        language: Language::Go,
        traits: &traits::GO,
        lexicon: &lexicon::GO,
        extensions: &["go"],
        grammar: Some(|| tree_sitter_go::LANGUAGE.into()),
        extract: |source, _| lower::extract(source),
    }],
    rules: Rules {
        edges_from_names: true,
        structural_interfaces: true,
        explicit_receiver: true,
        is_builtin: standard::is_predeclared,
        signatures: include_str!("signatures.txt"),
        typed_libraries: true,
        ..Rules::DEFAULT
    },
    tooling: &pins::TOOLING,
    resolver: |workspace, files| Box::new(resolver::GoResolver::new(workspace, files)),
};
