//! C#.
//!
//! `namespace A.B` is two nested scopes, and a `using` is a glob or an alias of the scope that it stands in. A generic
//! type's key carries its arity, as in ``List`1``. The parts of a partial type share a namespace of the type's name.

mod branches;
mod calls;
mod declarations;
mod expressions;
mod lexicon;
mod lower;
mod msbuild;
mod names;
mod patterns;
mod projects;
mod queries;
mod resolver;
mod runners;
mod standard;
mod traits;
mod usings;
mod variables;

use depgraph_core::Language;

use super::managed::CONSTRUCTOR;
use super::{Dialect, Ecosystem, Rules};

pub(super) static ECOSYSTEM: Ecosystem = Ecosystem {
    dialects: &[Dialect {
        language: Language::CSharp,
        traits: &traits::CSHARP,
        lexicon: &lexicon::CSHARP,
        extensions: &["cs"],
        grammar: Some(lower::language),
        extract: lower::extract,
    }],
    rules: Rules {
        edges_from_names: true,
        methods_hide_inherited: false,
        classes_hide_interfaces: true,
        constructors: &[CONSTRUCTOR],
        is_builtin: standard::is_builtin,
        signatures: include_str!("signatures.txt"),
        parametric_libraries: true,
        missing_types_are_foreign: true,
        overloads_by_type: true,
        implicit_conversions: true,
        nullable_references: true,
        types_give_edges: true,
        ..Rules::DEFAULT
    },
    tooling: &runners::TOOLING,
    resolver: |workspace, files| Box::new(resolver::Dotnet::new(workspace, files)),
};
