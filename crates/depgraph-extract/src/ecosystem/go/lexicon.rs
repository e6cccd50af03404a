//! Which layout, comments and words of Go carry meaning.

use crate::ecosystem::lexicon::{Comments, Imports, Lexicon, Paths, Tags};

pub(super) const GO: Lexicon = Lexicon {
    needs_last_comma: true,
    comments: Comments {
        openings: &["+", "export ", "extern ", "line ", "sys ", "sys\t", "sysnb", "want ", "Code generated"],
        tags: Tags::AtLineStart,
        must_adjoin: true,
        example_prefix: Some("Example"),
        preamble_import: Some("\"C\""),
        ..Comments::DEFAULT
    },
    imports: Imports {
        is_statement: |node| node.kind() == "import_declaration",
        list: |words| 1..words.len(),
        paths: Paths::Strings,
        binds: |_, path| match path {
            [package] => package.trim_matches(['"', '`']).rsplit('/').next(),
            _ => path.first().copied(),
        },
        ..Imports::DEFAULT
    },
    ..Lexicon::DEFAULT
};
