//! Method calls.

use super::lower::{Field, GRAMMAR, Kind, Lowering, Node, Visit};
use crate::facts::{Arguments, ExprId, ExprKind, Name, Role, ScopeId, Spaces, Span};
use crate::syntax::{self, Children, SyntaxNode};

impl Lowering<'_> {
    pub(super) fn call(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let children = node.children();
        let (receiver, method) = (children.field(Field::Receiver), children.field(Field::Method)?);
        let list = children.kind(Kind::Arguments).map(|list| list.raw);
        let text = self.builder.text(method.span);
        if let Some(list) = list
            && (self.require(node, receiver, text, list) || (receiver.is_none() && self.class_macro(node, text, list)))
        {
            return None;
        }
        let mut arguments = list.map(|list| self.arguments(list)).unwrap_or_default();
        if method.kind == Kind::Super {
            return self.call_super(node.span, arguments);
        }
        if text == "new" && (receiver.is_some() || !self.bodies.is_empty()) {
            let is_own = |receiver: &&Node<'_>| matches!(self.builder.text(receiver.span), "self" | "self.class");
            let class =
                receiver.filter(|receiver| !is_own(receiver)).map_or_else(|| self.builder.self_type(), Node::expr);
            return Some(self.builder.call(class, node.span, arguments));
        }
        let mut name = self.builder.word(method.span);
        if node.field == Field::Left && node.parent_kind() != Some(Kind::Binary) {
            let setter = self.builder.intern(format!("{text}="));
            if node.parent_kind() == Some(Kind::Assignment) {
                (name, arguments.positional) = (setter, 1);
            } else {
                self.builder.push(ExprKind::Member(receiver?.expr(), setter, Spaces::FUNCTION), method.span.start);
            }
        }
        let Some(receiver) = receiver else {
            self.methods_in_symbols(None, text, list);
            let callee = self.own_method(name, method.span.start);
            return Some(self.builder.call(callee, node.span, arguments));
        };
        let object = self.object(receiver);
        self.methods_in_symbols(Some(object), text, list);
        if matches!(text, "is_a?" | "kind_of?" | "instance_of?") {
            self.narrow_by_test(node, object);
        }
        if matches!(text, "freeze" | "dup" | "clone" | "tap" | "itself") {
            self.builder.push(ExprKind::Member(object, name, Spaces::FUNCTION), method.span.start);
            return Some(object);
        } else if text == "class" && receiver.kind == Kind::SelfValue {
            return Some(self.builder.self_type());
        }
        let callee = self.builder.push(ExprKind::Member(object, name, Spaces::FUNCTION), method.span.start);
        Some(self.builder.call(callee, node.span, arguments))
    }

    /// `a + b`, `a[b]` and `a[b] = c` call the method of that name, if the class of `a` is known to have one.
    pub(super) fn operator(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let receiver = node.children().first()?;
        let is_assigned = node.field == Field::Left && node.parent_kind() == Some(Kind::Assignment);
        let name = match node.kind {
            Kind::Index if is_assigned => self.builder.intern("[]="),
            Kind::Index => self.builder.intern("[]"),
            _ => self.builder.word(node.span_ahead("operator")?),
        };
        let at = receiver.span.end;
        let method = self.builder.push(ExprKind::Keyword(receiver.value?, name), at);
        Some(self.builder.call(method, Span { start: at, end: at }, Arguments { open: true, ..Arguments::default() }))
    }

    /// A module that only qualifies a name gives no edge, but one that is sent a message does. So the constant stands
    /// alone, and a silent copy of it is the receiver.
    fn object(&mut self, receiver: &Node<'_>) -> ExprId {
        let expr = *self.builder.facts.expr(receiver.expr());
        match receiver.kind {
            Kind::Constant | Kind::Path => self.builder.push_as(expr.kind, expr.at, Role::Silent),
            _ => receiver.expr(),
        }
    }

    /// A method that is called with no receiver.
    pub(super) fn own_method(&mut self, name: Name, at: u32) -> ExprId {
        if !self.bodies.is_empty() {
            let method = ExprKind::Member(self.builder.self_value(), name, Spaces::FUNCTION);
            return self.builder.push(method, at);
        }
        // A block may be run on any object, as the examples of a spec are.
        if self.builder.facts.scope(self.builder.scope()).owner.is_none() {
            self.builder.push_as(ExprKind::Member(ExprId::OPAQUE, name, Spaces::FUNCTION), at, Role::Call);
        }
        self.builder.push(ExprKind::Name(name, ScopeId::FILE, Spaces::FUNCTION), at)
    }

    pub(super) fn call_super(&mut self, span: Span, arguments: Arguments) -> Option<ExprId> {
        let name = self.builder.facts.definition(self.methods.last()?.definition).key;
        let inherited = ExprKind::Member(self.builder.super_value(), name, Spaces::FUNCTION);
        let callee = self.builder.push(inherited, span.start);
        Some(self.builder.call(callee, span, arguments))
    }

    fn arguments(&mut self, list: SyntaxNode<'_>) -> Arguments {
        let mut arguments = Arguments { open: list.has_error(), ..Arguments::default() };
        for argument in list.named_children().filter(|argument| !argument.is_extra()) {
            match GRAMMAR.kind(argument) {
                Kind::Spread => arguments.open = true,
                Kind::BlockArgument => self.method_as_block(argument),
                Kind::Pair => {
                    // Pairs may turn out to be one positional hash.
                    arguments.open = true;
                    let key = argument.child(0).filter(|&key| matches!(GRAMMAR.kind(key), Kind::Key | Kind::Symbol));
                    arguments.keywords.extend(key.map(|key| self.symbol_name(syntax::span(key))));
                }
                _ => arguments.positional += 1,
            }
        }
        arguments
    }

    /// `&:name`.
    fn method_as_block(&mut self, argument: SyntaxNode<'_>) {
        if let Some(symbol) = argument.named_child(0).filter(|&symbol| GRAMMAR.kind(symbol) == Kind::Symbol) {
            let method = ExprKind::Member(ExprId::OPAQUE, self.symbol_name(syntax::span(symbol)), Spaces::FUNCTION);
            self.builder.push(method, symbol.start_byte() as u32);
        }
    }

    /// `send(:name)`, and in a class body `before_action :name, if: :other`.
    fn methods_in_symbols(&mut self, object: Option<ExprId>, method: &str, list: Option<SyntaxNode<'_>>) {
        let sends = matches!(method, "send" | "public_send" | "__send__" | "try" | "try!" | "method" | "respond_to?");
        let is_macro = object.is_none() && self.methods.is_empty() && !self.bodies.is_empty();
        let Some(list) = list.filter(|_| sends || is_macro) else { return };
        for argument in list.named_children().take(if sends { 1 } else { usize::MAX }) {
            let symbol = argument.child_by_field_name("value").unwrap_or(argument);
            if GRAMMAR.kind(symbol) == Kind::Symbol {
                let (mut object, name) = (object, self.symbol_name(syntax::span(symbol)));
                // These reach a private method too, so they make no use of it through a receiver.
                if let Some(other) = object.filter(|_| matches!(method, "send" | "__send__" | "method")) {
                    self.builder.push(ExprKind::Keyword(other, name), symbol.start_byte() as u32);
                    object = Some(ExprId::OPAQUE);
                }
                let named =
                    ExprKind::Member(object.unwrap_or_else(|| self.builder.self_value()), name, Spaces::FUNCTION);
                self.builder.push_as(named, symbol.start_byte() as u32, if sends { Role::Value } else { Role::String });
            }
        }
    }
}
