//! Marks the imports that a compiler drops because only types use them.
//!
//! That needs a full parse and matters only to cycles. So it is done just for imports that lie on one: between files,
//! between folders, or between the subtrees at some depth, which is what domains are. The imports of a file of
//! declarations, which never runs, need no parse.

use depgraph_core::{EdgeKind, FileId};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

use super::edges::FileEdges;
use super::{FullFacts, Linker};
use crate::path;

/// Domains lie no deeper than this. An import on a cycle between deeper subtrees alone stays one that loads.
const MAX_SUBTREE_DEPTH: usize = 6;

pub(super) fn mark(linker: &Linker<'_>, edges: &mut [FileEdges], full_facts: FullFacts<'_>) {
    let files = || (0..linker.tables.len()).map(FileId::new);
    for file in files().filter(|&file| linker.resolver(file).is_declaration_file(file)) {
        for dependency in edges[file.index()].dependencies.iter_mut().filter(|one| one.evidence.kind == EdgeKind::Load)
        {
            dependency.evidence.erased = true;
        }
    }
    let erases: Vec<bool> = files().map(|file| linker.resolver(file).erases_imports(file)).collect();
    if !erases.contains(&true) {
        return;
    }
    let mut on_cycle = vec![false; edges.len()];
    let paths = || files().map(|file| linker.workspace.path(file));
    note_cycles(paths(), edges, &mut on_cycle);
    note_cycles(paths().map(path::parent), edges, &mut on_cycle);
    for depth in 0..MAX_SUBTREE_DEPTH {
        let subtree = |path| path::ancestors(path::parent(path)).find(|folder| folder.matches('/').count() <= depth);
        note_cycles(paths().map(|path| subtree(path).unwrap_or_default()), edges, &mut on_cycle);
    }

    let wanted: Vec<FileId> = files().filter(|file| erases[file.index()] && on_cycle[file.index()]).collect();
    for (file, facts) in wanted.iter().zip(full_facts(&wanted)) {
        let mut erased: FxHashMap<u32, bool> = FxHashMap::default();
        for import in facts.iter().flat_map(|facts| &facts.imports).filter(|import| import.kind.edge_kind().is_some()) {
            *erased.entry(import.at).or_insert(true) &= import.erased;
        }
        for dependency in edges[file.index()].dependencies.iter_mut().filter(|one| one.evidence.kind == EdgeKind::Load)
        {
            dependency.evidence.erased |= erased.get(&dependency.at) == Some(&true);
        }
    }
}

/// Sets `on_cycle` for each file with a load-time import that lies on a cycle between the files' `groups`.
fn note_cycles<'p>(groups: impl Iterator<Item = &'p str>, edges: &[FileEdges], on_cycle: &mut [bool]) {
    let mut graph = DiGraph::<(), ()>::new();
    let mut nodes = FxHashMap::default();
    let group: Vec<NodeIndex> = groups.map(|name| *nodes.entry(name).or_insert_with(|| graph.add_node(()))).collect();
    let crossing = || {
        let all =
            edges.iter().enumerate().flat_map(|(from, edges)| edges.dependencies.iter().map(move |one| (from, one)));
        all.filter(|(from, one)| group[*from] != group[one.to.index()] && one.evidence.kind < EdgeKind::Type)
    };
    graph.extend_with_edges(crossing().map(|(from, one)| (group[from], group[one.to.index()])));
    let mut component = vec![0; graph.node_count()];
    for (number, members) in kosaraju_scc(&graph).into_iter().enumerate() {
        for node in members {
            component[node.index()] = number;
        }
    }
    for (from, one) in crossing().filter(|(_, one)| one.evidence.kind == EdgeKind::Load) {
        on_cycle[from] |= component[group[from].index()] == component[group[one.to.index()].index()];
    }
}
