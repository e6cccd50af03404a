//! Which layout, comments and words of PHP carry meaning.

use crate::ecosystem::lexicon::{Comments, Imports, Lexicon, Tags};
use crate::sketch::{Kind, TermKinds};

pub(super) const PHP: Lexicon = Lexicon {
    keeps_carriage_returns: true,
    prints_outside_tags: true,
    comments: Comments {
        tags: Tags::InDocBlocks,
        marker_tags: &["deprecated"],
        has_typed_tags: true,
        ..Comments::DEFAULT
    },
    imports: Imports { is_statement: |node| node.kind() == "namespace_use_declaration", ..Imports::DEFAULT },
    terms: TERMS,
    ..Lexicon::DEFAULT
};

/// The node kinds from which a sketch is read.
const TERMS: TermKinds = &[
    (Kind::Arguments, "arguments"),
    (Kind::Assignment, "assignment_expression property_element const_element"),
    (Kind::Bases, "base_clause class_interface_clause use_declaration"),
    (Kind::Binary, "binary_expression"),
    (Kind::Call, "function_call_expression object_creation_expression"),
    (Kind::Choice, "conditional_expression"),
    (Kind::Class, "class_declaration interface_declaration trait_declaration enum_declaration anonymous_class"),
    (Kind::Decorator, "attribute"),
    (Kind::Fragment, "string_content escape_sequence"),
    (Kind::Function, "function_definition method_declaration anonymous_function arrow_function"),
    (Kind::Index, "subscript_expression"),
    (Kind::Invocation, "member_call_expression nullsafe_member_call_expression scoped_call_expression"),
    (Kind::List, "array_creation_expression"),
    (
        Kind::Member,
        "member_access_expression nullsafe_member_access_expression class_constant_access_expression \
         scoped_property_access_expression",
    ),
    (Kind::Name, "name variable_name relative_scope boolean null"),
    (Kind::Pair, "argument array_element_initializer"),
    (Kind::Parameter, "simple_parameter property_promotion_parameter"),
    (Kind::Parameters, "formal_parameters"),
    (Kind::Qualified, "qualified_name"),
    (Kind::Quoted, "integer"),
    (Kind::Return, "return_statement"),
    (Kind::Skipped, "namespace_use_declaration"),
    (Kind::String, "string encapsed_string"),
    (Kind::Wrapper, "parenthesized_expression named_type optional_type variadic_unpacking"),
];
