//! What the walk found, and what it left out.

use std::hash::Hash;

use depgraph_core::{SkipReason, Skipped};
use rustc_hash::FxHashMap;

use crate::path;

#[derive(Clone, Default)]
pub(crate) struct Listing {
    /// Every file, source or not, sorted.
    pub paths: Vec<String>,
    pub folders: Vec<String>,
    /// Files and folders that exist and are not analysed.
    pub left_out: Vec<String>,
    pub skipped: Vec<Skipped>,
    pub(super) links: FxHashMap<String, String>,
}

impl Listing {
    /// The real path, if `path` goes through a link inside the root.
    pub(crate) fn follow_links(&self, path: &str) -> Option<String> {
        if self.links.is_empty() {
            return None;
        }
        path::ancestors(path).find_map(|link| Some(path::join(self.links.get(link)?, path::within(link, path)?)))
    }

    pub(crate) fn skip(&mut self, path: String, reason: SkipReason, detail: impl Into<String>) {
        self.skipped.push(Skipped::new(path.clone(), reason, detail));
        self.left_out.push(path);
    }

    /// The same for two listings that hold the same, in whatever order their threads found it.
    pub(crate) fn fingerprint(&self) -> impl Hash {
        fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
            let mut items = Vec::from_iter(items);
            items.sort_unstable();
            items
        }
        let skipped = self.skipped.iter().map(|skipped| (&skipped.path, skipped.reason, &skipped.detail));
        (&self.paths, sorted(&self.folders), sorted(&self.left_out), sorted(skipped), sorted(&self.links))
    }

    pub(super) fn absorb(&mut self, other: Self) {
        self.paths.extend(other.paths);
        self.folders.extend(other.folders);
        self.left_out.extend(other.left_out);
        self.skipped.extend(other.skipped);
        self.links.extend(other.links);
    }
}
