//! Classes that do too much, and how they would come apart.

mod cohesion;
mod extraction;
mod job;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use depgraph_core::{
    Diagnostic, ReferenceKind, Severity, Symbol, SymbolId, SymbolKind, Target, Visibility, identifier_words,
};

use self::cohesion::{Cohesion, Part};
use crate::finding::{Finding, Step, Subject};
use crate::limits::{HUGE_CLASS, LONG_CLASS, SHORT_CLASS_PERCENT, SHOWN_GROUPS};
use crate::text::{is_listed, listed};
use crate::tree::Tree;

const RULE: &str = "god-class";
/// A method that only passes a call on names no more than a field, a method, and a type or two.
const FORWARDER_REFERENCES: usize = 4;
/// A class that hands itself to this many new objects is already split in that way.
const LEAST_DELEGATES: usize = 3;

pub(crate) fn find<'a>(tree: &Tree<'a>) -> Vec<Finding<'a>> {
    // Namesakes in one module, which may be the parts of a partial class.
    let mut classes: BTreeMap<_, Vec<SymbolId>> = BTreeMap::new();
    for id in (0..tree.symbols.all().len()).map(SymbolId::new) {
        let class = tree.symbol(id);
        if class.kind == SymbolKind::Class
            && tree.is_reported(class)
            && !class.is_stand_in()
            && !tree.only_declares(class.file)
        {
            let may_be_partial = tree.profile(class.file).classes.partial_keyword.is_some();
            let key = if may_be_partial {
                Err((tree.module_key(class.file), tree.symbols.qualified_name(id)))
            } else {
                Ok(id)
            };
            classes.entry(key).or_default().push(id);
        }
    }
    let mut findings = Vec::new();
    for namesakes in classes.into_values() {
        let is_part = |&id: &SymbolId| {
            let class = tree.symbol(id);
            let keyword = tree.profile(class.file).classes.partial_keyword;
            namesakes.len() > 1 && keyword.is_some_and(|keyword| tree.modifiers(class).has(keyword))
        };
        let (mut parts, whole): (Vec<_>, Vec<_>) = namesakes.iter().copied().partition(is_part);
        parts.retain(|&part| !tree.is_generated(tree.symbol(part).file));
        findings.extend(
            whole.iter().map(std::slice::from_ref).chain([&parts[..]]).filter_map(|parts| finding(tree, parts)),
        );
    }
    findings
}

/// A class has several `parts` if it is partial. The finding stands at the one with the most members.
fn finding<'a>(tree: &Tree<'a>, parts: &[SymbolId]) -> Option<Finding<'a>> {
    let id = *parts.iter().min_by_key(|&&part| Reverse(tree.symbols.children(part).len()))?;
    let (class, options) = (tree.symbol(id), tree.options);
    let members = parts.iter().flat_map(|&part| tree.symbols.children(part));
    let methods: Vec<_> =
        members.filter(|&id| tree.symbol(id).kind == SymbolKind::Method && !tree.symbol(id).test).collect();
    let public = public_methods(tree, &methods);
    let names = public.iter().map(|&id| &tree.symbol(id).name).collect::<BTreeSet<_>>().len();
    // Go and Rust put methods outside the type's own lines.
    let bodies = || parts.iter().map(|&part| tree.symbol(part));
    let is_inside = |one: &Symbol| bodies().any(|body| body.file == one.file && body.span.contains(&one.span.start));
    let outside = methods.iter().map(|&id| tree.symbol(id)).filter(|one| !is_inside(one));
    let lines: u32 = outside.chain(bodies()).map(|one| one.last_line - one.first_line + 1).sum();
    let modules = if lines > options.class_lines { modules_used(tree, parts) } else { 0 };
    let offered = format!("{names} public methods (not counting constructors, accessors and overrides)");
    let size = match (names > options.class_methods, modules > options.class_modules) {
        (true, true) => format!("has {offered}, and {lines} lines that use {modules} other modules"),
        (true, false) => format!("has {offered}"),
        (false, true) => format!("has {lines} lines that use {modules} other modules"),
        (false, false) => return None,
    };
    let is_hidden = tree.is_suppressed(class.file, RULE, class.first_line, class.line) || tree.is_generated(class.file);
    if is_hidden || class.name.ends_with("Builder") || is_facade(tree, parts, &public) {
        return None;
    }

    let cohesion = Cohesion::new(tree, parts, &methods);
    let length = longest_stretch(tree, &methods);
    let is_long = length > LONG_CLASS.saturating_mul(options.class_lines) && modules > options.class_modules;
    let is_huge = length > HUGE_CLASS.saturating_mul(options.class_lines);
    let plan = advice(&cohesion.parts(length <= options.class_lines))
        .map(|plan| (plan, true))
        .or_else(|| is_long.then(|| extraction::advice(&cohesion.pieces(), is_huge)).flatten());
    let drawback = match plan {
        Some(_) if lines <= SHORT_CLASS_PERCENT.saturating_mul(options.class_lines) / 100 => Some("the class is short"),
        Some((_, false)) if delegates(tree, class) < LEAST_DELEGATES => {
            Some("what could leave would still depend on the old class, or is its main job")
        }
        _ => None,
    };
    let plan = plan.map(|(plan, _)| plan);
    let (severity, subject, why) = match plan {
        Some(_) => {
            (Severity::Warning, Subject::GodClass, "A class that does this much changes for many unrelated reasons.")
        }
        None => (Severity::Style, Subject::Style, "It is large, but no part of it is a job of its own."),
    };
    let (location, why) = (tree.location(class.file, class.line), format!("`{}` {size}. {why}", class.name));
    let help =
        plan.unwrap_or_else(|| "There is no good split, since no large group of its methods stands apart.".to_owned());
    let diagnostic = Diagnostic::new(RULE, severity, location, why).with_help(help);
    let size = (length / options.class_lines.max(1)) as usize + 1;
    let mut finding = Finding { step: Step::Planned, size, ..Finding::new(diagnostic, subject) };
    if let Some(since) = drawback {
        finding.play_down(since);
        finding.subject = Subject::Style;
    }
    Some(finding)
}

/// How many objects the class makes and keeps that are given the class itself, as in `lasso = new Lasso(this)`.
fn delegates(tree: &Tree, class: &Symbol) -> usize {
    let is_delegate = |line: &&str| {
        let call = line.split_once(" = ").and_then(|(_, value)| value.trim_start_matches("new ").split_once('('));
        call.is_some_and(|(callee, arguments)| {
            callee.starts_with(char::is_uppercase)
                && arguments.split([',', ')']).any(|argument| is_listed("this self", argument.trim()))
        })
    };
    tree.slice(class.file, &class.span).lines().filter(is_delegate).count()
}

/// The most lines of `methods` in one file. A class that is spread over several has been split by topic already.
fn longest_stretch(tree: &Tree, methods: &[SymbolId]) -> u32 {
    let mut lines: BTreeMap<_, u32> = BTreeMap::new();
    for method in methods.iter().map(|&id| tree.symbol(id)) {
        *lines.entry(method.file).or_default() += method.last_line - method.first_line + 1;
    }
    lines.into_values().max().unwrap_or(0)
}

/// The methods that the class offers of its own accord: not those that an interface asks of it, that are read like
/// fields, or that only give or set one. Empty if there are too few to matter, which spares reading the file.
fn public_methods(tree: &Tree, methods: &[SymbolId]) -> Vec<SymbolId> {
    let is_offered = |&id: &SymbolId| {
        let method = tree.symbol(id);
        let overrides = tree.symbols.references_from(id).any(|one| one.kind == ReferenceKind::Override);
        // C++ defines outside its class what it has declared inside.
        let is_declared_elsewhere = tree.graph.file(method.file).traits.has_headers()
            && method
                .parent
                .map(|class| tree.symbol(class))
                .is_some_and(|it| it.file != method.file || !it.span.contains(&method.span.start));
        let is_declaration = tree.graph.file(method.file).traits.has_headers() && method.declaration;
        method.public
            && method.visibility == Visibility::Public
            && !method.implicit
            && (!overrides || is_declaration)
            && !is_declared_elsewhere
            && !is_accessor(tree, id)
    };
    let mut public: Vec<_> = methods.iter().copied().filter(is_offered).collect();
    if public.len() <= tree.options.class_methods {
        return Vec::new();
    }
    public.retain(|&id| (tree.profile(tree.symbol(id).file).classes.is_callable)(&tree.modifiers(tree.symbol(id))));
    public
}

/// `name`, `getName` or `set_name`, with no call in it, in a class that has a field of that name.
fn is_accessor(tree: &Tree, id: SymbolId) -> bool {
    let method = tree.symbol(id);
    let words = identifier_words(&method.name);
    let Some((verb, noun)) = words.split_first() else { return false };
    let noun = if is_listed("get is set", &verb.to_lowercase()) { noun } else { &words };
    let is_its_field = |field: SymbolId| {
        tree.symbol(field).kind == SymbolKind::Field
            && identifier_words(&tree.symbol(field).name).concat().eq_ignore_ascii_case(&noun.concat())
    };
    tree.symbols.references_from(id).all(|one| one.kind != ReferenceKind::Call)
        && method.parent.is_some_and(|class| tree.symbols.children(class).any(is_its_field))
}

/// Whether nearly all that the class offers is to pass a call on to other code, which is what a facade is for.
fn is_facade(tree: &Tree, parts: &[SymbolId], public: &[SymbolId]) -> bool {
    let forwards = |&&id: &&SymbolId| {
        let references: Vec<_> =
            tree.symbols.references_from(id).filter(|one| one.kind != ReferenceKind::Type).collect();
        let is_own = |to: Target| matches!(to, Target::Symbol(id) if tree.symbol(id).parent.is_some_and(|it| parts.contains(&it)));
        let mut calls = references.iter().filter(|one| one.kind == ReferenceKind::Call).peekable();
        references.len() <= FORWARDER_REFERENCES && calls.peek().is_some() && calls.all(|call| !is_own(call.to))
    };
    !public.is_empty() && 4 * public.iter().filter(forwards).count() >= 3 * public.len()
}

fn modules_used(tree: &Tree, parts: &[SymbolId]) -> usize {
    let file = tree.symbol(parts[0]).file;
    let used = parts.iter().flat_map(|&part| tree.used_by(part));
    let mut modules: BTreeSet<_> = used.map(|id| tree.counts_as(file, tree.symbol(id).file)).collect();
    modules.remove(tree.module_key(file));
    modules.len()
}

fn advice(groups: &[Part]) -> Option<String> {
    let shown = groups
        .iter()
        .take(SHOWN_GROUPS)
        .map(|part| format!("{} (with {})", listed(&part.methods), listed(&part.fields)));
    let shown = shown.collect::<Vec<_>>().join("; ");
    let advice = match groups.len() {
        0 => return None,
        1 => format!("Give this group of methods a class of its own: {shown}."),
        2..=SHOWN_GROUPS => format!("Give each of these groups of methods a class of its own: {shown}."),
        all => {
            format!("Give each of the {SHOWN_GROUPS} largest of {all} groups of methods a class of its own: {shown}.")
        }
    };
    Some(advice)
}
