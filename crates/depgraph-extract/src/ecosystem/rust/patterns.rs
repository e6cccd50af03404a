//! The locals that patterns bind. A pattern comes before its subject, so its names wait until that has been read.

use super::lower::{Field, Kind, Lowering, Visit};
use crate::facts::{ExprId, Local, Operator, Spaces, Span};
use crate::syntax::Children;

/// A name deeper than this in its pattern has no known type, so its members match by name.
const MAX_PATTERN_DEPTH: usize = 6;

pub(super) struct Binding {
    name: Span,
    /// What it is taken from, if not the pattern's subject.
    source: Option<ExprId>,
    /// How many times `Some(..)`, `Ok(..)` or `[..]` stands between the source and the name.
    unwraps: usize,
}

impl Lowering<'_> {
    /// Notes the name at `node` if a pattern binds it. One with a capital is a constant or a variant.
    pub(super) fn binds(&mut self, node: &Visit<'_, '_>) -> bool {
        let in_pattern = node.field == Field::Pattern
            || node.kind == Kind::Shorthand
            || (node.field == Field::Other
                && matches!(
                    node.parent_kind(),
                    Some(
                        Kind::SamePattern
                            | Kind::TuplePattern
                            | Kind::TupleStructPattern
                            | Kind::SlicePattern
                            | Kind::MatchPattern
                            | Kind::ClosureParameters
                    )
                ));
        if !in_pattern || self.out.text(node.span).starts_with(char::is_uppercase) {
            return false;
        }
        let mut binding = Binding { name: self.plain(node.span), source: Some(ExprId::OPAQUE), unwraps: 0 };
        for up in 1..=MAX_PATTERN_DEPTH {
            let siblings = node.earlier(up - 1);
            match node.ancestor(up).map(|pattern| pattern.kind) {
                Some(Kind::SamePattern) => {}
                Some(Kind::SlicePattern) => binding.unwraps += 1,
                Some(Kind::TupleStructPattern) if matches!(siblings, [ty] if matches!(self.out.text(ty.span), "Some" | "Ok")) =>
                {
                    binding.unwraps += 1;
                }
                Some(Kind::FieldPattern) => {
                    let field = match node.kind {
                        Kind::Shorthand => node.earlier(1).first().and_then(|ty| self.field_of(ty, node.span)),
                        _ => siblings.value(Field::Name),
                    };
                    binding.source = field.or(binding.source);
                    break;
                }
                Some(Kind::TuplePattern | Kind::TupleStructPattern) => break,
                _ => {
                    binding.source = None;
                    break;
                }
            }
        }
        self.bindings.push(binding);
        true
    }

    /// Binds the names that wait inside `owner`.
    pub(super) fn bind_pattern(&mut self, owner: Span, visible_from: u32, subject: ExprId) {
        let first = self.bindings.partition_point(|binding| binding.name.start < owner.start);
        for Binding { name, source, unwraps } in self.bindings.drain(first..) {
            let mut value = source.unwrap_or(subject);
            for _ in 0..unwraps {
                value = self.out.operate(Operator::Unwrap, value);
            }
            let name = self.out.word(name);
            self.out.local(name, Local { spaces: Spaces::VALUE, visible_from, ty: None, value: Some(value) });
        }
    }
}
