//! A library's results, in a language where a later use can decide the type of one, as it does for Rust's `parse()`.
//!
//! A receiver's type has to be known where it stands. So what a library makes of nothing but its own values is its
//! own for as long as only members are asked of it. Such a value is [`Label::Undescribed`], and is given up wherever
//! something else could decide its type.

use super::{Inference, Supplied};
use crate::link::tables::Key;
use crate::link::value::{Label, Shape, Value};

impl Inference<'_, '_> {
    /// What a library gives for `inputs`, if nothing of the project's is among them.
    fn presumed<'v>(&self, mut inputs: impl Iterator<Item = Option<&'v Value>>) -> Option<Value> {
        let is_closed =
            self.rules.uses_decide_results && inputs.all(|one| one.is_some_and(|one| self.is_from_library(one)));
        is_closed.then(|| Value::labelled(Shape::ForeignValue, Label::Undescribed))
    }

    fn is_from_library(&self, value: &Value) -> bool {
        let lacks_arguments =
            self.table.type_of(value.label).is_some_and(|ty| ty.variables.len() > value.parts().len());
        match value.shape {
            Shape::ForeignValue if lacks_arguments => false,
            Shape::Foreign | Shape::Missing | Shape::ForeignValue | Shape::Null | Shape::Tuple | Shape::Union => {
                value.label != Label::Generated && value.parts().iter().all(|part| self.is_from_library(part))
            }
            // The parameters of a closure that declare no type get it from the library.
            Shape::Function => value.parts().split_last().is_some_and(|(result, parameters)| {
                self.is_from_library(result)
                    && parameters.iter().all(|one| one.shape == Shape::Unknown || self.is_from_library(one))
            }),
            _ => false,
        }
    }

    /// What an operator gets out of a library's value.
    pub(super) fn presumed_part(&self, of: &Value) -> Option<Value> {
        self.presumed([Some(of).filter(|of| of.shape == Shape::ForeignValue)].into_iter())
    }

    /// A field or method that the table does not describe, unless the project adds one of the name to foreign types.
    pub(super) fn presumed_member(&self, of: &Value, name: Key) -> Option<Value> {
        self.presumed_part(of).filter(|_| !self.is_added(name))
    }

    /// Whether `of::name` may be what a macro generates, or what the project adds to a library's type.
    pub(super) fn may_be_own(&self, of: &Value, name: Key) -> bool {
        self.rules.uses_decide_results && (of.label == Label::Generated || self.is_added(name))
    }

    /// Whether one of the project's interfaces gives foreign types a member of this name.
    fn is_added(&self, name: Key) -> bool {
        self.linker.added(self.file, name).is_some_and(|added| !added.declarations.is_empty())
    }

    pub(super) fn presumed_result(&self, callee: &Value, supplied: &Supplied<'_>) -> Option<Value> {
        self.presumed(supplied.values()).filter(|_| !supplied.open && self.is_from_library(callee))
    }

    /// What a pattern takes out of `whole`, or else what a method that is not described wants for its last argument.
    pub(super) fn presumed_argument(&self, callee: &Value, supplied: &Supplied<'_>, whole: &Value) -> Option<Value> {
        if supplied.literal {
            let is_undescribed = callee.shape != Shape::Static && !matches!(whole.label, Label::Type(_));
            return self.presumed_part(whole).filter(|_| is_undescribed);
        }
        let earlier = supplied.positional.split_last()?.1.iter().copied();
        self.presumed(earlier.chain([Some(callee).filter(|callee| is_presumed(callee))]))
    }

    /// The `result` of a call, whose other arguments may have decided what was presumed in it.
    pub(super) fn decided_by(&self, result: Value, supplied: &Supplied<'_>) -> Value {
        let is_decided =
            self.rules.uses_decide_results && holds_presumed(&result) && self.presumed(supplied.values()).is_none();
        if is_decided { constrained(&result, false) } else { result }
    }
}

pub(super) fn is_presumed(value: &Value) -> bool {
    (value.shape, value.label) == (Shape::ForeignValue, Label::Undescribed)
}

pub(super) fn holds_presumed(value: &Value) -> bool {
    is_presumed(value) || value.parts().iter().any(holds_presumed)
}

/// `value` once its type, or if it `is_foreign` still only what it holds, may have been decided by a use.
pub(in crate::link) fn constrained(value: &Value, is_foreign: bool) -> Value {
    match is_presumed(value) {
        true if is_foreign => Value::labelled(Shape::ForeignValue, Label::Generated),
        true => Value::default(),
        false if holds_presumed(value) => {
            value.clone().with_parts(value.parts().iter().map(|part| constrained(part, false)))
        }
        false => value.clone(),
    }
}
