//! Packages, imports, types, members and variables.

use super::{Field, Java, Kind, Node, Visit};
use crate::ecosystem::jvm::interop::{self, Binding};
use crate::facts::{DefKind, ExprId, Flags, Passing, Role, Spaces};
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
            Kind::EnumConstant => Flags::STATIC,
            Kind::Field if in_interface => Flags::STATIC,
            _ if in_interface => Flags::empty(),
            _ => Flags::PRIVATE,
        };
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
        interop::end_anonymous(&mut self.code, parent.span.start)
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
            Kind::Public | Kind::Private if modifies() => self.code.flag(Flags::PRIVATE, node.kind == Kind::Private),
            Kind::Annotation => {
                if let Some(name) = children.field(Field::Name) {
                    self.code.set_role(name.expr(), Role::Decorator);
                    if node.parent_kind() == Some(Kind::Modifiers) && modifies() {
                        self.code.flag(interop::annotation_flags(self.code.text(name.span)), true);
                    }
                }
            }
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
                self.code.delegate(ty, node.span, Self::arguments(arguments));
                self.code.set_signature(Some(ty), arguments.or(children.field(Field::Body)).map(|body| body.span));
                self.code.end(false);
            }
            Kind::Class | Kind::Interface | Kind::Method | Kind::Constructor => self.end_declaration(node),
            _ => return false,
        }
        true
    }

    fn end_declaration(&mut self, node: &Visit<'_, '_>) {
        let children = node.children();
        let parameters = children.field(Field::Parameters).filter(|_| node.kind != Kind::Class);
        self.code.set_signature(children.value(Field::Type), children.field(Field::Body).map(|body| body.span));
        if let (Kind::Method, Some(id), Some(name)) = (node.kind, self.code.current_id(), children.field(Field::Name)) {
            let name = self.code.text(name.span);
            interop::mark_special_method(&mut self.code, name);
            if interop::is_in_anonymous(&self.code) {
                self.code.flag(Flags::IMPLICIT, true);
            } else if parameters.is_some_and(|list| list.span.end - list.span.start == 2) {
                interop::add_property(&mut self.code, id);
            }
        }
        self.code.end(parameters.is_some());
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

    /// The type that `siblings` declare, with the brackets that follow the name in `own`.
    fn declared_type(&mut self, siblings: &[Node<'_>], own: &[Node<'_>]) -> Option<ExprId> {
        let ty = siblings.value(Field::Type);
        if own.field(Field::Dimensions).is_some() { self.code.array_of(ty) } else { ty }
    }

    /// Whether `node` declares variables.
    pub(super) fn bind_variables(&mut self, node: &Visit<'_, '_>) -> bool {
        let children = node.children();
        let first_type = || children.iter().find_map(|child| child.value);
        let (name, ty) = match node.kind {
            Kind::Declarator if node.parent_kind() == Some(Kind::RestParameter) => {
                let ty = self.code.array_of(node.earlier(0).iter().find_map(|child| child.value));
                let Some(name) = children.field(Field::Name).map(|name| self.code.word(name.span)) else { return true };
                self.code.parameter(name, Passing::Rest, true);
                self.code.variable(name, 0, ty, None);
                return true;
            }
            Kind::Declarator => (children.field(Field::Name), self.declared_type(node.earlier(0), children)),
            Kind::Parameter | Kind::Resource => (children.field(Field::Name), self.declared_type(children, children)),
            Kind::Caught => (children.field(Field::Name), first_type()),
            Kind::InstanceOf => (children.field(Field::Name), children.value(Field::Right)),
            Kind::TypePattern => (children.kind(Kind::Identifier), first_type()),
            _ => return false,
        };
        let Some(name_node) = name else { return true };
        let name = self.code.word(name_node.span);
        if node.kind == Kind::Declarator && node.parent_kind() == Some(Kind::Field) {
            let field = self.code.declarator(name, node.span, ty, children.field(Field::Value).map(|value| value.span));
            if let Some(field) = field.filter(|_| self.uses_lombok) {
                interop::add_accessors(&mut self.code, field, &["get", "is", "set"]);
            }
            return true;
        }
        if node.kind == Kind::Parameter {
            // The repair turns annotated dots into brackets.
            let is_rest = children.field(Field::Type).is_some_and(|ty| self.code.text(ty.span).ends_with(".."));
            self.code.parameter(name, if is_rest { Passing::Rest } else { Passing::Positional }, is_rest);
            if node.ancestor(2).is_some_and(|owner| owner.kind == Kind::Class) {
                self.record_component(node, name_node, ty);
                return true;
            }
        }
        self.code.variable(name, name_node.span.end, ty, children.value(Field::Value));
        true
    }

    /// A component is a method to its users, and a variable inside the record.
    fn record_component(&mut self, node: &Node<'_>, name: &Node<'_>, ty: Option<ExprId>) {
        let Some(members) = self.code.current().map(|constructor| constructor.scope) else { return };
        self.code.reopen(members);
        let id = self.code.define(DefKind::Method, name.span, node.span);
        let accessor = self.code.definition(id);
        (accessor.spaces, accessor.ty) = (Spaces::FUNCTION | interop::PROPERTY, ty);
        let key = accessor.key;
        self.code.variable(key, 0, ty, None);
        self.code.close();
    }

    /// On entering the body of `for (T name : values)`.
    pub(super) fn bind_loop_variable(&mut self, body: &Visit<'_, '_>) {
        let header = body.earlier(0);
        let Some(name) = header.field(Field::Name).map(|name| self.code.word(name.span)) else { return };
        let (ty, element) = (self.declared_type(header, header), self.code.element_of(header.value(Field::Value)));
        self.code.variable(name, body.span.start, ty, element);
    }
}
