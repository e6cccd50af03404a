//! Test code that starts a process or drives a browser, and so may run any program of the tree.

use depgraph_core::{FileId, SymbolId};
use rayon::prelude::*;

use super::index::bare_path;
use super::{Tree, vocabulary};
use crate::facts::{ExprKind, Role};
use crate::text::LineTable;

pub(super) fn find(tree: Tree<'_>) -> Vec<(SymbolId, u32)> {
    let graph = tree.graph;
    let imports = graph.external().iter().filter(|import| graph.file(import.file).test || import.evidence.test);
    let imports = imports.filter(|import| vocabulary::is_driver_package(&import.name));
    let mut drivers: Vec<_> = imports.map(|import| (tree.file_symbol(import.file), import.evidence.line)).collect();
    drivers.par_extend((0..tree.files.len()).into_par_iter().flat_map_iter(|index| calls(tree, FileId::new(index))));
    drivers
}

fn calls(tree: Tree<'_>, file: FileId) -> Vec<(SymbolId, u32)> {
    let facts = &tree.files[file.index()].facts;
    if !(tree.graph.file(file).test || tree.symbols.in_file(file).any(|id| tree.symbols.get(id).test)) {
        return Vec::new();
    }
    let (lines, owners) = (LineTable::new(&facts.line_lengths), tree.owners(file));
    let is_driver = |kind| match kind {
        ExprKind::Name(name, ..) | ExprKind::Member(_, name, _) => vocabulary::is_driver_name(facts.name(name)),
        _ => false,
    };
    let uses = facts.exprs.iter().filter(|expr| expr.role != Role::Mock && is_driver(expr.kind)).map(|expr| expr.at);
    let is_command =
        |word: &str| ["bin/", "exe/", "CARGO_BIN_EXE_"].iter().any(|start| bare_path(word).starts_with(start));
    let commands =
        facts.literals.iter().filter(|literal| is_command(facts.name(literal.word))).map(|literal| literal.at);
    let lines = uses.chain(commands).map(|at| lines.line_at(at));
    let mut places: Vec<_> = lines.filter_map(|line| Some((*owners.get(line as usize)?, line))).collect();
    places.retain(|&(owner, _)| tree.graph.file(file).test || tree.symbols.get(owner).test);
    places
}
