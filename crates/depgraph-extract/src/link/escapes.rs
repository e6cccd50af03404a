//! Modules that are used as values: passed to a function, indexed, or awaited by a callback.
//!
//! Whoever gets such a module may run any of its exports, so the use counts as a use of them all.

use depgraph_core::FileId;
use rustc_hash::FxHashSet;

use super::Linker;
use super::evaluated::Evaluated;
use super::value::{Entity, Shape};
use crate::facts::{DefId, DefKind, ExprKind, Flags, Role, Spaces};

/// A use of a module other than to name a member.
pub(super) struct Escape {
    pub at: u32,
    pub module: FileId,
    /// Whether the use names the module itself, and so refers to it anyway. Otherwise a variable or a call gives it.
    pub is_named: bool,
}

impl Linker<'_> {
    pub(super) fn escaping_modules(&self, file: FileId, evaluated: &[Evaluated]) -> Vec<Escape> {
        if !self.rules(file).modules_escape {
            return Vec::new();
        }
        let exprs = &self.facts(file).exprs;
        let mut followed = vec![false; exprs.len()];
        for expr in exprs {
            if let ExprKind::Member(of, ..) | ExprKind::Stored(of) = expr.kind {
                followed[of.index()] = true;
            }
        }
        let mut escaping = Vec::new();
        for ((expr, result), followed) in exprs.iter().zip(evaluated).zip(followed) {
            if !followed && expr.role == Role::Value {
                escaping.extend(result.value.entities_as(Shape::Static).filter_map(|entity| match entity {
                    Entity::Definition(module, DefId::FILE) => {
                        Some(Escape { at: expr.at, module, is_named: result.targets.contains(&entity) })
                    }
                    _ => None,
                }));
            }
        }
        escaping
    }

    /// The definitions that `module` exports, with those of the modules that it passes on, sorted.
    pub(super) fn exports_of(&self, module: FileId) -> Vec<Entity> {
        let (mut exported, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![(module, false)]);
        let passes_on = self.rules(module).declares_exports;
        while let Some((file, by_glob)) = pending.pop() {
            if !seen.insert((file, by_glob)) {
                continue;
            }
            let (facts, table) = (self.facts(file), self.table(file));
            let mut add = |entity: Entity, by_glob: bool| match entity {
                Entity::Definition(inner, DefId::FILE) if passes_on => pending.push((inner, by_glob)),
                Entity::Definition(_, DefId::FILE) => {}
                _ => exported.push(entity),
            };
            for (index, definition) in facts.definitions.iter().enumerate().skip(1) {
                if definition.scope != facts.exports || (by_glob && definition.flags.contains(Flags::NO_GLOB)) {
                    continue;
                }
                if definition.kind == DefKind::Alias {
                    table.values[index].entities.iter().for_each(|&entity| add(entity, false));
                } else {
                    add(Entity::Definition(file, DefId(index as u32)), false);
                }
            }
            for (_, opened) in facts.globs.iter().zip(&table.globs).filter(|(glob, _)| glob.scope == facts.exports) {
                opened.entities.iter().for_each(|&entity| add(entity, true));
            }
        }
        exported.retain(|&entity| self.definition(entity).is_some_and(|one| one.spaces.contains(Spaces::VALUE)));
        exported.sort_unstable();
        exported.dedup();
        exported
    }
}
