//! Pages among the tests' data. No application serves them, so only the code that reads one can act on what it names.

use depgraph_core::path::{ends_with, extension, folders};
use depgraph_core::{PathLiteral, SymbolId, UnseenCaller, is_test_data};

/// Gives the signs in each such page to its readers, if some code names that very file.
pub(super) fn give_to_readers(signs: &[UnseenCaller], literals: &[PathLiteral]) -> Vec<UnseenCaller> {
    let mut given = Vec::with_capacity(signs.len());
    for in_file in signs.chunk_by(|a, b| a.path == b.path) {
        let path = &in_file[0].path;
        let is_page = matches!(extension(path), "html" | "htm") && is_test_data(path);
        let readers = if is_page { readers(path, literals) } else { Vec::new() };
        if readers.is_empty() {
            given.extend_from_slice(in_file);
        }
        for reader in readers {
            given.extend(in_file.iter().map(|sign| UnseenCaller { giver: Some(reader), ..sign.clone() }));
        }
    }
    given
}

/// Once one literal names the page, those that name its folder or may be a glob for it count too.
fn readers(page: &str, literals: &[PathLiteral]) -> Vec<SymbolId> {
    let names_it = |literal: &PathLiteral| ends_with(page, &literal.text);
    if !literals.iter().any(names_it) {
        return Vec::new();
    }
    let may_cover = |literal: &PathLiteral| match literal.text.rsplit_once('*') {
        Some((_, end)) => end.contains('.') && page.ends_with(end),
        None => folders(page).take(1).any(|folder| ends_with(folder, &literal.text)),
    };
    literals.iter().filter(|literal| names_it(literal) || may_cover(literal)).map(|literal| literal.from).collect()
}
