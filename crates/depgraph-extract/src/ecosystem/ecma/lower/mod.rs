//! Lowers a syntax tree to facts.
//!
//! Declarations at the top of a module or namespace are symbols, and so are named functions and classes anywhere.
//! A function, class or object literal with no name takes that of its [`Site`](sites::Site). Every other binding is
//! a local. Exports are aliases in a hidden scope.

mod bindings;
mod commonjs;
mod definitions;
mod documented;
mod expected;
mod expressions;
mod finish;
mod functions;
mod modules;
mod narrowing;
mod sites;
mod types;
mod vocabulary;

use rustc_hash::{FxHashMap, FxHashSet};

pub(super) use self::commonjs::required;
use self::expected::Literal;
pub(super) use self::finish::record;
use self::functions::Function;
pub(super) use self::vocabulary::grammar;
use self::vocabulary::{Field, Kind};
use super::request::{Request, form};
use super::{Script, Syntax};
use crate::facts::{
    Arguments, Builder, Condition, DefId, Depth, ExprId, ExprKind, Name, Role, ScopeId, ScopeKind, Span,
};
use crate::syntax::{self, Children, Lower, Part, Step, SyntaxNode};

type Visit<'w, 'tree> = syntax::Visit<'w, 'tree, Kind, Field>;
type Node<'tree> = syntax::Node<'tree, Kind, Field>;

/// What `this` means.
#[derive(Clone, Copy)]
struct Receiver {
    scope: ScopeId,
    is_static: bool,
}

/// A class, interface, enum, object type or object literal whose members are symbols, and that is being walked.
#[derive(Clone, Copy)]
struct Container {
    node: usize,
    definition: Option<DefId>,
    scope: ScopeId,
    /// Whether it is a type inside another definition, which keeps the text of its members.
    is_inline: bool,
}

pub(super) struct Lowering<'t> {
    builder: Builder<'t>,
    source: &'t str,
    is_component: bool,
    typed: bool,
    /// Flow is not `typed`, but is parsed as TSX.
    parsed_as: Syntax,
    offset: usize,
    functions: Vec<Function>,
    containers: Vec<Container>,
    receivers: Vec<Option<Receiver>>,
    /// The file and the open namespaces, whose variables are symbols.
    modules: Vec<ScopeId>,
    /// The outermost node of the type that is being walked.
    type_root: Option<usize>,
    requests: Vec<Request<'t>>,
    /// The blocks that declare a `require` of their own.
    shadowed: Vec<Span>,
    /// The start of each TypeScript import statement, with a name that it binds.
    imported: Vec<(u32, Name)>,
    /// Names that are exported apart from their declarations.
    exported: FxHashSet<Name>,
    /// The fields that each class has so far.
    fields: FxHashSet<(ScopeId, Name)>,
    uses_commonjs: bool,
    /// The argument list that was left last, for the call around it.
    arguments: Arguments,
    /// The type parameters in sight, each with the node that declares it.
    generics: Vec<(usize, ExprId)>,
    literals: Vec<Literal>,
    /// The object literal that was left last, for a type that follows it.
    last_literal: Literal,
    /// What each node that tests a type says, until the node around it takes that.
    conditions: FxHashMap<usize, Condition>,
    /// The last `typeof a`, with the value of `a`.
    last_typeof: Option<(usize, ExprId)>,
}

impl<'t> Lowering<'t> {
    pub(super) fn new(source: &'t str, is_component: bool) -> Self {
        let mut builder = Builder::new(source, Depth::Symbols);
        builder.facts.exports = builder.add_scope(ScopeKind::Hidden, None);
        Self {
            builder,
            source,
            is_component,
            typed: false,
            parsed_as: Syntax::JavaScript,
            offset: 0,
            functions: Vec::new(),
            containers: Vec::new(),
            receivers: Vec::new(),
            modules: vec![ScopeId::FILE],
            type_root: None,
            requests: Vec::new(),
            shadowed: Vec::new(),
            imported: Vec::new(),
            exported: FxHashSet::default(),
            fields: FxHashSet::default(),
            uses_commonjs: false,
            arguments: Arguments::default(),
            generics: Vec::new(),
            literals: Vec::new(),
            last_literal: Literal::default(),
            conditions: FxHashMap::default(),
            last_typeof: None,
        }
    }

    /// Lowers one script, and returns what its tree imports.
    pub(super) fn script(&mut self, part: &Part, script: Script, parsed_as: Syntax) -> Vec<Request<'t>> {
        (self.typed, self.parsed_as, self.offset) = (script.syntax.is_typed(), parsed_as, script.span.start as usize);
        syntax::walk(&grammar(parsed_as).vocabulary, part, self);
        let (mut requests, mut shadowed) = (std::mem::take(&mut self.requests), std::mem::take(&mut self.shadowed));
        requests.sort_by_key(|request| request.statement.start);
        shadowed.sort_unstable();
        let (mut blocks, mut hidden_until) = (shadowed.into_iter().peekable(), 0);
        requests.retain(|request| {
            while let Some(block) = blocks.next_if(|block| block.start <= request.statement.start) {
                hidden_until = hidden_until.max(block.end);
            }
            request.statement.start >= hidden_until
                || request.form == form::IMPORT
                || !request.statement.of(self.source).starts_with("require")
        });
        requests
    }

    fn text(&self, span: Span) -> &'t str {
        span.of(self.source)
    }

    fn span_of(&self, raw: SyntaxNode<'_>) -> Span {
        Span::new(self.offset + raw.start_byte(), self.offset + raw.end_byte())
    }

    fn kind_of(&self, raw: SyntaxNode<'_>) -> Kind {
        grammar(self.parsed_as).kind(raw)
    }

    fn expr_kind(&self, expr: ExprId) -> ExprKind {
        self.builder.facts.expr(expr).kind
    }

    fn silent(&mut self, kind: ExprKind) -> ExprId {
        self.builder.push_as(kind, 0, Role::Silent)
    }

    fn is_null(&self, value: ExprId) -> bool {
        self.expr_kind(value) == ExprKind::Null
    }

    fn exports(&self) -> ScopeId {
        self.builder.facts.exports
    }

    fn at_module_level(&self) -> bool {
        self.modules.last() == Some(&self.builder.scope())
    }

    fn starts_type(node: &Visit<'_, '_>) -> bool {
        matches!(
            node.kind,
            Kind::Annotation
                | Kind::TypeArguments
                | Kind::TypeParameters
                | Kind::TypeAlias
                | Kind::Interface
                | Kind::TypeHeritage
        ) || (matches!(node.parent_kind(), Some(Kind::As | Kind::Satisfies)) && !node.earlier(0).is_empty())
    }

    /// Whether a node is a block with a scope of its own, which the body of a function or namespace is not.
    fn is_block(node: &Visit<'_, '_>) -> bool {
        use Kind::{Ambient, Arrow, Function, FunctionDeclaration, Method, Namespace};
        node.kind != Kind::Block
            || !matches!(
                node.parent_kind(),
                Some(FunctionDeclaration | Function | Arrow | Method | Namespace | Ambient)
            )
    }

    /// Nodes that give no value.
    fn leave_statement(&mut self, node: &Visit<'_, '_>) {
        match node.kind {
            Kind::Import => self.import_statement(node),
            Kind::ImportAlias => self.import_alias(node),
            Kind::Export => self.export_statement(node),
            Kind::Namespace => self.leave_namespace(),
            Kind::Ambient => self.augmentation(node),
            Kind::TypeAlias => self.leave_type_alias(node),
            Kind::Heritage | Kind::TypeHeritage => self.heritage(node),
            Kind::Field => self.leave_field(node),
            Kind::EnumAssignment | Kind::Property => self.enum_member(node),
            Kind::Pair => {
                self.object_member(node, node.children().field(Field::Name), node.children().field(Field::Value));
            }
            Kind::Declarator => self.declarator(node),
            Kind::Parameter | Kind::OptionalParameter => self.typed_parameter(node),
            Kind::Array => self.leave_literal(node),
            Kind::Return => self.returned(node.children().first().map(Node::expr)),
            Kind::Decorator => self.builder.decorator(node.children().first().map_or(ExprId::OPAQUE, Node::expr)),
            Kind::Spread => self.spread(node),
            Kind::StaticBlock => drop(self.receivers.pop()),
            Kind::Block | Kind::ForIn | Kind::Catch | Kind::IndexSignature if Self::is_block(node) => {
                self.builder.close();
            }
            _ => {}
        }
    }
}

impl<'t> Lower<'t> for Lowering<'t> {
    type Kind = Kind;
    type Field = Field;

    fn builder(&mut self) -> &mut Builder<'t> {
        &mut self.builder
    }

    fn enter(&mut self, node: &Visit<'_, '_>) -> Step {
        if self.type_root.is_none() && Self::starts_type(node) {
            self.type_root = Some(node.raw.id());
        }
        if node.field == Field::Body {
            self.before_body(node);
        }
        if matches!(node.kind, Kind::ForIn | Kind::While)
            || (node.kind == Kind::Block && self.text(node.span).starts_with("for"))
        {
            self.builder.repeats(node.span);
        }
        match node.kind {
            Kind::String
            | Kind::Literal
            | Kind::LiteralType
            | Kind::Predefined
            | Kind::Ignored
            | Kind::Specifiers
            | Kind::Star => {
                return Step::Over;
            }
            Kind::FunctionDeclaration
            | Kind::Function
            | Kind::Arrow
            | Kind::Method
            | Kind::Signature
            | Kind::CallSignature => self.enter_function(node),
            Kind::ClassDeclaration | Kind::Class | Kind::Interface | Kind::Enum => self.enter_type(node),
            Kind::Object => self.enter_object(node),
            Kind::Array => self.enter_literal(node),
            Kind::Arguments => self.enter_arguments(node),
            Kind::ObjectType => self.enter_object_type(node),
            Kind::TypeAlias => self.enter_type_alias(node),
            Kind::Namespace => self.enter_namespace(node),
            Kind::Field | Kind::StaticBlock => self.enter_initializer(node),
            Kind::Block | Kind::ForIn | Kind::Catch | Kind::IndexSignature if Self::is_block(node) => {
                self.builder.open(ScopeKind::Block, None);
            }
            _ => {}
        }
        Step::Into
    }

    fn leave(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let value = match node.kind {
            Kind::FunctionDeclaration
            | Kind::Function
            | Kind::Arrow
            | Kind::Method
            | Kind::Signature
            | Kind::CallSignature => self.leave_function(node),
            Kind::ClassDeclaration | Kind::Class | Kind::Interface | Kind::Enum => self.leave_container(node),
            Kind::Object => {
                self.leave_literal(node);
                self.leave_container(node)
            }
            Kind::ObjectType => self.leave_object_type(node),
            _ => {
                self.leave_statement(node);
                self.expression(node)
            }
        };
        match (node.parent_kind(), node.kind) {
            (_, Kind::Parameter | Kind::OptionalParameter) => {}
            (Some(Kind::Parameters), kind) => self.parameter(node, node, None, kind == Kind::DefaultPattern),
            (Some(Kind::Arrow), _) if node.field == Field::Pattern => self.parameter(node, node, None, false),
            (Some(Kind::Object), _) if self.typed => self.literal_member(node, value),
            _ => {}
        }
        self.narrow(node, value);
        while self.generics.pop_if(|&mut (owner, _)| owner == node.raw.id()).is_some() {}
        if self.type_root == Some(node.raw.id()) {
            self.type_root = None;
        }
        value
    }
}
