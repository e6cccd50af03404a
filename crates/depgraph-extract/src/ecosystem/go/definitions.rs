//! Functions, types, fields, variables and locals.

use super::lower::{DECLARED, Field, Function, GRAMMAR, Kind, Lowering, Visit};
use super::standard;
use crate::facts::{
    DefId, DefKind, ExprId, ExprKind, Flags, Local, Operator, Parameter, Passing, ScopeId, ScopeKind, Spaces, Span,
    TypeParameter,
};
use crate::syntax::Children;

/// The most white space that is searched for `:=`, which every name of a list does. After more, the names
/// count as uses.
const MAX_GAP: usize = 256;

impl Lowering<'_> {
    fn define(&mut self, kind: DefKind, name: Span, span: Span) -> DefId {
        let text = self.out.text(name);
        let id = self.out.define(kind, name, span);
        let definition = self.out.definition(id);
        definition.spaces = if text == "_" { Spaces::empty() } else { DECLARED };
        if !text.starts_with(char::is_uppercase) {
            // A dot import brings in exported names only.
            definition.flags = if kind.is_member() { Flags::PRIVATE } else { Flags::PRIVATE | Flags::NO_GLOB };
        }
        id
    }

    fn bind(&mut self, name: Span, visible_from: u32, ty: Option<ExprId>, value: Option<ExprId>) {
        let name = self.out.word(name);
        self.out.local(name, Local { spaces: DECLARED, visible_from, ty, value });
    }

    /// The declared type whose own struct or interface is `up` levels above `node`.
    fn owner(&self, node: &Visit<'_, '_>, up: usize) -> Option<DefId> {
        let declared = matches!(node.ancestor(up + 1)?.kind, Kind::TypeSpec | Kind::TypeAlias);
        self.types.last().copied().flatten().filter(|_| declared)
    }

    pub(super) fn open_function(&mut self, node: &Visit<'_, '_>) {
        if node.kind == Kind::Method {
            self.out.open(ScopeKind::ClosedType, None);
        }
        let body_start = node.span_ahead("body").map_or(node.span.end, |body| body.start);
        let named = node.kind != Kind::Closure && (node.kind != Kind::Signature || self.owner(node, 1).is_some());
        let name = if named { node.span_ahead("name") } else { None };
        let definition = name.map(|name| self.define_function(node, name, body_start));
        self.out.open(ScopeKind::Function, definition);
        self.functions.push(Function { definition, body_start, parameters: Vec::new() });
    }

    fn define_function(&mut self, node: &Visit<'_, '_>, name: Span, body_start: u32) -> DefId {
        let text = self.out.text(name);
        let is_method = node.kind != Kind::Function;
        let id = self.define(if is_method { DefKind::Method } else { DefKind::Function }, name, node.span);
        let is_main = !is_method && text == "main" && self.package == "main";
        let is_init = !is_method && text == "init";
        let may_hold_tests = self.imports_testing || self.package.ends_with("_test");
        self.out.facts.flags.set(Flags::ENTRY, is_main || self.out.facts.flags.contains(Flags::ENTRY));
        let definition = self.out.definition(id);
        definition.body_start = body_start;
        let wraps_tests = may_hold_tests && !is_method && text == "TestMain";
        let implicit =
            is_main || is_init || wraps_tests || (node.kind == Kind::Method && standard::is_interface_method(text));
        definition.flags.set(Flags::IMPLICIT, implicit);
        definition.flags.set(Flags::TEST, !is_method && may_hold_tests && standard::is_test_name(text));
        definition.flags.set(Flags::DECLARATION, body_start == node.span.end);
        if is_init {
            definition.spaces = Spaces::empty();
        }
        id
    }

    pub(super) fn close_function(&mut self, node: &Visit<'_, '_>) {
        self.out.close();
        if node.kind == Kind::Method {
            let scope = self.out.scope();
            if self.out.scope_mut(scope).kind == ScopeKind::ClosedType {
                self.out.scope_mut(scope).extends = node.children().value(Field::Receiver);
            }
            self.out.close();
        }
        if let Some(Function { definition: Some(id), parameters, .. }) = self.functions.pop() {
            self.out.set_parameters(id, parameters);
            self.out.definition(id).ty = node.children().value(Field::Result);
        }
    }

    /// Its value is the first type, which for results is the one that a call is taken to have.
    pub(super) fn parameter_list(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        self.in_receiver = false;
        node.children().first()?.value
    }

    pub(super) fn parameter(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        if !matches!(node.ancestor(2)?.kind, Kind::Function | Kind::Method | Kind::Closure | Kind::Signature) {
            return None;
        }
        let mut ty = node.children().value(Field::Type);
        let rest = node.kind == Kind::Variadic;
        if rest {
            ty = Some(self.out.standard_type("[collection]", &[ty.unwrap_or(ExprId::OPAQUE)]));
        }
        let visible_from = self.functions.last()?.body_start;
        let names = node.children().iter().filter(|child| child.field == Field::Name).map(|name| name.span);
        for name in names.clone() {
            self.bind(name, visible_from, ty, None);
        }
        if node.ancestor(1)?.field == Field::Parameters {
            let passing = if rest { Passing::Rest } else { Passing::Positional };
            let unnamed = names.clone().next().is_none().then(Span::default);
            let listed = names.chain(unnamed).map(|name| Parameter {
                name: self.out.word(name),
                passing,
                optional: rest,
                ty: None,
            });
            self.functions.last_mut()?.parameters.extend(listed);
        }
        ty
    }

    pub(super) fn type_parameter(&mut self, node: &Visit<'_, '_>) {
        let bound = node.children().value(Field::Type);
        for name in node.children().iter().filter(|child| child.field == Field::Name) {
            self.bind_type_parameter(name.span, bound);
        }
    }

    pub(super) fn bind_type_parameter(&mut self, name: Span, bound: Option<ExprId>) {
        let name = self.out.word(name);
        self.out.declare_type_parameter(self.out.scope(), name, TypeParameter { bound, default: None });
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
            ExprKind::StandardType(..) => self.out.definition(id).value = Some(ty),
            ExprKind::Name(name, ..) if standard::is_predeclared(self.out.facts.name(name)) => {}
            // `type A B` has the fields of `B`.
            _ => self.out.facts.bases.push((id, ty)),
        }
    }

    /// The span of a spec, from the keyword on unless it stands in a group.
    fn with_keyword(&self, spec: &Visit<'_, '_>) -> Span {
        let declaration = spec.ancestor(1).filter(|parent| {
            let keyword = self.out.text(Span { start: parent.span.start, end: spec.span.start });
            matches!(parent.kind, Kind::TypeDeclaration | Kind::ValueDeclaration) && !keyword.contains('(')
        });
        declaration.map_or(spec.span, |declaration| declaration.span)
    }

    pub(super) fn field(&mut self, node: &Visit<'_, '_>) {
        let Some(owner) = self.owner(node, 2) else { return };
        let ty = node.children().value(Field::Type);
        if node.children().field(Field::Name).is_some() {
            let first = self.out.facts.definitions.len();
            for name in node.children().iter().filter(|child| child.field == Field::Name) {
                let id = self.define(DefKind::Field, name.span, node.span);
                self.out.definition(id).ty = ty;
            }
            self.share_line(first);
        } else if let Some(ty) = ty {
            let embedded = *self.out.facts.expr(ty);
            let (ExprKind::Name(name, ..) | ExprKind::Member(_, name, _)) = embedded.kind else { return };
            let name = Span { start: embedded.at, end: embedded.at + self.out.facts.name(name).len() as u32 };
            // The empty span leaves the use of the embedded type to the struct, which inherits from it.
            let id = self.define(DefKind::Field, name, Span { end: name.start, ..name });
            self.out.definition(id).ty = Some(ty);
            self.out.add_base(owner, ty);
        }
    }

    pub(super) fn type_element(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let [only] = node.children() else { return None };
        let is_path = matches!(self.out.facts.expr(only.expr()).kind, ExprKind::Name(..) | ExprKind::Member(..));
        if is_path
            && node.parent_kind() == Some(Kind::Interface)
            && let Some(owner) = self.owner(node, 1)
        {
            self.out.add_base(owner, only.expr());
        }
        only.value
    }

    pub(super) fn remember_list(&mut self, node: &Visit<'_, '_>) {
        if matches!(node.parent_kind(), Some(Kind::ShortDeclaration | Kind::Range | Kind::VarSpec | Kind::ConstSpec)) {
            self.listed.extend(node.children().iter().map(|child| (child.span, child.expr())));
        }
    }

    /// Where the members of the lists of `declaration` start.
    fn first_listed(&self, declaration: Span) -> usize {
        self.listed.partition_point(|(span, _)| span.start < declaration.start)
    }

    pub(super) fn value_spec(&mut self, node: &Visit<'_, '_>) {
        let first = self.first_listed(node.span);
        let mut ty = node.children().value(Field::Type);
        let values = node.children().field(Field::Value);
        if node.kind == Kind::ConstSpec {
            ty = if values.is_some() { ty } else { self.constant_type };
            self.constant_type = ty;
        }
        let span = self.with_keyword(node);
        let first_defined = self.out.facts.definitions.len();
        for (index, name) in node.children().iter().filter(|child| child.field == Field::Name).enumerate() {
            let value = self.listed.get(first + index).map(|&(_, value)| value);
            if self.out.scope() != ScopeId::FILE {
                self.bind(name.span, node.span.end, ty, value);
            } else if self.out.text(name.span) != "_" {
                let id = self.define(DefKind::Variable, name.span, span);
                let definition = self.out.definition(id);
                (definition.ty, definition.value) = (ty, value);
                definition.body_start = values.map_or(span.end, |values| values.span.start);
            }
        }
        let last = self.share_line(first_defined);
        if values.is_some() {
            self.repeated = last.filter(|_| node.kind == Kind::ConstSpec);
        } else if let Some(repeated) = self.repeated.filter(|_| last.is_some()) {
            self.out.push(ExprKind::Definition(repeated), node.span.start);
        }
        self.listed.truncate(first);
    }

    /// In `var a, b = f()` only one definition can own the uses. The last does, and the others use it in turn.
    /// Takes the first definition of the line, and returns the last.
    fn share_line(&mut self, first: usize) -> Option<DefId> {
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

    /// `a, b := x, y`, `k, v := range x` and `case v := <-c`.
    pub(super) fn short_declaration(&mut self, node: &Visit<'_, '_>) {
        let first = self.first_listed(node.span);
        if let Some(left) = node.children().field(Field::Left).filter(|left| self.declares(left.span)) {
            let names = self.listed[first..].partition_point(|(span, _)| span.end <= left.span.end);
            let single = node.children().value(Field::Right);
            for index in 0..names {
                let name = self.listed[first + index].0;
                let value = match (node.kind, index) {
                    (Kind::Range, 1) => single.map(|over| self.out.operate(Operator::Iterate, over)),
                    (Kind::Range, _) => None,
                    (_, 0) if single.is_some() => single,
                    _ => self.listed.get(first + names + index).map(|&(_, value)| value),
                };
                let key = self.out.word(name);
                // A name that the scope has already is assigned to, and keeps its type.
                if !self.out.has_local(self.out.scope(), key) {
                    self.bind(name, node.span.end, None, value);
                }
            }
        }
        self.listed.truncate(first);
    }

    /// Whether `:=` follows `list`.
    pub(super) fn declares(&self, list: Span) -> bool {
        let rest = self.source.as_bytes().get(list.end as usize..).unwrap_or_default();
        rest[..rest.len().min(MAX_GAP)].trim_ascii_start().starts_with(b":=")
    }

    /// Binds the `v` of `switch v := x.(type)` for the statements of one case.
    pub(super) fn bind_switched(&mut self, statements: &Visit<'_, '_>) {
        if statements.ancestor(2).is_none_or(|switch| switch.kind != Kind::TypeSwitch) {
            return;
        }
        let header = statements.earlier(1);
        let Some(name) = header[..header.len().min(3)].field(Field::Alias) else { return };
        let ty = if let [only] = statements.earlier(0) { only.value } else { None };
        self.bind(name.span, statements.span.start, ty, None);
    }
}
