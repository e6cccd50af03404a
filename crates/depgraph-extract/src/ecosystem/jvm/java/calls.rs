//! Calls, creations, lambdas and method references.
//!
//! A callee is lowered on entering its arguments, so that a lambda among them can ask what is wanted of it.

use super::{Field, Java, Kind, Node, Visit};
use crate::ecosystem::jvm::interop::{self, METHOD};
use crate::facts::{ExprId, ExprKind};
use crate::syntax::Children;

/// How far out from a lambda the type that is wanted of it is looked for.
const MOST_LEVELS: usize = 8;

impl Java<'_> {
    pub(super) fn begin_arguments(&mut self, list: &Visit<'_, '_>) {
        let (header, has_arguments) = (list.earlier(0), list.raw.named_child(0).is_some());
        let mut open = list.raw.has_error();
        let callee = list.ancestor(1).and_then(|parent| {
            let class = match parent.kind {
                Kind::Call => {
                    // A Kotlin extension takes its receiver as one more argument.
                    open |= header.field(Field::Object).is_some_and(|of| self.code.text(of.span).ends_with("Kt"));
                    return self.method(header);
                }
                Kind::New if list.raw.end_byte() == parent.raw.end_byte() => return header.value(Field::Type),
                Kind::New => header.value(Field::Type)?,
                Kind::Delegation => {
                    header.iter().rfind(|child| matches!(child.kind, Kind::This | Kind::Super))?.value?
                }
                Kind::EnumConstant => self.code.self_type(),
                _ => return None,
            };
            Some(self.code.constructor_of(class, parent.span.start, has_arguments))
        });
        self.code.begin_call(callee.unwrap_or_default(), open);
    }

    /// The method that the parts before a list of arguments name.
    fn method(&mut self, header: &[Node<'_>]) -> Option<ExprId> {
        let name = header.field(Field::Name)?.span;
        let Some(object) = header.field(Field::Object) else { return Some(self.code.name(name, METHOD)) };
        let names_interface = header[1..].kind(Kind::Super).is_some();
        let receiver = if names_interface { self.code.instance_of(object.expr()) } else { object.expr() };
        let method = self.code.member(receiver, name, METHOD);
        Some(if header.kind(Kind::TypeArguments).is_some() { self.code.with_type_arguments(method) } else { method })
    }

    /// The value of a list of arguments is that of the call.
    pub(super) fn end_arguments(&mut self, list: &Visit<'_, '_>) -> Option<ExprId> {
        let call = self.code.end_call(list.ancestor(1).map_or(list.span, |parent| parent.span));
        (call != ExprId::OPAQUE).then_some(call)
    }

    pub(super) fn call(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let children = node.children();
        let call = children.kind(Kind::Arguments)?.value?;
        let method = self.code.text(children.field(Field::Name)?.span);
        let receiver = children.field(Field::Object).map_or(ExprId::OPAQUE, Node::expr);
        Some(interop::result_of(&mut self.code, call, receiver, method))
    }

    pub(super) fn creation(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let children = node.children();
        if let Some(body) = children.kind(Kind::Members) {
            return body.value;
        }
        // Only the call knows the arguments that `<>` leaves out, and only a call can start a chain.
        let ty = children.field(Field::Type)?;
        if self.code.text(ty.span).ends_with("<>") || node.field == Field::Object {
            return children.kind(Kind::Arguments)?.value;
        }
        Some(self.code.push(ExprKind::Instance(ty.value?), node.span.start))
    }

    pub(super) fn method_reference(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let (of, rest) = node.children().split_first()?;
        if let Some(name) = rest.kind(Kind::Identifier) {
            let method = self.code.member(of.expr(), name.span, METHOD);
            return Some(self.code.method_reference(method, name.span.start));
        }
        self.code.begin_call(of.expr(), true);
        let created = self.code.end_call(node.span);
        Some(self.code.lambda(&[], created))
    }

    pub(super) fn begin_lambda(&mut self, node: &Visit<'_, '_>) {
        let expected = self.expected(node, 0, 0).unwrap_or_default();
        self.code.begin_closure(expected);
    }

    pub(super) fn end_lambda(&mut self, node: &Visit<'_, '_>) -> ExprId {
        if let Some(body) = node.children().field(Field::Body).filter(|body| body.kind != Kind::Block) {
            self.code.returns(body.expr());
        }
        let lambda = self.code.closure_value();
        self.code.end(false);
        lambda
    }

    /// A value of the type that is wanted `up` levels above `node`, which is outside that many open `calls`.
    fn expected(&mut self, node: &Visit<'_, '_>, up: usize, calls: usize) -> Option<ExprId> {
        let parent = node.ancestor(up + 1).filter(|_| up < MOST_LEVELS)?;
        match parent.kind {
            Kind::Arguments => {
                // `sort(comparing(a -> …))`. Earlier arguments, if there are any, say more than the result does.
                let result = if node.earlier(up).is_empty() { self.expected(node, up + 2, calls + 1) } else { None };
                Some(self.code.expected_argument(calls, None, result.unwrap_or_default()))
            }
            Kind::Parenthesized | Kind::Conditional => self.expected(node, up + 1, calls),
            Kind::Declarator => self.code.instance(node.earlier(up + 1).value(Field::Type)),
            Kind::Cast => self.code.instance(node.earlier(up).value(Field::Type).filter(|_| calls == 0)),
            Kind::Assignment => node.earlier(up).value(Field::Left),
            Kind::Return => Some(self.code.expected_result()),
            _ => None,
        }
    }
}
