//! Variables, parameters and the patterns that bind them.

use super::sites::{access_flags, whole_span};
use super::{Field, Kind, Lowering, Node, Visit};
use crate::facts::{DefKind, ExprId, ExprKind, Local, Name, Operator, Role, ScopeId, ScopeKind, Spaces, Span};
use crate::syntax::Children;

/// A path longer than this is not taken for an import. It defines a variable, which refers to it.
const LONGEST_IMPORT_PATH: usize = 4;
/// Longer arguments are not searched for the local that their call initializes, since each call inside repeats that.
const LONGEST_ARGUMENTS: u32 = 1 << 15;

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
                    let first = pending.len();
                    // Each comma counts, since a pattern may skip items.
                    let mut position = 0;
                    for child in raw.children() {
                        position += usize::from(child.kind() == ",");
                        if child.is_named() {
                            let part = match kind {
                                Kind::ObjectPattern => value,
                                Kind::ArrayPattern => self.builder.item(value, position),
                                _ => ExprId::OPAQUE,
                            };
                            pending.push((child, part));
                        }
                    }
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
        if let Some(path) = value.filter(|&value| self.is_imported(value)) {
            return self.import_as(scope, key, name.start, path);
        }
        self.builder.facts.conversions.extend(value.zip(ty));
        if self.builder.has_local(scope, key) {
            let after = Span { start: name.end, ..name };
            return self.builder.assign(scope, key, value.unwrap_or(ExprId::OPAQUE), after);
        }
        // A type that says nothing must still hide the value.
        self.builder.local_in(scope, key, Local { ty, value: value.filter(|_| ty.is_none()), ..Local::HOISTED });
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
            // A variable with no type and no value holds only what is assigned to it.
            let value = if initial.is_none() { Some(self.builder.null()) } else { value };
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

    /// The local that `const a = new A(…)` or `const a = f(…)` declares, if the arguments ask a member of it. A
    /// callback among them runs later.
    fn initialized_local(&self, arguments: &Visit<'_, '_>) -> Option<Span> {
        let is_initializer = matches!(arguments.parent_kind(), Some(Kind::New | Kind::Call))
            && arguments.ancestor(2).is_some_and(|around| around.kind == Kind::Declarator)
            && arguments.span.end - arguments.span.start <= LONGEST_ARGUMENTS;
        let ([name], true) = (arguments.earlier(1), is_initializer) else { return None };
        let keeps_type =
            || self.typed || arguments.ancestor(3).is_some_and(|all| self.text(all.span).starts_with("const"));
        let is_mentioned = || {
            let (text, name) = (self.text(arguments.span), self.text(name.span));
            text.match_indices(name)
                .any(|(at, _)| text[at + name.len()..].trim_start_matches(['?', '!']).starts_with('.'))
        };
        (name.kind == Kind::Identifier && !self.functions.is_empty() && keeps_type() && is_mentioned())
            .then_some(name.span)
    }

    /// Lets the arguments of a call see what it gives, as far as that does not depend on them.
    pub(super) fn enter_arguments(&mut self, arguments: &Visit<'_, '_>) {
        let Some(name) = self.initialized_local(arguments) else { return };
        let value = arguments.earlier(0).value(Field::Callee).map(|callee| match arguments.parent_kind() {
            Some(Kind::New) => self.builder.instance_of(callee),
            _ => self.result_of(callee),
        });
        let key = self.builder.word(name);
        self.builder.open(ScopeKind::Block, None);
        self.builder.local(key, Local { value, ..Local::HOISTED });
    }

    pub(super) fn leave_arguments(&mut self, arguments: &Visit<'_, '_>) {
        if self.initialized_local(arguments).is_some() {
            self.builder.close();
        }
    }

    /// Gives a local the value of `assignment`, which hides the earlier ones if it is a statement of a block.
    pub(super) fn reassign(&mut self, name: Span, value: Option<ExprId>, assignment: &Visit<'_, '_>) {
        let key = self.builder.word(name);
        let is_statement = assignment.kind == Kind::Assignment && assignment.parent_kind() == Some(Kind::Statement);
        let block = assignment.ancestor(2).filter(|block| is_statement && self.text(block.span).starts_with('{'));
        let holds = Span { start: assignment.span.end, end: block.unwrap_or(assignment).span.end };
        if let Some(scope) = self.builder.scope_of_local(key) {
            self.builder.convert_to_local(scope, key, value);
            self.builder.assign(scope, key, value.unwrap_or(ExprId::OPAQUE), holds);
        }
    }

    /// `[a, b] = c` or `({ a } = b)`.
    pub(super) fn reassign_pattern(&mut self, pattern: &Node<'_>, value: Option<ExprId>, assignment: &Visit<'_, '_>) {
        for (name, part) in self.names_in(pattern, value) {
            self.reassign(name, part, assignment);
        }
    }

    /// Binds what a loop or a `catch` declares.
    pub(super) fn before_body(&mut self, body: &Visit<'_, '_>) {
        let earlier = body.earlier(0);
        match body.parent_kind() {
            Some(Kind::ForIn) => {
                if let Some((pattern, all)) = earlier.field(Field::Left).zip(earlier.field(Field::Right)) {
                    let element = self.loop_value(body, pattern, all);
                    self.bind_local(pattern, None, element);
                }
            }
            Some(Kind::Catch) => {
                if let Some(pattern) = earlier.field(Field::Pattern) {
                    self.bind_local(pattern, None, None);
                }
            }
            Some(Kind::FunctionDeclaration | Kind::Function | Kind::Arrow | Kind::Method) => {
                self.enter_function_body(body);
            }
            _ => {}
        }
    }

    fn loop_value(&mut self, body: &Visit<'_, '_>, pattern: &Node<'_>, all: &Node<'_>) -> Option<ExprId> {
        if self.text(Span { start: pattern.span.end, end: all.span.start }).trim() == "in" {
            return Some(self.builder.standard_value("string", &[]));
        }
        let element = self.builder.operate_at(Operator::Iterate, all.value?, all.span.start);
        let is_awaited = self.text(Span { end: pattern.span.start, ..body.ancestor(1)?.span }).contains("await");
        Some(if is_awaited { self.builder.operate(Operator::Await, element) } else { element })
    }

    pub(super) fn typed_parameter(&mut self, node: &Visit<'_, '_>) {
        let children = node.children();
        let Some(pattern) = children.field(Field::Pattern) else { return };
        let declared = children.field(Field::Type);
        let ty = declared.map(Node::expr);
        if pattern.kind == Kind::This {
            return self.functions.last_mut().into_iter().for_each(|function| function.declared_this = ty);
        }
        let optional = node.kind == Kind::OptionalParameter
            || children.field(Field::Value).is_some()
            || declared
                .is_some_and(|ty| self.text(ty.span).ends_with("void") && !self.text(ty.span).ends_with("> void"));
        self.parameter(node, pattern, ty, optional);
        if let Some(outermost) = self.modifiers(node.span, pattern.span).last() {
            self.assigned_field(pattern.span, ty, None, access_flags(outermost));
        }
    }
}
