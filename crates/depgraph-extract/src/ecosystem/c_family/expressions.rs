//! Uses of names, in expressions and in types.

use super::lower::{Field, Kind, Lowering, Node, Visit};
use crate::facts::{ExprId, ExprKind, Limit, Operator, Role, ScopeId, Spaces, Span};
use crate::syntax::Children;

const EITHER: Spaces = Spaces::VALUE.union(Spaces::TYPE);

impl Lowering<'_> {
    pub(super) fn expression(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let children = node.children();
        match node.kind {
            Kind::Identifier | Kind::TypeName | Kind::NamespaceName | Kind::FieldName => self.identifier(node),
            Kind::Number if self.is_cpp => Some(self.builder.standard_value("[number]", &[])),
            Kind::Number | Kind::Literal | Kind::Primitive => Some(self.builder.builtin()),
            Kind::Null => Some(self.builder.null()),
            Kind::Decltype => Some(self.builder.type_of(children.last()?.value?)),
            Kind::Operation => self.operation(node),
            Kind::IndexDesignator => Some(self.builder.operate(Operator::Iterate, self.designated(node.earlier(0)))),
            Kind::This => Some(self.builder.self_value()),
            Kind::Qualified => children.value(Field::Name),
            Kind::Template => self.template(children),
            Kind::TypeDescriptor => children.value(Field::Type),
            Kind::InitDeclarator => children.value(Field::Value),
            Kind::Member => children.value(Field::Member),
            Kind::Transparent | Kind::NamespacePath | Kind::FieldDesignator => children.last()?.value,
            Kind::TemplateArguments => {
                self.type_arguments = children.iter().map(Node::expr).collect();
                None
            }
            Kind::Bases => {
                let bases = children.iter().filter_map(|base| base.value).filter(|&base| self.is_path(base));
                bases.collect::<Vec<_>>().into_iter().reduce(|earlier, last| self.builder.either(earlier, last))
            }
            Kind::CompoundLiteral if self.is_cpp && children.first()?.kind != Kind::TypeDescriptor => {
                self.construct(children.value(Field::Type)?, node.span, children.field(Field::Value))
            }
            Kind::Cast | Kind::CompoundLiteral => {
                Some(self.builder.push(ExprKind::Instance(children.value(Field::Type)?), 0))
            }
            Kind::Subscript => Some(self.builder.operate_at(
                Operator::Index,
                children.value(Field::Argument)?,
                children.last()?.span.start,
            )),
            Kind::Conditional => {
                Some(self.builder.either(children.value(Field::Consequence)?, children.value(Field::Alternative)?))
            }
            Kind::Call => self.call(node),
            Kind::New => self.construct(children.value(Field::Type)?, node.span, children.field(Field::Arguments)),
            _ => None,
        }
    }

    pub(super) fn is_path(&self, expr: ExprId) -> bool {
        matches!(self.named(expr), ExprKind::Name(..) | ExprKind::Member(..))
    }

    /// The expression without its template arguments.
    pub(super) fn named(&self, expr: ExprId) -> ExprKind {
        self.builder.facts.expr(self.builder.facts.without_type_arguments(expr)).kind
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
                let receiver = node.earlier(up).first().map_or(ExprId::OPAQUE, |of| self.receiver(of, node.span));
                return Some(self.builder.member(receiver, node.span, Spaces::VALUE));
            }
            (_, Kind::FieldDesignator) => {
                return Some(self.builder.member(self.designated(node.earlier(1)), node.span, Spaces::VALUE));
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

    /// What `of.member` or `of->member` asks for the member.
    fn receiver(&mut self, of: &Node<'_>, member: Span) -> ExprId {
        let is_arrow = self.builder.text(Span { start: of.span.end, end: member.start }).contains("->");
        if is_arrow { self.pointee(of, member.start) } else { of.expr() }
    }

    fn template(&mut self, children: &[Node<'_>]) -> Option<ExprId> {
        let (name, arguments) = (children.field(Field::Name)?, std::mem::take(&mut self.type_arguments));
        match self.builder.text(name.span) {
            text if text.ends_with("_cast") => Some(self.builder.push(ExprKind::Instance(*arguments.first()?), 0)),
            // It converts to what it refers to.
            "reference_wrapper" => arguments.first().map(|&referred| self.builder.either(referred, ExprId::OPAQUE)),
            _ => Some(self.builder.applied(name.value?, &arguments)),
        }
    }
}
