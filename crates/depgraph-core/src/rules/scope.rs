//! One rule applied to one graph: which files its selectors stand for, and which statements count.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::{Rule, RuleError, RuleErrorKind};
use crate::pattern::{is_within, self_and_ancestors};
use crate::{Domain, DomainRule, Domains, Edge, EdgeKind, Evidence, FileId, Graph, Location, PathPattern, closest};

pub(super) type Result<T> = std::result::Result<T, RuleError>;

pub(super) struct Scope<'a> {
    pub graph: &'a Graph,
    pub domains: &'a Domains,
    pub rule: &'a Rule,
    /// An earlier revision may lack what today's rules name, which is no mistake.
    strict: bool,
    applies: Vec<bool>,
    excepted: Vec<bool>,
}

/// Named sets of files that do not overlap.
pub(super) struct Groups {
    pub names: Vec<String>,
    pub of_file: Vec<Option<usize>>,
}

impl<'a> Scope<'a> {
    pub fn new(graph: &'a Graph, domains: &'a Domains, rule: &'a Rule, strict: bool) -> Result<Self> {
        let mut scope = Self { graph, domains, rule, strict, applies: Vec::new(), excepted: Vec::new() };
        let within = scope.mask(&rule.within, Self::sources)?;
        scope.excepted = scope.mask(&rule.except, Self::excused)?;
        let applies = |file: FileId| {
            scope.counts(file) && (rule.within.is_empty() || within[file.index()]) && !scope.is_excepted(file)
        };
        scope.applies = graph.file_ids().map(applies).collect();
        if !scope.applies.contains(&true) {
            let selector = rule.except.first().map_or("", String::as_str);
            scope.cannot_fail(selector, "it applies to no file".into(), "narrow `except`, or set `tests = true`")?;
        }
        Ok(scope)
    }

    /// Whether `file` is of a sort that the rule looks at.
    pub fn counts(&self, file: FileId) -> bool {
        self.rule.filter.counts_tests() || !self.graph.is_test_only(file)
    }

    pub fn is_excepted(&self, file: FileId) -> bool {
        self.excepted[file.index()]
    }

    /// Whether `file` has to obey the rule.
    pub fn applies_to(&self, file: FileId) -> bool {
        self.applies[file.index()]
    }

    /// Goes by syntax: what TypeScript erases is known only on cycles, so it would come and go with them.
    pub fn accepts(&self, evidence: &Evidence) -> bool {
        let filter = self.rule.filter;
        evidence.kind != EdgeKind::Contains && filter.counts(evidence.kind) && (filter.counts_tests() || !evidence.test)
    }

    /// The first statement of `edge` that counts.
    pub fn statement(&self, edge: &Edge) -> Option<Location> {
        edge.evidence.iter().find(|evidence| self.accepts(evidence)).map(|evidence| self.place(edge.from, evidence))
    }

    pub fn place(&self, file: FileId, evidence: &Evidence) -> Location {
        Location::new(self.path(file), evidence.line, &*evidence.text)
    }

    pub fn path(&self, file: FileId) -> &'a str {
        &self.graph.file(file).path
    }

    pub fn cannot_fail(&self, selector: &str, fault: String, help: &str) -> Result<()> {
        if self.strict { Err(self.error(RuleErrorKind::CannotFail, selector, fault, help.into())) } else { Ok(()) }
    }

    fn error(&self, kind: RuleErrorKind, selector: &str, fault: String, help: String) -> RuleError {
        RuleError { kind, rule: self.rule.name.clone(), selector: selector.into(), fault, help }
    }

    pub fn pattern(&self, text: &str) -> Result<PathPattern> {
        let help = "write `\\` before a literal bracket";
        PathPattern::new(text)
            .map_err(|cause| self.error(RuleErrorKind::BadPattern, text, cause.to_string(), help.into()))
    }

    fn domain(&self, selector: &str) -> Option<&'a Domain> {
        self.domains.list().iter().find(|domain| domain.name == selector)
    }

    fn is_domain(&self, selector: &str) -> bool {
        self.domain(selector).is_some()
    }

    fn in_domain(&self, file: FileId, name: &str) -> bool {
        self.domains.of(file).is_some_and(|domain| domain.name == name)
    }

    /// Every file that `selector` stands for.
    ///
    /// A discovered domain comes and goes with the layout, so it never takes a name away from a folder.
    pub fn files(&self, selector: &str) -> Result<Vec<FileId>> {
        let all = self.graph.file_ids();
        let files: Vec<_> = if selector.is_empty() {
            Vec::new()
        } else if self.is_domain(selector) {
            let is_discovered = self.domains.rule() != DomainRule::Configured;
            let in_folder = |file| is_discovered && is_within(self.path(file), selector);
            all.filter(|&file| self.in_domain(file, selector) || in_folder(file)).collect()
        } else {
            let pattern = self.pattern(selector)?;
            all.filter(|&file| pattern.matches(self.path(file))).collect()
        };
        if files.is_empty() && self.strict { Err(self.no_match(selector)) } else { Ok(files) }
    }

    /// The files of a selector that allows something. It may name only files that were not read, and a domain does
    /// not bring along another folder of its name.
    pub fn excused(&self, selector: &str) -> Result<Vec<FileId>> {
        let names_unread = || self.graph.skipped().iter().any(|skip| self.would_select(selector, &skip.path));
        let mut files = match self.files(selector) {
            Err(error) if error.kind == RuleErrorKind::NoMatch && names_unread() => Vec::new(),
            other => other?,
        };
        if self.domain(selector).is_some_and(|domain| !domain.paths.iter().any(|path| path == selector)) {
            files.retain(|&file| self.in_domain(file, selector));
        }
        Ok(files)
    }

    /// Whether `selector` may stand for `path`, which need not be in the graph.
    pub fn would_select(&self, selector: &str, path: &str) -> bool {
        let of_domain = self.domain(selector).into_iter().flat_map(|domain| &domain.paths).map(String::as_str);
        let mut patterns = of_domain.chain([selector]).filter(|text| !text.is_empty());
        patterns.any(|text| PathPattern::new(text).is_ok_and(|pattern| pattern.matches(path)))
    }

    /// The files of `selector`, some of which the rule must look at.
    pub fn sources(&self, selector: &str) -> Result<Vec<FileId>> {
        let files = self.files(selector)?;
        if !files.iter().any(|&file| self.counts(file)) {
            let fault = format!("`{selector}` holds only tests, which do not count");
            self.cannot_fail(selector, fault, "add `tests = true` to the rule")?;
        }
        Ok(files)
    }

    fn no_match(&self, selector: &str) -> RuleError {
        let paths: BTreeSet<_> = self.graph.files().iter().flat_map(|file| self_and_ancestors(&file.path)).collect();
        let domains = self.domains.list().iter().map(|domain| domain.name.as_str());
        let literal = selector.trim_end_matches(['*', '/']);
        let ending = format!("/{literal}");
        let near = closest(literal, domains.chain(paths.iter().copied()))
            .or_else(|| paths.iter().copied().find(|path| path.ends_with(&ending)));
        let help = match near.filter(|&near| near != literal) {
            Some(near) => format!("did you mean `{near}{}`?", &selector[literal.len()..]),
            None => "paths are relative to the root, and `depgraph deps` lists the domains".into(),
        };
        let fault =
            if self.is_domain(selector) { "holds no source file" } else { "is no domain, and matches no source file" };
        self.error(RuleErrorKind::NoMatch, selector, format!("`{selector}` {fault}"), help)
    }

    /// For each file, whether one of `selectors` stands for it.
    pub fn mask(&self, selectors: &[String], select: fn(&Self, &str) -> Result<Vec<FileId>>) -> Result<Vec<bool>> {
        let mut mask = vec![false; self.graph.files().len()];
        for selector in selectors {
            for file in select(self, selector)? {
                mask[file.index()] = true;
            }
        }
        Ok(mask)
    }

    /// A group for each selector, or for each folder that it matches if it is a glob.
    pub fn siblings(&self, selectors: &[String]) -> Result<Groups> {
        let mut sets = Vec::new();
        for selector in selectors {
            let files = self.sources(selector)?;
            if self.is_domain(selector) {
                sets.push((selector.clone(), files));
                continue;
            }
            let pattern = self.pattern(selector)?;
            let mut matches: BTreeMap<&str, Vec<FileId>> = BTreeMap::new();
            for file in files {
                let outermost = self_and_ancestors(self.path(file)).filter(|path| pattern.matches(path)).last();
                matches.entry(outermost.unwrap_or_default()).or_default().push(file);
            }
            // An `index.ts` or `__init__.py` beside the folders is there to gather them.
            if matches.keys().any(|path| self.graph.find(path).is_none()) {
                matches.retain(|path, _| self.graph.find(path).is_none());
            }
            sets.extend(matches.into_iter().map(|(path, files)| (path.to_owned(), files)));
        }
        self.groups(sets)
    }

    /// A file in several sets goes to the smallest.
    pub fn groups(&self, sets: Vec<(String, Vec<FileId>)>) -> Result<Groups> {
        let mut of_file = vec![None; self.graph.files().len()];
        let mut largest_first: Vec<_> = (0..sets.len()).collect();
        largest_first.sort_by_key(|&set| Reverse(sets[set].1.len()));
        for set in largest_first {
            for file in &sets[set].1 {
                of_file[file.index()] = Some(set);
            }
        }
        for (set, (name, files)) in sets.iter().enumerate() {
            if !files.iter().any(|file| of_file[file.index()] == Some(set)) {
                let fault = format!("every file of `{name}` is also listed under another entry");
                self.cannot_fail(name, fault, "list each part once")?;
            }
        }
        Ok(Groups { names: sets.into_iter().map(|(name, _)| name).collect(), of_file })
    }
}
