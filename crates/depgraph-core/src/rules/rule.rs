//! What a rule says, and how it can be mistaken.

use crate::{EdgeFilter, Level, Severity};

/// What a [`Rule`] demands. Files are chosen by selectors: the name of a domain, or else a
/// [`PathPattern`](crate::PathPattern). Where `indirect` is set, a chain through unselected files counts too.
// Callers build these variants, so none can gain a field: a further option belongs in `Rule`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Constraint {
    /// No layer depends on one above it.
    Layers {
        /// From the top down. The selectors of one layer may depend on each other.
        order: Vec<Vec<String>>,
        /// Whether chains count.
        indirect: bool,
    },
    /// Some files do not depend on certain files or packages.
    Forbidden {
        /// Who is restricted.
        from: Vec<String>,
        /// The files that they may not use.
        to: Vec<String>,
        /// The packages that they may not use, as names or globs.
        packages: Vec<String>,
        /// Whether chains count.
        indirect: bool,
    },
    /// Siblings do not depend on each other.
    Independent {
        /// A glob stands for each folder that it matches.
        members: Vec<String>,
        /// Whether chains count.
        indirect: bool,
    },
    /// Some files depend only on each other and on what is listed.
    Allowed {
        /// Who is restricted.
        from: Vec<String>,
        /// The files that they may use, or `None` for any.
        to: Option<Vec<String>>,
        /// The third-party packages that they may use, or `None` for any.
        packages: Option<Vec<String>>,
    },
    /// Each domain in this list depends on no other domains than those beside it.
    DomainDependencies(Vec<(String, Vec<String>)>),
    /// Some parts are used from outside only through their public files.
    EntryPoints {
        /// A glob stands for each folder that it matches.
        members: Vec<String>,
        /// The files in them that others may use.
        public: Vec<String>,
    },
    /// Nothing at this level depends on itself.
    NoCycles(Level),
    /// Nothing has too many dependencies or dependents.
    Coupling {
        /// What is measured.
        level: Level,
        /// The most dependents.
        max_ca: Option<u32>,
        /// The most dependencies.
        max_ce: Option<u32>,
    },
    /// Every file is used, or is a test or an entry point.
    NoOrphans,
    /// Every import with a literal name leads somewhere.
    NoUnresolved,
}

/// One named demand on the architecture.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rule {
    /// Unique among the rules. A baseline refers to it.
    pub name: String,
    /// What it demands.
    pub constraint: Constraint,
    /// How much a violation matters.
    pub severity: Severity,
    /// Why the project has it, shown with each violation.
    pub reason: Option<String>,
    /// Which statements count.
    pub filter: EdgeFilter,
    /// Selectors of the only files that it applies to. Empty for all.
    pub within: Vec<String>,
    /// Selectors of files that it does not apply to.
    pub except: Vec<String>,
}

impl Rule {
    /// A rule for all files but tests, whose violations are errors.
    pub fn new(name: impl Into<String>, constraint: Constraint) -> Self {
        Self {
            name: name.into(),
            constraint,
            severity: Severity::Error,
            reason: None,
            filter: EdgeFilter::default(),
            within: Vec::new(),
            except: Vec::new(),
        }
    }
}

/// What is wrong with a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RuleErrorKind {
    /// A glob does not parse.
    BadPattern,
    /// A selector is no domain and matches no file.
    NoMatch,
    /// The files that it selects could never break it.
    CannotFail,
}

/// A rule that would pass by accident.
#[derive(Clone, Debug, thiserror::Error)]
#[error("rule `{rule}`: {fault}")]
pub struct RuleError {
    pub(super) kind: RuleErrorKind,
    pub(super) rule: String,
    pub(super) selector: String,
    pub(super) fault: String,
    pub(super) help: String,
}

impl RuleError {
    /// What is wrong.
    pub fn kind(&self) -> RuleErrorKind {
        self.kind
    }

    /// The name of the rule.
    pub fn rule(&self) -> &str {
        &self.rule
    }

    /// The selector at fault, as written.
    pub fn selector(&self) -> &str {
        &self.selector
    }

    /// The remedy.
    pub fn help(&self) -> &str {
        &self.help
    }
}
