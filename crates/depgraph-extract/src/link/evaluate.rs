//! Evaluates a file's expressions in order. Each uses only earlier ones and the linker's tables.

use depgraph_core::FileId;
use rustc_hash::FxHashMap;

use super::Linker;
use super::lookup::{Found, Search};
use super::value::{Entities, Entity, Shape, Value};
use crate::facts::{DefKind, ExprId, ExprKind, Flags, Limit, Name, Role, ScopeId, Spaces};

#[derive(Clone, Default)]
pub(super) struct Evaluated {
    pub value: Value,
    /// What a name or member refers to. For a variable, `value` is what it holds.
    pub targets: Entities,
    pub outcome: Outcome,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Outcome {
    /// It is no name, or it is known to be foreign.
    #[default]
    Nothing,
    /// Found by the language's rules for names.
    Exact,
    /// Found through the type of a value.
    Inferred,
    /// A member of a receiver whose type is not known.
    UnknownReceiver,
    /// A member of a foreign type, unless the project extends that type.
    ForeignReceiver,
    /// Not found. If `open`, something foreign may supply it.
    Missing { open: bool },
}

impl Linker<'_> {
    pub(super) fn evaluate(&self, file: FileId) -> Vec<Evaluated> {
        let count = self.facts(file).exprs.len();
        let mut results = Vec::new();
        self.evaluate_some(file, 0..count, &mut results);
        let mut is_cut_short = false;
        for (expr, result) in self.facts(file).exprs.iter().zip(&mut results) {
            if result.targets.len() > Limit::Targets.most() {
                is_cut_short |= expr.role != Role::Silent;
                result.targets.sort_by_key(|&target| !matches!(target, Entity::Definition(home, _) if home == file));
                result.targets.truncate(Limit::Targets.most());
            }
        }
        if is_cut_short {
            self.reached(file, Limit::Targets);
        }
        results
    }

    /// Evaluates the `wanted` expressions, which ascend and include their operands. Other `results` are left as they are.
    pub(super) fn evaluate_some(
        &self,
        file: FileId,
        wanted: impl Iterator<Item = usize>,
        results: &mut Vec<Evaluated>,
    ) {
        let facts = self.facts(file);
        let mut search = Search::new(self, file);
        // Lookups that go through globs or supertypes are slow, and a file repeats its names.
        let mut names: FxHashMap<(Name, ScopeId, Spaces), Found> = FxHashMap::default();
        let nearest = self.nearest_tables(file);
        results.reserve(facts.exprs.len().saturating_sub(results.len()));
        for index in wanted {
            let expr = &facts.exprs[index];
            let value = |of: ExprId| &results[of.index()].value;
            let plain = |value: Value| Evaluated { value, ..Evaluated::default() };
            let evaluated = match expr.kind {
                ExprKind::Name(name, scope, spaces) => {
                    let found = match nearest[scope.index()] {
                        Some(scope) => {
                            let entry = names.entry((name, scope, spaces));
                            entry.or_insert_with(|| search.name(name, scope, spaces, expr.at)).clone()
                        }
                        None => search.name(name, scope, spaces, expr.at),
                    };
                    self.referring(self.fitting_implicit_receivers(file, scope, found), false)
                }
                // What is asked of a type or module that the tree lacks is foreign too.
                ExprKind::Member(of, ..) if value(of).shape == Shape::Missing && facts.expr(of).role == Role::Type => {
                    Evaluated { outcome: Outcome::ForeignReceiver, ..plain(Shape::Missing.into()) }
                }
                // A namespace that nothing declares is empty, not unknown.
                ExprKind::Member(of, ..)
                    if matches!(facts.expr(of).kind, ExprKind::Namespace(_)) && value(of).shape == Shape::Missing =>
                {
                    self.referring(Found::default(), false)
                }
                ExprKind::Member(of, name, spaces) => {
                    self.associated_type(file, of, name, spaces).unwrap_or_else(|| {
                        self.member(&mut search, &results[of.index()], self.table(file).key(name), spaces)
                    })
                }
                ExprKind::Key(of, name) if self.as_holder(value(of)).is_some() => {
                    self.referring(search.name(name, ScopeId::FILE, Spaces::VALUE, expr.at), false)
                }
                ExprKind::Key(of, name) => {
                    self.member(&mut search, &results[of.index()], self.table(file).key(name), Spaces::VALUE)
                }
                ExprKind::Call { callee, .. } => plain(match facts.expr(callee).kind {
                    ExprKind::Member(of, name, _)
                        if value(of).shape == Shape::Holder && (self.rules(file).keeps_holder)(facts.name(name)) =>
                    {
                        value(of).clone()
                    }
                    _ => self.result_of_call(value(callee)),
                }),
                ExprKind::Builtin => plain(Shape::ForeignValue.into()),
                ExprKind::Super(scope) => plain(self.super_value(file, scope)),
                ExprKind::Instance(of) => {
                    let is_self = matches!(facts.expr(of).kind, ExprKind::SelfType(_));
                    plain(Value { inferred: !is_self, ..self.instance(value(of)) })
                }
                ExprKind::Stored(of) => {
                    // A module that was imported into a local is as exact as any other.
                    let is_import = matches!(facts.expr(of).kind, ExprKind::Import(_) | ExprKind::SelfType(_));
                    plain(Value { inferred: !is_import, ..value(of).clone() })
                }
                ExprKind::Either(one, other) => plain(value(one).clone().union(value(other)).inferred()),
                ExprKind::Otherwise(first, second) => {
                    let extension = self.choose_extension(file, results, (first, second));
                    plain(extension.unwrap_or_else(|| choose(results, first.index(), second.index())))
                }
                ExprKind::Holder(of) => plain(self.holder(value(of))),
                ExprKind::Held(of) => plain(match self.as_holder(value(of)).unwrap_or(value(of)) {
                    holder if holder.shape == Shape::Holder => {
                        Value { shape: Shape::Instance, ..holder.clone() }.inferred()
                    }
                    other => unknown_after(other),
                }),
                anchor => match self.anchor(file, anchor) {
                    Some(Value { shape: Shape::Static, entities, .. })
                        if matches!(anchor, ExprKind::Import(_) | ExprKind::Definition(_) | ExprKind::Scope(_)) =>
                    {
                        self.referring(Found { entities, ..Found::default() }, false)
                    }
                    value => plain(value.unwrap_or_default()),
                },
            };
            if let Some(stale) = results.get_mut(index) {
                *stale = evaluated;
            } else {
                results.resize_with(index, Evaluated::default);
                results.push(evaluated);
            }
        }
    }

    /// For each scope, the one from which a lookup gives the same answer wherever the name stands, if there is one.
    fn nearest_tables(&self, file: FileId) -> Vec<Option<ScopeId>> {
        let (facts, table) = (self.facts(file), self.table(file));
        let mut ordered = vec![false; facts.scopes.len()];
        for definition in facts.definitions.iter().filter(|definition| definition.visible_from > 0) {
            ordered[definition.scope.index()] = true;
        }
        let (mut direct, mut inner): (Vec<Option<ScopeId>>, Vec<Option<ScopeId>>) = Default::default();
        for (index, (scope, own)) in facts.scopes.iter().zip(&table.scopes).enumerate() {
            let outer = scope.parent.map_or(Some(ScopeId::FILE), |parent| inner[parent.index()]);
            let is_empty = !own.has_definitions && own.namespace.is_none() && own.globs.is_none();
            let is_plain = matches!(scope.kind, crate::facts::ScopeKind::Block | crate::facts::ScopeKind::Function);
            let here = if is_empty && is_plain {
                outer
            } else {
                outer.and((!ordered[index]).then_some(ScopeId(index as u32)))
            };
            direct.push(if scope.kind.is_searched(true) { here } else { outer });
            inner.push(if scope.kind.is_searched(false) { here } else { outer });
        }
        direct
    }

    /// The value of an expression that starts a path and needs no lookup.
    pub(super) fn anchor(&self, file: FileId, kind: ExprKind) -> Option<Value> {
        let one = |entity| Value::of(smallvec::smallvec![entity]);
        Some(match kind {
            ExprKind::Import(import) => self.table(file).imports[import.index()].clone(),
            ExprKind::Scope(scope) => one(self.scope_entity(file, scope)),
            ExprKind::Definition(id) if self.facts(file).definition(id).kind == DefKind::Alias => {
                self.table(file).values[id.index()].clone()
            }
            ExprKind::Definition(id) => one(Entity::Definition(file, id)),
            ExprKind::Namespace(name) => {
                let namespace = self.namespaces.find(self.ecosystem(file), self.table(file).key(name));
                Value::of(namespace.map(Entity::Namespace).into_iter().collect())
            }
            ExprKind::SelfType(scope) => self.self_type(file, scope),
            _ => return None,
        })
    }

    /// `Self::Output` in a scope that defines it, whatever other implementations for the same type do.
    fn associated_type(&self, file: FileId, of: ExprId, name: Name, spaces: Spaces) -> Option<Evaluated> {
        let (facts, table) = (self.facts(file), self.table(file));
        let ExprKind::SelfType(scope) = facts.expr(of).kind else { return None };
        if facts.scope(scope).implements.is_none() || !spaces.contains(Spaces::TYPE) {
            return None;
        }
        let own = table.definitions(scope, table.key(name)).filter(|&id| facts.definition(id).kind.is_type());
        let entities: Entities = own.map(|id| Entity::Definition(file, id)).collect();
        (!entities.is_empty()).then(|| self.referring(Found { entities, ..Found::default() }, false))
    }

    fn member(
        &self,
        search: &mut Search<'_, '_>,
        of: &Evaluated,
        key: super::tables::Key,
        spaces: Spaces,
    ) -> Evaluated {
        let receiver = &of.value;
        let (shape, outcome) = match receiver.shape {
            Shape::Static | Shape::Instance => {
                let mut evaluated =
                    self.referring(search.settled_member(&receiver.entities, key, spaces), receiver.inferred);
                if receiver.shape == Shape::Instance && evaluated.value.shape == Shape::Missing {
                    evaluated.value.shape = Shape::Unknown;
                }
                return evaluated;
            }
            Shape::Foreign => (Shape::Foreign, Outcome::ForeignReceiver),
            Shape::ForeignValue | Shape::Holder => (Shape::Unknown, Outcome::ForeignReceiver),
            Shape::Pending => (Shape::Pending, Outcome::UnknownReceiver),
            Shape::Missing => (Shape::Missing, Outcome::UnknownReceiver),
            Shape::Unknown => (Shape::Unknown, Outcome::UnknownReceiver),
        };
        Evaluated { value: shape.into(), targets: Entities::new(), outcome }
    }

    /// The result of a name or member that was looked up.
    pub(super) fn referring(&self, found: Found, inferred: bool) -> Evaluated {
        if found.entities.is_empty() {
            let outcome = if found.is_empty() { Outcome::Missing { open: found.open } } else { Outcome::Nothing };
            return Evaluated { value: found.into_value(), targets: Entities::new(), outcome };
        }
        let mut value: Option<Value> = None;
        let mut themselves = Entities::new();
        for &entity in &found.entities {
            match self.content(entity) {
                Some(content) => value = Some(value.map_or_else(|| content.clone(), |value| value.union(content))),
                None => themselves.push(entity),
            }
        }
        let value = match value {
            Some(content) if themselves.is_empty() => content.inferred(),
            _ => Value { inferred, ..Value::of(themselves) },
        };
        Evaluated { value, targets: found.entities, outcome: if inferred { Outcome::Inferred } else { Outcome::Exact } }
    }

    /// What reading a variable, field or getter gives. One with members of its own, an object literal, is itself.
    fn content(&self, entity: Entity) -> Option<&Value> {
        let Entity::Definition(file, id) = entity else { return None };
        let definition = self.facts(file).definition(id);
        let is_variable = matches!(definition.kind, DefKind::Variable | DefKind::Field)
            && definition.body.is_none_or(|body| !self.facts(file).scope(body).kind.is_type());
        (is_variable || definition.flags.contains(Flags::GETTER)).then(|| &self.table(file).values[id.index()])
    }

    /// What a type that is declared as a collection stands for, as in Go's `type Lines []Line`.
    fn as_holder(&self, value: &Value) -> Option<&Value> {
        let &Entity::Definition(file, id) = value.entities.first().filter(|_| value.shape != Shape::Holder)? else {
            return None;
        };
        let (facts, definition) = (self.facts(file), self.facts(file).definition(id));
        let is_collection =
            definition.kind.is_type() && matches!(facts.expr(definition.value?).kind, ExprKind::Holder(_));
        is_collection.then(|| &self.table(file).values[id.index()])
    }

    fn result_of_call(&self, callee: &Value) -> Value {
        if callee.shape != Shape::Static {
            return unknown_after(callee);
        }
        let result = |&entity: &Entity| match (entity, self.definition(entity).map(|definition| definition.kind)) {
            (Entity::Definition(file, id), Some(DefKind::Function | DefKind::Method)) => {
                self.table(file).values[id.index()].clone()
            }
            (_, Some(kind)) if kind.is_type() => self.instance(&Value::of(smallvec::smallvec![entity])),
            _ => Value::default(),
        };
        callee.entities.iter().map(result).reduce(|one, other| one.union(&other)).unwrap_or_default().inferred()
    }

    /// A value of the type `ty`.
    pub(super) fn instance(&self, ty: &Value) -> Value {
        let of_entity = |&entity: &Entity| match (entity, self.definition(entity)) {
            (Entity::Definition(file, id), Some(alias)) if alias.kind == DefKind::TypeAlias && alias.body.is_none() => {
                match &self.table(file).values[id.index()] {
                    // The member search follows the alias, however long the chain.
                    Value { shape: Shape::Static, .. } => {
                        Value { shape: Shape::Instance, inferred: true, entities: smallvec::smallvec![entity] }
                    }
                    other => instance_of_opaque(other),
                }
            }
            (_, Some(definition)) if definition.kind.is_callable() || definition.kind == DefKind::File => {
                Value::default()
            }
            _ => Value { shape: Shape::Instance, inferred: true, entities: smallvec::smallvec![entity] },
        };
        match ty.shape {
            Shape::Static => {
                ty.entities.iter().map(of_entity).reduce(|one, other| one.union(&other)).unwrap_or_default()
            }
            _ => instance_of_opaque(ty),
        }
    }

    pub(super) fn holder(&self, held: &Value) -> Value {
        match if held.shape == Shape::Static { self.instance(held) } else { held.clone() } {
            instance if instance.shape == Shape::Instance => Value { shape: Shape::Holder, ..instance },
            pending if pending.shape == Shape::Pending => pending,
            _ => Shape::ForeignValue.into(),
        }
    }
}

/// The value of an `Otherwise`. The reading of a name that does not count is left with no outcome.
fn choose(results: &mut [Evaluated], first: usize, second: usize) -> Value {
    let is_missing = |index: usize| matches!(results[index].outcome, Outcome::Missing { .. });
    let is_bound = matches!(results[first].outcome, Outcome::Exact | Outcome::Inferred | Outcome::Nothing);
    let is_name = results[second].outcome != Outcome::Nothing;
    if is_name && (is_bound || is_missing(second)) {
        results[second] = Evaluated::default();
    } else if is_name && is_missing(first) {
        results[first] = Evaluated::default();
    }
    let leads_in = |index: usize| {
        matches!(results[index].value.shape, Shape::Static | Shape::Instance | Shape::Holder | Shape::Pending)
    };
    results[if leads_in(second) && !leads_in(first) { second } else { first }].value.clone()
}

/// A value of a type that has no definition in the tree.
fn instance_of_opaque(ty: &Value) -> Value {
    match ty.shape {
        Shape::Foreign | Shape::ForeignValue | Shape::Missing => Shape::ForeignValue.into(),
        Shape::Holder => ty.clone(),
        _ => unknown_after(ty),
    }
}

fn unknown_after(operand: &Value) -> Value {
    if operand.shape == Shape::Pending { Shape::Pending } else { Shape::Unknown }.into()
}
