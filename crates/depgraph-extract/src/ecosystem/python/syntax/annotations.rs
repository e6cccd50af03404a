//! Annotations, type parameters and aliases.

use ruff_python_ast::{self as ast, Expr, TypeParam};
use ruff_text_size::Ranged;

use super::expressions::indexes;
use super::names::{Field, Kind};
use super::writer::Writer;

impl Writer<'_> {
    pub(super) fn annotation(&mut self, field: Field, annotation: &Expr) {
        let range = self.outer_range(annotation);
        self.node(Kind::Type, field, range, |out| match annotation {
            Expr::Subscript(it) if it.value.is_name_expr() => {
                out.node(Kind::GenericType, Field::None, it.range, |out| {
                    out.expression(Field::None, &it.value);
                    out.open_here(Kind::TypeParameter, Field::None);
                    for argument in indexes(it) {
                        out.annotation(Field::None, argument);
                    }
                    out.close_at(it.end());
                });
            }
            Expr::BinOp(it) if it.op.is_bit_or() => out.node(Kind::UnionType, Field::None, it.range, |out| {
                out.annotation(Field::None, &it.left);
                out.annotation(Field::None, &it.right);
            }),
            _ => out.expression(Field::None, annotation),
        });
    }

    pub(super) fn type_parameters(&mut self, field: Field, parameters: Option<&ast::TypeParams>) {
        let Some(parameters) = parameters else { return };
        self.node(Kind::TypeParameter, field, parameters.range, |out| {
            parameters.iter().for_each(|parameter| out.type_parameter(parameter));
        });
    }

    fn type_parameter(&mut self, parameter: &TypeParam) {
        let name = parameter.name();
        self.open(Kind::Type, Field::None, name.start());
        if let TypeParam::TypeVar(ast::TypeParamTypeVar { bound: Some(bound), .. }) = parameter {
            self.open(Kind::ConstrainedType, Field::None, name.start());
            self.node(Kind::Type, Field::None, name.range, |out| out.name(Field::None, name));
            self.annotation(Field::None, bound);
            self.close();
        } else {
            self.name(Field::None, name);
        }
        self.close();
        if let Some(default) = parameter.default() {
            self.open_here(Kind::DefaultType, Field::None);
            self.annotation(Field::None, default);
            self.close();
        }
    }

    pub(super) fn type_alias(&mut self, alias: &ast::StmtTypeAlias) {
        self.open(Kind::Type, Field::Left, alias.name.start());
        if alias.type_params.is_some() {
            self.open(Kind::GenericType, Field::None, alias.name.start());
            self.expression(Field::None, &alias.name);
            self.type_parameters(Field::None, alias.type_params.as_deref());
            self.close();
        } else {
            self.expression(Field::None, &alias.name);
        }
        self.close();
        self.annotation(Field::Right, &alias.value);
    }
}
