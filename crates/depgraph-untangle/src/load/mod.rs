//! Whether an edit changes what happens when the project is loaded.
//!
//! Imports are played through as the interpreter would run them, before and after the edit, once from each file that
//! leads to an edited one. The edit passes if no name is then used before it is bound, no side effect is lost, and
//! each statement that reads or changes an object comes after the same changes to it as before.

mod effects;
mod entries;
mod script;
mod trace;

use depgraph_core::{FileId, SymbolId, SymbolKind};
use depgraph_extract::editing::Effect;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use self::effects::may_register;
use self::effects::{EffectAnalysis, State};
pub(crate) use self::entries::{Entry, entries};
pub(crate) use self::script::{Provenance, Scripts};
pub(crate) use self::trace::Difference;
use self::trace::Trace;
use crate::module::Module;
use crate::tree::Tree;

/// The statements of a file that change each top-level object as it loads.
pub(crate) type Writes = FxHashMap<SymbolId, Vec<usize>>;

pub(crate) fn writes(tree: &Tree, file: FileId, module: &Module) -> Writes {
    let (mut analysis, mut writes) = (EffectAnalysis::new(tree), Writes::default());
    for index in 0..module.statements.len() {
        for state in analysis.of_statement(file, module, index).writes {
            if let State::Of(object) = state {
                writes.entry(object).or_default().push(index);
            }
        }
    }
    writes
}

/// Whether loading the file does more than bind its names.
pub(crate) fn has_side_effects(tree: &Tree, file: FileId, module: &Module) -> bool {
    let mut analysis = EffectAnalysis::new(tree);
    (0..module.statements.len()).any(|index| analysis.of_statement(file, module, index).has_side_effect(tree, file))
}

/// The functions that may run while the `files` load.
pub(crate) struct EarlyFunctions(FxHashSet<SymbolId>);

impl EarlyFunctions {
    pub(crate) fn new(tree: &Tree, files: &[FileId]) -> Self {
        let mut analysis = EffectAnalysis::new(tree);
        for (file, module) in files.iter().filter_map(|&file| Some((file, tree.module(file).ok()?))) {
            for index in 0..module.statements.len() {
                analysis.of_statement(file, module, index);
            }
        }
        Self(analysis.functions_seen().collect())
    }

    /// Whether one of them holds the offset `at` of `file`.
    pub(crate) fn hold(&self, tree: &Tree, file: FileId, at: u32) -> bool {
        tree.symbols.in_file(file).any(|id| self.0.contains(&id) && tree.symbol(id).span.contains(&at))
    }
}

/// Whether the code that a definition runs at import gives the same if it runs earlier.
pub(crate) fn can_run_earlier(tree: &Tree, file: FileId, module: &Module, index: usize) -> bool {
    let effects = EffectAnalysis::new(tree).of_statement(file, module, index);
    let is_completed = |state: &State| {
        let State::Of(id) = *state else { return false };
        tree.symbol(id).file == file && module.statements[index].completes.as_deref() == Some(&tree.symbol(id).name)
    };
    let is_base_class = |state: &State| match *state {
        State::Of(id) => tree.symbol(id).kind == SymbolKind::Class && !module.is_variable(index),
        State::External => false,
    };
    effects.writes.iter().all(|state| is_completed(state) || is_base_class(state))
        && effects.reads.iter().all(|state| is_completed(state) || !changes_when_read(tree, *state))
}

/// An object that was made by a call may count its uses, as in `next(ids)`.
fn changes_when_read(tree: &Tree, state: State) -> bool {
    let State::Of(id) = state else { return false };
    tree.symbol(id).kind == SymbolKind::Variable && tree.statement_of(id).is_none_or(|it| it.effect != Effect::None)
}

/// Fails if loading would go differently from one of the `entries`, once the files for which `is_written` holds are as
/// in `after`.
pub(crate) fn check(
    before: &mut Scripts,
    after: &mut Scripts,
    entries: &[Entry],
    is_written: &dyn Fn(&str) -> bool,
) -> Result<(), Difference> {
    let (old, new) = (before.tree(), after.tree());
    // A file that its package loads anyway starts the same run as that.
    let mut covered = FxHashSet::default();
    for &entry in entries {
        if covered.contains(&entry.file) {
            continue;
        }
        let first = Trace::from_entry(&mut |file| before.of(file), entry.file);
        let mut mixed = |file| match after.path(file) {
            Some(path) if !is_written(path) && old.graph.find(path).is_some() => before.of(file),
            Some(_) => after.of(file),
            None => before.of(file),
        };
        let second = Trace::from_entry(&mut mixed, entry.file);
        first.compare(&second, [old, new], entry)?;
        if old.is_package_file(entry.file) {
            let is_inside = |file: &FileId| crate::text::under(old.path(*file), old.folder(entry.file)).is_some();
            covered.extend(first.started().filter(|&file| second.has_started(file)).filter(is_inside));
        }
    }
    Ok(())
}
