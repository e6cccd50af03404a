//! What a loop, an index, `await` and the like get out of a value.

use super::{Inference, Supplied};
use crate::facts::{Operator, Spaces};
use crate::link::evaluated::{Evaluated, Outcome};
use crate::link::signatures::Step;
use crate::link::tables::{Key, key};
use crate::link::value::{Entities, Entity, Label, Shape, Value};

impl Inference<'_, '_> {
    /// Its targets are the project's methods that implement the operator.
    pub(in crate::link) fn operate(&mut self, operator: Operator, on: &Value) -> Evaluated {
        let (apparent, name) = (self.apparent(on), key(operator.as_str()));
        let (mut values, mut targets) = (Vec::new(), Entities::new());
        for alternative in apparent.alternatives() {
            let is_no_promise = || {
                matches!(alternative.shape, Shape::Instance | Shape::Static | Shape::Tuple | Shape::Function)
                    || matches!(alternative.label, Label::Type(_) | Label::Literal(_))
            };
            let result = self.try_operator(alternative, name).unwrap_or_else(|| match alternative.label {
                _ if alternative.shape == Shape::Null => alternative.clone().into(),
                _ if operator == Operator::Await && is_no_promise() => alternative.clone().into(),
                Label::Plain | Label::Literal(_) => Value::plain().into(),
                Label::None | Label::Undescribed if self.is_closed_library_value(alternative) => {
                    self.library_value([alternative]).into()
                }
                _ => self
                    .any_unlisted_member(alternative)
                    .or_else(|| self.presumed_part(alternative))
                    .unwrap_or_else(|| alternative.unknown_after())
                    .into(),
            });
            // A raw pointer to a type that has the operator gives that type.
            let may_be_raw = operator == Operator::Unwrap && self.table.protocols(name).iter().any(Vec::is_empty);
            values.extend((may_be_raw && !result.targets.is_empty()).then(|| alternative.clone()));
            values.push(result.value);
            targets.extend(result.targets);
        }
        let outcome = if targets.is_empty() { Outcome::Nothing } else { Outcome::Inferred };
        Evaluated { value: Value::union_of(values).inferred(), targets, outcome }
    }

    /// Whether it is a list or a map, or of a type that is declared as one, as in Go's `type Lines []Line`.
    pub(in crate::link) fn is_collection(&mut self, value: &Value) -> bool {
        let value = self.apparent(value);
        let is_declared_as = |&ty: &Entity| matches!(self.linker.value_of(ty).label, Label::Type(_));
        matches!(value.label, Label::Type(_)) || value.entities.iter().any(is_declared_as)
    }

    /// What iterating gives.
    pub(super) fn element(&mut self, collection: &Value) -> Value {
        self.operate(Operator::Iterate, collection).value
    }

    /// The part of a tuple at `position`, or an element of any other collection.
    pub(in crate::link) fn item(&mut self, of: &Value, position: usize) -> Value {
        let of = self.apparent(of);
        self.for_alternatives(&of, |this, one| match one.shape {
            Shape::Tuple => one.part(position),
            _ => match this.pointee(one) {
                Some(pointee) => this.nested(|this| this.item(&pointee, position)),
                None => this.element(one),
            },
        })
    }

    /// `of[position]`.
    pub(in crate::link) fn indexed(&mut self, of: &Value, position: usize) -> Evaluated {
        let of = self.apparent(of);
        if of.alternatives().iter().all(|one| one.shape == Shape::Tuple) {
            return self.item(&of, position).into();
        }
        self.operate(Operator::Index, &of)
    }

    /// `None` if neither the project nor the table says what the operator does with a value, which is no union.
    pub(super) fn try_operator(&mut self, on: &Value, operator: Key) -> Option<Evaluated> {
        let table = self.table;
        let protocols = if on.shape == Shape::Instance { table.protocols(operator) } else { &[] };
        let implemented = protocols.iter().find_map(|steps| self.nested(|this| this.follow(on, steps)));
        if implemented.is_some() || !matches!(on.shape, Shape::Instance | Shape::ForeignValue | Shape::Tuple) {
            return implemented;
        }
        if let Some(described) = self.standard_member(on, operator) {
            return Some(described.into());
        }
        if table.protocols(operator).iter().any(Vec::is_empty) {
            return Some(self.through_raw_pointer(on).into());
        }
        let pointee = (operator != key(Operator::Deref.as_str())).then(|| self.pointee(on))??;
        self.nested(|this| this.try_operator(&pointee, operator))
    }

    /// `None` if the value lacks the member that the steps start with.
    fn follow(&mut self, on: &Value, steps: &[Step]) -> Option<Evaluated> {
        let (mut value, mut targets) = (on.clone(), None);
        for &step in steps {
            let receiver = self.apparent(&value);
            value = match step {
                Step::Operator(operator) => self.for_alternatives(&receiver, |this, one| {
                    this.try_operator(one, operator).map_or_else(|| one.unknown_after(), |result| result.value)
                }),
                Step::Read(name) | Step::Call(name) => {
                    let member = self.member(&receiver, name, Spaces::VALUE | Spaces::FUNCTION);
                    if targets.get_or_insert(member.targets).is_empty() {
                        return None;
                    }
                    let is_call = matches!(step, Step::Call(_));
                    if is_call { self.call(&member.value, &Supplied::unknown()) } else { member.value }
                }
            };
        }
        Some(Evaluated { value, targets: targets?, outcome: Outcome::Inferred })
    }
}
