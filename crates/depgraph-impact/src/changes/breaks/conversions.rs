//! Values that are no longer what they are passed, returned or assigned as.

use depgraph_core::traits::{Structural, Unimplemented};
use depgraph_core::{Conversion, Expected, Parameter, ParameterKind, Symbol, SymbolId, SymbolKind, Symbols};
use rustc_hash::FxHashMap;

use super::conformance::is_structural;
use super::fault::{Cause, Changed, Fault};
use super::hierarchy::{foreign_bases, is_type, members, owner};
use super::judge::{Judge, is_listed};
use super::overrides::fits;
use crate::changes::Versions;
use crate::hierarchy::ancestors;

pub(super) fn refused(judge: &Judge) -> Vec<Fault> {
    let new = judge.versions.new;
    let reshaped = judge.reshaped_types();
    let (mut faults, mut known) = (Vec::new(), FxHashMap::default());
    for (index, user) in new.all().iter().enumerate().filter(|_| !reshaped.is_empty()) {
        for Conversion { line, value, expected, of_type_itself, partial } in &user.conversions {
            let refusal = match expected {
                Expected::Type(expected) if reshaped.contains(value) || reshaped.contains(expected) => {
                    let judged = || refusal(judge, *value, *expected, *of_type_itself);
                    known.entry((*value, *expected, *of_type_itself)).or_insert_with(judged).clone()
                }
                Expected::Foreign(expected) if reshaped.contains(value) => refusal_by_library(judge, *value, expected),
                _ => None,
            };
            let Some(Refusal { reason, definition, is_certain }) = refusal else { continue };
            let home = new.get(*value).file;
            let is_checked = judge.is_type_checked(judge.path(home), judge.traits(home));
            let id = SymbolId::new(index);
            // A field need not fit that of a base from which its type leaves it out.
            let declarer = owner(new, id).filter(|_| user.kind == SymbolKind::Field);
            let is_loose = *partial
                || matches!(expected, Expected::Type(ty) if judge.may_be_loosened(*ty, id))
                || declarer.is_some_and(|ty| judge.omits_from_base(ty));
            faults.push(
                Fault::new(user.file, *line, Cause::Type, reason)
                    .due_to(definition)
                    .certain_if(is_certain && is_checked && !is_loose),
            );
        }
    }
    faults
}

#[derive(Clone)]
struct Refusal {
    reason: String,
    definition: Changed,
    is_certain: bool,
}

fn refusal(judge: &Judge, value: SymbolId, expected: SymbolId, of_type_itself: bool) -> Option<Refusal> {
    let versions = judge.versions;
    let Versions { old, new, .. } = versions;
    let (was_value, was_expected) = versions.old_symbol(value).zip(versions.old_symbol(expected))?;
    let start = format!("`{}` is no longer a `{}`", new.get(value).name, new.get(expected).name);
    let traits = judge.traits(new.get(expected).file);
    let extends = |symbols: &Symbols, value, expected: SymbolId| {
        ancestors(symbols, value).into_iter().any(|id| symbols.get(id).name == symbols.get(expected).name)
    };
    if !is_structural(judge, expected) {
        let is_lost = !of_type_itself
            && is_type(new, value)
            && extends(old, was_value, was_expected)
            && !extends(new, value, expected);
        // A base that the linker cannot find may lead back into the tree.
        let is_certain = foreign_bases(new, value).iter().all(|base| foreign_bases(old, was_value).contains(base));
        return is_lost.then_some(Refusal { reason: start, definition: Changed::New(value), is_certain });
    }
    // Where a class that names the interface is checked at its declaration, its uses are not checked again.
    let is_declared = traits.conformance.unimplemented != Unimplemented::Passes && extends(new, value, expected);
    let lacking = |symbols: &Symbols, value, expected| -> Vec<SymbolId> {
        let has = |wanted: SymbolId| {
            let (wanted, rules) = (symbols.get(wanted), traits.conformance.overriding);
            let mut namesakes = members(symbols, value).map(|id| symbols.get(id)).filter(|it| it.name == wanted.name);
            if of_type_itself {
                // A class has the special methods of its metaclass.
                wanted.name.starts_with("__") || namesakes.any(|it| fits(&asked_of_type(it), wanted, rules))
            } else {
                namesakes.any(|it| fits(it, wanted, rules))
            }
        };
        members(symbols, expected).filter(|&id| symbols.get(id).required && !has(id)).collect()
    };
    let lacked = lacking(old, was_value, was_expected);
    let is_new = |&id: &SymbolId| !lacked.iter().any(|&was| old.get(was).name == new.get(id).name);
    let wanted = lacking(new, value, expected).into_iter().find(is_new).filter(|_| !is_declared)?;
    let name = &new.get(wanted).name;
    let namesake = members(new, value).find(|&id| new.get(id).name == *name);
    let is_supplied = judge.type_may_have(value, new.get(wanted)) || judge.library_may_implement(value, name);
    let is_certain = namesake.is_some() || (lacked.is_empty() && !is_supplied);
    let reason = if namesake.is_some() {
        format!("{start}: its `{name}` does not fit")
    } else {
        format!("{start}: it has no `{name}`")
    };
    let blamed = namesake.filter(|&id| versions.is_edited(id)).or(Some(wanted).filter(|&id| versions.is_edited(id)));
    Some(Refusal { reason, definition: Changed::New(blamed.unwrap_or(value)), is_certain })
}

/// The member as its type itself has it. A method of the instances then takes one as its first argument.
fn asked_of_type(member: &Symbol) -> Symbol {
    let receiver = (!member.is_static).then(|| Parameter::new("self", ParameterKind::Positional, false));
    let mut asked = member.clone();
    asked.parameters =
        member.parameters.as_deref().map(|own| receiver.into_iter().chain(own.iter().cloned()).collect());
    asked.is_static = false;
    asked
}

fn refusal_by_library(judge: &Judge, value: SymbolId, expected: &str) -> Option<Refusal> {
    let Versions { old, new, .. } = judge.versions;
    let before = judge.versions.old_symbol(value)?;
    let traits = judge.traits(new.get(value).file);
    let start = format!("`{}` is no longer a `{expected}`", new.get(value).name);
    let definition = Changed::New(value);
    if traits.members.satisfy_unnamed_interfaces {
        let is_kept = |was: SymbolId| {
            let same = |id| {
                new.get(id).name == old.get(was).name && fits(new.get(id), old.get(was), traits.conformance.overriding)
            };
            members(new, value).any(same)
        };
        let methods = members(old, before).filter(|&id| old.get(id).kind == SymbolKind::Method && old.get(id).public);
        let lost = methods
            .filter(|&id| !is_kept(id))
            .map(|id| (id, traits.conformance.standard_interface_needs(expected, &old.get(id).name)));
        let (lost, is_needed) =
            lost.filter(|(_, is_needed)| *is_needed != Some(false)).max_by_key(|&(_, is_needed)| is_needed)?;
        let name = &old.get(lost).name;
        let is_certain = is_needed.is_some() && !judge.library_may_implement(value, name);
        return Some(Refusal { reason: format!("{start}: its `{name}` has changed or gone"), definition, is_certain });
    }
    if traits.members.has_implementation_blocks {
        let is_certain = judge.loses_implementation(value, expected)?;
        let reason = format!("`{}` no longer implements `{expected}`", new.get(value).name);
        return Some(Refusal { reason, definition, is_certain });
    }
    let (had, has) = (foreign_bases(old, before), foreign_bases(new, value));
    if had.iter().all(|base| has.contains(base))
        || has.contains(&expected)
        || is_listed(traits.conformance.top_types, expected)
    {
        return None;
    }
    let is_nominal = traits.conformance.structural == Structural::Never;
    Some(Refusal { reason: start, definition, is_certain: has.is_empty() && (is_nominal || had.contains(&expected)) })
}
