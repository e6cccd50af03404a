//! Methods that only forward to a chain. One is the cure for that chain, so it is no finding and can be reused.
//!
//! A method's *trail* is the words of its body, with `(` after those that are called, and without `return`, `await`
//! and the receiver. A body with any operator or second statement has none.

use depgraph_core::{ReferenceKind, Symbol, SymbolId, SymbolKind, Target};

use super::route::{Leg, Route};
use super::{Site, head, owners_of};
use crate::language::Typing;
use crate::text::{self, Span, is_listed, words};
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
    let receiver = site.links[0].call.as_ref().map_or(0, |call| call.start)..site.links[0].at;
    let is_noise = |part: &str| {
        words(part)
            .all(|(_, word)| is_listed(NOISE, word) || word == "end" || Some(word) == receiver_name(tree, method))
            && part.chars().all(|c| text::is_word(c) || c.is_whitespace() || ".;->".contains(c))
    };
    let rest = body.split_once(tree.slice(site.file, &site.span()));
    rest.is_some_and(|(before, after)| [before, after, tree.slice(site.file, &receiver)].into_iter().all(is_noise))
}

fn trail(tree: &Tree, method: &Symbol) -> Option<Vec<String>> {
    let body = body(tree, method)?;
    let code = body.trim_end_matches(';').replace("!.", ".");
    let is_plain = code.chars().all(|c| text::is_word(c) || c.is_whitespace() || ".(),=".contains(c));
    let gives_value =
        body.starts_with("return ") || (tree.profile(method.file).calls.implicit_return && !body.ends_with(';'));
    let has_result = !text::has_word(head(tree, method), "void");
    let told = words(&code).filter(|(_, word)| !is_listed(NOISE, word) && Some(*word) != receiver_name(tree, method));
    let marked = |(at, word): (u32, &str)| {
        if text::after(&code, at + word.len() as u32).starts_with('(') { format!("{word}(") } else { word.to_owned() }
    };
    (is_plain && (gives_value || !has_result)).then(|| told.map(marked).collect())
}

/// A method of the first leg's receiver that does what all the legs do, by itself or through others of its kind.
pub(super) fn existing(tree: &Tree, route: &Route) -> Option<SymbolId> {
    let legs = Some(&route.legs).filter(|_| !route.is_optional())?;
    // For each leg, the method that covers it and the rest.
    let mut covers: Vec<Option<SymbolId>> = vec![None; legs.len()];
    for start in (0..legs.len().saturating_sub(1)).rev() {
        let types = tree.with_ancestors(&owners_of(tree, legs[start].link));
        let members = || types.iter().flat_map(|&ty| tree.symbols.children(ty));
        covers[start] = members().find(|&id| {
            let method = tree.symbol(id);
            method.public
                && !(method.is_static || method.decorated || method.is_async != route.is_async())
                && trail(tree, method).is_some_and(|it| follows(tree, method, &it, &legs[start..], &covers[start..]))
                && members().all(|other| other == id || tree.symbol(other).name != method.name)
                && !is_overridden(tree, id)
                && is_called_alike(tree, method, legs)
        });
    }
    covers.first().copied().flatten()
}

/// Whether a call of `method` may stand wherever the legs do: it is as open, throws no more and has the same type.
fn is_called_alike(tree: &Tree, method: &Symbol, legs: &[Leg]) -> bool {
    let signature = |one: &Symbol| tree.syntax(one.file).ok()?.signature(&one.name, one.span.clone());
    // Without the packages, which differ from file to file.
    let result = |one: &Symbol| {
        let ty = tree.slice(one.file, &signature(one)?.result?);
        let is_package = |at: u32, word: &str| text::after(ty, at + word.len() as u32).starts_with(['.', ':']);
        Some(words(ty).filter(|&(at, word)| !is_package(at, word)).map(|(_, word)| word).collect::<Vec<_>>())
    };
    let callees = || legs.iter().flat_map(|leg| &leg.link.members).map(|&id| tree.symbol(id));
    let is_thrown = |ty: &Span| callees().any(|callee| text::has_word(head(tree, callee), tree.slice(method.file, ty)));
    let is_special = |word: &str| matches!(word, "get" | "protected" | "synchronized") || word.ends_with("property");
    let last = legs.last().and_then(|leg| leg.link.members.first()).and_then(|&id| result(tree.symbol(id)));
    !head(tree, method).split_whitespace().any(is_special)
        && signature(method).is_some_and(|own| own.throws.iter().all(is_thrown))
        && (tree.profile(method.file).types.typing == Typing::Hinted
            || method.is_async
            || result(method).zip(last).is_none_or(|(own, last)| own == last))
}

pub(super) fn is_overridden(tree: &Tree, method: SymbolId) -> bool {
    tree.symbols.references_to(Target::Symbol(method)).any(|one| one.kind == ReferenceKind::Override)
}

fn follows(tree: &Tree, method: &Symbol, mut rest: &[String], legs: &[Leg], covers: &[Option<SymbolId>]) -> bool {
    let mut parameters = method.parameters.iter().flatten().map(|parameter| parameter.name.to_string());
    for (index, leg) in legs.iter().enumerate() {
        if let Some(cover) = covers[index].filter(|_| index > 0) {
            let call = std::iter::once(format!("{}(", tree.symbol(cover).name));
            if call.chain(parameters.clone()).eq(rest.iter().cloned()) {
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
            [getter] if leg.keywords.is_empty() && !is_overridden(tree, getter) => trail(tree, tree.symbol(getter)),
            _ => None,
        };
        let field = field.filter(|field| !field.is_empty());
        match rest.strip_prefix(&expected[..]).or_else(|| rest.strip_prefix(&field?[..])) {
            Some(after) => rest = after,
            None => return false,
        }
    }
    rest.is_empty() && parameters.next().is_none()
}
