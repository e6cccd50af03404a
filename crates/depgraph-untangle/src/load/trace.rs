//! What happens when one file is imported first, and how two such runs differ.

use std::rc::Rc;

use depgraph_core::FileId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Entry;
use super::effects::Need;
use super::script::{EXTERNAL, Label, Script, Step};
use crate::edit::Reason;
use crate::text;
use crate::tree::Tree;

/// How loading would go differently.
pub(crate) struct Difference {
    pub reason: Reason,
    /// The path of the file whose statement shows it.
    pub culprit: String,
}

/// One statement of one of the two versions.
#[derive(Clone, Copy)]
struct Site {
    version: usize,
    file: FileId,
    statement: usize,
}

#[derive(Default)]
pub(super) struct Trace {
    /// Each file that has started, and how many of its statements have run.
    progress: FxHashMap<FileId, (Rc<Script>, usize)>,
    /// What has been loaded from outside the project.
    loaded: FxHashSet<Label>,
    early_uses: Vec<EarlyUse>,
    side_effects: Vec<(Label, Site)>,
    /// The statements that have changed each object, in order.
    writers: FxHashMap<Label, Vec<Site>>,
    accesses: Vec<Access>,
}

/// A name that was used before it was bound.
struct EarlyUse {
    label: Label,
    site: Site,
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

type ScriptOf<'s> = &'s mut dyn FnMut(FileId) -> Rc<Script>;

impl Trace {
    pub(super) fn from_entry(script_of: ScriptOf, entry: FileId) -> Self {
        let (mut trace, mut finished) = (Self::default(), Vec::new());
        for &file in &script_of(entry).with_packages {
            if !trace.has_started(file) {
                trace.load(script_of, file, &mut finished);
            }
        }
        for Frame { script, .. } in finished {
            trace.require(Site { version: script.version, file: script.file, statement: 0 }, &script.expects);
        }
        trace
    }

    pub(super) fn has_started(&self, file: FileId) -> bool {
        self.progress.contains_key(&file)
    }

    pub(super) fn started(&self) -> impl Iterator<Item = FileId> {
        self.progress.keys().copied()
    }

    /// Runs `first` and all that it imports, on a stack of its own since imports can nest to any depth.
    fn load(&mut self, script_of: ScriptOf, first: FileId, finished: &mut Vec<Frame>) {
        let mut start = |file| Frame { file, script: script_of(file), next_step: 0, next_load: 0 };
        let mut stack = vec![start(first)];
        while let Some(frame) = stack.last_mut() {
            let Some(step) = frame.script.steps.get(frame.next_step) else {
                self.progress.insert(frame.file, (frame.script.clone(), usize::MAX));
                finished.extend(stack.pop());
                continue;
            };
            if frame.next_load == 0 {
                self.progress
                    .insert(frame.file, (frame.script.clone(), if step.is_hoisted { 0 } else { step.statement }));
            }
            if let Some(&imported) = step.loads.get(frame.next_load) {
                frame.next_load += 1;
                if !self.has_started(imported) {
                    stack.push(start(imported));
                }
            } else {
                self.run(
                    Site { version: frame.script.version, file: frame.script.file, statement: step.statement },
                    step,
                );
                frame.next_step += 1;
                frame.next_load = 0;
            }
        }
    }

    fn require(&mut self, site: Site, needs: &[(Label, Need)]) {
        for (label, need) in needs {
            let is_bound = self.progress.get(&need.file).is_some_and(|(script, done)| {
                let by_name = || script.bound_after.get(&need.name).copied().unwrap_or(0);
                *done == usize::MAX || *done >= if script.version == site.version { need.statements } else { by_name() }
            });
            if !is_bound {
                self.early_uses.push(EarlyUse { label: *label, site, name: need.name.clone() });
            }
        }
    }

    fn run(&mut self, site: Site, step: &Step) {
        if step.is_once && !self.loaded.insert(step.label) {
            return;
        }
        self.require(site, &step.needs);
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

    /// Fails if `after` uses a name too early. From a program's start, also if it loses a side effect of this trace or has
    /// accesses in another order. `trees` are the two versions.
    pub(super) fn compare(&self, after: &Self, trees: [&Tree; 2], entry: Entry) -> Result<(), Difference> {
        let first = trees[0].path(entry.file);
        let kept: FxHashSet<_> = after.side_effects.iter().map(|&(label, _)| label).collect();
        if let Some(&(_, site)) = self.side_effects.iter().find(|(label, _)| entry.is_start && !kept.contains(label)) {
            return Err(site.with_side_effect(trees, &format!("`{first}` would no longer load it")));
        }

        let known: FxHashSet<_> = self.early_uses.iter().map(|early| early.label).collect();
        // No program can be starting from a file that fails as it is.
        let may_be_first = entry.is_start || known.is_empty();
        if let Some(early) = after.early_uses.iter().find(|early| may_be_first && !known.contains(&early.label)) {
            let (user, name) = (trees[early.site.version].path(early.site.file), &early.name);
            let reason = format!("`{user}` would use `{name}` before it is defined, if `{first}` is imported first");
            return Err(early.site.difference(trees, &reason));
        }
        if entry.is_start { self.compare_order(after, trees) } else { Ok(()) }
    }

    fn compare_order(&self, after: &Self, trees: [&Tree; 2]) -> Result<(), Difference> {
        let (seen_before, seen_after) = (self.writes_seen(), after.writes_seen());
        for &Access { statement, object, is_write, .. } in &self.accesses {
            let writes_before = seen_before[&(statement, object)];
            let Some(&writes_after) = seen_after.get(&(statement, object)) else { continue };
            // Most code does not depend on a given change outside the project, and none on its absence.
            let minds_more_writes = is_write || object != EXTERNAL;
            let moved = if writes_after < writes_before {
                self.writers[&object][writes_before - 1]
            } else if writes_after > writes_before && minds_more_writes {
                after.writers[&object][writes_after - 1]
            } else {
                continue;
            };
            return Err(moved.with_side_effect(trees, "would load in another order"));
        }
        Ok(())
    }
}

impl Site {
    fn difference(self, trees: [&Tree; 2], what: &str) -> Difference {
        let tree = trees[self.version];
        let statement = tree.module(self.file).ok().and_then(|module| module.statements.get(self.statement));
        let place = tree.place(self.file, statement.map_or(0, |statement| statement.span.start));
        Difference { reason: format!("{what} ({place})"), culprit: tree.path(self.file).to_owned() }
    }

    fn with_side_effect(self, trees: [&Tree; 2], consequence: &str) -> Difference {
        let tree = trees[self.version];
        let path = tree.path(self.file);
        let what = match tree.module(self.file).ok().and_then(|module| module.source(self.statement).lines().next()) {
            Some(line) => format!("`{path}` has side effects at import (`{}`)", text::quote(line)),
            None => format!("`{path}` cannot be read, so it may have side effects at import"),
        };
        self.difference(trees, &format!("{what}, and {consequence}"))
    }
}
