//! Which tests start a framework.

use depgraph_core::{FileId, LinkRule};

use crate::frameworks::links::{Links, Origin};

/// Makes each test file boot the framework if it imports one of `packages`, itself or through other files.
pub(super) fn boot_tests(links: &mut Links<'_>, packages: &[&str], rule: &'static LinkRule) {
    let (program, graph) = (links.program, links.program.graph);
    let imports = graph.external().iter().filter(|import| packages.contains(&&*import.name));
    let mut pending: Vec<(FileId, u32)> = imports.map(|import| (import.file, import.evidence.line)).rev().collect();
    let mut is_seen = vec![false; graph.files().len()];
    while let Some((file, line)) = pending.pop() {
        if std::mem::replace(&mut is_seen[file.index()], true) {
            continue;
        }
        if graph.file(file).test {
            links.boots(Origin { symbol: program.file_symbol(file), line }, rule);
        }
        pending.extend(graph.edges_to(file).map(|edge| (edge.from, edge.evidence[0].line)));
    }
}
