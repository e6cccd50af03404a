//! Members that a type asks of its bases, as with `super`, when it has no base left.

use depgraph_core::context::SignKind;
use depgraph_core::{Reference, Target};

use super::fault::{Cause, Changed, Fault};
use super::hierarchy::is_type;
use super::judge::{Judge, is_certain};
use crate::changes::Versions;
use crate::hierarchy::ancestors;

pub(super) fn without_base(judge: &Judge) -> Vec<Fault> {
    let versions = judge.versions;
    let Versions { old, new, .. } = versions;
    let mut faults = Vec::new();
    for (before, after) in versions.kept().filter(|&(_, is)| is_type(new, is) && versions.is_edited(is)) {
        let class = new.get(after);
        if ancestors(new, after).len() > 1 || ancestors(old, before).len() == 1 {
            continue;
        }
        // With nothing to check it, the class may be a mixin that gets its base from an heir.
        let is_checked = judge.is_type_checked(judge.path(class.file), judge.traits(class.file));
        let fault = |used: &Reference| {
            let (Target::Symbol(member), Some(now)) = (used.to, versions.use_now(used)) else { return None };
            let (member, context) = (old.get(member), judge.context(class.file));
            context.signs.iter().find(|sign| sign.kind == SignKind::AskedOfBase && sign.offset == now.offset)?;
            if judge.type_may_have(after, member) || judge.library_may_implement(after, &member.name) {
                return None;
            }
            let reason = format!("`{}` no longer has a base with `{}`", class.name, member.name);
            Some(
                Fault::new(class.file, now.line, Cause::Type, reason)
                    .due_to(Changed::New(after))
                    .certain_if(is_checked),
            )
        };
        let methods = old.children(before).filter(|&id| old.get(id).file == old.get(before).file);
        faults.extend(methods.flat_map(|id| old.references_from(id)).filter(|used| is_certain(used)).filter_map(fault));
    }
    faults
}
