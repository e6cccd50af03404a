//! What Python's frameworks ask about modules.

use depgraph_core::{FileId, LinkRule};

use crate::frameworks::links::{Links, Origin};
use crate::frameworks::program::Program;

/// The module with this dotted name, from whichever folder is nearest to the root.
pub(super) fn module_named(program: &Program<'_>, name: &str) -> Option<FileId> {
    if name.is_empty() || !name.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '.' | '_')) {
        return None;
    }
    let stem = name.replace('.', "/");
    let endings = [format!("{stem}.py"), format!("{stem}/__init__.py")];
    let is_named = |&file: &FileId| {
        let mut starts = endings.iter().filter_map(|ending| program.path(file).strip_suffix(ending.as_str()));
        starts.any(|start| start.is_empty() || start.ends_with('/'))
    };
    program.graph.file_ids().filter(is_named).min_by_key(|&file| program.path(file).len())
}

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
