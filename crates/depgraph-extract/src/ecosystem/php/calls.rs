//! Calls and their arguments.
//!
//! A callee is lowered on entering its arguments, so that a closure among them can ask what is wanted of it.

use super::lower::{Field, Kind, Lowering, Node, Visit};
use crate::facts::{Arguments, ExprId, ExprKind, Role, Spaces};
use crate::syntax::Children;

/// What is wanted of a later argument is not worked out, since each such question repeats the earlier arguments.
const MOST_EARLIER_ARGUMENTS: usize = 32;

impl Lowering<'_> {
    pub(super) fn begin_arguments(&mut self, list: &Visit<'_, '_>) {
        let header = list.earlier(0);
        let callee = match list.parent_kind() {
            Some(Kind::MethodCall) => self.member(Kind::MethodCall, header, Spaces::FUNCTION),
            _ => header.first().and_then(|head| head.value),
        };
        self.calls.push((callee, Arguments { open: list.raw.has_error(), ..Arguments::default() }));
    }

    /// On leaving a child of a list of arguments.
    pub(super) fn argument(&mut self, node: &Visit<'_, '_>) {
        let keyword = node.children().field(Field::Name).map(|name| self.builder.word(name.span));
        let Some((_, arguments)) = self.calls.last_mut() else { return };
        let value = node.children().last();
        match keyword {
            _ if node.kind == Kind::Spread || value.is_some_and(|value| value.kind == Kind::Spread) => {
                arguments.open = true;
            }
            Some(keyword) => arguments.push_keyword(keyword, value.map_or(ExprId::OPAQUE, Node::expr)),
            None => arguments.push(value.map_or(ExprId::OPAQUE, Node::expr)),
        }
    }

    /// Those of an anonymous class or of `clone` belong to no call.
    pub(super) fn end_arguments(&mut self, list: &Visit<'_, '_>) {
        if !matches!(list.parent_kind(), Some(Kind::Call | Kind::New | Kind::Attribute | Kind::MethodCall)) {
            self.calls.pop();
        }
    }

    /// A value of the type that is wanted of the closure around `parameters`.
    pub(super) fn expected_closure(&mut self, parameters: &Visit<'_, '_>) -> Option<ExprId> {
        parameters.ancestor(2).filter(|around| around.kind == Kind::Argument)?;
        let keyword = parameters.earlier(1).field(Field::Name).map(|name| self.builder.word(name.span));
        let (callee, earlier) =
            self.calls.last().filter(|(_, earlier)| earlier.values.len() <= MOST_EARLIER_ARGUMENTS)?.clone();
        Some(self.builder.expected(callee?, earlier, keyword, ExprId::OPAQUE))
    }

    pub(super) fn call(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let (head, list) = (node.children().first()?, node.children().kind(Kind::Arguments));
        let (callee, mut arguments) =
            if list.is_some() { self.calls.pop()? } else { (head.value, Arguments::default()) };
        let callee = callee?;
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
        if list.is_some_and(|list| self.builder.text(list.span) == "(...)") {
            return Some(self.builder.lambda(&[], call));
        }
        Some(
            self.cases_of_enum(node, head).map_or(call, |cases| self.builder.derived(ExprKind::Otherwise(call, cases))),
        )
    }

    /// What the call gives, if it is of a method that every enum has.
    fn cases_of_enum(&mut self, call: &Visit<'_, '_>, class: &Node<'_>) -> Option<ExprId> {
        let method = self.builder.text(call.children().field(Field::Name)?.span);
        let is_static = matches!(class.kind, Kind::Name | Kind::RelativeScope);
        let case = (is_static && matches!(method, "from" | "tryFrom" | "cases"))
            .then(|| self.builder.instance_of(class.expr()))?;
        Some(if method == "cases" { self.builder.standard_value("[array]", &[case]) } else { case })
    }
}
