//! A builder that knows which declarations are open.
//!
//! A declaration is begun when its node is entered, before anything is known of it. Its modifiers, name and
//! parameters fill it in as the walk meets them, so nothing looks ahead. A type has two scopes: a header for its type
//! parameters and supertypes, and inside that one for its members.

use std::ops::{Deref, DerefMut};

use crate::facts::{
    Arguments, Builder, DefId, DefKind, Definition, Depth, ExprId, ExprKind, FileFacts, Flags, Local, Name, Parameter,
    Passing, Role, ScopeId, ScopeKind, Spaces, Span, TypeParameter,
};

/// The key of every constructor.
pub(crate) const CONSTRUCTOR: &str = "<init>";

/// The space in which extension functions are looked up, from the scope of the call.
pub(crate) const EXTENSION: Spaces = Spaces::MACRO;

/// Likewise for extension properties.
pub(crate) const EXTENSION_PROPERTY: Spaces = Spaces::from_bits_retain(1 << 4);

/// What the left of a dot may be.
pub(crate) const QUALIFIER: Spaces = Spaces::TYPE.union(Spaces::VALUE);

struct Frame {
    /// `None` for a closure or a local function.
    definition: Option<DefId>,
    /// The header of a type, or the body of anything else.
    scope: ScopeId,
    members: Option<ScopeId>,
    first_parameter: usize,
}

pub(crate) struct Code<'t> {
    pub builder: Builder<'t>,
    pub source: &'t str,
    frames: Vec<Frame>,
    parameters: Vec<Parameter>,
}

impl<'t> Deref for Code<'t> {
    type Target = Builder<'t>;

    fn deref(&self) -> &Self::Target {
        &self.builder
    }
}

impl DerefMut for Code<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.builder
    }
}

impl<'t> Code<'t> {
    /// The file starts in the root namespace.
    pub(crate) fn new(source: &'t str, depth: Depth) -> Self {
        let mut builder = Builder::new(source, depth);
        builder.scope_mut(ScopeId::FILE).namespace = Some(Name::default());
        Self { builder, source, frames: Vec::new(), parameters: Vec::new() }
    }

    pub(crate) fn finish(self) -> FileFacts {
        self.builder.finish()
    }

    /// Begins a declaration that is a symbol.
    pub(crate) fn begin(&mut self, kind: DefKind, spaces: Spaces, flags: Flags, span: Span) -> DefId {
        let definition = self.define_key(kind, Name::default(), span.start, span);
        (definition.spaces, definition.flags) = (spaces, flags);
        let id = self.last_definition();
        let has_members = matches!(kind, DefKind::Class | DefKind::Interface);
        let scope_kind = if kind.is_type() { ScopeKind::Block } else { ScopeKind::Function };
        let scope = self.open(scope_kind, kind.is_callable().then_some(id));
        let members = has_members.then(|| self.add_scope(ScopeKind::OpenType, Some(id)));
        self.frames.push(Frame { definition: Some(id), scope, members, first_parameter: self.parameters.len() });
        id
    }

    /// Begins a closure or a local function, whose uses belong to the symbol around it.
    pub(crate) fn begin_closure(&mut self) {
        let scope = self.open(ScopeKind::Function, None);
        self.frames.push(Frame { definition: None, scope, members: None, first_parameter: self.parameters.len() });
    }

    /// Ends the innermost declaration. `checked` says whether calls must fit the parameters that it was given.
    pub(crate) fn end(&mut self, checked: bool) {
        let Some(frame) = self.frames.pop() else { return };
        self.builder.close();
        let parameters = self.parameters.drain(frame.first_parameter..);
        if let Some(id) = frame.definition.filter(|_| checked) {
            self.builder.set_parameters(id, parameters);
        }
    }

    pub(crate) fn current_id(&self) -> Option<DefId> {
        self.frames.last()?.definition
    }

    /// The innermost declaration, if it is a symbol.
    pub(crate) fn current(&mut self) -> Option<&mut Definition> {
        self.current_id().map(|id| self.definition(id))
    }

    /// The declaration around the innermost one.
    pub(crate) fn outer(&self) -> Option<&Definition> {
        Some(self.facts.definition(self.frames.iter().rev().nth(1)?.definition?))
    }

    /// The scope that the innermost declaration opened.
    pub(crate) fn own_scope(&self) -> ScopeId {
        self.frames.last().map_or(ScopeId::FILE, |frame| frame.scope)
    }

    /// Makes the members of the innermost type current until the next `close`.
    pub(crate) fn enter_members(&mut self) {
        let members = self.frames.last().and_then(|frame| frame.members).unwrap_or(self.scope());
        self.reopen(members);
    }

    /// Names the innermost declaration.
    pub(crate) fn set_name(&mut self, name: Name, at: u32) {
        let constructor = self.current().is_some_and(|current| current.kind == DefKind::Constructor);
        let key = if constructor { self.intern(CONSTRUCTOR) } else { name };
        if let Some(current) = self.current() {
            (current.name, current.key, current.at) = (name, key, at);
        }
    }

    /// Begins a constructor that is not written with a name, inside the members of the innermost type.
    pub(crate) fn begin_constructor(&mut self, span: Span) {
        let name = self.current().map(|class| class.name).unwrap_or_default();
        self.begin(DefKind::Constructor, Spaces::FUNCTION, Flags::empty(), span);
        self.set_name(name, span.start);
    }

    pub(crate) fn flag(&mut self, flags: Flags, on: bool) {
        if let Some(current) = self.current() {
            current.flags.set(flags, on);
        }
        if on && flags.contains(Flags::TEST) {
            self.facts.flags |= Flags::TEST;
        }
    }

    /// Gives the innermost declaration its type, and the start of its body. With no body it is only a declaration.
    pub(crate) fn set_signature(&mut self, ty: Option<ExprId>, body: Option<Span>) {
        let Some(current) = self.current() else { return };
        current.ty = ty;
        match body {
            Some(body) => current.body_start = body.start,
            None if matches!(current.kind, DefKind::Method | DefKind::Function) => current.flags |= Flags::DECLARATION,
            None => {}
        }
    }

    /// Defines a further variable of the innermost declaration, as the `b` of `int a, b;`, or names it if it is the first.
    pub(crate) fn declarator(
        &mut self,
        name: Name,
        span: Span,
        ty: Option<ExprId>,
        value: Option<Span>,
    ) -> Option<DefId> {
        let mut id = self.current_id()?;
        let first = self.facts.definition(id).clone();
        if first.name != Name::default() {
            self.facts.definitions.push(Definition { span, ..first });
            id = self.last_definition();
        }
        let definition = self.definition(id);
        (definition.name, definition.key, definition.at, definition.ty) = (name, name, span.start, ty);
        definition.body_start = value.map_or(definition.span.end, |value| value.start);
        Some(id)
    }

    pub(crate) fn add_supertype(&mut self, ty: ExprId) {
        let path = self.path_of(ty);
        if let Some(class) = self.current_id().filter(|_| path != ExprId::OPAQUE) {
            self.add_base(class, path);
        }
    }

    /// Adds a parameter to the innermost declaration, without binding it.
    pub(crate) fn parameter(&mut self, name: Name, passing: Passing, optional: bool) {
        self.parameters.push(Parameter { name, passing, optional, ty: None });
    }

    /// Binds a variable in the current scope, from `visible_from` on.
    pub(crate) fn variable(&mut self, name: Name, visible_from: u32, ty: Option<ExprId>, value: Option<ExprId>) {
        self.local(name, Local { visible_from, ty, value, ..Local::HOISTED });
    }

    pub(crate) fn type_parameter(&mut self, name: Name, bound: Option<ExprId>) {
        let scope = self.own_scope();
        self.declare_type_parameter(scope, name, TypeParameter { bound, default: None });
    }

    pub(crate) fn instance(&mut self, ty: Option<ExprId>) -> Option<ExprId> {
        ty.map(|ty| self.push(ExprKind::Instance(ty), 0))
    }

    pub(crate) fn choice(&mut self, one: Option<ExprId>, other: Option<ExprId>) -> Option<ExprId> {
        Some(self.either(one?, other?))
    }

    /// One use of a name that has two readings, of which the second counts only if the first leads nowhere.
    pub(crate) fn first_of(&mut self, first: ExprId, second: ExprId) -> ExprId {
        let at = self.facts.expr(first).at;
        self.push(ExprKind::Otherwise(first, second), at)
    }

    /// The member `key` of `of`, or else an extension of that name that is in scope.
    pub(crate) fn member_or_extension(&mut self, of: ExprId, key: Name, at: u32, spaces: Spaces) -> ExprId {
        let member = self.push(ExprKind::Member(of, key, spaces), at);
        let extension = ExprKind::Name(
            key,
            self.scope(),
            if spaces.contains(Spaces::FUNCTION) { EXTENSION } else { EXTENSION_PROPERTY },
        );
        let extension = self.push(extension, at);
        self.first_of(member, extension)
    }

    /// The receiver and the name, if `callee` is a member.
    pub(crate) fn member_parts(&self, callee: ExprId) -> Option<(ExprId, &'t str)> {
        let member = self.facts.expr(self.path_of(callee));
        let ExprKind::Member(of, key, _) = member.kind else { return None };
        Some((of, self.text(Span { start: member.at, end: member.at + self.facts.name(key).len() as u32 })))
    }

    /// A call of one of the constructors of `of` from another: `this(…)`, `super(…)`.
    pub(crate) fn delegate(&mut self, of: ExprId, span: Span, arguments: Arguments) {
        // A class needs no written constructor to be called with nothing.
        if arguments != Arguments::default() {
            let key = self.intern(CONSTRUCTOR);
            let constructor = self.push(ExprKind::Member(of, key, Spaces::FUNCTION), span.start);
            self.call(constructor, span, arguments);
        }
    }

    /// The root namespace.
    pub(crate) fn root(&mut self) -> ExprId {
        self.push_as(ExprKind::Namespace(Name::default()), 0, Role::Silent)
    }

    /// The text after `span`, from its first character that is not a space on the same line.
    pub(crate) fn after(&self, span: Span) -> &'t str {
        self.source.get(span.end as usize..).unwrap_or_default().trim_start_matches([' ', '\t'])
    }

    pub(crate) fn is_capitalised(&self, span: Span) -> bool {
        self.source.as_bytes().get(span.start as usize).is_some_and(u8::is_ascii_uppercase)
    }
}
