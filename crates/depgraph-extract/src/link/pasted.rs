//! The uses in text that a file includes and that is no source by itself, such as C's lists of macro calls.

use depgraph_core::FileId;

use super::Linker;
use super::lookup::Search;
use super::tables::key;
use super::value::Entity;
use crate::facts::{DefId, Spaces};

impl Linker<'_> {
    /// Each definition that such text names, with the offset of the include.
    pub(super) fn pasted_uses(&self, file: FileId, search: &mut Search<'_, '_>) -> Vec<(u32, Entity)> {
        let (resolver, spaces) = (self.resolver(file), Spaces::VALUE | Spaces::TYPE);
        let mut uses = Vec::new();
        for (import, location) in self.facts(file).imports.iter().zip(&self.table(file).locations) {
            for word in resolver.pasted_words(location) {
                let mut found = search.member(&[Entity::Definition(file, DefId::FILE)], key(&word), spaces).entities;
                if found.is_empty() {
                    found = self.entities(file, &resolver.prelude(file, &word, spaces));
                }
                uses.extend(found.into_iter().map(|target| (import.at, target)));
            }
        }
        uses
    }
}
