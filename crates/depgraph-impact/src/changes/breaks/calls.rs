//! Calls that fitted the old parameters, and fit no overload now.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use depgraph_core::{Arguments, FileId, Reference, SymbolId, SymbolKind, Symbols, Target};

use super::fault::{Cause, Changed, Fault};
use super::fit::misfit;
use super::hierarchy::{is_type, owner};
use super::judge::{Judge, is_certain, is_in_code};
use crate::ChangeKind;
use crate::changes::Versions;

/// The functions of one name in one place, of which the diff has changed, added or removed some.
struct Overloads {
    name: String,
    /// Those of the base revision that have changed or gone.
    before: Vec<SymbolId>,
    /// All that there are now. There is at least one.
    now: Vec<SymbolId>,
}

pub(super) fn misfits(judge: &Judge) -> Vec<Fault> {
    let new = judge.versions.new;
    let mut faults = Vec::new();
    for overloads in reshaped(judge) {
        let may_go_elsewhere = OnceCell::new();
        let exact = overloads.now.iter().flat_map(|&id| new.references_to(Target::Symbol(id)));
        for call in exact.chain(judge.uses_by_name(overloads.now[0])).filter(|call| is_in_code(call)) {
            let Some(fault) = overloads.refuse(judge, call) else { continue };
            let is_taken = *may_go_elsewhere.get_or_init(|| judge.may_take_call(overloads.now[0], &overloads.before));
            faults.push(fault.certain_if(!is_taken));
        }
    }
    faults
}

/// Types and variants have a rule of their own.
fn is_function(symbols: &Symbols, id: SymbolId) -> bool {
    symbols.get(id).parameters.is_some() && !is_type(symbols, id) && !symbols.get(id).variant
}

fn reshaped(judge: &Judge) -> Vec<Overloads> {
    let versions = judge.versions;
    let Versions { old, new, .. } = versions;
    let mut changed: BTreeMap<(FileId, String, &str), Vec<SymbolId>> = BTreeMap::new();
    // A removed overload leaves its calls to the others.
    for pair in versions.with_kind(ChangeKind::Signature).chain(versions.with_kind(ChangeKind::Removed)) {
        let Some(id) = pair.old.filter(|&id| is_function(old, id)) else { continue };
        if let Some(file) = versions.new_file(old.get(id).file) {
            changed.entry((file, old.qualified_name(id), &old.get(id).name)).or_default().push(id);
        }
    }
    // A new constructor or override takes over calls that went elsewhere.
    let added = versions.with_kind(ChangeKind::Added).filter_map(|pair| pair.new);
    for id in added.filter(|&id| is_function(new, id)) {
        changed.entry((new.get(id).file, new.qualified_name(id), &new.get(id).name)).or_default();
    }
    let sets = changed.into_iter().map(|((file, name, last_name), before)| {
        let is_overload = |&id: &SymbolId| {
            let symbol = new.get(id);
            let is_callable = !matches!(symbol.kind, SymbolKind::Interface | SymbolKind::TypeAlias);
            symbol.file == file && is_callable && !symbol.is_stand_in() && new.qualified_name(id) == name
        };
        let now = judge.namesakes(last_name).iter().copied().filter(is_overload).collect();
        Overloads { name, before, now }
    });
    sets.filter(|overloads| !overloads.now.is_empty()).collect()
}

impl Overloads {
    fn refuse(&self, judge: &Judge, call: &Reference) -> Option<Fault> {
        let new = judge.versions.new;
        let arguments = call.arguments.as_deref().filter(|arguments| self.fitted(judge, call, arguments))?;
        let (first, caller) = (new.get(self.now[0]), new.get(call.from).file);
        let rules = &judge.traits(first.file).calls;
        let refusal = |id: SymbolId| misfit(new.get(id).parameters.as_deref()?, arguments, rules);
        let miscounted = refusal(self.now[0]);
        if miscounted.is_none() && arguments.mistyped.is_none() {
            return None;
        }
        let candidates = self.candidates(judge, call);
        let why = match miscounted {
            Some(why) if candidates.iter().all(|&id| refusal(id).is_some()) => why,
            _ => self.mistyped(judge, call)?,
        };
        let is_wrapped = rules.decorators_wrap && candidates.iter().any(|&id| new.get(id).decorated);
        let is_checked = rules.are_checked && judge.traits(caller).calls.are_checked;
        let fault = judge.fault_at(call, Cause::Arguments, format!("`{}` {why}", self.name));
        Some(fault.due_to(Changed::New(self.now[0])).certain_if(is_checked && !is_wrapped))
    }

    /// Why every overload that the linker offers refuses an argument, if one of them took the call at the base revision.
    fn mistyped(&self, judge: &Judge, call: &Reference) -> Option<String> {
        let versions = judge.versions;
        let Versions { old, new, .. } = versions;
        let mistyped = |used: &Reference| used.arguments.as_ref()?.mistyped;
        let position = mistyped(call)?;
        let may_run = |used: &Reference| !matches!(used.to, Target::Symbol(id) if is_type(new, id));
        let mut offered = new.references_from(call.from).filter(|it| it.offset == call.offset && may_run(it));
        let worked = old.references_from(versions.old_symbol(call.from)?).any(|was| {
            matches!(was.to, Target::Symbol(id) if self.before.contains(&id))
                && mistyped(was).is_none()
                && versions.use_now(was).is_some_and(|now| now.offset == call.offset)
        });
        (worked && offered.all(|it| mistyped(it).is_some()))
            .then(|| format!("no longer takes a value of this type as argument {}", position + 1))
    }

    /// Whether the call worked at the base revision, or would have.
    fn fitted(&self, judge: &Judge, call: &Reference, arguments: &Arguments) -> bool {
        let Versions { old, new, .. } = judge.versions;
        if self.before.is_empty() {
            return is_certain(call) && !judge.versions.is_touched(new.get(call.from).file);
        }
        let rules = &judge.traits(new.get(self.now[0]).file).calls;
        let mut lists = self.before.iter().filter_map(|&id| old.get(id).parameters.as_deref());
        lists.any(|parameters| misfit(parameters, arguments, rules).is_none())
    }

    /// With the others that the linker offers the call: inherited overloads, or those of other files.
    fn candidates(&self, judge: &Judge, call: &Reference) -> Vec<SymbolId> {
        let new = judge.versions.new;
        let same_site = new.references_from(call.from).filter(|it| (it.offset, it.line) == (call.offset, call.line));
        let others = same_site.filter_map(|other| if let Target::Symbol(id) = other.to { Some(id) } else { None });
        let is_namesake =
            |&id: &SymbolId| new.get(id).name == new.get(self.now[0]).name && new.get(id).kind != SymbolKind::Class;
        // A record has a constructor for its fields beside those that it writes.
        let is_constructor = new.get(self.now[0]).kind == SymbolKind::Constructor;
        let has_both = is_constructor && !judge.traits(new.get(self.now[0]).file).calls.inherits_fields;
        let generated = owner(new, self.now[0]).filter(|&ty| has_both && new.get(ty).parameters.is_some());
        self.now.iter().copied().chain(others.filter(is_namesake)).chain(generated).collect()
    }
}
