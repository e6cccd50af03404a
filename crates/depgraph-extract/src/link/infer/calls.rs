//! What a call gives, and what it wants for an argument.

use smallvec::SmallVec;

use super::Inference;
use super::generics::Bindings;
use super::presumed::is_presumed;
use crate::facts::{Arguments, DefId, DefKind, Flags, Passing, Spaces};
use crate::link::signatures::Slot;
use crate::link::tables::{Key, key};
use crate::link::value::{Entities, Entity, Label, Shape, Value, Variable};

/// The arguments of a call. One of which nothing is known is `None`.
#[derive(Clone, Default)]
pub(in crate::link) struct Supplied<'v> {
    pub positional: SmallVec<[Option<&'v Value>; 4]>,
    pub keywords: SmallVec<[(Key, Option<&'v Value>); 2]>,
    /// There may be more, and the positions are not certain.
    pub open: bool,
    /// There may be more, but these are the first.
    pub is_prefix: bool,
    /// They are the fields of a literal.
    pub literal: bool,
}

impl<'v> Supplied<'v> {
    pub(super) fn unknown() -> Self {
        Self { open: true, ..Self::default() }
    }

    pub(super) fn positional(values: &'v [Value]) -> Self {
        Self { positional: values.iter().map(Some).collect(), ..Self::default() }
    }

    pub(in crate::link) fn values(&self) -> impl Iterator<Item = Option<&'v Value>> {
        self.positional.iter().copied().chain(self.keywords.iter().map(|&(_, value)| value))
    }
}

/// One way in which something can be called.
#[derive(Default)]
pub(super) struct Signature {
    /// The function or constructor of the project's that has it.
    pub definition: Option<Entity>,
    /// `None` if they are not known.
    pub parameters: Option<Vec<Slot>>,
    pub result: Value,
    pub bindings: Bindings,
}

impl Signature {
    /// The parameter that each argument fills, if there is one.
    pub(super) fn slots<'s>(&'s self, supplied: &'s Supplied<'_>) -> impl Iterator<Item = Option<&'s Slot>> {
        let all = self.parameters.as_deref().unwrap_or_default();
        let passed = |passing| all.iter().find(move |slot| slot.passing == passing);
        let mut in_order = all.iter().take_while(|slot| matches!(slot.passing, Passing::Positional | Passing::Either));
        let positional = supplied.positional.iter().map(move |_| in_order.next().or_else(|| passed(Passing::Rest)));
        let named = supplied.keywords.iter().map(move |&(name, _)| {
            let is_named =
                |slot: &&Slot| slot.name == name && !matches!(slot.passing, Passing::Rest | Passing::KeywordRest);
            if name == key(Arguments::LAST_PARAMETER) {
                return all.last().filter(|_| all.len() > supplied.positional.len() || passed(Passing::Rest).is_some());
            }
            all.iter().find(is_named).or_else(|| passed(Passing::KeywordRest))
        });
        positional.chain(named)
    }
}

impl Inference<'_, '_> {
    pub(in crate::link) fn call(&mut self, callee: &Value, supplied: &Supplied<'_>) -> Value {
        if let Some(result) = self.fixed_result(callee) {
            return result;
        }
        let callee = self.callable(callee);
        let callee = self.without_hidden_extension(callee, supplied);
        let result = self.for_alternatives(&callee, |this, one| {
            let signatures = this.nested(|this| this.chosen_signatures(one, supplied));
            if signatures.is_empty() {
                let is_parametric = this.rules.parametric_libraries && one.shape != Shape::Null;
                return if is_parametric {
                    this.library_result(one, supplied)
                } else {
                    this.presumed_result(one, supplied).unwrap_or_else(|| this.undescribed_result(one, supplied))
                };
            }
            Value::union_of(signatures.into_iter().map(|mut signature| {
                if signature.result.is_open() {
                    this.infer(&mut signature, supplied, usize::MAX);
                }
                this.substitute(&signature.result, &signature.bindings)
            }))
        });
        self.decided_by(result, supplied).inferred()
    }

    /// The result of the commonest calls, which does not depend on the arguments.
    fn fixed_result(&self, callee: &Value) -> Option<Value> {
        let (Shape::Static, &[entity]) = (callee.shape, &callee.entities[..]) else {
            return matches!(callee.shape, Shape::Unknown | Shape::Pending).then(|| callee.unknown_after());
        };
        let definition = self.linker.definition(entity)?;
        match definition.kind {
            DefKind::Function | DefKind::Method => {
                Some(self.linker.value_of(entity)).filter(|one| !one.is_open()).cloned()
            }
            DefKind::Class if self.linker.generics(entity).is_empty() => Some(self.linker.instance(callee)),
            _ => None,
        }
        .map(Value::inferred)
    }

    /// Calling the type of a type parameter gives a value of that parameter, and not only of its bound.
    fn callable(&mut self, callee: &Value) -> Value {
        if callee.shape == Shape::Type { callee.clone() } else { self.apparent(callee) }
    }

    /// What a library returns is foreign only if nothing else went in, and if the language would need a cast to say
    /// otherwise.
    fn undescribed_result(&self, callee: &Value, supplied: &Supplied<'_>) -> Value {
        let is_foreign = |value: Option<&Value>| value.is_some_and(|value| self.is_wholly_foreign(value));
        if callee.label == Label::Plain {
            Value::plain()
        } else if callee.shape == Shape::Null {
            callee.clone()
        } else if self.rules.typed_libraries && is_foreign(Some(callee)) && supplied.values().all(is_foreign) {
            if supplied.open { Value::default() } else { Shape::ForeignValue.into() }
        } else if self.rules.typed_libraries && supplied.values().flatten().any(Value::is_pending) {
            Shape::Pending.into()
        } else {
            callee.unknown_after()
        }
    }

    /// A value of the type that `callee` wants for its last argument. `result` is what is wanted of the call.
    pub(in crate::link) fn expected(&mut self, callee: &Value, supplied: &Supplied<'_>, result: &Value) -> Value {
        let last = (supplied.positional.len() + supplied.keywords.len()).saturating_sub(1);
        let callee = self.callable(callee);
        if supplied.open {
            return Value::default();
        }
        if let Some(presumed) = self.presumed_argument(&callee, supplied, result) {
            return presumed;
        }
        let so_far = Supplied { open: true, is_prefix: true, ..supplied.clone() };
        self.for_alternatives(&callee, |this, one| {
            let mut wanted = Vec::new();
            for mut signature in this.chosen_signatures(one, &so_far) {
                let Some(ty) = signature.slots(supplied).nth(last).flatten().map(|slot| slot.ty.clone()) else {
                    continue;
                };
                this.infer(&mut signature, supplied, last);
                // What is wanted of the call may be wider than what went in, so it only fills the gaps.
                if result.shape != Shape::Unknown {
                    signature.bindings.fix();
                    this.unify(&signature.result, result, &mut signature.bindings);
                }
                // All that is known of the argument for `F: Fn(A)` is the bound.
                let ty = match ty.shape {
                    Shape::Parameter(variable) if signature.bindings.get(variable).is_none() => {
                        let bound = this.bound(variable).into_part_if(ty.is_part);
                        let is_foreign = |one: &Value| one.shape == Shape::ForeignValue && one.depth() == 0;
                        if bound.alternatives().iter().all(is_foreign) { ty } else { bound }
                    }
                    _ => ty,
                };
                wanted.push(this.substitute(&ty, &signature.bindings));
            }
            if wanted.is_empty() { one.unknown_after() } else { Value::union_of(wanted) }
        })
    }

    /// The parameter that each argument fills, where one function of the project's is called.
    pub(in crate::link) fn parameters_filled(&mut self, callee: &Value, supplied: &Supplied<'_>) -> Vec<Option<Slot>> {
        let signatures =
            if callee.shape == Shape::Static { self.chosen_signatures(callee, supplied) } else { Vec::new() };
        let ([signature], false) = (&signatures[..], supplied.open) else { return Vec::new() };
        let mut bound = |slot: &Slot| Slot { ty: self.substitute(&slot.ty, &signature.bindings), ..slot.clone() };
        signature.slots(supplied).map(|slot| slot.map(&mut bound)).collect()
    }

    /// The parameter at `position` of whatever can be called like `function`.
    pub(in crate::link) fn parameter_of(&mut self, function: &Value, position: usize) -> Value {
        let function = self.apparent(function);
        let parameters = function.alternatives().iter().filter_map(|one| match self.as_function(one) {
            Some(function) => {
                let parameter = function.parts().split_last().and_then(|(_, all)| all.get(position))?;
                Some(if self.is_receiver(parameter) { Value::default() } else { parameter.clone() })
            }
            // Of `string | Handler`, a lambda can only be the second.
            None if self.is_final(one) || one.label == Label::Plain || one.shape == Shape::Instance => None,
            None if self.rules.parametric_libraries && (one.shape, one.label) == (Shape::ForeignValue, Label::None) => {
                Some(self.library_value([one]))
            }
            None if self.rules.uses_decide_results && is_presumed(one) => Some(one.clone()),
            None => Some(one.unknown_after()),
        });
        Value::union_of(parameters.collect::<Vec<_>>())
    }

    /// The value as a [`Shape::Function`], if it can be called in just one way.
    pub(super) fn as_function(&mut self, value: &Value) -> Option<Value> {
        if value.shape == Shape::Function {
            return Some(value.clone());
        }
        let mut signatures = self.nested(|this| this.signatures(value, &Supplied::unknown()));
        let signature = signatures.pop().filter(|_| signatures.is_empty())?;
        let parts = signature.parameters.iter().flatten().map(|slot| &slot.ty).chain([&signature.result]);
        let parts: Vec<Value> = parts.map(|part| self.substitute(part, &signature.bindings)).collect();
        Some(Value::from(Shape::Function).with_parts(parts))
    }

    /// Binds the signature's type parameters from the first `count` arguments.
    fn infer(&mut self, signature: &mut Signature, supplied: &Supplied<'_>, count: usize) {
        let mut bindings = std::mem::take(&mut signature.bindings);
        for (slot, value) in signature.slots(supplied).zip(supplied.values()).take(count).filter(|_| !supplied.open) {
            if let Some(slot) = slot {
                self.unify(&slot.ty, value.unwrap_or(&Value::default()), &mut bindings);
            }
        }
        bindings.erases = true;
        signature.bindings = bindings;
    }

    /// Every way in which a value that is no union can be called. None if that is not known.
    pub(super) fn signatures(&mut self, callee: &Value, supplied: &Supplied<'_>) -> Vec<Signature> {
        match (callee.shape, callee.label) {
            (Shape::Static, _) => {
                callee.entities.iter().flat_map(|&one| self.declared(one, callee, supplied)).collect()
            }
            (Shape::Type, _) => vec![Signature { result: callee.part(0), ..Signature::default() }],
            (Shape::Function, _) => {
                let Some((result, parameters)) = callee.parts().split_last() else { return Vec::new() };
                let slot = |ty: &Value| Slot::new(0, Passing::Positional, true, ty.clone());
                let parameters = Some(parameters.iter().map(slot).collect());
                vec![Signature { parameters, result: result.clone(), ..Signature::default() }]
            }
            (Shape::Foreign | Shape::Missing, Label::Function(position)) => self.standard_signatures(position, callee),
            (Shape::Foreign | Shape::Missing, Label::Type(_)) => self.standard_constructors(callee),
            (Shape::Instance | Shape::ForeignValue, _) => {
                let function = self.function_behind(callee).unwrap_or_default();
                self.nested(|this| this.signatures(&function, supplied))
            }
            _ => Vec::new(),
        }
    }

    /// The project's methods that make an instance callable.
    pub(in crate::link) fn call_operator(&mut self, instance: &Value) -> Entities {
        self.try_operator(instance, key("[call]")).map(|method| method.targets).unwrap_or_default()
    }

    /// What runs when an instance is called: the method for that, or the one that a functional interface requires.
    fn function_behind(&mut self, instance: &Value) -> Option<Value> {
        if let Some(method) = self.try_operator(instance, key("[call]")) {
            return Some(method.value);
        }
        let &[Entity::Definition(file, id)] = &instance.entities[..] else { return None };
        let (facts, ty) = (self.linker.facts(file), self.linker.facts(file).definition(id));
        if ty.value.is_some() {
            return self.find_ancestor(instance, |ancestor| ancestor.shape == Shape::Function);
        }
        if !self.rules.functional_interfaces || ty.kind != DefKind::Interface {
            return None;
        }
        let inside = (id.0 + 1..).map(DefId).zip(&facts.definitions[id.index() + 1..]);
        let mut required = inside.take_while(|(_, one)| one.at < ty.span.end).filter(|(_, one)| {
            Some(one.scope) == ty.body && one.kind == DefKind::Method && one.flags.contains(Flags::DECLARATION)
        });
        let (method, _) = required.next().filter(|_| required.next().is_none())?;
        Some(Value::of(smallvec::smallvec![Entity::Definition(file, method)]).with_parts([instance.clone()]))
    }

    fn declared(&mut self, entity: Entity, callee: &Value, supplied: &Supplied<'_>) -> Vec<Signature> {
        match self.linker.definition(entity).map(|definition| definition.kind) {
            Some(kind) if kind.is_callable() => vec![self.of_function(entity, callee, supplied)],
            Some(kind) if kind.is_type() => self.of_type(&callee.with_entity(entity), supplied),
            // A variant that has fields.
            Some(DefKind::Field) if self.slots_of(entity).is_some() => {
                let result = self.linker.value_of(entity).clone();
                vec![Signature { parameters: self.slots_of(entity), result, ..Signature::default() }]
            }
            None if matches!(entity, Entity::Scope(..)) => {
                vec![Signature { result: self.linker.instance(&callee.with_entity(entity)), ..Signature::default() }]
            }
            _ => vec![Signature::default()],
        }
    }

    pub(super) fn of_function(&mut self, function: Entity, callee: &Value, supplied: &Supplied<'_>) -> Signature {
        let (mut parameters, mut receiver) = (self.slots_of(function), callee.part(0));
        let takes_receiver = self
            .linker
            .definition(function)
            .is_some_and(|definition| definition.kind.is_member() && !definition.flags.contains(Flags::STATIC));
        if self.rules.explicit_receiver && takes_receiver && receiver.shape == Shape::Static {
            let first = supplied.positional.first().copied().flatten();
            receiver = first.map(|first| self.apparent(first)).unwrap_or_default();
            let slot = Slot::new(0, Passing::Positional, false, Value::default());
            if let Some(parameters) = &mut parameters {
                parameters.insert(0, slot);
            }
        }
        if self.declares_receiver(function) {
            match parameters.as_mut().filter(|_| callee.label == Label::Extension) {
                Some(parameters) => drop(parameters.remove(0)),
                None => receiver = Value::default(),
            }
        }
        let mut bindings = self.bind_receiver(function, &receiver);
        for (parameter, argument) in self.linker.generics(function).iter().zip(callee.parts().iter().skip(1)) {
            self.unify(parameter, argument, &mut bindings);
        }
        bindings.fix_known();
        Signature { definition: Some(function), parameters, result: self.linker.value_of(function).clone(), bindings }
    }

    /// Those of its constructors, which all give an instance.
    fn of_type(&mut self, ty: &Value, supplied: &Supplied<'_>) -> Vec<Signature> {
        let (class, mut result) = (ty.entities[0], self.linker.instance(ty));
        let generics = self.linker.generics(class);
        let is_inferred = ty.parts().is_empty() && !generics.is_empty() && !self.is_alias(class);
        if is_inferred {
            result = result.with_parts(generics);
        }
        // What is found out about the constructor's parameters is found out about those of the result.
        let signature = |this: &mut Self, definition: Option<Entity>, mut parameters: Option<Vec<Slot>>, member| {
            let bindings = this.bind_receiver(member, &result);
            parameters.iter_mut().flatten().for_each(|slot| slot.ty = this.substitute(&slot.ty, &bindings));
            Signature { definition, parameters, result: result.clone(), bindings: Bindings::default() }
        };
        if supplied.literal && !supplied.keywords.is_empty() {
            let instance = self.apparent(&result);
            let field = |&(name, _): &(Key, _)| {
                let ty = self.member(&instance, name, Spaces::all()).value;
                Slot::new(name, Passing::Keyword, true, ty)
            };
            let parameters = Some(supplied.keywords.iter().map(field).collect());
            return vec![Signature { parameters, result, ..Signature::default() }];
        }
        let constructors = self.constructors(&[class]);
        if constructors.is_empty() || self.slots_of(class).is_some() {
            return vec![signature(self, None, self.slots_of(class), class)];
        }
        constructors.into_iter().map(|one| signature(self, Some(one), self.slots_of(one), one)).collect()
    }

    /// Whether the argument `name` of a call to `callee` sets `member`, with no constructor of the project's between.
    pub(in crate::link) fn is_set_by_keyword(&mut self, callee: &Value, member: Entity, name: Key) -> bool {
        let is_field = self.linker.definition(member).is_some_and(|one| one.kind == DefKind::Field);
        let is_class = |&one: &Entity| self.linker.definition(one).is_some_and(|one| one.kind.is_type());
        is_field
            && callee.entities.iter().all(is_class)
            && !self
                .constructors(&callee.entities)
                .into_iter()
                .filter_map(|one| self.slots_of(one))
                .flatten()
                .any(|slot| slot.name == name)
    }

    /// What runs when one of the classes is called.
    pub(in crate::link) fn constructors(&mut self, classes: &[Entity]) -> Entities {
        let names = self.rules.constructors.iter();
        names.flat_map(|name| self.search.settled_member(classes, key(name), Spaces::all()).entities).collect()
    }

    pub(super) fn slots_of(&self, function: Entity) -> Option<Vec<Slot>> {
        let Entity::Definition(file, id) = function else { return None };
        let (facts, table) = (self.linker.facts(file), self.linker.table(file));
        let definition = facts.definition(id);
        let slots = facts.parameters_of(definition).iter().map(|parameter| Slot {
            name: table.key(parameter.name),
            passing: parameter.passing,
            optional: parameter.optional,
            ty: parameter.ty.map(|ty| self.linker.declared(file, ty)).unwrap_or_default(),
            written: parameter.ty.map(|ty| (file, ty)),
        });
        (definition.parameters.is_some() && self.linker.overloads.of(function).is_none()).then(|| slots.collect())
    }

    fn standard_signatures(&mut self, function: u16, callee: &Value) -> Vec<Signature> {
        let (table, owner) = (self.table, callee.part(0));
        let variables = table.type_of(owner.label).map_or(&[][..], |ty| &ty.variables);
        let mut bindings = self.bind_arguments(variables, owner.parts());
        bindings.add(Variable::Receiver, &callee.part(1));
        for (&letter, argument) in b"XYZ".iter().zip(callee.parts().iter().skip(2)) {
            bindings.add(Variable::Standard(letter), argument);
            bindings.fix();
        }
        let signatures = table.function(function).iter().map(|one| Signature {
            definition: None,
            parameters: Some(one.parameters.clone()),
            result: one.result.clone(),
            bindings: bindings.clone(),
        });
        signatures.collect()
    }

    fn standard_constructors(&mut self, ty: &Value) -> Vec<Signature> {
        let instance = self.linker.instance(ty);
        let own = self.table.type_of(ty.label).and_then(|listed| listed.members.get(&key("[new]")));
        match own.filter(|_| ty.parts().is_empty()) {
            Some(&crate::link::signatures::StandardMember::Function(position)) => {
                self.standard_signatures(position, &Value::default())
            }
            _ => vec![Signature { result: self.with_unknown_arguments(instance), ..Signature::default() }],
        }
    }
}
