//! Files among the tests that a runner loads to prepare them, and does not take as tests.

use depgraph_core::{FileId, Sign, Target, Unseen};

use super::Tree;

/// The names with which JavaScript, Ruby and PHP declare tests, or check something in a plain script.
const DECLARATIONS: [&str; 9] = ["describe", "it", "test", "suite", "context", "scenario", "assert", "expect", "QUnit"];

/// The test files that a manifest or a tool's settings name, and that declare no test.
pub(super) fn files(tree: Tree<'_>, unseen: &Unseen) -> Vec<FileId> {
    let Tree { graph, symbols, .. } = tree;
    let by_manifest = unseen.callers.iter().filter(|caller| caller.sign == Sign::Named).map(|caller| &caller.target);
    let in_settings = unseen.mentions.iter().filter(|mention| graph.file(symbols.get(mention.from).file).entry);
    let meanings = in_settings.map(|mention| &unseen.meanings[mention.meaning as usize]);
    let by_settings = meanings.filter(|meaning| meaning.is_path).flat_map(|meaning| &meaning.targets);
    let mut files: Vec<FileId> = (by_manifest.chain(by_settings))
        .filter_map(|target| if let Target::Symbol(id) = *target { Some(symbols.get(id).file) } else { None })
        .filter(|&file| graph.file(file).test)
        .collect();
    files.sort_unstable();
    files.dedup();
    files.retain(|file| !tree.files[file.index()].facts.names.iter().any(|name| DECLARATIONS.contains(&name)));
    files
}
