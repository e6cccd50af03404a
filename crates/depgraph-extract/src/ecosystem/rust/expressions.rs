//! Uses of names, and the values between them. `.await` is transparent, since an `async fn` declares what it yields.

use super::imports::form;
use super::lower::{FIELD, Field, Kind, Lowering, Visit};
use super::standard::{self, Wrapper};
use crate::facts::{Arguments, ExprId, ExprKind, Operator, Role, Spaces, Span};
use crate::syntax::{Children, Node};

impl Lowering<'_> {
    pub(super) fn expression(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let children = node.children();
        let at = node.span.start;
        Some(match node.kind {
            Kind::Identifier | Kind::Anchor if node.field == Field::Name => return None,
            Kind::Identifier | Kind::Shorthand if self.binds(node) => return None,
            Kind::SelfWord if node.field != Field::Path => self.out.self_value(),
            Kind::Identifier | Kind::Anchor | Kind::SelfWord => self.segment(None, node.span, spaces_of(node)),
            Kind::Path => self.path(node, spaces_of(node))?,
            Kind::Literal => self.out.builtin(),
            Kind::SameAsFirst => children.first()?.value?,
            Kind::SameAsLast | Kind::Match => children.last()?.value?,
            Kind::Member => {
                let of = children.field(Field::Value)?.expr();
                self.member(of, children.field(Field::Member)?.span, node.field == Field::Function)
            }
            Kind::Arguments => {
                let open = children.kind(Kind::Attribute).is_some();
                self.arguments = Arguments {
                    positional: if open { 0 } else { children.len() as u32 },
                    open,
                    ..Arguments::default()
                };
                children.first()?.value?
            }
            Kind::Call => self.call(node)?,
            Kind::Index if children.last()?.kind == Kind::Range => children.first()?.value?,
            Kind::Try | Kind::Index => self.out.operate(Operator::Unwrap, children.first()?.value?),
            Kind::Array => self.out.standard_value("[container]", &[children.first()?.value?]),
            Kind::Cast => self.out.push(ExprKind::Instance(children.value(Field::Type)?), at),
            Kind::StructLiteral => self.out.push(ExprKind::Instance(children.value(Field::Name)?), at),
            Kind::Initializer => {
                let name = children.field(Field::Member).or(children.last())?;
                self.field_of(node.earlier(1).first()?, name.span)?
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
            Some(of) => of.expr(),
            None => self.anchor(form::GLOBAL, 0, node.span),
        };
        Some(self.segment(Some(of), node.children().field(Field::Name)?.span, spaces))
    }

    /// `of.name`.
    pub(super) fn member(&mut self, of: ExprId, name: Span, called: bool) -> ExprId {
        let member = self.out.member(of, self.plain(name), if called { Spaces::VALUE } else { FIELD });
        if self.out.text(name).starts_with(|first: char| first.is_ascii_digit()) {
            self.out.set_role(member, Role::Silent);
        }
        member
    }

    /// A field that a literal or pattern of type `ty` names. Those of an enum's variants are no symbols.
    pub(super) fn field_of(&mut self, ty: &Node<'_, Kind, Field>, name: Span) -> Option<ExprId> {
        let mut segments = self.out.text(ty.span).rsplit("::");
        if ty.kind == Kind::TypePath && segments.nth(1).is_some_and(|before| before.starts_with(char::is_uppercase)) {
            return None;
        }
        let value = self.out.push(ExprKind::Instance(ty.value?), name.start);
        Some(self.member(value, name, false))
    }

    fn call(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let function = node.children().field(Field::Function)?;
        let first_argument = node.children().last()?.expr();
        let arguments = std::mem::take(&mut self.arguments);
        let call = self.out.call(function.value?, node.span, arguments);

        if function.kind != Kind::Member && self.out.text(function.span).ends_with("cargo_bin") {
            self.runs_binary(node.span);
        }
        Some(match (function.kind, self.out.text(function.span)) {
            (Kind::Identifier, "Some" | "Ok") => self.out.standard_value("[container]", &[first_argument]),
            (Kind::Path, path) => {
                let ty = ["::new", "::clone", "::pin"].iter().find_map(|function| path.strip_suffix(function));
                let is_pointer = |ty| standard::wrapper(ty) == Some(Wrapper::Pointer) && !self.redefined.contains(ty);
                if ty.is_some_and(is_pointer) { first_argument } else { self.result_of(function.expr(), call) }
            }
            (Kind::Member, _) => self.result_of(function.expr(), call),
            _ => call,
        })
    }

    /// The value of a call, for the derived and standard methods, which have no definition to give their type.
    pub(super) fn result_of(&mut self, callee: ExprId, call: ExprId) -> ExprId {
        let ExprKind::Member(of, name, _) = self.out.facts.expr(callee).kind else { return call };
        let on_type = self.out.facts.expr(of).role == Role::Type;
        match self.out.facts.name(name) {
            "clone" if !on_type => of,
            "unwrap" | "expect" | "unwrap_or" | "unwrap_or_else" | "unwrap_or_default" => {
                self.out.operate(Operator::Unwrap, of)
            }
            "default" if on_type => self.out.push(ExprKind::Instance(of), 0),
            _ => call,
        }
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
