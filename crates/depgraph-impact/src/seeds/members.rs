//! The workspace members that a change reaches, for a build matrix.

use std::collections::BTreeSet;

use depgraph_core::uses::symbols_of;
use depgraph_core::{FileId, Graph, Package};

use crate::{ChangeKind, Seeds, SelectedTest, UnknownReach};

impl Seeds {
    /// The members that hold the change, a file that depends on it at any depth, or one of its `tests`, sorted by folder.
    /// What is `unknown` reaches its own member and all that need it, or every member if it lies in none below the root.
    pub fn reached_packages(&self, graph: &Graph, tests: &[SelectedTest], unknown: &[UnknownReach]) -> Vec<Package> {
        let packages = graph.packages();
        let mut reached = BTreeSet::new();
        for cause in unknown {
            match member_of(packages, &cause.file).filter(|&member| !packages[member].folder.is_empty()) {
                Some(member) => reached.insert(member),
                None => return packages.to_vec(),
            };
        }
        add_users(graph, &mut reached);

        let real_changes = self.changes.iter().flatten().filter(|change| change.kind != ChangeKind::Cosmetic);
        let changed = real_changes.flat_map(|change| change.renamed_from.iter().chain([&change.file]));
        let dependents = dependents(graph, self).into_iter().map(|file| &graph.file(file).path);
        let paths = changed.chain(dependents).chain(tests.iter().map(|test| &test.file));
        reached.extend(paths.filter_map(|path| member_of(packages, path)));
        reached.into_iter().map(|member| packages[member].clone()).collect()
    }
}

/// The position of the innermost member around `path`.
fn member_of(packages: &[Package], path: &str) -> Option<usize> {
    let mut folders = path.rmatch_indices('/').map(|(end, _)| &path[..end]).chain([""]);
    folders.find_map(|folder| packages.binary_search_by(|package| package.folder.as_str().cmp(folder)).ok())
}

/// The files of the seeds, and all that are built from them. A compiler does not ask which definition changed.
fn dependents(graph: &Graph, seeds: &Seeds) -> BTreeSet<FileId> {
    let mut files = seeds.files(graph);
    files.extend(seeds.loose_uses.iter().map(|loose| loose.from.file(symbols_of(graph))));
    let mut pending: Vec<FileId> = files.iter().copied().collect();
    while let Some(file) = pending.pop() {
        pending.extend(graph.edges_to(file).map(|edge| edge.from).filter(|&user| files.insert(user)));
    }
    files
}

/// Adds the members that need any of `members`, by an import or in their manifest.
fn add_users(graph: &Graph, members: &mut BTreeSet<usize>) {
    if members.is_empty() {
        return;
    }
    let homes: Vec<_> = graph.files().iter().map(|file| member_of(graph.packages(), &file.path)).collect();
    let imports = graph.edges().iter().filter_map(|edge| homes[edge.from.index()].zip(homes[edge.to.index()]));
    let links: BTreeSet<(usize, usize)> =
        imports.chain(graph.unseen().package_links.iter().copied()).map(|(user, used)| (used, user)).collect();
    let mut pending: Vec<usize> = members.iter().copied().collect();
    while let Some(used) = pending.pop() {
        let users = links.range((used, 0)..=(used, usize::MAX)).map(|&(_, user)| user);
        pending.extend(users.filter(|&user| members.insert(user)));
    }
}
