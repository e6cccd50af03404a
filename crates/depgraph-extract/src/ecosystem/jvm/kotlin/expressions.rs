//! Uses of names, in types and in expressions.

use super::{Kind, Kotlin, Node, Receiver, Visit, declared_type, initialiser, unquoted};
use crate::ecosystem::jvm::interop::{self, PROPERTY};
use crate::ecosystem::managed::QUALIFIER;
use crate::facts::{ExprId, ExprKind, Role, Spaces, Span};
use crate::syntax::{self, Children};

/// A function, or a class whose constructor is called.
const CALLABLE: Spaces = Spaces::FUNCTION.union(Spaces::TYPE);

impl Kotlin<'_> {
    pub(super) fn identifier(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let span = unquoted(&self.code, node.span);
        let parent = node.ancestor(1)?;
        if matches!(self.code.text(node.span), "class" | "interface") && parent.kind != Kind::NavigationSuffix {
            self.misread = true;
            self.code.unparsed(node.span.start);
        }
        let position = node.earlier(0).len();
        let is_name = || node.earlier(0).kind(Kind::Identifier).is_none();
        match parent.kind {
            Kind::Function | Kind::EnumEntry => {
                let name = self.code.word(span);
                self.code.set_name(name, span.start);
                None
            }
            Kind::Variable => {
                let owner = node.ancestor(2)?.span;
                if self.code.current().is_some_and(|property| property.span == owner) {
                    let name = self.code.word(span);
                    self.code.set_name(name, span.start);
                }
                None
            }
            Kind::ClassParameter if is_name() => None,
            Kind::Parameter | Kind::Catch | Kind::NavigationSuffix | Kind::Reference => None,
            Kind::String if self.code.text(span) == "this" => None,
            Kind::Infix if position == 1 => None,
            Kind::Argument if self.is_keyword(node.span) => None,
            // What did not parse may be a declaration as well as a use, but a name with a capital is likely a type.
            _ if parent.raw.is_error() && !self.code.is_capitalised(span) => None,
            _ => Some(self.bare_name(span, self.is_called(node, 0))),
        }
    }

    pub(super) fn is_keyword(&self, name: Span) -> bool {
        let after = self.code.after(name);
        after.starts_with('=') && !after.starts_with("==")
    }

    /// Whether the expression `up` levels above `node`, which ends with it, is called. The grammar may hang the
    /// arguments of `a + f<T>()` on the sum, so the text counts too.
    fn is_called(&self, node: &Visit<'_, '_>, up: usize) -> bool {
        node.ancestor(up + 1).is_some_and(|parent| parent.kind == Kind::Call)
            || match self.code.source.as_bytes().get(node.span.end as usize..).unwrap_or_default() {
                [b'(', ..] => node.parent_kind() != Some(Kind::String),
                [b'<', next, ..] => next.is_ascii_uppercase() && !self.code.is_capitalised(node.span),
                _ => false,
            }
    }

    fn spaces(&self, name: Span, called: bool) -> Spaces {
        match (called, self.code.is_capitalised(name)) {
            (true, true) => CALLABLE,
            (true, false) => Spaces::FUNCTION,
            // What a dot follows may be a package.
            (false, is_capitalised) if is_capitalised || self.code.after(name).starts_with('.') => QUALIFIER | PROPERTY,
            (false, _) => Spaces::VALUE | PROPERTY,
        }
    }

    fn bare_name(&mut self, span: Span, called: bool) -> ExprId {
        let spaces = self.spaces(span, called);
        let mut name = self.code.name(span, spaces);
        if self.code.is_capitalised(span) {
            return name;
        }
        let key = self.code.word(span);
        let is_local = self.code.scope_of_local(key).is_some();
        if let Some(receiver) = self.implicit_receiver().filter(|_| called || !is_local) {
            let member = self.code.member(receiver, span, spaces);
            name = self.code.first_of(name, member);
        }
        // What is called may be a value that has `invoke`.
        if called && (is_local || self.properties.contains(&key)) {
            self.code.set_role(name, Role::Call);
            let value = self.code.name(span, Spaces::VALUE);
            name = self.code.first_of(name, value);
        }
        name
    }

    pub(super) fn member(&mut self, of: ExprId, name: Span, called: bool) -> ExprId {
        let name = unquoted(&self.code, name);
        let spaces = self.spaces(name, called);
        if self.code.is_capitalised(name) {
            return self.code.member(of, name, spaces);
        }
        let key = self.code.word(name);
        self.code.member_or_extension(of, key, name.start, spaces)
    }

    /// The span of the name in a navigation suffix, which its value cannot carry.
    fn suffix_name(suffix: &Node<'_>) -> Option<Span> {
        let name = suffix.raw.children().last()?;
        (super::GRAMMAR.kind(name) == Kind::Identifier).then(|| syntax::span(name))
    }

    /// The member that the suffix at `node` takes of what comes before it.
    fn navigate(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let of = node.earlier(0).last()?.expr();
        let name = Self::suffix_name(node)?;
        let is_reference = self.code.text(node.span).starts_with("::");
        let member = self.member(of, name, is_reference || self.is_called(node, 1));
        if is_reference {
            let property = self.member(of, name, false);
            return Some(self.bound_reference(member, property, name.start));
        }
        if node.ancestor(1).is_some_and(|parent| parent.kind == Kind::Assignable && parent.span.end == node.span.end) {
            let setter = self.code.builder.intern(interop::accessor_name("set", name.of(self.code.source)));
            let setter = self.code.push(ExprKind::Member(of, setter, interop::METHOD), name.start);
            let field = self.code.member(of, name, Spaces::VALUE);
            self.code.first_of(setter, field);
        }
        Some(member)
    }

    fn user_type(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let (mut path, mut name) = (None, Span::default());
        for part in node.children().iter().filter(|child| child.kind == Kind::TypeName) {
            name = unquoted(&self.code, part.span);
            path = Some(match path {
                Some(of) => self.code.member(of, name, Spaces::TYPE),
                None => self.code.name(name, Spaces::TYPE),
            });
        }
        let is_generic = node.children().last()?.kind == Kind::TypeArguments;
        // A smart cast may make anything of `Any`.
        let path = path.filter(|_| self.code.text(name) != "Any")?;
        Some(if is_generic { self.code.with_type_arguments(path) } else { path })
    }

    /// The receiver, if there is one, comes after the parameters.
    fn function_type(&mut self, children: &[Node<'_>]) -> Option<ExprId> {
        let list = children.kind(Kind::FunctionTypeParameters)?.value?;
        let ExprKind::Tuple(list) = self.code.facts.expr(list).kind else { return None };
        let mut parameters = self.code.facts.list(list).to_vec();
        if let Some(receiver) = children.kind(Kind::Receiver) {
            parameters.push(self.code.standard_type("[receiver]", &[receiver.expr()]));
        }
        Some(self.code.function_type(&parameters, children.last()?.expr()))
    }

    /// `Type::member`, `value::member` and `::function`.
    fn reference(&mut self, children: &[Node<'_>]) -> Option<ExprId> {
        let of = children.kind(Kind::TypeName).map(|of| self.code.name(of.span, QUALIFIER));
        let name = children.kind(Kind::Identifier).map(|name| unquoted(&self.code, name.span))?;
        let Some(of) = of else { return Some(self.code.name(name, CALLABLE | Spaces::VALUE)) };
        let key = self.code.word(name);
        let property = self.code.member(of, name, Spaces::VALUE);
        let function = self.code.member_or_extension(of, key, name.start, Spaces::FUNCTION);
        Some(self.bound_reference(function, property, name.start))
    }

    /// A function that gives what the `function` returns, or else what the `property` of that name holds.
    fn bound_reference(&mut self, function: ExprId, property: ExprId, at: u32) -> ExprId {
        let (function, property) = (self.code.method_reference(function, at), self.code.lambda(&[], property));
        self.code.derived(ExprKind::Otherwise(function, property))
    }

    fn this(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        if let Some(label) = node.children().kind(Kind::TypeName) {
            let class = self.code.is_capitalised(label.span).then(|| self.code.name(label.span, Spaces::TYPE));
            return self.code.instance(class);
        }
        let (mut values, declared) = self.receivers_in_sight();
        // That of `apply` and `run` is certain, and hides the rest. Any other lambda may have none.
        match values.iter().position(|&value| matches!(self.code.facts.expr(value).kind, ExprKind::Stored(_))) {
            Some(certain) => values.truncate(certain + 1),
            None => values.extend(match declared {
                Some(Receiver::Class) => Some(self.code.self_value()),
                Some(Receiver::Extended(ty)) => Some(self.code.instance_of(ty)),
                _ => None,
            }),
        }
        Some(self.code.any_of(values))
    }

    pub(super) fn expression(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let children = node.children();
        match node.kind {
            Kind::Navigation | Kind::Index | Kind::Statements | Kind::WhenEntry | Kind::Catch => children.last()?.value,
            Kind::Branch => Some(match children.last() {
                Some(last) => last.value?,
                None => self.code.null(),
            }),
            Kind::NavigationSuffix => self.navigate(node),
            Kind::Parenthesized => children.first()?.value,
            Kind::Elvis => Some(self.code.any_of(children.iter().map(Node::expr))),
            Kind::If | Kind::When | Kind::Try => {
                let is_branch = |child: &&Node<'_>| {
                    matches!(child.kind, Kind::Branch | Kind::WhenEntry | Kind::Statements | Kind::Catch)
                };
                Some(self.code.any_of(children.iter().filter(is_branch).map(Node::expr)))
            }
            Kind::Jump => {
                if self.code.text(node.span).starts_with("return") {
                    self.code.returns(children.last().map_or(ExprId::OPAQUE, Node::expr));
                }
                Some(self.code.null())
            }
            Kind::Body => initialiser(children)?.value,
            Kind::WhenSubject => self.when_subject(node),
            Kind::Cast => self.cast(node),
            Kind::String => Some(self.code.standard_value("String", &[])),
            Kind::Literal => Some(self.code.builtin()),
            Kind::Null => Some(self.code.null()),
            Kind::This => self.this(node),
            Kind::Super => Some(self.code.super_value()),
            Kind::Reference => self.reference(children),
            Kind::Call | Kind::Arguments | Kind::Argument | Kind::TrailingLambda | Kind::Infix => {
                self.part_of_call(node)
            }
            Kind::TypeTest => self.when_type_test(node),
            Kind::Check if children.kind(Kind::Is).is_some() => self.type_check(node),
            Kind::Check
            | Kind::Binary
            | Kind::Unary
            | Kind::IndexSuffix
            | Kind::Assignable
            | Kind::Assignment
            | Kind::Delegate => self.operation(node),
            _ => self.type_expression(node),
        }
    }

    fn type_expression(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let children = node.children();
        match node.kind {
            Kind::UserType => self.user_type(node),
            Kind::TypeName if node.ancestor(1)?.raw.is_error() => Some(self.code.name(node.span, Spaces::TYPE)),
            Kind::TypeWrapper if children.is_empty() && self.code.text(node.span) == "*" => Some(self.code.null()),
            Kind::TypeWrapper
            | Kind::Variable
            | Kind::Parameter
            | Kind::Receiver
            | Kind::Construction
            | Kind::ExplicitDelegation => declared_type(children)?.value,
            Kind::FunctionType => self.function_type(children),
            Kind::FunctionTypeParameters => {
                let parameters = children.iter().filter(|child| child.kind.is_type() || child.kind == Kind::Parameter);
                Some(self.code.tuple(&parameters.map(Node::expr).collect::<Vec<_>>()))
            }
            Kind::TypeArguments => {
                self.code.type_arguments = children.iter().map(Node::expr).collect();
                if node.parent_kind() == Some(Kind::CallSuffix) {
                    let callee = self.code.calls.last()?.callee;
                    self.code.calls.last_mut()?.callee = self.code.with_type_arguments(callee);
                }
                None
            }
            _ => None,
        }
    }
}
