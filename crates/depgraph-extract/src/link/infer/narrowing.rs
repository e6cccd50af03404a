//! What is left of a value's type after a test.

use super::Inference;
use super::subtypes::Fit;
use crate::facts::Spaces;
use crate::link::tables::Key;
use crate::link::value::{Label, Shape, Value};

impl Inference<'_, '_> {
    /// `value`, where it is known to be of the type `ty`.
    pub(in crate::link) fn narrowed(&mut self, value: &Value, ty: &Value) -> Value {
        let (value, tested) = (self.apparent(value), self.tested(ty));
        if value.is_pending() || tested.is_pending() {
            return Shape::Pending.into();
        }
        let mut left = Vec::new();
        for wanted in tested.split() {
            let before = left.len();
            for one in value.split() {
                // A library's type says less than that the value may be of a project's subtype of it.
                let says_more = wanted.shape == Shape::Instance || self.is_final(&wanted);
                match self.fit(&wanted.clone().with_parts([]), &one) {
                    Fit::No => {}
                    Fit::Perhaps if says_more => left.push(wanted.clone()),
                    _ => left.push(one),
                }
            }
            if left.len() == before {
                left.push(wanted);
            }
        }
        Value::union_of(left).inferred()
    }

    /// `value`, where it is known not to be of the type `ty`.
    pub(in crate::link) fn excluded(&mut self, value: &Value, ty: &Value) -> Value {
        let (apparent, tested) = (self.apparent(value), self.tested(ty));
        if apparent.is_pending() || tested.is_pending() {
            return Shape::Pending.into();
        }
        let tested = Value::union_of(tested.split().map(|one| one.with_parts([])).collect::<Vec<_>>());
        let left: Vec<Value> = apparent.split().filter(|one| self.fit(&tested, one) < Fit::Yes).collect();
        if left.is_empty() { value.clone() } else { Value::union_of(left).inferred() }
    }

    /// A test says nothing of type arguments that it leaves out, whatever their defaults.
    fn tested(&mut self, ty: &Value) -> Value {
        // Python takes several types as a tuple.
        let ty = if ty.shape == Shape::Tuple { Value::union_of(ty.parts().to_vec()) } else { ty.clone() };
        let instance = self.apparent(&self.linker.instance(&ty));
        let complete = |one: Value| match one.entities.first().filter(|_| one.parts().is_empty()) {
            Some(&class) => one.with_parts(vec![Value::default(); self.linker.generics(class).len()]),
            None => one,
        };
        Value::union_of(instance.split().map(complete).collect::<Vec<_>>())
    }

    /// The alternatives of `value` whose member can be one of the `literals`, or else can be none of them.
    pub(in crate::link) fn discriminated(
        &mut self,
        value: &Value,
        member: Key,
        literals: &Value,
        equals: bool,
    ) -> Value {
        let (apparent, literals) = (self.apparent(value), self.apparent(literals));
        let is_literal = |one: &Value| matches!(one.label, Label::Literal(_));
        if apparent.is_pending() || literals.is_pending() {
            return Shape::Pending.into();
        }
        if !literals.alternatives().iter().all(is_literal) {
            return value.clone();
        }
        let is_tested = |one: &Value| literals.alternatives().iter().any(|literal| literal.label == one.label);
        let mut left = Vec::new();
        for one in apparent.split() {
            let tag = self.member(&one, member, Spaces::VALUE).value;
            let tag = self.apparent(&tag);
            if tag.is_pending() {
                return Shape::Pending.into();
            }
            if tag.alternatives().iter().any(|tag| !is_literal(tag) || is_tested(tag) == equals) {
                left.push(one);
            }
        }
        if left.is_empty() { value.clone() } else { Value::union_of(left).inferred() }
    }
}
