//! What is known of a library's value beyond its entry in the table: what it points to, what the project adds to its
//! type, and what holds for every type that the table lacks.

use super::Inference;
use super::presumed::holds_presumed;
use crate::facts::{Limit, Operator, Spaces};
use crate::link::evaluated::{Evaluated, Outcome};
use crate::link::lookup::Found;
use crate::link::signatures::Step;
use crate::link::tables::{Key, key};
use crate::link::value::{Entities, Entity, Label, Shape, Value};

/// The entry of the table that stands for the types which it lacks.
const UNLISTED: &str = "[unlisted]";

impl Inference<'_, '_> {
    /// A member that the receiver's own type lacks: that of what it points to, or one that the project adds.
    pub(super) fn member_beyond(&mut self, receiver: &Value, name: Key, spaces: Spaces) -> Option<Evaluated> {
        // The search for the method that dereferences must not ask for what that gives.
        let protocols = self.table.protocols(key(Operator::Deref.as_str()));
        if protocols.iter().any(|steps| matches!(steps[..], [Step::Call(method), ..] if method == name)) {
            return None;
        }
        let pointed = self.pointee(receiver).map(|pointee| self.nested(|this| this.member(&pointee, name, spaces)));
        match pointed.filter(|member| member.outcome != Outcome::Nothing) {
            Some(member) if member.outcome != Outcome::ForeignReceiver => Some(member),
            pointed => self.added_member(receiver, name, spaces).or(pointed).or_else(|| {
                let unknown = Evaluated { outcome: Outcome::UnknownReceiver, ..receiver.unknown_after().into() };
                self.may_point_to_member(receiver, name, spaces).then_some(unknown)
            }),
        }
    }

    /// What a value that is no union dereferences to.
    pub(super) fn pointee(&mut self, pointer: &Value) -> Option<Value> {
        let deref = self.table.dereferences.then(|| key(Operator::Deref.as_str()))?;
        let pointee = self.nested(|this| this.try_operator(pointer, deref))?;
        Some(self.apparent(&pointee.value).inferred())
    }

    /// The instance behind a library's smart pointers.
    pub(in crate::link) fn behind_pointers(&mut self, value: &Value) -> Option<Value> {
        let mut value = value.clone();
        for _ in 0..Limit::TypeDepth.most() {
            if value.shape != Shape::ForeignValue {
                break;
            }
            value = self.pointee(&value)?;
        }
        Some(value).filter(|value| value.shape == Shape::Instance)
    }

    /// Whether the receiver could be a smart pointer that the table lacks, to an argument that has the member.
    fn may_point_to_member(&mut self, receiver: &Value, name: Key, spaces: Spaces) -> bool {
        let could_be_pointer = self.table.dereferences && self.is_unlisted(receiver);
        let has_member = |pointee: &Value| {
            let pointee = self.apparent(pointee);
            let member = self.nested(|this| this.member(&pointee, name, spaces));
            !matches!(member.outcome, Outcome::ForeignReceiver | Outcome::Missing { .. })
        };
        could_be_pointer && receiver.parts().iter().any(has_member)
    }

    /// What `*a`, `a->` or `a[b]` gives where a raw pointer has the type of what it points to, and `on` has no such
    /// operator.
    pub(super) fn through_raw_pointer(&self, on: &Value) -> Value {
        if self.is_unlisted(on) && on.depth() > 0 {
            Value::union_of(on.parts().iter().cloned().chain([Value::default()]))
        } else {
            on.clone()
        }
    }

    /// A member of an interface that the project implements for this very type.
    fn added_member(&mut self, receiver: &Value, name: Key, spaces: Spaces) -> Option<Evaluated> {
        let linker = self.linker;
        let added = linker.added(self.file, name).filter(|_| receiver.shape == Shape::ForeignValue)?;
        let members_for = |label: Label| -> Entities {
            let own = added.implementations.iter().filter(|one| one.1 == label).map(|one| one.0);
            let inherited = added.declarations.iter().filter(|one| one.1.contains(&label)).map(|one| one.0);
            let members: Entities = if own.clone().next().is_some() { own.collect() } else { inherited.collect() };
            members
                .into_iter()
                .filter(|&one| linker.definition(one).is_some_and(|one| one.spaces.intersects(spaces)))
                .collect()
        };
        let has_it = |ty: &Value| matches!(ty.label, Label::Type(_)) && !members_for(ty.label).is_empty();
        let owner = self.find_ancestor(receiver, has_it)?;
        Some(self.referring(Found { entities: members_for(owner.label), ..Found::default() }, true, &owner))
    }

    /// The project's members that `name` may mean on a foreign receiver, for which none was found. `written` is the
    /// receiver's last name, which tells apart the types that the table lacks.
    pub(in crate::link) fn possible_additions(
        &mut self,
        receiver: &Value,
        written: Option<&str>,
        name: Key,
    ) -> Entities {
        let Some(added) = self.linker.added(self.file, name) else { return Entities::new() };
        let (linker, instance) = (self.linker, self.linker.instance(receiver));
        let is_for_it = |&&(member, label): &&(Entity, Label)| match (instance.label, receiver.shape) {
            (Label::Type(_), _) => label == instance.label,
            (_, Shape::Foreign | Shape::Missing) => linker.extended_name(member) == written,
            _ => !matches!(label, Label::Type(_)),
        };
        let mut members: Entities = added.for_libraries.iter().filter(is_for_it).map(|one| one.0).collect();
        // A type's own member comes before that of an interface.
        if self.standard_member(&instance, name).is_none() {
            members.extend(added.declarations.iter().map(|one| one.0));
        }
        members.truncate(Limit::Targets.most());
        members
    }

    /// What the table says of all the members of a type that it lacks, if nothing of the project's is in `receiver`.
    pub(super) fn any_unlisted_member(&mut self, receiver: &Value) -> Option<Value> {
        let unlisted = Some(self.table.label(key(UNLISTED))).filter(|&label| label != Label::None)?;
        let is_closed = receiver.shape != Shape::Union && self.is_wholly_foreign(receiver);
        is_closed.then(|| self.standard_member(&Value::labelled(Shape::ForeignValue, unlisted), key("*")))?
    }

    /// Whether the table gives `ty` or one of its supertypes this member. That costs less than finding which.
    pub(super) fn is_listed(&self, ty: Label, name: Key) -> bool {
        self.table.type_of(ty).is_some_and(|ty| {
            ty.members.contains_key(&name)
                || ty.supertypes.iter().any(|one| one.shape != Shape::ForeignValue || self.is_listed(one.label, name))
        })
    }

    /// A member that a type has from a library, which it is another name for or whose interface it implements.
    pub(super) fn static_from_library(&mut self, ty: &Value, name: Key) -> Option<Evaluated> {
        let instance = self.apparent(&self.linker.instance(ty));
        if instance.shape == Shape::ForeignValue && matches!(instance.label, Label::Type(_)) {
            return Some(self.member(&instance.type_of(), name, Spaces::VALUE));
        }
        let value = self.standard_member(&instance, name)?;
        Some(Evaluated { outcome: Outcome::ForeignReceiver, ..value.into() })
    }

    /// Of two values of one type, the one that says more.
    pub(in crate::link) fn first_known(first: &Value, second: &Value) -> Value {
        fn is_known(value: &Value) -> bool {
            !matches!(value.shape, Shape::Unknown | Shape::Missing | Shape::Null) && value.parts().iter().all(is_known)
        }
        let says_less =
            first.shape == Shape::Unknown || (!is_known(first) && !first.leads_into_tree() && second.leads_into_tree());
        let is_open_to_it = holds_presumed(first) && second.shape != Shape::Null;
        if says_less || is_open_to_it { second } else { first }.clone().inferred()
    }

    /// One with more arguments than the table gives it is another library's type of the same name.
    fn is_unlisted(&self, value: &Value) -> bool {
        value.shape == Shape::ForeignValue
            && self.table.type_of(value.label).is_none_or(|ty| ty.variables.len() < value.parts().len())
    }
}
