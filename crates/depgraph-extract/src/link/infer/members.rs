//! What a name or a member refers to, and the value that reading it gives.

use super::Inference;
use crate::facts::{DefKind, Flags, ScopeId, ScopeKind, Spaces};
use crate::link::evaluated::{Evaluated, Outcome};
use crate::link::lookup::Found;
use crate::link::signatures::StandardMember;
use crate::link::tables::{Key, key};
use crate::link::value::{Entities, Entity, Label, Shape, Value, Variable};

/// The entry of the table with the members of every function.
const FUNCTION_TYPE: &str = "[function]";

impl Inference<'_, '_> {
    /// A bare name in `scope`, which may be a member of a type around it.
    pub(in crate::link) fn name(&mut self, found: Found, key: Key, scope: ScopeId) -> Evaluated {
        let found = self.without_interface_members(found);
        let is_generic = found.entities.iter().any(|&entity| self.is_generic(entity));
        let receiver = is_generic.then(|| self.implicit_receiver(found.entities[0], scope)).flatten();
        let mut evaluated = self.referring(found, false, &receiver.unwrap_or_default());
        evaluated.value = self.described(evaluated.value, key);
        evaluated
    }

    /// What is found in a class, without what only its interfaces declare, where the language does not inherit that.
    fn without_interface_members(&self, mut found: Found) -> Found {
        if !self.rules.classes_hide_interfaces || found.entities.len() < 2 {
            return found;
        }
        let is_member_of = |member: Entity, kind: DefKind| {
            let Entity::Definition(file, id) = member else { return false };
            let (facts, member) = (self.linker.facts(file), self.linker.facts(file).definition(id));
            !member.flags.contains(Flags::STATIC)
                && member.kind.is_member()
                && facts.scope(member.scope).owner.is_some_and(|owner| facts.definition(owner).kind == kind)
        };
        if found.entities.iter().any(|&one| is_member_of(one, DefKind::Class)) {
            found.entities.retain(|&mut one| !is_member_of(one, DefKind::Interface));
        }
        found
    }

    fn implicit_receiver(&mut self, member: Entity, scope: ScopeId) -> Option<Value> {
        let (facts, owner) = (self.linker.facts(self.file), self.owner_of(member)?);
        let around = std::iter::successors(Some(scope), |&id| facts.scope(id).parent);
        around.filter(|&id| facts.scope(id).kind == ScopeKind::OpenType).find_map(|id| {
            let this = self.linker.instance(&self.own_type(self.file, id));
            self.upcast(&this, &owner).map(|_| this)
        })
    }

    /// Gives something foreign the label that the table has for its name.
    fn described(&self, mut value: Value, name: Key) -> Value {
        if matches!(value.shape, Shape::Foreign | Shape::Missing) && value.label == Label::None {
            value.label = self.table.label(name);
            let may_be_generated = self.rules.parametric_libraries && !self.rules.missing_types_are_foreign;
            if may_be_generated && (value.shape, value.label) == (Shape::Missing, Label::None) {
                value.label = Label::Generated;
            }
        }
        value
    }

    /// A member of a receiver that is [`apparent`](Self::apparent).
    pub(in crate::link) fn member(&mut self, receiver: &Value, key: Key, spaces: Spaces) -> Evaluated {
        self.member_as(receiver, receiver, key, spaces)
    }

    /// A member that is looked for in `searched` and used on `receiver`. They differ for `super`.
    pub(in crate::link) fn member_as(
        &mut self,
        searched: &Value,
        receiver: &Value,
        key: Key,
        spaces: Spaces,
    ) -> Evaluated {
        if let Some(member) =
            self.rules.parametric_libraries.then(|| self.library_member(searched, key, spaces)).flatten()
        {
            return member;
        }
        let unresolved = |value: Value, outcome| Evaluated { value, targets: Entities::new(), outcome };
        match searched.shape {
            Shape::Static | Shape::Instance => {
                let mut found = self.search.settled_member(&searched.entities, key, spaces);
                // A use that names no member, and so looks in all spaces, may go through an interface.
                if searched.entities.len() == 1 && spaces != Spaces::all() {
                    found = self.without_interface_members(found);
                }
                if found.is_empty()
                    && searched.shape == Shape::Instance
                    && let Some(evaluated) = self.inherited_or_dereferenced(receiver, key, spaces)
                {
                    return evaluated;
                }
                if found.is_empty()
                    && searched.shape == Shape::Static
                    && self.rules.explicit_receiver
                    && let Some(evaluated) = self.static_from_library(searched, key)
                {
                    return evaluated;
                }
                let mut evaluated = self.referring(found, searched.inferred, receiver);
                if searched.shape == Shape::Instance && evaluated.value.shape == Shape::Missing {
                    evaluated.value = self.served_for_missing(receiver);
                    // A subtype of a type that has a name may still define it.
                    if searched.entities.iter().any(|ty| !matches!(ty, Entity::Scope(..))) {
                        evaluated.value = evaluated.value.union(&Value::default());
                    }
                }
                evaluated.value = self.described(evaluated.value, key);
                if self.rules.uses_decide_results
                    && (evaluated.value.shape, evaluated.value.label) == (Shape::Missing, Label::None)
                {
                    evaluated.value.label = Label::Generated;
                }
                evaluated
            }
            Shape::Union => self.member_of_union(searched, key, spaces),
            Shape::Foreign | Shape::Missing => self.member_of_foreign_name(searched, key),
            Shape::ForeignValue | Shape::Tuple => self
                .inherited_or_dereferenced(searched, key, spaces)
                .unwrap_or_else(|| unresolved(self.undescribed_member(searched, key), Outcome::ForeignReceiver)),
            _ => match self.function_type(searched).and_then(|ty| self.standard_member(&ty, key)) {
                Some(value) => unresolved(value, Outcome::ForeignReceiver),
                None => unresolved(searched.unknown_after(), Outcome::UnknownReceiver),
            },
        }
    }

    /// The table's type for `value`, if that is a function and the table says what members functions have.
    fn function_type(&self, value: &Value) -> Option<Value> {
        let label = (value.shape == Shape::Function).then(|| self.table.label(key(FUNCTION_TYPE)))?;
        (label != Label::None).then(|| Value::labelled(Shape::ForeignValue, label))
    }

    /// What a method such as `__getattr__` gives for a member that the type lacks. It does not stand in for itself.
    fn served_for_missing(&mut self, receiver: &Value) -> Value {
        if std::mem::replace(&mut self.is_serving_missing, true) {
            return Value::default();
        }
        let served = self.nested(|this| this.try_operator(receiver, key("[missing]")));
        self.is_serving_missing = false;
        served.map(|served| served.value).unwrap_or_default()
    }

    /// A member that the table describes, or one of what the receiver points to.
    fn inherited_or_dereferenced(&mut self, receiver: &Value, key: Key, spaces: Spaces) -> Option<Evaluated> {
        // A pointer's method does not hide a field of what it points to.
        let is_field = self.table.dereferences && !spaces.contains(Spaces::VALUE);
        match self.standard_member(receiver, key) {
            Some(value) if !(is_field && matches!(value.label, Label::Function(_))) => {
                Some(Evaluated { value, targets: Entities::new(), outcome: Outcome::ForeignReceiver })
            }
            _ => self.member_beyond(receiver, key, spaces),
        }
    }

    fn undescribed_member(&mut self, receiver: &Value, name: Key) -> Value {
        let is_plain = matches!(receiver.label, Label::Plain | Label::Literal(_));
        // A library's generic type may have the name of a plain one in the table.
        let is_namesake =
            self.table.type_of(receiver.label).is_some_and(|ty| ty.variables.len() < receiver.parts().len());
        match self
            .standard_member(receiver, key("*"))
            .filter(|_| !is_namesake)
            .or_else(|| self.any_unlisted_member(receiver))
        {
            Some(value) => value,
            None if is_plain => Value::plain(),
            None if self.rules.typed_libraries && self.is_wholly_foreign(receiver) => Shape::ForeignValue.into(),
            None => self.presumed_member(receiver, name).unwrap_or_else(|| receiver.unknown_after()),
        }
    }

    /// A member of a module or type from outside the tree, which is of the same kind.
    fn member_of_foreign_name(&mut self, receiver: &Value, name: Key) -> Evaluated {
        // What the table lists as a function may be read as a property, which has another type.
        if matches!(receiver.label, Label::Function(_)) {
            return Evaluated { value: Value::default(), targets: Entities::new(), outcome: Outcome::UnknownReceiver };
        }
        let instance = self.linker.instance(receiver);
        let listed = self.standard_member(&instance, name).or_else(|| self.standard_member(&instance, key("*")));
        let is_unlisted = (receiver.label, self.table.label(name), receiver.depth()) == (Label::None, Label::None, 0);
        let listed = listed.or_else(|| is_unlisted.then(|| self.any_unlisted_member(receiver))?);
        let value = match listed {
            // The arguments that are not written are inferred by the call.
            Some(mut function) if matches!(function.label, Label::Function(_)) => {
                function.shape = receiver.shape;
                if receiver.parts().is_empty() { function.with_parts([]) } else { function }
            }
            Some(field) if receiver.shape == Shape::Foreign => field,
            Some(field) if field.label == Label::Plain => Value::labelled(receiver.shape, Label::Plain),
            _ if matches!(receiver.label, Label::ThirdParty | Label::Plain) => {
                Value::labelled(receiver.shape, receiver.label)
            }
            _ if self.may_be_own(receiver, name) => Value::labelled(receiver.shape, Label::Generated),
            // What a generic type makes may be one of its arguments.
            _ if !receiver.parts().is_empty() => Value::from(receiver.shape).with_parts([Value::default()]),
            _ => self.described(receiver.shape.into(), name),
        };
        let is_foreign = receiver.shape == Shape::Foreign || !matches!(receiver.label, Label::None | Label::Generated);
        let outcome = if is_foreign { Outcome::ForeignReceiver } else { Outcome::UnknownReceiver };
        Evaluated { value, targets: Entities::new(), outcome }
    }

    /// What the table says of a member of `receiver`, or of the nearest of its supertypes.
    pub(super) fn standard_member(&mut self, receiver: &Value, name: Key) -> Option<Value> {
        if receiver.shape == Shape::Instance && !receiver.entities.iter().any(|&ty| self.linker.has_standard_base(ty)) {
            return None;
        }
        if receiver.shape == Shape::ForeignValue
            && !matches!(receiver.label, Label::Literal(_))
            && !self.is_listed(receiver.label, name)
        {
            return None;
        }
        let table = self.table;
        let listed = |value: &Value| table.type_of(value.label).and_then(|ty| Some((ty, ty.members.get(&name)?)));
        let owner = self.find_ancestor(receiver, |ancestor| listed(ancestor).is_some())?;
        Some(match listed(&owner)? {
            (_, &StandardMember::Function(position)) => {
                Value::labelled(Shape::Foreign, Label::Function(position)).with_parts([owner, receiver.clone()])
            }
            (_, StandardMember::Field(field)) if !field.is_open() => field.clone(),
            (ty, StandardMember::Field(field)) => {
                let mut bindings = self.bind_arguments(&ty.variables, owner.parts());
                bindings.add(Variable::Receiver, receiver);
                bindings.erases = true;
                self.substitute(field, &bindings)
            }
        })
    }

    /// The member of each alternative that has one. A test has mostly ruled out the others.
    fn member_of_union(&mut self, union: &Value, key: Key, spaces: Spaces) -> Evaluated {
        let (mut values, mut targets) = (Vec::new(), Entities::new());
        let (mut is_unknown, mut is_missing, mut is_described) = (false, false, false);
        for alternative in union.parts() {
            let function = self.function_type(alternative);
            let alternative = function.as_ref().unwrap_or(alternative);
            let member = self.member(alternative, key, spaces);
            match member.outcome {
                Outcome::Missing { .. } => is_missing = true,
                // A function may have been given further members.
                _ if function.is_some() && !self.is_listed(alternative.label, key) => is_missing = true,
                Outcome::ForeignReceiver
                    if self.standard_member(alternative, key).is_none() && self.pointee(alternative).is_none() => {}
                outcome => {
                    is_unknown |= matches!(outcome, Outcome::UnknownReceiver | Outcome::Partly);
                    is_described = true;
                    values.push(member.value);
                    targets.extend(member.targets);
                }
            }
        }
        targets.sort_unstable();
        targets.dedup();
        let outcome = match (targets.is_empty(), is_unknown) {
            (false, false) => Outcome::Inferred,
            (false, true) => Outcome::Partly,
            (true, false) if is_described || !is_missing => Outcome::ForeignReceiver,
            (true, _) => Outcome::UnknownReceiver,
        };
        Evaluated { value: Value::union_of(values).inferred(), targets, outcome }
    }

    /// A value of the type of a member: `T["name"]`, or `T::Item`.
    pub(super) fn projected(&mut self, of: &Value, key: Key, spaces: Spaces) -> Value {
        let receiver = self.apparent(of);
        let member = self.member(&receiver, key, spaces);
        let associated = |&one: &Entity| self.linker.definition(one).is_some_and(|one| one.kind.is_type());
        match member.targets.iter().copied().find(associated).filter(|_| spaces == Spaces::TYPE) {
            Some(ty) => {
                let bindings = self.bind_receiver(ty, &receiver);
                let meant = self.expanded(&Value::instance_of(ty));
                let is_bound = self.linker.definition(ty).is_some_and(|one| one.flags.contains(Flags::REQUIRED));
                // A foreign bound would hide the project's type behind it.
                let says_nothing = is_bound && meant.depth() == 0 && !meant.leads_into_tree() && !meant.is_pending();
                if says_nothing { Value::default() } else { self.substitute(&meant, &bindings) }
            }
            None => member.value,
        }
    }

    /// The result of a name or member that was looked up, on a receiver that may be unknown.
    pub(in crate::link) fn referring(&mut self, found: Found, inferred: bool, receiver: &Value) -> Evaluated {
        if found.entities.is_empty() {
            let outcome = if found.is_empty() { Outcome::Missing { open: found.open } } else { Outcome::Nothing };
            return Evaluated { value: found.into_value(), targets: Entities::new(), outcome };
        }
        let themselves: Entities = found.entities.iter().copied().filter(|&one| !self.is_read(one)).collect();
        let value = if themselves.is_empty() {
            Value::union_of(found.entities.iter().map(|&variable| self.content(variable, receiver))).inferred()
        } else {
            let is_method = |&one: &Entity| self.linker.definition(one).is_some_and(|one| one.kind.is_callable());
            let keeps_receiver =
                matches!(receiver.shape, Shape::Instance | Shape::Static | Shape::ForeignValue | Shape::Union)
                    && themselves.iter().all(is_method)
                    && themselves.iter().any(|&one| self.is_generic(one));
            let value = Value::of(themselves).with_inferred(inferred);
            if keeps_receiver { value.with_parts([receiver.clone()]) } else { value }
        };
        Evaluated { value, targets: found.entities, outcome: if inferred { Outcome::Inferred } else { Outcome::Exact } }
    }

    /// Whether naming it gives what it holds. A variable with members of its own, an object literal, is itself.
    fn is_read(&self, entity: Entity) -> bool {
        let Entity::Definition(file, id) = entity else { return false };
        let (facts, definition) = (self.linker.facts(file), self.linker.facts(file).definition(id));
        let is_variable = matches!(definition.kind, DefKind::Variable | DefKind::Field)
            && definition.body.is_none_or(|body| !facts.is_type_body(body));
        is_variable || definition.flags.contains(Flags::GETTER)
    }

    fn content(&mut self, variable: Entity, receiver: &Value) -> Value {
        let content = self.linker.value_of(variable);
        if !content.is_open() {
            return content.clone();
        }
        let bindings = self.bind_receiver(variable, receiver);
        self.substitute(content, &bindings)
    }

    /// Whether what it holds, takes or returns may depend on its receiver.
    pub(super) fn is_generic(&self, entity: Entity) -> bool {
        let Entity::Definition(file, id) = entity else { return false };
        let (facts, value) = (self.linker.facts(file), self.linker.value_of(entity));
        let is_open = |value: &Value| value.is_open() || value.is_pending();
        let mut parameters = facts.parameters_of(facts.definition(id)).iter().filter_map(|parameter| parameter.ty);
        is_open(value) || parameters.any(|ty| is_open(&self.linker.declared(file, ty)))
    }
}
