//! What differs between languages. The rules and repairs read a file's [`Profile`], and never ask for its language.
//!
//! `profile` says what each entry means and what it is by default. Each language's file lists the entries in which it
//! differs, with the few functions that they name. A language gets findings with no entry at all. It gets repairs of
//! chains with a [`Writer`], and of cycles and hubs with [`Modules::moves_definitions`](profile::Modules).

mod ecma;
mod go;
mod java;
mod others;
mod profile;
mod python;
mod rust;

use depgraph_core::Language;

pub(crate) use self::profile::{Mocks, Profile, QUERY_METHODS, SortedImports, Typing, UnwrittenMembers, Writer};

pub(crate) fn profile(language: Language) -> &'static Profile {
    match language {
        Language::CSharp => &others::CSHARP,
        Language::Go => &go::GO,
        Language::Java => &java::JAVA,
        Language::JavaScript => &ecma::JAVASCRIPT,
        Language::Kotlin => &others::KOTLIN,
        Language::Php => &others::PHP,
        Language::Python => &python::PYTHON,
        Language::Ruby => &others::RUBY,
        Language::Rust => &rust::RUST,
        Language::Astro | Language::Svelte | Language::Vue => &ecma::COMPONENT,
        Language::TypeScript => &ecma::TYPESCRIPT,
        _ => &profile::DEFAULT,
    }
}
