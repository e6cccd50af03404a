//! Classes that lost a method which they owe to a base that the graph does not join them to: that of a class with no
//! name, or a library's.

use depgraph_core::context::SignKind;
use depgraph_core::traits::Unimplemented;
use depgraph_core::{Symbol, SymbolId, SymbolKind};

use super::conformance::{is_demanded, unimplemented};
use super::fault::{Cause, Changed, Fault};
use super::hierarchy::{foreign_bases, is_type, members, overridden, owner};
use super::judge::{Judge, is_listed};
use super::overrides::fits;
use crate::changes::Versions;

pub(super) fn in_anonymous_classes(judge: &Judge) -> Vec<Fault> {
    let versions = judge.versions;
    let Versions { graph, old, new, .. } = versions;
    let mut faults = Vec::new();
    for (before, after) in versions.kept().filter(|&(_, is)| is_anonymous(new.get(is))) {
        let (class, rules) = (new.get(after), &judge.traits(new.get(after).file).conformance);
        // The code around it names its base, so if that has changed, the class may be another one.
        let has_same_base = class.parent.is_some_and(|outer| !versions.is_edited(outer));
        for member in old.children(before).filter(|_| rules.unimplemented == Unimplemented::FailsAtDeclaration) {
            let bases = overridden(old, member).filter(|&id| fits(old.get(member), old.get(id), rules.overriding));
            let bases: Vec<_> = bases.filter_map(|id| versions.new_symbol(id)).collect();
            let is_owed = bases.iter().all(|&id| is_demanded(new, id) && unimplemented(graph, after, id));
            if let Some(&wanted) = bases.first().filter(|_| is_owed) {
                let reason = format!("this class does not implement `{}`", new.qualified_name(wanted));
                let fault = Fault::new(class.file, class.line, Cause::Type, reason).due_to(Changed::New(wanted));
                faults.push(fault.certain_if(has_same_base && !judge.type_may_have(after, new.get(wanted))));
            }
        }
    }
    faults
}

fn is_anonymous(symbol: &Symbol) -> bool {
    symbol.kind == SymbolKind::Class && symbol.name.starts_with('<')
}

pub(super) fn owed_to_libraries(judge: &Judge) -> Vec<Fault> {
    let methods = judge.versions.gone().filter(|&id| judge.versions.old.get(id).kind == SymbolKind::Method);
    methods.filter_map(|gone| owed_to_library(judge, gone)).collect()
}

fn owed_to_library(judge: &Judge, gone: SymbolId) -> Option<Fault> {
    let Versions { old, new, .. } = judge.versions;
    let (method, ty) = (old.get(gone), judge.versions.new_symbol(owner(old, gone)?)?);
    let (class, traits) = (new.get(ty), judge.traits(new.get(ty).file));
    let is_checked = traits.conformance.unimplemented == Unimplemented::FailsAtDeclaration
        && !traits.members.has_implementation_blocks;
    if !is_checked
        || class.kind != SymbolKind::Class
        || is_listed(traits.members.implicit, &method.name)
        || members(new, ty).any(|id| new.get(id).name == method.name)
    {
        return None;
    }
    let bases = foreign_bases(new, ty);
    let needs = |base: &str| traits.conformance.standard_interface_needs(base, &method.name);
    let fault = |reason| Fault::new(class.file, class.line, Cause::Type, reason).due_to(Changed::Old(gone));
    if let Some(base) = bases.iter().find(|base| needs(base) == Some(true)) {
        let cannot_supply =
            |base: &&str| needs(base).is_some() || traits.members.standard_type_has(base, &method.name) == Some(false);
        let is_alone = bases.iter().all(cannot_supply) && !judge.type_may_have(ty, method);
        let is_whole = !traits.conformance.has_partial_types
            || judge.namesakes(&class.name).iter().filter(|&&id| is_type(new, id)).count() == 1;
        let reason = format!("`{}` does not implement `{base}.{}`", class.name, method.name);
        return Some(fault(reason).certain_if(is_alone && is_whole && !class.is_abstract));
    }
    let said_that_it_overrides = || {
        let context = judge.former_context(method.file);
        let header = method.span.start..method.body_start;
        context.signs.iter().any(|sign| sign.kind == SignKind::Overrides && header.contains(&sign.offset))
    };
    let may_be_owed = bases.iter().any(|base| needs(base).is_none()) && overridden(old, gone).next().is_none();
    (may_be_owed && said_that_it_overrides()).then(|| {
        fault(format!("`{}` lost `{}`, which its library base may require", class.name, method.name)).suspected()
    })
}
