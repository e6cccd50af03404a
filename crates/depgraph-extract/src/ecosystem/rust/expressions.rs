//! Uses of names, and the values between them. An `async fn` has the type that it declares, which `.await` keeps.

use smallvec::SmallVec;

use super::imports::form;
use super::lower::{FIELD, Field, Kind, Lowering, Node, Visit};
use super::standard;
use crate::facts::{Arguments, ExprId, ExprKind, Operator, Spaces, Span};
use crate::syntax::Children;

/// All branches have one type, so no more of them are asked for it.
const MOST_BRANCHES: usize = 4;

impl Lowering<'_> {
    pub(super) fn expression(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let children = node.children();
        Some(match node.kind {
            Kind::Identifier | Kind::Anchor if node.field == Field::Name => return None,
            Kind::Shorthand => {
                self.binds(node);
                self.field_of(node.earlier(1).first()?, node.span)?
            }
            Kind::Identifier if self.binds(node) => return None,
            Kind::SelfWord if node.field != Field::Path => self.out.self_value(),
            Kind::Identifier | Kind::Anchor | Kind::SelfWord => {
                let name = self.segment(None, node.span, spaces_of(node));
                if self.out.text(node.span) == "None" { self.out.null() } else { name }
            }
            Kind::Path => self.path(node, spaces_of(node))?,
            Kind::String => self.out.standard_value("str", &[]),
            Kind::Number => self.out.standard_value("u8", &[]),
            Kind::Boolean => self.out.standard_value("bool", &[]),
            Kind::Diverging => self.out.null(),
            // A statement has no value, so a branch that ends in one beside a branch with a value never ends.
            Kind::Statement if self.out.text(node.span).ends_with(';') => self.out.null(),
            Kind::Statement | Kind::Parenthesized | Kind::Bracketed => children.first()?.value?,
            Kind::Reference | Kind::SameAsLast | Kind::TypeBinding | Kind::Match | Kind::Else => {
                children.last()?.value?
            }
            Kind::Member => {
                let of = children.field(Field::Value)?.expr();
                self.member(of, children.field(Field::Member)?.span, node.field == Field::Function)
            }
            Kind::Try => self.out.operate(Operator::Unwrap, children.first()?.value?),
            Kind::Await => self.out.operate(Operator::Await, children.first()?.value?),
            Kind::Async => self.out.standard_value("Future", &[children.last()?.expr()]),
            Kind::Index => {
                let (indexed, index) = (children.first()?.value?, children.last()?);
                let element = self.out.operate_at(Operator::Index, indexed, index.span.start);
                if index.kind == Kind::Range { indexed } else { element }
            }
            Kind::Range => self.out.standard_value("Range", &[children.first().map_or(ExprId::OPAQUE, Node::expr)]),
            Kind::Array => {
                self.last_element = self.one_of(children.iter().filter(|child| child.field != Field::Length));
                self.out.standard_value("[slice]", &[self.last_element])
            }
            Kind::Tuple if children.kind(Kind::Attribute).is_some() => return None,
            Kind::Tuple => {
                let items: SmallVec<[ExprId; 4]> = children.iter().map(Node::expr).collect();
                self.out.tuple(&items)
            }
            Kind::Unary => self.unary(node)?,
            Kind::Binary => self.binary(node)?,
            Kind::Cast => self.out.push(ExprKind::Instance(children.value(Field::Type)?), node.span.start),
            Kind::Initializers => self.struct_literal(node)?,
            Kind::StructLiteral => children.value(Field::Body)?,
            Kind::Initializer => {
                let name = children.field(Field::Member).or(children.last())?;
                self.field_of(node.earlier(1).first()?, name.span);
                children.last()?.value?
            }
            _ if node.field == Field::Name && node.parent_kind() == Some(Kind::FieldPattern) => {
                self.field_of(node.earlier(1).first()?, node.span)?
            }
            _ => return None,
        })
    }

    /// `a::b`, or `::b`.
    pub(super) fn path(&mut self, node: &Visit<'_, '_>, spaces: Spaces) -> Option<ExprId> {
        let of = match node.children().field(Field::Path) {
            // `<A as B>::c` is the type's own, or else the trait's.
            Some(of)
                if of.kind == Kind::Bracketed && spaces == Spaces::VALUE && self.out.text(of.span).contains(" as ") =>
            {
                self.out.either(of.expr(), self.qualified)
            }
            Some(of) => of.expr(),
            None => self.anchor(form::GLOBAL, 0, node.span),
        };
        Some(self.segment(Some(of), node.children().field(Field::Name)?.span, spaces))
    }

    /// `of.name`.
    pub(super) fn member(&mut self, of: ExprId, name: Span, called: bool) -> ExprId {
        if let Ok(position) = self.out.text(name).parse::<usize>() {
            // It is the item of a tuple, or the field of a tuple struct.
            let (item, field) = (self.out.item(of, position), self.out.word(name));
            let field = self.out.derived(ExprKind::Member(of, field, FIELD));
            return self.first_known(field, item);
        }
        self.out.member(of, self.plain(name), if called { Spaces::VALUE } else { FIELD })
    }

    /// A field that a literal or pattern of the struct or variant `ty` names.
    fn field_of(&mut self, ty: &Node<'_>, name: Span) -> Option<ExprId> {
        let value = self.out.push(ExprKind::Instance(ty.value?), name.start);
        Some(self.member(value, name, false))
    }

    /// `node` is the fields, in their braces.
    fn struct_literal(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let mut arguments = Arguments { literal: true, ..Arguments::default() };
        for field in node.children() {
            // A field under `#[cfg(..)]` counts as given. In shorthand its name ends the text.
            let shorthand = || {
                let last_word = self.out.text(field.span).rsplit([']', ' ', '\t', '\n']).next().unwrap_or_default();
                Span { start: field.span.end - last_word.len() as u32, ..field.span }
            };
            let name = self.plain(field.span_ahead("field").unwrap_or_else(shorthand));
            if field.kind == Kind::Initializer && !self.out.text(name).starts_with(|first: char| first.is_ascii_digit())
            {
                arguments.push_keyword(self.out.word(name), field.expr());
            } else {
                arguments.open = true;
            }
        }
        Some(self.out.call(node.earlier(0).first()?.value?, node.ancestor(1)?.span, arguments))
    }

    /// The type that some branches or elements share.
    pub(super) fn one_of<'n, 'tree: 'n>(&mut self, nodes: impl Iterator<Item = &'n Node<'tree>>) -> ExprId {
        let null = self.out.null();
        let values = nodes.filter(|node| node.kind != Kind::Attribute).map(Node::expr).filter(|&value| value != null);
        values.take(MOST_BRANCHES).reduce(|first, second| self.first_known(first, second)).unwrap_or(null)
    }

    /// Of two values of one type, the one that says more.
    pub(super) fn first_known(&mut self, first: ExprId, second: ExprId) -> ExprId {
        match (first, second) {
            (ExprId::OPAQUE, only) | (only, ExprId::OPAQUE) => only,
            _ if first == second => first,
            _ => self.out.derived(ExprKind::FirstKnown(first, second)),
        }
    }

    /// A dereference keeps its operand's type, since it cannot be told from that of a reference.
    fn unary(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let operand = node.children().first()?;
        match (self.source.as_bytes().get(node.span.start as usize)?, operand.kind) {
            (b'*', _) | (_, Kind::Number) => operand.value,
            (b'!', _) => self.operator("not", node.span, operand.value?, None),
            _ => self.operator("neg", node.span, operand.value?, None),
        }
    }

    fn binary(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let [left, right] = node.children() else { return None };
        let sign = node.span_ahead("operator")?;
        let result = match standard::operator_method(self.out.text(sign)) {
            Some(method) => self.operator(method, sign, left.value?, Some(right.expr())),
            None => None,
        };
        if standard::gives_boolean(self.out.text(sign)) { Some(self.out.standard_value("bool", &[])) } else { result }
    }

    /// A call of the method that implements the operator at `sign`.
    fn operator(&mut self, method: &'static str, sign: Span, left: ExprId, right: Option<ExprId>) -> Option<ExprId> {
        let method = ExprKind::Keyword(left, self.out.intern(method));
        let method = self.out.push(method, sign.start);
        let mut arguments = Arguments::default();
        if let Some(right) = right {
            arguments.push(right);
        }
        (left != ExprId::OPAQUE).then(|| self.out.call(method, sign, arguments))
    }
}

/// The space in which the path at `node` is looked up.
fn spaces_of(node: &Visit<'_, '_>) -> Spaces {
    match node.field {
        Field::Macro => Spaces::MACRO,
        Field::Path => Spaces::TYPE,
        Field::Type if node.parent_kind() == Some(Kind::GenericType) => Spaces::TYPE,
        _ => Spaces::VALUE,
    }
}
