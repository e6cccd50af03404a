//! Composite literals, whose keys are fields or names by the type of the literal.

use super::lower::{DECLARED, Field, Kind, Lowering, Visit};
use crate::facts::{Arguments, ExprId, ExprKind, Operator};
use crate::syntax::Children;

impl Lowering<'_> {
    /// A literal inside another may leave out its type, which is then that of the outer one's keys or elements.
    pub(super) fn open_literal(&mut self, node: &Visit<'_, '_>) {
        let ty = match (node.ancestor(1), self.literals.last()) {
            (Some(parent), _) if parent.kind == Kind::Composite => node.earlier(0).value(Field::Type),
            (Some(parent), Some(&outer)) => self.part_type(outer, parent.field == Field::Key),
            _ => None,
        };
        self.literals.push(ty.unwrap_or(ExprId::OPAQUE));
    }

    fn part_type(&mut self, collection: ExprId, is_key: bool) -> Option<ExprId> {
        match self.out.facts.expr(collection).kind {
            ExprKind::Opaque => None,
            ExprKind::StandardType(_, arguments) if is_key => self.out.facts.list(arguments).first().copied(),
            ExprKind::StandardType(_, arguments) => self.out.facts.list(arguments).last().copied(),
            _ => {
                let collection = self.out.instance_of(collection);
                let part = self.out.operate(if is_key { Operator::Key } else { Operator::Index }, collection);
                Some(self.out.type_of(part))
            }
        }
    }

    /// The bare name before the colon.
    pub(super) fn key(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let ty = *self.literals.last()?;
        match self.out.facts.expr(ty).kind {
            ExprKind::Opaque => None,
            ExprKind::StandardType(..) => Some(self.out.name(node.span, DECLARED)),
            _ => {
                let value = self.out.instance_of(ty);
                let name = self.out.word(node.span);
                let is_local = self.is_local(node.span);
                let key = if is_local { ExprKind::Member(value, name, DECLARED) } else { ExprKind::Key(value, name) };
                Some(self.out.push(key, node.span.start))
            }
        }
    }

    /// The literal of a struct is a construction. The elements of a collection are used as its type of element.
    pub(super) fn close_literal(&mut self, node: &Visit<'_, '_>) -> Option<()> {
        let ty = self.literals.pop().filter(|&ty| ty != ExprId::OPAQUE)?;
        if let ExprKind::StandardType(_, arguments) = self.out.facts.expr(ty).kind {
            let element = *self.out.facts.list(arguments).last()?;
            node.children().iter().for_each(|one| self.convert(one.expr(), element));
            return None;
        }
        let mut arguments = Arguments { literal: true, ..Arguments::default() };
        for element in node.children() {
            match element.span_ahead("key").filter(|_| element.kind == Kind::KeyedElement) {
                Some(key) if self.out.text(key).chars().all(|letter| letter.is_alphanumeric() || letter == '_') => {
                    arguments.push_keyword(self.out.word(key), element.expr());
                }
                Some(_) => return None,
                None => arguments.push(element.expr()),
            }
        }
        let whole = node.ancestor(1)?;
        let named = if whole.kind == Kind::Composite {
            ty
        } else {
            let value = self.out.instance_of(ty);
            self.out.push(ExprKind::TypeOf(value), node.span.start)
        };
        self.out.call(named, whole.span, arguments);
        Some(())
    }
}
