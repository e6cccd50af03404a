//! Types that lack a member which they must have.

use std::collections::BTreeSet;

use depgraph_core::context::SignKind;
use depgraph_core::traits::{Structural, Unimplemented};
use depgraph_core::uses::symbols_of;
use depgraph_core::{Confidence, Graph, Reference, ReferenceKind, SymbolId, SymbolKind, Symbols, Target};

use super::doubts::about_type;
use super::fault::{Cause, Changed, Fault};
use super::guards::is_left_out;
use super::hierarchy::{heirs, members, overridden, own_members, owner};
use super::judge::{Judge, is_certain, is_listed};
use super::overrides::fits;
use crate::changes::Versions;
use crate::hierarchy::ancestors;

/// Whether every type that implements the member's own must supply it.
pub(super) fn is_demanded(symbols: &Symbols, member: SymbolId) -> bool {
    let symbol = symbols.get(member);
    let is_in_class = owner(symbols, member).is_none_or(|ty| symbols.get(ty).kind == SymbolKind::Class);
    // A field of a class is required of whoever constructs it.
    symbol.required && (!is_in_class || symbol.kind != SymbolKind::Field || symbol.declaration)
}

/// Whether `ty` has nothing that implements `wanted`.
pub(super) fn unimplemented(graph: &Graph, ty: SymbolId, wanted: SymbolId) -> bool {
    let symbols = symbols_of(graph);
    let rules = graph.file(symbols.get(wanted).file).traits.conformance.overriding;
    let implements = |id: SymbolId| {
        symbols.get(id).name == symbols.get(wanted).name
            && !is_demanded(symbols, id)
            && fits(symbols.get(id), symbols.get(wanted), rules)
    };
    !members(symbols, ty).any(implements)
}

pub(super) fn missing_members(judge: &Judge) -> Vec<Fault> {
    let versions = judge.versions;
    let new = versions.new;
    let mut faults = Vec::new();
    for &ty in judge.reshaped_types() {
        for wanted in members(new, ty).filter(|&id| is_demanded(new, id)) {
            faults.extend(missing_in_class(judge, ty, wanted));
        }
    }
    let declared = judge.reshaped_types().iter().flat_map(|&ty| own_members(new, ty));
    let abandoned = versions.gone().flat_map(|id| overridden(versions.old, id));
    let is_new_demand = |&id: &SymbolId| versions.old_symbol(id).is_none_or(|old| !is_demanded(versions.old, old));
    let candidates: BTreeSet<_> =
        declared.filter(is_new_demand).chain(abandoned.filter_map(|id| versions.new_symbol(id))).collect();
    for wanted in candidates.into_iter().filter(|&id| is_demanded(new, id)) {
        let (symbol, Some(ty)) = (new.get(wanted), owner(new, wanted)) else { continue };
        if versions.is_added(ty) || is_left_out(judge, symbol.file, symbol.line) {
            continue;
        }
        let traits = judge.traits(symbol.file);
        if traits.members.has_implementation_blocks {
            faults.extend(missing_in_blocks(judge, ty, wanted));
            if is_new_demand(&wanted) && has_unseen_blocks(judge, ty) {
                faults.extend(about_type(judge, ty, &format!("now requires `{}`", symbol.name)));
            }
        }
        if is_new_demand(&wanted) && traits.conformance.takes_lambdas {
            faults.extend(missing_in_anonymous(judge, ty, wanted));
        }
        // A literal, a lambda or a type that never names the interface may be used as one.
        let counts = |id| is_demanded(new, id) && !is_listed(traits.members.implicit, &new.get(id).name);
        let had_one_method = counts(wanted) && new.children(ty).filter(|&id| id != wanted && counts(id)).count() == 1;
        let took_lambdas = traits.conformance.takes_lambdas && had_one_method && is_new_demand(&wanted);
        if took_lambdas && is_single_method(judge, ty) {
            let (interface, reason) =
                (new.get(ty), format!("`{}` may have only one abstract method", new.get(ty).name));
            faults.push(
                Fault::new(interface.file, interface.first_line, Cause::Type, reason).due_to(Changed::New(wanted)),
            );
        } else if took_lambdas || (is_new_demand(&wanted) && is_structural(judge, ty)) {
            faults.extend(about_type(judge, ty, &format!("now requires `{}`", symbol.name)));
        }
    }
    faults.extend(newly_abstract(judge));
    faults
}

fn is_single_method(judge: &Judge, ty: SymbolId) -> bool {
    let symbol = judge.versions.new.get(ty);
    let header = symbol.span.start..symbol.body_start;
    judge
        .context(symbol.file)
        .signs
        .iter()
        .any(|sign| sign.kind == SignKind::SingleMethod && header.contains(&sign.offset))
}

fn missing_in_class(judge: &Judge, ty: SymbolId, wanted: SymbolId) -> Vec<Fault> {
    let versions = judge.versions;
    let Versions { base, graph, old, new, .. } = versions;
    let (class, member) = (new.get(ty), new.get(wanted));
    let traits = judge.traits(class.file);
    let fails = traits.conformance.unimplemented;
    // The constants of an enum may each have a body.
    let is_abstract = class.is_abstract || (new.children(ty).any(|id| new.get(id).variant) && heirs(new, ty).len() > 1);
    let is_concrete = class.kind == SymbolKind::Class && !(is_abstract && fails == Unimplemented::FailsAtDeclaration);
    let Some(before) = versions.old_symbol(ty).filter(|_| is_concrete && fails != Unimplemented::Passes) else {
        return Vec::new();
    };
    let lacked = versions.old_symbol(wanted).is_some_and(|was| {
        is_demanded(old, was) && members(old, before).any(|id| id == was) && unimplemented(base, before, was)
    });
    let mut parts = judge.namesakes(&class.name).iter().filter(|&&id| new.qualified_name(id) == new.qualified_name(ty));
    let is_partial = traits.conformance.has_partial_types && parts.any(|&part| !unimplemented(graph, part, wanted));
    if lacked || is_partial || !unimplemented(graph, ty, wanted) || is_left_out(judge, member.file, member.line) {
        return Vec::new();
    }
    let is_supplied = judge.type_may_have(ty, member)
        || judge.may_be_loosened(ty, ty)
        || judge.library_may_implement(ty, &member.name)
        || (graph.file(class.file).language != graph.file(member.file).language && !traits.has_headers());
    let reason = format!("`{}` does not implement `{}`", class.name, new.qualified_name(wanted));
    let finish = |fault: Fault| fault.due_to(Changed::New(wanted)).certain_if(!is_supplied);
    if fails == Unimplemented::FailsAtDeclaration {
        return vec![finish(Fault::new(class.file, class.line, Cause::Type, reason))];
    }
    let is_enforced = traits.has_headers()
        || ancestors(new, ty).into_iter().any(|it| judge.definition_has(it, |sign| *sign == SignKind::AbstractBase));
    let calls =
        new.references_to(Target::Symbol(ty)).filter(|used| used.kind == ReferenceKind::Call && is_certain(used));
    let mut faults: Vec<_> = calls
        .map(|call| finish(judge.fault_at(call, Cause::Arguments, reason.clone())).certain_if(is_enforced))
        .collect();
    if faults.is_empty() && !class.is_abstract {
        faults.push(finish(Fault::new(class.file, class.line, Cause::Type, reason)).suspected());
    }
    faults
}

/// A class with no name starts at its body, so the code around it holds the reference to its base.
fn missing_in_anonymous(judge: &Judge, ty: SymbolId, wanted: SymbolId) -> Vec<Fault> {
    let Versions { graph, new, .. } = judge.versions;
    let reason = format!("this class does not implement `{}`", new.qualified_name(wanted));
    let mut faults = Vec::new();
    for base in new.references_to(Target::Symbol(ty)).filter(|used| is_certain(used)) {
        let is_its_body = |&id: &SymbolId| {
            let class = new.get(id);
            let overrides_it = |member| overridden(new, member).any(|inherited| owner(new, inherited) == Some(ty));
            class.kind == SymbolKind::Class
                && class.name.starts_with('<')
                && class.line == base.line
                && new.children(id).any(overrides_it)
        };
        let Some(class) = new.children(base.from).find(is_its_body) else { continue };
        if unimplemented(graph, class, wanted) && !judge.type_may_have(class, new.get(wanted)) {
            let is_alike = graph.file(new.get(class).file).language == graph.file(new.get(wanted).file).language;
            let is_certain = is_alike && base.kind == ReferenceKind::Inheritance;
            let fault = judge.fault_at(base, Cause::Type, reason.clone());
            faults.push(fault.due_to(Changed::New(wanted)).certain_if(is_certain));
        }
    }
    faults
}

/// The blocks that implement the interface `ty` for some type.
fn missing_in_blocks(judge: &Judge, ty: SymbolId, wanted: SymbolId) -> Vec<Fault> {
    let new = judge.versions.new;
    let reason = format!("this implementation lacks `{}`", new.qualified_name(wanted));
    let lacks_it = |used: &&Reference| {
        judge.file_has(new.get(used.from).file, |sign| match sign {
            SignKind::ImplementationBlock { interface, members: Some(members), .. } => {
                *interface == used.offset && !members.contains(&new.get(wanted).name)
            }
            _ => false,
        })
    };
    let headers = new.references_to(Target::Symbol(ty)).filter(lacks_it);
    headers.map(|used| judge.fault_at(used, Cause::Type, reason.clone()).due_to(Changed::New(wanted))).collect()
}

/// Whether a macro may implement the interface, or fill a block that does. It may if no block is in sight.
fn has_unseen_blocks(judge: &Judge, ty: SymbolId) -> bool {
    let new = judge.versions.new;
    let mut are_written_out = Vec::new();
    for used in new.references_to(Target::Symbol(ty)) {
        for sign in &judge.context(new.get(used.from).file).signs {
            if let SignKind::ImplementationBlock { interface, members, .. } = &sign.kind {
                are_written_out.extend((*interface == used.offset).then_some(members.is_some()));
            }
        }
    }
    are_written_out.is_empty() || are_written_out.contains(&false)
}

fn newly_abstract(judge: &Judge) -> Vec<Fault> {
    let Versions { old, new, .. } = judge.versions;
    let mut faults = Vec::new();
    for (_, ty) in judge.versions.kept().filter(|&(was, is)| new.get(is).is_abstract && !old.get(was).is_abstract) {
        if judge.traits(new.get(ty).file).conformance.unimplemented != Unimplemented::FailsAtDeclaration {
            continue;
        }
        let uses = new.references_to(Target::Symbol(ty));
        let place = |used: &Reference| (new.get(used.from).file, used.line);
        // A class with no name is extended and created in one expression, and an heir calls its base's constructor.
        let extended: BTreeSet<_> =
            uses.clone().filter(|used| used.kind == ReferenceKind::Inheritance).map(place).collect();
        let calls = uses.filter(|used| used.kind == ReferenceKind::Call && used.confidence == Confidence::Exact);
        for call in
            calls.filter(|call| !extended.contains(&place(call)) && new.get(call.from).kind != SymbolKind::Constructor)
        {
            let reason = format!("`{}` is now abstract", new.qualified_name(ty));
            faults.push(judge.fault_at(call, Cause::Type, reason).due_to(Changed::New(ty)));
        }
    }
    faults
}

/// Whether a type is one of these if it has the members, whatever it says.
pub(super) fn is_structural(judge: &Judge, ty: SymbolId) -> bool {
    let symbol = judge.versions.new.get(ty);
    match judge.traits(symbol.file).conformance.structural {
        Structural::Never => false,
        Structural::Interfaces => {
            symbol.kind == SymbolKind::Interface || symbol.foreign_bases.iter().any(|it| &**it == "Protocol")
        }
        Structural::Always => true,
    }
}
