//! Lowers Java. Types, variables and methods each have a space of their own, as in the language.

mod calls;
mod declarations;
mod expressions;
mod repair;
mod variables;

use std::sync::LazyLock;

use crate::ecosystem::managed::Code;
use crate::facts::{Builder, Depth, ExprId, ScopeKind};
use crate::syntax::{self, Grammar, Lower, OverBudget, Parsed, Step, vocabulary};

vocabulary!(Kind {
    Package = "package_declaration",
    Import = "import_declaration",
    Asterisk = "asterisk",
    Module = "module_declaration",
    Service = "uses_module_directive" | "provides_module_directive",
    Ignored = "requires_module_directive" | "exports_module_directive" | "opens_module_directive" | "break_statement"
        | "continue_statement",
    Class = "class_declaration" | "enum_declaration" | "record_declaration",
    Interface = "interface_declaration" | "annotation_type_declaration",
    Members = "class_body" | "enum_body" | "interface_body" | "annotation_type_body",
    Supertypes = "superclass" | "super_interfaces" | "extends_interfaces",
    TypeList = "type_list",
    Method = "method_declaration" | "annotation_type_element_declaration",
    Constructor = "constructor_declaration" | "compact_constructor_declaration",
    Field = "field_declaration" | "constant_declaration",
    EnumConstant = "enum_constant",
    Modifiers = "modifiers",
    Static = "'static",
    Public = "'public",
    Protected = "'protected",
    Abstract = "'abstract",
    Private = "'private",
    Annotation = "annotation" | "marker_annotation",
    AnnotationPair = "element_value_pair",
    TypeParameter = "type_parameter",
    TypeBound = "type_bound",
    Parameters = "formal_parameters",
    Parameter = "formal_parameter",
    RestParameter = "spread_parameter",
    InferredParameters = "inferred_parameters",
    Unnamed = "labeled_statement" | "receiver_parameter",
    Block = "block" | "constructor_body" | "for_statement" | "catch_clause" | "try_with_resources_statement"
        | "switch_block" | "switch_rule",
    Switch = "switch_expression",
    Return = "return_statement",
    Yield = "yield_statement",
    Statement = "expression_statement",
    ForEach = "enhanced_for_statement",
    Declarator = "variable_declarator",
    Resource = "resource",
    Caught = "catch_formal_parameter",
    CaughtTypes = "catch_type",
    TypePattern = "type_pattern" | "record_pattern_component",
    RecordPattern = "record_pattern",
    RecordComponents = "record_pattern_body",
    InstanceOf = "instanceof_expression",
    SwitchLabel = "switch_label",
    Lambda = "lambda_expression",
    Identifier = "identifier",
    DottedName = "scoped_identifier",
    TypeName = "type_identifier",
    ScopedType = "scoped_type_identifier",
    GenericType = "generic_type",
    TypeArguments = "type_arguments",
    Wrapper = "annotated_type" | "wildcard",
    Parenthesized = "parenthesized_expression",
    Assignment = "assignment_expression",
    Binary = "binary_expression",
    Arithmetic = "unary_expression" | "update_expression",
    Decimal = "decimal_floating_point_literal",
    ArrayType = "array_type",
    Primitive = "integral_type" | "floating_point_type" | "boolean_type" | "void_type",
    String = "string_literal",
    Character = "character_literal",
    Integer = "decimal_integer_literal" | "hex_integer_literal",
    Boolean = "true" | "false",
    Null = "null_literal",
    This = "this",
    Super = "super",
    FieldAccess = "field_access",
    Call = "method_invocation",
    Arguments = "argument_list",
    New = "object_creation_expression",
    NewArray = "array_creation_expression",
    Delegation = "explicit_constructor_invocation",
    MethodReference = "method_reference",
    Index = "array_access",
    Cast = "cast_expression",
    Conditional = "ternary_expression",
    ClassLiteral = "class_literal",
});

vocabulary!(Field {
    Name = "name",
    Type = "type" | "element",
    Body = "body",
    Value = "value",
    Left = "left",
    Right = "right",
    Object = "object" | "array",
    Member = "field" | "key",
    Parameters = "parameters",
    Dimensions = "dimensions",
    Condition = "condition",
    Consequence = "consequence",
    Alternative = "alternative",
});

type Visit<'w, 'tree> = syntax::Visit<'w, 'tree, Kind, Field>;
type Node<'tree> = syntax::Node<'tree, Kind, Field>;

static GRAMMAR: LazyLock<Grammar<Kind, Field>> =
    LazyLock::new(|| Grammar::new(tree_sitter_java::LANGUAGE, Kind::NAMES, Field::NAMES));

pub(super) fn language() -> tree_sitter::Language {
    GRAMMAR.language.clone()
}

pub(super) fn extract(source: &str, depth: Depth) -> Result<Parsed, OverBudget> {
    let part = syntax::parse_repaired(&GRAMMAR.language, source, 0, source.as_bytes(), repair::repair)?;
    let mut java = Java { code: Code::new(source, depth), uses_lombok: false, switches: Vec::new() };
    syntax::walk(&GRAMMAR.vocabulary, &part, &mut java);
    Ok(Parsed { facts: java.code.finish(), parts: vec![part] })
}

struct Java<'t> {
    code: Code<'t>,
    /// Whether fields may have generated accessors.
    uses_lombok: bool,
    /// What each open `switch` has yielded so far.
    switches: Vec<Vec<ExprId>>,
}

impl<'t> Lower<'t> for Java<'t> {
    type Kind = Kind;
    type Field = Field;

    fn builder(&mut self) -> &mut Builder<'t> {
        &mut self.code
    }

    fn enter(&mut self, node: &Visit<'_, '_>) -> Step {
        if node.field == Field::Body && node.parent_kind() == Some(Kind::ForEach) {
            self.bind_loop_variable(node);
        }
        match node.kind {
            Kind::Ignored | Kind::DottedName | Kind::Primitive | Kind::String => return Step::Over,
            Kind::Block | Kind::ForEach => drop(self.code.open(ScopeKind::Block, None)),
            Kind::Switch => self.switches.push(Vec::new()),
            Kind::Arguments => self.begin_arguments(node),
            Kind::Lambda => self.begin_lambda(node),
            _ => self.enter_declaration(node),
        }
        Step::Into
    }

    fn leave(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let value = self.lower(node);
        match (node.parent_kind(), node.field) {
            (Some(Kind::Arguments), _) => self.code.argument(None, value.unwrap_or_default()),
            (Some(Kind::Method), Field::Type) => self.code.set_result_type(value),
            _ => {}
        }
        value
    }
}

impl Java<'_> {
    fn lower(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        match node.kind {
            Kind::Other => {}
            Kind::Block | Kind::ForEach => self.code.close(),
            Kind::Lambda => return Some(self.end_lambda(node)),
            Kind::Identifier | Kind::DottedName => return self.identifier(node),
            Kind::Members => return self.leave_members(node),
            _ if self.leave_declaration(node) || self.bind_variables(node) => {}
            _ => return self.expression(node),
        }
        None
    }
}
