//! The tests that a cause of an incomplete answer may affect.

use std::collections::BTreeSet;

use depgraph_core::path::{file_name, folders};
use depgraph_core::{FileId, Graph, Language, is_build_file};

use super::premises::Premises;
use crate::UnknownReach;

/// Which tests, among those of the packages that can use the cause's file. A test that starts a process or drives a
/// browser is in every audience, wherever it lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Audience {
    /// It follows from the kind of the cause's file.
    ByFile,
    /// Those in the same language.
    Family(Language),
    /// Those that may start a program.
    Drivers,
    Everyone,
}

/// The files of `suite` that `causes` may affect. `drives` says which of them start a process.
pub(super) fn of(
    graph: &Graph,
    premises: &Premises,
    suite: &[FileId],
    drives: &[bool],
    causes: &[UnknownReach],
) -> Vec<FileId> {
    if causes.is_empty() {
        return Vec::new();
    }
    let packages = Packages::new(graph);
    let homes: Vec<Option<usize>> = suite.iter().map(|&test| packages.of(&graph.file(test).path)).collect();
    let mut is_affected = drives.to_vec();
    let distinct: BTreeSet<_> = causes.iter().map(|cause| (audience(graph, cause), packages.of_cause(cause))).collect();
    for group in Vec::from_iter(distinct).chunk_by(|one, other| one.0 == other.0) {
        let concerned = packages.using(group.iter().map(|&(_, package)| package), &homes);
        for ((&test, home), is_affected) in suite.iter().zip(&homes).zip(&mut is_affected) {
            let is_of_kind = match group[0].0 {
                Audience::Family(family) => graph.file(test).family() == family,
                Audience::Drivers => premises.is_blind(test),
                Audience::ByFile | Audience::Everyone => true,
            };
            *is_affected |= is_of_kind && home.is_none_or(|package| concerned[package]);
        }
    }
    suite.iter().zip(is_affected).filter_map(|(&test, is_affected)| is_affected.then_some(test)).collect()
}

fn audience(graph: &Graph, cause: &UnknownReach) -> Audience {
    if cause.audience != Audience::ByFile {
        return cause.audience;
    }
    let manifest_owner =
        || graph.languages().iter().copied().find(|traits| traits.has_manifest(file_name(&cause.file)));
    let Some(traits) = graph.find(&cause.file).map(|file| graph.file(file).traits).or_else(manifest_owner) else {
        return Audience::Everyone;
    };
    // A back end's tests may use what a front end's tools build, but not the other way round.
    let serves_any_language = traits.is_native || (traits.builds_assets && is_build_file(&cause.file));
    traits.family.filter(|_| !serves_any_language).map_or(Audience::Everyone, Audience::Family)
}

/// The workspace members, by their positions in the graph.
struct Packages<'a> {
    graph: &'a Graph,
    /// For each, those that use it by an import or in their manifest.
    users: Vec<BTreeSet<usize>>,
}

impl<'a> Packages<'a> {
    fn new(graph: &'a Graph) -> Self {
        let mut packages = Self { graph, users: vec![BTreeSet::new(); graph.packages().len()] };
        let homes: Vec<_> = graph.files().iter().map(|file| packages.of(&file.path)).collect();
        let imports = graph.edges().iter().filter_map(|edge| homes[edge.from.index()].zip(homes[edge.to.index()]));
        for (user, used) in imports.chain(graph.unseen().package_links.iter().copied()) {
            packages.users[used].insert(user);
        }
        packages
    }

    /// The innermost member around `path`. The root holds them all, so it is none.
    fn of(&self, path: &str) -> Option<usize> {
        let packages = self.graph.packages();
        let mut around = folders(path).filter(|folder| !folder.is_empty());
        around.find_map(|folder| packages.binary_search_by(|package| package.folder.as_str().cmp(folder)).ok())
    }

    /// A build script that is source code may be a plug-in that any other build uses.
    fn of_cause(&self, cause: &UnknownReach) -> Option<usize> {
        let is_plugin = cause.file.split('/').any(|folder| matches!(folder, "buildSrc" | "build-logic"));
        self.of(&cause.file).filter(|_| !is_plugin)
    }

    /// For each member, whether it can use any of `used`. All can use what is in no member, or what no tested member
    /// is seen to use.
    fn using(&self, used: impl Iterator<Item = Option<usize>>, test_homes: &[Option<usize>]) -> Vec<bool> {
        let everything = vec![true; self.users.len()];
        let tested: BTreeSet<usize> = test_homes.iter().flatten().copied().collect();
        let mut concerned = vec![false; self.users.len()];
        for start in used {
            let Some(start) = start else { return everything };
            let users = self.closure(start);
            if users.is_disjoint(&tested) {
                return everything;
            }
            for user in users {
                concerned[user] = true;
            }
        }
        concerned
    }

    fn closure(&self, start: usize) -> BTreeSet<usize> {
        let (mut reached, mut pending) = (BTreeSet::from([start]), vec![start]);
        while let Some(package) = pending.pop() {
            pending.extend(self.users[package].iter().filter(|&&user| reached.insert(user)));
        }
        reached
    }
}
