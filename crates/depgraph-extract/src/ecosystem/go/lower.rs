//! The walk over a Go file: it opens and closes scopes, and hands each node to the part that understands it.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::functions::Function;
use super::repair;
use super::variables::Listed;
use crate::facts::{Arguments, Builder, DefId, Depth, ExprId, ScopeId, ScopeKind, Spaces};
use crate::syntax::{self, Grammar, Lower, OverBudget, Parsed, Step, vocabulary};

vocabulary!(Kind {
    Comment = "comment",
    Package = "package_clause",
    ImportSpec = "import_spec",
    Function = "function_declaration",
    Method = "method_declaration",
    Closure = "func_literal",
    Signature = "method_elem",
    Parameters = "parameter_list",
    Parameter = "parameter_declaration",
    Variadic = "variadic_parameter_declaration",
    FunctionType = "function_type",
    TypeParameters = "type_parameter_list",
    TypeParameter = "type_parameter_declaration",
    TypeSpec = "type_spec",
    TypeAlias = "type_alias",
    TypeDeclaration = "type_declaration",
    ValueDeclaration = "var_declaration" | "const_declaration",
    VarSpec = "var_spec",
    ConstSpec = "const_spec",
    Struct = "struct_type",
    Interface = "interface_type",
    FieldDeclaration = "field_declaration",
    TypeElement = "type_elem" | "type_constraint",
    TypeArguments = "type_arguments",
    Block = "block",
    Scoped = "if_statement" | "for_statement" | "expression_switch_statement" | "expression_case" | "default_case"
        | "communication_case",
    TypeSwitch = "type_switch_statement",
    TypeCase = "type_case",
    Statements = "statement_list",
    ShortDeclaration = "short_var_declaration" | "receive_statement",
    Assignment = "assignment_statement",
    Return = "return_statement",
    Range = "range_clause",
    List = "expression_list",
    Identifier = "identifier",
    TypeName = "type_identifier",
    Qualified = "qualified_type",
    Selector = "selector_expression",
    Call = "call_expression",
    Arguments = "argument_list",
    Spread = "variadic_argument",
    Composite = "composite_literal",
    LiteralValue = "literal_value",
    Element = "literal_element",
    KeyedElement = "keyed_element",
    Assertion = "type_assertion_expression",
    Conversion = "type_conversion_expression",
    Index = "index_expression",
    Unary = "unary_expression",
    Binary = "binary_expression",
    SameAsFirst = "parenthesized_expression" | "parenthesized_type" | "pointer_type" | "negated_type"
        | "slice_expression",
    GenericType = "generic_type",
    Instantiation = "type_instantiation_expression",
    Slice = "slice_type" | "array_type" | "implicit_length_array_type",
    Map = "map_type",
    Channel = "channel_type",
    Nil = "nil",
    Literal = "interpreted_string_literal" | "raw_string_literal" | "int_literal" | "float_literal" | "rune_literal"
        | "imaginary_literal" | "true" | "false" | "iota",
});

vocabulary!(Field {
    Name = "name",
    Type = "type",
    Path = "path",
    Package = "package",
    Receiver = "receiver",
    Parameters = "parameters",
    Result = "result",
    Left = "left",
    Right = "right",
    Value = "value",
    Alias = "alias",
    Key = "key",
    Operand = "operand",
    Member = "field",
    Function = "function",
});

pub(super) type Visit<'w, 'tree> = syntax::Visit<'w, 'tree, Kind, Field>;
pub(super) type Node<'tree> = syntax::Node<'tree, Kind, Field>;

/// Go has one space for types, values and functions.
pub(super) const DECLARED: Spaces = Spaces::TYPE.union(Spaces::VALUE);
/// The space of imported packages. Only a qualifier looks there, so a wrongly presumed package name hides little.
pub(super) const PACKAGE: Spaces = Spaces::MACRO;

pub(super) static GRAMMAR: LazyLock<Grammar<Kind, Field>> =
    LazyLock::new(|| Grammar::new(tree_sitter_go::LANGUAGE, Kind::NAMES, Field::NAMES));

pub(super) struct Lowering<'t> {
    pub source: &'t str,
    pub out: Builder<'t>,
    pub package: &'t str,
    pub imports_testing: bool,
    pub functions: Vec<Function>,
    /// The open type declarations.
    pub types: Vec<Option<DefId>>,
    /// The members of the expression lists of the declarations that are being read.
    pub listed: Vec<Listed>,
    /// Those of the list that is being read.
    pub type_parameters: Vec<ExprId>,
    /// The structs with no name that embed a type, whose members are therefore not known.
    pub embedding: FxHashSet<ScopeId>,
    /// The type of each open composite literal.
    pub literals: Vec<ExprId>,
    /// The type of the previous constant of a group, which a bare name repeats.
    pub constant_type: Option<ExprId>,
    /// The constant whose value it repeats.
    pub repeated: Option<DefId>,
    /// What the call that is being left passes.
    pub arguments: Arguments,
    pub in_receiver: bool,
}

pub(super) fn extract(source: &str) -> Result<Parsed, OverBudget> {
    let mut lowering = Lowering {
        source,
        out: Builder::new(source, Depth::Symbols),
        package: "",
        imports_testing: false,
        functions: Vec::new(),
        types: Vec::new(),
        listed: Vec::new(),
        type_parameters: Vec::new(),
        embedding: FxHashSet::default(),
        literals: Vec::new(),
        constant_type: None,
        repeated: None,
        arguments: Arguments::default(),
        in_receiver: false,
    };
    // The grammar needs a newline after a last declaration that ends in a type's name.
    let ended = (!source.ends_with('\n')).then(|| format!("{source}\n"));
    let parts = syntax::parse_in_parts(
        &GRAMMAR.language,
        source,
        ended.as_deref().unwrap_or(source).as_bytes(),
        repair::repair,
        repair::starts_declaration,
    )?;
    for part in &parts {
        syntax::walk(&GRAMMAR.vocabulary, part, &mut lowering);
    }
    Ok(Parsed { facts: lowering.out.finish(), parts })
}

impl<'t> Lower<'t> for Lowering<'t> {
    type Kind = Kind;
    type Field = Field;

    fn builder(&mut self) -> &mut Builder<'t> {
        &mut self.out
    }

    fn enter(&mut self, node: &Visit<'_, '_>) -> Step {
        match node.kind {
            Kind::Literal => return Step::Over,
            Kind::Function | Kind::Method | Kind::Closure | Kind::Signature => self.open_function(node),
            Kind::TypeSpec | Kind::TypeAlias => self.open_type(node),
            Kind::Parameters if node.field == Field::Receiver => self.in_receiver = true,
            Kind::ValueDeclaration => (self.constant_type, self.repeated) = (None, None),
            Kind::Struct => self.open_struct(node),
            Kind::Block if is_function_body(node) => self.open_body(node),
            Kind::Block | Kind::Scoped | Kind::TypeSwitch | Kind::TypeCase => _ = self.out.open(ScopeKind::Block, None),
            Kind::Statements => self.bind_switched(node),
            Kind::LiteralValue => self.open_literal(node),
            _ => {}
        }
        Step::Into
    }

    fn leave(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        match node.kind {
            Kind::Comment => self.directive(node.span),
            Kind::Package => self.package_clause(node),
            Kind::ImportSpec => self.import(node),
            Kind::Function | Kind::Method | Kind::Closure | Kind::Signature => return self.close_function(node),
            Kind::Struct => return self.close_struct(node),
            Kind::TypeSpec | Kind::TypeAlias => self.close_type(node),
            Kind::Parameters => return self.parameter_list(node),
            Kind::Parameter | Kind::Variadic => return self.parameter(node),
            Kind::TypeParameter => self.type_parameter(node),
            Kind::TypeParameters => self.type_parameter_list(node),
            Kind::FieldDeclaration => self.field(node),
            Kind::TypeElement => return self.type_element(node),
            Kind::VarSpec | Kind::ConstSpec => self.value_spec(node),
            Kind::ShortDeclaration | Kind::Range => self.short_declaration(node),
            Kind::Assignment => self.assignment(node),
            Kind::List => self.expression_list(node),
            Kind::Block if is_function_body(node) => {}
            Kind::Block | Kind::Scoped | Kind::TypeSwitch | Kind::TypeCase => self.out.close(),
            Kind::LiteralValue => _ = self.close_literal(node),
            _ => return self.expression(node),
        }
        None
    }
}

/// A function's parameters and its outermost block are one scope.
fn is_function_body(node: &Visit<'_, '_>) -> bool {
    matches!(node.parent_kind(), Some(Kind::Function | Kind::Method | Kind::Closure))
}
