//! What formatters add, remove and rewrite, and where that leaves the meaning alone.

use std::borrow::Cow;

use crate::ecosystem::Words;
use crate::ecosystem::lexicon::Lexicon;
use crate::syntax::SyntaxNode;

/// The lists, in all the grammars, in which a last comma means nothing.
static LISTS: Words = Words::new(
    "argument_list arguments array array_creation_expression array_expression array_initializer array_pattern
     anonymous_object_creation_expression collection_expression collection_literal dictionary
     element_value_array_initializer enum_body enum_class_body enum_member_declaration_list enum_variant_list
     enumerator_list field_declaration_list field_initializer_list formal_parameters function_value_parameters hash
     initializer_expression initializer_list list literal_value match_block object object_pattern object_type
     ordered_field_declaration_list parameter_list parameters primary_constructor set struct_pattern
     switch_expression value_arguments",
);

/// Those in which it means nothing after the second element, and makes a tuple of the first.
static TUPLES: Words = Words::new("tuple tuple_expression tuple_pattern tuple_type");

/// Where the comma is that closes `list`, if it could be left out.
pub(super) fn optional_comma(lexicon: &Lexicon, list: SyntaxNode) -> Option<usize> {
    let is_tuple = TUPLES.contains(list.kind());
    let is_argument = lexicon.counts_empty_arguments && list.kind() == "argument_list";
    if is_argument || !(is_tuple || LISTS.contains(list.kind())) {
        return None;
    }
    let children: Vec<SyntaxNode> = list.children().filter(|child| !child.is_extra()).collect();
    let [earlier @ .., element, comma, bracket] = &children[..] else { return None };
    // With no element before it, it makes a hole in a JavaScript array.
    let is_last = element.is_named() && comma.kind() == "," && matches!(bracket.kind(), ")" | "]" | "}");
    (is_last && (!is_tuple || earlier.iter().any(|child| child.kind() == ","))).then(|| comma.start_byte())
}

/// Whether the node is text, which is compared whole.
pub(super) fn is_literal(node: SyntaxNode) -> bool {
    const PARTS: [&str; 10] = [
        "string",
        "heredoc",
        "nowdoc",
        "regex",
        "char",
        "rune",
        "symbol",
        "shell",
        "template_literal",
        "uninterpreted",
    ];
    let kind = node.kind();
    node.is_named() && kind != "concatenated_string" && (kind == "text" || PARTS.iter().any(|part| kind.contains(part)))
}

/// A literal without its quotes, where both kinds mean the same.
pub(super) fn unquoted<'a>(lexicon: &Lexicon, literal: &'a str) -> Option<&'a str> {
    lexicon.quotes.iter().find_map(|quote| literal.strip_prefix(quote)?.strip_suffix(quote))
}

/// Text as the compiler reads it. Most turn CRLF into LF, even in a string.
pub(super) fn with_line_ends_as_read<'a>(lexicon: &Lexicon, text: &'a str) -> Cow<'a, str> {
    if lexicon.keeps_carriage_returns || !text.contains('\r') {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(text.replace("\r\n", "\n"))
    }
}

/// The text between JSX tags as it reaches the page: white space counts unless it touches the end of a line.
pub(super) fn jsx_text(text: &str) -> String {
    const SPACE: [char; 3] = [' ', '\t', '\r'];
    let last = text.matches('\n').count();
    let lines = text.split('\n').enumerate().map(|(number, line)| {
        let line = if number > 0 { line.trim_start_matches(SPACE) } else { line };
        if number < last { line.trim_end_matches(SPACE) } else { line }
    });
    lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}
