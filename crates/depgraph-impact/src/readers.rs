//! The code whose strings show that it may read a file: by its name, its folder, its extension or a glob.

use std::collections::BTreeSet;

use depgraph_core::path::{ends_with, extension, folders};
use depgraph_core::uses::symbols_of;
use depgraph_core::{FileRole, Graph, PathLiteral, SymbolId};

/// Each literal that may mean one of `paths`, which are not source code, with the first such path.
pub(crate) fn of_other_files<'a>(
    graph: &'a Graph,
    paths: &'a BTreeSet<&str>,
) -> impl Iterator<Item = (&'a PathLiteral, &'a str)> {
    // Any test may read data anyway, so only a literal that is precise is worth a place at the top of the list.
    let looks_inert: BTreeSet<&str> =
        paths.iter().copied().filter(|path| matches!(FileRole::of(path), FileRole::Docs | FileRole::Tooling)).collect();
    graph.unseen().paths.iter().filter_map(move |literal| {
        let text = &*literal.text;
        let may_cover = |path: &&str| is_in_folder(path, text) || fits_glob(path, text) || has_extension(path, text);
        let named = paths.iter().copied().find(|path| ends_with(path, text));
        Some((literal, named.or_else(|| looks_inert.iter().copied().find(may_cover))?))
    })
}

/// The test code that may read any of the source files at `paths` as data.
pub(crate) fn of_source<'a>(graph: &'a Graph, paths: &'a BTreeSet<String>) -> impl Iterator<Item = SymbolId> {
    let symbols = symbols_of(graph);
    let reads = move |literal: &&PathLiteral| {
        let (reader, text) = (symbols.get(literal.from), &*literal.text);
        let names = |path: &String| {
            (text.contains('.') && ends_with(path, text))
                || (text.contains('/') && is_in_folder(path, text))
                || fits_glob(path, text)
        };
        (reader.test || graph.file(reader.file).test) && paths.iter().any(names)
    };
    graph.unseen().paths.iter().filter(reads).map(|literal| literal.from)
}

fn is_in_folder(path: &str, tail: &str) -> bool {
    !tail.is_empty() && folders(path).any(|folder| ends_with(folder, tail))
}

fn has_extension(path: &str, text: &str) -> bool {
    text.strip_prefix('.') == Some(extension(path))
}

/// Whether the ends of a glob fit, wherever it starts. It needs an extension, or it could be any pattern.
fn fits_glob(path: &str, glob: &str) -> bool {
    let Some((start, end)) = glob.split_once('*').zip(glob.rsplit_once('*')).map(|(first, last)| (first.0, last.1))
    else {
        return false;
    };
    end.contains('.') && path.ends_with(end) && path.contains(start)
}
