//! Ruby.
//!
//! Each class or module body is a scope in a namespace that every reopening shares. A constant is looked up through
//! the bodies around it, then the ancestors of the innermost, then the top level. A call with no receiver is a member
//! of `self`.

mod calls;
mod definitions;
mod expressions;
mod gems;
mod lexicon;
mod lower;
mod macros;
mod narrowing;
mod nesting;
pub(super) mod outline;
mod patches;
mod pins;
mod requires;
mod resolver;
mod runners;
mod standard;
mod traits;

use depgraph_core::Language;

use super::{Dialect, Ecosystem, Rules};

pub(super) static ECOSYSTEM: Ecosystem = Ecosystem {
    dialects: &[Dialect {
        language: Language::Ruby,
        traits: &traits::RUBY,
        lexicon: &lexicon::RUBY,
        extensions: &["rb", "rake", "gemspec", "ru", "Rakefile"],
        grammar: Some(|| tree_sitter_ruby::LANGUAGE.into()),
        extract: lower::extract,
    }],
    rules: Rules {
        edges_from_names: true,
        lazy_in_functions: true,
        inherited_last: true,
        separator: "::",
        constructors: &["initialize"],
        is_builtin: standard::is_builtin,
        types_give_edges: true,
        ..Rules::DEFAULT
    },
    tooling: &pins::TOOLING,
    resolver: |workspace, files| Box::new(resolver::Project::new(workspace, files)),
};
