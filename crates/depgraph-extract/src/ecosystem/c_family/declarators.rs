//! Functions, variables, fields and typedefs.
//!
//! A declarator wraps its name in pointers, arrays and parameter lists. Its shape is read on entry. The definition is
//! made when the walk reaches the name, since by then a qualifier such as `A::` has a value and no parameter has
//! been seen.

use super::annotations::is_macro_like;
use super::lower::{Field, Kind, Lowering, Node, Visit, with_template};
use super::{CONSTRUCTOR, linkage, operators, standard};
use crate::facts::{
    Arguments, DefId, DefKind, ExprId, ExprKind, Flags, Local, Name, Operator, Parameter, Passing, Role, ScopeId,
    ScopeKind, Spaces, Span,
};
use crate::syntax::{self, Children, SyntaxNode};

/// Specifiers come first, so a long list of declarators is not searched for them. Without its type or its
/// `static`, a declaration only matches more.
const MAX_SPECIFIERS: usize = 8;

pub(super) struct Shape<'tree> {
    pub name: Span,
    /// What wraps the name most closely, parentheses apart.
    wrapper: Option<Kind>,
    parameters: Option<SyntaxNode<'tree>>,
}

pub(super) struct Declarator {
    name: Span,
    wrapper: Option<Kind>,
    /// The kind and the span of the declaration around it.
    declaration: (Kind, Span),
    /// The node at whose end it is complete.
    ends_with: (Kind, Span),
    /// `None` if no type is written.
    pub ty: Option<ExprId>,
    /// The names of a structured binding.
    parts: Vec<Span>,
    flags: Flags,
    parameters: Option<Vec<Parameter>>,
    parameter_list: Option<Span>,
    body_start: u32,
    /// The parameters of a function that a macro declares: `TEST(Suite, Name) {`.
    macro_arguments: Option<Span>,
    is_friend: bool,
    definition: Option<DefId>,
    scopes: usize,
}

impl Lowering<'_> {
    pub(super) fn shape<'tree>(&self, mut node: SyntaxNode<'tree>) -> Shape<'tree> {
        let (mut wrapper, mut parameters) = (None, None);
        loop {
            let kind = self.grammar.kind(node);
            match kind {
                Kind::FunctionDeclarator => {
                    (wrapper, parameters) = (Some(kind), node.child_by_field_name("parameters"));
                }
                Kind::PointerDeclarator | Kind::ArrayDeclarator => wrapper = Some(kind),
                Kind::InitDeclarator | Kind::InnerDeclarator => {}
                _ => return Shape { name: self.last_name(node), wrapper, parameters },
            }
            match node.child_by_field_name("declarator").or_else(|| node.named_child(0)) {
                Some(inner) => node = inner,
                None => return Shape { name: Span::default(), wrapper, parameters },
            }
        }
    }

    /// The `c` of `a::b<T>::c<U>`.
    pub(super) fn last_name(&self, mut node: SyntaxNode<'_>) -> Span {
        while matches!(self.grammar.kind(node), Kind::Qualified | Kind::Template)
            && let Some(inner) = node.child_by_field_name("name")
        {
            node = inner;
        }
        syntax::span(node)
    }

    pub(super) fn enter_declarator(&mut self, node: &Visit<'_, '_>) {
        use Kind::{Declaration, Function, OptionalParameter, RangeLoop, RestParameter, Typedef};
        let Some(parent) = node.ancestor(1) else { return };
        if !matches!(
            parent.kind,
            Function | Declaration | Typedef | Kind::Parameter | OptionalParameter | RestParameter | RangeLoop
        ) {
            return;
        }
        let specifiers = &node.earlier(0)[..node.earlier(0).len().min(MAX_SPECIFIERS)];
        let stored =
            |word| specifiers.iter().any(|one| one.kind == Kind::Storage && self.builder.text(one.span) == word);
        let shape = self.shape(node.raw);
        let mut flags = Flags::empty();
        flags.set(Flags::STATIC, stored("static"));
        flags.set(Flags::DECLARATION, stored("extern") && parent.kind == Declaration);
        let written = specifiers.field(Field::Type);
        let mut ty = written.map(|written| self.declared_type(written, shape.wrapper.is_some()));
        if shape.wrapper == Some(Kind::ArrayDeclarator) {
            ty = ty.map(|ty| self.builder.standard_type("[array]", &[ty]));
        }
        let is_function = shape.wrapper == Some(Kind::FunctionDeclarator);
        let is_macro = is_function && written.is_none() && is_macro_like(self.builder.text(shape.name));
        let body = (parent.kind == Function).then(|| parent.raw.child_by_field_name("body")).flatten();
        let ends_with = if matches!(parent.kind, Function | RangeLoop) { parent } else { &**node };
        let parameters = shape.parameters.filter(|_| is_function).and_then(|list| self.parameters(list));
        self.declarators.push(Declarator {
            name: shape.name,
            wrapper: shape.wrapper,
            declaration: (parent.kind, with_template(node, 1)),
            ends_with: (ends_with.kind, ends_with.span),
            ty,
            parts: Vec::new(),
            flags,
            parameters,
            parameter_list: shape.parameters.map(syntax::span),
            body_start: body.map_or(parent.span.end, |body| body.start_byte() as u32),
            macro_arguments: shape.parameters.filter(|_| is_macro).map(syntax::span),
            is_friend: node.ancestor(2).is_some_and(|around| around.kind == Kind::Friend),
            definition: None,
            scopes: 0,
        });
    }

    /// A pointer has the type of what it points to, so only a number that is none can choose among overloads.
    fn declared_type(&mut self, written: &Node<'_>, is_indirect: bool) -> ExprId {
        let text = self.builder.text(written.span);
        match written.kind {
            Kind::Primitive if self.is_cpp && !is_indirect && !matches!(text, "void" | "bool") => {
                self.builder.standard_type("[number]", &[])
            }
            // That of a library's type looks foreign, and is not.
            Kind::Qualified | Kind::Transparent if standard::is_member_type(text) => {
                self.builder.either(written.expr(), ExprId::OPAQUE)
            }
            _ => written.expr(),
        }
    }

    /// Gives the parameter at `node` its type, if it is one of the function that is being declared.
    pub(super) fn parameter_type(&mut self, node: &Visit<'_, '_>) -> Option<()> {
        let list = node.ancestor(1)?.span;
        let function = self.declarators.last().filter(|function| function.parameter_list == Some(list))?.definition?;
        let (start, end) = self.builder.facts.definition(function).parameters?;
        let position = Some(start as usize + node.earlier(0).len()).filter(|&position| position < end as usize)?;
        let is_indirect = self.builder.text(node.span).contains(['*', '[', '(']);
        let ty = self.declared_type(node.children().field(Field::Type)?, is_indirect);
        let parameter = &mut self.builder.facts.parameters[position];
        parameter.ty = Some(ty).filter(|_| parameter.passing != Passing::Rest);
        Some(())
    }

    /// `None` where the list does not say what a call may pass: C's `()`, or text that did not parse.
    fn parameters(&mut self, list: SyntaxNode<'_>) -> Option<Vec<Parameter>> {
        let mut parameters = Vec::new();
        let mut is_void = false;
        for child in list.children() {
            let (passing, optional) = match self.grammar.kind(child) {
                Kind::Parameter if self.builder.text(syntax::span(child)) == "void" => {
                    is_void = true;
                    continue;
                }
                // A macro may stand for several parameters.
                Kind::Parameter if is_macro_like(self.builder.text(syntax::span(child))) => return None,
                // Braces may hold any number of values for it.
                Kind::Parameter
                    if list.named_children().count() == 1
                        && self.builder.text(syntax::span(child)).contains("initializer_list") =>
                {
                    (Passing::Rest, true)
                }
                Kind::Parameter => (Passing::Positional, false),
                Kind::OptionalParameter => (Passing::Positional, true),
                Kind::RestParameter => (Passing::Rest, true),
                Kind::Identifier => return None,
                _ => continue,
            };
            let name = child.child_by_field_name("declarator").map(|declarator| self.shape(declarator).name);
            let name =
                name.filter(|&name| self.builder.text(name).starts_with(|c: char| c.is_alphabetic() || c == '_'));
            let name = name.map_or(Name::default(), |name| self.builder.word(name));
            parameters.push(Parameter { name, passing, optional, ty: None });
        }
        (!list.has_error() && (self.is_cpp || is_void || !parameters.is_empty())).then_some(parameters)
    }

    pub(super) fn is_declared_name(&self, node: &Visit<'_, '_>) -> bool {
        self.declarators.last().is_some_and(|declarator| declarator.name == node.span)
    }

    pub(super) fn declare(&mut self, name: &Visit<'_, '_>) {
        let Some(mut declarator) = self.declarators.pop() else { return };
        let is_named = matches!(name.kind, Kind::Identifier | Kind::FieldName | Kind::TypeName | Kind::SpecialName);
        let in_class = self.builder.facts.scope(self.home()).kind.is_type();
        let is_function = declarator.wrapper == Some(Kind::FunctionDeclarator) || name.kind == Kind::SpecialName;
        match declarator.declaration.0 {
            _ if name.kind == Kind::Bindings => {
                declarator.parts = name.children().iter().map(|part| part.span).collect();
            }
            _ if !is_named => declarator.name = Span::default(),
            Kind::Typedef => self.typedef(&declarator),
            Kind::Function => self.function(name, &mut declarator),
            Kind::Declaration if self.blocks > 0 && !in_class => {}
            Kind::Declaration if is_function => self.function(name, &mut declarator),
            Kind::Declaration => self.variable(name, &mut declarator),
            _ => {}
        }
        self.declarators.push(declarator);
    }

    fn typedef(&mut self, declarator: &Declarator) {
        let key = self.builder.word(declarator.name);
        let facts = &self.builder.facts;
        // `typedef struct a a;` adds nothing, and as a definition would hide the struct.
        let repeats = declarator.ty.is_some_and(|ty| match facts.expr(ty).kind {
            ExprKind::Name(name, ..) => name == key,
            ExprKind::Definition(class) => facts.definition(class).key == key,
            _ => false,
        });
        if !repeats {
            let id = self.define(DefKind::TypeAlias, declarator.name, declarator.declaration.1);
            let definition = self.builder.definition(id);
            (definition.spaces, definition.value) = (Spaces::TYPE, declarator.ty);
        }
    }

    /// Defines the name, in the class or namespace that qualifies it if one does. The result says whether it is a member.
    fn define_qualified(&mut self, kind: DefKind, name: &Visit<'_, '_>, declarator: &mut Declarator) -> (DefId, bool) {
        let qualifier = Self::qualifier(name);
        if let Some(owner) = qualifier {
            self.extend(owner);
            declarator.scopes += 1;
        }
        let is_member = self.builder.facts.scope(self.home()).kind.is_type() && !declarator.is_friend;
        let id = self.define(kind, name.span, declarator.declaration.1);
        let is_internal = !is_member && declarator.flags.contains(Flags::STATIC);
        let definition = self.builder.definition(id);
        (definition.spaces, definition.ty, definition.body_start) =
            (Spaces::VALUE, declarator.ty, declarator.body_start);
        definition.flags |= declarator.flags;
        if is_internal {
            definition.flags = (definition.flags - Flags::STATIC) | Flags::PRIVATE;
        }
        if declarator.is_friend {
            (definition.scope, definition.flags) = (ScopeId::FILE, Flags::IMPLICIT);
        }
        declarator.definition = Some(id);
        (id, is_member)
    }

    fn variable(&mut self, name: &Visit<'_, '_>, declarator: &mut Declarator) {
        let (id, is_member) = self.define_qualified(DefKind::Variable, name, declarator);
        let definition = self.builder.definition(id);
        definition.body_start = name.span.end;
        if is_member {
            definition.kind = DefKind::Field;
            if let Some(owner) = Self::qualifier(name) {
                let declared = ExprKind::Member(owner, definition.key, Spaces::VALUE);
                self.builder.push_as(declared, name.span.start, Role::Override);
            }
        } else {
            self.link(id);
        }
    }

    fn function(&mut self, name: &Visit<'_, '_>, declarator: &mut Declarator) {
        let is_definition = declarator.declaration.0 == Kind::Function;
        let qualifier = Self::qualifier(name);
        let text = self.builder.text(name.span);
        let facts = &self.builder.facts;
        let class = match qualifier.map(|qualifier| self.named(qualifier)) {
            Some(ExprKind::Name(class, ..) | ExprKind::Member(_, class, _)) => Some(class),
            _ => facts.scope(self.home()).owner.map(|class| facts.definition(class).key),
        };
        let is_constructor = class.is_some_and(|class| facts.name(class) == text) && declarator.ty.is_none();
        let macro_arguments = declarator.macro_arguments.filter(|_| !is_constructor);
        if macro_arguments.is_some() || (declarator.is_friend && !is_definition) {
            self.builder.name(name.span, Spaces::VALUE);
            let owner = macro_arguments.filter(|_| is_definition).map(|list| self.macro_function(list, declarator));
            self.builder.open(ScopeKind::Function, owner);
            declarator.scopes += 1;
            return;
        }
        let (id, is_member) = self.define_qualified(DefKind::Function, name, declarator);
        let constructor = is_constructor.then(|| self.builder.intern(CONSTRUCTOR));
        let has_parameters = declarator.parameters.as_ref().is_none_or(|parameters| !parameters.is_empty());
        let is_operator = name.kind == Kind::SpecialName && text.starts_with("operator");
        let operator = is_operator.then(|| self.builder.intern(operators::key(text, has_parameters)));
        let is_pure = is_member && is_pure_virtual(self.builder.text(declarator.declaration.1));
        let definition = self.builder.definition(id);
        definition.key = operator.unwrap_or(definition.key);
        definition.flags.set(Flags::REQUIRED, is_pure);
        if let Some(key) = constructor {
            (definition.kind, definition.key) = (DefKind::Constructor, key);
        } else if is_member {
            definition.kind = DefKind::Method;
        }
        definition.flags.set(Flags::DECLARATION, !is_definition || is_pure);
        if name.kind == Kind::SpecialName || (text == "main" && !is_member) {
            definition.flags |= Flags::IMPLICIT;
        }
        // In C++, default arguments may stand in a declaration elsewhere.
        let is_private = definition.flags.contains(Flags::PRIVATE) && !is_member;
        let is_whole = !self.is_cpp || !is_definition || is_private || (is_member && qualifier.is_none());
        let key = definition.key;
        definition.flags.set(Flags::UNCHECKED_CALLS, !is_whole);
        if let Some(parameters) = declarator.parameters.take() {
            let parameters = parameters.into_iter().map(|one| Parameter { optional: one.optional || !is_whole, ..one });
            self.builder.set_parameters(id, parameters);
        }
        match qualifier {
            Some(owner) => {
                self.builder.push_as(ExprKind::Member(owner, key, Spaces::VALUE), name.span.start, Role::Override);
            }
            None => self.link(id),
        }
        self.builder.open(ScopeKind::Function, Some(id));
        declarator.scopes += 1;
    }

    /// `TEST_F(Suite, Name) {` is a function called `Suite.Name`, whose body sees the members of `Suite`.
    fn macro_function(&mut self, list: Span, declarator: &mut Declarator) -> DefId {
        let words = self.builder.text(list).split(|c: char| !c.is_alphanumeric() && c != '_');
        let words: Vec<&str> = words.filter(|word| !word.is_empty()).take(2).collect();
        let head = self.builder.text(declarator.name);
        let id = self.define(DefKind::Function, declarator.name, declarator.declaration.1);
        let name = self.builder.intern(if words.is_empty() { head.to_owned() } else { words.join(".") });
        let definition = self.builder.definition(id);
        (definition.name, definition.key, definition.spaces) = (name, name, Spaces::empty());
        definition.body_start = declarator.body_start;
        definition.flags |= Flags::DECORATED | if head.contains("TEST") { Flags::TEST } else { Flags::IMPLICIT };
        if let ("TEST_F" | "TEST_P" | "TYPED_TEST", Some(&fixture)) = (head, words.first()) {
            let fixture = ExprKind::Name(self.builder.intern(fixture), self.builder.scope(), Spaces::TYPE);
            let fixture = self.builder.push_as(fixture, list.start, Role::Type);
            self.extend(fixture);
            declarator.scopes += 1;
        }
        id
    }

    /// Ties a definition with external linkage to its declarations, which is how its callers are reached.
    fn link(&mut self, id: DefId) {
        let definition = self.builder.facts.definition(id);
        let (key, at) = (definition.key, definition.at);
        if definition.flags.intersects(Flags::DECLARATION | Flags::IMPLICIT | Flags::PRIVATE) {
            return;
        }
        if definition.scope == ScopeId::FILE {
            self.builder.push_as(ExprKind::Name(key, self.included, Spaces::VALUE), at, Role::Override);
            self.builder.push_as(ExprKind::Name(key, self.linked, linkage::DECLARATIONS), at, Role::Override);
        } else if let Some(namespace) = self.builder.facts.scope(definition.scope).namespace {
            let namespace = self.builder.push_as(ExprKind::Namespace(namespace), at, Role::Silent);
            self.builder.push_as(ExprKind::Member(namespace, key, Spaces::VALUE), at, Role::Override);
        }
    }

    /// `value` is that of `node`, which for `a = b` is that of `b`.
    pub(super) fn leave_declarator(&mut self, node: &Visit<'_, '_>, value: Option<ExprId>) {
        let Some(last) = self.declarators.last() else { return };
        if node.field == Field::Right
            && last.declaration.0 == Kind::RangeLoop
            && node.parent_kind() == Some(Kind::RangeLoop)
        {
            let (name, ty, parts) = (last.name, last.ty, last.parts.clone());
            let item = value.map(|items| self.builder.operate_at(Operator::Iterate, items, node.span.start));
            self.bind(name, node.span.end, ty, item);
            self.bind_parts(&parts, node.span.end, item);
        }
        let Some(declarator) = self.declarators.pop_if(|last| last.ends_with == (node.kind, node.span)) else { return };
        for _ in 0..declarator.scopes {
            self.builder.close();
        }
        let (kind, span) = declarator.declaration;
        let is_function = declarator.wrapper == Some(Kind::FunctionDeclarator);
        if let Some(id) = declarator.definition {
            let definition = self.builder.definition(id);
            definition.ty = definition.ty.filter(|&ty| ty != ExprId::OPAQUE);
            if !definition.kind.is_callable() {
                definition.value = value;
            }
        } else if declarator.scopes == 0 && !matches!(kind, Kind::Typedef | Kind::Function | Kind::RangeLoop) {
            // In C++ a local `A a(b);` parses as a function. In C it is one, and is left to the linkage.
            if !declarator.flags.contains(Flags::DECLARATION)
                && (self.is_cpp || !is_function || kind != Kind::Declaration)
            {
                let is_deduced = kind == Kind::Parameter && declarator.ty == Some(ExprId::OPAQUE);
                let value = if is_deduced { self.lambda_parameter(node) } else { value };
                self.bind(declarator.name, declarator.name.end, declarator.ty, value);
                self.bind_parts(&declarator.parts, declarator.name.end, value);
            }
        }
        let is_object = declarator.wrapper.is_none() || (is_function && declarator.scopes == 0);
        let constructs = self.is_cpp && kind == Kind::Declaration && is_object && node.kind != Kind::FieldName;
        if let Some(class) = declarator.ty.filter(|&ty| constructs && self.is_path(ty)) {
            let list =
                node.children().field(Field::Value).filter(|one| matches!(one.kind, Kind::Arguments | Kind::Braces));
            if list.is_some() || (node.kind == Kind::Identifier && !declarator.flags.contains(Flags::DECLARATION)) {
                self.construct(class, span, list);
            } else {
                self.builder.call(class, span, Arguments { open: true, ..Arguments::default() });
            }
        }
    }

    /// `auto [a, b] = whole`. Those of a pair are its fields, and those of a struct are not known.
    fn bind_parts(&mut self, parts: &[Span], visible_from: u32, whole: Option<ExprId>) {
        let mut fields = ["first", "second"].into_iter().filter(|_| parts.len() == 2);
        for &part in parts {
            let field = whole.zip(fields.next()).map(|(whole, field)| {
                let field = ExprKind::Member(whole, self.builder.intern(field), Spaces::VALUE);
                self.builder.derived(field)
            });
            self.bind(part, visible_from, None, field);
        }
    }

    fn bind(&mut self, name: Span, visible_from: u32, ty: Option<ExprId>, value: Option<ExprId>) {
        let name = self.builder.word(name);
        // The value of an iterator says more than a type that may not be known.
        let is_unsure = |&ty: &ExprId| matches!(self.builder.facts.expr(ty).kind, ExprKind::Either(..));
        let ty = ty.filter(|ty| value.is_none() || !is_unsure(ty));
        self.builder.local(name, Local { spaces: Spaces::VALUE, visible_from, ty, value });
    }

    /// Gives a function whose type is `auto`, or a lambda, the value that it returns or the type that follows its parameters.
    pub(super) fn returned(&mut self, node: &Visit<'_, '_>) {
        let function = self.builder.enclosing(|kind| kind == ScopeKind::Function);
        let value = node.children().last().and_then(|child| child.value);
        let Some(scope) = function else { return };
        let Some(id) = self.builder.facts.scope(scope).owner else {
            let value = value
                .map(|value| if node.kind == Kind::TrailingType { self.builder.instance_of(value) } else { value });
            self.lambda_results.entry(scope).or_insert(value.unwrap_or(ExprId::OPAQUE));
            return;
        };
        let definition = self.builder.definition(id);
        if node.kind == Kind::TrailingType {
            definition.ty = value;
        } else if definition.ty == Some(ExprId::OPAQUE) {
            definition.value = definition.value.or(value);
        }
    }
}

/// Takes the text of a member function's declaration.
fn is_pure_virtual(declaration: &str) -> bool {
    let before_zero = declaration.trim_end_matches(';').trim_end().strip_suffix('0');
    before_zero.is_some_and(|text| text.trim_end().ends_with('='))
}
