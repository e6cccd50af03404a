//! Which layout, comments and words of Java and Kotlin carry meaning.

use crate::ecosystem::lexicon::{Comments, Imports, Lexicon, Tags};

pub(super) const JAVA: Lexicon = Lexicon {
    comments: Comments {
        // Java translates these before it looks for the end of a comment.
        signs: &["\\u000a", "\\u000d", "\\u002a", "\\u002f"],
        marker_tags: &["deprecated"],
        ..KOTLIN.comments
    },
    imports: Imports { is_statement: |node| node.kind() == "import_declaration", ..KOTLIN.imports },
    ..Lexicon::DEFAULT
};

pub(super) const KOTLIN: Lexicon = Lexicon {
    comments: Comments {
        openings: &["DEPS ", "JAVA", "SOURCES ", "FILES ", "REPOS ", "usr/bin/env"],
        tags: Tags::AtLineStart,
        ..Comments::DEFAULT
    },
    imports: Imports {
        is_statement: |node| node.kind() == "import_header",
        is_namespace: |path| path.last().is_some_and(|last| last.ends_with('*')),
        ..Imports::DEFAULT
    },
    ..Lexicon::DEFAULT
};
