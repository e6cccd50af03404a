//! Which layout, comments and words of PHP carry meaning.

use crate::ecosystem::lexicon::{Comments, Imports, Lexicon, Tags};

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
    ..Lexicon::DEFAULT
};
