//! Classes, interfaces, enums, namespaces and object literals, and their members.

use super::sites::{Site, whole_span};
use super::{Container, Field, Kind, Lowering, Node, Receiver, Visit};
use crate::facts::{DefId, DefKind, ExprId, ExprKind, Flags, Limit, List, Local, ScopeKind, Spaces, Span};
use crate::syntax::{Children, SyntaxNode};

/// A larger object literal inside a function is data, whose members are no symbols.
const MOST_LOCAL_MEMBERS: usize = 64;

impl Lowering<'_> {
    pub(super) fn own_name(&self, node: &Visit<'_, '_>) -> Option<Span> {
        let name = node.raw.child_by_field_name("name").or_else(|| node.raw.child_by_field_name("property"));
        name.map(|name| self.span_of(name))
    }

    /// The name by which a function or class expression knows itself.
    pub(super) fn bind_own_name(&mut self, name: Span, definition: Option<DefId>) {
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
        if let Some(site) = site.as_mut().filter(|_| node.raw.kind() == "abstract_class_declaration") {
            site.flags |= Flags::ABSTRACT;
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
            is_inline: false,
        });
    }

    pub(super) fn enter_object(&mut self, node: &Visit<'_, '_>) {
        self.enter_literal(node);
        let site = self.site(node).filter(|_| self.functions.is_empty());
        let count = node.raw.named_children().count();
        let (definition, scope) = match site {
            Some(site) if self.is_whole_module(site) && !site.annotated => (None, self.exports()),
            _ if count == 0 => return,
            Some(site) if site.annotated => {
                let Some(variable) = self.define_annotated_object(node, site) else { return };
                // Its members are those of its type, so the scope is not its body.
                let scope = self.builder.open(ScopeKind::ClosedType, None);
                self.builder.scope_mut(scope).owner = Some(variable);
                (Some(variable), scope)
            }
            Some(site) if site.scope == self.builder.scope() || self.containers.len() < 2 => {
                let variable = self.define(if site.is_member { DefKind::Field } else { DefKind::Variable }, site);
                (Some(variable), self.builder.open(ScopeKind::ClosedType, Some(variable)))
            }
            None if count <= MOST_LOCAL_MEMBERS && self.is_its_own_type(node) => {
                (None, self.builder.open(ScopeKind::ClosedType, None))
            }
            _ => return,
        };
        self.containers.push(Container { node: node.raw.id(), definition, scope, is_inline: false });
    }

    /// The variable that holds an object literal with a declared type, if the literal has methods to be symbols.
    fn define_annotated_object(&mut self, object: &Visit<'_, '_>, site: Site) -> Option<DefId> {
        let is_method = |member: SyntaxNode<'_>| {
            let value = member.child_by_field_name("value").unwrap_or(member);
            matches!(self.kind_of(value), Kind::Method | Kind::Arrow | Kind::Function)
        };
        let ty =
            object.earlier(0).field(Field::Type).filter(|_| object.parent_kind() == Some(Kind::Declarator))?.expr();
        let variable = object.raw.named_children().any(is_method).then(|| self.define(DefKind::Variable, site))?;
        self.builder.definition(variable).ty = Some(ty);
        Some(variable)
    }

    /// Whether an object literal is returned or kept with no declared type, so that uses of its members lead here.
    fn is_its_own_type(&self, object: &Visit<'_, '_>) -> bool {
        let up = usize::from(object.parent_kind() == Some(Kind::Wrapper));
        let Some(function) = self.functions.last() else { return false };
        match object.ancestor(up + 1).map(|parent| parent.kind) {
            Some(Kind::Return | Kind::Arrow) => function.definition.is_some() && function.declared_result.is_none(),
            Some(Kind::Declarator) => object.earlier(up).field(Field::Type).is_none(),
            _ => false,
        }
    }

    pub(super) fn leave_container(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let container =
            self.containers.pop_if(|container| node.kind != Kind::Object || container.node == node.raw.id())?;
        if container.scope == self.exports() {
            return Some(self.silent(ExprKind::Scope(container.scope)));
        }
        self.builder.close();
        let Some(id) = container.definition else {
            let ty = (node.kind == Kind::Object).then(|| self.anonymous_type(container.scope))?;
            return Some(self.builder.instance_of(ty));
        };
        self.builder.definition(id).body_start =
            node.children().field(Field::Body).map_or(node.span, |body| body.span).start;
        Some(self.silent(ExprKind::Definition(id)))
    }

    pub(super) fn heritage(&mut self, node: &Visit<'_, '_>) {
        let Some(of) = self.containers.last().and_then(|container| container.definition) else { return };
        let children = node.children();
        for (position, base) in children.iter().enumerate() {
            if !matches!(base.kind, Kind::Heritage | Kind::TypeHeritage | Kind::TypeArguments) {
                let applied = children.get(position + 1).filter(|next| next.kind == Kind::TypeArguments);
                self.builder.add_base(of, applied.unwrap_or(base).expr());
            }
        }
    }

    /// A literal that a member starts with is often a stand-in for what other code assigns.
    pub(super) fn stored(&self, value: Option<ExprId>) -> Option<ExprId> {
        value.filter(|&value| match self.expr_kind(value) {
            ExprKind::Null => false,
            ExprKind::Builtin | ExprKind::StandardValue(_, List::EMPTY) => self.typed,
            _ => true,
        })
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
        if let Some(ty) = children.value(Field::Type).filter(|_| !site.flags.contains(Flags::STATIC)) {
            self.convert_to_inherited(site, ty);
        }
        let (id, value) = (self.define(DefKind::Field, site), self.stored(children.value(Field::Value)));
        let field = self.builder.definition(id);
        (field.ty, field.value) = (children.field(Field::Type).map(Node::expr), value);
        if let Some(initial) = initial {
            field.body_start = initial.span.start;
            // It runs with the constructor, whether or not anything reads it.
            field.flags |= Flags::IMPLICIT;
        }
    }

    /// What a field holds is also used as a value of the field that it declares again.
    fn convert_to_inherited(&mut self, field: Site, ty: ExprId) {
        let owner = self.builder.facts.scope(field.scope).owner;
        let has_base = self.builder.facts.bases.last().is_some_and(|&(of, _)| Some(of) == owner);
        if has_base && matches!(self.expr_kind(ty), ExprKind::Name(..) | ExprKind::Member(..) | ExprKind::Applied(..)) {
            let bases = self.silent(ExprKind::Super(field.scope));
            let inherited = self.silent(ExprKind::Keyword(bases, field.key));
            let conversion = (self.builder.push(ExprKind::Instance(ty), field.at), self.builder.type_of(inherited));
            self.builder.facts.conversions.push(conversion);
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
            self.builder.definition(id).value = self.stored(right.value);
        }
    }

    pub(super) fn enum_member(&mut self, node: &Visit<'_, '_>) {
        if node.parent_kind() == Some(Kind::Members) {
            let name = node.children().field(Field::Name).map_or(node.span, |name| name.span);
            if let Some(site) = self.member_site(node, 0, name) {
                let id = self.define(DefKind::Field, Site { flags: Flags::STATIC | Flags::VARIANT, ..site });
                // A member is also a type, which tells the alternatives of a union apart.
                let text = node.children().field(Field::Value).and_then(|value| self.discriminant(value.span));
                let value = text.unwrap_or_else(|| self.silent(ExprKind::Literal(site.key)));
                let member = self.builder.definition(id);
                (member.value, member.spaces) = (Some(value), Spaces::TYPE | Spaces::VALUE);
            }
        }
    }

    /// `name: value` or `name` in an object literal. The value's uses stay with the object.
    pub(super) fn object_member(&mut self, node: &Visit<'_, '_>, name: Option<&Node<'_>>, value: Option<&Node<'_>>) {
        let Some((name, value)) = name.zip(value).filter(|(_, value)| !self.is_defined(value.value)) else { return };
        let Some(site) = self.member_site(node, 0, name.span) else { return };
        if site.scope == self.exports() {
            self.export_value(site, value.expr());
        } else if self.functions.is_empty() && matches!(self.expr_kind(value.expr()), ExprKind::Name(..)) {
            self.alias_in(site.scope, site.key, site.at, value.expr());
        } else {
            let id = self.define(DefKind::Field, Site { span: name.span, ..site });
            self.builder.definition(id).value = self.stored(value.value);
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
}
