//! Build constraints, and whether one build can satisfy two of them.
//!
//! A constraint is kept as a list of alternatives, each a set of systems, a set of architectures, a range of
//! releases, and the other tags that must be on and off. Two constraints are compatible if any alternative of one
//! overlaps any of the other.

use super::imports::note;
use super::standard::{self, ARCHITECTURES, SYSTEMS};
use crate::facts::FileFacts;
use crate::path;

/// A constraint with more alternatives or tokens than these is taken to allow every build.
const MAX_ALTERNATIVES: usize = 128;
const MAX_TOKENS: usize = 512;
/// Later `+build` lines are left out, which can only allow more builds.
const MAX_LINES: usize = 8;

#[derive(Clone)]
struct Alternative<'a> {
    systems: u32,
    architectures: u32,
    /// The minor releases, from the first up to but without the second.
    releases: (u32, u32),
    tags: Vec<(&'a str, bool)>,
}

impl Alternative<'_> {
    const ANY: Self = Self { systems: u32::MAX, architectures: u32::MAX, releases: (0, u32::MAX), tags: Vec::new() };

    fn overlaps(&self, other: &Self) -> bool {
        self.systems & other.systems != 0
            && self.architectures & other.architectures != 0
            && self.releases.0.max(other.releases.0) < self.releases.1.min(other.releases.1)
            && !self.tags.iter().any(|&(tag, on)| other.tags.contains(&(tag, !on)))
    }
}

#[derive(Clone)]
pub(super) struct Constraint<'a>(Vec<Alternative<'a>>);

impl<'a> Constraint<'a> {
    /// From the file's name and its comments.
    pub(super) fn of(path: &'a str, facts: &'a FileFacts) -> Self {
        let written = match facts.noted(note::BUILD).next() {
            Some(expression) => Self::parse(expression).unwrap_or_else(Self::any),
            None => facts.noted(note::OLD_BUILD).take(MAX_LINES).map(Self::parse_old).fold(Self::any(), Self::and),
        };
        let uses_cgo = facts.imports.iter().any(|import| facts.name(import.specifier) == "C");
        let written = if uses_cgo { written.and(Self::tag("cgo", true)) } else { written };
        written.and(Self::of_name(path::name(path)))
    }

    pub(super) fn is_compatible(&self, other: &Self) -> bool {
        self.0.iter().any(|one| other.0.iter().any(|another| one.overlaps(another)))
    }

    /// Whether only the `ignore` tag builds the file, as is usual for a generator that `go run` starts.
    pub(super) fn is_ignored(&self) -> bool {
        self.0.iter().all(|alternative| alternative.tags.contains(&("ignore", true)))
    }

    /// The tags that `-tags` must give for the file with this `source` to be built.
    pub(super) fn required_tags(source: &'a str) -> Vec<&'a str> {
        let mut header = source.lines().take_while(|line| !line.starts_with("package "));
        let Some(Self(alternatives)) = header.find_map(|line| Self::parse(line.strip_prefix("//go:build ")?)) else {
            return Vec::new();
        };
        let is_ours =
            |tag: &str| !matches!(tag, "ignore" | "cgo" | "gc" | "race" | "msan" | "asan") && !tag.contains('.');
        let needs = |one: &Alternative<'a>| -> Vec<&'a str> {
            one.tags.iter().filter(|&&(tag, on)| on && is_ours(tag)).map(|&(tag, _)| tag).collect()
        };
        alternatives.iter().map(needs).min_by_key(Vec::len).unwrap_or_default()
    }

    fn any() -> Self {
        Self(vec![Alternative::ANY])
    }

    fn of_name(name: &'a str) -> Self {
        if name.starts_with(['_', '.']) {
            return Self::tag("ignore", true);
        }
        let stem = name.split('.').next().unwrap_or(name);
        let suffixes = stem.strip_suffix("_test").unwrap_or(stem).split_once('_').map_or("", |(_, rest)| rest);
        let mut words = suffixes.rsplit('_');
        match (words.next(), words.next()) {
            (Some(last), Some(before)) if ARCHITECTURES.contains(&last) && SYSTEMS.contains(&before) => {
                Self::tag(last, true).and(Self::tag(before, true))
            }
            (Some(last), _) if ARCHITECTURES.contains(&last) || SYSTEMS.contains(&last) => Self::tag(last, true),
            _ => Self::any(),
        }
    }

    fn tag(tag: &'a str, on: bool) -> Self {
        let mask = |names: &[&str], has: &dyn Fn(&str) -> bool| {
            names.iter().enumerate().filter(|(_, name)| has(name) == on).fold(0, |mask, (bit, _)| mask | 1 << bit)
        };
        Self(vec![if tag == "unix" || SYSTEMS.contains(&tag) {
            Alternative { systems: mask(SYSTEMS, &|system| standard::system_has_tag(system, tag)), ..Alternative::ANY }
        } else if ARCHITECTURES.contains(&tag) {
            Alternative { architectures: mask(ARCHITECTURES, &|architecture| architecture == tag), ..Alternative::ANY }
        } else if let Some(release) = tag.strip_prefix("go1.").and_then(|minor| minor.parse().ok()) {
            Alternative { releases: if on { (release, u32::MAX) } else { (0, release) }, ..Alternative::ANY }
        } else if tag == "gccgo" {
            Alternative { tags: vec![("gc", !on)], ..Alternative::ANY }
        } else {
            Alternative { tags: vec![(tag, on)], ..Alternative::ANY }
        }])
    }

    fn or(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        if self.0.len() > MAX_ALTERNATIVES { Self::any() } else { self }
    }

    fn and(self, other: Self) -> Self {
        let mut both = Vec::new();
        for another in other.0 {
            both.extend(self.0.iter().filter(|one| one.overlaps(&another)).map(|one| Alternative {
                systems: one.systems & another.systems,
                architectures: one.architectures & another.architectures,
                releases: (one.releases.0.max(another.releases.0), one.releases.1.min(another.releases.1)),
                tags: [&one.tags[..], &another.tags[..]].concat(),
            }));
        }
        Self(both).or(Self(Vec::new()))
    }

    /// `// +build a,b !c`, where a space means "or" and a comma "and".
    fn parse_old(line: &'a str) -> Self {
        if line.len() > MAX_TOKENS {
            return Self::any();
        }
        let term =
            |term: &'a str| term.strip_prefix('!').map_or_else(|| Self::tag(term, true), |tag| Self::tag(tag, false));
        let option = |option: &'a str| option.split(',').map(term).fold(Self::any(), Self::and);
        line.split_whitespace().map(option).fold(Self(Vec::new()), Self::or)
    }

    fn parse(expression: &'a str) -> Option<Self> {
        let mut tokens = Vec::new();
        let mut rest = expression.trim_start();
        while !rest.is_empty() {
            let word = rest.find(|letter: char| !letter.is_alphanumeric() && !"_.".contains(letter));
            let operator = if rest.starts_with(['&', '|']) { 2 } else { 1 };
            let (token, after) =
                rest.split_at_checked(if word == Some(0) { operator } else { word.unwrap_or(rest.len()) })?;
            tokens.push(token);
            rest = after.trim_start();
        }
        tokens.reverse();
        if tokens.len() > MAX_TOKENS { None } else { Self::sequence(&mut tokens, "||", true) }
    }

    /// Operands joined by `operator`. With `holds` false it gives the negation, by De Morgan's laws.
    fn sequence(tokens: &mut Vec<&'a str>, operator: &str, holds: bool) -> Option<Self> {
        let operand = |tokens: &mut Vec<&'a str>| match operator {
            "||" => Self::sequence(tokens, "&&", holds),
            _ => Self::operand(tokens, holds),
        };
        let mut result = operand(tokens)?;
        while tokens.pop_if(|token| *token == operator).is_some() {
            let next = operand(tokens)?;
            result = if (operator == "||") == holds { result.or(next) } else { result.and(next) };
        }
        Some(result)
    }

    fn operand(tokens: &mut Vec<&'a str>, holds: bool) -> Option<Self> {
        match tokens.pop()? {
            "!" => Self::operand(tokens, !holds),
            "(" => Self::sequence(tokens, "||", holds).filter(|_| tokens.pop() == Some(")")),
            tag => Some(Self::tag(tag, holds)),
        }
    }
}
