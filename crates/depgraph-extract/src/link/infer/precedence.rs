//! Whether a call means a member, or an extension of the same name. A member that can take the arguments comes first.

use super::generics::Bindings;
use super::{Fit, Inference, Supplied};
use crate::facts::{Flags, Passing};
use crate::link::tables::key;
use crate::link::value::{Entity, Label, Shape, Value};

/// The entry of the table for the types that `?` makes another type of.
const VALUE_TYPE: &str = "[value]";

impl Inference<'_, '_> {
    /// A callee that may be a member or an extension, without the extension if the member surely fits.
    pub(super) fn without_hidden_extension(&mut self, callee: Value, supplied: &Supplied<'_>) -> Value {
        let Some((member, _)) = member_and_extension(&callee) else { return callee };
        let is_hidden = member.entities.iter().any(|&one| self.fit_of_member(one, member, supplied) >= Fit::Yes);
        if is_hidden { member.clone() } else { callee }
    }

    /// The extension alone, where a callee is given type arguments that the member cannot take.
    pub(super) fn taking_type_arguments<'v>(&self, callee: &'v Value) -> &'v Value {
        match member_and_extension(callee) {
            Some((member, extension)) if !self.takes_type_arguments(&member.entities) => extension,
            _ => callee,
        }
    }

    /// Whether any of the methods may. With none, the method is a library's.
    pub(in crate::link) fn takes_type_arguments(&self, methods: &[Entity]) -> bool {
        let may = |&one: &Entity| !self.linker.generics(one).is_empty() || self.linker.overloads.of(one).is_some();
        methods.is_empty() || methods.iter().any(may)
    }

    /// How well the arguments fit `method`, which is one of those of `callee`.
    pub(in crate::link) fn fit_of_member(&mut self, method: Entity, callee: &Value, supplied: &Supplied<'_>) -> Fit {
        // The caller may not see it.
        let hidden = Flags::VISIBLE_TO_OWNER | Flags::VISIBLE_TO_SUBTYPES;
        let is_restricted = self.linker.definition(method).is_some_and(|one| one.flags.intersects(hidden));
        match self.fit_of_function(method, supplied) {
            fit if is_restricted => fit.min(Fit::Perhaps),
            Fit::Perhaps if self.fits_type_arguments(method, callee, supplied) => Fit::Yes,
            fit => fit,
        }
    }

    /// Whether the arguments surely fit, given the type arguments of the receiver.
    fn fits_type_arguments(&mut self, method: Entity, callee: &Value, supplied: &Supplied<'_>) -> bool {
        if !self.rules.nullable_references || supplied.open || callee.shape != Shape::Static {
            return false;
        }
        let signature = self.of_function(method, callee, supplied);
        signature.parameters.is_some()
            && signature.slots(supplied).zip(supplied.values()).all(|(slot, value)| {
                slot.zip(value).is_some_and(|(slot, value)| {
                    slot.passing != Passing::Rest
                        && value.split().all(|one| self.surely_takes(&slot.ty, &one, &signature.bindings))
                })
            })
    }

    fn surely_takes(&mut self, wanted: &Value, actual: &Value, bindings: &Bindings) -> bool {
        if !wanted.is_open() {
            return self.fit(wanted, actual) >= Fit::Yes;
        }
        let ancestor = if wanted.shape == Shape::Instance { self.upcast(actual, wanted) } else { None };
        self.is_same_type(wanted, ancestor.as_ref().unwrap_or(actual), Some(bindings))
    }

    /// Whether the types are surely the same, once `bindings` are put into the first.
    fn is_same_type(&self, one: &Value, other: &Value, bindings: Option<&Bindings>) -> bool {
        let value_type = self.table.label(key(VALUE_TYPE));
        match (one.shape, bindings) {
            (Shape::Parameter(variable), Some(bindings)) => bindings.get(variable).is_some_and(|argument| {
                // A type with subtypes may be only the bound of an argument that is not known.
                !argument.entities.iter().any(|&ty| self.linker.has_subtype(ty))
                    && self.is_same_type(argument, other, None)
            }),
            _ if (one.shape, one.label, &one.entities) != (other.shape, other.label, &other.entities) => false,
            (Shape::Parameter(variable), None) => {
                self.bound(variable).alternatives().iter().all(|bound| bound.label != value_type)
            }
            (Shape::Instance, _) => {
                let &[ty] = &one.entities[..] else { return false };
                let count = self.linker.generics(ty).len();
                self.linker.value_of(ty).label != value_type
                    && (0..count).all(|at| self.is_same_type(&one.part(at), &other.part(at), bindings))
            }
            // The table gives one entry to several types, unless they are final.
            _ => self.is_final(one) && one.depth() == 0,
        }
    }
}

fn member_and_extension(callee: &Value) -> Option<(&Value, &Value)> {
    let (Shape::Union, [member, extension]) = (callee.shape, callee.parts()) else { return None };
    (extension.label == Label::Extension).then_some((member, extension))
}
