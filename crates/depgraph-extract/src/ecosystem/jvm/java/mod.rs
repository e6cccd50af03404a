//! Lowers Java. Types, variables and methods each have a space of their own, as in the language.

mod declarations;
mod expressions;
mod repair;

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
    Public = "'public" | "'protected",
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
    ForEach = "enhanced_for_statement",
    Declarator = "variable_declarator",
    Resource = "resource",
    Caught = "catch_formal_parameter",
    CaughtTypes = "catch_type",
    TypePattern = "type_pattern" | "record_pattern_component",
    RecordPattern = "record_pattern",
    InstanceOf = "instanceof_expression",
    SwitchLabel = "switch_label",
    Lambda = "lambda_expression",
    Identifier = "identifier",
    DottedName = "scoped_identifier",
    TypeName = "type_identifier",
    ScopedType = "scoped_type_identifier",
    GenericType = "generic_type",
    TypeArguments = "type_arguments",
    Wrapper = "annotated_type" | "wildcard" | "parenthesized_expression" | "assignment_expression",
    ArrayType = "array_type",
    Primitive = "integral_type" | "floating_point_type" | "boolean_type" | "void_type" | "string_literal"
        | "character_literal",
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
    let mut java = Java { code: Code::new(source, depth), uses_lombok: false };
    syntax::walk(&GRAMMAR, &part.tree, 0, &mut java);
    Ok(Parsed { facts: java.code.finish(), parts: vec![part] })
}

struct Java<'t> {
    code: Code<'t>,
    /// Whether fields may have generated accessors.
    uses_lombok: bool,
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
            Kind::Ignored | Kind::DottedName | Kind::Primitive => return Step::Over,
            Kind::Block | Kind::ForEach => drop(self.code.open(ScopeKind::Block, None)),
            Kind::Lambda => self.code.begin_closure(),
            _ => self.enter_declaration(node),
        }
        Step::Into
    }

    fn leave(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        match node.kind {
            Kind::Other => return None,
            Kind::Block | Kind::ForEach => self.code.close(),
            Kind::Lambda => self.code.end(false),
            Kind::Identifier | Kind::DottedName => return self.identifier(node),
            Kind::Members => return self.leave_members(node),
            _ if self.leave_declaration(node) || self.bind_variables(node) => {}
            _ => return self.expression(node),
        }
        None
    }
}
