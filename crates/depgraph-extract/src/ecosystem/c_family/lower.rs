//! The walk over a C or C++ tree. The two grammars name their common nodes alike, so one vocabulary serves both.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::declarators::Declarator;
use super::{annotations, directives};
use crate::facts::{
    Arguments, Builder, DefId, DefKind, ExprId, ExprKind, Flags, ImportId, Role, ScopeId, ScopeKind, Span,
    TypeParameter,
};
use crate::syntax::{self, Children, Grammar, Lower, OverBudget, Part, Step, vocabulary};

vocabulary!(Kind {
    Identifier = "identifier",
    TypeName = "type_identifier",
    FieldName = "field_identifier",
    NamespaceName = "namespace_identifier",
    SpecialName = "destructor_name" | "operator_name" | "operator_cast",
    Qualified = "qualified_identifier",
    Template = "template_type" | "template_function" | "template_method",
    TemplateArguments = "template_argument_list",
    TemplateDeclaration = "template_declaration",
    TemplateParameters = "template_parameter_list",
    TypeParameter = "type_parameter_declaration"
        | "optional_type_parameter_declaration"
        | "variadic_type_parameter_declaration",
    Primitive = "primitive_type" | "sized_type_specifier",
    Number = "number_literal",
    Null = "null",
    Decltype = "decltype",
    Literal = "string_literal" | "char_literal" | "raw_string_literal" | "true" | "false",
    TypeDescriptor = "type_descriptor",
    Record = "struct_specifier" | "union_specifier" | "class_specifier",
    Enum = "enum_specifier",
    Enumerator = "enumerator",
    Members = "field_declaration_list" | "enumerator_list",
    Bases = "base_class_clause",
    Access = "access_specifier",
    Storage = "storage_class_specifier",
    Namespace = "namespace_definition",
    NamespacePath = "nested_namespace_specifier",
    NamespaceAlias = "namespace_alias_definition",
    Using = "using_declaration",
    NamedType = "alias_declaration" | "concept_definition",
    Friend = "friend_declaration",
    Function = "function_definition",
    Declaration = "declaration" | "field_declaration",
    Typedef = "type_definition",
    Parameter = "parameter_declaration",
    OptionalParameter = "optional_parameter_declaration",
    RestParameter = "variadic_parameter_declaration" | "variadic_parameter" | "'...",
    RangeLoop = "for_range_loop",
    InitDeclarator = "init_declarator",
    FunctionDeclarator = "function_declarator",
    ArrayDeclarator = "array_declarator",
    PointerDeclarator = "pointer_declarator" | "pointer_type_declarator" | "reference_declarator",
    InnerDeclarator = "parenthesized_declarator" | "attributed_declarator" | "variadic_declarator",
    Bindings = "structured_binding_declarator",
    TrailingType = "trailing_return_type",
    Block = "compound_statement" | "for_statement" | "catch_clause",
    Lambda = "lambda_expression",
    Return = "return_statement",
    Call = "call_expression",
    New = "new_expression",
    Arguments = "argument_list",
    Braces = "initializer_list",
    Designated = "initializer_pair",
    FieldDesignator = "field_designator",
    IndexDesignator = "subscript_designator" | "subscript_range_designator",
    Operation = "binary_expression" | "unary_expression" | "pointer_expression" | "update_expression"
        | "assignment_expression",
    Expansion = "parameter_pack_expansion",
    Member = "field_expression",
    MemberInitializer = "field_initializer",
    Subscript = "subscript_expression",
    Cast = "cast_expression",
    CompoundLiteral = "compound_literal_expression",
    Transparent = "parenthesized_expression" | "dependent_name" | "dependent_type",
    Conditional = "conditional_expression",
    This = "this",
    Skipped = "attribute_specifier" | "attribute_declaration" | "ms_declspec_modifier",
    NamespaceKeyword = "'namespace",
    InlineKeyword = "'inline",
    ClassKeyword = "'class" | "'struct",
});

vocabulary!(Field {
    Name = "name",
    Scope = "scope",
    Type = "type",
    Declarator = "declarator",
    Value = "value" | "default_value",
    Right = "right",
    Body = "body",
    Function = "function",
    Argument = "argument",
    Arguments = "arguments",
    Member = "field",
    Consequence = "consequence",
    Alternative = "alternative",
});

pub(super) type Visit<'w, 'tree> = syntax::Visit<'w, 'tree, Kind, Field>;
pub(super) type Node<'tree> = syntax::Node<'tree, Kind, Field>;

static C: LazyLock<Grammar<Kind, Field>> =
    LazyLock::new(|| Grammar::new(tree_sitter_c::LANGUAGE, Kind::NAMES, Field::NAMES));
static CPP: LazyLock<Grammar<Kind, Field>> =
    LazyLock::new(|| Grammar::new(tree_sitter_cpp::LANGUAGE, Kind::NAMES, Field::NAMES));

/// The body of a class, enum or namespace that the walk is inside.
pub(super) struct Container {
    pub span: Span,
    pub definition: Option<DefId>,
    /// How many scopes it opened.
    pub scopes: usize,
    /// What its members get, by the last access specifier or from an anonymous namespace.
    pub flags: Flags,
}

pub(super) struct Lowering<'t> {
    pub builder: Builder<'t>,
    pub grammar: &'static Grammar<Kind, Field>,
    pub is_cpp: bool,
    pub declarators: Vec<Declarator>,
    pub containers: Vec<Container>,
    /// The scopes that hold only template parameters. What is declared in one belongs to the scope around it.
    templates: FxHashMap<ScopeId, Vec<ExprId>>,
    /// What the call or construction that is being left passes.
    pub arguments: Arguments,
    /// Those of the template's name that is being left.
    pub type_arguments: Vec<ExprId>,
    /// What each open list in braces initializes.
    pub initialized: Vec<ExprId>,
    /// What the lambdas with these scopes return.
    pub lambda_results: FxHashMap<ScopeId, ExprId>,
    /// For the bodies of the classes that were asked.
    pub has_friends: FxHashMap<Span, bool>,
    /// How many blocks of statements are open.
    pub blocks: usize,
    /// A scope that sees what the file includes, and not the file itself.
    pub included: ScopeId,
    /// A scope that sees nothing but the resolver's prelude.
    pub linked: ScopeId,
}

pub(super) fn symbols<'t>(
    source: &'t str,
    mut builder: Builder<'t>,
    is_cpp: fn(&[u8]) -> bool,
) -> Result<(Builder<'t>, Part), OverBudget> {
    let mut code = source.as_bytes().to_vec();
    let tokens = directives::strip(&mut code, &mut builder);
    annotations::blank_macros(source, &tokens, &mut code, &mut builder);
    let is_cpp = is_cpp(&code);
    let grammar: &Grammar<_, _> = if is_cpp { &CPP } else { &C };
    let part = syntax::parse_repaired(&grammar.language, source, 0, &code, |_, _| {})?;

    let linked = builder.add_scope(ScopeKind::Barrier, None);
    let included = builder.add_scope(ScopeKind::Barrier, None);
    for index in 0..builder.facts.imports.len() {
        let at = builder.facts.imports[index].at;
        let header = builder.push_as(ExprKind::Import(ImportId(index as u32)), at, Role::Silent);
        builder.glob(header);
        builder.glob(header).scope = included;
    }
    let mut lowering = Lowering {
        builder,
        grammar,
        is_cpp,
        declarators: Vec::new(),
        containers: Vec::new(),
        templates: FxHashMap::default(),
        arguments: Arguments::default(),
        type_arguments: Vec::new(),
        initialized: Vec::new(),
        lambda_results: FxHashMap::default(),
        has_friends: FxHashMap::default(),
        blocks: 0,
        included,
        linked,
    };
    syntax::walk(&grammar.vocabulary, &part, &mut lowering);
    Ok((lowering.builder, part))
}

impl Lowering<'_> {
    /// The scope that a declaration at this point belongs to.
    pub(super) fn home(&self) -> ScopeId {
        let facts = &self.builder.facts;
        let mut outward = std::iter::successors(Some(self.builder.scope()), |&scope| facts.scope(scope).parent);
        outward.find(|scope| !self.templates.contains_key(scope)).unwrap_or(ScopeId::FILE)
    }

    pub(super) fn define(&mut self, kind: DefKind, name: Span, span: Span) -> DefId {
        let (home, flags) = (self.home(), self.containers.last().map_or(Flags::empty(), |around| around.flags));
        let id = self.builder.define(kind, name, span);
        let definition = self.builder.definition(id);
        (definition.scope, definition.flags) = (home, flags);
        if let Some(parameters) = self.templates.get(&self.builder.scope()) {
            self.builder.set_generics(id, parameters);
        }
        id
    }
}

/// The span of the ancestor `up` levels above `node`, with its `template <…>` line.
pub(super) fn with_template(node: &Visit<'_, '_>, up: usize) -> Span {
    let template = node.ancestor(up + 1).filter(|around| around.kind == Kind::TemplateDeclaration);
    template.or_else(|| node.ancestor(up)).map_or(node.span, |whole| whole.span)
}

impl<'t> Lower<'t> for Lowering<'t> {
    type Kind = Kind;
    type Field = Field;

    fn builder(&mut self) -> &mut Builder<'t> {
        &mut self.builder
    }

    fn enter(&mut self, node: &Visit<'_, '_>) -> Step {
        if node.field == Field::Declarator {
            self.enter_declarator(node);
        }
        match node.kind {
            // `cleanup(f)` calls `f` when the variable's scope ends.
            Kind::Skipped if self.builder.text(node.span).contains("cleanup") => {}
            Kind::Literal | Kind::Primitive | Kind::SpecialName | Kind::Skipped | Kind::Access | Kind::Storage => {
                return Step::Over;
            }
            Kind::TemplateDeclaration => {
                let scope = self.builder.open(ScopeKind::Block, None);
                self.templates.insert(scope, Vec::new());
            }
            Kind::Block | Kind::RangeLoop | Kind::Lambda => {
                self.blocks += 1;
                self.builder.open(if node.kind == Kind::Lambda { ScopeKind::Function } else { ScopeKind::Block }, None);
            }
            Kind::Braces => self.open_braces(node),
            Kind::Members => self.enter_members(node),
            _ if node.field == Field::Body && node.parent_kind() == Some(Kind::Namespace) => self.enter_namespace(node),
            _ => {}
        }
        Step::Into
    }

    fn leave(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let value = if self.is_declared_name(node) {
            self.declare(node);
            None
        } else {
            self.leave_node(node)
        };
        self.leave_declarator(node, value);
        value
    }
}

impl Lowering<'_> {
    /// A parameter that is no type only keeps the place of its argument.
    fn template_parameters(&mut self, node: &Visit<'_, '_>) {
        if node.parent_kind() == Some(Kind::TemplateDeclaration) {
            let mut placeholder = || self.builder.add_type_parameter(TypeParameter::default());
            let parameters = node.children().iter().map(|one| one.value.unwrap_or_else(&mut placeholder)).collect();
            self.templates.insert(self.builder.scope(), parameters);
        }
    }

    fn leave_node(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        match node.kind {
            Kind::TemplateDeclaration => self.builder.close(),
            Kind::Block | Kind::RangeLoop | Kind::Lambda => {
                let result = self.lambda_results.remove(&self.builder.scope());
                self.blocks -= 1;
                self.builder.close();
                return result.map(|result| self.builder.lambda(&[], result));
            }
            Kind::TemplateParameters => self.template_parameters(node),
            Kind::Parameter | Kind::OptionalParameter => _ = self.parameter_type(node),
            Kind::Arguments => self.argument_list(node),
            Kind::Braces => {
                self.initialized.pop();
                self.argument_list(node);
            }
            Kind::MemberInitializer => _ = self.member_initializer(node),
            Kind::Members => return self.leave_container(node),
            Kind::Record | Kind::Enum => {
                return node.children().value(Field::Body).or_else(|| node.children().value(Field::Name));
            }
            Kind::Access => self.set_access(node),
            Kind::Enumerator => self.enumerator(node),
            Kind::NamedType => self.named_type(node),
            Kind::TypeParameter => return self.type_parameter(node),
            Kind::Using | Kind::NamespaceAlias => self.using(node),
            Kind::Return | Kind::TrailingType => self.returned(node),
            _ if node.field == Field::Body && node.parent_kind() == Some(Kind::Namespace) => {
                self.leave_container(node);
            }
            _ => return self.expression(node),
        }
        None
    }
}
