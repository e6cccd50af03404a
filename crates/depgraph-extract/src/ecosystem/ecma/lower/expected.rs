//! The type that is wanted of a value where it stands. It types a callback's parameters, and a literal's keys.

use super::{Field, Kind, Lowering, Node, Visit};
use crate::facts::{Arguments, ExprId, ExprKind, Name, Operator, Span};
use crate::syntax::Children;

/// A value that lies inside more brackets and choices, or after more arguments, gets no type from its place.
const FURTHEST: usize = 16;

/// An object or array literal that is being walked.
#[derive(Default)]
pub(super) struct Literal {
    expected: Option<ExprId>,
    /// Each with its place.
    keys: Vec<(Name, u32)>,
    arguments: Arguments,
}

impl Lowering<'_> {
    /// A value of the type that is wanted of `node`.
    pub(super) fn expected(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        self.expected_above(node, 0)
    }

    /// The same for the node `first` levels above.
    fn expected_above(&mut self, node: &Visit<'_, '_>, first: usize) -> Option<ExprId> {
        let passes_on = |up: usize| match (node.ancestor(up), node.ancestor(up + 1)) {
            (Some(value), Some(parent)) => match parent.kind {
                Kind::Wrapper | Kind::Embedded => true,
                Kind::Ternary => value.field == Field::Choice,
                Kind::Binary => node.earlier(up).kind(Kind::Fallback).is_some(),
                _ => false,
            },
            _ => false,
        };
        let up = (first..FURTHEST).find(|&up| !passes_on(up))?;
        let (value, earlier) = (node.ancestor(up)?, node.earlier(up));
        match (node.ancestor(up + 1)?.kind, value.field) {
            (Kind::Declarator | Kind::Field | Kind::Parameter | Kind::OptionalParameter, Field::Value) => {
                Some(self.builder.instance_of(earlier.value(Field::Type)?))
            }
            (Kind::Assignment, Field::Right) if self.typed => earlier.value(Field::Left),
            (Kind::Return, _) | (Kind::Arrow, Field::Body) => self.expected_result(),
            (Kind::Arguments, _) if earlier.len() < FURTHEST => self.expected_argument(node, up),
            (Kind::Attribute, _) => earlier.first()?.value,
            (Kind::Pair, Field::Value) => self.expected_member(earlier.first()?.span),
            (Kind::Object, _) if up == 0 => self.expected_member(node.span_ahead("name")?),
            (Kind::Array, _) => Some(self.builder.item(self.literals.last()?.expected?, earlier.len())),
            _ => None,
        }
    }

    fn expected_result(&mut self) -> Option<ExprId> {
        let function = self.functions.last()?;
        let (is_async, declared, expected) = (function.is_async, function.declared_result, function.expected);
        let result = match declared {
            Some(ty) => self.builder.instance_of(ty),
            None => self.result_of(expected.filter(|_| self.typed)?),
        };
        Some(if is_async { self.builder.operate(Operator::Await, result) } else { result })
    }

    fn expected_argument(&mut self, node: &Visit<'_, '_>, up: usize) -> Option<ExprId> {
        let before = node.earlier(up + 1);
        let callee = before.kind(Kind::TypeArguments).or(before.field(Field::Callee))?;
        let callee = self.callee(callee)?;
        // What is wanted of the call says what a generic function's arguments are, and so what its callbacks take.
        let is_callback = self.typed && matches!(node.kind, Kind::Arrow | Kind::Function);
        let result = is_callback.then(|| self.expected_above(node, up + 2)).flatten().unwrap_or(ExprId::OPAQUE);
        Some(self.builder.expected(callee, arguments_of(node.earlier(up)), None, result))
    }

    fn expected_member(&mut self, name: Span) -> Option<ExprId> {
        let (object, key) = (self.literals.last()?.expected?, self.key(name));
        Some(self.silent(ExprKind::Keyword(object, key)))
    }

    /// The property that a JSX attribute sets, whose name is `name`.
    pub(super) fn attribute(&mut self, name: &Visit<'_, '_>) -> Option<ExprId> {
        let component = name.earlier(1).value(Field::Name).filter(|_| self.typed)?;
        let properties = self.builder.expected(component, Arguments::default(), None, ExprId::OPAQUE);
        let key = self.builder.word(name.span);
        Some(self.builder.push(ExprKind::Keyword(properties, key), name.span.start))
    }

    pub(super) fn enter_literal(&mut self, node: &Visit<'_, '_>) {
        let first = node.raw.named_child(0).map(|first| self.kind_of(first));
        let is_data = node.kind == Kind::Array && matches!(first, None | Some(Kind::String | Kind::Literal));
        let expected = (self.typed && !is_data).then(|| self.expected(node)).flatten();
        self.literals.push(Literal { expected, ..Literal::default() });
    }

    /// Notes a member of the object literal that is being walked.
    pub(super) fn literal_member(&mut self, node: &Visit<'_, '_>, value: Option<ExprId>) {
        let children = node.children();
        let name = children.field(Field::Name).map_or(node.span, |name| name.span);
        let is_computed = node.kind == Kind::Spread || self.text(name).starts_with('[');
        let key = (!is_computed).then(|| self.key(name));
        let Some(literal) = self.literals.last_mut() else { return };
        literal.arguments.open |= is_computed;
        if let Some(key) = key {
            literal.keys.push((key, name.start));
            literal.arguments.push_keyword(key, children.value(Field::Value).or(value).unwrap_or(ExprId::OPAQUE));
        }
    }

    pub(super) fn leave_literal(&mut self, node: &Visit<'_, '_>) {
        self.last_literal = self.literals.pop().unwrap_or_default();
        if let Some(expected) = self.last_literal.expected.filter(|_| node.kind == Kind::Object) {
            self.construct(expected, node.span);
        }
    }

    /// Makes the last object literal a construction of the type of `expected`, whose members its keys set.
    pub(super) fn construct(&mut self, expected: ExprId, literal: Span) {
        let Literal { keys, arguments, .. } = std::mem::take(&mut self.last_literal);
        for (key, at) in keys {
            self.builder.push(ExprKind::Keyword(expected, key), at);
        }
        let ty = self.builder.push(ExprKind::TypeOf(expected), literal.start);
        self.builder.call(ty, literal, Arguments { literal: true, ..arguments });
    }
}

pub(super) fn arguments_of(nodes: &[Node<'_>]) -> Arguments {
    let mut arguments = Arguments { open: nodes.kind(Kind::Spread).is_some(), ..Arguments::default() };
    for argument in nodes {
        arguments.push(argument.expr());
    }
    arguments
}
