//! Constants, variables and assignments.

use super::lower::{Field, Kind, Lowering, Node, Visit};
use crate::facts::{Arguments, ExprId, ExprKind, Local, Name, Role, ScopeId, ScopeKind, Spaces, Span};
use crate::syntax::Children;

impl Lowering<'_> {
    pub(super) fn expression(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let children = node.children();
        match node.kind {
            Kind::Constant if node.field == Field::Name || node.field == Field::Method => None,
            Kind::Constant | Kind::Path => self.constant(node),
            Kind::Identifier => self.identifier(node),
            Kind::InstanceVariable => {
                let owner = self.builder.self_value();
                (!self.bodies.is_empty()).then(|| self.builder.member(owner, node.span, Spaces::VALUE))
            }
            Kind::SelfValue => Some(self.builder.self_value()),
            Kind::Super if node.field != Field::Method => {
                self.call_super(node.span, Arguments { open: true, ..Arguments::default() })
            }
            Kind::Literal | Kind::String | Kind::Symbol | Kind::Collection => Some(self.builder.builtin()),
            Kind::Nil => Some(self.builder.null()),
            Kind::Index => self.operator(node),
            Kind::Statements | Kind::Superclass => children.last()?.value,
            Kind::Arguments if node.parent_kind() == Some(Kind::Return) => {
                children.last().filter(|_| children.len() == 1)?.value
            }
            Kind::Arguments | Kind::WhenPattern | Kind::Exceptions => self.classes(children),
            Kind::Return => {
                let value = children.first().map_or_else(|| self.builder.builtin(), Node::expr);
                self.add_result(value);
                Some(value)
            }
            Kind::Conditional => {
                let otherwise = children.field(Field::Alternative).map_or_else(|| self.builder.builtin(), Node::expr);
                Some(self.builder.either(children.value(Field::Consequence)?, otherwise))
            }
            Kind::Binary if children.kind(Kind::Or).is_some() => {
                Some(self.builder.either(children.value(Field::Left)?, children.value(Field::Right)?))
            }
            Kind::Binary => {
                self.extend_load_path(children.first()?, children.last()?.raw);
                self.operator(node)
            }
            Kind::Assignment | Kind::OperatorAssignment => self.assignment(node),
            // `f(name:)` passes the variable or method of that name.
            Kind::Pair if children.len() == 1 => self.variable_or_call(children[0].span),
            Kind::Parameters if node.parent_kind() == Some(Kind::Parameters) => {
                self.parameter(node);
                None
            }
            _ => None,
        }
    }

    fn constant(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let is_defined = match node.parent_kind()? {
            Kind::Class | Kind::Module => node.field == Field::Name,
            Kind::Assignment | Kind::OperatorAssignment => node.field == Field::Left,
            Kind::Targets => {
                self.assign_constant(node, None, node.span);
                true
            }
            _ => false,
        };
        if is_defined {
            return None;
        }
        let name = node.children().field(Field::Name).unwrap_or(node).span;
        let key = self.builder.word(name);
        let kind = match node.children().field(Field::Scope) {
            Some(scope) => ExprKind::Member(scope.expr(), key, Spaces::TYPE),
            None if node.kind == Kind::Path => ExprKind::Name(key, ScopeId::FILE, Spaces::TYPE),
            None => ExprKind::Name(key, self.builder.scope(), Spaces::TYPE),
        };
        Some(self.builder.push(kind, name.start))
    }

    /// The constant that the text at `span` names, for a place that the walk has no value for.
    pub(super) fn constant_path(&mut self, span: Span) -> ExprId {
        let text = self.builder.text(span);
        let scope = if text.starts_with("::") { ScopeId::FILE } else { self.builder.scope() };
        let mut path = None;
        for part in text.split("::").filter(|part| !part.is_empty()) {
            let key = self.builder.intern(part);
            let kind =
                path.map_or(ExprKind::Name(key, scope, Spaces::TYPE), |of| ExprKind::Member(of, key, Spaces::TYPE));
            path = Some(self.builder.push(kind, span.start));
        }
        path.unwrap_or(ExprId::OPAQUE)
    }

    fn identifier(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        match (node.parent_kind()?, node.field) {
            (Kind::Parameters, _) => self.parameter(node),
            (Kind::Targets | Kind::Pattern, _) | (_, Field::Pattern) => {
                let error = self.rescued(node);
                self.bind(node.span, error);
            }
            (_, Field::Name | Field::Method) | (Kind::Assignment | Kind::OperatorAssignment, Field::Left) => {}
            _ => return self.variable_or_call(node.span),
        }
        None
    }

    fn variable_or_call(&mut self, span: Span) -> Option<ExprId> {
        let name = self.builder.word(span);
        if let Some(scope) = self.binding_scope(name) {
            return Some(self.builder.push(ExprKind::Name(name, scope, Spaces::VALUE), span.start));
        }
        if self.set_visibility(self.builder.text(span)) {
            return None;
        }
        let method = self.own_method(name, span.start);
        Some(self.builder.call(method, span, Arguments::default()))
    }

    /// The scope that has bound the variable. Only blocks and lambdas see those of the scope around them.
    fn binding_scope(&self, name: Name) -> Option<ScopeId> {
        let around = |&id: &ScopeId| {
            let scope = self.builder.facts.scope(id);
            scope.parent.filter(|_| scope.owner.is_none() || scope.kind == ScopeKind::ClosedType)
        };
        std::iter::successors(Some(self.builder.scope()), around).find(|&scope| self.builder.has_local(scope, name))
    }

    fn bind(&mut self, span: Span, value: Option<ExprId>) {
        let name = self.builder.word(span);
        let scope = self.binding_scope(name).unwrap_or(self.builder.scope());
        self.builder.local_in(scope, name, Local { value, ..Local::HOISTED });
        let path = self.builder.push_as(ExprKind::Name(name, scope, Spaces::VALUE), span.start, Role::Silent);
        self.builder.overwrite(path, span.end);
    }

    fn assignment(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let (target, value) = (node.children().field(Field::Left)?, node.children().field(Field::Right)?);
        match target.kind {
            Kind::Identifier => self.bind(target.span, value.value),
            Kind::InstanceVariable => self.assign_field(target.span, value.expr()),
            Kind::Constant | Kind::Path => self.assign_constant(target, Some(value), node.span),
            _ => {}
        }
        value.value
    }
}
