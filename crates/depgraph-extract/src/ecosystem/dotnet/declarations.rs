//! Types and their members.

use super::lower::{ATTRIBUTE, CSharp, EXPLICIT, Field, Kind, MEMBER, NAMESAKE, Node, Visit};
use super::usings::qualified;
use crate::ecosystem::managed::{CONSTRUCTOR, EXTENSION};
use crate::facts::{
    DefId, DefKind, ExprId, ExprKind, Flags, Local, Role, ScopeId, ScopeKind, Spaces, Span, TypeParameter,
};
use crate::syntax::Children;

/// The note of a file that opens its assembly's internal types to others.
pub(super) const FRIENDS_NOTE: &str = "friends";

impl Kind {
    pub(super) const fn is_type_declaration(self) -> bool {
        matches!(self, Self::Class | Self::Record | Self::Interface | Self::Delegate)
    }

    pub(super) const fn is_declaration(self) -> bool {
        self.is_type_declaration()
            || matches!(
                self,
                Self::Method | Self::Operator | Self::Constructor | Self::Field | Self::Property | Self::EnumMember
            )
    }
}

/// What an attribute of this name says of the declaration that it is on.
fn attribute_flags(name: &str) -> Flags {
    match name.rsplit('.').next().unwrap_or(name).trim_end_matches("Attribute") {
        "Obsolete" | "SuppressMessage" | "MethodImpl" | "DebuggerStepThrough" | "Pure" | "Flags" => Flags::empty(),
        "Test" | "TestCase" | "TestCaseSource" | "TestMethod" | "DataTestMethod" | "Fact" | "Theory" => {
            Flags::TEST | Flags::DECORATED
        }
        "SetUp" | "TearDown" | "OneTimeSetUp" | "OneTimeTearDown" | "TestInitialize" | "TestCleanup"
        | "ClassInitialize" | "ClassCleanup" | "ModuleInitializer" | "OnSerializing" | "OnSerialized"
        | "OnDeserializing" | "OnDeserialized" => Flags::IMPLICIT | Flags::DECORATED,
        _ => Flags::DECORATED,
    }
}

/// Whether the language or the runtime calls methods of this name by itself.
fn is_special_method(name: &str) -> bool {
    matches!(
        name,
        "Main"
            | "ToString"
            | "Equals"
            | "GetHashCode"
            | "CompareTo"
            | "Dispose"
            | "DisposeAsync"
            | "GetEnumerator"
            | "GetAsyncEnumerator"
            | "MoveNext"
            | "GetAwaiter"
            | "Deconstruct"
    )
}

/// Whether the list at `node` is that of a primary constructor.
fn is_primary(node: &Visit<'_, '_>) -> bool {
    matches!(node.parent_kind(), Some(Kind::Class | Kind::Record))
}

fn is_in_extension_block(member: &Visit<'_, '_>) -> bool {
    member.ancestor(2).is_some_and(|block| block.kind == Kind::Extension)
}

impl CSharp<'_> {
    pub(super) fn enter_declaration(&mut self, node: &Visit<'_, '_>) {
        let (kind, spaces) = match node.kind {
            Kind::Class | Kind::Record => (DefKind::Class, Spaces::TYPE),
            Kind::Interface => (DefKind::Interface, Spaces::TYPE),
            Kind::Delegate => (DefKind::TypeAlias, Spaces::TYPE),
            Kind::Method | Kind::Operator => (DefKind::Method, Spaces::FUNCTION),
            Kind::Constructor => (DefKind::Constructor, Spaces::FUNCTION),
            Kind::Field | Kind::Property | Kind::EnumMember => (DefKind::Field, Spaces::VALUE),
            Kind::Members | Kind::Attributes if node.parent_kind().is_some_and(Kind::is_type_declaration) => {
                return self.code.enter_members();
            }
            Kind::Parameters if is_primary(node) => {
                self.code.enter_members();
                return self.code.begin_constructor(node.span);
            }
            Kind::Accessor => {
                let (name, ty) = (self.code.intern("value"), node.earlier(1).value(Field::Type));
                self.code.variable(name, 0, ty, None);
                return;
            }
            _ => return,
        };
        let in_interface = self.code.current().is_some_and(|outer| outer.kind == DefKind::Interface);
        // Another part of a partial type may say who sees it, so the modifier `partial` takes this back.
        let unstated =
            if self.code.current_id().is_some() { Flags::VISIBLE_TO_OWNER } else { Flags::VISIBLE_TO_MODULE };
        let mut flags = match node.kind {
            Kind::EnumMember => Flags::STATIC | Flags::VARIANT,
            Kind::Operator => Flags::IMPLICIT | Flags::UNCHECKED_CALLS,
            _ if in_interface => Flags::empty(),
            _ => Flags::PRIVATE | unstated,
        };
        flags.set(Flags::ABSTRACT, node.kind == Kind::Interface);
        let spaces = if in_interface && kind.is_member() { spaces | EXPLICIT } else { spaces };
        let id = self.code.begin(kind, spaces, flags, node.span);
        // The members of an `extension` block are the class's.
        if let Some(class) = self.code.enclosing(ScopeKind::is_type).filter(|_| is_in_extension_block(node)) {
            self.code.definition(id).scope = class;
        }
    }

    /// Whether `node` is a part of a declaration.
    pub(super) fn leave_declaration(&mut self, node: &Visit<'_, '_>) -> bool {
        let children = node.children();
        match node.kind {
            Kind::Members | Kind::Attributes if node.parent_kind().is_some_and(Kind::is_type_declaration) => {
                self.code.close();
            }
            Kind::Parameters if is_primary(node) => {
                self.code.end(true);
                self.code.close();
            }
            Kind::Modifier => self.modifier(node),
            Kind::Attribute => self.attribute(node),
            Kind::TypeParameters if node.parent_kind().is_some_and(Kind::is_type_declaration) => {
                if let Some(name) = self.code.current().map(|ty| ty.name) {
                    let key = format!("{}`{}", self.code.facts.name(name), children.len());
                    let key = self.code.intern(key);
                    self.code.current().into_iter().for_each(|ty| ty.key = key);
                }
            }
            Kind::TypeParameter | Kind::Constraints => self.type_parameter(node),
            Kind::Bases => self.bases(children),
            Kind::LocalFunction => {
                let value = Some(self.code.closure_value());
                self.code.end(false);
                if let Some(name) = children.field(Field::Name).map(|name| self.code.word(name.span)) {
                    self.code.local(name, Local { spaces: MEMBER, value, ..Local::HOISTED });
                }
            }
            Kind::Field => self.code.end(false),
            kind if kind.is_declaration() => self.end_declaration(node),
            _ => return false,
        }
        true
    }

    fn type_parameter(&mut self, node: &Visit<'_, '_>) {
        let Some(name) = node.children().kind(Kind::Identifier).map(|name| self.code.word(name.span)) else { return };
        let constraints = node.children().iter().filter(|child| child.kind == Kind::TypeWrapper);
        let bound = constraints.filter_map(|bound| bound.value).reduce(|one, other| self.code.either(one, other));
        let scope = self.code.scope();
        if scope == self.code.own_scope() {
            self.code.type_parameter(name, bound);
        } else {
            self.code.declare_type_parameter(scope, name, TypeParameter { bound, default: None });
        }
    }

    fn modifier(&mut self, node: &Visit<'_, '_>) {
        let Some(parent) = node.parent_kind().filter(|parent| parent.is_declaration()) else { return };
        let word = self.code.text(node.span);
        let follows = |words: &[&str]| node.earlier(0).iter().any(|one| words.contains(&self.code.text(one.span)));
        let follows_access = follows(&["public", "protected", "internal", "private"]);
        let visibility = match word {
            // `protected internal` is wider than either word, and `private protected` is at most protected.
            "protected" if !follows(&["internal"]) => Some(Flags::VISIBLE_TO_SUBTYPES),
            "internal" if !follows_access => Some(Flags::VISIBLE_TO_MODULE),
            "private" if !follows_access => Some(Flags::VISIBLE_TO_OWNER),
            "public" | "protected" | "internal" => Some(Flags::empty()),
            "partial" if !follows_access => Some(Flags::empty()),
            _ => None,
        };
        if let Some(visibility) = visibility {
            self.code.set_visibility(visibility);
        }
        match word {
            "public" | "protected" => self.code.flag(Flags::PRIVATE, false),
            "private" => self.code.flag(Flags::PRIVATE, true),
            "static" if parent == Kind::Constructor => self.code.flag(Flags::STATIC | Flags::IMPLICIT, true),
            "static" | "const" => self.code.flag(Flags::STATIC, true),
            "abstract" => self.code.set_abstract(),
            "async" => self.code.flag(Flags::ASYNC, true),
            "file" => self.code.flag(Flags::UNSHARED, true),
            "partial" if parent.is_type_declaration() => self.partial.extend(self.code.current_id()),
            _ => {}
        }
    }

    fn attribute(&mut self, node: &Visit<'_, '_>) {
        let Some(name) = node.children().field(Field::Name) else { return };
        self.code.set_role(name.expr(), Role::Decorator);
        let constructor = self.code.implicit_member(name.expr(), CONSTRUCTOR, name.span.start);
        self.code.set_role(constructor, Role::Call);
        let name = self.code.text(name.span);
        if name.contains("InternalsVisibleTo") {
            self.code.note(FRIENDS_NOTE, "");
        }
        if node.ancestor(2).is_some_and(|owner| owner.kind.is_declaration()) {
            self.code.flag(attribute_flags(name), true);
        }
    }

    fn bases(&mut self, children: &[Node<'_>]) {
        for base in children.iter().filter(|child| !matches!(child.kind, Kind::Arguments | Kind::Predefined)) {
            self.code.add_supertype(base.expr());
            if self.code.text(base.span).ends_with("Attribute") {
                self.code.current().into_iter().for_each(|class| class.spaces |= ATTRIBUTE);
            }
        }
    }

    fn end_declaration(&mut self, node: &Visit<'_, '_>) {
        let children = node.children();
        let Some(id) = self.code.current_id() else { return self.code.end(false) };
        let mut ty =
            if node.kind == Kind::EnumMember { Some(self.code.self_type()) } else { children.value(Field::Type) };
        if node.kind == Kind::Delegate {
            self.code.definition(id).value = Some(self.code.signature_type(ty.take().unwrap_or_default()));
        }
        let body = children.kind(Kind::Delegation).or(children.field(Field::Body)).or(children.field(Field::Value));
        self.code.set_signature(ty, body.map(|body| body.span));
        if self.code.is_interface_member() && !node.kind.is_type_declaration() && self.lacks_body(node) {
            self.code.flag(Flags::REQUIRED, true);
        }
        if matches!(node.raw.kind(), "enum_declaration" | "struct_declaration") {
            self.code.declare_as("[value]");
        }
        match node.kind {
            Kind::Operator => self.name_operator(node),
            // Only one part of a partial type need say that it is public.
            kind if kind.is_type_declaration() && self.partial.binary_search(&id).is_err() => {
                let is_internal = self.code.facts.definition(id).flags.contains(Flags::PRIVATE);
                self.code.flag(Flags::NO_GLOB, is_internal);
            }
            Kind::Property => self.add_namesake(id, children.field(Field::Type)),
            Kind::Method => self.end_method(node, id),
            Kind::Constructor if children.kind(Kind::Delegation).is_none() => {
                let constructor = self.code.facts.definition(id);
                if let (at, false) = (constructor.at, constructor.flags.contains(Flags::STATIC)) {
                    self.code.call_base_constructor(at);
                }
            }
            _ => {}
        }
        if children.kind(Kind::ExplicitInterface).is_some() {
            self.code.flag(Flags::PRIVATE, false);
            self.code.set_visibility(Flags::empty());
            self.code.definition(id).spaces = EXPLICIT;
        }
        self.code.end(matches!(node.kind, Kind::Method | Kind::Constructor | Kind::Operator));
    }

    /// Whether a member has no code, in a body or in an accessor.
    fn lacks_body(&self, member: &Visit<'_, '_>) -> bool {
        let body = member.children().field(Field::Body).or(member.children().field(Field::Value));
        let has_only_accessors = |body: &Node<'_>| {
            body.raw.kind() == "accessor_list"
                && body.raw.named_children().all(|one| one.child_by_field_name("body").is_none())
        };
        let is_static = member
            .children()
            .iter()
            .any(|child| child.kind == Kind::Modifier && self.code.text(child.span) == "static");
        !is_static && body.is_none_or(has_only_accessors)
    }

    fn end_method(&mut self, node: &Visit<'_, '_>, id: DefId) {
        let name = node.children().field(Field::Name).map_or("", |name| self.code.text(name.span));
        if is_special_method(name) {
            self.code.facts.flags |= if name == "Main" { Flags::ENTRY } else { Flags::empty() };
            self.code.flag(Flags::IMPLICIT, true);
        }
        if is_in_extension_block(node) {
            self.extend(self.extended);
        }
        if self.code.facts.definition(id).spaces.contains(EXTENSION) {
            self.add_extension(id);
        }
    }

    /// Makes the innermost method an extension of `ty`.
    pub(super) fn extend(&mut self, ty: Option<ExprId>) {
        let Some(method) = self.code.current() else { return };
        method.spaces |= EXTENSION;
        // It takes one more argument when it is called through its class.
        method.flags |= Flags::UNCHECKED_CALLS | Flags::EDGE;
        // The glob only says what is extended. Its members are not in scope.
        self.code.glob(ty.unwrap_or_default()).spaces = Spaces::empty();
    }

    /// An operator, an indexer or a finaliser is named by what stands before its parameters.
    fn name_operator(&mut self, node: &Visit<'_, '_>) {
        let Some(parameters) = node.children().kind(Kind::Parameters) else { return };
        let header = self.code.text(Span { end: parameters.span.start, ..node.span }).trim_end();
        let start = ["operator", "this", "~"].iter().find_map(|word| header.rfind(word)).unwrap_or(0);
        let (name, key) =
            (self.code.intern(&header[start..]), self.code.intern(header[start..].replace(char::is_whitespace, "")));
        self.code.set_name(name, node.span.start + start as u32);
        self.code.current().into_iter().for_each(|operator| operator.key = key);
    }

    fn add_alias(&mut self, of: DefId, target: ExprId, scope: ScopeId, spaces: Spaces) {
        let (key, at) = (self.code.facts.definition(of).key, self.code.facts.definition(of).at);
        let alias = self.code.alias(key, at, target);
        (alias.scope, alias.spaces, alias.flags) = (scope, spaces, Flags::empty());
    }

    /// Makes `method` visible wherever the namespace of its class is.
    fn add_extension(&mut self, method: DefId) {
        let Some(namespace) = self.code.outer().map(|class| class.scope) else { return };
        let target = self.code.push_as(ExprKind::Definition(method), 0, Role::Silent);
        self.add_alias(method, target, namespace, EXTENSION);
    }

    /// In `Color.Red`, a member declared as `Color Color` does not hide its type.
    pub(super) fn add_namesake(&mut self, member: DefId, ty: Option<&Node<'_>>) {
        let Some(ty) = ty else { return };
        let definition = self.code.facts.definition(member);
        let written = self.code.text(ty.span).rsplit('.').next().unwrap_or_default();
        if written == self.code.facts.name(definition.name) {
            self.add_alias(member, ty.expr(), definition.scope, NAMESAKE);
        }
    }

    pub(super) fn share_partial_types(&mut self) {
        for id in std::mem::take(&mut self.partial) {
            let facts = &self.code.facts;
            let ty = facts.definition(id);
            let (Some(outer), Some(members)) = (facts.scope(ty.scope).namespace, ty.body) else { continue };
            // The brace keeps it apart from real namespaces, which a name can lead to.
            let name = qualified(facts.name(outer), &format!("{{{}", facts.name(ty.key)));
            self.code.scope_mut(members).namespace = Some(self.code.intern(name));
        }
    }
}
