//! Lowers Kotlin. The grammar has almost no fields, so a node's part follows from its parent and its position.
//!
//! An extension is looked up from the scope of the call when the receiver has no such member. The receiver of an
//! extension, and a companion object, are globs: their members need no qualifier.

mod calls;
mod declarations;
mod expressions;
mod lambdas;
mod operators;
mod repair;
mod smart_casts;
mod variables;

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::interop;
use crate::ecosystem::managed::{Code, QUALIFIER, blank_literals, words};
use crate::facts::{Builder, DefId, Depth, ExprId, Flags, Name, ScopeId, ScopeKind, Span};
use crate::syntax::{self, Grammar, Lower, OverBudget, Parsed, Step, vocabulary};

vocabulary!(Kind {
    FileAnnotation = "file_annotation",
    Package = "package_header",
    Import = "import_header",
    DottedName = "identifier",
    Wildcard = "wildcard_import",
    ImportAlias = "import_alias",
    Class = "class_declaration",
    Object = "object_declaration",
    Companion = "companion_object",
    ObjectLiteral = "object_literal",
    Interface = "'interface",
    Members = "class_body" | "enum_class_body",
    EnumEntry = "enum_entry",
    TypeAlias = "type_alias",
    Function = "function_declaration",
    Property = "property_declaration" | "destructuring_declaration",
    Accessor = "getter" | "setter",
    Delegate = "property_delegate",
    PrimaryConstructor = "primary_constructor",
    Constructor = "secondary_constructor",
    Delegation = "constructor_delegation_call",
    ThisKeyword = "'this",
    Supertype = "delegation_specifier",
    Construction = "constructor_invocation",
    Modifiers = "modifiers" | "parameter_modifiers",
    Modifier = "visibility_modifier" | "member_modifier" | "function_modifier" | "platform_modifier"
        | "parameter_modifier" | "property_modifier" | "inheritance_modifier" | "class_modifier",
    Annotation = "annotation",
    TypeParameter = "type_parameter" | "type_constraint",
    ClassParameter = "class_parameter",
    ValOrVar = "binding_pattern_kind",
    Parameters = "function_value_parameters",
    Parameter = "parameter" | "parameter_with_optional_type",
    Receiver = "receiver_type",
    Body = "function_body",
    Variable = "variable_declaration",
    Variables = "multi_variable_declaration",
    LambdaParameters = "lambda_parameters",
    Lambda = "lambda_literal",
    TrailingLambda = "annotated_lambda",
    AnonymousFunction = "anonymous_function",
    Statements = "statements",
    Branch = "control_structure_body",
    For = "for_statement",
    Catch = "catch_block",
    When = "when_expression",
    WhenSubject = "when_subject",
    WhenEntry = "when_entry",
    WhenCondition = "when_condition",
    If = "if_expression",
    Try = "try_expression",
    Jump = "jump_expression",
    Assignment = "assignment",
    TypeTest = "type_test",
    Check = "check_expression",
    Is = "'is",
    Equals = "'=",
    Identifier = "simple_identifier" | "interpolated_identifier",
    TypeName = "type_identifier",
    UserType = "user_type",
    TypeArguments = "type_arguments",
    TypeWrapper = "nullable_type" | "parenthesized_type" | "not_nullable_type" | "type_projection",
    ExplicitDelegation = "explicit_delegation",
    FunctionType = "function_type",
    FunctionTypeParameters = "function_type_parameters",
    Call = "call_expression",
    CallSuffix = "call_suffix",
    Arguments = "value_arguments",
    Argument = "value_argument",
    Navigation = "navigation_expression",
    NavigationSuffix = "navigation_suffix",
    Assignable = "directly_assignable_expression",
    Index = "indexing_expression",
    IndexSuffix = "indexing_suffix",
    Infix = "infix_expression",
    Reference = "callable_reference",
    Parenthesized = "parenthesized_expression",
    Elvis = "elvis_expression",
    Unary = "prefix_expression" | "postfix_expression",
    Binary = "additive_expression" | "multiplicative_expression" | "range_expression" | "comparison_expression",
    And = "conjunction_expression",
    Cast = "as_expression",
    This = "this_expression",
    Super = "super_expression",
    String = "string_literal",
    Null = "null_literal",
    Literal = "integer_literal" | "long_literal" | "real_literal" | "boolean_literal" | "character_literal",
});

vocabulary!(Field {});

type Visit<'w, 'tree> = syntax::Visit<'w, 'tree, Kind, Field>;
type Node<'tree> = syntax::Node<'tree, Kind, Field>;

static GRAMMAR: LazyLock<Grammar<Kind, Field>> =
    LazyLock::new(|| Grammar::new(tree_sitter_kotlin_sg::LANGUAGE, Kind::NAMES, Field::NAMES));

pub(super) fn language() -> tree_sitter::Language {
    GRAMMAR.language.clone()
}

pub(super) fn extract(source: &str, depth: Depth) -> Result<Parsed, OverBudget> {
    let lower = |text: &[u8]| {
        let part = syntax::parse_repaired(&GRAMMAR.language, source, 0, text, repair::repair)?;
        let code = Code::new(source, depth);
        let mut kotlin = Kotlin {
            code,
            receivers: Vec::new(),
            property: None,
            properties: FxHashSet::default(),
            continues_call: false,
            misread: false,
        };
        syntax::walk(&GRAMMAR.vocabulary, &part, &mut kotlin);
        Ok((kotlin, part))
    };
    let mut text = repair::break_one_line_bodies(source.as_bytes());
    let (mut kotlin, mut part) = lower(&text)?;
    if kotlin.misread {
        let headers = repair::strip_type_headers(text.to_mut());
        (kotlin, part) = lower(&text)?;
        for header in headers {
            let names = words(&blank_literals(header.of(source).as_bytes())).collect::<Vec<_>>();
            for name in names
                .into_iter()
                .map(|name| Span::new(header.start as usize + name.start, header.start as usize + name.end))
            {
                if kotlin.code.is_capitalised(name) {
                    kotlin.code.name(name, QUALIFIER);
                }
            }
        }
    }
    Ok(Parsed { facts: kotlin.code.finish(), parts: vec![part] })
}

/// A script runs by itself, and keeps what it declares.
pub(super) fn extract_script(source: &str, depth: Depth) -> Result<Parsed, OverBudget> {
    let Parsed { mut facts, parts } = extract(source, depth)?;
    facts.flags |= Flags::ENTRY;
    for definition in facts.definitions.iter_mut().filter(|definition| definition.scope == ScopeId::FILE) {
        definition.flags |= Flags::UNSHARED;
    }
    Ok(Parsed { facts, parts })
}

/// What `this` is inside a declaration or a lambda.
#[derive(Clone, Copy)]
enum Receiver {
    Class,
    Extended(ExprId),
    /// A lambda may be given any receiver by the function that takes it. This one is null if it is given none.
    Lambda(ExprId),
}

struct Kotlin<'t> {
    code: Code<'t>,
    /// Each with the start of the node that gives it.
    receivers: Vec<(u32, Receiver)>,
    /// The last property and its scope, because the grammar leaves an accessor on the next line outside it.
    property: Option<(DefId, ScopeId, Option<ExprId>)>,
    /// The names of the properties so far, which a call may invoke.
    properties: FxHashSet<Name>,
    /// Whether the innermost call waits for a lambda, which the grammar puts in a call of its own.
    continues_call: bool,
    /// Whether the keyword of a declaration was read as a name.
    misread: bool,
}

impl<'t> Lower<'t> for Kotlin<'t> {
    type Kind = Kind;
    type Field = Field;

    fn builder(&mut self) -> &mut Builder<'t> {
        &mut self.code
    }

    fn enter(&mut self, node: &Visit<'_, '_>) -> Step {
        match node.kind {
            Kind::DottedName | Kind::Identifier | Kind::TypeName | Kind::Literal | Kind::Modifier => return Step::Over,
            Kind::Statements | Kind::For | Kind::Catch | Kind::When | Kind::WhenEntry => {
                if node.parent_kind() == Some(Kind::Catch) {
                    self.bind_caught(node.earlier(0));
                }
                self.code.open(ScopeKind::Block, None);
            }
            Kind::Branch if node.parent_kind() == Some(Kind::For) => self.bind_loop_variables(node),
            Kind::Lambda => self.begin_lambda(node),
            Kind::AnonymousFunction => {
                let expected = self.expected(node);
                self.code.begin_closure(expected);
            }
            Kind::CallSuffix => self.begin_call(node),
            Kind::Arguments => self.begin_arguments(node),
            _ => self.enter_declaration(node),
        }
        Step::Into
    }

    fn leave(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let value = self.lower(node);
        if node.kind.is_type() && matches!(node.parent_kind(), Some(Kind::Function | Kind::AnonymousFunction)) {
            self.code.set_result_type(value);
        }
        value
    }
}

impl Kotlin<'_> {
    fn lower(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        match node.kind {
            Kind::Other => {}
            Kind::Statements | Kind::For | Kind::Catch | Kind::When | Kind::WhenEntry => {
                self.code.close();
                return self.expression(node);
            }
            Kind::Lambda | Kind::AnonymousFunction => return Some(self.end_lambda(node)),
            Kind::Identifier => return self.identifier(node),
            Kind::ObjectLiteral => return Some(interop::end_anonymous(&mut self.code, node.span.start)),
            Kind::Accessor => return self.end_accessor(node),
            _ if self.leave_declaration(node) || self.bind_variables(node) => {}
            _ => return self.expression(node),
        }
        None
    }

    fn word(&mut self, span: Span) -> Name {
        let span = unquoted(&self.code, span);
        self.code.word(span)
    }

    /// Ends the declaration or lambda that `node` began, and the receiver that it gave.
    fn end(&mut self, node: &Node<'_>, has_parameters: bool) {
        self.receivers.pop_if(|(start, _)| *start >= node.span.start);
        self.code.end(has_parameters);
    }
}

impl Kind {
    const fn is_type(self) -> bool {
        matches!(self, Self::UserType | Self::TypeWrapper | Self::FunctionType)
    }
}

/// The first type among `children`.
fn declared_type<'n, 'tree>(children: &'n [Node<'tree>]) -> Option<&'n Node<'tree>> {
    children.iter().find(|child| child.kind.is_type())
}

/// What follows the `=` among `children`.
fn initialiser<'n, 'tree>(children: &'n [Node<'tree>]) -> Option<&'n Node<'tree>> {
    children.iter().skip_while(|child| child.kind != Kind::Equals).nth(1)
}

/// A name without its backticks.
fn unquoted(code: &Code<'_>, span: Span) -> Span {
    let quotes = u32::from(span.end - span.start > 2 && code.source.as_bytes().get(span.start as usize) == Some(&b'`'));
    Span { start: span.start + quotes, end: span.end - quotes }
}
