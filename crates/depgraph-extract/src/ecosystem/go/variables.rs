//! Variables and constants, and the values that are assigned or returned as another type.

use super::lower::{DECLARED, Field, Kind, Lowering, Node, Visit};
use crate::facts::{DefKind, ExprId, ExprKind, Local, Operator, ScopeId, Span};
use crate::syntax::Children;

/// The most white space that is searched for `:=`, which every name of a list does. After more, the names
/// count as uses.
const MAX_GAP: usize = 256;

/// A member of an expression list.
#[derive(Clone, Copy)]
pub(super) struct Listed {
    span: Span,
    value: ExprId,
    /// Only a call can give several values of its own. Anything else gives one, and perhaps whether it succeeded.
    is_call: bool,
}

impl Listed {
    fn new(node: &Node<'_>) -> Self {
        Self { span: node.span, value: node.expr(), is_call: matches!(node.kind, Kind::Call | Kind::Conversion) }
    }
}

impl Lowering<'_> {
    pub(super) fn bind(&mut self, name: Span, visible_from: u32, ty: Option<ExprId>, value: Option<ExprId>) {
        let name = self.out.word(name);
        self.out.local(name, Local { spaces: DECLARED, visible_from, ty, value });
    }

    pub(super) fn expression_list(&mut self, node: &Visit<'_, '_>) {
        match node.parent_kind() {
            Some(Kind::ShortDeclaration | Kind::Range | Kind::VarSpec | Kind::ConstSpec | Kind::Assignment) => {
                self.listed.extend(node.children().iter().map(Listed::new));
            }
            Some(Kind::Return) => {
                let results = self.functions.last().map(|function| function.results.clone()).unwrap_or_default();
                if results.len() == node.children().len() {
                    node.children().iter().zip(results).for_each(|(value, ty)| self.convert(value.expr(), ty));
                }
            }
            _ => {}
        }
    }

    /// Records that `value` is used as a `ty`.
    pub(super) fn convert(&mut self, value: ExprId, ty: ExprId) {
        if self.may_be_own(value) {
            self.out.facts.conversions.push((value, ty));
        }
    }

    fn may_be_own(&self, value: ExprId) -> bool {
        !matches!(self.out.facts.expr(value).kind, ExprKind::Opaque | ExprKind::Builtin | ExprKind::Null)
    }

    /// The members of the lists of `declaration`.
    fn take_listed(&mut self, declaration: Span) -> Vec<Listed> {
        self.listed.split_off(self.listed.partition_point(|one| one.span.start < declaration.start))
    }

    /// What the name at `position` of `count` names gets.
    fn value_at(&mut self, values: &[Listed], position: usize, count: usize) -> Option<ExprId> {
        match values {
            [only] if count > 1 && only.is_call => Some(self.out.item(only.value, position)),
            [_] if position > 0 => Some(self.out.builtin()),
            _ => values.get(position).map(|one| one.value),
        }
    }

    pub(super) fn assignment(&mut self, node: &Visit<'_, '_>) {
        if let [target, value] = self.take_listed(node.span)[..]
            && self.may_be_own(value.value)
            && self.out.text(Span { start: target.span.end, end: value.span.start }).trim() == "="
        {
            let ty = self.out.type_of(target.value);
            self.convert(value.value, ty);
        }
    }

    pub(super) fn value_spec(&mut self, node: &Visit<'_, '_>) {
        let listed = self.take_listed(node.span);
        let mut ty = node.children().value(Field::Type);
        let values = node.children().field(Field::Value);
        if node.kind == Kind::ConstSpec {
            ty = if values.is_some() { ty } else { self.constant_type };
            self.constant_type = ty;
        }
        // A value says nothing of a variable whose declared type is not understood.
        let is_typed = node.children().field(Field::Type).is_some();
        let span = self.with_keyword(node);
        let first_defined = self.out.facts.definitions.len();
        let names = node.children().iter().filter(|child| child.field == Field::Name);
        let count = names.clone().count();
        for (position, name) in names.enumerate() {
            let value = self.value_at(&listed, position, count).filter(|_| ty.is_some() || !is_typed);
            if self.out.scope() != ScopeId::FILE {
                self.bind(name.span, node.span.end, ty, value);
            } else if self.out.text(name.span) == "_" {
                self.out.facts.conversions.extend(value.zip(ty));
            } else {
                let id = self.define(DefKind::Variable, name.span, span);
                let repeated =
                    self.repeated.filter(|_| values.is_none()).and_then(|id| self.out.facts.definition(id).value);
                let definition = self.out.definition(id);
                (definition.ty, definition.value) = (ty, value.or(repeated));
                definition.body_start = values.map_or(span.end, |values| values.span.start);
            }
        }
        let last = self.share_line(first_defined);
        if values.is_some() {
            self.repeated = last.filter(|_| node.kind == Kind::ConstSpec);
        } else if let Some(repeated) = self.repeated.filter(|_| last.is_some()) {
            self.out.push(ExprKind::Definition(repeated), node.span.start);
        }
    }

    /// `a, b := x, y`, `k, v := range x` and `case v := <-c`.
    pub(super) fn short_declaration(&mut self, node: &Visit<'_, '_>) {
        let mut listed = self.take_listed(node.span);
        let Some(left) = node.children().field(Field::Left).filter(|left| self.declares(left.span)) else { return };
        listed.extend(node.children().field(Field::Right).filter(|right| right.kind != Kind::List).map(Listed::new));
        let (names, values) = listed.split_at(listed.partition_point(|one| one.span.end <= left.span.end));
        for (position, name) in names.iter().enumerate() {
            let key = self.out.word(name.span);
            // A name that the scope has already is assigned to, and keeps its type.
            if self.out.text(name.span) == "_" || self.out.has_local(self.out.scope(), key) {
                continue;
            }
            let value = match (node.kind, values) {
                (Kind::Range, [over]) => {
                    Some(self.out.operate(if position == 0 { Operator::Key } else { Operator::Iterate }, over.value))
                }
                _ => self.value_at(values, position, names.len()),
            };
            self.bind(name.span, node.span.end, None, value);
        }
    }

    /// Whether `:=` follows `list`.
    pub(super) fn declares(&self, list: Span) -> bool {
        let rest = self.source.as_bytes().get(list.end as usize..).unwrap_or_default();
        rest[..rest.len().min(MAX_GAP)].trim_ascii_start().starts_with(b":=")
    }

    /// Binds the `v` of `switch v := x.(type)` for the statements of one case. Unless that names one type, `v` is `x`.
    pub(super) fn bind_switched(&mut self, statements: &Visit<'_, '_>) {
        if statements.ancestor(2).is_none_or(|switch| switch.kind != Kind::TypeSwitch) {
            return;
        }
        let header = &statements.earlier(1)[..statements.earlier(1).len().min(3)];
        let Some(name) = header.field(Field::Alias) else { return };
        let value = match statements.earlier(0) {
            [only] => only.value.map(|ty| self.out.instance_of(ty)),
            _ => header.value(Field::Value),
        };
        self.bind(name.span, statements.span.start, None, value);
    }
}
