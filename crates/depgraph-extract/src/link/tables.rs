//! Scopes and namespaces as hash tables.
//!
//! Names are compared by a 64-bit hash, so files need no shared interner and their tables are built in parallel.

use std::sync::OnceLock;

use depgraph_core::{FileId, Origin};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_64;

use super::Linker;
use super::aliases::Progress;
use super::glob_index::GlobIndex;
use super::overloads::{FEW_NAMESAKES, Member};
use super::value::{Entities, Entity, Label, Shape, Value};
use crate::ecosystem::{Location, Place, Rules};
use crate::facts::{DefId, DefKind, ExprId, FileFacts, Flags, Import, Name, ScopeId, Spaces};

/// Of the definitions that reopen a module only to wrap others in it, no more are kept. They add nothing to it, and
/// would make each use of its name cost as much as the project.
const KEPT_WRAPPERS: usize = 16;

pub(super) type Key = u64;
type Few<T> = SmallVec<[T; 1]>;

pub(super) fn key(name: &str) -> Key {
    xxh3_64(name.as_bytes())
}

#[derive(Default)]
pub(super) struct FileTable {
    keys: Vec<Key>,
    /// The last definition of each name in each scope, without those that joined a namespace.
    latest: FxHashMap<(ScopeId, Key), DefId>,
    /// For each definition, the one before it under the same name. [`DefId::FILE`] ends the chain.
    previous: Vec<DefId>,
    pub scopes: Vec<ScopeTable>,
    pub locations: Vec<Location>,
    /// What each import stands for.
    pub imports: Vec<Value>,
    /// For each definition: what an alias leads to, a variable holds or a function returns.
    pub values: Vec<Value>,
    /// A value of each type that a parameter, a bound, an alias or an extension declares. Sorted.
    pub declared: Vec<(ExprId, Value)>,
    /// What each glob opens.
    pub globs: Vec<Value>,
    /// Of each definition, then of each glob. Empty once all aliases are resolved.
    pub progress: Vec<Progress>,
    pub outer_scopes: Entities,
}

#[derive(Default)]
pub(super) struct ScopeTable {
    pub namespace: Option<u32>,
    pub has_definitions: bool,
    pub globs: Option<Box<ScopeGlobs>>,
}

#[derive(Default)]
pub(super) struct ScopeGlobs {
    /// Positions in the file's globs.
    pub all: Vec<u32>,
    pub index: OnceLock<GlobIndex>,
}

impl FileTable {
    pub(super) fn key(&self, name: Name) -> Key {
        self.keys[name.index()]
    }

    /// The scope's own definitions of a name, the last first.
    pub(super) fn definitions(&self, scope: ScopeId, key: Key) -> impl Iterator<Item = DefId> {
        let last = self.scopes[scope.index()].has_definitions.then(|| self.latest.get(&(scope, key)).copied());
        std::iter::successors(last.flatten(), |id| Some(self.previous[id.index()]).filter(|&id| id != DefId::FILE))
    }

    /// The names that one scope defines many times.
    fn crowded(&self) -> Vec<(ScopeId, Key)> {
        if self.previous.iter().filter(|&&previous| previous != DefId::FILE).count() < FEW_NAMESAKES {
            return Vec::new();
        }
        let is_crowded = |&(scope, key): &(ScopeId, Key)| self.definitions(scope, key).nth(FEW_NAMESAKES).is_some();
        self.latest.keys().copied().filter(is_crowded).collect()
    }

    /// Leaves only `kept`, which ascend, under a name.
    fn keep(&mut self, name: (ScopeId, Key), kept: &[Member]) {
        self.latest.remove(&name);
        for &(_, id) in kept {
            self.previous[id.index()] = self.latest.insert(name, id).unwrap_or(DefId::FILE);
        }
    }

    fn new(facts: &FileFacts, rules: &Rules, locations: Vec<Location>, is_shared: impl Fn(ScopeId) -> bool) -> Self {
        let mut table = Self { locations, ..Self::default() };
        table.scopes.resize_with(facts.scopes.len(), ScopeTable::default);
        table.values = vec![Value::default(); facts.definitions.len()];
        table.globs = vec![Value::default(); facts.globs.len()];
        if facts.definitions.len() == 1 && facts.exprs.len() == 1 {
            return table;
        }
        let key = |name: &str| if rules.ignores_case { key(&name.to_ascii_lowercase()) } else { key(name) };
        table.keys = facts.names.iter().map(key).collect();
        table.previous = vec![DefId::FILE; facts.definitions.len()];
        table.latest.reserve(facts.definitions.len());
        for (index, definition) in facts.definitions.iter().enumerate().skip(1) {
            if definition.flags.contains(Flags::UNSHARED) || !is_shared(definition.scope) {
                let previous = table.latest.insert((definition.scope, table.key(definition.key)), DefId(index as u32));
                table.previous[index] = previous.unwrap_or(DefId::FILE);
                table.scopes[definition.scope.index()].has_definitions = true;
            }
            if definition.ty.or(definition.value).is_some() {
                table.values[index].shape = Shape::Pending;
            }
        }
        for (index, glob) in facts.globs.iter().enumerate() {
            table.scopes[glob.scope.index()].globs.get_or_insert_default().all.push(index as u32);
        }
        table
    }
}

/// The namespaces of all ecosystems, and the members that resolvers add.
#[derive(Default)]
pub(super) struct Namespaces {
    ids: FxHashMap<(usize, Key), u32>,
    pub children: FxHashMap<(u32, Key), u32>,
    pub members: FxHashMap<(u32, Key), Few<(FileId, DefId)>>,
    pub mounts: FxHashMap<(Entity, Key), Few<(Entity, Spaces)>>,
}

impl Namespaces {
    pub(super) fn find(&self, ecosystem: usize, name: Key) -> Option<u32> {
        self.ids.get(&(ecosystem, name)).copied()
    }

    /// Adds the namespace, and each one around it.
    fn add(&mut self, ecosystem: usize, name: &str) -> u32 {
        let (mut name, mut child, mut first) = (name, None, None);
        loop {
            let next = self.ids.len() as u32;
            let id = *self.ids.entry((ecosystem, key(name))).or_insert(next);
            if let Some((child_key, child)) = child {
                self.children.insert((id, child_key), child);
            }
            let first = *first.get_or_insert(id);
            if id != next || name.is_empty() {
                return first;
            }
            let (parent, last) = name.rsplit_once('.').unwrap_or(("", name));
            (name, child) = (parent, Some((key(last), id)));
        }
    }
}

impl<'w> Linker<'w> {
    pub(super) fn build_tables(&mut self) {
        let shared_scopes: Vec<Vec<_>>;
        (self.tables, shared_scopes) = self.file_ids().with_max_len(64).map(|file| self.file_table(file)).unzip();
        for (index, shared) in shared_scopes.into_iter().enumerate().filter(|(_, shared)| !shared.is_empty()) {
            self.share(FileId::new(index), &shared);
        }
        if self.tables.iter().all(|table| table.keys.is_empty()) {
            return;
        }
        self.fold_namesakes();
        for (ecosystem, resolver) in self.resolvers.iter().enumerate() {
            for mount in resolver.iter().flat_map(|resolver| resolver.mounts()) {
                for place in [&mount.parent, &mount.child] {
                    if let Place::Namespace(name) = place {
                        self.namespaces.add(ecosystem, name);
                    }
                }
                if let Some((parent, child)) =
                    self.entity(ecosystem, &mount.parent).zip(self.entity(ecosystem, &mount.child))
                {
                    self.namespaces.mounts.entry((parent, key(&mount.name))).or_default().push((child, mount.spaces));
                }
            }
        }
        let placed: Vec<_> = self.file_ids().map(|file| self.place_imports(file)).collect();
        for (table, placed) in self.tables.iter_mut().zip(placed) {
            (table.imports, table.outer_scopes) = placed;
        }
    }

    fn file_table(&self, file: FileId) -> (FileTable, Vec<(ScopeId, std::borrow::Cow<'w, str>)>) {
        let (facts, resolver) = (self.facts(file), self.resolver(file));
        let locate = |import: &Import| match import.form {
            Import::COMPUTED => Location::Unresolved(depgraph_core::UnresolvedReason::Computed),
            _ => resolver.locate(file, import),
        };
        let namespace = |id: ScopeId| {
            let name = resolver.namespace(file, id).or_else(|| Some(facts.name(facts.scope(id).namespace?).into()));
            Some((id, name?))
        };
        let shared: Vec<_> = (0..facts.scopes.len() as u32).map(ScopeId).filter_map(namespace).collect();
        let is_shared = |scope| shared.binary_search_by_key(&scope, |(id, _)| *id).is_ok();
        (FileTable::new(facts, self.rules(file), facts.imports.iter().map(locate).collect(), is_shared), shared)
    }

    fn share(&mut self, file: FileId, scopes: &[(ScopeId, std::borrow::Cow<'_, str>)]) {
        let (facts, ecosystem) = (self.facts(file), self.ecosystem(file));
        let table = &mut self.tables[file.index()];
        for (scope, name) in scopes {
            table.scopes[scope.index()].namespace = Some(self.namespaces.add(ecosystem, name));
        }
        for (index, definition) in facts.definitions.iter().enumerate().skip(1) {
            let namespace = table.scopes[definition.scope.index()].namespace;
            if let Some(namespace) = namespace.filter(|_| !definition.flags.contains(Flags::UNSHARED)) {
                let members = self.namespaces.members.entry((namespace, table.key(definition.key))).or_default();
                members.push((file, DefId(index as u32)));
            }
        }
    }

    /// Shortens what a lookup finds under the names that are defined many times.
    fn fold_namesakes(&mut self) {
        for file in (0..self.tables.len()).map(FileId::new) {
            for (scope, key) in self.table(file).crowded() {
                let mut namesakes: Vec<Member> =
                    self.table(file).definitions(scope, key).map(|id| (file, id)).collect();
                namesakes.reverse();
                let kept = self.fold_overloads(&namesakes);
                self.tables[file.index()].keep((scope, key), &kept);
            }
        }
        let mut members = std::mem::take(&mut self.namespaces.members);
        for namesakes in members.values_mut().filter(|namesakes| namesakes.len() > KEPT_WRAPPERS) {
            if namesakes.iter().all(|&member| self.reopens(member)) {
                self.drop_wrappers(namesakes);
            } else {
                *namesakes = self.fold_overloads(namesakes).into();
            }
        }
        self.namespaces.members = members;
    }

    /// Whether it is one part of a partial or reopened type. Each part leads to all the members.
    pub(super) fn reopens(&self, (file, id): Member) -> bool {
        matches!(self.identity(Entity::Definition(file, id)), Entity::Namespace(_))
    }

    /// Puts first the parts in files named after the type, then those that add something, then the shortest paths.
    fn drop_wrappers(&self, parts: &mut Few<Member>) {
        let letters = |name: &str| name.chars().filter(|c| c.is_alphanumeric()).collect::<String>().to_lowercase();
        let only_wraps = |(file, id): Member| self.facts(file).definition(id).flags.contains(Flags::DECLARATION);
        parts.sort_by_cached_key(|&(file, id)| {
            let (path, facts) = (self.workspace.path(file), self.facts(file));
            let is_named = letters(crate::path::stem(path)) == letters(facts.name(facts.definition(id).name));
            (!is_named, only_wraps((file, id)), path.len())
        });
        let rest: Vec<Member> = parts.drain(KEPT_WRAPPERS..).filter(|&part| !only_wraps(part)).collect();
        parts.extend(rest);
    }

    fn place_imports(&self, file: FileId) -> (Vec<Value>, Entities) {
        if self.table(file).keys.is_empty() {
            return Default::default();
        }
        let value = |location: &Location| match location {
            Location::Found { places, .. } if !places.is_empty() => Value::of(self.entities(file, places)),
            Location::External(_, Origin::Package) => Value::labelled(Shape::Foreign, Label::ThirdParty),
            Location::External(..) => Shape::Foreign.into(),
            _ => Shape::Unknown.into(),
        };
        let outer_scopes = self.entities(file, &self.resolver(file).outer_scopes(file));
        (self.table(file).locations.iter().map(value).collect(), outer_scopes)
    }

    pub(super) fn entities(&self, from: FileId, places: &[Place]) -> Entities {
        places.iter().filter_map(|place| self.entity(self.ecosystem(from), place)).collect()
    }

    fn entity(&self, ecosystem: usize, place: &Place) -> Option<Entity> {
        Some(match *place {
            Place::File(file) => Entity::Definition(file, DefId::FILE),
            Place::Scope(file, scope) => self.scope_entity(file, scope),
            Place::Definition(file, id) => Entity::Definition(file, id),
            Place::Namespace(ref name) => Entity::Namespace(self.namespaces.find(ecosystem, key(name))?),
        })
    }

    /// The definition whose members the scope holds, else the scope itself.
    pub(super) fn scope_entity(&self, file: FileId, scope: ScopeId) -> Entity {
        let owner = self.facts(file).scope(scope).owner.map(|owner| Entity::Definition(file, owner));
        owner.filter(|&owner| self.body(owner) == Some((file, scope))).unwrap_or(Entity::Scope(file, scope))
    }

    /// The scope that holds an entity's members.
    pub(super) fn body(&self, entity: Entity) -> Option<(FileId, ScopeId)> {
        match entity {
            Entity::Definition(file, DefId::FILE) => Some((file, self.facts(file).exports)),
            Entity::Definition(file, id) => {
                let definition = self.facts(file).definition(id);
                let has_members = !definition.kind.is_callable() && definition.kind != DefKind::Macro;
                // A function's body holds its locals, unless it is a table of what is assigned to the function.
                Some((file, definition.body.filter(|&body| has_members || self.facts(file).is_type_body(body))?))
            }
            Entity::Scope(file, scope) => Some((file, scope)),
            Entity::Namespace(_) => None,
        }
    }

    /// The same for every part of a partial or reopened type.
    pub(super) fn identity(&self, entity: Entity) -> Entity {
        let is_file = matches!(entity, Entity::Definition(_, DefId::FILE));
        let body = self.body(entity).filter(|_| !is_file);
        body.and_then(|(file, scope)| self.table(file).scopes[scope.index()].namespace)
            .map_or(entity, Entity::Namespace)
    }
}
