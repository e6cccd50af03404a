//! What the program's linker would join: names with external linkage, across files that need not include each other.

use depgraph_core::FileId;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::is_translation_unit;
use crate::ecosystem::{Place, Places};
use crate::facts::{DefId, DefKind, Flags, ScopeId, Spaces};
use crate::workspace::Workspace;

/// A lookup in this space, which nothing else uses, asks for the declarations of what the file defines.
pub(super) const DECLARATIONS: Spaces = Spaces::FUNCTION;

#[derive(Default)]
struct Entry {
    definitions: SmallVec<[(FileId, DefId); 1]>,
    /// Those in translation units. One in a header is found through the includes.
    declarations: Vec<(FileId, DefId)>,
    classes: SmallVec<[(FileId, DefId); 1]>,
}

#[derive(Default)]
pub(super) struct Linkage<'w> {
    names: FxHashMap<&'w str, Entry>,
    namespaces: FxHashSet<&'w str>,
}

impl<'w> Linkage<'w> {
    pub(super) fn new(workspace: &Workspace<'w>, files: &[FileId]) -> Self {
        let mut linkage = Self::default();
        for &file in files {
            let facts = workspace.facts(file);
            let namespaces = facts.scopes.iter().filter_map(|scope| scope.namespace).map(|name| facts.name(name));
            linkage.namespaces.extend(namespaces.filter(|name| !name.contains('.')));
            let is_unit = is_translation_unit(workspace.path(file));
            for (index, definition) in facts.definitions.iter().enumerate() {
                let is_linked = matches!(definition.kind, DefKind::Function | DefKind::Variable | DefKind::Class);
                // An enumerator is the only variable that is `STATIC`.
                let is_internal = definition.flags.intersects(Flags::PRIVATE | Flags::STATIC);
                if !is_linked || is_internal || definition.scope != ScopeId::FILE || definition.spaces.is_empty() {
                    continue;
                }
                let entry = linkage.names.entry(facts.name(definition.key)).or_default();
                let place = (file, DefId(index as u32));
                if definition.kind == DefKind::Class {
                    entry.classes.push(place);
                } else if !definition.flags.contains(Flags::DECLARATION) {
                    entry.definitions.push(place);
                } else if is_unit {
                    entry.declarations.push(place);
                }
            }
        }
        linkage
    }

    /// A name that several files define belongs to several programs, and so leads nowhere.
    pub(super) fn find(&self, file: FileId, key: &str, spaces: Spaces) -> Places {
        if spaces.contains(Spaces::TYPE) && self.namespaces.contains(key) {
            return smallvec::smallvec![Place::Namespace(key.to_owned())];
        }
        let found = match self.names.get(key) {
            Some(entry) if spaces == DECLARATIONS && entry.definitions.len() == 1 => &entry.declarations[..],
            Some(entry) if spaces.contains(Spaces::VALUE) && entry.definitions.len() == 1 => &entry.definitions,
            Some(entry) if spaces.contains(Spaces::TYPE) && entry.classes.len() == 1 => &entry.classes,
            _ => &[],
        };
        found.iter().filter(|place| place.0 != file).map(|&(file, id)| Place::Definition(file, id)).collect()
    }
}
