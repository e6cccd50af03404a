//! Where a new file for some of a file's code can go.

use depgraph_core::{FileId, path};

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
    check_has_no_stub(tree, file)?;
    let numbered = (2..=MAX_FILE_NUMBER).map(|number| format!("{}{number}", topics[0]));
    for topic in topics.iter().cloned().chain(numbered) {
        let base = text::join(tree.folder(file), &file_stem(tree, file, &topic));
        let new = format!("{base}.{}", path::extension(path));
        if !taken.contains(&new) && namesake_of(tree, &base).is_none() && tree.sources.read(&new).is_err() {
            return Ok(new);
        }
    }
    Err(format!("no name is free for a file beside `{path}`"))
}

fn is_scanned_by_framework(tree: &Tree, file: FileId) -> bool {
    let uses_framework = || tree.graph.external().iter().any(|import| SCANNING_FRAMEWORKS.contains(&&*import.name));
    let is_in_scanned_folder = (tree.profile(file).modules.is_scanned_folder)(tree.folder(file));
    (is_in_scanned_folder && uses_framework())
        || tree.module(file).is_ok_and(|module| module.directives().any(|it| it.contains("use server")))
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

pub(crate) fn check_has_no_stub(tree: &Tree, file: FileId) -> Result<(), Reason> {
    let path = tree.path(file);
    let base = path.rsplit_once('.').map_or(path, |(base, _)| base);
    match [".d.ts", ".pyi"].iter().find_map(|ending| tree.graph.find(&format!("{base}{ending}"))) {
        Some(stub) => Err(format!("`{path}` has its types declared apart from its code ({}:1)", tree.path(stub))),
        None => Ok(()),
    }
}

/// The name of `file` with `topic` added in the same style, and no extension.
fn file_stem(tree: &Tree, file: FileId, topic: &str) -> String {
    match text::module_name(tree.path(file)) {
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

/// A file that may win when an import of `base` is resolved: one with another extension, in a folder or in another case.
pub(crate) fn namesake_of<'a>(tree: &Tree<'a>, base: &str) -> Option<&'a str> {
    let has_base = |path: &&str| {
        let Some((start, rest)) = path.split_at_checked(base.len()) else { return false };
        let is_module = rest
            .strip_prefix('.')
            .is_some_and(|it| !it.trim_start_matches("d.").contains('.') && !text::is_style_sheet(it));
        start.eq_ignore_ascii_case(base) && (is_module || rest.starts_with('/'))
    };
    tree.project.paths().iter().map(String::as_str).find(has_base)
}
