//! Literals, patterns and calls that no longer fit the constructor which the language makes from a type's fields.

use depgraph_core::uses::symbols_of;
use depgraph_core::{Arguments, Graph, Parameter, ParameterKind, Reference, SymbolId, SymbolKind, Symbols, Target};

use super::fault::{Cause, Changed, Fault};
use super::fit::misfit;
use super::hierarchy::{is_type, members};
use super::judge::{Judge, is_certain};
use crate::changes::Versions;
use crate::hierarchy::ancestors;

pub(super) fn misfits(judge: &Judge) -> Vec<Fault> {
    let versions = judge.versions;
    let new = versions.new;
    let variants = versions.kept().map(|(_, is)| is).filter(|&id| new.get(id).variant && !is_type(new, id));
    let mut faults = Vec::new();
    for ty in judge.reshaped_types().iter().copied().chain(variants) {
        let Some(before) = versions.old_symbol(ty) else { continue };
        for call in new.references_to(Target::Symbol(ty)).filter(|used| is_certain(used)) {
            faults.extend(refuse(judge, before, ty, call));
        }
    }
    faults
}

fn refuse(judge: &Judge, before: SymbolId, ty: SymbolId, call: &Reference) -> Option<Fault> {
    let Versions { base, graph, old, new, .. } = judge.versions;
    let (symbol, arguments) = (new.get(ty), call.arguments.as_deref()?);
    let traits = judge.traits(symbol.file);
    let fits = |parameters: &[Parameter]| misfit(parameters, arguments, &traits.calls).is_none();
    let constructor_takes_it = |symbols: &Symbols, ty| {
        let mut constructors = members(symbols, ty).filter(|&id| symbols.get(id).kind == SymbolKind::Constructor);
        !arguments.literal && constructors.any(|id| symbols.get(id).parameters.as_deref().is_none_or(fits))
    };
    let fitted = generated(base, before, arguments).is_some_and(|it| fits(&it)) || constructor_takes_it(old, before);
    let why = misfit(&generated(graph, ty, arguments)?, arguments, &traits.calls)?;
    // With another function of the name in sight, the call may be to that.
    let mut same_place = new.references_from(call.from).filter(|other| other.offset == call.offset);
    let is_shared = same_place.any(|other| match other.to {
        Target::Symbol(id) => id != ty && new.get(id).kind != SymbolKind::Constructor && other.kind == call.kind,
        _ => false,
    });
    if !fitted || is_shared || constructor_takes_it(new, ty) {
        return None;
    }
    let is_written_for_it = symbol.parameters.is_none() && !arguments.literal && !symbol.variant;
    let is_unknown = (!arguments.literal && judge.library_may_construct(ty))
        || (is_written_for_it && (symbol.decorated || traits.has_headers()));
    // A literal that has to give nothing shows nothing of how strictly it is checked.
    let has_only_keys = arguments.literal && symbol.parameters.is_none() && !symbol.variant;
    let is_loose = has_only_keys
        && (arguments.partial
            || !members(old, before).any(|id| old.get(id).required)
            || judge.may_be_loosened(ty, call.from));
    let is_checked = traits.calls.are_checked && judge.traits(new.get(call.from).file).calls.are_checked;
    let fault = judge.fault_at(call, Cause::Arguments, format!("`{}` {why}", new.qualified_name(ty)));
    Some(fault.due_to(Changed::New(ty)).certain_if(is_checked && !is_unknown && !is_loose))
}

/// The parameters that these arguments meet, unless a constructor that is written out takes them.
fn generated(graph: &Graph, ty: SymbolId, arguments: &Arguments) -> Option<Vec<Parameter>> {
    let symbols = symbols_of(graph);
    let (symbol, rules) = (symbols.get(ty), &graph.file(symbols.get(ty).file).traits.calls);
    let has_constructor = || members(symbols, ty).any(|id| symbols.get(id).kind == SymbolKind::Constructor);
    let mut parameters =
        if rules.inherits_fields { inherited(symbols, ty) } else { symbol.parameters.as_deref().map(Vec::from) };
    if parameters.is_none() && arguments.literal && !symbol.variant {
        // The keys that a type does not have are names that lead nowhere.
        let key = |id| Parameter::new(symbols.get(id).name.clone(), ParameterKind::Keyword, !symbols.get(id).required);
        let mut keys: Vec<Parameter> = Vec::new();
        for key in members(symbols, ty).filter(|&id| !symbols.get(id).is_static).map(key) {
            keys.extend((!keys.iter().any(|nearer| nearer.name == key.name)).then_some(key));
        }
        keys.extend([ParameterKind::Rest, ParameterKind::KeywordRest].map(|kind| Parameter::new("", kind, true)));
        parameters = Some(keys);
    }
    if rules.positional_literals_are_whole && arguments.literal && arguments.positional > 0 {
        parameters
            .iter_mut()
            .flatten()
            .filter(|it| it.kind == ParameterKind::Either)
            .for_each(|it| it.optional = false);
    }
    let takes_nothing = (symbol.kind == SymbolKind::Class || symbol.variant) && !has_constructor();
    parameters.or_else(|| takes_nothing.then(Vec::new))
}

/// The fields of a type after those of its bases. One that is declared again keeps its place.
fn inherited(symbols: &Symbols, ty: SymbolId) -> Option<Vec<Parameter>> {
    let mut all: Option<Vec<Parameter>> = None;
    for own in ancestors(symbols, ty).into_iter().rev().filter_map(|id| symbols.get(id).parameters.as_deref()) {
        let all = all.get_or_insert_default();
        for parameter in own {
            match all.iter_mut().find(|known| known.name == parameter.name) {
                Some(known) => known.clone_from(parameter),
                None => all.push(parameter.clone()),
            }
        }
    }
    all
}
