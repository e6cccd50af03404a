//! Classes, functions, properties and constants.

use super::docblocks;
use super::lower::{CONSTANT, Field, Function, Kind, Lowering, Node, Visit};
use crate::facts::{DefId, DefKind, ExprId, ExprKind, Flags, Local, Name, Parameter, Passing, ScopeKind, Spaces, Span};
use crate::syntax::Children;

/// Modifiers come first, so a long list of properties is not searched for them.
const MAX_MODIFIERS: usize = 8;

/// A variable's name without its `$`, or its `&$`.
pub(super) fn unsigiled(span: Span, text: &str) -> Span {
    Span { start: span.end - text.trim_start_matches(['&', '$', ' ']).len() as u32, end: span.end }
}

impl<'t> Lowering<'t> {
    /// Wherever it stands, a class, function or constant belongs to the namespace.
    pub(super) fn define_global(&mut self, kind: DefKind, name: Span, span: Span, spaces: Spaces) -> DefId {
        let id = self.builder.define(kind, name, span);
        let definition = self.builder.definition(id);
        (definition.scope, definition.spaces) = (self.namespace.scope, spaces);
        id
    }

    fn flags(&self, modifiers: &[Node<'_>]) -> Flags {
        let flag = |modifier: &Node<'_>| match modifier.kind {
            Kind::Static => Flags::STATIC,
            Kind::Attributes => Flags::DECORATED,
            Kind::Visibility if self.builder.text(modifier.span) == "private" => {
                Flags::PRIVATE | Flags::VISIBLE_TO_OWNER
            }
            Kind::Visibility if self.builder.text(modifier.span) == "protected" => {
                Flags::PRIVATE | Flags::VISIBLE_TO_SUBTYPES
            }
            _ => Flags::empty(),
        };
        modifiers.iter().take(MAX_MODIFIERS).map(flag).collect()
    }

    pub(super) fn enter_class(&mut self, body: &Visit<'_, '_>) {
        let (header, whole) = (body.earlier(0), body.ancestor(1).unwrap_or(body));
        let kind = if whole.kind == Kind::Interface { DefKind::Interface } else { DefKind::Class };
        let id = if let Some(name) = header.field(Field::Name) {
            self.define_global(kind, name.span, whole.span, Spaces::TYPE)
        } else {
            let name = self.builder.intern("class@anonymous");
            self.builder.define_key(kind, name, whole.span.start, whole.span).spaces = Spaces::empty();
            self.builder.last_definition()
        };
        let mut flags = self.flags(header);
        let is_trait = whole.raw.kind() == "trait_declaration";
        flags.set(Flags::ABSTRACT, kind == DefKind::Interface || is_trait || header.kind(Kind::Abstract).is_some());
        let definition = self.builder.definition(id);
        (definition.body_start, definition.flags) = (body.span.start, flags);
        let is_named = whole.kind != Kind::AnonymousClass;
        let docblock = if is_named { self.builder.text(std::mem::take(&mut self.docblock)) } else { "" };
        self.declare_templates(id, docblock);
        for clause in header.iter().filter(|clause| clause.kind == Kind::Bases) {
            self.builder.add_bases(id, clause.expr());
        }
        self.builder.open(ScopeKind::ClosedType, Some(id));
        self.add_documented_bases(id, docblock, &["extends", "implements", "template-extends", "template-implements"]);
    }

    pub(super) fn enter_function(&mut self, parameters: &Visit<'_, '_>) {
        let Some(whole) = parameters.ancestor(1) else { return };
        if !matches!(whole.kind, Kind::Function | Kind::Method | Kind::Closure | Kind::Hook) {
            return;
        }
        let header = parameters.earlier(0);
        let name = header.field(Field::Name).map(|name| name.span);
        let docblock = if name.is_some() { self.builder.text(std::mem::take(&mut self.docblock)) } else { "" };
        let definition = name.map(|name| {
            if whole.kind == Kind::Function {
                return self.define_global(DefKind::Function, name, whole.span, Spaces::FUNCTION);
            }
            let text = self.builder.text(name);
            let is_constructor = text.eq_ignore_ascii_case("__construct");
            let id = self.builder.define(
                if is_constructor { DefKind::Constructor } else { DefKind::Method },
                name,
                whole.span,
            );
            let mut flags = self.flags(header);
            flags.set(Flags::IMPLICIT, text.starts_with("__") && !is_constructor);
            flags.set(Flags::TEST, self.is_test_method(text, header, docblock));
            let definition = self.builder.definition(id);
            (definition.spaces, definition.flags) = (Spaces::FUNCTION, flags);
            id
        });
        for provider in docblocks::tagged(docblock, "dataProvider") {
            self.method_in_string(provider, parameters.span.start);
        }
        if let Some(id) = definition {
            self.declare_templates(id, docblock);
        }
        let (expected, scope) =
            (self.expected_closure(parameters).unwrap_or_default(), self.builder.open(ScopeKind::Function, definition));
        let (span, parameters, results) = (whole.span, Vec::new(), Vec::new());
        self.functions.push(Function { span, definition, scope, docblock, parameters, expected, results });
    }

    fn is_test_method(&self, name: &str, header: &[Node<'_>], docblock: &str) -> bool {
        let facts = &self.builder.facts;
        let class = facts.scope(self.builder.scope()).owner.map(|class| facts.name(facts.definition(class).name));
        let attributes = header.kind(Kind::Attributes).map_or("", |attributes| self.builder.text(attributes.span));
        class.is_some_and(|class| class.ends_with("Test"))
            && (name.starts_with("test") || docblock.contains("@test") || attributes.contains("Test]"))
    }

    /// Gives a closure as a value.
    pub(super) fn leave_function(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let mut function = self.functions.pop_if(|function| function.span == node.span)?;
        self.builder.close();
        if let Some(id) = function.definition {
            let written = node.children().value(Field::ReturnType);
            let documented = docblocks::tagged(function.docblock, "return").next();
            let ty = self.best_type(written, documented);
            // A function may be passed more than it declares, and read them with `func_get_args`.
            let has_rest = function.parameters.last().is_some_and(|last| last.passing == Passing::Rest);
            let passing = if has_rest { Passing::KeywordRest } else { Passing::Rest };
            function.parameters.push(Parameter { name: Name::default(), passing, optional: true, ty: None });
            self.builder.set_parameters(id, function.parameters);
            let body = node.children().field(Field::Body);
            let definition = self.builder.definition(id);
            (definition.ty, definition.body_start) = (ty, body.map_or(node.span.end, |body| body.span.start));
            definition.flags.set(Flags::DECLARATION | Flags::REQUIRED, body.is_none());
            self.templates.retain(|(_, within, _)| *within != function.span);
            return None;
        }
        function
            .results
            .extend(node.children().field(Field::Body).filter(|body| body.kind != Kind::Block).map(Node::expr));
        let declared = node.children().value(Field::ReturnType).filter(|&ty| ty != ExprId::OPAQUE);
        let result = match declared {
            Some(ty) => self.builder.instance_of(ty),
            None => self.builder.any_of(function.results),
        };
        Some(self.builder.lambda(&[], result))
    }

    pub(super) fn parameter(&mut self, node: &Visit<'_, '_>) {
        let children = node.children();
        let (Some(variable), Some(function)) = (children.field(Field::Name), self.functions.last()) else { return };
        let name = unsigiled(variable.span, self.builder.text(variable.span));
        let documented = docblocks::of_parameter(function.docblock, self.builder.text(name));
        let (expected, position) = (function.expected, function.parameters.len());
        let is_rest = node.kind == Kind::RestParameter;
        let ty = self.best_type(children.value(Field::Type), documented);
        let key = self.builder.word(name);
        let value = match ty {
            Some(ty) => self.builder.instance_of(ty),
            None => self.builder.parameter_of(expected, position),
        };
        let value = Some(if is_rest { self.builder.standard_value("[array]", &[value]) } else { value });
        self.builder.local(key, Local { value, ..Local::HOISTED });
        let passing = if is_rest { Passing::Rest } else { Passing::Either };
        let optional = is_rest || children.field(Field::Default).is_some();
        if let Some(function) = self.functions.last_mut() {
            function.parameters.push(Parameter { name: key, passing, optional, ty });
        }
        if let Some(class) = self.class_scope().filter(|_| node.kind == Kind::PromotedParameter) {
            let flags = self.flags(children);
            // The span is the name alone, so that the type stays a use by the constructor.
            let field = self.builder.define_key(DefKind::Field, key, name.start, name);
            (field.scope, field.spaces, field.ty, field.flags) = (class, Spaces::VALUE, ty, flags);
        }
    }

    /// A property, a constant or the case of an enum.
    pub(super) fn field(&mut self, node: &Visit<'_, '_>) {
        let children = node.children();
        let Some(written) = children.iter().find(|child| matches!(child.kind, Kind::Name | Kind::Variable)) else {
            return;
        };
        let name = unsigiled(written.span, self.builder.text(written.span));
        let (header, span) = match node.ancestor(1) {
            Some(whole) if node.kind != Kind::Case => (node.earlier(0), whole.span),
            _ => (children, node.span),
        };
        let header = &header[..header.len().min(MAX_MODIFIERS)];
        let span = if header.kind(node.kind).is_some() { node.span } else { span };
        let in_class = self.builder.facts.scope(self.builder.scope()).kind.is_type();
        let (ty, spaces) = match node.kind {
            Kind::Property => {
                let documented = docblocks::tagged(self.builder.text(self.docblock), "var").next();
                (self.best_type(header.value(Field::Type), documented), Spaces::VALUE)
            }
            Kind::Case => (Some(self.builder.self_type()), CONSTANT),
            _ => (None, CONSTANT),
        };
        let flags = self.flags(header) | if in_class && spaces == CONSTANT { Flags::STATIC } else { Flags::empty() };
        let flags = if node.kind == Kind::Case { flags | Flags::VARIANT } else { flags };
        let id = self.builder.define(if in_class { DefKind::Field } else { DefKind::Variable }, name, span);
        let definition = self.builder.definition(id);
        (definition.spaces, definition.flags, definition.ty, definition.body_start) = (spaces, flags, ty, name.end);
    }

    /// The type in the code, unless a docblock says more of its members or its elements.
    fn best_type(&mut self, written: Option<ExprId>, documented: Option<&'t str>) -> Option<ExprId> {
        let written = written.filter(|&ty| ty != ExprId::OPAQUE);
        match written {
            Some(ty)
                if self.builder.facts.expr(ty).kind != ExprKind::Builtin
                    && !documented.is_some_and(|one| self.is_generic(one)) =>
            {
                written
            }
            _ => documented.and_then(|documented| self.documented_type(documented)).or(written),
        }
    }

    pub(super) fn returned(&mut self, node: &Visit<'_, '_>) {
        let (Some(function), Some(value)) = (self.functions.last_mut(), node.children().last()) else { return };
        match function.definition {
            Some(id) => self.builder.add_result(id, value.expr()),
            None => function.results.push(value.expr()),
        }
    }
}
