//! The places where Ruby says which class a value has: a test of it, a `rescue`, and a block that is given its receiver.

use super::lower::{Field, Kind, Lowering, Node, Visit};
use crate::facts::{ExprId, ExprKind, Span};
use crate::syntax::Children;

/// How far out from a test the code that it guards is looked for.
const MOST_LEVELS: usize = 16;

impl Lowering<'_> {
    /// `value.is_a?(Class)`, for the rest of its `&&` and the first branch of its `if`.
    pub(super) fn narrow_by_test(&mut self, test: &Visit<'_, '_>, value: ExprId) -> Option<()> {
        let class = test.children().kind(Kind::Arguments)?.value?;
        let mut end = None;
        for (inner, around) in (0..MOST_LEVELS).map_while(|up| test.ancestor(up).zip(test.ancestor(up + 1))) {
            let operator = around.span_ahead("operator").map(|operator| self.builder.text(operator));
            if around.kind == Kind::Binary && matches!(operator, Some("&&" | "and")) {
                end = Some(around.span.end);
                continue;
            }
            if around.kind == Kind::Conditional && around.raw.kind() != "unless" && inner.field == Field::Condition {
                end = around.span_ahead("consequence").map(|branch| branch.end).or(end);
            }
            break;
        }
        self.narrow(value, class, Span { start: test.span.end, end: end? });
        Some(())
    }

    /// On entering the body of `when Class, Other`.
    pub(super) fn narrow_by_case(&mut self, body: &Visit<'_, '_>) -> Option<()> {
        let subject = body.earlier(1).value(Field::Value)?;
        let classes = self.builder.any_of(body.earlier(0).iter().map(Node::expr));
        self.narrow(subject, classes, body.span);
        Some(())
    }

    fn narrow(&mut self, value: ExprId, class: ExprId, within: Span) {
        let narrowed = self.builder.derived(ExprKind::Narrowed(value, class));
        self.builder.narrow(value, narrowed, within);
    }

    /// The classes among `nodes`, if that is all they are. A constant in capitals is a value.
    pub(super) fn classes(&mut self, nodes: &[Node<'_>]) -> Option<ExprId> {
        let is_class = |node: &Node<'_>| {
            let last = self.builder.text(node.span).rsplit("::").next().unwrap_or_default();
            matches!(node.kind, Kind::Constant | Kind::Path) && last.contains(char::is_lowercase)
        };
        nodes.iter().all(is_class).then(|| self.builder.any_of(nodes.iter().map(Node::expr)))
    }

    /// What the variable in `rescue Class => name` holds.
    pub(super) fn rescued(&mut self, name: &Visit<'_, '_>) -> Option<ExprId> {
        let classes = name.earlier(1).kind(Kind::Exceptions)?.value?;
        // A library's class may stand for one of the project's that extends it.
        let error = self.builder.instance_of(classes);
        Some(self.builder.derived(ExprKind::Otherwise(ExprId::OPAQUE, error)))
    }

    /// What the parameter in `value.tap { |name| … }` holds.
    pub(super) fn yielded_receiver(&self, parameter: &Visit<'_, '_>) -> Option<ExprId> {
        parameter.ancestor(2).filter(|block| block.kind == Kind::Block && parameter.earlier(0).is_empty())?;
        let is_alone = parameter.ancestor(1)?.raw.named_child(1).is_none();
        let method = self.builder.text(parameter.earlier(2).field(Field::Method)?.span);
        parameter
            .earlier(2)
            .value(Field::Receiver)
            .filter(|_| is_alone && matches!(method, "tap" | "then" | "yield_self"))
    }
}
