//! Assignments, and the other statements that bind a name.

use super::lower::{F, K, Lowering, Node, VOCABULARY, Visit};
use crate::facts::{DefKind, ExprId, ExprKind, Flags, Local, Operator, Role, ScopeId, ScopeKind, Spaces, Span};
use crate::syntax::{Children, SyntaxNode, span};
use crate::text::is_word_byte;

/// What a statement gives to a target.
#[derive(Clone, Copy)]
pub(super) struct Assigned {
    pub ty: Option<ExprId>,
    pub value: Option<ExprId>,
    /// The whole assignment, if there is one.
    pub whole: Option<Span>,
    /// The code that cannot run without it.
    pub holds: Span,
}

impl Assigned {
    fn new(value: Option<ExprId>, holds: Span) -> Self {
        Self { ty: None, value, whole: None, holds }
    }
}

impl Lowering<'_, '_> {
    /// From `start` to the end of the innermost block.
    pub(super) fn rest_of_block(&self, start: u32) -> Span {
        Span { start, end: self.block_ends.last().copied().unwrap_or(u32::MAX) }
    }

    pub(super) fn assignment(&mut self, node: &Visit<'_, '_>) {
        let children = node.children();
        let (Some(left), right) = (children.field(F::Left), children.field(F::Right)) else { return };
        let (mut ty, mut value) = (children.field(F::Type).map(Node::expr), right.map(Node::expr));
        match children.field(F::Type).map(|ty| self.last_word(ty.span).of(self.text)) {
            Some("TypeAlias") => (ty, value) = (None, right.map(|right| self.as_type(right, Role::Type))),
            Some("Final" | "ClassVar") => ty = None,
            _ => {}
        }
        match left.kind {
            K::Identifier if left.span.of(self.text) == "__all__" => self.read_exports(right),
            K::Attribute => self.out.overwrite(left.expr(), node.span.end),
            K::Subscript => {
                _ = self.grow(left, "dict", &[ExprId::OPAQUE, value.unwrap_or(ExprId::OPAQUE)], node.span.end);
            }
            _ => {}
        }
        let (scope, before) = (self.out.scope(), self.out.last_definition());
        if left.kind == K::Identifier && right.is_some_and(|right| self.makes_collection(right)) {
            self.collections.insert((scope, self.out.word(left.span)));
        }
        self.assign(left.raw, Assigned { ty, value, whole: Some(node.span), holds: self.rest_of_block(node.span.end) });
        if left.kind == K::Identifier && self.out.last_definition() != before {
            self.class_attribute(node);
        }
    }

    /// Whether it makes a collection whose first elements need not be like the later ones.
    fn makes_collection(&self, value: &Node<'_>) -> bool {
        let callee =
            value.span.of(self.text).split_once('(').filter(|_| value.kind == K::Call).map(|(callee, _)| callee);
        matches!(value.kind, K::List | K::Set | K::Dictionary | K::Comprehension | K::Binary)
            || matches!(callee, Some("list" | "set" | "dict" | "sorted" | "deque"))
    }

    pub(super) fn walrus(&mut self, node: &Visit<'_, '_>) {
        // Whether it runs depends on the expression around it.
        let assigned = Assigned::new(node.children().value(F::Value), Span { start: node.span.end, ..node.span });
        if let Some(name) = node.children().field(F::Name) {
            self.bind(name.span, Assigned { whole: Some(node.span), ..assigned });
        }
    }

    /// Binds the variables of a loop, once its iterable is known.
    pub(super) fn loop_variables(&mut self, iterable: &Visit<'_, '_>, value: Option<ExprId>) {
        let Some((target, statement)) = iterable.earlier(0).field(F::Left).zip(iterable.ancestor(1)) else { return };
        let element = value.map(|value| self.out.operate_at(Operator::Iterate, value, iterable.span.start));
        let holds = Span { start: iterable.span.end, end: statement.span_ahead("body").unwrap_or(statement.span).end };
        self.assign(target.raw, Assigned::new(element, holds));
    }

    /// The `b` of `with a as b`, `except A as b` or `case A() as b`.
    pub(super) fn named_as(&mut self, node: &Visit<'_, '_>) {
        let [source, .., target] = node.children() else { return };
        let statement = node.ancestor(1).map_or(node.span, |parent| parent.span);
        let (value, holds) = match node.parent_kind() {
            Some(K::Except) => {
                let caught = self.out.derived(ExprKind::Narrowed(ExprId::OPAQUE, source.expr()));
                (Some(caught), Span { start: node.span.end, ..statement })
            }
            Some(K::CasePattern) => (source.value, Span { start: node.span.end, ..node.span }),
            _ => (source.value.map(|manager| self.entered(manager, source.span)), self.rest_of_block(node.span.end)),
        };
        let inner = target.raw.named_child(0).filter(|_| target.kind == K::AsTarget).unwrap_or(target.raw);
        self.assign(inner, Assigned::new(value, holds));
    }

    /// What `with` gets from `manager`. It also runs the method that ends the block.
    pub(super) fn entered(&mut self, manager: ExprId, at: Span) -> ExprId {
        for name in ["__exit__", "__aexit__"] {
            let key = self.out.intern(name);
            self.out.push_as(ExprKind::Keyword(manager, key), at.start, Role::Call);
        }
        self.out.operate_at(Operator::Enter, manager, at.start)
    }

    /// Gives each name in `target` its part of the value.
    fn assign(&mut self, target: SyntaxNode<'_>, whole: Assigned) {
        let mut pending = vec![(target, whole)];
        while let Some((target, assigned)) = pending.pop() {
            match VOCABULARY.kind(target) {
                K::Identifier => self.bind(span(target), assigned),
                K::Attribute => self.assign_field(span(target), assigned),
                K::Rest => pending.extend(target.named_child(0).map(|name| (name, Assigned::new(None, whole.holds)))),
                K::Pattern | K::Tuple | K::List => {
                    let (first, mut position) = (pending.len(), 0);
                    for part in target.named_children().filter(|part| !part.is_extra()) {
                        let item = assigned.value.map(|value| self.out.item(value, position));
                        pending.push((part, Assigned::new(item, whole.holds)));
                        // No tuple is so long, so what follows a star is known only in other collections.
                        position += if VOCABULARY.kind(part) == K::Rest { usize::from(u16::MAX) } else { 1 };
                    }
                    pending[first..].reverse();
                }
                _ => {}
            }
        }
    }

    /// What is set to `None` outside a function's own variables is mostly set again elsewhere.
    fn stored(&self, value: Option<ExprId>) -> ExprId {
        value.filter(|&value| self.out.facts.expr(value).kind != ExprKind::Null).unwrap_or(ExprId::OPAQUE)
    }

    /// `self.a = b` defines a field.
    fn assign_field(&mut self, target: Span, assigned: Assigned) {
        let Some((receiver, class)) = self.frames.last().and_then(|frame| frame.receiver) else { return };
        let field = target.of(self.text).strip_prefix(receiver).and_then(|rest| rest.strip_prefix('.'));
        let Some(field) = field.filter(|field| field.bytes().all(is_word_byte)) else { return };
        let (key, at, value) = (self.out.intern(field), target.end - field.len() as u32, self.stored(assigned.value));
        if let Some(&id) = self.fields.get(&(class, key)) {
            self.out.add_result(id, value);
            let definition = self.out.definition(id);
            definition.ty = definition.ty.or(assigned.ty);
            return;
        }
        self.out.reopen(class);
        let definition = self.out.define_key(DefKind::Field, key, at, Span { start: at, end: at });
        (definition.ty, definition.value, definition.visible_from) = (assigned.ty, Some(value), u32::MAX);
        definition.flags.set(Flags::PRIVATE, field.starts_with('_'));
        self.out.close();
        self.fields.insert((class, key), self.out.last_definition());
    }

    /// Binds a name of which nothing is known.
    pub(super) fn bind_opaque(&mut self, name: Span) {
        self.bind(name, Assigned::new(None, Span { start: name.end, ..name }));
    }

    /// Assigns to a bare name, in whatever kind of scope this is.
    fn bind(&mut self, name: Span, assigned: Assigned) {
        let (key, scope) = (self.out.word(name), self.out.scope());
        let value = assigned.value.unwrap_or(ExprId::OPAQUE);
        match self.out.facts.scope(scope).kind {
            ScopeKind::BodyType => self.define_variable(DefKind::Field, name, assigned),
            _ if scope == ScopeId::FILE => self.define_variable(DefKind::Variable, name, assigned),
            _ if self.outer_names.contains(&(scope, key)) => {
                if let Some(outer) = self.out.scope_of_local(key) {
                    self.out.assign(outer, key, value, assigned.holds);
                }
                // A global that a function assigns to may hold anything.
                if let Some(index) = self.fields.get(&(ScopeId::FILE, key)) {
                    self.out.definition(*index).value = None;
                }
                self.out.push_as(ExprKind::Name(key, scope, Spaces::VALUE), name.start, Role::Value);
            }
            // The body of a comprehension stands before its variables.
            ScopeKind::Block => self.out.local(key, Local { value: Some(value), ..Local::HOISTED }),
            _ => {
                if assigned.ty.is_some() {
                    self.out.local(key, Local { ty: assigned.ty, value: assigned.value, ..Local::HOISTED });
                } else {
                    self.out.convert_to_local(scope, key, assigned.value);
                }
                self.out.assign(scope, key, value, assigned.holds);
            }
        }
    }

    fn define_variable(&mut self, kind: DefKind, name: Span, assigned: Assigned) {
        let (key, whole) = (self.out.word(name), assigned.whole.unwrap_or(name));
        let (is_private, value) = (name.of(self.text).starts_with('_'), self.stored(assigned.value));
        let definition = self.out.define_key(kind, key, name.start, whole);
        (definition.ty, definition.body_start) = (assigned.ty, name.end);
        definition.value = Some(value).filter(|&value| value != ExprId::OPAQUE);
        definition.flags.set(Flags::PRIVATE, is_private);
        if kind == DefKind::Field {
            definition.visible_from = whole.end;
            definition.flags |= Flags::STATIC;
        } else {
            self.fields.insert((ScopeId::FILE, key), self.out.last_definition());
        }
    }
}
