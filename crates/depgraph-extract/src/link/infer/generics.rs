//! Binds type parameters, to given arguments or to what fits a value, and puts the bindings into a type.

use smallvec::SmallVec;

use super::Inference;
use crate::facts::Spaces;
use crate::link::value::{Entity, Label, Shape, Value, Variable};

#[derive(Clone, Default)]
pub(super) struct Bindings {
    values: SmallVec<[(Variable, Value); 2]>,
    /// How many of the first values are given, so that no argument changes them.
    fixed: usize,
    /// The type whose `this` is bound, and the receiver that it is bound to.
    receiver: Option<Box<(Entity, Value)>>,
    /// Whether something that could bind a parameter waits for a later round.
    pub is_pending: bool,
    /// Whether a parameter that is not bound gives way to its bound, as it does once a call has been applied.
    pub erases: bool,
}

impl Bindings {
    pub(super) fn get(&self, variable: Variable) -> Option<&Value> {
        self.values.iter().find(|(bound, _)| *bound == variable).map(|(_, value)| value)
    }

    /// Adds a value that the variable may have. Says whether it is the first.
    pub(super) fn add(&mut self, variable: Variable, value: &Value) -> bool {
        let Some(position) = self.values.iter().position(|(bound, _)| *bound == variable) else {
            self.values.push((variable, value.clone()));
            return true;
        };
        if position >= self.fixed {
            self.values[position].1 = self.values[position].1.clone().union(value);
        }
        false
    }

    pub(super) fn fix(&mut self) {
        self.fixed = self.values.len();
    }

    /// Fixes what is known so far, and leaves the rest to the arguments.
    pub(super) fn fix_known(&mut self) {
        let guessed = self.values.drain(self.fixed..).filter(|(_, value)| value.shape != Shape::Unknown);
        let guessed: SmallVec<[_; 2]> = guessed.collect();
        self.values.extend(guessed);
        self.fix();
    }

    /// Says that each parameter in `pattern` may be anything.
    fn give_up(&mut self, pattern: &Value) {
        if let Shape::Parameter(variable) = pattern.shape {
            self.add(variable, &Value::default());
        }
        pattern.parts().iter().filter(|part| part.is_open()).for_each(|part| self.give_up(part));
    }
}

impl Inference<'_, '_> {
    /// Binds parameters to arguments by position. One that gets none has its default.
    pub(super) fn bind_arguments(&mut self, parameters: &[Value], arguments: &[Value]) -> Bindings {
        let mut bindings = Bindings::default();
        for (position, parameter) in parameters.iter().enumerate() {
            let argument = arguments.get(position).cloned().unwrap_or_else(|| self.default_of(parameter, &bindings));
            self.unify(parameter, &argument, &mut bindings);
        }
        bindings.fix();
        bindings
    }

    fn default_of(&mut self, parameter: &Value, earlier: &Bindings) -> Value {
        let Shape::Parameter(Variable::Declared(file, id)) = parameter.shape else { return Value::default() };
        let Some(default) = self.linker.facts(file).type_parameters[id.index()].default else {
            return Value::default();
        };
        self.substitute(&self.linker.declared(file, default), earlier)
    }

    /// The instance with an argument for each parameter of its type.
    fn with_default_arguments(&mut self, value: &Value) -> Value {
        let generics = value.entities.first().map(|&ty| self.linker.generics(ty)).unwrap_or_default();
        if generics.len() <= value.parts().len() {
            return value.clone();
        }
        let bindings = self.bind_arguments(&generics, value.parts());
        value.clone().with_parts(generics.iter().map(|parameter| self.substitute(parameter, &bindings)))
    }

    /// What the parameters of the type that owns `member` are, when it is asked of `receiver`.
    pub(super) fn bind_receiver(&mut self, member: Entity, receiver: &Value) -> Bindings {
        let Some(owner) = self.owner_of(member) else { return Bindings::default() };
        let is_static = receiver.shape == Shape::Static;
        let instance = if is_static { self.linker.instance(receiver) } else { receiver.clone() };
        let is_owner = instance.entities == owner.entities;
        // The call infers the arguments that `Stack::new(a)` leaves out.
        if receiver.shape == Shape::Unknown || (is_static && is_owner && receiver.parts().is_empty()) {
            return Bindings { is_pending: owner.is_pending(), ..Bindings::default() };
        }
        let mut bindings = Bindings::default();
        if owner.shape != Shape::Instance {
            self.unify(&owner, &instance, &mut bindings);
        } else if !owner.parts().is_empty() {
            bindings = self.bind_owner(&owner, &instance);
        }
        bindings.fix();
        bindings.is_pending |= owner.is_pending();
        if matches!(instance.shape, Shape::Instance | Shape::Union) {
            bindings.receiver = owner.entities.first().map(|&ty| Box::new((self.linker.identity(ty), instance)));
        }
        bindings
    }

    /// Each type that `instance` may have gives `owner` arguments of its own.
    fn bind_owner(&mut self, owner: &Value, instance: &Value) -> Bindings {
        let mut joined = Bindings::default();
        for one in instance.split() {
            let Some(ancestor) = self.upcast(&one, owner) else { continue };
            let own = self.bind_arguments(owner.parts(), ancestor.parts());
            joined.is_pending |= own.is_pending;
            own.values.iter().for_each(|(variable, value)| _ = joined.add(*variable, value));
        }
        if joined.values.is_empty() {
            joined.give_up(owner);
        }
        joined
    }

    /// An instance of the type that a member or an extension belongs to, with the parameters that it may mention.
    pub(super) fn owner_of(&self, member: Entity) -> Option<Value> {
        let Entity::Definition(file, id) = member else { return None };
        let facts = self.linker.facts(file);
        if let Some(extended) = self.linker.extended_type(member) {
            return Some(self.linker.declared(file, extended));
        }
        let scope = facts.definition(id).scope;
        let is_member = facts.is_type_body(scope) || facts.scope(scope).extends.is_some();
        is_member.then(|| self.linker.instance(&self.own_type(file, scope)))
    }

    /// Binds the parameters in `pattern` so that `actual` is a value of it.
    pub(super) fn unify(&mut self, pattern: &Value, actual: &Value, bindings: &mut Bindings) {
        if pattern.is_pending() || (pattern.is_open() && actual.shape == Shape::Pending) {
            bindings.is_pending = true;
            return;
        }
        if !pattern.is_open() || actual.shape == Shape::Null {
            return;
        }
        if let Shape::Parameter(variable) = pattern.shape {
            // The bound may mention further parameters: the result of `F: Fn() -> U`.
            if bindings.add(variable, actual) && actual.shape != Shape::Unknown {
                let bound = self.bound(variable);
                self.nested(|this| this.unify_structure(&bound, actual, bindings));
            }
        } else if !self.nested(|this| this.unify_structure(pattern, actual, bindings)) {
            bindings.give_up(pattern);
        }
    }

    /// Says whether `actual` is built like `pattern`.
    fn unify_structure(&mut self, pattern: &Value, actual: &Value, bindings: &mut Bindings) -> bool {
        if !pattern.is_open() {
            bindings.is_pending |= pattern.is_pending();
            return false;
        }
        if pattern.shape == Shape::Instance && actual.shape == Shape::Instance && pattern.entities == actual.entities {
            self.unify_parts(pattern, actual, bindings);
            return true;
        }
        if matches!(pattern.shape, Shape::Projection(..)) {
            return true;
        }
        let pattern = self.expanded(pattern);
        if matches!(pattern.shape, Shape::Parameter(_) | Shape::Pending) {
            self.unify(&pattern, actual, bindings);
            return true;
        }
        let actual = if pattern.shape == Shape::Union { self.expanded(actual) } else { self.apparent(actual) };
        bindings.is_pending |= actual.shape == Shape::Pending;
        let mut fits = true;
        // The overloads of a function stay together, but each class has supertypes of its own.
        let is_split = actual.alternatives().iter().all(|one| one.shape != Shape::Static);
        let alternatives = if is_split { actual.split().collect() } else { actual.alternatives().to_vec() };
        for one in alternatives.iter().filter(|one| one.shape != Shape::Null) {
            fits &= match pattern.shape {
                Shape::Union => self.unify_union(&pattern, one, bindings),
                _ => self.unify_alternative(&pattern, one, bindings),
            };
        }
        fits
    }

    /// In `T | Promise<T>`, the bare parameter takes what fits no other alternative.
    fn unify_union(&mut self, pattern: &Value, actual: &Value, bindings: &mut Bindings) -> bool {
        let is_bare = |one: &&Value| matches!(one.shape, Shape::Parameter(_));
        let mut built = pattern.parts().iter().filter(|one| !is_bare(one));
        if built.any(|one| self.nested(|this| this.unify_structure(one, actual, bindings))) {
            return true;
        }
        pattern.parts().iter().filter(is_bare).for_each(|bare| self.unify(bare, actual, bindings));
        pattern.parts().iter().any(|one| is_bare(&one))
    }

    fn unify_alternative(&mut self, pattern: &Value, actual: &Value, bindings: &mut Bindings) -> bool {
        match (pattern.shape, actual.shape) {
            (_, Shape::Unknown | Shape::Missing) => false,
            (Shape::Tuple, Shape::Tuple) => {
                self.unify_parts(pattern, actual, bindings);
                true
            }
            (Shape::Type | Shape::Static, Shape::Static | Shape::Foreign | Shape::Type) => {
                self.unify(&self.linker.instance(pattern), &self.linker.instance(actual), bindings);
                true
            }
            (Shape::Function, _) | (_, Shape::Function | Shape::Static) => {
                self.unify_function(pattern, actual, bindings)
            }
            (Shape::Instance | Shape::ForeignValue, _) => match self.upcast(actual, pattern) {
                Some(ancestor) => {
                    self.unify_parts(pattern, &ancestor, bindings);
                    true
                }
                None => self.unify_iterable(pattern, actual, bindings) || self.unify_members(pattern, actual, bindings),
            },
            _ => false,
        }
    }

    fn unify_parts(&mut self, pattern: &Value, actual: &Value, bindings: &mut Bindings) {
        let actual = self.with_default_arguments(actual);
        for (position, part) in pattern.parts().iter().enumerate() {
            self.unify(part, &actual.part(position), bindings);
        }
    }

    /// A project's type can be iterated over without naming the library's type for that.
    fn unify_iterable(&mut self, pattern: &Value, actual: &Value, bindings: &mut Bindings) -> bool {
        if !matches!((pattern.label, actual.shape), (Label::Type(_), Shape::Instance)) || pattern.parts().len() != 1 {
            return false;
        }
        let (wanted, given) = (self.element(pattern), self.element(actual));
        let fits = wanted.is_open() && given.shape != Shape::Unknown;
        if fits {
            self.unify(&wanted, &given, bindings);
        }
        fits
    }

    /// Compares the members of a structural interface with those of a value that does not name it.
    fn unify_members(&mut self, pattern: &Value, actual: &Value, bindings: &mut Bindings) -> bool {
        let (&[interface], Shape::Instance) = (&pattern.entities[..], actual.shape) else { return false };
        let mut fits = false;
        for &name in self.linker.required_by(interface) {
            let given = self.member(actual, name, Spaces::all());
            if given.targets.is_empty() {
                return false;
            }
            let wanted = self.member(pattern, name, Spaces::all()).value;
            fits = true;
            if wanted.shape != Shape::Static {
                self.unify(&wanted, &given.value, bindings);
            }
        }
        self.unify_function(pattern, actual, bindings) || fits
    }

    /// Calls `actual` as `pattern` would be called, and compares the results.
    fn unify_function(&mut self, pattern: &Value, actual: &Value, bindings: &mut Bindings) -> bool {
        let Some(wanted) = self.as_function(pattern) else { return false };
        let Some((result, parameters)) = wanted.parts().split_last() else { return false };
        if actual.shape == Shape::Function {
            let declared = actual.parts().split_last().map_or(&[][..], |(_, declared)| declared);
            for (parameter, declared) in parameters.iter().zip(declared).filter(|(_, one)| one.shape != Shape::Unknown)
            {
                if !matches!(parameter.shape, Shape::Parameter(variable) if bindings.get(variable).is_some()) {
                    self.unify(parameter, declared, bindings);
                }
            }
        }
        let erasing = Bindings { erases: true, ..bindings.clone() };
        let arguments: Vec<Value> = parameters.iter().map(|one| self.substitute(one, &erasing)).collect();
        let given = self.call(actual, &super::Supplied::positional(&arguments));
        self.unify(result, &given, bindings);
        given.shape != Shape::Unknown || actual.shape == Shape::Function
    }

    pub(super) fn substitute(&mut self, value: &Value, bindings: &Bindings) -> Value {
        if !value.is_open() {
            return value.clone();
        }
        if bindings.is_pending {
            return Shape::Pending.into();
        }
        if let Some((owner, receiver)) = bindings.receiver.as_deref().filter(|_| value.is_self)
            && value.entities.iter().any(|&ty| self.linker.identity(ty) == *owner)
        {
            let receiver = receiver.clone().into_part_if(value.is_part);
            return if value.shape == Shape::Static { receiver.type_of() } else { receiver };
        }
        match value.shape {
            Shape::Parameter(variable) => match bindings.get(variable) {
                Some(bound) if bound.shape != Shape::Unknown => bound.clone(),
                None if !bindings.erases => value.clone(),
                _ => self.erased(variable, bindings),
            }
            .into_part_if(value.is_part),
            Shape::Union => self.for_alternatives(value, |this, one| this.substitute(one, bindings)),
            Shape::Type => self.substitute(&value.part(0), bindings).type_of(),
            _ => {
                let mut substituted = value.clone();
                substituted.is_self &= !bindings.erases;
                substituted.with_parts(value.parts().iter().map(|part| self.substitute(part, bindings)))
            }
        }
    }

    /// What is known of a parameter whose argument is not. A foreign bound would hide a project's type behind it.
    fn erased(&self, variable: Variable, bindings: &Bindings) -> Value {
        let mut bound = self.bound(variable);
        if let Shape::Parameter(outer) = bound.shape {
            bound = bindings.get(outer).cloned().unwrap_or_default();
        }
        match bound.shape {
            Shape::ForeignValue if self.is_final(&bound) && bound.parts().is_empty() => bound,
            Shape::Instance if bound.is_open() => {
                let unknown = vec![Value::default(); bound.parts().len()];
                bound.with_parts(unknown)
            }
            Shape::Instance | Shape::Pending => bound,
            _ => Value::default(),
        }
    }
}
