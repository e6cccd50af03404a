//! Types that stand for only a part of another. The linker marks a `Partial<T>` where a value meets it. It takes one
//! that is inherited for the whole, and so too a mapped type with optional keys.

use depgraph_core::context::SignKind;
use depgraph_core::traits::Structural;
use depgraph_core::{SymbolId, SymbolKind, Target};
use rustc_hash::FxHashSet;

use super::hierarchy::is_type;
use super::judge::{Judge, is_import};
use crate::hierarchy::ancestors;

/// Where a type can come through more definitions than this, one of them is taken to loosen it.
const MOST_SOURCES: usize = 512;

impl Judge<'_> {
    /// Whether `user` may know `ty` or a base of it only in part.
    pub(super) fn may_be_loosened(&self, ty: SymbolId, user: SymbolId) -> bool {
        self.traits(self.versions.new.get(ty).file).conformance.structural == Structural::Always
            && (self.is_loosened_by_name(ty, user) || self.meets_loosened_parameter(user))
    }

    /// Whether `ty` or one of its bases extends only a part of a type.
    pub(super) fn omits_from_base(&self, ty: SymbolId) -> bool {
        let new = self.versions.new;
        ancestors(new, ty).into_iter().any(|id| {
            let header = new.get(id).span.start..new.get(id).body_start;
            self.loosened_places(id, true).iter().any(|at| header.contains(at))
        })
    }

    fn is_loosened_by_name(&self, ty: SymbolId, user: SymbolId) -> bool {
        let new = self.versions.new;
        let can_reach_user = |from: SymbolId| {
            let is_part_of_type = is_type(new, from) || new.get(from).kind == SymbolKind::Field;
            from == user || is_part_of_type || new.references_from(user).any(|used| used.to == Target::Symbol(from))
        };
        ancestors(new, ty).into_iter().any(|id| {
            let mut uses = new.references_to(Target::Symbol(id)).filter(|used| can_reach_user(used.from));
            uses.any(|used| self.loosened_places(used.from, id != ty).contains(&used.offset))
        })
    }

    /// Whether `user`, or a definition that gives it types, loosens a type parameter, which may stand for any type.
    fn meets_loosened_parameter(&self, user: SymbolId) -> bool {
        let new = self.versions.new;
        let (mut pending, mut seen) = (vec![user], FxHashSet::from_iter([user]));
        while let Some(id) = pending.pop() {
            let symbol = new.get(id);
            // The members of a type are used by their own names, and a file has nothing of its own to give.
            let end = match symbol.kind {
                SymbolKind::Class | SymbolKind::Interface => symbol.body_start,
                SymbolKind::File | SymbolKind::Module => 0,
                _ => symbol.span.end,
            };
            let is_parameter = |at: &u32| {
                (symbol.span.start..end).contains(at) && !new.references_from(id).any(|used| used.offset == *at)
            };
            if seen.len() > MOST_SOURCES || self.loosened_places(id, false).iter().any(is_parameter) {
                return true;
            }
            // A variable has the type of what it is set to, as in `const store = create<Point>(…)`.
            let holds_value = matches!(symbol.kind, SymbolKind::Variable | SymbolKind::Field);
            let is_all_type = symbol.kind == SymbolKind::TypeAlias || symbol.body_start <= symbol.span.start;
            let head_end = if is_all_type { symbol.span.end } else { symbol.body_start };
            for used in new.references_from(id).filter(|used| !is_import(used)) {
                let Target::Symbol(target) = used.to else { continue };
                let is_followed = id == user
                    || (holds_value && used.line == symbol.line)
                    || (new.get(target).kind == SymbolKind::TypeAlias && used.offset < head_end);
                pending.extend((is_followed && seen.insert(target)).then_some(target));
            }
        }
        false
    }

    /// The offsets of the loosened names in the file of a definition, which the linker misses in a base or anywhere.
    fn loosened_places(&self, id: SymbolId, for_base: bool) -> Vec<u32> {
        let context = self.context(self.versions.new.get(id).file);
        let is_missed = |kind: &SignKind| *kind == SignKind::Remapped || (for_base && *kind == SignKind::Loosened);
        context.signs.iter().filter(|sign| is_missed(&sign.kind)).map(|sign| sign.offset).collect()
    }
}
