//! Operators, which in C++ may call a method of their first operand.

use std::borrow::Cow;

use super::lower::{Field, Kind, Lowering, Node, Visit};
use crate::facts::{Arguments, ExprId, ExprKind, Operator};
use crate::syntax::Children;

/// The key of an operator's method. Those that the table of signatures names have one that it can spell.
pub(super) fn key(name: &str, has_parameters: bool) -> Cow<'static, str> {
    let name: String = name.split_whitespace().collect();
    match name.as_str() {
        "operator->" => "operator.arrow".into(),
        "operator*" if !has_parameters => "operator.star".into(),
        "operator[]" => "operator.index".into(),
        "operator()" => "operator.call".into(),
        _ => name.into(),
    }
}

impl Lowering<'_> {
    /// What `*pointer` or `pointer->` reaches.
    pub(super) fn pointee(&mut self, pointer: &Node<'_>, at: u32) -> ExprId {
        if pointer.kind == Kind::This {
            pointer.expr()
        } else {
            self.builder.operate_at(Operator::Unwrap, pointer.expr(), at)
        }
    }

    /// A unary, binary or assigning operator.
    pub(super) fn operation(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let (left, sign) = (node.children().first()?, node.span_ahead("operator")?);
        let (right, text) = (node.children().field(Field::Right), self.builder.text(sign));
        match (text, right) {
            ("*", None) => return Some(self.pointee(left, sign.start)),
            ("&", None) => return left.value,
            _ => {}
        }
        let call = left.value.filter(|_| self.is_cpp).map(|left| {
            let method = ExprKind::Keyword(left, self.builder.intern(key(&format!("operator{text}"), true)));
            let method = self.builder.push(method, sign.start);
            // `a++` passes an argument that is not written.
            let mut arguments = Arguments { open: matches!(text, "++" | "--"), ..Arguments::default() };
            if let Some(right) = right {
                arguments.push(right.expr());
            }
            self.builder.call(method, sign, arguments)
        });
        let steps = matches!(text, "+" | "-") && right.is_some_and(|right| right.kind == Kind::Number);
        match (call, left.value) {
            (Some(call), Some(left)) if steps => Some(self.builder.derived(ExprKind::FirstKnown(call, left))),
            _ if steps || matches!(text, "++" | "--" | "=") => left.value,
            _ => call,
        }
    }
}
