//! Narrows a match by member name to the code that a file can reach.
//!
//! A name that only one member has may match anywhere in the file's import closure. A name that several share matches
//! only within two imports, barrels apart: further off, it is nearly always some other member.

use std::collections::VecDeque;

use depgraph_core::{EdgeKind, FileId, Graph};
use rustc_hash::FxHashMap;

const NEAR: u8 = 2;

/// How many edges all searches together may visit. After that any file may mean any member, which keeps the work linear.
const BUDGET: usize = 1_000_000;

pub(super) struct Nearby<'a> {
    graph: &'a Graph,
    /// For a file and a limit, the files that reach it, with their distance.
    importers: FxHashMap<(FileId, bool), FxHashMap<FileId, u8>>,
    spent: usize,
}

impl<'a> Nearby<'a> {
    pub(super) fn new(graph: &'a Graph) -> Self {
        Self { graph, importers: FxHashMap::default(), spent: 0 }
    }

    /// Whether code in `user` may mean a member that `owner` defines.
    pub(super) fn may_mean(&mut self, user: FileId, owner: FileId, shared_name: bool) -> bool {
        let unit = self.graph.file(user).unit;
        if user == owner
            || self.graph.edge(user, owner).is_some()
            || (unit.is_some() && unit == self.graph.file(owner).unit)
        {
            return true;
        }
        if !self.importers.contains_key(&(owner, shared_name)) {
            if self.spent > BUDGET {
                return true;
            }
            let found = self.search(owner, if shared_name { NEAR } else { u8::MAX });
            self.importers.insert((owner, shared_name), found);
        }
        self.importers[&(owner, shared_name)].contains_key(&user)
    }

    fn search(&mut self, owner: FileId, limit: u8) -> FxHashMap<FileId, u8> {
        let mut distances = FxHashMap::from_iter([(owner, 0)]);
        let mut queue = VecDeque::from([(owner, 0_u8)]);
        while let Some((file, distance)) = queue.pop_front() {
            for edge in
                self.graph.edges_to(file).filter(|edge| !matches!(edge.kind, EdgeKind::Http | EdgeKind::Framework))
            {
                self.spent += 1;
                let free = self.graph.file(edge.from).barrel || limit == u8::MAX;
                let distance = distance + u8::from(!free);
                if distances.get(&edge.from).is_none_or(|&known| distance < known) {
                    distances.insert(edge.from, distance);
                    if distance < limit {
                        queue.push_back((edge.from, distance));
                    }
                }
            }
        }
        distances
    }
}
