//! The method that each link of a chain calls, and whether a helper may call it too.

use depgraph_core::{Language, ParameterKind, ReferenceKind, Symbol, SymbolId, SymbolKind, Target};
use depgraph_extract::untangle::Signature;

use super::needs_types;
use crate::chain::head;
use crate::chain::route::{Leg, Route};
use crate::edit::Reason;
use crate::text::{self, Span, has_word};
use crate::tree::Tree;

pub(in crate::chain) struct Callee<'t> {
    pub(super) symbol: &'t Symbol,
    pub(super) signature: Signature,
    /// Empty if it declares none.
    pub(super) result: &'t str,
}

impl<'t> Callee<'t> {
    /// One for each leg, or `None` where the helper can do without. `beside` is the method that it follows.
    pub(in crate::chain) fn along(tree: &'t Tree, route: &Route, beside: &Symbol) -> Result<Vec<Option<Self>>, Reason> {
        let callee = |(index, leg): (usize, &Leg)| {
            let (members, name) = (candidates(tree, route.language, leg), leg.name);
            if !members.iter().all(|&id| is_visible(tree, id, beside, index == 0)) || name.starts_with("__") {
                return Err(format!("`{name}` cannot be used from `{}`", tree.path(beside.file)));
            }
            let callee = match members[..] {
                [_] if leg.link.call.is_none() => return Ok(None),
                [id] => Self::read(tree, tree.symbol(id)),
                _ => None,
            };
            // TypeScript infers the calls in the middle as it does at the site. At the ends it has less to go by.
            let is_end = index == 0 || index + 1 == route.legs.len();
            let must_know = needs_types(route.language) || (route.language == Language::TypeScript && is_end);
            let is_generic = |callee: &Self| {
                // In the middle, what a Go or Rust call gives has no subtype with other methods.
                callee.has_generic_result(tree) && (is_end || route.language == Language::Java)
            };
            match callee {
                None if must_know && (needs_types(route.language) || members.len() > 1) => {
                    Err(format!("which `{name}` is called, and so its signature, is not certain"))
                }
                Some(callee) if must_know && is_generic(&callee) => Err(format!("the result of `{name}()` is generic")),
                Some(callee)
                    if route.language == Language::Go && callee.signature.parameters.len() > leg.keywords.len() =>
                {
                    Err(format!("`{name}()` has more parameters than arguments"))
                }
                callee => Ok(callee),
            }
        };
        route.legs.iter().enumerate().map(callee).collect()
    }

    fn read(tree: &'t Tree, symbol: &'t Symbol) -> Option<Self> {
        let signature = tree.syntax(symbol.file).ok()?.signature(&symbol.name, symbol.span.clone())?;
        let result = signature.result.as_ref().map_or("", |result| tree.slice(symbol.file, result));
        Some(Self { symbol, signature, result })
    }

    /// Whether the type at `span` of its signature has a type parameter in it.
    pub(super) fn is_generic(&self, tree: &Tree, span: &Span) -> bool {
        let file = self.symbol.file;
        self.signature.generics.iter().any(|name| has_word(tree.slice(file, span), tree.slice(file, name)))
    }

    pub(super) fn has_generic_result(&self, tree: &Tree) -> bool {
        match &self.signature.result {
            Some(result) => self.is_generic(tree, result),
            None => tree.language(self.symbol.file) == Language::TypeScript && !self.signature.generics.is_empty(),
        }
    }
}

/// The definitions that the leg may run, without those that another of them overrides.
fn candidates(tree: &Tree, language: Language, leg: &Leg) -> Vec<SymbolId> {
    let takes = |id: &SymbolId| {
        tree.symbol(*id).parameters.as_ref().is_none_or(|all| {
            let is_open = all.last().is_some_and(|last| last.kind == ParameterKind::Rest);
            all.len() == leg.keywords.len() || (is_open && all.len() <= leg.keywords.len() + 1)
        })
    };
    let mut members: Vec<_> =
        leg.link.members.iter().copied().filter(|id| language != Language::Java || takes(id)).collect();
    // In Java a namesake in a supertype may be an overload.
    let is_hidden = |id: SymbolId, by: SymbolId| {
        overridden(tree, by).contains(&id)
            && (language != Language::Java || parameter_types(tree, id) == parameter_types(tree, by))
    };
    let all = members.clone();
    members.retain(|&id| !all.iter().any(|&other| is_hidden(id, other)));
    members
}

fn overridden(tree: &Tree, method: SymbolId) -> Vec<SymbolId> {
    let overrides = tree.symbols.references_from(method).filter(|one| one.kind == ReferenceKind::Override);
    overrides.filter_map(|one| if let Target::Symbol(to) = one.to { Some(to) } else { None }).collect()
}

fn parameter_types<'t>(tree: &'t Tree, method: SymbolId) -> Option<Vec<&'t str>> {
    let Callee { symbol, signature, .. } = Callee::read(tree, tree.symbol(method))?;
    Some(signature.parameters.iter().filter_map(|one| Some(tree.slice(symbol.file, one.ty.as_ref()?))).collect())
}

/// Whether a helper beside the method `beside` may use the member `id`.
fn is_visible(tree: &Tree, id: SymbolId, beside: &Symbol, is_first: bool) -> bool {
    let member = tree.symbol(id);
    let (owner, signature) = (member.parent.map(|parent| tree.symbol(parent)), head(tree, member));
    let in_interface = owner.is_some_and(|owner| owner.kind == SymbolKind::Interface);
    let is_near = text::folder(tree.path(member.file)) == text::folder(tree.path(beside.file));
    match tree.language(beside.file) {
        // The helper's class has the first method, and the others are no concern of Python's.
        language if language == Language::Python || (is_first && language != Language::Rust) => true,
        Language::Go => member.public || is_near,
        Language::Java if member.file == beside.file => true,
        Language::Java if is_near => !has_word(signature, "private"),
        Language::Java => {
            let is_component = owner.is_some_and(|record| member.span.end <= record.body_start);
            (in_interface || is_component || has_word(signature, "public"))
                && owner.is_some_and(|owner| has_word(head(tree, owner), "public"))
        }
        // A `cfg` or `unsafe` method needs the same of its caller, and a trait's needs the trait in scope.
        Language::Rust if member.implicit || ["cfg", "unsafe"].iter().any(|word| has_word(signature, word)) => false,
        Language::Rust => match overridden(tree, id).first().copied().or(in_interface.then_some(id)) {
            Some(declared) => !is_first && tree.symbol(declared).parent.is_some_and(|it| is_in_scope(tree, it, beside)),
            None => signature.contains("pub ") || signature.contains("pub(crate)") || member.file == beside.file,
        },
        _ => member.public || member.parent == beside.parent,
    }
}

fn is_in_scope(tree: &Tree, item: SymbolId, beside: &Symbol) -> bool {
    let item = tree.symbol(item);
    item.file == beside.file || tree.module(beside.file).is_ok_and(|module| module.item(&item.name).is_some())
}
