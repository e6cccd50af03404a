//! Uses of names, in expressions and in types.

use super::annotations::is_macro_like;
use super::lower::{Field, Kind, Lowering, Node, Visit};
use super::standard::{self, Wrapper};
use crate::facts::{Arguments, ExprId, ExprKind, Limit, Operator, Role, ScopeId, Spaces};
use crate::syntax::{self, Children};

const EITHER: Spaces = Spaces::VALUE.union(Spaces::TYPE);

impl Lowering<'_> {
    pub(super) fn expression(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let children = node.children();
        match node.kind {
            Kind::Identifier | Kind::TypeName | Kind::NamespaceName | Kind::FieldName => self.identifier(node),
            Kind::Literal | Kind::Primitive => Some(self.builder.builtin()),
            Kind::This => Some(self.builder.self_value()),
            Kind::Qualified => children.value(Field::Name),
            Kind::Template => self.template(children),
            Kind::TypeDescriptor => children.value(Field::Type),
            Kind::InitDeclarator => children.field(Field::Value).filter(|value| value.kind != Kind::Arguments)?.value,
            Kind::Member => children.value(Field::Member),
            Kind::Transparent | Kind::NamespacePath => children.last()?.value,
            Kind::TemplateArguments => {
                let is_map = node.earlier(0).first().and_then(|name| self.wrapper(name)) == Some(Wrapper::Map);
                children.get(usize::from(is_map))?.value
            }
            Kind::Bases => {
                let bases = children.iter().filter_map(|base| base.value).filter(|&base| self.is_path(base));
                bases.collect::<Vec<_>>().into_iter().reduce(|earlier, last| self.builder.either(earlier, last))
            }
            Kind::Cast | Kind::CompoundLiteral => {
                Some(self.builder.push(ExprKind::Instance(children.value(Field::Type)?), 0))
            }
            Kind::Subscript => Some(self.builder.operate(Operator::Index, children.value(Field::Argument)?)),
            Kind::Conditional => {
                Some(self.builder.either(children.value(Field::Consequence)?, children.value(Field::Alternative)?))
            }
            Kind::Call => self.call(node),
            Kind::New => {
                let class = children.value(Field::Type).filter(|&class| self.is_path(class))?;
                Some(self.builder.call(class, node.span, Arguments { open: true, ..Arguments::default() }))
            }
            _ => None,
        }
    }

    pub(super) fn is_path(&self, expr: ExprId) -> bool {
        matches!(self.builder.facts.expr(expr).kind, ExprKind::Name(..) | ExprKind::Member(..))
    }

    /// How far above a name the node stands that is the name with its template arguments.
    fn template_depth(node: &Visit<'_, '_>) -> usize {
        usize::from(node.field == Field::Name && node.parent_kind() == Some(Kind::Template))
    }

    /// The value of the `a::b` before the `c` of `a::b::c`, which nests to the right.
    pub(super) fn qualifier(node: &Visit<'_, '_>) -> Option<ExprId> {
        Self::qualified_at(node).and_then(|up| Some(node.earlier(up).field(Field::Scope)?.expr()))
    }

    /// The level at which `node` is, or starts, what follows a `::`.
    fn qualified_at(node: &Visit<'_, '_>) -> Option<usize> {
        let follows = |up: usize| {
            node.ancestor(up).is_some_and(|part| part.field == Field::Name)
                && node.ancestor(up + 1).is_some_and(|around| around.kind == Kind::Qualified)
        };
        let up = Self::template_depth(node);
        let up = up + usize::from(node.ancestor(up)?.field == Field::Scope);
        follows(up).then_some(up)
    }

    fn identifier(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let up = Self::template_depth(node);
        let (whole, parent) = (node.ancestor(up)?, node.ancestor(up + 1)?);
        let is_name = whole.field == Field::Name;
        let spaces = match (node.kind, parent.kind) {
            (_, Kind::Enumerator | Kind::NamedType | Kind::Namespace | Kind::NamespaceAlias) if is_name => return None,
            (_, Kind::Record | Kind::Enum) if is_name && up == 0 && parent.span.end > node.span.end => return None,
            (_, Kind::Bindings) => return None,
            (_, Kind::TypeParameter) if node.earlier(0).kind(Kind::TypeName).is_none() => return None,
            (_, Kind::NamespacePath) => return self.namespace_part(node),
            (_, Kind::Member) if whole.field == Field::Member => {
                let receiver = node.earlier(up).first().map_or(ExprId::OPAQUE, Node::expr);
                return Some(self.builder.member(receiver, node.span, Spaces::VALUE));
            }
            // A variable reads as a type in `sizeof(a)`, `f<a>` and a local `A b(a)`.
            (Kind::FieldName, Kind::MemberInitializer | Kind::Qualified) | (Kind::TypeName, Kind::TypeDescriptor) => {
                EITHER
            }
            (Kind::FieldName, _) => return Some(self.builder.member(ExprId::OPAQUE, node.span, Spaces::VALUE)),
            (Kind::TypeName, Kind::Parameter) if self.blocks > 0 && parent.span == node.span => EITHER,
            (Kind::TypeName | Kind::NamespaceName, _) => Spaces::TYPE,
            _ if self.is_cpp => EITHER,
            _ => Spaces::VALUE,
        };
        let expr = match Self::qualified_at(node).map(|_| Self::qualifier(node)) {
            Some(Some(qualifier)) => self.builder.member(qualifier, node.span, spaces),
            Some(None) => {
                let global = ExprKind::Name(self.builder.word(node.span), ScopeId::FILE, spaces);
                self.builder.push(global, node.span.start)
            }
            None => self.builder.name(node.span, spaces),
        };
        if node.kind == Kind::TypeName {
            self.builder.set_role(expr, Role::Type);
        }
        Some(expr)
    }

    /// A part of the `b::c` in `namespace a = b::c;`.
    fn namespace_part(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let mut around = (1..=Limit::PathParts.most()).filter_map(|up| node.ancestor(up));
        let Some(outside) = around.find(|one| one.kind != Kind::NamespacePath) else {
            self.builder.reached(Limit::PathParts);
            return None;
        };
        if outside.kind != Kind::NamespaceAlias {
            return None;
        }
        let is_nested = node.ancestor(2).is_some_and(|around| around.kind == Kind::NamespacePath);
        let before = node.earlier(0).last().or_else(|| node.earlier(1).last().filter(|_| is_nested));
        Some(match before {
            Some(before) => self.builder.member(before.expr(), node.span, Spaces::TYPE),
            None => self.builder.name(node.span, Spaces::TYPE),
        })
    }

    fn wrapper(&self, name: &Node<'_>) -> Option<Wrapper> {
        standard::wrapper(self.builder.text(name.span))
    }

    fn template(&mut self, children: &[Node<'_>]) -> Option<ExprId> {
        let name = children.field(Field::Name)?;
        let argument = children.value(Field::Arguments);
        let text = self.builder.text(name.span);
        match self.wrapper(name) {
            Some(Wrapper::Pointer) => argument,
            Some(_) => Some(self.builder.standard_type("[container]", &[argument.unwrap_or(ExprId::OPAQUE)])),
            None if matches!(text, "make_unique" | "make_shared") => argument,
            None if text.ends_with("_cast") => Some(self.builder.push(ExprKind::Instance(argument?), 0)),
            None => name.value,
        }
    }

    fn call(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let function = node.children().field(Field::Function)?;
        let callee = function.value?;
        match self.builder.facts.expr(callee).kind {
            ExprKind::Instance(_) if matches!(function.kind, Kind::Template | Kind::Qualified) => return Some(callee),
            ExprKind::Name(..) | ExprKind::Member(..) => {}
            _ => return None,
        }
        let list = node.children().field(Field::Arguments)?.raw;
        let mut arguments = Arguments { open: list.has_error(), ..Arguments::default() };
        for argument in list.named_children(&mut list.walk()).filter(|argument| !argument.is_extra()) {
            arguments.positional += 1;
            arguments.open |= self.may_be_several(argument);
        }
        Some(self.builder.call(callee, node.span, arguments))
    }

    /// A pack, or a macro that may expand to a list.
    fn may_be_several(&self, argument: tree_sitter::Node<'_>) -> bool {
        let head = match self.grammar.kind(argument) {
            Kind::Expansion => return true,
            Kind::Identifier => Some(argument),
            Kind::Call => argument.child(0),
            _ => None,
        };
        head.map(|head| self.builder.text(syntax::span(head))).is_some_and(|word| word != "NULL" && is_macro_like(word))
    }
}
