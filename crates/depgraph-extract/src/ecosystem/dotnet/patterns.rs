//! Patterns and deconstruction, and the variables that they declare.

use super::lower::{CSharp, Field, GRAMMAR, Kind, Node, Visit};
use crate::facts::{ExprId, Span};
use crate::syntax::{self, Children};

/// How far out from a pattern its subject is looked for, and how deep a deconstruction is followed.
const MOST_LEVELS: usize = 16;

impl Kind {
    /// Whether its child in the field `name` is a new variable.
    pub(super) const fn has_designation(self) -> bool {
        matches!(self, Self::Declaring | Self::DeclarationExpression | Self::Designations | Self::RecursivePattern)
    }
}

impl CSharp<'_> {
    /// Binds the name at `node`, which a pattern, an `out` argument or a `catch` declares, and gives its value.
    pub(super) fn bind_designation(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let (name, ty) = (self.identifier(node.span), node.earlier(0).value(Field::Type));
        let value = match node.parent_kind()? {
            _ if ty.is_some() => None,
            Kind::DeclarationExpression => self.expected(node, 1),
            Kind::Designations => None,
            _ => self.subject(node, 1),
        };
        self.code.variable(name, node.span.end, ty, value);
        self.code.instance(ty).or(value)
    }

    /// What the `A` of `{ A: 1 }` or `{ A.B: 1 }` is a member of. `None` for any other name.
    pub(super) fn subject_of_property(&mut self, name: &Visit<'_, '_>) -> Option<ExprId> {
        let is_access = |up: &usize| name.ancestor(*up).is_some_and(|around| around.kind == Kind::MemberAccess);
        let up = (1..MOST_LEVELS).find(|up| !is_access(up))?;
        name.ancestor(up).filter(|around| around.kind == Kind::Subpattern)?;
        let is_positional = name.ancestor(up + 1)?.kind == Kind::PositionalPattern;
        Some(self.subject(name, up).filter(|_| !is_positional).unwrap_or_default())
    }

    /// The value that the pattern `up` levels above `node` is matched against.
    fn subject(&mut self, node: &Visit<'_, '_>, up: usize) -> Option<ExprId> {
        let before = node.earlier(up);
        match node.ancestor(up + 1).filter(|_| up < MOST_LEVELS)?.kind {
            Kind::IsPattern | Kind::Switch => before.first()?.value,
            Kind::Subpattern if !before.is_empty() => before[0].value,
            Kind::RecursivePattern if before.field(Field::Type).is_some() => {
                self.code.instance(before.value(Field::Type))
            }
            Kind::PositionalPattern => {
                let whole = self.subject(node, up + 1)?;
                Some(self.code.component(whole, before.len(), node.span.start))
            }
            Kind::Subpattern
            | Kind::RecursivePattern
            | Kind::PatternGroup
            | Kind::SwitchArm
            | Kind::SwitchSection
            | Kind::Block => self.subject(node, up + 1),
            _ => None,
        }
    }

    /// On leaving the `(a, b)` of a pattern.
    pub(super) fn positional_pattern(&mut self, node: &Visit<'_, '_>) {
        let whole = self.subject(node, 0).unwrap_or_default();
        self.call_deconstruct(whole, node.span.start);
    }

    fn call_deconstruct(&mut self, whole: ExprId, at: u32) {
        let method = self.code.implicit_member(whole, "Deconstruct", at);
        self.code.begin_call(method, true);
        self.code.end_call(Span { start: at, end: at });
    }

    /// Gives the variables of `var (a, b)` or `(var a, var b)` the parts of `whole`, from `visible_from` on.
    pub(super) fn deconstruct(&mut self, target: &Node<'_>, whole: ExprId, visible_from: u32) {
        let mut pending = vec![(target.raw, whole, 0)];
        while let Some((raw, value, depth)) = pending.pop().filter(|&(.., depth)| depth < MOST_LEVELS) {
            let at = raw.start_byte() as u32;
            let parts: Vec<_> = raw.named_children().filter(|part| !part.is_extra()).collect();
            match GRAMMAR.kind(raw) {
                Kind::Tuple | Kind::Designations => {
                    self.call_deconstruct(value, at);
                    for (position, part) in parts.into_iter().enumerate() {
                        pending.push((part, self.code.component(value, position, at), depth + 1));
                    }
                }
                // A bare name in a tuple is a variable that exists already.
                Kind::Argument => {
                    let part = parts.last().filter(|&&part| GRAMMAR.kind(part) != Kind::Identifier);
                    pending.extend(part.map(|&part| (part, value, depth + 1)));
                }
                Kind::DeclarationExpression
                    if self.code.text(syntax::span(raw)).split([' ', '(']).next() == Some("var") =>
                {
                    pending.extend(parts.last().map(|&part| (part, value, depth + 1)));
                }
                Kind::Identifier => {
                    let name = self.identifier(syntax::span(raw));
                    self.code.variable(name, visible_from, None, Some(value));
                }
                _ => {}
            }
        }
    }
}
