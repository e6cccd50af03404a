//! Functions, classes, interfaces, enums, namespaces and object literals, and their members.

use super::sites::{Site, whole_span};
use super::{Container, Field, Function, Kind, Lowering, Node, Receiver, Visit};
use crate::facts::{DefId, DefKind, ExprId, ExprKind, Flags, Limit, Local, ScopeKind, Span};
use crate::syntax::Children;

impl Lowering<'_> {
    fn own_name(&self, node: &Visit<'_, '_>) -> Option<Span> {
        let name = node.raw.child_by_field_name("name").or_else(|| node.raw.child_by_field_name("property"));
        name.map(|name| self.span_of(name))
    }

    pub(super) fn enter_function(&mut self, node: &Visit<'_, '_>) {
        let name = (node.kind != Kind::Arrow).then(|| self.own_name(node)).flatten();
        let site = match node.kind {
            Kind::FunctionDeclaration => name.map(|name| self.declared_site(name, whole_span(node, 0))),
            Kind::Method => name.and_then(|name| self.member_site(node, 0, name)),
            _ => self.site(node),
        };
        if node.kind == Kind::FunctionDeclaration && name.is_some_and(|name| self.text(name) == "require") {
            self.shadowed.extend(node.ancestor(1).filter(|block| block.kind != Kind::Ambient).map(|block| block.span));
        }
        let definition = site.map(|site| {
            let kind = match self.builder.facts.name(site.key) {
                _ if !site.is_member => DefKind::Function,
                "constructor" => DefKind::Constructor,
                _ => DefKind::Method,
            };
            self.define(kind, site)
        });
        if node.kind != Kind::Arrow {
            let receiver = |site: Site| Receiver { scope: site.scope, is_static: site.flags.contains(Flags::STATIC) };
            self.receivers.push(site.filter(|site| site.is_member || site.scope == self.exports()).map(receiver));
        }
        let scope = self.builder.open(ScopeKind::Function, definition);
        if let Some(name) = name.filter(|_| node.kind == Kind::Function) {
            self.bind_own_name(name, definition);
        }
        // Plain JavaScript accepts any number of arguments.
        let counts = self.typed && site.is_some_and(|site| !site.annotated);
        self.functions.push(Function { definition, scope, parameters: counts.then(Vec::new) });
    }

    /// The name by which a function or class expression knows itself.
    fn bind_own_name(&mut self, name: Span, definition: Option<DefId>) {
        let (key, scope) = (self.builder.word(name), self.builder.scope());
        match definition.filter(|&id| self.builder.facts.definition(id).kind != DefKind::Class) {
            Some(id) => {
                let itself = self.silent(ExprKind::Definition(id));
                self.alias_in(scope, key, name.start, itself);
            }
            None if definition.is_some_and(|id| self.builder.facts.definition(id).key == key) => {}
            None => {
                let value = definition.map(|id| self.silent(ExprKind::Definition(id)));
                self.builder.local(key, Local { value, ..Local::HOISTED });
            }
        }
        if let Some(id) = definition {
            self.rename_default(id, name);
        }
    }

    pub(super) fn leave_function(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let (children, body) = (node.children(), node.children().field(Field::Body));
        if let Some(expression) = body.filter(|body| body.kind != Kind::Block) {
            self.returned(Some(expression.expr()));
        }
        self.builder.close();
        if node.kind != Kind::Arrow {
            self.receivers.pop();
        }
        let function = self.functions.pop()?;
        let id = function.definition?;
        let head_end = children.iter().find(|child| !matches!(child.kind, Kind::Decorator | Kind::Other));
        let head = Span { start: node.span.start, end: head_end.map_or(node.span.start, |first| first.span.start) };
        let is_async = self.text(head).split([' ', '\t', '\n', '*']).any(|word| word == "async");
        let returned = self.builder.definition(id).value.filter(|_| !self.text(head).contains('*'));
        let value =
            returned.map(|value| if is_async { self.builder.standard_value("Promise", &[value]) } else { value });
        let is_accessor = self.text(head).split_ascii_whitespace().any(|word| matches!(word, "get" | "set"));
        if let Some(parameters) = function.parameters.filter(|_| !is_accessor) {
            self.builder.set_parameters(id, parameters);
        }
        let definition = self.builder.definition(id);
        (definition.ty, definition.value) = (children.field(Field::Result).map(Node::expr), value);
        definition.flags.set(Flags::ASYNC, is_async);
        definition.flags.set(Flags::DECLARATION, body.is_none());
        definition.body_start = body.map_or(definition.span.end, |body| body.span.start);
        Some(self.silent(ExprKind::Definition(id)))
    }

    pub(super) fn returned(&mut self, value: Option<ExprId>) {
        if let Some((function, value)) = self.functions.last().and_then(|function| function.definition).zip(value) {
            self.builder.add_result(function, value);
        }
    }

    pub(super) fn enter_type(&mut self, node: &Visit<'_, '_>) {
        let (name, span) = (self.own_name(node), whole_span(node, 0));
        let mut site = match (node.kind, name) {
            (Kind::Class, _) | (_, None) => self.site(node),
            (_, Some(name)) => Some(self.declared_site(name, span)),
        };
        let first = if node.parent_kind() == Some(Kind::Export) { node.earlier(0).first() } else { None };
        let is_decorated =
            self.text(node.span).starts_with('@') || first.is_some_and(|first| first.kind == Kind::Decorator);
        if let Some(site) = site.as_mut().filter(|_| is_decorated) {
            site.flags |= Flags::DECORATED;
        }
        let kind = if node.kind == Kind::Interface { DefKind::Interface } else { DefKind::Class };
        let definition = site.map(|site| self.define(kind, site));
        let scope = self.builder.open(ScopeKind::ClosedType, definition);
        if let Some(name) = name.filter(|_| node.kind == Kind::Class) {
            self.bind_own_name(name, definition);
        }
        // The members of a class that is no symbol belong to the code around it.
        self.containers.push(Container {
            node: if definition.is_some() { node.raw.id() } else { 0 },
            definition,
            scope,
        });
    }

    pub(super) fn enter_object(&mut self, node: &Visit<'_, '_>) {
        let Some(site) = self.site(node).filter(|site| !site.annotated && self.functions.is_empty()) else { return };
        let container = if self.is_whole_module(site) {
            Container { node: node.raw.id(), definition: None, scope: self.exports() }
        } else if node.raw.named_child_count() > 0 && (site.scope == self.builder.scope() || self.containers.len() < 2)
        {
            let definition = Some(self.define(if site.is_member { DefKind::Field } else { DefKind::Variable }, site));
            let scope = self.builder.open(ScopeKind::ClosedType, definition);
            Container { node: node.raw.id(), definition, scope }
        } else {
            return;
        };
        self.containers.push(container);
    }

    pub(super) fn leave_container(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let container =
            self.containers.pop_if(|container| node.kind != Kind::Object || container.node == node.raw.id())?;
        if container.scope == self.exports() {
            return Some(self.silent(ExprKind::Scope(container.scope)));
        }
        self.builder.close();
        let id = container.definition?;
        self.builder.definition(id).body_start =
            node.children().field(Field::Body).map_or(node.span, |body| body.span).start;
        Some(self.silent(ExprKind::Definition(id)))
    }

    pub(super) fn heritage(&mut self, node: &Visit<'_, '_>) {
        let Some(of) = self.containers.last().and_then(|container| container.definition) else { return };
        let is_base =
            |child: &&Node<'_>| !matches!(child.kind, Kind::Heritage | Kind::TypeHeritage | Kind::TypeArguments);
        for base in node.children().iter().filter(is_base) {
            self.builder.add_base(of, base.expr());
        }
    }

    /// A field's value and a static block have a `this` of their own.
    pub(super) fn enter_initializer(&mut self, node: &Visit<'_, '_>) {
        let is_static = node.kind == Kind::StaticBlock
            || self.own_name(node).is_some_and(|name| self.modifiers(node.span, name).any(|word| word == "static"));
        let class = self.containers.last().filter(|container| container.definition.is_some());
        self.receivers.push(class.map(|class| Receiver { scope: class.scope, is_static }));
    }

    pub(super) fn leave_field(&mut self, node: &Visit<'_, '_>) {
        self.receivers.pop();
        let children = node.children();
        let (initial, name) =
            (children.field(Field::Value), children.field(Field::Name).or(children.field(Field::Property)));
        let Some(name) = name.filter(|_| !self.is_defined(children.value(Field::Value))) else { return };
        let Some(site) = self.member_site(node, 0, name.span) else { return };
        let id = self.define(DefKind::Field, site);
        let field = self.builder.definition(id);
        (field.ty, field.value) = (children.field(Field::Type).map(Node::expr), children.value(Field::Value));
        if let Some(initial) = initial {
            field.body_start = initial.span.start;
            // It runs with the constructor, whether or not anything reads it.
            field.flags |= Flags::IMPLICIT;
        }
    }

    /// A field that `this.name = value` or a constructor's parameter declares. What gives it its value stays with
    /// the function.
    pub(super) fn assigned_field(&mut self, name: Span, ty: Option<ExprId>, value: Option<ExprId>, flags: Flags) {
        let Some(&Some(Receiver { scope, .. })) = self.receivers.last() else { return };
        let site = Site { scope, is_member: true, flags, ..self.declared_site(name, name) };
        if !self.fields.contains(&(scope, site.key)) {
            let id = self.define(DefKind::Field, site);
            let field = self.builder.definition(id);
            (field.ty, field.value) = (ty, value);
        }
    }

    /// `A.b = value` at the top of a script. The value's uses stay with the file.
    pub(super) fn static_field(&mut self, node: &Visit<'_, '_>, left: &Node<'_>, right: &Node<'_>) {
        let is_statement = node.parent_kind() == Some(Kind::Statement) && self.at_module_level();
        let name = Span { start: self.builder.facts.expr(left.expr()).at, end: left.span.end };
        if let Some(site) =
            (is_statement && !self.is_defined(right.value)).then(|| self.extension_site(left, name)).flatten()
        {
            let id = self.define(DefKind::Field, Site { flags: site.flags - Flags::IMPLICIT, ..site });
            self.builder.definition(id).value = right.value;
        }
    }

    pub(super) fn enum_member(&mut self, node: &Visit<'_, '_>) {
        if node.parent_kind() == Some(Kind::Members) {
            let name = node.children().field(Field::Name).map_or(node.span, |name| name.span);
            if let Some(site) = self.member_site(node, 0, name) {
                self.define(DefKind::Field, Site { flags: Flags::STATIC, ..site });
            }
        }
    }

    /// `name: value` or `name` in an object literal. The value's uses stay with the object.
    pub(super) fn object_member(&mut self, node: &Visit<'_, '_>, name: Option<&Node<'_>>, value: Option<&Node<'_>>) {
        let Some((name, value)) = name.zip(value).filter(|(_, value)| !self.is_defined(value.value)) else { return };
        let Some(site) = self.member_site(node, 0, name.span) else { return };
        if site.scope == self.exports() {
            self.export_value(site, value.expr());
        } else if matches!(self.expr_kind(value.expr()), ExprKind::Name(..)) {
            self.alias_in(site.scope, site.key, site.at, value.expr());
        } else {
            let id = self.define(DefKind::Field, Site { span: name.span, ..site });
            self.builder.definition(id).value = value.value;
        }
    }

    pub(super) fn spread(&mut self, node: &Visit<'_, '_>) {
        let container =
            self.containers.last().filter(|one| node.ancestor(1).is_some_and(|parent| parent.raw.id() == one.node));
        if let Some((scope, value)) = container.map(|container| container.scope).zip(node.children().first()) {
            self.builder.glob(value.expr()).scope = scope;
        }
    }

    pub(super) fn enter_namespace(&mut self, node: &Visit<'_, '_>) {
        let mut scope = self.builder.scope();
        let name = self.own_name(node).unwrap_or_default();
        let (mut start, mut opened) = (name.start, false);
        let parts = if self.text(name).starts_with(['"', '\'']) { 1 } else { Limit::PathParts.most() };
        if parts > 1 && self.text(name).split('.').count() > parts {
            self.builder.reached(Limit::PathParts);
        }
        for part in self.text(name).splitn(parts, '.') {
            let site = self.declared_site(Span { start, end: start + part.len() as u32 }, whole_span(node, 0));
            let id = self.define(DefKind::Module, site);
            let body = self.builder.open(ScopeKind::Block, Some(id));
            if std::mem::replace(&mut opened, true) {
                // Only the innermost stays open, so that one `close` ends the declaration.
                self.builder.close();
                self.builder.close();
                self.builder.reopen(body);
            }
            (scope, start) = (body, start + part.len() as u32 + 1);
        }
        self.modules.push(scope);
    }

    pub(super) fn leave_namespace(&mut self) {
        self.modules.pop();
        self.builder.close();
    }

    pub(super) fn leave_type_alias(&mut self, node: &Visit<'_, '_>) {
        self.builder.close();
        if let Some(name) = node.children().field(Field::Name) {
            let site = self.declared_site(name.span, whole_span(node, 0));
            let id = self.define(DefKind::TypeAlias, site);
            self.builder.definition(id).value = node.children().value(Field::Value);
        }
    }
}
