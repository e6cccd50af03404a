//! Seeds from third-party packages: `package:NAME`, and the lock files and dependency lists of a diff.

use depgraph_core::PackageReach;

use crate::git::ChangedFile;
use crate::seeds::{Group, LooseUse};
use crate::{Seeds, UnknownReach};

impl Seeds {
    /// Adds a third-party package as a target called `label`.
    #[doc(hidden)]
    pub fn add_package(&mut self, label: &str, reach: PackageReach) {
        if self.groups.iter().all(|group| group.label != label) {
            self.groups.push(Group { label: label.to_owned(), ..Group::default() });
            self.add_package_reach(reach);
        }
    }

    /// Replaces the unknown reach of each edited lock file or manifest with what `trace` finds for its path, if anything.
    #[doc(hidden)]
    pub fn trace_packages(&mut self, files: &[ChangedFile], trace: impl Fn(&str) -> Option<PackageReach>) {
        let edited = files.iter().filter(|file| file.blind_spot.is_none() && file.old_path == file.new_path);
        let traced: Vec<_> = edited.filter_map(|file| Some((file.path(), trace(file.path())?))).collect();
        self.unknown.retain(|unknown| traced.iter().all(|(path, _)| unknown.file != *path));
        let mut all = PackageReach::default();
        for (_, reach) in traced {
            all.imports.extend(reach.imports);
            all.unknown.extend(reach.unknown);
        }
        self.add_package_reach(all);
    }

    fn add_package_reach(&mut self, mut reach: PackageReach) {
        // A lock file and its manifest mostly change together, and so give the same imports.
        reach.imports.sort();
        reach.imports.dedup();
        for import in reach.imports {
            self.loose_uses.push(LooseUse::import(import.file, import.line, &format!("package:{}", import.package)));
        }
        self.unknown.extend(reach.unknown.into_iter().map(|gap| UnknownReach::new(&gap.path, gap.line, gap.cause)));
    }
}
