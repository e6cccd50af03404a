//! Which layout, comments and words of Python carry meaning.

use crate::ecosystem::lexicon::{Comments, Imports, Lexicon};

pub(super) const PYTHON: Lexicon = Lexicon {
    quotes: &["\"\"\"", "'''", "\"", "'"],
    indents: true,
    comments: Comments {
        openings: &["type:", "cython:", "distutils:", "mypy:", "pyright:", "pragma", "script", "-*-"],
        signs: &["coding:", "coding="],
        ..Comments::DEFAULT
    },
    imports: Imports {
        is_statement: |node| matches!(node.kind(), "import_statement" | "import_from_statement"),
        list: |words| words.iter().position(|word| *word == "import").map_or(0, |at| at + 1)..words.len(),
        binds: |head, path| {
            if head == ["import"] && !path.contains(&"as") { path.first() } else { path.last() }.copied()
        },
        ..Imports::DEFAULT
    },
    ..Lexicon::DEFAULT
};
