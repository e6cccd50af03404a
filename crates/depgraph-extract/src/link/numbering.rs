//! The public ids of all definitions, given out in one pass so that files can then be finished in parallel.

use depgraph_core::{FileId, SymbolId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Linker;
use super::tables::Key;
use super::value::{Entity, Shape};
use crate::facts::{DefId, DefKind, Definition, FileFacts};

/// The ids of symbols and member names, which every file needs before any is finished.
pub(super) struct Numbering {
    /// For each file and definition. An alias has the id of the next symbol.
    pub ids: Vec<Vec<SymbolId>>,
    pub member_names: FxHashMap<(usize, Key), MemberName>,
    pub foreign_bases: FxHashSet<Entity>,
}

#[derive(Clone, Copy)]
pub(super) struct MemberName {
    pub number: u32,
    /// Whether some member of this name extends a type from outside the tree.
    pub extends_foreign: bool,
}

impl Numbering {
    pub(super) fn new(linker: &Linker<'_>) -> Self {
        let (mut ids, mut member_names, mut next) = (Vec::new(), FxHashMap::default(), 0);
        for file in (0..linker.tables.len()).map(FileId::new) {
            let facts = linker.facts(file);
            let mut own = Vec::with_capacity(facts.definitions.len());
            for (index, definition) in facts.definitions.iter().enumerate() {
                own.push(SymbolId::new(next));
                next += usize::from(definition.kind != DefKind::Alias);
                if has_member_name(facts, definition) {
                    let new = MemberName { number: member_names.len() as u32, extends_foreign: false };
                    let name = (linker.ecosystem(file), linker.table(file).key(definition.key));
                    let extends_foreign = facts.scope(definition.scope).extends.is_some()
                        && linker.self_type(file, definition.scope).shape != Shape::Static;
                    member_names.entry(name).or_insert(new).extends_foreign |=
                        extends_foreign || linker.is_added_by_patch(Entity::Definition(file, DefId(index as u32)));
                }
            }
            ids.push(own);
        }
        Self { ids, member_names, foreign_bases: linker.types_with_foreign_base() }
    }

    pub(super) fn id(&self, entity: Entity) -> Option<SymbolId> {
        let Entity::Definition(file, id) = entity else { return None };
        Some(self.ids[file.index()][id.index()])
    }
}

pub(super) fn has_member_name(facts: &FileFacts, definition: &Definition) -> bool {
    matches!(definition.kind, DefKind::Method | DefKind::Field)
        || (definition.kind == DefKind::Function && facts.scope(definition.scope).extends.is_some())
}
