//! Functions, types, traits, `impl` blocks, fields and constants.

use super::imports::UseStatement;
use super::lower::{FIELD, Field, Kind, Lowering, Visit};
use super::standard;
use super::tokens;
use crate::facts::{
    DefId, DefKind, ExprKind, Flags, Local, Parameter, Passing, Role, ScopeId, ScopeKind, Spaces, Span, TypeParameter,
};
use crate::syntax::{Children, Node};

impl Lowering<'_> {
    /// Defines an item, with the attributes before it.
    pub(super) fn define(&mut self, kind: DefKind, name: Span, span: Span, public: bool) -> DefId {
        let name = self.plain(name);
        let text = self.out.text(name);
        let id = self.out.define(kind, name, Span { start: self.attributes.start.unwrap_or(span.start), ..span });
        if kind.is_type() && standard::wrapper(text).is_some() {
            self.redefined.insert(text);
        }
        let test = self.is_test(span.start);
        let definition = self.out.definition(id);
        definition.spaces = match kind {
            DefKind::Module | DefKind::Interface | DefKind::TypeAlias => Spaces::TYPE,
            DefKind::Class => Spaces::TYPE | Spaces::VALUE,
            DefKind::Macro => Spaces::MACRO,
            _ => Spaces::VALUE,
        };
        definition.flags = self.attributes.flags;
        definition.flags.set(Flags::TEST, test);
        definition.flags.set(Flags::PRIVATE, !public);
        definition.flags.set(Flags::NO_GLOB, !public && !kind.is_member());
        id
    }

    /// The declarations that are read from their tokens.
    pub(super) fn declaration_in_tokens(&mut self, node: &Visit<'_, '_>) {
        if node.kind == Kind::InnerAttribute {
            return self.inner_attribute(node.span);
        }
        let tokens = self.lex(node.span);
        let public = tokens::text_at(&tokens, 0) == "pub";
        let after = |keyword| {
            tokens::outermost(&tokens).find(|&at| tokens[at].text == keyword).map_or(&[][..], |at| &tokens[at + 1..])
        };
        match node.kind {
            Kind::Use => self.use_tree(after("use"), UseStatement { span: node.span, public, certain: true }),
            Kind::ExternCrate => self.extern_crate(after("crate"), node.span, public),
            _ => self.macro_definition(after("!"), node.span),
        }
    }

    pub(super) fn open_item(&mut self, node: &Visit<'_, '_>) {
        let around = self.out.facts.scope(self.out.scope());
        let in_type = around.kind == ScopeKind::ClosedType;
        let in_trait = around.implements.is_some()
            || around.owner.is_some_and(|owner| self.out.facts.definition(owner).kind == DefKind::Interface);
        let (kind, scope) = match node.kind {
            Kind::Function => (if in_type { DefKind::Method } else { DefKind::Function }, ScopeKind::Function),
            Kind::Struct | Kind::Enum => (DefKind::Class, ScopeKind::ClosedType),
            Kind::Trait => (DefKind::Interface, ScopeKind::ClosedType),
            Kind::TypeAlias => (DefKind::TypeAlias, ScopeKind::Block),
            Kind::Constant if !in_type => (DefKind::Variable, ScopeKind::Block),
            _ => (DefKind::Field, ScopeKind::Block),
        };
        let public = in_trait || node.kind == Kind::Variant || self.out.text(node.span).starts_with("pub");
        // The fields of a variant are part of the variant.
        let is_symbol = node.kind != Kind::FieldDeclaration || in_type;
        let name = node.span_ahead("name").filter(|&name| is_symbol && self.out.text(name) != "_");
        let id = name.map(|name| self.define(kind, name, node.span, public));
        if let Some(id) = id {
            self.describe_item(node, id);
        }
        self.out.open(scope, id.filter(|_| scope != ScopeKind::Block));
        self.items.push(id);
    }

    fn describe_item(&mut self, node: &Visit<'_, '_>, id: DefId) {
        let body = node.span_ahead(if node.kind == Kind::Constant { "value" } else { "body" });
        let opens_with = body.and_then(|body| self.source.as_bytes().get(body.start as usize));
        let owner = self.out.facts.scope(self.out.scope()).owner;
        let at_top = self.out.scope() == ScopeId::FILE;
        let is_main = at_top && self.out.facts.name(self.out.facts.definition(id).name) == "main";
        let enumeration = owner.filter(|_| node.kind == Kind::Variant);
        let ty = enumeration.map(|owner| self.out.push_as(ExprKind::Definition(owner), node.span.start, Role::Silent));
        let definition = self.out.definition(id);
        definition.ty = ty;
        if let Some(body) = body.filter(|_| node.kind != Kind::Variant) {
            definition.body_start = body.start;
        }
        match node.kind {
            Kind::Struct | Kind::Enum if opens_with == Some(&b'{') => definition.spaces = Spaces::TYPE,
            Kind::FieldDeclaration => definition.spaces = FIELD,
            Kind::Variant => {
                definition.spaces = Spaces::TYPE | Spaces::VALUE;
                definition.flags |= Flags::STATIC | Flags::EDGE;
            }
            Kind::Constant if definition.kind == DefKind::Field => definition.flags |= Flags::STATIC,
            Kind::Function => {
                definition.flags.set(Flags::DECLARATION, body.is_none());
                if is_main {
                    definition.flags |= Flags::IMPLICIT;
                }
                if self.attributes.proc_macro || self.attributes.derives.is_some() {
                    definition.spaces |= Spaces::MACRO;
                }
                if let Some(derive) = self.attributes.derives {
                    let function = self.out.push_as(ExprKind::Definition(id), derive.start, Role::Silent);
                    let key = self.out.word(derive);
                    self.out.alias(key, derive.start, function).spaces = Spaces::MACRO;
                }
            }
            _ => {}
        }
    }

    pub(super) fn close_item(&mut self, node: &Visit<'_, '_>) {
        self.out.close();
        let Some(Some(id)) = self.items.pop() else { return };
        let children = node.children();
        match node.kind {
            Kind::Function => {
                let is_async =
                    children.kind(Kind::Modifiers).is_some_and(|one| self.out.text(one.span).contains("async"));
                self.out.definition(id).flags.set(Flags::ASYNC, is_async);
                self.out.definition(id).ty = children.value(Field::Result);
            }
            Kind::TypeAlias => {
                self.out.definition(id).value = children.value(Field::Type).or(children.value(Field::Bounds));
            }
            Kind::Constant | Kind::FieldDeclaration => self.out.definition(id).ty = children.value(Field::Type),
            _ => {}
        }
    }

    pub(super) fn impl_header(&mut self, header: &[Node<'_, Kind, Field>]) {
        let implements = header.field(Field::Trait).map(Node::expr);
        if let Some(implemented) = implements {
            self.out.set_role(implemented, Role::Inheritance);
        }
        let scope = self.out.scope();
        let scope = self.out.scope_mut(scope);
        if scope.kind == ScopeKind::ClosedType {
            (scope.extends, scope.implements) = (header.field(Field::Type).map(Node::expr), implements);
        }
    }

    pub(super) fn parameters(&mut self, node: &Visit<'_, '_>) {
        let (Some(Kind::Function), Some(&Some(id))) = (node.parent_kind(), self.items.last()) else { return };
        let names = node.children().iter().map(|one| self.out.text(one.span).split(':').next().unwrap_or_default());
        let mut names: Vec<&str> = names.map(|name| name.trim().trim_start_matches("mut ")).collect();
        let takes_self = node.children().kind(Kind::SelfParameter).is_some() || names.first() == Some(&"self");
        if takes_self {
            names.remove(0);
        }
        let definition = self.out.definition(id);
        definition.flags.set(Flags::STATIC, definition.kind == DefKind::Method && !takes_self);
        // An attribute may remove a parameter, and `...` takes any number.
        if node.children().iter().all(|one| matches!(one.kind, Kind::Parameter | Kind::SelfParameter)) {
            let parameter = |name: &'_ str| name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
            let names = names.into_iter().map(|name| self.out.intern(if parameter(name) { name } else { "" }));
            let list: Vec<_> =
                names.map(|name| Parameter { name, passing: Passing::Positional, optional: false, ty: None }).collect();
            self.out.set_parameters(id, list);
        }
    }

    pub(super) fn generic_parameter(&mut self, node: &Visit<'_, '_>) {
        let Some(name) = node.children().field(Field::Name) else { return };
        let name = self.out.word(self.plain(name.span));
        if node.kind == Kind::TypeParameter {
            let bound = node.children().value(Field::Bounds);
            self.out.declare_type_parameter(self.out.scope(), name, TypeParameter { bound, default: None });
        } else {
            // As an argument, a constant cannot be told from a type.
            self.out.local(name, Local { spaces: Spaces::TYPE | Spaces::VALUE, ..Local::HOISTED });
        }
    }

    /// The fields of a tuple struct, which give `self.0` its type. Their spans are empty, so the struct owns the uses.
    pub(super) fn tuple_fields(&mut self, node: &Visit<'_, '_>) {
        if node.parent_kind() != Some(Kind::Struct) {
            return;
        }
        for (position, ty) in node.children().iter().filter(|child| child.field == Field::Type).enumerate() {
            let key = self.out.intern(position.to_string());
            let field = self.out.define_key(DefKind::Field, key, ty.span.start, Span { end: ty.span.start, ..ty.span });
            (field.spaces, field.ty) = (FIELD, ty.value);
        }
    }
}
