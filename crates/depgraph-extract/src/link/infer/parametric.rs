//! What a library that the table of signatures does not describe can give, in a language whose types are all declared.
//!
//! A library cannot name the project's types. So without a cast it gives either a value of its own or, through a type
//! parameter, one of a type that went in. Such a result is [`Label::Undescribed`], and its parts are those types. A
//! member that one of them has matches by name, and any other member is the library's.

use super::{Inference, Supplied};
use crate::facts::{DefKind, Name, ScopeId, ScopeKind, Spaces};
use crate::link::evaluated::{Evaluated, Outcome};
use crate::link::tables::{Key, key};
use crate::link::value::{Entity, Label, Shape, Value};

/// A result that may be of more of the project's types than this is unknown.
const MOST_CARRIED: usize = 32;

/// The entry of the table with the members that every value has.
const ROOT_TYPE: &str = "[object]";

impl Inference<'_, '_> {
    /// The member of `receiver`, if it is one of a library's that has no entry for that very type.
    pub(super) fn library_member(&mut self, receiver: &Value, name: Key, spaces: Spaces) -> Option<Evaluated> {
        let foreign = |value: Value| Evaluated { outcome: Outcome::ForeignReceiver, ..value.into() };
        let unknown = |value: Value| Evaluated { outcome: Outcome::UnknownReceiver, ..value.into() };
        match receiver.shape {
            Shape::Instance | Shape::Static => {
                let inherited = self.member_of_root_type(name)?;
                self.search.settled_member(&receiver.entities, name, spaces).is_empty().then(|| foreign(inherited))
            }
            Shape::ForeignValue if !self.is_in_table(receiver, name) => {
                let value = self.library_value([receiver]);
                if receiver.label == Label::Undescribed && self.may_have(&value, name, spaces) {
                    return Some(unknown(value.unknown_after()));
                }
                Some(foreign(self.member_of_root_type(name).unwrap_or(value)))
            }
            Shape::Foreign | Shape::Missing if receiver.depth() == 0 => {
                let is_library = is_library_name(receiver) && !self.is_in_table(&self.linker.instance(receiver), name);
                let unlisted = match receiver.label {
                    Label::Generated => Label::Generated,
                    _ => is_library.then_some(Label::Undescribed)?,
                };
                let listed = Some(self.table.label(name)).filter(|label| matches!(label, Label::Type(_)));
                let label = listed.filter(|_| spaces.contains(Spaces::TYPE)).unwrap_or(unlisted);
                let value = Value::labelled(receiver.shape, label);
                Some(if is_library || receiver.shape == Shape::Foreign { foreign(value) } else { unknown(value) })
            }
            _ => None,
        }
    }

    fn is_in_table(&mut self, receiver: &Value, name: Key) -> bool {
        matches!(receiver.label, Label::Plain | Label::Literal(_))
            || [name, key("*")].into_iter().any(|name| self.standard_member(receiver, name).is_some())
    }

    fn member_of_root_type(&mut self, name: Key) -> Option<Value> {
        self.standard_member(&Value::labelled(Shape::ForeignValue, self.table.label(key(ROOT_TYPE))), name)
    }

    /// Whether a library's result may be of one of the project's types that has the member.
    fn may_have(&mut self, result: &Value, name: Key, spaces: Spaces) -> bool {
        let mut instances = result.parts().iter().filter(|carried| carried.shape == Shape::Instance);
        result.shape != Shape::ForeignValue
            || instances.any(|carried| !self.search.settled_member(&carried.entities, name, spaces).is_empty())
    }

    /// Whether it is a value of a library's type, and cannot be one of the project's.
    pub(super) fn is_closed_library_value(&self, value: &Value) -> bool {
        let may_be_own = value.label == Label::Undescribed && value.depth() > 0;
        self.rules.parametric_libraries && value.shape == Shape::ForeignValue && !may_be_own
    }

    /// What calling a library's function gives.
    pub(super) fn library_result(&mut self, function: &Value, supplied: &Supplied<'_>) -> Value {
        // What is plain gives nothing else, unless it is handed a way to make it.
        let makes_values = |value: &Value| matches!(value.shape, Shape::Function | Shape::Static) || value.depth() > 0;
        if function.label == Label::Plain && function.depth() == 0 && !supplied.values().flatten().any(makes_values) {
            return Value::plain();
        }
        let arguments: Option<Vec<&Value>> = supplied.values().collect();
        match arguments.filter(|_| !supplied.open && !matches!(function.shape, Shape::Instance | Shape::Static)) {
            Some(arguments) => self.library_value(arguments.into_iter().chain([function])),
            None => function.unknown_after(),
        }
    }

    /// What a library can make of `inputs`.
    pub(super) fn library_value<'v>(&mut self, inputs: impl IntoIterator<Item = &'v Value>) -> Value {
        let (mut pending, mut carried): (Vec<Value>, Vec<Value>) = (inputs.into_iter().cloned().collect(), Vec::new());
        if pending.iter().any(Value::is_pending) {
            return Shape::Pending.into();
        }
        while let Some(input) = pending.pop() {
            let input = self.expanded(&input).inferred();
            match input.shape {
                _ if carried.contains(&input) => {}
                _ if carried.len() == MOST_CARRIED => return Value::default(),
                Shape::Instance => {
                    pending.extend(self.supertypes(&input).into_iter().filter(|base| base.depth() > 0));
                    pending.extend_from_slice(input.parts());
                    carried.push(input);
                }
                Shape::Parameter(variable) => {
                    pending.extend(Some(self.bound(variable)).filter(|bound| bound.shape != Shape::Unknown));
                    carried.push(input);
                }
                // A lambda's parameter that declares no type is given one by the library.
                Shape::Function => {
                    let Some((result, parameters)) = input.parts().split_last() else { return Value::default() };
                    pending
                        .extend(parameters.iter().filter(|one| one.shape != Shape::Unknown).chain([result]).cloned());
                }
                Shape::ForeignValue if input.label != Label::Generated => {
                    pending.extend_from_slice(input.parts());
                }
                Shape::Foreign | Shape::Missing if is_library_name(&input) => pending.extend_from_slice(input.parts()),
                Shape::Null | Shape::Union | Shape::Tuple => pending.extend_from_slice(input.parts()),
                _ => return input.unknown_after(),
            }
        }
        Value::labelled(Shape::ForeignValue, Label::Undescribed).with_parts(carried)
    }

    /// An argument of a library's generic type that a wildcard leaves open is none of the project's types.
    pub(super) fn captured(&self, generic: &Value, argument: Value) -> Value {
        match argument.shape {
            Shape::Null if self.rules.parametric_libraries && generic.shape == Shape::Static => Value::default(),
            Shape::Null if self.rules.parametric_libraries => Shape::ForeignValue.into(),
            _ => argument,
        }
    }

    /// Says that the arguments which a standard value lacks are unknown. A type that is written without them is raw,
    /// and holds nothing of the project's.
    pub(super) fn with_unknown_arguments(&self, value: Value) -> Value {
        let wanted = self.table.type_of(value.label).map_or(0, |ty| ty.variables.len());
        if self.rules.parametric_libraries && value.parts().is_empty() {
            return value.with_parts(vec![Value::default(); wanted]);
        }
        value
    }

    /// What `super.name` is in a type whose supertypes are all a library's.
    pub(in crate::link) fn member_of_library_base(&mut self, this: &Value, name: Key) -> Evaluated {
        let value = self.standard_member(this, name).unwrap_or_else(|| self.library_value([this]));
        Evaluated { outcome: Outcome::ForeignReceiver, ..value.into() }
    }

    /// What a bare name is that the tree lacks, if the table describes it as inherited or it is surely a library's.
    /// `open` says whether an import or a supertype from outside the tree may supply it.
    pub(in crate::link) fn missing_name(
        &mut self,
        name: Name,
        scope: ScopeId,
        spaces: Spaces,
        open: bool,
    ) -> Option<Value> {
        let (linker, facts) = (self.linker, self.linker.facts(self.file));
        let library = Value::labelled(Shape::Missing, Label::Undescribed);
        if spaces == Spaces::TYPE {
            return self.rules.missing_types_are_foreign.then_some(library);
        }
        if !spaces.intersects(Spaces::VALUE | Spaces::FUNCTION) {
            return None;
        }
        let is_qualifier = spaces.contains(Spaces::TYPE);
        // A member may be generated into a partial type, or give an argument of a library's generic type.
        let hides_members = |ty: &Value| {
            let is_listed = is_qualifier && matches!(ty.label, Label::Type(_));
            ty.entities.iter().any(|&ty| matches!(linker.identity(ty), Entity::Namespace(_)))
                || (ty.shape == Shape::ForeignValue && ty.depth() > 0 && !is_listed)
        };
        let mut is_library = if is_qualifier {
            self.rules.missing_types_are_foreign && facts.name(name).starts_with(char::is_uppercase)
        } else {
            open && !spaces.contains(Spaces::VALUE)
        };
        let around = std::iter::successors(Some(scope), |&id| facts.scope(id).parent);
        for id in around.filter(|&id| facts.scope(id).kind == ScopeKind::OpenType) {
            let this = linker.instance(&self.own_type(self.file, id));
            if let Some(inherited) = self.standard_member(&this, linker.table(self.file).key(name)) {
                return Some(inherited);
            }
            is_library = is_library && self.find_ancestor(&this, hides_members).is_none();
        }
        is_library.then_some(library)
    }

    /// Whether a value that is not known to be of the type `wanted` cannot be converted to it either.
    pub(super) fn cannot_convert(&self, wanted: &Value, actual: &Value) -> bool {
        let is_interface = |&ty: &Entity| self.linker.definition(ty).is_some_and(|one| one.kind == DefKind::Interface);
        let is_exact = |&ty: &Entity| !is_interface(&ty) && !self.linker.has_subtype(ty);
        self.rules.parametric_libraries
            && wanted.shape == Shape::Instance
            && match actual.shape {
                Shape::Instance => wanted.entities.iter().all(is_interface) && actual.entities.iter().all(is_exact),
                Shape::Function => !self.rules.functional_interfaces,
                _ => false,
            }
    }
}

/// Whether a name that the tree lacks is surely a library's, and not one of code that a build generates.
fn is_library_name(name: &Value) -> bool {
    match name.label {
        Label::None => name.shape == Shape::Foreign,
        Label::Generated | Label::Function(_) => false,
        _ => true,
    }
}
