//! What only the team knows: the `[[links]]` tables, and `inert` in `[impact]`.

use std::collections::BTreeSet;
use std::path::Path;

use depgraph_core::{DeclaredLink, Domains, PathPattern};
use depgraph_extract::Project;
use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;

use super::Config;
use super::domains::Paths;
use crate::error::{Error, Result};

/// A dependency that no source shows. Files are chosen by the name of a domain, or else by a path or glob.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Link")]
pub(super) struct LinkTable {
    /// The code or tests that depend.
    #[schemars(with = "Paths")]
    from: Spanned<Paths>,
    /// The files that they run or read, which then have no unseen caller.
    #[schemars(with = "Paths")]
    to: Spanned<Paths>,
}

/// Whether a selector that matches nothing is a mistake. It is none in an earlier revision, or if a flag hides files.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Matching {
    Required,
    Optional,
}

/// One entry of a list, with its line.
struct Selector<'a> {
    key: &'static str,
    text: &'a str,
    line: usize,
}

impl Config {
    pub fn has_links(&self) -> bool {
        !self.links.is_empty()
    }

    /// The files that each link joins in `project`.
    pub fn links(&self, project: &Project, domains: &Domains, matching: Matching) -> Result<Vec<DeclaredLink>> {
        let graph = project.graph();
        let is_unread = |path: &str| graph.skipped().iter().any(|skipped| skipped.path == path);
        let side = |key, value: &Spanned<Paths>| -> Result<Vec<String>> {
            let mut paths = BTreeSet::new();
            let selectors = self.selectors(key, value);
            if selectors.is_empty() {
                let error = self.file.error(self.file.line_of(value.span().start), &format!("`{key}` is empty"));
                return Err(error.with_help("name a domain, a path or a glob, or remove the link"));
            }
            for selector in selectors {
                let mut matches = self.files_of(&selector, project, domains)?;
                if matches.is_empty() && matching == Matching::Required {
                    return Err(self.no_match(&selector, project));
                }
                // The data that lies among some code depends on nothing.
                let is_source = |path: &&str| graph.find(path).is_some_and(|file| !graph.file(file).is_resource());
                if key == "from" && matches.iter().any(is_source) {
                    matches.retain(is_source);
                }
                paths.extend(matches.into_iter().filter(|path| graph.find(path).is_some() || !is_unread(path)));
            }
            Ok(paths.into_iter().map(str::to_owned).collect())
        };
        self.links
            .iter()
            .map(|link| Ok(DeclaredLink { from: side("from", &link.from)?, to: side("to", &link.to)? }))
            .collect()
    }

    /// The patterns of the files whose changes affect no test. One may also name what is ignored or excluded, lies
    /// outside `root`, or is among the `changed` paths and so may be gone.
    pub fn inert(
        &self,
        root: &Path,
        project: &Project,
        domains: &Domains,
        changed: &[&str],
        matching: Matching,
    ) -> Result<Vec<PathPattern>> {
        let mut patterns = Vec::new();
        for selector in self.impact.inert.iter().flat_map(|value| self.selectors("inert", value)) {
            let files = self.files_of(&selector, project, domains)?;
            if is_domain(domains, selector.text) {
                patterns.extend(files.iter().map(|path| PathPattern::literal(path)));
                continue;
            }
            let pattern = self.pattern(&selector)?;
            let literal = selector.text.trim_end_matches("/**");
            let is_elsewhere = || root.join(literal).exists() || changed.iter().any(|path| pattern.matches(path));
            if matching == Matching::Required && files.is_empty() && !is_elsewhere() {
                return Err(self.no_match(&selector, project));
            }
            patterns.push(pattern);
        }
        Ok(patterns)
    }

    fn selectors<'a>(&self, key: &'static str, value: &'a Spanned<Paths>) -> Vec<Selector<'a>> {
        let texts = match value.get_ref() {
            Paths::One(one) => std::slice::from_ref(one),
            Paths::Several(several) => several,
        };
        let source = &self.file.text[value.span()];
        let selector = |text: &'a String| {
            let at = ['"', '\''].into_iter().find_map(|quote| source.find(&format!("{quote}{text}{quote}")));
            Selector { key, text, line: self.file.line_of(value.span().start + at.unwrap_or(0)) }
        };
        texts.iter().map(selector).collect()
    }

    fn pattern(&self, selector: &Selector) -> Result<PathPattern> {
        if selector.text.trim().is_empty() {
            let error = self.file.error(selector.line, &format!("`{}` has an empty selector", selector.key));
            return Err(error.with_help("name a domain, a path or a glob"));
        }
        PathPattern::new(selector.text).map_err(|cause| {
            self.file.error(selector.line, &cause.to_string()).with_help("write `\\` before a literal bracket")
        })
    }

    /// The files of the tree that `selector` stands for, source code or not. A domain has only source code.
    fn files_of<'a>(&self, selector: &Selector, project: &'a Project, domains: &Domains) -> Result<Vec<&'a str>> {
        let graph = project.graph();
        if is_domain(domains, selector.text) {
            let files = graph.file_ids().filter(|&file| domains.of(file).is_some_and(|one| one.name == selector.text));
            return Ok(files.map(|file| graph.file(file).path.as_str()).collect());
        }
        let pattern = self.pattern(selector)?;
        Ok(project.paths().iter().map(String::as_str).filter(|path| pattern.matches(path)).collect())
    }

    fn no_match(&self, selector: &Selector, project: &Project) -> Error {
        let message = format!("`{}` in `{}` is no domain, and matches no file", selector.text, selector.key);
        let paths = project.paths().iter().map(String::as_str);
        let known: BTreeSet<&str> = paths.clone().flat_map(depgraph_core::path::folders).chain(paths).collect();
        let error = self.file.error(selector.line, &message).with_help("paths are relative to the root");
        error.suggest(selector.text.trim_end_matches(['*', '/']), known)
    }
}

/// A domain never takes a name away from its own folder, which may hold more than source code.
fn is_domain(domains: &Domains, selector: &str) -> bool {
    domains.list().iter().any(|domain| domain.name == selector && domain.paths.iter().all(|path| path != selector))
}
