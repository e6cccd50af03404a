//! Which layout, comments and words of Go carry meaning.

use crate::ecosystem::lexicon::{Comments, Imports, Lexicon, Paths, Tags};
use crate::sketch::{Kind, TermKinds};

pub(super) const GO: Lexicon = Lexicon {
    needs_last_comma: true,
    comments: Comments {
        openings: &["+", "export ", "extern ", "line ", "sys ", "sys\t", "sysnb", "want ", "Code generated"],
        tags: Tags::AtLineStart,
        must_adjoin: true,
        example_prefix: Some("Example"),
        preamble_import: Some("\"C\""),
        ..Comments::DEFAULT
    },
    imports: Imports {
        is_statement: |node| node.kind() == "import_declaration",
        list: |words| 1..words.len(),
        paths: Paths::Strings,
        binds: |_, path| match path {
            [package] => package.trim_matches(['"', '`']).rsplit('/').next(),
            _ => path.first().copied(),
        },
        ..Imports::DEFAULT
    },
    terms: TERMS,
    ..Lexicon::DEFAULT
};

/// The node kinds from which a sketch is read.
const TERMS: TermKinds = &[
    (Kind::Arguments, "argument_list literal_value"),
    (Kind::Assignment, "short_var_declaration assignment_statement var_spec const_spec field_declaration"),
    (Kind::Binary, "binary_expression"),
    (Kind::Call, "call_expression composite_literal"),
    (Kind::Fragment, "interpreted_string_literal_content raw_string_literal_content"),
    (Kind::Function, "function_declaration method_declaration func_literal"),
    (Kind::Index, "index_expression"),
    (Kind::Member, "selector_expression qualified_type"),
    (Kind::Name, "identifier field_identifier type_identifier package_identifier true false nil"),
    (Kind::Pair, "keyed_element"),
    (Kind::Parameter, "parameter_declaration"),
    (Kind::Parameters, "parameter_list"),
    (Kind::Quoted, "int_literal"),
    (Kind::Return, "return_statement"),
    (Kind::Skipped, "import_declaration"),
    (Kind::String, "interpreted_string_literal raw_string_literal"),
    (
        Kind::Wrapper,
        "parenthesized_expression unary_expression expression_list literal_element pointer_type slice_type",
    ),
];
