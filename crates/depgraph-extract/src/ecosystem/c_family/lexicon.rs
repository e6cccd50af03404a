//! Which layout, comments and words of C and C++ carry meaning.

use crate::ecosystem::lexicon::{Comments, Imports, Lexicon, Paths};
use crate::syntax::SyntaxNode;

pub(super) const C_FAMILY: Lexicon = Lexicon {
    counts_empty_arguments: true,
    may_stringify: calls_macro,
    comments: Comments {
        openings: &["CHECK", "RUN:", "{ dg-", "expected-", "LCOV_", "GCOVR_"],
        signs: &["fallthr", "fall thr", "falls thr", "fall_thr"],
        ..Comments::DEFAULT
    },
    imports: Imports {
        are_directives: true,
        paths: Paths::One,
        is_namespace: |path| path.last().is_some_and(|last| last.starts_with('<')),
        binds: |_, _| None,
        ..Imports::DEFAULT
    },
    ..Lexicon::DEFAULT
};

fn calls_macro(node: SyntaxNode, source: &str) -> bool {
    let callee = || source.get(node.child_by_field_name("function")?.byte_range());
    node.kind() == "call_expression" && callee().is_some_and(|name| !name.contains(char::is_lowercase))
}
