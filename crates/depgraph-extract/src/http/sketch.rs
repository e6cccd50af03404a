//! Reduces a file to its [`Sketch`].

use std::sync::{LazyLock, Mutex, PoisonError};

use super::Family;
use crate::ecosystem::Dialect;
use crate::facts::sketch::{Binding, Decoration, Form, Item, Sketch, Term, TermId};
use crate::facts::{Builder, Depth, ExprId, Span};
use crate::syntax::{self, Children, Grammar, Lower, Step, vocabulary};

vocabulary!(K {
    Arguments = "argument_list" | "arguments" | "annotation_argument_list" | "token_tree" | "value_arguments",
    Assignment = "assignment" | "assignment_expression" | "variable_declarator" | "short_var_declaration"
        | "assignment_statement" | "var_spec" | "const_spec" | "let_declaration" | "const_item" | "static_item"
        | "public_field_definition" | "field_definition" | "property_declaration",
    // A member in Python, and the inside of `#[..]` in Rust.
    Attribute = "attribute",
    Binary = "binary_expression" | "binary_operator" | "boolean_operator" | "additive_expression",
    Block = "block",
    Call = "call" | "call_expression" | "new_expression" | "macro_invocation" | "constructor_invocation",
    Class = "class_declaration" | "class_definition" | "abstract_class_declaration" | "interface_declaration" | "export_statement",
    Decorator = "decorator" | "attribute_item" | "annotation" | "marker_annotation",
    Fragment = "string_content" | "string_fragment" | "interpreted_string_literal_content" | "raw_string_literal_content",
    Function = "function_definition" | "lambda" | "function_declaration" | "function_expression" | "arrow_function"
        | "method_definition" | "method_declaration" | "func_literal" | "function_item" | "closure_expression",
    Invocation = "method_invocation",
    List = "list" | "tuple" | "set" | "dictionary" | "array" | "object" | "element_value_array_initializer"
        | "array_expression" | "collection_literal",
    Member = "member_expression" | "selector_expression" | "field_expression" | "scoped_identifier" | "field_access"
        | "navigation_expression",
    Name = "identifier" | "property_identifier" | "field_identifier" | "simple_identifier" | "type_identifier" | "this"
        | "self" | "shorthand_property_identifier" | "interpolated_identifier",
    Pair = "keyword_argument" | "pair" | "element_value_pair" | "value_argument",
    Parameters = "parameters" | "formal_parameters" | "parameter_list" | "closure_parameters",
    Return = "return_statement" | "return_expression",
    String = "string" | "template_string" | "string_literal" | "interpreted_string_literal" | "raw_string_literal"
        | "concatenated_string",
    With = "as_pattern",
    // These stand for their first part that has a value.
    Wrapper = "parenthesized_expression" | "await" | "await_expression" | "as_expression" | "non_null_expression"
        | "satisfies_expression" | "try_expression" | "reference_expression" | "unary_expression" | "expression_list"
        | "interpolation" | "template_substitution" | "generic_function" | "required_parameter" | "optional_parameter"
        | "parameter" | "parameter_declaration" | "typed_parameter" | "default_parameter" | "typed_default_parameter"
        | "assignment_pattern" | "as_pattern_target" | "user_type" | "call_suffix" | "navigation_suffix"
        | "variable_declaration" | "interpolated_expression",
});

vocabulary!(F { Body = "body", Parameters = "parameters" | "parameter" });

type Visit<'w, 'tree> = syntax::Visit<'w, 'tree, K, F>;
type Node<'tree> = syntax::Node<'tree, K, F>;

struct Sketcher<'t> {
    text: &'t str,
    family: Family,
    /// The walk reports errors to it, which the file's facts already have.
    unused: Builder<'t>,
    out: Sketch,
    /// The functions that are open, with what they return.
    functions: Vec<(Span, Vec<TermId>)>,
    classes: Vec<u32>,
}

/// `None` unless the text mentions a framework or a client, or the sketch is `demanded`.
pub(crate) fn sketch(dialect: &'static Dialect, text: &str, demanded: bool) -> Option<Sketch> {
    let family = Family::of(dialect.language)?;
    if !demanded && !family.markers().iter().any(|marker| text.contains(marker)) {
        return None;
    }
    let grammar = grammar(dialect);
    let unused = Builder::new(text, Depth::Imports);
    let mut sketcher =
        Sketcher { text, family, unused, out: Sketch::default(), functions: Vec::new(), classes: Vec::new() };
    sketcher.add(Form::Other, Span::default());
    for script in (dialect.lexicon.scripts)(text) {
        let (start, code) = (script.start, &text[script]);
        match syntax::parse(&grammar.language, code.as_bytes()) {
            Ok(tree) => syntax::walk(grammar, &tree, start, &mut sketcher),
            Err(_) => sketcher.out.is_over_budget = true,
        }
    }
    let mut out = sketcher.out;
    out.bindings.sort_by(|a, b| (&a.name, a.at).cmp(&(&b.name, b.at)));
    out.line_lengths = crate::text::line_lengths(text);
    Some(out)
}

fn grammar(dialect: &'static Dialect) -> &'static Grammar<K, F> {
    static GRAMMARS: LazyLock<Mutex<Vec<&'static Grammar<K, F>>>> = LazyLock::new(Mutex::default);
    let (language, mut grammars) = ((dialect.grammar)(), GRAMMARS.lock().unwrap_or_else(PoisonError::into_inner));
    grammars.iter().copied().find(|grammar| grammar.language == language).unwrap_or_else(|| {
        let grammar: &Grammar<K, F> = Box::leak(Box::new(Grammar::new(language, K::NAMES, F::NAMES)));
        grammars.push(grammar);
        grammar
    })
}

fn term(node: &Node<'_>) -> TermId {
    node.expr().0
}

impl<'t> Lower<'t> for Sketcher<'t> {
    type Kind = K;
    type Field = F;

    fn builder(&mut self) -> &mut Builder<'t> {
        &mut self.unused
    }

    fn enter(&mut self, node: &Visit<'_, '_>) -> Step {
        match node.kind {
            K::Function => self.functions.push((node.span, Vec::new())),
            K::Class if node.parent_kind() != Some(K::Class) => self.classes.push(node.span.start),
            K::Fragment | K::Name => return Step::Over,
            _ => {}
        }
        Step::Into
    }

    fn leave(&mut self, node: &Visit<'_, '_>) -> Option<ExprId> {
        let id = self.term(node);
        if node.field == F::Parameters && node.parent_kind() == Some(K::Function) {
            self.bind_parameters(if node.kind == K::Parameters { node.children() } else { &[] });
            if node.kind == K::Name {
                self.bind_parameters(&[Node { value: id.map(ExprId), ..**node }]);
            }
        }
        id.map(ExprId)
    }
}

impl Sketcher<'_> {
    fn add(&mut self, form: Form, span: Span) -> TermId {
        self.out.terms.push(Term { form, span });
        self.out.terms.len() as TermId - 1
    }

    fn form(&self, id: TermId) -> &Form {
        &self.out.terms[id as usize].form
    }

    fn term(&mut self, node: &Visit<'_, '_>) -> Option<TermId> {
        let children = node.children();
        let mut valued = children.iter().filter(|child| child.value.is_some());
        let form = match node.kind {
            K::Name => Form::Name(node.span.of(self.text).into()),
            K::Fragment => Form::Text(node.span.of(self.text).into()),
            K::String => Form::Joined(children.iter().filter(|part| part.kind != K::Other).map(term).collect()),
            K::Binary => {
                let (left, right) = (children.first()?, children.last()?);
                match self.text.get(left.span.end as usize..right.span.start as usize)?.trim() {
                    "+" => Form::Joined(vec![term(left), term(right)]),
                    // `setting || "/api"` is taken for its default.
                    "||" | "??" | "or" => return Some(term(right)),
                    _ => return None,
                }
            }
            K::Attribute if self.family == Family::Rust => return self.call(children, node.span),
            K::Attribute | K::Member if children.len() > 1 => return self.member(&children[0], children.last()?),
            K::Call => return self.call(children, node.span),
            K::Invocation => {
                let callee = match children {
                    [object, .., name, _] => self.member(object, name)?,
                    _ => term(children.first()?),
                };
                Form::Call(callee, self.items_of(children.last()?))
            }
            K::Arguments | K::List => Form::List(children.iter().map(|child| self.item(child)).collect()),
            K::Pair if children.len() > 1 => {
                let key = children[0].span.of(self.text).trim_matches(['"', '\'']).into();
                Form::List(vec![Item { key: Some(key), value: term(children.last()?) }])
            }
            K::Wrapper | K::Pair => return valued.next().map(term),
            K::Block if self.family == Family::Rust => return children.last()?.value.map(|value| value.0),
            K::Function => {
                let (_, mut returns) = self.functions.pop()?;
                returns.extend(children.value(F::Body).map(|value| value.0));
                Form::Function(returns)
            }
            _ => return self.statement(node),
        };
        Some(self.add(form, node.span))
    }

    /// Records what a node with no value of its own means.
    fn statement(&mut self, node: &Visit<'_, '_>) -> Option<TermId> {
        let children = node.children();
        let mut valued = children.iter().filter(|child| child.value.is_some());
        match node.kind {
            K::Class if node.parent_kind() != Some(K::Class) => _ = self.classes.pop(),
            K::Return => self.functions.last_mut()?.1.push(term(valued.next()?)),
            K::Assignment => {
                self.bind(term(valued.next()?), term(children.last().filter(|_| children.len() > 1)?), node.span.end);
            }
            K::With => self.bind(term(children.last()?), term(children.first()?), node.span.end),
            K::Decorator => {
                let applied = term(valued.next()?);
                let is_call = matches!(self.form(applied), Form::Call(..));
                let term = if is_call { applied } else { self.call(children, node.span)? };
                let holder = (1..=2)
                    .filter_map(|up| node.ancestor(up))
                    .find(|holder| holder.kind != K::Other || holder.raw.kind() != "modifiers");
                let is_on_class = holder.is_some_and(|holder| holder.kind == K::Class);
                self.out.decorations.push(Decoration { term, class: self.classes.last().copied(), is_on_class });
            }
            _ => {}
        }
        None
    }

    /// A member's span is its name, which is where the symbol graph has the reference.
    fn member(&mut self, of: &Node<'_>, name: &Node<'_>) -> Option<TermId> {
        let Term { form: Form::Name(word), span } = self.out.terms[term(name) as usize].clone() else { return None };
        Some(self.add(Form::Member(term(of), word), span))
    }

    fn call(&mut self, children: &[Node<'_>], span: Span) -> Option<TermId> {
        let callee = children.iter().find(|child| child.value.is_some())?;
        let arguments = children.last().filter(|last| last.span != callee.span).map(|last| self.items_of(last));
        Some(self.add(Form::Call(term(callee), arguments.unwrap_or_default()), span))
    }

    fn items_of(&mut self, list: &Node<'_>) -> Vec<Item> {
        match &mut self.out.terms[term(list) as usize].form {
            Form::List(items) => std::mem::take(items),
            _ => vec![Item { key: None, value: term(list) }],
        }
    }

    fn item(&self, node: &Node<'_>) -> Item {
        match self.form(term(node)) {
            Form::List(pair) if node.kind == K::Pair && pair.len() == 1 && pair[0].key.is_some() => pair[0].clone(),
            Form::Name(name) if node.raw.kind() == "shorthand_property_identifier" => {
                Item { key: Some(name.clone()), value: term(node) }
            }
            _ => Item { key: None, value: term(node) },
        }
    }

    fn bind(&mut self, target: TermId, value: TermId, from: u32) {
        let Term { form, span } = &self.out.terms[target as usize];
        let (Form::Name(name) | Form::Member(_, name)) = form else { return };
        let is_member = matches!(form, Form::Member(..));
        let function = self.functions.last().filter(|_| !is_member);
        let reach =
            function.map_or(Span { start: 0, end: u32::MAX }, |(function, _)| Span { start: from, end: function.end });
        self.out.bindings.push(Binding { name: name.clone(), is_member, at: span.start, reach, value });
    }

    fn bind_parameters(&mut self, parameters: &[Node<'_>]) {
        let Some(&(function, _)) = self.functions.last() else { return };
        let passed =
            parameters.iter().filter(|one| !matches!(one.span.of(self.text), "self" | "cls" | "&self" | "&mut self"));
        for (position, parameter) in passed.enumerate() {
            let value =
                self.add(Form::Parameter { function: function.start, position: position as u32 }, parameter.span);
            self.bind(term(parameter), value, parameter.span.end);
        }
    }
}
