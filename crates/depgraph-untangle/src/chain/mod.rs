//! Chains of calls that reach through the project's own objects.
//!
//! A chain is cut wherever a call leaves the project: on a string, a collection, a promise, a library's object. In
//! what is left, a call is a *step* if it hands out another object, and not if it gives back the same kind of thing,
//! as a builder does. Steps decide the severity. A receiver of unknown type is judged by names, and the finding says so.

mod forward;
mod helper;
mod naming;
mod repair;
mod types;
mod vocabulary;

use depgraph_core::{Diagnostic, FileId, Location, Severity, SymbolId, SymbolKind};
use depgraph_extract::untangle::{Chain, ChainLink, Receiver};
use rustc_hash::FxHashSet;

pub(crate) use self::repair::Helpers;
use self::vocabulary::Meaning;
use crate::finding::{Finding, Subject};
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

    fn name<'t>(&self, tree: &'t Tree, link: &ChainLink) -> &'t str {
        text::word_at(tree.text(self.file), link.at)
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

struct Finder<'t, 'a> {
    tree: &'t Tree<'a>,
    /// The names of the project's methods, by which calls on values of unknown type are judged.
    methods: FxHashSet<&'a str>,
    least: usize,
}

pub(crate) fn find<'a>(tree: &Tree<'a>) -> Vec<Finding<'a>> {
    let methods = tree.symbols.all().iter().filter(|one| one.kind == SymbolKind::Method && !one.test);
    let methods = methods.filter(|one| !tree.graph.file(one.file).test).map(|one| &*one.name).collect();
    let finder = Finder { tree, methods, least: tree.options.chain_warning.max(2) };
    let chains = tree.project.chains().iter().filter(|chain| tree.is_reported(tree.symbol(chain.from)));
    chains.flat_map(|chain| finder.in_chain(chain)).collect()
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
        if findings.is_empty() && vocabulary::is_foreign_builder(chain.links.iter().map(|it| whole.name(self.tree, it)))
        {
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
        let is_member = |id: &SymbolId| matches!(tree.symbol(*id).kind, SymbolKind::Method | SymbolKind::Field);
        link.members.iter().any(is_member)
            && !types_of(&link.receiver).iter().any(|&ty| vocabulary::is_container(&tree.symbol(ty).name))
    }

    /// What the call `link` does, given the link that follows it.
    fn meaning(&self, site: &Site, link: &ChainLink, next: &ChainLink) -> Meaning {
        let (tree, name) = (self.tree, site.name(self.tree, link));
        let owners: Vec<_> = link.members.iter().filter_map(|&member| tree.symbol(member).parent).collect();
        let results = types_of(&next.receiver);
        let is_builder = |ty: &SymbolId| vocabulary::is_builder(&tree.symbol(*ty).name);
        let is_same_kind = tree.with_ancestors(results).iter().any(|ty| owners.contains(ty))
            || results.iter().any(|ty| types_of(&link.receiver).contains(ty));
        let hands_out = vocabulary::is_getter(name) || vocabulary::is_navigation(name);
        match vocabulary::meaning(name) {
            _ if results.iter().any(is_builder) && !hands_out => Meaning::Fluent,
            Meaning::Step if matches!(link.receiver, Receiver::Static(_)) && !hands_out => Meaning::Makes,
            Meaning::Step if is_same_kind && !hands_out => Meaning::Fluent,
            // With no type to go by, only something that looks like an accessor counts.
            Meaning::Step if results.is_empty() && !hands_out && link.arguments > 0 => Meaning::Makes,
            meaning => meaning,
        }
    }

    fn judge(&self, site: Site<'a>) -> Option<Finding<'a>> {
        let tree = self.tree;
        if site.calls() < self.least {
            return None;
        }
        let pairs = site.links.windows(2).filter(|pair| pair[0].call.is_some());
        let meanings: Vec<_> = pairs.map(|pair| (self.meaning(&site, &pair[0], &pair[1]), pair)).collect();
        let steps: Vec<_> = meanings.iter().filter(|(meaning, _)| *meaning == Meaning::Step).collect();
        let depth = steps.len() + 1;
        if depth < self.least {
            return meanings.iter().any(|(meaning, _)| *meaning == Meaning::Fluent).then(|| self.builder(site))?;
        }
        if forward::is_whole_method(tree, &site) {
            return None;
        }
        let passed = steps.iter().map(|(_, pair)| match types_of(&pair[1].receiver) {
            [ty, ..] => tree.symbol(*ty).name.to_string(),
            [] => format!("{}()", site.name(tree, &pair[0])),
        });
        let is_guess = site.links.iter().any(|link| link.receiver == Receiver::Unknown);
        let why = format!(
            "{} calls in a row reach through {}, so this code breaks when any of them changes its shape.{}",
            site.calls(),
            listed(passed),
            if is_guess { " Some types are unknown here, so calls were matched by name." } else { "" },
        );
        let severity = if depth >= tree.options.chain_critical { Severity::Critical } else { Severity::Warning };
        Some(Finding { diagnostic: self.diagnostic(&site, severity, why)?, subject: Subject::Chain(site) })
    }

    fn builder(&self, site: Site<'a>) -> Option<Finding<'a>> {
        let why = format!("{} calls in a row on a fluent or query builder, which is made to be chained.", site.calls());
        let fix = "Nothing needs to change. If the same calls recur, put them in a function with a name.";
        Some(Finding {
            diagnostic: self.diagnostic(&site, Severity::Style, why)?.with_help(fix),
            subject: Subject::Style,
        })
    }

    fn diagnostic(&self, site: &Site, severity: Severity, why: String) -> Option<Diagnostic> {
        let (tree, span) = (self.tree, site.span());
        let [first, last] = [span.start, span.end].map(|offset| tree.line_at(site.file, offset));
        let location = Location::new(tree.path(site.file), first, text::quote(tree.slice(site.file, &span)));
        let is_hidden = tree.is_suppressed(site.file, RULE, first, last) || tree.is_generated(site.file);
        (!is_hidden).then(|| Diagnostic::new(RULE, severity, location, why))
    }
}
