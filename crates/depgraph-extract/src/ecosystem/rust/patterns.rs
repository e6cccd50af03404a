//! The locals that patterns bind. A pattern comes before its subject, so its names wait until that has been read.

use smallvec::SmallVec;

use super::lower::{Field, Kind, Lowering, Node, Visit};
use crate::facts::{Arguments, ExprId, Name, Operator, Span};
use crate::syntax::Children;

/// A name deeper than this in its pattern has no known type, so its members match by name.
const MAX_PATTERN_DEPTH: usize = 8;
/// Likewise a name after more parts than this, each of which is counted again for every name.
const MAX_POSITION: usize = 32;

pub(super) struct Binding {
    name: Span,
    /// What leads from the pattern's subject to the name, last first. `None` if that is not known.
    route: Option<SmallVec<[Part; 2]>>,
}

#[derive(Clone, Copy)]
enum Part {
    /// Of a tuple.
    Item(usize),
    /// Of a slice.
    Element,
    /// What `Some` or `Ok` holds.
    Success,
    /// Of the tuple struct or variant at this path.
    Position(ExprId, usize),
    /// Of the struct or variant at this path.
    Field(ExprId, Name),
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
        let binding = Binding { name: self.plain(node.span), route: self.route(node) };
        self.bindings.push(binding);
        true
    }

    fn route(&mut self, name: &Visit<'_, '_>) -> Option<SmallVec<[Part; 2]>> {
        let mut route = SmallVec::new();
        for up in 1..=MAX_PATTERN_DEPTH {
            let (inner, pattern, before) = (name.ancestor(up - 1)?, name.ancestor(up)?, name.earlier(up - 1));
            match pattern.kind {
                Kind::SamePattern | Kind::StructPattern => {}
                // `rest @ ..` is a slice itself.
                Kind::SlicePattern if self.out.text(inner.span).ends_with("..") => {}
                Kind::SlicePattern => route.push(Part::Element),
                Kind::TuplePattern if is_parenthesized(pattern) => {}
                Kind::TuplePattern => route.push(Part::Item(position(before)?)),
                Kind::TupleStructPattern => {
                    let (path, before) = before.split_first()?;
                    route.push(match self.out.text(path.span) {
                        "Some" | "Ok" => Part::Success,
                        _ => Part::Position(path.value?, position(before)?),
                    });
                }
                Kind::FieldPattern => {
                    let field = self.out.word(self.plain(pattern.span_ahead("name")?));
                    route.push(Part::Field(name.earlier(up).first()?.value?, field));
                }
                _ => return Some(route),
            }
        }
        None
    }

    /// Binds the names that wait inside `owner`.
    pub(super) fn bind_pattern(&mut self, owner: Span, visible_from: u32, subject: ExprId) {
        let first = self.bindings.partition_point(|binding| binding.name.start < owner.start);
        let is_alone = first + 1 == self.bindings.len();
        for Binding { name, route } in self.bindings.split_off(first) {
            let value = route.map(|route| route.iter().rev().fold(subject, |whole, &part| self.part_of(whole, part)));
            self.bind(name, visible_from, value.unwrap_or(ExprId::OPAQUE), is_alone);
        }
    }

    /// A field holds what a construction of `whole` would have been given for it.
    fn part_of(&mut self, whole: ExprId, part: Part) -> ExprId {
        match part {
            Part::Item(position) => self.out.item(whole, position),
            Part::Element => self.out.operate(Operator::Iterate, whole),
            Part::Success => self.out.operate(Operator::Unwrap, whole),
            Part::Position(path, position) => {
                let before = Arguments { positional: position as u32, literal: true, ..Arguments::default() };
                self.out.expected(path, before, None, whole)
            }
            Part::Field(path, name) => {
                self.out.expected(path, Arguments { literal: true, ..Arguments::default() }, Some(name), whole)
            }
        }
    }

    /// A pattern has to fit its struct or variant just as a construction does.
    pub(super) fn destructuring(&mut self, node: &Visit<'_, '_>) -> Option<()> {
        let (path, parts) = node.children().split_first()?;
        if matches!(self.out.text(path.span), "Some" | "Ok" | "Err") {
            return None;
        }
        let mut arguments = Arguments { literal: true, open: parts.kind(Kind::Rest).is_some(), ..Arguments::default() };
        for part in parts.iter().filter(|part| part.kind != Kind::Rest) {
            match part.span_ahead("name").filter(|_| part.kind == Kind::FieldPattern) {
                Some(name) => arguments.keywords.push(self.out.word(self.plain(name))),
                None if node.kind == Kind::StructPattern => arguments.open = true,
                None => arguments.positional += 1,
            }
        }
        // The repair takes attributes out of a pattern, with no word of what they remove.
        arguments.open |= node.kind == Kind::StructPattern && self.has_attribute_between(path.span.end, parts);
        self.out.call(path.value?, node.span, arguments);
        Some(())
    }

    fn has_attribute_between(&self, start: u32, parts: &[Node<'_>]) -> bool {
        let ends = std::iter::once(start).chain(parts.iter().map(|part| part.span.end));
        ends.zip(parts).any(|(start, next)| self.out.text(Span { start, end: next.span.start }).contains("#["))
    }
}

/// The position of the part after these. Those after `..` are counted from the end, which is not known.
fn position(before: &[Node<'_>]) -> Option<usize> {
    (before.len() <= MAX_POSITION && before.kind(Kind::Rest).is_none()).then_some(before.len())
}

/// `(a)` has two brackets and no comma.
fn is_parenthesized(tuple: &Node<'_>) -> bool {
    tuple.raw.children().count() == 3
}
