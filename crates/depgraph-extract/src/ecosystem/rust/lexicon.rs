//! Which layout, comments and words of Rust carry meaning.

use std::ops::Range;

use crate::ecosystem::Words;
use crate::ecosystem::lexicon::{Comments, Imports, Lexicon};
use crate::sketch::{Kind, TermKinds};
use crate::syntax::SyntaxNode;

/// Attributes and derives that are known to read no documentation.
static PLAIN_ATTRIBUTES: Words = Words::new(
    "allow cfg cold deny deprecated doc expect forbid ignore inline macro_export macro_use must_use no_mangle
     non_exhaustive path repr serde should_panic test track_caller warn",
);
static PLAIN_DERIVES: Words =
    Words::new("Clone Copy Debug Default Deserialize Eq Hash Ord PartialEq PartialOrd Serialize serde");

pub(super) const RUST: Lexicon = Lexicon {
    may_stringify: calls_stringify,
    comments: Comments { openings: &["~", "@"], macro_inputs, ..Comments::DEFAULT },
    imports: Imports {
        is_statement: |node| match node.kind() {
            "mod_item" => node.child_by_field_name("body").is_none(),
            kind => matches!(kind, "use_declaration" | "extern_crate_declaration"),
        },
        is_namespace: |path| path.last().is_some_and(|last| last.ends_with('*')),
        binds: |_, path| match path {
            [.., module, "::", "self"] => Some(*module),
            _ => path.last().copied(),
        },
        ..Imports::DEFAULT
    },
    terms: TERMS,
    ..Lexicon::DEFAULT
};

fn calls_stringify(node: SyntaxNode, source: &str) -> bool {
    let name = || source.get(node.child_by_field_name("macro")?.byte_range());
    node.kind() == "macro_invocation" && name() == Some("stringify")
}

/// The parts of a file whose doc comments a macro receives, as clap does for its help. Sorted and disjoint.
fn macro_inputs(root: SyntaxNode, source: &str) -> Vec<Range<usize>> {
    let mut inputs = Vec::new();
    let mut pending = vec![root];
    while let Some(parent) = pending.pop() {
        // An item starts with the attributes and comments that follow the one before it.
        let (mut item_start, mut has_macro) = (parent.start_byte(), false);
        for child in parent.children().filter(|child| !child.is_extra()) {
            if child.kind() == "attribute_item" {
                has_macro |= is_macro(source.get(child.byte_range()).unwrap_or_default());
                continue;
            }
            if has_macro || child.kind() == "token_tree" {
                inputs.push(item_start..child.end_byte());
            } else if !child.is_leaf() {
                pending.push(child);
            }
            (item_start, has_macro) = (child.end_byte(), false);
        }
    }
    inputs.sort_by_key(|input| input.start);
    inputs
}

fn is_macro(attribute: &str) -> bool {
    let mut words =
        attribute.split(|letter: char| !(letter.is_alphanumeric() || letter == '_')).filter(|word| !word.is_empty());
    match words.next() {
        Some("derive") => !words.all(|word| PLAIN_DERIVES.contains(word)),
        name => !name.is_some_and(|name| PLAIN_ATTRIBUTES.contains(name)),
    }
}

/// The node kinds from which a sketch is read.
const TERMS: TermKinds = &[
    (Kind::Arguments, "arguments token_tree"),
    (Kind::Assignment, "assignment_expression let_declaration const_item static_item"),
    (Kind::Binary, "binary_expression"),
    (Kind::Block, "block"),
    (Kind::Call, "call_expression macro_invocation attribute"),
    (Kind::Decorator, "attribute_item"),
    (Kind::Fragment, "string_content"),
    (Kind::Function, "function_item closure_expression"),
    (Kind::List, "array_expression"),
    (Kind::Member, "field_expression scoped_identifier scoped_type_identifier"),
    (Kind::Name, "identifier field_identifier type_identifier self"),
    (Kind::Parameter, "parameter"),
    (Kind::Parameters, "parameters closure_parameters"),
    (Kind::Quoted, "integer_literal"),
    (Kind::Return, "return_expression"),
    (Kind::Skipped, "use_declaration macro_definition self_parameter"),
    (Kind::String, "string_literal raw_string_literal"),
    (
        Kind::Wrapper,
        "parenthesized_expression await_expression try_expression reference_expression unary_expression \
         generic_function reference_type generic_type",
    ),
];
