//! Which layout, comments and words of Java and Kotlin carry meaning.

use crate::ecosystem::lexicon::{Comments, Imports, Lexicon, Tags};
use crate::sketch::{Kind, TermKinds};

pub(super) const JAVA: Lexicon = Lexicon {
    comments: Comments {
        // Java translates these before it looks for the end of a comment.
        signs: &["\\u000a", "\\u000d", "\\u002a", "\\u002f"],
        marker_tags: &["deprecated"],
        ..KOTLIN.comments
    },
    imports: Imports { is_statement: |node| node.kind() == "import_declaration", ..KOTLIN.imports },
    terms: TERMS,
    ..Lexicon::DEFAULT
};

pub(super) const KOTLIN: Lexicon = Lexicon {
    comments: Comments {
        openings: &["DEPS ", "JAVA", "SOURCES ", "FILES ", "REPOS ", "usr/bin/env"],
        tags: Tags::AtLineStart,
        ..Comments::DEFAULT
    },
    imports: Imports {
        is_statement: |node| node.kind() == "import_header",
        is_namespace: |path| path.last().is_some_and(|last| last.ends_with('*')),
        ..Imports::DEFAULT
    },
    terms: TERMS,
    ..Lexicon::DEFAULT
};

/// The node kinds from which a sketch is read.
const TERMS: TermKinds = &[
    (Kind::Arguments, "argument_list annotation_argument_list value_arguments"),
    (Kind::Assignment, "assignment assignment_expression variable_declarator property_declaration"),
    (Kind::Bases, "superclass type_list delegation_specifier"),
    (Kind::Binary, "binary_expression additive_expression elvis_expression"),
    (Kind::Block, "statements function_body"),
    (Kind::Call, "call_expression constructor_invocation object_creation_expression"),
    (Kind::Choice, "ternary_expression"),
    (Kind::Class, "class_declaration interface_declaration record_declaration enum_declaration object_declaration"),
    (Kind::Decorator, "annotation marker_annotation"),
    (Kind::Fragment, "string_fragment multiline_string_fragment string_content"),
    (
        Kind::Function,
        "method_declaration constructor_declaration lambda_expression function_declaration lambda_literal \
         anonymous_function",
    ),
    (Kind::Generic, "generic_type"),
    (Kind::Invocation, "method_invocation"),
    (Kind::List, "element_value_array_initializer array_initializer collection_literal"),
    (
        Kind::Member,
        "field_access scoped_identifier scoped_type_identifier method_reference navigation_expression \
         callable_reference",
    ),
    (
        Kind::Name,
        "identifier type_identifier simple_identifier interpolated_identifier this this_expression true false \
         boolean_literal",
    ),
    (Kind::Pair, "element_value_pair value_argument"),
    (Kind::Parameter, "formal_parameter parameter"),
    (Kind::Parameters, "formal_parameters inferred_parameters function_value_parameters"),
    (Kind::Quoted, "decimal_integer_literal integer_literal"),
    (Kind::Return, "return_statement jump_expression"),
    (Kind::Skipped, "import_declaration import_list package_declaration package_header"),
    (Kind::String, "string_literal"),
    (Kind::Suffix, "call_suffix"),
    (Kind::Type, "user_type"),
    (Kind::TypeArguments, "type_arguments"),
    (
        Kind::Wrapper,
        "parenthesized_expression class_literal navigation_suffix variable_declaration \
         interpolated_expression annotated_lambda type_projection nullable_type \
         directly_assignable_expression",
    ),
];
