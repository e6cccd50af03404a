//! What happens when one file is imported first, and how two such runs differ.

use std::rc::Rc;

use depgraph_core::FileId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::effects::Need;
use super::script::{EXTERNAL, Label, Script, Scripts, Step};
use super::{Site, describe_side_effect};
use crate::edit::Reason;
use crate::tree::Tree;

#[derive(Default)]
pub(super) struct Trace {
    /// How many statements have run in each file that has started.
    progress: FxHashMap<FileId, usize>,
    early_uses: Vec<EarlyUse>,
    side_effects: Vec<(Label, Site)>,
    /// The statements that have changed each object, in order.
    writers: FxHashMap<Label, Vec<Site>>,
    accesses: Vec<Access>,
}

/// A name that was used before it was bound.
struct EarlyUse {
    label: Label,
    user: FileId,
    name: String,
}

/// A statement's read or write of an object.
struct Access {
    statement: Label,
    object: Label,
    earlier_writes: usize,
    is_write: bool,
}

/// A file that is being loaded.
struct Frame {
    file: FileId,
    script: Rc<Script>,
    next_step: usize,
    /// Among the files that the next step loads.
    next_load: usize,
}

impl Trace {
    pub(super) fn from_entry(scripts: &mut Scripts, entry: FileId) -> Self {
        let (mut trace, mut finished) = (Self::default(), Vec::new());
        for file in scripts.with_packages(entry) {
            if !trace.has_started(file) {
                trace.load(scripts, file, &mut finished);
            }
        }
        for Frame { file, script, .. } in finished {
            trace.require(file, &script.expects);
        }
        trace
    }

    fn has_started(&self, file: FileId) -> bool {
        self.progress.contains_key(&file)
    }

    /// Runs `first` and all that it imports, on a stack of its own since imports can nest to any depth.
    fn load(&mut self, scripts: &mut Scripts, first: FileId, finished: &mut Vec<Frame>) {
        let mut start = |file| Frame { file, script: scripts.of(file), next_step: 0, next_load: 0 };
        let mut stack = vec![start(first)];
        while let Some(frame) = stack.last_mut() {
            let Some(step) = frame.script.steps.get(frame.next_step) else {
                self.progress.insert(frame.file, usize::MAX);
                finished.extend(stack.pop());
                continue;
            };
            self.progress.insert(frame.file, if step.is_hoisted { 0 } else { step.statement });
            if let Some(&imported) = step.loads.get(frame.next_load) {
                frame.next_load += 1;
                if !self.has_started(imported) {
                    stack.push(start(imported));
                }
            } else {
                self.run(frame.file, step);
                frame.next_step += 1;
                frame.next_load = 0;
            }
        }
    }

    fn require(&mut self, user: FileId, needs: &[(Label, Need)]) {
        for (label, need) in needs {
            if self.progress.get(&need.file).is_none_or(|&done| done < need.statements) {
                self.early_uses.push(EarlyUse { label: *label, user, name: need.name.clone() });
            }
        }
    }

    fn run(&mut self, file: FileId, step: &Step) {
        self.require(file, &step.needs);
        let site = (file, step.statement);
        if step.has_side_effect {
            self.side_effects.push((step.label, site));
        }
        let only_read = step.reads.iter().filter(|object| !step.writes.contains(object));
        for &object in step.writes.iter().chain(only_read) {
            let earlier_writes = self.writers.get(&object).map_or(0, Vec::len);
            self.accesses.push(Access {
                statement: step.label,
                object,
                earlier_writes,
                is_write: step.writes.contains(&object),
            });
        }
        for &object in &step.writes {
            self.writers.entry(object).or_default().push(site);
        }
    }

    /// For each statement and object, how often the object had been changed when the statement first came to it.
    fn writes_seen(&self) -> FxHashMap<(Label, Label), usize> {
        let mut seen = FxHashMap::default();
        for access in &self.accesses {
            seen.entry((access.statement, access.object)).or_insert(access.earlier_writes);
        }
        seen
    }

    /// Fails if `after`, a trace of `new`, loses a side effect of this trace of `old`, uses a name too early, or has
    /// accesses in another order.
    pub(super) fn compare(&self, after: &Self, old: &Tree, new: &Tree, entry: &str) -> Result<(), Reason> {
        let kept: FxHashSet<_> = after.side_effects.iter().map(|&(label, _)| label).collect();
        if let Some(&(_, site)) = self.side_effects.iter().find(|(label, _)| !kept.contains(label)) {
            return Err(format!("{}, and `{entry}` would no longer load it", describe_side_effect(old, site)));
        }

        let known: FxHashSet<_> = self.early_uses.iter().map(|early| early.label).collect();
        if let Some(EarlyUse { user, name, .. }) = after.early_uses.iter().find(|early| !known.contains(&early.label)) {
            let user = new.path(*user);
            return Err(format!("`{user}` would use `{name}` before it is defined, if `{entry}` is imported first"));
        }

        let (seen_before, seen_after) = (self.writes_seen(), after.writes_seen());
        for &Access { statement, object, is_write, .. } in &self.accesses {
            let writes_before = seen_before[&(statement, object)];
            let Some(&writes_after) = seen_after.get(&(statement, object)) else { continue };
            // Most code does not depend on a given change outside the project, and none on its absence.
            let minds_more_writes = is_write || object != EXTERNAL;
            let moved = if writes_after < writes_before {
                describe_side_effect(old, self.writers[&object][writes_before - 1])
            } else if writes_after > writes_before && minds_more_writes {
                describe_side_effect(new, after.writers[&object][writes_after - 1])
            } else {
                continue;
            };
            return Err(format!("{moved}, and would load in another order"));
        }
        Ok(())
    }
}
