//! Uses of names, and the values that they pass through.

use super::super::lexer::is_word_byte;
use super::bindings::is_binding;
use super::{Field, Kind, Lowering, Node, Receiver, Visit};
use crate::facts::{Arguments, DefKind, ExprId, ExprKind, Flags, Operator, Role, Spaces, Span};
use crate::syntax::Children;

impl Lowering<'_> {
    pub(super) fn expression(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let children = node.children();
        match node.kind {
            Kind::Identifier => self.identifier(node),
            Kind::Shorthand => {
                let value = Some(self.builder.name(node.span, Spaces::VALUE));
                self.object_member(node, Some(node), Some(&Node { value, ..**node }));
                value
            }
            Kind::This => self.this(),
            Kind::Super => {
                let Receiver { scope, .. } = (*self.receivers.last()?)?;
                Some(self.builder.push(ExprKind::Super(scope), 0))
            }
            Kind::String | Kind::Literal | Kind::Template | Kind::Array => Some(self.builder.builtin()),
            Kind::Member | Kind::NestedName => self.member(node),
            Kind::Subscript => self.subscript(children),
            Kind::Arguments => {
                let count = children.len() as u32;
                self.arguments = Arguments {
                    positional: count,
                    open: children.kind(Kind::Spread).is_some(),
                    ..Arguments::default()
                };
                None
            }
            Kind::Call | Kind::New => self.request(node).or_else(|| self.call(node)),
            Kind::Await => {
                let promise = children.first()?.value?;
                match self.expr_kind(promise) {
                    ExprKind::StandardValue(_, held) => self.builder.facts.list(held).first().copied(),
                    _ => Some(self.builder.operate(Operator::Await, promise)),
                }
            }
            Kind::Assignment => self.assignment(node),
            Kind::Binary => {
                children.kind(Kind::Fallback)?;
                Some(self.builder.either(children.value(Field::Left)?, children.value(Field::Right)?))
            }
            Kind::Ternary => {
                let mut choices = children.iter().filter(|child| child.field == Field::Choice);
                Some(self.builder.either(choices.next()?.value?, choices.next()?.value?))
            }
            Kind::As => match children {
                [value, ty] if !self.is_defined(value.value) => {
                    Some(self.builder.push(ExprKind::Instance(ty.value?), 0))
                }
                _ => children.first()?.value,
            },
            Kind::Wrapper | Kind::Satisfies | Kind::Annotation | Kind::TypeWrapper => children.first()?.value,
            Kind::Element => {
                self.builder.set_role(children.value(Field::Name)?, Role::Call);
                None
            }
            _ => self.type_expression(node),
        }
    }

    fn identifier(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        if is_binding(node) {
            return None;
        }
        let text = self.text(node.span);
        let spaces = match node.parent_kind()? {
            _ if text.ends_with(')') => return self.import_type(node.span),
            Kind::Element if text.starts_with(|first: char| first.is_ascii_lowercase()) => return None,
            Kind::NestedType => Spaces::TYPE,
            Kind::NestedName | Kind::ImportAlias | Kind::Export => Spaces::TYPE | Spaces::VALUE,
            Kind::Member if self.type_root.is_some() => Spaces::TYPE | Spaces::VALUE,
            _ => Spaces::VALUE,
        };
        let name = self.builder.name(node.span, spaces);
        Some(self.typed_if_in_type(name))
    }

    fn typed_if_in_type(&mut self, expr: ExprId) -> ExprId {
        if self.type_root.is_some() {
            self.builder.set_role(expr, Role::Type);
        }
        expr
    }

    fn this(&mut self) -> Option<ExprId> {
        let Receiver { scope, is_static } = (*self.receivers.last()?)?;
        if scope == self.exports() {
            return Some(self.silent(ExprKind::Scope(scope)));
        }
        let ty = self.builder.push(ExprKind::SelfType(scope), 0);
        let is_class = self.builder.facts.scope(scope).extends.is_none();
        Some(if is_static && is_class { ty } else { self.builder.push(ExprKind::Instance(ty), 0) })
    }

    fn member(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        if node.span.end - node.span.start == 14 && self.text(node.span) == "module.exports" {
            self.uses_commonjs = true;
            return Some(self.silent(ExprKind::Scope(self.exports())));
        }
        let (object, property) = (node.children().field(Field::Object)?, node.children().field(Field::Property)?);
        let is_path = node.kind == Kind::NestedName || self.type_root.is_some();
        let spaces = if is_path { Spaces::TYPE | Spaces::VALUE } else { Spaces::VALUE };
        let member = self.builder.member(object.expr(), property.span, spaces);
        Some(self.typed_if_in_type(member))
    }

    fn subscript(&mut self, children: &[Node<'_>]) -> Option<ExprId> {
        let (object, index) = (children.field(Field::Object)?.expr(), children.field(Field::Index)?);
        if index.kind != Kind::String {
            return Some(self.builder.operate(Operator::Index, object));
        }
        let key = self.key(index.span);
        Some(self.builder.push(ExprKind::Member(object, key, Spaces::VALUE), index.span.start))
    }

    fn call(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let (callee, list) = (node.children().field(Field::Callee)?, node.children().field(Field::Arguments));
        let arguments = match list.map(|list| list.kind) {
            Some(Kind::Arguments) => std::mem::take(&mut self.arguments),
            tagged => Arguments { open: tagged.is_some(), ..Arguments::default() },
        };
        let mut function = callee.value?;
        if callee.kind == Kind::Super {
            let key = self.builder.intern("constructor");
            function = self.builder.push(ExprKind::Member(function, key, Spaces::VALUE), callee.span.start);
        }
        Some(self.builder.call(function, node.span, arguments))
    }

    fn assignment(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let (left, right) = (node.children().field(Field::Left)?, node.children().field(Field::Right)?);
        if left.kind == Kind::Identifier {
            self.reassign(left.span, right.value);
        } else if let Some(name) = self.text(left.span).strip_prefix("this.").filter(|_| self.is_in_constructor()) {
            if name.bytes().all(is_word_byte) {
                let name = Span { start: left.span.start + "this.".len() as u32, end: left.span.end };
                // A literal is often a stand-in for what other methods assign.
                let value = right.value.filter(|&value| self.expr_kind(value) != ExprKind::Builtin);
                self.assigned_field(name, None, value, Flags::empty());
            }
        } else if self.text(left.span).starts_with(|first: char| first.is_ascii_uppercase()) {
            self.static_field(node, left, right);
        } else {
            self.commonjs_export(node, left, right);
        }
        // A chain of assignments must not define the value at each of its sites.
        right.value.map(|value| if self.is_defined(right.value) { self.silent(ExprKind::Stored(value)) } else { value })
    }

    /// Whether this is a constructor of JavaScript, whose fields need no declaration.
    fn is_in_constructor(&self) -> bool {
        let definition = self.functions.last().and_then(|function| function.definition);
        !self.typed && definition.is_some_and(|id| self.builder.facts.definition(id).kind == DefKind::Constructor)
    }
}
