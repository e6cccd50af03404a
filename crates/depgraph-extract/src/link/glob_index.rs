//! Which of a barrel's many globs can supply a name, so that a lookup does not open every one of them.
//!
//! The modules behind the globs are walked once. A lookup then goes backwards, from the modules that define the name.

use depgraph_core::FileId;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Linker;
use super::aliases::{Binding, Progress};
use super::tables::{Key, ScopeGlobs};
use super::value::{Entities, Entity, Shape};
use crate::facts::{DefId, Flags, ScopeId};

/// A scope with more globs than this gets a [`GlobIndex`].
const MANY_GLOBS: usize = 48;

#[derive(Default)]
pub(super) struct GlobIndex {
    /// Each module or namespace that the globs lead to, directly or not.
    reached: FxHashMap<Entity, Openers>,
    /// The globs that may supply any name: they lead to a type, or out of the tree.
    always: Vec<u32>,
    /// Whether some glob on the way is private, or passes on only some kinds of names.
    has_filters: bool,
}

#[derive(Default)]
struct Openers {
    /// Those of the indexed scope, by their positions in its file.
    globs: SmallVec<[u32; 1]>,
    /// The other modules that have a glob of it.
    modules: Entities,
    /// One of the indexed scope's globs that leads to it.
    first_glob: Option<u32>,
}

#[derive(Default)]
pub(super) struct Definers {
    /// The files and namespaces that have a member of each name.
    by_key: FxHashMap<Key, SmallVec<[Entity; 1]>>,
    /// The names that some file keeps from globs.
    private: FxHashSet<Key>,
}

impl GlobIndex {
    fn globs_leading_to(&self, mut pending: Vec<Entity>) -> Vec<u32> {
        let mut globs = self.always.clone();
        let mut seen = FxHashSet::default();
        while let Some(module) = pending.pop() {
            if let Some(openers) = self.reached.get(&module).filter(|_| seen.insert(module)) {
                globs.extend(&openers.globs);
                pending.extend(&openers.modules);
            }
        }
        globs.sort_unstable();
        globs.dedup();
        globs
    }
}

impl Linker<'_> {
    /// Those of a scope's `globs` that can supply `key`. `None` if each has to be opened.
    pub(super) fn globs_supplying(&self, scope: (FileId, ScopeId), globs: &ScopeGlobs, key: Key) -> Option<Vec<u32>> {
        if globs.all.len() <= MANY_GLOBS {
            return None;
        }
        if globs.index.get().is_none() {
            _ = globs.index.set(self.index_globs(scope, &globs.all)?);
        }
        let all = self.definers.get_or_init(|| self.all_definers());
        let definers = all.by_key.get(&key).map_or(&[][..], SmallVec::as_slice);
        let index = globs.index.get().filter(|_| definers.len() < globs.all.len())?;
        let reached: Vec<Entity> =
            definers.iter().copied().filter(|module| index.reached.contains_key(module)).collect();
        // Where nothing can hide the name, every way to it finds the same, so one will do.
        if let [only @ Entity::Definition(..)] = reached[..]
            && !index.has_filters
            && !all.private.contains(&key)
        {
            return Some(index.always.iter().copied().chain(index.reached[&only].first_glob).collect());
        }
        Some(index.globs_leading_to(reached))
    }

    /// `None` while some glob on the way is unresolved.
    fn index_globs(&self, (file, scope): (FileId, ScopeId), positions: &[u32]) -> Option<GlobIndex> {
        let opened = |file: FileId, position: u32| {
            let glob = Binding::Glob(file, position);
            (self.progress(glob) == Progress::Done).then(|| self.meaning(glob))
        };
        let filters = |file: FileId, position: u32| {
            let glob = &self.facts(file).globs[position as usize];
            glob.private || !glob.spaces.is_all()
        };
        let (mut index, mut pending) = (GlobIndex::default(), Vec::new());
        for &position in positions {
            let value = opened(file, position)?;
            index.always.extend((value.shape != Shape::Static).then_some(position));
            index.has_filters |= filters(file, position);
            for &module in &value.entities {
                index.reached.entry(module).or_default().globs.push(position);
                pending.push((module, position));
            }
        }
        // A way back to the scope itself finds nothing new.
        let mut seen = FxHashSet::from_iter([self.scope_entity(file, scope)]);
        let mut opaque = Vec::new();
        while let Some((module, first_glob)) = pending.pop() {
            if !seen.insert(module) || matches!(module, Entity::Namespace(_)) {
                continue;
            }
            index.reached.entry(module).or_default().first_glob = Some(first_glob);
            let Entity::Definition(inner, DefId::FILE) = module else {
                opaque.push(module);
                continue;
            };
            let exports = &self.table(inner).scopes[self.facts(inner).exports.index()];
            opaque.extend(exports.namespace.map(|_| module));
            for &position in exports.globs.iter().flat_map(|globs| &globs.all) {
                let value = opened(inner, position)?;
                opaque.extend((value.shape != Shape::Static).then_some(module));
                index.has_filters |= filters(inner, position);
                for &next in &value.entities {
                    index.reached.entry(next).or_default().modules.push(module);
                    pending.push((next, first_glob));
                }
            }
        }
        index.reached.remove(&self.scope_entity(file, scope));
        index.always = index.globs_leading_to(opaque);
        Some(index)
    }

    fn all_definers(&self) -> Definers {
        let mut definers = Definers::default();
        for file in (0..self.tables.len()).map(FileId::new) {
            let (facts, module) = (self.facts(file), Entity::Definition(file, DefId::FILE));
            for definition in facts.definitions.iter().skip(1).filter(|definition| definition.scope == facts.exports) {
                let key = self.table(file).key(definition.key);
                definers.private.extend(definition.flags.contains(Flags::NO_GLOB).then_some(key));
                let modules = definers.by_key.entry(key).or_default();
                modules.extend((modules.last() != Some(&module)).then_some(module));
            }
        }
        for &(namespace, key) in self.namespaces.members.keys() {
            definers.by_key.entry(key).or_default().push(Entity::Namespace(namespace));
        }
        for &(parent, key) in self.namespaces.mounts.keys() {
            definers.by_key.entry(key).or_default().push(parent);
        }
        definers
    }
}
