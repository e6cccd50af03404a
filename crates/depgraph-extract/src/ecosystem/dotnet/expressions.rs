//! Uses of names, in types and in expressions.
//!
//! The grammar spells a type and a variable alike, so where a name stands decides the spaces in which it is looked up.

use super::lower::{ATTRIBUTE, CSharp, Field, Kind, MEMBER, NAMESAKE, Visit};
use crate::ecosystem::managed::QUALIFIER;
use crate::facts::{Arguments, ExprId, ExprKind, Name, Role, Spaces, Span};
use crate::syntax::Children;

/// What an expression must be, for where it stands.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Position {
    Type,
    Attribute,
    Callee,
    /// Before a dot, in a pattern or in `nameof`.
    TypeOrValue,
    Value,
}

impl Position {
    /// Of the expression `up` levels above `node`.
    fn of(node: &Visit<'_, '_>, up: usize, csharp: &CSharp<'_>) -> Self {
        let (Some(own), Some(parent)) = (node.ancestor(up), node.ancestor(up + 1)) else { return Self::Value };
        match (parent.kind, own.field) {
            (Kind::Attribute, Field::Name) => Self::Attribute,
            (Kind::MemberAccess, Field::Object) | (Kind::ConstantPattern, _) => Self::TypeOrValue,
            (
                Kind::QualifiedName
                | Kind::Using
                | Kind::Bases
                | Kind::TypeArguments
                | Kind::TypeList
                | Kind::ExplicitInterface,
                _,
            )
            | (Kind::TypeTest, Field::Right)
            | (_, Field::Type) => {
                // In an expression, `a.b.c` is sometimes read as a qualified name.
                let mut outermost = (up + 1..up + 16)
                    .map_while(|up| node.ancestor(up))
                    .skip_while(|around| around.kind == Kind::QualifiedName);
                let in_expression = parent.kind == Kind::QualifiedName
                    && outermost.next().is_some_and(|around| matches!(around.kind, Kind::MemberAccess | Kind::Call));
                let in_pattern = parent.kind == Kind::TypeTest
                    || node.ancestor(up + 2).is_some_and(|test| test.kind == Kind::TypeTest);
                if in_expression || (in_pattern && parent.kind == Kind::QualifiedName) {
                    Self::TypeOrValue
                } else {
                    Self::Type
                }
            }
            // A positional pattern looks like a call.
            (Kind::Call, Field::Function)
                if node.ancestor(up + 2).is_some_and(|around| around.kind == Kind::ConstantPattern) =>
            {
                Self::TypeOrValue
            }
            (Kind::Call, Field::Function) => Self::Callee,
            (Kind::Argument, _)
                if node.earlier(up + 2).first().is_some_and(|callee| csharp.code.text(callee.span) == "nameof") =>
            {
                Self::TypeOrValue
            }
            _ if parent.raw.is_error() && csharp.code.is_capitalised(own.span) => Self::TypeOrValue,
            _ => Self::Value,
        }
    }

    fn spaces(self) -> Spaces {
        match self {
            Self::Type | Self::Attribute => Spaces::TYPE,
            Self::TypeOrValue => QUALIFIER | Spaces::FUNCTION | NAMESAKE,
            Self::Callee | Self::Value => MEMBER,
        }
    }
}

impl CSharp<'_> {
    /// The name at `span`, without the `@` that lets it be a keyword.
    pub(super) fn identifier(&mut self, span: Span) -> Name {
        let text = self.code.text(span);
        self.code.intern(text.strip_prefix('@').unwrap_or(text))
    }

    /// An identifier or a generic name, wherever it stands.
    pub(super) fn simple_name(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let parent = node.ancestor(1)?;
        let is_label =
            || self.code.after(node.span).starts_with([':', '=']) && !self.code.after(node.span).starts_with("==");
        let of = match (parent.kind, node.field) {
            (Kind::QualifiedName, Field::Name) => Some(self.code.path_of(node.earlier(0).first()?.expr())),
            (Kind::MemberBinding, _) => Some(*self.conditional.last()?),
            (Kind::MemberAccess | Kind::AliasQualifiedName, Field::Name) => Some(node.earlier(0).first()?.expr()),
            // An `extern alias` names another assembly's root, which is the tree's too.
            (Kind::AliasQualifiedName, _) => return Some(self.code.root()),
            (Kind::Attribute, _) => None,
            (kind, Field::Name) if kind.is_declaration() => {
                let name = self.identifier(node.span);
                self.code.set_name(name, node.span.start);
                return None;
            }
            (Kind::Declaring | Kind::Block, Field::Name) => {
                self.bind_designation(node);
                return None;
            }
            (Kind::AttributeArgument, Field::Name) => {
                let attribute = self
                    .code
                    .instance(node.earlier(2).first().filter(|_| self.code.after(node.span).starts_with('='))?.value)?;
                return Some(self.code.member(attribute, node.span, MEMBER));
            }
            (Kind::GenericName | Kind::Label | Kind::Constraints, _)
            | (Kind::ForEach, Field::Left)
            | (_, Field::Name) => return None,
            (Kind::Named, _) if is_label() => return None,
            (Kind::Subpattern, _) => return Some(self.code.member(ExprId::OPAQUE, node.span, MEMBER)),
            (Kind::Assignment, Field::Left) if node.ancestor(2)?.kind == Kind::Initializer => {
                let created = self.code.instance(
                    node.earlier(2).first().filter(|first| first.field == Field::Type).and_then(|ty| ty.value),
                );
                return Some(self.code.member(created.unwrap_or(ExprId::OPAQUE), node.span, MEMBER));
            }
            _ => None,
        };
        let position = Position::of(node, usize::from(of.is_some()), self);
        let of = of.or_else(|| self.is_in_outermost_using(node).then(|| self.code.root()));
        self.lookup(node, of, position)
    }

    fn lookup(&mut self, node: &Visit<'_, '_>, of: Option<ExprId>, position: Position) -> Option<ExprId> {
        let span = node.children().first().map_or(node.span, |name| name.span);
        let text = self.code.text(span);
        let text = text.strip_prefix('@').unwrap_or(text);
        if of.is_none() && matches!(text, "dynamic" | "var" | "nameof" | "_") {
            return None;
        }
        // A method's type arguments may be inferred, so its key has no arity.
        let is_generic_type = node.kind == Kind::GenericName && !matches!(position, Position::Callee | Position::Value);
        let arity = if is_generic_type { format!("`{}", self.arity) } else { String::new() };
        let key = if is_generic_type { self.code.intern([text, &arity].concat()) } else { self.code.intern(text) };
        let mut push = |key: Name, spaces: Spaces| {
            let kind =
                of.map_or(ExprKind::Name(key, self.code.scope(), spaces), |of| ExprKind::Member(of, key, spaces));
            self.code.push_as(kind, span.start, if position == Position::Type { Role::Type } else { Role::Value })
        };
        Some(match (position, of) {
            (Position::Attribute, _) if !text.ends_with("Attribute") => {
                let short = push(key, ATTRIBUTE);
                let long = self.code.intern([text, "Attribute", &arity].concat());
                let long = match of {
                    Some(of) => ExprKind::Member(of, long, Spaces::TYPE),
                    None => ExprKind::Name(long, self.code.scope(), Spaces::TYPE),
                };
                let long = self.code.push(long, span.start);
                self.code.first_of(long, short)
            }
            (Position::Callee, Some(of)) => self.code.member_or_extension(of, key, span.start, MEMBER),
            (Position::Type, _) if is_generic_type => {
                let path = push(key, Spaces::TYPE);
                self.code.generic(path, text, node.children().last()?.value)
            }
            _ => push(key, position.spaces()),
        })
    }

    fn count_arguments(&mut self, node: &Visit<'_, '_>) {
        self.arguments = Arguments { open: node.raw.has_error(), ..Arguments::default() };
        for argument in node.children() {
            let text = self.code.text(argument.span);
            let (name, rest) = text.split_at(
                text.bytes().take_while(|&byte| byte.is_ascii_alphanumeric() || b"_@".contains(&byte)).count(),
            );
            if rest.trim_start().starts_with(':') && !rest.starts_with("::") {
                self.arguments.keywords.push(self.code.intern(name.trim_start_matches('@')));
            } else {
                // After a named argument, a position no longer tells which parameter is filled.
                self.arguments.open |= !self.arguments.keywords.is_empty();
                self.arguments.positional += 1;
            }
        }
    }

    /// A call of a constructor of `ty`, once its arguments have been counted.
    fn construct(&mut self, ty: ExprId, span: Span) -> Option<ExprId> {
        let (path, arguments) = (self.code.path_of(ty), std::mem::take(&mut self.arguments));
        // Any struct can be made with no arguments.
        let open = arguments.open || arguments == Arguments::default();
        let call = self.code.call(path, span, Arguments { open, ..arguments });
        if path == ty { Some(call) } else { self.code.instance(Some(ty)) }
    }

    /// The type of `new(…)`, where it initialises a declaration that states one.
    fn target_type(node: &Visit<'_, '_>) -> Option<ExprId> {
        let siblings = match node.ancestor(2)?.kind {
            Kind::Declarator => node.earlier(2),
            Kind::Property => node.earlier(1),
            _ => return None,
        };
        siblings.value(Field::Type)
    }

    /// The value of an argument list is that of the `new` that it belongs to, whose initialiser may hold other calls.
    fn argument_list(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        self.count_arguments(node);
        let parent = node.ancestor(1)?;
        match parent.kind {
            Kind::New => self.construct(node.earlier(0).value(Field::Type)?, parent.span),
            Kind::ImplicitNew => {
                let path = self.code.path_of(Self::target_type(node)?);
                let ty = self.code.push(ExprKind::Stored(path), parent.span.start);
                self.construct(ty, parent.span)
            }
            _ => None,
        }
    }

    pub(super) fn expression(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let children = node.children();
        match node.kind {
            Kind::MemberAccess | Kind::MemberBinding | Kind::QualifiedName | Kind::AliasQualifiedName => {
                children.last()?.value
            }
            Kind::TypeArguments => {
                self.arity = if children.is_empty() {
                    self.code.text(node.span).matches(',').count() + 1
                } else {
                    children.len()
                };
                children.last()?.value
            }
            Kind::TypeWrapper => children.value(Field::Type),
            Kind::ArrayType => self.code.array_of(children.value(Field::Type)),
            Kind::Predefined if self.code.text(node.span) == "object" => None,
            Kind::Predefined | Kind::Literal => Some(self.code.builtin()),
            Kind::This if !matches!(node.parent_kind()?, Kind::Operator | Kind::Parameter) => {
                Some(self.code.self_value())
            }
            Kind::Base => Some(self.code.super_value()),
            Kind::ConditionalAccess => {
                self.conditional.pop();
                children.last()?.value
            }
            Kind::Arguments => self.argument_list(node),
            Kind::Call => {
                let (callee, arguments) = (children.value(Field::Function)?, std::mem::take(&mut self.arguments));
                let call = self.code.call(callee, node.span, arguments);
                Some(
                    self.code
                        .member_parts(callee)
                        .map_or(call, |(receiver, method)| self.code.result(call, receiver, method)),
                )
            }
            Kind::New if children.kind(Kind::Arguments).is_some() => children.kind(Kind::Arguments)?.value,
            Kind::New => {
                self.arguments = Arguments::default();
                self.construct(children.value(Field::Type)?, node.span)
            }
            Kind::Delegation | Kind::BaseCall => {
                let (of, arguments) =
                    (self.code.path_of(children.first()?.expr()), std::mem::take(&mut self.arguments));
                self.code.delegate(of, node.span, arguments);
                Some(of)
            }
            Kind::Index => self.code.element_of(children.value(Field::Object)),
            Kind::Await => self.code.element_of(children.last()?.value),
            Kind::Cast => self.code.instance(children.value(Field::Type)),
            Kind::TypeTest => self.code.instance(children.value(Field::Right)),
            Kind::Conditional => {
                self.code.choice(children.value(Field::Consequence), children.value(Field::Alternative))
            }
            Kind::Transparent => children.first()?.value,
            _ => None,
        }
    }
}
