//! Python's syntax tree, from ruff's parser.
//!
//! That parser gives an abstract tree and a list of tokens. The `writer` merges them into the concrete tree that all
//! readers share. Its kinds and fields are named as in tree-sitter's grammars, so one list of names serves every language.

mod annotations;
mod definitions;
mod expressions;
mod names;
mod nesting;
mod patterns;
mod statements;
mod strings;
mod writer;

use ruff_python_ast::PySourceType;
use ruff_python_ast::token::Token;
use ruff_python_parser::parse_unchecked_source;

pub(super) use self::names::NAMES;
use super::repair::rewrite_old_statements;
use crate::syntax::{OverBudget, Part, Tree, with_repair};

/// What the writer needs for each level of the tree, even when it is not optimised.
const STACK_PER_LEVEL: usize = 4096;
const BASE_STACK: usize = 64 << 10;

pub(super) fn parse(source: &str) -> Result<Part, OverBudget> {
    with_repair(
        source.as_bytes(),
        |copy, _| rewrite_old_statements(copy),
        |text| Ok(Part::new(source, 0, text, tree_of(&String::from_utf8_lossy(text)))),
    )
}

fn tree_of(text: &str) -> Tree {
    if nesting::is_too_deep(text) {
        return writer::unparsed(text);
    }
    let parsed = parse_unchecked_source(text, PySourceType::Python);
    // Both writing the tree and dropping the parser's recurse.
    let stack = BASE_STACK + STACK_PER_LEVEL * nesting::most_levels(parsed.tokens().iter().map(Token::kind));
    stacker::maybe_grow(stack, stack, move || writer::write(text, &parsed))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::ecosystem::equivalence;
    use crate::syntax::SyntaxNode;

    /// The named nodes, with the text of each leaf.
    fn shape(node: SyntaxNode, text: &str) -> String {
        let parts: Vec<String> = node.named_children().map(|child| shape(child, text)).collect();
        if parts.is_empty() {
            text[node.byte_range()].to_owned()
        } else {
            format!("{}({})", node.kind(), parts.join(" "))
        }
    }

    fn first_statement(text: &str) -> String {
        let part = parse(text).unwrap();
        assert!(!part.has_errors(), "{text}");
        let shape = shape(part.tree.root().named_child(0).unwrap(), text);
        shape.strip_prefix("expression_statement(").map_or(shape.clone(), |inner| inner[..inner.len() - 1].to_owned())
    }

    #[test]
    fn only_the_brackets_that_group_are_nodes() {
        assert_eq!(first_statement("f((a))"), "call(f argument_list(parenthesized_expression(a)))");
        assert_eq!(first_statement("((a), b)"), "tuple(parenthesized_expression(a) b)");
        assert_eq!(
            first_statement("(a or b) and c"),
            "boolean_operator(parenthesized_expression(boolean_operator(a b)) c)"
        );
        assert_eq!(first_statement("f(a for a in b)"), "call(f generator_expression(a for_in_clause(a b)))");
        assert_eq!(
            first_statement("with (a as b, c): pass"),
            "with_statement(with_clause(with_item(as_pattern(a as_pattern_target(b))) with_item(c)) block(pass))"
        );
    }

    #[test]
    fn a_block_keeps_the_comments_that_are_indented_as_far() {
        let text = "def f():\n    a  # 1\n    # 2\n# 3\nb\n";
        assert_eq!(first_statement(text), "function_definition(f () block(expression_statement(a) # 1 # 2))");
    }

    #[test]
    fn the_statements_of_python_2_parse() {
        assert_eq!(first_statement("print f(a)\n"), "expression_list(print call(f argument_list(a)))");
    }

    #[test]
    fn deep_code_is_read_or_refused_and_overflows_no_stack() {
        let blocks: String = (0..2_000).flat_map(|depth| [" ".repeat(depth), "if a:\n".into()]).collect();
        assert!(parse(&format!("{blocks}{}pass", " ".repeat(2_000))).is_ok_and(|part| !part.has_errors()));
        for (opener, closer) in [("(", ")"), ("-", ""), ("lambda a, b: ", ""), ("", "+a"), ("", ".b()")] {
            let nested = |depth: usize| format!("{}a{}\n", opener.repeat(depth), closer.repeat(depth));
            assert!(parse(&nested(10_000)).is_ok_and(|part| !part.has_errors()), "{opener}{closer}");
            assert!(parse(&nested(200_000)).is_ok_and(|part| part.has_errors()), "{opener}{closer}");
        }
    }

    const PIECES: &str = r#"([fr'"{}()\[\]\\\n #:;,.=*!@|é_a1]|\n  |"""|if |else|for | in |def |class |lambda |with | as |import |from |match a:\n case |try:|except |type ){0,40}"#;

    proptest! {
        #![proptest_config(equivalence::seeded())]

        #[test]
        fn any_text_gives_nodes_that_nest_in_order(text in PIECES) {
            let tree = parse(&text).unwrap().tree;
            for node in (0..tree.node_count()).filter_map(|position| tree.node(position)) {
                prop_assert!(text.get(node.byte_range()).is_some());
                let mut done = node.start_byte();
                for child in node.children() {
                    prop_assert!(done <= child.start_byte());
                    done = child.end_byte();
                }
                prop_assert!(done <= node.end_byte());
            }
        }
    }
}
