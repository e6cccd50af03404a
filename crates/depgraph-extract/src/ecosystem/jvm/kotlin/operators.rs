//! The conventions by which an operator, an index or a delegate calls a function without naming it.

use super::{Kind, Kotlin, Node, Visit};
use crate::ecosystem::managed::EXTENSION;
use crate::facts::{ExprId, ExprKind, Operator};

/// Longer symbols come before those that they start with.
const BINARY: [(&str, &str); 9] = [
    ("+", "plus"),
    ("-", "minus"),
    ("*", "times"),
    ("/", "div"),
    ("%", "rem"),
    ("..<", "rangeUntil"),
    ("..", "rangeTo"),
    ("<", "compareTo"),
    (">", "compareTo"),
];

const UNARY: [(&str, &str); 5] = [("++", "inc"), ("--", "dec"), ("+", "unaryPlus"), ("-", "unaryMinus"), ("!", "not")];

fn function_for(table: &[(&str, &'static str)], text: &str) -> Option<&'static str> {
    table.iter().find(|(symbols, _)| text.trim_start().starts_with(symbols)).map(|&(_, function)| function)
}

impl Kotlin<'_> {
    pub(super) fn operation(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let (first, last) = (node.children().first()?, node.children().last()?);
        let (after, at) = (self.code.after(first.span), first.span.end);
        Some(match node.kind {
            Kind::Assignable => last.value?,
            Kind::Binary => self.call_operator(first.expr(), function_for(&BINARY, after)?, at, &[last.expr()]),
            Kind::Check => self.call_operator(last.expr(), "contains", at, &[first.expr()]),
            // What follows an annotation or a label.
            Kind::Unary if node.children().len() > 1 => last.value?,
            Kind::Unary if after.starts_with("!!") && first.span.start == node.span.start => first.value?,
            Kind::Unary => {
                let symbols = if first.span.start == node.span.start { after } else { self.code.text(node.span) };
                self.call_operator(first.expr(), function_for(&UNARY, symbols)?, node.span.start, &[])
            }
            Kind::IndexSuffix => self.index(node)?,
            Kind::Delegate => {
                let delegate = last.value?;
                self.call_operator(delegate, "setValue", node.span.start, &[ExprId::OPAQUE; 3]);
                let written = self.call_operator(delegate, "getValue", node.span.start, &[ExprId::OPAQUE; 2]);
                let standard = self.code.operate(Operator::Unwrap, delegate);
                self.code.first_of(standard, written)
            }
            _ => {
                self.assignment(first, last);
                return None;
            }
        })
    }

    fn index(&mut self, suffix: &Visit<'_, '_>) -> Option<ExprId> {
        let (indexed, at) = (suffix.earlier(0).last()?.value?, suffix.span.start);
        let mut indices: Vec<ExprId> = suffix.children().iter().map(Node::expr).collect();
        let is_target = suffix
            .ancestor(1)
            .is_some_and(|parent| parent.kind == Kind::Assignable && parent.span.end == suffix.span.end);
        let is_only_written = is_target && self.code.after(suffix.span).starts_with('=');
        let read = (!is_only_written).then(|| self.call_operator(indexed, "get", at, &indices));
        if is_target {
            indices.push(ExprId::OPAQUE);
            self.call_operator(indexed, "set", at, &indices);
        }
        let element = self.code.operate(Operator::Index, indexed);
        Some(read.map_or(element, |read| self.code.first_of(read, element)))
    }

    fn assignment(&mut self, target: &Node<'_>, value: &Node<'_>) {
        let Some(function) = function_for(&BINARY, self.code.after(target.span)) else {
            return self.code.overwrite(target.expr(), value.span.end);
        };
        for function in [function, &format!("{function}Assign")] {
            self.call_operator(target.expr(), function, target.span.end, &[value.expr()]);
        }
    }

    /// Calls the member or the extension `name` of `on`, if it has one.
    pub(super) fn call_operator(&mut self, on: ExprId, name: &str, at: u32, values: &[ExprId]) -> ExprId {
        let key = self.code.intern(name.to_owned());
        let member = self.code.push(ExprKind::Keyword(on, key), at);
        let extension = ExprKind::Name(key, self.code.scope(), EXTENSION);
        let extension = self.code.push(extension, at);
        let callee = self.code.first_of(member, extension);
        self.code.unwritten_call(callee, at, values)
    }
}
