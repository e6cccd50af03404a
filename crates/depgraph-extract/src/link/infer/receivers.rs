//! Receivers that are passed like arguments: that of an extension, and that of a lambda.

use super::Inference;
use crate::link::tables::key;
use crate::link::value::{Entity, Label, Shape, Value};

/// Stands last among the parameters of a function type that has a receiver, and holds its type.
const RECEIVER: &str = "[receiver]";

impl Inference<'_, '_> {
    /// The receiver of a lambda that stands where `function` is wanted. If that states none, it is null where the
    /// lambda then keeps the receivers around it, and otherwise up to the caller.
    pub(in crate::link) fn receiver_of(&mut self, function: &Value) -> Value {
        let function = self.apparent(function);
        self.for_alternatives(&function, |this, one| match this.as_function(one) {
            Some(function) => {
                let last = function.parts().iter().rev().nth(1).filter(|last| this.is_receiver(last));
                let unstated = if this.rules.implicit_receivers { Shape::Null } else { Shape::Unknown };
                last.map_or(unstated.into(), |receiver| receiver.part(0))
            }
            None => one.unknown_after(),
        })
    }

    pub(super) fn is_receiver(&self, parameter: &Value) -> bool {
        parameter.label != Label::None && parameter.label == self.table.label(key(RECEIVER))
    }

    /// Whether `function` is an extension that lists its receiver as its first parameter.
    pub(in crate::link) fn declares_receiver(&self, function: Entity) -> bool {
        let (Entity::Definition(file, id), Some(extended)) = (function, self.linker.extended_type(function)) else {
            return false;
        };
        let facts = self.linker.facts(file);
        facts.parameters_of(facts.definition(id)).first().is_some_and(|first| first.ty == Some(extended))
    }
}
