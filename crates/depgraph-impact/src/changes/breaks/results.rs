//! Calls that expect another number of results than their function gives now.

use depgraph_core::context::{Context, SignKind};
use depgraph_core::{Symbol, SymbolId, Target};

use super::fault::{Cause, Changed, Fault};
use super::judge::{Judge, is_in_code};
use crate::ChangeKind;
use crate::changes::Versions;

pub(super) fn miscounted(judge: &Judge) -> Vec<Fault> {
    let pairs = judge.versions.with_kind(ChangeKind::Signature).filter_map(|pair| pair.old.zip(pair.new));
    pairs.flat_map(|(before, after)| calls(judge, before, after).unwrap_or_default()).collect()
}

fn results(context: &Context, function: &Symbol) -> Option<usize> {
    context.signs.iter().find_map(|sign| match sign.kind {
        SignKind::Returns(count) if function.span.contains(&sign.offset) => Some(count),
        _ => None,
    })
}

fn calls(judge: &Judge, before: SymbolId, after: SymbolId) -> Option<Vec<Fault>> {
    let Versions { old, new, .. } = judge.versions;
    let (was, is) = (old.get(before), new.get(after));
    if !judge.traits(is.file).calls.has_several_results || is.parameters.is_none() {
        return None;
    }
    let gave = results(&judge.former_context(was.file), was)?;
    let gives = results(&judge.context(is.file), is).filter(|&gives| gives != gave)?;
    let plural = if gives == 1 { "" } else { "s" };
    let reason = format!("`{}` now returns {gives} value{plural}, not {gave}", new.qualified_name(after));
    let mut faults = Vec::new();
    for call in new.references_to(Target::Symbol(after)).filter(|call| is_in_code(call)) {
        let context = judge.context(new.get(call.from).file);
        // Where each platform has its own version of the function, the call may be to another.
        let is_alone = !new.references_from(call.from).any(|other| {
            other.offset == call.offset
                && matches!(other.to, Target::Symbol(id) if id != after && !judge.versions.is_edited(id))
        });
        if context.signs.iter().any(|sign| sign.offset == call.offset && sign.kind == SignKind::Receives(gave)) {
            faults.push(
                judge.fault_at(call, Cause::Type, reason.clone()).due_to(Changed::New(after)).certain_if(is_alone),
            );
        }
    }
    Some(faults)
}
