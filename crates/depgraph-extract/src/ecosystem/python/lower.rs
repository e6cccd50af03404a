//! The walk over a Python tree: its vocabulary and its state.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::classes::Class;
use super::definitions::Declared;
use super::imports::Context;
use super::lexer::Cursor;
use crate::facts::{Arguments, Builder, Condition, DefId, ExprId, Name, ScopeId, ScopeKind, Span};
use crate::syntax::{self, Children, Lower, OverBudget, Part, Step, Vocabulary, vocabulary};

vocabulary!(K {
    AliasedImport = "aliased_import",
    Arguments = "argument_list",
    As = "as_pattern",
    AsTarget = "as_pattern_target",
    Assert = "assert_statement",
    Assignment = "assignment",
    Async = "'async",
    Attribute = "attribute",
    Await = "await",
    Binary = "binary_operator" | "union_type",
    Block = "block",
    Boolean = "boolean_operator",
    Call = "call",
    Case = "case_clause",
    CasePattern = "case_pattern" | "union_pattern",
    Class = "class_definition",
    ClassPattern = "class_pattern",
    Comprehension = "list_comprehension" | "set_comprehension" | "dictionary_comprehension" | "generator_expression",
    Conditional = "conditional_expression",
    Concatenation = "concatenated_string",
    Constrained = "constrained_type",
    Decorated = "decorated_definition",
    Decorator = "decorator",
    Delete = "delete_statement",
    Dictionary = "dictionary",
    DottedName = "dotted_name",
    Elif = "elif_clause",
    Else = "else_clause",
    Except = "except_clause",
    For = "for_statement" | "for_in_clause",
    Function = "function_definition",
    GenericType = "generic_type",
    Global = "global_statement" | "nonlocal_statement",
    Guard = "if_clause",
    Identifier = "identifier",
    If = "if_statement",
    Import = "import_statement",
    ImportFrom = "import_from_statement",
    ImportFuture = "future_import_statement",
    Interpolation = "interpolation",
    Keyword = "keyword_argument",
    KeywordPattern = "keyword_pattern",
    KeywordRest = "dictionary_splat_pattern",
    KeywordSeparator = "keyword_separator",
    Lambda = "lambda",
    List = "list",
    Literal = "integer" | "float" | "true" | "false",
    Module = "module",
    NoneLiteral = "none",
    Not = "not_operator",
    Pair = "pair",
    Parameter = "default_parameter" | "typed_parameter" | "typed_default_parameter",
    Parameters = "parameters" | "lambda_parameters",
    Parenthesized = "parenthesized_expression",
    Pattern = "pattern_list" | "tuple_pattern" | "list_pattern",
    PositionalSeparator = "positional_separator",
    Rest = "list_splat_pattern",
    Return = "return_statement",
    Set = "set",
    Slice = "slice",
    SplatPattern = "splat_pattern",
    Spread = "list_splat" | "dictionary_splat",
    String = "string",
    Subscript = "subscript",
    Tuple = "tuple" | "expression_list",
    Type = "type",
    TypeAlias = "type_alias_statement",
    TypeArguments = "type_parameter",
    Walrus = "named_expression",
    While = "while_statement",
    Wildcard = "wildcard_import",
    WithItem = "with_item",
    Yield = "yield",
});

vocabulary!(F {
    Attribute = "attribute",
    Body = "body",
    Condition = "condition",
    Consequence = "consequence",
    Function = "function",
    Left = "left",
    Name = "name",
    ReturnType = "return_type",
    Right = "right",
    Superclasses = "superclasses",
    Type = "type",
    TypeParameters = "type_parameters",
    Value = "value",
});

pub(super) type Node<'tree> = syntax::Node<'tree, K, F>;
pub(super) type Visit<'w, 'tree> = syntax::Visit<'w, 'tree, K, F>;

pub(super) static VOCABULARY: LazyLock<Vocabulary<K, F>> =
    LazyLock::new(|| Vocabulary::new(&super::syntax::NAMES, K::NAMES, F::NAMES));

/// A scope that is open, with the node whose end closes it.
pub(super) struct Frame<'t> {
    pub node: usize,
    pub function: Option<DefId>,
    /// The name of the method's first parameter, and the scope of its class.
    pub receiver: Option<(&'t str, ScopeId)>,
}

/// An `if` statement that is open.
struct Branching {
    outside: Context,
    /// That of the clauses still to come.
    later: Context,
}

pub(super) struct Lowering<'a, 't> {
    pub text: &'t str,
    pub out: &'a mut Builder<'t>,
    pub frames: Vec<Frame<'t>>,
    /// Read, and waiting for the body that they belong to.
    pub parameters: Vec<Declared>,
    pub type_parameters: Vec<ExprId>,
    pub next_class: Class,
    pub classes: Vec<Class>,
    /// The last argument list, for the call around it.
    pub arguments: Arguments,
    /// What each node that tests a type says, until the node around it takes that.
    pub conditions: FxHashMap<usize, Condition>,
    /// Where each open block ends.
    pub block_ends: Vec<u32>,
    /// The locals that start as a collection, to which more may be added.
    pub collections: FxHashSet<(ScopeId, Name)>,
    /// For each open comprehension and conditional, how many expressions came before it, and before its second part.
    postponed: Vec<(usize, usize)>,
    /// The names that `global` and `nonlocal` keep from being local.
    pub outer_names: FxHashSet<(ScopeId, Name)>,
    pub fields: FxHashMap<(ScopeId, Name), DefId>,
    /// The names in `__all__`, if it is all literal.
    pub exported: Option<FxHashSet<&'t str>>,
    pub annotations: usize,
    /// Whether there has been one so far.
    pub has_annotations: bool,
    pub interpolations: usize,
    pub functions: usize,
    /// What the `if` statements around this point say.
    guards: Context,
    branchings: Vec<Branching>,
}

pub(super) fn lower<'t>(text: &'t str, out: &mut Builder<'t>) -> Result<Part, OverBudget> {
    let part = super::syntax::parse(text)?;
    part.tree.errors.iter().for_each(|error| out.unparsed(error.start));
    let mut lowering = Lowering {
        text,
        out,
        frames: Vec::new(),
        parameters: Vec::new(),
        type_parameters: Vec::new(),
        next_class: Class::default(),
        classes: Vec::new(),
        arguments: Arguments::default(),
        conditions: FxHashMap::default(),
        block_ends: Vec::new(),
        collections: FxHashSet::default(),
        postponed: Vec::new(),
        outer_names: FxHashSet::default(),
        fields: FxHashMap::default(),
        exported: None,
        annotations: 0,
        has_annotations: false,
        interpolations: 0,
        functions: 0,
        guards: Context::default(),
        branchings: Vec::new(),
    };
    syntax::walk(&VOCABULARY, &part, &mut lowering);
    lowering.hide_unexported();
    Ok(part)
}

impl<'t> Lower<'t> for Lowering<'_, 't> {
    type Kind = K;
    type Field = F;

    fn builder(&mut self) -> &mut Builder<'t> {
        self.out
    }

    fn enter(&mut self, node: &Visit<'_, '_>) -> Step {
        match (node.field, node.parent_kind()) {
            (F::Body, Some(K::Function | K::Lambda)) => self.open_function(node),
            (F::Body, Some(K::Class)) => self.open_class(node),
            (F::Consequence | F::Body, Some(K::If | K::Elif | K::Else)) if node.kind == K::Block => {
                self.enter_branch(node);
            }
            _ => {}
        }
        self.note_order(node);
        match node.kind {
            K::Block => self.block_ends.push(node.span.end),
            K::For | K::While => self.out.repeats(node.span),
            K::If => self.branchings.push(Branching { outside: self.guards, later: self.guards }),
            K::Comprehension => self.open_frame(node.raw.id(), ScopeKind::Block, None),
            K::Type => (self.annotations, self.has_annotations) = (self.annotations + 1, true),
            K::Interpolation => self.interpolations += 1,
            K::String if !self.is_formatted(node.span) => return Step::Over,
            K::Import | K::ImportFrom | K::ImportFuture | K::Identifier | K::DottedName => return Step::Over,
            _ => {}
        }
        Step::Into
    }

    fn leave(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        match node.kind {
            K::If => self.guards = self.branchings.pop().map(|branching| branching.outside).unwrap_or_default(),
            K::Block => _ = self.block_ends.pop(),
            K::Function | K::Lambda => self.close_frame(node),
            K::Class => {
                self.close_frame(node);
                self.close_class(node);
            }
            K::Comprehension | K::Conditional => {
                self.close_frame(node);
                self.postponed.pop().into_iter().for_each(|(first, until)| self.out.postpone(first, until));
            }
            K::Type => self.annotations -= 1,
            K::Interpolation => self.interpolations -= 1,
            K::Import | K::ImportFrom | K::ImportFuture => self.import_statement(node),
            _ => {}
        }
        self.declaration(node);
        self.narrow(node);
        self.expression(node)
    }
}

impl Lowering<'_, '_> {
    pub(super) fn context(&self) -> Context {
        Context { in_function: self.functions > 0, ..self.guards }
    }

    /// The first part of a comprehension or a conditional runs after the rest.
    fn note_order(&mut self, node: &Visit<'_, '_>) {
        let count = self.out.facts.exprs.len();
        let is_second =
            matches!(node.parent_kind(), Some(K::Comprehension | K::Conditional)) && node.earlier(0).len() == 1;
        if let Some((_, until)) = self.postponed.last_mut().filter(|_| is_second) {
            *until = count;
        }
        if matches!(node.kind, K::Comprehension | K::Conditional) {
            self.postponed.push((count, count));
        }
    }

    fn is_formatted(&self, string: Span) -> bool {
        string.of(self.text).bytes().take_while(u8::is_ascii_alphabetic).any(|prefix| b"fFtT".contains(&prefix))
    }

    fn enter_branch(&mut self, block: &Visit<'_, '_>) {
        let is_of_if = block.parent_kind() == Some(K::If) || block.ancestor(2).is_some_and(|node| node.kind == K::If);
        let Some(branching) = self.branchings.last_mut().filter(|_| is_of_if) else { return };
        let condition = block.earlier(0).field(F::Condition);
        (self.guards, branching.later) = match condition {
            Some(condition) => branching.later.branches(Cursor::new(self.text, condition.span.start as usize)),
            None => (branching.later, branching.later),
        };
    }
}
