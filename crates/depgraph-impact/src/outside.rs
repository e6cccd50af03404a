//! What a file that is not in the graph reaches.

use std::collections::BTreeSet;

use depgraph_core::uses::symbols_of;
use depgraph_core::{Confidence, FileRole, Graph, Origin, ReferenceKind};

use crate::seeds::{Item, LooseUse};
use crate::{Seeds, UnknownReach, readers};

impl Seeds {
    /// Files that are not in the graph reach the code that imports or names them. Who else reads them is unknown,
    /// unless they are for people or for tools that run no test.
    pub(crate) fn add_outside_graph(&mut self, graph: &Graph, paths: &BTreeSet<&str>) {
        let mut imported = BTreeSet::new();
        for import in
            graph.external().iter().filter(|import| import.origin == Origin::Asset && paths.contains(&*import.name))
        {
            imported.insert(&*import.name);
            self.loose_uses.push(LooseUse::import(import.file, import.evidence.line, &import.name));
        }
        for (literal, path) in readers::of_other_files(graph, paths) {
            self.loose_uses.push(LooseUse {
                from: Item::of(symbols_of(graph), literal.from),
                line: literal.line,
                kind: ReferenceKind::Call,
                confidence: Confidence::Name,
                path: path.to_owned(),
                symbol: None,
            });
        }
        let is_run = |path: &str| graph.unseen().runs_documentation && FileRole::of(path) == FileRole::Docs;
        for &path in paths {
            let skipped = graph.skipped().binary_search_by(|skipped| skipped.path.as_str().cmp(path)).is_ok();
            let cause = match FileRole::of(path) {
                FileRole::LockFile => "a lock file",
                FileRole::Build => "a manifest or build script",
                _ if skipped => "a file that was not analysed",
                _ if is_run(path) => "documentation, in a project whose test runner collects examples from text files",
                FileRole::Docs | FileRole::Tooling => continue,
                _ if imported.contains(path) => continue,
                FileRole::Config | FileRole::Data => "not source code, and may be read when the program runs",
            };
            self.unknown.push(UnknownReach::new(path, 1, cause));
        }
    }
}
