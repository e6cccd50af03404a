//! Where a macro sees what the compiler would drop: the spacing of its arguments, or documentation.

use std::ops::Range;

use depgraph_core::Language;
use tree_sitter::Node;

use crate::ecosystem::Words;

/// Rust attributes and derives that are known to read no documentation.
static PLAIN_ATTRIBUTES: Words = Words::new(
    "allow cfg cold deny deprecated doc expect forbid ignore inline macro_export macro_use must_use no_mangle
     non_exhaustive path repr serde should_panic test track_caller warn",
);
static PLAIN_DERIVES: Words =
    Words::new("Clone Copy Debug Default Deserialize Eq Hash Ord PartialEq PartialOrd Serialize serde");

/// Whether `node` calls a macro that may turn its arguments into a string, spaces and all.
pub(super) fn may_stringify(language: Language, node: Node, source: &str) -> bool {
    let name = |field| node.child_by_field_name(field).and_then(|name| source.get(name.byte_range()));
    match (language, node.kind()) {
        (Language::C | Language::Cpp, "call_expression") => {
            name("function").is_some_and(|name| !name.contains(char::is_lowercase))
        }
        (Language::Rust, "macro_invocation") => name("macro") == Some("stringify"),
        _ => false,
    }
}

/// The parts of a Rust file whose doc comments a macro receives, as clap does for its help. Sorted and disjoint.
pub(super) fn macro_inputs(root: Node, source: &str) -> Vec<Range<usize>> {
    let mut inputs = Vec::new();
    let mut pending = vec![root];
    while let Some(parent) = pending.pop() {
        // An item starts with the attributes and comments that follow the one before it.
        let (mut item_start, mut has_macro) = (parent.start_byte(), false);
        for child in parent.children(&mut parent.walk()).filter(|child| !child.is_extra()) {
            if child.kind() == "attribute_item" {
                has_macro |= is_macro(source.get(child.byte_range()).unwrap_or_default());
                continue;
            }
            if has_macro || child.kind() == "token_tree" {
                inputs.push(item_start..child.end_byte());
            } else if child.child_count() > 0 {
                pending.push(child);
            }
            (item_start, has_macro) = (child.end_byte(), false);
        }
    }
    inputs.sort_by_key(|input| input.start);
    inputs
}

fn is_macro(attribute: &str) -> bool {
    let mut words =
        attribute.split(|letter: char| !(letter.is_alphanumeric() || letter == '_')).filter(|word| !word.is_empty());
    match words.next() {
        Some("derive") => !words.all(|word| PLAIN_DERIVES.contains(word)),
        name => !name.is_some_and(|name| PLAIN_ATTRIBUTES.contains(name)),
    }
}
