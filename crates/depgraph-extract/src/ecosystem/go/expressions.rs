//! Uses of names, and the types of the values between them. Pointers are transparent.

use smallvec::SmallVec;

use super::lower::{DECLARED, Field, Kind, Lowering, Node, Visit};
use crate::facts::{Arguments, ExprId, ExprKind, Operator, Role, Spaces, Span};
use crate::syntax::Children;

impl Lowering<'_> {
    pub(super) fn expression(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let children = node.children();
        let at = node.span.start;
        Some(match node.kind {
            Kind::Identifier => self.identifier(node)?,
            Kind::TypeName => self.type_name(node)?,
            Kind::Literal => self.out.builtin(),
            Kind::Nil => self.out.null(),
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
                self.arguments = Arguments { open: open || spreads, ..Arguments::default() };
                children.iter().filter(|one| one.kind != Kind::Spread).for_each(|one| self.arguments.push(one.expr()));
                children.first()?.value?
            }
            Kind::SameAsFirst | Kind::Element => children.first()?.value?,
            Kind::KeyedElement | Kind::GenericType => children.last()?.value?,
            // The grammar reads `f[T](x)` so too.
            Kind::Conversion if children.first()?.kind == Kind::GenericType => {
                let mut arguments = Arguments { open: children.last()?.kind == Kind::Call, ..Arguments::default() };
                arguments.push(children.last()?.expr());
                self.out.call(children.value(Field::Type)?, node.span, arguments)
            }
            Kind::Composite | Kind::Assertion | Kind::Conversion => {
                self.out.push(ExprKind::Instance(children.value(Field::Type)?), at)
            }
            Kind::TypeArguments => {
                let types: SmallVec<[ExprId; 4]> = children.iter().map(Node::expr).collect();
                self.out.applied(node.earlier(0).first()?.value?, &types)
            }
            Kind::Instantiation => {
                let (generic, types) = children.split_first()?;
                let types: SmallVec<[ExprId; 4]> = types.iter().map(Node::expr).collect();
                self.out.applied(generic.value?, &types)
            }
            Kind::FunctionType => {
                let function = self.function_value(node)?;
                self.out.type_of(function)
            }
            Kind::Slice => self.out.standard_type("[slice]", &[children.last()?.expr()]),
            Kind::Map => self.out.standard_type("[map]", &[children.first()?.expr(), children.last()?.expr()]),
            Kind::Channel => self.out.standard_type("[channel]", &[children.last()?.expr()]),
            Kind::Binary => self.binary(children)?,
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
            return Some(self.bind_type_parameter(node.span, None));
        }
        // The grammar reads `f[i](x)` as a conversion to a generic type, so this may be a value.
        let ty = self.out.name(node.span, DECLARED);
        self.out.set_role(ty, Role::Type);
        // Any type of the project's may stand behind these.
        (!matches!(self.out.text(node.span), "any" | "comparable")).then_some(ty)
    }

    /// Both operands have one type, unless one is a constant that has none.
    fn binary(&mut self, operands: &[Node<'_>]) -> Option<ExprId> {
        let [left, right] = operands else { return None };
        match self.out.text(Span { start: left.span.end, end: right.span.start }).trim() {
            "==" | "!=" | "<" | "<=" | ">" | ">=" | "&&" | "||" => Some(self.out.builtin()),
            "<<" | ">>" => left.value,
            _ if right.kind == Kind::Literal => left.value,
            _ if left.kind == Kind::Literal => right.value,
            _ => Some(self.out.either(left.value?, right.value?)),
        }
    }

    pub(super) fn is_local(&mut self, name: Span) -> bool {
        let name = self.out.word(name);
        self.out.scope_of_local(name).is_some()
    }

    fn call(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let function = node.children().field(Field::Function)?;
        let list = node.children().kind(Kind::Arguments)?;
        let callee = node.children().kind(Kind::TypeArguments).unwrap_or(function).value?;
        let arguments = std::mem::take(&mut self.arguments);
        let call = self.out.call(callee, node.span, arguments);
        match (function.kind, self.out.text(function.span)) {
            (Kind::Identifier, "new" | "make" | "append") if self.is_local(function.span) => Some(call),
            (Kind::Identifier, "new" | "make") => Some(self.out.push(ExprKind::Instance(list.value?), node.span.start)),
            (Kind::Identifier, "append") => list.value,
            _ => Some(call),
        }
    }
}
