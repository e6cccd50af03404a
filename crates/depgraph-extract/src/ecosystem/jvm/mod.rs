//! Java and Kotlin, which share packages.
//!
//! A package is the namespace of the file's scope. A single import is an alias in that scope and a wildcard is a glob,
//! which gives both languages their order: imported by name, then the same package, then wildcards.

mod build;
mod interop;
mod java;
mod kotlin;
mod lexicon;
mod modules;
pub(super) mod outline;
mod resolver;
mod runners;
mod standard;
mod traits;

use depgraph_core::Language;

use super::managed::CONSTRUCTOR;
use super::{Dialect, Ecosystem, Rules};

pub(super) static ECOSYSTEM: Ecosystem = Ecosystem {
    dialects: &[
        Dialect {
            language: Language::Java,
            traits: &traits::JAVA,
            lexicon: &lexicon::JAVA,
            extensions: &["java"],
            grammar: Some(java::language),
            extract: java::extract,
        },
        Dialect {
            language: Language::Kotlin,
            traits: &traits::KOTLIN,
            lexicon: &lexicon::KOTLIN,
            extensions: &["kt"],
            grammar: Some(kotlin::language),
            extract: kotlin::extract,
        },
        Dialect {
            language: Language::Kotlin,
            traits: &traits::KOTLIN,
            lexicon: &lexicon::KOTLIN,
            extensions: &["kts"],
            grammar: Some(kotlin::language),
            extract: kotlin::extract_script,
        },
    ],
    rules: Rules {
        edges_from_names: true,
        methods_hide_inherited: false,
        constructors: &[CONSTRUCTOR],
        lexical_mounts: false,
        implicit_receivers: true,
        is_builtin: |name| standard::BUILTINS.contains(name),
        signatures: include_str!("signatures.txt"),
        parametric_libraries: true,
        overloads_by_type: true,
        functional_interfaces: true,
        types_give_edges: true,
        ..Rules::DEFAULT
    },
    tooling: &runners::TOOLING,
    resolver: |workspace, files| Box::new(resolver::Jvm::new(workspace, files)),
};
