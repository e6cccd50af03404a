//! The values of types and expressions, and the operators that a project's types may define.

use super::lower::{CSharp, Field, Kind, Node, Visit};
use crate::facts::{ExprId, ExprKind, Flags, Operator};
use crate::syntax::Children;

impl<'t> CSharp<'t> {
    pub(super) fn expression(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let (children, at) = (node.children(), node.span.start);
        Some(match node.kind {
            Kind::MemberAccess
            | Kind::MemberBinding
            | Kind::QualifiedName
            | Kind::AliasQualifiedName
            | Kind::Argument
            | Kind::DeclarationExpression
            | Kind::SwitchArm
            | Kind::ImplicitArray
            | Kind::CollectionElement => children.last()?.value?,
            Kind::Parenthesized | Kind::With | Kind::BaseCall => children.first()?.value?,
            Kind::String | Kind::Interpolated => self.code.standard_value("String", &[]),
            Kind::Literal | Kind::IsPattern => self.code.standard_value("[number]", &[]),
            Kind::TypeOf => self.code.standard_value("Type", &[]),
            Kind::Nothing => self.code.null(),
            Kind::Anonymous => self.code.builtin(),
            Kind::This if !matches!(node.parent_kind()?, Kind::Operator | Kind::Parameter) => {
                let ty = self.code.self_type();
                self.code.push(ExprKind::Instance(ty), at)
            }
            Kind::Base => self.code.super_value(),
            Kind::ConditionalAccess => {
                self.conditional.pop();
                children.last()?.value?
            }
            Kind::Call => self.call(children)?,
            Kind::New | Kind::ImplicitNew => match children.kind(Kind::Initializer) {
                Some(initializer) => initializer.value?,
                None => self.creation(node, children)?,
            },
            Kind::Initializer => self.end_initializer(node)?,
            Kind::Tuple => self.code.tuple(&children.iter().map(Node::expr).collect::<Vec<_>>()),
            Kind::OfType => self.code.instance(children.value(Field::Type))?,
            Kind::TypeTest => self.code.instance(children.value(Field::Right))?,
            Kind::Conditional => {
                let (one, other) = (children.field(Field::Consequence)?, children.field(Field::Alternative)?);
                self.code.either(one.expr(), other.expr())
            }
            Kind::Switch => self.code.any_of(children.iter().filter(|arm| arm.kind == Kind::SwitchArm).map(Node::expr)),
            Kind::Query | Kind::Select | Kind::Group => self.query(node)?,
            Kind::Index
            | Kind::IndexBinding
            | Kind::Await
            | Kind::Cast
            | Kind::Binary
            | Kind::Unary
            | Kind::Assignment => self.operation(node)?,
            Kind::Return | Kind::Arrow | Kind::UsingStatement | Kind::PositionalPattern => {
                self.statement(node);
                return None;
            }
            _ => return self.type_expression(node),
        })
    }

    fn statement(&mut self, node: &Visit<'_, '_>) {
        let Some(first) = node.children().first() else { return };
        match node.kind {
            Kind::PositionalPattern => self.positional_pattern(node),
            Kind::UsingStatement => self.dispose(node, first.value, first.span.start),
            // An `async` method wraps what it returns, and the arrow of an accessor may only assign.
            _ if self.code.current().is_some_and(|method| method.flags.contains(Flags::ASYNC)) => {}
            _ if node.parent_kind() == Some(Kind::Accessor) => {}
            _ => self.code.returns(first.expr()),
        }
    }

    /// The symbols that follow an operand.
    pub(super) fn operator(&self, operand: &Node<'_>) -> &'t str {
        leading_operator(self.code.after(operand.span).trim_start())
    }

    fn operation(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let (first, last) = (node.children().first()?, node.children().last()?);
        Some(match node.kind {
            Kind::Index => self.code.operate_at(Operator::Index, first.value?, last.span.start),
            Kind::IndexBinding => {
                let is_in_initializer = node.ancestor(2)?.kind == Kind::Initializer && node.field == Field::Left;
                let indexed = *if is_in_initializer { &self.initialized } else { &self.conditional }.last()?;
                self.code.operate_at(Operator::Index, indexed, node.span.start)
            }
            Kind::Await => self.code.operate_at(Operator::Await, last.value?, node.span.start),
            Kind::Cast => {
                let (converted, target) = (self.code.instance_of(first.value?), self.code.text(first.span));
                self.call_operator(target, &[last.expr(), converted], &[last.expr()], node.span.start);
                converted
            }
            Kind::Unary => {
                let is_prefix = first.span.start > node.span.start;
                match if is_prefix { leading_operator(self.code.text(node.span)) } else { self.operator(first) } {
                    // It only says that the value is not null.
                    "!" if !is_prefix => first.value?,
                    symbols => self.call_operator(symbols, &[first.expr()], &[first.expr()], node.span.start)?,
                }
            }
            Kind::Assignment => self.assignment(node, first, last)?,
            _ => {
                let operands = [first.expr(), last.expr()];
                match self.operator(first) {
                    "??" => self.code.either(first.expr(), last.expr()),
                    "&&" | "||" => self.code.standard_value("[number]", &[]),
                    "+" if node.children().kind(Kind::String).is_some() => self.code.standard_value("String", &[]),
                    symbols => self.call_operator(symbols, &operands, &operands, first.span.end)?,
                }
            }
        })
    }

    fn assignment(&mut self, node: &Node<'_>, target: &Node<'_>, value: &Node<'_>) -> Option<ExprId> {
        if matches!(target.kind, Kind::DeclarationExpression | Kind::Tuple) {
            self.deconstruct(target, value.expr(), node.span.end);
            return None;
        }
        match self.operator(target).split('=').next()? {
            "" | "??" => {
                let ty = self.code.type_of(target.value?);
                self.code.facts.conversions.push((value.value?, ty));
            }
            symbols => {
                let operands = [target.expr(), value.expr()];
                self.call_operator(symbols, &operands[..1], &operands, target.span.end);
            }
        }
        target.value
    }

    /// Calls the operator that the type of one of `owners` may define. Gives what that of the first one returns.
    fn call_operator(&mut self, symbols: &str, owners: &[ExprId], operands: &[ExprId], at: u32) -> Option<ExprId> {
        let name = format!("operator{}", symbols.replace(char::is_whitespace, ""));
        let mut result = None;
        for &owner in owners {
            let is_standard = matches!(self.code.facts.expr(owner).kind, ExprKind::StandardValue(..) | ExprKind::Null);
            if !is_standard {
                let call = self.code.implicit_call(owner, &name, at, operands);
                result = result.or(Some(call));
            }
        }
        result
    }

    fn type_expression(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let children = node.children();
        Some(match node.kind {
            Kind::TypeArguments => {
                self.code.type_arguments = children.iter().map(Node::expr).collect();
                if children.is_empty() {
                    let arity = self.code.text(node.span).matches(',').count() + 1;
                    self.code.type_arguments.resize(arity, ExprId::OPAQUE);
                }
                return None;
            }
            Kind::TypeWrapper if matches!(self.code.text(node.span), "struct" | "unmanaged") => {
                self.code.standard_type("[value]", &[])
            }
            Kind::TypeWrapper | Kind::TupleElement => children.value(Field::Type)?,
            Kind::TupleType => self.code.tuple_type(&children.iter().map(Node::expr).collect::<Vec<_>>()),
            Kind::ArrayType => self.code.array_of(children.value(Field::Type)),
            Kind::Predefined => match self.code.text(node.span) {
                "object" => self.code.builtin(),
                "string" => self.code.standard_type("String", &[]),
                _ => self.code.standard_type("[number]", &[]),
            },
            _ => return None,
        })
    }
}

/// The operator with which `text` starts, without a sign or a `!` that belongs to the next operand.
fn leading_operator(text: &str) -> &str {
    const LONG: [&str; 16] =
        [">>>=", ">>>", "<<=", ">>=", "??=", "??", "&&", "||", "<<", ">>", "++", "--", "==", "!=", "<=", ">="];
    let long = LONG.into_iter().find(|symbols| text.starts_with(symbols));
    long.or_else(|| text.get(..1)).unwrap_or_default()
}
