//! Expressions, with the brackets that the abstract tree leaves out.

use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{self as ast, ArgOrKeyword, Expr};
use ruff_text_size::Ranged;

use super::names::{Field, Kind};
use super::writer::Writer;

/// What stands between the brackets of a subscript.
pub(super) fn indexes(subscript: &ast::ExprSubscript) -> &[Expr] {
    match &*subscript.slice {
        Expr::Tuple(tuple) if !tuple.parenthesized => &tuple.elts,
        only => std::slice::from_ref(only),
    }
}

impl Writer<'_> {
    pub(super) fn name(&mut self, field: Field, name: &ast::Identifier) {
        self.leaf(Kind::Identifier, field, name.range);
    }

    pub(super) fn expressions<'e>(&mut self, field: Field, expressions: impl IntoIterator<Item = &'e Expr>) {
        expressions.into_iter().for_each(|expression| self.expression(field, expression));
    }

    pub(super) fn expression(&mut self, mut field: Field, expression: &Expr) {
        let parentheses = self.parentheses(expression.range());
        for pair in parentheses.iter().rev() {
            self.open(Kind::ParenthesizedExpression, std::mem::replace(&mut field, Field::None), pair.start());
        }
        self.bare_expression(field, expression);
        parentheses.iter().for_each(|pair| self.close_at(pair.end()));
    }

    pub(super) fn bare_expression(&mut self, field: Field, expression: &Expr) {
        let mut leaf = |kind| self.leaf(kind, field, expression.range());
        let kind = match expression {
            Expr::Name(_) | Expr::IpyEscapeCommand(_) => return leaf(Kind::Identifier),
            Expr::NumberLiteral(it) => return leaf(if it.value.is_int() { Kind::Integer } else { Kind::Float }),
            Expr::BooleanLiteral(it) => return leaf(if it.value { Kind::True } else { Kind::False }),
            Expr::NoneLiteral(_) => return leaf(Kind::None),
            Expr::EllipsisLiteral(_) => return leaf(Kind::Ellipsis),
            Expr::StringLiteral(it) => return self.strings(field, it.into()),
            Expr::BytesLiteral(it) => return self.strings(field, it.into()),
            Expr::FString(it) => return self.strings(field, it.into()),
            Expr::TString(it) => return self.strings(field, it.into()),
            Expr::BoolOp(it) => return self.boolean(field, it),
            Expr::Named(_) => Kind::NamedExpression,
            Expr::BinOp(_) => Kind::BinaryOperator,
            Expr::UnaryOp(it) if it.op.is_not() => Kind::NotOperator,
            Expr::UnaryOp(_) => Kind::UnaryOperator,
            Expr::Lambda(_) => Kind::Lambda,
            Expr::If(_) => Kind::ConditionalExpression,
            Expr::Dict(_) => Kind::Dictionary,
            Expr::Set(_) => Kind::Set,
            Expr::ListComp(_) => Kind::ListComprehension,
            Expr::SetComp(_) => Kind::SetComprehension,
            Expr::DictComp(_) => Kind::DictionaryComprehension,
            Expr::Generator(_) => Kind::GeneratorExpression,
            Expr::Await(_) => Kind::Await,
            Expr::Yield(_) | Expr::YieldFrom(_) => Kind::Yield,
            Expr::Compare(_) => Kind::ComparisonOperator,
            Expr::Call(_) => Kind::Call,
            Expr::Attribute(_) => Kind::Attribute,
            Expr::Subscript(_) => Kind::Subscript,
            Expr::Starred(_) => Kind::ListSplat,
            Expr::List(_) => Kind::List,
            Expr::Tuple(it) if it.parenthesized => Kind::Tuple,
            Expr::Tuple(_) => Kind::ExpressionList,
            Expr::Slice(_) => Kind::Slice,
        };
        self.node(kind, field, expression.range(), |out| out.parts_of_expression(expression));
    }

    fn parts_of_expression(&mut self, expression: &Expr) {
        match expression {
            Expr::Named(it) => {
                self.expression(Field::Name, &it.target);
                self.expression(Field::Value, &it.value);
            }
            Expr::BinOp(it) => {
                self.expression(Field::Left, &it.left);
                self.token(Field::Operator);
                self.expression(Field::Right, &it.right);
            }
            Expr::UnaryOp(it) => {
                self.token(if it.op.is_not() { Field::None } else { Field::Operator });
                self.expression(Field::Argument, &it.operand);
            }
            Expr::Lambda(it) => {
                it.parameters.iter().for_each(|parameters| self.parameters(Kind::LambdaParameters, parameters));
                self.expression(Field::Body, &it.body);
            }
            Expr::If(it) => self.expressions(Field::None, [&*it.body, &*it.test, &*it.orelse]),
            Expr::Dict(it) => it.items.iter().for_each(|item| self.entry(Field::None, item.key.as_ref(), &item.value)),
            Expr::Set(ast::ExprSet { elts, .. })
            | Expr::List(ast::ExprList { elts, .. })
            | Expr::Tuple(ast::ExprTuple { elts, .. }) => self.expressions(Field::None, elts),
            Expr::ListComp(ast::ExprListComp { elt, generators, .. })
            | Expr::SetComp(ast::ExprSetComp { elt, generators, .. })
            | Expr::Generator(ast::ExprGenerator { elt, generators, .. }) => {
                self.expression(Field::Body, elt);
                self.loops(generators);
            }
            Expr::DictComp(it) => {
                self.entry(Field::Body, it.key.as_deref(), &it.value);
                self.loops(&it.generators);
            }
            Expr::Await(ast::ExprAwait { value, .. })
            | Expr::YieldFrom(ast::ExprYieldFrom { value, .. })
            | Expr::Starred(ast::ExprStarred { value, .. }) => self.expression(Field::None, value),
            Expr::Yield(it) => self.expressions(Field::None, it.value.as_deref()),
            Expr::Compare(it) => self.expressions(Field::None, [&*it.left].into_iter().chain(&it.comparators)),
            Expr::Call(it) => self.call(it),
            Expr::Attribute(it) => {
                self.expression(Field::Object, &it.value);
                self.name(Field::Attribute, &it.attr);
            }
            Expr::Subscript(it) => {
                self.expression(Field::Value, &it.value);
                self.expressions(Field::Subscript, indexes(it));
            }
            Expr::Slice(it) => {
                self.expressions(
                    Field::None,
                    [&it.lower, &it.upper, &it.step].into_iter().filter_map(Option::as_deref),
                );
            }
            _ => {}
        }
    }

    /// `a or b or c` is `(a or b) or c`.
    fn boolean(&mut self, field: Field, operation: &ast::ExprBoolOp) {
        let Some((first, rest)) = operation.values.split_first() else { return };
        for position in 0..rest.len() {
            self.open(Kind::BooleanOperator, if position == 0 { field } else { Field::Left }, operation.start());
        }
        self.expression(Field::Left, first);
        for operand in rest {
            self.token(Field::Operator);
            self.expression(Field::Right, operand);
            self.close();
        }
    }

    /// `key: value`, or `**value`.
    fn entry(&mut self, field: Field, key: Option<&Expr>, value: &Expr) {
        if let Some(key) = key {
            self.open(Kind::Pair, field, self.outer_range(key).start());
            self.expression(Field::Key, key);
            self.expression(Field::Value, value);
        } else {
            self.eat(TokenKind::Lbrace);
            self.eat(TokenKind::Comma);
            self.open_here(Kind::DictionarySplat, field);
            self.expression(Field::None, value);
        }
        self.close();
    }

    fn loops(&mut self, loops: &[ast::Comprehension]) {
        for one in loops {
            self.open(Kind::ForInClause, Field::None, one.start());
            self.target(Field::Left, &one.target);
            self.expression(Field::Right, &one.iter);
            self.close();
            one.ifs.iter().for_each(|test| self.guard(Field::None, test));
        }
    }

    /// `if test`.
    pub(super) fn guard(&mut self, field: Field, test: &Expr) {
        self.open_here(Kind::IfClause, field);
        self.expression(Field::None, test);
        self.close();
    }

    fn call(&mut self, call: &ast::ExprCall) {
        self.expression(Field::Function, &call.func);
        match &*call.arguments.args {
            [only @ Expr::Generator(it)] if !it.parenthesized && call.arguments.keywords.is_empty() => {
                let range = call.arguments.range;
                self.node(Kind::GeneratorExpression, Field::Arguments, range, |out| out.parts_of_expression(only));
            }
            _ => self.arguments(Field::Arguments, &call.arguments),
        }
    }

    pub(super) fn arguments(&mut self, field: Field, arguments: &ast::Arguments) {
        self.node(Kind::ArgumentList, field, arguments.range, |out| {
            out.eat(TokenKind::Lpar);
            for argument in arguments.iter_source_order() {
                match argument {
                    ArgOrKeyword::Arg(value) => out.expression(Field::None, value),
                    ArgOrKeyword::Keyword(keyword) => out.keyword(keyword),
                }
            }
        });
    }

    fn keyword(&mut self, keyword: &ast::Keyword) {
        let (kind, value) = if keyword.arg.is_some() {
            (Kind::KeywordArgument, Field::Value)
        } else {
            (Kind::DictionarySplat, Field::None)
        };
        self.node(kind, Field::None, keyword.range, |out| {
            keyword.arg.iter().for_each(|name| out.name(Field::Name, name));
            out.expression(value, &keyword.value);
        });
    }
}
