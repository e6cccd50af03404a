//! Whether an edit changes what happens when the project is loaded.
//!
//! Imports are played through as the interpreter would run them, before and after the edit, once from each file that
//! leads to an edited one. The edit passes if no name is then used before it is bound, no side effect is lost, and
//! each statement that reads or changes an object comes after the same changes to it as before.

mod deeds;
mod script;

use std::rc::Rc;

use depgraph_core::{EdgeKind, FileId, SymbolKind};
use depgraph_extract::untangle::Effect;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::deeds::may_register;
use self::deeds::{Deeds, Need, Reader};
pub(crate) use self::script::Scripts;
use self::script::{Label, Script, Step, WORLD};
use crate::edit::Reason;
use crate::module::Module;
use crate::text;
use crate::tree::{Tree, reach};

/// Each starting point costs a walk of the project, so an edit that more files lead to is declined.
const MOST_ENTRIES: usize = 2000;

/// A file, and one of its statements.
type Site = (FileId, usize);

impl Deeds {
    /// Whether they matter to anything but `file` itself.
    fn is_effect(&self, tree: &Tree, file: FileId) -> bool {
        self.must_run || self.writes.iter().any(|subject| subject.is_none_or(|id| tree.symbol(id).file != file))
    }
}

/// Fails if loading the file does more than bind its names.
pub(crate) fn check_quiet(tree: &Tree, file: FileId, module: &Module) -> Result<(), Reason> {
    let mut reader = Reader::new(tree);
    let noisy = (0..module.statements.len()).find(|&it| reader.statement(file, module, it).is_effect(tree, file));
    noisy.map_or(Ok(()), |index| Err(side_effect(tree, (file, index))))
}

/// Whether the code that a definition runs at import gives the same if it runs earlier.
pub(crate) fn is_repeatable(tree: &Tree, file: FileId, module: &Module, index: usize) -> bool {
    let deeds = Reader::new(tree).statement(file, module, index);
    // An object that was made by a call may count, as in `next(ids)`.
    let may_count = |id| {
        let symbol = tree.symbol(id);
        let made_by = |home: &Module| home.statement_at(symbol.span.start).map(|it| home.statements[it].effect);
        symbol.kind == SymbolKind::Variable && tree.module(symbol.file).ok().and_then(made_by) != Some(Effect::None)
    };
    let is_class = |id| tree.symbol(id).kind == SymbolKind::Class && !module.is_variable(index);
    deeds.writes.iter().all(|it| it.is_some_and(is_class)) && !deeds.reads.iter().flatten().copied().any(may_count)
}

/// Fails if loading would go differently once the files at `edited` are as in `after`.
pub(crate) fn check(before: &mut Scripts, after: &mut Scripts, edited: &[&str]) -> Result<(), Reason> {
    let (old, new) = (before.tree(), after.tree());
    let edited: Vec<_> = edited.iter().filter_map(|path| old.graph.find(path)).collect();
    let entries = reach(&edited, |file| {
        let edges = old.graph.edges_to(file).filter(|edge| edge.kind == EdgeKind::Load);
        edges.map(|edge| edge.from).filter(|&from| !old.graph.file(from).test && !old.only_declares(from)).collect()
    });
    if entries.len() > MOST_ENTRIES {
        return Err(format!("over {MOST_ENTRIES} files load the edited ones, too many to check the order of loading"));
    }
    for entry in entries {
        let Some(same) = new.graph.find(old.path(entry)) else { continue };
        Run::of(before, entry).compare(&Run::of(after, same), old, new, old.path(entry))?;
    }
    Ok(())
}

/// What happened when one file was imported first.
#[derive(Default)]
struct Run {
    /// How many statements have run in each file that has started.
    progress: FxHashMap<FileId, usize>,
    /// The names that were used before they were bound, each with its user.
    early: Vec<(Label, FileId, String)>,
    effects: Vec<(Label, Site)>,
    /// The statements that have changed each object, in order.
    writers: FxHashMap<Label, Vec<Site>>,
    /// For a statement and an object, how many changes had been made when it came to that, and whether it made one.
    meetings: Vec<((Label, Label), usize, bool)>,
}

impl Run {
    fn of(scripts: &mut Scripts, entry: FileId) -> Self {
        let (mut run, mut expected) = (Self::default(), Vec::new());
        let start = Step { loads: scripts.with_packages(entry), ..Step::default() };
        // Each frame has a file, its script, and the step and the load that come next.
        let mut stack = vec![(None, Rc::new(Script { steps: vec![start], expects: Vec::new() }), 0, 0)];
        while let Some((file, script, position, load)) = stack.last_mut() {
            let Some(step) = script.steps.get(*position) else {
                run.progress.extend(file.map(|file| (file, usize::MAX)));
                expected.extend(file.map(|file| (file, script.clone())));
                stack.pop();
                continue;
            };
            run.progress.extend(file.map(|file| (file, if step.is_hoisted { 0 } else { step.statement })));
            if let Some(&next) = step.loads.get(*load) {
                *load += 1;
                if !run.progress.contains_key(&next) {
                    stack.push((Some(next), scripts.of(next), 0, 0));
                }
            } else {
                if let Some(file) = *file {
                    run.take(file, step);
                }
                (*position, *load) = (*position + 1, 0);
            }
        }
        for (file, script) in expected {
            run.require(file, &script.expects);
        }
        run
    }

    fn require(&mut self, user: FileId, needs: &[(Label, Need)]) {
        let unmet =
            needs.iter().filter(|(_, need)| self.progress.get(&need.file).is_none_or(|&it| it < need.statements));
        self.early.extend(unmet.map(|(label, need)| (*label, user, need.name.clone())));
    }

    fn take(&mut self, file: FileId, step: &Step) {
        self.require(file, &step.needs);
        self.effects.extend(step.is_effect.then_some((step.label, (file, step.statement))));
        for object in step.writes.iter().chain(step.reads.iter().filter(|it| !step.writes.contains(it))) {
            let changes = self.writers.get(object).map_or(0, Vec::len);
            self.meetings.push(((step.label, *object), changes, step.writes.contains(object)));
        }
        for &object in &step.writes {
            self.writers.entry(object).or_default().push((file, step.statement));
        }
    }

    fn compare(&self, after: &Self, old: &Tree, new: &Tree, entry: &str) -> Result<(), Reason> {
        let kept: FxHashSet<_> = after.effects.iter().map(|&(label, _)| label).collect();
        if let Some(&(_, site)) = self.effects.iter().find(|(label, _)| !kept.contains(label)) {
            return Err(format!("{}, and `{entry}` would no longer load it", side_effect(old, site)));
        }
        let known: FxHashSet<_> = self.early.iter().map(|&(label, ..)| label).collect();
        if let Some((_, user, name)) = after.early.iter().find(|(label, ..)| !known.contains(label)) {
            let user = new.path(*user);
            return Err(format!("`{user}` would use `{name}` before it is defined, if `{entry}` is imported first"));
        }
        let first_meetings = |run: &Self| -> FxHashMap<_, _> {
            run.meetings.iter().rev().map(|&(key, changes, _)| (key, changes)).collect()
        };
        let (earlier, later) = (first_meetings(self), first_meetings(after));
        for &(key @ (_, object), _, writes) in &self.meetings {
            let (was, Some(&is)) = (earlier[&key], later.get(&key)) else { continue };
            // Most code does not depend on a given change outside the project, and none on its absence.
            if is < was || (is > was && (writes || object != WORLD)) {
                let (run, tree) = if is < was { (self, old) } else { (after, new) };
                let site = run.writers[&object][was.max(is) - 1];
                return Err(format!("{}, and would load in another order", side_effect(tree, site)));
            }
        }
        Ok(())
    }
}

fn side_effect(tree: &Tree, (file, index): Site) -> String {
    let line = tree.module(file).ok().and_then(|module| module.source(index).lines().next());
    match line {
        Some(line) => format!("`{}` has side effects at import (`{}`)", tree.path(file), text::quote(line)),
        None => format!("`{}` cannot be read, so it may have side effects at import", tree.path(file)),
    }
}
