//! Functions and classes, with their decorators and parameters.

use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{self as ast, AnyParameterRef};
use ruff_text_size::{Ranged, TextRange, TextSize};

use super::names::{Field, Kind};
use super::writer::Writer;

impl Writer<'_> {
    pub(super) fn function(&mut self, function: &ast::StmtFunctionDef) {
        self.decorated(Kind::FunctionDefinition, function.range, &function.decorator_list, |out| {
            out.name(Field::Name, &function.name);
            out.type_parameters(Field::TypeParameters, function.type_params.as_deref());
            out.parameters(Kind::Parameters, &function.parameters);
            function.returns.iter().for_each(|returns| out.annotation(Field::ReturnType, returns));
            out.block(Field::Body, &function.body);
        });
    }

    pub(super) fn class(&mut self, class: &ast::StmtClassDef) {
        self.decorated(Kind::ClassDefinition, class.range, &class.decorator_list, |out| {
            out.name(Field::Name, &class.name);
            out.type_parameters(Field::TypeParameters, class.type_params.as_deref());
            class.arguments.iter().for_each(|bases| out.arguments(Field::Superclasses, bases));
            out.block(Field::Body, &class.body);
        });
    }

    fn decorated(
        &mut self,
        kind: Kind,
        range: TextRange,
        decorators: &[ast::Decorator],
        inside: impl FnOnce(&mut Self),
    ) {
        if decorators.is_empty() {
            return self.node(kind, Field::None, range, inside);
        }
        self.node(Kind::DecoratedDefinition, Field::None, range, |out| {
            for decorator in decorators {
                let applied = &decorator.expression;
                out.node(Kind::Decorator, Field::None, decorator.range, |out| out.expression(Field::None, applied));
            }
            out.open_here(kind, Field::Definition);
            inside(out);
            out.close_at(range.end());
        });
    }

    pub(super) fn parameters(&mut self, kind: Kind, parameters: &ast::Parameters) {
        self.node(kind, Field::Parameters, parameters.range, |out| {
            for parameter in parameters.iter_source_order() {
                out.separators_before(parameter.start());
                out.parameter(parameter);
            }
            out.separators_before(parameters.end());
        });
    }

    /// The bare `/` and `*`.
    fn separators_before(&mut self, end: TextSize) {
        while let Some(token) = self.peek().filter(|token| token.start() < end) {
            match token.kind() {
                TokenKind::Slash => self.leaf(Kind::PositionalSeparator, Field::None, token.range()),
                TokenKind::Star => self.leaf(Kind::KeywordSeparator, Field::None, token.range()),
                _ => self.token(Field::None),
            }
        }
    }

    fn parameter(&mut self, parameter: AnyParameterRef<'_>) {
        let (annotation, default) = (parameter.annotation(), parameter.default());
        let whole = match (annotation, default) {
            (None, None) => None,
            (Some(_), None) => Some(Kind::TypedParameter),
            (None, Some(_)) => Some(Kind::DefaultParameter),
            (Some(_), Some(_)) => Some(Kind::TypedDefaultParameter),
        };
        if let Some(kind) = whole {
            self.open(kind, Field::None, parameter.start());
        }
        if parameter.is_variadic() {
            let takes_keywords = self.peek().is_some_and(|stars| stars.kind() == TokenKind::DoubleStar);
            self.open_here(
                if takes_keywords { Kind::DictionarySplatPattern } else { Kind::ListSplatPattern },
                Field::None,
            );
            self.name(Field::None, parameter.name());
            self.close();
        } else {
            self.name(if default.is_some() { Field::Name } else { Field::None }, parameter.name());
        }
        if let Some(annotation) = annotation {
            self.annotation(Field::Type, annotation);
        }
        self.expressions(Field::Value, default);
        if whole.is_some() {
            self.close();
        }
    }
}
