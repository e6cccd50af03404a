//! Suspects: the uses of a changed or removed definition that no rule can judge, in code that the diff left alone.
//!
//! A doubt about a function or a member stands at each use. One about a type as a whole stands once, at the type.

use depgraph_core::{Parameter, ParameterKind, Reference, ReferenceKind, Symbol, SymbolId, SymbolKind, Target};

use super::fault::{Cause, Changed, Fault};
use super::fit::misfit;
use super::hierarchy::{is_type, members, overridden, owner};
use super::implementations::Implementation;
use super::judge::{Judge, is_certain, is_import, is_in_code};
use super::names;
use crate::ChangeKind;
use crate::changes::Versions;
use crate::changes::compare::SignatureEdit;
use crate::changes::positions::Position;
use crate::hierarchy::ancestors;

pub(super) fn find(judge: &Judge) -> Vec<Fault> {
    let mut faults = Vec::new();
    for file in &judge.versions.files {
        for pair in &file.pairs {
            match (pair.old, pair.new, pair.kind) {
                (Some(gone), None, _) => faults.extend(removed(judge, gone)),
                (Some(before), Some(after), Some(_)) if is_type(judge.versions.new, after) => {
                    let why = change_of_type(judge, before, after, pair.kind, pair.signature_edit);
                    faults.extend(why.and_then(|why| about_type(judge, after, &why)));
                }
                (Some(before), Some(after), Some(ChangeKind::Signature)) => {
                    faults.extend(reshaped(judge, before, after, pair.signature_edit));
                }
                _ => {}
            }
        }
    }
    faults.extend(lost_implementations(judge));
    faults
}

/// A suspect at the type, if code that the diff left alone uses it.
pub(super) fn about_type(judge: &Judge, ty: SymbolId, why: &str) -> Option<Fault> {
    let new = judge.versions.new;
    let mut uses = new.references_to(Target::Symbol(ty));
    uses.find(|used| !is_import(used) && !judge.versions.is_edited(used.from))?;
    let reason = format!("`{}` {why}, and not all its uses can be checked", new.qualified_name(ty));
    Some(Fault::new(new.get(ty).file, new.get(ty).line, Cause::Type, reason).suspected())
}

fn removed(judge: &Judge, gone: SymbolId) -> Vec<Fault> {
    let versions = judge.versions;
    let Versions { old, new, .. } = versions;
    let symbol = old.get(gone);
    let ty = owner(old, gone).map(|owner| versions.new_symbol(owner));
    // The uses of a removed type speak for its members.
    if ty == Some(None) || symbol.kind == SymbolKind::File || symbol.fixture {
        return Vec::new();
    }
    let has_name = |id: SymbolId| new.get(id).name == symbol.name;
    let is_replaced = ty.flatten().is_some_and(|ty| members(new, ty).any(has_name));
    let mut uses: Vec<_> = old.references_to(Target::Symbol(gone)).filter(|used| is_certain(used)).collect();
    if !is_replaced {
        uses.extend(judge.former_uses_by_name(gone));
    }
    let mut faults = Vec::new();
    for used in uses {
        let Some(user) = versions.new_symbol(used.from).filter(|&user| !versions.is_edited(user)) else { continue };
        let Some(Position { line, .. }) = versions.use_now(used) else { continue };
        let targets = new.references_from(user).filter(|now| now.line == line).filter_map(|now| match now.to {
            Target::Symbol(id) => Some(id).filter(|&id| has_name(id) || symbol.kind == SymbolKind::Constructor),
            _ => None,
        });
        // An overload that was there all along takes other arguments.
        let is_sibling = |id: SymbolId| {
            let is_overload = symbol.parameters.is_some() && !symbol.declaration && new.get(id).kind == symbol.kind;
            is_overload && versions.old_symbol(id).is_some_and(|was| old.get(was).parent == symbol.parent)
        };
        if new.get(user).is_stand_in() || targets.into_iter().any(|id| !is_sibling(id)) {
            continue;
        }
        let reason = if is_certain(used) {
            format!("{}, and what takes its place cannot be seen", names::reason(versions, gone))
        } else {
            format!("{}, and this line may mean it", names::reason(versions, gone))
        };
        let fault = Fault::new(new.get(user).file, line, Cause::Name(symbol.name.to_string()), reason);
        faults.push(fault.due_to(Changed::Old(gone)).suspected());
    }
    if let Some(ty) = ty.flatten().filter(|_| !is_replaced && may_satisfy_interface(judge, symbol)) {
        faults.extend(about_type(judge, ty, &format!("lost `{}`, which an interface may need", symbol.name)));
    }
    faults
}

/// Whether a method of the base revision may be needed by an interface that its type does not name, and that the
/// diff left alone.
fn may_satisfy_interface(judge: &Judge, member: &Symbol) -> bool {
    let Versions { base, new, .. } = judge.versions;
    let is_in_interface = |id: &&SymbolId| owner(new, **id).is_some_and(|ty| new.get(ty).kind == SymbolKind::Interface);
    let mut required = judge.namesakes(&member.name).iter().filter(is_in_interface).peekable();
    base.file(member.file).traits.members.satisfy_unnamed_interfaces
        && member.kind == SymbolKind::Method
        && ((member.public && required.peek().is_none()) || required.any(|&id| !judge.versions.is_edited(id)))
}

/// The calls of the base revision that the function's new parameters refuse, and that another overload may take.
fn displaced_calls(judge: &Judge, before: SymbolId, after: SymbolId) -> Vec<Fault> {
    let versions = judge.versions;
    let (symbol, rules) = (versions.new.get(after), &judge.traits(versions.new.get(after).file).calls);
    let displaced = |call: &Reference| {
        let arguments = call.arguments.as_deref().filter(|_| is_certain(call))?;
        let why = misfit(symbol.parameters.as_deref()?, arguments, rules)?;
        let fitted = misfit(versions.old.get(before).parameters.as_deref()?, arguments, rules).is_none();
        let (user, now) = versions.new_symbol(call.from).zip(versions.use_now(call)).filter(|_| fitted)?;
        let reason = format!("`{}` {why}, and another overload may not fit", versions.new.qualified_name(after));
        Some(
            Fault::new(versions.new.get(user).file, now.line, Cause::Arguments, reason)
                .due_to(Changed::New(after))
                .suspected(),
        )
    };
    versions.old.references_to(Target::Symbol(before)).filter_map(displaced).collect()
}

fn reshaped(judge: &Judge, before: SymbolId, after: SymbolId, edit: SignatureEdit) -> Vec<Fault> {
    let Versions { old, new, .. } = judge.versions;
    let (was, is) = (old.get(before), new.get(after));
    let is_explained = is_explained(judge, was, is, edit);
    let demands_more = match (&was.parameters, &is.parameters) {
        (Some(was), Some(is)) => required(is) > required(was) || is.len() < was.len(),
        _ => false,
    };
    // The rule on calls has counted the arguments that it can see.
    let is_counted = |used: &Reference| used.arguments.as_ref().is_some_and(|arguments| !arguments.open);
    let is_doubtful = |used: &&Reference| !is_explained || (demands_more && !is_counted(used));
    let uses = new.references_to(Target::Symbol(after)).chain(judge.uses_by_name(after));
    let left_alone = uses.filter(|used| !is_import(used) && !judge.versions.is_edited(used.from));
    let what = if matches!(is.kind, SymbolKind::Field | SymbolKind::Variable) { "type" } else { "signature" };
    let reason = format!("the {what} of `{}` has changed, and this line cannot be checked", new.qualified_name(after));

    let mut faults = displaced_calls(judge, before, after);
    for used in left_alone.filter(|used| is_in_code(used) || used.kind == ReferenceKind::Override).filter(is_doubtful) {
        if !new.get(used.from).is_stand_in() {
            faults.push(judge.fault_at(used, Cause::Type, reason.clone()).due_to(Changed::New(after)).suspected());
        }
    }
    let is_implementation =
        overridden(new, after).any(|base| !judge.versions.is_edited(base) && owner(new, base) != owner(new, after));
    let may_misfit = (!is_explained || demands_more) && (may_satisfy_interface(judge, was) || is_implementation);
    if let Some(ty) = owner(new, after).filter(|_| may_misfit && is.kind != SymbolKind::Constructor) {
        faults.extend(about_type(judge, ty, &format!("changed `{}`, which may have to fit an interface", is.name)));
    }
    faults
}

fn positional_names(parameters: &[Parameter]) -> Vec<&str> {
    let fixed = parameters.iter().filter(|it| matches!(it.kind, ParameterKind::Positional | ParameterKind::Either));
    fixed.map(|parameter| &*parameter.name).collect()
}

fn required(parameters: &[Parameter]) -> usize {
    parameters.iter().filter(|parameter| !parameter.optional).count()
}

/// Whether the edit is wholly of a kind that the other rules judge: to modifiers, or to the names or the number of
/// the parameters.
fn is_explained(judge: &Judge, was: &Symbol, is: &Symbol, edit: SignatureEdit) -> bool {
    if was.is_async != is.is_async {
        return false;
    }
    let (traits, path) = (judge.traits(is.file), judge.path(is.file));
    let has_types = traits.calls.checks_types || judge.is_type_checked(path, traits);
    let is_modifier =
        edit.is_before_name && (edit.is_one_way() || was.visibility != is.visibility || was.public != is.public);
    let Some((before, after)) = was.parameters.as_deref().zip(is.parameters.as_deref()) else {
        return is_modifier || (!has_types && matches!(is.kind, SymbolKind::Field | SymbolKind::Variable));
    };
    let (old_names, new_names) = (positional_names(before), positional_names(after));
    let has_moved = |(position, name): (usize, &&str)| {
        !name.is_empty() && new_names.get(position) != Some(name) && new_names.contains(name)
    };
    // The same arguments would fill other parameters.
    if old_names.iter().enumerate().any(has_moved) {
        return false;
    }
    let renamed = before.iter().zip(after).filter(|(old, new)| old.name != new.name).count();
    let is_renaming = before.len() == after.len() && (edit.removed, edit.inserted) == (renamed, renamed);
    let gains_default = before.len() == after.len() && required(after) < required(before) && edit.is_one_way();
    !has_types || is_modifier || is_renaming || gains_default || (before.len() != after.len() && edit.is_one_way())
}

/// What has happened to a type that may keep its values from being used as they were.
fn change_of_type(
    judge: &Judge,
    before: SymbolId,
    after: SymbolId,
    kind: Option<ChangeKind>,
    edit: SignatureEdit,
) -> Option<String> {
    let versions = judge.versions;
    let Versions { old, new, .. } = versions;
    let (was, is) = (old.get(before), new.get(after));
    let kept = ancestors(new, after);
    let is_lost = |&base: &SymbolId| !kept.iter().any(|&it| new.get(it).name == old.get(base).name);
    if let Some(base) = ancestors(old, before).into_iter().find(is_lost) {
        return Some(format!("is no longer a `{}`", old.get(base).name));
    }
    let is_modifier =
        edit.is_before_name && (edit.removed == 0 || was.visibility != is.visibility || was.public != is.public);
    let is_rewritten = match kind {
        Some(ChangeKind::Signature) => edit.removed > 0 && !is_modifier,
        Some(ChangeKind::Body) => is.kind == SymbolKind::TypeAlias && new.children(after).len() == 0,
        _ => false,
    };
    (is_rewritten || was.foreign_bases.iter().any(|base| !is.foreign_bases.contains(base)))
        .then(|| "is declared otherwise".to_owned())
}

/// Types that no longer derive or implement an interface in a block of its own.
fn lost_implementations(judge: &Judge) -> Vec<Fault> {
    let mut faults = Vec::new();
    for Implementation { interface, ty } in &judge.implementations().lost {
        let types = judge.namesakes(ty).iter().filter(|&&id| is_type(judge.versions.new, id));
        faults.extend(types.filter_map(|&ty| about_type(judge, ty, &format!("no longer implements `{interface}`"))));
    }
    faults
}
