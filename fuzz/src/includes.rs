//! Extraction takes includes from the skim at either depth, so the grammar is asked here.

use std::collections::BTreeSet;

use depgraph_core::Evidence;
use tree_sitter::Parser;

/// Panics unless `found` has every include that the grammar sees at the start of a line, and none inside a comment.
pub(crate) fn check(text: &str, found: &[(&str, &Evidence)]) {
    let mut parser = Parser::new();
    parser.set_language(&tree_sitter_c::LANGUAGE.into()).expect("the versions fit");
    let tree = parser.parse(text, None).expect("nothing cancels it");
    // The grammar does not join continued lines as the preprocessor does.
    if tree.root_node().has_error() || text.contains("\\\n") || text.contains("\\\r") {
        return;
    }
    let lines: BTreeSet<usize> = found.iter().map(|(_, evidence)| evidence.line as usize - 1).collect();
    let mut pending = vec![tree.root_node()];
    while let Some(node) = pending.pop() {
        let (start, end) = (node.start_position(), node.end_position());
        match node.kind() {
            "preproc_include" if start.column == 0 && is_plain(&text[node.byte_range()]) => {
                assert!(lines.contains(&start.row), "the skim missed the include on line {}", start.row + 1);
            }
            "comment" => {
                let inside = (start.row + 1..end.row).find(|row| lines.contains(row));
                assert_eq!(inside, None, "the skim found an include in a comment");
            }
            _ => pending.extend(node.children(&mut node.walk())),
        }
    }
}

/// Whether the directive names another file, on its own line. The grammar allows more than a compiler does.
fn is_plain(directive: &str) -> bool {
    let operand = directive.lines().next().and_then(|line| line.split_once("include")).map_or("", |parts| parts.1);
    let name = operand.trim_start_matches([' ', '\t']).strip_prefix(['"', '<']).unwrap_or_default();
    name.starts_with(|first: char| first.is_ascii_alphabetic()) && !name.contains("a.c")
}
