//! The name that a value gets from where it stands: `const a = …`, `a: …`, `exports.a = …`, `A.prototype.b = …`.

use super::super::tokens::unquote;
use super::{Field, Kind, Lowering, Node, Visit};
use crate::facts::{DefId, DefKind, ExprId, ExprKind, Flags, Name, ScopeId, ScopeKind, Spaces, Span};
use crate::syntax::Children;

/// Methods that the language, or React or Angular, calls.
const IMPLICIT_METHODS: [&str; 6] = ["toString", "toJSON", "valueOf", "then", "next", "render"];

#[derive(Clone, Copy)]
pub(super) struct Site {
    pub key: Name,
    pub at: u32,
    /// The whole statement or member.
    pub span: Span,
    pub scope: ScopeId,
    pub is_member: bool,
    /// Whether it has a declared type, which then says what its members and parameters are.
    pub annotated: bool,
    pub flags: Flags,
}

/// The span of the declaration `up` levels above `node`, with its `export`, `declare`, `const` and decorators.
pub(super) fn whole_span(node: &Visit<'_, '_>, mut up: usize) -> Span {
    let mut span = node.ancestor(up).map_or(node.span, |declaration| declaration.span);
    while let Some(parent) = node.ancestor(up + 1) {
        let is_alone = || node.earlier(up).is_empty() && parent.span.end - span.end <= 1;
        match parent.kind {
            Kind::Export | Kind::Ambient | Kind::Statement => span = parent.span,
            Kind::Var | Kind::Let if is_alone() => span = parent.span,
            _ => break,
        }
        up += 1;
    }
    let decorators = node.earlier(up).iter().rev().take_while(|earlier| earlier.kind == Kind::Decorator);
    Span { start: decorators.last().map_or(span.start, |first| first.span.start), end: span.end }
}

/// What a modifier says of who may use a member.
pub(super) fn access_flags(modifier: &str) -> Flags {
    match modifier {
        "private" => Flags::PRIVATE | Flags::VISIBLE_TO_OWNER,
        "protected" => Flags::PRIVATE | Flags::VISIBLE_TO_SUBTYPES,
        _ => Flags::empty(),
    }
}

impl<'t> Lowering<'t> {
    /// The key that a name, a string or `[Symbol.iterator]` stands for.
    pub(super) fn key(&mut self, name: Span) -> Name {
        let text = self.text(name);
        self.builder.intern(if text.starts_with(['"', '\'']) { unquote(text) } else { text })
    }

    /// A site in the current scope.
    pub(super) fn declared_site(&mut self, name: Span, span: Span) -> Site {
        let (key, scope) = (self.key(name), self.builder.scope());
        Site { key, at: name.start, span, scope, is_member: false, annotated: false, flags: Flags::empty() }
    }

    /// The words such as `static` and `get` between the start of a member and its name.
    pub(super) fn modifiers(&self, member: Span, name: Span) -> impl Iterator<Item = &'t str> + use<'t> {
        let before = self.text(Span { start: member.start, end: name.start });
        let is_word = |word: &&str| word.bytes().all(|byte| byte.is_ascii_lowercase());
        before.split_ascii_whitespace().rev().filter(|word| *word != "*").take_while(is_word)
    }

    /// The site of the member `up` levels above `node`, if it lies directly in the open container.
    pub(super) fn member_site(&mut self, node: &Visit<'_, '_>, up: usize, name: Span) -> Option<Site> {
        let (member, parent, container) = (node.ancestor(up)?, node.ancestor(up + 1)?, *self.containers.last()?);
        let owner = if parent.kind == Kind::Members { node.ancestor(up + 2)? } else { parent };
        if owner.raw.id() != container.node {
            return None;
        }
        let (span, text) = (whole_span(node, up), self.text(name));
        let mut flags = Flags::empty();
        for modifier in self.modifiers(member.span, name) {
            flags |= match modifier {
                "static" => Flags::STATIC,
                "abstract" => Flags::REQUIRED,
                "get" | "set" => Flags::GETTER,
                other => access_flags(other),
            };
        }
        flags.set(Flags::DECORATED, self.text(span).starts_with('@'));
        if text.starts_with('#') {
            flags |= access_flags("private");
        }
        if matches!(owner.kind, Kind::Interface | Kind::ObjectType) {
            flags.set(Flags::REQUIRED, !self.text(Span { start: name.end, ..member.span }).starts_with('?'));
            flags.set(Flags::DECLARATION, owner.kind == Kind::ObjectType);
        }
        let span = if container.is_inline { Span { end: name.start, ..name } } else { span };
        // An object literal is often handed to code that picks its members by a computed name.
        let is_passed_on = owner.kind == Kind::Object && container.scope != self.exports();
        let is_hook = text.starts_with("ngOn") || text.starts_with("ngAfter") || text.ends_with("Callback");
        flags
            .set(Flags::IMPLICIT, is_passed_on || is_hook || text.starts_with('[') || IMPLICIT_METHODS.contains(&text));
        Some(Site {
            scope: container.scope,
            is_member: container.scope != self.exports(),
            flags,
            ..self.declared_site(name, span)
        })
    }

    /// Where the function, class or object literal at `node` is put, if that makes it a symbol.
    pub(super) fn site(&mut self, node: &Visit<'_, '_>) -> Option<Site> {
        let is_wrapper = |up: usize| {
            matches!(node.ancestor(up + 1).map(|one| one.kind), Some(Kind::Wrapper | Kind::As | Kind::Satisfies))
        };
        let up = (0..usize::MAX).find(|&up| !is_wrapper(up))?;
        let (value, holder, earlier) = (node.ancestor(up)?, node.ancestor(up + 1)?, node.earlier(up));
        let name = || earlier.field(Field::Name).or(earlier.field(Field::Property));
        let site = match (holder.kind, value.field) {
            (Kind::Declarator, Field::Value) if self.at_module_level() => {
                let name = name().filter(|name| name.kind == Kind::Identifier)?;
                self.declared_site(name.span, whole_span(node, up + 1))
            }
            (Kind::Pair | Kind::Field, Field::Value) => self.member_site(node, up + 1, name()?.span)?,
            (Kind::Export, Field::Value) if !self.is_component => self.default_site(holder.span),
            (Kind::Assignment, Field::Right) if self.functions.is_empty() => {
                let (left, span) = (earlier.field(Field::Left)?, whole_span(node, up + 1));
                let is_statement = node.ancestor(up + 2)?.kind == Kind::Statement;
                let extends = is_statement && matches!(node.kind, Kind::Function | Kind::Arrow | Kind::Class);
                self.commonjs_site(left.span, span).or_else(|| extends.then(|| self.extension_site(left, span))?)?
            }
            _ => return None,
        };
        Some(Site { annotated: earlier.field(Field::Type).is_some(), ..site })
    }

    pub(super) fn default_site(&mut self, statement: Span) -> Site {
        let (key, scope) = (self.builder.intern("default"), self.exports());
        Site {
            key,
            at: statement.start,
            span: statement,
            scope,
            is_member: false,
            annotated: false,
            flags: Flags::NO_GLOB,
        }
    }

    /// `A.prototype.b = …` or `a.b = …`, which adds a member.
    pub(super) fn extension_site(&mut self, left: &Node<'_>, span: Span) -> Option<Site> {
        let ExprKind::Member(mut owner, key, _) = self.expr_kind(left.value?) else { return None };
        let mut flags = Flags::STATIC | Flags::IMPLICIT;
        if let ExprKind::Member(class, member, _) = self.expr_kind(owner)
            && self.builder.facts.name(member) == "prototype"
        {
            owner = class;
            flags =
                if IMPLICIT_METHODS.contains(&self.builder.facts.name(key)) { Flags::IMPLICIT } else { Flags::empty() };
        }
        let scope = self.builder.add_scope(ScopeKind::ClosedType, None);
        self.builder.scope_mut(scope).extends = Some(owner);
        let at = self.builder.facts.expr(left.expr()).at;
        Some(Site { key, at, span, scope, is_member: true, annotated: false, flags })
    }

    pub(super) fn define(&mut self, kind: DefKind, site: Site) -> DefId {
        let definition = self.builder.define_key(kind, site.key, site.at, site.span);
        (definition.scope, definition.flags) = (site.scope, site.flags);
        definition.spaces = match kind {
            DefKind::Interface | DefKind::TypeAlias => Spaces::TYPE,
            DefKind::Class | DefKind::Module => Spaces::TYPE | Spaces::VALUE,
            _ => Spaces::VALUE,
        };
        if site.is_member {
            self.fields.insert((site.scope, site.key));
        }
        self.builder.last_definition()
    }

    /// Whether `value` is a function, class or object that has already been defined at its site.
    pub(super) fn is_defined(&self, value: Option<ExprId>) -> bool {
        value.is_some_and(|value| matches!(self.expr_kind(value), ExprKind::Definition(_)))
    }

    /// Binds `key` in `scope` to what `path` leads to.
    pub(super) fn alias_in(&mut self, scope: ScopeId, key: Name, at: u32, path: ExprId) -> DefId {
        let is_default = self.builder.facts.name(key) == "default";
        let alias = self.builder.alias(key, at, path);
        alias.scope = scope;
        alias.flags.set(Flags::NO_GLOB, is_default);
        self.builder.last_definition()
    }
}
