//! Whether an edit changes what happens when the project is loaded.
//!
//! Imports are played through as the interpreter would run them, before and after the edit, once from each file that
//! leads to an edited one. The edit passes if no name is then used before it is bound, no side effect is lost, and
//! each statement that reads or changes an object comes after the same changes to it as before.

mod effects;
mod script;
mod trace;

use depgraph_core::{EdgeKind, FileId, SymbolKind};
use depgraph_extract::untangle::Effect;

pub(crate) use self::effects::may_register;
use self::effects::{EffectAnalysis, State};
pub(crate) use self::script::Scripts;
use self::trace::Trace;
use crate::edit::Reason;
use crate::limits::MAX_ENTRY_FILES;
use crate::module::Module;
use crate::text;
use crate::tree::{Tree, reach};

/// A file, and one of its statements.
type Site = (FileId, usize);

/// Fails if loading the file does more than bind its names.
pub(crate) fn check_no_side_effects(tree: &Tree, file: FileId, module: &Module) -> Result<(), Reason> {
    let mut analysis = EffectAnalysis::new(tree);
    for index in 0..module.statements.len() {
        if analysis.of_statement(file, module, index).has_side_effect(tree, file) {
            return Err(describe_side_effect(tree, (file, index)));
        }
    }
    Ok(())
}

/// Whether the code that a definition runs at import gives the same if it runs earlier.
pub(crate) fn can_run_earlier(tree: &Tree, file: FileId, module: &Module, index: usize) -> bool {
    let effects = EffectAnalysis::new(tree).of_statement(file, module, index);
    let is_base_class = |state: &State| match *state {
        State::Of(id) => tree.symbol(id).kind == SymbolKind::Class && !module.is_variable(index),
        State::External => false,
    };
    effects.writes.iter().all(is_base_class) && !effects.reads.iter().any(|&state| changes_when_read(tree, state))
}

/// An object that was made by a call may count its uses, as in `next(ids)`.
fn changes_when_read(tree: &Tree, state: State) -> bool {
    let State::Of(id) = state else { return false };
    let variable = tree.symbol(id);
    if variable.kind != SymbolKind::Variable {
        return false;
    }
    let Ok(home) = tree.module(variable.file) else { return true };
    home.statement_at(variable.span.start).is_none_or(|index| home.statements[index].effect != Effect::None)
}

/// Fails if loading would go differently once the files at `edited` are as in `after`.
pub(crate) fn check(before: &mut Scripts, after: &mut Scripts, edited: &[&str]) -> Result<(), Reason> {
    let (old, new) = (before.tree(), after.tree());
    let edited: Vec<_> = edited.iter().filter_map(|path| old.graph.find(path)).collect();
    let entries = reach(&edited, |file| {
        let edges = old.graph.edges_to(file).filter(|edge| edge.kind == EdgeKind::Load);
        edges.map(|edge| edge.from).filter(|&from| !old.graph.file(from).test && !old.only_declares(from)).collect()
    });
    if entries.len() > MAX_ENTRY_FILES {
        return Err(format!(
            "over {MAX_ENTRY_FILES} files load the edited ones, too many to check the order of loading"
        ));
    }
    for entry in entries {
        let Some(same) = new.graph.find(old.path(entry)) else { continue };
        Trace::from_entry(before, entry).compare(&Trace::from_entry(after, same), old, new, old.path(entry))?;
    }
    Ok(())
}

fn describe_side_effect(tree: &Tree, (file, index): Site) -> String {
    let line = tree.module(file).ok().and_then(|module| module.source(index).lines().next());
    match line {
        Some(line) => format!("`{}` has side effects at import (`{}`)", tree.path(file), text::quote(line)),
        None => format!("`{}` cannot be read, so it may have side effects at import", tree.path(file)),
    }
}
