//! Uses of names, and the values of expressions.

use super::lower::{CONSTANT, Field, Kind, Lowering, Node, Visit};
use crate::facts::{ExprId, ExprKind, Operator, Role, Spaces};
use crate::syntax::Children;

fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && text.chars().all(|next| next.is_alphanumeric() || next == '_')
}

impl<'t> Lowering<'t> {
    pub(super) fn expression(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let children = node.children();
        match node.kind {
            Kind::Name => self.name(node),
            Kind::Variable => self.variable(node),
            Kind::RelativeScope | Kind::Primitive => Some(self.class(self.builder.text(node.span), node.span.start)),
            Kind::Literal | Kind::Template => Some(self.builder.builtin()),
            Kind::String => Some(self.string(node)),
            Kind::Null => Some(self.builder.null()),
            Kind::Match => Some(self.builder.any_of(children.iter().map(Node::expr))),
            Kind::NamedType | Kind::Transparent | Kind::Reference | Kind::MatchExpression => children.last()?.value,
            Kind::AnonymousClass => children.value(Field::Body),
            Kind::Types | Kind::Bases => {
                children.iter().map(Node::expr).reduce(|earlier, last| self.builder.either(earlier, last))
            }
            Kind::New if self.builder.text(node.span).get("new".len()..).is_some_and(is_variable) => {
                self.builder.facts.computed_classes.push(node.span.start);
                self.call(node)
            }
            Kind::Call | Kind::New | Kind::Attribute | Kind::MethodCall => self.call(node),
            Kind::Access | Kind::StaticAccess => self.member(node.kind, children, Spaces::VALUE),
            Kind::ConstantAccess => self.class_constant(children),
            Kind::Assignment | Kind::Update => self.assignment(node),
            Kind::Binary if children.kind(Kind::InstanceOf).is_some() => self.narrow(node).and(None),
            Kind::Binary if children.kind(Kind::Coalesce).is_some() => {
                Some(self.builder.either(children.value(Field::Left)?, children.value(Field::Right)?))
            }
            Kind::Conditional => {
                let chosen = children.field(Field::Body).or(children.field(Field::Condition))?.value?;
                Some(self.builder.either(chosen, children.value(Field::Alternative)?))
            }
            Kind::Subscript => {
                Some(self.builder.operate_at(Operator::Index, children.first()?.value?, node.span.end - 1))
            }
            Kind::Array => self.callable_pair(children),
            _ => None,
        }
    }

    fn name(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let (text, is_first) = (self.builder.text(node.span), node.earlier(0).is_empty());
        let spaces = match (node.parent_kind()?, node.field) {
            (_, Field::Name) | (Kind::UseClause | Kind::Hook, _) => return None,
            (Kind::Constant, _) if is_first => return None,
            (Kind::ConstantAccess, _) if !is_first => return None,
            (
                Kind::NamedType | Kind::Bases | Kind::TraitUse | Kind::Attribute | Kind::New | Kind::ConstantAccess,
                _,
            )
            | (_, Field::Receiver) => Spaces::TYPE,
            (Kind::Binary, _) if node.earlier(0).kind(Kind::InstanceOf).is_some() => Spaces::TYPE,
            (_, Field::Function) => Spaces::FUNCTION,
            _ => CONSTANT,
        };
        Some(if spaces == Spaces::TYPE {
            self.class(text, node.span.start)
        } else {
            self.resolve(text, node.span.start, spaces)
        })
    }

    /// The member that the `parts` of a node of this kind name.
    pub(super) fn member(&mut self, kind: Kind, parts: &[Node<'_>], spaces: Spaces) -> Option<ExprId> {
        let (receiver, name) = (parts.field(Field::Receiver)?, parts.field(Field::Name)?);
        let is_literal = name.kind == if kind == Kind::StaticAccess { Kind::Variable } else { Kind::Name };
        is_literal.then(|| self.builder.member(receiver.expr(), self.variable_name(name.span), spaces))
    }

    fn class_constant(&mut self, children: &[Node<'_>]) -> Option<ExprId> {
        let [class, name] = children else { return None };
        if self.builder.text(name.span).eq_ignore_ascii_case("class") {
            return class.value;
        }
        is_identifier(self.builder.text(name.span)).then(|| self.builder.member(class.expr(), name.span, CONSTANT))
    }

    /// A string may name a class, or a function that is passed as a callback.
    fn string(&mut self, node: &Visit<'_, '_>) -> ExprId {
        let text = self.builder.text(node.span).trim_matches('\'');
        if text.contains('\\') && text.split('\\').filter(|part| !part.is_empty()).all(is_identifier) {
            self.class_in_string(text, node.span.start);
        } else if node.parent_kind() == Some(Kind::Argument) && is_identifier(text) {
            let is_provider = node.ancestor(3).is_some_and(|around| around.kind == Kind::Attribute);
            if is_provider {
                self.method_in_string(text, node.span.start);
            } else if text.contains('_') {
                let function = self.resolve(text, node.span.start + 1, Spaces::FUNCTION);
                self.builder.set_role(function, Role::String);
            }
        }
        self.builder.builtin()
    }

    pub(super) fn method_in_string(&mut self, name: &'t str, at: u32) {
        let method = ExprKind::Member(self.builder.self_type(), self.builder.intern(name), Spaces::FUNCTION);
        self.builder.push_as(method, at, Role::String);
    }

    /// `[$object, 'method']` and `[A::class, 'method']`.
    fn callable_pair(&mut self, items: &[Node<'_>]) -> Option<ExprId> {
        let [receiver, name] = items else { return None };
        let text = self.builder.text(name.span).strip_prefix(['\'', '"'])?.strip_suffix(['\'', '"'])?;
        let receiver = receiver.value.filter(|&value| self.builder.facts.expr(value).kind != ExprKind::Builtin)?;
        if is_identifier(text) {
            let method = ExprKind::Member(receiver, self.builder.intern(text), Spaces::FUNCTION);
            self.builder.push_as(method, name.span.start, Role::String);
        }
        None
    }
}

/// Whether the class after `new` is a variable, or an expression in brackets.
fn is_variable(class: &str) -> bool {
    class.trim_start().starts_with(['$', '('])
}
