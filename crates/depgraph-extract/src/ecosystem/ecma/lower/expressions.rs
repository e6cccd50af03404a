//! Uses of names, and the values that they pass through.

use super::super::lexer::is_word_byte;
use super::bindings::is_binding;
use super::expected::arguments_of;
use super::{Field, Kind, Lowering, Node, Receiver, Visit};
use crate::facts::{Arguments, DefKind, ExprId, ExprKind, Flags, List, Operator, Role, Spaces, Span};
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
            Kind::String | Kind::Template => Some(self.builder.standard_value("string", &[])),
            Kind::Literal if self.text(node.span).starts_with('/') => Some(self.builder.standard_value("RegExp", &[])),
            Kind::Literal => Some(self.builder.standard_value("number", &[])),
            Kind::Null => Some(self.builder.null()),
            Kind::Array => Some(self.array(node)),
            Kind::Spread if node.parent_kind() == Some(Kind::Array) => {
                Some(self.builder.operate_at(Operator::Iterate, children.first()?.value?, node.span.start))
            }
            Kind::Property if node.parent_kind() == Some(Kind::Attribute) => self.attribute(node),
            Kind::Unary => {
                let operand = children.last()?.value.filter(|_| self.text(node.span).starts_with("typeof"));
                self.last_typeof = operand.map(|operand| (node.raw.id(), operand));
                None
            }
            Kind::Member | Kind::NestedName => self.member(node),
            Kind::Subscript => self.subscript(children),
            Kind::Arguments => {
                self.leave_arguments(node);
                self.arguments = arguments_of(children);
                self.mark_object_arguments(children);
                None
            }
            Kind::Call | Kind::New => self.request(node).or_else(|| self.call(node)),
            Kind::Await => {
                let promise = children.first()?.value?;
                match self.expr_kind(promise) {
                    ExprKind::StandardValue(name, held) if self.builder.facts.name(name) == "Promise" => {
                        self.builder.facts.list(held).first().copied()
                    }
                    _ => Some(self.builder.operate(Operator::Await, promise)),
                }
            }
            Kind::Assignment => self.assignment(node),
            Kind::Update => {
                // Only `??=`, `||=` and `&&=` can give it a value of another type.
                let (left, right) = (children.field(Field::Left)?, children.field(Field::Right)?);
                let operator = self.text(Span { start: left.span.end, end: right.span.start }).trim();
                let is_logical = matches!(operator, "??=" | "||=" | "&&=");
                if is_logical && left.kind == Kind::Identifier {
                    self.reassign(left.span, right.value, node);
                }
                is_logical.then(|| self.builder.either(left.expr(), right.expr()))
            }
            Kind::Binary => {
                if children.kind(Kind::Fallback).is_none() {
                    return self.operation(children);
                }
                Some(self.builder.either(children.field(Field::Left)?.expr(), children.field(Field::Right)?.expr()))
            }
            Kind::Ternary => {
                let mut choices = children.iter().filter(|child| child.field == Field::Choice);
                Some(self.builder.either(choices.next()?.expr(), choices.next()?.expr()))
            }
            Kind::As | Kind::Satisfies => self.cast(node),
            Kind::Assertion => Some(self.builder.instance_of(children.first()?.value?)),
            // The grammar reads `a - b!` as `(a - b)!`, which hides the type of `b`.
            Kind::Wrapper
                if self.text(node.span).ends_with('!')
                    && matches!(children.first()?.kind, Kind::Binary | Kind::Unary) =>
            {
                None
            }
            Kind::Wrapper | Kind::Annotation | Kind::TypeWrapper => children.first()?.value,
            Kind::Element => {
                self.builder.set_role(children.value(Field::Name)?, Role::Call);
                None
            }
            _ => self.type_expression(node),
        }
    }

    fn mark_object_arguments(&mut self, arguments: &[Node<'_>]) {
        for (position, argument) in arguments.iter().enumerate() {
            if self.typed && argument.kind == Kind::Object && argument.value.is_none() {
                self.arguments.values[position] = self.silent(ExprKind::Object);
            }
        }
    }

    /// Every operator but the logical ones gives a primitive.
    fn operation(&mut self, children: &[Node<'_>]) -> Option<ExprId> {
        let (left, right) = (children.field(Field::Left)?, children.field(Field::Right)?);
        let is_text = [left, right].iter().any(|side| matches!(side.kind, Kind::String | Kind::Template));
        Some(match self.text(Span { start: left.span.end, end: right.span.start }).trim() {
            "+" if is_text => self.builder.standard_value("string", &[]),
            "+" => self.builder.standard_value("[primitive]", &[]),
            "-" | "*" | "/" | "%" | "===" | "!==" | "<" | ">" | "<=" | ">=" => {
                self.builder.standard_value("number", &[])
            }
            _ => return None,
        })
    }

    fn cast(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let [value, ty] = node.children() else { return node.children().first()?.value };
        let ty = ty.value.map(|ty| self.with_last_name(node, ty));
        let instance = ty.map(|ty| self.builder.instance_of(ty));
        if node.kind == Kind::Satisfies {
            self.builder.facts.conversions.extend(value.value.zip(ty));
        }
        // A cast may leave members out, which `satisfies` may not.
        if let Some(expected) = instance.filter(|_| value.kind == Kind::Object && node.kind == Kind::Satisfies) {
            self.construct(expected, value.span);
        }
        if node.kind == Kind::Satisfies || self.is_defined(value.value) { value.value } else { instance }
    }

    /// The grammar reads `x as a.b.C` as `(x as a.b).C`.
    fn with_last_name(&mut self, cast: &Visit<'_, '_>, ty: ExprId) -> ExprId {
        let parent = cast.ancestor(1).filter(|parent| parent.kind == Kind::Member);
        let Some(name) = parent.and_then(|parent| parent.raw.child_by_field_name("property")) else { return ty };
        let name = self.span_of(name);
        let whole = self.builder.member(ty, name, Spaces::TYPE);
        self.builder.set_role(whole, Role::Type);
        whole
    }

    /// Anything may be added to an array that JavaScript keeps, so what it starts with is only a part of what it holds.
    fn array(&mut self, node: &Visit<'_, '_>) -> ExprId {
        let may_grow = !self.typed && !matches!(node.parent_kind(), Some(Kind::ForIn | Kind::Member));
        let elements = node.children().iter().map(Node::expr);
        let is_data =
            |element| matches!(self.expr_kind(element), ExprKind::StandardValue(_, List::EMPTY) | ExprKind::Null);
        let is_unknown = (may_grow || node.parent_kind() == Some(Kind::Declarator)) && elements.clone().all(is_data);
        let element = if is_unknown {
            ExprId::OPAQUE
        } else {
            self.builder.any_of(elements.chain(may_grow.then_some(ExprId::OPAQUE)))
        };
        self.builder.standard_value("Array", &[element])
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
        let Some(Receiver { scope, is_static }) = *self.receivers.last()? else {
            let function = self.functions.last()?;
            return Some(match function.declared_this {
                Some(declared) => self.builder.instance_of(declared),
                None => self.silent(ExprKind::ReceiverOf(function.expected_of_owner?)),
            });
        };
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
        if matches!(object.kind, Kind::As | Kind::Satisfies) {
            return object.value;
        }
        if self.type_root.is_some() && self.text(property.span) == "prototype" {
            return Some(self.builder.instance_of(object.value?));
        }
        let is_path = node.kind == Kind::NestedName || self.type_root.is_some();
        let spaces = if is_path { Spaces::TYPE | Spaces::VALUE } else { Spaces::VALUE };
        let member = self.builder.member(object.expr(), property.span, spaces);
        // Such a method is read only to be borrowed, as in `Object.prototype.toString.call(a)`.
        if !matches!(node.field, Field::Callee | Field::Left) && is_standard_prototype(self.text(object.span)) {
            return Some(self.builder.standard_value("[function]", &[]));
        }
        Some(self.typed_if_in_type(member))
    }

    fn subscript(&mut self, children: &[Node<'_>]) -> Option<ExprId> {
        let (object, index) = (children.field(Field::Object)?.expr(), children.field(Field::Index)?);
        if let Ok(position) = self.text(index.span).parse() {
            return Some(self.silent(ExprKind::Indexed(object, position)));
        }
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
        let applied = node.children().kind(Kind::TypeArguments).filter(|applied| applied.value.is_some());
        let function = self.callee(applied.unwrap_or(callee))?;
        if callee.kind == Kind::Super {
            self.builder.set_role(function, Role::Call);
        }
        Some(self.builder.call(function, node.span, arguments))
    }

    /// What calling `callee` calls.
    pub(super) fn callee(&mut self, callee: &Node<'_>) -> Option<ExprId> {
        if callee.kind != Kind::Super {
            return callee.value;
        }
        let key = self.builder.intern("constructor");
        Some(self.builder.push_as(ExprKind::Member(callee.value?, key, Spaces::VALUE), callee.span.start, Role::Silent))
    }

    fn assignment(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let (left, right) = (node.children().field(Field::Left)?, node.children().field(Field::Right)?);
        if left.kind == Kind::Member {
            self.builder.overwrite(left.expr(), node.span.end);
        }
        if left.kind == Kind::Identifier {
            self.reassign(left.span, right.value, node);
        } else if matches!(left.kind, Kind::ArrayPattern | Kind::ObjectPattern) {
            self.reassign_pattern(left, right.value, node);
        } else if let Some(name) = self.text(left.span).strip_prefix("this.").filter(|_| self.is_in_constructor()) {
            if name.bytes().all(is_word_byte) {
                let name = Span { start: left.span.start + "this.".len() as u32, end: left.span.end };
                self.assigned_field(name, None, self.stored(right.value), Flags::empty());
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

fn is_standard_prototype(text: &str) -> bool {
    matches!(text.strip_suffix(".prototype"), Some("Array" | "Function" | "Object" | "String"))
}
