//! The violations that a project has accepted for now.

use std::collections::{BTreeMap, BTreeSet};

use super::finding::evaluate;
use super::scope::Scope;
use super::{Fingerprint, Rule, RuleError};
use crate::{Domains, Graph};

/// Gives the text of a file of the tree.
pub(super) type Read<'a> = &'a dyn Fn(&str) -> Option<String>;

/// A violation, named so that it stays the same when lines move.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Entry {
    /// The name of the rule.
    pub rule: String,
    /// The file, module or domain at fault.
    pub from: String,
    /// The file, module, domain, package or specifier that it depends on; `ca` or `ce` for coupling; or nothing.
    pub to: String,
    /// How high the coupling is, or else 0. A higher one is a new violation.
    pub amount: u32,
    /// For modules and domains, a file of `from` and one of `to`, by which they are found after a move.
    pub via: Vec<String>,
    /// Under an `indirect` rule, the forbidden files and packages that lie behind `to`. Any other is a new violation.
    /// `None` sets no limit.
    pub reaches: Option<BTreeSet<String>>,
}

impl Entry {
    /// `from` breaks `rule` by depending on `to`.
    pub fn new(rule: impl Into<String>, from: impl Into<String>, to: impl Into<String>) -> Self {
        Self { rule: rule.into(), from: from.into(), to: to.into(), amount: 0, via: Vec::new(), reaches: None }
    }

    pub(super) fn key(&self) -> (&str, &str, &str) {
        (&self.rule, &self.from, &self.to)
    }

    /// The names in it that may be files.
    pub(super) fn paths(&self) -> Vec<&str> {
        let ends = if self.via.is_empty() { vec![&self.from, &self.to] } else { self.via.iter().collect() };
        ends.into_iter().chain(self.reaches.iter().flatten()).map(String::as_str).collect()
    }
}

/// Known violations, and what their files look like.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Baseline {
    /// The violations.
    pub entries: BTreeSet<Entry>,
    /// The files that they name.
    #[doc(hidden)]
    pub files: BTreeMap<String, Fingerprint>,
    /// Moves that are known for certain, from the old path to the new. Others are found by fingerprint.
    #[doc(hidden)]
    pub moves: BTreeMap<String, String>,
}

impl Baseline {
    /// All violations in an earlier revision, where a selector may match nothing. `read` gives a file's text there.
    pub fn of_revision(graph: &Graph, domains: &Domains, rules: &[Rule], read: Read) -> Result<Self, RuleError> {
        let mut entries = BTreeSet::new();
        for rule in rules {
            let findings = evaluate(&Scope::new(graph, domains, rule, false)?)?;
            entries.extend(findings.into_iter().map(|finding| finding.entry));
        }
        Ok(Self::default().replaced(entries, graph, read))
    }

    /// A baseline of `entries`, with `read` giving the text of their files. It keeps those fingerprints of this one
    /// that still fit, so that an update changes few lines.
    #[must_use]
    #[doc(hidden)]
    pub fn replaced(&self, entries: BTreeSet<Entry>, graph: &Graph, read: Read) -> Self {
        let paths: BTreeSet<_> = entries.iter().flat_map(Entry::paths).collect();
        let fingerprint = |path: &str| {
            let before = self.files.get(path).copied();
            let Some(now) = graph.find(path).and_then(|_| read(path)) else { return before };
            let now = Fingerprint::of(&now);
            Some(before.filter(|before| before.is_fresh(now)).unwrap_or(now))
        };
        let files = paths.into_iter().filter_map(|path| Some((path.to_owned(), fingerprint(path)?))).collect();
        Self { entries, files, moves: BTreeMap::new() }
    }
}
