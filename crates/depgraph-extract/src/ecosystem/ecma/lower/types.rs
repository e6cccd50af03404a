//! Types, as far as they say what members a value has.

use super::bindings::is_binding;
use super::{Field, Kind, Lowering, Visit};
use crate::facts::{ExprId, Spaces};
use crate::syntax::Children;

impl Lowering<'_> {
    pub(super) fn type_expression(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let children = node.children();
        match node.kind {
            Kind::TypeName if self.text(node.span).ends_with(')') => self.import_type(node.span),
            Kind::TypeName if !is_binding(node) => Some(self.builder.name(node.span, Spaces::TYPE)),
            Kind::NestedType => {
                let (module, name) = (children.value(Field::Object)?, children.field(Field::Name)?);
                Some(self.builder.member(module, name.span, Spaces::TYPE))
            }
            Kind::TypeArguments => {
                self.type_argument = children.first().and_then(|first| first.value);
                None
            }
            Kind::Generic => self.generic(node),
            Kind::Predefined => {
                (!matches!(self.text(node.span), "any" | "unknown" | "object")).then(|| self.builder.builtin())
            }
            Kind::ThisType => Some(self.builder.self_type()),
            Kind::ArrayType => Some(self.builder.standard_type("Array", &[children.first()?.expr()])),
            Kind::Union => Some(self.builder.either(children.first()?.value?, children.last()?.value?)),
            _ => None,
        }
    }

    fn generic(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let name = node.children().field(Field::Name)?;
        if node.parent_kind() == Some(Kind::TypeHeritage)
            && !matches!(self.text(name.span), "Omit" | "Pick" | "Partial")
        {
            return name.value;
        }
        match self.text(name.span) {
            "Array" | "ReadonlyArray" | "Set" | "ReadonlySet" | "Promise" | "PromiseLike" | "Iterable"
            | "AsyncIterable" | "IterableIterator" | "Generator" | "AsyncGenerator" => {
                Some(self.builder.standard_type("Array", &[self.type_argument.unwrap_or(ExprId::OPAQUE)]))
            }
            "Readonly" | "Partial" | "Required" | "NonNullable" | "NoInfer" | "Omit" | "Pick" | "Exclude"
            | "Extract" => self.type_argument,
            // These stand for the project's own types, which cannot be told from here.
            "Record" | "ReturnType" | "InstanceType" | "Awaited" | "Parameters" | "Mocked" | "MockProxy" => None,
            _ => name.value,
        }
    }
}
