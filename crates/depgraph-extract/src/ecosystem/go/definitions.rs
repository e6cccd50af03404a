//! Declared types, with their fields and type parameters.

use super::lower::{DECLARED, Field, GRAMMAR, Kind, Lowering, Visit};
use super::standard;
use crate::facts::{
    DefId, DefKind, ExprId, ExprKind, Flags, Parameter, Passing, ScopeId, ScopeKind, Spaces, Span, TypeParameter,
};
use crate::syntax::Children;

impl Lowering<'_> {
    pub(super) fn define(&mut self, kind: DefKind, name: Span, span: Span) -> DefId {
        let text = self.out.text(name);
        let id = self.out.define(kind, name, span);
        let definition = self.out.definition(id);
        definition.spaces = if text == "_" { Spaces::empty() } else { DECLARED };
        if !text.starts_with(char::is_uppercase) {
            // A dot import brings in exported names only.
            definition.flags = if kind.is_member() { Flags::PRIVATE } else { Flags::PRIVATE | Flags::NO_GLOB };
            definition.flags |= Flags::VISIBLE_TO_MODULE;
        }
        id
    }

    /// The declared type whose own struct or interface is `up` levels above `node`.
    pub(super) fn owner(&self, node: &Visit<'_, '_>, up: usize) -> Option<DefId> {
        let declared = matches!(node.ancestor(up + 1)?.kind, Kind::TypeSpec | Kind::TypeAlias);
        self.types.last().copied().flatten().filter(|_| declared)
    }

    pub(super) fn type_parameter(&mut self, node: &Visit<'_, '_>) {
        let bound = node.children().value(Field::Type);
        for name in node.children().iter().filter(|child| child.field == Field::Name) {
            let parameter = self.bind_type_parameter(name.span, bound);
            self.type_parameters.push(parameter);
        }
    }

    pub(super) fn bind_type_parameter(&mut self, name: Span, bound: Option<ExprId>) -> ExprId {
        let name = self.out.word(name);
        self.out.declare_type_parameter(self.out.scope(), name, TypeParameter { bound, default: None })
    }

    pub(super) fn type_parameter_list(&mut self, node: &Visit<'_, '_>) {
        let parameters = std::mem::take(&mut self.type_parameters);
        let owner = match node.parent_kind() {
            Some(Kind::Function) => self.out.facts.scope(self.out.scope()).owner,
            _ => self.types.last().copied().flatten(),
        };
        if let Some(owner) = owner {
            self.out.set_generics(owner, &parameters);
        }
    }

    pub(super) fn open_type(&mut self, node: &Visit<'_, '_>) {
        let (shape, body) = node.ahead("type").map_or((Kind::Other, node.span), |(ty, span)| (GRAMMAR.kind(ty), span));
        let kind = match shape {
            Kind::Interface => DefKind::Interface,
            Kind::Struct => DefKind::Class,
            _ if node.kind == Kind::TypeAlias => DefKind::TypeAlias,
            _ => DefKind::Class,
        };
        let is_local = self.out.scope() != ScopeId::FILE;
        let id = node.span_ahead("name").map(|name| self.define(kind, name, self.with_keyword(node)));
        if let Some(definition) = id.map(|id| self.out.definition(id)) {
            definition.visible_from = if is_local { node.span.start } else { 0 };
            if matches!(shape, Kind::Struct | Kind::Interface) {
                definition.body_start = body.start;
            }
        }
        match kind {
            DefKind::TypeAlias => self.out.open(ScopeKind::Block, None),
            _ => self.out.open(ScopeKind::ClosedType, id),
        };
        self.types.push(id);
    }

    pub(super) fn close_type(&mut self, node: &Visit<'_, '_>) {
        self.out.close();
        let (Some(Some(id)), Some(ty)) = (self.types.pop(), node.children().value(Field::Type)) else { return };
        match self.out.facts.expr(ty).kind {
            _ if node.kind == Kind::TypeAlias => self.out.definition(id).value = Some(ty),
            ExprKind::StandardType(..) | ExprKind::TypeOf(_) => self.out.definition(id).value = Some(ty),
            ExprKind::Name(name, ..) if standard::is_predeclared(self.out.facts.name(name)) => {}
            // `type A B` has the fields of `B`.
            _ => {
                self.out.facts.bases.push((id, ty));
                self.out.definition(id).value = Some(ty);
            }
        }
    }

    /// The span of a spec, from the keyword on unless it stands in a group.
    pub(super) fn with_keyword(&self, spec: &Visit<'_, '_>) -> Span {
        let declaration = spec.ancestor(1).filter(|parent| {
            let keyword = self.out.text(Span { start: parent.span.start, end: spec.span.start });
            matches!(parent.kind, Kind::TypeDeclaration | Kind::ValueDeclaration) && !keyword.contains('(')
        });
        declaration.map_or(spec.span, |declaration| declaration.span)
    }

    /// A struct with no name has a scope of its own. `struct{}` needs none.
    pub(super) fn open_struct(&mut self, node: &Visit<'_, '_>) {
        if self.is_unnamed_struct(node) {
            self.out.open(ScopeKind::ClosedType, None);
        }
    }

    fn is_unnamed_struct(&self, node: &Visit<'_, '_>) -> bool {
        self.owner(node, 0).is_none() && self.out.text(node.span) != "struct{}"
    }

    /// A struct with no name is a type. The fields of a declared one are the parameters of its literals.
    pub(super) fn close_struct(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let scope = self.out.scope();
        if self.is_unnamed_struct(node) {
            self.out.close();
            let is_understood = scope != self.out.scope() && !self.embedding.contains(&scope);
            return is_understood.then(|| self.out.derived(ExprKind::Scope(scope)));
        }
        let Some(id) = self.owner(node, 0) else { return Some(self.out.builtin()) };
        let fields = self.out.facts.definitions[id.index() + 1..].iter().filter(|field| field.scope == scope);
        let parameters: Vec<_> = fields
            .map(|field| Parameter { name: field.key, passing: Passing::Either, optional: true, ty: field.ty })
            .collect();
        self.out.set_parameters(id, parameters);
        None
    }

    pub(super) fn field(&mut self, node: &Visit<'_, '_>) {
        if self.out.facts.scope(self.out.scope()).kind != ScopeKind::ClosedType {
            return;
        }
        let (owner, ty) = (self.owner(node, 2), node.children().value(Field::Type));
        if node.children().field(Field::Name).is_some() {
            let first = self.out.facts.definitions.len();
            for name in node.children().iter().filter(|child| child.field == Field::Name) {
                // What a struct with no name stands in keeps the uses.
                let span = if owner.is_some() { node.span } else { Span { end: name.span.start, ..name.span } };
                let id = self.define(DefKind::Field, name.span, span);
                self.out.definition(id).ty = ty;
            }
            if owner.is_some() {
                self.share_line(first);
            }
        } else if let Some((owner, ty)) = owner.zip(ty) {
            let embedded = *self.out.facts.expr(self.out.facts.without_type_arguments(ty));
            let (ExprKind::Name(name, ..) | ExprKind::Member(_, name, _)) = embedded.kind else { return };
            let name = Span { start: embedded.at, end: embedded.at + self.out.facts.name(name).len() as u32 };
            // The empty span leaves the use of the embedded type to the struct, which inherits from it.
            let id = self.define(DefKind::Field, name, Span { end: name.start, ..name });
            self.out.definition(id).ty = Some(ty);
            self.out.add_base(owner, ty);
        } else {
            self.embedding.insert(self.out.scope());
        }
    }

    pub(super) fn type_element(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let [only] = node.children() else { return None };
        let named = self.out.facts.without_type_arguments(only.expr());
        let is_path = matches!(self.out.facts.expr(named).kind, ExprKind::Name(..) | ExprKind::Member(..));
        if is_path
            && node.parent_kind() == Some(Kind::Interface)
            && let Some(owner) = self.owner(node, 1)
        {
            self.out.add_base(owner, only.expr());
        }
        only.value
    }

    /// In `var a, b = f()` only one definition can own the uses. The last does, and the others use it in turn.
    /// Takes the first definition of the line, and returns the last.
    pub(super) fn share_line(&mut self, first: usize) -> Option<DefId> {
        let last = Some(self.out.last_definition()).filter(|last| last.index() >= first)?;
        for index in first..last.index() {
            let id = DefId(index as u32);
            let earlier = self.out.facts.definition(id);
            let (at, end) = (earlier.at, earlier.at + self.out.facts.name(earlier.name).len() as u32);
            let earlier = self.out.definition(id);
            (earlier.span, earlier.body_start) = (Span { start: at, end }, end);
            self.out.push(ExprKind::Definition(last), at);
        }
        Some(last)
    }
}
