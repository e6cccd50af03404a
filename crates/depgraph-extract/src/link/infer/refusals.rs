//! Arguments that are certainly of the wrong type: text or a number where the other or an object is wanted, and the
//! reverse. Objects are not compared with each other.

use depgraph_core::FileId;

use super::calls::Signature;
use super::{Inference, Supplied};
use crate::facts::{DefKind, ExprId, ExprKind, Flags, Passing};
use crate::link::tables::key;
use crate::link::value::{Entity, Label, Shape, Value};

/// What is sure of a value that is no union.
enum Sort {
    /// A value of one of the table's `[scalar]` types.
    Scalar(Value),
    Object,
    Unsure,
}

impl Inference<'_, '_> {
    /// The position of the first argument that `function` refuses. `written` are the expressions of the arguments.
    pub(in crate::link) fn mistyped(
        &mut self,
        function: Entity,
        supplied: &Supplied<'_>,
        written: &[ExprId],
    ) -> Option<u16> {
        let is_callable = self.linker.definition(function).is_some_and(|one| one.kind.is_callable());
        let is_in_step = written.len() == supplied.values().count();
        if !is_callable || supplied.open || written.is_empty() || !is_in_step || self.listed("[scalar]").is_empty() {
            return None;
        }
        let signature = Signature { parameters: self.slots_of(function), ..Signature::default() };
        let facts = self.linker.facts(self.file);
        let position =
            signature.slots(supplied).zip(supplied.values()).zip(written).position(|((slot, value), &written)| {
                let Some((slot, value)) = slot.filter(|slot| slot.passing != Passing::Rest).zip(value) else {
                    return false;
                };
                let given = match facts.expr(written).kind {
                    ExprKind::Object => vec![Sort::Object],
                    _ if value.shape == Shape::Unknown => return false,
                    _ => self.apparent(value).split().map(|one| self.sort(one)).collect(),
                };
                self.expanded(&slot.ty).split().all(|wanted| {
                    let wanted = self.sort(wanted);
                    given.iter().all(|given| self.refuses(&wanted, given))
                })
            });
        u16::try_from(position?).ok()
    }

    fn refuses(&mut self, wanted: &Sort, given: &Sort) -> bool {
        match (wanted, given) {
            (Sort::Scalar(wanted), Sort::Scalar(given)) => self.upcast(given, wanted).is_none(),
            (Sort::Scalar(_), Sort::Object) => true,
            // Text may have all the members of an interface that it does not name.
            (Sort::Object, Sort::Scalar(_)) => !self.rules.structural_interfaces,
            _ => false,
        }
    }

    fn sort(&self, value: Value) -> Sort {
        let is_in = |list| self.listed(list).iter().any(|one| one.label == value.label);
        match (value.shape, value.label) {
            (Shape::ForeignValue, Label::Literal(hash)) if self.is_text(hash) => {
                Sort::Scalar(Value::labelled(Shape::ForeignValue, self.table.label(key("[string]"))))
            }
            (Shape::ForeignValue, Label::Type(_)) if is_in("[scalar]") => Sort::Scalar(value),
            (Shape::ForeignValue, Label::Type(_)) if !is_in("[holds-scalar]") => Sort::Object,
            (Shape::Instance, _) if value.entities.iter().all(|&ty| self.has_only_objects(ty)) => Sort::Object,
            (Shape::Function | Shape::Tuple, _) => Sort::Object,
            _ => Sort::Unsure,
        }
    }

    /// The types that the table lists under this name.
    fn listed(&self, name: &str) -> &[Value] {
        self.table.type_of(self.table.label(key(name))).map_or(&[], |list| &list.supertypes)
    }

    /// The members of an enum may be numbers or text.
    fn has_only_objects(&self, ty: Entity) -> bool {
        let Entity::Definition(file, id) = ty else { return true };
        let (facts, definition) = (self.linker.facts(file), self.linker.facts(file).definition(id));
        let first_member = facts.definitions.get(id.index() + 1).filter(|one| Some(one.scope) == definition.body);
        let may_be_enum = first_member.is_none_or(|one| one.flags.contains(Flags::VARIANT));
        match definition.kind {
            DefKind::Class => !(may_be_enum && self.rules.structural_interfaces),
            kind => kind == DefKind::Interface,
        }
    }

    /// `true`, `false` and the members of enums are literals too, under their names.
    fn is_text(&self, literal: u32) -> bool {
        let linker = self.linker;
        let variants = |file: FileId| {
            let definitions = linker.facts(file).definitions.iter();
            definitions.filter(|one| one.flags.contains(Flags::VARIANT)).map(move |one| linker.table(file).key(one.key))
        };
        let others = linker.other_literals.get_or_init(|| {
            let names = (0..linker.tables.len()).map(FileId::new).flat_map(variants);
            names.chain([key("true"), key("false")]).map(|name| name as u32).collect()
        });
        !others.contains(&literal)
    }
}
