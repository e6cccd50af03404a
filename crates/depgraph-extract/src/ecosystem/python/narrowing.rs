//! Tests of a value's type, and the code in which their outcome is known.

use super::lower::{F, K, Lowering, Node, Visit};
use crate::facts::{Condition, ExprId, ExprKind, Span};
use crate::syntax::Children;

/// Whether the last statement of a block leaves it for good.
fn never_ends(block: &Node<'_>) -> bool {
    let last = block.raw.named_children().filter(|statement| !statement.is_comment()).last();
    last.is_some_and(|last| {
        matches!(last.kind(), "return_statement" | "raise_statement" | "continue_statement" | "break_statement")
    })
}

impl Lowering<'_, '_> {
    /// Takes what `node` says as a condition.
    fn condition(&mut self, node: Option<&Node<'_>>) -> Condition {
        node.and_then(|node| self.conditions.remove(&node.raw.id())).unwrap_or_default()
    }

    /// Passes conditions up through `not`, `and` and `or`, and applies them to the code that they guard.
    pub(super) fn narrow(&mut self, node: &Visit<'_, '_>) {
        let children = node.children();
        if node.kind == K::Case {
            return self.narrow_subject(node);
        }
        if self.conditions.is_empty() {
            return;
        }
        let condition = match node.kind {
            K::Parenthesized | K::Guard => self.condition(children.first()),
            K::Not => self.condition(children.first()).negated(),
            K::Boolean => self.joined_condition(children),
            K::Conditional => return self.narrow_choices(children),
            K::If | K::Elif | K::While => return self.narrow_branches(node),
            K::Assert => {
                let (condition, rest) = (self.condition(children.first()), self.rest_of_block(node.span.end));
                return self.out.narrow_all(&condition.when_true, rest);
            }
            K::Comprehension => return self.narrow_comprehension(node),
            _ => return,
        };
        self.conditions.insert(node.raw.id(), condition);
    }

    fn joined_condition(&mut self, children: &[Node<'_>]) -> Condition {
        let [left, right] = children else { return Condition::default() };
        let (first, second) = (self.condition(Some(left)), self.condition(Some(right)));
        if (Span { start: left.span.end, end: right.span.start }).of(self.text).trim_start().starts_with("and") {
            self.out.narrow_all(&first.when_true, right.span);
            first.and(second)
        } else {
            self.out.narrow_all(&first.when_false, right.span);
            first.or(second)
        }
    }

    /// `a if test else b`.
    fn narrow_choices(&mut self, children: &[Node<'_>]) {
        let [first, test, second] = children else { return };
        let condition = self.condition(Some(test));
        self.out.narrow_all(&condition.when_true, first.span);
        self.out.narrow_all(&condition.when_false, second.span);
    }

    fn narrow_branches(&mut self, node: &Visit<'_, '_>) {
        let children = node.children();
        let (condition, Some(body)) = (self.condition(children.field(F::Condition)), children.kind(K::Block)) else {
            return;
        };
        self.out.narrow_all(&condition.when_true, body.span);
        let end = match node.kind {
            K::If if never_ends(body) => self.rest_of_block(0).end,
            K::Elif => node.ancestor(1).map_or(0, |statement| statement.span.end),
            K::While => return,
            _ => node.span.end,
        };
        self.out.narrow_all(&condition.when_false, Span { start: body.span.end, end });
    }

    fn narrow_comprehension(&mut self, node: &Visit<'_, '_>) {
        let Some((body, clauses)) = node.children().split_first() else { return };
        for clause in clauses.iter().filter(|clause| clause.kind == K::Guard) {
            let condition = self.condition(Some(clause));
            self.out.narrow_all(&condition.when_true, body.span);
            self.out.narrow_all(&condition.when_true, Span { start: clause.span.end, end: node.span.end });
        }
    }

    /// In `case A():`, the subject is an `A`.
    fn narrow_subject(&mut self, case: &Visit<'_, '_>) {
        if let [pattern, guard_or_body, ..] = case.children()
            && let Some(narrowed) = pattern.value.filter(|_| guard_or_body.kind != K::CasePattern)
            && let ExprKind::Narrowed(subject, _) = self.out.facts.expr(narrowed).kind
        {
            self.out.narrow(subject, narrowed, Span { start: pattern.span.end, end: case.span.end });
        }
    }

    /// The value that the pattern `A(...)` matches. Only a whole pattern matches the subject itself.
    pub(super) fn class_pattern(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let is_whole = node.ancestor(2).is_some_and(|outer| outer.kind == K::Case);
        let subject = is_whole.then(|| node.earlier(3).first()).flatten().map_or(ExprId::OPAQUE, Node::expr);
        Some(self.out.derived(ExprKind::Narrowed(subject, node.children().first()?.value?)))
    }
}
