//! The walk over a Rust file: it opens and closes scopes, and hands each node to the part that understands it.

use std::cell::OnceCell;
use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::attributes::Attributes;
use super::generated::Generators;
use super::patterns::Binding;
use super::repair;
use super::tokens::{self, Token};
use super::variables::{Inferred, Undecided};
use crate::facts::{
    Arguments, Builder, DefId, Depth, ExprId, ExprKind, Flags, ImportId, Name, Operator, ScopeId, ScopeKind, Spaces,
    Span,
};
use crate::syntax::{self, Children, Grammar, Lower, OverBudget, Parsed, Step, vocabulary};

vocabulary!(Kind {
    Attribute = "attribute_item",
    InnerAttribute = "inner_attribute_item",
    Use = "use_declaration",
    ExternCrate = "extern_crate_declaration",
    Module = "mod_item",
    Function = "function_item" | "function_signature_item",
    Struct = "struct_item" | "union_item",
    Enum = "enum_item",
    Variant = "enum_variant",
    Trait = "trait_item",
    Impl = "impl_item",
    TypeAlias = "type_item" | "associated_type",
    Constant = "const_item" | "static_item",
    FieldDeclaration = "field_declaration",
    TupleFields = "ordered_field_declaration_list",
    MacroDefinition = "macro_definition",
    MacroCall = "macro_invocation",
    TokenTree = "token_tree",
    Modifiers = "function_modifiers",
    Unused = "visibility_modifier" | "label" | "use_bounds",
    Lifetime = "lifetime",
    TypeParameters = "type_parameters",
    TypeParameter = "type_parameter",
    ConstParameter = "const_parameter",
    WherePredicate = "where_predicate",
    Bounds = "trait_bounds" | "bounded_type",
    Parameters = "parameters",
    Parameter = "parameter",
    SelfParameter = "self_parameter",
    Block = "block",
    Closure = "closure_expression",
    ClosureParameters = "closure_parameters",
    Let = "let_declaration" | "let_condition",
    If = "if_expression",
    Else = "else_clause",
    While = "while_expression",
    For = "for_expression",
    Match = "match_expression",
    MatchArms = "match_block",
    MatchArm = "match_arm",
    MatchPattern = "match_pattern",
    SamePattern = "mut_pattern" | "ref_pattern" | "reference_pattern" | "captured_pattern" | "or_pattern",
    TuplePattern = "tuple_pattern",
    TupleStructPattern = "tuple_struct_pattern",
    SlicePattern = "slice_pattern",
    StructPattern = "struct_pattern",
    FieldPattern = "field_pattern",
    Rest = "remaining_field_pattern",
    Wildcard = "'_",
    Shorthand = "shorthand_field_identifier",
    Identifier = "identifier",
    TypeName = "type_identifier",
    SelfWord = "self",
    Anchor = "crate" | "super",
    Path = "scoped_identifier",
    TypePath = "scoped_type_identifier",
    GenericType = "generic_type" | "generic_type_with_turbofish",
    TypeArguments = "type_arguments",
    TypeBinding = "type_binding",
    GenericFunction = "generic_function",
    QualifiedType = "qualified_type",
    Bracketed = "bracketed_type",
    ArrayType = "array_type",
    TupleType = "tuple_type" | "unit_type",
    FunctionType = "function_type",
    Primitive = "primitive_type",
    Statement = "expression_statement",
    Parenthesized = "parenthesized_expression",
    Reference = "reference_expression",
    SameAsLast = "reference_type" | "pointer_type" | "dynamic_type" | "abstract_type" | "higher_ranked_trait_bound"
        | "unsafe_block" | "const_block",
    Diverging = "return_expression" | "break_expression" | "continue_expression" | "never_type",
    Call = "call_expression",
    Arguments = "arguments",
    Member = "field_expression",
    Try = "try_expression",
    Await = "await_expression",
    Async = "async_block",
    Unary = "unary_expression",
    Binary = "binary_expression" | "compound_assignment_expr",
    Assignment = "assignment_expression",
    Index = "index_expression",
    Range = "range_expression",
    Array = "array_expression",
    Tuple = "tuple_expression" | "unit_expression",
    Cast = "type_cast_expression",
    StructLiteral = "struct_expression",
    Initializers = "field_initializer_list",
    Initializer = "field_initializer" | "shorthand_field_initializer",
    BaseInitializer = "base_field_initializer",
    String = "string_literal" | "raw_string_literal",
    Number = "char_literal" | "integer_literal" | "float_literal",
    Boolean = "boolean_literal",
});

vocabulary!(Field {
    Name = "name",
    Type = "type",
    Trait = "trait",
    Path = "path",
    Macro = "macro",
    Body = "body",
    Value = "value",
    Member = "field",
    Function = "function",
    Pattern = "pattern",
    Condition = "condition",
    Parameters = "parameters",
    Default = "default_type",
    Length = "length",
    Result = "return_type",
    Bounds = "bounds",
});

pub(super) type Visit<'w, 'tree> = syntax::Visit<'w, 'tree, Kind, Field>;
pub(super) type Node<'tree> = syntax::Node<'tree, Kind, Field>;

/// The space of fields, which may share their names with methods. On a bare name it marks the start of a `use` path.
pub(super) const FIELD: Spaces = Spaces::FUNCTION;

pub(super) static GRAMMAR: LazyLock<Grammar<Kind, Field>> =
    LazyLock::new(|| Grammar::new(tree_sitter_rust::LANGUAGE, Kind::NAMES, Field::NAMES));

pub(super) struct Lowering<'t> {
    pub source: &'t str,
    pub out: Builder<'t>,
    /// Those read since the last node that was not one.
    pub attributes: Attributes<'t>,
    /// The open items, innermost last.
    pub items: Vec<Option<DefId>>,
    /// The folder of each open inline module, and whether `#[path]` gave it.
    pub folders: Vec<(&'t str, bool)>,
    /// The silent imports of `crate`, `::` and each run of `super`.
    pub anchors: FxHashMap<(u8, usize), ImportId>,
    /// The macros defined so far, each with the names of the items that its rules define.
    pub macros: FxHashMap<&'t str, Vec<Span>>,
    pub generators: Generators<'t>,
    /// Those whose rules write `#[test]`.
    pub test_macros: FxHashSet<&'t str>,
    /// What each associated type of an `impl` stands for, so far.
    pub associated_types: FxHashMap<(ScopeId, Name), ExprId>,
    pub undecided: FxHashMap<(ScopeId, Name), Undecided>,
    /// The variables with no declared type, which no use has constrained yet.
    pub inferred: FxHashMap<(ScopeId, Name), Inferred>,
    /// Where such a variable was last used whose contents are still open.
    pub last_open_use: u32,
    pub bindings: Vec<Binding>,
    /// The value of each open `match`.
    pub matched: Vec<ExprId>,
    /// What the call that is being left passes.
    pub arguments: Arguments,
    /// Those of the generic type or function that is being left.
    pub type_arguments: Vec<ExprId>,
    /// The `A` of the last `<A as B>`.
    pub qualified: ExprId,
    /// An element of the last array, which the arguments of `vec!` are read as.
    pub last_element: ExprId,
    /// How many macro calls, parsed as code, are open.
    pub expansions: usize,
    /// Where each macro is last called at the start of a line.
    pub unindented_calls: OnceCell<FxHashMap<&'t str, usize>>,
}

pub(super) fn extract(source: &str) -> Result<Parsed, OverBudget> {
    let mut lowering = Lowering {
        source,
        out: Builder::new(source, Depth::Symbols),
        attributes: Attributes::default(),
        items: Vec::new(),
        folders: Vec::new(),
        anchors: FxHashMap::default(),
        macros: FxHashMap::default(),
        generators: Generators::new(source),
        test_macros: FxHashSet::default(),
        associated_types: FxHashMap::default(),
        undecided: FxHashMap::default(),
        inferred: FxHashMap::default(),
        last_open_use: 0,
        bindings: Vec::new(),
        matched: Vec::new(),
        arguments: Arguments::default(),
        type_arguments: Vec::new(),
        qualified: ExprId::OPAQUE,
        last_element: ExprId::OPAQUE,
        expansions: 0,
        unindented_calls: OnceCell::new(),
    };
    let parts =
        syntax::parse_in_parts(&GRAMMAR.language, source, source.as_bytes(), repair::repair, repair::starts_item)?;
    for part in &parts {
        syntax::walk(&GRAMMAR.vocabulary, part, &mut lowering);
    }
    let mut facts = lowering.out.finish();
    facts.flags.set(Flags::BARREL, super::imports::is_barrel(&facts));
    Ok(Parsed { facts, parts })
}

impl<'t> Lowering<'t> {
    pub(super) fn lex(&self, span: Span) -> Vec<Token<'t>> {
        tokens::lex(span.of(self.source), span.start)
    }

    /// An identifier without its `r#`.
    pub(super) fn plain(&self, name: Span) -> Span {
        if self.out.text(name).starts_with("r#") { Span { start: name.start + 2, ..name } } else { name }
    }

    pub(super) fn is_test(&self, at: u32) -> bool {
        self.out.facts.test_spans.last().is_some_and(|span| at < span.end)
    }

    /// Notes that only tests compile `span`.
    pub(super) fn mark_test(&mut self, span: Span) {
        if !self.is_test(span.start) {
            self.out.facts.test_spans.push(span);
        }
    }

    /// Binds the patterns whose subject is known once the walk reaches `node`.
    fn bind_before(&mut self, node: &Visit<'_, '_>) {
        let Some(parent) = node.ancestor(1) else { return };
        match (parent.kind, node.field) {
            (Kind::For, Field::Body) => {
                let items = node.earlier(0).field(Field::Value);
                let item = items.map(|items| self.out.operate_at(Operator::Iterate, items.expr(), items.span.start));
                let item = item.unwrap_or(ExprId::OPAQUE);
                self.bind_pattern(parent.span, node.span.start, item);
            }
            (Kind::MatchPattern, Field::Condition) => self.bind_arm(parent.span),
            (Kind::Impl, Field::Body) => self.impl_header(node.earlier(0)),
            _ => {}
        }
    }

    fn bind_arm(&mut self, pattern: Span) {
        self.bind_pattern(pattern, pattern.start, self.matched.last().copied().unwrap_or(ExprId::OPAQUE));
        // `Ok(Tone::Low)` decides what the later arms take out.
        let inside = ["Ok(", "Some("].into_iter().find_map(|start| self.out.text(pattern).strip_prefix(start));
        if let Some(subject) =
            self.matched.last_mut().filter(|_| inside.is_some_and(|it| it.contains(char::is_uppercase)))
        {
            *subject = self.out.derived(ExprKind::Constrained { of: *subject, is_foreign: false });
        }
    }
}

impl<'t> Lower<'t> for Lowering<'t> {
    type Kind = Kind;
    type Field = Field;

    fn builder(&mut self) -> &mut Builder<'t> {
        &mut self.out
    }

    fn enter(&mut self, node: &Visit<'_, '_>) -> Step {
        if matches!(node.field, Field::Body | Field::Condition) {
            self.bind_before(node);
        }
        if self.attributes.test && node.kind != Kind::Attribute {
            self.mark_test(Span { start: self.attributes.start.unwrap_or(node.span.start), ..node.span });
        }
        let mut step = Step::Into;
        match node.kind {
            Kind::Attribute => {
                self.attribute(node.span);
                return Step::Over;
            }
            Kind::InnerAttribute | Kind::Use | Kind::ExternCrate | Kind::MacroDefinition => {
                self.declaration_in_tokens(node);
                step = Step::Over;
            }
            Kind::String | Kind::Unused | Kind::Lifetime | Kind::TokenTree | Kind::SelfParameter | Kind::Modifiers => {
                step = Step::Over;
            }
            Kind::Module => self.open_module(node),
            Kind::Function
            | Kind::Struct
            | Kind::Enum
            | Kind::Variant
            | Kind::Trait
            | Kind::TypeAlias
            | Kind::Constant
            | Kind::FieldDeclaration => self.open_item(node),
            Kind::Impl => _ = self.out.open(ScopeKind::ClosedType, None),
            Kind::Closure => _ = self.out.open(ScopeKind::Function, None),
            Kind::Block | Kind::If | Kind::While | Kind::For | Kind::MatchArm => {
                self.out.open(ScopeKind::Block, None);
            }
            // What `if let` binds is out of scope in `else`.
            Kind::Else if node.parent_kind() == Some(Kind::If) => {
                self.out.close();
                self.out.open(ScopeKind::Block, None);
            }
            Kind::MatchArms => self.matched.push(node.earlier(0).value(Field::Value).unwrap_or(ExprId::OPAQUE)),
            _ => {}
        }
        if self.attributes.start.is_some() {
            self.attributes = Attributes::default();
        }
        step
    }

    fn leave(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let children = node.children();
        match node.kind {
            Kind::Module => self.close_module(),
            Kind::Function
            | Kind::Struct
            | Kind::Enum
            | Kind::Variant
            | Kind::Trait
            | Kind::TypeAlias
            | Kind::Constant
            | Kind::FieldDeclaration => self.close_item(node),
            Kind::Impl | Kind::While | Kind::For => self.out.close(),
            Kind::Closure => {
                self.out.close();
                let (declared, body) = (children.value(Field::Result), children.value(Field::Body));
                return Some(self.function_of(children.value(Field::Parameters)?, declared, body));
            }
            Kind::Block | Kind::MatchArm => {
                self.out.close();
                return children.last()?.value;
            }
            Kind::If => {
                self.out.close();
                let has_value = children.last()?.kind == Kind::Else;
                return has_value.then(|| self.one_of(children.iter().filter(|one| one.field != Field::Condition)));
            }
            Kind::MatchArms => {
                self.matched.pop();
                return Some(self.one_of(children.iter()));
            }
            Kind::MatchPattern => self.bind_arm(node.span),
            Kind::TupleStructPattern | Kind::StructPattern => _ = self.destructuring(node),
            Kind::Let => _ = self.declaration(node),
            Kind::Parameter => return self.declaration(node),
            Kind::Assignment => _ = self.assignment(node),
            Kind::ClosureParameters => return Some(self.closure_parameters(node)),
            Kind::Parameters if node.parent_kind() == Some(Kind::FunctionType) => {
                return Some(self.parameter_values(children.iter().map(|one| one.value)));
            }
            Kind::Parameters => self.parameters(node),
            Kind::TypeParameters => self.generic_parameters(node),
            Kind::TypeParameter | Kind::ConstParameter => return self.generic_parameter(node),
            Kind::WherePredicate => _ = self.where_predicate(node),
            Kind::TupleFields => self.tuple_fields(node),
            Kind::MacroCall => return self.macro_call(node),
            Kind::Arguments => self.argument_list(node),
            Kind::Call => return self.call(node),
            Kind::TypeName
            | Kind::Primitive
            | Kind::TypePath
            | Kind::GenericType
            | Kind::GenericFunction
            | Kind::TypeArguments
            | Kind::QualifiedType
            | Kind::ArrayType
            | Kind::TupleType
            | Kind::FunctionType
            | Kind::Bounds => return self.type_of(node),
            _ => return self.expression(node),
        }
        None
    }
}
