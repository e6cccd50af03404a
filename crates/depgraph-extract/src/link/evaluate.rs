//! Evaluates a file's expressions in order. Each uses only earlier ones and the linker's tables.

use depgraph_core::FileId;
use rustc_hash::FxHashMap;

use super::Linker;
use super::evaluated::{Evaluated, Outcome};
use super::infer::{Inference, Supplied, constrained};
use super::lookup::Found;
use super::value::{Entities, Entity, Label, Shape, Value};
use crate::facts::{
    DefKind, Expr, ExprId, ExprKind, FileFacts, Flags, Limit, List, Name, Operator, Role, ScopeId, Spaces,
};

struct Evaluator<'l, 'w> {
    linker: &'l Linker<'w>,
    file: FileId,
    facts: &'w FileFacts,
    inference: Inference<'l, 'w>,
    /// Lookups that go through globs or supertypes are slow, and a file repeats its names.
    names: FxHashMap<(Name, ScopeId, Spaces), Found>,
    nearest: Vec<Option<ScopeId>>,
}

impl<'w> Linker<'w> {
    pub(super) fn evaluate(&self, file: FileId) -> Vec<Evaluated> {
        let count = self.facts(file).exprs.len();
        let mut results = Vec::new();
        if self.evaluate_some(file, 0..count, !self.with_symbols, &mut results).is_too_deep {
            self.reached(file, Limit::TypeDepth);
        }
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
    /// `for_edges` leaves out the types on which no edge depends.
    pub(super) fn evaluate_some(
        &self,
        file: FileId,
        wanted: impl Iterator<Item = usize>,
        for_edges: bool,
        results: &mut Vec<Evaluated>,
    ) -> Inference<'_, 'w> {
        let (facts, inference) = (self.facts(file), Inference::new(self, file));
        let (names, nearest) = (FxHashMap::default(), self.nearest_tables(file));
        let mut evaluator = Evaluator { linker: self, file, facts, inference, names, nearest };
        results.reserve(facts.exprs.len().saturating_sub(results.len()));
        // Where libraries can be patched, the type of any receiver may give an edge.
        let decisive = (for_edges && self.infers(file) && self.rules(file).parametric_libraries)
            .then(|| evaluator.deciding_edges());
        for index in wanted {
            evaluator.inference.restart();
            let is_idle =
                decisive.as_ref().is_some_and(|decisive| !decisive[index] && only_gives_type(facts.exprs[index].kind));
            let mut evaluated =
                if is_idle { Evaluated::default() } else { evaluator.evaluate(&facts.exprs[index], results) };
            if self.names_singleton(&facts.exprs[index], &evaluated.value) {
                evaluated.value = self.instance(&evaluated.value);
            }
            if evaluated.value.depth() > Limit::TypeDepth.most() {
                evaluator.inference.is_too_deep = true;
                evaluated.value = Value::default();
            }
            if let Some(stale) = results.get_mut(index) {
                *stale = evaluated;
            } else {
                results.resize_with(index, Evaluated::default);
                results.push(evaluated);
            }
        }
        evaluator.inference
    }

    fn names_singleton(&self, expr: &Expr, value: &Value) -> bool {
        let is_singleton = |&one: &Entity| self.definition(one).is_some_and(|one| one.flags.contains(Flags::SINGLETON));
        matches!(expr.kind, ExprKind::Name(.., spaces) | ExprKind::Member(.., spaces) if spaces.contains(Spaces::VALUE))
            && (value.shape, expr.role) == (Shape::Static, Role::Value)
            && value.entities.iter().all(is_singleton)
    }

    /// The arguments of a call.
    pub(super) fn supplied<'v>(
        &self,
        file: FileId,
        names: u16,
        values: List,
        results: &'v [Evaluated],
    ) -> Supplied<'v> {
        let (facts, table) = (self.facts(file), self.table(file));
        let (names, values) = (&facts.arguments[usize::from(names)], facts.list(values));
        let value = |position: usize| values.get(position).map(|value| &results[value.index()].value);
        let count = names.positional as usize;
        Supplied {
            positional: (0..count).map(value).collect(),
            keywords: names.keywords.iter().zip(count..).map(|(&name, at)| (table.key(name), value(at))).collect(),
            open: names.open,
            is_prefix: false,
            literal: names.literal,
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

    /// A value of the type `ty`.
    pub(super) fn instance(&self, ty: &Value) -> Value {
        let has_instances = |&entity: &Entity| {
            self.definition(entity).is_none_or(|one| !one.kind.is_callable() && one.kind != DefKind::File)
        };
        match ty.shape {
            Shape::Static if ty.entities.iter().all(has_instances) => ty.clone().with_shape(Shape::Instance).inferred(),
            Shape::Foreign | Shape::Missing
                if matches!(ty.label, Label::Function(_) | Label::ThirdParty | Label::Undescribed) =>
            {
                Value::from(Shape::ForeignValue).with_parts(ty.parts().to_vec())
            }
            Shape::Foreign | Shape::Missing | Shape::ForeignValue => ty.clone().with_shape(Shape::ForeignValue),
            Shape::Type => ty.part(0),
            Shape::Null => ty.clone(),
            Shape::Union => Value::union_of(ty.parts().iter().map(|one| self.instance(one))),
            _ => ty.unknown_after(),
        }
    }
}

/// Whether an expression of this kind is no path, and no part of one.
fn only_gives_type(kind: ExprKind) -> bool {
    matches!(kind, ExprKind::Call { .. } | ExprKind::Expected { .. } | ExprKind::Operator(..) | ExprKind::Instance(_))
}

impl Evaluator<'_, '_> {
    /// For each expression, whether it is a part of a receiver whose type chooses among the project's extensions.
    fn deciding_edges(&mut self) -> Vec<bool> {
        let facts = self.facts;
        let mut decisive = vec![false; facts.exprs.len()];
        for (index, expr) in facts.exprs.iter().enumerate().rev() {
            if let ExprKind::Otherwise(member, extension) = expr.kind
                && let ExprKind::Member(..) | ExprKind::Keyword(..) = facts.expr(member).kind
                && let Expr { kind: ExprKind::Name(name, scope, spaces), at, .. } = *facts.expr(extension)
            {
                decisive[index] |= !self.look_up(name, scope, spaces, at).entities.is_empty();
            }
            if decisive[index] {
                facts.for_each_operand(ExprId(index as u32), |operand| decisive[operand.index()] = true);
            }
        }
        decisive
    }

    fn evaluate(&mut self, expr: &Expr, results: &mut [Evaluated]) -> Evaluated {
        let (linker, file) = (self.linker, self.file);
        if !linker.infers(file) && Self::looks_into_value(expr.kind, results) {
            return Evaluated::default();
        }
        match expr.kind {
            ExprKind::Name(name, scope, spaces) => self.name(name, scope, spaces, expr.at),
            ExprKind::Member(of, name, spaces) => self.member(results, of, name, spaces),
            ExprKind::Key(of, name) if self.inference.is_collection(&results[of.index()].value) => {
                self.name(name, ScopeId::FILE, Spaces::VALUE, expr.at)
            }
            ExprKind::Key(of, name) => self.member(results, of, name, Spaces::VALUE),
            ExprKind::Keyword(of, name) => self.keyword(results, of, name),
            ExprKind::Operator(of, operator) => self.inference.operate(operator, &results[of.index()].value),
            ExprKind::Indexed(of, position) => self.inference.indexed(&results[of.index()].value, position as usize),
            ExprKind::Otherwise(first, second) => {
                let extension = linker.choose_extension(&mut self.inference, file, results, (first, second));
                extension.unwrap_or_else(|| self.choose(results, first, second)).into()
            }
            ExprKind::Import(_) | ExprKind::Definition(_) | ExprKind::Scope(_) => {
                match linker.anchor(file, expr.kind) {
                    Some(Value { shape: Shape::Static, entities, .. }) => {
                        self.inference.referring(Found { entities, ..Found::default() }, false, &Value::default())
                    }
                    value => value.unwrap_or_default().into(),
                }
            }
            kind => self.value(kind, results).into(),
        }
    }

    /// Whether it asks something of a value, and so is no path. An operator may still give the type of a literal.
    fn looks_into_value(kind: ExprKind, results: &[Evaluated]) -> bool {
        match kind {
            ExprKind::Member(of, ..) => {
                results[of.index()].value.inferred && results[of.index()].value.shape != Shape::Static
            }
            ExprKind::Operator(_, operator) => !matches!(operator, Operator::Index | Operator::Key),
            ExprKind::Keyword(..) | ExprKind::Item(..) | ExprKind::ParameterOf(..) | ExprKind::FirstKnown(..) => true,
            _ => false,
        }
    }

    /// The value of an expression that refers to no definition by itself.
    fn value(&mut self, kind: ExprKind, results: &[Evaluated]) -> Value {
        let (linker, file, facts, inference) = (self.linker, self.file, self.facts, &mut self.inference);
        let value = |of: ExprId| &results[of.index()].value;
        let values = |list: List| facts.list(list).iter().map(move |&item| value(item));
        let key = |name: Name| linker.table(file).key(name);
        match kind {
            ExprKind::Builtin => Shape::ForeignValue.into(),
            ExprKind::Null => Shape::Null.into(),
            ExprKind::Literal(text) => Value::labelled(Shape::ForeignValue, Label::Literal(key(text) as u32)),
            ExprKind::Call { .. } | ExprKind::Expected { .. } if !linker.infers(file) => Value::default(),
            ExprKind::Call { callee, arguments, values, .. } => {
                inference.call(value(callee), &linker.supplied(file, arguments, values, results))
            }
            ExprKind::Expected { callee, arguments, values, result } => {
                inference.expected(value(callee), &linker.supplied(file, arguments, values, results), value(result))
            }
            ExprKind::SelfType(scope) => inference.own_type(file, scope),
            ExprKind::Super(scope) => linker.super_value(file, scope),
            ExprKind::Instance(of) => {
                linker.instance(value(of)).with_inferred(!matches!(facts.expr(of).kind, ExprKind::SelfType(_)))
            }
            ExprKind::Stored(of) => {
                // A module that was imported into a local is as exact as any other.
                let is_import = matches!(facts.expr(of).kind, ExprKind::Import(_) | ExprKind::SelfType(_));
                value(of).clone().with_inferred(!is_import)
            }
            ExprKind::Either(one, other) => value(one).clone().union(value(other)).inferred(),
            ExprKind::FirstKnown(first, second) => Inference::first_known(value(first), value(second)),
            ExprKind::Constrained { of, is_foreign } => constrained(value(of), is_foreign),
            ExprKind::Applied(generic, arguments) => inference.applied(value(generic), values(arguments)),
            ExprKind::StandardType(name, arguments) => {
                inference.standard_type(key(name), values(arguments).map(|ty| linker.instance(ty)))
            }
            ExprKind::StandardValue(name, held) => {
                linker.instance(&inference.standard_type(key(name), values(held).cloned()))
            }
            ExprKind::TypeParameter(id) => Value::parameter(file, id).type_of(),
            ExprKind::PartOf(ty) => value(ty).clone().into_part_if(true),
            ExprKind::TypeOf(of) => value(of).clone().type_of().inferred(),
            ExprKind::Projection(of, name, spaces) => {
                Value::from(Shape::Projection(file, name, spaces)).with_parts([linker.instance(value(of))]).type_of()
            }
            ExprKind::Tuple(items) => Value::from(Shape::Tuple).with_parts(values(items).cloned()),
            ExprKind::Function(parameters, result) => {
                Value::from(Shape::Function).with_parts(values(parameters).chain([value(result)]).cloned())
            }
            ExprKind::ParameterOf(function, position) => inference.parameter_of(value(function), position as usize),
            ExprKind::ReceiverOf(function) => inference.receiver_of(value(function)),
            ExprKind::Item(of, position) => inference.item(value(of), position as usize),
            ExprKind::Narrowed(of, ty) => inference.narrowed(value(of), value(ty)),
            ExprKind::Excluded(of, ty) => inference.excluded(value(of), value(ty)),
            ExprKind::Discriminated { of, member, literals, equals } => {
                inference.discriminated(value(of), key(member), value(literals), equals)
            }
            anchor => linker.anchor(file, anchor).unwrap_or_default(),
        }
    }

    fn look_up(&mut self, name: Name, scope: ScopeId, spaces: Spaces, at: u32) -> Found {
        let search = &mut self.inference.search;
        match self.nearest[scope.index()] {
            Some(scope) => {
                let entry = self.names.entry((name, scope, spaces));
                entry.or_insert_with(|| search.name(name, scope, spaces, at)).clone()
            }
            None => search.name(name, scope, spaces, at),
        }
    }

    fn name(&mut self, name: Name, scope: ScopeId, spaces: Spaces, at: u32) -> Evaluated {
        let found = self.look_up(name, scope, spaces, at);
        let found = self.linker.fitting_implicit_receivers(&mut self.inference, self.file, scope, found);
        let mut evaluated = self.inference.name(found, self.linker.table(self.file).key(name), scope);
        if let Outcome::Missing { open } = evaluated.outcome
            && self.linker.rules(self.file).parametric_libraries
            && matches!(evaluated.value.label, Label::None | Label::Generated)
            && let Some(value) = self.inference.missing_name(name, scope, spaces, open)
        {
            evaluated.value = value;
        }
        // Only a crate is known to be a library by its bare name.
        if self.linker.rules(self.file).uses_decide_results
            && (evaluated.value.shape, evaluated.value.label) == (Shape::Missing, Label::None)
            && (spaces.contains(Spaces::VALUE) || !self.facts.name(name).starts_with(char::is_lowercase))
        {
            evaluated.value.label = Label::Generated;
        }
        evaluated
    }

    /// Leaves the receiver in `results` as it behaves, which is how references and chains describe it.
    fn member(&mut self, results: &mut [Evaluated], of: ExprId, name: Name, spaces: Spaces) -> Evaluated {
        let (key, operand) =
            (self.linker.table(self.file).key(name), self.facts.expr(self.facts.without_type_arguments(of)));
        if let Some(associated) = self.associated_type(operand, name, spaces) {
            return associated;
        }
        let receiver = &mut results[of.index()].value;
        let is_missing = receiver.shape == Shape::Missing;
        // A namespace that nothing declares is empty, not unknown.
        if is_missing && matches!(operand.kind, ExprKind::Namespace(_)) && operand.role != Role::Type {
            return self.inference.name(Found::default(), key, ScopeId::FILE);
        }
        if !matches!(receiver.shape, Shape::Unknown | Shape::Static | Shape::Foreign | Shape::ForeignValue) {
            *receiver = self.inference.apparent(receiver);
        }
        let mut member = match operand.kind {
            ExprKind::Super(scope) => {
                let this = self.linker.instance(&self.inference.own_type(self.file, scope));
                if receiver.shape == Shape::Unknown && self.linker.rules(self.file).parametric_libraries {
                    return self.inference.member_of_library_base(&this, key);
                }
                self.inference.member_as(receiver, &this, key, spaces)
            }
            _ => self.inference.member(receiver, key, spaces),
        };
        // What is asked of a type or module that the tree lacks is foreign too.
        if is_missing && operand.role == Role::Type {
            member.outcome = Outcome::ForeignReceiver;
        }
        member
    }

    fn keyword(&mut self, results: &mut [Evaluated], of: ExprId, name: Name) -> Evaluated {
        let mut member = self.member(results, of, name, Spaces::all());
        let receiver = &results[of.index()].value;
        let is_constructor = self.linker.rules(self.file).constructors.contains(&self.facts.name(name));
        if receiver.shape == Shape::Static && !is_constructor {
            let key = self.linker.table(self.file).key(name);
            member.targets.retain(|&mut field| self.inference.is_set_by_keyword(receiver, field, key));
        }
        member.outcome = if member.targets.is_empty() { Outcome::Nothing } else { Outcome::Inferred };
        if member.value.shape == Shape::Missing {
            member.value = Value::default();
        }
        member
    }

    /// `Self::Output` in a scope that defines it, whatever other implementations for the same type do.
    fn associated_type(&mut self, of: &Expr, name: Name, spaces: Spaces) -> Option<Evaluated> {
        let (facts, table) = (self.facts, self.linker.table(self.file));
        let ExprKind::SelfType(scope) = of.kind else { return None };
        if facts.scope(scope).implements.is_none() || !spaces.contains(Spaces::TYPE) {
            return None;
        }
        let own = table.definitions(scope, table.key(name)).filter(|&id| facts.definition(id).kind.is_type());
        let entities: Entities = own.map(|id| Entity::Definition(self.file, id)).collect();
        let found = (!entities.is_empty()).then(|| Found { entities, ..Found::default() })?;
        Some(self.inference.referring(found, false, &Value::default()))
    }

    /// The value of an `Otherwise`. The reading of a name that does not count is left with no outcome.
    fn choose(&self, results: &mut [Evaluated], first: ExprId, second: ExprId) -> Value {
        let [first_name, second_name] = [first, second].map(|side| self.facts.without_type_arguments(side).index());
        let is_missing = |index: usize| matches!(results[index].outcome, Outcome::Missing { .. });
        let is_bound = matches!(results[first_name].outcome, Outcome::Exact | Outcome::Inferred | Outcome::Nothing);
        let is_name = results[second_name].outcome != Outcome::Nothing;
        let (outer, inner) = (&results[first_name], &results[second_name]);
        let is_bare = matches!(self.facts.exprs[first_name].kind, ExprKind::Name(..));
        // A lambda's receiver, or the enum of a `switch`, has a member that may hide what the bare name means.
        if is_bare
            && is_name
            && !outer.targets.is_empty()
            && inner.targets.iter().any(|one| !outer.targets.contains(one))
        {
            let is_member = matches!(self.facts.exprs[second_name].kind, ExprKind::Member(..));
            if is_member {
                return inner.value.clone().union(&outer.value);
            }
        }
        // The table describes the function, although the tree lacks it.
        let described = Some(&outer.value).filter(|value| matches!(value.label, Label::Function(_)));
        let described = described.filter(|_| is_bare && inner.targets.is_empty()).cloned();
        if is_name && (is_bound || is_missing(second_name)) {
            results[second_name] = Evaluated::default();
            results[second.index()] = Evaluated::default();
        } else if is_name && is_missing(first_name) {
            results[first_name] = Evaluated::default();
            results[first.index()] = Evaluated::default();
        }
        let [first, second] = [first, second].map(|side| &results[side.index()].value);
        let leads_in = |value: &Value| {
            (value.leads_into_tree() && value.label != Label::Undescribed) || value.is_pending() || value.is_open()
        };
        let is_described = matches!(second.label, Label::Function(_)) && first.shape == Shape::Unknown;
        described.unwrap_or_else(|| {
            if (leads_in(second) || is_described) && !leads_in(first) { second } else { first }.clone()
        })
    }
}
