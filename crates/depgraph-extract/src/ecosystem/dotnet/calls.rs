//! Calls, creations with their initialisers, and lambdas.
//!
//! A callee is known on entering its arguments, so that a lambda or a `new()` among them can ask what is wanted of it.

use super::lower::{CSharp, Field, Kind, MEMBER, Node, Visit};
use crate::facts::{ExprId, ExprKind, Flags, Name, Operator, Role};
use crate::syntax::Children;

/// How far out from an expression the type that is wanted of it is looked for.
const MOST_LEVELS: usize = 8;

impl CSharp<'_> {
    pub(super) fn begin_arguments(&mut self, list: &Visit<'_, '_>) {
        let (header, has_arguments) = (list.earlier(0), list.raw.named_child(0).is_some());
        let mut open = list.raw.has_error();
        let callee = list.ancestor(1).and_then(|parent| {
            // Any struct can be made with no arguments.
            open |= !has_arguments && matches!(parent.kind, Kind::New | Kind::ImplicitNew);
            match parent.kind {
                Kind::Call => header.value(Field::Function),
                Kind::New => header.value(Field::Type),
                Kind::ImplicitNew => {
                    let expected = self.expected(list, 1)?;
                    Some(self.code.push(ExprKind::TypeOf(expected), parent.span.start))
                }
                Kind::Delegation | Kind::BaseCall | Kind::Bases => {
                    let at = if parent.kind == Kind::Bases { list.span.start } else { parent.span.start };
                    Some(self.code.constructor_of(header.first()?.value?, at, has_arguments))
                }
                _ => None,
            }
        });
        self.code.begin_call(callee.unwrap_or_default(), open);
    }

    /// The name in `name: value`.
    fn keyword(&mut self, argument: &Node<'_>) -> Option<Name> {
        argument.span_ahead("name").map(|name| self.identifier(name))
    }

    /// On leaving a child of a list of arguments.
    pub(super) fn argument(&mut self, node: &Visit<'_, '_>, value: Option<ExprId>) {
        let name = node.children().field(Field::Name).map(|name| name.span);
        let keyword = name.map(|name| self.identifier(name));
        self.code.argument(keyword, value.unwrap_or_default());
        // The parameters of a record are its properties.
        let created = node.ancestor(2).filter(|owner| owner.kind == Kind::New).and(node.earlier(1).value(Field::Type));
        if let Some((name, ty)) = name.zip(created).filter(|&(name, _)| self.code.is_capitalised(name)) {
            let (record, property) = (self.code.instance_of(ty), self.code.text(name));
            self.code.implicit_member(record, property, name.start);
        }
    }

    /// The value of a list of arguments is that of the call.
    pub(super) fn end_arguments(&mut self, list: &Visit<'_, '_>) -> Option<ExprId> {
        let owner = list.ancestor(1).filter(|parent| parent.kind != Kind::Bases);
        let call = self.code.end_call(owner.map_or(list.span, |owner| owner.span));
        (call != ExprId::OPAQUE).then_some(call)
    }

    pub(super) fn call(&mut self, children: &[Node<'_>]) -> Option<ExprId> {
        let (function, call) = (children.field(Field::Function)?, children.kind(Kind::Arguments)?.value);
        let (receiver, name) =
            self.code.member_parts(function.expr()).unwrap_or_else(|| (ExprId::OPAQUE, self.code.text(function.span)));
        Some(match name {
            "GetType" => self.code.standard_value("Type", &[]),
            "nameof" => self.code.standard_value("String", &[]),
            "ConfigureAwait" if receiver != ExprId::OPAQUE => self.code.first_of(call?, receiver),
            _ => call?,
        })
    }

    /// What the parts of `new T(…)` or `new(…)` make. Without a list of arguments, it is the call too.
    pub(super) fn creation(&mut self, new: &Node<'_>, parts: &[Node<'_>]) -> Option<ExprId> {
        let (ty, list) = (parts.value(Field::Type), parts.kind(Kind::Arguments));
        if list.is_none() {
            self.code.begin_call(ty?, true);
            self.code.end_call(new.span);
        }
        // Only a call can start a chain.
        match (ty, list) {
            (Some(ty), _) if list.is_none() || new.field != Field::Object => {
                Some(self.code.push(ExprKind::Instance(ty), new.span.start))
            }
            _ => list?.value,
        }
    }

    pub(super) fn begin_initializer(&mut self, node: &Visit<'_, '_>) {
        let filled = node.ancestor(1).and_then(|parent| match parent.kind {
            Kind::New | Kind::ImplicitNew => self.creation(parent, node.earlier(0)),
            Kind::OfType => self.code.instance(node.earlier(0).value(Field::Type)),
            Kind::Assignment => node.earlier(0).value(Field::Left),
            Kind::Declarator | Kind::Property => self.expected(node, 0),
            _ => None,
        });
        self.initialized.push(filled.unwrap_or_default());
    }

    /// Gives what was filled. An initialiser that lists elements calls `Add`.
    pub(super) fn end_initializer(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let filled = self.initialized.pop()?;
        let (first, parent) = (node.children().first(), node.parent_kind()?);
        if parent == Kind::ImplicitArray {
            let element = self.code.any_of(node.children().iter().map(Node::expr));
            return Some(self.code.standard_value("[array]", &[element]));
        }
        let may_add = matches!(parent, Kind::New | Kind::ImplicitNew | Kind::Assignment);
        if let Some(first) = first.filter(|first| may_add && first.kind != Kind::Assignment) {
            let add = self.code.intern("Add");
            self.code.push_as(ExprKind::Member(filled, add, MEMBER), first.span.start, Role::Call);
        }
        Some(filled)
    }

    pub(super) fn begin_lambda(&mut self, node: &Visit<'_, '_>) {
        let expected = self.expected(node, 0).unwrap_or_default();
        self.code.begin_closure(expected);
    }

    pub(super) fn end_lambda(&mut self, node: &Visit<'_, '_>) -> ExprId {
        let children = node.children();
        if let Some(body) = children.field(Field::Body).filter(|body| body.kind != Kind::Block) {
            self.code.returns(body.expr());
        }
        let is_async =
            children.iter().any(|child| child.kind == Kind::Modifier && self.code.text(child.span) == "async");
        if is_async && children.field(Field::Type).is_none() {
            self.code.wrap_result("Task`1");
        }
        let lambda = self.code.closure_value();
        self.code.end(false);
        lambda
    }

    /// A value of the type that is wanted `up` levels above `node`.
    pub(super) fn expected(&mut self, node: &Visit<'_, '_>, up: usize) -> Option<ExprId> {
        let (parent, before) = (node.ancestor(up + 1).filter(|_| up < MOST_LEVELS)?, node.earlier(up));
        match parent.kind {
            Kind::Argument if node.ancestor(up + 2)?.kind == Kind::Arguments => {
                let keyword = self.keyword(parent);
                Some(self.code.expected_argument(0, keyword, ExprId::OPAQUE))
            }
            Kind::Parenthesized | Kind::Conditional | Kind::SwitchArm | Kind::Switch | Kind::CollectionElement => {
                self.expected(node, up + 1)
            }
            Kind::Binary if self.operator(before.first()?) == "??" => before[0].value,
            Kind::Declarator => self.code.instance(node.earlier(up + 1).value(Field::Type)),
            Kind::Cast | Kind::Property | Kind::Parameter => self.code.instance(before.value(Field::Type)),
            Kind::Assignment => before.value(Field::Left),
            Kind::Return | Kind::Arrow => {
                let declared = self.code.expected_result();
                let is_async = self.code.current().is_some_and(|method| method.flags.contains(Flags::ASYNC));
                Some(if is_async { self.code.operate(Operator::Await, declared) } else { declared })
            }
            Kind::Collection => {
                let all = self.expected(node, up + 1)?;
                Some(self.code.operate(Operator::Iterate, all))
            }
            Kind::Initializer => Some(self.code.operate(Operator::Iterate, *self.initialized.last()?)),
            _ => None,
        }
    }
}
