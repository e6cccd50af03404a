//! Packages, imports, types, functions and properties.

use super::{Kind, Kotlin, Node, Receiver, Visit, declared_type, initialiser, unquoted};
use crate::ecosystem::jvm::interop::{self, Binding};
use crate::ecosystem::managed::{CONSTRUCTOR, EXTENSION, EXTENSION_PROPERTY, QUALIFIER};
use crate::facts::{DefKind, ExprId, ExprKind, Flags, Local, Role, ScopeId, Spaces, Span};
use crate::syntax::{self, Children};

impl Kind {
    const fn is_declaration(self) -> bool {
        matches!(
            self,
            Self::Class
                | Self::Object
                | Self::Companion
                | Self::EnumEntry
                | Self::TypeAlias
                | Self::Function
                | Self::Property
                | Self::Constructor
                | Self::PrimaryConstructor
        )
    }
}

impl Kotlin<'_> {
    /// Whether a function or property declared here is a symbol.
    fn declares_symbols(&self) -> bool {
        self.code.scope() == ScopeId::FILE || self.code.facts.scope(self.code.scope()).kind.is_type()
    }

    pub(super) fn enter_declaration(&mut self, node: &Visit<'_, '_>) {
        let (kind, spaces) = match node.kind {
            Kind::Class => (DefKind::Class, Spaces::TYPE),
            Kind::Object | Kind::Companion => (DefKind::Class, QUALIFIER),
            Kind::TypeAlias => (DefKind::TypeAlias, Spaces::TYPE),
            Kind::Function if !self.declares_symbols() => return self.code.begin_closure(ExprId::OPAQUE),
            Kind::Property if !self.declares_symbols() => return,
            Kind::Function if self.code.scope() == ScopeId::FILE => (DefKind::Function, Spaces::FUNCTION),
            Kind::Function => (DefKind::Method, Spaces::FUNCTION),
            Kind::Property if self.code.scope() == ScopeId::FILE => (DefKind::Variable, Spaces::VALUE),
            Kind::Property | Kind::EnumEntry => (DefKind::Field, Spaces::VALUE),
            Kind::Constructor => return self.code.begin_constructor(node.span),
            Kind::PrimaryConstructor => {
                self.code.enter_members();
                return self.code.begin_constructor(node.span);
            }
            // The keyword stays outside, as the use of the class.
            Kind::ObjectLiteral => {
                return interop::begin_anonymous(&mut self.code, Span { start: node.span.start + 1, ..node.span });
            }
            Kind::Members => return self.enter_members(node),
            Kind::Accessor => return self.enter_accessor(node),
            _ => return,
        };
        let id = self.code.begin(kind, spaces, Flags::empty(), node.span);
        if node.kind == Kind::Companion {
            let name = self.code.intern("Companion");
            self.code.set_name(name, node.span.start);
            let (class, companion) =
                (self.code.facts.definition(id).scope, self.code.push_as(ExprKind::Definition(id), 0, Role::Silent));
            self.code.glob(companion).scope = class;
        }
    }

    fn enter_members(&mut self, node: &Visit<'_, '_>) {
        if node.parent_kind() == Some(Kind::EnumEntry) {
            let base = self.code.self_type();
            interop::begin_anonymous(&mut self.code, node.span);
            self.code.add_supertype(base);
        }
        self.code.enter_members();
        self.receivers.push((node.span.start, Receiver::Class));
    }

    fn enter_accessor(&mut self, node: &Visit<'_, '_>) {
        let follows = node.earlier(0).last().is_some_and(|last| matches!(last.kind, Kind::Property | Kind::Accessor));
        let detached = self.property.filter(|_| follows && node.parent_kind() != Some(Kind::Property));
        self.code.builder.reopen(detached.map_or(self.code.builder.scope(), |(_, scope, _)| scope));
        if let Some((property, _, receiver)) = detached {
            self.code.definition(property).span.end = node.span.end;
            self.code.definition(property).flags.remove(Flags::REQUIRED);
            self.receivers.extend(receiver.map(|ty| (node.span.start, Receiver::Extended(ty))));
        }
        let ty = match detached {
            Some((property, ..)) => self.code.facts.definition(property).ty,
            None => node.earlier(0).kind(Kind::Variable).and_then(|variable| variable.value),
        };
        // A setter's parameter has the type of the property.
        let setter = self.code.function_type(&[ty.unwrap_or_default()], ExprId::OPAQUE);
        let setter = self.code.instance_of(setter);
        self.code.begin_closure(setter);
        let field = self.code.intern("field");
        self.code.variable(field, 0, ty, None);
    }

    /// The value of a getter is that of a property with no type.
    pub(super) fn end_accessor(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        self.end(node, false);
        self.code.close();
        let is_getter = node.children().kind(Kind::Parameter).is_none();
        let value = node.children().kind(Kind::Body).filter(|_| is_getter)?.value?;
        let detached = self.property.filter(|&(id, ..)| self.code.facts.definition(id).span.end == node.span.end);
        if let Some((property, ..)) = detached {
            self.code.definition(property).value.get_or_insert(value);
        }
        Some(value)
    }

    /// Whether `node` is a part of a declaration.
    pub(super) fn leave_declaration(&mut self, node: &Visit<'_, '_>) -> bool {
        let children = node.children();
        match node.kind {
            Kind::FileAnnotation => self.file_annotation(node),
            Kind::Package => {
                if let Some(name) = children.kind(Kind::DottedName) {
                    interop::set_package(&mut self.code, name.span);
                }
            }
            Kind::Import => self.import(node),
            Kind::Modifier | Kind::Annotation => self.modifier(node),
            Kind::Interface => {
                self.code.current().into_iter().for_each(|class| class.kind = DefKind::Interface);
                // A `fun interface` is made by calling it with a lambda.
                let header =
                    node.ancestor(1).map_or("", |class| self.code.text(Span { end: node.span.start, ..class.span }));
                self.code.flag(Flags::ABSTRACT, !header.trim_end().ends_with("fun"));
            }
            Kind::TypeName if node.parent_kind().is_some_and(Kind::is_declaration) => {
                let name = self.word(node.span);
                self.code.set_name(name, node.span.start);
            }
            Kind::TypeParameter => {
                if let Some(name) = children.kind(Kind::TypeName).map(|name| self.code.word(name.span)) {
                    self.code.type_parameter(name, declared_type(children).and_then(|bound| bound.value));
                }
            }
            Kind::Supertype => {
                children.iter().filter_map(|child| child.value).for_each(|ty| self.code.add_supertype(ty));
            }
            Kind::Receiver if matches!(node.parent_kind(), Some(Kind::Function | Kind::Property)) => {
                self.receiver(node);
            }
            Kind::Members => {
                self.receivers.pop_if(|(start, _)| *start >= node.span.start);
                self.code.close();
                if let Some(entry) = node.ancestor(1).filter(|parent| parent.kind == Kind::EnumEntry) {
                    interop::end_anonymous(&mut self.code, entry.span.start);
                }
            }
            Kind::Class | Kind::Object | Kind::Companion => {
                if children.kind(Kind::Members).is_some_and(|members| members.raw.kind() == "enum_class_body") {
                    self.code.declare_as("Enum");
                }
                self.code.set_signature(None, children.kind(Kind::Members).map(|members| members.span));
                self.code.end(false);
            }
            Kind::TypeAlias => {
                let ty = declared_type(children).and_then(|ty| ty.value);
                self.code.current().into_iter().for_each(|alias| alias.value = ty);
                self.code.end(false);
            }
            Kind::EnumEntry => {
                let ty = self.code.self_type();
                if children.kind(Kind::Arguments).is_none() {
                    self.code.implicit_call(ty, CONSTRUCTOR, node.span.start, &[]);
                }
                self.code.flag(Flags::STATIC | Flags::VARIANT, true);
                let body = children.kind(Kind::Arguments).or(children.kind(Kind::Members));
                self.code.set_signature(Some(ty), body.map(|body| body.span));
                self.code.end(false);
            }
            Kind::Constructor => {
                let header = children.kind(Kind::Parameters).map(|list| Span { start: list.span.end, ..node.span });
                self.code.set_signature(None, header);
                if children.kind(Kind::Delegation).is_none() {
                    self.code.call_base_constructor(node.span.start);
                }
                self.code.end(true);
            }
            Kind::PrimaryConstructor => {
                self.code.end(true);
                self.code.close();
            }
            Kind::Function => self.end_function(node),
            Kind::Property if self.is_symbol(node) => self.end_property(node),
            _ => return false,
        }
        true
    }

    /// Whether the innermost declaration is the one that `node` began.
    fn is_symbol(&mut self, node: &Node<'_>) -> bool {
        self.code.current().is_some_and(|current| current.span == node.span)
    }

    fn file_annotation(&mut self, node: &Visit<'_, '_>) {
        let text = self.code.text(node.span);
        if let Some(name) = text.split_once("JvmName").and_then(|(_, rest)| rest.split('"').nth(1)) {
            self.code.note(interop::FACADE_NOTE, name);
        }
    }

    fn import(&mut self, node: &Visit<'_, '_>) {
        let children = node.children();
        let Some(name) = children.kind(Kind::DottedName) else { return };
        let alias = children.kind(Kind::ImportAlias);
        let binding = match alias.and_then(|alias| alias.raw.named_child(0)) {
            Some(alias) => Binding::As(syntax::span(alias)),
            None if children.kind(Kind::Wildcard).is_some() => Binding::Everything,
            None => Binding::LastName,
        };
        // The node runs on over the comments that follow it.
        let statement = Span { end: children.last().map_or(node.span.end, |last| last.span.end), ..node.span };
        interop::import(&mut self.code, statement, name.span, binding, Spaces::all() | EXTENSION_PROPERTY);
    }

    fn modifier(&mut self, node: &Visit<'_, '_>) {
        let annotation = node.children().iter().find(|child| child.value.is_some());
        if let Some(annotation) = annotation {
            self.code.set_role(annotation.expr(), Role::Decorator);
        }
        if !node.ancestor(2).is_some_and(|owner| owner.kind.is_declaration() && self.is_symbol(owner)) {
            return;
        }
        let top_level = self.code.current().is_some_and(|current| current.scope == ScopeId::FILE);
        let text = self.code.text(annotation.map_or(node.span, |annotation| annotation.span));
        let flags = match text {
            _ if node.kind == Kind::Annotation => interop::annotation_flags(text.split('(').next().unwrap_or(text)),
            "private" if top_level => visibility(text) | Flags::UNSHARED,
            "private" | "protected" | "internal" => visibility(text),
            "abstract" => return self.code.set_abstract(),
            "sealed" => Flags::ABSTRACT,
            "suspend" => Flags::ASYNC,
            "operator" => Flags::IMPLICIT,
            "expect" => Flags::DECLARATION,
            "actual" if top_level && self.code.facts.noted(interop::ACTUAL_NOTE).next().is_none() => {
                self.code.note(interop::ACTUAL_NOTE, "");
                return;
            }
            "const" => Flags::STATIC,
            _ => return,
        };
        self.code.flag(flags, true);
    }

    fn receiver(&mut self, node: &Visit<'_, '_>) {
        let ty = declared_type(node.children()).map_or(ExprId::OPAQUE, Node::expr);
        let Some(owner) = node.ancestor(1) else { return };
        if owner.kind == Kind::Property && !self.is_symbol(owner) {
            return;
        }
        let body = self.code.own_scope();
        if let Some(extension) = self.code.current() {
            extension.body = Some(body);
            extension.spaces |= if owner.kind == Kind::Function { EXTENSION } else { EXTENSION_PROPERTY };
        }
        if ty != ExprId::OPAQUE {
            self.code.glob(ty);
        }
        self.receivers.push((owner.span.start, Receiver::Extended(ty)));
    }

    fn end_function(&mut self, node: &Visit<'_, '_>) {
        let children = node.children();
        let name = children.kind(Kind::Identifier).map(|name| unquoted(&self.code, name.span));
        let (body, is_extension) = (children.kind(Kind::Body), children.kind(Kind::Receiver).is_some());
        if self.code.current_id().is_none() {
            let value = Some(self.end_lambda(node)).filter(|_| !is_extension);
            if let Some(name) = name.map(|name| self.code.word(name)) {
                let spaces = if is_extension { Spaces::FUNCTION | EXTENSION } else { Spaces::FUNCTION };
                self.code.local(name, Local { spaces, value, visible_from: node.span.start, ..Local::HOISTED });
            }
            return;
        }
        self.code.set_signature(declared_type(children).and_then(|ty| ty.value), body.map(|body| body.span));
        self.code.current().into_iter().for_each(|function| function.value = body.and_then(|body| body.value));
        if let Some(name) = name.map(|name| self.code.text(name)) {
            interop::mark_special_method(&mut self.code, name);
        }
        if interop::is_in_anonymous(&self.code) {
            self.code.flag(Flags::IMPLICIT, true);
        }
        let has = |word| self.has_modifier(children, word);
        let (inherits_defaults, is_expected) = (has("override") || has("actual"), has("expect") || has("external"));
        if body.is_none() && !is_expected && self.code.is_interface_member() {
            self.code.flag(Flags::REQUIRED, true);
        }
        if inherits_defaults {
            self.code.flag(Flags::UNCHECKED_CALLS, true);
            self.code.own_parameters().iter_mut().for_each(|parameter| parameter.optional = true);
        }
        // Java passes the receiver of an extension as an argument, and this one's class does not show that it is one.
        let renamed = is_extension && self.code.facts.noted(interop::FACADE_NOTE).next().is_some();
        self.end(node, !renamed);
    }

    /// Whether the modifiers among `nodes` have this word.
    pub(super) fn has_modifier(&self, nodes: &[Node<'_>], word: &str) -> bool {
        nodes
            .kind(Kind::Modifiers)
            .is_some_and(|list| self.code.text(list.span).split_whitespace().any(|one| one == word))
    }

    fn end_property(&mut self, node: &Visit<'_, '_>) {
        let children = node.children();
        let value = initialiser(children).or(children.kind(Kind::Delegate)).or(children.kind(Kind::Accessor));
        let variable = children.kind(Kind::Variable);
        self.code.set_signature(variable.and_then(|variable| variable.value), value.map(|value| value.span));
        let invoked = variable.is_some_and(|variable| self.holds_function(variable, value));
        if let Some(id) = self.code.current_id() {
            // An accessor on the next line takes this back.
            if value.is_none() && self.code.is_interface_member() {
                self.code.flag(Flags::REQUIRED, true);
            }
            self.properties.insert(self.code.facts.definition(id).name);
            let property = self.code.definition(id);
            property.value = value.and_then(|value| value.value);
            property.spaces.set(Spaces::FUNCTION, invoked);
            if !property.flags.intersects(Flags::PRIVATE | Flags::STATIC) {
                let mutable =
                    children.kind(Kind::ValOrVar).is_some_and(|keyword| self.code.text(keyword.span) == "var");
                interop::add_accessors(&mut self.code, id, if mutable { &["get", "set"] } else { &["get"] });
            }
            let receiver = match self.receivers.last() {
                Some(&(start, Receiver::Extended(ty))) if start == node.span.start => Some(ty),
                _ => None,
            };
            self.property = Some((id, self.code.own_scope(), receiver));
        }
        self.end(node, false);
    }
}

/// What a modifier says of who may use a declaration.
pub(super) fn visibility(modifier: &str) -> Flags {
    match modifier {
        "private" => Flags::PRIVATE | Flags::VISIBLE_TO_OWNER,
        "protected" => Flags::VISIBLE_TO_SUBTYPES,
        "internal" => Flags::VISIBLE_TO_MODULE,
        _ => Flags::empty(),
    }
}
