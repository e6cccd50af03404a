//! Fields, parameters and local variables.

use super::lower::{CSharp, Field, Kind, Node, Visit};
use crate::facts::{DefKind, ExprId, Passing, Spaces};
use crate::syntax::Children;

impl CSharp<'_> {
    /// Whether `node` declares variables.
    pub(super) fn bind_variables(&mut self, node: &Visit<'_, '_>) -> bool {
        let children = node.children();
        match node.kind {
            Kind::Declarator => self.declarator(node),
            Kind::Parameter => self.parameter(node, children),
            // The grammar leaves the parts of `params T[] name` in the list.
            Kind::Parameters => {
                if let Some(start) = children.iter().rposition(|child| child.kind == Kind::Params) {
                    self.parameter(node, &children[start..]);
                }
            }
            Kind::ImplicitParameter => {
                let (name, element) = (self.identifier(node.span), self.visited_element(node));
                self.code.variable(name, 0, None, element);
            }
            _ => return false,
        }
        true
    }

    /// Binds the name at `node`, which a pattern, an `out` argument, a `catch` or a query declares.
    pub(super) fn bind_designation(&mut self, node: &Visit<'_, '_>) {
        let name = self.identifier(node.span);
        self.code.variable(
            name,
            node.span.end,
            node.earlier(0).first().filter(|first| first.field == Field::Type).and_then(|ty| ty.value),
            None,
        );
    }

    fn declarator(&mut self, node: &Visit<'_, '_>) {
        let Some(name_node) = node.children().field(Field::Name) else { return };
        let (name, declared) = (self.identifier(name_node.span), node.earlier(0).first());
        let (ty, value) =
            (declared.and_then(|ty| ty.value), node.children().last().filter(|last| last.field != Field::Name));
        if node.ancestor(2).is_some_and(|owner| owner.kind == Kind::Field) {
            if let Some(field) = self.code.declarator(name, node.span, ty, value.map(|value| value.span)) {
                self.add_namesake(field, declared);
            }
        } else {
            self.code.variable(name, name_node.span.end, ty, value.and_then(|value| value.value));
        }
    }

    fn parameter(&mut self, node: &Visit<'_, '_>, parts: &[Node<'_>]) {
        let Some(name_node) = parts.field(Field::Name) else { return };
        let (name, ty) = (self.identifier(name_node.span), parts.value(Field::Type));
        let is_rest = node.kind == Kind::Parameters;
        let optional =
            is_rest || name_node.span.end < node.span.end || self.code.text(node.span).starts_with("[Optional");
        self.code.parameter(name, if is_rest { Passing::Rest } else { Passing::Either }, optional);
        let owner = node.ancestor(if is_rest { 1 } else { 2 }).map(|owner| owner.kind);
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
            self.add_namesake(self.code.last_definition(), parts.field(Field::Type));
        }
    }

    /// What the sole parameter of a lambda stands for, as in `items.Select(item => …)`.
    fn visited_element(&mut self, parameter: &Visit<'_, '_>) -> Option<ExprId> {
        parameter
            .ancestor(4)
            .filter(|call| call.kind == Kind::Call && self.code.after(parameter.span).starts_with("=>"))?;
        let (receiver, method) = self.code.member_parts(parameter.earlier(3).first()?.value?)?;
        self.code.visited(receiver, method)
    }

    /// On entering the body of `foreach (T name in values)`.
    pub(super) fn bind_loop_variable(&mut self, body: &Visit<'_, '_>) {
        let header = body.earlier(0);
        if let Some(name) = header.field(Field::Left).filter(|name| name.kind == Kind::Identifier) {
            let (name, element) = (self.identifier(name.span), self.code.element_of(header.value(Field::Right)));
            self.code.variable(name, body.span.start, header.value(Field::Type), element);
        }
    }
}
