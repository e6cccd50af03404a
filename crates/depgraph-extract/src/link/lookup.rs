//! Finds what a name means: a member of something, or a bare name in a scope.
//!
//! A member search goes outwards through supertypes and globs with a visited set, and stops along each branch at the
//! first hit. Nothing is copied into importers, and no partial answer is remembered.

use depgraph_core::FileId;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Linker;
use super::aliases::{Binding, Progress};
use super::overloads::{FEW_NAMESAKES, Member};
use super::tables::Key;
use super::value::{Entities, Entity, Label, Shape, Value};
use crate::facts::{DefKind, Definition, Flags, Limit, Name, ScopeId, ScopeKind, Spaces};

#[derive(Clone, Default)]
pub(super) struct Found {
    pub entities: Entities,
    /// The name is bound, to something that is not in the tree.
    pub foreign: Option<(Shape, Label)>,
    /// A glob or supertype from outside the tree could supply it.
    pub open: bool,
}

impl Found {
    fn hits(&self) -> usize {
        self.entities.len() + usize::from(self.foreign.is_some())
    }

    pub(super) fn is_empty(&self) -> bool {
        self.hits() == 0
    }

    pub(super) fn into_value(self) -> Value {
        match self.foreign {
            Some((shape, label)) if self.entities.is_empty() => Value::labelled(shape, label),
            _ => Value::of(self.entities),
        }
    }
}

/// The lookups of one file.
pub(super) struct Search<'l, 'w> {
    linker: &'l Linker<'w>,
    from: FileId,
    /// The alias or glob that is being resolved, which does not see itself.
    pub current: Option<Binding>,
    /// Aliases and globs that were met before they were resolved.
    pub blocked: Vec<Binding>,
    /// Whether the answer leans on one that is not final, because they form a cycle.
    pub tentative: bool,
    key: Key,
    spaces: Spaces,
    found: Found,
    /// Hits that were the same entity twice count here too.
    hit_count: usize,
    pending: Vec<Step>,
    visited: FxHashSet<Entity>,
    members: FxHashMap<(Entity, Key, Spaces), Found>,
    /// What globs opened that has a mount of the name, which is the last resort.
    mounting: Vec<Entity>,
}

#[derive(Clone, Copy)]
struct Step {
    entity: Entity,
    /// The scope whose glob led here.
    importer: Option<(FileId, ScopeId)>,
}

impl<'l, 'w> Search<'l, 'w> {
    pub(super) fn new(linker: &'l Linker<'w>, from: FileId) -> Self {
        Self {
            linker,
            from,
            current: None,
            blocked: Vec::new(),
            tentative: false,
            key: 0,
            spaces: Spaces::all(),
            found: Found::default(),
            hit_count: 0,
            pending: Vec::new(),
            visited: FxHashSet::default(),
            members: FxHashMap::default(),
            mounting: Vec::new(),
        }
    }

    pub(super) fn member(&mut self, of: &[Entity], key: Key, spaces: Spaces) -> Found {
        (self.key, self.spaces) = (key, spaces);
        self.search(of);
        self.take()
    }

    /// What an import stands for, where the resolver may have named an alias: `module.exports = a`.
    pub(super) fn through_aliases(&mut self, module: &Value) -> Value {
        let is_alias = |&entity: &Entity| self.linker.definition(entity).is_some_and(|one| one.kind == DefKind::Alias);
        if !module.entities.iter().any(is_alias) {
            return module.clone();
        }
        self.spaces = Spaces::all();
        module.entities.iter().for_each(|&entity| self.accept(entity));
        self.take().into_value()
    }

    /// Like `member`, once all aliases are resolved, so that the answer can be remembered.
    pub(super) fn settled_member(&mut self, of: &[Entity], key: Key, spaces: Spaces) -> Found {
        let [only] = *of else { return self.member(of, key, spaces) };
        self.members.get(&(only, key, spaces)).cloned().unwrap_or_else(|| {
            let found = self.member(of, key, spaces);
            self.members.insert((only, key, spaces), found.clone());
            found
        })
    }

    /// A bare name at offset `at`.
    pub(super) fn name(&mut self, name: Name, start: ScopeId, spaces: Spaces, at: u32) -> Found {
        let (linker, file) = (self.linker, self.from);
        let (facts, table) = (linker.facts(file), linker.table(file));
        (self.key, self.spaces) = (table.key(name), spaces);
        let roots = linker.resolver(file).path_roots(file, spaces);
        if !roots.is_empty() {
            self.search(&linker.entities(file, &roots));
            if !self.found.is_empty() {
                return self.take();
            }
            (self.found, self.mounting) = Default::default();
        }
        let inherited_last = linker.rules(file).inherited_last;
        let mut postponed = None;
        let mut next = Some(start);
        while let Some(id) = next {
            let scope = facts.scope(id);
            next = scope.parent.filter(|_| scope.kind != ScopeKind::Barrier);
            if !scope.kind.is_searched(id == start) {
                continue;
            }
            if let Some(types) = postponed.take_if(|_| next.is_none()).as_ref().map(Entities::as_slice) {
                self.search(types);
                if !self.found.is_empty() {
                    return self.take();
                }
            }
            self.in_scope(file, id, None, Some(at));
            if scope.kind == ScopeKind::OpenType && (self.found.is_empty() || self.hides_nothing()) {
                let types = linker.self_type(file, id).entities;
                if inherited_last { _ = postponed.get_or_insert(types) } else { self.search(&types) }
            }
            if self.found.is_empty() {
                self.queue_globs(file, id, None);
                self.drain();
            }
            if self.found.is_empty() && !linker.namespaces.mounts.is_empty() && linker.rules(file).lexical_mounts {
                self.in_mounts(linker.scope_entity(file, id));
            }
            if !self.found.is_empty() {
                return self.take();
            }
        }
        let importer = Some((file, ScopeId::FILE));
        self.pending.extend(table.outer_scopes.iter().map(|&entity| Step { entity, importer }));
        self.drain();
        if self.found.is_empty() {
            for entity in linker.entities(file, &linker.resolver(file).prelude(file, facts.name(name), spaces)) {
                self.accept(entity);
            }
        }
        self.take()
    }

    fn take(&mut self) -> Found {
        let mounting = std::mem::take(&mut self.mounting);
        if self.found.is_empty() {
            for entity in mounting {
                self.in_mounts(entity);
            }
        }
        if self.found.entities.len() > 1 {
            self.found.entities.sort_unstable();
            self.found.entities.dedup();
        }
        std::mem::take(&mut self.found)
    }

    /// Whether the last hit leaves inherited namesakes in sight: an overload, or a field that is only assigned to.
    fn hides_nothing(&self) -> bool {
        self.found.entities.last().and_then(|&entity| self.linker.definition(entity)).is_some_and(|hit| {
            match hit.kind {
                DefKind::Method => !self.linker.rules(self.from).methods_hide_inherited,
                DefKind::Field => hit.span.start == hit.span.end,
                _ => false,
            }
        })
    }

    fn search(&mut self, of: &[Entity]) {
        for &entity in of {
            self.visit(Step { entity, importer: None });
        }
        let went_further = !self.pending.is_empty();
        self.drain();
        if self.found.is_empty() {
            for &entity in of {
                self.in_mounts(entity);
            }
        }
        // A glob of a package brings its submodules along.
        if self.found.is_empty() && went_further && !self.linker.namespaces.mounts.is_empty() {
            let has_it = |entity: &Entity| self.linker.namespaces.mounts.contains_key(&(*entity, self.key));
            let mut packages: Vec<_> = self.visited.iter().copied().filter(has_it).collect();
            packages.sort_unstable();
            for package in packages {
                self.in_mounts(package);
            }
        }
    }

    fn drain(&mut self) {
        if self.pending.is_empty() {
            return;
        }
        // Clearing costs as much as the largest search so far.
        if self.visited.capacity() > 256 {
            self.visited = FxHashSet::default();
        } else {
            self.visited.clear();
        }
        while let Some(step) = self.pending.pop() {
            if self.visited.insert(step.entity) {
                self.visit(step);
            }
        }
    }

    fn visit(&mut self, Step { entity, importer }: Step) {
        let (linker, before) = (self.linker, self.hit_count);
        if importer.is_some()
            && linker.rules(self.from).lexical_mounts
            && linker.namespaces.mounts.contains_key(&(entity, self.key))
        {
            self.mounting.push(entity);
        }
        let body = linker.body(entity);
        match (body, entity) {
            (Some((file, scope)), _) => self.in_scope(file, scope, importer, None),
            (None, Entity::Namespace(namespace)) => self.in_namespace(namespace, importer),
            _ => {}
        }
        let lineage = linker.hierarchy.of(linker.identity(entity));
        for &(file, id) in lineage.and_then(|lineage| lineage.added.get(&self.key)).into_iter().flatten() {
            if self.admits(file, linker.facts(file).definition(id), importer)
                && linker.rank(self.from, (file, id)).is_some()
            {
                self.accept(Entity::Definition(file, id));
            }
        }
        if self.hit_count > before && !self.hides_nothing() {
            return;
        }
        if let Some(lineage) = lineage {
            self.found.open |= lineage.foreign;
            self.pending.extend(lineage.supertypes.iter().map(|&entity| Step { entity, importer }));
        }
        if let Entity::Definition(file, id) = entity
            && linker.facts(file).definition(id).kind == DefKind::TypeAlias
        {
            let meant = self.resolved(Binding::Alias(file, id));
            self.found.open |= meant.is_none_or(|meant| meant.shape != Shape::Static);
            let types = meant.into_iter().flat_map(|meant| meant.entities_as(Shape::Static));
            self.pending.extend(types.map(|entity| Step { entity, importer }));
        }
        if let Some((file, scope)) = body {
            self.queue_globs(file, scope, importer);
        }
    }

    /// The scope's own definitions, else those of its namespace. `at` is where a bare name stands.
    fn in_scope(&mut self, file: FileId, scope: ScopeId, importer: Option<(FileId, ScopeId)>, at: Option<u32>) {
        let (linker, before) = (self.linker, self.hit_count);
        for id in linker.table(file).definitions(scope, self.key) {
            let definition = linker.facts(file).definition(id);
            if at.is_none_or(|at| definition.visible_from <= at) && self.admits(file, definition, importer) {
                self.accept(Entity::Definition(file, id));
            }
        }
        if let Some(namespace) = linker.table(file).scopes[scope.index()].namespace.filter(|_| self.hit_count == before)
        {
            self.in_namespace(namespace, importer);
        }
    }

    fn in_namespace(&mut self, namespace: u32, importer: Option<(FileId, ScopeId)>) {
        let (linker, before) = (self.linker, self.hit_count);
        if let Some(members) = linker.namespaces.members.get(&(namespace, self.key)) {
            for (file, id) in self.nearest(members, importer) {
                self.accept(Entity::Definition(file, id));
            }
        }
        // No language's globs bring in nested namespaces.
        if self.hit_count == before
            && importer.is_none()
            && self.spaces.contains(Spaces::TYPE)
            && let Some(&child) = linker.namespaces.children.get(&(namespace, self.key))
        {
            self.accept(Entity::Namespace(child));
        }
    }

    /// Those of the lowest rank. Of the parts of one type, no more than show that there are too many.
    fn nearest(&self, namesakes: &[Member], importer: Option<(FileId, ScopeId)>) -> SmallVec<[Member; 4]> {
        let linker = self.linker;
        let namesakes = self.own_type_among(namesakes).unwrap_or(namesakes);
        let (mut nearest, mut best) = (SmallVec::new(), u8::MAX);
        for &(file, id) in namesakes {
            let is_admitted = self.admits(file, linker.facts(file).definition(id), importer);
            let Some(rank) = is_admitted.then(|| linker.rank(self.from, (file, id))).flatten() else { continue };
            if rank < best {
                nearest.clear();
                best = rank;
            }
            let is_full = nearest.len() > Limit::Targets.most() && linker.reopens((file, id));
            if is_full && best == 0 {
                break;
            }
            if rank == best && !is_full {
                nearest.push((file, id));
            }
        }
        nearest
    }

    /// Where many files each have a type of one name, as a folder of exercises does, a file means its own.
    fn own_type_among<'n>(&self, namesakes: &'n [Member]) -> Option<&'n [Member]> {
        if namesakes.len() <= FEW_NAMESAKES || self.linker.reopens(namesakes[0]) {
            return None;
        }
        let from_own = &namesakes[namesakes.partition_point(|&(file, _)| file < self.from)..];
        let own = &from_own[..from_own.partition_point(|&(file, _)| file == self.from)];
        let is_type = |&(file, id): &Member| {
            let definition = self.linker.facts(file).definition(id);
            definition.kind.is_type() && definition.spaces.intersects(self.spaces) && !self.linker.reopens((file, id))
        };
        own.iter().any(is_type).then_some(own)
    }

    fn in_mounts(&mut self, parent: Entity) {
        for &(child, spaces) in self.linker.namespaces.mounts.get(&(parent, self.key)).into_iter().flatten() {
            if spaces.intersects(self.spaces) {
                self.accept(child);
            }
        }
    }

    fn admits(&self, file: FileId, definition: &Definition, importer: Option<(FileId, ScopeId)>) -> bool {
        definition.spaces.intersects(self.spaces)
            && (!definition.flags.contains(Flags::NO_GLOB) || self.sees_private(importer, (file, definition.scope)))
    }

    fn sees_private(&self, importer: Option<(FileId, ScopeId)>, scope: (FileId, ScopeId)) -> bool {
        importer.is_none_or(|importer| self.linker.resolver(self.from).sees_private(importer, scope))
    }

    /// Takes a hit, or what it leads to if it is an alias.
    fn accept(&mut self, entity: Entity) {
        let linker = self.linker;
        let before = self.found.entities.len();
        match entity {
            Entity::Definition(file, id) if linker.facts(file).definition(id).kind == DefKind::Alias => {
                let Some(meant) = self.resolved(Binding::Alias(file, id)) else { return };
                if meant.shape != Shape::Static {
                    self.found.foreign = Some(match meant.shape {
                        Shape::Missing if linker.rules(file).edges_from_names => (Shape::Foreign, meant.label),
                        Shape::Foreign => (Shape::Foreign, meant.label),
                        _ => (Shape::Unknown, Label::None),
                    });
                    self.hit_count += 1;
                    return;
                }
                let spaces = self.spaces;
                let fits = |&target: &Entity| match linker.definition(target) {
                    Some(definition) if definition.kind != DefKind::File => definition.spaces.intersects(spaces),
                    _ => spaces.intersects(linker.rules(file).module_spaces),
                };
                self.found.entities.extend(meant.entities.iter().copied().filter(fits));
            }
            _ => self.found.entities.push(entity),
        }
        self.hit_count += self.found.entities.len() - before;
    }

    /// What an alias or glob leads to, as far as that is known.
    fn resolved(&mut self, binding: Binding) -> Option<&'l Value> {
        if self.current == Some(binding) {
            return None;
        }
        match self.linker.progress(binding) {
            Progress::Waiting => self.blocked.push(binding),
            Progress::Started => self.tentative = true,
            // One that found nothing may only have been asked too early.
            Progress::Tentative => {
                self.tentative = true;
                return Some(self.linker.meaning(binding)).filter(|meant| meant.shape != Shape::Missing);
            }
            Progress::Done => return Some(self.linker.meaning(binding)),
        }
        None
    }

    fn queue_globs(&mut self, file: FileId, scope: ScopeId, importer: Option<(FileId, ScopeId)>) {
        let linker = self.linker;
        let Some(globs) = &linker.table(file).scopes[scope.index()].globs else { return };
        let supplying = linker.globs_supplying((file, scope), globs, self.key);
        for &position in supplying.as_ref().unwrap_or(&globs.all) {
            let glob = &linker.facts(file).globs[position as usize];
            if !glob.spaces.intersects(self.spaces) || (glob.private && !self.sees_private(importer, (file, scope))) {
                continue;
            }
            if let Some(opened) = self.resolved(Binding::Glob(file, position)) {
                self.found.open |= opened.shape != Shape::Static;
                self.pending
                    .extend(opened.entities.iter().map(|&entity| Step { entity, importer: Some((file, scope)) }));
            }
        }
    }
}
