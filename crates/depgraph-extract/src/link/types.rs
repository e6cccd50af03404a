//! Supertypes, extensions, and what variables hold and functions return, settled in rounds.
//!
//! Each round evaluates, in parallel, only the expressions that these depend on, and only then stores the results.

use depgraph_core::FileId;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Linker;
use super::evaluate::Evaluated;
use super::overloads::{FEW_NAMESAKES, Member};
use super::tables::Key;
use super::value::{Entities, Entity, Shape, Value};
use crate::facts::{DefId, DefKind, ExprId, Limit, ScopeId};

/// How many definitions a type is passed along. Few chains are longer, and their members then match by name.
const VALUE_ROUNDS: usize = 4;

#[derive(Default)]
pub(super) struct Lineage {
    pub supertypes: Entities,
    /// Whether a direct supertype is not in the tree.
    pub foreign: bool,
    /// The members that scopes elsewhere add.
    pub added: FxHashMap<Key, SmallVec<[Member; 1]>>,
}

#[derive(Default)]
pub(super) struct Hierarchy {
    lineages: FxHashMap<Entity, Lineage>,
    /// What each scope with `extends` extends and implements.
    extended: FxHashMap<(FileId, ScopeId), (Value, Option<Value>)>,
}

impl Hierarchy {
    /// Takes an [`identity`](Linker::identity).
    pub(super) fn of(&self, identity: Entity) -> Option<&Lineage> {
        self.lineages.get(&identity)
    }

    pub(super) fn implemented(&self, file: FileId, scope: ScopeId) -> Option<&Value> {
        self.extended.get(&(file, scope))?.1.as_ref()
    }
}

/// One file's part of a [`Hierarchy`].
#[derive(Default)]
struct Relations {
    bases: Vec<(DefId, Value)>,
    extended: Vec<(ScopeId, Value, Option<Value>)>,
}

impl Linker<'_> {
    pub(super) fn settle_types(&mut self) {
        // The second pass finds bases that are inherited members or are held in variables.
        self.settle_hierarchy();
        self.resolve_inherited_aliases();
        self.settle_values();
        self.settle_hierarchy();
        // What is asked of a module or a class never matches by name, so those are passed along to the end.
        for round in 2..=Limit::Rounds.most() {
            let has_found_static = self.settle_values();
            if round >= VALUE_ROUNDS && !has_found_static {
                return;
            }
        }
        for (index, table) in self.tables.iter().enumerate() {
            if table.values.iter().any(|value| value.shape == Shape::Pending) {
                self.reached(FileId::new(index), Limit::Rounds);
            }
        }
    }

    /// The type that a scope is the body of, or extends.
    pub(super) fn self_type(&self, file: FileId, scope: ScopeId) -> Value {
        match self.facts(file).scope(scope).extends {
            Some(_) => self.hierarchy.extended.get(&(file, scope)).map(|(types, _)| types.clone()).unwrap_or_default(),
            None => Value::of(smallvec::smallvec![self.scope_entity(file, scope)]),
        }
    }

    pub(super) fn super_value(&self, file: FileId, scope: ScopeId) -> Value {
        let entities = self.supertypes(&self.self_type(file, scope).entities);
        Value { shape: if entities.is_empty() { Shape::Unknown } else { Shape::Instance }, inferred: false, entities }
    }

    pub(super) fn supertypes(&self, types: &[Entity]) -> Entities {
        let lineages = types.iter().filter_map(|&entity| self.hierarchy.of(self.identity(entity)));
        lineages.flat_map(|lineage| lineage.supertypes.iter().copied()).collect()
    }

    /// Every type that has an ancestor outside the tree, by identity.
    pub(super) fn types_with_foreign_base(&self) -> FxHashSet<Entity> {
        let mut subtypes: FxHashMap<Entity, Vec<Entity>> = FxHashMap::default();
        let mut pending = Vec::new();
        for (&identity, lineage) in &self.hierarchy.lineages {
            pending.extend(lineage.foreign.then_some(identity));
            for &supertype in &lineage.supertypes {
                subtypes.entry(self.identity(supertype)).or_default().push(identity);
            }
        }
        let mut reached = FxHashSet::default();
        while let Some(identity) = pending.pop() {
            reached.insert(identity);
            pending.extend(subtypes.remove(&identity).unwrap_or_default());
        }
        reached
    }

    /// Evaluates `roots` and what they are made of. `results` is reused between files, as few of its entries are needed.
    fn evaluate_roots(&self, file: FileId, roots: impl Iterator<Item = ExprId>, results: &mut Vec<Evaluated>) {
        let exprs = &self.facts(file).exprs;
        let mut pending: Vec<ExprId> = roots.collect();
        if pending.is_empty() {
            return;
        }
        let mut wanted = vec![false; exprs.len()];
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut wanted[id.index()], true) {
                exprs[id.index()].kind.map_operands(|operand| {
                    pending.push(operand);
                    operand
                });
            }
        }
        self.evaluate_some(file, (0..exprs.len()).filter(|&index| wanted[index]), results);
    }

    fn relations(&self, file: FileId, evaluated: &mut Vec<Evaluated>) -> Relations {
        let facts = self.facts(file);
        let in_scopes = facts.scopes.iter().flat_map(|scope| [scope.extends, scope.implements]).flatten();
        self.evaluate_roots(file, facts.bases.iter().map(|&(_, base)| base).chain(in_scopes), evaluated);
        let types = |expr: ExprId| self.without_type_aliases(evaluated[expr.index()].value.clone());
        let extension = |(index, scope): (usize, &crate::facts::Scope)| {
            Some((ScopeId(index as u32), types(scope.extends?), scope.implements.map(types)))
        };
        Relations {
            bases: facts.bases.iter().map(|&(of, base)| (of, types(base))).collect(),
            extended: facts.scopes.iter().enumerate().filter_map(extension).collect(),
        }
    }

    fn without_type_aliases(&self, mut types: Value) -> Value {
        let mut seen = FxHashSet::default();
        while let [Entity::Definition(file, id)] = types.entities[..]
            && self.facts(file).definition(id).kind == DefKind::TypeAlias
            && self.table(file).values[id.index()].shape == Shape::Static
            && seen.insert((file, id))
        {
            types = self.table(file).values[id.index()].clone();
        }
        if matches!(types.shape, Shape::Holder | Shape::Instance) { Shape::Foreign.into() } else { types }
    }

    fn settle_hierarchy(&mut self) {
        let relations: Vec<Relations> =
            self.file_ids().map_init(Vec::new, |scratch, file| self.relations(file, scratch)).collect();
        let mut hierarchy = Hierarchy::default();
        for (index, Relations { bases, extended }) in relations.into_iter().enumerate() {
            let file = FileId::new(index);
            for (of, base) in bases {
                let lineage = hierarchy.lineages.entry(self.identity(Entity::Definition(file, of))).or_default();
                lineage.foreign |= base.shape != Shape::Static;
                lineage.supertypes.extend(base.entities);
            }
            for (scope, types, implemented) in extended {
                for &entity in &types.entities {
                    let lineage = hierarchy.lineages.entry(self.identity(entity)).or_default();
                    lineage.supertypes.extend(implemented.iter().flat_map(|value| value.entities.iter().copied()));
                }
                hierarchy.extended.insert((file, scope), (types, implemented));
            }
            self.add_members(file, &mut hierarchy);
        }
        let added = hierarchy.lineages.values_mut().flat_map(|lineage| lineage.added.values_mut());
        for namesakes in added.filter(|namesakes| namesakes.len() > FEW_NAMESAKES) {
            *namesakes = self.fold_overloads(namesakes).into();
        }
        self.join_overload_values();
        // Each part of a reopened or partial type leads to all its members, so one stands for them all.
        for lineage in hierarchy.lineages.values_mut().filter(|lineage| lineage.supertypes.len() > 1) {
            let mut seen = FxHashSet::default();
            lineage.supertypes.retain(|&mut supertype| seen.insert(self.identity(supertype)));
        }
        self.hierarchy = hierarchy;
    }

    /// Notes what `file` adds to types that are defined elsewhere, in the tree or outside it.
    fn add_members(&self, file: FileId, hierarchy: &mut Hierarchy) {
        let facts = self.facts(file);
        for (index, definition) in facts.definitions.iter().enumerate().skip(1) {
            let member = (file, DefId(index as u32));
            let entity = Entity::Definition(member.0, member.1);
            if self.is_patch(entity) {
                hierarchy.lineages.entry(self.identity(entity)).or_default().foreign = true;
            }
            if facts.scope(definition.scope).extends.is_none() {
                continue;
            }
            for &ty in hierarchy.extended.get(&(file, definition.scope)).iter().flat_map(|(types, _)| &types.entities) {
                let lineage = hierarchy.lineages.entry(self.identity(ty)).or_default();
                lineage.added.entry(self.table(file).key(definition.key)).or_default().push(member);
            }
        }
    }

    /// One round. Says whether it found a definition that holds or returns a module, a type or a function.
    fn settle_values(&mut self) -> bool {
        let settled: Vec<Vec<(usize, Value)>> =
            self.file_ids().map_init(Vec::new, |scratch, file| self.pending_values(file, scratch)).collect();
        let has_found_static = settled.iter().flatten().any(|(_, value)| value.shape == Shape::Static);
        for (table, settled) in self.tables.iter_mut().zip(settled) {
            for (index, value) in settled {
                table.values[index] = value;
            }
        }
        self.join_overload_values();
        has_found_static
    }

    fn pending_values(&self, file: FileId, evaluated: &mut Vec<Evaluated>) -> Vec<(usize, Value)> {
        let values = &self.table(file).values;
        let pending =
            self.facts(file).definitions.iter().enumerate().filter(|(index, _)| values[*index].shape == Shape::Pending);
        self.evaluate_roots(file, pending.clone().filter_map(|(_, one)| one.ty.or(one.value)), evaluated);
        let settle = |(index, definition): (usize, &crate::facts::Definition)| {
            let result = &evaluated[definition.ty.or(definition.value)?.index()].value;
            let value = match result.shape {
                _ if definition.ty.is_some() => self.instance(result),
                Shape::Missing => Value::default(),
                _ => result.clone(),
            };
            Some((index, value))
        };
        pending.filter_map(settle).collect()
    }
}
