//! Members that override one which has gone, or which they no longer fit.

use depgraph_core::context::SignKind;
use depgraph_core::traits::Overriding;
use depgraph_core::{
    Parameter, ParameterKind, ReferenceKind, Symbol, SymbolId, SymbolKind, Symbols, Target, Visibility,
};
use rustc_hash::FxHashMap;

use super::fault::{Cause, Changed, Fault};
use super::hierarchy::{foreign_bases, members, overridden, own_members, owner};
use super::judge::{Judge, is_listed};
use crate::changes::Versions;
use crate::hierarchy::ancestors;

/// Whether `member` can stand for `base`, as far as the number of their parameters shows.
pub(super) fn fits(member: &Symbol, base: &Symbol, rules: Overriding) -> bool {
    if member.is_static != base.is_static && member.kind == SymbolKind::Method && rules != Overriding::Free {
        return rules == Overriding::TakesAllCalls;
    }
    let Some((own, inherited)) = member.parameters.as_deref().zip(base.parameters.as_deref()) else { return true };
    let count = |list: &[Parameter], test: fn(&Parameter) -> bool| list.iter().filter(|it| test(it)).count();
    // A rest with no name only says that extra arguments are let through.
    let is_rest = |it: &Parameter| {
        let is_declared = !it.name.is_empty() || rules != Overriding::TakesAllCalls;
        is_declared && matches!(it.kind, ParameterKind::Rest | ParameterKind::KeywordRest)
    };
    let has_rest = |list: &[Parameter]| list.iter().any(is_rest);
    let required = |list| count(list, |it| !it.optional);
    match rules {
        Overriding::Free => true,
        Overriding::SameParameters => own.len() == inherited.len(),
        Overriding::NeedsNoMore => required(own) <= inherited.len() || has_rest(inherited),
        Overriding::TakesAllCalls => {
            has_rest(inherited)
                || (required(own) <= required(inherited) && (own.len() >= inherited.len() || has_rest(own)))
        }
    }
}

/// The members of the same name in the bases of the member's type.
fn namesakes_in_bases(symbols: &Symbols, member: SymbolId, in_block: bool) -> Vec<SymbolId> {
    let mut found: Vec<_> = overridden(symbols, member).collect();
    if let Some(ty) = owner(symbols, member).filter(|_| !in_block) {
        let inherited = ancestors(symbols, ty).into_iter().skip(1).flat_map(|base| own_members(symbols, base));
        found.extend(inherited.filter(|&id| symbols.get(id).name == symbols.get(member).name));
    }
    found.retain(|&id| owner(symbols, id).is_some() && symbols.get(id).visibility != Visibility::Private);
    found
}

pub(super) fn misfits(judge: &Judge) -> Vec<Fault> {
    let versions = judge.versions;
    let Versions { old, new, .. } = versions;
    let mut candidates: Vec<_> = judge.reshaped_types().iter().flat_map(|&ty| own_members(new, ty)).collect();
    // A block may implement an interface for a type from outside the tree.
    for base in versions
        .files
        .iter()
        .flat_map(|file| &file.pairs)
        .filter(|pair| pair.kind.is_some())
        .filter_map(|pair| pair.old)
    {
        let overriding = old.references_to(Target::Symbol(base)).filter(|used| used.kind == ReferenceKind::Override);
        candidates.extend(overriding.filter_map(|used| versions.new_symbol(used.from)));
    }
    candidates.sort_unstable();
    candidates.dedup();
    let own = candidates.into_iter().filter_map(|member| misfit(judge, member));
    own.chain(judge.reshaped_types().iter().filter_map(|&ty| misfit_between_bases(judge, ty))).collect()
}

/// A method that `ty` gets from one base takes the place of another base's, as a mixin's does.
fn misfit_between_bases(judge: &Judge, ty: SymbolId) -> Option<Fault> {
    let versions = judge.versions;
    let Versions { old, new, .. } = versions;
    let (class, traits) = (new.get(ty), judge.traits(new.get(ty).file));
    let rules = traits.conformance.overriding;
    if rules != Overriding::TakesAllCalls || versions.is_added(ty) {
        return None;
    }
    let mut nearest: FxHashMap<&str, SymbolId> = FxHashMap::default();
    for hidden in members(new, ty).filter(|&id| new.get(id).kind == SymbolKind::Method) {
        let member = *nearest.entry(&new.get(hidden).name).or_insert(hidden);
        if owner(new, member) == Some(ty) || fits(new.get(member), new.get(hidden), rules) {
            continue;
        }
        let is_related = |one, other| {
            owner(new, one).zip(owner(new, other)).is_some_and(|(one, other)| ancestors(new, one).contains(&other))
        };
        let before = versions.old_symbol(member).zip(versions.old_symbol(hidden));
        let fitted = before.is_some_and(|(member, hidden)| fits(old.get(member), old.get(hidden), rules));
        if fitted && !is_related(member, hidden) && !is_related(hidden, member) {
            let names = [member, hidden].map(|id| new.qualified_name(id));
            let reason = format!("`{}` inherits `{}`, which no longer fits `{}`", class.name, names[0], names[1]);
            let changed = if versions.is_edited(member) { member } else { hidden };
            return Some(
                Fault::new(class.file, class.line, Cause::Type, reason).due_to(Changed::New(changed)).suspected(),
            );
        }
    }
    None
}

fn misfit(judge: &Judge, member: SymbolId) -> Option<Fault> {
    let versions = judge.versions;
    let Versions { old, new, .. } = versions;
    let symbol = new.get(member);
    let traits = judge.traits(symbol.file);
    let (rules, in_block) = (traits.conformance.overriding, traits.members.has_implementation_blocks);
    let is_member = matches!(symbol.kind, SymbolKind::Method | SymbolKind::Field) || in_block;
    if !is_member
        || rules == Overriding::Free
        || symbol.name.starts_with('~')
        || is_listed(traits.members.implicit, &symbol.name)
    {
        return None;
    }
    let before = versions.old_symbol(member).or_else(|| versions.renamed_from(member))?;
    let had = namesakes_in_bases(old, before, in_block);
    let base_before = had.iter().copied().find(|&id| fits(old.get(before), old.get(id), rules));
    let has = namesakes_in_bases(new, member, in_block);
    if has.iter().any(|&id| fits(symbol, new.get(id), rules)) || (base_before.is_none() && !had.is_empty()) {
        return None;
    }
    let ty = owner(new, member);
    let had_library = owner(old, before).is_some_and(|ty| !foreign_bases(old, ty).is_empty());
    let has_same_library = versions.old_symbol(member).is_some() && ty.is_some_and(|ty| new.get(ty).foreign_base);
    if base_before.is_none() && (!had_library || has_same_library || in_block) {
        return None;
    }
    let says_so = says_that_it_overrides(judge, member);
    let reason = match has.first() {
        // With other parameters it would be an overload.
        Some(_) if !says_so && rules == Overriding::SameParameters => return None,
        Some(&base) => format!("`{}` no longer fits `{}`", new.qualified_name(member), new.qualified_name(base)),
        None if says_so => format!("`{}` no longer overrides anything", new.qualified_name(member)),
        None => return None,
    };
    let is_wrapped = traits.calls.decorators_wrap && has.iter().chain([&member]).any(|&id| new.get(id).decorated);
    let may_be_inherited = !in_block
        && (has.is_empty() || rules == Overriding::SameParameters)
        && ty.is_some_and(|ty| judge.library_may_implement(ty, &symbol.name));
    let has_overloads = rules != Overriding::SameParameters
        && ty.is_some_and(|ty| new.children(ty).any(|id| id != member && new.get(id).name == symbol.name));
    let is_checked = traits.calls.checks_types || judge.is_type_checked(judge.path(symbol.file), traits);
    let mut fault = Fault::new(symbol.file, symbol.line, Cause::Type, reason);
    fault.definition = match (has.first(), base_before) {
        (Some(&base), _) => Some(Changed::New(base)),
        (None, Some(base)) if versions.new_symbol(base).is_none() => Some(Changed::Old(base)),
        (None, _) => ty.map(Changed::New),
    };
    Some(fault.certain_if(
        is_checked
            && !is_wrapped
            && !may_be_inherited
            && !has_overloads
            && !ty.is_some_and(|ty| judge.may_be_loosened(ty, ty)),
    ))
}

fn says_that_it_overrides(judge: &Judge, member: SymbolId) -> bool {
    let symbol = judge.versions.new.get(member);
    let header = symbol.span.start..symbol.body_start.max(symbol.span.start);
    judge.context(symbol.file).signs.iter().any(|sign| match &sign.kind {
        SignKind::Overrides => header.contains(&sign.offset),
        SignKind::ImplementationBlock { span, .. } => span.contains(&header.start),
        _ => false,
    })
}
