//! What a file that is not in the graph reaches.

use std::collections::BTreeSet;

use depgraph_core::{Graph, Origin};

use crate::file_roles::FileRole;
use crate::seeds::LooseUse;
use crate::{Seeds, UnknownReach};

impl Seeds {
    /// Files that are not in the graph reach the code that imports them. Otherwise their reach is unknown, unless the
    /// program cannot see them.
    pub(crate) fn add_outside_graph(&mut self, graph: &Graph, paths: &BTreeSet<&str>) {
        let mut imported = BTreeSet::new();
        for import in
            graph.external().iter().filter(|import| import.origin == Origin::Asset && paths.contains(&*import.name))
        {
            imported.insert(&*import.name);
            self.loose_uses.push(LooseUse::import(import.file, import.evidence.line, &import.name));
        }
        for &path in paths {
            let skipped = graph.skipped().binary_search_by(|skipped| skipped.path.as_str().cmp(path)).is_ok();
            let cause = match FileRole::of(path) {
                FileRole::LockFile => "a lock file",
                FileRole::Build => "a manifest or build script",
                _ if skipped => "a file that was not analysed",
                FileRole::Docs | FileRole::Tooling => continue,
                _ if imported.contains(path) => continue,
                FileRole::Config | FileRole::Data => "not source code, and may be read when the program runs",
            };
            self.unknown.push(UnknownReach::new(path, 1, cause));
        }
    }
}
