//! The walk over a PHP tree.

use std::sync::LazyLock;

use super::names::Namespace;
use crate::facts::{Arguments, Builder, DefId, Depth, ExprId, Name, Parameter, ScopeId, ScopeKind, Spaces, Span};
use crate::syntax::{self, Grammar, Lower, OverBudget, Parsed, Step, vocabulary};

/// Constants have a space of their own, since lookups ignore case and `NAME` is not the property `name`.
pub(super) const CONSTANT: Spaces = Spaces::MACRO;

vocabulary!(Kind {
    Name = "name" | "qualified_name" | "relative_name",
    Variable = "variable_name",
    RelativeScope = "relative_scope",
    Comment = "comment",
    Namespace = "namespace_definition",
    NamespaceName = "namespace_name",
    Use = "namespace_use_declaration",
    UseClause = "namespace_use_clause",
    UseGroup = "namespace_use_group",
    FunctionKeyword = "'function",
    ConstKeyword = "'const",
    Class = "class_declaration" | "trait_declaration" | "enum_declaration",
    Interface = "interface_declaration",
    AnonymousClass = "anonymous_class",
    Members = "declaration_list" | "enum_declaration_list",
    Bases = "base_clause" | "class_interface_clause",
    TraitUse = "use_declaration",
    Adaptations = "use_list",
    Function = "function_definition",
    Method = "method_declaration",
    Closure = "anonymous_function" | "arrow_function",
    Hook = "property_hook",
    Parameters = "formal_parameters",
    Parameter = "simple_parameter",
    RestParameter = "variadic_parameter",
    PromotedParameter = "property_promotion_parameter",
    Properties = "property_declaration",
    Property = "property_element",
    Constant = "const_element",
    Case = "enum_case",
    Visibility = "visibility_modifier",
    Static = "static_modifier",
    Abstract = "abstract_modifier",
    Attributes = "attribute_list",
    Attribute = "attribute",
    NamedType = "named_type",
    Primitive = "primitive_type",
    Types = "optional_type" | "union_type" | "intersection_type" | "disjunctive_normal_form_type" | "type_list",
    Call = "function_call_expression",
    MethodCall = "member_call_expression" | "nullsafe_member_call_expression" | "scoped_call_expression",
    Access = "member_access_expression" | "nullsafe_member_access_expression",
    StaticAccess = "scoped_property_access_expression",
    ConstantAccess = "class_constant_access_expression",
    New = "object_creation_expression",
    Arguments = "arguments",
    Argument = "argument",
    Spread = "variadic_unpacking" | "variadic_placeholder" | "argument_placeholder",
    Assignment = "assignment_expression" | "reference_assignment_expression",
    Update = "augmented_assignment_expression",
    List = "list_literal",
    Reference = "by_ref",
    Captures = "anonymous_function_use_clause",
    Shared = "global_declaration" | "static_variable_declaration",
    Statement = "expression_statement",
    Block = "program" | "compound_statement" | "colon_block",
    If = "if_statement" | "else_if_clause",
    Loop = "while_statement" | "do_statement" | "for_statement",
    Match = "match_block",
    Binary = "binary_expression",
    InstanceOf = "'instanceof",
    Coalesce = "'??",
    Conditional = "conditional_expression",
    Transparent = "parenthesized_expression" | "clone_expression" | "error_suppression_expression"
        | "array_element_initializer" | "pair" | "match_conditional_expression" | "match_default_expression",
    MatchExpression = "match_expression",
    Null = "null" | "throw_expression",
    Subscript = "subscript_expression",
    Array = "array_creation_expression",
    Foreach = "foreach_statement",
    Catch = "catch_clause",
    Return = "return_statement",
    Include = "include_expression" | "include_once_expression" | "require_expression" | "require_once_expression",
    String = "string",
    Template = "encapsed_string",
    Literal = "integer" | "float" | "boolean" | "nowdoc",
    Ignored = "goto_statement" | "named_label_statement" | "declare_directive" | "text",
});

vocabulary!(Field {
    Name = "name",
    Type = "type",
    ReturnType = "return_type",
    Body = "body",
    Default = "default_value" | "value",
    Receiver = "object" | "scope",
    Function = "function",
    Left = "left",
    Right = "right",
    Condition = "condition",
    Alternative = "alternative",
});

pub(super) type Visit<'w, 'tree> = syntax::Visit<'w, 'tree, Kind, Field>;
pub(super) type Node<'tree> = syntax::Node<'tree, Kind, Field>;

pub(super) static GRAMMAR: LazyLock<Grammar<Kind, Field>> =
    LazyLock::new(|| Grammar::new(tree_sitter_php::LANGUAGE_PHP, Kind::NAMES, Field::NAMES));

/// A function, method or closure that the walk is inside.
pub(super) struct Function<'t> {
    pub span: Span,
    pub definition: Option<DefId>,
    pub scope: ScopeId,
    pub docblock: &'t str,
    pub parameters: Vec<Parameter>,
    /// Of a closure, a value of the type that is wanted where it stands, and the values that it returns.
    pub expected: ExprId,
    pub results: Vec<ExprId>,
}

pub(super) struct Lowering<'t> {
    pub builder: Builder<'t>,
    pub namespace: Namespace<'t>,
    pub functions: Vec<Function<'t>>,
    /// The last `/** … */`.
    pub docblock: Span,
    /// The type parameters that docblocks declare, each with the definition that it belongs to.
    pub templates: Vec<(&'t str, Span, ExprId)>,
    /// The callees whose arguments are being read.
    pub calls: Vec<(Option<ExprId>, Arguments)>,
}

pub(super) fn extract(text: &str, depth: Depth) -> Result<Parsed, OverBudget> {
    let part = syntax::parse_repaired(&GRAMMAR.language, text, 0, text.as_bytes(), |code, _| repair(code))?;
    let mut builder = Builder::new(text, depth);
    builder.scope_mut(ScopeId::FILE).namespace = Some(Name::default());
    let (namespace, functions, docblock, templates, calls) = Default::default();
    let mut lowering = Lowering { builder, namespace, functions, docblock, templates, calls };
    syntax::walk(&GRAMMAR.vocabulary, &part, &mut lowering);
    Ok(Parsed { facts: lowering.builder.finish(), parts: vec![part] })
}

/// What follows `__halt_compiler();` is data.
fn repair(code: &mut [u8]) {
    const HALT: &[u8] = b"__halt_compiler();";
    if let Some(at) = memchr::memmem::find(&code.to_ascii_lowercase(), HALT) {
        code[at + HALT.len()..].fill(b' ');
    }
}

impl<'t> Lower<'t> for Lowering<'t> {
    type Kind = Kind;
    type Field = Field;

    fn builder(&mut self) -> &mut Builder<'t> {
        &mut self.builder
    }

    fn enter(&mut self, node: &Visit<'_, '_>) -> Step {
        if node.field == Field::Body {
            self.bind_block_variable(node);
        }
        match node.kind {
            Kind::Name
            | Kind::Variable
            | Kind::NamespaceName
            | Kind::String
            | Kind::Literal
            | Kind::Primitive
            | Kind::Visibility
            | Kind::Static
            | Kind::RelativeScope
            | Kind::Adaptations
            | Kind::Ignored => {
                return Step::Over;
            }
            Kind::Namespace => self.enter_namespace(node),
            Kind::Members => self.enter_class(node),
            Kind::Parameters => self.enter_function(node),
            Kind::Properties | Kind::Method | Kind::Function | Kind::Class | Kind::Interface => {
                self.keep_adjacent_docblock(node.span.start);
            }
            Kind::Arguments => self.begin_arguments(node),
            Kind::Loop | Kind::Foreach => self.builder.repeats(node.span),
            _ => {}
        }
        Step::Into
    }

    fn leave(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        match node.kind {
            Kind::Comment => self.comment(node.span),
            Kind::Namespace => self.leave_namespace(node),
            Kind::Use => self.builder.statement(node.span),
            Kind::UseClause => self.use_clause(node),
            Kind::Members => {
                let class = self.builder.self_type();
                self.builder.close();
                return Some(class);
            }
            Kind::Function | Kind::Method | Kind::Closure | Kind::Hook => return self.leave_function(node),
            Kind::Argument | Kind::Spread if node.parent_kind() == Some(Kind::Arguments) => self.argument(node),
            Kind::Arguments => self.end_arguments(node),
            Kind::Parameter | Kind::RestParameter | Kind::PromotedParameter => self.parameter(node),
            Kind::Property | Kind::Constant | Kind::Case => self.field(node),
            Kind::TraitUse => self.use_traits(node),
            Kind::Return => self.returned(node),
            Kind::Include => self.include(node),
            _ => return self.expression(node),
        }
        None
    }
}

impl Lowering<'_> {
    /// The body of the class around this point.
    pub(super) fn class_scope(&self) -> Option<ScopeId> {
        self.builder.enclosing(ScopeKind::is_type)
    }
}
