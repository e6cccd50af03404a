//! Definitions that reopen a type from outside the tree, as Ruby's `class String` does.
//!
//! The type stays foreign, and naming it is no dependency on the patch. Naming something that the patch adds is one.

use super::Linker;
use super::evaluated::Evaluated;
use super::value::Entity;

impl Linker<'_> {
    pub(super) fn is_patch(&self, entity: Entity) -> bool {
        let Entity::Definition(file, id) = entity else { return false };
        self.facts(file).definition(id).body.is_some_and(|body| self.resolver(file).is_patch(file, body))
    }

    /// Whether it is a method or field in the body of a patch.
    pub(super) fn is_added_by_patch(&self, entity: Entity) -> bool {
        let Entity::Definition(file, id) = entity else { return false };
        let definition = self.facts(file).definition(id);
        definition.kind.is_member() && self.resolver(file).is_patch(file, definition.scope)
    }

    /// Whether a name leads into the tree only because the tree patches what it names.
    pub(super) fn names_only_patches(&self, result: &Evaluated) -> bool {
        !result.targets.is_empty() && result.targets.iter().all(|&target| self.is_patch(target))
    }
}
