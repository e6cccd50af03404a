//! Uses of names, in types and in expressions.
//!
//! The grammar spells a type and a variable alike, so where a name stands decides the spaces in which it is looked up.

use super::lower::{ATTRIBUTE, CSharp, Field, Kind, MEMBER, NAMESAKE, Visit};
use crate::ecosystem::managed::QUALIFIER;
use crate::facts::{ExprId, ExprKind, Name, Role, Spaces, Span};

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
            (Kind::MemberAccess, Field::Object) | (Kind::ConstantPattern | Kind::SwitchSection, _) => Self::TypeOrValue,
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
                if node
                    .ancestor(up + 2)
                    .is_some_and(|around| matches!(around.kind, Kind::ConstantPattern | Kind::SwitchSection)) =>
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
            (Kind::QualifiedName, Field::Name) => {
                Some(self.code.facts.without_type_arguments(node.earlier(0).first()?.expr()))
            }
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
            (kind, Field::Name) if kind.has_designation() => return self.bind_designation(node),
            (Kind::Parameters, Field::Name) => {
                let start = node.earlier(0).iter().rposition(|part| part.kind == Kind::Params)?;
                self.parameter(node, &node.earlier(0)[start..], Some(node));
                return None;
            }
            (Kind::Query, Field::Name) => {
                self.bind_continuation(node);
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
            (Kind::Anonymous, _) if is_label() => return None,
            (Kind::WithInitializer, _) if node.earlier(0).is_empty() => {
                return Some(self.code.member(node.earlier(1).first()?.expr(), node.span, MEMBER));
            }
            (Kind::Assignment, Field::Left) if node.ancestor(2)?.kind == Kind::Initializer => {
                return Some(self.code.member(*self.initialized.last()?, node.span, MEMBER));
            }
            (Kind::Subpattern | Kind::MemberAccess, _) => self.subject_of_property(node),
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
        let arity = if is_generic_type { format!("`{}", self.code.type_arguments.len()) } else { String::new() };
        let key = if is_generic_type { self.code.intern([text, &arity].concat()) } else { self.code.intern(text) };
        let mut push = |key: Name, spaces: Spaces| {
            let kind =
                of.map_or(ExprKind::Name(key, self.code.scope(), spaces), |of| ExprKind::Member(of, key, spaces));
            self.code.push_as(kind, span.start, if position == Position::Type { Role::Type } else { Role::Value })
        };
        let path = match (position, of) {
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
            _ => push(key, position.spaces()),
        };
        let is_applied = node.kind == Kind::GenericName && position != Position::Attribute;
        Some(if is_applied { self.code.with_type_arguments(path) } else { path })
    }
}
