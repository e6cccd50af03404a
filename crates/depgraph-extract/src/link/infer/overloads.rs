//! Chooses among the signatures of one name: by the count of the arguments, then by those whose types are known.
//!
//! Only what certainly does not apply is dropped. If nothing seems to apply, all are kept.

use super::calls::Signature;
use super::subtypes::Fit;
use super::{Inference, Supplied};
use crate::facts::{Flags, Passing};
use crate::link::signatures::Slot;
use crate::link::value::{Entities, Entity, Label, Shape, Value};

impl Inference<'_, '_> {
    /// The signatures of `callee`, which is no union, that may apply to the arguments.
    pub(super) fn chosen_signatures(&mut self, callee: &Value, supplied: &Supplied<'_>) -> Vec<Signature> {
        let signatures = self.signatures(callee, supplied);
        if signatures.len() < 2 {
            return signatures;
        }
        if supplied.values().flatten().any(Value::is_pending) {
            return vec![Signature { result: Shape::Pending.into(), ..Signature::default() }];
        }
        if signatures.iter().all(|one| one.definition.is_none()) && callee.shape != Shape::Static {
            return self.first_that_fit(signatures, supplied);
        }
        if self.rules.overloads_by_type {
            // Nothing says what the `T` of `f<T>()` is in a call of `f()`.
            let needs_type_arguments = |one: &Signature| {
                let is_generic = one.definition.is_some_and(|one| !self.linker.generics(one).is_empty());
                is_generic && one.parameters.as_ref().is_some_and(Vec::is_empty) && callee.label != Label::Extension
            };
            let unfit: Vec<bool> = signatures.iter().map(needs_type_arguments).collect();
            let has_other = signatures
                .iter()
                .zip(&unfit)
                .any(|(one, unfit)| !unfit && one.parameters.as_ref().is_some_and(Vec::is_empty));
            let is_dropped = self.rules.implicit_conversions && has_other && callee.parts().len() < 2;
            let signatures = keep(signatures, |position| !(is_dropped && unfit[position]));
            return self.best_that_fit(signatures, supplied);
        }
        // Declarations that stand together are tried in order, and say more than the function that implements them.
        let mut groups: Vec<Vec<Signature>> = Vec::new();
        for signature in signatures {
            match groups.last_mut().filter(|group| self.stand_together(&group[0], &signature)) {
                Some(group) => group.push(signature),
                None => groups.push(vec![signature]),
            }
        }
        let mut chosen = Vec::new();
        for mut group in groups {
            if group.iter().any(|one| self.is_declaration(one)) {
                group.retain(|one| self.is_declaration(one));
                group = self.first_that_fit(group, supplied);
            }
            chosen.append(&mut group);
        }
        chosen
    }

    /// Those of the namesakes that a call may run, in a language where each overload has a body of its own.
    pub(in crate::link) fn applicable(&mut self, namesakes: &[Entity], supplied: &Supplied<'_>) -> Entities {
        let is_callable = |&one: &Entity| self.linker.definition(one).is_some_and(|one| one.kind.is_callable());
        if namesakes.len() < 2 || !self.rules.overloads_by_type || !namesakes.iter().all(is_callable) {
            return namesakes.into();
        }
        let signature =
            |&one| Signature { definition: Some(one), parameters: self.slots_of(one), ..Signature::default() };
        let signatures = namesakes.iter().map(signature).collect();
        self.best_that_fit(signatures, supplied).into_iter().filter_map(|one| one.definition).collect()
    }

    /// How well the arguments fit a function. `Perhaps` for anything else.
    pub(in crate::link) fn fit_of_function(&mut self, function: Entity, supplied: &Supplied<'_>) -> Fit {
        let signature =
            Signature { definition: Some(function), parameters: self.slots_of(function), ..Signature::default() };
        // The arguments of a generic type are not compared.
        let is_generic = signature.slots(supplied).flatten().any(|slot| slot.ty.is_open());
        self.fit_of_call(&signature, supplied).min(if is_generic { Fit::Perhaps } else { Fit::Exact })
    }

    fn stand_together(&self, one: &Signature, other: &Signature) -> bool {
        let place = |signature: &Signature| match signature.definition? {
            Entity::Definition(file, id) => Some((file, self.linker.facts(file).definition(id).scope)),
            _ => None,
        };
        place(one).is_some() && place(one) == place(other)
    }

    fn is_declaration(&self, signature: &Signature) -> bool {
        let definition = signature.definition.and_then(|one| self.linker.definition(one));
        definition.is_some_and(|one| one.flags.contains(Flags::DECLARATION))
    }

    /// The first that certainly fits, with those before it that may.
    fn first_that_fit(&mut self, signatures: Vec<Signature>, supplied: &Supplied<'_>) -> Vec<Signature> {
        let fits: Vec<Fit> = signatures.iter().map(|one| self.fit_of_call(one, supplied)).collect();
        let last = fits.iter().position(|&fit| fit >= Fit::Yes && !supplied.open).unwrap_or(fits.len());
        keep(signatures, |position| position <= last && fits[position] != Fit::No)
    }

    /// Those that may fit. One that fits exactly is more specific than any that takes a supertype.
    fn best_that_fit(&mut self, signatures: Vec<Signature>, supplied: &Supplied<'_>) -> Vec<Signature> {
        let fits: Vec<Fit> = signatures.iter().map(|one| self.fit_of_call(one, supplied)).collect();
        let has_exact = !supplied.open && fits.contains(&Fit::Exact);
        let mut is_worse = |signature: &Signature, fit: Fit| match fit {
            Fit::Yes => !(self.rules.templates && signature.parameters.iter().flatten().any(|slot| slot.ty.is_open())),
            Fit::Perhaps => self.rules.templates && self.needs_conversion(signature, supplied),
            Fit::No | Fit::Exact => false,
        };
        let is_dropped =
            |(signature, &fit): (&Signature, &Fit)| fit == Fit::No || (has_exact && is_worse(signature, fit));
        let dropped: Vec<bool> = signatures.iter().zip(&fits).map(is_dropped).collect();
        keep(signatures, |position| !dropped[position])
    }

    /// Whether some argument is certainly not of its parameter's type, nor of a subtype.
    fn needs_conversion(&mut self, signature: &Signature, supplied: &Supplied<'_>) -> bool {
        signature.slots(supplied).zip(supplied.values()).any(|(slot, value)| {
            slot.zip(value).is_some_and(|(slot, value)| {
                let (wanted, actual) = (self.expanded(&slot.ty), self.apparent(value));
                self.is_unrelated(&wanted, &actual) && self.upcast(&actual, &wanted).is_none()
            })
        })
    }

    fn fit_of_call(&mut self, signature: &Signature, supplied: &Supplied<'_>) -> Fit {
        let Some(parameters) = &signature.parameters else { return Fit::Perhaps };
        let slots: Vec<_> = signature.slots(supplied).collect();
        let is_filled = |wanted: &Slot| slots.iter().flatten().any(|&slot| std::ptr::eq(slot, wanted));
        let mut required = parameters.iter().filter(|one| !one.optional && one.passing != Passing::Rest);
        let has_too_many = slots.iter().any(Option::is_none);
        if (has_too_many && (!supplied.open || supplied.is_prefix)) || (!supplied.open && !required.all(is_filled)) {
            return Fit::No;
        }
        if supplied.open && !supplied.is_prefix {
            return Fit::Perhaps;
        }
        let mut fit = Fit::Exact;
        for (slot, value) in slots.iter().flatten().zip(supplied.values()) {
            // In the table, `?` and `_` take anything.
            let takes_anything =
                signature.definition.is_none() && (slot.ty.shape == Shape::Unknown || slot.ty.label == Label::Plain);
            fit = fit.min(match value {
                _ if takes_anything => Fit::Yes,
                // The rest may also be passed as one array.
                _ if slot.passing == Passing::Rest => Fit::Perhaps,
                value => self.fit(&slot.ty, value.unwrap_or(&Value::default())),
            });
        }
        fit
    }
}

/// Those at the positions that pass `test`, or all if none does.
fn keep(signatures: Vec<Signature>, test: impl Fn(usize) -> bool) -> Vec<Signature> {
    let keeps_all = !(0..signatures.len()).any(&test);
    signatures
        .into_iter()
        .enumerate()
        .filter(|&(position, _)| keeps_all || test(position))
        .map(|(_, one)| one)
        .collect()
}
