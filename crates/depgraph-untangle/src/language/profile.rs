//! The entries of a language's profile, and their defaults.
//!
//! An entry that only repairs read stays at its default in a language that has no repairs.

#![expect(clippy::struct_excessive_bools, reason = "a table of independent properties")]

use depgraph_core::{FileId, Symbol, SymbolId};
use depgraph_extract::editing::{Import, ImportForm, Item, Modifiers};

use crate::chain::call_path::CallPath;
use crate::chain::helper::{Helper, Model};
use crate::chain::types::{Callee, Name, TypeNamer};
use crate::edit::Reason;
use crate::module::{ImportRequest, Module};
use crate::tree::Tree;

/// Words that only a query has.
pub(crate) const QUERY_METHODS: &str = "andWhere annotate createQueryBuilder exclude filter_by having innerJoin \
    leftJoin leftJoinAndSelect orWhere orderBy order_by outerjoin prefetch_related query selectFrom select_from \
    select_related values_list where";

pub(crate) struct Profile {
    /// The extensions of the files whose code can use this language's names.
    pub peer_extensions: &'static str,
    /// Whether a file is markup around a script, whose imports alone are edited.
    pub is_component: bool,
    pub style: Style,
    pub classes: Classes,
    pub calls: Calls,
    pub types: Types,
    pub modules: Modules,
    pub loading: Loading,
    /// `None` if its files get no new methods or imports.
    pub writer: Option<&'static Writer>,
}

/// How code is laid out and named.
pub(crate) struct Style {
    pub line_comment: &'static str,
    pub has_block_comments: bool,
    /// One level of indentation, where a file shows none.
    pub indent: &'static str,
    /// Whether indentation makes blocks, as against braces.
    pub indents_blocks: bool,
    /// Whether a method may start on the line where another ends.
    pub methods_share_lines: bool,
    /// The blank lines that set off a top-level function or class.
    pub definition_gap: &'static str,
    /// Whether functions and files are named in `snake_case`.
    pub snake_case: bool,
}

/// What a class has, and what can stand in for one.
pub(crate) struct Classes {
    /// Whether a public method with these modifiers can be called by any code, and is not read like a field.
    pub is_callable: fn(&Modifiers) -> bool,
    /// The word on a class that is declared in several parts.
    pub partial_keyword: Option<&'static str>,
    /// The word on a class whose code is elsewhere.
    pub ambient_keyword: Option<&'static str>,
    pub unwritten_members: UnwrittenMembers,
    /// Whether a type gets methods from a base class, as against embedding it or implementing it.
    pub has_inheritance: bool,
    /// Whether the header of a class can declare accessors.
    pub has_records: bool,
    pub has_overloads: bool,
    pub interfaces_have_bodies: bool,
    /// Whether a class can be implemented like an interface.
    pub are_interfaces: bool,
    /// Whether a new method can satisfy or hide an interface's method just by its name.
    pub interfaces_claim_names: bool,
    /// Whether serialisers take `getX` and `setX` for a property.
    pub has_bean_properties: bool,
    /// Whether any object with the right members will do, and members can be assigned from outside.
    pub are_duck_typed: bool,
    /// Whether running code can ask an object if it has a method.
    pub can_be_probed: bool,
    pub mocks: Mocks,
    /// Whether a framework may run code around the calls that reach this class's method from outside.
    pub may_be_intercepted: fn(&Tree, &Symbol, &Symbol) -> bool,
}

/// The methods that a class may have, though its source does not show them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum UnwrittenMembers {
    None,
    /// A generator such as Lombok writes a getter for each field.
    Getters,
    /// Mixins and computed types hide where a method comes from.
    Mixins,
}

/// What tests can pass in place of an object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mocks {
    /// Nothing that the compiler does not check.
    None,
    /// A generated subclass, which answers only the methods that a test names.
    Subclasses,
    Anything,
}

/// How calls are written and run.
pub(crate) struct Calls {
    pub member_operator: &'static str,
    /// Whether the grammar starts a call after `?.` at its dot, without its receiver.
    pub start_after_question_mark: bool,
    /// Lists of the methods that mark a chain as a query.
    pub query_methods: &'static [&'static str],
    /// Whether a bare name can call a method of the own object.
    pub implicit_receiver: bool,
    /// Whether a body's last expression is its result.
    pub implicit_return: bool,
    /// Whether `await` follows its operand. Such a future runs, and borrows, only once it is awaited.
    pub postfix_await: bool,
    /// Whether `?` leaves the function, as against skipping the rest of the chain.
    pub question_mark_returns: bool,
    /// Whether one argument with several results can fill several parameters.
    pub spread_results: bool,
    /// The keywords that put off only the last call of a chain.
    pub deferring_keywords: &'static str,
    /// What the signature of a function that may run at compile time has.
    pub compile_time_mark: Option<&'static str>,
    /// Fails if the compiler allows these calls at the site, and would not through a helper.
    pub check_forwarding: CallCheck,
}

type CallCheck = fn(&Tree, &CallPath, &[Option<Callee>]) -> Result<(), Reason>;

/// How types are written.
pub(crate) struct Types {
    pub typing: Typing,
    /// Whether annotations are code that runs, so that a type which is not yet defined goes in a string.
    pub are_evaluated: bool,
    /// Whether a decorator can be handed the classes that the types of its target name.
    pub reach_decorators: bool,
    pub have_lifetimes: bool,
    /// Whether a string in a type is a value, and names nothing.
    pub have_string_literals: bool,
    /// Whether a type in a class is named as `Outer.Inner`.
    pub are_nested: bool,
    /// Whether a parameter hides a type or a package of its name.
    pub share_names_with_values: bool,
    /// Whether a generic call may give a subtype, with more methods than its signature promises.
    pub generics_narrow: bool,
    /// The type of a parameter that a call may leave out.
    pub optional: fn(String) -> String,
    /// The result type of an asynchronous method.
    pub asynchronous: fn(String) -> String,
    /// Whether the declared result of the last callee may be wrong for a helper that makes all the calls.
    pub is_result_misleading: fn(&Tree, &CallPath, &[Option<Callee>], &Callee) -> bool,
    /// Names a library's type that the module gets from a glob.
    pub name_from_glob: fn(&TypeNamer, &Module, &str) -> Option<Name>,
    /// Whether a word at an offset of a file, which neither defines nor imports it, means something only there.
    pub is_local_word: fn(&TypeNamer, FileId, &str, u32) -> bool,
}

/// How much a signature must say.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Typing {
    /// It has no types.
    Untyped,
    /// Any type may be left out, and no compiler checks one.
    Hinted,
    /// Parameters need types, and the compiler infers the result.
    Inferred,
    /// Everything needs a type.
    Declared,
}

/// What files import and export.
pub(crate) struct Modules {
    /// Whether an import names a package, as against a file.
    pub are_packages: bool,
    /// Whether cycles and hubs are repaired.
    pub moves_definitions: bool,
    /// Lists of the extensions between whose files code can move as it is.
    pub alike_extensions: &'static [&'static str],
    /// The file that stands for its folder. It runs before the others there, and has them as members.
    pub package_file: Option<&'static str>,
    /// Whether other files can import every top-level name, imported ones too, with no `export`.
    pub export_every_name: bool,
    /// Whether an import can take a default export, outside its list of names.
    pub have_default_export: bool,
    pub have_require: bool,
    /// Whether a string that opens a file sets how its code runs.
    pub have_directives: bool,
    /// Whether other files can assign the top-level names of any module.
    pub are_writable: bool,
    /// Whether running code can ask a function or class which module defines it.
    pub are_introspected: bool,
    /// Whether an import for types only stands under `if TYPE_CHECKING:`.
    pub guard_type_imports: bool,
    /// Whether the compiler drops an import that no running code uses.
    pub drop_unused_imports: bool,
    /// Whether imports are sorted in groups, one for each top-level package.
    pub group_imports: bool,
    /// The comment that keeps a linter from removing an unused import.
    pub keep_import_comment: Option<&'static str>,
    /// Whether a framework may take every file in the folder for a page, a command or a migration.
    pub is_scanned_folder: fn(&str) -> bool,
    /// Whether no other file should use this top-level name.
    pub is_private: fn(&Module, &str) -> bool,
}

/// What happens when a file is loaded.
pub(crate) struct Loading {
    /// Whether import statements and function declarations take effect before the file's other code.
    pub hoists: bool,
    /// Whether importing a module as a whole gives its final object, even while it is still loading.
    pub binds_unfinished_modules: bool,
    /// Whether a program is built from its entry points, so that no other file is ever the first to load.
    pub starts_at_roots: bool,
    /// Whether top-level calls such as `applyMixins(Parser, [Lexing])` complete a class.
    pub applies_mixins: bool,
    /// Whether a base class can keep track of the classes that derive from it.
    pub bases_see_subclasses: bool,
}

/// How methods and imports are written. It has no defaults.
pub(crate) struct Writer {
    /// A helper, as whole lines that start with a blank one.
    pub method: fn(&Model, &Helper) -> String,
    /// What a helper calls its own object, given how the method before it declares that.
    pub receiver_name: fn(&str) -> &str,
    /// Whether a helper can follow this method of this class, which declares this receiver.
    pub can_follow: fn(&Tree, &Symbol, &Symbol, &str) -> bool,
    /// Whether a helper beside a method may use a member. The flag is set for the chain's first call.
    pub can_use: fn(&Tree, SymbolId, &Symbol, bool) -> bool,
    /// One statement for items from one module.
    pub import: fn(&Module, &[ImportRequest], ImportForm) -> String,
    /// `None` if a new import goes after the others.
    pub sorted_imports: Option<SortedImports>,
    /// Names a top-level type of another file that the helper's file does not import by name.
    pub import_type: fn(&TypeNamer, SymbolId) -> Option<Name>,
    /// Names what an item of an import brings into another file.
    pub copy_import: fn(&TypeNamer, FileId, &Import, &Item) -> Option<Name>,
}

/// Where a formatter that sorts imports would have a new one.
pub(crate) struct SortedImports {
    /// What precedes an import that stands outside a block.
    pub keyword: &'static str,
    /// The offset at which a file's first import goes.
    pub end_of_preamble: fn(&Module) -> u32,
}

pub(super) const DEFAULT: Profile = Profile {
    peer_extensions: "",
    is_component: false,
    style: Style {
        line_comment: "//",
        has_block_comments: true,
        indent: "    ",
        indents_blocks: false,
        methods_share_lines: true,
        definition_gap: "\n",
        snake_case: false,
    },
    classes: Classes {
        is_callable: |modifiers| !["protected", "get", "set"].iter().any(|word| modifiers.has(word)),
        partial_keyword: None,
        ambient_keyword: None,
        unwritten_members: UnwrittenMembers::None,
        has_inheritance: true,
        has_records: false,
        has_overloads: false,
        interfaces_have_bodies: false,
        are_interfaces: false,
        interfaces_claim_names: false,
        has_bean_properties: false,
        are_duck_typed: false,
        can_be_probed: false,
        mocks: Mocks::Anything,
        may_be_intercepted: |_, _, _| false,
    },
    calls: Calls {
        member_operator: ".",
        start_after_question_mark: false,
        query_methods: &[QUERY_METHODS],
        implicit_receiver: false,
        implicit_return: false,
        postfix_await: false,
        question_mark_returns: false,
        spread_results: false,
        deferring_keywords: "",
        compile_time_mark: None,
        check_forwarding: |_, _, _| Ok(()),
    },
    types: Types {
        typing: Typing::Declared,
        are_evaluated: false,
        reach_decorators: false,
        have_lifetimes: false,
        have_string_literals: false,
        are_nested: false,
        share_names_with_values: false,
        generics_narrow: false,
        optional: std::convert::identity,
        asynchronous: std::convert::identity,
        is_result_misleading: |_, _, _, _| false,
        name_from_glob: |_, _, _| None,
        is_local_word: |_, _, _, _| false,
    },
    modules: Modules {
        are_packages: false,
        moves_definitions: false,
        alike_extensions: &[],
        package_file: None,
        export_every_name: false,
        have_default_export: false,
        have_require: false,
        have_directives: false,
        are_writable: false,
        are_introspected: false,
        guard_type_imports: false,
        drop_unused_imports: false,
        group_imports: false,
        keep_import_comment: None,
        is_scanned_folder: |_| false,
        is_private: |_, _| false,
    },
    loading: Loading {
        hoists: false,
        binds_unfinished_modules: false,
        starts_at_roots: false,
        applies_mixins: false,
        bases_see_subclasses: false,
    },
    writer: None,
};

impl Profile {
    /// Whether objects and imports pass between code in this language and in the other.
    pub(crate) fn runs_with(&self, other: &Self) -> bool {
        self.peer_extensions == other.peer_extensions
    }
}

impl Style {
    pub(crate) fn is_comment(&self, line: &str) -> bool {
        let line = line.trim_start();
        line.starts_with(self.line_comment)
            || (self.has_block_comments && (line.starts_with("/*") || line.starts_with('*')))
    }
}
