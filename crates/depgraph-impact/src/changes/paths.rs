//! Sorts the paths of a diff into source files, other files, and changes that no text shows.

use std::collections::BTreeSet;

use depgraph_core::{FileRole, Graph};

use crate::git::{BlindSpot, ChangedFile};
use crate::{Seeds, UnknownReach};

impl Seeds {
    pub(super) fn add_paths(&mut self, base: &Graph, current: &Graph, files: &[ChangedFile]) {
        let mut not_source = BTreeSet::new();
        for file in files {
            let path = file.path();
            let is_source = current.find(path).is_some() || (file.new_path.is_none() && base.find(path).is_some());
            if is_source { &mut self.paths } else { &mut self.other_paths }.insert(path.to_owned());

            let cause = file.blind_spot.and_then(|blind_spot| cause(blind_spot, path, is_source));
            self.unknown.extend(cause.map(|cause| UnknownReach::new(path, 1, cause)));
            if !is_source && cause.is_none() {
                not_source.insert(path);
            }
            // A file that is renamed to or from source code is missed under its other name.
            not_source.extend(file.rename().map(|(old, _)| old).filter(|old| base.find(old).is_none()));
        }
        self.add_outside_graph(current, &not_source);
    }
}

/// Why the reach of `path` is unknown. `None` leaves that to the rules for any file that is not source code.
fn cause(blind_spot: BlindSpot, path: &str, is_source: bool) -> Option<&'static str> {
    let is_for_people = matches!(FileRole::of(path), FileRole::Docs | FileRole::Tooling);
    match blind_spot {
        BlindSpot::Link => Some("a symbolic link"),
        BlindSpot::Repository => Some("a submodule or nested repository whose files cannot be compared"),
        BlindSpot::Mode => is_source.then_some("a file whose permission to run has changed"),
        _ if is_for_people => None,
        BlindSpot::NotOnDisk => Some("a file that is not checked out, or cannot be opened by its name"),
        BlindSpot::OutsideRoot => Some("a file outside the root, on which the project may depend"),
        BlindSpot::Excluded => Some("a file that is excluded from the analysis"),
    }
}
