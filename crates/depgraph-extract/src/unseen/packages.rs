//! Which workspace members need which others, even where no import shows it, as with a plugin on the class path.

use depgraph_core::is_build_file;
use rustc_hash::FxHashMap;

use super::Tree;
use crate::facts::words;
use crate::path;

/// Each package with those whose name or folder stands in a manifest of its own.
pub(super) fn links(tree: Tree<'_>) -> Vec<(usize, usize)> {
    let packages = tree.graph.packages();
    let mut by_word: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (position, package) in packages.iter().enumerate() {
        for word in [path::name(&package.folder), path::name(&package.name)] {
            by_word.entry(word).or_default().push(position);
        }
    }
    let mut links = Vec::new();
    for manifest in tree.paths {
        let Ok(from) = packages.binary_search_by(|package| package.folder.as_str().cmp(path::parent(manifest))) else {
            continue;
        };
        if is_build_file(manifest) {
            let text = tree.sources.read_text(manifest).unwrap_or_default();
            let parts = words(&text).flat_map(|(_, word)| word.split(['/', '\\', ':']));
            let named = parts.flat_map(|part| [part, path::extension(part).unwrap_or_default()]);
            links.extend(named.filter_map(|name| by_word.get(name)).flatten().map(|&to| (from, to)));
        }
    }
    links.sort_unstable();
    links.dedup();
    links
}
