//! Which layout, comments and words of scripts and components carry meaning.

use std::ops::Range;

use tree_sitter::Node;

use super::component::{self, Framework};
use crate::ecosystem::lexicon::{Comments, Imports, Lexicon, Tags};

const OPENINGS: &[&str] = &[
    "<reference",
    "<amd-",
    "#__",
    "sourceMappingURL",
    "sourceURL",
    "webpack",
    "turbopack",
    "istanbul ",
    "c8 ",
    "v8 ",
    "svelte-ignore",
    "$Expect",
    "$Flow",
    "^?",
    "GraphQL",
    "::",
];

const SCRIPT: Lexicon = Lexicon {
    quotes: &["\"", "'"],
    has_optional_semicolons: true,
    comments: Comments { openings: OPENINGS, tags: Tags::Anywhere, ..Comments::DEFAULT },
    imports: Imports { is_statement: is_import, list: imported_names, ..Imports::DEFAULT },
    ..Lexicon::DEFAULT
};

pub(super) const JAVASCRIPT: Lexicon =
    Lexicon { comments: Comments { line_tags: &["import"], has_typed_tags: true, ..SCRIPT.comments }, ..SCRIPT };
pub(super) const TYPESCRIPT: Lexicon =
    Lexicon { comments: Comments { marker_tags: &["internal"], ..SCRIPT.comments }, ..SCRIPT };
pub(super) const VUE: Lexicon = Lexicon { scripts: |text| blocks(text, Framework::Vue), ..SCRIPT };
pub(super) const SVELTE: Lexicon = Lexicon { scripts: |text| blocks(text, Framework::Svelte), ..SCRIPT };

/// The script blocks of a component that have any code.
fn blocks(text: &str, framework: Framework) -> Vec<Range<usize>> {
    let spans = component::split(text, framework).0.into_iter().map(|script| script.span);
    spans.map(|span| span.start as usize..span.end as usize).filter(|range| !range.is_empty()).collect()
}

fn is_import(node: Node) -> bool {
    match node.kind() {
        "export_statement" => {
            node.child_by_field_name("source").is_some()
                || node.named_child(0).is_some_and(|first| first.kind() == "export_clause")
        }
        kind => kind == "import_statement",
    }
}

/// The words between `import` or `import type`, and `from`.
fn imported_names(words: &[&str]) -> Range<usize> {
    let is_type = words.get(1) == Some(&"type") && !matches!(words.get(2), Some(&("from" | "," | "=")));
    let from = words.windows(2).position(|pair| pair[0] == "from" && pair[1].starts_with(['"', '\'']));
    1 + usize::from(is_type)..from.unwrap_or(words.len())
}
