//! Which layout, comments and words of Ruby carry meaning.

use crate::ecosystem::lexicon::{Comments, Lexicon};
use crate::sketch::{Kind, TermKinds};

pub(super) const RUBY: Lexicon = Lexicon {
    comments: Comments {
        openings: &["-*-", "typed:", ":nocov:", "@rbs", "\\ ", ": ", "rbs_inline"],
        signs: &["coding:", "coding=", "frozen_string_literal", "shareable_constant_value", "warn_indent"],
        ..Comments::DEFAULT
    },
    terms: TERMS,
    ..Lexicon::DEFAULT
};

/// The node kinds from which a sketch is read.
const TERMS: TermKinds = &[
    (Kind::Arguments, "argument_list"),
    (Kind::Assignment, "assignment operator_assignment"),
    (Kind::Bases, "superclass"),
    (Kind::Binary, "binary"),
    (Kind::Block, "body_statement block_body parenthesized_statements"),
    (Kind::Choice, "conditional"),
    (Kind::Class, "class module"),
    (Kind::Fragment, "string_content"),
    (Kind::Function, "method singleton_method block do_block"),
    (Kind::Index, "element_reference"),
    (Kind::Invocation, "call"),
    (Kind::List, "array hash string_array symbol_array"),
    (Kind::Member, "scope_resolution"),
    (Kind::Name, "identifier constant instance_variable self true false nil"),
    (Kind::Pair, "pair"),
    (Kind::Parameter, "optional_parameter keyword_parameter"),
    (Kind::Parameters, "method_parameters block_parameters"),
    (Kind::Quoted, "simple_symbol hash_key_symbol integer"),
    (Kind::Return, "return"),
    (Kind::String, "string chained_string delimited_symbol bare_string bare_symbol"),
    (Kind::Wrapper, "interpolation lambda splat_argument block_argument"),
];
