//! Works out the type of an expression from those of its operands.
//!
//! Inference is local. It reads declarations, and what earlier rounds settled, and gives up with an unknown value,
//! whose members match by name. `generics` binds and substitutes type parameters, `subtypes` walks supertypes,
//! `members` and `operators` look into a value, `calls` and `overloads` apply one, `precedence` decides between a
//! member and an extension, `narrowing` filters unions, and `libraries` says what is known of foreign values beyond the
//! table. `refusals` finds arguments of the wrong type.

mod calls;
mod generics;
mod libraries;
mod members;
mod narrowing;
mod operators;
mod overloads;
mod parametric;
mod precedence;
mod presumed;
mod receivers;
mod refusals;
mod subtypes;

use depgraph_core::FileId;

pub(super) use self::calls::Supplied;
pub(super) use self::presumed::constrained;
pub(super) use self::subtypes::Fit;
use super::Linker;
use super::lookup::Search;
use super::signatures::Signatures;
use super::value::{Entity, Label, Shape, Value, Variable};
use crate::ecosystem::Rules;
use crate::facts::{DefKind, Limit, ScopeId};

/// How deep and how long the work on one expression may go. Beyond either, the rest is unknown, which only widens.
const MAX_NESTING: usize = 32;
const MAX_STEPS: usize = 4096;

/// The inference for one file.
pub(super) struct Inference<'l, 'w> {
    linker: &'l Linker<'w>,
    rules: &'static Rules,
    table: &'l Signatures,
    file: FileId,
    pub search: Search<'l, 'w>,
    nesting: usize,
    steps: usize,
    is_serving_missing: bool,
    /// Whether a type went beyond [`Limit::TypeDepth`].
    pub is_too_deep: bool,
}

impl<'l, 'w> Inference<'l, 'w> {
    pub(super) fn new(linker: &'l Linker<'w>, file: FileId) -> Self {
        let (rules, table, search) = (linker.rules(file), linker.signatures(file), Search::new(linker, file));
        Self { linker, rules, table, file, search, nesting: 0, steps: 0, is_serving_missing: false, is_too_deep: false }
    }

    /// Starts on another expression, which gets an allowance of its own.
    pub(super) fn restart(&mut self) {
        self.steps = 0;
    }

    /// Does a step that may lead back to itself, unless too much has been done already.
    fn nested<T: Default>(&mut self, step: impl FnOnce(&mut Self) -> T) -> T {
        if self.nesting >= MAX_NESTING || self.steps >= MAX_STEPS {
            return T::default();
        }
        self.steps += 1;
        self.nesting += 1;
        let result = step(self);
        self.nesting -= 1;
        result
    }

    /// The union of what `step` gives for each alternative.
    fn for_alternatives(&mut self, value: &Value, mut step: impl FnMut(&mut Self, &Value) -> Value) -> Value {
        Value::union_of(value.alternatives().iter().map(|one| step(self, one)))
    }

    /// The value as it behaves: with its alias expanded, its projection looked up, or its parameter's bound.
    pub(super) fn apparent(&mut self, value: &Value) -> Value {
        let expanded = self.expanded(value);
        match expanded.shape {
            Shape::Parameter(variable) => {
                let bound = self.bound(variable);
                self.nested(|this| this.apparent(&bound)).into_part_if(expanded.is_part)
            }
            Shape::Type => match self.nested(|this| this.apparent(&expanded.part(0))).type_of() {
                ty if ty.shape == Shape::Type => Value::default(),
                ty => ty.inferred(),
            },
            Shape::Union => self.for_alternatives(&expanded, |this, one| this.nested(|this| this.apparent(one))),
            _ => expanded,
        }
    }

    /// The value with no alias or projection at its top. Both are kept until here, so that they may be recursive.
    fn expanded(&mut self, value: &Value) -> Value {
        let mut value = value.clone();
        let mut is_renamed = true;
        for _ in 0..Limit::TypeDepth.most() {
            let meaning = match (value.shape, &value.entities[..]) {
                (Shape::Projection(file, name, spaces), _) => {
                    is_renamed = false;
                    self.nested(|this| this.projected(&value.part(0), this.linker.table(file).key(name), spaces))
                }
                (Shape::Instance, &[alias]) if self.is_alias(alias) => {
                    is_renamed &= self.linker.value_of(alias).shape == Shape::Static;
                    self.meaning_of_alias(alias, value.parts())
                }
                (Shape::Instance, several) if several.iter().any(|&one| self.is_alias(one)) => {
                    return Value::union_of(value.split().map(|one| self.nested(|this| this.expanded(&one))));
                }
                (Shape::Union, _) => {
                    return self.for_alternatives(&value, |this, one| this.nested(|this| this.expanded(one)));
                }
                _ => return value,
            };
            value = meaning.into_part_if(value.is_part);
        }
        // The search for a member follows mere names by itself, however long their chain.
        if is_renamed {
            return value;
        }
        self.is_too_deep = true;
        Value::default()
    }

    fn is_alias(&self, entity: Entity) -> bool {
        self.linker.definition(entity).is_some_and(|one| one.kind == DefKind::TypeAlias && one.body.is_none())
    }

    fn meaning_of_alias(&mut self, alias: Entity, arguments: &[Value]) -> Value {
        let Entity::Definition(file, id) = alias else { return Value::default() };
        let Some(ty) = self.linker.facts(file).definition(id).value else { return Value::default() };
        let bindings = self.bind_arguments(&self.linker.generics(alias), arguments);
        self.substitute(&self.linker.declared(file, ty), &bindings).inferred()
    }

    fn bound(&self, variable: Variable) -> Value {
        let Variable::Declared(file, id) = variable else { return Value::default() };
        let bound = self.linker.facts(file).type_parameters[id.index()].bound;
        bound.map(|bound| self.linker.declared(file, bound)).unwrap_or_default()
    }

    /// `generic<arguments>`, where the arguments are types.
    pub(super) fn applied<'v>(&self, generic: &Value, arguments: impl Iterator<Item = &'v Value>) -> Value {
        let generic = self.taking_type_arguments(generic);
        let arguments = arguments.map(|ty| self.captured(generic, self.linker.instance(ty)));
        let is_function = |&one: &Entity| self.linker.definition(one).is_some_and(|one| one.kind.is_callable());
        match generic.shape {
            Shape::Static if generic.entities.iter().all(is_function) => {
                generic.clone().with_parts(std::iter::once(generic.part(0)).chain(arguments))
            }
            _ if matches!(generic.label, Label::Function(_)) => {
                generic.clone().with_parts([generic.part(0), generic.part(1)].into_iter().chain(arguments))
            }
            Shape::Static | Shape::Foreign | Shape::Missing => generic.clone().with_parts(arguments),
            Shape::ForeignValue if generic.label == Label::Undescribed => {
                generic.clone().with_parts(generic.parts().iter().cloned().chain(arguments))
            }
            // A library's method may now give any of the arguments, and an instance is indexed.
            Shape::ForeignValue | Shape::Instance => Value::default(),
            _ => generic.clone(),
        }
    }

    /// The type that a scope is the body of, or extends, with its own parameters as its arguments.
    pub(super) fn own_type(&self, file: FileId, scope: ScopeId) -> Value {
        let mut ty = self.linker.self_type(file, scope);
        if let ([entity], None) = (&ty.entities[..], self.linker.facts(file).scope(scope).extends) {
            let generics = self.linker.generics(*entity);
            ty = ty.with_parts(generics);
        }
        ty.is_self = ty.shape == Shape::Static;
        ty
    }

    /// A type of the table by its name, or a foreign type if the table lacks it.
    pub(super) fn standard_type(&self, name: super::tables::Key, arguments: impl Iterator<Item = Value>) -> Value {
        self.with_unknown_arguments(Value::labelled(Shape::Foreign, self.table.label(name)).with_parts(arguments))
    }

    /// Whether nothing that the project defines can be inside the value.
    fn is_wholly_foreign(&self, value: &Value) -> bool {
        let lacks_arguments =
            self.table.type_of(value.label).is_some_and(|ty| ty.variables.len() > value.parts().len());
        matches!(value.shape, Shape::Foreign | Shape::ForeignValue | Shape::Null | Shape::Tuple | Shape::Union)
            && (value.shape == Shape::Foreign || !lacks_arguments)
            && value.parts().iter().all(|part| self.is_wholly_foreign(part))
    }
}
