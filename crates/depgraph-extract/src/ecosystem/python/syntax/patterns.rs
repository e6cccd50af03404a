//! The cases of a `match`, and their patterns.

use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{self as ast, Expr, Pattern, PatternOrKeyword};
use ruff_text_size::Ranged;

use super::names::{Field, Kind};
use super::writer::Writer;

impl Writer<'_> {
    pub(super) fn cases(&mut self, statement: &ast::StmtMatch) {
        self.expression(Field::Subject, &statement.subject);
        let start = statement.cases.first().map_or(self.done, Ranged::start);
        self.open(Kind::Block, Field::Body, start);
        for case in &statement.cases {
            self.node(Kind::CaseClause, Field::Alternative, case.range, |out| {
                out.whole_pattern(Field::None, &case.pattern);
                case.guard.iter().for_each(|test| out.guard(Field::Guard, test));
                out.block(Field::Consequence, &case.body);
            });
        }
        self.close_block(start);
    }

    fn whole_pattern(&mut self, field: Field, pattern: &Pattern) {
        self.node(Kind::CasePattern, field, self.outer_range(pattern), |out| out.pattern(pattern));
    }

    fn pattern(&mut self, pattern: &Pattern) {
        let range = pattern.range();
        match pattern {
            Pattern::MatchValue(it) => self.value_pattern(Field::None, &it.value),
            Pattern::MatchSingleton(it) => {
                let kind = match it.value {
                    ast::Singleton::None => Kind::None,
                    ast::Singleton::True => Kind::True,
                    ast::Singleton::False => Kind::False,
                };
                self.leaf(kind, Field::None, range);
            }
            Pattern::MatchSequence(it) => self.node(Kind::ListPattern, Field::None, range, |out| {
                it.patterns.iter().for_each(|item| out.whole_pattern(Field::None, item));
            }),
            Pattern::MatchMapping(it) => self.node(Kind::DictPattern, Field::None, range, |out| {
                for (key, value) in it.keys.iter().zip(&it.patterns) {
                    out.value_pattern(Field::Key, key);
                    out.whole_pattern(Field::Value, value);
                }
                if let Some(rest) = &it.rest {
                    out.node(Kind::SplatPattern, Field::None, rest.range, |out| out.name(Field::None, rest));
                }
            }),
            Pattern::MatchClass(it) => self.node(Kind::ClassPattern, Field::None, range, |out| out.class_pattern(it)),
            Pattern::MatchStar(it) => self.node(Kind::SplatPattern, Field::None, range, |out| {
                it.name.iter().for_each(|name| out.name(Field::None, name));
            }),
            Pattern::MatchAs(it) => match (&it.pattern, &it.name) {
                (Some(inner), name) => self.node(Kind::AsPattern, Field::None, range, |out| {
                    out.whole_pattern(Field::None, inner);
                    if let Some(name) = name {
                        out.name(Field::None, name);
                    }
                }),
                (None, Some(name)) => self.dotted_name(Field::None, name.range),
                (None, None) => {
                    self.take_before(range.start());
                    self.token(Field::None);
                }
            },
            Pattern::MatchOr(it) => self.node(Kind::UnionPattern, Field::None, range, |out| {
                it.patterns.iter().for_each(|choice| out.pattern(choice));
            }),
        }
    }

    fn value_pattern(&mut self, field: Field, value: &Expr) {
        if value.is_attribute_expr() {
            self.dotted_name(field, value.range());
        } else {
            self.bare_expression(field, value);
        }
    }

    fn class_pattern(&mut self, pattern: &ast::PatternMatchClass) {
        self.dotted_name(Field::None, pattern.cls.range());
        self.eat(TokenKind::Lpar);
        for argument in pattern.arguments.iter_source_order() {
            match argument {
                PatternOrKeyword::Pattern(it) => self.whole_pattern(Field::None, it),
                PatternOrKeyword::Keyword(it) => self.node(Kind::CasePattern, Field::None, it.range, |out| {
                    out.node(Kind::KeywordPattern, Field::None, it.range, |out| {
                        out.name(Field::None, &it.attr);
                        out.pattern(&it.pattern);
                    });
                }),
            }
        }
    }
}
