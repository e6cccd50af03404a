//! What an ecosystem tells the linker. The linker never asks which language a file is in.

use std::borrow::Cow;

use depgraph_core::traits::Traits;
use depgraph_core::{File, FileId, Language, Origin, Package, UnresolvedReason};
use smallvec::SmallVec;

use crate::facts::{DefId, Depth, FileFacts, Import, ScopeId, Spaces};
use crate::syntax::OverBudget;
use crate::workspace::Workspace;

/// Languages that import each other, and so share a resolver.
pub(crate) struct Ecosystem {
    pub dialects: &'static [Dialect],
    pub rules: Rules,
    /// Reads the manifests, given the ecosystem's files in path order.
    pub resolver: for<'w> fn(&'w Workspace<'w>, &'w [FileId]) -> Box<dyn Resolver + 'w>,
}

/// One way of reading a file.
pub(crate) struct Dialect {
    pub language: Language,
    /// What the analyses need to know of the language. It travels with each file of the graph.
    pub traits: &'static Traits,
    /// Without the dot. Each also stands in the table of `ecosystem/mod.rs`. An entry that starts with a capital
    /// is a whole file name.
    pub extensions: &'static [&'static str],
    /// The grammar that tokenises the file.
    pub grammar: fn() -> tree_sitter::Language,
    pub extract: fn(&str, Depth) -> Result<FileFacts, OverBudget>,
}

/// How names behave.
#[expect(clippy::struct_excessive_bools, reason = "independent rules")]
pub(crate) struct Rules {
    /// Whether naming a definition, by a path alone, gives an edge to its file. Members never do.
    /// Otherwise only imports give edges, and the file graph needs only [`Depth::Imports`].
    pub edges_from_names: bool,
    /// Whether such an edge is `lazy` when the name stands inside a function.
    pub lazy_in_functions: bool,
    /// Whether inherited members are searched after all the enclosing scopes but the file, not with their own.
    pub inherited_last: bool,
    /// Whether a type can satisfy an interface without saying so.
    pub structural_interfaces: bool,
    /// Whether a method hides inherited ones of its name. Where overloads exist, it does not.
    pub methods_hide_inherited: bool,
    /// Whether a method called through its type takes the receiver as its first argument.
    pub explicit_receiver: bool,
    /// Whether a module that is used as a value, and not to name a member, is a use of all its exports.
    pub modules_escape: bool,
    /// Whether a module says what it exports. Otherwise the modules and globs that it imports are not taken to be.
    pub declares_exports: bool,
    /// Whether a bare name finds the resolver's mounts on the scopes around it.
    pub lexical_mounts: bool,
    /// Whether a bare name may be an extension of a type around it, or of what the function around it extends.
    pub implicit_receivers: bool,
    /// The spaces in which an alias of a file or namespace is found.
    pub module_spaces: Spaces,
    /// Whether names match whatever their ASCII case. Scopes then give their namespaces in lower case.
    pub ignores_case: bool,
    /// What joins the words of a path in a report.
    pub separator: &'static str,
    /// The keys of the members that run when a class is called.
    pub constructors: &'static [&'static str],
    /// Whether the language supplies this bare name, so that it is not dangling.
    pub is_builtin: fn(&str) -> bool,
    /// Whether a library's method of this name, called on a holder, gives a holder of the same things.
    pub keeps_holder: fn(&str) -> bool,
}

impl Rules {
    pub(crate) const DEFAULT: Self = Self {
        edges_from_names: false,
        lazy_in_functions: false,
        inherited_last: false,
        structural_interfaces: false,
        methods_hide_inherited: true,
        explicit_receiver: false,
        modules_escape: false,
        declares_exports: false,
        lexical_mounts: true,
        implicit_receivers: false,
        module_spaces: Spaces::all(),
        ignores_case: false,
        separator: ".",
        constructors: &[],
        is_builtin: |_| false,
        keeps_holder: |_| false,
    };
}

/// Somewhere that a name can lead.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    /// A file as a module, whose members are those of its `exports` scope.
    File(FileId),
    Scope(FileId, ScopeId),
    Definition(FileId, DefId),
    /// By its absolute dotted name.
    Namespace(String),
}

pub(crate) type Places = SmallVec<[Place; 1]>;

/// Where an import leads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Location {
    Found {
        /// The files that get an edge.
        files: SmallVec<[FileId; 2]>,
        /// What `ExprKind::Import` stands for.
        places: Places,
        /// Whether this is a unique path match that no rule of the build confirms.
        inferred: bool,
    },
    /// The name is the package's, not that of a module inside it.
    External(String, Origin),
    Unresolved(UnresolvedReason),
    /// Nothing worth a report.
    Nothing,
}

impl Location {
    /// An edge to `file`, which is also the module that the import stands for.
    pub(crate) fn file(file: FileId) -> Self {
        Self::Found {
            files: smallvec::smallvec![file],
            places: smallvec::smallvec![Place::File(file)],
            inferred: false,
        }
    }

    /// An edge to `file`, with nothing known of the names that the import gives.
    pub(crate) fn edge_only(file: FileId) -> Self {
        Self::Found { files: smallvec::smallvec![file], places: Places::new(), inferred: false }
    }

    /// No edge, only somewhere to look names up.
    pub(crate) fn places(places: impl IntoIterator<Item = Place>) -> Self {
        Self::Found { files: SmallVec::new(), places: places.into_iter().collect(), inferred: false }
    }
}

/// A member that no source line declares, found when `parent` has nothing else of that name: a Python submodule.
pub(crate) struct Mount {
    pub parent: Place,
    pub name: String,
    pub spaces: Spaces,
    pub child: Place,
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

/// An ecosystem's knowledge of one tree. Every answer must be the same whatever the order of the calls.
pub(crate) trait Resolver: Send + Sync {
    fn locate(&self, file: FileId, import: &Import) -> Location;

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

    /// Whether a scope is the body of a type that is defined outside the tree, and only adds to it.
    fn is_patch(&self, _file: FileId, _body: ScopeId) -> bool {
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
