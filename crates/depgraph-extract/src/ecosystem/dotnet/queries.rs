//! LINQ's query expressions.

use super::lower::{CSharp, Field, Kind, Visit};
use crate::facts::{ExprId, Operator};
use crate::syntax::Children;

impl CSharp<'_> {
    /// On leaving a child of a `from`, `join` or `let`. The one after the name gives the variable its `value`.
    pub(super) fn bind_range_variable(&mut self, child: &Visit<'_, '_>, value: Option<ExprId>) {
        let Some(name) = child.earlier(0).last().filter(|before| before.field == Field::Name) else { return };
        let (name, mut value) = (self.identifier(name.span), value.unwrap_or_default());
        if child.parent_kind() == Some(Kind::QuerySource) {
            value = self.code.operate_at(Operator::Iterate, value, child.span.start);
        }
        self.code.variable(name, child.span.end, child.earlier(0).value(Field::Type), Some(value));
    }

    /// The name in `select a into name`.
    pub(super) fn bind_continuation(&mut self, name: &Visit<'_, '_>) {
        let key = self.identifier(name.span);
        self.code.variable(key, name.span.end, None, name.earlier(0).last().and_then(|selected| selected.value));
    }

    /// The value of a query, or of one element for the clause that ends it.
    pub(super) fn query(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let (first, last) = (node.children().first()?.expr(), node.children().last()?.expr());
        Some(match node.kind {
            Kind::Query => self.code.standard_value("IEnumerable`1", &[last]),
            Kind::Group => self.code.standard_value("IGrouping`2", &[last, first]),
            _ => last,
        })
    }
}
