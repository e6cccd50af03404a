//! Where a new file for some of a file's code can go.

use depgraph_core::FileId;

use crate::edit::Reason;
use crate::limits::MAX_FILE_NUMBER;
use crate::text::{self, capitalised};
use crate::tree::Tree;

/// These give every file in some folders a meaning.
const SCANNING_FRAMEWORKS: [&str; 5] = ["django", "next", "nuxt", "@sveltejs/kit", "@remix-run/react"];

/// A path beside `file` for its code about one of `topics`, which no file has and `taken` does not list.
pub(crate) fn new_path(tree: &Tree, file: FileId, topics: &[String], taken: &[String]) -> Result<String, Reason> {
    let path = tree.path(file);
    if is_scanned_by_framework(tree, file) {
        return Err(format!("a framework would give a new file beside `{path}` a meaning of its own"));
    }
    if is_among_unimported_files(tree, file) {
        return Err(format!("little imports the files beside `{path}`, so a loader may take in every one of them"));
    }
    if has_declaration_file(tree, file) {
        return Err(format!("`{path}` has its types declared apart from its code"));
    }
    let numbered = (2..=MAX_FILE_NUMBER).map(|number| format!("{}{number}", topics[0]));
    for topic in topics.iter().cloned().chain(numbered) {
        let base = text::join(tree.folder(file), &file_stem(tree, file, &topic));
        let new = format!("{base}.{}", text::extension(path));
        let is_shadowed = tree.project.paths().iter().chain(taken).any(|other| has_base(other, &base));
        if !is_shadowed && tree.sources.read(&new).is_err() {
            return Ok(new);
        }
    }
    Err(format!("no name is free for a file beside `{path}`"))
}

fn is_scanned_by_framework(tree: &Tree, file: FileId) -> bool {
    let uses_framework = || tree.graph.external().iter().any(|import| SCANNING_FRAMEWORKS.contains(&&*import.name));
    let is_in_scanned_folder = (tree.profile(file).modules.is_scanned_folder)(tree.folder(file));
    (is_in_scanned_folder && uses_framework()) || tree.text(file).contains("use server")
}

/// Whether only tests import the file and most of those beside it, as in a folder of plugins.
fn is_among_unimported_files(tree: &Tree, file: FileId) -> bool {
    let is_unimported = |&file: &FileId| tree.graph.edges_to(file).all(|edge| tree.graph.file(edge.from).test);
    if !is_unimported(&file) {
        return false;
    }
    let is_sibling = |&other: &FileId| tree.folder(other) == tree.folder(file) && !tree.graph.file(other).test;
    let (unimported, imported): (Vec<_>, Vec<_>) = tree.graph.file_ids().filter(is_sibling).partition(is_unimported);
    unimported.len() > imported.len().max(2)
}

fn has_declaration_file(tree: &Tree, file: FileId) -> bool {
    let path = tree.path(file);
    let base = text::join(tree.folder(file), text::stem(path));
    [".d.ts", ".pyi"]
        .iter()
        .any(|ending| path.ends_with(ending) || tree.graph.find(&format!("{base}{ending}")).is_some())
}

/// The name of `file` with `topic` added in the same style, and no extension.
fn file_stem(tree: &Tree, file: FileId, topic: &str) -> String {
    match text::stem(tree.path(file)) {
        "__main__" => format!("_{topic}"),
        stem if tree.profile(file).style.snake_case || stem.contains('_') => {
            format!("{}_{topic}", stem.trim_end_matches('_'))
        }
        // A suffix such as `.service` or `.entity` may be what a framework looks for.
        stem if stem.contains('.') => format!("{}-{topic}", stem.replace('.', "-")),
        stem if stem.contains(char::is_uppercase) => format!("{stem}{}", capitalised(topic)),
        stem => format!("{stem}-{topic}"),
    }
}

/// Another extension, a folder or another case may win when an import of `base` is resolved.
fn has_base(path: &str, base: &str) -> bool {
    path.split_at_checked(base.len())
        .is_some_and(|(start, rest)| start.eq_ignore_ascii_case(base) && rest.starts_with(['.', '/']))
}
