//! Uses of names, in types and in expressions.

use super::{Kind, Kotlin, Node, Receiver, Visit, declarations, declared_type, initialiser, unquoted};
use crate::ecosystem::jvm::interop::{self, PROPERTY};
use crate::ecosystem::managed::QUALIFIER;
use crate::facts::{Arguments, ExprId, ExprKind, Spaces, Span};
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

    fn is_keyword(&self, name: Span) -> bool {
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
        let name = self.code.name(span, spaces);
        match self.receivers.last() {
            Some(&(_, Receiver::Lambda(receiver))) if !self.code.is_capitalised(span) => {
                let member = self.code.member(receiver, span, spaces);
                // The receiver is the innermost scope, but only a known one can be said to have the member.
                self.code.first_of(name, member)
            }
            _ => name,
        }
    }

    fn member(&mut self, of: ExprId, name: Span, called: bool) -> ExprId {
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
        let name = suffix.raw.child(suffix.raw.child_count().checked_sub(1)?)?;
        (super::GRAMMAR.kind(name) == Kind::Identifier).then(|| syntax::span(name))
    }

    /// The member that the suffix at `node` takes of what comes before it.
    fn navigate(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let of = node.earlier(0).last()?.expr();
        let name = Self::suffix_name(node)?;
        let is_reference = self.code.text(node.span).starts_with("::");
        let member = self.member(of, name, is_reference || self.is_called(node, 1));
        if is_reference {
            self.member(of, name, false);
            return None;
        }
        if node.ancestor(1).is_some_and(|parent| parent.kind == Kind::Assignable && parent.span.end == node.span.end) {
            let setter = self.code.builder.intern(interop::accessor_name("set", name.of(self.code.source)));
            let setter = self.code.push(ExprKind::Member(of, setter, interop::METHOD), name.start);
            let field = self.code.member(of, name, Spaces::VALUE);
            self.code.first_of(setter, field);
        }
        Some(member)
    }

    /// The arguments of the list among `children`, if there is one.
    pub(super) fn take_arguments(&mut self, children: &[Node<'_>]) -> Arguments {
        children.kind(Kind::Arguments).and_then(|_| self.arguments.pop()).unwrap_or_default()
    }

    fn count_arguments(&mut self, node: &Visit<'_, '_>) {
        if declarations::is_supertype_call(node) {
            self.code.close();
        }
        let mut arguments = Arguments { open: node.raw.has_error(), ..Arguments::default() };
        for argument in node.children().iter().filter(|child| child.kind == Kind::Argument) {
            let text = self.code.text(argument.span);
            let name = text.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || b"_`".contains(&byte)).count();
            let name = Span { end: argument.span.start + name as u32, ..argument.span };
            if self.is_keyword(name) {
                arguments.keywords.push(self.word(name));
            } else {
                // After a named argument, a position no longer tells which parameter is filled.
                arguments.open |= text.starts_with('*') || !arguments.keywords.is_empty();
                arguments.positional += 1;
            }
        }
        // A trailing lambda fills the last parameter, whatever lies between.
        arguments.open |= self.code.after(node.span).starts_with('{') && node.parent_kind() == Some(Kind::CallSuffix);
        self.arguments.push(arguments);
    }

    fn call(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let arguments = self.arguments.pop().unwrap_or_default();
        let callee = node.children().first()?;
        if callee.kind == Kind::Call && self.code.after(callee.span).starts_with('{') {
            return callee.value;
        }
        let call = self.code.call(callee.value?, node.span, arguments);
        Some(match self.code.member_parts(callee.expr()) {
            Some((receiver, "apply" | "also" | "takeIf" | "takeUnless" | "copy")) => {
                let same = self.code.push(ExprKind::Stored(receiver), 0);
                self.code.push(ExprKind::Otherwise(call, same), 0)
            }
            Some((receiver, method)) => self.code.result(call, receiver, method),
            None => call,
        })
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
        let (name, argument) = (self.code.text(name), node.children().last()?.value);
        if name == "Any" { None } else { Some(self.code.generic(path?, name, argument)) }
    }

    /// `Type::member`, `value::member` and `::function`.
    fn reference(&mut self, children: &[Node<'_>]) {
        let of = children.kind(Kind::TypeName).map(|of| self.code.name(of.span, QUALIFIER));
        let Some(name) = children.kind(Kind::Identifier).map(|name| unquoted(&self.code, name.span)) else { return };
        if let Some(of) = of {
            let key = self.code.word(name);
            let property = self.code.member(of, name, Spaces::VALUE);
            let function = self.code.member_or_extension(of, key, name.start, Spaces::FUNCTION);
            self.code.either(property, function);
        } else {
            self.code.name(name, CALLABLE | Spaces::VALUE);
        }
    }

    fn this(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        if let Some(label) = node.children().kind(Kind::TypeName) {
            let class = self.code.is_capitalised(label.span).then(|| self.code.name(label.span, Spaces::TYPE));
            return self.code.instance(class);
        }
        match self.receivers.last()?.1 {
            Receiver::Class => Some(self.code.self_value()),
            Receiver::Extended(ty) => self.code.instance(Some(ty)),
            Receiver::Lambda(value) => Some(value),
        }
    }

    pub(super) fn expression(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let children = node.children();
        match node.kind {
            Kind::UserType => self.user_type(node),
            Kind::TypeName if node.ancestor(1)?.raw.is_error() => Some(self.code.name(node.span, Spaces::TYPE)),
            Kind::TypeWrapper | Kind::Variable => declared_type(children)?.value,
            Kind::TypeArguments | Kind::Navigation | Kind::Index => children.last()?.value,
            Kind::NavigationSuffix => self.navigate(node),
            Kind::IndexSuffix => self.code.element_of(node.earlier(0).last()?.value),
            Kind::Transparent => children.first()?.value,
            Kind::Body => initialiser(children)?.value,
            Kind::WhenSubject => self.when_subject(node),
            Kind::Cast => self.code.instance(children.last()?.value),
            Kind::String | Kind::Literal => Some(self.code.builtin()),
            Kind::This => self.this(node),
            Kind::Super => Some(self.code.super_value()),
            Kind::Call => self.call(node),
            Kind::Infix => {
                let [left, name, _] = children else { return None };
                let callee = self.member(left.expr(), name.span, true);
                Some(self.code.call(callee, node.span, Arguments { positional: 1, ..Arguments::default() }))
            }
            Kind::Construction => {
                let (ty, arguments) = (children.first()?.expr(), self.take_arguments(children));
                let path = self.code.path_of(ty);
                self.code.delegate(path, node.span, arguments);
                Some(path)
            }
            _ => {
                self.statement(node);
                None
            }
        }
    }

    /// The parts of expressions that have no value.
    fn statement(&mut self, node: &Visit<'_, '_>) {
        let children = node.children();
        match node.kind {
            Kind::Arguments => self.count_arguments(node),
            Kind::CallSuffix if children.kind(Kind::Arguments).is_none() => {
                self.arguments.push(Arguments { open: true, ..Arguments::default() });
            }
            Kind::Reference => self.reference(children),
            Kind::Delegation => {
                let is_this = children.kind(Kind::ThisKeyword).is_some();
                let of = if is_this { self.code.self_value() } else { self.code.super_value() };
                let arguments = self.take_arguments(children);
                self.code.delegate(of, node.span, arguments);
            }
            _ => {}
        }
    }
}
