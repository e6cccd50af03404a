//! Which types extend which, with what arguments, and the members that scopes elsewhere add to a type.

use depgraph_core::FileId;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::Linker;
use super::additions::Additions;
use super::evaluated::Evaluated;
use super::infer::Inference;
use super::overloads::{FEW_NAMESAKES, Member};
use super::tables::Key;
use super::value::{Entities, Entity, Label, Shape, Value};
use crate::facts::{DefId, DefKind, ExprId, ScopeId};

#[derive(Default)]
pub(super) struct Lineage {
    pub supertypes: Entities,
    /// Those that have type arguments, or that the table of signatures describes.
    pub applied: Vec<AppliedBase>,
    /// Whether a direct supertype is not in the tree.
    pub foreign: bool,
    /// Whether such a one is not known to hold nothing of the project's.
    undescribed: bool,
    /// Where scopes elsewhere name an interface from outside the tree that it implements.
    pub foreign_interfaces: Vec<(FileId, ExprId)>,
    /// The members that scopes elsewhere add.
    pub added: FxHashMap<Key, SmallVec<[Member; 1]>>,
}

pub(super) struct AppliedBase {
    /// What stands for the subtype's own arguments in `ty`.
    pub parameters: Vec<Value>,
    /// An instance of the supertype.
    pub ty: Value,
}

#[derive(Default)]
pub(super) struct Hierarchy {
    /// Whether a supertype, or an argument of one, waits for a later round.
    pub is_pending: bool,
    pub additions: Additions,
    with_foreign_base: FxHashSet<Entity>,
    with_undescribed_base: FxHashSet<Entity>,
    with_standard_base: FxHashSet<Entity>,
    with_subtype: FxHashSet<Entity>,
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
    /// A type, the definitions that one of its bases names, and that base as it is written.
    bases: Vec<(DefId, Value, Value)>,
    /// A scope, what it extends, and what it implements, in the same two forms.
    extended: Vec<(ScopeId, Value, Option<Implemented>)>,
}

type Implemented = (Value, Value);

impl Linker<'_> {
    /// The type that a scope is the body of, or extends.
    pub(super) fn self_type(&self, file: FileId, scope: ScopeId) -> Value {
        match self.facts(file).scope(scope).extends {
            Some(_) => self.hierarchy.extended.get(&(file, scope)).map(|(types, _)| types.clone()).unwrap_or_default(),
            None => Value::of(smallvec::smallvec![self.scope_entity(file, scope)]),
        }
    }

    pub(super) fn super_value(&self, file: FileId, scope: ScopeId) -> Value {
        let entities = self.supertypes(&self.self_type(file, scope).entities);
        if entities.is_empty() { Value::default() } else { Value::of(entities).with_shape(Shape::Instance) }
    }

    pub(super) fn supertypes(&self, types: &[Entity]) -> Entities {
        let lineages = types.iter().filter_map(|&entity| self.hierarchy.of(self.identity(entity)));
        lineages.flat_map(|lineage| lineage.supertypes.iter().copied()).collect()
    }

    /// Whether some ancestor of the type is outside the tree.
    pub(super) fn has_foreign_base(&self, ty: Entity) -> bool {
        self.hierarchy.with_foreign_base.contains(&self.identity(ty))
    }

    /// Whether it is a struct that embeds foreign types, which hold nothing of the project's. What it lacks is theirs.
    pub(super) fn has_only_plain_bases(&self, value: &Value) -> bool {
        let is_plain = |&ty: &Entity| {
            self.definition(ty).is_some_and(|one| one.kind == DefKind::Class)
                && self.has_foreign_base(ty)
                && !self.hierarchy.with_undescribed_base.contains(&self.identity(ty))
        };
        value.shape == Shape::Instance && value.entities.iter().all(is_plain)
    }

    pub(super) fn has_subtype(&self, ty: Entity) -> bool {
        self.hierarchy.with_subtype.contains(&self.identity(ty))
    }

    /// Whether the table of signatures may describe some ancestor of the type, or what it is declared as.
    pub(super) fn has_standard_base(&self, ty: Entity) -> bool {
        let declared_as = self.value_of(ty);
        self.hierarchy.with_standard_base.contains(&self.identity(ty))
            || declared_as.label != Label::None
            || declared_as.shape == Shape::Static
    }

    /// The types that pass `test` and all their subtypes, by identity.
    fn with_subtypes(&self, hierarchy: &Hierarchy, test: impl Fn(&Lineage) -> bool) -> FxHashSet<Entity> {
        let mut pending: Vec<Entity> =
            hierarchy.lineages.iter().filter(|(_, lineage)| test(lineage)).map(|(&identity, _)| identity).collect();
        let mut subtypes: FxHashMap<Entity, Vec<Entity>> = FxHashMap::default();
        for (&identity, lineage) in hierarchy.lineages.iter().filter(|_| !pending.is_empty()) {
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

    fn relations(&self, file: FileId, evaluated: &mut Vec<Evaluated>) -> Relations {
        let facts = self.facts(file);
        let in_scopes = facts.scopes.iter().flat_map(|scope| [scope.extends, scope.implements]).flatten();
        self.evaluate_roots(file, facts.bases.iter().map(|&(_, base)| base).chain(in_scopes), evaluated);
        let written = |expr: ExprId| evaluated[expr.index()].value.clone();
        let mut inference = None;
        let mut types = |expr: ExprId| match written(expr) {
            // What is added to a type parameter is added to its bounds.
            ty if ty.shape == Shape::Type => {
                self.named_types(inference.get_or_insert_with(|| Inference::new(self, file)).apparent(&ty))
            }
            ty => self.named_types(ty),
        };
        let bases = facts.bases.iter().map(|&(of, base)| (of, types(base), written(base))).collect();
        let extension = |(index, scope): (usize, &crate::facts::Scope)| {
            Some((ScopeId(index as u32), types(scope.extends?), scope.implements.map(|one| (types(one), written(one)))))
        };
        Relations { bases, extended: facts.scopes.iter().enumerate().filter_map(extension).collect() }
    }

    /// The definitions behind a type's aliases and alternatives, or else a value of another shape than `Static`.
    pub(super) fn named_types(&self, mut types: Value) -> Value {
        let mut seen = FxHashSet::default();
        while let [alias] = types.entities[..]
            && self.definition(alias).is_some_and(|one| one.kind == DefKind::TypeAlias)
            && self.value_of(alias).entities_as(Shape::Static).next().is_some()
            && seen.insert(alias)
        {
            types = self.value_of(alias).clone();
        }
        match types.shape {
            Shape::Union => Value::of(types.entities_as(Shape::Static).collect()),
            Shape::Instance => Shape::Foreign.into(),
            _ => types,
        }
    }

    /// Keeps a supertype that says more than its definitions do.
    fn add_applied(&self, lineage: &mut Lineage, parameters: impl FnOnce() -> Vec<Value>, written: &Value) {
        let is_alias = |&one: &Entity| self.definition(one).is_some_and(|one| one.kind == DefKind::TypeAlias);
        if written.depth() > 0 || matches!(written.label, Label::Type(_)) || written.entities.iter().any(is_alias) {
            lineage.applied.push(AppliedBase { parameters: parameters(), ty: self.instance(written) });
        }
    }

    pub(super) fn settle_hierarchy(&mut self) {
        let relations: Vec<Relations> =
            self.file_ids().map_init(Vec::new, |scratch, file| self.relations(file, scratch)).collect();
        let mut hierarchy = Hierarchy::default();
        for (index, Relations { bases, extended }) in relations.into_iter().enumerate() {
            let file = FileId::new(index);
            for (of, base, written) in bases {
                let ty = Entity::Definition(file, of);
                let lineage = hierarchy.lineages.entry(self.identity(ty)).or_default();
                lineage.foreign |=
                    base.shape != Shape::Static || written.alternatives().iter().any(|one| one.entities.is_empty());
                lineage.undescribed |=
                    written.alternatives().iter().any(|one| one.entities.is_empty() && one.label != Label::Plain)
                        || (base.shape != Shape::Static && written.label != Label::Plain);
                self.add_applied(lineage, || self.generics(ty), &written);
                hierarchy.is_pending |= base.is_pending() || self.generics(ty).iter().any(Value::is_pending);
                lineage.supertypes.extend(base.entities);
            }
            for (scope, types, implemented) in extended {
                for &entity in &types.entities {
                    let lineage = hierarchy.lineages.entry(self.identity(entity)).or_default();
                    if let Some((interfaces, written)) = &implemented {
                        lineage.supertypes.extend(interfaces.entities.iter().copied());
                        let named = self.facts(file).scope(scope).implements.filter(|_| interfaces.entities.is_empty());
                        lineage.foreign_interfaces.extend(named.map(|named| (file, named)));
                        self.add_applied(lineage, || types.parts().to_vec(), written);
                    }
                }
                hierarchy.is_pending |= types.is_pending();
                hierarchy.extended.insert((file, scope), (types, implemented.map(|(interfaces, _)| interfaces)));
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
        hierarchy.with_foreign_base = self.with_subtypes(&hierarchy, |lineage| lineage.foreign);
        hierarchy.with_undescribed_base = self.with_subtypes(&hierarchy, |lineage| lineage.undescribed);
        let supertypes = hierarchy.lineages.values().flat_map(|lineage| &lineage.supertypes);
        hierarchy.with_subtype = supertypes.map(|&ty| self.identity(ty)).collect();
        let is_standard = |base: &AppliedBase| matches!(base.ty.label, Label::Type(_));
        hierarchy.with_standard_base =
            self.with_subtypes(&hierarchy, |lineage| lineage.applied.iter().any(is_standard));
        hierarchy.additions = self.additions(&hierarchy.extended);
        self.hierarchy = hierarchy;
    }

    /// Notes what `file` adds to types that are defined elsewhere, in the tree or outside it.
    fn add_members(&self, file: FileId, hierarchy: &mut Hierarchy) {
        let facts = self.facts(file);
        for (index, definition) in facts.definitions.iter().enumerate().skip(1) {
            let member = (file, DefId(index as u32));
            let entity = Entity::Definition(member.0, member.1);
            if self.is_patch(entity) {
                let lineage = hierarchy.lineages.entry(self.identity(entity)).or_default();
                (lineage.foreign, lineage.undescribed) = (true, true);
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
}
