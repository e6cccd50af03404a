//! A top-level statement, in terms that no language owns.

use std::ops::Range;

/// A statement at the top level of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(clippy::struct_excessive_bools, reason = "independent properties")]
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
    /// What it exports. In Python, only `__all__` does.
    pub exports: Vec<Export>,
    /// The `export` or `export default` of a declaration, with the space after it. Empty where one would go.
    pub export_keywords: Range<u32>,
    /// Whether it is `module.exports = …`, after which the module is another object.
    pub replaces_exports: bool,
    /// What the value of a variable starts out as.
    pub initial: Initial,
    /// The file's own object that it only fills in, as `Shape.unit = 1` does.
    pub completes: Option<String>,
    /// The offset of `Parser` in a call such as `applyMixins(Parser, [Lexing])`.
    pub mixes_into: Option<u32>,
    /// Whether it is a class that may keep track of the classes derived from it.
    pub sees_subclasses: bool,
    /// Whether it is a class that makes classes.
    pub is_metaclass: bool,
    /// Whether it has a class somewhere inside.
    pub has_class: bool,
    /// Whether it has a decorator somewhere inside.
    pub has_decorator: bool,
    /// Whether it has a `this` somewhere inside.
    pub has_this: bool,
    /// Whether the grammar could read it only in a rewritten form, so that its parts are not to be edited.
    pub is_repaired: bool,
    /// The import statements inside it, in a function or under a condition, with their spans.
    pub inner_imports: Vec<(Range<u32>, Import)>,
    /// Its uses of names that no function or block around them binds.
    pub uses: Vec<NameUse>,
}

impl Statement {
    pub(crate) fn new(span: Range<u32>, kind: StatementKind) -> Self {
        Self {
            export_keywords: span.start..span.start,
            span,
            kind,
            declares: Declares::Nothing,
            decorators: Vec::new(),
            is_main_guard: false,
            effect: Effect::None,
            defines: Vec::new(),
            exports: Vec::new(),
            replaces_exports: false,
            initial: Initial::Other,
            completes: None,
            mixes_into: None,
            sees_subclasses: false,
            is_metaclass: false,
            has_class: false,
            has_decorator: false,
            has_this: false,
            is_repaired: false,
            inner_imports: Vec::new(),
            uses: Vec::new(),
        }
    }
}

/// One name that a [`Statement`] exports.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Export {
    /// What other files call it.
    pub name: String,
    /// What the file calls it.
    pub own: String,
    /// Its entry, if the statement lists names that are declared elsewhere.
    pub entry: Option<Range<u32>>,
}

/// What the value of a variable starts out as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Initial {
    /// A collection or an object, which a function that is given it may change.
    Container,
    /// A logger that is found by name, so that a copy of the statement gives the same one.
    Logger,
    /// Anything else.
    Other,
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

impl Import {
    /// Whether the file itself gets the names, and does not only pass them on.
    pub fn binds(&self) -> bool {
        self.form != ImportForm::ReExport
    }

    /// An import statement's one item, which stands at `span`.
    pub(crate) fn of_one(specifier: &str, imported: Imported, local: &str, span: Range<u32>) -> Self {
        let items = vec![Item { imported, local: local.to_owned(), type_only: false, span }];
        Self { specifier: specifier.to_owned(), form: ImportForm::Import, items, block: None }
    }

    pub(crate) fn into_statement(self, span: Range<u32>) -> Statement {
        Statement::new(span, StatementKind::Import(self))
    }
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
    /// The members that follow it, as in `a.b.c`, each with its offset.
    pub members: Vec<(u32, String)>,
    /// What is done with the last of them.
    pub kind: UseKind,
    /// Whether it stands in a type, which the running program does not read.
    pub in_type: bool,
    /// The Python annotation around it, unless a string already holds the name.
    pub annotation: Option<Range<u32>>,
    /// Whether it is read only when some function is called.
    pub deferred: bool,
    /// Where the code of the outermost function around it starts, if a line with an import can go there.
    pub function_body: Option<u32>,
    /// Whether the name is bound again.
    pub rebound: bool,
    /// Whether an item or attribute of its value is assigned, or a method that changes a collection is called.
    pub mutated: bool,
    /// Whether the language supplies a name like it.
    pub is_builtin: bool,
}

/// What a [`NameUse`] does with its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UseKind {
    /// Calls or instantiates it.
    Called,
    /// Applies it, or what a call of it gives, as a decorator.
    Decorator,
    /// Passes it to a call.
    Argument,
    /// Takes an item of it.
    Indexed,
    /// Nothing that is certain: markup may need `React`, which it does not spell.
    Implied,
    /// Anything else.
    Other,
}
