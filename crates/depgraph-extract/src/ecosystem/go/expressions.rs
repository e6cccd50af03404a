//! Uses of names, and the types of the values between them. Pointers are transparent.

use super::lower::{DECLARED, Field, Kind, Lowering, Visit};
use crate::facts::{Arguments, ExprId, ExprKind, Operator, Role, Spaces};
use crate::syntax::Children;

impl Lowering<'_> {
    pub(super) fn expression(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let children = node.children();
        let at = node.span.start;
        Some(match node.kind {
            Kind::Identifier => self.identifier(node)?,
            Kind::TypeName => self.type_name(node)?,
            Kind::Literal => self.out.builtin(),
            Kind::Qualified => {
                let package = self.out.name(children.field(Field::Package)?.span, Spaces::all());
                let ty = self.out.member(package, children.field(Field::Name)?.span, DECLARED);
                self.out.set_role(ty, Role::Type);
                ty
            }
            Kind::Selector => {
                self.out.member(children.field(Field::Operand)?.expr(), children.field(Field::Member)?.span, DECLARED)
            }
            Kind::Call => self.call(node)?,
            Kind::Arguments => {
                // A sole argument that is a call may yield several values.
                let open = matches!(children, [only] if only.kind == Kind::Call);
                let spreads = children.last().is_some_and(|last| last.kind == Kind::Spread);
                let positional = children.len() as u32 - u32::from(spreads);
                self.arguments = Arguments { positional, open: open || spreads, ..Arguments::default() };
                children.first()?.value?
            }
            Kind::SameAsFirst | Kind::Element => children.first()?.value?,
            Kind::Composite | Kind::Cast => self.out.push(ExprKind::Instance(children.value(Field::Type)?), at),
            Kind::Collection => self.out.standard_type("[collection]", &[children.last()?.expr()]),
            Kind::Index => {
                let operand = children.value(Field::Operand)?;
                self.out.operate(Operator::Index, operand)
            }
            Kind::Unary => match self.source.as_bytes().get(at as usize)? {
                b'<' => self.out.operate(Operator::Unwrap, children.value(Field::Operand)?),
                _ => children.value(Field::Operand)?,
            },
            _ => return None,
        })
    }

    fn identifier(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let parent = node.ancestor(1)?;
        let declared = node.field == Field::Name
            || (parent.kind == Kind::List
                && matches!(parent.field, Field::Left | Field::Alias)
                && self.declares(parent.span));
        if declared || self.out.text(node.span) == "_" {
            return None;
        }
        if parent.kind == Kind::Element && parent.field == Field::Key {
            return self.key(node);
        }
        Some(self.out.name(node.span, if parent.kind == Kind::Selector { Spaces::all() } else { DECLARED }))
    }

    fn type_name(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        if node.field == Field::Name {
            return None;
        }
        if self.in_receiver && node.ancestor(2).is_some_and(|list| list.kind == Kind::TypeArguments) {
            self.bind_type_parameter(node.span, None);
            return None;
        }
        // The grammar reads `f[i](x)` as a conversion to a generic type, so this may be a value.
        let ty = self.out.name(node.span, DECLARED);
        self.out.set_role(ty, Role::Type);
        // These are interfaces, behind which any type of the project may stand.
        (!matches!(self.out.text(node.span), "any" | "error" | "comparable")).then_some(ty)
    }

    /// The bare name before the colon in a composite literal.
    fn key(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let ty = *self.literals.last()?;
        match self.out.facts.expr(ty).kind {
            ExprKind::Opaque => None,
            ExprKind::StandardType(..) => Some(self.out.name(node.span, DECLARED)),
            _ => {
                let value = self.out.push(ExprKind::Instance(ty), node.span.start);
                let name = self.out.word(node.span);
                let is_local = self.out.scope_of_local(name).is_some();
                let key = if is_local { ExprKind::Member(value, name, DECLARED) } else { ExprKind::Key(value, name) };
                Some(self.out.push(key, node.span.start))
            }
        }
    }

    /// A literal inside another may leave out its type, which is then that of the outer one's elements.
    pub(super) fn open_literal(&mut self, node: &Visit<'_, '_>) {
        let ty = match (node.ancestor(1), self.literals.last()) {
            (Some(parent), _) if parent.kind == Kind::Composite => node.earlier(0).value(Field::Type),
            (Some(parent), Some(&outer)) if parent.field != Field::Key => match self.out.facts.expr(outer).kind {
                ExprKind::Opaque => None,
                ExprKind::StandardType(_, arguments) => self.out.facts.list(arguments).last().copied(),
                _ => {
                    let collection = self.out.instance_of(outer);
                    let element = self.out.operate(Operator::Index, collection);
                    Some(self.out.type_of(element))
                }
            },
            _ => None,
        };
        self.literals.push(ty.unwrap_or(ExprId::OPAQUE));
    }

    fn call(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let function = node.children().field(Field::Function)?;
        let list = node.children().kind(Kind::Arguments)?;
        let callee = function.value?;
        let arguments = std::mem::take(&mut self.arguments);
        let call = self.out.call(callee, node.span, arguments);
        match (function.kind, self.out.text(function.span)) {
            (Kind::Identifier, "new" | "make") => Some(self.out.push(ExprKind::Instance(list.value?), node.span.start)),
            (Kind::Identifier, "append") => list.value,
            _ => Some(call),
        }
    }
}
