//! An index of the names that a barrel's globs supply, so that a lookup does not open every one of them.

use depgraph_core::FileId;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Linker;
use super::aliases::{Binding, Progress};
use super::tables::{Key, ScopeGlobs};
use super::value::Entity;
use crate::facts::DefId;

/// A scope with more globs than this gets a [`GlobIndex`].
const MANY_GLOBS: usize = 24;

/// Which of a barrel's many globs can supply a name.
pub(super) struct GlobIndex {
    pub by_key: FxHashMap<Key, SmallVec<[u32; 1]>>,
    /// Those that have globs of their own, or are not plain files.
    pub always: Vec<u32>,
}

impl Linker<'_> {
    /// `None` for a scope with few globs, or while some are unresolved.
    pub(super) fn glob_index<'g>(&self, file: FileId, globs: &'g ScopeGlobs) -> Option<&'g GlobIndex> {
        if globs.all.len() <= MANY_GLOBS || globs.index.get().is_some() {
            return globs.index.get();
        }
        if globs.all.iter().any(|&position| self.progress(Binding::Glob(file, position)) != Progress::Done) {
            return None;
        }
        let mut index = GlobIndex { by_key: FxHashMap::default(), always: Vec::new() };
        for &position in &globs.all {
            let plain_file = match self.table(file).globs[position as usize].entities[..] {
                [Entity::Definition(target, DefId::FILE)] => Some(target).filter(|&target| {
                    let exports = &self.table(target).scopes[self.facts(target).exports.index()];
                    exports.globs.is_none() && exports.namespace.is_none()
                }),
                _ => None,
            };
            let Some(target) = plain_file else {
                index.always.push(position);
                continue;
            };
            let facts = self.facts(target);
            for definition in facts.definitions.iter().skip(1).filter(|definition| definition.scope == facts.exports) {
                index.by_key.entry(self.table(target).key(definition.key)).or_default().push(position);
            }
        }
        Some(globs.index.get_or_init(|| index))
    }
}
