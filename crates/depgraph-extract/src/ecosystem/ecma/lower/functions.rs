//! Functions of every sort, and the types of functions.

use super::sites::{Site, whole_span};
use super::{Field, Kind, Lowering, Node, Receiver, Visit};
use crate::facts::{DefId, DefKind, ExprId, Flags, Operator, Parameter, Passing, ScopeId, ScopeKind, Span};
use crate::syntax::Children;

/// A function that is being walked.
pub(super) struct Function {
    pub definition: Option<DefId>,
    pub scope: ScopeId,
    pub is_async: bool,
    /// A value of the type that is wanted of it where it stands.
    pub expected: Option<ExprId>,
    pub declared_result: Option<ExprId>,
    /// The type in `function (this: T)`, which the arrows inside share.
    pub declared_this: Option<ExprId>,
    /// What is wanted of the nearest function that is no arrow, which may state a `this`.
    pub expected_of_owner: Option<ExprId>,
    /// Whatever it returns so far.
    result: Option<ExprId>,
    parameters: Vec<Parameter>,
    /// Whether a wrong number of arguments is an error.
    is_checked: bool,
}

impl Lowering<'_> {
    pub(super) fn enter_function(&mut self, node: &Visit<'_, '_>) {
        let name = (node.kind != Kind::Arrow).then(|| self.own_name(node)).flatten();
        let site = match node.kind {
            Kind::FunctionDeclaration => name.map(|name| self.declared_site(name, whole_span(node, 0))),
            Kind::Method => name.and_then(|name| self.member_site(node, 0, name)),
            Kind::CallSignature => {
                self.signature_site(node, if self.text(node.span).starts_with(['(', '<']) { "__call" } else { "__new" })
            }
            Kind::Signature => None,
            _ => self.site(node),
        };
        if node.kind == Kind::FunctionDeclaration && name.is_some_and(|name| self.text(name) == "require") {
            self.shadowed.extend(node.ancestor(1).filter(|block| block.kind != Kind::Ambient).map(|block| block.span));
        }
        let is_value = matches!(node.kind, Kind::Arrow | Kind::Function | Kind::Method);
        let expected = is_value.then(|| self.expected(node)).flatten();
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
        let (declared_this, expected_of_owner) = match (node.kind, self.functions.last()) {
            (Kind::Arrow, Some(outer)) => (outer.declared_this, outer.expected_of_owner),
            (Kind::Function, _) => (None, expected),
            _ => (None, None),
        };
        self.functions.push(Function {
            definition,
            scope,
            is_async: false,
            expected,
            declared_result: None,
            declared_this,
            expected_of_owner,
            result: None,
            parameters: Vec::new(),
            // Plain JavaScript accepts any number of arguments.
            is_checked: self.typed && site.is_some_and(|site| !site.annotated) && node.kind != Kind::CallSignature,
        });
    }

    /// The words before the name or the parameters of a function, given its children.
    fn head(function: &Node<'_>, children: &[Node<'_>]) -> Span {
        let first = children.iter().find(|child| !matches!(child.kind, Kind::Decorator | Kind::Other));
        Span { start: function.span.start, end: first.map_or(function.span.start, |first| first.span.start) }
    }

    fn is_async(&self, head: Span) -> bool {
        self.text(head).split([' ', '\t', '\n', '*']).any(|word| word == "async")
    }

    /// Notes what the function's head says of its result.
    pub(super) fn enter_function_body(&mut self, body: &Visit<'_, '_>) {
        let is_async = body.ancestor(1).is_some_and(|function| self.is_async(Self::head(function, body.earlier(0))));
        if let Some(function) = self.functions.last_mut() {
            (function.is_async, function.declared_result) =
                (is_async, body.earlier(0).field(Field::Result).map(Node::expr));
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
        let head = Self::head(node, children);
        let (is_async, is_generator) = (self.is_async(head), self.text(head).contains('*'));
        let mut ty = children.field(Field::Result).or(children.field(Field::Type)).map(Node::expr);
        let mut value = function.result.filter(|_| !is_generator);
        if is_async && !is_generator && ty.is_none() {
            let settled = self.builder.operate(Operator::Await, value.unwrap_or(ExprId::OPAQUE));
            value = Some(self.builder.standard_value("Promise", &[settled]));
        }
        let Some(id) = function.definition else {
            return Some(self.function_value(node, &function, ty, value));
        };

        let accessor = self.text(head).split_ascii_whitespace().find(|word| matches!(*word, "get" | "set"));
        if accessor == Some("set") {
            // What a property holds is what its getter gives.
            ty = Some(self.builder.null());
        }
        if accessor.is_none() && (function.is_checked || function.parameters.iter().any(|one| one.ty.is_some())) {
            self.builder.set_parameters(id, function.parameters);
            self.builder.definition(id).flags.set(Flags::UNCHECKED_CALLS, !function.is_checked);
        }
        let definition = self.builder.definition(id);
        (definition.ty, definition.value) = (ty, value);
        definition.flags.set(Flags::ASYNC, is_async);
        definition.flags.set(Flags::DECLARATION, body.is_none());
        definition.body_start = body.map_or(definition.span.end, |body| body.span.start);
        Some(self.silent(crate::facts::ExprKind::Definition(id)))
    }

    /// A function that is no symbol, or the type of a function.
    fn function_value(
        &mut self,
        node: &Node<'_>,
        function: &Function,
        ty: Option<ExprId>,
        result: Option<ExprId>,
    ) -> ExprId {
        let (parameters, is_type) = (&function.parameters, node.kind == Kind::Signature);
        let mut instance = |ty: Option<ExprId>| ty.map(|ty| self.builder.instance_of(ty));
        let typed = parameters.iter().rposition(|one| one.ty.is_some()).map_or(0, |last| last + 1);
        let mut values: Vec<ExprId> =
            parameters[..typed].iter().map(|one| instance(one.ty).unwrap_or(ExprId::OPAQUE)).collect();
        let result = instance(ty).or(result).unwrap_or(ExprId::OPAQUE);
        if let Some(this) = instance(function.declared_this.filter(|_| is_type)) {
            values.push(self.builder.standard_value("[receiver]", &[this]));
        }
        let function = self.builder.lambda(&values, result);
        if is_type { self.builder.type_of(function) } else { function }
    }

    pub(super) fn returned(&mut self, value: Option<ExprId>) {
        if let Some((function, value)) = self.functions.last_mut().zip(value) {
            function.result = Some(function.result.map_or(value, |earlier| self.builder.either(earlier, value)));
        }
    }

    /// Binds a parameter of the open function, whose declared type is `ty`.
    pub(super) fn parameter(&mut self, node: &Visit<'_, '_>, pattern: &Node<'_>, ty: Option<ExprId>, optional: bool) {
        let Some(function) = self.functions.last() else { return };
        let (position, expected, is_defined) =
            (function.parameters.len(), function.expected, function.definition.is_some());
        let (name, is_rest) = match pattern.kind {
            Kind::Identifier => (self.text(pattern.span), false),
            Kind::RestPattern => (self.text(pattern.span).trim_start_matches('.'), true),
            _ => ("", false),
        };
        let mut value = None;
        if ty.is_none() && !is_rest {
            let initial = node.children().value(Field::Value).filter(|&initial| self.typed && !self.is_null(initial));
            value = self
                .documented(node, name)
                .or_else(|| Some(self.builder.parameter_of(expected?, position)))
                .or(initial);
        }
        match pattern.raw.named_child(0).filter(|&inner| is_rest && self.kind_of(inner) == Kind::Identifier) {
            Some(inner) => {
                let all = ty.unwrap_or_else(|| self.builder.standard_type("Array", &[]));
                self.bind_local(
                    &Node { kind: Kind::Identifier, span: self.span_of(inner), ..*pattern },
                    Some(all),
                    None,
                );
            }
            None => self.bind_local(pattern, ty, value),
        }
        let ty = match (ty, value) {
            (Some(all), _) if is_rest => {
                let all = self.builder.instance_of(all);
                let each = self.builder.operate(Operator::Iterate, all);
                Some(self.builder.type_of(each))
            }
            (None, Some(value)) if is_defined && self.typed => Some(self.builder.type_of(value)),
            _ => ty,
        };
        let passing = if is_rest { Passing::Rest } else { Passing::Positional };
        let parameter = Parameter { name: self.builder.intern(name), passing, optional: optional || is_rest, ty };
        self.functions.last_mut().into_iter().for_each(|function| function.parameters.push(parameter));
    }
}
