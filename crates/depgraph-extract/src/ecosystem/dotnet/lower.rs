//! The walk over a C# file.

use std::sync::LazyLock;

use super::branches;
use crate::ecosystem::managed::Code;
use crate::facts::{Builder, DefId, Depth, ExprId, Flags, ScopeId, ScopeKind, Spaces, Span};
use crate::syntax::{self, Grammar, Lower, OverBudget, Parsed, Step, vocabulary};

/// The space of the classes that can be attributes without being named `…Attribute`.
pub(super) const ATTRIBUTE: Spaces = Spaces::from_bits_retain(1 << 5);

/// The space in which a member such as `Color Color` also stands for its type, on the left of a dot.
pub(super) const NAMESAKE: Spaces = Spaces::from_bits_retain(1 << 6);

/// The only space of a member that implements an interface's explicitly, since no name leads to it.
pub(super) const EXPLICIT: Spaces = Spaces::from_bits_retain(1 << 7);

/// A field, property, variable or method.
pub(super) const MEMBER: Spaces = Spaces::VALUE.union(Spaces::FUNCTION);

vocabulary!(Kind {
    Using = "using_directive",
    Global = "'global",
    Static = "'static",
    Namespace = "namespace_declaration" | "file_scoped_namespace_declaration",
    TopLevelStatement = "global_statement",
    Class = "class_declaration" | "struct_declaration" | "enum_declaration" | "union_declaration",
    Record = "record_declaration",
    Interface = "interface_declaration",
    Delegate = "delegate_declaration",
    Members = "declaration_list" | "enum_member_declaration_list",
    Bases = "base_list",
    BaseCall = "primary_constructor_base_type",
    Method = "method_declaration",
    Operator = "operator_declaration" | "conversion_operator_declaration" | "destructor_declaration"
        | "indexer_declaration",
    Constructor = "constructor_declaration",
    Delegation = "constructor_initializer",
    Field = "field_declaration" | "event_field_declaration",
    Property = "property_declaration" | "event_declaration",
    EnumMember = "enum_member_declaration",
    Accessor = "accessor_declaration",
    Extension = "extension_declaration",
    ExplicitInterface = "explicit_interface_specifier",
    LocalFunction = "local_function_statement",
    Lambda = "lambda_expression" | "anonymous_method_expression",
    Modifier = "modifier",
    Attributes = "attribute_list",
    Attribute = "attribute",
    AttributeArgument = "attribute_argument",
    TypeParameters = "type_parameter_list",
    TypeParameter = "type_parameter",
    Constraints = "type_parameter_constraints_clause",
    Parameters = "parameter_list" | "bracketed_parameter_list",
    Parameter = "parameter" | "receiver_parameter",
    ImplicitParameter = "implicit_parameter",
    Params = "'params",
    Block = "block" | "for_statement" | "catch_clause" | "switch_body" | "fixed_statement",
    UsingStatement = "using_statement",
    Locals = "local_declaration_statement",
    Variables = "variable_declaration",
    ForEach = "foreach_statement",
    Return = "return_statement",
    Arrow = "arrow_expression_clause",
    Declarator = "variable_declarator",
    Declaring = "declaration_pattern" | "var_pattern" | "list_pattern" | "catch_declaration" | "join_into_clause",
    DeclarationExpression = "declaration_expression",
    Designations = "parenthesized_variable_designation",
    RecursivePattern = "recursive_pattern",
    PositionalPattern = "positional_pattern_clause",
    PatternGroup = "property_pattern_clause" | "parenthesized_pattern" | "negated_pattern" | "and_pattern" | "or_pattern",
    Subpattern = "subpattern",
    ConstantPattern = "constant_pattern",
    IsPattern = "is_pattern_expression",
    Switch = "switch_expression" | "switch_statement",
    SwitchSection = "switch_section",
    SwitchArm = "switch_expression_arm",
    Query = "query_expression",
    QuerySource = "from_clause" | "join_clause",
    Let = "let_clause",
    Select = "select_clause",
    Group = "group_clause",
    Label = "labeled_statement" | "goto_statement",
    Ignored = "extern_alias_directive" | "break_statement" | "continue_statement" | "calling_convention"
        | "attribute_target_specifier",
    Identifier = "identifier",
    GenericName = "generic_name",
    TypeArguments = "type_argument_list",
    QualifiedName = "qualified_name",
    AliasQualifiedName = "alias_qualified_name",
    Predefined = "predefined_type",
    ArrayType = "array_type",
    TypeWrapper = "nullable_type" | "pointer_type" | "ref_type" | "scoped_type" | "type_parameter_constraint",
    TupleType = "tuple_type",
    TupleElement = "tuple_element",
    TypeList = "union_case_list",
    This = "'this",
    Base = "'base",
    MemberAccess = "member_access_expression",
    MemberBinding = "member_binding_expression",
    ConditionalAccess = "conditional_access_expression",
    Call = "invocation_expression",
    Arguments = "argument_list",
    Argument = "argument",
    New = "object_creation_expression",
    ImplicitNew = "implicit_object_creation_expression",
    Initializer = "initializer_expression",
    Assignment = "assignment_expression",
    Anonymous = "anonymous_object_creation_expression",
    With = "with_expression",
    WithInitializer = "with_initializer",
    ImplicitArray = "implicit_array_creation_expression",
    Collection = "collection_expression",
    CollectionElement = "collection_element" | "expression_element",
    Tuple = "tuple_expression",
    Index = "element_access_expression",
    IndexBinding = "element_binding_expression",
    Await = "await_expression",
    Cast = "cast_expression",
    OfType = "array_creation_expression" | "stackalloc_expression" | "default_expression",
    TypeOf = "typeof_expression",
    TypeTest = "as_expression" | "is_expression",
    Conditional = "conditional_expression",
    Binary = "binary_expression",
    Unary = "prefix_unary_expression" | "postfix_unary_expression",
    Parenthesized = "parenthesized_expression",
    Nothing = "null_literal" | "throw_expression",
    Interpolated = "interpolated_string_expression",
    String = "string_literal" | "verbatim_string_literal" | "raw_string_literal",
    Literal = "character_literal" | "integer_literal" | "real_literal" | "boolean_literal",
});

vocabulary!(Field {
    Name = "name",
    Type = "type" | "returns",
    Body = "body" | "accessors",
    Value = "value",
    Left = "left",
    Right = "right",
    Object = "expression" | "qualifier",
    Function = "function",
    Condition = "condition",
    Consequence = "consequence",
    Alternative = "alternative",
});

pub(super) type Visit<'w, 'tree> = syntax::Visit<'w, 'tree, Kind, Field>;
pub(super) type Node<'tree> = syntax::Node<'tree, Kind, Field>;

pub(super) static GRAMMAR: LazyLock<Grammar<Kind, Field>> =
    LazyLock::new(|| Grammar::new(tree_sitter_c_sharp::LANGUAGE, Kind::NAMES, Field::NAMES));

pub(super) fn language() -> tree_sitter::Language {
    GRAMMAR.language.clone()
}

pub(super) fn extract(source: &str, depth: Depth) -> Result<Parsed, OverBudget> {
    let parse = |merge| {
        let prepared = branches::prepare(source.as_bytes(), merge);
        Ok((syntax::parse_repaired(&GRAMMAR.language, source, 0, &prepared.text, |_, _| ())?, prepared))
    };
    let (mut part, mut prepared) = parse(true)?;
    if prepared.merged && part.has_errors() {
        (part, prepared) = parse(false)?;
    }
    prepared.hidden.reverse();
    let mut csharp = CSharp {
        code: Code::new(source, depth),
        hidden: prepared.hidden,
        namespaces: Vec::new(),
        global_usings: None,
        conditional: Vec::new(),
        initialized: Vec::new(),
        partial: Vec::new(),
        extended: None,
    };
    syntax::walk(&GRAMMAR.vocabulary, &part, &mut csharp);
    csharp.recover_before(u32::MAX);
    csharp.share_partial_types();
    Ok(Parsed { facts: csharp.code.finish(), parts: vec![part] })
}

/// A namespace declaration that is open.
pub(super) struct Namespace {
    /// How many scopes it opened.
    pub depth: usize,
    /// A twin of its innermost scope with no usings, because usings do not see each other.
    pub bare: ScopeId,
}

pub(super) struct CSharp<'t> {
    pub code: Code<'t>,
    /// The `#else` branches that were not parsed and are still ahead, the next one last.
    hidden: Vec<Span>,
    pub namespaces: Vec<Namespace>,
    pub global_usings: Option<ScopeId>,
    /// What stands before the `?` of each open `?.`.
    pub conditional: Vec<ExprId>,
    /// What each open initialiser fills.
    pub initialized: Vec<ExprId>,
    /// The partial types, outermost first. Their members join a namespace once their arity is known.
    pub partial: Vec<DefId>,
    /// The type of the receiver of the open `extension` block.
    pub extended: Option<ExprId>,
}

impl<'t> Lower<'t> for CSharp<'t> {
    type Kind = Kind;
    type Field = Field;

    fn builder(&mut self) -> &mut Builder<'t> {
        &mut self.code
    }

    fn enter(&mut self, node: &Visit<'_, '_>) -> Step {
        self.recover_before(node.span.start);
        if node.field == Field::Body && node.parent_kind() == Some(Kind::ForEach) {
            self.bind_loop_variable(node);
        }
        match node.kind {
            Kind::Identifier
            | Kind::Modifier
            | Kind::String
            | Kind::Literal
            | Kind::Ignored
            | Kind::ImplicitParameter => {
                return Step::Over;
            }
            Kind::QualifiedName if node.parent_kind() == Some(Kind::Namespace) => return Step::Over,
            kind if kind.is_block() => drop(self.code.open(ScopeKind::Block, None)),
            Kind::Lambda => self.begin_lambda(node),
            Kind::LocalFunction => self.code.begin_closure(ExprId::OPAQUE),
            Kind::Arguments => self.begin_arguments(node),
            Kind::Initializer => self.begin_initializer(node),
            Kind::TopLevelStatement => self.code.facts.flags |= Flags::ENTRY,
            Kind::Using => self.enter_using(),
            Kind::Namespace => self.enter_namespace(),
            // In `a?.B()?.C()` the inner condition still belongs to the outer `?`.
            Kind::ConditionalAccess => self.conditional.push(*self.conditional.last().unwrap_or(&ExprId::OPAQUE)),
            _ => self.enter_declaration(node),
        }
        Step::Into
    }

    fn leave(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        self.recover_before(node.span.end);
        let value = self.lower(node);
        match (node.parent_kind(), node.field) {
            (Some(Kind::ConditionalAccess), Field::Condition) => {
                self.conditional.pop();
                self.conditional.push(value.unwrap_or_default());
            }
            (
                Some(Kind::Method | Kind::Operator | Kind::Property | Kind::LocalFunction | Kind::Lambda),
                Field::Type,
            ) => {
                self.code.set_result_type(value);
            }
            (Some(Kind::Arguments), _) => self.argument(node, value),
            (Some(Kind::QuerySource | Kind::Let), _) => self.bind_range_variable(node, value),
            _ => {}
        }
        value
    }
}

impl Kind {
    /// Whether it has a scope for its variables.
    const fn is_block(self) -> bool {
        matches!(
            self,
            Self::Block | Self::ForEach | Self::Extension | Self::UsingStatement | Self::SwitchArm | Self::Query
        )
    }
}

impl CSharp<'_> {
    fn recover_before(&mut self, offset: u32) {
        while let Some(branch) = self.hidden.pop_if(|branch| branch.start < offset) {
            branches::recover_names(&mut self.code, branch);
        }
    }

    fn lower(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        if node.kind.is_block() {
            self.code.close();
        }
        match node.kind {
            Kind::Other | Kind::Block | Kind::ForEach => {}
            Kind::Extension => self.extended = None,
            Kind::Lambda => return Some(self.end_lambda(node)),
            Kind::Arguments => return self.end_arguments(node),
            Kind::Identifier | Kind::QualifiedName if node.parent_kind() == Some(Kind::Namespace) => {
                self.open_namespace(node.span);
            }
            Kind::Identifier | Kind::GenericName => return self.simple_name(node),
            Kind::Namespace => self.leave_namespace(),
            Kind::Using => self.using(node),
            _ if self.leave_declaration(node) || self.bind_variables(node) => {}
            _ => return self.expression(node),
        }
        None
    }
}
