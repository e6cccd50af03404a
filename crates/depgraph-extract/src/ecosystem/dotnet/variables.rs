//! Fields, parameters and local variables.

use super::lower::{CSharp, Field, Kind, Node, Visit};
use crate::facts::{DefKind, ExprId, Operator, Passing, Spaces};
use crate::syntax::Children;

impl CSharp<'_> {
    /// Whether `node` declares variables.
    pub(super) fn bind_variables(&mut self, node: &Visit<'_, '_>) -> bool {
        match node.kind {
            Kind::Declarator => self.declarator(node),
            Kind::Parameter => self.parameter(node, node.children(), node.children().field(Field::Name)),
            Kind::ImplicitParameter => self.inferred_parameter(node),
            _ => return false,
        }
        true
    }

    fn declarator(&mut self, node: &Visit<'_, '_>) {
        let Some(name_node) = node.children().field(Field::Name) else { return };
        let (name, declared) = (self.identifier(name_node.span), node.earlier(0).first());
        let (ty, initializer) =
            (declared.and_then(|ty| ty.value), node.children().last().filter(|last| last.field != Field::Name));
        let value = initializer.and_then(|initializer| initializer.value);
        let Some(owner) = node.ancestor(2) else { return };
        if owner.kind == Kind::Field {
            if let Some(field) = self.code.declarator(name, node.span, ty, initializer.map(|value| value.span)) {
                self.code.definition(field).value = value.filter(|_| ty.is_some());
                self.add_namesake(field, declared);
            }
            return;
        }
        // What is declared `dynamic` may be given anything later.
        let is_dynamic = declared.is_some_and(|ty| self.code.text(ty.span) == "dynamic");
        self.code.variable(name, name_node.span.end, ty, value.filter(|_| !is_dynamic));
        if matches!(owner.kind, Kind::UsingStatement | Kind::Locals) {
            let resource = self.code.instance(ty).or(value);
            self.dispose(owner, resource, node.span.start);
        }
    }

    /// The call with which a `using` statement or declaration ends.
    pub(super) fn dispose(&mut self, statement: &Node<'_>, resource: Option<ExprId>, at: u32) {
        let method = match self.code.text(statement.span).split([' ', '(']).next() {
            Some("using") => "Dispose",
            Some("await") => "DisposeAsync",
            _ => return,
        };
        self.code.implicit_call(resource.unwrap_or_default(), method, at, &[]);
    }

    fn inferred_parameter(&mut self, name: &Node<'_>) {
        let name = self.identifier(name.span);
        let value = self.code.inferred_parameter(name);
        self.code.variable(name, 0, None, Some(value));
    }

    /// `node` is the parameter, or else the name in `params T[] name`, whose parts the grammar leaves in the list.
    pub(super) fn parameter(&mut self, node: &Visit<'_, '_>, parts: &[Node<'_>], name_node: Option<&Node<'_>>) {
        let (ty, owner) = (parts.value(Field::Type), node.ancestor(2).map(|owner| owner.kind));
        if node.parent_kind() == Some(Kind::Extension) {
            self.extended = ty;
            if let Some(name) = name_node.map(|name| self.identifier(name.span)) {
                self.code.variable(name, 0, ty, None);
            }
            return;
        }
        let Some(name_node) = name_node else { return };
        if owner == Some(Kind::Lambda) && parts.field(Field::Type).is_none() {
            return self.inferred_parameter(name_node);
        }
        let (name, is_rest) = (self.identifier(name_node.span), node.kind != Kind::Parameter);
        if is_rest {
            let element = self.code.instance(ty).map(|all| self.code.operate(Operator::Iterate, all));
            let element = element.map(|element| self.code.type_of(element));
            self.code.parameter(name, Passing::Rest, true, element);
        } else {
            let optional = name_node.span.end < node.span.end || self.code.text(node.span).starts_with("[Optional");
            self.code.parameter(name, Passing::Either, optional, ty);
        }
        if parts.iter().any(|part| part.kind == Kind::Modifier && self.code.text(part.span) == "this") {
            self.extend(ty);
        }
        let members = self.code.current().map(|constructor| constructor.scope);
        let Some(members) = members.filter(|_| matches!(owner, Some(Kind::Class | Kind::Record))) else {
            return self.code.variable(name, 0, ty, None);
        };
        // The whole type sees the parameters of its primary constructor, and a record has a property for each.
        self.code.builder.reopen(self.code.builder.facts.scope(members).parent.unwrap_or(members));
        self.code.variable(name, 0, ty, None);
        self.code.close();
        if owner == Some(Kind::Record) && !is_rest {
            let property = self.code.define_key(DefKind::Field, name, name_node.span.start, node.span);
            (property.scope, property.spaces, property.ty) = (members, Spaces::VALUE, ty);
            let property = self.code.last_definition();
            self.code.add_component();
            self.add_namesake(property, parts.field(Field::Type));
        }
    }

    /// What `foreach` takes out, given the parts of its header.
    fn iterated(&mut self, header: &[Node<'_>]) -> Option<ExprId> {
        let values = header.field(Field::Right)?;
        Some(self.code.operate_at(Operator::Iterate, values.expr(), values.span.start))
    }

    /// On entering the body of `foreach (T name in values)`.
    pub(super) fn bind_loop_variable(&mut self, body: &Visit<'_, '_>) {
        let header = body.earlier(0);
        let (Some(target), Some(element)) = (header.field(Field::Left), self.iterated(header)) else { return };
        if target.kind == Kind::Identifier {
            let name = self.identifier(target.span);
            self.code.variable(name, body.span.start, header.value(Field::Type), Some(element));
        } else {
            self.deconstruct(target, element, body.span.start);
        }
    }
}
