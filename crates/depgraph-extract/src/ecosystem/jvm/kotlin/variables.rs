//! Parameters and local variables.

use super::declarations::visibility;
use super::{Kind, Kotlin, Node, Visit, declared_type, initialiser, unquoted};
use crate::ecosystem::jvm::interop;
use crate::ecosystem::managed::EXTENSION;
use crate::facts::{DefKind, ExprId, Flags, Local, Operator, Passing, Spaces, Span};
use crate::syntax::{self, Children, SyntaxNode};

impl Kotlin<'_> {
    /// Whether a variable that is declared at `declaration` can be called like a function.
    pub(super) fn holds_function(&self, declaration: &Node<'_>, value: Option<&Node<'_>>) -> bool {
        let end = value.map_or(declaration.span.end, |value| value.span.start.min(declaration.span.end));
        self.code.text(Span { end, ..declaration.span }).contains("->")
            || value.is_some_and(|value| matches!(value.kind, Kind::Lambda | Kind::AnonymousFunction | Kind::Reference))
    }

    fn bind(&mut self, name: Span, callable: bool, local: Local) {
        let name = self.word(name);
        let spaces = if callable { Spaces::VALUE | Spaces::FUNCTION | EXTENSION } else { Spaces::VALUE };
        self.code.local(name, Local { spaces, ..local });
    }

    /// Binds the one or several variables that `node` declares.
    fn bind_declared(&mut self, node: &Node<'_>, visible_from: u32, value: Option<ExprId>, callable: bool) {
        let name_of = |variable: SyntaxNode<'_>| {
            let name = variable.named_children().find(|child| super::GRAMMAR.kind(*child) == Kind::Identifier)?;
            Some(syntax::span(name))
        };
        let local = Local { visible_from, ..Local::HOISTED };
        if node.kind == Kind::Variables {
            for (position, name) in node.raw.named_children().filter_map(name_of).enumerate() {
                let part = self.component(value.unwrap_or_default(), position, name.start);
                self.bind(name, false, Local { value: Some(part), ..local });
            }
        } else if let Some(name) = name_of(node.raw) {
            self.bind(name, callable, Local { ty: node.value, value, ..local });
        }
    }

    /// What destructuring takes out at `position`: a property of a data class, or what `componentN()` gives.
    fn component(&mut self, whole: ExprId, position: usize, at: u32) -> ExprId {
        let generated = self.code.component(whole, position, at);
        let written = self.call_operator(whole, &format!("component{}", position + 1), at, &[]);
        self.code.first_of(generated, written)
    }

    /// Whether `node` declares variables.
    pub(super) fn bind_variables(&mut self, node: &Visit<'_, '_>) -> bool {
        let children = node.children();
        match node.kind {
            Kind::Property => {
                let value = initialiser(children).or(children.kind(Kind::Delegate));
                if let Some(variable) = children.iter().find(|child| is_variable(child)) {
                    let callable = self.holds_function(variable, value);
                    self.bind_declared(variable, node.span.end, value.and_then(|value| value.value), callable);
                }
            }
            Kind::LambdaParameters => {
                for variable in children.iter().filter(|child| is_variable(child)) {
                    let inferred = self.lambda_parameter(variable.value);
                    self.bind_declared(variable, 0, inferred, self.holds_function(variable, None));
                }
            }
            Kind::Parameter if node.parent_kind() != Some(Kind::FunctionTypeParameters) => self.parameter(node),
            Kind::ClassParameter => self.parameter(node),
            _ => return false,
        }
        true
    }

    fn parameter(&mut self, node: &Visit<'_, '_>) {
        let children = node.children();
        let Some(name) = children.kind(Kind::Identifier).map(|name| unquoted(&self.code, name.span)) else { return };
        let before = node.earlier(0).last().map_or(&[][..], std::slice::from_ref);
        let has = |word| self.has_modifier(children, word) || self.has_modifier(before, word);
        let access = ["private", "protected", "internal"].into_iter().find(|word| has(word));
        let (rest, key) = (has("vararg"), self.code.word(name));
        let (callable, mut ty) =
            (self.holds_function(node, initialiser(children)), declared_type(children).and_then(|ty| ty.value));
        if declared_type(children).is_none() {
            let value = Some(self.code.inferred_parameter(key));
            return self.bind(name, callable, Local { value, ..Local::HOISTED });
        }
        let optional =
            rest || children.kind(Kind::Equals).is_some() || self.code.after(node.span).trim_start().starts_with('=');
        self.code.parameter(key, if rest { Passing::Rest } else { Passing::Either }, optional, ty);
        if rest {
            ty = Some(self.code.array_of(ty));
        }
        let local = Local { ty, ..Local::HOISTED };
        let members = self.code.current().map(|constructor| constructor.scope);
        let Some(members) = members.filter(|_| node.kind == Kind::ClassParameter) else {
            return self.bind(name, callable, local);
        };
        // Initialisers and the supertypes' arguments see the parameters of the primary constructor.
        self.code.builder.reopen(self.code.builder.facts.scope(members).parent.unwrap_or(members));
        self.bind(name, callable, local);
        self.code.close();
        let Some(keyword) = children.kind(Kind::ValOrVar) else { return };
        let id = self.code.define(DefKind::Field, name, node.span);
        let property = self.code.definition(id);
        (property.scope, property.ty, property.flags) = (members, ty, visibility(access.unwrap_or_default()));
        property.spaces = if callable { Spaces::VALUE | Spaces::FUNCTION } else { Spaces::VALUE };
        let is_private = property.flags.contains(Flags::PRIVATE);
        if self.has_modifier(node.earlier(1), "data") {
            self.code.add_component();
        }
        if !is_private {
            let mutable = self.code.text(keyword.span) == "var";
            interop::add_accessors(&mut self.code, id, if mutable { &["get", "set"] } else { &["get"] });
        }
    }

    /// The value of `when (val name = value)`, or of `when (value)`.
    pub(super) fn when_subject(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let value = node.children().last()?.value;
        if let Some(variable) = node.children().kind(Kind::Variable) {
            self.bind_declared(variable, node.span.end, value, false);
        }
        value
    }

    pub(super) fn bind_caught(&mut self, header: &[Node<'_>]) {
        if let Some(name) = header.kind(Kind::Identifier) {
            self.bind(name.span, false, Local { ty: declared_type(header).and_then(|ty| ty.value), ..Local::HOISTED });
        }
    }

    /// On entering the body of `for (name in values)`.
    pub(super) fn bind_loop_variables(&mut self, body: &Visit<'_, '_>) {
        let header = body.earlier(0);
        let element =
            header.last().map(|values| self.code.operate_at(Operator::Iterate, values.expr(), values.span.start));
        if let Some(variable) = header.iter().find(|child| is_variable(child)) {
            self.bind_declared(variable, body.span.start, element, false);
        }
    }
}

fn is_variable(node: &Node<'_>) -> bool {
    matches!(node.kind, Kind::Variable | Kind::Variables)
}
