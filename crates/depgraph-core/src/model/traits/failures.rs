//! How a use of something missing fails, and how code allows for that.

use crate::context::Failure;

/// When and how a broken line fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Failures {
    /// What finds the fault.
    pub checking: Checking,
    /// What the use of a missing name does at run time.
    pub missing_name: MissingName,
    /// The file by which a package asks for its users to be type-checked, where nothing else checks them.
    pub typed_marker: Option<&'static str>,
    /// The names of the manifests that can name its files, or turn on its features.
    pub manifests: &'static [&'static str],
    /// What a handler must list to catch each failure.
    pub errors: Errors,
    /// Which errors a handler catches.
    pub handlers: Handlers,
    /// How code asks whether a name exists.
    pub probe: Probe,
    /// Parts of conditions on the interpreter or the system, under which code may never run.
    pub environment_tests: &'static [&'static str],
    /// The matcher that, given no argument, expects any error.
    pub expects_any_error: Option<&'static str>,
    /// The first words of statements that excuse the rest of a test.
    pub skips: &'static [&'static str],
}

impl Failures {
    /// A compiler checks every line.
    pub const NEUTRAL: Self = Self {
        checking: Checking::Compiler(Conditions::None),
        missing_name: MissingName::Raises,
        typed_marker: None,
        manifests: &[],
        errors: Errors { file: "", import: "", name: "", arguments: "" },
        handlers: Handlers::Listed,
        probe: Probe::Calls { functions: "", suffix: None },
        environment_tests: &[],
        expects_any_error: None,
        skips: &[],
    };
}

/// What finds a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Checking {
    /// The compiler, in all that the build does not leave out.
    Compiler(Conditions),
    /// A type checker that comments can silence. What it does not check fails at run time.
    TypeChecker {
        /// The text without which a file is not checked.
        opt_in: Option<&'static str>,
    },
    /// Nothing, until the line is reached.
    RunTime,
}

/// How a build leaves code out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conditions {
    /// It does not.
    None,
    /// By directives around lines.
    Preprocessor,
    /// By a constraint at the top of a file.
    FileConstraint,
    /// By attributes on items and modules.
    Attributes,
}

/// What the use of a missing name does at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MissingName {
    /// It raises an error.
    Raises,
    /// It gives an empty value, which fails only when it is called or looked into.
    IsUndefined,
    /// It fails only where the definition is needed: not in an import or a test of a type. Some includes only warn.
    FailsWhenNeeded,
}

/// For each failure, the names of the errors that stand for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Errors {
    /// A file is missing.
    pub file: &'static str,
    /// An imported name is missing.
    pub import: &'static str,
    /// Any other name is missing.
    pub name: &'static str,
    /// The arguments do not fit.
    pub arguments: &'static str,
}

impl Errors {
    /// Those that stand for `failure`.
    pub const fn of(&self, failure: Failure) -> &'static str {
        match failure {
            Failure::File => self.file,
            Failure::Import => self.import,
            Failure::Name => self.name,
            Failure::Arguments => self.arguments,
        }
    }
}

/// Which errors a handler catches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handlers {
    /// All.
    Any,
    /// Those that it lists.
    Listed,
    /// Those that it lists, or all if it lists none.
    ListedOrAny,
    /// Those that it lists, or else this one. It can follow any block or expression, with no `try`.
    ListedOr(&'static str),
}

/// How code asks whether a name exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Probe {
    /// By giving it as a string to one of these functions, to a lookup with a default, or to a test of membership.
    Quoted(&'static str),
    /// By a call around it, or an operator after it.
    Calls {
        /// The names of the functions.
        functions: &'static str,
        /// The operator.
        suffix: Option<&'static str>,
    },
    /// By reading it in a condition.
    Read,
}
