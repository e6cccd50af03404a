//! The public ids of all definitions and member names.

use depgraph_core::{FileId, SymbolId};
use rustc_hash::FxHashMap;

use super::Linker;
use super::tables::Key;
use super::value::{Entity, Shape};
use crate::facts::{DefId, DefKind, Definition, FileFacts};

pub(super) struct Numbering {
    /// For each file and definition. An alias has the id of the next symbol.
    pub ids: Vec<Vec<SymbolId>>,
}

impl Numbering {
    pub(super) fn new(linker: &Linker<'_>) -> Self {
        let mut next = 0;
        let mut number = |definition: &Definition| {
            let id = SymbolId::new(next);
            next += usize::from(definition.kind != DefKind::Alias);
            id
        };
        let files = (0..linker.tables.len()).map(FileId::new);
        Self { ids: files.map(|file| linker.facts(file).definitions.iter().map(&mut number).collect()).collect() }
    }

    pub(super) fn id(&self, entity: Entity) -> Option<SymbolId> {
        let Entity::Definition(file, id) = entity else { return None };
        Some(self.ids[file.index()][id.index()])
    }
}

/// The names that a match by name can mean, by ecosystem.
pub(super) type MemberNames = FxHashMap<(usize, Key), MemberName>;

#[derive(Clone, Copy)]
pub(super) struct MemberName {
    pub number: u32,
    /// Whether some member of this name extends a type from outside the tree.
    pub extends_foreign: bool,
}

impl Linker<'_> {
    /// `None` if no member of the file's ecosystem has the name.
    pub(super) fn member_name(&self, file: FileId, name: Key) -> Option<MemberName> {
        self.member_names.get_or_init(|| self.all_member_names()).get(&(self.ecosystem(file), name)).copied()
    }

    fn all_member_names(&self) -> MemberNames {
        let mut names = MemberNames::default();
        for file in (0..self.tables.len()).map(FileId::new) {
            let facts = self.facts(file);
            for (index, definition) in
                facts.definitions.iter().enumerate().filter(|(_, one)| has_member_name(facts, one))
            {
                let new = MemberName { number: names.len() as u32, extends_foreign: false };
                // What implements an interface is among the `additions`.
                let extends_foreign = facts.scope(definition.scope).extends.is_some()
                    && facts.scope(definition.scope).implements.is_none()
                    && self.self_type(file, definition.scope).shape != Shape::Static;
                names
                    .entry((self.ecosystem(file), self.table(file).key(definition.key)))
                    .or_insert(new)
                    .extends_foreign |=
                    extends_foreign || self.is_added_by_patch(Entity::Definition(file, DefId(index as u32)));
            }
        }
        names
    }
}

pub(super) fn has_member_name(facts: &FileFacts, definition: &Definition) -> bool {
    matches!(definition.kind, DefKind::Method | DefKind::Field)
        || (definition.kind == DefKind::Function && facts.scope(definition.scope).extends.is_some())
}
