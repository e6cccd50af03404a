//! The packages that a rule names.

use std::collections::BTreeSet;

use super::Constraint;
use super::scope::{Result, Scope};
use crate::pattern::is_within;
use crate::{External, FileId, Origin, PathPattern, closest};

const SEPARATORS: [char; 4] = ['.', '/', '\\', ':'];

/// The imports of packages and of the standard library that the rule counts.
pub(super) fn imports<'a>(scope: &Scope<'a>) -> impl Iterator<Item = &'a External> {
    scope.graph.external().iter().filter(|import| import.origin != Origin::Asset && scope.accepts(&import.evidence))
}

/// Names and globs of packages. Each covers what lies below it, after a `/` or a `.`.
pub(super) struct PackageNames(Vec<PathPattern>);

impl PackageNames {
    pub fn new(scope: &Scope, names: &[String]) -> Result<Self> {
        names.iter().map(|name| scope.pattern(name)).collect::<Result<_>>().map(Self)
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.iter().any(|pattern| pattern.matches(name) || part_below(name, pattern.as_str()).is_some())
    }

    /// Whether `import` is of one of these, in any spelling, or of a module of these such as `lodash/fp`.
    pub fn forbids(&self, import: &External) -> bool {
        // The graph keeps only the package, so a module of it has to be found in the statement.
        let is_in_statement = |module: &str| {
            let words = || import.evidence.text.split(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '-'));
            module.split(SEPARATORS).filter(|part| !part.is_empty()).all(|part| words().any(|word| word == part))
        };
        let name = &*import.name;
        // A manifest may say `serde-json` where the code says `serde_json`.
        self.contains(name)
            || (name.contains('_') && self.contains(&name.replace('_', "-")))
            || self.0.iter().filter_map(|pattern| part_below(pattern.as_str(), name)).any(is_in_statement)
    }
}

/// `auth`, for `requests.auth` and `requests`.
fn part_below<'a>(name: &'a str, parent: &str) -> Option<&'a str> {
    name.strip_prefix(parent)?.strip_prefix(SEPARATORS)
}

/// The files of each workspace member that is among `names`. An import of one leads to them, and to no package.
pub(super) fn workspace_members(scope: &Scope, names: &[String]) -> Vec<Vec<FileId>> {
    let is_named = |member: &str| names.iter().any(|name| name.replace('_', "-") == member.replace('_', "-"));
    let members = scope.graph.packages().iter().filter(|member| !member.folder.is_empty() && is_named(&member.name));
    let files = |folder| scope.graph.file_ids().filter(|&file| is_within(scope.path(file), folder)).collect();
    members.map(|member| files(&member.folder)).collect()
}

/// A forbidden package that nothing imports is the aim, and so no error. It may be a slip if a like one is imported.
pub(super) fn doubts(scope: &Scope) -> Result<Vec<String>> {
    let Constraint::Forbidden { packages, .. } = &scope.rule.constraint else { return Ok(Vec::new()) };
    let imported: BTreeSet<_> = imports(scope).map(|import| &*import.name).collect();
    let mut doubts = Vec::new();
    for package in packages {
        let names = PackageNames::new(scope, std::slice::from_ref(package))?;
        if imports(scope).any(|import| names.forbids(import)) {
            continue;
        }
        let whole = imported.iter().copied().find(|name| part_below(package, name).is_some());
        if let Some(near) = whole.or_else(|| closest(package, imported.iter().copied())) {
            let rule = &scope.rule.name;
            doubts.push(format!("rule `{rule}`: no imported package is called `{package}`; did you mean `{near}`?"));
        }
    }
    Ok(doubts)
}
