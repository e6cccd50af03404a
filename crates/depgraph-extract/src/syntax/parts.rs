//! Keeps a syntax error from swallowing the declarations after it.
//!
//! An unclosed bracket makes the rest of a file part of one error. Where top-level declarations start in the first
//! column, a file with errors is cut at those lines, and each part is parsed on its own.

use tree_sitter::Language;

use super::{OverBudget, Part, Tree, parse_repaired};
use crate::facts::Span;

/// The parts of `text`, which is `source` as the grammar can read it. It is one part if it has no error.
/// `starts_part` is given the text before the start of a line, and the text from there on.
pub(crate) fn parse_in_parts(
    language: &Language,
    source: &str,
    text: &[u8],
    repair: fn(&mut [u8], &[Span]),
    starts_part: fn(&[u8], &[u8]) -> bool,
) -> Result<Vec<Part>, OverBudget> {
    let whole = parse_repaired(language, source, 0, text, repair)?;
    let mut cuts = if whole.has_errors() { sound_boundaries(&whole.tree) } else { Vec::new() };
    cuts.retain(|&at| at > 0 && text.get(at - 1) == Some(&b'\n') && starts_part(&text[..at], &text[at..]));
    cuts.dedup();
    if cuts.is_empty() {
        return Ok(vec![whole]);
    }
    let (mut parts, mut start) = (Vec::new(), 0);
    for end in cuts.into_iter().chain([text.len()]) {
        parts.push(parse_repaired(language, source, start, &text[start..end], repair)?);
        start = end;
    }
    Ok(parts)
}

/// Where the largest nodes without an error start. A cut anywhere else could split a string or a comment.
fn sound_boundaries(tree: &Tree) -> Vec<usize> {
    let mut starts = Vec::new();
    let mut cursor = tree.root().walk();
    loop {
        if cursor.node().has_error() && cursor.goto_first_child() {
            continue;
        }
        starts.push(cursor.node().start_byte());
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return starts;
            }
        }
    }
}
