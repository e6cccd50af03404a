//! Classes, enums, namespaces and other names for them.

use super::lower::{Container, Field, Kind, Lowering, Visit, with_template};
use crate::facts::{DefKind, ExprId, ExprKind, Flags, Role, ScopeId, ScopeKind, Spaces, Span, TypeParameter};
use crate::syntax::Children;

impl Lowering<'_> {
    pub(super) fn enter_members(&mut self, node: &Visit<'_, '_>) {
        let header = node.earlier(0);
        let is_enum = node.parent_kind() == Some(Kind::Enum);
        let mut container = Container { span: node.span, definition: None, scopes: 0, flags: Flags::empty() };
        let written = header.field(Field::Name);
        // The members of an unnamed enum or union belong to the scope around it.
        let Some(name) = written.map(|name| self.last_name(name.raw)).or_else(|| self.borrowed_name(node)) else {
            container.flags = self.containers.last().map_or(Flags::empty(), |around| around.flags);
            self.containers.push(container);
            return;
        };
        // `class Outer::Inner {` adds a member to `Outer`.
        let qualified = written.filter(|name| name.kind == Kind::Qualified).and_then(|name| name.value);
        if let Some(ExprKind::Member(outer, ..)) = qualified.map(|path| self.named(path)) {
            self.extend(outer);
            container.scopes += 1;
        }
        let is_typedef = node.ancestor(2).is_some_and(|around| around.kind == Kind::Typedef) && written.is_none();
        let id = self.define(DefKind::Class, name, with_template(node, if is_typedef { 2 } else { 1 }));
        let in_file = !self.is_cpp && self.blocks == 0;
        let definition = self.builder.definition(id);
        definition.body_start = node.span.start;
        definition.spaces = if written.is_some() || is_typedef { Spaces::TYPE } else { Spaces::empty() };
        if in_file {
            definition.scope = ScopeId::FILE;
        }
        if let Some(clause) = header.kind(Kind::Bases) {
            self.builder.add_bases(id, clause.expr());
        }
        container.definition = Some(id);
        if self.is_cpp || !is_enum {
            self.builder.open(ScopeKind::OpenType, Some(id));
            container.scopes += 1;
        }
        if !is_enum && header.kind(Kind::ClassKeyword).is_some_and(|word| self.builder.text(word.span) == "class") {
            container.flags = self.access("private", node.span);
        }
        self.containers.push(container);
    }

    /// The name that `typedef struct {…} name;` or `struct {…} name;` gives an unnamed type.
    fn borrowed_name(&self, body: &Visit<'_, '_>) -> Option<Span> {
        let declarator = body.ancestor(2)?.raw.child_by_field_name("declarator")?;
        Some(self.shape(declarator).name)
    }

    pub(super) fn extend(&mut self, owner: ExprId) {
        let scope = self.builder.open(ScopeKind::OpenType, None);
        self.builder.scope_mut(scope).extends = Some(owner);
    }

    pub(super) fn enter_namespace(&mut self, body: &Visit<'_, '_>) {
        let header = body.earlier(0);
        let around = self.containers.last().map_or(Flags::empty(), |around| around.flags);
        let mut container = Container { span: body.span, definition: None, scopes: 0, flags: around };
        match header.field(Field::Name) {
            None => container.flags = Flags::PRIVATE,
            Some(_) if header.kind(Kind::InlineKeyword).is_some() => {}
            Some(name) => {
                for part in self.builder.text(name.span).split("::").map(str::trim) {
                    let facts = &self.builder.facts;
                    let outer = facts.scope(self.builder.scope()).namespace.map(|outer| facts.name(outer));
                    let full = outer.map_or_else(|| part.to_owned(), |outer| format!("{outer}.{part}"));
                    let (outside, scope) = (self.builder.scope(), self.builder.open(ScopeKind::Block, None));
                    if scope != outside {
                        self.builder.scope_mut(scope).namespace = Some(self.builder.intern(full));
                    }
                    container.scopes += 1;
                }
            }
        }
        self.containers.push(container);
    }

    pub(super) fn leave_container(&mut self, body: &Visit<'_, '_>) -> Option<ExprId> {
        let container = self.containers.pop_if(|container| container.span == body.span)?;
        for _ in 0..container.scopes {
            self.builder.close();
        }
        Some(self.builder.push_as(ExprKind::Definition(container.definition?), body.span.start, Role::Silent))
    }

    pub(super) fn set_access(&mut self, node: &Visit<'_, '_>) {
        let Some(members) = node.ancestor(1).filter(|parent| parent.kind == Kind::Members) else { return };
        let flags = self.access(self.builder.text(node.span), members.span);
        if let Some(class) = self.containers.last_mut() {
            class.flags = flags;
        }
    }

    /// What an access specifier means in the class whose body is `members`. A friend may stand anywhere.
    fn access(&mut self, specifier: &str, members: Span) -> Flags {
        let text = self.builder.text(members);
        match specifier {
            "public" => Flags::empty(),
            _ if *self
                .has_friends
                .entry(members)
                .or_insert_with(|| text.contains("friend ") || text.contains("FRIEND")) =>
            {
                Flags::PRIVATE
            }
            "protected" => Flags::PRIVATE | Flags::VISIBLE_TO_SUBTYPES,
            _ => Flags::PRIVATE | Flags::VISIBLE_TO_OWNER,
        }
    }

    pub(super) fn enumerator(&mut self, node: &Visit<'_, '_>) {
        let Some(name) = node.children().field(Field::Name) else { return };
        let has_scope = self.containers.last().is_some_and(|around| around.scopes > 0);
        let id = self.define(if has_scope { DefKind::Field } else { DefKind::Variable }, name.span, node.span);
        let in_file = !self.is_cpp && self.blocks == 0;
        let definition = self.builder.definition(id);
        (definition.spaces, definition.body_start) = (Spaces::VALUE, name.span.end);
        definition.flags |= Flags::STATIC;
        definition.flags.set(Flags::VARIANT, has_scope);
        let (key, scope) = (definition.key, definition.scope);
        if in_file {
            definition.scope = ScopeId::FILE;
        }
        // Unless it is an `enum class`, the name is visible around the enum too.
        if has_scope && node.earlier(1).kind(Kind::ClassKeyword).is_none() {
            let around = self.builder.facts.scope(scope).parent.unwrap_or(ScopeId::FILE);
            let target = self.builder.push_as(ExprKind::Definition(id), name.span.start, Role::Silent);
            let alias = self.builder.alias(key, name.span.start, target);
            (alias.scope, alias.spaces, alias.flags) = (around, Spaces::VALUE, Flags::empty());
        }
    }

    /// `using A = B;`, or a concept.
    pub(super) fn named_type(&mut self, node: &Visit<'_, '_>) {
        let Some(name) = node.children().field(Field::Name) else { return };
        let id = self.define(DefKind::TypeAlias, name.span, with_template(node, 0));
        let definition = self.builder.definition(id);
        (definition.spaces, definition.body_start) = (Spaces::TYPE, name.span.end);
        definition.value = node.children().value(Field::Type);
    }

    pub(super) fn type_parameter(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let name = self.builder.word(node.children().kind(Kind::TypeName)?.span);
        let default = node.children().last()?.value;
        Some(self.builder.declare_type_parameter(self.builder.scope(), name, TypeParameter { bound: None, default }))
    }

    /// `using namespace a;`, `using a::b;` and `namespace a = b;`.
    pub(super) fn using(&mut self, node: &Visit<'_, '_>) {
        let children = node.children();
        let Some((target, path)) = children.last().and_then(|last| Some((last, last.value?))) else { return };
        if node.kind == Kind::Using && children.kind(Kind::NamespaceKeyword).is_some() {
            self.builder.glob(path);
            return;
        }
        // In a class it only changes the access to something inherited.
        if node.parent_kind() != Some(Kind::Members) {
            let name = children.field(Field::Name).map_or_else(|| self.last_name(target.raw), |name| name.span);
            let key = self.builder.word(name);
            self.builder.alias(key, name.start, path).flags = Flags::empty();
        }
    }
}
