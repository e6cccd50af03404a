//! A top-level statement, in terms that no language owns.

use std::ops::Range;

/// A statement at the top level of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statement {
    /// With its decorators and `export`, and without its comments.
    pub span: Range<u32>,
    /// What it is.
    pub kind: StatementKind,
    /// What its own syntax declares.
    pub declares: Declares,
    /// What each decorator on it calls, such as `app.route`.
    pub decorators: Vec<String>,
    /// Whether it is `if __name__ == "__main__":`, whose body runs only when the file is the program.
    pub is_main_guard: bool,
    /// What running it does.
    pub effect: Effect,
    /// The names that it binds in the file.
    pub defines: Vec<String>,
    /// Each name that it exports, with the file's own name for it. Empty in Python.
    pub exports: Vec<(String, String)>,
    /// Its uses of names that no function or block around them binds.
    pub uses: Vec<NameUse>,
}

impl Statement {
    pub(super) fn new(span: Range<u32>, kind: StatementKind) -> Self {
        Self {
            span,
            kind,
            declares: Declares::Nothing,
            decorators: Vec::new(),
            is_main_guard: false,
            effect: Effect::None,
            defines: Vec::new(),
            exports: Vec::new(),
            uses: Vec::new(),
        }
    }
}

/// What a [`Statement`] is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StatementKind {
    /// A docstring, or a directive such as `"use strict"`.
    Directive,
    /// An import or a re-export.
    Import(Import),
    /// A Python `try` or `if` that only imports, or gives the names simple stand-ins.
    ConditionalImport,
    /// A function, class or variable.
    Definition,
    /// A TypeScript interface or type alias.
    Type,
    /// Anything else, a definition under a condition included.
    Other,
}

/// What a [`Statement`] declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Declares {
    /// A function, by `def` or `function`.
    Function,
    /// A class.
    Class,
    /// Variables, by `const`, `let` or `var`. Any other code of Python may bind some.
    Variables,
    /// None of these.
    Nothing,
}

/// What a [`Statement`] does when its file is loaded, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Effect {
    /// It only binds names.
    None,
    /// It runs code to get a value: a call in an initialiser, a decorator.
    Computes,
    /// It runs code for what that does: a call that stands alone, a change to another module's object.
    Acts,
}

/// What a statement takes from one module.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Import {
    /// The module as written, with no quotes. Empty for Python's `import a`, whose items are the modules.
    pub specifier: String,
    /// How it is written.
    pub form: ImportForm,
    /// Empty if the module is only run.
    pub items: Vec<Item>,
    /// The whole `if TYPE_CHECKING:` around it, or Go's `import (…)`.
    pub block: Option<Range<u32>>,
}

/// How an [`Import`] is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ImportForm {
    /// The language's import statement.
    Import,
    /// `const a = require("a")`.
    Require,
    /// `export { a } from "a"`, which binds nothing.
    ReExport,
}

/// One name of an [`Import`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Item {
    /// What is taken.
    pub imported: Imported,
    /// What the file calls it, which is dotted for Python's `import a.b`.
    pub local: String,
    /// Whether only a type checker sees it.
    pub type_only: bool,
    /// With its `type` and its alias.
    pub span: Range<u32>,
}

/// What an [`Item`] takes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Imported {
    /// One member, which may be `default`.
    Name(String),
    /// The module of this name, as a whole.
    Module(String),
    /// Every member.
    Glob,
}

/// A use of a bare name.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(clippy::struct_excessive_bools, reason = "independent properties")]
pub struct NameUse {
    /// The name.
    pub name: String,
    /// Its offset.
    pub at: u32,
    /// Whether it stands in a type, which the running program does not read.
    pub in_type: bool,
    /// The Python annotation around it, unless a string already holds the name.
    pub annotation: Option<Range<u32>>,
    /// Whether it is read only when some function is called.
    pub deferred: bool,
    /// Whether the name is bound again.
    pub rebound: bool,
    /// Whether an item or attribute of its value is assigned, or a method that changes a collection is called.
    pub mutated: bool,
}
