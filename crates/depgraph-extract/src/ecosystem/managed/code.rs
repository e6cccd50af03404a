//! A builder that knows which declarations are open.
//!
//! A declaration is begun when its node is entered, before anything is known of it. Its modifiers, name and
//! parameters fill it in as the walk meets them, so nothing looks ahead. A type has two scopes: a header for its type
//! parameters and supertypes, and inside that one for its members.

use std::ops::{Deref, DerefMut};

use super::calls::OpenCall;
use crate::facts::{
    Builder, DefId, DefKind, Definition, Depth, ExprId, ExprKind, FileFacts, Flags, Local, Name, Parameter, Passing,
    Role, ScopeId, ScopeKind, Spaces, Span, TypeParameter,
};

/// The key of every constructor.
pub(crate) const CONSTRUCTOR: &str = "<init>";

/// The space in which extension functions are looked up, from the scope of the call.
pub(crate) const EXTENSION: Spaces = Spaces::MACRO;

/// Likewise for extension properties.
pub(crate) const EXTENSION_PROPERTY: Spaces = Spaces::from_bits_retain(1 << 4);

/// What the left of a dot may be.
pub(crate) const QUALIFIER: Spaces = Spaces::TYPE.union(Spaces::VALUE);

/// The flags that say who may use a definition.
const VISIBILITY: Flags = Flags::VISIBLE_TO_OWNER.union(Flags::VISIBLE_TO_SUBTYPES).union(Flags::VISIBLE_TO_MODULE);

#[derive(Default)]
struct Frame {
    /// `None` for a closure or a local function.
    definition: Option<DefId>,
    /// The header of a type, or the body of anything else.
    scope: ScopeId,
    members: Option<ScopeId>,
    first_parameter: usize,
    generics: Vec<ExprId>,
    /// The declared type of its result.
    result_type: Option<ExprId>,
    /// Of a closure, a value of the type that is wanted where it stands.
    expected: ExprId,
    /// Of a closure, what it returns.
    result: Option<ExprId>,
}

pub(crate) struct Code<'t> {
    pub builder: Builder<'t>,
    pub source: &'t str,
    frames: Vec<Frame>,
    parameters: Vec<Parameter>,
    /// The innermost is last.
    pub calls: Vec<OpenCall>,
    /// Those of the list that was read last.
    pub type_arguments: Vec<ExprId>,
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
        Self {
            builder,
            source,
            frames: Vec::new(),
            parameters: Vec::new(),
            calls: Vec::new(),
            type_arguments: Vec::new(),
        }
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
        let first_parameter = self.parameters.len();
        self.frames.push(Frame { definition: Some(id), scope, members, first_parameter, ..Frame::default() });
        id
    }

    /// Begins a closure or a local function, whose uses belong to the symbol around it. `expected` is a value of the
    /// type that is wanted where it stands, or opaque.
    pub(crate) fn begin_closure(&mut self, expected: ExprId) {
        let scope = self.open(ScopeKind::Function, None);
        self.frames.push(Frame { scope, first_parameter: self.parameters.len(), expected, ..Frame::default() });
    }

    /// Ends the innermost declaration. `has_parameters` says whether the parameters that it was given are all it takes.
    pub(crate) fn end(&mut self, has_parameters: bool) {
        let Some(frame) = self.frames.pop() else { return };
        self.builder.close();
        let parameters = self.parameters.drain(frame.first_parameter..);
        let Some(id) = frame.definition else { return };
        if has_parameters {
            self.builder.set_parameters(id, parameters);
        }
        if !frame.generics.is_empty() {
            self.builder.set_generics(id, &frame.generics);
        }
    }

    /// The type of the innermost declaration as a function.
    pub(crate) fn signature_type(&mut self, result: ExprId) -> ExprId {
        let types: Vec<ExprId> =
            self.own_parameters().iter().map(|parameter| parameter.ty.unwrap_or_default()).collect();
        self.function_type(&types, result)
    }

    /// The innermost closure as a value. It gives its declared result, or else what it returns.
    pub(crate) fn closure_value(&mut self) -> ExprId {
        let Some(&Frame { result_type, result, .. }) = self.frames.last() else { return ExprId::OPAQUE };
        let result = self.instance(result_type).or(result).unwrap_or_default();
        let types: Vec<_> = self.own_parameters().iter().map(|parameter| parameter.ty).collect();
        let parameters: Vec<_> = types.into_iter().map(|ty| self.instance(ty).unwrap_or_default()).collect();
        self.lambda(&parameters, result)
    }

    /// What a value that `closure_value` gave returns. Opaque for any other value.
    pub(crate) fn closure_result(&self, closure: ExprId) -> ExprId {
        match self.facts.expr(closure).kind {
            ExprKind::Function(_, result) => result,
            _ => ExprId::OPAQUE,
        }
    }

    pub(crate) fn set_result_type(&mut self, ty: Option<ExprId>) {
        if let Some(frame) = self.frames.last_mut() {
            frame.result_type = ty;
        }
    }

    /// A value of the type that the innermost declaration is declared to give.
    pub(crate) fn expected_result(&mut self) -> ExprId {
        let ty = self.frames.last().and_then(|frame| frame.result_type);
        self.instance(ty).unwrap_or_default()
    }

    /// Makes the innermost closure give the standard type `name`, which holds what it returns.
    pub(crate) fn wrap_result(&mut self, name: &'static str) {
        let Some(frame) = self.frames.last_mut() else { return };
        frame.result = Some(self.builder.standard_value(name, &[frame.result.unwrap_or_default()]));
    }

    /// Notes a value that the innermost function or closure returns.
    pub(crate) fn returns(&mut self, value: ExprId) {
        let Some(frame) = self.frames.last_mut() else { return };
        match (frame.result_type, frame.definition) {
            (Some(ty), _) => self.builder.facts.conversions.push((value, ty)),
            (None, None) => {
                frame.result = Some(frame.result.map_or(value, |earlier| self.builder.either(earlier, value)));
            }
            (None, Some(_)) => {}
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

    /// Replaces what was assumed of who may use the innermost declaration. No flag means anyone.
    pub(crate) fn set_visibility(&mut self, visibility: Flags) {
        self.flag(VISIBILITY, false);
        self.flag(visibility, true);
    }

    /// Takes the modifier `abstract`.
    pub(crate) fn set_abstract(&mut self) {
        let is_type = self.current().is_some_and(|current| current.kind.is_type());
        self.flag(if is_type { Flags::ABSTRACT } else { Flags::REQUIRED }, true);
    }

    pub(crate) fn is_interface_member(&self) -> bool {
        self.outer().is_some_and(|outer| outer.kind == DefKind::Interface)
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
        if let Some(class) = self.current_id().filter(|_| ty != ExprId::OPAQUE) {
            self.add_base(class, ty);
        }
    }

    /// Gives the innermost type the members that the table of signatures lists for `name`.
    pub(crate) fn declare_as(&mut self, name: &'static str) {
        let ty = self.standard_type(name, &[]);
        self.current().into_iter().for_each(|class| class.value = Some(ty));
    }

    /// Adds a parameter to the innermost declaration, without binding it.
    pub(crate) fn parameter(&mut self, name: Name, passing: Passing, optional: bool, ty: Option<ExprId>) {
        self.parameters.push(Parameter { name, passing, optional, ty });
    }

    /// The parameters that the innermost declaration has so far.
    pub(crate) fn own_parameters(&mut self) -> &mut [Parameter] {
        let first = self.parameters.len() - self.parameter_count();
        &mut self.parameters[first..]
    }

    pub(crate) fn parameter_count(&self) -> usize {
        self.frames.last().map_or(0, |frame| self.parameters.len() - frame.first_parameter)
    }

    /// Adds a parameter with no declared type to the innermost closure, and says what it holds.
    pub(crate) fn inferred_parameter(&mut self, name: Name) -> ExprId {
        let (expected, position) = (self.expected_closure(), self.parameter_count());
        self.parameter(name, Passing::Positional, false, None);
        self.parameter_of(expected, position)
    }

    /// A value of the type that is wanted where the innermost closure stands.
    pub(crate) fn expected_closure(&self) -> ExprId {
        self.frames.last().map_or(ExprId::OPAQUE, |frame| frame.expected)
    }

    /// Binds a variable in the current scope, from `visible_from` on.
    pub(crate) fn variable(&mut self, name: Name, visible_from: u32, ty: Option<ExprId>, value: Option<ExprId>) {
        self.local(name, Local { visible_from, ty, value, ..Local::HOISTED });
    }

    /// Declares a type parameter of the innermost declaration, or gives it a further bound.
    pub(crate) fn type_parameter(&mut self, name: Name, bound: Option<ExprId>) {
        let scope = self.own_scope();
        let is_new = !self.has_local(scope, name);
        let parameter = self.declare_type_parameter(scope, name, TypeParameter { bound, default: None });
        if let Some(frame) = self.frames.last_mut().filter(|_| is_new) {
            frame.generics.push(parameter);
        }
    }

    /// `generic` with the type arguments that were read last.
    pub(crate) fn with_type_arguments(&mut self, generic: ExprId) -> ExprId {
        let arguments = std::mem::take(&mut self.type_arguments);
        self.applied(generic, &arguments)
    }

    pub(crate) fn array_of(&mut self, element: Option<ExprId>) -> ExprId {
        self.standard_type("[array]", &[element.unwrap_or_default()])
    }

    pub(crate) fn instance(&mut self, ty: Option<ExprId>) -> Option<ExprId> {
        ty.map(|ty| self.push(ExprKind::Instance(ty), 0))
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
        let member = self.facts.expr(self.facts.readings(callee)[0]);
        let ExprKind::Member(of, key, _) = member.kind else { return None };
        Some((of, self.text(Span { start: member.at, end: member.at + self.facts.name(key).len() as u32 })))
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
