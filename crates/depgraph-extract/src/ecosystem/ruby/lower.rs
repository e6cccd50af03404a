//! The walk over a Ruby tree.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::facts::{Builder, DefId, Depth, ExprId, Flags, Name, Parameter, ScopeId, ScopeKind, Span};
use crate::syntax::{self, Grammar, Lower, OverBudget, Parsed, Step, vocabulary};

vocabulary!(Kind {
    Constant = "constant",
    Path = "scope_resolution",
    Identifier = "identifier",
    InstanceVariable = "instance_variable" | "class_variable",
    GlobalVariable = "global_variable",
    SelfValue = "self",
    Super = "super",
    Class = "class",
    Module = "module",
    SingletonClass = "singleton_class",
    Superclass = "superclass",
    Method = "method",
    SingletonMethod = "singleton_method",
    MethodName = "setter" | "operator",
    Alias = "alias",
    Statements = "body_statement" | "parenthesized_statements" | "then" | "else" | "begin",
    Parameters = "method_parameters" | "block_parameters" | "lambda_parameters" | "destructured_parameter",
    OptionalParameter = "optional_parameter",
    KeywordParameter = "keyword_parameter",
    RestParameter = "splat_parameter",
    KeywordRestParameter = "hash_splat_parameter",
    BlockParameter = "block_parameter",
    ForwardParameter = "forward_parameter",
    Block = "block" | "do_block",
    Lambda = "lambda",
    Call = "call",
    Arguments = "argument_list",
    Pair = "pair",
    Key = "hash_key_symbol",
    Spread = "splat_argument" | "hash_splat_argument" | "forward_argument",
    BlockArgument = "block_argument",
    Assignment = "assignment",
    OperatorAssignment = "operator_assignment",
    Targets = "left_assignment_list" | "destructured_left_assignment" | "rest_assignment" | "exception_variable",
    Pattern = "array_pattern" | "find_pattern" | "keyword_pattern" | "as_pattern" | "alternative_pattern",
    Binary = "binary",
    Or = "'||",
    Conditional = "conditional" | "if" | "unless" | "elsif",
    When = "when",
    WhenPattern = "pattern",
    Exceptions = "exceptions",
    Index = "element_reference",
    Nil = "nil",
    IfModifier = "if_modifier",
    Return = "return",
    String = "string",
    Content = "string_content",
    Interpolation = "interpolation",
    Symbol = "simple_symbol",
    Collection = "array" | "hash" | "regex" | "range" | "string_array" | "symbol_array",
    Literal = "integer" | "float" | "true" | "false" | "heredoc_beginning",
    // To the grammar it is an extra, as a comment is, so it is visited only if it is listed.
    Heredoc = "heredoc_body",
    Ignored = "undef" | "uninterpreted",
});

vocabulary!(Field {
    Name = "name",
    Scope = "scope",
    Body = "body",
    Value = "value",
    Receiver = "receiver" | "object",
    Method = "method",
    Left = "left",
    Right = "right",
    Pattern = "pattern",
    Condition = "condition",
    Consequence = "consequence",
    Alternative = "alternative",
});

pub(super) type Visit<'w, 'tree> = syntax::Visit<'w, 'tree, Kind, Field>;
pub(super) type Node<'tree> = syntax::Node<'tree, Kind, Field>;

pub(super) static GRAMMAR: LazyLock<Grammar<Kind, Field>> =
    LazyLock::new(|| Grammar::new(tree_sitter_ruby::LANGUAGE, Kind::NAMES, Field::NAMES));

/// The file, or the body of a class or module, that the walk is inside.
#[derive(Default)]
pub(super) struct Body {
    /// Of the node at whose end it closes.
    pub span: Span,
    /// How many scopes it opened.
    pub scopes: usize,
    pub definition: Option<DefId>,
    /// Where its methods go, and where its constants go. They differ in `class << self` and in `Class.new do`.
    pub methods: ScopeId,
    pub constants: ScopeId,
    /// What the next `def` gets: `private`, `module_function`.
    pub flags: Flags,
    /// Its methods and instance variables so far.
    pub members: FxHashMap<Name, DefId>,
}

/// A method that the walk is inside.
pub(super) struct Method {
    pub span: Span,
    pub definition: DefId,
    pub parameters: Vec<Parameter>,
}

pub(super) struct Lowering<'t> {
    pub builder: Builder<'t>,
    file: Body,
    pub bodies: Vec<Body>,
    pub methods: Vec<Method>,
}

pub(super) fn extract(text: &str, depth: Depth) -> Result<Parsed, OverBudget> {
    let part = syntax::parse_repaired(&GRAMMAR.language, text, 0, text.as_bytes(), |code, _| repair(code))?;
    let mut builder = Builder::new(text, depth);
    builder.scope_mut(ScopeId::FILE).namespace = Some(Name::default());
    builder.facts.flags.set(Flags::ENTRY, text.starts_with("#!"));
    let mut lowering = Lowering { builder, file: Body::default(), bodies: Vec::new(), methods: Vec::new() };
    syntax::walk(&GRAMMAR.vocabulary, &part, &mut lowering);
    Ok(Parsed { facts: lowering.builder.finish(), parts: vec![part] })
}

/// The grammar lacks the symbols of most special variables, such as `:$'`.
fn repair(code: &mut [u8]) {
    for at in 2..code.len() {
        if code[at - 2..at] == *b":$" && code[at].is_ascii_punctuation() {
            code[at] = b'a';
        }
    }
}

impl Lowering<'_> {
    pub(super) fn body(&mut self) -> &mut Body {
        self.bodies.last_mut().unwrap_or(&mut self.file)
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
            match node.parent_kind() {
                Some(Kind::Class | Kind::Module) => {
                    self.open_class(node.ancestor(1).unwrap_or(node), node.earlier(0), Some(node));
                }
                Some(Kind::SingletonClass) => self.open_singleton_class(node),
                Some(Kind::When) => drop(self.narrow_by_case(node)),
                _ => {}
            }
        }
        match node.kind {
            Kind::MethodName | Kind::Ignored | Kind::Literal | Kind::Alias => return Step::Over,
            Kind::Block => self.enter_block(node),
            Kind::Conditional | Kind::IfModifier => self.note_main_guard(node),
            Kind::Lambda => _ = self.builder.open(ScopeKind::Function, None),
            _ => {}
        }
        Step::Into
    }

    fn leave(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        if node.field == Field::Name && matches!(node.parent_kind(), Some(Kind::Method | Kind::SingletonMethod)) {
            self.open_method(node);
            return None;
        }
        match node.kind {
            Kind::Class | Kind::Module | Kind::SingletonClass => self.leave_class(node),
            Kind::Method | Kind::SingletonMethod => self.leave_method(node),
            Kind::Block | Kind::Lambda => {
                self.builder.close();
                self.close_body(node.span);
            }
            Kind::OptionalParameter
            | Kind::KeywordParameter
            | Kind::RestParameter
            | Kind::KeywordRestParameter
            | Kind::BlockParameter
            | Kind::ForwardParameter => self.parameter(node),
            Kind::Alias => self.alias(node),
            Kind::Call => return self.call(node),
            _ => return self.expression(node),
        }
        None
    }
}
