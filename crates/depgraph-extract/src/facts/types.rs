//! How a language writes types, and the values that are built from others.

use smallvec::SmallVec;

use super::{Arguments, Builder, DefId, ExprId, ExprKind, Local, Name, Operator, Role, ScopeId, Spaces};
use super::{TypeParameter, TypeParameterId};

/// The most values that `any_of` joins. Large literals are data, and would cost more than they tell.
const MOST_JOINED: usize = 16;

impl Builder<'_> {
    /// An expression that only computes a type or a value, and stands nowhere in the text.
    pub(crate) fn derived(&mut self, kind: ExprKind) -> ExprId {
        self.push_as(kind, 0, Role::Silent)
    }

    /// `generic<arguments>`.
    pub(crate) fn applied(&mut self, generic: ExprId, arguments: &[ExprId]) -> ExprId {
        if arguments.is_empty() {
            return generic;
        }
        let (generic, arguments) = (self.facts.without_type_arguments(generic), self.list(arguments));
        self.derived(ExprKind::Applied(generic, arguments))
    }

    /// The type called `name` in the table of signatures, with these types as its arguments.
    pub(crate) fn standard_type(&mut self, name: &'static str, arguments: &[ExprId]) -> ExprId {
        let kind = ExprKind::StandardType(self.intern(name), self.list(arguments));
        self.derived(kind)
    }

    /// A value of the type called `name` in the table of signatures, which holds these values.
    pub(crate) fn standard_value(&mut self, name: &'static str, held: &[ExprId]) -> ExprId {
        let held = if held.iter().all(|&one| one == ExprId::OPAQUE) { &[] } else { held };
        if let Some(&shared) = self.bare_values.get(name).filter(|_| held.is_empty()) {
            return shared;
        }
        let kind = ExprKind::StandardValue(self.intern(name), self.list(held));
        let value = self.derived(kind);
        self.bare_values.extend(held.is_empty().then_some((name, value)));
        value
    }

    /// Any one of the values. Of more than a few, nothing is said.
    pub(crate) fn any_of(&mut self, values: impl IntoIterator<Item = ExprId>) -> ExprId {
        let mut distinct = SmallVec::<[ExprId; MOST_JOINED]>::new();
        for value in values {
            if distinct.len() == MOST_JOINED {
                return ExprId::OPAQUE;
            }
            distinct.extend((!distinct.contains(&value)).then_some(value));
        }
        let join = |one, other| self.derived(ExprKind::Either(one, other));
        distinct.into_iter().reduce(join).unwrap_or(ExprId::OPAQUE)
    }

    pub(crate) fn instance_of(&mut self, ty: ExprId) -> ExprId {
        self.derived(ExprKind::Instance(ty))
    }

    pub(crate) fn type_of(&mut self, value: ExprId) -> ExprId {
        self.derived(ExprKind::TypeOf(value))
    }

    pub(crate) fn tuple(&mut self, values: &[ExprId]) -> ExprId {
        let values = self.list(values);
        self.derived(ExprKind::Tuple(values))
    }

    pub(crate) fn tuple_type(&mut self, types: &[ExprId]) -> ExprId {
        let values = self.instances_of(types);
        let tuple = self.tuple(&values);
        self.type_of(tuple)
    }

    /// A function as a value. A parameter that declares no type is opaque here.
    pub(crate) fn lambda(&mut self, parameters: &[ExprId], result: ExprId) -> ExprId {
        let parameters = self.list(parameters);
        self.derived(ExprKind::Function(parameters, result))
    }

    pub(crate) fn function_type(&mut self, parameters: &[ExprId], result: ExprId) -> ExprId {
        let (parameters, result) = (self.instances_of(parameters), self.instance_of(result));
        let function = self.lambda(&parameters, result);
        self.type_of(function)
    }

    fn instances_of(&mut self, types: &[ExprId]) -> SmallVec<[ExprId; 4]> {
        types.iter().map(|&ty| self.instance_of(ty)).collect()
    }

    /// What `callee` wants for the argument that follows `earlier`, which is named `keyword` if it has a name.
    /// `result` is a value of the type that is wanted of the call itself, or opaque.
    pub(crate) fn expected(
        &mut self,
        callee: ExprId,
        mut earlier: Arguments,
        keyword: Option<Name>,
        result: ExprId,
    ) -> ExprId {
        if let Some(keyword) = keyword {
            earlier.push_keyword(keyword, ExprId::OPAQUE);
        } else {
            earlier.keywords.clear();
            earlier.values.truncate(earlier.positional as usize);
            earlier.push(ExprId::OPAQUE);
        }
        let (arguments, values) = self.store_arguments(earlier);
        self.derived(ExprKind::Expected { callee, arguments, values, result })
    }

    /// What the parameter at `position` of a lambda holds, where a value such as `expected` is wanted.
    pub(crate) fn parameter_of(&mut self, expected: ExprId, position: usize) -> ExprId {
        self.derived(ExprKind::ParameterOf(expected, position as u32))
    }

    pub(crate) fn item(&mut self, tuple: ExprId, position: usize) -> ExprId {
        self.derived(ExprKind::Item(tuple, position as u32))
    }

    /// What `operator` gives, with no reference to the method behind it.
    pub(crate) fn operate(&mut self, operator: Operator, on: ExprId) -> ExprId {
        self.derived(ExprKind::Operator(on, operator))
    }

    /// Like `operate`, and a call at `at` of the project's method that implements the operator, if there is one.
    pub(crate) fn operate_at(&mut self, operator: Operator, on: ExprId, at: u32) -> ExprId {
        self.push_as(ExprKind::Operator(on, operator), at, Role::Call)
    }

    /// A type parameter that no name is bound to.
    pub(crate) fn add_type_parameter(&mut self, parameter: TypeParameter) -> ExprId {
        self.facts.type_parameters.push(parameter);
        self.derived(ExprKind::TypeParameter(TypeParameterId(self.facts.type_parameters.len() as u32 - 1)))
    }

    /// Declares the type parameter `name` in `scope`. If it is declared there already, that gets a further bound.
    pub(crate) fn declare_type_parameter(&mut self, scope: ScopeId, name: Name, declared: TypeParameter) -> ExprId {
        let mut bindings = self.locals.get(&(scope, name)).into_iter().flatten().filter_map(|local| local.value);
        let earlier = bindings.find_map(|value| match self.facts.expr(value).kind {
            ExprKind::TypeParameter(id) => Some((value, id)),
            _ => None,
        });
        let Some((parameter, id)) = earlier else {
            let parameter = self.add_type_parameter(declared);
            self.local_in(scope, name, Local { spaces: Spaces::TYPE, value: Some(parameter), ..Local::HOISTED });
            return parameter;
        };
        let bounds = [self.facts.type_parameters[id.index()].bound, declared.bound].into_iter().flatten();
        self.facts.type_parameters[id.index()].bound = bounds.reduce(|one, other| self.either(one, other));
        parameter
    }

    /// Says which type parameters a type or function takes arguments for, in order.
    pub(crate) fn set_generics(&mut self, of: DefId, parameters: &[ExprId]) {
        self.definition(of).generics = self.list(parameters);
    }
}
