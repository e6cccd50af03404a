//! Fields, parameters, local variables and the variables of patterns.

use super::{Field, Java, Kind, Node, Visit};
use crate::ecosystem::jvm::interop;
use crate::ecosystem::managed::component_key;
use crate::facts::{DefKind, ExprId, Operator, Passing, Spaces};
use crate::syntax::Children;

impl Java<'_> {
    /// Whether `node` declares variables.
    pub(super) fn bind_variables(&mut self, node: &Visit<'_, '_>) -> bool {
        let children = node.children();
        let first_type = || children.iter().find_map(|child| child.value);
        match node.kind {
            Kind::Declarator if node.parent_kind() == Some(Kind::RestParameter) => self.rest_parameter(node),
            Kind::Declarator => self.declarator(node),
            Kind::Parameter => self.parameter(node),
            Kind::Resource => self.resource(node),
            Kind::Caught => self.bind(children.field(Field::Name), first_type(), None),
            Kind::InstanceOf => self.bind(children.field(Field::Name), children.value(Field::Right), None),
            Kind::TypePattern => {
                let component = self.matched_component(node);
                self.bind(children.kind(Kind::Identifier), first_type(), component.filter(|_| first_type().is_none()));
            }
            Kind::RecordPattern => drop(self.matched_component(node)),
            _ => return false,
        }
        true
    }

    fn bind(&mut self, name: Option<&Node<'_>>, ty: Option<ExprId>, value: Option<ExprId>) {
        if let Some(name) = name {
            let key = self.code.word(name.span);
            self.code.variable(key, name.span.end, ty, value);
        }
    }

    fn declarator(&mut self, node: &Visit<'_, '_>) {
        let children = node.children();
        let ty = self.with_dimensions(node.earlier(0).value(Field::Type), children);
        let (name, value) = (children.field(Field::Name), children.field(Field::Value));
        let Some(name) = name.filter(|_| node.parent_kind() == Some(Kind::Field)) else {
            return self.bind(name, ty, value.and_then(|value| value.value));
        };
        let name = self.code.word(name.span);
        let Some(field) = self.code.declarator(name, node.span, ty, value.map(|value| value.span)) else { return };
        self.code.definition(field).value = value.and_then(|value| value.value).filter(|_| ty.is_some());
        if self.uses_lombok {
            interop::add_accessors(&mut self.code, field, &["get", "is", "set"]);
        }
    }

    fn rest_parameter(&mut self, node: &Visit<'_, '_>) {
        let Some(name) = node.children().field(Field::Name).map(|name| self.code.word(name.span)) else { return };
        let element = node.earlier(0).iter().find_map(|child| child.value);
        let array = self.code.array_of(element);
        self.code.parameter(name, Passing::Rest, true, element);
        self.code.variable(name, 0, Some(array), None);
    }

    fn parameter(&mut self, node: &Visit<'_, '_>) {
        let children = node.children();
        let Some(name_node) = children.field(Field::Name) else { return };
        let (name, ty) = (self.code.word(name_node.span), self.with_dimensions(children.value(Field::Type), children));
        let owner = node.ancestor(2).map(|owner| owner.kind);
        if ty.is_none() && owner == Some(Kind::Lambda) {
            let value = self.code.inferred_parameter(name);
            return self.bind(Some(name_node), None, Some(value));
        }
        // The repair turns annotated dots into brackets.
        if children.field(Field::Type).is_some_and(|ty| self.code.text(ty.span).ends_with("..")) {
            self.code.parameter(name, Passing::Rest, true, None);
        } else {
            self.code.parameter(name, Passing::Positional, false, ty);
        }
        if owner == Some(Kind::Class) {
            self.record_component(node, name_node, ty);
        } else {
            self.bind(Some(name_node), ty, None);
        }
    }

    /// A component is a method to its users, and a variable inside the record.
    fn record_component(&mut self, node: &Node<'_>, name: &Node<'_>, ty: Option<ExprId>) {
        let Some(members) = self.code.current().map(|constructor| constructor.scope) else { return };
        self.code.reopen(members);
        let id = self.code.define(DefKind::Method, name.span, node.span);
        let accessor = self.code.definition(id);
        (accessor.spaces, accessor.ty) = (Spaces::FUNCTION | interop::PROPERTY, ty);
        let key = accessor.key;
        self.code.add_component();
        self.code.variable(key, 0, ty, None);
        self.code.close();
    }

    /// The component that `pattern` is matched against, if it is a part of a record's pattern.
    fn matched_component(&mut self, pattern: &Visit<'_, '_>) -> Option<ExprId> {
        pattern.ancestor(1).filter(|list| list.kind == Kind::RecordComponents)?;
        let record = self.code.instance(pattern.earlier(1).first()?.value)?;
        Some(self.code.implicit_call(record, &component_key(pattern.earlier(0).len()), pattern.span.start, &[]))
    }

    /// `try (T name = value)` and `try (name)` call `close`.
    fn resource(&mut self, node: &Visit<'_, '_>) {
        let children = node.children();
        let (ty, value) = (children.value(Field::Type), children.last().and_then(|last| last.value));
        self.bind(children.field(Field::Name), ty, value);
        let resource = self.code.instance(ty).or(value).unwrap_or_default();
        self.code.implicit_call(resource, "close", node.span.start, &[]);
    }

    /// On entering the body of `for (T name : values)`.
    pub(super) fn bind_loop_variable(&mut self, body: &Visit<'_, '_>) {
        let header = body.earlier(0);
        let (Some(name), Some(values)) = (header.field(Field::Name), header.field(Field::Value)) else { return };
        let (name, ty) = (self.code.word(name.span), self.with_dimensions(header.value(Field::Type), header));
        let element = self.code.operate_at(Operator::Iterate, values.expr(), values.span.start);
        self.code.variable(name, body.span.start, ty, Some(element));
    }
}
