//! The parts of a method's signature, and the arguments of a call.

use std::ops::Range;

use super::Outline;
use super::nodes::{Reading, children, descend, has_token, span};
use crate::syntax::SyntaxNode;

/// How many nodes lie between a method's name and the call of it, at most.
const CALL_DEPTH: usize = 3;

/// A function's signature, as spans of its text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Signature {
    /// Python's first parameter, Rust's `self` with its modifiers, or the inside of Go's receiver.
    pub receiver: Option<Range<u32>>,
    /// Without the receiver.
    pub parameters: Vec<Formal>,
    /// The declared type of the result.
    pub result: Option<Range<u32>>,
    /// Java's checked exceptions.
    pub throws: Vec<Range<u32>>,
    /// The names of its type parameters, and of those of the types around it.
    pub generics: Vec<Range<u32>>,
    /// With its braces, if it has any.
    pub body: Option<Range<u32>>,
}

/// One parameter of a [`Signature`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Formal {
    /// `None` for a pattern.
    pub name: Option<Range<u32>>,
    /// Its declared type.
    pub ty: Option<Range<u32>>,
    /// Whether a call may leave it out.
    pub optional: bool,
    /// Whether it takes any number of arguments.
    pub rest: bool,
}

/// One argument of a call.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Argument {
    /// The name that it is passed by.
    pub keyword: Option<Range<u32>>,
    /// The expression.
    pub value: Range<u32>,
    /// Whether evaluating it changes nothing, so that it may be evaluated earlier.
    pub simple: bool,
}

impl Outline {
    /// The signature of the function whose name is the first `name` in `within`.
    pub fn signature(&self, name: &str, within: Range<u32>) -> Option<Signature> {
        let (reading, end) = (self.whole()?, (within.end as usize).saturating_sub(1));
        let whole = reading.root.covering(within.start as usize..end);
        let mut named = None;
        descend(whole, (), |node, (), _| {
            let is_it = within.contains(&span(node).start)
                && ["name", "property"].iter().any(|field| reading.field(node, field) == Some(name))
                && (node.kind() == "formal_parameter" || function_of(node).is_some());
            named = named.or(is_it.then_some(node));
            named.is_none().then_some(())
        });
        let named = named.filter(|named| !named.has_error())?;
        // A Java record's component stands for its accessor.
        let Some(function) = function_of(named) else {
            return Some(Signature {
                receiver: None,
                parameters: Vec::new(),
                result: named.child_by_field_name("type").map(span),
                throws: Vec::new(),
                generics: generics(named),
                body: None,
            });
        };
        let body = function.child_by_field_name("body").map(span);
        if reading.is_repaired(&(span(function).start..body.as_ref().map_or(span(function).end, |body| body.start))) {
            return None;
        }
        let mut parameters = children(function.child_by_field_name("parameters")?);
        let has_receiver = parameters.first().is_some_and(|&first| {
            self.outliner.receiver_is_first_parameter
                || first.kind() == "self_parameter"
                || matches!(reading.field(first, "pattern"), Some("this" | "self"))
        });
        let receiver = match function.child_by_field_name("receiver") {
            Some(list) => list.named_child(0),
            None => has_receiver.then(|| parameters.remove(0)),
        };
        let result =
            ["return_type", "result", "type"].into_iter().find_map(|field| function.child_by_field_name(field));
        let throws = children(function).into_iter().filter(|child| child.kind() == "throws").flat_map(children);
        Some(Signature {
            receiver: receiver.map(span),
            parameters: parameters.into_iter().flat_map(formals).collect(),
            result: result.map(type_span),
            throws: throws.map(span).collect(),
            generics: generics(function),
            body,
        })
    }

    /// Where the call of the bare name at offset `at` ends.
    pub fn end_of_call(&self, at: u32) -> Option<u32> {
        let name = self.whole()?.root.covering(at as usize..at as usize + 1);
        let list = name.parent()?.child_by_field_name("arguments")?;
        (span(list).start >= span(name).end).then(|| span(list).end)
    }

    /// The arguments of the call whose method is named at offset `at`. `None` if some are spread, or have comments.
    pub fn arguments(&self, at: u32) -> Option<Vec<Argument>> {
        let reading = self.whole()?;
        let name = reading.root.covering(at as usize..at as usize + 1);
        let mut around = std::iter::successors(Some(name), |node| node.parent()).take(CALL_DEPTH + 1);
        let list = around.find_map(|node| node.child_by_field_name("arguments"))?;
        let arguments = children(list);
        let is_plain = matches!(list.kind(), "arguments" | "argument_list")
            && !list.has_error()
            && !reading.is_repaired(&span(list))
            && arguments.len() == list.named_children().count()
            && !arguments
                .iter()
                .any(|one| ["splat", "spread", "variadic"].iter().any(|word| one.kind().contains(word)));
        let argument = |node: SyntaxNode| {
            let keyword = node.child_by_field_name("name").filter(|_| node.kind() == "keyword_argument");
            let value = keyword.and(node.child_by_field_name("value")).unwrap_or(node);
            Argument { keyword: keyword.map(span), value: span(value), simple: self.is_simple(&reading, value) }
        };
        is_plain.then(|| arguments.into_iter().map(argument).collect())
    }
}

/// The node itself if it is a function, or the function that it is a field for.
fn function_of(node: SyntaxNode<'_>) -> Option<SyntaxNode<'_>> {
    let is_function = |node: &SyntaxNode| node.child_by_field_name("parameters").is_some();
    let is_field = node.kind().ends_with("field_definition") && node.child_by_field_name("type").is_none();
    Some(node).filter(is_function).or(node.child_by_field_name("value").filter(|value| is_field && is_function(value)))
}

fn generics(function: SyntaxNode) -> Vec<Range<u32>> {
    let around = std::iter::successors(Some(function), |node| node.parent());
    let mut lists: Vec<_> = around.filter_map(|node| node.child_by_field_name("type_parameters")).collect();
    if let Some(receiver) = function.child_by_field_name("receiver") {
        descend(receiver, (), |node, (), _| {
            lists.extend(node.child_by_field_name("type_arguments"));
            Some(())
        });
    }
    let name = |one: SyntaxNode| {
        let first = std::iter::successors(Some(one.child_by_field_name("name").unwrap_or(one)), |it| it.named_child(0));
        first.last().map(span)
    };
    lists.into_iter().flat_map(children).filter_map(name).collect()
}

/// Without the colon that TypeScript's node starts with.
fn type_span(node: SyntaxNode) -> Range<u32> {
    span(node.named_child(0).filter(|_| node.kind().ends_with("annotation")).unwrap_or(node))
}

/// Go declares several parameters with one type.
fn formals(node: SyntaxNode) -> Vec<Formal> {
    if node.kind().ends_with("separator") {
        return Vec::new();
    }
    let mut names: Vec<_> = node.children_by_field_name("name").collect();
    if names.is_empty() {
        let inner = ["pattern", "left"].into_iter().find_map(|field| node.child_by_field_name(field));
        names.push(inner.or(node.named_child(0).filter(|_| node.kind() == "typed_parameter")).unwrap_or(node));
    }
    let is_rest =
        |node: SyntaxNode| ["splat", "spread", "variadic", "rest"].iter().any(|word| node.kind().contains(word));
    let formal = |name: SyntaxNode| Formal {
        name: (name.kind() == "identifier").then(|| span(name)),
        ty: node.child_by_field_name("type").filter(|_| !has_token(node, "dimensions")).map(type_span),
        optional: node.kind() == "optional_parameter" || has_token(node, "="),
        rest: is_rest(node) || is_rest(name),
    };
    names.into_iter().map(formal).collect()
}

impl Outline {
    fn is_simple(&self, reading: &Reading, expression: SyntaxNode) -> bool {
        const FUNCTIONS: [&str; 4] = ["lambda", "function", "closure", "func_literal"];
        const ACTIONS: [&str; 9] =
            ["call", "invocation", "await", "yield", "assignment", "update", "named", "try", "return"];
        const CONVERSIONS: [&str; 8] = ["as_ref", "as_str", "clone", "into", "len", "str", "to_owned", "to_string"];
        // To make an object, or to convert a value, changes nothing that exists.
        let only_makes = |call: SyntaxNode| {
            let name =
                reading.field(call, "function").and_then(|callee| callee.rsplit(['.', ':']).next()).unwrap_or_default();
            CONVERSIONS.contains(&name)
                || (self.outliner.capital_marks_constructor && name.starts_with(char::is_uppercase))
        };
        let mut simple = true;
        descend(expression, (), |node, (), _| {
            simple &= !node.kind().split('_').any(|word| ACTIONS.contains(&word)) || only_makes(node);
            (simple && !FUNCTIONS.iter().any(|word| node.kind().contains(word))).then_some(())
        });
        simple
    }
}
