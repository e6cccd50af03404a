//! Packages, imports, types, members and variables.

use super::{Field, Java, Kind, Node, Visit};
use crate::ecosystem::jvm::interop::{self, Binding};
use crate::ecosystem::managed::CONSTRUCTOR;
use crate::facts::{DefKind, ExprId, Flags, Role, Spaces};
use crate::syntax::Children;

impl Kind {
    pub(super) const fn is_declaration(self) -> bool {
        matches!(
            self,
            Self::Class | Self::Interface | Self::Method | Self::Constructor | Self::Field | Self::EnumConstant
        )
    }
}

fn dotted_name<'n, 'tree>(children: &'n [Node<'tree>]) -> Option<&'n Node<'tree>> {
    children.iter().find(|child| matches!(child.kind, Kind::Identifier | Kind::DottedName))
}

fn calls_another_constructor(body: &Node<'_>) -> bool {
    body.raw.named_children().any(|statement| super::GRAMMAR.kind(statement) == Kind::Delegation)
}

impl Java<'_> {
    pub(super) fn enter_declaration(&mut self, node: &Visit<'_, '_>) {
        let (kind, spaces) = match node.kind {
            Kind::Class => (DefKind::Class, Spaces::TYPE),
            Kind::Interface => (DefKind::Interface, Spaces::TYPE),
            Kind::Method => (DefKind::Method, Spaces::FUNCTION),
            Kind::Constructor => (DefKind::Constructor, Spaces::FUNCTION),
            Kind::Field | Kind::EnumConstant => (DefKind::Field, Spaces::VALUE),
            Kind::Members => return self.enter_members(node),
            Kind::Parameters if node.parent_kind() == Some(Kind::Class) => {
                self.code.enter_members();
                return self.code.begin_constructor(node.span);
            }
            _ => return,
        };
        let in_interface = self.code.current().is_some_and(|outer| outer.kind == DefKind::Interface);
        let mut flags = match node.kind {
            Kind::EnumConstant => Flags::STATIC | Flags::VARIANT,
            Kind::Field if in_interface => Flags::STATIC,
            _ if in_interface => Flags::empty(),
            _ => Flags::PRIVATE | Flags::VISIBLE_TO_MODULE,
        };
        flags.set(Flags::ABSTRACT, node.kind == Kind::Interface);
        // The members of a file with no class declaration are its own.
        flags.set(Flags::UNSHARED, kind.is_member() && self.code.current_id().is_none());
        self.code.begin(kind, spaces, flags, node.span);
    }

    fn enter_members(&mut self, node: &Visit<'_, '_>) {
        let base = match node.parent_kind() {
            Some(Kind::New) => Some(node.earlier(0).value(Field::Type).unwrap_or(ExprId::OPAQUE)),
            Some(Kind::EnumConstant) => Some(self.code.self_type()),
            _ => None,
        };
        if let Some(base) = base {
            interop::begin_anonymous(&mut self.code, node.span);
            self.code.add_supertype(base);
        }
        self.code.enter_members();
    }

    pub(super) fn leave_members(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        self.code.close();
        let parent = node.ancestor(1).filter(|parent| matches!(parent.kind, Kind::New | Kind::EnumConstant))?;
        Some(interop::end_anonymous(&mut self.code, parent.span.start))
    }

    /// Whether `node` is a part of a declaration.
    pub(super) fn leave_declaration(&mut self, node: &Visit<'_, '_>) -> bool {
        let children = node.children();
        let modifies = || node.ancestor(2).is_some_and(|owner| owner.kind.is_declaration());
        match node.kind {
            Kind::Package => {
                if let Some(name) = dotted_name(children) {
                    interop::set_package(&mut self.code, name.span);
                }
            }
            Kind::Import => self.import(node),
            Kind::Static if node.parent_kind() == Some(Kind::Modifiers) && modifies() => {
                self.code.flag(Flags::STATIC, true);
            }
            Kind::Abstract if modifies() => self.code.set_abstract(),
            Kind::Public | Kind::Protected | Kind::Private if modifies() => {
                self.code.flag(Flags::PRIVATE, node.kind == Kind::Private);
                self.code.set_visibility(match node.kind {
                    Kind::Private => Flags::VISIBLE_TO_OWNER,
                    Kind::Protected => Flags::VISIBLE_TO_SUBTYPES,
                    _ => Flags::empty(),
                });
            }
            Kind::Annotation => self.annotation(node, node.parent_kind() == Some(Kind::Modifiers) && modifies()),
            Kind::Supertypes | Kind::TypeList => {
                if node.kind == Kind::Supertypes || node.parent_kind() == Some(Kind::Supertypes) {
                    children.iter().filter_map(|child| child.value).for_each(|base| self.code.add_supertype(base));
                }
            }
            Kind::TypeParameter => {
                if let Some(name) = children.kind(Kind::TypeName) {
                    let name = self.code.word(name.span);
                    self.code.type_parameter(name, children.kind(Kind::TypeBound).and_then(|bound| bound.value));
                }
            }
            Kind::Parameters if node.parent_kind() == Some(Kind::Class) => {
                self.code.end(true);
                self.code.close();
            }
            Kind::Field => self.code.end(false),
            Kind::EnumConstant => {
                let ty = self.code.self_type();
                let arguments = children.kind(Kind::Arguments);
                if arguments.is_none() {
                    self.code.implicit_call(ty, CONSTRUCTOR, node.span.start, &[]);
                }
                self.code.set_signature(Some(ty), arguments.or(children.field(Field::Body)).map(|body| body.span));
                self.code.end(false);
            }
            Kind::Class | Kind::Interface | Kind::Method | Kind::Constructor => self.end_declaration(node),
            _ => return false,
        }
        true
    }

    fn annotation(&mut self, node: &Visit<'_, '_>, is_on_declaration: bool) {
        let Some(name) = node.children().field(Field::Name) else { return };
        self.code.set_role(name.expr(), Role::Decorator);
        if is_on_declaration {
            self.code.flag(interop::annotation_flags(self.code.text(name.span)), true);
        }
        // `@A(1)` is short for `@A(value = 1)`.
        let first = node.raw.child_by_field_name("arguments").and_then(|list| list.named_child(0));
        if let Some(first) = first.filter(|&first| super::GRAMMAR.kind(first) != Kind::AnnotationPair) {
            let annotation = self.code.instance_of(name.expr());
            self.code.implicit_member(annotation, "value", first.start_byte() as u32);
        }
    }

    fn end_declaration(&mut self, node: &Visit<'_, '_>) {
        let children = node.children();
        let parameters = children.field(Field::Parameters).filter(|_| node.kind != Kind::Class);
        let (name, body) = (children.field(Field::Name), children.field(Field::Body));
        self.code.set_signature(children.value(Field::Type), body.map(|body| body.span));
        if body.is_some_and(|body| body.raw.kind() == "enum_body") {
            self.code.declare_as("Enum");
        }
        match (node.kind, name) {
            (Kind::Method, Some(name)) => self.end_method(name, parameters, body.is_some()),
            (Kind::Constructor, Some(name)) if !body.is_some_and(calls_another_constructor) => {
                self.code.call_base_constructor(name.span.start);
            }
            _ => {}
        }
        self.code.end(parameters.is_some());
    }

    fn end_method(&mut self, name: &Node<'_>, parameters: Option<&Node<'_>>, has_body: bool) {
        let Some(id) = self.code.current_id() else { return };
        let name = self.code.text(name.span);
        interop::mark_special_method(&mut self.code, name);
        // An element of an annotation has no list of parameters, and every class inherits these three.
        let is_supplied = has_body || parameters.is_none() || matches!(name, "equals" | "hashCode" | "toString");
        if !is_supplied && self.code.is_interface_member() {
            self.code.flag(Flags::REQUIRED, true);
        }
        if interop::is_in_anonymous(&self.code) {
            self.code.flag(Flags::IMPLICIT, true);
        } else if parameters.is_some_and(|list| list.span.end - list.span.start == 2) {
            interop::add_property(&mut self.code, id);
            // A pattern that takes a record apart calls the accessor of each component.
            let method = self.code.facts.definition(id);
            if self.code.has_local(method.scope, method.key) {
                self.code.flag(Flags::IMPLICIT, true);
            }
        }
    }

    fn import(&mut self, node: &Visit<'_, '_>) {
        let children = node.children();
        let Some(name) = dotted_name(children) else { return };
        let binding = if children.kind(Kind::Asterisk).is_some() { Binding::Everything } else { Binding::LastName };
        let spaces =
            if children.kind(Kind::Static).is_some() { Spaces::all() | interop::ACCESSOR } else { Spaces::TYPE };
        self.uses_lombok |= self.code.text(name.span).starts_with("lombok");
        interop::import(&mut self.code, node.span, name.span, binding, spaces);
    }
}
