//! The uses that a file's facts lack: in text that it includes and that is no source by itself, such as C's lists of
//! macro calls, and in markup that names what the file does not import.

use depgraph_core::FileId;

use super::Linker;
use super::lookup::Search;
use super::tables::key;
use super::value::Entity;
use crate::ecosystem::AutoImport;
use crate::facts::{DefId, Spaces};

impl Linker<'_> {
    /// Each definition that such text names, with the offset of the include or the name.
    pub(super) fn pasted_uses(
        &self,
        file: FileId,
        auto_imports: &[AutoImport],
        search: &mut Search<'_, '_>,
    ) -> Vec<(u32, Entity)> {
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
        for import in auto_imports.iter().filter(|import| import.in_markup) {
            let found = search.member(&[Entity::Definition(import.module, DefId::FILE)], key(&import.export), spaces);
            uses.extend(found.entities.into_iter().map(|target| (import.at, target)));
        }
        uses
    }
}
