//! What a base class from outside the tree can supply. The common ones are known, and any other may have anything.

use depgraph_core::context::SignKind;
use depgraph_core::{SymbolId, Visibility};

use super::hierarchy::{foreign_bases, owner};
use super::judge::Judge;
use crate::changes::Versions;
use crate::hierarchy::ancestors;

impl Judge<'_> {
    /// Whether a library's base of `ty` has `name`, or `None` if that is not known.
    fn library_has(&self, ty: SymbolId, name: &str) -> Option<bool> {
        let new = self.versions.new;
        let (rules, bases) = (&self.traits(new.get(ty).file).members, foreign_bases(new, ty));
        let answers: Vec<_> = bases.iter().map(|base| rules.standard_type_has(base, name)).collect();
        let is_unnamed = bases.is_empty() && new.get(ty).foreign_base;
        if answers.contains(&Some(true)) {
            Some(true)
        } else {
            (!is_unnamed && !answers.contains(&None)).then_some(false)
        }
    }

    pub(super) fn library_may_implement(&self, ty: SymbolId, name: &str) -> bool {
        self.library_has(ty, name) != Some(false)
    }

    /// Whether a library's base or an annotation may decide what constructs `ty`.
    pub(super) fn library_may_construct(&self, ty: SymbolId) -> bool {
        let new = self.versions.new;
        let rules = &self.traits(new.get(ty).file).members;
        let is_plain = |base: &&str| {
            rules.is_marker_type(base)
                || (new.get(ty).parameters.is_some() && rules.standard_type_has(base, "").is_some())
        };
        !foreign_bases(new, ty).iter().all(is_plain)
            || ancestors(new, ty).into_iter().any(|ty| self.definition_has(ty, |sign| *sign == SignKind::Constructors))
    }

    /// Whether one may have the member `lost` of the base revision, which `ty` no longer gets from the tree.
    pub(super) fn library_may_have(&self, ty: SymbolId, lost: SymbolId) -> bool {
        self.library_has(ty, &self.versions.old.get(lost).name).unwrap_or_else(|| !self.was_its_own(ty, lost))
    }

    /// Whether all signs are that `lost` took the place of nothing in the bases that `ty` still has.
    fn was_its_own(&self, ty: SymbolId, lost: SymbolId) -> bool {
        let versions = self.versions;
        let Versions { old, new, .. } = versions;
        let symbol = old.get(lost);
        let Some(before) = versions.old_symbol(ty).filter(|_| owner(old, lost).is_some()) else { return false };
        let has_same_bases = foreign_bases(new, ty).iter().all(|base| foreign_bases(old, before).contains(base));
        let calls_inherited = || old.dangling_or_inherited().iter().any(|it| it.from == lost && it.name == symbol.name);
        let says_it_overrides = || {
            let context = self.former_context(symbol.file);
            context.signs.iter().any(|sign| sign.kind == SignKind::Overrides && symbol.span.contains(&sign.offset))
        };
        (versions.is_renamed(lost) || symbol.visibility == Visibility::Private)
            && has_same_bases
            && !calls_inherited()
            && !says_it_overrides()
    }
}
