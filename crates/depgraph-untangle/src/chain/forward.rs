//! Methods that only forward to a chain. One is the cure for that chain, so it is no finding and can be reused.
//!
//! A method's *tokens* are the words of its body, with `(` after those that are called, and without `return`, `await`
//! and the receiver. A body with any operator or second statement has none.

use depgraph_core::{ReferenceKind, Symbol, SymbolId, SymbolKind, Target};

use super::call_path::{CallPath, Segment};
use super::{Site, head, owners_of};
use crate::language::Typing;
use crate::limits::MAX_FORWARDING_BYTES;
use crate::text::{self, Span, is_listed, words};
use crate::tree::Tree;

const IGNORED_WORDS: &str = "return await self this $this";

/// The code of a method's body, without its braces and its docstring.
fn body<'t>(tree: &'t Tree, method: &Symbol) -> Option<&'t str> {
    let whole = tree.slice(method.file, &(method.body_start..method.span.end));
    let mut body = whole.trim_start_matches([':', '{', '=', '>']).trim();
    for quotes in ["\"\"\"", "'''"] {
        body = body.strip_prefix(quotes).and_then(|rest| rest.split_once(quotes)).map_or(body, |(_, code)| code);
    }
    let body = if whole.trim_start().starts_with('{') { body.strip_suffix('}')? } else { body };
    Some(body.trim()).filter(|body| method.kind == SymbolKind::Method && body.len() < MAX_FORWARDING_BYTES)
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
    let is_ignored = |part: &str| {
        words(part).all(|(_, word)| {
            is_listed(IGNORED_WORDS, word) || word == "end" || Some(word) == receiver_name(tree, method)
        }) && part.chars().all(|c| text::is_word(c) || c.is_whitespace() || ".;->".contains(c))
    };
    let rest = body.split_once(tree.slice(site.file, &site.span()));
    rest.is_some_and(|(before, after)| [before, after, tree.slice(site.file, &receiver)].into_iter().all(is_ignored))
}

fn tokens(tree: &Tree, method: &Symbol) -> Option<Vec<String>> {
    let body = body(tree, method)?;
    let code = body.trim_end_matches(';').replace("!.", ".");
    let is_plain = code.chars().all(|c| text::is_word(c) || c.is_whitespace() || ".(),=".contains(c));
    let gives_value =
        body.starts_with("return ") || (tree.profile(method.file).calls.implicit_return && !body.ends_with(';'));
    let has_result = !text::has_word(head(tree, method), "void");
    let told =
        words(&code).filter(|(_, word)| !is_listed(IGNORED_WORDS, word) && Some(*word) != receiver_name(tree, method));
    let marked = |(at, word): (u32, &str)| {
        if text::after(&code, at + word.len() as u32).starts_with('(') { format!("{word}(") } else { word.to_owned() }
    };
    (is_plain && (gives_value || !has_result)).then(|| told.map(marked).collect())
}

/// A method of the first segment's receiver that does what they all do, by itself or through others of its kind.
pub(super) fn existing(tree: &Tree, call_path: &CallPath) -> Option<SymbolId> {
    let segments = Some(&call_path.segments).filter(|_| !call_path.is_optional())?;
    // For each segment, the method that covers it and the rest.
    let mut covers: Vec<Option<SymbolId>> = vec![None; segments.len()];
    for start in (0..segments.len().saturating_sub(1)).rev() {
        let types = tree.with_ancestors(&owners_of(tree, segments[start].link));
        let members = || types.iter().flat_map(|&ty| tree.symbols.children(ty));
        covers[start] = members().find(|&id| {
            let method = tree.symbol(id);
            method.public
                && !(method.is_static || method.decorated || method.is_async != call_path.is_async())
                && tokens(tree, method)
                    .is_some_and(|it| follows(tree, method, &it, &segments[start..], &covers[start..]))
                && members().all(|other| other == id || tree.symbol(other).name != method.name)
                && !is_overridden(tree, id)
                && is_called_alike(tree, method, segments)
        });
    }
    covers.first().copied().flatten()
}

/// Whether a call of `method` may stand wherever the segments do: it is as open, throws no more and has the same type.
fn is_called_alike(tree: &Tree, method: &Symbol, segments: &[Segment]) -> bool {
    let signature = |one: &Symbol| tree.signature(one);
    // Without the packages, which differ from file to file.
    let result = |one: &Symbol| {
        let ty = tree.slice(one.file, &signature(one)?.result?);
        let is_package = |at: u32, word: &str| text::after(ty, at + word.len() as u32).starts_with(['.', ':']);
        Some(words(ty).filter(|&(at, word)| !is_package(at, word)).map(|(_, word)| word).collect::<Vec<_>>())
    };
    let callees = || segments.iter().flat_map(|segment| &segment.link.members).map(|&id| tree.symbol(id));
    let is_thrown = |ty: &Span| callees().any(|callee| text::has_word(head(tree, callee), tree.slice(method.file, ty)));
    let is_special = |word: &str| matches!(word, "get" | "protected" | "synchronized");
    let last = segments.last().and_then(|segment| segment.link.members.first()).and_then(|&id| result(tree.symbol(id)));
    !tree.modifiers(method).keywords.into_iter().any(is_special)
        && signature(method).is_some_and(|own| own.throws.iter().all(is_thrown))
        && (tree.profile(method.file).types.typing == Typing::Hinted
            || method.is_async
            || result(method).zip(last).is_none_or(|(own, last)| own == last))
}

pub(super) fn is_overridden(tree: &Tree, method: SymbolId) -> bool {
    tree.symbols.references_to(Target::Symbol(method)).any(|one| one.kind == ReferenceKind::Override)
}

fn follows(
    tree: &Tree,
    method: &Symbol,
    mut rest: &[String],
    segments: &[Segment],
    covers: &[Option<SymbolId>],
) -> bool {
    let mut parameters = method.parameters.iter().flatten().map(|parameter| parameter.name.to_string());
    for (index, segment) in segments.iter().enumerate() {
        if let Some(cover) = covers[index].filter(|_| index > 0) {
            let call = std::iter::once(format!("{}(", tree.symbol(cover).name));
            if call.chain(parameters.clone()).eq(rest.iter().cloned()) {
                return true;
            }
        }
        let mut expected = vec![format!("{}{}", segment.name, if segment.link.call.is_some() { "(" } else { "" })];
        for keyword in &segment.keywords {
            let Some(parameter) = parameters.next() else { return false };
            expected.extend(keyword.map(str::to_owned).into_iter().chain([parameter]));
        }
        // A getter and the field that it returns are the same step.
        let field = match segment.link.members[..] {
            [getter] if segment.keywords.is_empty() && !is_overridden(tree, getter) => {
                tokens(tree, tree.symbol(getter))
            }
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
