//! The languages, by name. What each is like is in its traits.

use borsh::{BorshDeserialize, BorshSerialize};

/// The language of a source file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Language {
    C,
    Cpp,
    CSharp,
    Go,
    Java,
    JavaScript,
    Kotlin,
    Php,
    Python,
    Ruby,
    Rust,
    Svelte,
    TypeScript,
    Vue,
    Astro,
    /// No source code, but a template or other file that a framework reads. It is listed, and never scored.
    Resource,
}

impl Language {
    /// The lower-case name used in JSON.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::C => "c",
            Self::Cpp => "cpp",
            Self::CSharp => "csharp",
            Self::Go => "go",
            Self::Java => "java",
            Self::JavaScript => "javascript",
            Self::Kotlin => "kotlin",
            Self::Php => "php",
            Self::Python => "python",
            Self::Ruby => "ruby",
            Self::Rust => "rust",
            Self::Svelte => "svelte",
            Self::TypeScript => "typescript",
            Self::Vue => "vue",
            Self::Astro => "astro",
            Self::Resource => "resource",
        }
    }
}
