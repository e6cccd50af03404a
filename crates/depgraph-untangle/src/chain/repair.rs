//! Replaces a chain with one call of a helper on its owner.
//!
//! The helper goes beside the chain's first method, so whatever has that method has the helper too. It makes the same
//! calls in the same order, with the site's arguments as its parameters. Sites of one chain give equal edits to the
//! owner's file, which apply once.

use std::collections::BTreeMap;
use std::fmt::Write;

use depgraph_core::{Language, ReferenceKind, Symbol, SymbolId, SymbolKind, Target};
use depgraph_extract::untangle::{ChainLink, Receiver};
use rustc_hash::FxHashSet;

use super::forward::{self, Leg};
use super::helper::{Helper, Model};
use super::types::{Callee, Imports, Namer};
use super::{Site, naming, types_of};
use crate::edit::{Edit, Reason, Repair};
use crate::finding::Remedy;
use crate::text::{self, Span, has_word};
use crate::tree::Tree;

/// A longer chain is no accident that one helper would cure.
const LONGEST_CHAIN: usize = 24;

/// What may stand between two calls, apart from white space.
const JOINTS: [&str; 6] = [".", "!.", ").", ".await.", ".unwrap().", "?."];

/// The helpers of one round, so that one chain gets one name and two chains get two.
#[derive(Default)]
pub(crate) struct Helpers {
    /// By the first method and the shape of the calls.
    names: BTreeMap<(SymbolId, String), String>,
    taken: FxHashSet<(SymbolId, String)>,
    imports: Imports,
}

/// The part of a site that the helper replaces.
struct Route<'t> {
    language: Language,
    legs: Vec<Leg<'t>>,
    /// What follows each leg but the last.
    joints: Vec<String>,
    arguments: Vec<&'t str>,
    /// From the start of the whole chain to its end.
    span: Span,
    /// The receiver, up to the first name.
    head: &'t str,
    /// Whether the site awaits the last call.
    awaited: bool,
}

impl Route<'_> {
    fn waits_on_the_way(&self) -> bool {
        self.joints.iter().any(|joint| joint == ")." || joint == ".await.")
    }

    fn names(&self) -> Vec<&str> {
        self.legs.iter().map(|leg| leg.name).collect()
    }

    /// The calls as the helper makes them, with these parameters.
    fn calls<'p>(&self, mut parameters: impl Iterator<Item = &'p str>) -> String {
        let mut calls = String::new();
        for (index, leg) in self.legs.iter().enumerate() {
            let argument =
                |(keyword, name): (Option<&str>, &str)| keyword.map_or(name.to_owned(), |it| format!("{it}={name}"));
            let arguments: Vec<_> = leg.keywords.iter().copied().zip(parameters.by_ref()).map(argument).collect();
            calls += leg.name;
            if leg.link.call.is_some() {
                _ = write!(calls, "({})", arguments.join(", "));
            }
            calls += self.joints.get(index).map_or("", String::as_str);
        }
        calls
    }
}

impl Helpers {
    pub(crate) fn remedy(&mut self, tree: &Tree, site: &Site) -> Remedy {
        // The calls before the helper's stay at the site, and must not be a finding themselves.
        let calls = site.links.iter().enumerate().filter(|(_, link)| link.call.is_some()).map(|(index, _)| index);
        let starts = calls.take((tree.options.chain_warning.max(2) - 1).min(site.calls() - 1));
        let is_on_other = |link: &ChainLink| matches!(link.receiver, Receiver::Instance(_) | Receiver::Unknown);
        let start = starts.into_iter().find(|&index| is_on_other(&site.links[index]));
        let site = Site { links: &site.links[start.unwrap_or(0)..], ..*site };
        match self.repair(tree, &site) {
            Ok((advice, repair)) => Remedy { advice, repair: Ok(repair) },
            Err(reason) => Remedy { advice: advice(tree, &site), repair: Err(reason) },
        }
    }

    fn repair(&mut self, tree: &Tree, site: &Site) -> Result<(String, Repair), Reason> {
        tree.syntax(site.file)?;
        tree.check_editable(site.file)?;
        let (first, owner) = owner(tree, site)?;
        let route = read_route(tree, site)?;
        let last = route.legs.last().and_then(|leg| leg.link.members.first()).map(|&id| tree.symbol(id));
        let ends_async = last.is_some_and(|last| last.is_async);
        if ends_async && !route.awaited && (route.waits_on_the_way() || route.language == Language::Rust) {
            return Err("its last call is asynchronous, and is not awaited here".to_owned());
        }
        let is_async = route.waits_on_the_way() || (ends_async && route.awaited);
        let is_optional = route.joints.iter().any(|joint| joint == "?.");
        let mut repair = Repair::default();
        let (name, verb) = match forward::existing(tree, &route.legs, is_async).filter(|_| !is_optional) {
            Some(method) if method != site.from => (tree.symbol(method).name.to_string(), "Use the existing"),
            _ => {
                let name = self.name(tree, first, owner, &route)?;
                let edits = self.define(tree, first, &route, &name, is_async)?;
                repair.edits.insert(tree.path(tree.symbol(first).file).to_owned(), edits);
                (name, "Add")
            }
        };
        let call = format!("{}{name}({})", route.head, route.arguments.join(", "));
        let text = tree.text(site.file);
        let stands_alone = (text::before(text, route.span.start).trim_end().ends_with(['=', '(', ','])
            || text::before(text, route.span.start).ends_with("return "))
            && text::after(text, route.span.end).starts_with([';', ')', ',', '\r', '\n']);
        let call = match route.language {
            _ if !is_async || route.awaited => call,
            Language::Rust => format!("{call}.await"),
            _ if stands_alone => format!("await {call}"),
            _ => format!("(await {call})"),
        };
        let shown = text::quote(&call).replace('`', "'");
        let advice = format!("{verb} `{}.{name}()`, and write `{shown}`.", tree.symbol(owner).name);
        repair.edits.entry(tree.path(site.file).to_owned()).or_default().push(Edit::replace(&route.span, call));
        Ok((advice, repair))
    }

    /// A name that nothing above or below the owner in its hierarchy has.
    fn name(&mut self, tree: &Tree, first: SymbolId, owner: SymbolId, route: &Route) -> Result<String, Reason> {
        let shape = format!("{} {}", route.calls(std::iter::repeat("_")), route.awaited);
        let members: Vec<_> = route.legs.iter().map(|leg| (&leg.link.members, leg.link.arguments)).collect();
        let key = (first, format!("{shape} {members:?}"));
        if let Some(name) = self.names.get(&key) {
            return Ok(name.clone());
        }
        let family = tree.with_ancestors(&tree.with_descendants(owner));
        let members = || family.iter().flat_map(|&ty| tree.symbols.children(ty)).map(|id| tree.symbol(id));
        let is_open =
            family.iter().any(|&ty| tree.symbol(ty).foreign_base) || members().any(|it| &*it.name == "__getattr__");
        let is_free = |name: &String| {
            let as_assigned = format!("this.{name}");
            !members().any(|member| *member.name == **name)
                && !family.iter().any(|&ty| self.taken.contains(&(ty, name.clone())))
                && !family
                    .iter()
                    .map(|&ty| tree.symbol(ty))
                    .any(|ty| tree.slice(ty.file, &ty.span).contains(&as_assigned))
                && !is_asked_by_name(tree, owner, name)
        };
        let name = naming::candidates(route.language, &route.names(), is_open).into_iter().find(is_free);
        let name = name.ok_or_else(|| format!("`{}` has every fitting name already", tree.symbol(owner).name))?;
        self.taken.insert((owner, name.clone()));
        Ok(self.names.entry(key).or_insert(name).clone())
    }

    /// The edits that add the helper, and the imports that its signature needs.
    fn define(
        &mut self,
        tree: &Tree,
        first: SymbolId,
        route: &Route,
        name: &str,
        is_async: bool,
    ) -> Result<Vec<Edit>, Reason> {
        let method = tree.symbol(first);
        let (model, at) = model(tree, method)?;
        let callees: Vec<_> = route.legs.iter().map(|leg| Callee::of(tree, leg, method)).collect::<Result<_, _>>()?;
        let mut namer = Namer::new(tree, method.file, &mut self.imports)?;
        let mut helper = Helper {
            name: name.to_owned(),
            parameters: namer.parameters(&route.legs, &callees, model.own_name().0)?,
            result: namer.result(&callees, is_async, route.joints.iter().any(|joint| joint == "?."))?,
            throws: namer.throws(&callees)?,
            is_async,
            opening: "(await ".repeat(route.joints.iter().filter(|joint| *joint == ").").count()),
            calls: String::new(),
        };
        helper.calls = route.calls(helper.parameters.iter().map(|(name, _)| name.as_str()));
        match route.language {
            Language::Rust if is_async && route.awaited => helper.calls += ".await",
            _ if is_async && route.awaited => helper.opening.insert_str(0, "await "),
            _ => {}
        }
        let mut edits = namer.into_edits();
        edits.push(Edit::insert(at, 0, model.write(&helper)));
        Ok(edits)
    }
}

/// What a person should do where no edit is made.
fn advice(tree: &Tree, site: &Site) -> String {
    let names: Vec<_> = site.links.iter().take(LONGEST_CHAIN).map(|link| site.name(tree, link)).collect();
    let name = naming::candidates(tree.language(site.file), &names, false).into_iter().next().unwrap_or_default();
    let first = &site.links[0];
    let owner = match types_of(&first.receiver) {
        [ty, ..] => format!("`{}`", tree.symbol(*ty).name),
        [] => format!("the class that has `{}()`", names[0]),
    };
    format!("Add a method such as `{name}()` to {owner} that makes these calls, and call that here.")
}

/// Whether a method called `name` could change which interfaces a Go type has, or which method an embedding finds.
fn is_asked_by_name(tree: &Tree, owner: SymbolId, name: &str) -> bool {
    let is_in_interface = |one: &Symbol| one.parent.is_some_and(|ty| tree.symbol(ty).kind == SymbolKind::Interface);
    let language = tree.language(tree.symbol(owner).file);
    matches!(language, Language::Go | Language::Rust)
        && tree
            .symbols
            .all()
            .iter()
            .any(|one| &*one.name == name && tree.language(one.file) == language && is_in_interface(one))
}

/// The chain's first method and the type that declares it, if that type can take another.
fn owner(tree: &Tree, site: &Site) -> Result<(SymbolId, SymbolId), Reason> {
    let link = &site.links[0];
    let unknown = || format!("the type that `{}()` is called on is not known", site.name(tree, link));
    let first = *link.members.last().filter(|_| matches!(link.receiver, Receiver::Instance(_))).ok_or_else(unknown)?;
    // With overloads, and with overrides of them, the receiver's own type comes first.
    let declared =
        link.members.iter().rev().find(|&&id| tree.symbol(id).parent == types_of(&link.receiver).first().copied());
    let first = declared.copied().unwrap_or(first);
    let method = tree.symbol(first);
    let owner = method.parent.ok_or_else(unknown)?;
    let (ty, language) = (tree.symbol(owner), tree.language(method.file));
    let fault = |what: &str| Err(format!("`{}` {what}", ty.name));
    let uses =
        || tree.with_descendants(owner).into_iter().flat_map(|ty| tree.symbols.references_to(Target::Symbol(ty)));
    let is_implemented = |one: &depgraph_core::Reference| {
        let subtype = tree.symbol(one.from);
        one.kind == ReferenceKind::Inheritance
            && has_word(tree.slice(subtype.file, &(subtype.span.start..one.offset)), "implements")
    };
    if !types_of(&link.receiver).iter().all(|&one| tree.with_ancestors(&[one]).contains(&owner)) {
        Err(format!("`{}()` is called on a value of several types", method.name))
    } else if ty.kind != SymbolKind::Class && (ty.kind, language) != (SymbolKind::Interface, Language::Java) {
        fault("is no class, so every implementation would need the helper")
    } else if method.kind != SymbolKind::Method || method.is_static {
        Err(format!("`{}` is no ordinary method", method.name))
    } else if language == Language::TypeScript && uses().any(is_implemented) {
        fault("is used as an interface, so every implementation would need the helper")
    } else if is_mocked(tree, ty, method) {
        fault("is mocked in tests, and a mock would not forward the new call")
    } else if [".d.ts", ".pyi", ".d.mts", ".d.cts"].iter().any(|ending| tree.path(method.file).ends_with(ending)) {
        fault("has its types declared apart from its code")
    } else {
        tree.check_editable(method.file).map(|()| (first, owner))
    }
}

fn is_mocked(tree: &Tree, ty: &Symbol, method: &Symbol) -> bool {
    let by_method = tree.language(ty.file) != Language::Java && tree.outsiders().mocks(&method.name);
    by_method || tree.outsiders().mocks(&ty.name) || tree.outsiders().mocks_file(ty.file)
}

fn read_route<'t>(tree: &'t Tree, site: &Site<'t>) -> Result<Route<'t>, Reason> {
    let (text, language, span) = (tree.text(site.file), tree.language(site.file), site.span());
    let unusual = || "the calls are not joined by plain dots, or have comments or type arguments".to_owned();
    let start = site.links[0].call.as_ref().filter(|_| site.links.len() <= LONGEST_CHAIN).ok_or_else(unusual)?.start;
    let follower = text::after(text, span.end).trim_start();
    let goes_on = follower.starts_with(['.', '[', '(', '?', '!']);
    let awaited = match language {
        Language::Rust => follower.starts_with(".await"),
        _ => text::before(text, span.start).trim_end().ends_with("await") && !goes_on,
    };
    let head = text::slice(text, &(start..site.links[0].at));
    let mut route =
        Route { language, legs: Vec::new(), joints: Vec::new(), arguments: Vec::new(), span, head, awaited };
    for (index, link) in site.links.iter().enumerate() {
        let name = site.name(tree, link);
        let name_end = link.at + name.len() as u32;
        let mut leg = Leg { link, name, keywords: Vec::new() };
        if link.call.is_some() {
            let arguments = tree.syntax(site.file)?.arguments(link.at);
            for argument in arguments.filter(|_| text::after(text, name_end).starts_with('(')).ok_or_else(unusual)? {
                if index > 0 && !argument.simple {
                    return Err(format!("an argument of `{name}()` runs code, which the helper would run earlier"));
                }
                leg.keywords.push(argument.keyword.map(|keyword| text::slice(text, &keyword)));
                route.arguments.push(text::slice(text, &argument.value));
            }
        }
        route.legs.push(leg);
        if let Some(next) = site.links.get(index + 1) {
            let end = link.call.as_ref().map_or(name_end, |call| call.end);
            route
                .joints
                .push(text::slice(text, &(end..next.at)).split(|c: char| c.is_whitespace() || c == '\\').collect());
        }
    }
    let opening: String = text::slice(text, &(route.span.start..start)).split_whitespace().collect();
    let is_optional = route.joints.iter().any(|joint| joint == "?.");
    if !route.joints.iter().all(|joint| JOINTS.contains(&joint.as_str()))
        || opening != "(await".repeat(route.joints.iter().filter(|joint| *joint == ").").count())
        || (route.waits_on_the_way() && head.contains("?."))
    {
        return Err(unusual());
    }
    if is_optional && (language == Language::Rust || goes_on) {
        return Err("`?` ends more than the chain early, which a helper cannot do".to_owned());
    }
    let around = tree.symbol(site.from);
    if language == Language::Rust && tree.slice(site.file, &(around.span.start..around.body_start)).contains("const ") {
        return Err("it is evaluated at compile time".to_owned());
    }
    Ok(route)
}

/// How `method` is laid out, and the offset at which a method after it starts.
fn model<'t>(tree: &'t Tree, method: &Symbol) -> Result<(Model<'t>, u32), Reason> {
    let (text, language) = (tree.text(method.file), tree.language(method.file));
    let unreadable = || format!("`{}` is not written as a plain method on lines of its own", method.name);
    let signature = tree.syntax(method.file)?.signature(&method.name, method.span.clone()).ok_or_else(unreadable)?;
    let owner = tree.symbol(method.parent.ok_or_else(unreadable)?);
    let at = text::next_line(text, method.span.end.saturating_sub(1));
    let rest = text::slice(text, &(method.span.end..at)).trim_start_matches([';', ' ', '\t']).trim();
    let is_inside = owner.file == method.file && owner.span.contains(&method.span.start);
    let indent = text::indent_at(text, method.span.start);
    let is_in_class_body = match language {
        Language::Go | Language::Rust => true,
        // Not under an `if` in the class.
        Language::Python => is_inside && indent == first_indent(text, owner.body_start),
        _ => is_inside,
    };
    if !is_in_class_body || !(rest.is_empty() || rest.starts_with("//") || rest.starts_with("# ")) {
        return Err(unreadable());
    }
    let body = signature.body.unwrap_or(method.span.end..method.span.end);
    let inner =
        if language == Language::Python { text::indent_at(text, body.start) } else { first_indent(text, body.start) };
    let is_block = text::slice(text, &(method.span.start..body.end)).contains('\n');
    let step = inner.strip_prefix(indent).filter(|step| is_block && !step.is_empty());
    let outer_step =
        indent.strip_prefix(text::indent_at(text, owner.span.start)).filter(|step| is_inside && !step.is_empty());
    let above = text::before(text, text::line_start(text, method.span.start)).trim_end_matches([' ', '\t', '\r', '\n']);
    let head = text::slice(text, &(method.span.start..body.start));
    let model = Model {
        language,
        head,
        body: text::slice(text, &body),
        receiver: signature.receiver.map_or("", |receiver| text::slice(text, &receiver)),
        indent,
        step: step.or(outer_step).unwrap_or(if language == Language::Go { "\t" } else { "    " }),
        in_interface: owner.kind == SymbolKind::Interface,
        is_documented: head.starts_with('/')
            || above.ends_with("*/")
            || above.lines().last().is_some_and(|it| it.trim_start().starts_with("//")),
        semicolons: text::slice(text, &owner.span).contains(';'),
    };
    if language == Language::Python && text::word_at(model.receiver, 0) != "self" {
        return Err(unreadable());
    }
    Ok((model, at))
}

/// The indentation of the first line after the one at `at` that is not blank.
fn first_indent(text: &str, at: u32) -> &str {
    let rest = text::after(text, text::next_line(text, at));
    text::indent_at(text, (text.len() - rest.trim_start().len()) as u32)
}
