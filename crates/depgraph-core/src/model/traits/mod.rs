//! What a language is like, as data.
//!
//! Each ecosystem of `depgraph-extract` states its traits once, and every [`File`](crate::File) points at them. An
//! analysis asks for a trait and never for a language, so a new language needs no change to any analysis. Each part
//! has a `NEUTRAL` value that claims nothing special, from which a language states only how it differs.
//!
//! A list of words is one string, with a space between each two.

mod access;
mod calls;
mod conformance;
mod failures;
mod loading;
mod members;
mod testing;

pub use access::{Access, ModuleReach, Privacy};
pub use calls::{Calls, Overload};
pub use conformance::{Conformance, Overriding, Structural, Unimplemented};
pub use failures::{Checking, Conditions, Errors, Failures, Handlers, MissingName, Probe};
pub use loading::{ImportEffect, ImportScope, Initializers, Loading, PackageFiles, Start};
pub use members::{Annotations, ConventionalMethods, Members, Provider};
pub use testing::{Doctests, TestFiles, Testing};

use super::language::Language;

/// What the analyses need to know of one language.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::struct_excessive_bools, reason = "independent traits")]
pub struct Traits {
    /// One language for all that can call each other. With none, it stands alone.
    pub family: Option<Language>,
    /// The names of the manifests and lock files that concern only its family. A `*` stands for any text.
    pub manifests: &'static [&'static str],
    /// Whether it is built into libraries that a program in any language may load.
    pub is_native: bool,
    /// Whether its build scripts make assets that a program in any language may serve.
    pub builds_assets: bool,
    /// The tool that compiles the C files in a package's folder along with the package.
    pub native_bridge: Option<&'static str>,
    /// Whether the compiler keeps a package's interface, while edges lead past it to the defining file.
    pub enforces_interfaces: bool,
    /// Whether a running program can read the documentation of a definition.
    pub has_docstrings: bool,
    /// Whether libraries act on annotations in comments.
    pub annotates_in_comments: bool,
    /// What an import does, and what runs on load.
    pub loading: Loading,
    /// What a test runner takes.
    pub testing: Testing,
    /// Which members exist, or are called, with no line to show it.
    pub members: Members,
    /// What visibility and `static` mean.
    pub access: Access,
    /// What a type must have in order to be used as another.
    pub conformance: Conformance,
    /// Which arguments a function accepts.
    pub calls: Calls,
    /// How a use of something missing fails, and how code allows for that.
    pub failures: Failures,
}

impl Traits {
    /// Those of a file that no ecosystem has described.
    pub const NEUTRAL: Self = Self {
        family: None,
        manifests: &[],
        is_native: false,
        builds_assets: false,
        native_bridge: None,
        enforces_interfaces: false,
        has_docstrings: false,
        annotates_in_comments: false,
        loading: Loading::NEUTRAL,
        testing: Testing::NEUTRAL,
        members: Members::NEUTRAL,
        access: Access::NEUTRAL,
        conformance: Conformance::NEUTRAL,
        calls: Calls::NEUTRAL,
        failures: Failures::NEUTRAL,
    };

    /// Whether what a file defines is declared again in a header, which its users include.
    pub fn has_headers(&self) -> bool {
        self.loading.import == ImportEffect::PastesHeader
    }

    /// Whether a file called `name` is one of its manifests.
    pub fn has_manifest(&self, name: &str) -> bool {
        self.manifests.iter().any(|pattern| match pattern.split_once('*') {
            Some((start, end)) => name.starts_with(start) && name.ends_with(end),
            None => name == *pattern,
        })
    }
}

impl Default for &'static Traits {
    fn default() -> Self {
        &Traits::NEUTRAL
    }
}

/// Whether some row that lists `ty` lists `member` too, or `None` if no row lists `ty`.
fn look_up(table: &[(&str, &str)], ty: &str, member: &str) -> Option<bool> {
    let lists = |list: &str, word: &str| list.split_whitespace().any(|listed| listed == word);
    table.iter().filter(|(types, _)| lists(types, ty)).map(|(_, members)| lists(members, member)).max()
}
