//! What a test of a value's type says of that value in the code after it.

use super::{Kind, Kotlin, Node, Visit, declared_type};
use crate::facts::{ExprId, ExprKind, Role, Spaces, Span};
use crate::syntax;

/// How far out from a test the code that it guards is looked for.
const MOST_LEVELS: usize = 16;

impl Kotlin<'_> {
    /// `value is T` and `value !is T`.
    pub(super) fn type_check(&mut self, test: &Visit<'_, '_>) -> Option<ExprId> {
        let (subject, ty) = (test.children().first()?, declared_type(test.children())?.value?);
        if self.code.after(subject.span).starts_with('!') {
            self.may_be(subject.value?, ty, test);
        } else if let Some(guarded) = guarded_code(test) {
            self.is(subject.value?, ty, guarded);
        } else {
            self.may_be(subject.value?, ty, test);
        }
        None
    }

    /// `is T` as a condition of a `when`.
    pub(super) fn when_type_test(&mut self, test: &Visit<'_, '_>) -> Option<ExprId> {
        let subject = test.earlier(2).first().filter(|first| first.kind == Kind::WhenSubject)?;
        let (path, ty) = (self.subject_path(subject)?, declared_type(test.children())?.value?);
        let is_only_condition = test.earlier(1).is_empty() && !self.code.after(test.span).starts_with(',');
        if is_only_condition && !self.code.text(test.span).starts_with('!') {
            self.is(path, ty, Span { start: test.span.end, ..test.ancestor(2)?.span });
        } else {
            self.may_be(path, ty, test);
        }
        None
    }

    /// How the branches of a `when` spell its subject.
    fn subject_path(&mut self, subject: &Node<'_>) -> Option<ExprId> {
        let variable = subject.raw.named_child(0).filter(|&first| super::GRAMMAR.kind(first) == Kind::Variable);
        let Some(variable) = variable else { return subject.value };
        let name = self.word(syntax::span(variable.named_child(0)?));
        let name = ExprKind::Name(name, self.code.scope(), Spaces::VALUE);
        Some(self.code.push_as(name, subject.span.end, Role::Silent))
    }

    /// `value as T`, after which the value is known to be one.
    pub(super) fn cast(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let (subject, ty) = (node.children().first()?, node.children().last()?.value?);
        if node.parent_kind() == Some(Kind::Statements) {
            self.may_be(subject.expr(), ty, node);
        }
        Some(self.code.instance_of(ty))
    }

    /// The reading of `value` that later code spells in the same way.
    fn path(&self, value: ExprId) -> ExprId {
        self.code.facts.readings(value)[0]
    }

    fn is(&mut self, value: ExprId, ty: ExprId, within: Span) {
        let (path, narrowed) = (self.path(value), self.code.derived(ExprKind::Narrowed(value, ty)));
        self.code.narrow(path, narrowed, within);
    }

    /// Until the end of the block around `test`, the value may have the members of `ty` too.
    fn may_be(&mut self, value: ExprId, ty: ExprId, test: &Visit<'_, '_>) {
        let mut around = (1..MOST_LEVELS).map_while(|up| test.ancestor(up));
        let block = around.find(|around| matches!(around.kind, Kind::Statements | Kind::Body | Kind::Property));
        let narrowed = self.code.instance_of(ty);
        let (path, either) = (self.path(value), self.code.either(value, narrowed));
        self.code.narrow(path, either, Span { start: test.span.end, end: block.map_or(0, |block| block.span.end) });
    }
}

/// The code that runs only if `test` holds: the rest of its `&&`, and the first branch of its `if`.
fn guarded_code(test: &Visit<'_, '_>) -> Option<Span> {
    let is_conjunction =
        |up: &usize| test.ancestor(*up).is_some_and(|around| matches!(around.kind, Kind::And | Kind::Parenthesized));
    let up = (1..MOST_LEVELS).find(|up| !is_conjunction(up))?;
    let owner = test.ancestor(up)?;
    let end = match owner.kind {
        Kind::If => owner.span_ahead("consequence")?.end,
        Kind::WhenCondition if test.earlier(up).is_empty() => test.ancestor(up + 1)?.span.end,
        _ => return None,
    };
    Some(Span { start: test.span.end, end })
}
