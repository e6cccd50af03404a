//! Tests of a value's type or discriminant, and the code in which their outcome is known.

use super::{Field, Kind, Lowering, Node, Visit};
use crate::facts::{Condition, ExprId, ExprKind, Span};
use crate::syntax::Children;

/// Whether a statement, or the last one of a block or a case, leaves it for good.
fn never_ends(statement: &Node<'_>) -> bool {
    let mut last = Some(statement.raw);
    for _ in 0..2 {
        let block = last.filter(|one| matches!(one.kind(), "statement_block" | "switch_case" | "switch_default"));
        if let Some(block) = block {
            last = block.named_children().last();
        }
    }
    last.is_some_and(|last| {
        matches!(last.kind(), "return_statement" | "throw_statement" | "continue_statement" | "break_statement")
    })
}

impl Lowering<'_> {
    /// Takes what `node` says as a condition.
    fn condition(&mut self, node: Option<&Node<'_>>) -> Condition {
        node.and_then(|node| self.conditions.remove(&node.raw.id())).unwrap_or_default()
    }

    /// Passes conditions up through `!`, `&&` and `||`, and applies them to the code that they guard.
    pub(super) fn narrow(&mut self, node: &Visit<'_, '_>, value: Option<ExprId>) {
        let children = node.children();
        if node.field == Field::Value && node.parent_kind() == Some(Kind::Case) {
            return self.narrow_case(node, value);
        }
        let condition = match node.kind {
            Kind::Member if self.typed && is_tested(node) => self.is_truthy(value),
            Kind::Binary => self.comparison(children),
            Kind::Arguments => return self.array_test(node),
            _ if self.conditions.is_empty() => None,
            Kind::Wrapper => Some(self.condition(children.first())),
            Kind::Unary if self.text(node.span).starts_with('!') => Some(self.condition(children.last()).negated()),
            Kind::Ternary | Kind::If => return self.narrow_branches(node),
            _ => None,
        };
        if let Some(condition) = condition.filter(|one| !one.when_true.is_empty() || !one.when_false.is_empty()) {
            self.conditions.insert(node.raw.id(), condition);
        }
    }

    fn comparison(&mut self, children: &[Node<'_>]) -> Option<Condition> {
        let (left, right) = (children.field(Field::Left)?, children.field(Field::Right)?);
        let operator = self.text(Span { start: left.span.end, end: right.span.start }).trim();
        let (first, second) = (self.condition(Some(left)), self.condition(Some(right)));
        match operator {
            "&&" => {
                self.builder.narrow_all(&first.when_true, right.span);
                Some(first.and(second))
            }
            "||" => {
                self.builder.narrow_all(&first.when_false, right.span);
                Some(first.or(second))
            }
            "instanceof" => Some(self.builder.is_instance(left.value?, right.value?)),
            "===" | "==" => self.equality(left, right),
            "!==" | "!=" => self.equality(left, right).map(Condition::negated),
            _ => None,
        }
    }

    /// `Array.isArray(a)`, given its arguments.
    fn array_test(&mut self, list: &Visit<'_, '_>) {
        if let ([callee], [tested], Some(call)) = (list.earlier(0), list.children(), list.ancestor(1))
            && self.text(callee.span) == "Array.isArray"
        {
            let array = self.builder.standard_type("Array", &[]);
            let condition = self.builder.is_instance(tested.expr(), array);
            self.conditions.insert(call.raw.id(), condition);
        }
    }

    fn equality(&mut self, left: &Node<'_>, right: &Node<'_>) -> Option<Condition> {
        if let Some((_, operand)) = self.last_typeof.take_if(|&mut (node, _)| node == left.raw.id()) {
            let ty = match self.text(right.span).trim_matches(['"', '\'']) {
                "string" => self.builder.standard_value("string", &[]),
                "number" | "boolean" | "bigint" | "symbol" => self.builder.standard_value("number", &[]),
                _ => return None,
            };
            return Some(self.builder.is_instance(operand, ty));
        }
        let left = left.value.filter(|&left| self.typed && matches!(self.expr_kind(left), ExprKind::Member(..)))?;
        let literal = self.discriminant(right.span).or(right.value.filter(|_| right.kind == Kind::Member))?;
        self.has_tag(left, (literal, true), (literal, false))
    }

    /// `a.b` alone rules out the alternatives in which `b` is `false`, and `!a.b` those in which it is `true`.
    fn is_truthy(&mut self, member: Option<ExprId>) -> Option<Condition> {
        let [no, yes] = ["false", "true"].map(|text| {
            let text = self.builder.intern(text);
            self.silent(ExprKind::Literal(text))
        });
        self.has_tag(member?, (no, false), (yes, false))
    }

    /// Each outcome is some literals, and whether `tag`, which is a member, then equals one of them.
    fn has_tag(&mut self, tag: ExprId, when_true: (ExprId, bool), when_false: (ExprId, bool)) -> Option<Condition> {
        let ExprKind::Member(of, member, _) = self.expr_kind(tag) else { return None };
        let [when_true, when_false] = [when_true, when_false]
            .map(|(literals, equals)| self.silent(ExprKind::Discriminated { of, member, literals, equals }));
        Some(Condition::new(of, when_true, when_false))
    }

    fn narrow_branches(&mut self, node: &Visit<'_, '_>) {
        let [test, first, ..] = node.children() else { return };
        let condition = self.condition(Some(test));
        let is_left = node.kind == Kind::If && never_ends(first);
        let block = node.ancestor(1).filter(|block| is_left && matches!(block.kind, Kind::Block | Kind::Case));
        self.builder.narrow_all(&condition.when_true, first.span);
        self.builder
            .narrow_all(&condition.when_false, Span { start: first.span.end, end: block.unwrap_or(node).span.end });
    }

    /// In `switch (a.b) { case "c": … }`, `a` is one of the alternatives whose `b` is `"c"`, or an earlier case's.
    fn narrow_case(&mut self, label: &Visit<'_, '_>, value: Option<ExprId>) {
        let subject = label.earlier(2).value(Field::Value).filter(|_| self.typed);
        let Some(((subject, case), ExprKind::Member(of, member, _))) =
            subject.zip(label.ancestor(1)).map(|found| (found, self.expr_kind(found.0)))
        else {
            return;
        };
        let mut literals = self.discriminant(label.span).or(value).unwrap_or(ExprId::OPAQUE);
        if let Some(previous) = label.earlier(1).last().filter(|previous| !never_ends(previous)) {
            let earlier = self.conditions.remove(&previous.raw.id()).and_then(|one| one.when_true.first().copied());
            literals = self.builder.any_of([earlier.map_or(ExprId::OPAQUE, |(_, literals)| literals), literals]);
        }
        let narrowed = self.silent(ExprKind::Discriminated { of, member, literals, equals: true });
        self.builder.narrow(of, narrowed, Span { start: label.span.end, end: case.span.end });
        if !never_ends(case) {
            self.conditions.insert(case.raw.id(), Condition::new(subject, literals, literals));
        }
    }
}

/// Whether only the truth of `node` is asked for.
fn is_tested(node: &Visit<'_, '_>) -> bool {
    match node.parent_kind() {
        Some(Kind::Unary) => true,
        Some(Kind::Ternary) => node.field != Field::Choice,
        Some(Kind::Wrapper) => node.ancestor(2).is_some_and(|outer| outer.kind == Kind::If),
        _ => false,
    }
}
