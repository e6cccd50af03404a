//! Templates that no application serves: pages among the tests' data, and those that only a program reads. Only the
//! code that reads one can act on what it names.

use depgraph_core::path::{ends_with, extension, folders};
use depgraph_core::{PathLiteral, Sign, SymbolId, UnseenCaller, is_test_data};

use super::Tree;

/// Gives the signs in each such template to its readers, if some code names that very file.
pub(super) fn give_to_readers(tree: Tree<'_>, signs: &[UnseenCaller], literals: &[PathLiteral]) -> Vec<UnseenCaller> {
    let is_in_program = |&reader: &SymbolId| {
        let file = tree.graph.file(tree.symbols.get(reader).file);
        file.entry && !file.traits.loading.by_name
    };
    let mut given = Vec::with_capacity(signs.len());
    for in_file in signs.chunk_by(|a, b| a.path == b.path) {
        let path = &in_file[0].path;
        let is_page = matches!(extension(path), "html" | "htm") && is_test_data(path);
        let is_template = matches!(extension(path), "tmpl" | "tpl" | "gotmpl");
        let readers = if is_page || is_template { readers(path, literals) } else { Vec::new() };
        if readers.is_empty() || (is_template && !readers.iter().all(is_in_program)) {
            given.extend_from_slice(in_file);
            continue;
        }
        for reader in readers {
            given.extend(in_file.iter().map(|caller| {
                let sign = if is_template { Sign::Scripted } else { caller.sign };
                UnseenCaller { sign, giver: Some(reader), ..caller.clone() }
            }));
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
