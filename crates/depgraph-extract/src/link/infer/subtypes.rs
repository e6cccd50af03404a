//! A value as an instance of its supertypes, and whether it fits a type.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::Inference;
use crate::facts::DefKind;
use crate::link::tables::key;
use crate::link::value::{Entity, Label, Shape, Value};

/// No more supertypes of one value are visited. What the rest would have said is unknown.
const MOST_ANCESTORS: usize = 256;

/// Whether a value is of a type. The order is from worst to best.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::link) enum Fit {
    No,
    #[default]
    Perhaps,
    /// It is of a subtype.
    Yes,
    Exact,
}

impl Inference<'_, '_> {
    /// `value` as an instance of the type of `target`, with the arguments that it gives that type.
    pub(super) fn upcast(&mut self, value: &Value, target: &Value) -> Option<Value> {
        let linker = self.linker;
        let is_target =
            |entity: Entity| target.entities.iter().any(|&one| linker.identity(one) == linker.identity(entity));
        self.find_ancestor(value, |ancestor| match target.label {
            Label::Type(_) => ancestor.label == target.label,
            _ => ancestor.shape == Shape::Instance && ancestor.entities.iter().any(|&entity| is_target(entity)),
        })
    }

    /// The nearest of `value` and its supertypes that passes `test`.
    pub(super) fn find_ancestor(&mut self, value: &Value, test: impl Fn(&Value) -> bool) -> Option<Value> {
        if test(value) {
            return Some(value.clone());
        }
        let (mut pending, mut seen) = (VecDeque::from([value.clone()]), FxHashSet::default());
        for _ in 0..MOST_ANCESTORS {
            let subtype = pending.pop_front()?;
            for supertype in self.supertypes(&subtype) {
                if test(&supertype) {
                    return Some(supertype);
                }
                if supertype.entities.first().is_none_or(|&entity| seen.insert(entity)) {
                    pending.push_back(supertype);
                }
            }
        }
        None
    }

    /// Those with arguments come first, and may come again without them.
    pub(super) fn supertypes(&mut self, value: &Value) -> Vec<Value> {
        let standard = |name: &str| Value::labelled(Shape::ForeignValue, self.table.label(key(name)));
        match (value.shape, value.label) {
            (Shape::Union, _) => value.parts().to_vec(),
            (Shape::Tuple, _) => vec![standard("[tuple]").with_parts([Value::union_of(value.parts().to_vec())])],
            (_, Label::Literal(_)) => vec![standard("[string]")],
            (Shape::Instance, _) => value.entities.iter().flat_map(|&ty| self.declared_supertypes(ty, value)).collect(),
            _ => {
                let Some(ty) = self.table.type_of(value.label).filter(|ty| !ty.supertypes.is_empty()) else {
                    return Vec::new();
                };
                let bindings = self.bind_arguments(&ty.variables, value.parts());
                ty.supertypes.iter().map(|supertype| self.substitute(supertype, &bindings)).collect()
            }
        }
    }

    fn declared_supertypes(&mut self, ty: Entity, value: &Value) -> Vec<Value> {
        let linker = self.linker;
        let mut supertypes = Vec::new();
        if linker.definition(ty).is_some_and(|one| one.kind == DefKind::Class && one.value.is_some()) {
            let bindings = self.bind_arguments(&linker.generics(ty), value.parts());
            supertypes.push(self.substitute(&linker.instance(linker.value_of(ty)), &bindings));
        }
        let Some(lineage) = linker.hierarchy.of(linker.identity(ty)) else { return supertypes };
        for base in lineage.applied.iter().take(MOST_ANCESTORS) {
            let bindings = self.bind_arguments(&base.parameters, value.parts());
            let supertype = match self.substitute(&base.ty, &bindings) {
                // The supertype is known before its arguments are.
                pending if pending.shape == Shape::Pending => {
                    base.ty.clone().with_parts(vec![pending; base.ty.parts().len()])
                }
                supertype => supertype,
            };
            supertypes.extend(self.nested(|this| this.expanded(&supertype)).split());
        }
        supertypes.extend(lineage.supertypes.iter().take(MOST_ANCESTORS).map(|&one| Value::instance_of(one)));
        supertypes
    }

    /// Whether `actual` is a value of the type of `wanted`. `No` is certain.
    pub(in crate::link) fn fit(&mut self, wanted: &Value, actual: &Value) -> Fit {
        let (wanted, actual) = (self.expanded(wanted), self.apparent(actual));
        if let Shape::Parameter(variable) = wanted.shape {
            return match self.bound(variable) {
                bound if bound.shape == Shape::Unknown => Fit::Yes,
                bound => self.nested(|this| this.fit(&bound, &actual)).min(Fit::Yes),
            };
        }
        if actual.shape == Shape::Union {
            let fits: Vec<Fit> = actual.parts().iter().map(|one| self.nested(|this| this.fit(&wanted, one))).collect();
            let is_certain = fits.iter().all(|&fit| fit == Fit::No) || fits.iter().all(|&fit| fit >= Fit::Yes);
            return fits.into_iter().min().filter(|_| is_certain).unwrap_or_default();
        }
        if wanted.shape == Shape::Union {
            let fits = wanted.parts().iter().map(|one| self.nested(|this| this.fit(one, &actual)));
            return fits.max().unwrap_or_default().min(Fit::Yes);
        }
        match (wanted.label, actual.label) {
            (Label::Literal(one), Label::Literal(other)) => return if one == other { Fit::Exact } else { Fit::No },
            (Label::Literal(_), _) => return Fit::Perhaps,
            _ => {}
        }
        if let Some(ancestor) = self.upcast(&actual, &wanted) {
            // The table gives one entry to types that behave alike, unless they are final.
            let is_same = (ancestor.label, &ancestor.entities) == (actual.label, &actual.entities)
                && (actual.shape == Shape::Instance || self.is_final(&actual));
            let agrees = |(position, part): (usize, &Value)| part.is_open() || *part == ancestor.part(position);
            return match wanted.parts().iter().enumerate().all(agrees) {
                true if is_same && actual.entities.len() <= 1 => Fit::Exact,
                true if actual.entities.len() <= 1 => Fit::Yes,
                _ => Fit::Perhaps,
            };
        }
        if self.cannot_convert(&wanted, &actual) {
            return Fit::No;
        }
        // A value may be of a subtype of what is known of it.
        let is_ruled_out = self.is_unrelated(&wanted, &actual) && self.upcast(&wanted, &actual).is_none();
        if is_ruled_out && !self.rules.implicit_conversions { Fit::No } else { Fit::Perhaps }
    }

    /// Whether only inheritance, which has been ruled out, could make `actual` a value of `wanted`.
    pub(super) fn is_unrelated(&self, wanted: &Value, actual: &Value) -> bool {
        let is_class = |value: &Value| {
            let is_class = |&ty: &Entity| self.linker.definition(ty).is_some_and(|one| one.kind == DefKind::Class);
            value.shape == Shape::Instance && value.entities.iter().all(is_class)
        };
        let has_unknown_ancestor = actual.entities.iter().any(|&ty| self.linker.has_foreign_base(ty));
        let is_nominal = is_class(wanted) || (wanted.shape == Shape::Instance && !self.rules.structural_interfaces);
        match actual.shape {
            Shape::Instance if self.is_final(wanted) => is_class(actual) && !has_unknown_ancestor,
            // A subtype of `actual` may implement an interface.
            Shape::Instance => is_class(wanted) && is_class(actual),
            Shape::Function | Shape::Tuple => self.is_final(wanted),
            _ => self.is_final(actual) && (is_nominal || self.is_final(wanted) || wanted.shape == Shape::Function),
        }
    }

    pub(super) fn is_final(&self, value: &Value) -> bool {
        let is_listed = self.table.type_of(value.label).is_some_and(|ty| ty.is_final);
        value.shape == Shape::ForeignValue && (is_listed || matches!(value.label, Label::Literal(_)))
    }
}
