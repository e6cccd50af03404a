//! Chains of calls that reach through the project's own objects.
//!
//! A chain is cut wherever a call leaves the project: on a string, a collection, a promise, a library's object. In
//! what is left, a call is a *step* if it hands out another object, and not if it gives back the same kind of thing,
//! as a builder does. Steps decide the severity, and a conversion at the end is no part of the chain.
//! A receiver of unknown type is judged by names, and the finding says so.

pub(crate) mod call_path;
mod doubles;
mod forward;
pub(crate) mod helper;
pub(crate) mod layout;
mod look_alikes;
mod naming;
mod owner;
mod repair;
pub(crate) mod types;
mod vocabulary;
mod worth;

use depgraph_core::{Diagnostic, FileId, Location, Origin, ReferenceKind, Severity, Symbol, SymbolId, SymbolKind};
use depgraph_extract::editing::{Chain, ChainLink, Receiver};
use rustc_hash::FxHashSet;

pub(crate) use self::repair::Helpers;
use self::vocabulary::Meaning;
use crate::finding::{Finding, Subject};
use crate::language::UnwrittenMembers;
use crate::text::{self, Span, listed};
use crate::tree::Tree;

const RULE: &str = "method-chain";

/// The part of a chain that stays within the project. Its first and last links are calls.
#[derive(Clone, Copy)]
pub(crate) struct Site<'a> {
    file: FileId,
    from: SymbolId,
    links: &'a [ChainLink],
}

impl Site<'_> {
    fn span(&self) -> Span {
        self.links.last().and_then(|last| last.call.clone()).unwrap_or_default()
    }

    /// Like `span`, but a grammar may start a call after `?.` at its dot.
    fn quoted_span(&self, tree: &Tree) -> Span {
        let start = self.links.iter().filter_map(|link| Some(link.call.as_ref()?.start)).min().unwrap_or_default();
        let before = text::before(tree.text(self.file), start);
        let is_cut = tree.profile(self.file).calls.start_after_question_mark && before.ends_with('?');
        let receiver = before.trim_end_matches(|c| is_cut && (text::is_word(c) || c == '?' || c == '.'));
        receiver.len() as u32..self.span().end
    }

    fn name<'t>(&self, tree: &'t Tree, link: &ChainLink) -> &'t str {
        text::word_at(tree.text(self.file), link.at)
    }

    /// What the sites of one chain have in common.
    pub(crate) fn names<'t>(&self, tree: &'t Tree) -> Vec<&'t str> {
        self.links.iter().map(|link| self.name(tree, link)).collect()
    }

    fn calls(&self) -> usize {
        self.links.iter().filter(|link| link.call.is_some()).count()
    }
}

fn types_of(receiver: &Receiver) -> &[SymbolId] {
    match receiver {
        Receiver::Static(types) | Receiver::Instance(types) | Receiver::This(types) => types,
        _ => &[],
    }
}

/// The types that a link is called on. For a bare name, those that declare it.
fn owners_of(tree: &Tree, link: &ChainLink) -> Vec<SymbolId> {
    match link.receiver {
        Receiver::Absent => link.members.iter().filter_map(|&member| tree.symbol(member).parent).collect(),
        _ => types_of(&link.receiver).to_vec(),
    }
}

/// A definition up to its body.
pub(crate) fn head<'t>(tree: &'t Tree, symbol: &Symbol) -> &'t str {
    tree.slice(symbol.file, &(symbol.span.start..symbol.body_start))
}

/// Whether a method computes its result with several calls, and so does not just hand out a part of its object.
fn does_work(tree: &Tree, method: SymbolId) -> bool {
    tree.symbols.references_from(method).filter(|one| one.kind == ReferenceKind::Call).nth(1).is_some()
}

struct Finder<'t, 'a> {
    tree: &'t Tree<'a>,
    /// The names of the project's methods, by which calls on values of unknown type are judged.
    methods: FxHashSet<&'a str>,
    /// The files that import a third-party package, where an unknown value may well be a library's.
    with_libraries: FxHashSet<FileId>,
    least: usize,
}

pub(crate) fn find<'a>(tree: &Tree<'a>) -> Vec<Finding<'a>> {
    let methods = tree.symbols.all().iter().filter(|one| one.kind == SymbolKind::Method && !one.test);
    let methods = methods.filter(|one| !tree.graph.file(one.file).test).map(|one| &*one.name).collect();
    let packages = tree.graph.external().iter().filter(|one| one.origin == Origin::Package);
    let with_libraries = packages.map(|one| one.file).collect();
    let finder = Finder { tree, methods, with_libraries, least: tree.options.chain_warning.max(2) };
    let chains = tree.project.chains().iter().filter(|chain| tree.is_reported(tree.symbol(chain.from)));
    worth::weigh(tree, chains.flat_map(|chain| finder.in_chain(chain)).collect())
}

impl<'a> Finder<'_, 'a> {
    fn in_chain(&self, chain: &'a Chain) -> Vec<Finding<'a>> {
        let whole = Site { file: chain.file, from: chain.from, links: &chain.links };
        if whole.calls() < self.least {
            return Vec::new();
        }
        let mut findings = Vec::new();
        let (mut start, mut is_foreign) = (0, false);
        for index in 0..=chain.links.len() {
            let link = chain.links.get(index);
            if link.is_some_and(|link| self.is_own(&whole, link, is_foreign)) {
                is_foreign = false;
                continue;
            }
            let run = &chain.links[start..index];
            let calls = || run.iter().enumerate().filter(|(_, link)| link.call.is_some()).map(|(index, _)| index);
            if let Some((first, last)) = calls().next().zip(calls().next_back()) {
                findings.extend(self.judge(Site { links: &run[first..=last], ..whole }));
            }
            // What a project's own function gives is as likely its own as what a parameter holds.
            is_foreign = link.is_some_and(|link| link.members.is_empty());
            start = index + 1;
        }
        let names = chain.links.iter().map(|link| whole.name(self.tree, link));
        if findings.is_empty() && vocabulary::is_foreign_builder(self.tree.profile(chain.file), names) {
            findings.extend(self.builder(whole));
        }
        findings
    }

    /// Whether the link is a member of one of the project's objects. `after_foreign`: a library gave its receiver.
    fn is_own(&self, site: &Site, link: &ChainLink, after_foreign: bool) -> bool {
        let (tree, name) = (self.tree, site.name(self.tree, link));
        if link.receiver == Receiver::Unknown {
            let is_known = link.call.is_none() || self.methods.contains(name) || vocabulary::is_getter(name);
            return !after_foreign && is_known && !vocabulary::is_library_method(name);
        }
        if link.members.is_empty() {
            return link.call.is_some() && self.is_unwritten_member(site, link, name);
        }
        let is_member = |id: &SymbolId| matches!(tree.symbol(*id).kind, SymbolKind::Method | SymbolKind::Field);
        link.members.iter().any(is_member)
            && !types_of(&link.receiver).iter().any(|&ty| vocabulary::is_container(&tree.symbol(ty).name))
    }

    /// Whether one of the project's types has a method that its source does not show.
    fn is_unwritten_member(&self, site: &Site, link: &ChainLink, name: &str) -> bool {
        let tree = self.tree;
        let types = tree.with_ancestors(types_of(&link.receiver));
        match tree.profile(site.file).classes.unwritten_members {
            UnwrittenMembers::Getters => {
                let mut members = types.into_iter().flat_map(|ty| tree.symbols.children(ty));
                name.strip_prefix("get")
                    .is_some_and(|field| members.any(|id| tree.symbol(id).name.eq_ignore_ascii_case(field)))
            }
            UnwrittenMembers::Mixins => {
                matches!(link.receiver, Receiver::Instance(_))
                    && self.methods.contains(name)
                    && !vocabulary::is_library_method(name)
            }
            UnwrittenMembers::None => false,
        }
    }

    /// What the call `link` does, given the link that follows it.
    fn meaning(&self, site: &Site, link: &ChainLink, next: &ChainLink) -> Meaning {
        let (tree, name) = (self.tree, site.name(self.tree, link));
        let owners: Vec<_> = link.members.iter().filter_map(|&member| tree.symbol(member).parent).collect();
        let results = types_of(&next.receiver);
        let is_builder = |ty: &SymbolId| vocabulary::is_builder(&tree.symbol(*ty).name);
        let is_same_kind = tree.with_ancestors(results).iter().any(|ty| owners.contains(ty))
            || results.iter().any(|ty| types_of(&link.receiver).contains(ty));
        let is_static =
            matches!(link.receiver, Receiver::Static(_)) || link.members.iter().any(|&it| tree.symbol(it).is_static);
        let hands_out = vocabulary::hands_out(name);
        match vocabulary::meaning(name) {
            _ if results.iter().any(is_builder) && !hands_out => Meaning::Fluent,
            _ if types_of(&link.receiver).iter().any(is_builder) && !vocabulary::is_getter(name) => Meaning::Fluent,
            Meaning::Step if is_static && !hands_out => Meaning::Makes,
            Meaning::Step if is_same_kind && !hands_out => Meaning::Fluent,
            Meaning::Step if !hands_out && link.members.iter().any(|&method| does_work(tree, method)) => Meaning::Makes,
            // With no type to go by, only something that looks like an accessor counts.
            Meaning::Step
                if results.is_empty() && !hands_out && (link.arguments > 0 || vocabulary::is_participle(name)) =>
            {
                Meaning::Makes
            }
            meaning => meaning,
        }
    }

    fn judge(&self, whole: Site<'a>) -> Option<Finding<'a>> {
        let tree = self.tree;
        if whole.calls() < self.least {
            return None;
        }
        let tells = |link: &ChainLink| link.call.is_some() && !vocabulary::is_conversion(whole.name(tree, link));
        let site = Site { links: &whole.links[..=whole.links.iter().rposition(tells)?], ..whole };
        let pairs = site.links.windows(2).filter(|pair| pair[0].call.is_some());
        let meanings: Vec<_> = pairs.map(|pair| (self.meaning(&site, &pair[0], &pair[1]), pair)).collect();
        let steps: Vec<_> = meanings.iter().filter(|(meaning, _)| *meaning == Meaning::Step).collect();
        let depth = steps.len() + 1;
        if depth < self.least {
            return meanings.iter().any(|(meaning, _)| *meaning == Meaning::Fluent).then(|| self.builder(whole))?;
        }
        let is_known =
            |link: &ChainLink| link.receiver != Receiver::Unknown || self.methods.contains(site.name(tree, link));
        let mut calls = site.links.iter().filter(|link| link.call.is_some());
        if (self.with_libraries.contains(&site.file) && !calls.any(is_known)) || forward::is_whole_method(tree, &whole)
        {
            return None;
        }
        let passed = steps.iter().map(|(_, pair)| match types_of(&pair[1].receiver) {
            [ty, ..] => tree.symbol(*ty).name.to_string(),
            [] => format!("{}()", site.name(tree, &pair[0])),
        });
        let mut passed: Vec<_> = passed.collect();
        passed.dedup();
        let is_guess = site.links.iter().any(|link| link.members.is_empty());
        let why = format!(
            "{} calls in a row reach through {}, so this code breaks when any of them changes its shape.{}",
            site.calls(),
            listed(passed),
            if is_guess { " Some types are unknown here, so calls were matched by name." } else { "" },
        );
        let severity = if depth >= tree.options.chain_critical { Severity::Critical } else { Severity::Warning };
        Some(Finding::new(self.diagnostic(&site, severity, why)?, Subject::Chain(site)))
    }

    fn builder(&self, site: Site<'a>) -> Option<Finding<'a>> {
        let why = format!("{} calls in a row on a fluent or query builder, which is made to be chained.", site.calls());
        let fix = "Nothing needs to change. If the same calls recur, put them in a function with a name.";
        Some(Finding::new(self.diagnostic(&site, Severity::Style, why)?.with_help(fix), Subject::Style))
    }

    fn diagnostic(&self, site: &Site, severity: Severity, why: String) -> Option<Diagnostic> {
        let (tree, span) = (self.tree, site.quoted_span(self.tree));
        let [first, last] = [span.start, span.end].map(|offset| tree.line_at(site.file, offset));
        let quote = text::quote(tree.slice(site.file, &span)).replace(" ?.", "?.");
        let operator = tree.profile(site.file).calls.member_operator;
        let quote = quote.replace(&format!(" {operator}"), operator);
        let location = Location::new(tree.path(site.file), first, quote);
        let is_hidden = tree.is_suppressed(site.file, RULE, first, last) || tree.is_generated(site.file);
        (!is_hidden).then(|| Diagnostic::new(RULE, severity, location, why))
    }
}
