//! Methods that only forward to a chain. One is the cure for that chain, so it is no finding and can be reused.
//!
//! A method's *route* is the words of its body, with `(` after those that are called, and without `return`, `await`
//! and the receiver. A body with any operator or second statement has none.

use depgraph_core::{Language, ReferenceKind, Symbol, SymbolId, SymbolKind, Target};
use depgraph_extract::untangle::ChainLink;

use super::{Site, types_of};
use crate::text::{self, is_listed, words};
use crate::tree::Tree;

/// No method that only forwards is longer.
const LONGEST_BODY: usize = 1000;
const NOISE: &str = "return await self this $this";

/// The code of a method's body, without its braces and its docstring.
fn body<'t>(tree: &'t Tree, method: &Symbol) -> Option<&'t str> {
    let whole = tree.slice(method.file, &(method.body_start..method.span.end));
    let mut body = whole.trim_start_matches([':', '{', '=', '>']).trim();
    for quotes in ["\"\"\"", "'''"] {
        body = body.strip_prefix(quotes).and_then(|rest| rest.split_once(quotes)).map_or(body, |(_, code)| code);
    }
    let body = if whole.trim_start().starts_with('{') { body.strip_suffix('}')? } else { body };
    Some(body.trim()).filter(|body| method.kind == SymbolKind::Method && body.len() < LONGEST_BODY)
}

/// The name that Go's method gives its receiver.
fn receiver_name<'t>(tree: &'t Tree, method: &Symbol) -> Option<&'t str> {
    let head = tree.slice(method.file, &method.span).strip_prefix("func (")?;
    Some(text::word_at(head, 0))
}

/// Whether the chain starts from a method's own receiver, and is all that the method does.
pub(super) fn is_whole_method(tree: &Tree, site: &Site) -> bool {
    let method = tree.symbol(site.from);
    let Some(body) = body(tree, method) else { return false };
    let head = site.links[0].call.as_ref().map_or(0, |call| call.start)..site.links[0].at;
    let is_noise = |part: &str| {
        words(part)
            .all(|(_, word)| is_listed(NOISE, word) || word == "end" || Some(word) == receiver_name(tree, method))
            && part.chars().all(|c| text::is_word(c) || c.is_whitespace() || ".;->".contains(c))
    };
    let rest = body.split_once(tree.slice(site.file, &site.span()));
    rest.is_some_and(|(before, after)| [before, after, tree.slice(site.file, &head)].into_iter().all(is_noise))
}

fn route(tree: &Tree, method: &Symbol) -> Option<Vec<String>> {
    let body = body(tree, method)?;
    let code = body.trim_end_matches(';').replace("!.", ".");
    let is_plain = code.chars().all(|c| text::is_word(c) || c.is_whitespace() || ".(),=".contains(c));
    let gives_value =
        body.starts_with("return ") || (tree.language(method.file) == Language::Rust && !body.ends_with(';'));
    let has_result = !text::has_word(tree.slice(method.file, &(method.span.start..method.body_start)), "void");
    let told = words(&code).filter(|(_, word)| !is_listed(NOISE, word) && Some(*word) != receiver_name(tree, method));
    let marked = |(at, word): (u32, &str)| {
        if text::after(&code, at + word.len() as u32).starts_with('(') { format!("{word}(") } else { word.to_owned() }
    };
    (is_plain && (gives_value || !has_result)).then(|| told.map(marked).collect())
}

/// One link as a route has it: its name, and for each argument its keyword, if any.
pub(super) struct Leg<'a> {
    pub link: &'a ChainLink,
    pub name: &'a str,
    pub keywords: Vec<Option<&'a str>>,
}

/// A method of the first leg's receiver that does what all the legs do, by itself or through others of its kind.
pub(super) fn existing(tree: &Tree, legs: &[Leg], is_async: bool) -> Option<SymbolId> {
    // For each leg, the method that covers it and the rest.
    let mut covers: Vec<Option<SymbolId>> = vec![None; legs.len()];
    for start in (0..legs.len().saturating_sub(1)).rev() {
        let members = tree.with_ancestors(types_of(&legs[start].link.receiver));
        let mut members = members.into_iter().flat_map(|ty| tree.symbols.children(ty));
        covers[start] = members.find(|&id| {
            let method = tree.symbol(id);
            method.public
                && !(method.is_static || method.decorated || method.is_async != is_async || is_overridden(tree, id))
                && tree.slice(method.file, &(method.span.start..method.body_start)).split([' ', '\n']).all(|word| {
                    !matches!(word.trim(), "get" | "@property" | "@cached_property" | "@functools.cached_property")
                })
                && route(tree, method)
                    .is_some_and(|route| follows(tree, method, &route, &legs[start..], &covers[start..]))
        });
    }
    covers.first().copied().flatten()
}

fn is_overridden(tree: &Tree, method: SymbolId) -> bool {
    tree.symbols.references_to(Target::Symbol(method)).any(|one| one.kind == ReferenceKind::Override)
}

fn follows(tree: &Tree, method: &Symbol, mut route: &[String], legs: &[Leg], covers: &[Option<SymbolId>]) -> bool {
    let mut parameters = method.parameters.iter().flatten().map(|parameter| parameter.name.to_string());
    for (index, leg) in legs.iter().enumerate() {
        if let Some(cover) = covers[index].filter(|_| index > 0) {
            let call = std::iter::once(format!("{}(", tree.symbol(cover).name));
            if call.chain(parameters.clone()).eq(route.iter().cloned()) {
                return true;
            }
        }
        let mut expected = vec![format!("{}{}", leg.name, if leg.link.call.is_some() { "(" } else { "" })];
        for keyword in &leg.keywords {
            let Some(parameter) = parameters.next() else { return false };
            expected.extend(keyword.map(str::to_owned).into_iter().chain([parameter]));
        }
        // A getter and the field that it returns are the same step.
        let field = match leg.link.members[..] {
            [getter] if leg.keywords.is_empty() && !is_overridden(tree, getter) => {
                self::route(tree, tree.symbol(getter))
            }
            _ => None,
        };
        let field = field.filter(|field| !field.is_empty());
        match route.strip_prefix(&expected[..]).or_else(|| route.strip_prefix(&field?[..])) {
            Some(rest) => route = rest,
            None => return false,
        }
    }
    route.is_empty() && parameters.next().is_none()
}
