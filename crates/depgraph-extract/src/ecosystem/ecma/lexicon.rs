//! Which layout, comments and words of scripts and components carry meaning.

use std::ops::Range;

use crate::ecosystem::lexicon::{Comments, Imports, Lexicon, Tags};
use crate::sketch::{Kind, TermKinds};
use crate::syntax::SyntaxNode;

const OPENINGS: &[&str] = &[
    "<reference",
    "<amd-",
    "#__",
    "sourceMappingURL",
    "sourceURL",
    "webpack",
    "turbopack",
    "istanbul ",
    "c8 ",
    "v8 ",
    "svelte-ignore",
    "$Expect",
    "$Flow",
    "^?",
    "GraphQL",
    "::",
];

const SCRIPT: Lexicon = Lexicon {
    quotes: &["\"", "'"],
    has_optional_semicolons: true,
    comments: Comments { openings: OPENINGS, tags: Tags::Anywhere, ..Comments::DEFAULT },
    imports: Imports { is_statement: is_import, list: imported_names, ..Imports::DEFAULT },
    terms: TERMS,
    ..Lexicon::DEFAULT
};

pub(super) const JAVASCRIPT: Lexicon =
    Lexicon { comments: Comments { line_tags: &["import"], has_typed_tags: true, ..SCRIPT.comments }, ..SCRIPT };
pub(super) const TYPESCRIPT: Lexicon =
    Lexicon { comments: Comments { marker_tags: &["internal"], ..SCRIPT.comments }, ..SCRIPT };
pub(super) const VUE: Lexicon = SCRIPT;
pub(super) const SVELTE: Lexicon = SCRIPT;

fn is_import(node: SyntaxNode) -> bool {
    match node.kind() {
        "export_statement" => {
            node.child_by_field_name("source").is_some()
                || node.named_child(0).is_some_and(|first| first.kind() == "export_clause")
        }
        kind => kind == "import_statement",
    }
}

/// The words between `import` or `import type`, and `from`.
fn imported_names(words: &[&str]) -> Range<usize> {
    let is_type = words.get(1) == Some(&"type") && !matches!(words.get(2), Some(&("from" | "," | "=")));
    let from = words.windows(2).position(|pair| pair[0] == "from" && pair[1].starts_with(['"', '\'']));
    1 + usize::from(is_type)..from.unwrap_or(words.len())
}

/// The node kinds from which a sketch is read.
const TERMS: TermKinds = &[
    (Kind::Arguments, "arguments"),
    (
        Kind::Assignment,
        "assignment_expression augmented_assignment_expression variable_declarator public_field_definition \
         field_definition",
    ),
    (Kind::Bases, "class_heritage extends_clause implements_clause"),
    (Kind::Binary, "binary_expression"),
    (Kind::Call, "call_expression new_expression"),
    (Kind::Choice, "ternary_expression"),
    (Kind::Class, "class class_declaration abstract_class_declaration"),
    (Kind::Decorator, "decorator"),
    (Kind::Enum, "enum_declaration"),
    (Kind::Export, "export_statement"),
    (Kind::Fragment, "string_fragment escape_sequence"),
    (Kind::Function, "function_declaration function_expression arrow_function method_definition"),
    (Kind::Generic, "generic_type"),
    (Kind::Index, "subscript_expression"),
    (Kind::List, "array object enum_body"),
    (Kind::Member, "member_expression nested_type_identifier"),
    (
        Kind::Name,
        "identifier property_identifier private_property_identifier type_identifier this true false null \
         import meta_property",
    ),
    (Kind::Pair, "pair enum_assignment"),
    (Kind::Parameter, "required_parameter optional_parameter"),
    (Kind::Parameters, "formal_parameters"),
    (Kind::Quoted, "number"),
    (Kind::Return, "return_statement"),
    (Kind::Shorthand, "shorthand_property_identifier"),
    (Kind::Skipped, "import_statement interface_declaration type_alias_declaration optional_chain"),
    (Kind::String, "string template_string"),
    (Kind::TypeArguments, "type_arguments"),
    (
        Kind::Wrapper,
        "parenthesized_expression await_expression as_expression non_null_expression satisfies_expression \
         template_substitution type_annotation spread_element",
    ),
];
