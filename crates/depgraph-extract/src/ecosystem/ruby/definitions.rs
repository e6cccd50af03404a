//! Classes, modules, constants and methods.

use super::lower::{Body, Field, GRAMMAR, Kind, Lowering, Method, Node, Visit};
use super::macros::HIDDEN;
use super::standard;
use crate::facts::{
    DefId, DefKind, ExprId, ExprKind, Flags, Limit, Local, Name, Parameter, Passing, Role, ScopeId, ScopeKind, Spaces,
    Span,
};
use crate::syntax::{self, Children, SyntaxNode};

impl Lowering<'_> {
    /// Defines the constant that `target` names. The `A` of `A::B` opens a hidden scope, which the caller closes.
    fn define_constant(&mut self, kind: DefKind, target: &Node<'_>, span: Span) -> (DefId, usize) {
        let text = self.builder.text(target.span);
        let (qualifier, last) =
            text.rsplit_once("::").map_or((None, text), |(before, last)| (Some(before), last.trim()));
        let mut scope = self.body().constants;
        let qualifier = qualifier.filter(|&qualifier| qualifier != "self");
        if let Some(qualifier) = qualifier {
            let outside = self.builder.scope();
            scope = self.builder.open(ScopeKind::Hidden, None);
            if scope != outside {
                let written = if qualifier.is_empty() {
                    ".".to_owned()
                } else {
                    let mut parts: Vec<&str> = qualifier.split("::").collect();
                    if parts.len() > Limit::PathParts.most() {
                        parts.truncate(Limit::PathParts.most());
                        self.builder.reached(Limit::PathParts);
                    }
                    parts.join(".")
                };
                self.builder.scope_mut(scope).namespace = Some(self.builder.intern(written));
            }
        }
        let id =
            self.builder.define(kind, Span { start: target.span.end - last.len() as u32, end: target.span.end }, span);
        let definition = self.builder.definition(id);
        (definition.scope, definition.spaces, definition.body_start) = (scope, Spaces::TYPE, target.span.end);
        (id, usize::from(qualifier.is_some()))
    }

    /// The scope's namespace is its own name alone. The resolver puts those around it in front.
    fn open_members(&mut self, kind: ScopeKind, class: DefId) -> ScopeId {
        let (outside, scope) = (self.builder.scope(), self.builder.open(kind, Some(class)));
        if scope != outside {
            self.builder.scope_mut(scope).namespace = Some(self.builder.facts.definition(class).name);
        }
        scope
    }

    pub(super) fn open_class(&mut self, whole: &Node<'_>, header: &[Node<'_>], body: Option<&Node<'_>>) {
        let Some(name) = header.field(Field::Name) else { return };
        let kind = if whole.kind == Kind::Module { DefKind::Module } else { DefKind::Class };
        let (id, scopes) = self.define_constant(kind, name, whole.span);
        let superclass = header.kind(Kind::Superclass);
        if let Some(superclass) = superclass {
            self.builder.add_base(id, superclass.expr());
        }
        let is_nested_type =
            |one: SyntaxNode<'_>| one.is_extra() || matches!(GRAMMAR.kind(one), Kind::Class | Kind::Module);
        let only_wraps = body.is_some_and(|body| body.raw.named_children().all(is_nested_type));
        let definition = self.builder.definition(id);
        definition.body_start = superclass.unwrap_or(name).span.end;
        definition.flags.set(Flags::DECLARATION, only_wraps && superclass.is_none());
        definition.flags.set(Flags::DERIVED, superclass.is_some());
        let scope = self.open_members(ScopeKind::OpenType, id);
        let (span, definition) = (whole.span, Some(id));
        self.bodies.push(Body {
            span,
            scopes: scopes + 1,
            definition,
            methods: scope,
            constants: scope,
            ..Body::default()
        });
    }

    pub(super) fn open_singleton_class(&mut self, body: &Visit<'_, '_>) {
        let (definition, methods) = (self.body().definition, self.body().methods);
        let constants = self.builder.open(ScopeKind::Block, None);
        let span = body.ancestor(1).unwrap_or(body).span;
        self.bodies.push(Body {
            span,
            scopes: 1,
            definition,
            methods,
            constants,
            flags: Flags::STATIC,
            ..Body::default()
        });
    }

    pub(super) fn leave_class(&mut self, node: &Visit<'_, '_>) {
        if node.kind != Kind::SingletonClass && node.children().field(Field::Body).is_none() {
            self.open_class(node, node.children(), None);
        }
        self.close_body(node.span);
    }

    pub(super) fn close_body(&mut self, span: Span) {
        for _ in 0..self.bodies.pop_if(|body| body.span == span).map_or(0, |body| body.scopes) {
            self.builder.close();
        }
    }

    /// The block of `A = Struct.new do` holds the methods of `A`, though constants in it belong around it.
    pub(super) fn enter_block(&mut self, block: &Visit<'_, '_>) {
        let assigned = block
            .ancestor(2)
            .filter(|around| matches!(around.kind, Kind::Assignment | Kind::OperatorAssignment))
            .zip(block.earlier(1).first());
        if let Some((assignment, target)) =
            assigned.filter(|(_, target)| matches!(target.kind, Kind::Constant | Kind::Path))
            && let Some(call) = block.ancestor(1).filter(|call| self.makes_class(call))
        {
            let constants = self.body().constants;
            let (id, scopes) = self.define_made_class(target, call, assignment.span);
            let methods = self.builder.scope();
            self.bodies.push(Body {
                span: block.span,
                scopes,
                definition: Some(id),
                methods,
                constants,
                ..Body::default()
            });
        }
        // What these make of a block runs later, as a lambda does.
        let before = block.ancestor(1).map(|call| self.builder.text(Span { end: block.span.start, ..call.span }));
        let is_proc = matches!(before.map(str::trim_end), Some("proc" | "lambda" | "Proc.new"));
        self.builder.open(if is_proc { ScopeKind::Function } else { ScopeKind::Block }, None);
    }

    fn makes_class(&self, value: &Node<'_>) -> bool {
        let text = self.builder.text(value.span).trim_start_matches("::");
        let maker =
            ["Class.new", "Struct.new", "Module.new", "Data.define"].iter().any(|maker| text.starts_with(maker));
        maker && value.raw.child_by_field_name("receiver").is_some_and(|receiver| GRAMMAR.kind(receiver) != Kind::Call)
    }

    /// Leaves the scope of its members open, and says how many scopes are.
    fn define_made_class(&mut self, target: &Node<'_>, call: &Node<'_>, span: Span) -> (DefId, usize) {
        let (id, scopes) = self.define_constant(DefKind::Class, target, span);
        let argument = call.raw.child_by_field_name("arguments").and_then(|list| list.named_child(0));
        let superclass = argument.filter(|&argument| matches!(GRAMMAR.kind(argument), Kind::Constant | Kind::Path));
        // With no superclass in the tree, its members come from a library.
        let base = superclass.map_or(ExprId::OPAQUE, |superclass| self.constant_path(syntax::span(superclass)));
        self.builder.add_base(id, base);
        self.builder.definition(id).flags |= Flags::DERIVED;
        self.open_members(ScopeKind::ClosedType, id);
        (id, scopes + 1)
    }

    pub(super) fn assign_constant(&mut self, target: &Node<'_>, value: Option<&Node<'_>>, span: Span) {
        let scopes = match value {
            Some(call) if self.makes_class(call) && call.raw.child_by_field_name("block").is_some() => 0,
            Some(call) if self.makes_class(call) => self.define_made_class(target, call, span).1,
            _ => {
                let is_path = value.is_some_and(|value| matches!(value.kind, Kind::Constant | Kind::Path));
                let name = self.builder.text(target.span);
                // A name in capitals is a value, unless it repeats a module's: `OID = Postgres::OID`.
                let repeats = |value: &Node<'_>| self.builder.text(value.span).rsplit("::").next() == Some(name);
                let is_alias = is_path && (value.is_some_and(repeats) || name.contains(char::is_lowercase));
                let (id, scopes) =
                    self.define_constant(if is_alias { DefKind::TypeAlias } else { DefKind::Variable }, target, span);
                self.builder.definition(id).value = value.and_then(|value| value.value);
                scopes
            }
        };
        for _ in 0..scopes {
            self.builder.close();
        }
    }

    /// The first assignment to an instance variable in a class declares it.
    pub(super) fn assign_field(&mut self, name: Span, value: ExprId) {
        let (key, scope) = (self.builder.word(name), self.body().methods);
        if let Some(&id) = self.body().members.get(&key) {
            let earlier = self.builder.definition(id).value.unwrap_or(ExprId::OPAQUE);
            self.builder.definition(id).value = Some(self.builder.either(earlier, value));
        } else if scope != ScopeId::FILE {
            let field = self.builder.define_key(DefKind::Field, key, name.start, name);
            (field.scope, field.spaces, field.flags, field.value) = (scope, Spaces::VALUE, Flags::PRIVATE, Some(value));
            let id = self.builder.last_definition();
            self.body().members.insert(key, id);
        }
    }

    /// Even a `def` at the top level is a method, of `Object`.
    pub(super) fn define_method(&mut self, name: Name, at: u32, span: Span) -> DefId {
        let (scope, mut flags) = (self.body().methods, self.body().flags);
        // One in a block outside any class, as in a spec, is for that file alone.
        flags.set(Flags::UNSHARED, scope == ScopeId::FILE && self.builder.scope() != ScopeId::FILE);
        let text = self.builder.facts.name(name);
        let kind = if text == "initialize" { DefKind::Constructor } else { DefKind::Method };
        flags.set(Flags::IMPLICIT, standard::is_called_implicitly(text));
        let in_test_case = || {
            let class = self.builder.facts.scope(scope).owner.map(|class| self.builder.facts.definition(class).name);
            class.is_some_and(|class| self.builder.facts.name(class).contains("Test"))
        };
        flags.set(Flags::TEST, text.starts_with("test_") && in_test_case());
        let method = self.builder.define_key(kind, name, at, span);
        (method.scope, method.spaces, method.flags) = (scope, Spaces::FUNCTION, flags);
        let id = self.builder.last_definition();
        self.body().members.insert(name, id);
        id
    }

    pub(super) fn open_method(&mut self, name: &Visit<'_, '_>) {
        let whole = name.ancestor(1).unwrap_or(name);
        let key = self.builder.word(name.span);
        let id = self.define_method(key, name.span.start, whole.span);
        let definition = self.builder.definition(id);
        definition.body_start = name.span.end;
        if whole.kind == Kind::SingletonMethod {
            definition.flags = (definition.flags - HIDDEN) | Flags::STATIC;
        }
        self.builder.open(ScopeKind::Function, Some(id));
        self.methods.push(Method { span: whole.span, definition: id, parameters: Vec::new() });
    }

    pub(super) fn leave_method(&mut self, node: &Visit<'_, '_>) {
        if self.methods.last().is_none_or(|method| method.span != node.span) {
            return;
        }
        self.add_result(node.children().field(Field::Body).map_or(ExprId::OPAQUE, Node::expr));
        let Some(Method { definition, mut parameters, .. }) = self.methods.pop() else { return };
        // Where no keyword is declared, those of a call are gathered into a positional hash.
        let is_positional = |parameter: &Parameter| matches!(parameter.passing, Passing::Positional | Passing::Rest);
        if !parameters.is_empty() && parameters.iter().all(is_positional) {
            parameters.push(Parameter {
                name: Name::default(),
                passing: Passing::KeywordRest,
                optional: true,
                ty: None,
            });
        }
        self.builder.set_parameters(definition, parameters);
        if let Some(list) = node.children().kind(Kind::Parameters) {
            self.builder.definition(definition).body_start = list.span.end;
        }
        self.builder.close();
    }

    pub(super) fn add_result(&mut self, value: ExprId) {
        if let Some(method) = self.methods.last() {
            self.builder.add_result(method.definition, value);
        }
    }

    /// `node` is a parameter of any kind, or the name of a plain one.
    pub(super) fn parameter(&mut self, node: &Visit<'_, '_>) {
        let written = if node.kind == Kind::Identifier { Some(&**node) } else { node.children().field(Field::Name) };
        let name = written.map_or(Name::default(), |name| self.builder.word(name.span));
        let value = self.yielded_receiver(node);
        self.builder.local(name, Local { value, ..Local::HOISTED });
        let passing: &[Passing] = match node.kind {
            Kind::KeywordParameter => &[Passing::Keyword],
            Kind::RestParameter => &[Passing::Rest],
            Kind::KeywordRestParameter => &[Passing::KeywordRest],
            Kind::ForwardParameter => &[Passing::Rest, Passing::KeywordRest],
            Kind::BlockParameter => &[],
            _ => &[Passing::Positional],
        };
        let is_required = matches!(node.kind, Kind::Identifier | Kind::KeywordParameter | Kind::Parameters);
        let optional = !is_required || node.children().field(Field::Value).is_some();
        if let Some(method) =
            self.methods.last_mut().filter(|method| node.ancestor(2).is_some_and(|up| up.span == method.span))
        {
            method.parameters.extend(passing.iter().map(|&passing| Parameter { name, passing, optional, ty: None }));
        }
    }

    /// `alias new old`.
    pub(super) fn alias(&mut self, node: &Visit<'_, '_>) {
        let names = node.raw.child_by_field_name("name").zip(node.raw.child_by_field_name("alias"));
        if let Some((new, old)) = names.filter(|&(new, _)| GRAMMAR.kind(new) != Kind::GlobalVariable) {
            self.alias_method(syntax::span(new), syntax::span(old), node.span);
        }
    }

    pub(super) fn alias_method(&mut self, new: Span, old: Span, span: Span) {
        let [new_name, old_name] = [new, old].map(|name| self.symbol_name(name));
        self.define_method(new_name, new.start, span);
        let original = ExprKind::Member(self.builder.self_value(), old_name, Spaces::FUNCTION);
        self.builder.push_as(original, old.start, Role::Value);
    }

    /// The name in `:name`, `"name"` or `name`.
    pub(super) fn symbol_name(&mut self, span: Span) -> Name {
        self.builder.intern(self.builder.text(span).trim_start_matches(':').trim_matches(['"', '\'']))
    }
}
