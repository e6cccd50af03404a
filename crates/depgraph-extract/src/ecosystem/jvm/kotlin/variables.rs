//! Parameters and local variables, and what `it` and a smart cast make of them.

use super::{Kind, Kotlin, Node, Receiver, Visit, declared_type, initialiser, unquoted};
use crate::ecosystem::jvm::interop;
use crate::ecosystem::managed::EXTENSION;
use crate::facts::{DefKind, ExprId, ExprKind, Flags, Local, Passing, Spaces, Span};
use crate::syntax::{self, Children};

impl<'t> Kotlin<'t> {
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
        let name_of = |variable: tree_sitter::Node<'_>| {
            let name = variable
                .named_children(&mut variable.walk())
                .find(|child| super::GRAMMAR.kind(*child) == Kind::Identifier)?;
            Some(syntax::span(name))
        };
        let local = Local { visible_from, ..Local::HOISTED };
        if node.kind == Kind::Variables {
            for name in node.raw.named_children(&mut node.raw.walk()).filter_map(name_of) {
                self.bind(name, false, local);
            }
        } else if let Some(name) = name_of(node.raw) {
            self.bind(name, callable, Local { ty: node.value, value, ..local });
        }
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
                let sole = self.lambda_argument(node, 1).filter(|_| children.len() == 1);
                for variable in children.iter().filter(|child| is_variable(child)) {
                    self.bind_declared(variable, 0, sole, self.holds_function(variable, None));
                }
            }
            Kind::Parameter if node.parent_kind() != Some(Kind::FunctionTypeParameters) => self.parameter(node),
            Kind::ClassParameter => self.parameter(node),
            Kind::TypeTest => {
                // The subject stands first in the `when`, three levels up.
                let subject = node.earlier(2).first().filter(|first| first.kind == Kind::WhenSubject);
                if let Some(subject) = subject {
                    let name = self.code.text(subject.span).trim_start_matches("(val ").trim_matches(['(', ')']);
                    self.narrow(name.split(' ').next().unwrap_or(name), subject.value, node);
                }
            }
            Kind::Check if children.kind(Kind::Is).is_some() => {
                if let Some(subject) = children.first().filter(|first| first.kind == Kind::Identifier) {
                    self.narrow(self.code.text(subject.span), subject.value, node);
                }
            }
            _ => return false,
        }
        true
    }

    /// After `name is T`, the variable may have the members of `T`.
    fn narrow(&mut self, name: &'t str, before: Option<ExprId>, test: &Visit<'_, '_>) {
        let narrowed = self.code.instance(declared_type(test.children()).and_then(|ty| ty.value));
        if name.starts_with(char::is_lowercase) && name.chars().all(char::is_alphanumeric) {
            let (name, value) = (self.code.intern(name), self.code.choice(before, narrowed));
            self.code.variable(name, test.span.end, None, value);
        }
    }

    fn parameter(&mut self, node: &Visit<'_, '_>) {
        let children = node.children();
        let Some(name) = children.kind(Kind::Identifier).map(|name| unquoted(&self.code, name.span)) else { return };
        let modifiers =
            children.kind(Kind::Modifiers).or(node.earlier(0).last().filter(|last| last.kind == Kind::Modifiers));
        let has =
            |word| modifiers.is_some_and(|list| self.code.text(list.span).split_whitespace().any(|one| one == word));
        let (rest, private) = (has("vararg"), has("private"));
        let mut ty = declared_type(children).and_then(|ty| ty.value);
        if rest {
            ty = self.code.array_of(ty);
        }
        let optional =
            rest || children.kind(Kind::Equals).is_some() || self.code.after(node.span).trim_start().starts_with('=');
        let key = self.code.word(name);
        self.code.parameter(key, if rest { Passing::Rest } else { Passing::Either }, optional);
        let callable = self.holds_function(node, initialiser(children));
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
        (property.scope, property.ty) = (members, ty);
        property.spaces = if callable { Spaces::VALUE | Spaces::FUNCTION } else { Spaces::VALUE };
        property.flags.set(Flags::PRIVATE, private);
        if !private {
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
        let element = self.code.element_of(header.last().and_then(|values| values.value));
        if let Some(variable) = header.iter().find(|child| is_variable(child)) {
            self.bind_declared(variable, body.span.start, element, false);
        }
    }

    /// The receiver and the name of the method whose trailing lambda is `up` levels above `node`.
    fn lambda_taker(&self, node: &Visit<'_, '_>, up: usize) -> Option<(ExprId, &'t str)> {
        node.ancestor(up + 1).filter(|parent| parent.kind == Kind::TrailingLambda)?;
        self.code.member_parts(node.earlier(up + 2).first()?.value?)
    }

    /// What the sole parameter of that lambda stands for.
    fn lambda_argument(&mut self, node: &Visit<'_, '_>, up: usize) -> Option<ExprId> {
        match self.lambda_taker(node, up)? {
            (receiver, "let" | "also" | "takeIf" | "takeUnless" | "use") => Some(receiver),
            (receiver, method) => self.code.visited(receiver, method),
        }
    }

    pub(super) fn begin_lambda(&mut self, node: &Visit<'_, '_>) {
        let (taker, argument) = (self.lambda_taker(node, 0), self.lambda_argument(node, 0));
        self.code.begin_closure();
        let receiver = match taker {
            Some((receiver, "apply" | "run")) => Some(self.code.push(ExprKind::Stored(receiver), 0)),
            _ if argument.is_some() => None,
            _ => Some(ExprId::OPAQUE),
        };
        self.receivers.extend(receiver.map(|receiver| (node.span.start, Receiver::Lambda(receiver))));
        // A lambda with a receiver has no `it`, and leaves that of the lambda around it in sight.
        if !matches!(taker, Some((_, "apply" | "run"))) {
            let it = self.code.intern("it");
            self.code.variable(it, 0, None, argument);
        }
    }
}

fn is_variable(node: &Node<'_>) -> bool {
    matches!(node.kind, Kind::Variable | Kind::Variables)
}
