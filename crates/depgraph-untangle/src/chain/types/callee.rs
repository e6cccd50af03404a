//! The method that each link of a chain calls, and whether a helper may call it too.

use depgraph_core::{ParameterKind, ReferenceKind, Symbol, SymbolId, Target};
use depgraph_extract::editing::{Formal, Signature};

use crate::chain::call_path::{CallPath, Segment};
use crate::edit::Reason;
use crate::language::Typing;
use crate::text::{Span, has_word};
use crate::tree::Tree;

pub(crate) struct Callee<'t> {
    pub(crate) symbol: &'t Symbol,
    pub(crate) signature: Signature,
    /// Empty if it declares none.
    pub(crate) result: &'t str,
}

impl<'t> Callee<'t> {
    /// One for each segment, or `None` where the helper can do without. `beside` is the method that it follows.
    pub(crate) fn along(tree: &'t Tree, call_path: &CallPath, beside: &Symbol) -> Result<Vec<Option<Self>>, Reason> {
        (0..call_path.segments.len()).map(|index| Self::of_segment(tree, call_path, index, beside)).collect()
    }

    fn of_segment(tree: &'t Tree, call_path: &CallPath, index: usize, beside: &Symbol) -> Result<Option<Self>, Reason> {
        let (profile, segment) = (call_path.profile, &call_path.segments[index]);
        let (members, name) = (candidates(tree, profile.classes.has_overloads, segment), segment.name);
        let can_use = tree.writer(beside.file)?.can_use;
        if !members.iter().all(|&id| can_use(tree, id, beside, index == 0)) || name.starts_with("__") {
            return Err(format!("`{name}` cannot be used from `{}`", tree.path(beside.file)));
        }
        let callee = match members[..] {
            [_] if segment.link.call.is_none() => return Ok(None),
            [id] => Self::read(tree, tree.symbol(id)),
            _ => None,
        };
        // A compiler infers the calls in the middle as it does at the site. At the ends it has less to go by.
        let is_end = index == 0 || index + 1 == call_path.segments.len();
        let needs_types = profile.types.typing == Typing::Declared;
        let must_know = needs_types || (profile.types.typing == Typing::Inferred && is_end);
        let Some(callee) = callee else {
            if needs_types || (must_know && members.len() > 1) {
                return Err(format!("which `{name}` is called, and so its signature, is not certain"));
            }
            return Ok(None);
        };
        if must_know && callee.has_generic_result(tree) && (is_end || profile.types.generics_narrow) {
            return Err(format!("the result of `{name}()` is generic"));
        }
        if profile.calls.spread_results && callee.signature.parameters.len() > segment.keywords.len() {
            return Err(format!("`{name}()` has more parameters than arguments"));
        }
        Ok(Some(callee))
    }

    fn read(tree: &'t Tree, symbol: &'t Symbol) -> Option<Self> {
        let signature = tree.signature(symbol)?;
        let result = signature.result.as_ref().map_or("", |result| tree.slice(symbol.file, result));
        Some(Self { symbol, signature, result })
    }

    /// The parameter that takes an argument, unless it takes any number of them.
    pub(super) fn formal_for(&self, tree: &Tree, position: usize, keyword: Option<&str>) -> Option<&Formal> {
        let formals = &self.signature.parameters;
        let formal = match keyword {
            Some(_) => formals.iter().find(|formal| self.name_of(tree, formal) == keyword)?,
            None if formals.iter().take(position).any(|earlier| earlier.rest) => return None,
            None => formals.get(position)?,
        };
        (!formal.rest).then_some(formal)
    }

    pub(super) fn name_of<'n>(&self, tree: &'n Tree, formal: &Formal) -> Option<&'n str> {
        formal.name.as_ref().map(|name| tree.slice(self.symbol.file, name))
    }

    /// Whether the type at `span` of its signature has a type parameter in it.
    pub(crate) fn is_generic(&self, tree: &Tree, span: &Span) -> bool {
        let file = self.symbol.file;
        self.signature.generics.iter().any(|name| has_word(tree.slice(file, span), tree.slice(file, name)))
    }

    pub(crate) fn has_generic_result(&self, tree: &Tree) -> bool {
        match &self.signature.result {
            Some(result) => self.is_generic(tree, result),
            None => {
                tree.profile(self.symbol.file).types.typing == Typing::Inferred && !self.signature.generics.is_empty()
            }
        }
    }
}

/// The definitions that the segment may run, without those that another of them overrides.
fn candidates(tree: &Tree, has_overloads: bool, segment: &Segment) -> Vec<SymbolId> {
    let takes = |id: &SymbolId| {
        tree.symbol(*id).parameters.as_ref().is_none_or(|all| {
            let is_open = all.last().is_some_and(|last| last.kind == ParameterKind::Rest);
            all.len() == segment.keywords.len() || (is_open && all.len() <= segment.keywords.len() + 1)
        })
    };
    let mut members: Vec<_> = segment.link.members.iter().copied().filter(|id| !has_overloads || takes(id)).collect();
    // A namesake in a supertype may be an overload.
    let is_hidden = |id: SymbolId, by: SymbolId| {
        overridden(tree, by).contains(&id) && (!has_overloads || parameter_types(tree, id) == parameter_types(tree, by))
    };
    let all = members.clone();
    members.retain(|&id| !all.iter().any(|&other| is_hidden(id, other)));
    members
}

pub(crate) fn overridden(tree: &Tree, method: SymbolId) -> Vec<SymbolId> {
    let overrides = tree.symbols.references_from(method).filter(|one| one.kind == ReferenceKind::Override);
    overrides.filter_map(|one| if let Target::Symbol(to) = one.to { Some(to) } else { None }).collect()
}

fn parameter_types<'t>(tree: &'t Tree, method: SymbolId) -> Option<Vec<&'t str>> {
    let Callee { symbol, signature, .. } = Callee::read(tree, tree.symbol(method))?;
    Some(signature.parameters.iter().filter_map(|one| Some(tree.slice(symbol.file, one.ty.as_ref()?))).collect())
}
