//! Functions, classes, parameters and assignments.

use super::lower::{F, Frame, K, Lowering, Node, Visit};
use crate::facts::{
    DefId, DefKind, ExprId, ExprKind, Flags, Local, Operator, Parameter, Passing, Role, ScopeId, ScopeKind, Spaces,
    Span,
};
use crate::syntax::Children;
use crate::text::is_word_byte;

/// A parameter as it was read.
pub(super) struct Declared {
    /// `None` for a bare `*` or `/`.
    name: Option<Span>,
    at: u32,
    kind: K,
    optional: bool,
    ty: Option<ExprId>,
}

impl Lowering<'_, '_> {
    pub(super) fn open_frame(&mut self, node: usize, kind: ScopeKind, owner: Option<DefId>) {
        let receiver = self.frames.last().and_then(|frame| frame.receiver).filter(|_| !kind.is_type());
        let function = owner.filter(|_| kind == ScopeKind::Function);
        self.out.open(kind, owner);
        self.functions += usize::from(function.is_some());
        self.frames.push(Frame { node, function, receiver });
    }

    pub(super) fn close_frame(&mut self, node: &Visit<'_, '_>) {
        let Some(frame) = self.frames.pop_if(|frame| frame.node == node.raw.id()) else { return };
        self.functions -= usize::from(frame.function.is_some());
        self.out.close();
    }

    /// Defines the function or class whose body is being entered.
    fn define(&mut self, body: &Visit<'_, '_>, kind: DefKind) -> Option<DefId> {
        let (name, whole) = (body.earlier(0).field(F::Name)?.span, body.ancestor(1)?);
        let decorated = body.ancestor(2).filter(|outer| outer.kind == K::Decorated);
        let id = self.out.define(kind, name, decorated.unwrap_or(whole).span);
        let name = name.of(self.text);
        let is_special = name.len() > 4 && name.starts_with("__") && name.ends_with("__");
        let mut flags = Flags::empty();
        flags.set(Flags::PRIVATE, name.starts_with('_') && !is_special);
        flags.set(Flags::IMPLICIT, is_special && kind != DefKind::Constructor);
        flags.set(Flags::ASYNC, body.earlier(0).kind(K::Async).is_some());
        flags.set(Flags::DECLARATION, body.span.of(self.text) == "...");
        for decorator in decorated.map(|_| body.earlier(1)).unwrap_or_default() {
            flags |= decorator_flags(decorator.span.of(self.text));
        }
        let definition = self.out.definition(id);
        // Comments between the colon and the first statement are part of the body.
        definition.body_start = body.earlier(0).last().map_or(body.span.start, |last| last.span.end);
        definition.flags = flags;
        // A class body runs in order, so a name above a method does not mean it.
        if kind.is_member() {
            definition.visible_from = definition.span.end;
        }
        Some(id)
    }

    pub(super) fn open_class(&mut self, body: &Visit<'_, '_>) {
        let class = self.define(body, DefKind::Class);
        let has_bases = body.earlier(0).field(F::Superclasses).is_some();
        for base in std::mem::take(&mut self.bases).into_iter().filter(|_| has_bases) {
            if let Some(class) = class {
                self.out.add_base(class, base);
            }
        }
        let is_protocol = |bases: &Node<'_>| {
            bases.span.of(self.text).split([',', '(', ')', '[', '.', ' ']).any(|word| word == "Protocol")
        };
        if let Some(class) = class.filter(|_| body.earlier(0).field(F::Superclasses).is_some_and(is_protocol)) {
            self.out.definition(class).kind = DefKind::Interface;
        }
        self.open_frame(body.ancestor(1).map_or(0, |class| class.raw.id()), ScopeKind::BodyType, class);
    }

    /// Defaults and annotations belong to the outer scope, so the function's own opens only at its body.
    pub(super) fn open_function(&mut self, body: &Visit<'_, '_>) {
        let Some(whole) = body.ancestor(1) else { return };
        let own = self.parameters.iter().rposition(|one| one.at < whole.span.start).map_or(0, |outer| outer + 1);
        let declared = self.parameters.split_off(own);
        let class = Some(self.out.scope())
            .filter(|&scope| whole.kind == K::Function && self.out.facts.scope(scope).kind.is_type());
        let name = body.earlier(0).field(F::Name).map_or("", |name| name.span.of(self.text));
        let kind = match (class, name) {
            (Some(_), "__init__" | "__new__") => DefKind::Constructor,
            (Some(_), _) => DefKind::Method,
            (None, _) => DefKind::Function,
        };
        let function = self.define(body, kind);
        self.open_frame(whole.raw.id(), ScopeKind::Function, function);

        let has_decorator =
            |name| body.earlier(1).iter().any(|one| one.kind == K::Decorator && one.span.of(self.text) == name);
        let is_decorated = body.ancestor(2).is_some_and(|outer| outer.kind == K::Decorated);
        let takes_class =
            (is_decorated && has_decorator("@classmethod")) || matches!(name, "__new__" | "__init_subclass__");
        let class = class.filter(|_| !(is_decorated && has_decorator("@staticmethod")));
        let receiver =
            declared.first().filter(|first| first.kind == K::Identifier).and_then(|first| first.name).zip(class);
        for one in &declared {
            let Some(name) = one.name else { continue };
            let value = receiver.filter(|(first, _)| *first == name).map(|_| self.out.self_type());
            let local = match one.kind {
                _ if value.is_some() && takes_class => Local { value, ..Local::HOISTED },
                K::Identifier => Local { ty: value.or(one.ty), ..Local::HOISTED },
                _ => Local { value: Some(self.out.builtin()), ..Local::HOISTED },
            };
            let key = self.out.word(name);
            self.out.local(key, local);
        }
        if let Some((frame, (name, class))) = self.frames.last_mut().zip(receiver) {
            frame.receiver = Some((name.of(self.text), class));
        }
        if let Some(function) = function {
            self.out.definition(function).ty = body.earlier(0).field(F::ReturnType).map(Node::expr);
            let parameters = self.signature(&declared[usize::from(receiver.is_some())..]);
            self.out.set_parameters(function, parameters);
        }
    }

    fn signature(&mut self, declared: &[Declared]) -> Vec<Parameter> {
        let has_slash = declared.iter().any(|one| one.kind == K::PositionalSeparator);
        let mut plain = if has_slash { Passing::Positional } else { Passing::Either };
        let mut parameters = Vec::with_capacity(declared.len());
        for one in declared {
            let passing = match one.kind {
                K::Rest => Passing::Rest,
                K::KeywordRest => Passing::KeywordRest,
                _ => plain,
            };
            plain = match one.kind {
                K::PositionalSeparator => Passing::Either,
                K::Rest | K::KeywordSeparator => Passing::Keyword,
                _ => plain,
            };
            let optional = one.optional || one.kind != K::Identifier;
            parameters.extend(one.name.map(|name| Parameter {
                name: self.out.word(name),
                passing,
                optional,
                ty: None,
            }));
        }
        parameters
    }

    /// Whatever `node` declares or binds.
    pub(super) fn declaration(&mut self, node: &Visit<'_, '_>) {
        let children = node.children();
        match node.kind {
            _ if node.parent_kind() == Some(K::Parameters) => self.parameter(node),
            K::Assignment => {
                let local = Local {
                    ty: children.field(F::Type).map(Node::expr),
                    value: children.value(F::Right),
                    ..Local::HOISTED
                };
                children.field(F::Left).into_iter().for_each(|left| self.assign(left, node, local));
            }
            K::Walrus => {
                let local = Local { value: children.value(F::Value), ..Local::HOISTED };
                children.field(F::Name).into_iter().for_each(|name| self.bind(name.span, node.span, local));
            }
            K::TypeAlias => self.type_alias(node),
            K::Return if children.first().is_some_and(|value| value.kind != K::NoneLiteral) => {
                self.returns(children[0].expr());
            }
            K::Yield => self.returns(ExprId::OPAQUE),
            _ => {}
        }
    }

    /// Binds the variable of a loop, once its iterable is known.
    pub(super) fn loop_variable(&mut self, iterable: &Visit<'_, '_>, value: Option<ExprId>) {
        if let Some(variable) = iterable.earlier(0).first().filter(|left| left.kind == K::Identifier) {
            let value = value.map(|value| self.out.operate(Operator::Iterate, value));
            self.bind(variable.span, variable.span, Local { value, ..Local::HOISTED });
        } else if let Some(variable) = iterable.earlier(0).field(F::Left).filter(|left| left.kind == K::Identifier) {
            self.bind_opaque(variable.span);
        }
    }

    fn parameter(&mut self, node: &Visit<'_, '_>) {
        let children = node.children();
        let head = if node.kind == K::Parameter { children.first().unwrap_or(node) } else { node };
        let stars = head.span.of(self.text).bytes().take_while(|byte| b"* ".contains(byte)).count() as u32;
        let has_name = matches!(head.kind, K::Identifier | K::Rest | K::KeywordRest);
        self.parameters.push(Declared {
            name: has_name.then_some(Span { start: head.span.start + stars, end: head.span.end }),
            at: node.span.start,
            kind: head.kind,
            optional: children.field(F::Value).is_some(),
            ty: children.value(F::Type),
        });
    }

    fn returns(&mut self, value: ExprId) {
        if let Some(function) = self.frames.last().and_then(|frame| frame.function) {
            self.out.add_result(function, value);
        }
    }

    fn type_alias(&mut self, node: &Visit<'_, '_>) {
        let Some(left) = node.children().field(F::Left) else { return };
        let length = left.span.of(self.text).find('[').map_or(left.span.end - left.span.start, |length| length as u32);
        let id = self.out.define(DefKind::TypeAlias, Span { end: left.span.start + length, ..left.span }, node.span);
        self.out.definition(id).value = node.children().value(F::Right);
    }

    fn assign(&mut self, left: &Node<'_>, assignment: &Visit<'_, '_>, local: Local) {
        if left.kind == K::Identifier {
            if left.span.of(self.text) == "__all__" {
                self.read_exports(assignment.children().field(F::Right));
            }
            return self.bind(left.span, assignment.span, local);
        }
        let Some((receiver, class)) = self.frames.last().and_then(|frame| frame.receiver) else { return };
        let field = left.span.of(self.text).strip_prefix(receiver).and_then(|rest| rest.strip_prefix('.'));
        let Some(field) = field.filter(|field| left.kind == K::Attribute && field.bytes().all(is_word_byte)) else {
            return;
        };
        let (key, at) = (self.out.intern(field), left.span.end - field.len() as u32);
        if let Some(&id) = self.fields.get(&(class, key)) {
            let value = self.out.definition(id).value.zip(local.value).map(|(one, other)| self.out.either(one, other));
            let definition = self.out.definition(id);
            (definition.ty, definition.value) = (definition.ty.or(local.ty), value);
            return;
        }
        self.out.reopen(class);
        let definition = self.out.define_key(DefKind::Field, key, at, Span { start: at, end: at });
        (definition.ty, definition.value, definition.visible_from) = (local.ty, local.value, u32::MAX);
        definition.flags.set(Flags::PRIVATE, field.starts_with('_'));
        self.out.close();
        self.fields.insert((class, key), self.out.last_definition());
    }

    /// Binds a name of which nothing is known.
    pub(super) fn bind_opaque(&mut self, name: Span) {
        self.bind(name, name, Local::HOISTED);
    }

    /// Assigns to a bare name, in whatever kind of scope this is. `whole` is the assignment.
    pub(super) fn bind(&mut self, name: Span, whole: Span, local: Local) {
        let (key, scope) = (self.out.word(name), self.out.scope());
        let kind = match self.out.facts.scope(scope).kind {
            ScopeKind::BodyType => DefKind::Field,
            _ if scope == ScopeId::FILE => DefKind::Variable,
            _ if self.outer_names.contains(&(scope, key)) => {
                // A global that a function assigns to may hold anything.
                if let Some(index) = self.fields.get(&(ScopeId::FILE, key)) {
                    self.out.definition(*index).value = None;
                }
                self.out.push_as(ExprKind::Name(key, scope, Spaces::VALUE), name.start, Role::Value);
                return;
            }
            _ => return self.out.local(key, local),
        };
        let is_private = name.of(self.text).starts_with('_');
        let definition = self.out.define_key(kind, key, name.start, whole);
        (definition.ty, definition.value, definition.body_start) = (local.ty, local.value, name.end);
        definition.flags.set(Flags::PRIVATE, is_private);
        if kind == DefKind::Field {
            definition.visible_from = whole.end;
            definition.flags |= Flags::STATIC;
        } else {
            self.fields.insert((scope, key), self.out.last_definition());
        }
    }
}

fn decorator_flags(decorator: &str) -> Flags {
    let (callee, arguments) = decorator.split_once('(').unwrap_or((decorator, ""));
    match callee.rsplit(['.', '@']).next().unwrap_or_default().trim() {
        "staticmethod" | "classmethod" => Flags::STATIC,
        "property" | "cached_property" | "setter" | "deleter" => Flags::GETTER,
        "abstractmethod" | "overload" => Flags::DECLARATION,
        "override" | "final" => Flags::empty(),
        "fixture" if arguments.contains("autouse=True") => Flags::DECORATED | Flags::FIXTURE | Flags::IMPLICIT,
        "fixture" => Flags::DECORATED | Flags::FIXTURE,
        _ => Flags::DECORATED,
    }
}
