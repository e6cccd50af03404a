//! Variables, parameters and the patterns that bind them.

use super::sites::whole_span;
use super::{Field, Kind, Lowering, Node, Visit};
use crate::facts::{
    DefKind, ExprId, ExprKind, Flags, Local, Name, Operator, Parameter, Passing, Role, ScopeId, Spaces, Span,
    TypeParameter,
};
use crate::syntax::Children;

/// A path longer than this is not taken for an import. It defines a variable, which refers to it.
const LONGEST_IMPORT_PATH: usize = 4;
/// How far above an `infer` its conditional type is looked for. Beyond that, its name counts as a use.
const MAX_INFER_DEPTH: usize = 24;

/// Whether the name at `node` is being declared, not used.
pub(super) fn is_binding(node: &Visit<'_, '_>) -> bool {
    match (node.parent_kind().unwrap_or(Kind::Other), node.field) {
        (Kind::Element | Kind::Generic, _) => false,
        (Kind::Parameters | Kind::ArrayPattern | Kind::RestPattern | Kind::ImportClause | Kind::ImportRequire, _)
        | (_, Field::Name | Field::Pattern)
        | (Kind::PairPattern, Field::Value)
        | (Kind::DefaultPattern | Kind::ForIn, Field::Left) => true,
        (Kind::ImportAlias | Kind::Infer, _) => node.earlier(0).is_empty(),
        (Kind::NestedName, _) => node.ancestor(1).is_some_and(|name| name.field == Field::Name),
        _ => false,
    }
}

impl Lowering<'_> {
    /// Each name in `pattern`, with the part of `value` that it gets.
    fn names_in(&mut self, pattern: &Node<'_>, value: Option<ExprId>) -> Vec<(Span, Option<ExprId>)> {
        let (mut names, mut pending) = (Vec::new(), vec![(pattern.raw, value.unwrap_or(ExprId::OPAQUE))]);
        let role = if value.is_some_and(|value| self.is_imported(value)) { Role::Import } else { Role::Value };
        while let Some((raw, value)) = pending.pop() {
            let member = |this: &mut Self, name: Span| {
                let key = this.key(name);
                this.builder.push_as(ExprKind::Member(value, key, Spaces::VALUE), name.start, role)
            };
            let field = |name: &str| raw.child_by_field_name(name);
            match self.kind_of(raw) {
                Kind::Identifier => names.push((self.span_of(raw), Some(value))),
                Kind::ShorthandPattern => {
                    let name = self.span_of(raw);
                    names.push((name, Some(member(self, name))));
                }
                Kind::PairPattern => {
                    let Some((key, inner)) = field("key").zip(field("value")) else { continue };
                    let key = self.span_of(key);
                    pending.push((
                        inner,
                        if self.text(key).starts_with('[') { ExprId::OPAQUE } else { member(self, key) },
                    ));
                }
                Kind::DefaultPattern => pending.extend(field("left").map(|left| (left, value))),
                kind @ (Kind::ObjectPattern | Kind::ArrayPattern | Kind::RestPattern) => {
                    let part = match kind {
                        Kind::ObjectPattern => value,
                        Kind::ArrayPattern => self.builder.operate(Operator::Iterate, value),
                        _ => ExprId::OPAQUE,
                    };
                    let first = pending.len();
                    pending.extend(raw.named_children(&mut raw.walk()).map(|child| (child, part)));
                    pending[first..].reverse();
                }
                _ => {}
            }
        }
        names
    }

    /// Whether `expr` is a module, or a path from one.
    pub(super) fn is_imported(&self, expr: ExprId) -> bool {
        let owner = |&expr: &ExprId| if let ExprKind::Member(of, ..) = self.expr_kind(expr) { Some(of) } else { None };
        let mut path = std::iter::successors(Some(expr), owner).take(LONGEST_IMPORT_PATH);
        path.any(|expr| matches!(self.expr_kind(expr), ExprKind::Import(_)))
    }

    pub(super) fn bind_local(&mut self, pattern: &Node<'_>, ty: Option<ExprId>, value: Option<ExprId>) {
        self.bind_in(self.builder.scope(), pattern, ty, value);
    }

    fn bind_in(&mut self, scope: ScopeId, pattern: &Node<'_>, ty: Option<ExprId>, value: Option<ExprId>) {
        if pattern.kind == Kind::Identifier {
            return self.bind_name(scope, pattern.span, ty, value);
        }
        let whole = ty.map(|ty| self.builder.push(ExprKind::Instance(ty), 0)).or(value);
        for (name, part) in self.names_in(pattern, whole) {
            self.bind_name(scope, name, None, part);
        }
    }

    fn bind_name(&mut self, scope: ScopeId, name: Span, ty: Option<ExprId>, value: Option<ExprId>) {
        let key = self.builder.word(name);
        match value.filter(|&value| self.is_imported(value)) {
            Some(path) => self.import_as(scope, key, name.start, path),
            // A type that says nothing must still hide the value.
            None => {
                self.builder.local_in(
                    scope,
                    key,
                    Local { ty, value: value.filter(|_| ty.is_none()), ..Local::HOISTED },
                );
            }
        }
    }

    /// `const a = require("a")` only gives the module a name.
    fn import_as(&mut self, scope: ScopeId, key: Name, at: u32, path: ExprId) {
        self.builder.set_role(path, Role::Import);
        self.alias_in(scope, key, at, path);
    }

    pub(super) fn declarator(&mut self, node: &Visit<'_, '_>) {
        let children = node.children();
        let Some(pattern) = children.field(Field::Name) else { return };
        let (ty, initial) = (children.field(Field::Type).map(Node::expr), children.field(Field::Value));
        let value = initial.and_then(|initial| initial.value);
        if self.text(pattern.span) == "require"
            && initial.is_some_and(|one| matches!(one.kind, Kind::Arrow | Kind::Function))
        {
            self.shadowed.extend(node.ancestor(2).map(|block| block.span));
        }
        if !self.at_module_level() {
            let hoisted = self.functions.last().map(|function| function.scope).or(self.modules.last().copied());
            let scope = hoisted.filter(|_| node.parent_kind() == Some(Kind::Var)).unwrap_or(self.builder.scope());
            return self.bind_in(scope, pattern, ty, value);
        }
        if self.is_defined(value) && pattern.kind == Kind::Identifier {
            return;
        }
        // What `let` holds at first says little about what it holds later.
        let is_constant = node.ancestor(1).is_some_and(|statement| !self.text(statement.span).starts_with("let"));
        for (name, part) in self.names_in(pattern, value) {
            // The value of a pattern is shared by its names, so its uses stay with the file.
            let is_whole = pattern.kind == Kind::Identifier;
            let site = self.declared_site(name, if is_whole { whole_span(node, 0) } else { name });
            if let Some(path) = part.filter(|&part| self.is_imported(part)) {
                self.import_as(site.scope, site.key, site.at, path);
                continue;
            }
            let id = self.define(DefKind::Variable, site);
            let variable = self.builder.definition(id);
            (variable.ty, variable.value) = (ty.filter(|_| is_whole), part.filter(|_| is_constant));
            if let Some(initial) = initial.filter(|_| is_whole) {
                variable.body_start = initial.span.start;
            }
        }
    }

    /// Makes a local hold `value` as well as what it held.
    pub(super) fn reassign(&mut self, name: Span, value: Option<ExprId>) {
        let key = self.builder.word(name);
        if let Some(scope) = self.builder.scope_of_local(key) {
            self.builder.local_in(scope, key, Local { value, ..Local::HOISTED });
        }
    }

    /// Binds what a loop, a `catch` or an arrow with no brackets declares.
    pub(super) fn before_body(&mut self, body: &Visit<'_, '_>) {
        let earlier = body.earlier(0);
        match body.parent_kind() {
            Some(Kind::ForIn) => {
                let held = earlier.value(Field::Right).map(|all| self.builder.operate(Operator::Iterate, all));
                if let Some(pattern) = earlier.field(Field::Left) {
                    self.bind_local(pattern, None, held);
                }
            }
            Some(Kind::Catch | Kind::Arrow) => {
                if let Some(pattern) = earlier.field(Field::Pattern) {
                    let value = self.implied_value(body, 1, pattern.span, true);
                    self.bind_local(pattern, None, value);
                    self.count_parameter(body, 1, pattern, false);
                }
            }
            _ => {}
        }
    }

    pub(super) fn typed_parameter(&mut self, node: &Visit<'_, '_>) {
        let children = node.children();
        let Some(pattern) = children.field(Field::Pattern).filter(|pattern| pattern.kind != Kind::This) else { return };
        let declared = children.field(Field::Type);
        let ty = declared.map(Node::expr);
        let is_first = node.earlier(0).is_empty();
        let value = if ty.is_none() { self.implied_value(node, 2, pattern.span, is_first) } else { None };
        self.bind_local(pattern, ty, value);
        let optional = node.kind == Kind::OptionalParameter
            || children.field(Field::Value).is_some()
            || declared
                .is_some_and(|ty| self.text(ty.span).ends_with("void") && !self.text(ty.span).ends_with("> void"));
        self.count_parameter(node, 2, pattern, optional);
        if let Some(outermost) = self.modifiers(node.span, pattern.span).last() {
            let flags = if matches!(outermost, "private" | "protected") { Flags::PRIVATE } else { Flags::empty() };
            self.assigned_field(pattern.span, ty, None, flags);
        }
    }

    /// Adds to the parameters of the open function, if that is what lies `up` levels above `node`.
    fn count_parameter(&mut self, node: &Visit<'_, '_>, up: usize, pattern: &Node<'_>, optional: bool) {
        if node.ancestor(up).is_some_and(|owner| matches!(owner.kind, Kind::Signature | Kind::Catch)) {
            return;
        }
        let (name, is_rest) = match pattern.kind {
            Kind::Identifier => (self.text(pattern.span), false),
            Kind::RestPattern => (self.text(pattern.span).trim_start_matches('.'), true),
            _ => ("", false),
        };
        if let Some(parameters) = self.functions.last_mut().and_then(|function| function.parameters.as_mut()) {
            let passing = if is_rest { Passing::Rest } else { Passing::Positional };
            parameters.push(Parameter {
                name: self.builder.intern(name),
                passing,
                optional: optional || is_rest,
                ty: None,
            });
        }
    }

    pub(super) fn type_parameter(&mut self, node: &Visit<'_, '_>) {
        if let Some(name) = node.children().kind(Kind::TypeName) {
            let (key, ty) = (self.builder.word(name.span), node.children().value(Field::Constraint));
            // What `infer` binds inside a function type is seen by the whole conditional type.
            let around = (1..=MAX_INFER_DEPTH).map_while(|up| node.ancestor(up)).map(|ancestor| ancestor.kind);
            let inside = around.take_while(|&kind| node.kind == Kind::Infer && kind != Kind::Conditional);
            let mut scope = self.builder.scope();
            for _ in inside.filter(|kind| matches!(kind, Kind::Signature | Kind::Method)) {
                scope = self.builder.facts.scope(scope).parent.unwrap_or(scope);
            }
            self.builder.declare_type_parameter(scope, key, TypeParameter { bound: ty, default: None });
        }
    }
}
