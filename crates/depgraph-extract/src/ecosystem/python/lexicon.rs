//! Which layout, comments and words of Python carry meaning.

use crate::ecosystem::lexicon::{Comments, Imports, Lexicon};
use crate::sketch::{Kind, TermKinds};

pub(super) const PYTHON: Lexicon = Lexicon {
    quotes: &["\"\"\"", "'''", "\"", "'"],
    indents: true,
    comments: Comments {
        openings: &["type:", "cython:", "distutils:", "mypy:", "pyright:", "pragma", "script", "-*-"],
        signs: &["coding:", "coding="],
        ..Comments::DEFAULT
    },
    imports: Imports {
        is_statement: |node| matches!(node.kind(), "import_statement" | "import_from_statement"),
        list: |words| words.iter().position(|word| *word == "import").map_or(0, |at| at + 1)..words.len(),
        binds: |head, path| {
            if head == ["import"] && !path.contains(&"as") { path.first() } else { path.last() }.copied()
        },
        ..Imports::DEFAULT
    },
    terms: TERMS,
    ..Lexicon::DEFAULT
};

/// The node kinds from which a sketch is read.
const TERMS: TermKinds = &[
    (Kind::Arguments, "argument_list"),
    (Kind::Assignment, "assignment augmented_assignment"),
    (Kind::Binary, "binary_operator boolean_operator"),
    (Kind::Call, "call"),
    (Kind::Choice, "conditional_expression"),
    (Kind::Class, "class_definition"),
    (Kind::Decorator, "decorator"),
    (Kind::Fragment, "string_content"),
    (Kind::Function, "function_definition lambda"),
    (Kind::Generic, "generic_type"),
    (Kind::Index, "subscript"),
    (Kind::List, "list tuple set dictionary"),
    (Kind::Member, "attribute"),
    (Kind::Name, "identifier true false none"),
    (Kind::Pair, "keyword_argument pair"),
    (Kind::Parameter, "typed_parameter default_parameter typed_default_parameter"),
    (Kind::Parameters, "parameters lambda_parameters"),
    (Kind::Quoted, "integer"),
    (Kind::Return, "return_statement"),
    (Kind::Skipped, "import_statement import_from_statement format_specifier type_conversion"),
    (Kind::String, "string concatenated_string"),
    (Kind::TypeArguments, "type_parameter"),
    (Kind::With, "as_pattern"),
    (Kind::Wrapper, "parenthesized_expression await interpolation as_pattern_target type list_splat"),
];
