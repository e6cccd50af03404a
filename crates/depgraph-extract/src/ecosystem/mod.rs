//! The languages. Each folder lowers syntax to facts, and locates modules from manifests.
//!
//! This file is the registry, the only one that names them all. What they are built on must not depend on it:
//! `lexicon`, `dialect` and `location`, then the workspace, then `contract`.

#[cfg(feature = "c-family")]
mod c_family;
mod contract;
mod dialect;
#[cfg(feature = "dotnet")]
mod dotnet;
#[cfg(feature = "ecma")]
mod ecma;
#[cfg(test)]
mod equivalence;
#[cfg(feature = "go")]
mod go;
#[cfg(feature = "jvm")]
mod jvm;
pub(crate) mod lexicon;
mod location;
#[cfg(any(feature = "dotnet", feature = "jvm"))]
mod managed;
#[cfg(feature = "php")]
mod php;
#[cfg(feature = "python")]
mod python;
#[cfg(feature = "ruby")]
mod ruby;
#[cfg(feature = "rust")]
mod rust;
pub(crate) mod tooling;
mod words;

use std::sync::LazyLock;

use depgraph_core::Language;
use depgraph_core::traits::Traits;
use rustc_hash::FxHashMap;

pub use contract::Wanted;
pub(crate) use contract::{AutoImport, Ecosystem, Miss, Mount, Resolver};
pub(crate) use dialect::{Dialect, Reader, Rules};
pub(crate) use location::{Location, Place, Places};
pub(crate) use words::Words;

use crate::outline::Outliner;
use crate::path;

pub(crate) static ECOSYSTEMS: &[&Ecosystem] = &[
    #[cfg(feature = "c-family")]
    &c_family::ECOSYSTEM,
    #[cfg(feature = "dotnet")]
    &dotnet::ECOSYSTEM,
    #[cfg(feature = "ecma")]
    &ecma::ECOSYSTEM,
    #[cfg(feature = "go")]
    &go::ECOSYSTEM,
    #[cfg(feature = "jvm")]
    &jvm::ECOSYSTEM,
    #[cfg(feature = "php")]
    &php::ECOSYSTEM,
    #[cfg(feature = "python")]
    &python::ECOSYSTEM,
    #[cfg(feature = "ruby")]
    &ruby::ECOSYSTEM,
    #[cfg(feature = "rust")]
    &rust::ECOSYSTEM,
];

/// Every kind of source file with its Cargo feature, so that a build without a grammar can say what it left out.
const FEATURES: &[(&str, &[&str])] = &[
    ("c-family", &["c", "h", "cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "h++", "inl", "ipp", "tpp"]),
    ("dotnet", &["cs"]),
    ("ecma", &["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs", "vue", "svelte", "astro"]),
    ("go", &["go"]),
    ("jvm", &["java", "kt", "kts"]),
    ("php", &["php", "phtml"]),
    ("python", &["py", "pyi"]),
    ("ruby", &["rb", "rake", "gemspec", "ru", "Rakefile"]),
    ("rust", &["rs"]),
];

fn type_of(path: &str) -> Option<&str> {
    path::extension(path).or_else(|| Some(path::name(path)).filter(|name| name.starts_with(char::is_uppercase)))
}

/// The reader for `path`, if it is source code of a language in this build.
pub(crate) fn reader(path: &str) -> Option<Reader> {
    static READERS: LazyLock<FxHashMap<&str, Reader>> = LazyLock::new(|| {
        let mut readers = FxHashMap::default();
        for (ecosystem, Ecosystem { dialects, rules, .. }) in ECOSYSTEMS.iter().enumerate() {
            for dialect in *dialects {
                readers.extend(
                    dialect.extensions.iter().map(|&extension| (extension, Reader { ecosystem, dialect, rules })),
                );
            }
        }
        readers
    });
    READERS.get(type_of(path)?).copied()
}

/// The traits of every language in this build.
pub(crate) fn all_traits() -> impl Iterator<Item = &'static Traits> {
    ECOSYSTEMS.iter().flat_map(|ecosystem| ecosystem.dialects).map(|dialect| dialect.traits)
}

/// How the files of a language are outlined.
pub(crate) fn outliner(language: Language) -> &'static Outliner {
    match language {
        #[cfg(feature = "c-family")]
        Language::C | Language::Cpp => &c_family::outline::OUTLINER,
        #[cfg(feature = "ecma")]
        Language::Astro | Language::JavaScript | Language::Svelte | Language::TypeScript | Language::Vue => {
            &ecma::outline::OUTLINER
        }
        #[cfg(feature = "go")]
        Language::Go => &go::outline::OUTLINER,
        #[cfg(feature = "jvm")]
        Language::Java | Language::Kotlin => &jvm::outline::OUTLINER,
        #[cfg(feature = "python")]
        Language::Python => &python::outline::OUTLINER,
        #[cfg(feature = "ruby")]
        Language::Ruby => &ruby::outline::OUTLINER,
        #[cfg(feature = "rust")]
        Language::Rust => &rust::outline::OUTLINER,
        _ => &Outliner::DEFAULT,
    }
}

/// The Cargo feature that reads `path`, if it is source code.
pub(crate) fn feature(path: &str) -> Option<&'static str> {
    let extension = type_of(path)?;
    FEATURES.iter().find(|(_, extensions)| extensions.contains(&extension)).map(|&(feature, _)| feature)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_dialects_of_an_ecosystem_are_one_family_and_one_feature() {
        for Ecosystem { dialects, .. } in ECOSYSTEMS {
            let family = dialects[0].traits.family;
            assert!(dialects.iter().any(|dialect| Some(dialect.language) == family), "{:?}", dialects[0].language);
            assert!(dialects.iter().all(|dialect| dialect.traits.family == family), "{family:?}");
            let extensions: Vec<&str> = dialects.iter().flat_map(|dialect| dialect.extensions).copied().collect();
            let is_listed = |listed: &[&str]| extensions.iter().all(|extension| listed.contains(extension));
            assert!(FEATURES.iter().any(|(_, listed)| is_listed(listed)), "{extensions:?}");
        }
    }
}
