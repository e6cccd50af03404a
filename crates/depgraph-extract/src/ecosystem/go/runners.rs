//! `go test`, which takes packages and not files.

use depgraph_core::FileId;

use crate::ecosystem::tooling::{Passing, Run, Tree};
use crate::path;

pub(super) fn runs(tree: &Tree<'_>, file: FileId) -> Vec<Run> {
    let path = tree.path(file);
    let Some(module) = tree.nearest(path, &["go.mod"]) else { return Vec::new() };
    // Without the dot it would be an import path.
    let package = match path::within(module, path::parent(path)).unwrap_or_default() {
        "" => ".".to_owned(),
        folder => format!("./{folder}"),
    };
    let source = tree.source(file);
    let tags = super::constraint::Constraint::required_tags(&source).join(",");
    let flag = format!("-tags={tags}");
    let argv: &[&str] = if tags.is_empty() { &["go", "test"] } else { &["go", "test", &flag] };
    vec![Run::new("go", module, argv).selecting(Passing::Arguments, vec![package])]
}
