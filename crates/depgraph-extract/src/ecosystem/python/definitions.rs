//! Functions and their parameters, and what they share with classes.

use super::lower::{F, Frame, K, Lowering, Node, Visit};
use crate::facts::{DefId, DefKind, ExprId, Flags, Local, Operator, Parameter, Passing, ScopeKind, Span};
use crate::syntax::{Children, span};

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
    pub(super) fn define(&mut self, body: &Visit<'_, '_>, kind: DefKind) -> Option<DefId> {
        let (name, whole) = (body.earlier(0).field(F::Name)?.span, body.ancestor(1)?);
        let decorated = body.ancestor(2).filter(|outer| outer.kind == K::Decorated);
        let id = self.out.define(kind, name, decorated.unwrap_or(whole).span);
        let name = name.of(self.text);
        let is_special = name.len() > 4 && name.starts_with("__") && name.ends_with("__");
        let mut flags = Flags::empty();
        flags.set(Flags::PRIVATE, name.starts_with('_') && !is_special);
        flags.set(Flags::IMPLICIT, is_special && kind != DefKind::Constructor);
        flags.set(Flags::ASYNC, body.earlier(0).kind(K::Async).is_some());
        let mut statements = body.raw.named_children().filter(|one| !one.is_comment());
        let is_stub = statements.next().is_some_and(|first| span(first).of(self.text) == "...");
        flags.set(Flags::DECLARATION, is_stub && statements.next().is_none());
        for decorator in decorated.map(|_| body.earlier(1)).unwrap_or_default() {
            flags |= decorator_flags(decorator.span.of(self.text));
        }
        flags.set(
            Flags::REQUIRED,
            flags.contains(Flags::REQUIRED)
                || (flags.contains(Flags::DECLARATION) && kind == DefKind::Method && self.is_in_protocol()),
        );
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

    /// Defaults and annotations belong to the outer scope, so the function's own opens only at its body.
    pub(super) fn open_function(&mut self, body: &Visit<'_, '_>) {
        let Some(whole) = body.ancestor(1) else { return };
        let own = self.parameters.iter().rposition(|one| one.at < whole.span.start).map_or(0, |outer| outer + 1);
        let declared = self.parameters.split_off(own);
        let class =
            Some(self.out.scope()).filter(|&scope| whole.kind == K::Function && self.out.facts.is_type_body(scope));
        let name = body.earlier(0).field(F::Name).map_or("", |name| name.span.of(self.text));
        let kind = match (class, name) {
            (Some(_), "__init__" | "__new__") => DefKind::Constructor,
            (Some(_), _) => DefKind::Method,
            (None, _) => DefKind::Function,
        };
        let function = self.define(body, kind);
        let expected =
            (whole.kind == K::Lambda && !declared.is_empty()).then(|| self.expected_of_lambda(body)).flatten();
        self.open_frame(whole.raw.id(), ScopeKind::Function, function);

        let has_decorator =
            |name| body.earlier(1).iter().any(|one| one.kind == K::Decorator && one.span.of(self.text) == name);
        let is_decorated = body.ancestor(2).is_some_and(|outer| outer.kind == K::Decorated);
        let takes_class =
            (is_decorated && has_decorator("@classmethod")) || matches!(name, "__new__" | "__init_subclass__");
        let class = class.filter(|_| !(is_decorated && has_decorator("@staticmethod")));
        let receiver =
            declared.first().filter(|first| first.kind == K::Identifier).and_then(|first| first.name).zip(class);
        for (position, one) in declared.iter().enumerate() {
            let Some(name) = one.name else { continue };
            let value = receiver.filter(|(first, _)| *first == name).map(|_| self.out.self_type());
            let local = match one.kind {
                _ if value.is_some() && takes_class => Local { value, ..Local::HOISTED },
                K::Identifier => {
                    let given = expected.map(|expected| self.out.parameter_of(expected, position));
                    Local { ty: value.or(one.ty), value: given, ..Local::HOISTED }
                }
                rest => Local { ty: Some(self.type_of_rest(rest, one.ty)), ..Local::HOISTED },
            };
            let key = self.out.word(name);
            self.out.local(key, local);
        }
        if let Some((frame, (name, class))) = self.frames.last_mut().zip(receiver) {
            frame.receiver = Some((name.of(self.text), class));
        }
        if let Some(function) = function {
            let is_setter =
                is_decorated && body.earlier(1).iter().any(|one| one.span.of(self.text).ends_with(".setter"));
            // What a property holds is what its getter gives.
            let result = if is_setter && self.out.definition(function).flags.contains(Flags::GETTER) {
                Some(self.out.null())
            } else {
                None
            };
            self.out.definition(function).ty = body.earlier(0).field(F::ReturnType).map(Node::expr).or(result);
            let generics = std::mem::take(&mut self.type_parameters);
            self.out.set_generics(function, &generics);
            let parameters = self.signature(&declared[usize::from(receiver.is_some())..]);
            self.out.set_parameters(function, parameters);
        }
    }

    /// The type of `*args` or `**kwargs`, where each argument is a `ty`.
    fn type_of_rest(&mut self, kind: K, ty: Option<ExprId>) -> ExprId {
        let ty = ty.unwrap_or(ExprId::OPAQUE);
        if kind == K::Rest {
            return self.out.standard_type("tuple", &[ty]);
        }
        let key = self.out.standard_type("str", &[]);
        self.out.standard_type("dict", &[key, ty])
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
                ty: one.ty,
            }));
        }
        parameters
    }

    /// Whatever `node` declares or binds.
    pub(super) fn declaration(&mut self, node: &Visit<'_, '_>) {
        let children = node.children();
        match node.kind {
            _ if node.parent_kind() == Some(K::Parameters) => self.parameter(node),
            K::Assignment => self.assignment(node),
            K::Walrus => self.walrus(node),
            K::As => self.named_as(node),
            K::WithItem if children.kind(K::As).is_none() => {
                children
                    .first()
                    .and_then(|manager| manager.value)
                    .into_iter()
                    .for_each(|manager| _ = self.entered(manager, node.span));
            }
            K::TypeAlias => self.type_alias(node),
            K::Return if children.first().is_some_and(|value| value.kind != K::NoneLiteral) => {
                self.returns(children[0].expr());
            }
            K::Yield => self.yields(node),
            _ => {}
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

    fn yields(&mut self, node: &Visit<'_, '_>) {
        let mut value = node.children().first().map_or(ExprId::OPAQUE, Node::expr);
        if node.span.of(self.text).split_whitespace().nth(1) == Some("from") {
            value = self.out.operate_at(Operator::Iterate, value, node.span.start);
        }
        let generator = self.out.standard_value("Generator", &[value]);
        self.returns(generator);
    }

    fn type_alias(&mut self, node: &Visit<'_, '_>) {
        let Some(left) = node.children().field(F::Left) else { return };
        let length = left.span.of(self.text).find('[').map_or(left.span.end - left.span.start, |length| length as u32);
        let id = self.out.define(DefKind::TypeAlias, Span { end: left.span.start + length, ..left.span }, node.span);
        self.out.definition(id).value = node.children().value(F::Right);
        let generics = std::mem::take(&mut self.type_parameters);
        self.out.set_generics(id, &generics);
    }
}

fn decorator_flags(decorator: &str) -> Flags {
    let (callee, arguments) = decorator.split_once('(').unwrap_or((decorator, ""));
    match callee.rsplit(['.', '@']).next().unwrap_or_default().trim() {
        "staticmethod" | "classmethod" => Flags::STATIC,
        "property" | "cached_property" | "setter" | "deleter" => Flags::GETTER,
        "abstractmethod" => Flags::DECLARATION | Flags::REQUIRED,
        "overload" => Flags::DECLARATION,
        "override" | "final" => Flags::empty(),
        "fixture" if arguments.contains("autouse=True") => Flags::DECORATED | Flags::FIXTURE | Flags::IMPLICIT,
        "fixture" => Flags::DECORATED | Flags::FIXTURE,
        _ => Flags::DECORATED,
    }
}
