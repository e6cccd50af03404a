//! Uses of names, calls, and the variables that carry a receiver's type.

use super::definitions::unsigiled;
use super::lower::{CONSTANT, Field, GRAMMAR, Kind, Lowering, Node, Visit};
use crate::facts::{Arguments, ExprId, ExprKind, Local, Name, Operator, Role, ScopeId, Spaces, Span};
use crate::syntax::{self, Children};

/// Closures nested deeper than this do not see the variables around them, whose members then match by name.
const MAX_CLOSURES: usize = 16;

fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && text.chars().all(|next| next.is_alphanumeric() || next == '_')
}

impl<'t> Lowering<'t> {
    pub(super) fn expression(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let children = node.children();
        match node.kind {
            Kind::Name => self.name(node),
            Kind::Variable => self.variable(node),
            Kind::RelativeScope | Kind::Primitive => Some(self.class(self.builder.text(node.span), node.span.start)),
            Kind::Literal | Kind::Template => Some(self.builder.builtin()),
            Kind::String => Some(self.string(node)),
            Kind::NamedType | Kind::Transparent => children.last()?.value,
            Kind::AnonymousClass => children.value(Field::Body),
            Kind::Types | Kind::Bases => {
                children.iter().map(Node::expr).reduce(|earlier, last| self.builder.either(earlier, last))
            }
            Kind::New if self.builder.text(node.span).get("new".len()..).is_some_and(is_variable) => {
                self.builder.facts.computed_classes.push(node.span.start);
                self.call(node)
            }
            Kind::Call | Kind::New | Kind::Attribute | Kind::MethodCall => self.call(node),
            Kind::Access | Kind::StaticAccess => self.member(node, Spaces::VALUE),
            Kind::ConstantAccess => self.class_constant(children),
            Kind::Assignment => {
                let value = children.field(Field::Right).map(Node::expr);
                self.assign(children.field(Field::Left)?, None, value);
                value
            }
            Kind::Binary if children.kind(Kind::Coalesce).is_some() => {
                Some(self.builder.either(children.value(Field::Left)?, children.value(Field::Right)?))
            }
            Kind::Conditional => {
                let chosen = children.field(Field::Body).or(children.field(Field::Condition))?.value?;
                Some(self.builder.either(chosen, children.value(Field::Alternative)?))
            }
            Kind::Subscript => Some(self.builder.operate(Operator::Index, children.first()?.value?)),
            Kind::Array => self.callable_pair(children),
            _ => None,
        }
    }

    fn name(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let (text, is_first) = (self.builder.text(node.span), node.earlier(0).is_empty());
        let spaces = match (node.parent_kind()?, node.field) {
            (_, Field::Name) | (Kind::UseClause | Kind::Hook, _) => return None,
            (Kind::Constant, _) if is_first => return None,
            (Kind::ConstantAccess, _) if !is_first => return None,
            (
                Kind::NamedType | Kind::Bases | Kind::TraitUse | Kind::Attribute | Kind::New | Kind::ConstantAccess,
                _,
            )
            | (_, Field::Receiver) => Spaces::TYPE,
            (Kind::Binary, _) if node.earlier(0).kind(Kind::InstanceOf).is_some() => Spaces::TYPE,
            (_, Field::Function) => Spaces::FUNCTION,
            _ => CONSTANT,
        };
        Some(if spaces == Spaces::TYPE {
            self.class(text, node.span.start)
        } else {
            self.resolve(text, node.span.start, spaces)
        })
    }

    /// The scope that has bound the variable. A closure sees those of the function around it.
    fn binding_scope(&self, name: Name) -> Option<ScopeId> {
        for function in self.functions.iter().rev().take(MAX_CLOSURES) {
            if self.builder.has_local(function.scope, name) {
                return Some(function.scope);
            } else if function.definition.is_some() {
                return None;
            }
        }
        Some(self.namespace.scope).filter(|&scope| self.builder.has_local(scope, name))
    }

    fn variable_name(&self, variable: &Node<'_>) -> Span {
        unsigiled(variable.span, self.builder.text(variable.span))
    }

    fn variable(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        if node.field == Field::Name {
            return None;
        }
        let name = self.variable_name(node);
        if self.builder.text(name) == "this" {
            return Some(self.builder.self_value());
        }
        let key = self.builder.word(name);
        let scope = self.binding_scope(key)?;
        Some(self.builder.push(ExprKind::Name(key, scope, Spaces::VALUE), name.start))
    }

    fn assign(&mut self, target: &Node<'_>, ty: Option<ExprId>, value: Option<ExprId>) {
        if target.kind == Kind::Variable {
            let name = self.builder.word(self.variable_name(target));
            let scope = self.functions.last().map_or(self.namespace.scope, |function| function.scope);
            self.builder.local_in(scope, name, Local { ty, value, ..Local::HOISTED });
        }
    }

    /// Binds the variable of a `foreach` or a `catch`, on entering its body.
    pub(super) fn bind_block_variable(&mut self, body: &Visit<'_, '_>) {
        match (body.parent_kind(), body.earlier(0)) {
            (Some(Kind::Foreach), [items, target]) => {
                let item = self.builder.operate(Operator::Iterate, items.expr());
                // The value of `$key => $item` or `&$item` is what stands last.
                let last = target.raw.named_child(target.raw.named_child_count().saturating_sub(1) as u32);
                let last = last.filter(|_| target.kind == Kind::Transparent).unwrap_or(target.raw);
                let span = syntax::span(last);
                self.assign(&Node { kind: GRAMMAR.kind(last), span, ..*target }, None, Some(item));
            }
            (Some(Kind::Catch), [types, variable]) => {
                let caught = self.builder.push(ExprKind::Instance(types.expr()), 0);
                self.assign(variable, None, Some(caught));
            }
            _ => {}
        }
    }

    fn member(&mut self, node: &Visit<'_, '_>, spaces: Spaces) -> Option<ExprId> {
        let (receiver, name) = (node.children().field(Field::Receiver)?, node.children().field(Field::Name)?);
        let is_literal = name.kind == if node.kind == Kind::StaticAccess { Kind::Variable } else { Kind::Name };
        is_literal.then(|| self.builder.member(receiver.expr(), self.variable_name(name), spaces))
    }

    fn class_constant(&mut self, children: &[Node<'_>]) -> Option<ExprId> {
        let [class, name] = children else { return None };
        if self.builder.text(name.span).eq_ignore_ascii_case("class") {
            return class.value;
        }
        is_identifier(self.builder.text(name.span)).then(|| self.builder.member(class.expr(), name.span, CONSTANT))
    }

    fn arguments(&mut self, list: Option<&Node<'_>>) -> Arguments {
        let Some(list) = list.map(|list| list.raw) else { return Arguments::default() };
        let mut arguments = Arguments { open: list.has_error(), ..Arguments::default() };
        for argument in list.named_children(&mut list.walk()).filter(|argument| !argument.is_extra()) {
            let first = argument.child(0).unwrap_or(argument);
            if GRAMMAR.kind(argument) == Kind::Spread || GRAMMAR.kind(first) == Kind::Spread {
                arguments.open = true;
            } else if argument.child_count() > 2 {
                arguments.keywords.push(self.builder.word(syntax::span(first)));
            } else {
                arguments.positional += 1;
            }
        }
        arguments
    }

    fn call(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let children = node.children();
        let mut arguments = self.arguments(children.kind(Kind::Arguments));
        let head = children.first()?;
        let callee = if node.kind == Kind::MethodCall { self.member(node, Spaces::FUNCTION) } else { head.value }?;
        if node.kind == Kind::Call && head.kind == Kind::Name {
            self.define_constant(node, head);
        } else if node.kind != Kind::MethodCall && head.kind != Kind::Name {
            // What a variable or an anonymous class is called with is not checked.
            arguments.open = true;
        }
        if self.builder.facts.expr(callee).kind == ExprKind::Builtin {
            return None;
        }
        let call = self.builder.call(callee, node.span, arguments);
        if node.kind == Kind::Attribute {
            self.builder.set_role(callee, Role::Decorator);
        }
        Some(call)
    }

    /// A string may name a class, or a function that is passed as a callback.
    fn string(&mut self, node: &Visit<'_, '_>) -> ExprId {
        let text = self.builder.text(node.span).trim_matches('\'');
        if text.contains('\\') && text.split('\\').filter(|part| !part.is_empty()).all(is_identifier) {
            self.class_in_string(text, node.span.start);
        } else if node.parent_kind() == Some(Kind::Argument) && is_identifier(text) {
            let is_provider = node.ancestor(3).is_some_and(|around| around.kind == Kind::Attribute);
            if is_provider {
                self.method_in_string(text, node.span.start);
            } else if text.contains('_') {
                let function = self.resolve(text, node.span.start + 1, Spaces::FUNCTION);
                self.builder.set_role(function, Role::String);
            }
        }
        self.builder.builtin()
    }

    pub(super) fn method_in_string(&mut self, name: &'t str, at: u32) {
        let method = ExprKind::Member(self.builder.self_type(), self.builder.intern(name), Spaces::FUNCTION);
        self.builder.push_as(method, at, Role::String);
    }

    /// `[$object, 'method']` and `[A::class, 'method']`.
    fn callable_pair(&mut self, items: &[Node<'_>]) -> Option<ExprId> {
        let [receiver, name] = items else { return None };
        let text = self.builder.text(name.span).strip_prefix(['\'', '"'])?.strip_suffix(['\'', '"'])?;
        let receiver = receiver.value.filter(|&value| self.builder.facts.expr(value).kind != ExprKind::Builtin)?;
        if is_identifier(text) {
            let method = ExprKind::Member(receiver, self.builder.intern(text), Spaces::FUNCTION);
            self.builder.push_as(method, name.span.start, Role::String);
        }
        None
    }
}

/// Whether the class after `new` is a variable, or an expression in brackets.
fn is_variable(class: &str) -> bool {
    class.trim_start().starts_with(['$', '('])
}
