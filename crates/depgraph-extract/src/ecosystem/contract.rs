//! What an ecosystem tells the linker. The linker never asks which language a file is in.

use std::borrow::Cow;
use std::collections::BTreeSet;

use depgraph_core::{File, FileId, Package};

use super::dialect::{Dialect, Rules};
use super::location::{Location, Place, Places};
use super::tooling::Tooling;
use crate::facts::{DefId, Import, ScopeId, Spaces};
use crate::workspace::Workspace;

/// Languages that import each other, and so share a resolver.
pub(crate) struct Ecosystem {
    pub dialects: &'static [Dialect],
    pub rules: Rules,
    pub tooling: &'static Tooling,
    /// Reads the manifests, given the ecosystem's files in path order.
    pub resolver: for<'w> fn(&'w Workspace<'w>, &'w [FileId]) -> Box<dyn Resolver + 'w>,
}

/// A member that no source line declares, found when `parent` has nothing else of that name: a Python submodule.
pub(crate) struct Mount {
    pub parent: Place,
    pub name: String,
    pub spaces: Spaces,
    pub child: Place,
}

/// An import that a framework lets a file leave out.
pub(crate) struct AutoImport {
    pub module: FileId,
    /// The name under which the module exports it.
    pub export: String,
    /// Where the file uses it.
    pub at: u32,
    pub line: u32,
    /// The source there.
    pub text: String,
    /// Whether that is in markup, where the facts have only the names that the file declares.
    pub in_markup: bool,
}

/// A path that did not lead to a definition.
pub(crate) struct Miss<'a> {
    pub file: FileId,
    /// The keys, after the specifier or namespace that the path starts from, if it has one.
    pub path: &'a [&'a str],
    /// How many of them resolved.
    pub found: usize,
    /// Whether the first key is an absolute namespace, and not a name that was looked up.
    pub starts_with_namespace: bool,
    /// Whether it is the path of an import statement.
    pub imported: bool,
    /// Whether it passes through an alias or glob of something outside the tree, which may supply the rest.
    pub foreign: bool,
}

/// An import that is to be written. Neither of its files need exist yet.
#[derive(Clone, Copy, Debug)]
pub struct Wanted<'a> {
    /// The file whose settings and habits count: the importer, or the one that its code comes from.
    pub model: FileId,
    /// The path of the importer.
    pub from: &'a str,
    /// The path of what it imports.
    pub to: &'a str,
    /// The specifier of the `model` that it takes the place of, if any.
    pub like: Option<&'a str>,
}

/// An ecosystem's knowledge of one tree. Every answer must be the same whatever the order of the calls.
pub(crate) trait Resolver: Send + Sync {
    fn locate(&self, file: FileId, import: &Import) -> Location;

    /// The path of a file that `specifier` would lead to in `file`. Only a language whose imports are edited needs it.
    fn find(&self, _file: FileId, _specifier: &str) -> Option<String> {
        None
    }

    /// The module of an import as the project would write it. `None` if the importer cannot name it.
    fn specifier(&self, _wanted: &Wanted<'_>) -> Option<String> {
        None
    }

    /// Sets `test`, `entry`, `unit` and `initializer`, on top of what the facts' flags gave. A unit's number need be
    /// unique only within the ecosystem.
    fn describe(&self, id: FileId, file: &mut File);

    /// Whether a framework or a test runner loads the file because of its name or place.
    fn is_loaded_by_convention(&self, _file: FileId) -> bool {
        false
    }

    /// The workspace members.
    fn packages(&self) -> Vec<Package> {
        Vec::new()
    }

    /// The namespace of a scope, where that takes more than one file to know. Otherwise it is the facts' own.
    fn namespace(&self, _file: FileId, _scope: ScopeId) -> Option<Cow<'_, str>> {
        None
    }

    fn mounts(&self) -> Vec<Mount> {
        Vec::new()
    }

    /// Searched like globs of the file scope, after its own: C#'s global usings.
    fn outer_scopes(&self, _file: FileId) -> Places {
        Places::new()
    }

    /// Where a bare name is looked up before the scopes around it: the crate's root, for a `use` of Rust 2015.
    fn path_roots(&self, _file: FileId, _spaces: Spaces) -> Places {
        Places::new()
    }

    /// The last resort for a bare name: a crate, a macro in textual scope, a top-level Java package.
    fn prelude(&self, _file: FileId, _key: &str, _spaces: Spaces) -> Places {
        Places::new()
    }

    /// Whether `from` can see what `to` puts in a shared namespace. Of several definitions, those of the lowest
    /// rank win. This is where build tags, projects and modules that reuse a package name come in.
    fn rank(&self, _from: FileId, _to: FileId) -> Option<u8> {
        Some(0)
    }

    /// Whether a glob in `from` passes on what `to` keeps from globs.
    fn sees_private(&self, _from: (FileId, ScopeId), _to: (FileId, ScopeId)) -> bool {
        false
    }

    /// Chooses which of several definitions of one name get a file edge.
    fn narrow(&self, _from: FileId, _definitions: &mut Vec<(FileId, DefId)>) {}

    /// Says whether a path that leads nowhere is [`Location::External`] or [`Location::Unresolved`], or is not worth
    /// a report. Asked only where edges come from names.
    fn classify(&self, _miss: &Miss<'_>) -> Location {
        Location::Nothing
    }

    /// The words of what an import pastes into its file, where that is no source file itself.
    fn pasted_words(&self, _location: &Location) -> BTreeSet<String> {
        BTreeSet::new()
    }

    /// The uses in a file of what it need not import, in order. For the rest, [`prelude`](Self::prelude) finds the same.
    fn auto_imports(&self, _file: FileId) -> Vec<AutoImport> {
        Vec::new()
    }

    /// Whether a scope is the body of a type that is defined outside the tree, and only adds to it.
    fn is_patch(&self, _file: FileId, _body: ScopeId) -> bool {
        false
    }

    /// Whether the file is loaded only to run a task, so that other files work without what it patches.
    fn is_task(&self, _file: FileId) -> bool {
        false
    }

    /// Whether the file only describes other code to a type checker, and is never loaded.
    fn is_declaration_file(&self, _file: FileId) -> bool {
        false
    }

    /// Whether the compiler drops the file's imports that only types use.
    fn erases_imports(&self, _file: FileId) -> bool {
        false
    }
}
