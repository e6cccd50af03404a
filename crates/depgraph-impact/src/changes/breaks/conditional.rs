//! Code that a build may leave out: under `#if`, `#[cfg]` or `//go:build`.
//!
//! A condition is taken to hold only if it does for the tests of a default build on Linux.

use depgraph_core::{EdgeKind, FileId, Graph};

use super::Read;
use super::blocks::{Blocks, first_word, words};
use crate::mentions::lines;
use crate::paths::folder;

/// For each line of C, C++ or C#, whether the preprocessor decides about it. An include guard decides nothing.
pub(super) fn preprocessed_lines(text: &str) -> Vec<bool> {
    let directives: Vec<_> = lines(text).map(|line| line.trim_start().strip_prefix('#').map(str::trim_start)).collect();
    let mut opening = directives.iter().flatten().filter(|directive| first_word(directive) != "pragma");
    let guard = opening.next().zip(opening.next()).and_then(|(test, definition)| {
        let name = words(test).last()?;
        let is_negated = test.starts_with("ifndef") || test.starts_with("if !");
        (is_negated && words(definition).take(2).eq(["define", name])).then_some(*test)
    });
    let mut conditions = Vec::new();
    let decide = |directive: Option<&str>| {
        match directive.map(first_word) {
            Some("if" | "ifdef" | "ifndef") => conditions.push(directive != guard),
            Some("endif") => _ = conditions.pop(),
            _ => {}
        }
        conditions.contains(&true)
    };
    directives.iter().copied().map(decide).collect()
}

/// Whether a Go file has a build constraint that may not hold.
pub(super) fn is_constrained(text: &str) -> bool {
    let mut header = lines(text).take_while(|line| !line.starts_with("package "));
    let holds = |term: &str| match term.trim().strip_prefix('!') {
        Some(tag) => !holds_in_go(tag) && words(tag).eq([tag]),
        None => holds_in_go(term.trim()),
    };
    let constraint = header.find_map(|line| line.strip_prefix("//go:build "));
    constraint.is_some_and(|it| !it.split("||").any(|alternative| alternative.split("&&").all(holds)))
}

fn holds_in_go(tag: &str) -> bool {
    matches!(tag, "linux" | "unix" | "gc") || tag.starts_with("go1.")
}

/// The `cfg` attributes of one Rust file.
pub(super) struct Cfg {
    default_features: String,
    /// Whether the file, or a module around it, is left out as a whole.
    is_excluded: bool,
}

impl Cfg {
    pub(super) fn new(graph: &Graph, file: FileId, read: Read) -> Self {
        let mut cfg = Self { default_features: default_features(&graph.file(file).path, read), is_excluded: false };
        let parent = |&file: &FileId| {
            let mut declarations = graph.edges_to(file).flat_map(|edge| edge.evidence.iter().map(|it| (edge.from, it)));
            declarations.find(|(_, it)| it.kind == EdgeKind::Contains).map(|(from, it)| (from, it.line))
        };
        let modules = std::iter::successors(Some((file, 0)), |(file, _)| parent(file)).take(graph.files().len());
        let is_excluded = modules.into_iter().any(|(file, line)| {
            let text = read(&graph.file(file).path).unwrap_or_default();
            lines(&text).any(|line| line.starts_with("#![cfg(") && cfg.may_fail(line))
                || cfg.excludes(&Blocks::new(&text), line)
        });
        cfg.is_excluded = is_excluded;
        cfg
    }

    pub(super) fn excludes(&self, blocks: &Blocks, line: u32) -> bool {
        self.is_excluded || blocks.around(line).any(|block| self.may_fail(&blocks.all[block].header))
    }

    fn may_fail(&self, header: &str) -> bool {
        let predicates = header.split("[cfg(").skip(1).filter_map(|rest| rest.split_once(")]"));
        predicates.into_iter().any(|(predicate, _)| !self.holds(&predicate.split_whitespace().collect::<String>()))
    }

    fn holds(&self, predicate: &str) -> bool {
        let arguments = |function: &str| predicate.strip_prefix(function)?.strip_suffix(')');
        if let Some(feature) = predicate.strip_prefix("feature=") {
            self.default_features.contains(feature)
        } else if let Some(all) = arguments("all(") {
            all.split(',').all(|part| !part.starts_with("all(") && self.holds(part))
        } else {
            let always = ["test", "not(test)", "unix", "not(windows)", "debug_assertions", "target_os=\"linux\""];
            always.contains(&predicate)
        }
    }
}

/// The list after `default =` in the nearest `Cargo.toml`.
fn default_features(path: &str, read: Read) -> String {
    let mut folders = std::iter::successors(Some(folder(path)), |&it| (!it.is_empty()).then(|| folder(it)));
    let manifest = folders.find_map(|it| read(format!("{it}/Cargo.toml").trim_start_matches('/'))).unwrap_or_default();
    let list = manifest.split_once("\ndefault = [").and_then(|(_, rest)| rest.split_once(']'));
    list.map(|(features, _)| features.to_owned()).unwrap_or_default()
}
