//! Functions, types, traits, `impl` blocks, fields and constants.

use super::imports::UseStatement;
use super::lower::{FIELD, Field, Kind, Lowering, Node, Visit};
use super::tokens;
use crate::facts::{
    DefId, DefKind, ExprId, ExprKind, Flags, List, Name, Parameter, Passing, Role, ScopeId, ScopeKind, Spaces, Span,
};
use crate::syntax::Children;

impl Lowering<'_> {
    /// Defines an item, with the attributes before it.
    pub(super) fn define(&mut self, kind: DefKind, name: Span, span: Span, public: bool) -> DefId {
        let name = self.plain(name);
        let id = self.out.define(kind, name, Span { start: self.attributes.start.unwrap_or(span.start), ..span });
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
        let owner = around.owner.map(|owner| self.out.facts.definition(owner));
        let in_trait = owner.is_some_and(|owner| owner.kind == DefKind::Interface);
        let is_as_visible_as_owner = in_trait
            || around.implements.is_some()
            || node.kind == Kind::Variant
            || owner.is_some_and(|owner| owner.flags.contains(Flags::VARIANT));
        let (kind, scope) = match node.kind {
            Kind::Function => (if in_type { DefKind::Method } else { DefKind::Function }, ScopeKind::Function),
            Kind::Struct | Kind::Enum => (DefKind::Class, ScopeKind::ClosedType),
            Kind::Trait => (DefKind::Interface, ScopeKind::ClosedType),
            Kind::TypeAlias => (DefKind::TypeAlias, ScopeKind::Block),
            Kind::Constant if !in_type => (DefKind::Variable, ScopeKind::Block),
            Kind::Variant if node.span_ahead("body").is_some() => (DefKind::Field, ScopeKind::ClosedType),
            _ => (DefKind::Field, ScopeKind::Block),
        };
        let visibility = if is_as_visible_as_owner { Flags::empty() } else { visibility(self.out.text(node.span)) };
        let public = is_as_visible_as_owner || self.out.text(node.span).starts_with("pub");
        let name = node.span_ahead("name").filter(|&name| self.out.text(name) != "_");
        let id = name.map(|name| self.define(kind, name, node.span, public));
        if let Some(id) = id {
            self.out.definition(id).flags |= visibility;
            self.describe_item(node, id, in_trait);
        }
        self.out.open(scope, id.filter(|_| scope != ScopeKind::Block));
        self.items.push(id);
    }

    fn describe_item(&mut self, node: &Visit<'_, '_>, id: DefId, in_trait: bool) {
        let body = node.span_ahead(if node.kind == Kind::Constant { "value" } else { "body" });
        let opens_with = body.and_then(|body| self.source.as_bytes().get(body.start as usize));
        let at_top = self.out.scope() == ScopeId::FILE;
        let is_main = at_top && self.out.facts.name(self.out.facts.definition(id).name) == "main";
        let ty = (node.kind == Kind::Variant).then(|| self.own_type());
        if matches!(node.kind, Kind::Struct | Kind::Enum) {
            self.derive(id);
        }
        let is_left_open =
            in_trait && body.is_none() && (node.kind != Kind::TypeAlias || node.span_ahead("type").is_none());
        let in_union = node.ancestor(2).is_some_and(|item| item.raw.kind() == "union_item");
        let is_required = is_left_open || (node.kind == Kind::FieldDeclaration && !in_union);
        let definition = self.out.definition(id);
        definition.ty = ty;
        definition.flags.set(Flags::REQUIRED, is_required && !self.attributes.conditional);
        if let Some(body) = body.filter(|_| node.kind != Kind::Variant) {
            definition.body_start = body.start;
        }
        match node.kind {
            Kind::Struct | Kind::Enum if opens_with == Some(&b'{') => definition.spaces = Spaces::TYPE,
            Kind::Struct if body.is_none() => definition.flags |= Flags::SINGLETON,
            Kind::FieldDeclaration => definition.spaces = FIELD,
            Kind::Variant => {
                definition.spaces = Spaces::TYPE | Spaces::VALUE;
                definition.flags |= Flags::STATIC | Flags::EDGE | Flags::VARIANT;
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

    fn derive(&mut self, id: DefId) {
        for name in std::mem::take(&mut self.attributes.derived) {
            let (name, ty) = (self.out.word(name), self.out.derived(ExprKind::Definition(id)));
            let derived = self.out.derived(ExprKind::StandardType(name, List::EMPTY));
            self.empty_implementation(ty, derived);
        }
    }

    /// `impl implemented for ty {}`.
    pub(super) fn empty_implementation(&mut self, ty: ExprId, implemented: ExprId) {
        let scope = self.out.add_scope(ScopeKind::ClosedType, None);
        // Beyond the limit on depth there are no new scopes.
        if scope != self.out.scope() {
            let scope = self.out.scope_mut(scope);
            (scope.extends, scope.implements) = (Some(ty), Some(implemented));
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
                self.out.facts.conversions.extend(children.value(Field::Body).zip(children.value(Field::Result)));
            }
            Kind::TypeAlias => {
                self.out.definition(id).value = children.value(Field::Type).or(children.value(Field::Bounds));
                self.associated_type(id);
            }
            Kind::Struct | Kind::Variant
                if children.field(Field::Body).is_some_and(|body| body.kind != Kind::TupleFields) =>
            {
                self.named_fields(id);
            }
            Kind::Constant | Kind::FieldDeclaration => self.out.definition(id).ty = children.value(Field::Type),
            _ => {}
        }
    }

    pub(super) fn impl_header(&mut self, header: &[Node<'_>]) {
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
            let typed = names.into_iter().zip(&node.children()[usize::from(takes_self)..]);
            let list: Vec<_> = typed
                .map(|(name, one)| positional(self.out.intern(if parameter(name) { name } else { "" }), one.value))
                .collect();
            self.out.set_parameters(id, list);
        }
    }

    /// Makes the fields of a struct or variant the parameters of its literals.
    fn named_fields(&mut self, id: DefId) {
        let body = self.out.facts.definition(id).body;
        let fields = self.out.facts.definitions[id.index() + 1..].iter().filter(|field| Some(field.scope) == body);
        let parameters: Vec<_> = fields
            .map(|field| Parameter {
                name: field.key,
                passing: Passing::Keyword,
                optional: !field.flags.contains(Flags::REQUIRED),
                ty: field.ty,
            })
            .collect();
        self.out.set_parameters(id, parameters);
    }

    /// The parameters of a tuple struct or variant. Those of a struct are fields too, which give `self.0` its type.
    /// Their spans are empty, so the struct owns the uses.
    pub(super) fn tuple_fields(&mut self, node: &Visit<'_, '_>) {
        let Some(&Some(id)) = self.items.last() else { return };
        let types = node.children().iter().filter(|child| child.field == Field::Type);
        self.out.set_parameters(id, types.clone().map(|ty| positional(Name::default(), ty.value)));
        if self.out.text(node.span).contains("#[cfg(") {
            self.out.definition(id).flags |= Flags::UNCHECKED_CALLS;
        }
        for (position, ty) in types.enumerate().filter(|_| node.parent_kind() == Some(Kind::Struct)) {
            let key = self.out.intern(position.to_string());
            let field = self.out.define_key(DefKind::Field, key, ty.span.start, Span { end: ty.span.start, ..ty.span });
            (field.spaces, field.ty) = (FIELD, ty.value);
        }
    }
}

fn positional(name: Name, ty: Option<ExprId>) -> Parameter {
    Parameter { name, passing: Passing::Positional, optional: false, ty }
}

/// Takes the text of an item.
pub(super) fn visibility(item: &str) -> Flags {
    match item.strip_prefix("pub").map(str::trim_start) {
        Some(rest) if rest.starts_with("(self)") => Flags::VISIBLE_TO_OWNER,
        Some(rest) if rest.starts_with('(') => Flags::VISIBLE_TO_MODULE,
        Some(_) => Flags::empty(),
        None => Flags::VISIBLE_TO_OWNER,
    }
}
