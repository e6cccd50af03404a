//! What the rounds have settled about a definition, for the files that use it.

use depgraph_core::FileId;
use rayon::prelude::*;

use super::Linker;
use super::value::{Entity, Shape, Value};
use crate::facts::{DefKind, ExprId, ExprKind, ScopeKind};

impl Linker<'_> {
    /// Makes room for the types that other files read, apart from those of variables and results.
    pub(super) fn list_declared_types(&mut self) {
        let listed: Vec<_> = self.file_ids().map(|file| self.declared_types(file)).collect();
        for (table, listed) in self.tables.iter_mut().zip(listed) {
            table.declared = listed.into_iter().map(|ty| (ty, Shape::Pending.into())).collect();
        }
    }

    fn declared_types(&self, file: FileId) -> Vec<ExprId> {
        let facts = self.facts(file);
        let parameters = facts.parameters.iter().filter(|_| self.infers(file)).filter_map(|parameter| parameter.ty);
        let bounds = facts.type_parameters.iter().flat_map(|one| [one.bound, one.default]).flatten();
        let aliases = facts.definitions.iter().filter(|one| one.kind == DefKind::TypeAlias).filter_map(|one| one.value);
        let generics = facts.definitions.iter().flat_map(|one| facts.list(one.generics)).copied();
        let around = facts.scopes.iter().flat_map(|one| facts.list(one.generics)).copied();
        let extended = facts.globs.iter().filter(|glob| facts.scope(glob.scope).kind == ScopeKind::Function);
        let all =
            parameters.chain(bounds).chain(aliases).chain(generics).chain(around).chain(extended.map(|one| one.from));
        let needs_rounds = |&ty: &ExprId| !matches!(facts.expr(ty).kind, ExprKind::Opaque | ExprKind::TypeParameter(_));
        let mut types: Vec<ExprId> = all.filter(needs_rounds).collect();
        types.sort_unstable();
        types.dedup();
        types
    }

    /// A value of the type that a parameter, a bound, an alias or an extension of `file` declares as `ty`.
    pub(super) fn declared(&self, file: FileId, ty: ExprId) -> Value {
        if let ExprKind::TypeParameter(id) = self.facts(file).expr(ty).kind {
            return Value::parameter(file, id).inferred();
        }
        let declared = &self.table(file).declared;
        let position = declared.binary_search_by_key(&ty, |&(expr, _)| expr);
        position.map(|position| declared[position].1.clone()).unwrap_or_default()
    }

    /// What an alias leads to, a variable holds or a function returns.
    pub(super) fn value_of(&self, entity: Entity) -> &Value {
        let Entity::Definition(file, id) = entity else { return &self.unknown };
        &self.table(file).values[id.index()]
    }

    /// A value of each type parameter of a type or function.
    pub(super) fn generics(&self, entity: Entity) -> Vec<Value> {
        let (file, generics) = match entity {
            Entity::Definition(file, id) => (file, self.facts(file).definition(id).generics),
            Entity::Scope(file, scope) => (file, self.facts(file).scope(scope).generics),
            Entity::Namespace(_) => return Vec::new(),
        };
        let mut parameters = Vec::new();
        // Python lists every name in the brackets of a class's bases, since only its definition tells a parameter.
        for value in self.facts(file).list(generics).iter().map(|&parameter| self.declared(file, parameter)) {
            let is_repeated = matches!(value.shape, Shape::Parameter(_)) && parameters.contains(&value);
            if !is_repeated && matches!(value.shape, Shape::Parameter(_) | Shape::Unknown | Shape::Pending) {
                parameters.push(value);
            }
        }
        parameters
    }

    /// The type that an extension extends, as it is written. It is the glob of its body.
    pub(super) fn extended_type(&self, extension: Entity) -> Option<ExprId> {
        let Entity::Definition(file, id) = extension else { return None };
        let (facts, body) = (self.facts(file), self.facts(file).definition(id).body?);
        let first = *self.table(file).scopes[body.index()].globs.as_ref()?.all.first()?;
        (facts.scope(body).kind == ScopeKind::Function).then(|| facts.globs[first as usize].from)
    }
}
