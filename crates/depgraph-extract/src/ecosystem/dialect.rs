//! How one kind of file is read, and how its names behave.

use depgraph_core::Language;
use depgraph_core::traits::Traits;

use super::lexicon::Lexicon;
use crate::facts::{Depth, Spaces};
use crate::syntax::{OverBudget, Parsed};

/// How a source file is read.
#[derive(Clone, Copy)]
pub(crate) struct Reader {
    /// The position of its ecosystem in the registry.
    pub ecosystem: usize,
    pub dialect: &'static Dialect,
    pub rules: &'static Rules,
}

/// One way of reading a file.
pub(crate) struct Dialect {
    pub language: Language,
    /// What the analyses need to know of the language. It travels with each file of the graph.
    pub traits: &'static Traits,
    pub lexicon: &'static Lexicon,
    /// Without the dot. Each also stands in the table of `ecosystem/mod.rs`. An entry that starts with a capital
    /// is a whole file name.
    pub extensions: &'static [&'static str],
    /// Its tree-sitter grammar, whose version is part of the cache's key. `None` for a parser whose version is pinned.
    pub grammar: Option<fn() -> tree_sitter::Language>,
    /// Only [`Self::parse`] calls it.
    pub extract: fn(&str, Depth) -> Result<Parsed, OverBudget>,
}

impl Dialect {
    /// The one reading of a file, with all the repairs that its grammar needs.
    pub(crate) fn parse(&self, text: &str, depth: Depth) -> Result<Parsed, OverBudget> {
        (self.extract)(text, depth)
    }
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
    /// Whether a class has only the members that classes declare, and none from its interfaces.
    pub classes_hide_interfaces: bool,
    /// Whether a method called through its type takes the receiver as its first argument.
    pub explicit_receiver: bool,
    /// Whether a module that is used as a value, and not to name a member, is a use of all its exports.
    pub modules_escape: bool,
    /// The function of a module that is asked for the names that the module lacks.
    pub module_catch_all: Option<&'static str>,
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
    /// The standard library's containers and the like, in the notation of `link/signatures.rs`.
    pub signatures: &'static str,
    /// Whether a library can give back a project's value only if one went in, or by way of a cast.
    pub typed_libraries: bool,
    /// Whether a library can give back only its own values, and those of the types that went in.
    pub parametric_libraries: bool,
    /// Whether a type that the tree lacks is a library's, although no import names it.
    pub missing_types_are_foreign: bool,
    /// Whether a library's result is its own if nothing else went in, unless a later use decides its type.
    pub uses_decide_results: bool,
    /// Whether functions of one name each have a body, and a call runs the one that its arguments fit.
    pub overloads_by_type: bool,
    /// Whether a value may convert to a type that it does not inherit from.
    pub implicit_conversions: bool,
    /// Whether `A?` is the same type as `A`, unless that is the table's `[value]`.
    pub nullable_references: bool,
    /// Whether overloads rank as in C++: one that fits exactly beats any conversion, and not always a template.
    pub templates: bool,
    /// Whether a macro that is called outside any function can give members to a type of its unit.
    pub macros_add_members: bool,
    /// Whether a lambda can stand for an interface that requires one method.
    pub functional_interfaces: bool,
    /// Whether an edge can depend on what a call gives, as it does where an extension is chosen by its receiver.
    pub types_give_edges: bool,
}

impl Rules {
    pub(crate) const DEFAULT: Self = Self {
        edges_from_names: false,
        lazy_in_functions: false,
        inherited_last: false,
        structural_interfaces: false,
        methods_hide_inherited: true,
        classes_hide_interfaces: false,
        explicit_receiver: false,
        modules_escape: false,
        module_catch_all: None,
        declares_exports: false,
        lexical_mounts: true,
        implicit_receivers: false,
        module_spaces: Spaces::all(),
        ignores_case: false,
        separator: ".",
        constructors: &[],
        is_builtin: |_| false,
        signatures: "",
        typed_libraries: false,
        parametric_libraries: false,
        missing_types_are_foreign: false,
        uses_decide_results: false,
        overloads_by_type: false,
        implicit_conversions: false,
        nullable_references: false,
        templates: false,
        macros_add_members: false,
        functional_interfaces: false,
        types_give_edges: false,
    };
}
