//! The files that `//go:embed` builds into a package.

use depgraph_core::PathLiteral;

use super::Tree;
use crate::path;

/// Each pattern as a path from the root. A glob stands for its whole folder.
pub(super) fn find(tree: Tree<'_>) -> Vec<PathLiteral> {
    let mut literals = Vec::new();
    for import in tree.graph.external().iter().filter(|import| &*import.name == "embed") {
        let (file, from) = (&tree.graph.file(import.file).path, tree.file_symbol(import.file));
        let text = tree.sources.read_text(file).unwrap_or_default();
        for (directive, line) in text.lines().zip(1..) {
            let patterns = directive.trim_start().strip_prefix("//go:embed ").unwrap_or_default().split_whitespace();
            for pattern in patterns.map(|pattern| pattern.trim_matches(['"', '`']).trim_start_matches("all:")) {
                let fixed = pattern.split_once(['*', '?', '[']).map_or(pattern, |(start, _)| path::parent(start));
                let folder_or_file = path::join(path::parent(file), fixed);
                let text = if folder_or_file.is_empty() { pattern.into() } else { folder_or_file.into() };
                literals.push(PathLiteral { from, line, text });
            }
        }
    }
    literals
}
